//! The pictures and the plot of a run that is over.

use std::io::Write;

use lifelab_core::{
    BigUint, Error, Notice, Options, Snapshot,
    draw::{self, Medium, Request},
    wording::grouped,
};

use crate::{
    Failure,
    output::{Plots, Work},
    progress::Bar,
    terminal,
};

/// A run to replay.
pub struct Replay {
    pub start: Snapshot,
    pub options: Options,
    /// Whether Ctrl-C stops the replay. It does not if it ended the run, since the state that was reached is to be saved.
    pub is_stoppable: bool,
}

impl Replay {
    /// Writes an animation of the run, or a picture of its `last` state, for the output of this name.
    pub fn draw(
        &self,
        picture: &Request,
        last: &Snapshot,
        name: &str,
        sink: &mut dyn Write,
    ) -> Result<Vec<Notice>, Error> {
        if picture.format != Medium::Gif {
            draw::still(vec![self.start.clone()], last, picture, self.options, &(), sink)?;
            return Ok(Vec::new());
        }
        let bar = Bar::labelled(format!("drawing {name}"), self.is_stoppable);
        let report = draw::draw(&self.start, picture, self.options, &bar, sink)?;
        drop(bar);
        if let (None, Some(step)) = (&picture.frame_step, report.frame_step.filter(|step| step.0.bits() > 1))
        {
            let step = grouped(step.0);
            terminal::remark(name, format!("a frame every {step} generations; --frame-step changes that"));
        }
        Ok(report.notices)
    }

    /// Saves the population over so many steps.
    pub fn plot(&self, work: Work, plots: &Plots, steps: &BigUint) -> Result<(), Failure> {
        if plots.is_empty() {
            return Ok(());
        }
        let bar = Bar::labelled("plotting".into(), self.is_stoppable);
        let (figure, notices) = draw::plot(&self.start, steps, self.options, &bar)?;
        drop(bar);
        terminal::notify(notices);
        plots.save(work, || figure)
    }
}
