//! Starts from which each mistake gives an answer of its own.

use lifelab_engines::{Options, WorldError, memory};
use lifelab_formats::{
    format::Document,
    start::{Overrides, StartError},
};
use lifelab_model::{Monitor, Pattern, Snapshot, pattern::Fill};
use thiserror::Error;

use super::{Exam, Mistake};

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

/// An exercise that cannot be made.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum ExerciseError {
    #[error("an exercise needs a grid with a finite width and height")]
    Infinite,
    #[error("the search for an exercise was cancelled")]
    Cancelled,
    #[error(transparent)]
    Start(#[from] StartError),
    #[error(transparent)]
    World(#[from] WorldError),
}

impl Exercise {
    /// The first fill, from the seed of `fill` upward, that tells all mistakes apart, or else the best of those tried.
    pub fn find(
        overrides: &Overrides,
        fill: Fill,
        generations: u64,
        options: Options,
        monitor: &dyn Monitor,
    ) -> Result<Self, ExerciseError> {
        let flaws = |exercise: &Self| (exercise.hidden.len(), exercise.unnamed.len());
        let (mut best, visits) = Self::new(overrides, fill, generations, options, monitor)?;
        for offset in 1..(MOST_VISITS / visits).min(MOST_SEEDS) {
            if flaws(&best) == (0, 0) {
                break;
            }
            let fill = Fill { seed: fill.seed.wrapping_add(offset), ..fill };
            best = std::cmp::min_by_key(
                best,
                Self::new(overrides, fill, generations, options, monitor)?.0,
                flaws,
            );
        }
        Ok(best)
    }

    /// The exercise of one fill, and what each faulty program has cost.
    fn new(
        overrides: &Overrides,
        fill: Fill,
        generations: u64,
        options: Options,
        monitor: &dyn Monitor,
    ) -> Result<(Self, u64), ExerciseError> {
        let start = overrides.fill(fill, memory::available(options.memory))?;
        let grid = start.snapshot.space.area().ok_or(ExerciseError::Infinite)?;
        let mut exam = Exam::of_each_way(vec![(None, start.clone())], generations, options, monitor)?
            .ok_or(ExerciseError::Cancelled)?;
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
        let answers: Vec<_> =
            wanted.into_iter().map(answer).collect::<Result<_, _>>().map_err(WorldError::from)?;

        let results = &exam.results;
        let document = |cells: &Pattern| {
            let (pattern, generation) = (results.against_background(cells.clone()), generations.into());
            Document { snapshot: Snapshot { pattern, generation, ..results.start.clone() }, ..start.clone() }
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
        let (answer, visits) = (document(&results.right), results.visits(&grid));
        Ok((Self { seed: fill.seed, start, answer, wrong_answers, hidden, unnamed }, visits))
    }
}
