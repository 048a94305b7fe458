//! Marking a program by running it, and finding a small start on which it fails.

use std::time::{Duration, Instant};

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
    /// The generations of the runs, which may be fewer than were asked for.
    pub generations: u64,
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
    reading: &'a ReadOptions,
}

/// Says, each time that it is asked, whether one more run may be spent on finding a smaller start.
fn allowance() -> impl FnMut() -> bool {
    let (began, mut runs) = (Instant::now(), 0..MOST_RUNS);
    move || runs.next().is_some() && began.elapsed() < MOST_TIME
}

impl Runner<'_> {
    fn run(&self, exam: &Exam) -> Result<Result<Document, Fault>, JobError> {
        let output = self.program.run(&exam.start(), exam.results.task.generations, self.reading)?;
        Ok(output.map(|output| output.answer))
    }

    fn attempt(&self, exam: Exam) -> Result<Result<Attempt, (Fault, Document)>, JobError> {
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
        // One step shows a mistake most plainly, and later steps may hide it.
        if self.results.task.generations > 1
            && self.results.task.detail.is_none()
            && program.takes_generations()
        {
            let layout = self
                .results
                .task
                .layout
                .filter(|_| self.alternatives.iter().all(|exam| exam.results.task == self.results.task));
            let once = Self::of_each_way(
                vec![(None, self.start())],
                Task { layout, ..Task::cells(1) },
                self.results.options,
                &(),
            )?;
            let trial = once.try_program(program, reading, seed, is_asked_for)?;
            if trial.start.is_some() {
                return Ok(trial);
            }
        }
        let mut starts = self.probes(seed);
        if is_asked_for || starts.is_empty() {
            starts.insert(starts.len().min(1), self.results.start.pattern.clone());
        }
        let runner = Runner { program, reading };
        let (mut attempts, mut task) = (Vec::<Attempt>::new(), self.results.task);
        for cells in starts {
            let mut attempt = match runner.attempt(self.of_cells(cells, task)?)? {
                Ok(attempt) => attempt,
                Err((fault, start)) => {
                    return self.faulty_trial(&runner, fault, start, attempts.len() + 1);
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
                generations: task.generations,
                starts,
            });
        };
        let (model, explained) = explain(&mut attempts, first);
        let smallest = attempts.swap_remove(first).shrunk(&model, &runner)?;
        let Mark { verdict, differences, .. } = smallest.mark;
        let mark = Mark { verdict, differences, layout, ..explained };
        Ok(Trial {
            mark: Ok(mark),
            start: Some(smallest.exam.start()),
            starts,
            generations: task.generations,
        })
    }

    /// The trial of a program that gave no answer, with as few cells as are found to make it do so.
    fn faulty_trial(
        &self,
        runner: &Runner,
        fault: Fault,
        start: Document,
        starts: usize,
    ) -> Result<Trial, JobError> {
        let (cells, kind, mut may_run) = (start.snapshot.pattern.clone(), fault.name(), allowance());
        let mut smallest = (fault, start);
        // Each run of a program that hangs would take the whole time limit.
        let is_quick = !matches!(smallest.0, Fault::Stopped(_));
        let mut fails = |other: &Pattern| {
            if *other == cells || !is_quick || !may_run() {
                return Ok(*other == cells);
            }
            let failure = runner.attempt(self.of_cells(other.clone(), self.results.task)?)?.err();
            Ok(failure.filter(|(fault, _)| fault.name() == kind).map(|failure| smallest = failure).is_some())
        };
        if !fails(&Pattern::default())? {
            minimal(&cells, &mut fails)?;
        }
        Ok(Trial {
            mark: Err(smallest.0),
            start: Some(smallest.1),
            starts,
            generations: self.results.task.generations,
        })
    }

    /// These cells with the first of them in the middle of the board, where no edge seems to be to blame.
    fn centred(&self, cells: &Pattern) -> Option<Pattern> {
        let (board, &(x, y, _)) =
            (self.results.board.as_ref()?, cells.cells(&Point::default()).ok()?.first()?);
        let middle = board.corner.offset(&board.width / 2u8, &board.height / 2u8);
        let start = Snapshot { pattern: cells.clone(), ..self.results.start.clone() };
        let moved = start.shifted(&(middle.x - x - 1), &(middle.y - y - 1)).ok()?.pattern;
        (moved.within(board) == moved && moved != *cells).then_some(moved)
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
    let is_empty = attempts.iter().all(|attempt| attempt.mark.is_empty);
    let mut mark = Mark { explanations: common_mistakes(attempts), is_empty, ..attempts[first].mark.clone() };
    let Attempt { exam, document, answer, .. } = &mut attempts[first];
    if let Some(mistakes) = mark.explanations.first().cloned() {
        mark.behaves_as = exam.rule_with(&mistakes);
        return (Model::Usual(mistakes), mark);
    } else if matches!(mark.verdict, Verdict::WrongSize(..)) {
        exam.explain(document, answer, &mut mark);
        return (Model::Unknown, mark);
    } else if is_empty {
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
    fn shrunk(self, model: &Model, runner: &Runner) -> Result<Self, JobError> {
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

        let failure = |cells: &Pattern| {
            let attempt = runner.attempt(exam.of_cells(cells.clone(), task)?)?.ok();
            Ok::<_, JobError>(attempt.filter(|attempt| !attempt.mark.verdict.passes()))
        };
        let (mut smallest, mut may_run) = (None, allowance());
        let mut fails = |cells: &Pattern| {
            Ok(may_run() && failure(cells)?.map(|attempt| smallest = Some(attempt)).is_some())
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
        if let Some(cells) =
            smallest.as_ref().and_then(|attempt| exam.centred(&attempt.exam.results.start.pattern))
        {
            smallest = failure(&cells)?.or(smallest);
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
