//! The `bench` operation: timing engines and people's own programs against each other on the same starts.
//!
//! [`tables`] gives the same [`Results`] for times that were measured elsewhere.

mod engines;
mod programs;
mod report;
pub mod tables;
pub mod text;
mod wording;

use std::time::Instant;

pub use engines::EngineChoice;
pub use report::{MethodReport, Results};

pub use wording::{digits, sentence};

use crate::{
    BigUint, Error, ErrorKind, Monitor, Notice, Options, Remedy, Snapshot, WithNotices,
    analysis::timing::{Measurement, Method, Size, Starts, Timer, TimerError, Timings},
    lists::List,
    memory,
    open::{self, Origin, Source},
    pattern::Fill,
    program::{self, Program},
    request::request,
    rules::refuse_chance,
    serial::Big,
    wording::{counted, grid, rule},
};

const MOST_REPLICATES: u64 = 1_000_000;

/// As many as a table of timings may have.
const MOST_SIZES: usize = 1000;

request! {
    /// What to time.
    pub struct Request {
        /// A pattern, or the random fill of the first replicate. Each later replicate takes the next seed.
        #[serde(flatten)]
        pub start: open::Request,
        /// The engines, as in loop,shifted,dense. A name such as dense:words also chooses an instruction set. Speed-ups
        /// are relative to the first engine [default: loop,shifted,matrix,sparse,dense; on the plane sparse,tiles,hashlife;
        /// with a program, auto]
        #[option(long, alias = "engine", value_name = "NAMES", value_delimiter = ',')]
        pub engines: Vec<EngineChoice>,
        /// The size of the grid, or several, as in 16,32,64 or 100..500:100 [default: the file's; 30 for random fills]
        #[option(long = "size", alias = "sizes", value_name = "LIST")]
        pub sizes: Vec<List<(u64, u64)>>,
        /// The programs to time beside the engines.
        #[serde(flatten)]
        pub run: program::Request,
        /// The generations in each run [default: 10, or 1 if a program's command has no {generations}]
        #[option(short, long, value_name = "N")]
        pub generations: Option<BigUint>,
        /// How many times to time each engine at each size
        #[option(short = 'n', long, alias = "runs", value_name = "N")]
        pub replicates: u64 = "40",
    }
}

/// Times the `functions`, the programs and the engines.
pub fn bench(
    request: &Request,
    functions: &[&dyn Program],
    options: Options,
    monitor: &dyn Monitor,
) -> WithNotices<Results> {
    let (mut benchmark, notices) = request.begin(functions.len(), options)?;
    benchmark.run(functions, monitor, |_, _, _, _| Ok::<_, Error>(()))?;
    Ok((benchmark.results, notices))
}

/// A benchmark that is ready to run.
pub struct Benchmark {
    /// One for each size, from the smallest.
    pub workloads: Vec<Workload>,
    /// The replicates that are complete, even after a failure or a cancellation.
    pub results: Results,
    /// The steps in each run.
    pub generations: BigUint,
    methods: Vec<Method>,
    programs: program::Request,
    replicates: u64,
    options: Options,
}

/// The starts of one size.
pub struct Workload {
    /// The start of each replicate.
    pub starts: Starts,
    /// The width and height of the grid, or of a random fill on the plane.
    pub size: Option<(u64, u64)>,
    /// The rule and the grid, with no cells.
    pub grid: Snapshot,
    /// Where the first start came from.
    pub origin: Origin,
}

impl Request {
    /// Checks the request, opens its starts and chooses its engines. The caller has so many `functions` to time as well.
    pub fn begin(&self, functions: usize, options: Options) -> WithNotices<Benchmark> {
        let usual = if self.run.passes_generations() { 10u8 } else { 1 };
        let (generations, replicates) = (self.generations.clone().unwrap_or(usual.into()), self.replicates);
        if generations == BigUint::ZERO || !(1..=MOST_REPLICATES).contains(&replicates) {
            let cause = "a benchmark needs at least 1 generation, and from 1 to 1,000,000 replicates";
            return Err(Error::usage(cause, None));
        }
        let mut notices = Vec::new();
        let workloads = self.workloads(options, &mut notices)?;
        let grids: Vec<_> = workloads.iter().map(|workload| &workload.grid).collect();
        let has_programs = functions > 0 || !self.run.programs.is_empty();
        for grid in grids.iter().filter(|_| has_programs) {
            refuse_chance(&grid.rule, "timing a program")?;
            if grid.space.size().is_none() || generations.bits() > 63 {
                let cause = "a program is timed on a finite grid, for fewer than 2^63 generations";
                return Err(Error::usage(cause, Some(Remedy::OtherGrid)));
            }
        }
        let automatic = [EngineChoice(Default::default(), None)];
        let engines = if has_programs && self.engines.is_empty() { &automatic[..] } else { &self.engines };
        let methods = engines::methods(engines, &grids, options, &mut notices)?;
        let mut subtitle = format!("{}, {}", rule(&grids[0].rule), counted(&generations, "generation"));
        if let [only] = grids[..] {
            subtitle += &format!(", {}", grid(&only.space));
        }
        let results = Results {
            timings: Timings { size_name: "cells".to_owned(), cases: Vec::new() },
            setups: Timings::default(),
            seed: workloads[0].starts.seed(0),
            generations: Some(Big(generations.clone())),
            rules: grids.iter().map(|grid| grid.rule_string()).collect(),
            subtitle,
        };
        let programs = self.run.clone();
        Ok((Benchmark { workloads, results, generations, methods, programs, replicates, options }, notices))
    }

