//! What a reader has learnt besides the cells, and how that becomes a document.

use std::borrow::Cow;

use num_bigint::{BigInt, BigUint};

use super::{
    Document, Problem, ReadOptions, Stagger, Syntax, Warning,
    canvas::{Allowance, Canvas},
    harmless,
    limits::MAX_COMMENTS,
    text::{Fault, after, is_space, line_number},
};
use crate::{
    Lattice, Pattern, Point, Rect, Rule, Space,
    rule::{RuleSources, RuleSpec, RuleWarning, super_state_as_history},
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

pub(super) struct Draft<'a> {
    pub options: &'a ReadOptions,
    pub allowance: Allowance,
    /// The rule string, and the text that it came from.
    rule: Option<(Cow<'a, str>, &'a str)>,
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
    pub generation: BigUint,
    /// Whether a state that the rule lacks is read as state 1, as it is in MCell.
    pub lenient: bool,
    /// Each state that was the highest so far, and where it was met.
    states: Vec<(u8, &'a str)>,
    warnings: Vec<(Option<&'a str>, String)>,
    document: Document,
}

impl<'a> Draft<'a> {
    pub fn new(options: &'a ReadOptions, allowance: Allowance) -> Self {
        Self {
            options,
            allowance,
            rule: None,
            embedded: None,
            grid: None,
            placement: Placement::Absolute,
            frame: None,
            board: None,
            stagger: options.stagger,
            generation: BigUint::default(),
            lenient: false,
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

    /// Takes `text` as the rule, in place of any before it. A blank one is none.
    pub fn set_rule(&mut self, text: &'a str) {
        let text = text.trim();
        if !text.is_empty() {
            self.translate_rule(text, text);
        }
    }

    /// Takes the text at `place` to mean `rule`.
    pub fn translate_rule(&mut self, place: &'a str, rule: impl Into<Cow<'a, str>>) {
        self.rule = Some((rule.into(), place));
    }

    /// Takes the rule from a note that holds nothing else, such as `B36/S23` or `Rule: HighLife`, unless one
    /// has been named. Says whether it has.
    pub fn note_rule(&mut self, note: &'a str) -> bool {
        let note = note.trim().trim_end_matches([',', ';']);
        let is_known =
            |rule: &str| rule.len() < 200 && RuleSpec::parse(rule, &self.options.rule_sources).is_ok();
        let rule = match after(note, "Rule").map(str::trim_start).and_then(|rest| rest.split_at_checked(1)) {
            // A single word after the label is meant as a rule, even if it is unknown.
            Some((":" | "=", rule)) if !rule.trim().contains(is_space) => Some(rule),
            Some((":" | "=" | "," | ";", rule)) => Some(rule).filter(|rule| is_known(rule)),
            _ => Some(note).filter(|note| {
                note.starts_with(['B', 'b', 'S', 's']) && note.contains('/') && is_known(note)
            }),
        };
        rule.filter(|_| !self.has_rule()).inspect(|rule| self.set_rule(rule)).is_some()
    }

    /// The rule for readers that need one before the end.
    pub fn rule_so_far(&self) -> Rule {
        self.choose_rule(self.own_rule().ok().and_then(|(own, _)| own).map(|own| own.rule))
    }

    fn choose_rule(&self, own: Option<Rule>) -> Rule {
        let ReadOptions { rule, rule_is_default, .. } = self.options;
        let yields = |given: &Rule| {
            *rule_is_default && own.as_ref().is_some_and(|own| own.lattice() == given.lattice())
        };
        rule.clone().filter(|given| !yields(given)).or(own).unwrap_or_default()
    }

    pub fn set_ragged(&mut self) {
        self.document.is_ragged = true;
    }

    pub fn has_rule(&self) -> bool {
        self.rule.is_some()
    }

    /// Notes where a state appears, so that it can be shown if the rule lacks it.
    pub fn saw_state(&mut self, state: u8, place: &'a str) {
        if state > self.states.last().map_or(1, |&(highest, _)| highest) {
            self.states.push((state, place));
        }
    }

    /// Adds a warning, unless one with the same words has been given.
    pub fn warn(&mut self, place: impl Into<Option<&'a str>>, message: impl AsRef<str>) {
        if self.warnings.iter().all(|(_, given)| given != message.as_ref()) {
            self.warnings.push((place.into(), message.as_ref().to_owned()));
        }
    }

    pub fn set_name(&mut self, text: &'a str) {
        self.set_once(text, |document| &mut document.name);
    }

    pub fn set_author(&mut self, text: &'a str) {
        self.set_once(text, |document| &mut document.author);
    }

    fn set_once(&mut self, text: &'a str, field: fn(&mut Document) -> &mut Option<String>) {
        match field(&mut self.document) {
            _ if text.trim().is_empty() => {}
            Some(_) => self.comment(text),
            empty => *empty = Some(harmless(text.trim())),
        }
    }

    /// Keeps a comment, less the space that follows its marker.
    pub fn comment(&mut self, text: &'a str) {
        if self.document.comments.len() < MAX_COMMENTS {
            self.document.comments.push(harmless(text.strip_prefix(' ').unwrap_or(text).trim_end()));
        } else {
            self.warn(text, "there are too many comments, so those from here on are dropped");
        }
    }

    /// Keeps a comment of a format that marks the name and author with `Name:` and `Author:`.
    pub fn labelled_comment(&mut self, text: &'a str) {
        match (after(text.trim_start(), "Name:"), after(text.trim_start(), "Author:")) {
            (Some(name), _) => self.set_name(name),
            (_, Some(author)) => self.set_author(author),
            _ => self.comment(text),
        }
    }

    /// Keeps a comment of a format that has no place for a rule, so that people note it in one.
    pub fn comment_or_rule(&mut self, text: &'a str) {
        if !self.note_rule(text) {
            self.labelled_comment(text);
        }
    }

    /// Keeps what follows a `#` in RLE or macrocell: `N` and a name, `O` and an author, or a comment.
    pub fn lettered_comment(&mut self, text: &'a str) {
        match text.split_at_checked(1).filter(|(_, rest)| !rest.starts_with(char::is_alphanumeric)) {
            Some(("N", name)) => self.set_name(name),
            Some(("O", author)) => self.set_author(author),
            Some(("C" | "c" | "D", comment)) => self.comment(comment),
            _ => self.comment(text),
        }
    }

    /// The document with these cells. `text` is the whole of what was read.
    pub fn finish(mut self, syntax: Syntax, pattern: Pattern, text: &str) -> Result<Document, Fault> {
        let (own, grid) = self.own_rule()?;
        let grid = grid.or(self.grid);
        let rule = self.choose_rule(own.as_ref().map(|own| own.rule.clone()));
        let pattern = self.fit_states(syntax, pattern, own.as_ref(), &rule)?;
        let space = grid.unwrap_or_default();
        let (pattern, board) = match (self.board.take(), space.area()) {
            (Some(board), Some(grid)) if board.size() == grid.size() => {
                let Point { x, y } = board.corner;
                (pattern.translated(&grid.corner.x - x, &grid.corner.y - y), Some(grid))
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
            let message = "only a matrix or picture under a hexagonal rule has staggered rows; give such a rule, or leave out --stagger";
            return Err(Problem::Malformed(message.into()).into());
        }
        if self.options.invert && !matches!(syntax, Syntax::Png | Syntax::Pbm) {
            return Err(Problem::Malformed(
                "only a PNG or PBM picture can be inverted; leave out --invert".into(),
            )
            .into());
        }
        // Staggered rows make a parallelogram, which is no grid's shape.
        let frame = self.frame.filter(|_| self.stagger.is_none());
        self.warnings.sort_by_key(|(place, _)| place.map(str::as_ptr));
        let warning = |(place, message): (Option<&str>, _)| Warning {
            line: place.map(|place| line_number(text, place)),
            message,
            choice: None,
        };
        Ok(Document {
            snapshot: crate::Snapshot { pattern, rule, space, generation: self.generation },
            syntax: Some(syntax),
            names_rule: self.rule.is_some(),
            names_grid: grid.is_some(),
            lacks_position: matches!(syntax, Syntax::Apgcode | Syntax::MCell)
                || matches!(
                    self.placement,
                    Placement::Centred | Placement::Boxed { position: None, suggested: None, .. }
                ),
            frame: frame.map(|(width, height)| Rect::new(Point::default(), width, height)).or(board),
            warnings: self.warnings.into_iter().map(warning).collect(),
            ..self.document
        })
    }

    /// The rule and grid that the file names. An unknown rule is passed over only if the user gave another.
    fn own_rule(&self) -> Result<(Option<RuleSpec>, Option<Space>), Fault> {
        let Some((rule, place)) = &self.rule else { return Ok((None, None)) };
        let given = &self.options.rule_sources;
        let embedded = self.embedded.map(str::to_owned).or_else(|| given.embedded.clone());
        let refuse = |error| Fault::at(place, Problem::Rule(Box::new(error)));
        match RuleSpec::parse(rule, &RuleSources { embedded, ..given.clone() }) {
            Ok(spec) => {
                let grid = spec.space;
                Ok((Some(spec), grid))
            }
            Err(error) if self.options.rule.is_none() || self.options.rule_is_default => Err(refuse(error)),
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
        let history = own.map(|own| &own.rule).filter(|own| own.is_history());
        let judge = history.unwrap_or(rule);
        let states = if is_super { 26 } else { judge.states() };
        if let Some(&(state, place)) = self.states.iter().find(|&&(state, _)| u16::from(state) >= states) {
            if !self.lenient {
                let hint = if syntax == Syntax::Matrix {
                    ", or put the header x,y or row,col above a list of coordinates"
                } else {
                    ""
                };
                let highest = self.states.last().map_or(state, |&(highest, _)| highest);
                let names_rule = self.has_rule();
                return Err(Fault::at(
                    place,
                    Problem::State { state, rule: judge.to_string(), states, hint, highest, names_rule },
                ));
            }
            self.warn(place, "states that the rule lacks are read as state 1, as MCell reads them");
            pattern = pattern.map_states(|state| if u16::from(state) < states { state } else { 1 });
        }
        if history.is_some() && !rule.is_history() {
            return Ok(pattern.odd_states());
        }
        if is_super {
            self.warn(self.rule.as_ref().map(|&(_, place)| place), RuleWarning::SuperAsHistory.to_string());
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
            && !self.rule.as_ref().is_some_and(|(text, _)| text.contains(",N"));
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
