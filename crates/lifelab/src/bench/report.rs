//! The report for people.

use lifelab_core::{
    BigUint,
    analysis::timing::{Case, Comparison, Doubt, Sample, Starts, Timings},
    pattern::Amount,
};

use super::{Job, Results};
use crate::{
    columns::aligned,
    start_options::StartOptions,
    terminal,
    wording::{self, counted, field, grouped},
};

/// What is about to run.
pub fn opening(start: &StartOptions, jobs: &[Job], generations: &BigUint, replicates: u64) -> String {
    let (first, last) = (&jobs[0], &jobs[jobs.len() - 1]);
    let mut grid = wording::grid(&last.setting.space);
    if let (2.., Some((width, height))) = (jobs.len(), first.size) {
        grid = format!("{} sizes, from {width}×{height} to {grid}", jobs.len());
    }
    let cells = match &first.starts {
        Starts::Same(snapshot) => {
            let name = start.start.as_deref().map(terminal::name_of).unwrap_or_default();
            format!("{} from {name}", counted(snapshot.pattern.population(), "cell"))
        }
        Starts::Random(_, fill) => {
            let cells = match fill.amount {
                _ if start.random.is_none() && jobs.len() > 1 => "2 cells in 9 placed at random".to_owned(),
                Amount::Count(count) => format!("{} placed at random", counted(count, "cell")),
                Amount::Density(density) => format!("a {density} random fill"),
            };
            format!("{cells}, seed {} and then each next one", fill.seed)
        }
    };
    let runs = format!(
        "{} of {}, with the engines taking turns",
        grouped(replicates),
        counted(generations, "generation")
    );
    let rule = wording::rule(&first.setting.rule);
    [field("Rule", rule), field("Grid", grid), field("Start", cells), field("Runs", runs)].concat()
}

/// The line under a plot's title.
pub fn subtitle(jobs: &[Job], generations: &BigUint) -> String {
    let runs = format!("{}, {}", wording::rule(&jobs[0].setting.rule), counted(generations, "generation"));
    if let [job] = jobs { format!("{runs}, {}", wording::grid(&job.setting.space)) } else { runs }
}

/// What the timings show.
pub fn closing(Results { timings, setups }: &Results) -> String {
    let mut text = String::new();
    if !setups.cases.is_empty() && timings.methods().len() > 1 {
        text += &field("Results", "the same cells from every engine, in every run");
    }
    for (index, case) in timings.cases.iter().enumerate() {
        if let Some(size) = case.size.as_ref().filter(|_| timings.cases.len() > 1) {
            text += &format!("\n== {} ==\n", size.label);
        }
        text += &format!("\n{}", summaries(case, setups.cases.get(index)));
        let ladder = case.ladder();
        if ladder.iter().any(|comparison| comparison.test.is_some()) {
            text += &format!("\n{}", tests(&ladder));
        }
        if ladder.iter().any(|comparison| comparison.ranks.is_some()) {
            text += &format!("\n{}", rank_tests(&ladder));
        }
        if !ladder.is_empty() {
            text += &format!("\n{}{}", ladder.iter().map(sentence).collect::<String>(), conclusion(case));
        }
    }
    if timings.cases.len() > 1 { text + &growth(timings) } else { text }
}

fn summaries(case: &Case, setups: Option<&Case>) -> String {
    let headings = ["", "runs", "minimum", "1st qu.", "median", "mean", "3rd qu.", "maximum", "speed-up"];
    let line = |sample: &Sample| {
        let [least, lower, median, upper, most] = sample.quantiles();
        let mut line = vec![sample.method.clone(), grouped(sample.seconds.len())];
        line.extend([least, lower, median, sample.mean(), upper, most].map(duration));
        line.push(case.speed_up(sample).map_or("-".to_owned(), |ratio| format!("{}×", digits(ratio))));
        line.extend(
            setups.and_then(|setups| setups.sample(&sample.method)).map(|setup| duration(setup.median())),
        );
        line
    };
    let headings = headings.into_iter().chain(setups.and(Some("set-up"))).map(str::to_owned).collect();
    aligned(&[vec![headings], case.samples.iter().map(line).collect()].concat(), 1)
}

fn tests(ladder: &[Comparison<'_>]) -> String {
    let line = |Comparison { first, second, test, .. }: &Comparison<'_>| {
        let test = test.as_ref()?;
        let [low, high] = test.interval.map(duration);
        let pair = format!("{} − {}", first.method, second.method);
        Some(vec![
            pair,
            duration(test.difference),
            format!("{low} to {high}"),
            format!("{:.2}", test.t),
            format!("{:.1}", test.freedom),
            chance(test.p),
        ])
    };
    let headings =
        ["Welch's t-test", "difference", "95% interval", "t", "df", "p"].map(str::to_owned).to_vec();
    aligned(&[vec![headings], ladder.iter().filter_map(line).collect()].concat(), 1)
}

