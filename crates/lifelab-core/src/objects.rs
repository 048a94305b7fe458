//! Objects and growth, in words and as JSON.

use serde::Serialize;

use crate::{
    Rule,
    analysis::{Growth, Object, Separation, Trend},
    serial::Pairs,
    wording::{self, counted, grouped},
};

/// A sentence lists this many kinds of object, and only counts the rest.
const MOST_KINDS: usize = 16;

/// `8 blocks, 6 gliders escaping and a boat`.
pub fn list(separation: &Separation, rule: &Rule, ships_escape: bool) -> String {
    if separation.is_skipped {
        let cells = counted(separation.other_cells, "cell");
        if rule.is_one_dimensional() {
            return cells;
        }
        return format!("{cells}, too many to separate into objects within the limits on time and memory");
    }
    let mut objects: Vec<_> = separation.objects.iter().map(|object| (object, object.name(rule))).collect();
    objects.sort_by_key(|&(object, name)| (std::cmp::Reverse(object.count), name.is_none(), name));
    let (listed, others) = objects.split_at(objects.len().min(MOST_KINDS));
    let phrase = |&(object, name): &(&Object, _)| {
        let noun = noun(object, name, object.count != 1);
        let number = match object.count {
            1 if noun.starts_with(['a', 'e', 'i', 'o']) || noun.ends_with("WSS") => "an".to_owned(),
            1 => "a".to_owned(),
            count => grouped(count),
        };
        format!("{number} {noun}{}", if ships_escape && object.moves() { " escaping" } else { "" })
    };
    let mut phrases: Vec<_> = listed.iter().map(phrase).collect();
    if !others.is_empty() {
        phrases.push(counted(others.iter().map(|(object, _)| object.count).sum::<u64>(), "rarer object"));
    }
    if separation.other_cells > 0 {
        let cells = counted(separation.other_cells, "cell");
        phrases.push(cells + " that could not be separated into still lifes, oscillators or spaceships");
    }
    if phrases.is_empty() { "no cell that differs from the background".to_owned() } else { series(&phrases) }
}

/// `long boats`, `oscillator xp2_7`.
fn noun(object: &Object, name: Option<&str>, is_plural: bool) -> String {
    let ending = if is_plural { "s" } else { "" };
    match name {
        Some("loaf") if is_plural => "loaves".to_owned(),
        Some("half-bakery") if is_plural => "half bakeries".to_owned(),
        Some(name) if name.ends_with("wss") => format!("{}{ending}", name.to_uppercase()),
        Some(name) if is_plural && name.ends_with(['s', 'x']) => format!("{}es", name.replace('-', " ")),
        Some(name) => format!("{}{ending}", name.replace('-', " ")),
        None if object.moves() => format!("spaceship{ending} {}", object.apgcode),
        None if object.period == 1 => format!("still life{ending} {}", object.apgcode),
        None => format!("oscillator{ending} {}", object.apgcode),
    }
}

fn series(phrases: &[String]) -> String {
    match phrases {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => phrases.concat(),
    }
}

/// `a gun of period 30 that gains 5 cells a period and emits gliders`.
pub fn growth(growth: &Growth, rule: &Rule) -> String {
    let period = grouped(growth.period);
    let Some(cells) = growth.cells else {
        return format!("a pattern whose population grows with the square of time, with period {period}");
    };
    let (kind, mut clauses) = match growth.source {
        Some((0, 0)) => (growth.kind().name(), Vec::new()),
        Some((dx, dy)) => {
            (growth.kind().name(), vec![format!("moves {}", wording::displacement(&dx.into(), &dy.into()))])
        }
        None => ("growing pattern", Vec::new()),
    };
    clauses.push(format!("gains {} a period", counted(cells.round(), "cell")));
    for (verb, moves) in [("emits", true), ("leaves", false)] {
        let products = growth.products.iter().filter(|object| object.moves() == moves).take(MOST_KINDS);
        let nouns: Vec<_> = products.map(|object| noun(object, object.name(rule), true)).collect();
        clauses.extend((!nouns.is_empty()).then(|| format!("{verb} {}", series(&nouns))));
    }
    format!("a {kind} of period {period} that {}", series(&clauses))
}

/// `population rose to 90,000, and the gain was about proportional to time^1.6`.
pub fn trend(&Trend { population, exponent, is_steady, .. }: &Trend) -> String {
    let manner = if is_steady {
        format!(", and the gain was about proportional to time^{exponent:.1}")
    } else {
        ", but not steadily".into()
    };
    format!("population rose to {}{manner}", grouped(population))
}

/// From apgcode to count.
pub fn counts(separation: &Separation) -> Pairs<String, u64> {
    separation.objects.iter().map(|object| (object.apgcode.clone(), object.count)).collect()
}

/// The law of growth, its period and what it produces.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs, reason = "docs/analysis.md describes the keys")]
pub struct GrowthReport {
    pub law: &'static str,
    pub period: u64,
    pub cells: Option<f64>,
    pub dx: Option<i64>,
    pub dy: Option<i64>,
    pub products: Vec<String>,
}

impl GrowthReport {
    pub(crate) fn new(&Growth { period, cells, source, ref products }: &Growth) -> Self {
        let (law, (dx, dy)) = (if cells.is_some() { "linear" } else { "quadratic" }, source.unzip());
        let products = products.iter().map(|object| object.apgcode.clone()).collect();
        Self { law, period, cells, dx, dy, products }
    }
}
