//! The marks as CSV and as JSON.

use lifelab_core::{
    Space,
    analysis::marking::{Differences, Mistake, WrongCell},
};
use serde_json::{Value, json};

use super::{
    Paper,
    report::{details, verdict},
};
use crate::wording::integer;

pub const COLUMNS: &str = "file,verdict,wrong_cells,first_row,first_column,mistakes,details";

pub fn csv(paper: &Paper, space: &Space) -> String {
    let first = differences(paper).and_then(|differences| differences.first.first());
    let count = wrong_cells(paper).map_or_else(String::new, |count| count.to_string());
    let place = first.map_or(",".to_owned(), |cell| format!("{},{}", cell.row, cell.column));
    let mistakes: Vec<_> = explanations(paper).iter().map(|names| names.join(" and ")).collect();
    let [name, mistakes, details] =
        [paper.name.clone(), mistakes.join(" or "), one_line(paper, space)].map(|text| text_field(&text));
    format!("{name},{},{count},{place},{mistakes},{details}\n", verdict(paper))
}

pub fn json(rule: &str, generations: u64, papers: &[Paper], blind_spots: &[Mistake], space: &Space) -> Value {
    let cell = |WrongCell { row, column, found, expected }: &WrongCell| json!({ "row": integer(row), "column": integer(column), "found": found, "expected": expected });
    let answer = |paper: &Paper| {
        let first = differences(paper)
            .iter()
            .flat_map(|differences| &differences.first)
            .map(cell)
            .collect::<Vec<_>>();
        json!({
            "file": paper.name,
            "verdict": verdict(paper),
            "wrong_cells": wrong_cells(paper),
            "first_wrong": first,
            "mistakes": explanations(paper),
            "details": one_line(paper, space),
        })
    };
    json!({
        "rule": rule,
        "generations": generations,
        "answers": papers.iter().map(answer).collect::<Vec<_>>(),
        "blind_spots": blind_spots.iter().map(|mistake| mistake.name()).collect::<Vec<_>>(),
    })
}

fn differences(paper: &Paper) -> Option<&Differences> {
    paper.mark.as_ref().ok()?.differences.as_ref()
}

fn wrong_cells(paper: &Paper) -> Option<Value> {
    if paper.passes() {
        Some(0.into())
    } else {
        differences(paper).map(|differences| integer(&differences.count))
    }
}

fn explanations(paper: &Paper) -> Vec<Vec<&'static str>> {
    let explanations = paper.mark.iter().flat_map(|mark| &mark.explanations);
    explanations.map(|mistakes| mistakes.iter().map(|mistake| mistake.name()).collect()).collect()
}

/// The details and the warnings, without the excerpt that a message about a file has under it.
fn one_line(paper: &Paper, space: &Space) -> String {
    let flatten = |text: String| match paper.mark {
        Ok(_) => text.replacen("\n  ", " ", 1).replace("\n  ", "; ").replace('\n', ". "),
        Err(_) => text.lines().next().unwrap_or_default().to_owned(),
    };
    let warnings = paper.warnings.iter().map(|warning| format!("Warning: {warning}"));
    let sentences = details(paper, space).into_iter().map(flatten).chain(warnings);
    sentences.map(|text| format!("{}.", text.trim_end_matches('.'))).collect::<Vec<_>>().join(" ")
}

/// Text as a field that a spreadsheet takes for no formula, number or date, whichever separator it expects.
fn text_field(text: &str) -> String {
    let is_formula = |text: &str| text.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
    let is_value = !text.is_empty() && text.chars().all(|mark| !mark.is_alphabetic() || "eE".contains(mark));
    let guard = |part: &str| if is_formula(part) { format!("'{part}") } else { part.to_owned() };
    // Where semicolons part the fields, what follows one begins a field.
    let guarded = text.split(';').map(guard).collect::<Vec<_>>().join(";");
    let guarded = if is_value && !guarded.starts_with('\'') { format!("'{guarded}") } else { guarded };
    if guarded.contains([',', ';', '"']) { format!("\"{}\"", guarded.replace('"', "\"\"")) } else { guarded }
}
