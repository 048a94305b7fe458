//! Drawing frames, and moving the camera to fit or to follow.

use std::{collections::VecDeque, time::Duration};

use lifelab_core::{
    BigInt, BigUint, Error, Rect, Rule, Space, identify,
    plot::float,
    render::{Camera, Picture, Renderer, Tiling, Velocity},
    space::Topology,
};
use num_traits::{Euclid, ToPrimitive};

use super::{Document, TaskOutput, clipboard::no_cells, replay::Recolouring, running::FRAME};
use crate::{Activity, Event, Frame, Response, Target, View, task::Task, wording::error};

/// A grid with a longer side than this opens on its cells, and not as a whole.
const LARGEST_WHOLE_GRID: u64 = 256;

#[derive(Default)]
pub(super) struct Viewport {
    /// Whether the interface has yet to take the last frame.
    pub awaits_interface: bool,
    /// Whether the world has run since the last frame.
    pub is_behind: bool,
    /// Whether anything else in the picture has changed. That is shown at once.
    pub is_stale: bool,
    pub camera: Camera,
    pub renderer: Renderer,
    pub recolouring: Option<Recolouring>,
    fits: u64,
    fitted: Option<Rect>,
    pub following: Option<Following>,
    /// When the next frame of a run that has no time to spare is due.
    next_frame: Duration,
    /// The times and generations of the frames of the last second.
    recent: VecDeque<(Duration, BigUint)>,
}

pub(super) enum Following {
    /// The trajectory is known once the whole is proved to be a spaceship. It is smoother than the bounding box.
    Everything(Option<Trajectory>),
    Ship(Trajectory),
}

/// Something that moves steadily, and where it was at some generation.
pub(super) struct Trajectory {
    area: Rect,
    generation: BigUint,
    velocity: Velocity,
}

impl Viewport {
    /// Notes that the world has changed, other than by running.
    pub fn refresh(&mut self, rule: &Rule, space: &Space) {
        (self.camera.tiling, self.is_stale) = (Tiling::of(rule, space), true);
        self.recent.clear();
        self.recolouring = None;
        if let Some(Following::Everything(trajectory)) = &mut self.following {
            *trajectory = None;
        }
    }

    /// Notes a pause, in which the speed is 0.
    pub fn stand_still(&mut self) {
        self.is_stale |= !std::mem::take(&mut self.recent).is_empty();
    }

    /// The camera that shows all of an area, or else the origin.
    fn fitting(&self, area: Option<&Rect>) -> Camera {
        let mut camera = Camera::new(self.camera.width, self.camera.height, self.camera.tiling);
        area.inspect(|area| camera.fit_under_title(area, &self.renderer.style));
        camera
    }

    fn speed(&mut self, now: Duration, generation: &BigUint) -> f64 {
        self.recent.push_back((now, generation.clone()));
        while self.recent.len() > 2 && now - self.recent[1].0 >= Duration::from_secs(1) {
            self.recent.pop_front();
        }
        match &self.recent[0] {
            (then, earlier) if *then < now && earlier < generation => {
                (float(&(generation - earlier)) / (now - *then).as_secs_f64()).min(f64::MAX)
            }
            _ => 0.0,
        }
    }
}

impl Trajectory {
    fn aim(&self, camera: &mut Camera, generation: &BigUint, space: &Space) {
        camera.centre_on(&self.area);
        let time = BigInt::from(generation.clone()) - BigInt::from(self.generation.clone());
        let (period, grid) = (self.velocity.period, space.corner());
        let axes =
            [(&mut camera.centre.x, grid.x, space.width()), (&mut camera.centre.y, grid.y, space.height())];
        for (axis, (centre, first, side)) in axes.into_iter().enumerate() {
            let (cells, rest) = (&time * &self.velocity.displacement[axis]).div_rem_euclid(&period.into());
            let place = camera.fraction[axis] + rest.to_f64().unwrap_or(0.0) / period as f64;
            *centre += cells + place as u8;
            camera.fraction[axis] = place.fract();
            if let Some(side) = side.filter(|_| space.topology() == Topology::Torus) {
                *centre = (&*centre - &first).rem_euclid(&side.into()) + first;
            }
        }
    }
}

impl Document {
    pub(super) fn set_view(&mut self, View { camera, style }: View, fits_seen: u64) {
        let viewport = &mut self.viewport;
        let [width, height] = [camera.width, camera.height].map(|side| side.min(Picture::MOST_PIXELS));
        let is_resized = (width, height) != (viewport.camera.width, viewport.camera.height);
        // A camera that was sent before the last fit was seen must not undo it.
        let place = if fits_seen < viewport.fits { &viewport.camera } else { &camera };
        viewport.camera = Camera { width, height, tiling: viewport.camera.tiling, ..place.clone() };
        // A title that comes or goes changes the room that a fitted view has.
        let is_retitled = style.title_height() != viewport.renderer.style.title_height()
            && viewport.camera == viewport.fitting(viewport.fitted.as_ref());
        (viewport.renderer.style, viewport.is_stale) = (style, true);
        if is_retitled || fits_seen < viewport.fits && is_resized {
            let area = viewport.fitted.take();
            self.show(area);
        }
    }

