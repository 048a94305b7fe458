//! Rules: what a rule string means, cell by cell, and which kernel runs it.
//!
//! Each family of rules implements the `Family` trait: `near` has the rules that look at the adjacent cells,
//! `wide` those that sum over a range, `history` those with marks, and `file` Golly's tables and trees. All other
//! code asks a [`Rule`] what it needs to know, and never which family the rule belongs to.

mod background;
mod by_count;
mod chance;
mod compile;
mod counted;
mod counts;
mod diagram;
mod error;
mod explain;
mod family;
mod file;
mod history;
mod names;
mod near;
mod neighbours;
mod recipe;
mod spec;
mod states;
mod tabulated;
mod wide;

use std::{
    fmt,
    hash::{Hash, Hasher},
    str::FromStr,
    sync::{Arc, LazyLock, OnceLock},
};

use lifelab_kernel::Program;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

pub use by_count::ByCount;
pub use chance::Chance;
pub use counted::CountedRule;
pub use counts::Counts;
pub use error::RuleError;
pub use explain::Explanation;
pub use names::{Alias, NAMED_RULES, NamedRule, aliases};
pub use neighbours::{Neighbour, Neighbours};
pub use recipe::Recipe;
pub use spec::{RuleSources, RuleSpec, RuleWarning, super_state_as_history};
pub use states::StateKind;
pub use tabulated::Tabulated;

use self::family::{Family, Properties, Views};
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
    family: Arc<dyn Family>,
    chance: Option<Chance>,
    properties: Properties,
    canonical: String,
    has_marks: bool,
    /// Rules that differ only in their chance share it.
    program: Arc<OnceLock<Program>>,
}

/// How far right and down one cell is from another.
pub(crate) type Offset = (i64, i64);

/// Where and when a cell is stepped, as far as a rule may care.
#[derive(Clone, Copy, Debug, Default)]
pub struct Parity {
    /// The cell is a triangle that points up.
    pub odd_cell: bool,
    /// The step starts from an odd generation.
    pub odd_generation: bool,
}

impl Rule {
    fn new(family: Box<dyn Family>) -> Self {
        Self::of(family.into(), None, Arc::default())
    }

    fn of(family: Arc<dyn Family>, chance: Option<Chance>, program: Arc<OnceLock<Program>>) -> Self {
        let properties = family.properties();
        let canonical = chance.map_or_else(|| family.to_string(), |chance| format!("{family}{chance}"));
        let has_marks = (0..properties.states).any(|state| family.state_kind(state as u8) == StateKind::Mark);
        Self(Arc::new(Definition { family, chance, properties, canonical, has_marks, program }))
    }

    fn family(&self) -> &dyn Family {
        &*self.0.family
    }

    /// The shape of a cell.
    #[inline]
    pub fn lattice(&self) -> Lattice {
        self.0.properties.lattice
    }

    /// The cells that decide a cell's fate, besides itself.
    pub fn neighbours(&self) -> Neighbours {
        self.family().neighbours()
    }

    /// How many columns and rows away a cell's farthest neighbours are, or may be. Each is at least 1.
    #[inline]
    pub fn reach(&self) -> (u32, u32) {
        self.0.properties.reach
    }

    /// The number of generations after which the stored cells are stepped in the same way again. It is 2 if the
    /// background flashes, and otherwise 1.
    pub fn time_period(&self) -> u64 {
        self.family().time_period()
    }

    /// Whether a pattern runs the same when it is moved this far. Triangles do not if `dx + dy` is odd.
    pub fn allows_shift(&self, dx: i64, dy: i64) -> bool {
        self.family().allows_shift(dx, dy)
    }

    /// Whether every pattern is known to run the same way after `turn`, a symmetry of the lattice. A rule
    /// file is never known to, since its states may stand for directions.
    pub fn is_symmetric_under(&self, turn: impl Fn(Offset) -> Offset) -> bool {
        let triangular = self.lattice() == Lattice::Triangular;
        // Upside down, a triangle's neighbourhood is mirrored by definition.
        self.family()
            .is_symmetric_under(&|offset| if triangular { (turn(offset).0, offset.1) } else { turn(offset) })
    }

    /// The rules with the fewest and the most births and survivals that treat all these cells as this one does.
    /// They use Hensel's letters if this one does. MAP, Wolfram and file rules have no such order.
    pub fn range(&self, views: Views<'_>) -> Option<[String; 2]> {
        self.family().range(views)
    }

    /// The text of the `.rule` file that defines this rule, if its name alone does not.
    pub fn file_text(&self) -> Option<&str> {
        self.family().file_text()
    }

