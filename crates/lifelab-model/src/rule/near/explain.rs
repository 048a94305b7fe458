//! A rule of adjacent cells, in words.

use super::{Form, NearRule};
use crate::rule::{
    Explanation,
    explain::{either, fates},
};

pub(super) fn explain(rule: &NearRule) -> Explanation {
    let family = match rule.form {
        _ if rule.states > 2 => "Generations",
        _ if rule.has_letters() => "isotropic non-totalistic",
        Form::BirthSurvival { .. } => "birth/survival",
        Form::Map(_) => "MAP",
        Form::Wolfram { .. } => "Wolfram",
    };
    let name = match rule.form {
        Form::Wolfram { is_one_row: true, .. } => "left and right",
        Form::Wolfram { .. } => "the row above",
        _ => rule.neighbourhood.name,
    };
    Explanation { family, neighbourhood: name.to_owned(), sentences: sentences(rule) }
}

const LETTERS: &str =
    "Each letter names one arrangement of that many cells, however it is turned or mirrored.";

fn sentences(rule: &NearRule) -> Vec<String> {
    match &rule.form {
        Form::BirthSurvival { birth, survival } => {
            let halves = [birth, survival].map(|conditions| conditions.terms(rule.neighbourhood));
            let term = |(count, letters): &(usize, String)| match letters.strip_prefix('-') {
                _ if letters.is_empty() => count.to_string(),
                Some(letters) => format!("{count} (unless arranged as {})", either(letters.chars())),
                None => format!("{count} (arranged as {})", either(letters.chars())),
            };
            let cases = halves.map(|terms| terms.iter().map(term).collect());
            let mut sentences = fates(cases, |counts| {
                format!("it has {counts} live neighbour{}", if counts == "1" { "" } else { "s" })
            });
            sentences.extend(rule.has_letters().then(|| LETTERS.to_owned()));
            sentences
        }
        Form::Map(_) => vec![format!(
            "The digits say, for each of the {} arrangements of a cell and its neighbours, whether it lives.",
            2 << rule.neighbourhood.cells.len()
        )],
        &Form::Wolfram { number, is_one_row } => {
            let rows = (0..8).rev().filter(|row| number >> row & 1 == 1).map(|row| format!("{row:03b}"));
            let on_one_row = match either(rows) {
                rows if rows.is_empty() => "every cell dies".to_owned(),
                rows => format!(
                    "a cell is alive next if it and the two cells beside it read {rows}, where 1 is alive"
                ),
            };
            let elsewhere = "On any other grid, the three cells above a dead cell decide in the same way whether it is \
                born, and a live cell never dies. So the generations of a row pile up downward.";
            let first = format!("On a grid one cell high, {on_one_row}.");
            [first].into_iter().chain((!is_one_row).then(|| elsewhere.to_owned())).collect()
        }
    }
}
