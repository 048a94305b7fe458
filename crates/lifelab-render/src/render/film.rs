//! Making an animation in slices. The run is taken several times, so that no frame has to be kept: to time it, to
//! measure the frame that holds it all, and to paint it.

use std::{io::Write, thread::available_parallelism};

use lifelab_engines::{Options, World};
use lifelab_model::{Budget, Progress, Rect, Snapshot};
use num_bigint::BigUint;

use super::{
    Animation, Camera, Gif, Image, Picture, RenderError, Renderer, Tiling,
    animation::Plan,
    history::next_to_observe,
    picture::footprint,
    timing::{Timed, Timing, looks_as_at_start},
};

/// The seconds for which the end of a run stays, before the animation starts again.
const PAUSE: f64 = 1.5;

/// An [`Animation`] that is being written as a GIF.
pub struct Film<W: Write> {
    animation: Animation,
    start: Snapshot,
    options: Options,
    stage: Stage,
    /// Until the plan gives the rate.
    sink: Option<W>,
    gif: Option<Gif<W>>,
    frames: u64,
}

enum Stage {
    Time(Box<Timing>),
    Measure(Box<Pass>, Option<Rect>),
    Paint(Box<Pass>, Box<Painter>),
    Done(BigUint),
}

/// One time through the run.
struct Pass {
    plan: Plan,
    /// Whether the run is known to end as it began.
    is_cycle: bool,
    world: World,
    frame: u64,
}

struct Painter {
    renderer: Renderer,
    camera: Camera,
    image: Image,
    /// How many times a cycle has yet to be gone round unseen, so that its first frame has a past.
    warm_up_cycles: u64,
    /// The generation to look at next.
    next: BigUint,
}

impl<W: Write> Film<W> {
    /// Prepares to film a run from `start`.
    pub fn new(
        animation: &Animation,
        start: Snapshot,
        options: Options,
        sink: W,
    ) -> Result<Self, RenderError> {
        Self::prepare(animation, start, options, sink, false)
    }

    /// Prepares to film the object that someone has selected, which is the picture's region. Unlike a plain region,
    /// that grows to hold every phase of an oscillator or spaceship, and follows a spaceship unasked.
    pub fn of_selection(
        animation: &Animation,
        start: Snapshot,
        options: Options,
        sink: W,
    ) -> Result<Self, RenderError> {
        Self::prepare(animation, start, options, sink, animation.picture.region.is_some())
    }

    fn prepare(
        animation: &Animation,
        start: Snapshot,
        options: Options,
        sink: W,
        is_selection: bool,
    ) -> Result<Self, RenderError> {
        let timing = Timing::new(animation.clone(), start.clone(), options, is_selection)?;
        let (animation, stage) = (animation.clone(), Stage::Time(timing.into()));
        Ok(Self { animation, start, options, stage, sink: Some(sink), gif: None, frames: 0 })
    }

    /// Goes on until the last frame is written, which is [`Progress::Reached`], or the budget is spent.
    pub fn advance(&mut self, mut budget: Budget) -> Result<Progress, RenderError> {
        while !matches!(self.stage, Stage::Done(_)) {
            let stage = std::mem::replace(&mut self.stage, Stage::Done(BigUint::ZERO));
            self.stage = self.next_stage(stage, &mut budget)?;
            if budget.is_spent() {
                return Ok(Progress::BudgetSpent);
            }
        }
        Ok(Progress::Reached)
    }

    /// Roughly how much of the work is done, from 0 to 1.
    pub fn fraction_done(&self) -> f64 {
        let along = |pass: &Pass| pass.frame as f64 / (pass.plan.last + 1) as f64;
        match &self.stage {
            Stage::Time(_) => 0.0,
            Stage::Measure(pass, _) => 0.2 * along(pass),
            Stage::Paint(pass, painter) => {
                0.2 + if painter.warm_up_cycles > 0 { 0.0 } else { 0.8 * along(pass) }
            }
            Stage::Done(_) => 1.0,
        }
    }

    /// The number of frames that have been written.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    /// The generations from one frame to the next, once all are written.
    pub fn step(&self) -> Option<&BigUint> {
        if let Stage::Done(step) = &self.stage { Some(step) } else { None }
    }

    /// Ends the file after the frames that have been written, and gives back what it was written to.
    pub fn finish(self) -> Result<W, RenderError> {
        self.gif.ok_or(RenderError::NoFrames)?.finish()
    }

