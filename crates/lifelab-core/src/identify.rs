//! The `identify` operation: saying what a pattern is.

use std::num::NonZeroU64;

use serde::Serialize;

use crate::{
    BigUint, Error, Lattice, Monitor, Options, Rect, Rule, Snapshot, Space,
    analysis::{Effort, Identity, Kind, Measures, Outlook, Separation},
    objects::{self, GrowthReport},
    open::Start,
    request::request,
    run::{self, Ending, Run},
    serial::{Big, Pairs},
    verdict::DEFAULT_LIMIT,
    wording::{self, counted, fields, grouped},
};

/// The most generations that a large pattern is run for, unless the user asks for more.
const LONGEST_DEFAULT: u32 = 50_000_000;

request! {
    /// How long to look.
    pub struct Request {
        /// Run the pattern for at most N generations [default: 20 times the pattern's longer side, from 100,000 to
        /// 50,000,000]
        #[option(short, long, value_name = "N")]
        pub generations: Option<BigUint>,
        /// Only check whether the pattern is back after N generations, in place or moved
        #[option(long, value_name = "N", conflicts_with = "generations")]
        pub period: Option<NonZeroU64>,
    }
}

impl Request {
    /// The run whose ending [`Report::new`] takes, for a caller that works in slices.
    pub fn begin(&self, start: Snapshot, options: Options) -> Result<Run, Error> {
        crate::rules::refuse_chance(&start.rule, "identifying a pattern")?;
        if let Some(period) = self.period {
            return Run::of_period(start, period, options);
        }
        let generations = Some(self.generations.clone().unwrap_or_else(|| default_limit(&start)));
        Run::watched(start, &run::Request { generations, until_settled: true }, Effort::Thorough, options)
    }
}

/// A pattern that builds itself takes as long as its gliders need to cross it a few times.
fn default_limit(start: &Snapshot) -> BigUint {
    let bounds = start.pattern.bounding_box().filter(|_| start.space == Space::PLANE);
    let side = bounds.map_or_else(BigUint::default, |bounds| bounds.width.max(bounds.height));
    (side * 20u8).clamp(DEFAULT_LIMIT.into(), LONGEST_DEFAULT.into())
}

/// Runs a copy of a pattern, and says what it is.
pub fn identify(
    start: &Start,
    request: &Request,
    options: Options,
    monitor: &dyn Monitor,
) -> Result<Report, Error> {
    let cells = &start.document.snapshot;
    Report::new(cells, request.begin(cells.clone(), options)?.finish(monitor), start.origin.seed(), monitor)
}

/// What a pattern is.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs, reason = "docs/analysis.md describes the keys")]
pub struct Report {
    pub rule: String,
    pub seed: Option<u64>,
    pub kind: &'static str,
    pub becomes: Option<&'static str>,
    pub since: Option<Big<BigUint>>,
    pub period: Option<u64>,
    pub dx: Option<i64>,
    pub dy: Option<i64>,
    pub speed: Option<String>,
    pub apgcode: Option<String>,
    pub name: Option<&'static str>,
    pub population: Option<Range<u64>>,
    pub heat: Option<f64>,
    pub volatility: Option<f64>,
    pub symmetry: Option<String>,
    pub rules: Option<Range<String>>,
    pub objects: Option<Pairs<String, u64>>,
    pub other_cells: Option<u64>,
    pub growth: Option<GrowthReport>,
    pub growth_exponent: Option<f64>,
    /// The same in words: the `headline`, a blank line, and the `details` in two columns.
    #[serde(skip)]
    pub text: String,
    #[serde(skip)]
    pub headline: String,
    #[serde(skip)]
    pub details: Vec<(&'static str, String)>,
}

/// The two ends of a range, both included.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Range<T> {
    pub min: T,
    pub max: T,
}

