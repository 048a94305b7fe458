//! The `batch` operation: running many random fills to their end, under every combination of some settings.
//!
//! ```
//! use lifelab_core::{Options, batch::{self, Request}};
//!
//! let request = Request { rules: vec!["Life,HighLife".into()], replicates: 20, ..Request::default() };
//! let (report, _notices) = batch::batch(&request, Options::default(), &())?;
//! assert_eq!((&*report.conditions[1].parameters.rule, report.conditions[1].runs), ("B36/S23", 20));
//! # Ok::<(), lifelab_core::Error>(())
//! ```

mod plot;
mod report;
pub mod rows;
pub mod text;

use std::{collections::HashSet, path::PathBuf};

pub use report::{ConditionReport, Parameters, Report};

use crate::{
    Error, Monitor, Notice, Options, Remedy, Space, WithNotices,
    analysis::batch::{Batch, BatchError, CHECKPOINT, Condition, Run},
    journal::Journal,
    lists::List,
    memory, open,
    pattern::{Amount, Density, Fill},
    request::request,
    rule::{Chance, RuleSources, RuleSpec},
    rules::{self, ChanceRequest},
    start::{DEFAULT_AMOUNT, Edges, Overrides},
};

/// Each condition has a line in the report.
const MOST_CONDITIONS: usize = 100_000;

/// About what a condition takes, with its summary and its part of the report.
const CONDITION_BYTES: u64 = 2500;

request! {
    /// The settings to combine. An empty list stands for the default.
    pub struct Request {
        /// The sizes of the grid, as in 50, 20x10,40x20 or 10..50:10 [default: 12]
        #[option(long = "size", value_name = "LIST")]
        pub sizes: Vec<List<(u64, u64)>>,
        /// The exact numbers of live cells, as in 25,50, or densities, as in 30pct [default: 50]
        #[option(long = "random", value_name = "LIST")]
        pub amounts: Vec<List<Amount>>,
        /// A rule, a list of rules, or a range such as B3/S23..B368/S238. May be repeated [default: Life]
        #[option(long = "rule", value_name = "RULE")]
        pub rules: Vec<String>,
        /// A folder of Golly's .rule files. May be repeated
        #[option(long = "rules-folder", value_name = "FOLDER", value_parser = rules::folder)]
        pub rule_folders: Vec<PathBuf>,
        /// What lies beyond the edges. With `infinite`, the size is that of the random fill [default: wrap]
        #[option(long, value_name = "KINDS", value_delimiter = ',')]
        pub edges: Vec<Edges>,
        /// The chances that a cell is updated in a generation, as in 90pct or 80pct..100pct:2pct [default: 100pct]
        #[option(long = "update-chance", value_name = "LIST")]
        pub update_chances: Vec<List<Density>>,
        /// The chances that a cell is flipped after a generation, as in 0.1pct,1pct. Noise implies --exact [default: 0pct]
        #[option(long = "noise", value_name = "LIST")]
        pub noises: Vec<List<Density>>,
        /// How many runs to make under each condition
        #[option(short = 'n', long, alias = "runs", value_name = "N")]
        pub replicates: u64 = "100",
        /// The same seed gives the same runs on every machine [default: the checkpoint's seed, or a random one]
        #[option(long, value_name = "N")]
        pub seed: Option<u64>,
        /// Stop a run that has not ended by this generation. It counts as censored: its lifespan is unknown
        #[option(short = 'g', long = "generations", alias = "limit", value_name = "N")]
        pub limit: u64 = "100,000",
        /// Run every replicate for exactly the given generations, and do not look for its end
        #[option(long)]
        pub exact: bool,
        /// Save the runs in this file as they are made, and resume from the file if it exists
        #[option(long, value_name = "FILE")]
        pub checkpoint: Option<PathBuf>,
        /// Whether to record each run's population at every generation.
        #[serde(default)]
        pub series: bool,
    }
}

/// Makes the runs, and keeps only their summary.
pub fn batch(request: &Request, options: Options, monitor: &dyn Monitor) -> WithNotices<Report> {
    let (sweep, notices) = request.begin(options)?;
    Ok((sweep.finish(monitor, |_, _| (), |_, _, ()| Ok::<_, Error>(()))?, notices))
}

/// A batch that is ready to run.
pub struct Sweep {
    /// Its conditions and seed.
    pub batch: Batch,
    /// One for each condition.
    pub parameters: Vec<Parameters>,
    journal: Option<Journal>,
    options: Options,
}

