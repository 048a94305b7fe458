//! Marking a program by running it, and finding a small start on which it fails.

use std::time::Duration;

use lifelab_analysis::difference;
use lifelab_formats::format::{Document, ReadOptions};
use lifelab_jobs::JobError;
use lifelab_model::{Pattern, Point, Rect, Snapshot, pattern::Combine};

use super::{Exam, Mark, Mistake, Task, Verdict, answer::Answer, hypothesis::Hypothesis, mistake::Part};
use crate::program::{Fault, Program};

/// A program that nothing explains is run again to find a smaller start, at most so often and for about so long.
const MOST_RUNS: u32 = 40;
const MOST_TIME: Duration = Duration::from_millis(500);

/// What became of a program's runs.
#[derive(Clone, Debug)]
pub struct Trial {
    /// The mark of the start that is shown, with what explains all the runs. It is a fault if there was no answer.
    pub mark: Result<Mark, Fault>,
    /// The smallest start that was found on which the program fails.
    pub start: Option<Document>,
    /// How many different starts it was marked on.
    pub starts: usize,
}

/// A run that gave an answer.
struct Attempt {
    exam: Exam,
    document: Document,
    answer: Answer,
    mark: Mark,
}

/// What is known of a wrong program, from which its answers can be foretold.
enum Model {
    Usual(Vec<Mistake>),
    Inferred(Hypothesis),
    Unknown,
}

struct Runner<'a> {
    program: &'a dyn Program,
    reading: ReadOptions,
    time: Duration,
}

impl Runner<'_> {
    fn run(&mut self, exam: &Exam) -> Result<Result<Document, Fault>, JobError> {
        let output = self.program.run(&exam.start(), exam.results.task.generations, &self.reading)?;
        self.time += output.as_ref().map_or(MOST_TIME / 4, |output| output.time);
        Ok(output.map(|output| output.answer))
    }

    fn attempt(&mut self, exam: Exam) -> Result<Result<Attempt, (Fault, Document)>, JobError> {
        Ok(match self.run(&exam)? {
            Ok(document) => Ok(Attempt::new(document, exam)),
            Err(fault) => Err((fault, exam.start())),
        })
    }
}

impl Exam {
    /// Runs a program on starts of this board that expose its mistakes, and on this start too if it `is_asked_for`.
    /// The start must have a frame or a finite grid.
    pub fn try_program(
        &self,
        program: &dyn Program,
        reading: &ReadOptions,
        seed: u64,
        is_asked_for: bool,
    ) -> Result<Trial, JobError> {
        let mut starts = self.probes(seed);
        if is_asked_for || starts.is_empty() {
            starts.insert(starts.len().min(1), self.results.start.pattern.clone());
        }
        let mut runner = Runner { program, reading: reading.clone(), time: Duration::ZERO };
        let (mut attempts, mut task) = (Vec::<Attempt>::new(), self.results.task);
        for cells in starts {
            let mut attempt = match runner.attempt(self.of_cells(cells, task)?)? {
                Ok(attempt) => attempt,
                Err((fault, start)) => {
                    return self.faulty_trial(&mut runner, fault, start, attempts.len() + 1);
                }
            };
            // The first start shows how the program stores its hexagons.
            if attempts.is_empty() && self.alternatives.iter().any(|exam| exam.results.task != task) {
                let ways = vec![(None, attempt.exam.start())];
                let open = Self::of_each_way(ways, Task { layout: None, ..task }, self.results.options, &())?
                    .mark(&attempt.document);
                task.layout = open.layout;
                attempt =
                    Attempt::new(attempt.document, self.of_cells(attempt.exam.results.start.pattern, task)?);
            }
            attempts.push(attempt);
            let is_wrong_size = matches!(attempts[0].mark.verdict, Verdict::WrongSize(..));
            if is_wrong_size || attempts.len() > 1 && common_mistakes(&mut attempts).len() == 1 {
                break;
            }
        }

        let (starts, layout) = (attempts.len(), task.layout.filter(|_| !self.alternatives.is_empty()));
        let Some(first) = attempts.iter().position(|attempt| !attempt.mark.verdict.passes()) else {
            return Ok(Trial {
                mark: Ok(Mark { layout, ..attempts.swap_remove(0).mark }),
                start: None,
                starts,
            });
        };
        let (model, explained) = explain(&mut attempts, first);
        let smallest = attempts.swap_remove(first).shrunk(&model, &mut runner)?;
        let Mark { verdict, differences, .. } = smallest.mark;
        let mark = Mark { verdict, differences, layout, is_empty: false, ..explained };
        Ok(Trial { mark: Ok(mark), start: Some(smallest.exam.start()), starts })
    }

