//! The timings as tables and sentences.

use super::{MethodReport, Results, digits, sentence};
use crate::{
    analysis::timing::{Case, Comparison, Timings},
    columns::{aligned, table},
    wording::{field, grouped},
};

/// What the timings show.
pub fn closing(results: &Results) -> String {
    let (Results { timings, setups, .. }, mut text) = (results, String::new());
    if !setups.cases.is_empty() && timings.methods().len() > 1 {
        text += &field("Results", "the same cells from every engine, in every run");
    }
    for (index, case) in timings.cases.iter().enumerate() {
        if let Some(size) = case.size.as_ref().filter(|_| timings.cases.len() > 1) {
            text += &format!("\n== {} ==\n", size.label);
        }
        text += &format!("\n{}", summaries(&results.methods(index)));
        let pairs = case.adjacent_pairs();
        if pairs.iter().any(|comparison| comparison.test.is_some()) {
            text += &format!("\n{}", tests(&pairs));
        }
        if pairs.iter().any(|comparison| comparison.ranks.is_some()) {
            text += &format!("\n{}", rank_tests(&pairs));
        }
        if !pairs.is_empty() {
            let sentences: String = pairs.iter().map(|pair| sentence(pair) + "\n").collect();
            text += &format!("\n{sentences}{}", conclusion(case));
        }
    }
    if timings.cases.len() > 1 { text + &growth(timings) } else { text }
}

fn summaries(methods: &[MethodReport<'_>]) -> String {
    let mut headings =
        vec!["", "runs", "minimum", "1st qu.", "median", "mean", "3rd qu.", "maximum", "speed-up"];
    headings.extend(methods[0].setup.and(Some("set-up")));
    let line = |own: &MethodReport<'_>| {
        let times = [own.minimum, own.lower_quartile, own.median, own.mean, own.upper_quartile, own.maximum];
        let mut line = vec![own.name.to_owned(), grouped(own.runs)];
        line.extend(times.map(duration));
        line.push(own.speed_up.map_or("-".to_owned(), |ratio| format!("{}×", digits(ratio))));
        line.extend(own.setup.map(duration));
        line
    };
    table(&headings, methods.iter().map(line), 1)
}

fn tests(pairs: &[Comparison<'_>]) -> String {
    let line = |Comparison { first, second, test, .. }: &Comparison<'_>| {
        let test = test.as_ref()?;
        let (pair, interval) = (format!("{} − {}", first.method, second.method), test.interval.map(duration));
        let (t, df) = (format!("{:.2}", test.t), format!("{:.1}", test.freedom));
        Some(vec![pair, duration(test.difference), interval.join(" to "), t, df, chance(test.p)])
    };
    table(&["Welch's t-test", "difference", "95% interval", "t", "df", "p"], pairs.iter().filter_map(line), 1)
}

fn rank_tests(pairs: &[Comparison<'_>]) -> String {
    let line = |Comparison { first, second, ranks, .. }: &Comparison<'_>| {
        let ranks = ranks.as_ref()?;
        let pair = format!("{} − {}", first.method, second.method);
        let difference = duration(first.median() - second.median());
        Some(vec![pair, difference, format!("{} of {}", ranks.u, ranks.pairs), chance(ranks.p)])
    };
    table(&["Mann-Whitney test", "medians", "U", "p"], pairs.iter().filter_map(line), 1)
}

fn chance(p: f64) -> String {
    if p < 1e-15 { "< 1e-15".to_owned() } else { digits(p) }
}

fn conclusion(case: &Case) -> String {
    let names: Vec<&str> = case.possibly_fastest().iter().map(|sample| &*sample.method).collect();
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
    let legend = format!("At the larger sizes, the time is proportional to ({})^slope.", timings.size_name);
    format!("\n== All sizes ==\n\n{}\n{legend}\n", aligned(lines, 1))
}

/// A time in the unit that suits it.
fn duration(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let fits = |(size, _): &(f64, _)| seconds.abs() >= 0.9995 * size || seconds == 0.0;
    let (size, unit) = units.into_iter().find(fits).unwrap_or((1e-9, "ns"));
    format!("{} {unit}", digits(seconds / size))
}
