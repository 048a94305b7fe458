//! What a benchmark has measured. All times are in seconds.

use serde::{Serialize, Serializer};

use super::wording::sentence;
use crate::{
    BigUint,
    analysis::timing::{Case, Comparison, Sample, Timings},
    plot::Figure,
    serial::{Big, Pairs},
};

/// The time of every run.
#[derive(Clone, Debug, Default)]
pub struct Results {
    /// The times of stepping.
    pub timings: Timings,
    /// The times of making each world first, if lifelab measured them.
    pub setups: Timings,
    pub(super) seed: Option<u64>,
    pub(super) generations: Option<Big<BigUint>>,
    /// The rule and grid of each case, if they are known.
    pub(super) rules: Vec<String>,
    pub(super) subtitle: String,
}

/// The summary of each method, and the test of every pair of methods.
#[derive(Clone, Debug, Serialize)]
struct Report<'a> {
    seed: Option<u64>,
    generations: Option<&'a Big<BigUint>>,
    cases: Vec<CaseReport<'a>>,
    slopes: Option<Pairs<&'a str, Option<f64>>>,
}

/// The methods at one size.
#[derive(Clone, Debug, Serialize)]
struct CaseReport<'a> {
    size: Option<f64>,
    rule: Option<&'a String>,
    methods: Vec<MethodReport<'a>>,
    tests: Vec<TestReport<'a>>,
    fastest: Option<&'a str>,
}

/// The times of one method at one size.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs, reason = "docs/classroom.md describes the keys")]
pub struct MethodReport<'a> {
    pub name: &'a str,
    pub runs: usize,
    pub minimum: f64,
    pub lower_quartile: f64,
    pub median: f64,
    pub mean: f64,
    pub upper_quartile: f64,
    pub maximum: f64,
    pub speed_up: Option<f64>,
    pub setup: Option<f64>,
}

/// Welch's test and the Mann-Whitney test of two methods.
#[derive(Clone, Debug, Serialize)]
struct TestReport<'a> {
    first: &'a str,
    second: &'a str,
    difference: f64,
    interval: Option<[f64; 2]>,
    t: Option<f64>,
    df: Option<f64>,
    p: Option<f64>,
    u: Option<f64>,
    u_p: Option<f64>,
    faster: Option<&'a str>,
    sentence: String,
}

/// The report is made only on request, since it tests every pair of methods.
impl Serialize for Results {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let cases = self.timings.cases.iter().enumerate().map(|(index, case)| CaseReport {
            size: case.size.as_ref().map(|size| size.value),
            rule: self.rules.get(index),
            methods: self.methods(index),
            tests: case.comparisons().map(test).collect(),
            fastest: case.winner().map(|winner| &*winner.method),
        });
        let slopes = self.timings.methods().into_iter().map(|method| (method, self.timings.growth(method)));
        let slopes = (self.timings.cases.len() > 1).then(|| slopes.collect());
        Report { seed: self.seed, generations: self.generations.as_ref(), cases: cases.collect(), slopes }
            .serialize(serializer)
    }
}

impl Results {
    /// The summary of each method in the case of this number.
    pub fn methods(&self, index: usize) -> Vec<MethodReport<'_>> {
        let (case, setups): (&Case, _) = (&self.timings.cases[index], self.setups.cases.get(index));
        let methods = case.samples.iter().map(|sample| {
            let [minimum, lower_quartile, median, upper_quartile, maximum] = sample.quantiles();
            let (name, runs, mean) = (&*sample.method, sample.seconds.len(), sample.mean());
            let (speed_up, setup) =
                (case.speed_up(sample), setups.and_then(|all| all.sample(name)).map(Sample::median));
            MethodReport {
                name,
                runs,
                minimum,
                lower_quartile,
                median,
                mean,
                upper_quartile,
                maximum,
                speed_up,
                setup,
            }
        });
        methods.collect()
    }

    /// Box plots or, for several sizes, a log-log plot.
    pub fn figure(&self) -> Figure {
        self.timings.figure(&self.subtitle)
    }
}

fn test(comparison: Comparison<'_>) -> TestReport<'_> {
    let Comparison { first, second, test, ranks } = comparison;
    TestReport {
        first: &first.method,
        second: &second.method,
        difference: first.mean() - second.mean(),
        interval: test.map(|test| test.interval),
        t: test.map(|test| test.t),
        df: test.map(|test| test.freedom),
        p: test.map(|test| test.p),
        u: ranks.map(|ranks| ranks.u),
        u_p: ranks.map(|ranks| ranks.p),
        faster: comparison.verdict().ok().map(|(faster, _)| &*faster.method),
        sentence: sentence(&comparison),
    }
}
