//! What people call an object.

use std::sync::{LazyLock, OnceLock};

use lifelab_formats::{
    format::{ReadOptions, apgcode, read},
    library,
};
use lifelab_model::{Rule, Snapshot, Space};

use super::{
    Identity,
    objects::{Catalogue, Object, orbit_of},
    parts::{Automaton, LONGEST_PERIOD, NO_LIMITS},
};

impl Object {
    /// Its name in the [`library`], if that has it for this rule.
    pub fn name(&self, rule: &Rule) -> Option<&'static str> {
        common_name(&self.apgcode, rule)
    }
}

/// The period that an apgcode states.
fn period_of(apgcode: &str) -> Option<u64> {
    let (kind, number) = apgcode.split_once('_')?.0.split_at_checked(2)?;
    if kind == "xs" { Some(1) } else { number.parse().ok() }
}

/// The apgcode of a pattern that recurs within this period.
fn code_of(snapshot: &Snapshot, period: u64) -> Option<String> {
    let orbit = orbit_of(snapshot, period, &NO_LIMITS)?;
    Some(Catalogue::new(&snapshot.rule, &NO_LIMITS).describe(&Automaton::of(snapshot), &orbit).apgcode)
}

/// Whether the cells that an apgcode spells recur under `rule`, and have just that code.
pub(super) fn is_true_apgcode(apgcode: &str, rule: &Rule) -> bool {
    if let Some(number) = ["ov_s", "ov_p", "ov_q"].iter().find_map(|prefix| apgcode.strip_prefix(prefix)) {
        return number.parse::<u64>().is_ok();
    }
    let options = ReadOptions { rule: Some(rule.clone()), ..ReadOptions::default() };
    let code = |period| {
        let cells = read(apgcode.as_bytes(), &options).ok()?.snapshot;
        code_of(&Snapshot { rule: rule.clone(), ..cells }, period)
    };
    period_of(apgcode).filter(|&period| period <= LONGEST_PERIOD as u64).and_then(code).as_deref()
        == Some(apgcode)
}

pub(super) fn common_name(apgcode: &str, rule: &Rule) -> Option<&'static str> {
    type Slot<T> = Vec<OnceLock<T>>;
    static RULES: LazyLock<Slot<Rule>> = LazyLock::new(|| vec![OnceLock::new(); library::entries().len()]);
    static CODES: LazyLock<Slot<Option<String>>> = LazyLock::new(|| vec![OnceLock::new(); RULES.len()]);
    let (period, moves) = (period_of(apgcode)?, apgcode.starts_with("xq"));
    let is_it = |&(index, entry): &(usize, &library::Entry)| {
        (entry.period, entry.growth, entry.displacement.is_some()) == (Some(period), None, moves)
            && RULES[index].get_or_init(|| entry.document().snapshot.rule) == rule
            && CODES[index].get_or_init(|| code_of(&entry.document().snapshot, period)).as_deref()
                == Some(apgcode)
    };
    library::entries().iter().enumerate().find(is_it).map(|(_, entry)| entry.name)
}

impl Identity {
    /// The name in the [`library`] of the pattern that was identified. One that recurs is known in any phase, and
    /// any other only in the library's own, but both in any orientation.
    pub fn name(&self, start: &Snapshot) -> Option<&'static str> {
        if self.since.as_ref() == Some(&start.generation) {
            return self.whole.as_ref()?.name(&start.rule);
        }
        let body = |snapshot: &Snapshot| apgcode::canonical_body([&snapshot.pattern], &snapshot.rule);
        let population = Some(start.pattern.population()).filter(|_| start.space == Space::PLANE)?;
        let is_it = |entry: &&library::Entry| {
            let known = entry.document().snapshot;
            (&known.rule, &known.pattern.population()) == (&start.rule, &population)
                && body(&known).is_some_and(|known| Some(known) == body(start))
        };
        library::entries().iter().find(is_it).map(|entry| entry.name)
    }
}
