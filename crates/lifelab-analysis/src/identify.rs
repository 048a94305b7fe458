//! Saying what a pattern is.

use lifelab_engines::World;
use lifelab_jobs::JobError;
use lifelab_model::{Monitor, Space};
use num_bigint::BigUint;

use super::{
    Growth, Measures, Object, Outcome, Separation, Trend,
    objects::{Catalogue, orbit_of},
    parts::{Automaton, LONGEST_PERIOD, Limits, Recurrence},
    remains::distant_clusters,
};

lifelab_model::named_enum! {
    /// What a pattern is, or ends as.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub enum Kind {
        /// No cells.
        Nothing = "nothing",
        /// It never changes.
        StillLife = "still life",
        /// It recurs in place.
        Oscillator = "oscillator",
        /// It recurs elsewhere.
        Spaceship = "spaceship",
        /// Several of those, which lie apart or fly apart.
        SeparateObjects = "separate objects",
        /// It stays in place and grows steadily. Unless [`Identity::since`] is given, it only seems to, as do the next five.
        Gun = "gun",
        /// It moves, and leaves still lifes or oscillators behind.
        Puffer = "puffer",
        /// It moves, and makes nothing but spaceships.
        Rake = "rake",
        /// It moves, and draws out one object that gets ever longer.
        Wickstretcher = "wickstretcher",
        /// It grows steadily, but no one source was found.
        LinearGrowth = "linear growth",
        /// It grows with the square of time.
        QuadraticGrowth = "quadratic growth",
        /// It seems to make copies of itself again and again.
        Replicator = "replicator",
        /// None of those, as far as it was run.
        #[default]
        Unknown = "unknown",
    }
}

impl Growth {
    /// The kind of pattern that grows like this.
    pub fn kind(&self) -> Kind {
        match self.source {
            Some((0, 0)) => Kind::Gun,
            Some(_) if self.products.is_empty() => Kind::Wickstretcher,
            Some(_) if self.products.iter().all(Object::moves) => Kind::Rake,
            Some(_) => Kind::Puffer,
            None if self.cells.is_some() => Kind::LinearGrowth,
            None => Kind::QuadraticGrowth,
        }
    }
}

impl Trend {
    /// The kind of pattern that this suggests, where no exact law is known.
    pub fn kind(&self) -> Kind {
        match self.exponent {
            _ if !self.is_steady => Kind::Unknown,
            0.9..1.1 => Kind::LinearGrowth,
            1.65..2.25 => Kind::QuadraticGrowth,
            _ => Kind::Unknown,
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
#[derive(Clone, Debug, Default)]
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

    /// Sums up what a [`Watch`](super::Watch) ended with. The kind is unknown if the cap on memory prevents that.
    pub fn new(world: &World, outcome: Option<Outcome>, growth: Option<Growth>) -> Self {
        Self::new_with(world, outcome, growth, &()).unwrap_or_default()
    }

    /// As [`Self::new`], which may take seconds. It fails if `monitor` cancels it, or if there is too little memory to
    /// tell one object from several.
    pub fn new_with(
        world: &World,
        outcome: Option<Outcome>,
        growth: Option<Growth>,
        monitor: &dyn Monitor,
    ) -> Result<Self, JobError> {
        let Some(outcome) = outcome else { return Ok(growth.map(Self::growing).unwrap_or_default()) };
        let (limits, is_on_plane) = (&Limits::of(world, monitor), *world.space() == Space::PLANE);
        let ((contents, is_scattered), mut whole) = (outcome.contents(world, limits), outcome.recurrence());
        let mut kind = match outcome {
            Outcome::Extinct { .. } => Kind::Nothing,
            Outcome::Still { .. } => Kind::StillLife,
            Outcome::Periodic { .. } => Kind::Oscillator,
            Outcome::Moving { .. } => Kind::Spaceship,
            Outcome::Settled { .. } => Kind::SeparateObjects,
            Outcome::Growing { since, growth } => {
                return Ok(Self { since: Some(since), ..Self::growing(growth) });
            }
        };
        match (&contents.objects[..], whole) {
            _ if !is_on_plane => {}
            // A ship that leaves a History trail never repeats as a whole.
            (&[Object { count: 1, period, dx, dy, .. }], None) if (dx, dy) != (0, 0) => {
                (kind, whole) = (Kind::Spaceship, Some(Recurrence { period, displacement: [dx, dy] }));
            }
            ([], Some(whole)) if contents.is_skipped => match distant_clusters(world, whole, limits) {
                Some(_) => kind = Kind::SeparateObjects,
                None => limits.shortage().map_or(Ok(()), Err)?,
            },
            ([] | [Object { count: 1, .. }], _) => {}
            // Objects that touch the same cells, as a bi-block's do, are known as one.
            _ if is_scattered => kind = Kind::SeparateObjects,
            _ => {}
        }
        let (period, displacement) = whole.map(|whole| (whole.period, whole.displacement.into())).unzip();
        let measured = period.filter(|_| is_on_plane).and_then(|period| Self::measure(world, period, limits));
        let ((whole, measures), since) = (measured.unzip(), Some(outcome.since().clone()));
        monitor.check()?;
        Ok(Self { kind, since, period, displacement, whole, measures, contents: Some(contents), growth })
    }

    fn growing(growth: Growth) -> Self {
        let (kind, period, displacement) = (growth.kind(), Some(growth.period), growth.source);
        Self { kind, period, displacement, growth: Some(growth), ..Self::default() }
    }

    /// A whole world as one object, and its figures, unless it is too large for that.
    fn measure(world: &World, period: u64, limits: &Limits) -> Option<(Object, Measures)> {
        let population = u64::try_from(world.population()).ok()?;
        let is_small =
            period <= LONGEST_PERIOD as u64 && population.saturating_mul(period) <= Self::MOST_CELLS;
        is_small.then(|| limits.make_room(population))??;
        let snapshot = world.snapshot();
        let (automaton, orbit) = (Automaton::of(&snapshot), orbit_of(&snapshot, period, limits)?);
        let whole = Object { count: 1, ..Catalogue::new(world.rule(), limits).describe(&automaton, &orbit) };
        Some((whole, Measures::of(&automaton, &orbit, limits)?))
    }
}