    fn next_stage(&mut self, stage: Stage, budget: &mut Budget) -> Result<Stage, RenderError> {
        match stage {
            Stage::Time(mut timing) => match timing.advance(budget)? {
                Some(timed) => {
                    drop(timing);
                    self.start_measuring(timed)
                }
                None => Ok(Stage::Time(timing)),
            },
            Stage::Measure(mut pass, mut extent) => {
                let steps = pass.plan.steps_to(pass.frame);
                if pass.world.advance_within(&(&self.start.generation + &steps), budget)? == Progress::Reached
                {
                    let seen = footprint(&pass.world).map(|area| pass.plan.seen_from_start(area, &steps));
                    extent = extent.into_iter().chain(seen).reduce(|all, more| all.union(&more));
                    budget.spend(500_000);
                    pass.frame += 1;
                }
                if pass.frame <= pass.plan.last {
                    return Ok(Stage::Measure(pass, extent));
                }
                self.rewind(&mut pass)?;
                self.start_painting(pass, extent)
            }
            Stage::Paint(mut pass, mut painter) => {
                let is_over = pass.world.advance_within(&painter.next, budget)? == Progress::Reached
                    && self.paint_frame(&mut pass, &mut painter, budget)?;
                Ok(if is_over { Stage::Done(pass.plan.step) } else { Stage::Paint(pass, painter) })
            }
            Stage::Done(step) => Ok(Stage::Done(step)),
        }
    }

    fn start_measuring(&mut self, Timed { plan, is_cycle, region }: Timed) -> Result<Stage, RenderError> {
        self.animation.picture.region = region;
        let world = World::new(self.start.clone(), self.options)?;
        let pass = Box::new(Pass { plan, is_cycle, world, frame: 0 });
        match self.animation.picture.needs_extent(&self.start.space) {
            true => Ok(Stage::Measure(pass, None)),
            false => self.start_painting(pass, None),
        }
    }

    fn rewind(&self, pass: &mut Pass) -> Result<(), RenderError> {
        pass.frame = 0;
        Ok(pass.world.rewind(self.start.pattern.clone(), self.start.generation.clone())?)
    }

    fn start_painting(&mut self, pass: Box<Pass>, extent: Option<Rect>) -> Result<Stage, RenderError> {
        let (picture, Snapshot { rule, space, generation, .. }) = (&self.animation.picture, &self.start);
        let camera = picture.camera_around(Tiling::of(rule, space), space, extent)?;
        Picture::check_memory(&camera, self.options.memory)?;
        let renderer = Renderer::new(picture.style.clone());
        let memory = if pass.is_cycle { renderer.memory(&self.start, &camera) } else { 0 };
        let warm_up_cycles =
            memory.div_ceil(u64::try_from(&pass.plan.generations).unwrap_or(u64::MAX).max(1));
        let rate = self.animation.rate.unwrap_or(pass.plan.usual_rate());
        let threads = self.options.threads.unwrap_or_else(|| available_parallelism().map_or(1, usize::from));
        self.gif = self.sink.take().map(|sink| Gif::new(sink, rate).with_threads(threads));
        let painter =
            Painter { renderer, camera, image: Image::default(), warm_up_cycles, next: generation.clone() };
        Ok(Stage::Paint(pass, painter.into()))
    }

    /// Looks at the world, paints it if it is a frame, and says whether that was the last.
    fn paint_frame(
        &mut self,
        pass: &mut Pass,
        painter: &mut Painter,
        budget: &mut Budget,
    ) -> Result<bool, RenderError> {
        let (first, plan, world) = (&self.start.generation, &pass.plan, &pass.world);
        let steps = world.generation() - first;
        let camera = plan.camera(&painter.camera, &steps);
        let (is_frame, is_end) = (steps == plan.steps_to(pass.frame), steps == plan.generations);
        budget.spend(4 * u64::from(camera.width) * u64::from(camera.height));
        if !is_frame || painter.warm_up_cycles > 0 {
            painter.renderer.observe(world, &camera);
        } else if !(is_end
            && looks_as_at_start(&self.start, world, self.animation.picture.region.as_ref(), &plan.travel))
        {
            painter.renderer.compose(world, &camera).complete()?.paint(&mut painter.image);
            let pause = if is_end && self.animation.rate.is_none() { PAUSE } else { 0.0 };
            self.gif.as_mut().ok_or(RenderError::NoFrames)?.add_held(&painter.image, pause)?;
            self.frames += 1;
        }
        pass.frame += u64::from(is_frame);
        let memory = painter.renderer.memory(world, &camera);
        match next_to_observe(&steps, &plan.steps_to(pass.frame), memory) {
            Some(next) => painter.next = first + next,
            None if painter.warm_up_cycles == 0 => return Ok(true),
            None => {
                painter.renderer.rewind(first, &plan.travel);
                (painter.warm_up_cycles, painter.next) = (painter.warm_up_cycles - 1, first.clone());
                self.rewind(pass)?;
            }
        }
        Ok(false)
    }
}
