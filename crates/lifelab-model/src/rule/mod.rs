//! Rules: what a rule string means, cell by cell, and which kernel runs it.
//!
//! Each family only says what its rule is: `near` holds those that look at a cell's own neighbours, `wide`
//! those that sum over a range, and `file` Golly's tables and trees. `compile` maps them to the kernels.

mod background;
mod by_count;
mod compile;
mod counted;
mod diagram;
mod error;
mod explain;
mod fates;
mod file;
mod names;
mod near;
mod neighbours;
mod properties;
mod range;
mod recipe;
mod spec;
mod wide;

use std::{
    fmt,
    hash::{Hash, Hasher},
    str::FromStr,
    sync::{Arc, LazyLock, OnceLock},
};

use lifelab_kernel::{Layers, Program};

pub use by_count::ByCount;
pub use counted::CountedRule;
pub use error::RuleError;
pub use explain::Explanation;
pub use fates::{CellFate, Fates, TooManyCells};
pub use names::{Alias, NAMED_RULES, NamedRule, aliases};
pub use neighbours::{Neighbour, Neighbours};
pub use recipe::Recipe;
pub use spec::{RuleSources, RuleSpec, RuleWarning, super_state_as_history};
pub use wide::Counts;

use self::{background::Background, file::FileRule, near::NearRule, wide::WideRule};
use crate::{Lattice, Space, space::Topology};

/// A rule, without its grid, cheap to clone. It prints in canonical form. The default is Conway's Life.
///
/// ```
/// # use lifelab_model::Rule;
/// let rule: Rule = "Day & Night".parse()?;
/// assert_eq!(rule.to_string(), "B3678/S34678");
/// assert_eq!(rule, "34678/3678".parse()?);
/// # Ok::<(), lifelab_model::rule::RuleError>(())
/// ```
#[derive(Clone)]
pub struct Rule(Arc<Definition>);

struct Definition {
    family: Family,
    canonical: String,
    program: OnceLock<Program>,
}

enum Family {
    Near(NearRule),
    Wide(WideRule),
    File(FileRule),
}

/// How far right and down one cell is from another.
type Offset = (i64, i64);

/// Where and when a cell is stepped, as far as a rule may care.
#[derive(Clone, Copy, Debug, Default)]
pub struct Parity {
    /// The cell is a triangle that points up.
    pub odd_cell: bool,
    /// The step starts from an odd generation.
    pub odd_generation: bool,
}

impl Rule {
    fn new(family: Family) -> Self {
        let canonical = match &family {
            Family::Near(rule) => rule.to_string(),
            Family::Wide(rule) => rule.to_string(),
            Family::File(rule) => rule.name.clone(),
        };
        Self(Arc::new(Definition { family, canonical, program: OnceLock::new() }))
    }

    fn family(&self) -> &Family {
        &self.0.family
    }

    /// The number of states, state 0 included.
    pub fn states(&self) -> u16 {
        match self.family() {
            Family::Near(rule) => rule.layers.states(),
            Family::Wide(rule) => rule.states,
            Family::File(rule) => rule.states,
        }
    }

    /// The shape of a cell.
    pub fn lattice(&self) -> Lattice {
        match self.family() {
            Family::Near(rule) => rule.neighbourhood.lattice,
            Family::Wide(rule) => rule.shape.lattice(),
            Family::File(rule) => rule.lattice,
        }
    }

    /// How many columns and rows away a cell's farthest neighbours are, or may be. Each is at least 1.
    pub fn reach(&self) -> (u32, u32) {
        let (across, down) = if let Family::Wide(rule) = self.family() { rule.extent.reach } else { (1, 1) };
        (across.max(if self.lattice() == Lattice::Triangular { 2 } else { 1 }), down.max(1))
    }

    /// Whether this is a History rule, whose population and bounding box cover the odd states only.
    pub fn is_history(&self) -> bool {
        matches!(self.family(), Family::Near(NearRule { layers: Layers::History, .. }))
    }

