//! The plot of a batch: lifespan and final density against what was swept.

use std::collections::HashMap;

use super::{ConditionReport, Parameters, Report};
use crate::{
    analysis::batch::RunKind,
    plot::{Axis, Chart, Datum, Figure, Series},
    start::Edges,
    wording::{counted, grouped},
};

/// One of the things that conditions can differ in.
#[derive(Clone, Copy, PartialEq)]
enum Factor {
    Rule,
    Edges,
    Size,
    Amount,
}

impl Factor {
    const ALL: [Self; 4] = [Self::Rule, Self::Edges, Self::Size, Self::Amount];

    fn describe(self, Parameters { rule, width, height, edges, random, .. }: &Parameters) -> String {
        match self {
            Self::Rule => rule.clone(),
            Self::Edges => format!("{edges} edges"),
            Self::Size => format!("{width}×{height}"),
            Self::Amount if random.ends_with('%') => format!("{random} alive"),
            Self::Amount => counted(random, "cell"),
        }
    }

    /// Its axis, and the place of each condition along that.
    fn axis(self, report: &Report) -> (Axis, Vec<f64>) {
        let each = |axis: Axis, value: fn(&Parameters) -> Option<f64>| {
            Some((axis, report.parameters().map(value).collect::<Option<Vec<_>>>()?))
        };
        let numbers = match self {
            Self::Amount => each(Axis::whole("Live cells at the start"), |own| own.random.parse().ok())
                .or_else(|| each(Axis::percent("Density at the start"), |own| Some(100.0 * own.density))),
            Self::Size => each(Axis::whole("Side of the grid, in cells"), |own| {
                (own.width == own.height).then_some(own.width as f64)
            }),
            Self::Rule | Self::Edges => None,
        };
        match numbers {
            Some((axis, places)) if grow_by_ratios(&places) => (axis.logarithmic(), places),
            Some(numbers) => numbers,
            None => {
                let (names, places) = distinct(report.parameters().map(|own| self.describe(own)));
                let label = ["Rule", "Edges", "Grid", "Start"][self as usize];
                (Axis::names(label, names), places.into_iter().map(|place| place as f64).collect())
            }
        }
    }
}

/// Whether most values would crowd one end of an even axis.
fn grow_by_ratios(values: &[f64]) -> bool {
    let (least, most) =
        values.iter().fold((f64::MAX, 0.0), |(least, most), &value| (value.min(least), value.max(most)));
    least > 0.0 && 2 * values.iter().filter(|&&value| value < most / 4.0).count() > values.len()
}

/// The different names in the order in which they come, and the place of each name among those.
fn distinct(names: impl Iterator<Item = String>) -> (Vec<String>, Vec<usize>) {
    let (mut different, mut known) = (Vec::new(), HashMap::new());
    let place = |name: String| {
        *known.entry(name).or_insert_with_key(|name| {
            different.push(name.clone());
            different.len() - 1
        })
    };
    let places = names.map(place).collect();
    (different, places)
}

fn describe(factors: &[Factor], parameters: &Parameters) -> String {
    factors.iter().map(|factor| factor.describe(parameters)).collect::<Vec<_>>().join(", ")
}

impl Report {
    fn parameters(&self) -> impl Iterator<Item = &Parameters> {
        self.conditions.iter().map(|condition| &condition.parameters)
    }