    /// A text that defines the rule wherever it is read: its file if it has one, and otherwise its rule string. A file
    /// does not say what is left to [chance](Self::chance).
    pub fn definition(&self) -> &str {
        self.file_text().unwrap_or(&self.0.canonical)
    }

    /// The rule that the same rule string means on `space`. Only a Wolfram rule depends on that: on a grid one cell
    /// high it changes the row itself, and on any other it adds rows below.
    pub fn on(&self, space: &Space) -> Self {
        let other = self.family().with_one_row(space.height() == Some(1));
        other.map_or_else(|| self.clone(), |family| Self::of(family.into(), self.chance(), Arc::default()))
    }

    /// Whether a cell's fate depends on its own row alone, as that of a Wolfram rule [on](Self::on) one row does.
    pub fn is_one_dimensional(&self) -> bool {
        self.family().with_one_row(false).is_some()
    }

    /// Whether cells can come to life far from any others, with no [background](Self::has_live_background) that
    /// accounts for them. That is so under noise, and under an odd Wolfram rule.
    pub fn fills_empty_space(&self) -> bool {
        self.family().fills_empty_space() || self.chance().is_some_and(|chance| chance.has_noise())
    }

    /// Whether what does not change in one step may yet change in the next, so that no cell can be skipped.
    pub fn needs_every_cell(&self) -> bool {
        self.chance().is_some() || self.fills_empty_space()
    }

    /// Refuses a space in which this rule has no meaning.
    pub fn check_space(&self, space: &Space) -> Result<(), RuleError> {
        let is_finite = space.size().is_some();
        if self.family().fills_empty_space() && !(is_finite && space.height() == Some(1)) {
            return Err(RuleError::OddWolfram { rule: self.family().to_string() });
        } else if !is_finite
            && self.chance().is_some_and(|chance| chance.has_noise() || self.has_live_background())
        {
            return Err(RuleError::InfiniteChance);
        } else if space.topology() == Topology::Border && self.has_live_background() {
            return Err(RuleError::LiveBorder);
        }
        let even_sides = space.width().into_iter().chain(space.height()).all(|side| side % 2 == 0);
        let grid = *space;
        match (self.lattice(), space.topology()) {
            (_, Topology::Dead | Topology::Border) => Ok(()),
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
    #[inline]
    pub fn next_state(&self, state_at: &dyn Fn(i64, i64) -> u8, parity: Parity) -> u8 {
        match self.is_upside_down(parity) {
            true => self.family().next_state(&|dx, dy| state_at(dx, -dy), parity),
            false => self.family().next_state(state_at, parity),
        }
    }

    /// A cell's [`count`](crate::CellFate::count), given the rule's neighbours and the stored state at each offset.
    pub fn count(&self, neighbours: &Neighbours, stored: &dyn Fn(i64, i64) -> u8, parity: Parity) -> i64 {
        let flip = if self.is_upside_down(parity) { -1 } else { 1 };
        let [inverted, _] = self.inversions(parity.odd_generation);
        self.family().count(neighbours, &|(dx, dy)| stored(dx, dy * flip) ^ u8::from(inverted))
    }

    /// A triangle that points up sees the mirror image of what one that points down does.
    fn is_upside_down(&self, parity: Parity) -> bool {
        parity.odd_cell && self.lattice() == Lattice::Triangular
    }

    /// The same rule, for the fastest kernel that can run it.
    pub fn program(&self) -> Program {
        self.0.program.get_or_init(|| self.family().compile()).clone()
    }
}

/// A rule is serialised as its [definition](Rule::definition), which may be a whole file, after a line with any chance. A report that only
/// names the rule should hold `rule.to_string()`.
impl Serialize for Rule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.chance().zip(self.file_text()) {
            Some((chance, file)) => serializer.collect_str(&format_args!("{chance}\n{file}")),
            None => serializer.serialize_str(self.definition()),
        }
    }
}

impl<'de> Deserialize<'de> for Rule {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        let (chance, text) = text.split_once('\n').filter(|_| text.starts_with('~')).unwrap_or(("", &text));
        let name = text.split_whitespace().nth(1).filter(|_| text.starts_with("@RULE"));
        let sources = RuleSources { folders: Vec::new(), embedded: name.map(|_| text.to_owned()) };
        Ok(spec::parse_rule(&format!("{}{chance}", name.unwrap_or(text).trim()), &sources)
            .map_err(D::Error::custom)?
            .0)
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

/// Two rules are equal if their definitions are.
impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || (self.definition(), self.chance()) == (other.definition(), other.chance())
    }
}

impl Eq for Rule {}

impl Hash for Rule {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.canonical.hash(hasher);
    }
}
