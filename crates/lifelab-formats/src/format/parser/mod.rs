//! What a reader has learnt besides the cells, and how that becomes a document.

mod notes;

use lifelab_model::{
    Lattice, Pattern, Point, Rect, Rule, Snapshot, Space,
    rule::{RuleError, RuleSources, RuleSpec, RuleWarning, super_state_as_history},
};
use num_bigint::{BigInt, BigUint};

use self::notes::Notes;
use super::{
    Choice, Document, Problem, ReadError, ReadOptions, Result, Stagger, Syntax, Warning,
    canvas::Canvas,
    declaration::parse_rule,
    text::{line_number, quoted},
};

/// Where the cells that a reader returns belong.
#[derive(Clone, Debug, Default)]
pub(super) enum Placement {
    /// Where they are.
    #[default]
    Absolute,
    /// They count from the corner of an RLE box.
    Boxed(RleBox),
    /// In the middle of the grid, if there is one.
    Centred,
}

/// What an RLE file says about the rectangle that holds its cells.
#[derive(Clone, Debug, Default)]
pub(super) struct RleBox {
    /// The corner, from `#CXRLE`.
    pub position: Option<Point>,
    /// The corner, from `#P` or `#R`. Golly ignores these, so on a grid they yield to its placement.
    pub suggested: Option<Point>,
    /// The width and height in the header.
    pub size: Option<(u64, u64)>,
}