    /// The trial of a program that gave no answer. One that fails on an empty grid too is shown on that.
    fn faulty_trial(
        &self,
        runner: &mut Runner,
        fault: Fault,
        start: Document,
        starts: usize,
    ) -> Result<Trial, JobError> {
        let empty = self.of_cells(Pattern::default(), self.results.task)?;
        let on_empty = if matches!(fault, Fault::Stopped(_)) { None } else { runner.run(&empty)?.err() };
        let (fault, start) = on_empty
            .filter(|other| other.name() == fault.name())
            .map_or((fault, start), |fault| (fault, empty.start()));
        Ok(Trial { mark: Err(fault), start: Some(start), starts })
    }

    /// The exam of a task from other cells on the same board.
    fn of_cells(&self, pattern: Pattern, task: Task) -> Result<Self, JobError> {
        let snapshot = Snapshot { pattern, ..self.results.start.clone() };
        Self::of_one_way(Document { snapshot, ..self.start() }, task, self.results.options, &())
    }

    /// The start, with its board as its frame.
    fn start(&self) -> Document {
        Document { frame: self.results.board.clone(), ..self.results.start.clone().into() }
    }
}

/// The usual mistakes that give the answer of every attempt, if any has failed.
fn common_mistakes(attempts: &mut [Attempt]) -> Vec<Vec<Mistake>> {
    let failed = attempts.iter_mut().find(|attempt| !attempt.mark.verdict.passes() && !attempt.mark.is_empty);
    let mut found = failed
        .map(|attempt| attempt.exam.usual_mistakes(&attempt.document, &attempt.answer))
        .unwrap_or_default();
    found.retain(|mistakes| {
        let saving = mistakes.iter().find(|mistake| mistake.part() == Part::Saving);
        attempts.iter_mut().all(|Attempt { exam, answer, .. }| {
            exam.gives(
                mistakes,
                answer,
                &saving.map_or_else(|| answer.readings.clone(), |&mistake| answer.without(mistake)),
            )
        })
    });
    found
}

/// What explains all the attempts, and the mark of the `first` that failed with that explanation.
fn explain(attempts: &mut [Attempt], first: usize) -> (Model, Mark) {
    let mut mark = Mark { explanations: common_mistakes(attempts), ..attempts[first].mark.clone() };
    let Attempt { exam, document, answer, .. } = &mut attempts[first];
    if let Some(mistakes) = mark.explanations.first().cloned() {
        mark.behaves_as = exam.rule_with(&mistakes);
        return (Model::Usual(mistakes), mark);
    } else if matches!(mark.verdict, Verdict::WrongSize(..)) {
        exam.explain(document, answer, &mut mark);
        return (Model::Unknown, mark);
    }
    for saving in [None, Some(Mistake::Transposed)] {
        let samples: Option<Vec<_>> =
            attempts.iter().map(|attempt| attempt.exam.sample(&attempt.answer, saving)).collect();
        if let Some(found) =
            samples.and_then(|samples| attempts[first].exam.infer(&samples, saving, true, &mut mark))
        {
            return (if saving.is_none() { Model::Inferred(found) } else { Model::Unknown }, mark);
        }
    }
    (Model::Unknown, mark)
}

impl Attempt {
    fn new(document: Document, mut exam: Exam) -> Self {
        let answer = exam.lay_out(&document);
        let mark = exam.compare(&document, &answer);
        Self { exam, document, answer, mark }
    }

