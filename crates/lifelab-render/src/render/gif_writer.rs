//! Writing an animation in slices. The run is taken several times, so that no frame has to be kept: to plan it, to
//! measure the view that holds it all, and to paint it.

use std::{
    io::Write,
    pin::Pin,
    sync::{Arc, Mutex},
    task::{Context, Poll, Waker},
};

use lifelab_engines::{Options, World};
use lifelab_model::{Budget, Progress, Snapshot, Space};
use num_bigint::BigUint;

use super::{
    Animation, Picture, RenderError, Renderer, Tiling,
    gif_encoder::GifEncoder,
    history::next_to_observe,
    picture::footprint,
    planning::{looks_as_at_start, plan},
    sliced_run::{Shared, SlicedRun, lock},
};

/// The seconds for which the end of a run stays, before the animation starts again.
const PAUSE: f64 = 1.5;

/// Making the frames, which ends with the generations from one frame to the next.
type Work = Pin<Box<dyn Future<Output = Result<BigUint, RenderError>> + Send>>;

/// An [`Animation`] that is being written as a GIF.
pub struct GifWriter<W: Write> {
    work: Option<Work>,
    shared: Arc<Mutex<Shared>>,
    encoder: GifEncoder<W>,
    step: Option<BigUint>,
}

impl<W: Write> GifWriter<W> {
    /// Prepares to show a run from `start`.
    pub fn new(
        animation: &Animation,
        start: Snapshot,
        options: Options,
        sink: W,
    ) -> Result<Self, RenderError> {
        let mut animation = animation.clone();
        // On a grid, a selection is followed only as far as it can be.
        animation.follow &= !animation.is_selection || start.space == Space::PLANE;
        animation.check(&start.space)?;
        let shared = Arc::new(Mutex::new(Shared {
            budget: Budget::UNLIMITED,
            fraction_done: 0.0,
            frame: None,
            spare: Default::default(),
        }));
        let work: Work =
            Box::pin(make_frames(animation, SlicedRun { start, options, shared: shared.clone() }));
        Ok(Self { work: Some(work), shared, encoder: GifEncoder::new(sink, &options), step: None })
    }

    /// Goes on until the last frame is written, which is [`Progress::Reached`], or the budget is spent.
    pub fn advance(&mut self, budget: Budget) -> Result<Progress, RenderError> {
        lock(&self.shared).budget = budget;
        while let Some(mut work) = self.work.take() {
            match work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                Poll::Ready(step) => self.step = Some(step?),
                Poll::Pending => self.work = Some(work),
            }
            let mut shared = lock(&self.shared);
            shared.frame.take().map_or(Ok(()), |(image, delay)| self.encoder.add(image, delay))?;
            self.encoder.spare.take().into_iter().for_each(|image| shared.spare = image);
            if self.work.is_some() && shared.budget.is_spent() {
                return Ok(Progress::BudgetSpent);
            }
        }
        Ok(Progress::Reached)
    }

    /// Roughly how much of the work is done, from 0 to 1.
    pub fn fraction_done(&self) -> f64 {
        lock(&self.shared).fraction_done
    }

    /// The number of frames that have been written.
    pub fn frames(&self) -> u64 {
        self.encoder.frames
    }

    /// The generations from one frame to the next, once all are written.
    pub fn step(&self) -> Option<&BigUint> {
        self.step.as_ref()
    }

    /// Ends the file after the frames that have been written, and gives back what it was written to.
    pub fn finish(self) -> Result<W, RenderError> {
        self.encoder.finish()
    }
}

async fn make_frames(mut animation: Animation, mut run: SlicedRun) -> Result<BigUint, RenderError> {
    let (plan, is_cycle) = plan(&mut animation, &mut run).await?;
    let (Animation { picture, rate, .. }, start) = (&animation, &run.start);
    let report = |done: f64, share: f64, frame: u64| {
        lock(&run.shared).fraction_done = done + share * frame as f64 / (plan.last + 1) as f64;
    };
    let (mut world, mut extent) = (run.new_world()?, None);
    if picture.needs_extent(&start.space) {
        let area_of = |world: &World, frame| {
            report(0.0, 0.2, frame);
            footprint(world)
        };
        extent = run.extent(&mut world, &plan, 500_000, area_of).await?;
        run.rewind(&mut world)?;
    }
    let first_camera = picture.camera_around(Tiling::of(&start.rule, &start.space), &start.space, extent)?;
    Picture::check_memory(&first_camera, true, run.options.memory)?;
    let cost = 4 * u64::from(first_camera.width) * u64::from(first_camera.height);
    let mut renderer = Renderer::new(picture.style.clone());
    let depth = renderer.history_depth(start, &first_camera);
    let usual_rate = match plan.last {
        ..=4 => 4.0,
        5..=100 => 10.0,
        _ => 20.0,
    };
    // Delays are whole hundredths of a second, so they vary to keep the rate.
    let time = |frame: u64| (frame as f64 * 100.0 / rate.unwrap_or(usual_rate)).round();

    // A cycle is first gone round unseen, so that its first frame has a past.
    let length = u64::try_from(&plan.generations).unwrap_or(u64::MAX).max(1);
    for unseen_rounds in (0..=if is_cycle { depth.div_ceil(length) } else { 0 }).rev() {
        let (mut frame, mut next) = (0, Some(BigUint::ZERO));
        while let Some(steps) = next {
            run.go_to(&mut world, &steps, cost).await?;
            let camera = plan.camera(&first_camera, &steps);
            let (is_frame, is_end) = (steps == plan.steps_to(frame), steps == plan.generations);
            if !is_frame || unseen_rounds > 0 {
                renderer.observe(&world, &camera);
            } else if !(is_end && looks_as_at_start(start, &world, picture.region.as_ref(), &plan.travel)) {
                let mut image = std::mem::take(&mut lock(&run.shared).spare);
                renderer.compose(&world, &camera).complete()?.paint(&mut image);
                let pause = if is_end && rate.is_none() { PAUSE * 100.0 } else { 0.0 };
                lock(&run.shared).frame = Some((image, (time(frame + 1) - time(frame) + pause) as u16));
            }
            frame += u64::from(is_frame);
            report(0.2, if unseen_rounds > 0 { 0.0 } else { 0.8 }, frame);
            next = next_to_observe(&steps, &plan.steps_to(frame), depth);
        }
        if unseen_rounds > 0 {
            renderer.history.iter_mut().for_each(|history| history.rewind(&start.generation, &plan.travel));
            run.rewind(&mut world)?;
        }
    }
    Ok(plan.step)
}