    pub(super) fn fit(&mut self, area: Option<Rect>) {
        let following = &mut self.viewport.following;
        following.take_if(|following| area.is_some() || matches!(following, Following::Ship(_)));
        let space = *self.world.space();
        let is_small = space.size().is_some_and(|(width, height)| width.max(height) <= LARGEST_WHOLE_GRID);
        let whole = if is_small { space.area() } else { self.statistics().1.or(space.area()) };
        self.show(area.or(whole));
    }

    pub(super) fn fit_opening(&mut self) {
        self.viewport.following = None;
        self.fit(None);
    }

    pub(super) fn set_following(&mut self, following: Option<Following>) -> Response {
        (self.viewport.following, self.viewport.is_stale) = (following, true);
        Response::Done
    }

    pub(super) fn follow(&mut self, target: Option<Target>) -> Result<Response, Error> {
        const NO_SHIP: &str = "no spaceship was found there; select one ship, and nothing that it would hit";
        let Some(Target::ShipIn(area)) = target else {
            return Ok(self.set_following(target.map(|_| Following::Everything(None))));
        };
        let (ship, options) = (self.excerpt(Some(&area)), self.shared.config.options);
        let (area, generation) = (ship.pattern.bounding_box().ok_or_else(no_cells)?, ship.generation.clone());
        let request =
            identify::Request { generations: Some(Velocity::WATCHED_GENERATIONS.into()), period: None };
        let begin = move || request.begin(ship, options);
        let task = Task::run(self.shared.has_threads, begin, move |ending, _| {
            let velocity = ending.outcome.as_ref().and_then(Velocity::of).ok_or_else(|| error(NO_SHIP))?;
            let (area, generation) = (area.clone(), generation.clone());
            Ok(TaskOutput::Follow(Trajectory { area, generation, velocity }))
        });
        self.start_task(Activity::Identifying, task);
        Ok(Response::Done)
    }

    /// Works on all that a frame shows, and says how soon there is more to do.
    pub(super) fn draw(&mut self) -> Option<Duration> {
        [self.draw_frame(), self.fill_graph(), self.recolour()].into_iter().flatten().min()
    }

    /// Draws a frame if one is wanted, or says how soon one is.
    fn draw_frame(&mut self) -> Option<Duration> {
        let (viewport, start) = (&self.viewport, self.now());
        let is_wanted = (viewport.is_stale || viewport.is_behind) && !self.run.hides_frames(start);
        if !is_wanted || viewport.awaits_interface || viewport.camera.width.min(viewport.camera.height) == 0 {
            return None;
        }
        if self.run.is_at_full_load() && !viewport.is_stale && start < viewport.next_frame {
            return Some(viewport.next_frame - start);
        }
        self.count();
        let (population, bounds) = self.statistics();
        // The camera follows the live cells, and not their trail.
        self.aim(if self.world.rule().has_marks() { self.world.bounding_box() } else { bounds.clone() });
        let (viewport, world) = (&mut self.viewport, &self.world);
        let frame = Frame {
            last_request: self.last_request,
            fits: viewport.fits,
            camera: viewport.camera.clone(),
            pixels: viewport.renderer.render(world, &viewport.camera).pixels.into_flattened(),
            generation: world.generation().clone(),
            population,
            bounds,
            speed: if self.run.is_moving() { viewport.speed(start, world.generation()) } else { 0.0 },
            engine: world.engine().to_string(),
            populations: self.history.populations.points_from(float(&self.history.span().first)),
        };
        self.events.push(Event::Frame(frame.into()));
        // At least half of the time is the engine's.
        viewport.next_frame = start + (FRAME * 3 / 4).max(2 * (self.shared.clock)().saturating_sub(start));
        (viewport.awaits_interface, viewport.is_stale, viewport.is_behind) = (true, false, false);
        // The period detector may have work now that it has seen the population.
        Some(Duration::ZERO)
    }

    fn show(&mut self, area: Option<Rect>) {
        let viewport = &mut self.viewport;
        viewport.camera = viewport.fitting(area.as_ref());
        (viewport.fitted, viewport.fits, viewport.is_stale) = (area, viewport.fits + 1, true);
    }

    fn aim(&mut self, bounds: Option<Rect>) {
        let Viewport { following, camera, renderer, .. } = &mut self.viewport;
        let (generation, space) = (self.world.generation(), self.world.space());
        match (following, &bounds) {
            (Some(Following::Ship(trajectory) | Following::Everything(Some(trajectory))), _) => {
                trajectory.aim(camera, generation, space);
            }
            (Some(Following::Everything(trajectory)), Some(bounds)) => {
                let zoom = camera.zoom;
                camera.fit_under_title(bounds, &renderer.style);
                camera.zoom = camera.zoom.min(zoom);
                camera.centre_on(bounds);
                let proof = self.detector.proof().filter(|proof| proof.verdict.is_spaceship);
                let outcome = proof.map(|proof| &proof.outcome).filter(|it| it.since() <= generation);
                let (area, generation) = (bounds.clone(), generation.clone());
                *trajectory =
                    outcome.and_then(Velocity::of).map(|velocity| Trajectory { area, generation, velocity });
            }
            _ => return,
        }
        camera.pan([0.0, f64::from(renderer.style.title_height()) / 2.0]);
    }
}
