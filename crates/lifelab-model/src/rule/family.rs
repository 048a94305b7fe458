//! What a family of rules must say about itself, and the list of notations.
//!
//! To add a family, write a module that implements [`Family`], and add its parser to [`NOTATIONS`].

use std::fmt;

use lifelab_kernel::Program;

use super::{
    Counts, Explanation, Neighbours, Offset, Parity, RuleWarning, StateKind, background::Background, history,
    near::NearRule, wide,
};
use crate::Lattice;

/// The notations, in the order in which they are tried.
pub(super) const NOTATIONS: &[Notation] = &[
    Notation { suffix: "", parse: |text| boxed(wide::parse(text)), warning: None },
    Notation { suffix: "", parse: |text| boxed(NearRule::parse(text)), warning: None },
    Notation { suffix: "history", parse: history::parse, warning: None },
    Notation { suffix: "super", parse: history::parse, warning: Some(RuleWarning::SuperAsHistory) },
    Notation { suffix: "investigator", parse: history::refuse_investigator, warning: None },
];

pub(super) struct Notation {
    /// The word that ends the rule string, in lower case. Such a word may also follow a rule's name.
    pub suffix: &'static str,
    /// Reads the text before the suffix, from which blanks have been removed.
    pub parse: fn(&str) -> Parsed<Box<dyn Family>>,
    pub warning: Option<RuleWarning>,
}

/// A rule, or what is wrong with its text. `None` means that the text is not in this notation.
pub(super) type Parsed<T> = Option<Result<T, String>>;

pub(super) fn boxed(parsed: Parsed<impl Family + 'static>) -> Parsed<Box<dyn Family>> {
    Some(parsed?.map(|rule| Box::new(rule) as _))
}

/// Calls its argument once for each cell of each generation, with the true state at each offset from that cell.
pub(super) type Views<'a> = &'a mut dyn FnMut(&mut dyn FnMut(&dyn Fn(Offset) -> u8));

/// The counts of a rule under which one weighted count of the cells in state 1 decides each birth and survival.
pub(super) struct CountTest {
    pub birth: Counts,
    pub survival: Counts,
    /// What a live cell adds to its own count.
    pub own_weight: i64,
}

/// The facts about a rule that are asked for most often. The [`Rule`](super::Rule) methods document them.
#[derive(Clone, Copy)]
pub(super) struct Properties {
    pub states: u16,
    pub lattice: Lattice,
    pub reach: (u32, u32),
    pub background: Background,
}

/// One rule of some family. It prints in canonical form.
///
/// The [`Rule`](super::Rule) method of the same name documents each method that has no comment here.
pub(super) trait Family: fmt::Display + Send + Sync {
    fn properties(&self) -> Properties;

    fn neighbours(&self) -> Neighbours;

    /// Every kernel is tested against this definition, so it must not use [`Self::compile`].
    fn next_state(&self, state_at: &dyn Fn(i64, i64) -> u8, parity: Parity) -> u8;

    /// The rule as a program for the fastest kernel that can run it.
    fn compile(&self) -> Program;

    fn is_symmetric_under(&self, turn: &dyn Fn(Offset) -> Offset) -> bool;

    /// The sentences on dying states and on the background are added afterward.
    fn explain(&self) -> Explanation;

    fn state_kind(&self, state: u8) -> StateKind {
        match state {
            0 => StateKind::Dead,
            1 => StateKind::Alive,
            _ => StateKind::Dying,
        }
    }

    /// The names of the states from 1 up, if the family has names of its own.
    fn state_names(&self) -> &[&str] {
        &[]
    }

    fn time_period(&self) -> u64 {
        if self.properties().background == Background::Flashing { 2 } else { 1 }
    }

    fn allows_shift(&self, dx: i64, dy: i64) -> bool {
        self.properties().lattice != Lattice::Triangular || (dx ^ dy) & 1 == 0
    }

    /// A cell's count, given the true state at each offset.
    fn count(&self, neighbours: &Neighbours, state_at: &dyn Fn(Offset) -> u8) -> i64 {
        let states = neighbours.cells().iter().map(|cell| state_at((cell.dx, cell.dy)));
        states.filter(|&state| self.state_kind(state).is_live()).count() as i64
    }

    fn count_test(&self) -> Option<CountTest> {
        None
    }

    fn range(&self, _views: Views<'_>) -> Option<[String; 2]> {
        None
    }

    /// The rule that the same text means on a grid that is one row high, or on one that is not, if that is another.
    fn with_one_row(&self, _is_one_row: bool) -> Option<Box<dyn Family>> {
        None
    }

    fn fills_empty_space(&self) -> bool {
        false
    }

    /// The rule string of the two-state rule to which this rule adds marks.
    fn base_rule(&self) -> Option<String> {
        None
    }

    fn file_text(&self) -> Option<&str> {
        None
    }

    fn colour(&self, _state: u8) -> Option<[u8; 3]> {
        None
    }
}
