//! Numbers, grids, motions and names of files in plain words.

use std::{fmt::Display, path::Path};

pub use crate::plot::grouped;
use crate::{BigInt, Rule, Space, format::harmless, pattern::Density, rule::Chance, start::Edges};

/// `1 cell`, `1,024 cells`.
pub fn counted(number: impl Display, noun: &str) -> String {
    let number = grouped(number);
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// `B36/S23 (HighLife)`, or `B3/S23 (Life) with an update chance of 90%, seed 7`.
pub fn rule(rule: &Rule) -> String {
    if let Some(chance) = rule.chance() {
        return format!(
            "{} with {}, seed {}",
            self::rule(&rule.without_chance()),
            self::chance(chance),
            chance.seed
        );
    }
    let canonical = rule.to_string();
    match rule.name().filter(|&name| name != canonical) {
        Some(name) => format!("{canonical} ({name})"),
        None => canonical,
    }
}

/// `an update chance of 90% and 0.1% noise`.
pub fn chance(chance: Chance) -> String {
    let update = (chance.update != Density::ALL).then(|| format!("an update chance of {}", chance.update));
    let noise = chance.has_noise().then(|| format!("{} noise", chance.noise));
    Vec::from_iter(update.into_iter().chain(noise)).join(" and ")
}

/// `12×12, edges wrap round (a torus)`.
pub fn grid(space: &Space) -> String {
    let edges = match Edges::of(space) {
        Edges::Infinite => return "the infinite plane".to_owned(),
        Edges::Wrap if space.size().is_none() => "edges wrap round (a tube)",
        Edges::Wrap => "edges wrap round (a torus)",
        Edges::Dead => "dead edges",
        Edges::Border => "the outer ring is a border that stays dead",
        Edges::Klein => "edges joined as a Klein bottle",
        Edges::Cross => "edges joined as a cross-surface",
        Edges::Sphere => "edges joined as a sphere",
    };
    let [width, height] =
        [space.width(), space.height()].map(|side| side.map_or("∞".to_owned(), |side| side.to_string()));
    format!("{width}×{height}, {edges}")
}

/// `2 cells left`, `1 cell right and 1 cell down`.
pub fn displacement(dx: &BigInt, dy: &BigInt) -> String {
    let parts =
        [(dx, "left", "right"), (dy, "up", "down")].into_iter().filter(|(step, ..)| **step != BigInt::ZERO);
    let words = parts.map(|(step, back, forth)| {
        format!("{} {}", counted(step.magnitude(), "cell"), if *step < BigInt::ZERO { back } else { forth })
    });
    words.collect::<Vec<_>>().join(" and ")
}

/// One line of a report: a label in a column of its own, then the value.
pub fn field(label: &str, value: impl Display) -> String {
    format!("{label:<12}{value}\n")
}

/// A [`field`] for each label that has a value.
pub fn fields<'a>(lines: impl IntoIterator<Item = (&'a str, impl Into<Option<String>>)>) -> String {
    lines.into_iter().filter_map(|(label, value)| Some(field(label, value.into()?))).collect()
}

/// A file's name, fit for one line of a message.
pub fn name_of(path: impl AsRef<Path>) -> String {
    harmless(&path.as_ref().to_string_lossy())
}

/// The same for a file to be read, of which `-` is standard input.
pub fn input_name(path: &Path) -> String {
    if path == "-" { "standard input".to_owned() } else { name_of(path) }
}
