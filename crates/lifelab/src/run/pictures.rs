//! The pictures, the plot and the stack of a run that is over.

use std::io::Write;

use lifelab_core::{
    BigUint, Error, Notice, Options, Rect, Snapshot,
    draw::{self, Medium, Request},
    format::Document,
    history::{self, Stack},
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

    /// Writes the generations that are `kept` as one stack. On the plane, it holds at least the start's `frame`.
    pub fn stack(
        &self,
        kept: &history::Request,
        frame: Option<Rect>,
        name: &str,
        sink: &mut dyn Write,
    ) -> Result<Vec<Notice>, Error> {
        let (bar, start) = (
            Bar::labelled(format!("saving {name}"), self.is_stoppable),
            Document { frame, ..self.start.clone().into() },
        );
        let stack = Stack::new(&start, kept, self.options, &bar)?;
        stack.write_npy(&bar, sink)?;
        drop(bar);
        if self.start.space.size().is_none() {
            terminal::remark(
                name,
                format!(
                    "the top-left cell of each grid is ({}, {})",
                    stack.area.corner.x, stack.area.corner.y
                ),
            );
        }
        Ok(Vec::new())
    }

    /// Saves the population over so many steps.
    pub fn plot(&self, work: Work, plots: &Plots, steps: &BigUint, request: &Request) -> Result<(), Failure> {
        if plots.is_empty() {
            return Ok(());
        }
        let bar = Bar::labelled("plotting".into(), self.is_stoppable);
        let (figure, notices) = draw::plot(&self.start, steps, request, self.options, &bar)?;
        drop(bar);
        terminal::notify(notices);
        plots.save(work, || figure)
    }
}