    /// Medians and quartiles against the amount of cells or the size, whichever has more values, or else against
    /// the rule or the edges. Whatever else varies makes a curve of its own. A batch of one condition shows how
    /// its runs are distributed.
    pub fn figure(&self) -> Figure {
        let values = |factor: Factor| distinct(self.parameters().map(|own| factor.describe(own))).0.len();
        let (mut varied, shared): (Vec<_>, Vec<_>) =
            Factor::ALL.into_iter().partition(|&factor| values(factor) > 1);
        varied.sort_by_key(|&factor| (matches!(factor, Factor::Size | Factor::Amount), values(factor)));
        let [mut lifespan, density] = match varied.pop() {
            Some(swept) => sweep(self, swept, &varied),
            None => distributions(&self.conditions[0]),
        };
        let runs = match self.conditions.len() {
            _ if self.interrupted => format!("interrupted after {}", counted(self.runs(), "run")),
            1 => counted(self.replicates, "run"),
            _ => counted(self.replicates, "run") + " a point",
        };
        let shared = (!shared.is_empty()).then(|| describe(&shared, &self.conditions[0].parameters) + "; ");
        lifespan.title = "Lifespan and final density".to_owned();
        lifespan.subtitle = format!("{}{runs}; seed {}", shared.unwrap_or_default(), self.seed);
        if let censored @ 1.. = self.count(RunKind::Running) {
            let (runs, limit) = (counted(censored, "run"), grouped(self.limit));
            lifespan.note +=
                &format!(" {runs} had not ended by generation {limit}, and the densities leave them out.");
        }
        if self.parameters().any(|own| own.edges == Edges::Infinite) {
            lifespan.note +=
                " On the infinite plane, density is the population divided by the area of the start.";
        }
        lifespan.above(Some(&density))
    }
}

fn percent_of_area(parameters: &Parameters, population: f64) -> f64 {
    100.0 * population / (parameters.width as f64 * parameters.height as f64)
}

fn chart(x: Axis, y: Axis, series: Vec<Series>) -> Chart {
    Chart { title: String::new(), subtitle: String::new(), x, y, series, note: String::new() }
}

fn sweep(report: &Report, swept: Factor, others: &[Factor]) -> [Chart; 2] {
    let ((axis, places), conditions) = (swept.axis(report), &report.conditions);
    let (names, curves) = distinct(report.parameters().map(|own| describe(others, own)));
    let mut made: Vec<usize> = (0..conditions.len()).filter(|&index| conditions[index].runs > 0).collect();
    made.sort_by(|&first, &second| places[first].total_cmp(&places[second]));

    let mut lifespans: Vec<_> = names.into_iter().map(|name| Series { name, data: Vec::new() }).collect();
    let mut densities = lifespans.clone();
    for index in made {
        let datum = |[_, lower, median, upper, _]: [f64; 5]| Datum {
            spread: Some([lower, upper]),
            ..Datum::new(places[index], median)
        };
        let lifespan = conditions[index].lifespan.quantiles;
        let least = datum(lifespan.map(|value| value.unwrap_or(report.limit as f64)));
        lifespans[curves[index]].data.push(Datum { is_hollow: lifespan[2].is_none(), ..least });
        let density = |population: Option<f64>| {
            percent_of_area(&conditions[index].parameters, population.unwrap_or(f64::NAN))
        };
        densities[curves[index]].data.push(datum(conditions[index].final_population.quantiles.map(density)));
    }
    let mut note = "Marks are medians, and bands or bars span the quartiles.".to_owned();
    if conditions.iter().any(|own| own.runs > 0 && own.lifespan.quantiles[3].is_none()) {
        note += " A quartile that is not known is drawn at the limit, and such a median is hollow.";
    }
    [
        Chart { note, ..chart(axis.clone(), Axis::whole("Lifespan, in generations"), lifespans) },
        chart(axis, Axis::percent("Final density"), densities),
    ]
}

fn distributions(ConditionReport { parameters, summary, .. }: &ConditionReport) -> [Chart; 2] {
    let staircase = |counts: Vec<(u64, u64)>, runs: u64, place: &dyn Fn(f64) -> f64| {
        let mut passed = 0;
        let step = |(value, count): (u64, u64)| {
            passed += count;
            [passed - count, passed]
                .map(|passed| Datum::new(place(value as f64), 100.0 * passed as f64 / runs as f64))
        };
        vec![Series { name: String::new(), data: counts.into_iter().flat_map(step).collect() }]
    };
    let [lifespans, populations] = summary.distributions();
    let finished = summary.runs() - summary.count(RunKind::Running);
    let densities = staircase(populations, finished, &|population| percent_of_area(parameters, population));
    let (x, y) = (Axis::whole("Lifespan, in generations"), Axis::percent("Runs that have ended by then"));
    [
        chart(x, y, staircase(lifespans, summary.runs(), &|lifespan| lifespan)),
        chart(Axis::percent("Final density"), Axis::percent("Runs that end at or below it"), densities),
    ]
}