    /// A failed attempt from as few cells as can be found. Where the program's answers can be foretold, the search
    /// takes no runs, and one run confirms it.
    fn shrunk(self, model: &Model, runner: &mut Runner) -> Result<Self, JobError> {
        let (exam, task) = (&self.exam, self.exam.results.task);
        let right = exam.right_program();
        let mut tries =
            (2_000_000 / exam.results.board.as_ref().map_or(1, |board| exam.results.visits(board))).max(20);
        let mut is_foretold_to_fail = |cells: &Pattern| {
            tries = tries.saturating_sub(1);
            Ok(tries > 0
                && match (model, &right) {
                    (Model::Inferred(wrong), Some((board, right))) => {
                        let start = board.states(cells);
                        wrong.run(board, &start, task.generations)
                            != right.run(board, &start, task.generations)
                    }
                    (Model::Usual(mistakes), _) => {
                        let mut exam = exam.of_cells(cells.clone(), task)?;
                        let computed = exam.results.of(mistakes);
                        let saving = mistakes.iter().find(|mistake| mistake.part() == Part::Saving);
                        let saved = |cells: Pattern| {
                            saving.map_or(Some(cells.clone()), |&mistake| {
                                super::answer::saved_with(mistake, &cells, exam.results.board.as_ref())
                            })
                        };
                        computed.and_then(saved).is_some_and(|cells| cells != exam.results.right)
                    }
                    _ => false,
                })
        };
        let parts = self.parts();
        let foretold = parts
            .iter()
            .map(|part| minimal(part, &mut is_foretold_to_fail))
            .collect::<Result<Vec<_>, _>>()?;

        let (mut smallest, mut runs) = (None, 0);
        runner.time = Duration::ZERO;
        let mut fails = |cells: &Pattern| {
            runs += 1;
            if runs > MOST_RUNS || runner.time > MOST_TIME {
                return Ok(false);
            }
            let failed = runner
                .attempt(exam.of_cells(cells.clone(), task)?)?
                .ok()
                .filter(|attempt| !attempt.mark.verdict.passes());
            Ok(failed.map(|attempt| smallest = Some(attempt)).is_some())
        };
        if !foretold
            .into_iter()
            .flatten()
            .min_by_key(Pattern::population)
            .map_or(Ok(false), |cells| fails(&cells))?
        {
            for part in &parts {
                if minimal(part, &mut fails)?.is_some() {
                    break;
                }
            }
        }
        Ok(smallest.unwrap_or(self))
    }

    /// Parts of the start on which the program may fail too: nothing, the cells that can affect some wrong cell, and all.
    fn parts(&self) -> Vec<Pattern> {
        const MOST_PARTS: usize = 16;
        let results = &self.exam.results;
        let (start, reach) = (
            &results.start.pattern,
            results.start.rule.reach().0 as i64 * results.task.generations.min(1 << 20) as i64,
        );
        let found = self.answer.readings.iter().find(|reading| reading.is_placed);
        let wrong = found
            .and_then(|found| difference(&found.cells, &results.right).cells(&Point::default()).ok())
            .unwrap_or_default();
        // On a torus, the square around a cell goes on at the far side.
        let [across, down] =
            [results.start.space.width(), results.start.space.height()].map(|side| side.unwrap_or(0) as i64);
        let around = |&(x, y, _): &(i64, i64, u8)| {
            let corners = [-down, 0, down]
                .into_iter()
                .flat_map(|dy| [-across, 0, across].map(|dx| Point::new(x + dx - reach, y + dy - reach)));
            let squares = corners
                .map(|corner| start.within(&Rect::new(corner, 2 * reach as u64 + 1, 2 * reach as u64 + 1)));
            squares.fold(Pattern::default(), |all, cells| all.combined(&cells, Combine::Or))
        };
        let mut parts: Vec<_> =
            wrong.iter().step_by(wrong.len().div_ceil(4 * MOST_PARTS).max(1)).map(around).collect();
        parts.sort_by_key(Pattern::population);
        parts.truncate(MOST_PARTS);
        [vec![Pattern::default()], parts, vec![start.clone()]].concat()
    }
}

/// `cells` with as many taken out as can be while the program still `fails`, or `None` if it does not fail on them.
fn minimal(
    cells: &Pattern,
    fails: &mut impl FnMut(&Pattern) -> Result<bool, JobError>,
) -> Result<Option<Pattern>, JobError> {
    const MOST_TRIES: usize = 300;
    if !fails(cells)? {
        return Ok(None);
    }
    let mut kept = cells.cells(&Point::default()).unwrap_or_default();
    let (mut length, mut first, mut has_shrunk) = (kept.len().div_ceil(2), 0, false);
    for _ in 0..MOST_TRIES {
        if first >= kept.len() {
            if length <= 1 && !has_shrunk || kept.is_empty() {
                break;
            }
            (length, first, has_shrunk) = (length.div_ceil(2), 0, false);
        }
        let fewer = [&kept[..first], &kept[kept.len().min(first + length)..]].concat();
        match fails(&Pattern::from_cells(fewer.iter().copied()))? {
            true => (kept, has_shrunk) = (fewer, true),
            false => first += length,
        }
    }
    Ok(Some(Pattern::from_cells(kept)))
}
