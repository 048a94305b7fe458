//! Marking the answers of other people's Life programs.
//!
//! An answer is right only if every cell is. A mistake is named only if a program that makes it gives the very
//! same answer, and where several do, all are named. If none does, the program is [inferred](inference) from its answer.
//!
//! ```
//! use lifelab_engines::Options;
//! use lifelab_classroom::marking::{Exam, Mistake, Verdict};
//! use lifelab_formats::{format::{self, ReadOptions}, start::{Edges, Overrides}};
//!
//! let read = |text: &str| format::read(text.as_bytes(), &ReadOptions::default());
//! let torus = Overrides { edges: Some(Edges::Wrap), ..Overrides::default() };
//! let mut exam = Exam::new(torus.apply(read("01110\n00000\n00000\n00000")?)?, 1, Options::default())?;
//! assert_eq!(exam.mark(&read("00100\n00100\n00000\n00100")?).verdict, Verdict::Right);
//! assert_eq!(exam.mark(&read("00100\n00100\n00000\n00000")?).explanations[0], [Mistake::DeadEdges]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod answer;
mod differences;
mod exercise;
mod explanation;
mod hypothesis;
mod inference;
mod mistake;
mod probes;
mod results;
mod simulation;
mod task;
mod trial;

pub use differences::{ComparedCell, Differences, WrongCell};
pub use exercise::Exercise;
pub use mistake::Mistake;
pub use task::{Layout, Task};
pub use trial::Trial;

use lifelab_engines::Options;
use lifelab_formats::format::{CountFrom, Document, ReadOptions};
use lifelab_jobs::JobError;
use lifelab_model::{Detail, Monitor, Pattern};

use self::{answer::Answer, mistake::Part, results::Results};

/// Up to this many visits to a neighbour, trying mistakes that nobody has made costs no noticeable time.
const FEW_VISITS: u64 = 10_000_000;

/// A start and a task, against which answers are marked.
pub struct Exam {
    results: Results,
    /// How the start counts, if it is a list of coordinates on a grid.
    count_from: Option<CountFrom>,
    /// The exams of the other ways in which that list may count, or in which hexagons may be stored.
    alternatives: Vec<Exam>,
}

/// Whether an answer is right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Every cell is right.
    Right,
    /// The live cells have the right shape, and the file does not say where they lie.
    RightShape,
    /// Some cells are wrong.
    Wrong,
    /// It is of this width and height, which are not the grid's.
    WrongSize(u64, u64),
    /// The file does not say exactly where its cells lie. In one place they are right, and in another they are what a
    /// mistake gives.
    Unclear,
}

/// What is to be said of one answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mark {
    /// Whether it is right.
    pub verdict: Verdict,
    /// Where it is wrong, if the verdict is [`Verdict::Wrong`].
    pub differences: Option<Differences>,
    /// Each mistake that gives exactly this answer or, if none does, each pair that does.
    pub explanations: Vec<Vec<Mistake>>,
    /// What the program does wrong, in words for its author, if that was inferred and is no usual mistake.
    pub findings: Vec<String>,
    /// The rule string under which lifelab gives the same answer, if one was found.
    pub behaves_as: Option<String>,
    /// How its hexagons were taken to be stored, if that was left open.
    pub layout: Option<Layout>,
    /// Whether it has no live cell. Too many things cause that for any to be named.
    pub is_empty: bool,
}

impl Verdict {
    /// Whether the answer passes.
    pub fn passes(self) -> bool {
        matches!(self, Self::Right | Self::RightShape)
    }

    /// Its name in tables.
    pub fn name(self) -> &'static str {
        match self {
            Self::Right | Self::RightShape => "right",
            Self::Wrong => "wrong",
            Self::WrongSize(..) => "wrong size",
            Self::Unclear => "unclear",
        }
    }
}

impl Exam {
    /// Works out the right answer. What the mistakes give is worked out when it is first needed.
    pub fn new(start: Document, generations: u64, options: Options) -> Result<Self, JobError> {
        Self::of_one_way(start, Task::cells(generations), options, &())
    }

    fn of_one_way(
        start: Document,
        task: Task,
        options: Options,
        monitor: &dyn Monitor,
    ) -> Result<Self, JobError> {
        Ok(Self {
            results: Results::new(start, task, options, monitor)?,
            count_from: None,
            alternatives: Vec::new(),
        })
    }

    /// An exam that accepts the right answer to any of the starts that
    /// [`Overrides::apply_each_way`](lifelab_formats::start::Overrides::apply_each_way) gives. The task must
    /// pass its [check](Task::check).
    ///
    /// # Panics
    /// If there is no start.
    pub fn of_each_way(
        starts: Vec<(Option<CountFrom>, Document)>,
        task: Task,
        options: Options,
        monitor: &dyn Monitor,
    ) -> Result<Self, JobError> {
        let mut exams = Vec::new();
        for (count_from, start) in starts {
            let layouts = Layout::ALL.map(|layout| Task { layout: Some(layout), ..task });
            let is_open = |other: &Task| task.layout.is_none() && other.check(&start.snapshot).is_ok();
            let mut tasks = Vec::from_iter(layouts.into_iter().filter(is_open));
            if tasks.len() < 2 {
                tasks = vec![task];
            }
            for task in tasks {
                exams.push(Self { count_from, ..Self::of_one_way(start.clone(), task, options, monitor)? });
            }
        }
        let first = exams.remove(0);
        Ok(Self { alternatives: exams, ..first })
    }

