//! The pictures and the plot of a run that is over. They take it again from its start, so they cost it no memory.

use std::{io::Write, time::Instant};

use lifelab_core::{
    BigUint, Budget, Options, Progress, Snapshot,
    plot::{Figure, Recorder},
    render::{Animation, Film, RenderError},
};
use num_traits::ToPrimitive;

use super::{drive::SLICE, explain, progress::ProgressBar};
use crate::{
    Failure, interrupt,
    output::{Medium, Outputs},
    terminal,
    wording::{self, counted, grouped},
};

/// What a plot may spend on counting every generation.
const PLOT_ALLOWANCE: Budget = Budget::milliseconds(8000);

/// A run to take again.
pub struct Replay {
    pub start: Snapshot,
    pub options: Options,
    /// Whether Ctrl-C ended the run. Only a second one then ends a replay, since what was reached is to be saved.
    pub was_interrupted: bool,
}

impl Replay {
    pub fn is_interrupted(&self) -> bool {
        !self.was_interrupted && interrupt::is_requested()
    }

    pub fn save_pictures(
        &self,
        outputs: &Outputs,
        animation: &Animation,
        last: &Snapshot,
    ) -> Result<(), Failure> {
        outputs.save_pictures(|medium, name, sink| match medium {
            Medium::Gif => self.film(animation, name, sink),
            _ => medium.write(&animation.picture.still_after(&self.start, self.options, last)?, sink),
        })
    }

    fn film(&self, animation: &Animation, name: &str, sink: &mut dyn Write) -> Result<(), RenderError> {
        let mut film = Film::new(animation, self.start.clone(), self.options, sink)?;
        let (mut bar, clock) = (ProgressBar::default(), Instant::now());
        while film.advance(SLICE)? == Progress::BudgetSpent && !self.is_interrupted() {
            bar.show_share(film.fraction_done(), || format!("drawing {name}"), clock.elapsed());
        }
        drop(bar);
        match film.step() {
            None if film.frames() == 0 => {
                return Err(std::io::Error::other("interrupted before its first frame").into());
            }
            None => terminal::warn(format!("{name} ends after {}", counted(film.frames(), "frame"))),
            Some(step) if animation.step.is_none() && *step > BigUint::from(1u8) => {
                terminal::remark(
                    name,
                    format!("a frame every {} generations; --frame-step sets another", grouped(step)),
                );
            }
            Some(_) => {}
        }
        film.finish().map(drop)
    }

    /// The population over so many steps.
    pub fn plot(&self, steps: impl Into<BigUint>) -> Result<Figure, Failure> {
        let (Snapshot { rule, space, generation: first, .. }, steps) = (&self.start, steps.into());
        if self.is_interrupted() {
            return Err(Failure::new("interrupted before the plot was begun"));
        }
        let mut recorder = Recorder::new(self.start.clone(), self.options, PLOT_ALLOWANCE);
        let (mut bar, clock) = (ProgressBar::default(), Instant::now());
        while recorder.advance(&steps, SLICE).map_err(explain)? == Progress::BudgetSpent {
            if self.is_interrupted() {
                terminal::warn(format!("the plot ends at generation {}", grouped(first + recorder.steps())));
                break;
            }
            let [done, all] = [&recorder.steps(), &steps].map(|steps| steps.to_f64().unwrap_or(f64::MAX));
            bar.show_share(done / all.max(1.0), || "plotting".into(), clock.elapsed());
        }
        Ok(recorder.take_trace().figure(&format!("{}; {}", wording::rule(rule), wording::grid(space))))
    }
}
