//! `check` and `bench`. An answer crosses as the contents of a `.npy` file, so that a matrix is marked exactly as a file is.

use std::time::Duration;

use lifelab_core::{
    Cancelled, Error, bench, check,
    format::{self, Document, ReadOptions, Syntax},
    program::{Fault, Output, Program},
};
use npyz::{NpyFile, Order, WriteOptions, WriterBuilder};

use crate::{
    arguments::{Arguments, path, spelt},
    grid,
    job::Context,
    reports,
    value::{Array, Class, Data, Value, usage},
};

/// A user's function, which the language runs when it is asked to.
struct Function<'a> {
    name: String,
    /// Its place among the call's functions, from 1.
    number: u32,
    context: &'a Context,
}

impl Program for Function<'_> {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn takes_generations(&self) -> bool {
        true
    }

    fn run(
        &self,
        start: &Document,
        generations: u64,
        reading: &ReadOptions,
    ) -> Result<Result<Output, Fault>, Cancelled> {
        let cells = match matrix(start) {
            Ok(cells) => cells,
            Err(error) => return Ok(Err(Fault::Crashed(format!("It cannot be given its start: {error}.")))),
        };
        let question = [
            ("method", f64::from(self.number).into()),
            ("cells", cells),
            ("generations", (generations as f64).into()),
        ];
        let answer = self.context.ask(Value::record(question))?;
        let text = |name| answer.field(name).and_then(Value::as_text).map(str::to_owned);
        if let Some(fault) = text("crashed").map(Fault::Crashed).or(text("stopped").map(Fault::Stopped)) {
            return Ok(Err(fault));
        }
        let time = Duration::from_secs_f64(
            answer.field("seconds").and_then(Value::as_number).unwrap_or(0.0).max(0.0),
        );
        let document = npy(answer.field("cells").unwrap_or(&Value::Null))
            .and_then(|file| Ok(format::read(&file[..], reading)?));
        let unreadable = |error| Fault::Unreadable(format!("What it returned is no grid: {error}."));
        Ok(document.map(|answer| Output { answer, time }).map_err(unreadable))
    }
}

/// A start as a matrix of doubles.
fn matrix(start: &Document) -> Result<Value, Error> {
    let mut file = Vec::new();
    format::write(start, Syntax::Npy.into(), &mut file)?;
    let file = NpyFile::new(&file[..])?;
    let shape = Vec::from_iter(file.shape().iter().map(|&side| side as usize));
    let data = Data::Bytes(grid::transposed(&file.into_vec()?, shape[1], shape[0]));
    Ok(Value::Array(Array { shape, class: Class::Double, data }))
}

fn npy(cells: &Value) -> Result<Vec<u8>, Error> {
    let Value::Array(array) = cells else { return Err(usage("a grid is a matrix of numbers")) };
    let &[rows, columns] = &array.shape[..] else { return Err(usage("a grid has rows and columns")) };
    let is_stray = |&(_, value): &(usize, f64)| f64::from(value as u8) != value;
    if let Some((index, value)) = array.data.numbers().enumerate().find(is_stray) {
        let value = if value.is_nan() { "missing".to_owned() } else { value.to_string() };
        return Err(usage(format!("the value at {} is {value}", grid::place(array, index))));
    }
    let (mut file, shape) = (Vec::new(), [rows as u64, columns as u64]);
    let options = WriteOptions::new().default_dtype().order(Order::Fortran).shape(&shape);
    let mut writer = options.writer(&mut file).begin_nd()?;
    writer.extend(array.data.numbers())?;
    writer.finish()?;
    Ok(file)
}

fn functions<'a>(arguments: &Arguments, context: &'a Context) -> Result<Vec<Function<'a>>, Error> {
    let names = arguments.get("functions").map(Value::items).unwrap_or_default();
    (1..)
        .zip(names)
        .map(|(number, name)| Ok(Function { name: spelt("a name", &name)?, number, context }))
        .collect()
}

fn programs<'a>(functions: &'a [Function<'a>]) -> Vec<&'a dyn Program> {
    functions.iter().map(|function| function as &dyn Program).collect()
}

/// Marks a function, a program, or `work`, which is a matrix or the names of files.
pub fn check(arguments: &Arguments, context: &Context) -> Result<Value, Error> {
    let mut request = check::Request { start: grid::request(arguments)?, ..arguments.request()? };
    match arguments.get("work") {
        Some(cells @ Value::Array(_)) => request
            .contents
            .push(("answer".into(), npy(cells).map_err(|error| error.context("the answer is no grid"))?)),
        Some(files) => {
            let names =
                files.items().into_iter().map(|name| spelt("an answer", &name).map(|name| path(&name)));
            request.answers = names.collect::<Result<_, _>>()?;
        }
        None => {}
    }
    let (functions, advice) = (functions(arguments, context)?, arguments.language.advice());
    if !functions.is_empty()
        && request.answer.is_some()
        && request.generations.is_some_and(|steps| steps != 1)
    {
        return Err(usage("a function gives the counts or masks of its start, so leave out the generations"));
    }
    let options = context.options(arguments)?;
    let report = context.noted(check::check(&request, &programs(&functions), options, &*context.stop))?;
    let text: String = report.answers.iter().map(|answer| answer.in_words(true, advice)).collect();
    let marks = match &report.answers[..] {
        [only] => reports::report(only),
        all => Value::record([("answers", reports::report(&all))]),
    };
    let passes = report.answers.iter().all(|answer| answer.passes);
    Ok(marks.with([("passes", passes.into()), ("text", (text + &report.limits(advice)).into())]))
}

/// Gives a `table` of every run, and a `report` with the summary, the tests and a chart.
pub fn bench(arguments: &Arguments, context: &Context) -> Result<Value, Error> {
    let request = bench::Request { start: grid::request(arguments)?, ..arguments.request()? };
    let (functions, options) = (functions(arguments, context)?, context.options(arguments)?);
    let results = context.noted(bench::bench(&request, &programs(&functions), options, &*context.stop))?;
    let report = reports::report(&results);
    let cases = reports::rows(report.field("cases"));
    let of_each_size = |name: &str| {
        reports::table(cases.iter().flat_map(|case| {
            let size = ("size".into(), case.field("size").cloned().unwrap_or_default());
            reports::rows(case.field(name)).into_iter().map(move |row| match row {
                Value::Record(fields) => Value::Record([vec![size.clone()], fields].concat()),
                other => other,
            })
        }))
    };
    let runs = results.timings.cases.iter().zip(&cases).flat_map(|(case, own)| {
        case.samples.iter().flat_map(move |sample| {
            (1u32..).zip(&sample.seconds).map(move |(replicate, &seconds)| {
                Value::record([
                    ("size", own.field("size").cloned().unwrap_or_default()),
                    ("method", sample.method.clone().into()),
                    ("replicate", f64::from(replicate).into()),
                    ("seconds", seconds.into()),
                ])
            })
        })
    });
    let rest = [
        ("seed", report.field("seed").cloned().unwrap_or_default()),
        ("summary", of_each_size("methods")),
        ("tests", of_each_size("tests")),
        ("text", bench::text::closing(&results).trim_start().into()),
        ("chart", Value::chart(&results.figure())),
    ];
    Ok(Value::record([("table", reports::table(runs)), ("report", Value::record(rest))]))
}