/// The state of reading one document.
#[derive(Default)]
pub(super) struct Parser<'a> {
    pub options: ReadOptions,
    pub canvas: Canvas,
    pub notes: Notes<'a>,
    /// The text of a rule file that came with the pattern.
    pub embedded: Option<&'a str>,
    /// A grid that is named apart from the rule.
    pub grid: Option<Space>,
    pub placement: Placement,
    /// The width and height of a matrix or picture.
    pub frame: Option<(u64, u64)>,
    /// The rows of a plaintext board, as wide as the longest.
    pub board: Option<Rect>,
    /// Whether a state that the rule lacks is read as state 1, as it is in MCell.
    pub lenient: bool,
    /// Whether the cells are pixels, which the user may have asked to invert.
    pub is_picture: bool,
    /// Each state that was the highest so far, and where it was met.
    states: Vec<(u8, &'a str)>,
    warnings: Vec<(Option<&'a str>, Warning)>,
    /// The parts of the result that need no more work.
    pub document: Document,
}

impl<'a> Parser<'a> {
    /// A parser for a file of this length, while `held` bytes of memory are in use.
    pub fn new(options: &ReadOptions, file_bytes: usize, held: usize) -> Self {
        let canvas = Canvas::new(file_bytes, held, options.memory);
        Self { options: options.clone(), canvas, ..Self::default() }
    }

    /// The column at which row `y` of a matrix or picture starts. Staggered rows of hexagons are stored slanting.
    pub fn indent(&self, y: u64) -> i64 {
        self.options.stagger.map_or(0, |stagger| (y as i64 + i64::from(stagger == Stagger::Odd)) / 2)
    }

    /// The rule for readers that need one before the end.
    pub fn rule_so_far(&self) -> Rule {
        self.choose_rule(self.own_rule().ok().and_then(|(own, _)| own).map(|own| own.rule))
    }

    /// Whether the user has given a rule in place of the file's.
    pub fn overrides_rule(&self) -> bool {
        self.options.rule.is_some() && !self.options.rule_is_default
    }

    fn parse_rule(&self, rule: &str) -> Result<RuleSpec, RuleError> {
        let given = &self.options.rule_sources;
        let embedded = self.embedded.map(str::to_owned).or_else(|| given.embedded.clone());
        parse_rule(rule, &RuleSources { embedded, ..given.clone() })
    }

    fn choose_rule(&self, own: Option<Rule>) -> Rule {
        match (own, self.options.rule.clone()) {
            (Some(own), Some(given)) if !self.overrides_rule() && own.lattice() == given.lattice() => own,
            (own, given) => given.or(own).unwrap_or_default(),
        }
    }

    /// Notes where a state appears, so that it can be shown if the rule lacks it.
    pub fn saw_state(&mut self, state: u8, place: &'a str) {
        if state > self.states.last().map_or(1, |&(highest, _)| highest) {
            self.states.push((state, place));
        }
    }

    /// Draws `length` cells from `(x, y)` rightward, which the text at `place` describes.
    #[inline]
    pub fn add_run(&mut self, x: i64, y: i64, length: u64, state: u8, place: &'a str) -> Result<()> {
        self.saw_state(state, place);
        self.canvas.add_run(x, y, length, state, place)
    }

    /// Adds a warning, unless one with the same words has been given.
    pub fn warn(&mut self, place: impl Into<Option<&'a str>>, message: impl AsRef<str>) {
        if self.warnings.iter().all(|(_, given)| given.message != message.as_ref()) {
            self.warnings.push((place.into(), message.as_ref().to_owned().into()));
        }
    }

    /// Warns that a key or a column is ignored. A file may have any number of them, so only the first few get one.
    pub fn ignore(&mut self, key: &'a str) {
        if self.warnings.len() < 8 {
            self.warn(key, format!("{} is ignored", quoted(key)));
        }
        self.note_unread(key);
    }

    /// Adds a warning about something that the user can choose to read otherwise.
    pub fn offer(&mut self, place: impl Into<Option<&'a str>>, message: impl Into<String>, choice: Choice) {
        self.warnings.push((place.into(), Warning { choice: Some(choice), ..message.into().into() }));
    }

    /// The document with these cells. `text` is the whole of what was read.
    pub fn finish(mut self, syntax: Syntax, pattern: Pattern, text: &str) -> Result<Document> {
        self.document.syntax = Some(syntax);
        let (own, grid) = self.own_rule()?;
        let grid = grid.or(self.grid);
        let rule = self.choose_rule(own.as_ref().map(|own| own.rule.clone()));
        let pattern = self.fit_states(pattern, own.as_ref(), &rule)?;
        let generation = self.apply_notes(&rule)?;
        if let Some(unused) = self.embedded.filter(|_| rule.file_text().is_none()) {
            self.note_unread(unused);
        }
        let space = grid.unwrap_or_default();
        let pattern = self.place(pattern, &space, own.as_ref().map_or(&rule, |own| &own.rule));
        match (self.options.stagger, self.frame) {
            (None, Some((width, height))) => self.board = Some(Rect::new(Point::default(), width, height)),
            // Staggered rows make a parallelogram, so they have no frame.
            (Some(_), Some(_)) if rule.lattice() == Lattice::Hexagonal => {}
            (Some(_), _) => return Err(Problem::NotStaggered.into()),
            (None, None) => {}
        }
        if self.options.invert && !self.is_picture {
            return Err(Problem::NotInvertible.into());
        }
        self.document.lacks_position |= matches!(self.placement, Placement::Centred);
        self.warnings.sort_by_key(|(place, _)| place.map(str::as_ptr));
        let line = |place: Option<&str>| place.map(|place| line_number(text, place));
        let warning = |(place, warning)| Warning { line: line(place), ..warning };
        Ok(Document {
            snapshot: Snapshot { pattern, rule: rule.on(&space), space, generation },
            syntax: Some(if self.document.list.is_some() { Syntax::Coordinates } else { syntax }),
            names_rule: self.notes.rule().is_some(),
            names_grid: grid.is_some(),
            unread_line: line(self.notes.unread),
            frame: self.board,
            warnings: self.warnings.into_iter().map(warning).collect(),
            ..self.document
        })
    }

    /// Moves the reader's cells, and a plaintext board with them, to where they belong on `space`.
    fn place(&mut self, pattern: Pattern, space: &Space, rule: &Rule) -> Pattern {
        if let Some(board) = self.board.take_if(|_| *space != Space::PLANE) {
            self.board = space.area();
            if space.spanned_by(board.clone()).size() == board.size() {
                let (from, to) = (board.corner, space.corner());
                return pattern.translated(to.x - from.x, to.y - from.y);
            }
            // On a grid of another size, the margins of the board mean nothing.
            self.document.is_ragged |= self.board.is_some();
        }
        let corner = self.corner(&pattern, space, rule);
        if let Placement::Boxed(RleBox { size: Some((width, height)), .. }) = self.placement {
            self.document.header_box = Some(Rect::new(corner.clone(), width, height));
        }
        if corner == Point::default() { pattern } else { pattern.translated(corner.x, corner.y) }
    }

    /// The rule and grid that the file names. An unknown rule is ignored only if the user gave another.
    fn own_rule(&self) -> Result<(Option<RuleSpec>, Option<Space>)> {
        let Some((rule, place)) = self.notes.rule() else { return Ok((None, None)) };
        let refuse = |error| ReadError::at(place, Problem::Rule(Box::new(error)));
        match self.parse_rule(&rule) {
            Ok(spec @ RuleSpec { space, .. }) => Ok((Some(spec), space)),
            Err(error) if !self.overrides_rule() => Err(refuse(error)),
            Err(_) => {
                let grid = rule.split_once(':').map(|(_, grid)| grid.parse::<Space>());
                Ok((None, grid.transpose().map_err(|error| refuse(error.into()))?))
            }
        }
    }

    /// Converts the states of the file's own rule to those of `rule`, and refuses a state that the rule lacks.
    fn fit_states(&mut self, mut cells: Pattern, own: Option<&RuleSpec>, rule: &Rule) -> Result<Pattern> {
        let is_super = own.is_some_and(|own| own.warning == Some(RuleWarning::SuperAsHistory));
        let history = own.map(|own| &own.rule).filter(|own| own.has_marks());
        let states = if is_super { 26 } else { history.unwrap_or(rule).states() };
        let rule_text = self.notes.rule().map(|(_, place)| place);
        if let Some(&(state, place)) = self.states.iter().find(|&&(state, _)| u16::from(state) >= states) {
            if !self.lenient {
                let highest = self.states.last().map_or(state, |&(highest, _)| highest);
                let is_matrix = self.document.syntax == Some(Syntax::Matrix);
                let (rule, names_rule) = (history.unwrap_or(rule).to_string(), rule_text.is_some());
                let problem = Problem::State { state, rule, states, is_matrix, highest, names_rule };
                return Err(ReadError::at(place, problem));
            }
            self.warn(place, "states that the rule does not have are read as state 1, as in MCell");
            cells = cells.map_states(|state| if u16::from(state) < states { state } else { 1 });
        }
        if history.is_some() && !rule.has_marks() {
            cells = cells.odd_states();
        } else if is_super {
            self.warn(rule_text, RuleWarning::SuperAsHistory.to_string());
            self.note_unread(rule_text.unwrap_or_default());
            cells = cells.map_states(super_state_as_history);
        }
        Ok(cells)
    }

    /// Where the reader's cell (0, 0) belongs.
    fn corner(&self, pattern: &Pattern, space: &Space, rule: &Rule) -> Point {
        if matches!(self.placement, Placement::Absolute) {
            return Point::default();
        }
        let Some(bounds) = pattern.bounding_box() else { return Point::default() };
        let fits = |Point { x, y }: &Point| {
            space.holds(&Rect { corner: bounds.corner.offset(x.clone(), y.clone()), ..bounds.clone() })
        };
        let corner = match &self.placement {
            Placement::Boxed(RleBox { position, suggested, size }) => {
                let given = position.clone().or(suggested.clone().filter(|_| *space == Space::PLANE));
                // Where a wrong header would push cells off the grid, Golly loses them.
                given.or(Some(golly_corner(*size, space)).filter(fits))
            }
            _ => None,
        };
        let corner = corner.unwrap_or_else(|| centred(&bounds, space));
        // In LifeViewer's notation, which is not Golly's `R1,...`, the corner of the box always points down.
        let is_golly = self.notes.rule().is_some_and(|(text, _)| text.contains(",N"));
        let (dx, dy) = if is_golly { (0, 0) } else { triangle_offset(&corner, rule, space) };
        let even = [(dx, dy), (-dx, dy), (dx, -dy), (-dx, -dy)].map(|(dx, dy)| corner.offset(dx, dy));
        even.iter().find(|corner| fits(corner)).unwrap_or(&even[0]).clone()
    }
}

/// Under a triangular rule, whether the column and the row of `point` are odd, counted from the grid's corner.
pub(super) fn triangle_offset(point: &Point, rule: &Rule, space: &Space) -> (i8, i8) {
    let origin = if rule.lattice() == Lattice::Triangular { &space.corner() } else { point };
    (i8::from(point.x.bit(0) != origin.x.bit(0)), i8::from(point.y.bit(0) != origin.y.bit(0)))
}

/// Where Golly puts the corner of an RLE box that has no position.
fn golly_corner(size: Option<(u64, u64)>, space: &Space) -> Point {
    let fits = |length: u64, side: Option<u64>| length > 0 && side.is_none_or(|side| length <= side);
    let Some((width, height)) = size else { return Point::default() };
    let is_centred = *space != Space::PLANE && fits(width, space.width()) && fits(height, space.height());
    if is_centred { Point::new(-i128::from(width / 2), -i128::from(height / 2)) } else { space.corner() }
}

/// The move that centres `bounds` as MCell does, along each finite side.
fn centred(bounds: &Rect, space: &Space) -> Point {
    let shift = |start: &BigInt, length: &BigUint, side: Option<u64>| {
        side.map(|side| (side + 1 - BigInt::from(length.clone())) / 2 - side / 2 - start).unwrap_or_default()
    };
    let Rect { corner, width, height } = bounds;
    Point { x: shift(&corner.x, width, space.width()), y: shift(&corner.y, height, space.height()) }
}