fn rank_tests(ladder: &[Comparison<'_>]) -> String {
    let line = |Comparison { first, second, ranks, .. }: &Comparison<'_>| {
        let ranks = ranks.as_ref()?;
        let pair = format!("{} − {}", first.method, second.method);
        let difference = duration(first.median() - second.median());
        Some(vec![pair, difference, format!("{} of {}", ranks.u, ranks.pairs), chance(ranks.p)])
    };
    let headings = ["Mann-Whitney test", "medians", "U", "p"].map(str::to_owned).to_vec();
    aligned(&[vec![headings], ladder.iter().filter_map(line).collect()].concat(), 1)
}

fn chance(p: f64) -> String {
    if p < 1e-15 { "< 1e-15".to_owned() } else { digits(p) }
}

/// Which of two is faster, and by how much.
pub fn sentence(comparison: &Comparison<'_>) -> String {
    let (faster, slower) = match comparison.verdict() {
        Ok(order) => order,
        Err(doubt) => {
            let (first, second) = (&comparison.first.method, &comparison.second.method);
            return format!("Cannot tell whether {first} or {second} is faster: {}.\n", reason(doubt));
        }
    };
    let by = match slower.median() / faster.median() {
        ..=1.0 => "its runs tend to be shorter, though the medians do not show it".to_owned(),
        ratio @ ..1.5 => {
            format!("it takes {}% less time, by the medians", digits(100.0 * (1.0 - 1.0 / ratio)))
        }
        ratio => format!("{} times as fast, by the medians", digits(ratio)),
    };
    format!("{} is faster than {}: {by}.\n", faster.method, slower.method)
}

fn reason(doubt: Doubt<'_>) -> String {
    const COARSE: &str = "so the clock is too coarse; time longer runs";
    match doubt {
        Doubt::MostlyZero(sample) => format!("most of the times of {} are zero, {COARSE}", sample.method),
        Doubt::OneRun => "the test needs at least 2 runs of each".to_owned(),
        Doubt::NoScatter => format!("the times never vary, {COARSE}"),
        Doubt::Chance(p) => format!("chance alone could give this difference (p = {})", digits(p)),
    }
}

fn conclusion(case: &Case) -> String {
    let names: Vec<&str> = case.contenders().iter().map(|sample| &*sample.method).collect();
    match names[..] {
        _ if case.samples.len() < 3 => String::new(),
        [winner] => format!("The fastest is {winner}.\n"),
        _ => format!("Cannot tell which of {} is the fastest.\n", names.join(", ")),
    }
}

/// The medians of all sizes in one table, and how they grow.
fn growth(timings: &Timings) -> String {
    let methods = timings.methods();
    let line = |first: &str, entry: &dyn Fn(&str) -> Option<String>| {
        let entries = methods.iter().map(|method| entry(method).unwrap_or("-".to_owned()));
        [first.to_owned()].into_iter().chain(entries).collect::<Vec<_>>()
    };
    let mut lines = vec![line("median", &|method| Some(method.to_owned()))];
    for case in &timings.cases {
        let size = case.size.as_ref().map_or("no size", |size| &size.label);
        lines.push(line(size, &|method| Some(duration(case.sample(method)?.median()))));
    }
    lines.push(line("slope", &|method| Some(format!("{:.2}", timings.growth(method)?))));
    let legend =
        format!("At the larger sizes, the time grows as {} to the power of the slope.", timings.size_name);
    format!("\n== All sizes ==\n\n{}\n{legend}\n", aligned(&lines, 1))
}

/// A time in the unit that suits it.
fn duration(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let fits = |(size, _): &(f64, _)| seconds.abs() >= 0.9995 * size || seconds == 0.0;
    let (size, unit) = units.into_iter().find(fits).unwrap_or((1e-9, "ns"));
    format!("{} {unit}", digits(seconds / size))
}

/// A number to three significant digits, or to the nearest whole one.
fn digits(number: f64) -> String {
    match number.abs() {
        0.0 => "0".to_owned(),
        ..1e-4 => format!("{number:.1e}"),
        99.95.. => grouped(format!("{number:.0}")),
        size => format!("{number:.*}", (2.0 - (size / 0.9995).log10().floor()) as usize),
    }
}
