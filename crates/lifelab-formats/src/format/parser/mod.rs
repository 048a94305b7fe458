//! What a reader has learnt besides the cells, and how that becomes a document.

mod notes;

use lifelab_model::{
    Lattice, Pattern, Point, Rect, Rule, Space,
    rule::{RuleError, RuleSources, RuleSpec, RuleWarning, super_state_as_history},
};
use num_bigint::{BigInt, BigUint};

use self::notes::Notes;
use super::{
    Choice, Document, Problem, ReadOptions, Stagger, Syntax, Warning,
    canvas::{Allowance, Canvas},
    declaration::parse_rule,
    text::{Fault, line_number},
};

/// Where the cells that a reader returns belong.
#[derive(Clone, Debug, Default)]
pub(super) enum Placement {
    /// Where they are.
    #[default]
    Absolute,
    /// They count from the corner of an RLE box.
    Boxed {
        /// The corner, from `#CXRLE`.
        position: Option<Point>,
        /// The corner, from `#P` or `#R`. Golly ignores these, so on a grid they yield to its placement.
        suggested: Option<Point>,
        /// The width and height in the header.
        size: Option<(u64, u64)>,
    },
    /// In the middle of the grid, if there is one.
    Centred,
}

/// The state of reading one document.
pub(super) struct Parser<'a> {
    pub options: &'a ReadOptions,
    pub allowance: Allowance,
    notes: Notes<'a>,
    /// The text of a rule file that came with the pattern.
    pub embedded: Option<&'a str>,
    /// A grid that is named apart from the rule.
    pub grid: Option<Space>,
    pub placement: Placement,
    /// The width and height of a matrix or picture.
    pub frame: Option<(u64, u64)>,
    /// The rows of a plaintext board, as wide as the longest.
    pub board: Option<Rect>,
    pub stagger: Option<Stagger>,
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
    pub fn new(options: &'a ReadOptions, allowance: Allowance) -> Self {
        Self {
            options,
            allowance,
            notes: Notes::default(),
            embedded: None,
            grid: None,
            placement: Placement::Absolute,
            frame: None,
            board: None,
            stagger: options.stagger,
            lenient: false,
            is_picture: false,
            states: Vec::new(),
            warnings: Vec::new(),
            document: Document::default(),
        }
    }

    pub fn canvas(&self) -> Canvas {
        Canvas::new(self.allowance)
    }

    /// The column at which row `y` of a matrix or picture starts.
    pub fn indent(&self, y: u64) -> i64 {
        self.stagger.map_or(0, |stagger| stagger.shear(y) as i64)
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
        let ReadOptions { rule, rule_is_default, .. } = self.options;
        let yields = |given: &Rule| {
            *rule_is_default && own.as_ref().is_some_and(|own| own.lattice() == given.lattice())
        };
        rule.clone().filter(|given| !yields(given)).or(own).unwrap_or_default()
    }

    /// Notes where a state appears, so that it can be shown if the rule lacks it.
    pub fn saw_state(&mut self, state: u8, place: &'a str) {
        if state > self.states.last().map_or(1, |&(highest, _)| highest) {
            self.states.push((state, place));
        }
    }

    /// Adds a warning, unless one with the same words has been given.
    pub fn warn(&mut self, place: impl Into<Option<&'a str>>, message: impl AsRef<str>) {
        if self.warnings.iter().all(|(_, given)| given.message != message.as_ref()) {
            self.warnings.push((place.into(), message.as_ref().to_owned().into()));
        }
    }

    /// Adds one of the warnings of which a file could cause any number, unless there are several already.
    pub fn warn_sparingly(&mut self, place: &'a str, message: String) {
        if self.warnings.len() < 8 {
            self.warn(place, message);
        }
    }

    /// Adds a warning of something that the user may choose otherwise.
    pub fn offer(&mut self, place: impl Into<Option<&'a str>>, message: impl Into<String>, choice: Choice) {
        self.warnings.push((place.into(), Warning { choice: Some(choice), ..message.into().into() }));
    }

    /// The document with these cells. `text` is the whole of what was read.
    pub fn finish(mut self, syntax: Syntax, pattern: Pattern, text: &str) -> Result<Document, Fault> {
        let (own, grid) = self.own_rule()?;
        let grid = grid.or(self.grid);
        let rule = self.choose_rule(own.as_ref().map(|own| own.rule.clone()));
        let pattern = self.fit_states(syntax, pattern, own.as_ref(), &rule)?;
        let space = grid.unwrap_or_default();
        let generation = self.settle_notes(&rule)?;
        if let Some(unused) = self.embedded.filter(|_| rule.file_text().is_none()) {
            self.note_unread(unused);
        }
        let (pattern, board) = match (self.board.take(), space.area()) {
            (Some(board), grid)
                if space != Space::PLANE && space.spanned_by(board.clone()).size() == board.size() =>
            {
                let (from, to) = (board.corner, space.corner());
                (pattern.translated(to.x - from.x, to.y - from.y), grid)
            }
            (board, grid) => {
                let corner = self.corner(&pattern, &space, own.as_ref().map_or(&rule, |own| &own.rule));
                if let Placement::Boxed { size: Some((width, height)), .. } = self.placement {
                    self.document.header_box = Some(Rect::new(corner.clone(), width, height));
                }
                let pattern =
                    if corner == Point::default() { pattern } else { pattern.translated(corner.x, corner.y) };
                // On a grid of another size the board is only a layout, whose margins mean nothing.
                self.document.is_ragged |= board.is_some() && grid.is_some();
                (pattern, if space == Space::PLANE { board } else { board.and(grid) })
            }
        };
        if self.stagger.is_some() && (self.frame.is_none() || rule.lattice() != Lattice::Hexagonal) {
            return Err(Problem::NotStaggered.into());
        }
        if self.options.invert && !self.is_picture {
            return Err(Problem::NotInvertible.into());
        }
        // Staggered rows make a parallelogram, which is no grid's shape.
        let frame = self.frame.filter(|_| self.stagger.is_none());
        self.warnings.sort_by_key(|(place, _)| place.map(str::as_ptr));
        let line = |place: Option<&str>| place.map(|place| line_number(text, place));
        let warning = |(place, warning)| Warning { line: line(place), ..warning };
        Ok(Document {
            snapshot: lifelab_model::Snapshot { pattern, rule, space, generation },
            syntax: Some(if self.document.list.is_some() { Syntax::Coordinates } else { syntax }),
            names_rule: self.notes.rule().is_some(),
            unread_line: line(self.notes.unread),
            names_grid: grid.is_some(),
            lacks_position: self.document.lacks_position
                || matches!(
                    self.placement,
                    Placement::Centred | Placement::Boxed { position: None, suggested: None, .. }
                ),
            frame: frame.map(|(width, height)| Rect::new(Point::default(), width, height)).or(board),
            warnings: self.warnings.into_iter().map(warning).collect(),
            ..self.document
        })
    }

    /// The rule and grid that the file names. An unknown rule is ignored only if the user gave another.
    fn own_rule(&self) -> Result<(Option<RuleSpec>, Option<Space>), Fault> {
        let Some((rule, place)) = self.notes.rule() else { return Ok((None, None)) };
        let refuse = |error| Fault::at(place, Problem::Rule(Box::new(error)));
        match self.parse_rule(&rule) {
            Ok(spec) => {
                let grid = spec.space;
                Ok((Some(spec), grid))
            }
            Err(error) if !self.overrides_rule() => Err(refuse(error)),
            Err(_) => {
                let grid = rule.split_once(':').map(|(_, grid)| grid.parse::<Space>());
                Ok((None, grid.transpose().map_err(|error| refuse(error.into()))?))
            }
        }
    }

    /// Carries the states of the file's own rule over to `rule`, and refuses one that it lacks.
    fn fit_states(
        &mut self,
        syntax: Syntax,
        mut pattern: Pattern,
        own: Option<&RuleSpec>,
        rule: &Rule,
    ) -> Result<Pattern, Fault> {
        let is_super = own.is_some_and(|own| own.warning == Some(RuleWarning::SuperAsHistory));
        let marked = own.map(|own| &own.rule).filter(|own| own.has_marks());
        let state_rule = marked.unwrap_or(rule);
        let states = if is_super { 26 } else { state_rule.states() };
        if let Some(&(state, place)) = self.states.iter().find(|&&(state, _)| u16::from(state) >= states) {
            if !self.lenient {
                let highest = self.states.last().map_or(state, |&(highest, _)| highest);
                let names_rule = self.notes.rule().is_some();
                return Err(Fault::at(
                    place,
                    Problem::State {
                        state,
                        rule: state_rule.to_string(),
                        states,
                        is_matrix: syntax == Syntax::Matrix,
                        highest,
                        names_rule,
                    },
                ));
            }
            self.warn(place, "states that the rule lacks are read as state 1, as MCell reads them");
            pattern = pattern.map_states(|state| if u16::from(state) < states { state } else { 1 });
        }
        if marked.is_some() && !rule.has_marks() {
            return Ok(pattern.odd_states());
        }
        if is_super {
            self.warn(self.notes.rule().map(|(_, place)| place), RuleWarning::SuperAsHistory.to_string());
            self.note_unread(self.notes.rule().map_or("", |(_, place)| place));
            pattern = pattern.map_states(super_state_as_history);
        }
        Ok(pattern)
    }

    /// Where the reader's cell (0, 0) belongs.
    fn corner(&self, pattern: &Pattern, space: &Space, rule: &Rule) -> Point {
        if matches!(self.placement, Placement::Absolute) {
            return Point::default();
        }
        let Some(bounds) = pattern.bounding_box() else { return Point::default() };
        let fits = |corner: &Point| {
            space.holds(&Rect {
                corner: bounds.corner.offset(corner.x.clone(), corner.y.clone()),
                ..bounds.clone()
            })
        };
        let centred = centred(&bounds, space);
        let corner = match &self.placement {
            Placement::Boxed { position: Some(position), .. } => position.clone(),
            Placement::Boxed { suggested: Some(corner), .. } if *space == Space::PLANE => corner.clone(),
            // Where a wrong header would push cells off the grid, Golly loses them.
            Placement::Boxed { size, .. } => Some(golly_corner(*size, space)).filter(fits).unwrap_or(centred),
            _ => centred,
        };
        // In LifeViewer's notation, which is not Golly's `R1,...`, the corner of the box always points down.
        let moves = rule.lattice() == Lattice::Triangular
            && !self.notes.rule().is_some_and(|(text, _)| text.contains(",N"));
        let (dx, dy) = if moves { parity_offset(&corner, space) } else { (0, 0) };
        let even = [(dx, dy), (-dx, dy), (dx, -dy), (-dx, -dy)].map(|(dx, dy)| corner.offset(dx, dy));
        even.iter().find(|corner| fits(corner)).unwrap_or(&even[0]).clone()
    }
}