    /// How to read an answer: under the start's rule, whatever it names itself.
    pub fn read_options(&self) -> ReadOptions {
        let rule = match self.results.task.detail {
            // Each count is read as a state.
            Some(Detail::Counts) => "/2/256".parse().expect("it is a rule"),
            _ => self.results.start.rule.clone(),
        };
        ReadOptions {
            rule: Some(rule),
            keeps_rows: self.results.task.layout.is_some(),
            ..ReadOptions::default()
        }
    }

    /// Compares an answer, as it was read, with the right one.
    pub fn mark(&mut self, document: &Document) -> Mark {
        let mut marks = vec![self.mark_own_way(document)];
        for exam in &mut self.alternatives {
            if !marks[marks.len() - 1].verdict.passes() {
                marks.push(exam.mark_own_way(document));
            }
        }
        let distance = |mark: &Mark| {
            let wrong_cells = mark.differences.as_ref().map(|differences| differences.count.clone());
            let mistakes = mark.explanations.first().map_or(usize::MAX, Vec::len);
            (!mark.verdict.passes(), mistakes, mark.findings.len(), wrong_cells)
        };
        let mut mark = marks.into_iter().min_by_key(distance).expect("there is one");
        mark.layout.take_if(|_| self.alternatives.iter().all(|exam| exam.results.task == self.results.task));
        mark
    }

    fn mark_own_way(&mut self, document: &Document) -> Mark {
        let answer = self.lay_out(document);
        let mut mark = self.compare(document, &answer);
        if !mark.verdict.passes() && mark.verdict != Verdict::Unclear && !mark.is_empty {
            self.explain(document, &answer, &mut mark);
        }
        mark
    }

    fn lay_out(&self, document: &Document) -> Answer {
        // A list counts as the start's list does, unless it cannot. If it could count in another way, an answer that
        // is off by a row and a column would pass, and so would a glider four generations late.
        let count_from = document.list.as_ref().and_then(|list| {
            let fits = |way: &CountFrom| list.fitting(&self.results.start.space).contains(way);
            list.count_from.or(self.count_from.filter(fits))
        });
        Answer::new(document, count_from, &self.results)
    }

    /// The mark of an answer, with no explanation of a wrong one.
    fn compare(&mut self, document: &Document, answer: &Answer) -> Mark {
        let right = self.as_saved(self.results.right.clone(), answer);
        let (is_empty, layout) = (document.snapshot.pattern.is_empty(), self.results.task.layout);
        let (explanations, findings, behaves_as) = Default::default();
        let mut mark = Mark {
            verdict: Verdict::Wrong,
            differences: None,
            explanations,
            findings,
            behaves_as,
            layout,
            is_empty,
        };
        if let Some(reading) = answer.readings.iter().find(|reading| reading.matches(&right)) {
            let is_ambiguous = answer.readings.len() > 1 || !reading.is_placed;
            if is_ambiguous {
                mark.explanations = self.doubts(answer, &right);
            }
            mark.verdict = match reading.is_placed || is_empty {
                _ if !mark.explanations.is_empty() => Verdict::Unclear,
                // A mistake that there was no room to try might have given this answer too.
                _ if is_ambiguous && self.results.lacked_memory => Verdict::Unclear,
                true => Verdict::Right,
                false => Verdict::RightShape,
            };
            mark.behaves_as = self.rule_with(&[]).filter(|_| mark.verdict.passes());
            return mark;
        }
        match answer.wrong_size {
            Some((width, height)) => mark.verdict = Verdict::WrongSize(width, height),
            None => {
                let true_cells = |cells| self.as_saved(cells, answer);
                mark.differences = Differences::least(&answer.readings, &right, true_cells, &self.results);
            }
        }
        mark
    }

    /// The commonest mistakes that give the right answer from this start, and so would pass. A large job is not
    /// examined.
    pub fn blind_spots(&mut self) -> Vec<Mistake> {
        use Mistake::*;
        let area = self.results.start.space.area().or_else(|| self.results.ample_area());
        if area.is_none_or(|area| self.results.visits(&area) > FEW_VISITS) {
            return Vec::new();
        }
        let commonest =
            [WrappedEdges, DeadEdges, InPlaceByRows, CountsItself, OneShort, OneOver, Unchanged, Transposed];
        let is_hidden =
            |&mistake: &Mistake| self.answer_with(mistake).is_some_and(|cells| cells == self.results.right);
        commonest.into_iter().filter(is_hidden).collect()
    }

    /// Whether some mistakes were not tried, because the job is large or the rule does not simply count neighbours.
    pub fn has_untried_mistakes(&self) -> bool {
        self.results.has_gaps
    }

    /// The true cells that a program with one mistake saves.
    fn answer_with(&mut self, mistake: Mistake) -> Option<Pattern> {
        match mistake.part() {
            _ if !self.results.can_be_made(mistake) => None,
            Part::Saving => answer::saved_with(mistake, &self.results.right, self.results.board.as_ref()),
            _ => self.results.of(&[mistake]),
        }
    }

    fn as_saved(&self, cells: Pattern, answer: &Answer) -> Pattern {
        let cells = self.results.alive(cells);
        if answer.is_against_background { self.results.against_background(cells) } else { cells }
    }

    /// The mistakes in computing whose wrong results the answer may also stand for.
    fn doubts(&mut self, answer: &Answer, right: &Pattern) -> Vec<Vec<Mistake>> {
        let is_possible = |&mistake: &Mistake| {
            let cells = self.answer_with(mistake).map(|cells| self.as_saved(cells, answer));
            cells.is_some_and(|cells| {
                cells != *right && answer.readings.iter().any(|reading| reading.matches(&cells))
            })
        };
        let computing = Mistake::all().filter(|mistake| mistake.part() != Part::Saving);
        computing.filter(is_possible).map(|mistake| vec![mistake]).collect()
    }
}
