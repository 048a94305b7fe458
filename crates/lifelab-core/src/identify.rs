//! What a pattern is, in words and as JSON.

use std::sync::atomic::AtomicBool;

use serde_json::{Value, json};

use crate::{
    BigUint, Lattice, Rule, Snapshot, World,
    analysis::{Growth, Identity, Kind, Measures, Outcome, Separation},
    objects,
    wording::{self, counted, field, grouped, integer},
};

/// An identity, with what is needed to word it.
pub struct Finding {
    identity: Identity,
    world: World,
    /// The generation of the start.
    first: BigUint,
    /// The generations before it is what it ends as, unless there are none or that is not known.
    delay: Option<BigUint>,
    name: Option<&'static str>,
}

impl Finding {
    /// Sums up a watch that began at `start`, and ended with the rest.
    pub fn new(start: &Snapshot, world: World, outcome: Option<Outcome>, growth: Option<Growth>) -> Self {
        Self::of(Identity::new(&world, outcome, growth), start, world)
    }

    /// As [`Self::new`], unless `stop` is set meanwhile.
    pub fn until(
        start: &Snapshot,
        world: World,
        outcome: Option<Outcome>,
        growth: Option<Growth>,
        stop: &AtomicBool,
    ) -> Option<Self> {
        Some(Self::of(Identity::new_with(&world, outcome, growth, stop)?, start, world))
    }

    fn of(identity: Identity, start: &Snapshot, world: World) -> Self {
        let first = start.generation.clone();
        let delay = identity.since.as_ref().filter(|&since| *since > first).map(|since| since - &first);
        Self { name: identity.name(start), identity, world, first, delay }
    }

    fn speed(&self) -> Option<String> {
        let (period, (dx, dy)) =
            self.identity.period.zip(self.identity.displacement.filter(|&by| by != (0, 0)))?;
        Some(speed(self.world.rule(), period, dx, dy))
    }

    /// The report for programs. `seed` is that of a random start.
    pub fn json(&self, seed: Option<u64>) -> Value {
        let Identity { kind, since, period, displacement, whole, measures, contents, growth } =
            &self.identity;
        let ((dx, dy), measures) = (displacement.unzip(), measures.as_ref());
        json!({
            "rule": format!("{}{}", self.world.rule(), self.world.space()),
            "seed": seed,
            "kind": if self.delay.is_some() { "transient" } else { kind.name() },
            "becomes": self.delay.as_ref().map(|_| kind.name()),
            "since": since.as_ref().map(integer),
            "period": period,
            "dx": dx,
            "dy": dy,
            "speed": self.speed(),
            "apgcode": whole.as_ref().map(|whole| &whole.apgcode),
            "name": self.name,
            "population": measures.map(|measures| json!({"min": measures.population[0], "max": measures.population[1]})),
            "heat": measures.map(|measures| measures.heat),
            "volatility": measures.and_then(|measures| measures.volatility),
            "symmetry": measures.map(|measures| &measures.symmetry),
            "rules": measures.and_then(|measures| measures.rules.as_ref()).map(|[min, max]| json!({"min": min, "max": max})),
            "objects": contents.as_ref().map(|contents| objects::counts(&contents.objects)),
            "other_cells": contents.as_ref().map(|contents| contents.other_cells),
            "growth": growth.as_ref().map(objects::growth_json),
        })
    }

    /// The report for people. `limit` is what the front end calls its limit on generations.
    pub fn text(&self, limit: &str) -> String {
        let Identity { kind, period, displacement, whole, measures, contents, growth, .. } = &self.identity;
        let rule = self.world.rule();
        let what = match kind {
            Kind::Oscillator => "an oscillator".to_owned(),
            Kind::SeparateObjects => "several separate objects".to_owned(),
            kind => format!("a {}", kind.name()),
        };
        // Without its objects, one cannot be told from several.
        let is_unsorted = contents.as_ref().is_some_and(|contents| contents.is_skipped);
        let what =
            if is_unsorted { format!("{what}, or several objects that repeat together") } else { what };
        let mut text = match (kind, &self.delay, growth) {
            (_, _, Some(growth)) => format!("It seems to be {}.", objects::growth(growth, rule)),
            (Kind::Unknown, ..) => format!(
                "It was not seen to settle, repeat or grow steadily within {}; {limit} sets another limit.",
                counted(self.world.generation() - &self.first, "generation")
            ),
            (Kind::Nothing, None, _) => "It has no cells.".to_owned(),
            (Kind::Nothing, Some(delay), _) => format!("It dies out after {}.", counted(delay, "generation")),
            (_, None, _) => format!("It is {what}."),
            (_, Some(delay), _) => format!("After {} it becomes {what}.", counted(delay, "generation")),
        } + "\n\n";
        let mut add = |label, value: Option<String>| text.extend(value.map(|value| field(label, value)));
        add("Name", self.name.map(str::to_owned));
        add("Apgcode", whole.as_ref().map(|whole| whole.apgcode.clone()));
        add("Period", period.map(grouped));
        let motion = displacement.map(|(dx, dy)| wording::displacement(&dx.into(), &dy.into()));
        add("Speed", self.speed().zip(motion).map(|(speed, motion)| format!("{speed}: {motion} a period")));
        if let Some(Measures { population: [least, most], heat, volatility, symmetry, rules }) = measures {
            add(
                "Population",
                Some(if least == most {
                    grouped(least)
                } else {
                    format!("{} to {}", grouped(least), grouped(most))
                }),
            );
            add("Heat", Some(format!("{heat:.2}")));
            add("Volatility", volatility.map(|volatility| format!("{volatility:.2}")));
            add("Symmetry", Some(symmetry.clone()));
            add("Rules", rules.as_ref().map(|[least, most]| format!("{least} to {most}")));
        }
        let is_news = |contents: &&Separation| match &contents.objects[..] {
            [only] if only.count == 1 && contents.other_cells == 0 => self.delay.is_some() || whole.is_none(),
            _ => *kind != Kind::Nothing,
        };
        add(
            "Objects",
            contents.as_ref().filter(is_news).map(|contents| objects::list(contents, rule, period.is_none())),
        );
        text.trim_end().to_owned() + "\n"
    }
}

/// `c/4 diagonal`, `2c/7 orthogonal`, `(2,1)c/6 oblique`. On hexagons, orthogonal is from a cell to its
/// neighbour. Triangles have no such custom, so their columns and rows are given.
fn speed(rule: &Rule, period: u64, dx: i64, dy: i64) -> String {
    let mut steps =
        [dx, dy, if rule.lattice() == Lattice::Hexagonal { dx - dy } else { 0 }].map(i64::unsigned_abs);
    steps.sort_unstable();
    let (far, near) =
        if rule.lattice() == Lattice::Hexagonal { (steps[1], steps[0]) } else { (steps[2], steps[1]) };
    let direction = match near {
        _ if rule.lattice() == Lattice::Triangular => {
            return format!("({},{})c/{period}", dx.abs(), dy.abs());
        }
        0 => "orthogonal",
        _ if near == far => "diagonal",
        _ => return format!("({far},{near})c/{period} oblique"),
    };
    let common = (1..=far)
        .rev()
        .find(|&factor| far.is_multiple_of(factor) && period.is_multiple_of(factor))
        .unwrap_or(1);
    let unless_one = |prefix, number| if number == 1 { String::new() } else { format!("{prefix}{number}") };
    format!("{}c{} {direction}", unless_one("", far / common), unless_one("/", period / common))
}
