//! The report for programs. All times are in seconds.

use lifelab_core::{
    BigUint,
    analysis::timing::{Case, Comparison, Sample},
};
use serde_json::{Value, json};

use super::{Job, Results, report::sentence};
use crate::wording::integer;

/// `race` is what was run, if anything was.
pub fn report(Results { timings, setups }: &Results, race: Option<(&[Job], &BigUint)>) -> Value {
    let job = |index: usize| race.map(|(jobs, _)| &jobs[index]);
    let case = |(index, case): (usize, &Case)| {
        let methods = case.samples.iter().map(|sample| method(sample, case, setups.cases.get(index)));
        json!({
            "size": case.size.as_ref().map(|size| size.value),
            "rule": job(index).map(|job| job.setting.rule_string()),
            "methods": methods.collect::<Vec<_>>(),
            "tests": case.comparisons().map(test).collect::<Vec<_>>(),
            "fastest": case.winner().map(|winner| &winner.method),
        })
    };
    let slopes =
        timings.methods().into_iter().map(|method| (method.to_owned(), json!(timings.growth(method))));
    json!({
        "seed": job(0).and_then(|job| job.starts.seed(0)),
        "generations": race.map(|(_, generations)| integer(generations)),
        "cases": timings.cases.iter().enumerate().map(case).collect::<Vec<_>>(),
        "slopes": (timings.cases.len() > 1).then(|| Value::Object(slopes.collect())),
    })
}

fn method(sample: &Sample, case: &Case, setups: Option<&Case>) -> Value {
    let [minimum, lower, median, upper, maximum] = sample.quantiles();
    json!({
        "name": sample.method,
        "runs": sample.seconds.len(),
        "minimum": minimum,
        "lower_quartile": lower,
        "median": median,
        "mean": sample.mean(),
        "upper_quartile": upper,
        "maximum": maximum,
        "speed_up": case.speed_up(sample),
        "setup": setups.and_then(|setups| setups.sample(&sample.method)).map(Sample::median),
    })
}

fn test(comparison: Comparison<'_>) -> Value {
    let Comparison { first, second, test, ranks } = comparison;
    json!({
        "first": first.method,
        "second": second.method,
        "difference": first.mean() - second.mean(),
        "interval": test.map(|test| test.interval),
        "t": test.map(|test| test.t),
        "df": test.map(|test| test.freedom),
        "p": test.map(|test| test.p),
        "u": ranks.map(|ranks| ranks.u),
        "u_p": ranks.map(|ranks| ranks.p),
        "faster": comparison.faster_and_slower().map(|(faster, _)| &faster.method),
        "sentence": sentence(&comparison).trim_end(),
    })
}
