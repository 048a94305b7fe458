//! The comparison of two methods in words.

use crate::{
    analysis::timing::{Comparison, Doubt},
    wording::grouped,
};

/// Which of two methods is faster, and by how much.
pub fn sentence(comparison: &Comparison<'_>) -> String {
    let (faster, slower) = match comparison.verdict() {
        Ok(order) => order,
        Err(doubt) => {
            let (first, second) = (&comparison.first.method, &comparison.second.method);
            return format!("Cannot tell whether {first} or {second} is faster: {}.", reason(doubt));
        }
    };
    let by = match slower.median() / faster.median() {
        ..=1.0 => "its runs tend to be shorter, though the medians do not show it".to_owned(),
        ratio @ ..1.5 => {
            format!("it takes {}% less time, by the medians", digits(100.0 * (1.0 - 1.0 / ratio)))
        }
        ratio => format!("{} times as fast, by the medians", digits(ratio)),
    };
    format!("{} is faster than {}: {by}.", faster.method, slower.method)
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

/// A number to three significant digits, or to the nearest whole one.
pub fn digits(number: f64) -> String {
    match number.abs() {
        0.0 => "0".to_owned(),
        ..1e-4 => format!("{number:.1e}"),
        99.95.. => grouped(format!("{number:.0}")),
        size => format!("{number:.*}", (2.0 - (size / 0.9995).log10().floor()) as usize),
    }
}