impl Report {
    /// Sums up a run from `start`, which may be a random fill with this `seed`. If `monitor` has cancelled any of the
    /// work there is no report, since its answer could be false.
    pub fn new(
        start: &Snapshot,
        ending: Ending,
        seed: Option<u64>,
        monitor: &dyn Monitor,
    ) -> Result<Self, Error> {
        ending.check()?;
        let (steps, Ending { world, outcome, growth, trend, checks_period, .. }) = (ending.steps(), ending);
        let mut identity = Identity::new_with(&world, outcome, growth, monitor)?;
        let outlook = (identity.kind == Kind::Unknown && !checks_period)
            .then(|| Outlook::of(start, &world, trend, monitor));
        monitor.check()?;
        identity.kind = outlook.map_or(identity.kind, |outlook| outlook.kind);
        let Identity { kind, since, period, displacement, whole, measures, contents, growth } = &identity;
        let delay = since
            .as_ref()
            .filter(|&since| *since > start.generation && growth.is_none())
            .map(|since| since - &start.generation);
        let motion = period.zip(displacement.filter(|&by| by != (0, 0)));
        let ((dx, dy), measures) = (displacement.unzip(), measures.as_ref());
        let report = Self {
            rule: start.rule_string(),
            seed,
            kind: if delay.is_some() { "transient" } else { kind.name() },
            becomes: delay.as_ref().map(|_| kind.name()),
            since: since.clone().map(Big),
            period: *period,
            dx,
            dy,
            speed: motion.map(|(period, (dx, dy))| speed(&start.rule, period, dx, dy)),
            apgcode: whole.as_ref().map(|whole| whole.apgcode.clone()),
            name: identity.name(start),
            population: measures.map(|&Measures { population: [min, max], .. }| Range { min, max }),
            heat: measures.map(|measures| measures.heat),
            volatility: measures.and_then(|measures| measures.volatility),
            symmetry: measures.map(|measures| measures.symmetry.clone()),
            rules: measures.and_then(|measures| measures.rules.clone()).map(|[min, max]| Range { min, max }),
            objects: contents.as_ref().map(objects::counts),
            other_cells: contents.as_ref().map(|contents| contents.other_cells),
            growth: growth.as_ref().map(GrowthReport::new),
            growth_exponent: outlook.and_then(|outlook| outlook.trend).map(|trend| trend.exponent),
            text: String::new(),
            details: Vec::new(),
            headline: match outlook {
                Some(outlook) => {
                    measured(outlook, [start.pattern.bounding_box(), world.bounding_box()], steps)
                }
                None if *kind == Kind::Unknown => {
                    format!("It is not back after {}.", counted(steps, "generation"))
                }
                None => headline(&identity, &start.rule, delay),
            },
        };
        let details = report.details(&identity, &start.rule);
        let text = format!("{}\n\n{}", report.headline, fields(details.clone())).trim_end().to_owned() + "\n";
        Ok(Self { text, details, ..report })
    }

    /// Whether nothing was found within the limit on generations.
    pub fn is_unknown(&self) -> bool {
        self.kind == Kind::Unknown.name()
    }

    fn details(&self, identity: &Identity, rule: &Rule) -> Vec<(&'static str, String)> {
        let Identity { kind, displacement, contents, .. } = identity;
        let motion = displacement.map(|(dx, dy)| wording::displacement(&dx.into(), &dy.into()));
        let population = self.population.as_ref().map(|Range { min, max }| match min == max {
            true => grouped(min),
            false => format!("{} to {}", grouped(min), grouped(max)),
        });
        // A list of one object would only repeat the lines above it.
        let adds_something = |contents: &&Separation| match &contents.objects[..] {
            [only] if only.count == 1 && contents.other_cells == 0 => {
                self.becomes.is_some() || self.apgcode.is_none()
            }
            _ => *kind != Kind::Nothing,
        };
        let contents = contents.as_ref().filter(adds_something);
        let speed =
            self.speed.as_ref().zip(motion).map(|(speed, motion)| format!("{speed}: {motion} a period"));
        let rules =
            |Range { min, max }: &Range<String>| format!("the same in every rule from {min} to {max}");
        let volatility = |share| format!("{share:.2} of its cells change at some time");
        let lines = [
            ("Name", self.name.map(str::to_owned)),
            ("Apgcode", self.apgcode.clone()),
            ("Period", self.period.map(grouped)),
            ("Speed", speed),
            ("Population", population),
            ("Heat", self.heat.map(|heat| format!("{heat:.2} cells change in an average generation"))),
            ("Volatility", self.volatility.map(volatility)),
            ("Symmetry", self.symmetry.clone()),
            ("Rules", self.rules.as_ref().map(rules)),
            ("Objects", contents.map(|contents| objects::list(contents, rule, self.period.is_none()))),
        ];
        lines.into_iter().filter_map(|(label, value)| Some((label, value?))).collect()
    }
}