    /// The text of the `.rule` file that defines this rule, if its name alone does not.
    pub fn file_text(&self) -> Option<&str> {
        if let Family::File(rule) = self.family() { rule.text.as_deref() } else { None }
    }

    /// The red, green and blue that the rule's file gives to a state, if it does.
    pub fn colour(&self, state: u8) -> Option<[u8; 3]> {
        if let Family::File(rule) = self.family() { *rule.colours.get(usize::from(state))? } else { None }
    }

    /// Whether the background is alive at an even generation and at an odd one, as it can be under B0.
    pub fn background(&self) -> [bool; 2] {
        match self.family() {
            Family::Near(rule) => rule.background.0,
            Family::Wide(rule) => rule.background.0,
            Family::File(_) => Background::DEAD.0,
        }
    }

    /// Refuses a space in which this rule has no meaning.
    pub fn check_space(&self, space: &Space) -> Result<(), RuleError> {
        let even_sides = space.width().into_iter().chain(space.height()).all(|side| side % 2 == 0);
        let grid = *space;
        match (self.lattice(), space.topology()) {
            (_, Topology::Dead) => Ok(()),
            (Lattice::Triangular, Topology::Torus | Topology::ShiftedTorus { .. }) if !even_sides => {
                Err(RuleError::OddTriangularSide { grid })
            }
            (_, Topology::Torus) => Ok(()),
            (Lattice::Triangular, Topology::ShiftedTorus { shift, .. }) if self.reach() == (2, 1) => {
                if shift % 2 == 0 { Ok(()) } else { Err(RuleError::OddTriangularShift { grid }) }
            }
            (Lattice::Triangular, _) if self.reach() == (2, 1) => Err(RuleError::TwistedTriangles { grid }),
            _ if self.reach() == (1, 1) => Ok(()),
            _ => Err(RuleError::TwistedRange { grid }),
        }
    }

    /// The plain definition of the rule: a cell's next stored state, given the stored state at each offset.
    pub fn next_state(&self, state_at: &dyn Fn(i64, i64) -> u8, parity: Parity) -> u8 {
        // A triangle that points up sees the mirror image of what one that points down does.
        let flip = if parity.odd_cell && self.lattice() == Lattice::Triangular { -1 } else { 1 };
        let state_at = |(dx, dy): Offset| state_at(dx, dy * flip);
        match self.family() {
            Family::Near(rule) => rule.next_state(state_at, parity.odd_generation),
            Family::Wide(rule) => rule.next_state(state_at, parity.odd_generation),
            Family::File(rule) => rule.next_state(state_at),
        }
    }

    /// The same rule, for the fastest kernel that can run it.
    pub fn program(&self) -> Program {
        self.0.program.get_or_init(|| compile::program(self)).clone()
    }
}

/// The next state of a cell that counts up through `states` as it dies, given whether the rule lets it live.
fn aged(state: u8, lives: bool, states: u16) -> u8 {
    match state {
        0 | 1 if lives => 1,
        0 => 0,
        _ => ((u16::from(state) + 1) % states) as u8,
    }
}

impl Default for Rule {
    fn default() -> Self {
        static LIFE: LazyLock<Rule> = LazyLock::new(|| "B3/S23".parse().expect("Life is a rule"));
        LIFE.clone()
    }
}

impl FromStr for Rule {
    type Err = RuleError;

    /// Reads a rule that has no grid suffix and needs no file. [`RuleSpec::parse`] reads the rest.
    fn from_str(text: &str) -> Result<Self, RuleError> {
        spec::parse_rule(text.trim(), &RuleSources::default()).map(|(rule, _)| rule)
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.0.canonical)
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

/// Two rules are equal if their canonical forms are, and so are their files if they have any.
impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || self.0.canonical == other.0.canonical && self.file_text() == other.file_text()
    }
}

impl Eq for Rule {}

impl Hash for Rule {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.canonical.hash(hasher);
    }
}