    fn workloads(&self, options: Options, notices: &mut Vec<Notice>) -> Result<Vec<Workload>, Error> {
        let mut sizes: Vec<_> = List::joined(&self.sizes).into_iter().map(Some).collect();
        sizes.resize(sizes.len().max(1), self.start.size);
        sizes.sort_by_key(|size| size.map(|(width, height)| (u128::from(width) * u128::from(height), width)));
        sizes.dedup();
        if sizes.len() > MOST_SIZES {
            return Err(Error::usage("a benchmark has at most 1,000 sizes", Some(Remedy::LargerSteps)));
        }
        if sizes.len() > 1 && matches!(self.start.source, Source::Stdin) {
            let cause = "standard input can be read for one size only, so save the start to a file";
            return Err(Error::usage(cause, None));
        }
        let seed =
            matches!(self.start.source, Source::Random).then(|| open::seed(self.start.seed)).transpose()?;
        let workload = |size| {
            let (workload, own_notices) =
                Workload::new(open::Request { size, ..self.start.clone() }, seed, options)?;
            notices.retain(|notice| !own_notices.contains(notice));
            notices.extend(own_notices);
            Ok(workload)
        };
        // The largest is the likeliest to be refused.
        let mut workloads = sizes.into_iter().rev().map(workload).collect::<Result<Vec<_>, Error>>()?;
        workloads.reverse();
        Ok(workloads)
    }
}

impl Workload {
    /// Random fills from this seed upward, or else the pattern that `request` names.
    fn new(mut request: open::Request, seed: Option<u64>, options: Options) -> WithNotices<Self> {
        let mut fills = None;
        if let Some(seed) = seed {
            let named = request.overrides()?.rule.and_then(|spec| spec.space).unwrap_or_default();
            let side = |named: Option<u64>| named.unwrap_or(Starts::USUAL_SIDE);
            let size = *request.size.get_or_insert((side(named.width()), side(named.height())));
            let amount = *request.random.get_or_insert(Starts::usual_amount(size));
            request.seed = Some(seed);
            fills = Some(Starts::Random(request.overrides()?, Fill { amount, seed }));
        }
        let open::Start { document, origin, notices, .. } = open::open(&request, options)?;
        let grid = Snapshot { pattern: Default::default(), ..document.snapshot.clone() };
        let size = if fills.is_some() { request.size } else { grid.space.size() };
        Ok((Self { starts: fills.unwrap_or(Starts::Same(document.snapshot)), size, grid, origin }, notices))
    }
}

impl Benchmark {
    /// Times the `functions`, the programs and the engines. `deliver` gets each measurement, with its workload, its
    /// replicate from 0 and its method's name.
    pub fn run<E: From<Error>>(
        &mut self,
        functions: &[&dyn Program],
        monitor: &dyn Monitor,
        mut deliver: impl FnMut(&Workload, u64, &str, Measurement) -> Result<(), E>,
    ) -> Result<(), E> {
        let (began, total) = (Instant::now(), self.replicates * self.workloads.len() as u64);
        let clock = || began.elapsed();
        let commands = self.programs.commands(&self.workloads[0].grid.clone().into(), monitor)?;
        let programs = Vec::from_iter(
            functions.iter().copied().chain(commands.iter().map(|command| command as &dyn Program)),
        );
        let names = distinct(
            programs
                .iter()
                .map(|program| program.name())
                .chain(self.methods.iter().map(|method| method.name.clone())),
        );
        for (index, workload) in (0..).zip(&self.workloads) {
            let mut timer = Timer::new(&self.methods, &self.generations, &clock, monitor);
            let size = workload.size.map(|(width, height)| Size::of_grid(width, height));
            for replicate in 0..self.replicates {
                // The times so far count toward the cap too, and small worlds do not check it.
                memory::reserve(0).map_err(Error::from)?;
                let start = workload
                    .starts
                    .get(replicate, memory::available(self.options.memory))
                    .map_err(Error::from)?;
                let own = programs::time(&programs, &start, &self.generations, replicate, self.options)?;
                let measurements = timer.replicate(&start).map_err(|error| match error {
                    TimerError::Cancelled => Error::Cancelled,
                    TimerError::World { name, error } => engines::failure(&name, error),
                    TimerError::Disagreement { .. } => {
                        self.results = Results::default();
                        let cause =
                            format!("{error}. This is a fault in lifelab; please report it, with the seed");
                        Error::new(ErrorKind::Input, cause, None)
                    }
                })?;
                for (name, measurement) in names.iter().zip(own.into_iter().chain(measurements)) {
                    self.results.timings.record(size.as_ref(), name, measurement.seconds);
                    self.results.setups.record(size.as_ref(), name, measurement.setup_seconds);
                    deliver(workload, replicate, name, measurement)?;
                }
                monitor.report(&(index * self.replicates + replicate + 1).into(), Some(&total.into()));
            }
        }
        Ok(())
    }
}

/// `names`, with a number after each that has come before. Timing one method twice shows how much the machine's own
/// timings vary.
fn distinct(names: impl Iterator<Item = String>) -> Vec<String> {
    let names = Vec::from_iter(names);
    let numbered = |(index, name): (usize, &String)| match names[..index]
        .iter()
        .filter(|other| *other == name)
        .count()
    {
        0 => name.clone(),
        earlier => format!("{name} #{}", earlier + 1),
    };
    names.iter().enumerate().map(numbered).collect()
}
