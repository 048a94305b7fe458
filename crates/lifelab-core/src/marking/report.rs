//! The marks, and what is said about each.

use serde::{Serialize, Serializer};

use super::drawing::drawing;
use crate::{
    BigUint, Error, Notice, Remedy, Space,
    analysis::marking::{Differences, Layout, Mark, Mistake, Task, Trial, Verdict, WrongCell},
    format::{self, Document, Format, Warning},
    program::Program,
    rule::Detail,
    serial::{Big, Pairs},
    wording::counted,
};

/// More explanations than this only show that the start is too simple.
const MOST_EXPLANATIONS: usize = 4;

/// The mistakes that are none if the matrix holds its own border of dead cells.
const BORDERS: [Mistake; 2] = [Mistake::ClearedBorder, Mistake::FrozenBorder];

/// The marks of all the answers.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs, reason = "docs/classroom.md describes the keys")]
pub struct Report {
    pub rule: String,
    pub generations: u64,
    pub answer: Option<Detail>,
    pub answers: Vec<Answer>,
    pub blind_spots: Vec<Mistake>,
    /// Whether some mistakes were not tried, because the job is large or the rule does not simply count neighbours.
    #[serde(skip)]
    pub(super) has_untried_mistakes: bool,
}

/// The mark of one answer.
#[derive(Clone, Debug, Default, Serialize)]
#[allow(missing_docs, reason = "docs/classroom.md describes the keys")]
pub struct Answer {
    pub file: String,
    pub start: Option<String>,
    pub verdict: &'static str,
    pub wrong_cells: Option<Big<BigUint>>,
    #[serde(serialize_with = "in_full")]
    pub first_wrong: Vec<WrongCell>,
    pub mistakes: Vec<Vec<Mistake>>,
    pub behaves_as: Option<String>,
    pub findings: Vec<String>,
    pub hexagons: Option<Layout>,
    pub starts: Option<usize>,
    pub smallest_start: Option<String>,
    pub details: String,
    /// The wrong cells, drawn beside the start.
    #[serde(skip)]
    drawing: String,
    /// Whether it is right.
    #[serde(skip)]
    pub passes: bool,
    /// The details, laid out on several lines.
    #[serde(skip)]
    text: String,
    /// What might make the file readable, or right.
    #[serde(skip)]
    remedy: Option<Remedy>,
    /// The warnings about how its file was read.
    #[serde(skip)]
    pub notices: Vec<Notice>,
}

fn in_full<S: Serializer>(cells: &[WrongCell], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(cells.iter().cloned().map(|WrongCell { row, column, found, expected, before }| {
        let values = [row, column, found.into(), expected.into()].map(|value| Some(Big(value)));
        let values = values.into_iter().chain([before.map(|(_, count)| Big(count.into()))]);
        Pairs::from_iter(["row", "column", "found", "expected", "neighbours"].into_iter().zip(values))
    }))
}

impl Report {
    /// What the marking could not show, in paragraphs that each follow a blank line. `advice` words a remedy.
    pub fn limits(&self, advice: fn(Remedy) -> String) -> String {
        let mut text = String::new();
        if self.answers.iter().any(|answer| answer.passes) && !self.blind_spots.is_empty() {
            let listed: String = self.blind_spots.iter().map(|mistake| format!("  {mistake}\n")).collect();
            text += &format!(
                "\nFrom this start, a program would also pass if it\n{listed}{}.\n",
                advice(Remedy::WriteExercises)
            );
        }
        if self.has_untried_mistakes && self.answers.iter().any(|answer| !answer.passes) {
            text += "\nSome mistakes were not tried. To try them all, use a smaller grid or fewer generations, and a rule that\n\
                     only counts neighbours and has no B0.\n";
        }
        text
    }
}

impl Answer {
    /// Its name and verdict on one line, and then all that there is to say. `advice` words a remedy.
    pub fn in_words(&self, is_drawn: bool, advice: fn(Remedy) -> String) -> String {
        let help = self.remedy.map(|remedy| format!("help: {}", advice(remedy)));
        let drawing = self.drawing.lines().filter(|_| is_drawn);
        let details: String = self
            .text
            .lines()
            .chain(drawing)
            .chain(help.as_deref())
            .map(|line| format!("    {line}\n"))
            .collect();
        format!("{}: {}\n{details}", self.file, self.verdict)
    }

    pub(super) fn marked(
        file: String,
        mark: &Mark,
        warnings: &[Warning],
        space: &Space,
        task: &Task,
    ) -> Self {
        Self::worded(file, mark, paragraphs(mark, space, task), warnings, task)
    }

