//! The marks in words, and as CSV.

use lifelab_core::{
    analysis::marking::Task,
    check::{Answer, Report},
    csv::text_field,
    wording::counted,
};

use crate::remedies::advice;

/// What the answers hold, and a blank line.
pub fn task(Task { generations, detail, .. }: &Task) -> String {
    match detail {
        Some(detail) => format!("the {detail} in step {generations}\n"),
        None => format!("after {}\n", counted(generations, "generation")),
    }
}

/// The total, and the limits of the marking.
pub fn closing(report: &Report) -> String {
    let (right, all) = (report.answers.iter().filter(|answer| answer.passes).count(), report.answers.len());
    let total = if all > 1 { format!("\nRight: {right} of {all}.\n") } else { String::new() };
    total + &report.limits(advice)
}

pub fn row(answer: &Answer) -> String {
    let count = answer.wrong_cells.as_ref().map_or_else(String::new, |count| count.0.to_string());
    let place =
        answer.first_wrong.first().map_or(",".to_owned(), |cell| format!("{},{}", cell.row, cell.column));
    let names = answer.mistakes.iter().map(|all| Vec::from_iter(all.iter().map(|mistake| mistake.name())));
    let mistakes: Vec<_> = names.map(|names| names.join(" and ")).collect();
    let [name, mistakes, details] = [&*answer.file, &mistakes.join(" or "), &answer.details].map(text_field);
    format!("{name},{},{count},{place},{mistakes},{details}\n", answer.verdict)
}
