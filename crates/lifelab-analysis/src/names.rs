//! What people call an object.

use std::sync::{LazyLock, OnceLock};

use lifelab_formats::{format::apgcode, library};
use lifelab_model::{Rule, Snapshot, Space};

use super::{
    Identity,
    objects::{Catalogue, Object, orbit_of},
    parts::{Limits, Physics},
};

impl Object {
    /// Its name in the [`library`], if that has it for this rule.
    pub fn name(&self, rule: &Rule) -> Option<&'static str> {
        common_name(&self.apgcode, rule)
    }
}

pub(super) fn common_name(apgcode: &str, rule: &Rule) -> Option<&'static str> {
    type Slot<T> = Vec<OnceLock<T>>;
    static RULES: LazyLock<Slot<Rule>> = LazyLock::new(|| vec![OnceLock::new(); library::entries().len()]);
    static CODES: LazyLock<Slot<Option<String>>> = LazyLock::new(|| vec![OnceLock::new(); RULES.len()]);
    let (kind, number) = apgcode.split_once('_')?.0.split_at_checked(2)?;
    let period = if kind == "xs" { 1 } else { number.parse().ok()? };
    let is_it = |&(index, entry): &(usize, &library::Entry)| {
        let code = || {
            let snapshot = entry.document().snapshot;
            let orbit = orbit_of(&snapshot, period, Limits::NONE)?;
            Some(Catalogue::new(rule).describe(&Physics::of(&snapshot), &orbit).apgcode)
        };
        (entry.period, entry.growth, entry.displacement.is_some()) == (Some(period), None, kind == "xq")
            && RULES[index].get_or_init(|| entry.document().snapshot.rule) == rule
            && CODES[index].get_or_init(code).as_deref() == Some(apgcode)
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