impl Request {
    /// Checks the request, and opens its checkpoint.
    pub fn begin(&self, options: Options) -> WithNotices<Sweep> {
        let Self { replicates, limit, series, .. } = *self;
        // Tables can hold such numbers without rounding.
        let numbers = [(replicates, "number of replicates"), (limit, "limit on generations")];
        if let Some((_, name)) = numbers.iter().find(|(number, _)| !(1..=Fill::SEED_LIMIT).contains(number)) {
            return Err(Error::usage(format!("the {name} must be from 1 to 1e15"), None));
        }
        let sources = RuleSources { folders: self.rule_folders.clone(), embedded: None };
        let lists = self.rules.iter().map(|text| rules::list(text, &sources));
        let rules = lists.collect::<Result<Vec<_>, _>>()?.concat();
        let notices = rules.iter().filter_map(|spec| spec.warning).map(Notice::from).collect();
        let (conditions, parameters) = self.conditions(rules)?;
        let journal = self.checkpoint.as_deref().map(|path| Journal::open(path, &CHECKPOINT)).transpose()?;
        let seed = open::seed(self.seed.or_else(|| journal.as_ref()?.number("seed")))?;
        let batch = Batch { conditions, replicates, seed, limit, series };
        journal.iter().try_for_each(|journal| journal.check_settings(&batch.settings()))?;
        Ok((Sweep { batch, parameters, journal, options }, notices))
    }

    /// Every combination, once. A repeated one would only repeat its runs, and so make the intervals too narrow.
    fn conditions(&self, rules: Vec<RuleSpec>) -> Result<(Vec<Condition>, Vec<Parameters>), Error> {
        fn or_default<T>(values: Vec<T>) -> Vec<Option<T>> {
            if values.is_empty() { vec![None] } else { values.into_iter().map(Some).collect() }
        }
        let (rules, edges) = (or_default(rules), or_default(self.edges.clone()));
        let (sizes, amounts) =
            (or_default(List::joined(&self.sizes)), or_default(List::joined(&self.amounts)));
        let [updates, noises] =
            [&self.update_chances, &self.noises].map(|lists| or_default(List::joined(lists)));
        let lengths = [rules.len(), edges.len(), sizes.len(), updates.len(), noises.len()];
        let count = lengths.into_iter().fold(amounts.len(), usize::saturating_mul);
        if count > MOST_CONDITIONS {
            let cause = "a batch can have at most 100,000 combinations of rule, chance, grid and amount";
            return Err(Error::usage(cause, Some(Remedy::LargerSteps)));
        }
        memory::reserve(count as u64 * CONDITION_BYTES)?;
        let (mut all, mut seen) = ((Vec::new(), Vec::new()), HashSet::new());
        let chances = updates.iter().flat_map(|&update_chance| {
            noises.iter().map(move |&noise| ChanceRequest { update_chance, noise })
        });
        let with_chance = |(spec, chance): (&Option<RuleSpec>, ChanceRequest)| {
            let spec =
                spec.clone().unwrap_or(RuleSpec { rule: Default::default(), space: None, warning: None });
            let chance = Chance { seed: 0, ..chance.added_to(spec.rule.chance().unwrap_or_default()) };
            Ok(Some(RuleSpec { rule: spec.rule.with_chance(chance)?, ..spec }))
        };
        let pairs = rules.iter().flat_map(|spec| chances.clone().map(move |chance| (spec, chance)));
        let rules = pairs.map(with_chance).collect::<Result<Vec<_>, Error>>()?;
        // Conditions are only comparable if all run in the same way.
        let is_exact = self.exact
            || rules.iter().flatten().any(|spec| spec.rule.chance().is_some_and(|chance| chance.has_noise()));
        for rule in &rules {
            let named_grid = rule.as_ref().and_then(|spec| spec.space).filter(|&space| space != Space::PLANE);
            for (edges, size) in edges.iter().flat_map(|&edges| sizes.iter().map(move |&size| (edges, size)))
            {
                for amount in &amounts {
                    let overrides = Overrides { rule: rule.clone(), size, edges };
                    let mut condition = Condition::new(overrides, amount.unwrap_or(DEFAULT_AMOUNT))?;
                    condition.is_exact = is_exact;
                    let own = Parameters::of(&condition, named_grid.is_some());
                    if seen.insert((
                        own.rule.clone(),
                        own.chance.to_string(),
                        condition.size,
                        own.edges,
                        own.random.clone(),
                    )) {
                        all.extend([(condition, own)]);
                    }
                }
            }
        }
        Ok(all)
    }
}

impl Sweep {
    /// Makes the runs. `prepare` and `deliver` get them with the number of their condition, as in [`Batch::run`].
    pub fn finish<T: Send, E: From<BatchError> + Send>(
        mut self,
        monitor: &dyn Monitor,
        prepare: impl Fn(usize, &[Run]) -> T + Sync,
        deliver: impl FnMut(usize, &[Run], T) -> Result<(), E> + Send,
    ) -> Result<Report, E> {
        let summaries =
            self.batch.run_with(self.options, self.journal.as_mut(), monitor, prepare, deliver)?;
        Ok(Report::new(&self.batch, self.parameters, summaries))
    }
}
