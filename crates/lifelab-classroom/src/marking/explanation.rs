//! Explaining a wrong answer: by the usual mistakes, or else by inferring what the program does.

use lifelab_formats::format::Document;
use lifelab_model::{Pattern, Rect, Snapshot, Space, space::Topology};

use super::{
    Exam, Mark, Mistake, Verdict,
    answer::{Answer, Reading, moved},
    hypothesis::Hypothesis,
    inference::{Sample, infer, right_program},
    mistake::Part,
    simulation::{Board, Counter, Edges, Seen, with_itself},
};

/// With fewer live cells, one of the hundreds of pairs of mistakes might match by chance.
const CELLS_TO_BLAME_TWO: u8 = 8;

/// A program that is inferred matches by chance less than once in two to this power.
const SAFETY_BITS: u32 = 5;

impl Exam {
    /// Adds to the mark of a wrong answer whatever explains it.
    pub(super) fn explain(&mut self, document: &Document, answer: &Answer, mark: &mut Mark) {
        mark.explanations = self.usual_mistakes(document, answer);
        if let Some(first) = mark.explanations.first() {
            mark.behaves_as = self.rule_with(first);
        } else if let Some((dropped, shortened)) = self.of_shortened_start(document, mark.verdict) {
            let rest = if shortened.verdict.passes() { vec![Vec::new()] } else { shortened.explanations };
            mark.explanations = rest.into_iter().map(|rest| [&dropped[..], &rest].concat()).collect();
            if !shortened.findings.is_empty() {
                let reading = dropped.iter().map(|mistake| format!("your program {mistake}"));
                mark.findings = reading.chain(shortened.findings).collect();
            }
        } else {
            for saving in [None, Some(Mistake::Transposed), Some(Mistake::KeepsPadding)] {
                let Some(sample) = self.sample(answer, saving) else { continue };
                if self.infer(&[sample], saving, false, mark).is_some() {
                    return;
                }
            }
        }
    }

    /// Each usual mistake that gives exactly this answer or, if none does, each pair that does.
    pub(super) fn usual_mistakes(&mut self, document: &Document, answer: &Answer) -> Vec<Vec<Mistake>> {
        let possible = |mistake: &Mistake| *mistake != Mistake::Moved && self.results.can_be_made(*mistake);
        let singles: Vec<Mistake> = Mistake::all().filter(possible).collect();
        let may_blame_two = document.snapshot.pattern.population() >= CELLS_TO_BLAME_TWO.into();
        // Where nothing was computed, no other mistake in computing can show.
        let go_together =
            |&[one, other]: &[Mistake; 2]| one.part() != other.part() && other != Mistake::Unchanged;
        let pairs = singles
            .iter()
            .enumerate()
            .flat_map(|(index, &one)| singles[index + 1..].iter().map(move |&other| [one, other]));
        let rounds: [Vec<Vec<Mistake>>; 3] = [
            singles.iter().map(|&mistake| vec![mistake]).collect(),
            vec![vec![Mistake::Moved]],
            pairs.filter(|pair| may_blame_two && go_together(pair)).map(Vec::from).collect(),
        ];
        let undone: Vec<(Mistake, Vec<Reading>)> = Mistake::all()
            .filter(|mistake| mistake.part() == Part::Saving)
            .map(|mistake| (mistake, answer.without(mistake)))
            .collect();
        let mut explains = |mistakes: &Vec<Mistake>| {
            let saving = undone.iter().find(|(mistake, _)| mistakes.contains(mistake));
            self.gives(mistakes, answer, saving.map_or(&answer.readings, |(_, readings)| readings))
        };
        let mut found =
            rounds.into_iter().map(|round| round.into_iter().filter(&mut explains).collect::<Vec<_>>());
        found.find(|explanations| !explanations.is_empty()).unwrap_or_default()
    }

    /// Whether a program with these mistakes computes one of the `readings` of an answer.
    pub(super) fn gives(&mut self, mistakes: &[Mistake], answer: &Answer, readings: &[Reading]) -> bool {
        let cells = if readings.is_empty() { None } else { self.results.of(mistakes) };
        let cells = cells.map(|cells| self.as_saved(cells, answer));
        cells.is_some_and(|cells| readings.iter().any(|reading| reading.matches(&cells)))
    }

