//! The marks in words.

use lifelab_core::{
    Space,
    analysis::marking::{Differences, Mark, Mistake, Verdict, WrongCell},
};

use super::Paper;
use crate::wording::counted;

/// More explanations than this say little but that the start is too simple.
const MOST_EXPLANATIONS: usize = 4;

/// `right`, `wrong`, `wrong size`, `unclear` or `unreadable`.
pub fn verdict(paper: &Paper) -> &'static str {
    paper.mark.as_ref().map_or("unreadable", |mark| mark.verdict.name())
}

pub fn paper(paper: &Paper, space: &Space) -> String {
    let details: String = details(paper, space)
        .iter()
        .flat_map(|text| text.lines())
        .map(|line| format!("    {line}\n"))
        .collect();
    format!("{}: {}\n{details}", paper.name, verdict(paper))
}

/// What there is to say beyond the verdict.
pub fn details(paper: &Paper, space: &Space) -> Vec<String> {
    let mark = match &paper.mark {
        Ok(mark) => mark,
        Err(cause) => return vec![cause.clone()],
    };
    let finding = match (mark.verdict, space.size()) {
        (Verdict::RightShape, _) => Some("The shape is right. The file does not say where it lies, so that is not checked.".to_owned()),
        (Verdict::Unclear, _) => Some(
            "The file does not say just where its cells lie. They may be right, but to tell, save the whole of a finite \
             grid as a matrix, or RLE with its position."
                .to_owned(),
        ),
        (Verdict::WrongSize(width, height), Some((columns, rows))) => Some(format!(
            "It has {} and {}, but the grid has {} and {}.",
            counted(height, "row"),
            counted(width, "column"),
            counted(rows, "row"),
            counted(columns, "column")
        )),
        _ => mark.differences.as_ref().map(differences),
    };
    finding.into_iter().chain(diagnosis(mark)).collect()
}

fn differences(Differences { count, first }: &Differences) -> String {
    let state = |state: u8| match state {
        0 => "dead".to_owned(),
        1 => "alive".to_owned(),
        _ => format!("in state {state}"),
    };
    let cell = |WrongCell { row, column, expected, .. }: &WrongCell| {
        format!("\n  row {row}, column {column} should be {}", state(*expected))
    };
    let lead = match first.len() {
        0 => ".",
        named if *count == named.into() => ":",
        _ => ". The first are:",
    };
    let verb = if *count == 1u8.into() { "is" } else { "are" };
    format!("{} {verb} wrong{lead}{}", counted(count, "cell"), first.iter().map(cell).collect::<String>())
}

fn diagnosis(mark: &Mark) -> Option<String> {
    let program =
        |mistakes: &Vec<Mistake>| mistakes.iter().map(Mistake::to_string).collect::<Vec<_>>().join(", and ");
    let lead = if mark.verdict == Verdict::Unclear { "It may also be" } else { "It is exactly" };
    Some(match &mark.explanations[..] {
        _ if mark.verdict.passes() => return None,
        [] if mark.is_empty => "It has no live cell at all.".to_owned(),
        [] => "No usual mistake was found to explain it.".to_owned(),
        [only] => format!("{lead} the answer of a program that {}.", program(only)),
        several => {
            let listed: String = several
                .iter()
                .take(MOST_EXPLANATIONS)
                .map(|mistakes| format!("\n  or {}", program(mistakes)))
                .collect();
            let rest = match several.len().saturating_sub(MOST_EXPLANATIONS) {
                0 => String::new(),
                rest => format!("\n  or makes one of {rest} more mistakes"),
            };
            format!(
                "{lead} the answer of a program that{}{rest}\nThis start cannot tell them apart.",
                listed.replacen("or ", "", 1)
            )
        }
    })
}

/// The sum, and what the marks cannot vouch for.
pub fn closing(papers: &[Paper], blind_spots: &[Mistake], is_incomplete: bool) -> String {
    let right = papers.iter().filter(|paper| paper.passes()).count();
    let mut text =
        if papers.len() > 1 { format!("\nRight: {right} of {}.\n", papers.len()) } else { String::new() };
    if right > 0 && !blind_spots.is_empty() {
        let listed: String = blind_spots.iter().map(|mistake| format!("  {mistake}\n")).collect();
        text += &format!(
            "\nFrom this start, a program would also pass if it\n{listed}`lifelab check --exercises FOLDER` writes starts that expose such mistakes.\n"
        );
    }
    if is_incomplete && right < papers.len() {
        text += "\nSome mistakes were not tried. Those need a smaller job, and a rule that counts neighbours and has no B0.\n";
    }
    text
}