/// What was measured in so many `steps` of a pattern that has no outcome or law. `bounds` are the first and the last.
fn measured(
    Outlook { kind, trend, replication }: Outlook,
    bounds: [Option<Rect>; 2],
    length: BigUint,
) -> String {
    let steps = counted(&length, "generation");
    let mut sentences = vec![match (kind, replication) {
        (_, Some((time, copies))) => {
            format!(
                "It seems to be a replicator: after {} it is {copies} copies of itself.",
                counted(time, "generation")
            )
        }
        (Kind::Unknown, _) => format!("No repeat, settled state or steady growth was found in {steps}."),
        (Kind::LinearGrowth | Kind::QuadraticGrowth, _) => {
            format!("It seems to show {}, but no exact law was found in {steps}.", kind.name())
        }
        _ => format!("It seems to be a {}, but no period was found in {steps}.", kind.name()),
    }];
    if let [Some(first), Some(last)] = bounds
        && (last.width > &first.width * 2u8 || last.height > &first.height * 2u8)
    {
        let [first, last] =
            [first, last].map(|bounds| format!("{}×{}", grouped(bounds.width), grouped(bounds.height)));
        sentences.push(format!("It has spread from {first} to {last} cells."));
    }
    sentences.extend(trend.map(|trend| match length == trend.generations.into() {
        true => format!("Its {}.", objects::trend(&trend)),
        false => format!(
            "In a longer run of {}, its {}.",
            counted(trend.generations, "generation"),
            objects::trend(&trend)
        ),
    }));
    sentences.join(" ")
}

/// The first sentence about a pattern that took `delay` generations to become what it is.
fn headline(
    Identity { kind, since, contents, growth, .. }: &Identity,
    rule: &Rule,
    delay: Option<BigUint>,
) -> String {
    let mut what = match kind {
        Kind::Oscillator => "an oscillator".to_owned(),
        Kind::SeparateObjects => "several separate objects".to_owned(),
        kind => format!("a {}", kind.name()),
    };
    // Without a list of its objects, one cannot be told from several.
    if contents.as_ref().is_some_and(|contents| contents.is_skipped) {
        what += ", or several objects that repeat together";
    }
    match (kind, delay.map(|delay| counted(delay, "generation")), growth) {
        (_, _, Some(growth)) => format!(
            "It {} {}.",
            if since.is_some() { "is" } else { "seems to be" },
            objects::growth(growth, rule)
        ),
        (Kind::Nothing, None, _) => "It has no cells.".to_owned(),
        (Kind::Nothing, Some(delay), _) => format!("It dies out after {delay}."),
        (_, None, _) => format!("It is {what}."),
        (_, Some(delay), _) => format!("After {delay} it becomes {what}."),
    }
}

/// `c/4 diagonal`, `2c/7 orthogonal`, `(2,1)c/6 oblique`. On hexagons, orthogonal is from a cell to its
/// neighbour. Triangles have no such custom, so their columns and rows are given.
fn speed(rule: &Rule, period: u64, dx: i64, dy: i64) -> String {
    let is_hexagonal = rule.lattice() == Lattice::Hexagonal;
    let mut steps = [dx, dy, if is_hexagonal { dx - dy } else { 0 }].map(i64::unsigned_abs);
    steps.sort_unstable();
    let (far, near) = if is_hexagonal { (steps[1], steps[0]) } else { (steps[2], steps[1]) };
    let direction = match near {
        _ if rule.lattice() == Lattice::Triangular => {
            return format!("({},{})c/{period}", dx.abs(), dy.abs());
        }
        0 => "orthogonal",
        _ if near == far => "diagonal",
        _ => return format!("({far},{near})c/{period} oblique"),
    };
    let common = num_integer::gcd(far, period);
    let unless_one = |prefix, number| if number == 1 { String::new() } else { format!("{prefix}{number}") };
    format!("{}c{} {direction}", unless_one("", far / common), unless_one("/", period / common))
}