    /// The mark of a program.
    pub(super) fn tried(
        program: &dyn Program,
        Trial { mark, start, starts, generations }: &Trial,
        space: &Space,
        task: &Task,
    ) -> Self {
        let early =
            if *generations < task.generations { "It already fails in its first generation.\n" } else { "" };
        let is_untold = task.generations > 1 && !program.takes_generations() && start.is_some();
        let (name, task) = (program.name(), &Task { generations: *generations, ..*task });
        let smallest = start.as_ref().map(|start| early.to_owned() + &smallest(start));
        let answer = match mark {
            Ok(mark) => {
                let lead =
                    smallest.unwrap_or_else(|| format!("It is right on {}.", counted(starts, "start")));
                Self::worded(name, mark, [vec![lead], paragraphs(mark, space, task)].concat(), &[], task)
            }
            Err(fault) => {
                let text = fault.to_string();
                let shown = smallest
                    .filter(|_| start.as_ref().is_some_and(|start| !start.snapshot.pattern.is_empty()));
                let details = sentence(&text.replacen("\n  ", " ", 1).replace("\n  ", "; "));
                Self {
                    file: name,
                    verdict: fault.name(),
                    details,
                    text: Vec::from_iter([text].into_iter().chain(shown)).join("\n"),
                    ..Self::default()
                }
            }
        };
        let rle = |start| {
            let mut text = Vec::new();
            format::write(start, Format::default(), &mut text).ok().and_then(|_| String::from_utf8(text).ok())
        };
        let remedy = answer.remedy.or(is_untold.then_some(Remedy::PassGenerations));
        Self { remedy, starts: Some(*starts), smallest_start: start.as_ref().and_then(rle), ..answer }
    }

    /// The same mark, for one of several starts. Unless it passes, it says which, since the file may be meant for another.
    pub(super) fn against(mut self, start: Option<&String>) -> Self {
        self.start = start.map(|file| format::harmless(file));
        if let Some(file) = self.start.as_ref().filter(|_| !self.passes) {
            self.text = format!("It was marked against {file}.\n{}", self.text);
            self.details = format!("It was marked against {file}. {}", self.details);
        }
        self
    }

    /// The mark of a file that names none of an exercise folder's starts.
    pub(super) fn unmatched(file: String) -> Self {
        let text = "Its name does not say which start it is for. Put the name of one student, or the number of one start, into it.".to_owned();
        Self { file, verdict: "unmatched", details: text.clone(), text, ..Self::default() }
    }

    fn worded(file: String, mark: &Mark, paragraphs: Vec<String>, warnings: &[Warning], task: &Task) -> Self {
        let passes = mark.verdict.passes();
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
            behaves_as: mark.behaves_as.clone(),
            findings: mark.findings.clone(),
            hexagons: mark.layout,
            start: None,
            starts: None,
            smallest_start: None,
            drawing: mark.differences.as_ref().map(|wrong| drawing(wrong, task)).unwrap_or_default(),
            details: sentences.map(|text| sentence(&text)).collect::<Vec<_>>().join(" "),
            passes,
            text: paragraphs.join("\n"),
            remedy: mark
                .explanations
                .iter()
                .flatten()
                .any(|mistake| BORDERS.contains(mistake))
                .then_some(Remedy::UseBorder),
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

/// Says what the start holds on which a program fails.
fn smallest(Document { snapshot, frame, .. }: &Document) -> String {
    const MOST_LISTED: u8 = 8;
    let (cells, corner) =
        (snapshot.visible_pattern(), frame.clone().map(|frame| frame.corner).unwrap_or_default());
    let lead = format!(
        "The smallest start that was found on which it fails has {}",
        counted(cells.population(), "live cell")
    );
    match cells.cells(&corner) {
        _ if cells.is_empty() => "It fails even on an empty grid.".to_owned(),
        Ok(listed) if listed.len() <= MOST_LISTED.into() => {
            let places = Vec::from_iter(listed.iter().map(|(x, y, _)| format!("({}, {})", y + 1, x + 1)));
            format!("{lead}, at (row, column) {}.", places.join(", "))
        }
        _ => lead + ".",
    }
}

fn sentence(text: &str) -> String {
    format!("{}.", text.trim_end_matches('.'))
}

/// What there is to say beyond the verdict.
fn paragraphs(mark: &Mark, space: &Space, task: &Task) -> Vec<String> {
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
        _ => mark.differences.as_ref().map(|wrong| differences(wrong, task)),
    };
    let layout = mark.layout.filter(|&layout| {
        layout != Layout::default() && (mark.verdict.passes() || !mark.explanations.is_empty())
    });
    let layout = layout.map(|layout| format!("Its hexagons are stored so that {}.", layout.description()));
    finding.into_iter().chain(diagnosis(mark)).chain(layout).collect()
}

fn differences(Differences { count, first, .. }: &Differences, task: &Task) -> String {
    let state = |state: u8| match state {
        0 => "dead".to_owned(),
        1 => "alive".to_owned(),
        _ => format!("in state {state}"),
    };
    let cell = |WrongCell { row, column, expected, before, .. }: &WrongCell| {
        let expected = if task.detail.is_some() { expected.to_string() } else { state(*expected) };
        let cause = before.filter(|_| task.detail != Some(Detail::Counts)).map(|(before, count)| {
            format!(" (it was {} with {})", state(before), counted(count, "live neighbour"))
        });
        format!("\n  row {row}, column {column} should be {expected}{}", cause.unwrap_or_default())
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
        _ if !mark.findings.is_empty() => {
            let program =
                mark.behaves_as.as_ref().map_or("a program".to_owned(), |rule| format!("the rule {rule},"));
            format!("{lead} the answer of {program} in which:\n  {}", mark.findings.join("\n  "))
        }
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