    /// The rule string under which lifelab does what a program with these usual mistakes does, if there is one.
    pub(super) fn rule_with(&self, mistakes: &[Mistake]) -> Option<String> {
        let Snapshot { rule, space, .. } = &self.results.start;
        let grid = |topology| {
            self.results
                .board
                .as_ref()?
                .size()
                .and_then(|(width, height)| Space::finite(width, height, topology).ok())
        };
        match mistakes {
            _ if self.results.task.is_simulated() => None,
            [] => Some(rule.to_string()),
            [Mistake::DeadEdges] => Some(format!("{rule}{}", grid(Topology::Dead)?)),
            [Mistake::WrappedEdges] => Some(format!("{rule}{}", grid(Topology::Torus)?)),
            [Mistake::CountsItself] | [Mistake::DeadEdges | Mistake::WrappedEdges, Mistake::CountsItself] => {
                let (board, right) = self.right_program()?;
                let edges = Edges::of(mistakes.get(1).and(Some(mistakes[0])), space);
                Hypothesis { neighbours: with_itself(&right.neighbours), edges, ..right.clone() }
                    .rule_string(&right, &board)
            }
            _ => None,
        }
    }

    /// If the answer lacks a row or a column, the mistakes in reading that drop them, and its mark from what they leave.
    fn of_shortened_start(&self, document: &Document, verdict: Verdict) -> Option<(Vec<Mistake>, Mark)> {
        let (Verdict::WrongSize(width, height), start) = (verdict, &self.results.start) else { return None };
        let grid = start.space.area()?;
        let (dx, dy) =
            grid.size().and_then(|size| size.0.checked_sub(width).zip(size.1.checked_sub(height)))?;
        let space = Space::finite(width, height, start.space.topology()).ok().filter(|_| dx.max(dy) == 1)?;
        let kept = Rect::new(grid.corner.offset(dx, dy), width, height);
        let pattern = moved(&start.pattern.within(&kept), &kept.corner, &space.corner());
        let shortened = Snapshot { pattern, space, ..start.clone() }.into();
        let mut exam = Self::of_one_way(shortened, self.results.task, self.results.options, &()).ok()?;
        let dropped = [(dy, Mistake::DropsFirstRow), (dx, Mistake::DropsFirstColumn)];
        let dropped = dropped.into_iter().filter(|&(lines, _)| lines > 0).map(|(_, mistake)| mistake);
        Some((dropped.collect(), exam.mark_own_way(document)))
    }

    /// The matrix and the right program, if programs can be inferred under this rule.
    pub(super) fn right_program(&self) -> Option<(Board, Hypothesis)> {
        let (board, rule) = self.results.own_matrix().zip(self.results.counting.as_ref())?;
        let right = right_program(&board, rule, &self.results.task)
            .filter(|_| self.results.start.rule.states() == 2)?;
        Some((board, right))
    }

    /// The start and the answer as matrices, once a mistake in `saving` is undone.
    pub(super) fn sample(&self, answer: &Answer, saving: Option<Mistake>) -> Option<Sample> {
        let board = self.results.own_matrix()?;
        let readings = saving.map_or_else(|| answer.readings.clone(), |mistake| answer.without(mistake));
        let is_on_board = |cells: &Pattern| cells.within(&board.area) == *cells;
        let reading =
            readings.into_iter().find(|reading| reading.is_placed && is_on_board(&reading.cells))?;
        Some(Sample {
            start: board.states(&self.results.start.pattern),
            answer: board.states(&reading.cells),
        })
    }

    /// Finds a program that gives the `samples`, and puts it into `mark`. Unless they are known to come from a program,
    /// it must be simpler than a list of the wrong cells, which may be slips of the hand.
    pub(super) fn infer(
        &self,
        samples: &[Sample],
        saving: Option<Mistake>,
        is_program: bool,
        mark: &mut Mark,
    ) -> Option<Hypothesis> {
        let ((board, right), task) = (self.right_program()?, &self.results.task);
        let counter = Counter::new(&board, &right.neighbours, right.edges);
        let tells = |(Sample { start, .. }, cell): &(&Sample, _)| {
            start[board.index(*cell)] != 0
                || !matches!(counter.see(*cell, |other| start[board.index(other)]), Seen::Count(0))
        };
        let telling =
            samples.iter().flat_map(|sample| board.cells().map(move |cell| (sample, cell))).filter(tells);
        let telling = telling.take(1000).count();
        let mut evidence = telling as f64;
        if !is_program {
            let expected = board.states(&self.results.right);
            let wrong = expected.iter().zip(&samples[0].answer).filter(|(right, found)| right != found);
            // The bits of the number of ways in which so many cells could be wrong.
            let wrong = wrong.take(telling / 2).count();
            evidence = (0..wrong).map(|index| ((telling - index) as f64 / (index + 1) as f64).log2()).sum();
        }
        let most_bits = (evidence as u32).saturating_sub(SAFETY_BITS);
        let found = infer(&board, &right, task, samples, most_bits)?;
        let saved = saving.iter().map(|mistake| format!("your program {mistake}"));
        mark.findings = found.findings(&right, &board, task).into_iter().chain(saved).collect();
        mark.explanations = vec![found.mistakes(&right, &board.space).into_iter().chain(saving).collect()];
        mark.behaves_as =
            found.rule_string(&right, &board).filter(|_| saving.is_none() && task.detail.is_none());
        Some(found)
    }
}
