//! What an animation of a run shows, and the choice of its frames.

use std::io::Write;

use lifelab_engines::Options;
use lifelab_model::{Budget, Point, Progress, Rect, Snapshot, Space};
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::{Camera, GifWriter, Picture, RenderError, frame_step::usual_step};

/// An animation of a run. If it ends as it began, it loops with no seam.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Animation {
    /// How each frame is shown. Unless a region is given, the frame holds the whole run.
    pub picture: Picture,
    /// The number of steps. `None` goes on until the pattern settles or repeats, for at most
    /// [`Self::USUAL_LIMIT`] generations, and follows a spaceship. With a region, it goes on until what
    /// is seen there repeats. A gun, rake or puffer is shown for one period, from when its view has begun to repeat.
    pub generations: Option<BigUint>,
    /// The generations from one frame to the next. `None` keeps to about 300 frames, with a step at which
    /// oscillators neither stand still nor run backward.
    pub step: Option<BigUint>,
    /// Frames a second, from 0.01 to 50. `None` suits the number of frames, and pauses at the end of a run.
    pub rate: Option<f64>,
    /// Whether the view moves steadily from where the pattern starts to where it ends. With a region, it follows
    /// the cells that start there.
    pub follow: bool,
    /// Whether the region is an object that someone has selected. Unlike a plain region, that grows to hold every phase
    /// of an oscillator or spaceship, and follows a spaceship unasked.
    pub is_selection: bool,
}

impl Animation {
    /// The most frames.
    pub const MOST_FRAMES: u64 = 100_000;

    /// The most generations, where no number is given.
    pub const USUAL_LIMIT: u32 = 100_000;

    /// Writes it as a GIF, however long that takes. A [`GifWriter`] does the same in slices.
    pub fn gif<W: Write>(&self, start: Snapshot, options: Options, sink: W) -> Result<W, RenderError> {
        let mut writer = GifWriter::new(self, start, options, sink)?;
        while writer.advance(Budget::UNLIMITED)? == Progress::BudgetSpent {}
        writer.finish()
    }

    /// Refuses what can be seen to be wrong before any step is taken.
    pub fn check(&self, space: &Space) -> Result<(), RenderError> {
        // Browsers slow down a GIF that asks for more than 50 frames a second.
        if let Some(rate) = self.rate.filter(|rate| !(0.01..=50.0).contains(rate)) {
            return Err(RenderError::Rate(rate));
        }
        if self.follow && *space != Space::PLANE {
            return Err(RenderError::FollowOnGrid);
        }
        Plan::new(self, self.generations.clone().unwrap_or_default(), Point::default(), None).map(drop)
    }
}

/// Which generations are shown, and from where.
pub(super) struct Plan {
    pub generations: BigUint,
    pub step: BigUint,
    /// The number of the frame at the end of the run.
    pub last: u64,
    /// How far the view moves in the whole run.
    pub travel: Point,
}

impl Plan {
    /// `period` is as for [`usual_step`].
    pub fn new(
        animation: &Animation,
        generations: BigUint,
        travel: Point,
        period: Option<u64>,
    ) -> Result<Self, RenderError> {
        let step = animation.step.clone().unwrap_or_else(|| usual_step(&generations, period));
        if step == BigUint::ZERO {
            return Err(RenderError::ZeroStep);
        }
        let last = u64::try_from((&generations + &step - 1u8) / &step).ok();
        let last = last.filter(|&last| last < Animation::MOST_FRAMES).ok_or(RenderError::TooManyFrames)?;
        Ok(Self { generations, step, last, travel })
    }

    /// The steps from the start to a frame.
    pub fn steps_to(&self, frame: u64) -> BigUint {
        (&self.step * frame).min(self.generations.clone())
    }

    /// How far the view has moved after some steps: whole cells, and fractions from 0 to 1.
    fn moved(&self, steps: &BigUint) -> (Point, [f64; 2]) {
        const BITS: u8 = 20;
        let [(x, across), (y, down)] = [&self.travel.x, &self.travel.y].map(|travel| {
            let whole = BigInt::from(self.generations.clone().max(1u8.into()));
            let fine = ((travel * BigInt::from(steps.clone())) << BITS) / whole;
            let cells = &fine >> BITS;
            let rest: BigInt = fine - (&cells << BITS);
            (cells, rest.to_f64().unwrap_or(0.0) / f64::from(1 << BITS))
        });
        (Point { x, y }, [across, down])
    }

    /// An area as it lies in the view of the first frame.
    pub fn seen_from_start(&self, area: Rect, steps: &BigUint) -> Rect {
        let (cells, fractions) = self.moved(steps);
        let [across, down] = fractions.map(|fraction| u8::from(fraction > 0.0));
        let corner = area.corner.offset(-cells.x - across, -cells.y - down);
        Rect::new(corner, area.width + across, area.height + down)
    }

    /// The camera after some steps.
    pub fn camera(&self, first: &Camera, steps: &BigUint) -> Camera {
        let (cells, fractions) = self.moved(steps);
        let mut camera = Camera { centre: first.centre.offset(cells.x, cells.y), ..first.clone() };
        camera.pan(first.tiling.on_page(fractions).map(|distance| -distance * first.scale()));
        camera
    }
}
