//! Starts from which each mistake gives an answer of its own.

use lifelab_engines::{Options, memory};
use lifelab_formats::{format::Document, start::Overrides};
use lifelab_jobs::JobError;
use lifelab_model::{Monitor, Pattern, Rect, Snapshot, pattern::Fill};

use super::{Exam, Mistake, Task};

/// The search tries at most this many seeds, and fewer if all the faulty programs would visit more neighbours.
const MOST_SEEDS: u64 = 500;
const MOST_VISITS: u64 = 30_000_000;

/// A start, its right answer, and the answer of each mistake.
#[derive(Clone, Debug)]
pub struct Exercise {
    /// The seed of the start.
    pub seed: u64,
    /// A random fill.
    pub start: Document,
    /// The right answer.
    pub answer: Document,
    /// What each mistake gives that the start exposes.
    pub wrong_answers: Vec<(Mistake, Document)>,
    /// The mistakes that give the right answer.
    pub hidden: Vec<Mistake>,
    /// The mistakes that fail but cannot be told from another, or could not be tried.
    pub unnamed: Vec<Mistake>,
}

impl Exercise {
    /// The first fill, from the seed of `fill` upward, that tells all mistakes apart, or else the best of those tried.
    /// `None` if the grid is not finite.
    pub fn find(
        overrides: &Overrides,
        fill: Fill,
        task: Task,
        options: Options,
        monitor: &dyn Monitor,
    ) -> Result<Option<Self>, JobError> {
        let flaws = |exercise: &Self| (exercise.hidden.len(), exercise.unnamed.len());
        let mut best: Option<Self> = None;
        for tried in 1..=MOST_SEEDS {
            let seed = fill.seed.wrapping_add(tried - 1);
            let start = overrides.fill(Fill { seed, ..fill }, memory::available(options.memory))?;
            let Some(grid) = start.snapshot.space.area() else { break };
            let mut exam = Exam::of_one_way(start.clone(), task, options, monitor)?;
            best = best.into_iter().chain([Self::new(seed, start, &grid, &mut exam)?]).min_by_key(flaws);
            if best.as_ref().map(flaws) == Some((0, 0)) || tried >= MOST_VISITS / exam.results.visits(&grid) {
                break;
            }
        }
        Ok(best)
    }

    fn new(seed: u64, start: Document, grid: &Rect, exam: &mut Exam) -> Result<Self, JobError> {
        let is_oblong = grid.width != grid.height;
        let is_wanted = |mistake: &Mistake| match mistake {
            // These show from any start, by the answer's size or place.
            Mistake::KeepsPadding | Mistake::Moved => false,
            Mistake::Transposed => !is_oblong,
            Mistake::Inverted => start.snapshot.rule.states() == 2,
            _ => exam.results.can_be_made(*mistake),
        };
        let wanted: Vec<Mistake> = Mistake::all().filter(is_wanted).collect();
        let answer = |mistake| memory::reserve(0).map(|()| (mistake, exam.answer_with(mistake)));
        let answers: Vec<_> = wanted.into_iter().map(answer).collect::<Result<_, _>>()?;

        let results = &exam.results;
        let document = |cells: &Pattern| {
            let rule = exam.read_options().rule.unwrap_or_default();
            let (pattern, generation) =
                (results.against_background(cells.clone()), results.task.generations.into());
            Document {
                snapshot: Snapshot { pattern, generation, rule, ..results.start.clone() },
                ..start.clone()
            }
        };
        let (mut wrong_answers, mut hidden, mut unnamed) = (Vec::new(), Vec::new(), Vec::new());
        for (mistake, cells) in &answers {
            let is_its_own = answers.iter().all(|(other, its_cells)| other == mistake || its_cells != cells);
            match cells {
                Some(cells) if *cells == results.right => hidden.push(*mistake),
                Some(cells) if is_its_own && !cells.is_empty() && !results.right.is_empty() => {
                    wrong_answers.push((*mistake, document(cells)));
                }
                _ => unnamed.push(*mistake),
            }
        }
        Ok(Self { seed, answer: document(&results.right), start, wrong_answers, hidden, unnamed })
    }
}
