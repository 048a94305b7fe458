//! The `explore` operation: searching the birth/survival rules for those with spaceships and oscillators.

mod plot;
mod report;

use std::{collections::HashSet, sync::LazyLock, time::Instant};

pub use report::{Report, RuleReport};

use crate::{
    Error, Lattice, Monitor, Options,
    analysis::{
        JobError,
        explore::{Candidate, Class, Exploration, rank},
    },
    memory, open,
    request::request,
    rule::{CountedRule, NAMED_RULES},
};

static NAMED: LazyLock<HashSet<CountedRule>> = LazyLock::new(|| {
    NAMED_RULES.iter().filter_map(|named| CountedRule::of(&named.rule.parse().ok()?)).collect()
});

request! {
    /// Which rules to search, and how thoroughly.
    pub struct Request {
        /// The shape of the cells
        #[option(long, value_name = "SHAPE")]
        pub lattice: Lattice = "square",
        /// How many rules to pick at random, or `all`. The default covers all rules for squares and hexagons; triangles
        /// have 33,554,432
        #[option(long, value_name = "N")]
        pub sample: u64 = "131,072",
        /// How many of the most promising rules the second pass takes; 0 skips that pass
        #[option(long, value_name = "N")]
        pub shortlist: u64 = "2,000",
        /// How many soups the second pass runs for each rule
        #[option(long, value_name = "N")]
        pub soups: u64 = "32",
        /// How many smaller soups it also tries for each rule, to find rare spaceships [default: 1,024; 16,384 for hexagons]
        #[option(long, value_name = "N")]
        pub sift: Option<u64>,
        /// How many of the best rules to report
        #[option(long, value_name = "N")]
        pub top: u64 = "20",
        /// The same seed gives the same sample and soups on every machine [default: a random one, which is reported]
        #[option(long, value_name = "N")]
        pub seed: Option<u64>,
    }
}

/// Makes both passes.
pub fn explore(request: &Request, options: Options, monitor: &dyn Monitor) -> Result<Report, Error> {
    let mut search = request.begin(options)?;
    search.first_pass(monitor, |_| Ok::<_, Error>(()))?;
    search.finish(monitor)
}

/// A search of rules, with what it has found so far.
pub struct Search {
    /// Its rules and soups.
    pub exploration: Exploration,
    shortlist: usize,
    top: usize,
    options: Options,
    /// How many rules are of each class.
    classes: [u64; Class::ALL.len()],
    /// The rules that may yet be ranked.
    ranking: Vec<Candidate>,
    /// The other rules that have names.
    unranked: Vec<Candidate>,
    first_pass_seconds: f64,
}

impl Request {
    /// Checks the request.
    pub fn begin(&self, options: Options) -> Result<Search, Error> {
        let Self { lattice, sample, soups, .. } = *self;
        if sample == 0 {
            return Err(Error::usage("the sample must be a number of rules from 1 up, or all of them", None));
        }
        // On hexagons, every spaceship is rare.
        let sifted = self.sift.unwrap_or(if lattice == Lattice::Hexagonal { 16_384 } else { 1024 });
        let exploration = Exploration { lattice, sample, seed: open::seed(self.seed)?, soups, sifted };
        let [shortlist, top] =
            [self.shortlist, self.top].map(|count| count.min(exploration.rules()) as usize);
        let (classes, ranking, unranked, first_pass_seconds) = Default::default();
        Ok(Search { exploration, shortlist, top, options, classes, ranking, unranked, first_pass_seconds })
    }
}

impl Search {
    /// Measures and classifies every rule of the sample, and gives each to `deliver` in a fixed order.
    pub fn first_pass<E: From<JobError> + Send>(
        &mut self,
        monitor: &dyn Monitor,
        mut deliver: impl FnMut(&Candidate) -> Result<(), E> + Send,
    ) -> Result<(), E> {
        let (exploration, clock) = (self.exploration, Instant::now());
        exploration.first_pass(self.options, monitor, |candidates| {
            candidates.into_iter().try_for_each(|candidate| {
                deliver(&candidate)?;
                Ok::<_, E>(self.add(candidate)?)
            })
        })?;
        self.first_pass_seconds = clock.elapsed().as_secs_f64();
        Ok(())
    }

    /// How many rules the first pass has measured.
    pub fn measured(&self) -> u64 {
        self.classes.iter().sum()
    }

    fn add(&mut self, candidate: Candidate) -> Result<(), JobError> {
        self.classes[candidate.measures.class() as usize] += 1;
        if !candidate.is_promising() {
            self.unranked.extend(Some(candidate).filter(is_named));
            return Ok(());
        }
        if self.ranking.len() == self.ranking.capacity() {
            self.drop_hopeless();
            // Room for half as many again, and for the keys that sort them.
            let more = self.ranking.len() / 2 + 1024;
            memory::reserve((3 * more * size_of::<Candidate>()) as u64)?;
            self.ranking.reserve_exact(more);
        }
        self.ranking.push(candidate);
        Ok(())
    }

    /// Sorts the ranking, and drops the rules that can no longer appear in the report. A sample may have millions.
    fn drop_hopeless(&mut self) {
        rank(&mut self.ranking);
        let beyond_shortlist = self.shortlist.min(self.ranking.len())..;
        self.ranking.extract_if(beyond_shortlist, |rule| !rule.is_ranked() && !is_named(rule)).for_each(drop);
    }

    /// Looks for objects in the most promising rules, and ranks the rules.
    pub fn finish(mut self, monitor: &dyn Monitor) -> Result<Report, Error> {
        self.drop_hopeless();
        let length = self.shortlist.min(self.ranking.len());
        let shortlist = &mut self.ranking[..length];
        self.exploration.second_pass(shortlist, self.options, monitor)?;
        let searched = shortlist.iter().filter(|candidate| candidate.finds.is_some()).count() as u64;
        rank(shortlist);
        self.unranked
            .extend(self.ranking.extract_if(.., |candidate| !candidate.is_ranked()).filter(is_named));

        let ranked = || (1..).map(Some).zip(&self.ranking);
        let all = ranked().chain(self.unranked.iter().map(|candidate| (None, candidate)));
        let named = all.filter(|(_, candidate)| candidate.rule.rule().name().is_some());
        let Exploration { lattice, seed, soups, sifted, .. } = self.exploration;
        Ok(Report {
            lattice: lattice.name(),
            seed,
            rules: self.measured(),
            classes: Class::ALL.into_iter().map(Class::name).zip(self.classes).collect(),
            searched,
            soups,
            sifted,
            ranking: ranked().take(self.top).map(RuleReport::new).collect(),
            named: named.map(RuleReport::new).collect(),
            interrupted: monitor.is_cancelled(),
            first_pass_seconds: self.first_pass_seconds,
        })
    }
}

fn is_named(candidate: &Candidate) -> bool {
    NAMED.contains(&candidate.rule)
}
