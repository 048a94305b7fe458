//! The marks, and what is said about each.

use serde::{Serialize, Serializer};

use crate::{
    BigUint, Error, Notice, Remedy, Space,
    analysis::marking::{Differences, Mark, Mistake, Verdict, WrongCell},
    format::Warning,
    serial::{Big, Pairs},
    wording::counted,
};

/// More explanations than this only show that the start is too simple.
const MOST_EXPLANATIONS: usize = 4;

/// The marks of all the answers.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs, reason = "docs/classroom.md describes the keys")]
pub struct Report {
    pub rule: String,
    pub generations: u64,
    pub answers: Vec<Answer>,
    pub blind_spots: Vec<Mistake>,
    /// Whether some mistakes were not tried, because the job is large or the rule does not simply count neighbours.
    #[serde(skip)]
    pub has_untried_mistakes: bool,
}

/// The mark of one answer.
#[derive(Clone, Debug, Default, Serialize)]
#[allow(missing_docs, reason = "docs/classroom.md describes the keys")]
pub struct Answer {
    pub file: String,
    pub verdict: &'static str,
    pub wrong_cells: Option<Big<BigUint>>,
    #[serde(serialize_with = "in_full")]
    pub first_wrong: Vec<WrongCell>,
    pub mistakes: Vec<Vec<Mistake>>,
    pub details: String,
    /// Whether it is right.
    #[serde(skip)]
    pub passes: bool,
    /// The details, laid out on several lines.
    #[serde(skip)]
    pub text: String,
    /// What might make an unreadable file readable.
    #[serde(skip)]
    pub remedy: Option<Remedy>,
    /// The warnings about how its file was read.
    #[serde(skip)]
    pub notices: Vec<Notice>,
}

fn in_full<S: Serializer>(cells: &[WrongCell], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(cells.iter().cloned().map(|WrongCell { row, column, found, expected }| {
        let values = [row, column, found.into(), expected.into()].map(Big);
        Pairs::from_iter(["row", "column", "found", "expected"].into_iter().zip(values))
    }))
}

impl Answer {
    pub(super) fn marked(file: String, mark: &Mark, warnings: &[Warning], space: &Space) -> Self {
        let (passes, paragraphs) = (mark.verdict.passes(), paragraphs(mark, space));
        let (count, first) = mark.differences.clone().map(|wrong| (wrong.count, wrong.first)).unzip();
        let flat = paragraphs
            .iter()
            .map(|text| text.replacen("\n  ", " ", 1).replace("\n  ", "; ").replace('\n', ". "));
        let sentences = flat.chain(warnings.iter().map(|warning| format!("Warning: {warning}")));
        Self {
            verdict: mark.verdict.name(),
            wrong_cells: if passes { Some(Big::default()) } else { count.map(Big) },
            first_wrong: first.unwrap_or_default(),
            mistakes: mark.explanations.clone(),
            details: sentences.map(|text| sentence(&text)).collect::<Vec<_>>().join(" "),
            passes,
            text: paragraphs.join("\n"),
            remedy: None,
            notices: warnings.iter().map(|warning| Notice::from(warning).about(&file)).collect(),
            file,
        }
    }

    pub(super) fn unreadable(file: String, error: &Error) -> Self {
        let text = error.to_string();
        // The later lines are an excerpt of the file.
        let details = sentence(text.lines().next().unwrap_or_default());
        Self { file, verdict: "unreadable", details, text, remedy: error.remedy(), ..Self::default() }
    }
}

fn sentence(text: &str) -> String {
    format!("{}.", text.trim_end_matches('.'))
}

/// What there is to say beyond the verdict.
fn paragraphs(mark: &Mark, space: &Space) -> Vec<String> {
    let finding = match (mark.verdict, space.size()) {
        (Verdict::RightShape, _) => Some("The shape is right. The file does not say where it lies, so that is not checked.".to_owned()),
        (Verdict::Unclear, _) => Some(
            "The file does not say exactly where its cells lie, so they may or may not be right. Save the whole of a \
             finite grid as a matrix, or save RLE with its position."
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
        [] if mark.verdict == Verdict::Unclear => {
            "There was too little memory to try every mistake.".to_owned()
        }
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
                "{lead} the answer of a program that{}{rest}\nFrom this start, these mistakes all give the same answer.",
                listed.replacen("or ", "", 1)
            )
        }
    })
}