/// Whether the column and the row of `point` are odd, counted from the corner of the grid.
pub(super) fn parity_offset(point: &Point, space: &Space) -> (i8, i8) {
    let origin = space.corner();
    (i8::from(point.x.bit(0) != origin.x.bit(0)), i8::from(point.y.bit(0) != origin.y.bit(0)))
}

/// Where Golly puts the corner of an RLE box that has no position.
fn golly_corner(size: Option<(u64, u64)>, space: &Space) -> Point {
    let fits = |length: u64, side: Option<u64>| length > 0 && side.is_none_or(|side| length <= side);
    match size {
        None => Point::default(),
        Some((width, height))
            if *space != Space::PLANE && fits(width, space.width()) && fits(height, space.height()) =>
        {
            Point::new(-i128::from(width / 2), -i128::from(height / 2))
        }
        Some(_) => space.corner(),
    }
}

/// The move that centres `bounds` as MCell does, along each finite side.
fn centred(bounds: &Rect, space: &Space) -> Point {
    let shift = |start: &BigInt, length: &BigUint, side: Option<u64>| {
        side.map_or_else(BigInt::default, |side| {
            (side + 1 - BigInt::from(length.clone())) / 2 - side / 2 - start
        })
    };
    Point {
        x: shift(&bounds.corner.x, &bounds.width, space.width()),
        y: shift(&bounds.corner.y, &bounds.height, space.height()),
    }
}
