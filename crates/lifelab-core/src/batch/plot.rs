//! The plot of a batch: lifespan and final density, or final density and activity, against what was swept.

use std::collections::HashMap;

use super::{ConditionReport, Parameters, Report};
use crate::{
    analysis::batch::RunKind,
    draw::PlotStyle,
    plot::{Axis, Chart, Datum, Figure, Series},
    start::Edges,
    wording::{counted, grouped},
};

const ACTIVITY: &str = "Activity: cells that change in a step";

/// One of the things that conditions can differ in.
#[derive(Clone, Copy, PartialEq)]
enum Factor {
    Rule,
    Edges,
    Size,
    Amount,
    Update,
    Noise,
}

impl Factor {
    const ALL: [Self; 6] = [Self::Rule, Self::Edges, Self::Size, Self::Amount, Self::Update, Self::Noise];

    fn describe(self, Parameters { rule, width, height, edges, random, chance, .. }: &Parameters) -> String {
        match self {
            Self::Rule => rule.clone(),
            Self::Edges => format!("{edges} edges"),
            Self::Size => format!("{width}×{height}"),
            Self::Amount if random.ends_with('%') => format!("{random} alive"),
            Self::Amount => counted(random, "cell"),
            Self::Update => format!("{} updated", chance.update),
            Self::Noise => format!("{} noise", chance.noise),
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
            Self::Update => each(Axis::percent("Update chance"), |own| Some(100.0 * own.update_chance)),
            Self::Noise => each(Axis::percent("Noise"), |own| Some(100.0 * own.noise)),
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

    /// Medians and quartiles against whichever number has the most values, or else against
    /// the rule or the edges. Whatever else varies makes a curve of its own. A batch of one condition shows how
    /// its runs are distributed.
    pub fn figure(&self) -> Figure {
        self.styled_figure(&PlotStyle::default())
    }

    /// The same, with a title and axes of the user's choice.
    pub fn styled_figure(&self, style: &PlotStyle) -> Figure {
        let values = |factor: Factor| distinct(self.parameters().map(|own| factor.describe(own))).0.len();
        let is_set = |factor: &Factor| match factor {
            Factor::Update => self.parameters().any(|own| own.update_chance < 1.0),
            Factor::Noise => self.parameters().any(|own| own.noise > 0.0),
            _ => true,
        };
        let (mut varied, shared): (Vec<_>, Vec<_>) =
            Factor::ALL.into_iter().filter(is_set).partition(|&factor| values(factor) > 1);
        varied.sort_by_key(|&factor| (!matches!(factor, Factor::Rule | Factor::Edges), values(factor)));
        let [lifespan, density, activity] = match varied.pop() {
            Some(swept) => sweep(self, swept, &varied),
            None => distributions(&self.conditions[0]),
        };
        let ([mut upper, mut lower], title) = match self.exact {
            true => {
                ([density, activity], format!("Density and activity at generation {}", grouped(self.limit)))
            }
            false => ([lifespan, density], "Lifespan and final density".to_owned()),
        };
        let runs = match self.conditions.len() {
            _ if self.interrupted => format!("interrupted after {}", counted(self.runs(), "run")),
            1 => counted(self.replicates, "run"),
            _ => counted(self.replicates, "run") + " a point",
        };
        let shared = (!shared.is_empty()).then(|| describe(&shared, &self.conditions[0].parameters) + "; ");
        upper.title = title;
        upper.subtitle = format!("{}{runs}; seed {}", shared.unwrap_or_default(), self.seed);
        if let censored @ 1.. = self.count(RunKind::Running) {
            let (runs, limit) = (counted(censored, "run"), grouped(self.limit));
            upper.note +=
                &format!(" {runs} had not ended by generation {limit}, and the densities leave them out.");
        }
        if self.parameters().any(|own| own.edges == Edges::Infinite) {
            upper.note +=
                " On the infinite plane, density is the population divided by the area of the start.";
        }
        style.apply(&mut upper);
        style.apply(&mut lower);
        upper.above(Some(&lower))
    }
}

fn chart(x: Axis, y: Axis, series: Vec<Series>) -> Chart {
    Chart { title: String::new(), subtitle: String::new(), x, y, series, note: String::new() }
}

fn sweep(report: &Report, swept: Factor, others: &[Factor]) -> [Chart; 3] {
    let ((axis, places), conditions) = (swept.axis(report), &report.conditions);
    let (names, curves) = distinct(report.parameters().map(|own| describe(others, own)));
    let mut made: Vec<usize> = (0..conditions.len()).filter(|&index| conditions[index].runs > 0).collect();
    made.sort_by(|&first, &second| places[first].total_cmp(&places[second]));

    let mut lifespans: Vec<_> = names.into_iter().map(|name| Series { name, data: Vec::new() }).collect();
    let (mut densities, mut activities) = (lifespans.clone(), lifespans.clone());
    for index in made {
        let datum = |[_, lower, median, upper, _]: [f64; 5]| Datum {
            spread: Some([lower, upper]),
            ..Datum::new(places[index], median)
        };
        let lifespan = conditions[index].lifespan.quantiles;
        let least = datum(lifespan.map(|value| value.unwrap_or(report.limit as f64)));
        lifespans[curves[index]].data.push(Datum { is_hollow: lifespan[2].is_none(), ..least });
        let percent = |share: Option<f64>| 100.0 * share.unwrap_or(f64::NAN);
        densities[curves[index]].data.push(datum(conditions[index].final_density.quantiles.map(percent)));
        activities[curves[index]].data.push(datum(conditions[index].activity.quantiles.map(percent)));
    }
    let marks = "Marks are medians, and bands or bars span the quartiles.";
    let mut note = marks.to_owned();
    if conditions.iter().any(|own| own.runs > 0 && own.lifespan.quantiles[3].is_none()) {
        note += " A quartile that is not known is drawn at the limit, and such a median is hollow.";
    }
    [
        Chart { note, ..chart(axis.clone(), Axis::whole("Lifespan, in generations"), lifespans) },
        Chart { note: marks.to_owned(), ..chart(axis.clone(), Axis::percent("Final density"), densities) },
        chart(axis, Axis::percent(ACTIVITY), activities),
    ]
}

fn distributions(ConditionReport { parameters, summary, .. }: &ConditionReport) -> [Chart; 3] {
    let staircase = |counts: Vec<(u64, u64)>, runs: u64, place: &dyn Fn(f64) -> f64| {
        let mut passed = 0;
        let step = |(value, count): (u64, u64)| {
            passed += count;
            [passed - count, passed]
                .map(|passed| Datum::new(place(value as f64), 100.0 * passed as f64 / runs as f64))
        };
        vec![Series { name: String::new(), data: counts.into_iter().flat_map(step).collect() }]
    };
    let [lifespans, populations, changes] = summary.distributions();
    let finished = summary.runs() - summary.count(RunKind::Running);
    let shares = |counts, label| {
        let curve = staircase(counts, finished, &|cells| 100.0 * cells / parameters.cells);
        chart(Axis::percent(label), Axis::percent("Runs that end at or below it"), curve)
    };
    let (x, y) = (Axis::whole("Lifespan, in generations"), Axis::percent("Runs that have ended by then"));
    [
        chart(x, y, staircase(lifespans, summary.runs(), &|lifespan| lifespan)),
        shares(populations, "Final density"),
        shares(changes, ACTIVITY),
    ]
}
