//! Saying what a pattern is.

use lifelab_engines::World;
use lifelab_model::{Monitor, Space};
use num_bigint::BigUint;

use super::{
    Growth, Measures, Object, Outcome, Separation,
    objects::{Catalogue, orbit_of},
    parts::{LONGEST_PERIOD, Limits, Physics},
    remains::has_distant_clusters,
};

/// What a pattern is, or ends as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// No cells.
    Nothing,
    /// It never changes.
    StillLife,
    /// It recurs in place.
    Oscillator,
    /// It recurs elsewhere.
    Spaceship,
    /// Several of those, which lie apart or fly apart.
    SeparateObjects,
    /// It seems to stay in place and grow steadily.
    Gun,
    /// It seems to move and grow steadily.
    Puffer,
    /// It seems to grow steadily, but no one source was found.
    LinearGrowth,
    /// It seems to grow with the square of time.
    QuadraticGrowth,
    /// None of those, as far as it was run.
    Unknown,
}

impl Kind {
    /// Its name in plain words.
    pub fn name(self) -> &'static str {
        match self {
            Self::Nothing => "nothing",
            Self::StillLife => "still life",
            Self::Oscillator => "oscillator",
            Self::Spaceship => "spaceship",
            Self::SeparateObjects => "separate objects",
            Self::Gun => "gun",
            Self::Puffer => "puffer",
            Self::LinearGrowth => "linear growth",
            Self::QuadraticGrowth => "quadratic growth",
            Self::Unknown => "unknown",
        }
    }
}

/// All that is known of a pattern's final behaviour.
///
/// ```
/// use lifelab_model::{Budget, Progress};
/// use lifelab_engines::Options;
/// use lifelab_analysis::{Identity, Kind, Watch};
/// use lifelab_formats::library;
///
/// let gun = library::find("gosper-glider-gun").unwrap().document().snapshot;
/// let mut watch = Watch::new(gun, Options::default(), 1000u32.into())?;
/// while watch.advance(Budget::UNLIMITED)? == Progress::BudgetSpent {}
/// let growth = watch.growth();
/// let (world, outcome) = watch.finish();
/// let identity = Identity::new(&world, outcome, growth);
/// assert_eq!((identity.kind, identity.period), (Kind::Gun, Some(30)));
/// # Ok::<(), lifelab_engines::WorldError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Identity {
    /// What it ends as.
    pub kind: Kind,
    /// The generation from which it is that, if this is proved.
    pub since: Option<BigUint>,
    /// The period of the whole, or of the source of its growth.
    pub period: Option<u64>,
    /// How far right and down that moves in a period.
    pub displacement: Option<(i64, i64)>,
    /// The whole as one object, if it recurs on the plane with a period of up to 16,384.
    pub whole: Option<Object>,
    /// The figures of that object.
    pub measures: Option<Measures>,
    /// What it consists of, if its final behaviour is proved.
    pub contents: Option<Separation>,
    /// How it seems to grow.
    pub growth: Option<Growth>,
}

impl Identity {
    /// The most cells, over all its phases, of an object that is measured.
    const MOST_CELLS: u64 = 1 << 22;

    /// Sums up what a [`Watch`](super::Watch) ended with.
    pub fn new(world: &World, outcome: Option<Outcome>, growth: Option<Growth>) -> Self {
        Self::within(world, outcome, growth, Limits::of(world, &()))
    }

    /// As [`Self::new`], which may take seconds, unless `monitor` cancels it.
    pub fn new_with(
        world: &World,
        outcome: Option<Outcome>,
        growth: Option<Growth>,
        monitor: &dyn Monitor,
    ) -> Option<Self> {
        let limits = Limits::of(world, monitor);
        Some(Self::within(world, outcome, growth, limits)).filter(|_| !limits.is_cancelled())
    }

    fn within(world: &World, outcome: Option<Outcome>, growth: Option<Growth>, limits: Limits) -> Self {
        let word = |distance| i64::try_from(distance).unwrap_or(i64::MAX);
        let (kind, period, displacement) = match (&outcome, &growth) {
            (Some(Outcome::Extinct { .. }), _) => (Kind::Nothing, None, None),
            (Some(Outcome::Still { .. }), _) => (Kind::StillLife, Some(1), Some((0, 0))),
            (Some(Outcome::Periodic { period, .. }), _) => (Kind::Oscillator, Some(*period), Some((0, 0))),
            (Some(Outcome::Moving { period, dx, dy, .. }), _) => {
                (Kind::Spaceship, Some(*period), Some((word(dx), word(dy))))
            }
            (Some(Outcome::Settled { .. }), _) => (Kind::SeparateObjects, None, None),
            (None, Some(Growth { period, cells, source, .. })) => {
                let kind = match source {
                    Some((0, 0)) => Kind::Gun,
                    Some(_) => Kind::Puffer,
                    None if cells.is_some() => Kind::LinearGrowth,
                    None => Kind::QuadraticGrowth,
                };
                (kind, Some(*period), *source)
            }
            (None, None) => (Kind::Unknown, None, None),
        };
        let since = outcome.as_ref().map(|outcome| outcome.since().clone());
        let (contents, is_scattered) = outcome.map(|outcome| outcome.contents(world, limits)).unzip();
        let mut identity =
            Self { kind, since, period, displacement, whole: None, measures: None, contents, growth };
        identity.look_closer(world, is_scattered == Some(true), limits);
        identity
    }

    fn look_closer(&mut self, world: &World, is_scattered: bool, limits: Limits) -> Option<()> {
        match &self.contents.as_ref().filter(|_| *world.space() == Space::PLANE)?.objects[..] {
            // A ship that leaves a History trail never repeats as a whole.
            [ship @ Object { count: 1, .. }] if self.kind == Kind::SeparateObjects && ship.moves() => {
                (self.kind, self.period, self.displacement) =
                    (Kind::Spaceship, Some(ship.period), Some((ship.dx, ship.dy)));
            }
            [] if self.contents.as_ref()?.is_skipped => {
                if has_distant_clusters(world, self.period?, self.displacement?.into(), limits) {
                    self.kind = Kind::SeparateObjects;
                }
            }
            [] | [Object { count: 1, .. }] => {}
            // Objects that touch the same cells, as a bi-block's do, are known as one.
            _ if is_scattered => self.kind = Kind::SeparateObjects,
            _ => {}
        }
        let period = self.period.filter(|&period| period <= LONGEST_PERIOD as u64)?;
        let population = u64::try_from(world.population()).ok()?;
        limits
            .check_room(population)
            .ok()
            .filter(|()| population.saturating_mul(period) <= Self::MOST_CELLS)?;
        let snapshot = world.snapshot();
        let (physics, orbit) = (Physics::of(&snapshot), orbit_of(&snapshot, period, limits)?);
        self.whole =
            Some(Object { count: 1, ..Catalogue::within(world.rule(), limits).describe(&physics, &orbit) });
        self.measures = Measures::of(&physics, &orbit, limits);
        Some(())
    }
}
