//! `batch` and `census`. Each gives a `table`, and a `report` with the rest and a chart.

use lifelab_core::{
    Error,
    analysis::batch::{Run, RunKind},
    batch::{self, Parameters},
    census, memory,
};

use crate::{
    arguments::Arguments,
    job::Context,
    reports,
    value::{Array, Class, Value},
};

/// About the bytes that a run, and a generation of its series, take on their way into the language.
const RUN_BYTES: u64 = 700;
const SERIES_BYTES: u64 = 64;

pub fn batch(arguments: &Arguments, context: &Context) -> Result<Value, Error> {
    let request: batch::Request = arguments.request()?;
    let options = context.options(arguments)?;
    let sweep = context.noted(request.begin(options))?;
    let (count, conditions) = (sweep.batch.runs(), sweep.parameters.clone());
    let check = |length: usize| {
        let bytes = count.saturating_mul(RUN_BYTES + length as u64 * SERIES_BYTES);
        memory::reserve_within(bytes, options.memory).map_err(Error::from)
    };
    check(0)?;
    let (mut runs, mut length) = (Vec::new(), 0);
    let deliver = |condition: usize, made: &[Run], ()| {
        runs.extend(made.iter().map(|run| (&conditions[condition], run.clone())));
        let longest = made.iter().map(|run| run.series.len()).max().unwrap_or(0);
        length = length.max(longest);
        check(length)
    };
    let report = sweep.finish(&*context.stop, |_, _| (), deliver)?;
    let summary = reports::report(&report.conditions);
    let chart = report.styled_figure(&arguments.request()?);
    let rest = [
        ("seed", Value::whole(report.seed)),
        ("summary", summary),
        ("series", if request.series { series(&runs, length) } else { Value::Null }),
        ("chart", Value::chart(&chart)),
    ];
    Ok(Value::record([("table", table(&runs, report.limit)), ("report", Value::record(rest))]))
}

/// The columns of `lifelab batch --output`.
fn table(runs: &[(&Parameters, Run)], limit: u64) -> Value {
    let numbers =
        |of: &dyn Fn(&Parameters, &Run) -> f64| Value::numbers(runs.iter().map(|(own, run)| of(own, run)));
    let whole =
        |of: fn(&Run) -> Option<u64>| numbers(&|_, run| of(run).map_or(f64::NAN, |number| number as f64));
    let texts = |of: for<'a> fn(&'a Parameters, &Run) -> &'a str| {
        Value::texts(runs.iter().map(|(own, run)| of(own, run)))
    };
    let mut columns = vec![
        ("rule", texts(|own, _| &own.rule)),
        ("width", numbers(&|own, _| own.width as f64)),
        ("height", numbers(&|own, _| own.height as f64)),
        ("edges", texts(|own, _| own.edges.name())),
        ("random", texts(|own, _| &own.random)),
        ("density", numbers(&|own, _| own.density)),
    ];
    if runs.iter().any(|(own, _)| own.chance.is_random()) {
        columns.extend([
            ("update_chance", numbers(&|own, _| own.update_chance)),
            ("noise", numbers(&|own, _| own.noise)),
        ]);
    }
    let censored = runs.iter().map(|(_, run)| (run.kind == RunKind::Running).into());
    columns.extend([
        ("replicate", whole(|run| Some(run.replicate))),
        ("seed", whole(|run| Some(run.seed))),
        ("limit", numbers(&|_, _| limit as f64)),
        ("outcome", texts(|_, run| run.kind.name())),
        ("censored", Value::Array(Array::vector(Class::Logical, censored))),
        ("lifespan", whole(|run| run.lifespan)),
        ("period", whole(|run| run.period)),
        ("generations", whole(|run| Some(run.generations))),
        ("first_population", whole(|run| Some(run.first_population))),
        ("last_population", whole(|run| Some(run.last_population))),
        ("final_density", numbers(&|own, run| run.last_population as f64 / own.cells)),
        ("activity", numbers(&|own, run| run.changes.map_or(f64::NAN, |changes| changes as f64 / own.cells))),
    ]);
    Value::table(columns)
}

/// Each run's population at every generation, until the longest run has ended.
fn series(runs: &[(&Parameters, Run)], length: usize) -> Value {
    let rows = || {
        (1..)
            .zip(runs)
            .flat_map(|(number, (_, run))| (0..length).zip(run.populations()).map(move |row| (number, row)))
    };
    Value::table([
        ("run", Value::numbers(rows().map(|(number, _)| f64::from(number)))),
        ("generation", Value::numbers(rows().map(|(_, (generation, _))| generation as f64))),
        ("population", Value::numbers(rows().map(|(_, (_, population))| population as f64))),
    ])
}

pub fn census(arguments: &Arguments, context: &Context) -> Result<Value, Error> {
    let report =
        context.noted(census::census(&arguments.request()?, context.options(arguments)?, &*context.stop))?;
    let objects = report.census.objects();
    let table = Value::table([
        ("apgcode", Value::texts(objects.iter().map(|row| row.apgcode))),
        ("name", Value::Texts(objects.iter().map(|row| row.name.map(str::to_owned)).collect())),
        ("count", Value::numbers(objects.iter().map(|row| row.count as f64))),
        ("per_soup", Value::numbers(objects.iter().map(|row| row.count as f64 / report.soups as f64))),
        ("first_soup", Value::numbers(objects.iter().map(|row| row.soup as f64))),
    ]);
    let rest = [
        ("seed", Value::whole(report.seed)),
        ("soups", Value::whole(report.soups)),
        ("unfinished", reports::report(&report.unfinished)),
        ("longest_lived", reports::report(&report.longest_lived)),
        ("chart", Value::chart(&report.figure())),
    ];
    Ok(Value::record([("table", table), ("report", Value::record(rest))]))
}
