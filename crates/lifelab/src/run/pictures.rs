//! The pictures and the plot of a run that is over. They take it again from its start, so they cost it no memory.

use std::{io::Write, time::Instant};

use lifelab_core::{
    BigUint, Options, Progress, Snapshot, World,
    plot::{Figure, Trace},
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

    /// The population over so many steps. A long run is sampled, more closely than a plot can show.
    pub fn plot(&self, steps: u64) -> Result<Figure, Failure> {
        let Snapshot { rule, space, generation: first, .. } = &self.start;
        let mut world = World::new(self.start.clone(), self.options).map_err(explain)?;
        let samples = if world.population() < BigUint::from(100_000u32) { 8192 } else { 1024 };
        let stride = steps.div_ceil(samples).next_power_of_two();
        let (mut trace, mut bar, clock) = (Trace::new(first.clone()), ProgressBar::default(), Instant::now());
        'samples: for taken in
            (0..=steps.div_ceil(stride)).map(|sample| sample.saturating_mul(stride).min(steps))
        {
            loop {
                bar.show_share(taken as f64 / steps.max(1) as f64, || "plotting".into(), clock.elapsed());
                if self.is_interrupted() && taken == 0 {
                    return Err(Failure::new("interrupted before the plot was begun"));
                }
                if self.is_interrupted() {
                    terminal::warn(format!("the plot ends at generation {}", grouped(world.generation())));
                    break 'samples;
                }
                if world.advance(&(first + taken), SLICE).map_err(explain)? == Progress::Reached {
                    break;
                }
            }
            trace.record(taken, world.population().to_f64().unwrap_or(f64::MAX));
        }
        Ok(trace.figure(&format!("{}; {}", wording::rule(rule), wording::grid(space))))
    }
}
