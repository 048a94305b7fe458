//! The functions that make a grid, or that ask about one.

use lifelab_core::{
    Error, Options,
    format::Document,
    history::Stack,
    identify, open,
    rule::{Detail, Fates},
    rules,
    run::{self, Run},
};

use crate::{
    arguments::Arguments,
    grid,
    job::Context,
    reports,
    value::{Array, Class, Data, Value},
};

/// The report of a run leaves out a larger matrix, unless it was given one.
const MOST_REPORTED_CELLS: u32 = 1 << 24;

pub fn random(arguments: &Arguments, context: &Context) -> Result<Value, Error> {
    let options = context.options(arguments)?;
    let start = open::open(&arguments.request()?, options)?;
    context.warn(start.notices);
    grid::value(&start.document, arguments, options)
}

/// A matrix with a number for each cell, on the plane too.
fn details(
    has_masks: bool,
    arguments: &Arguments,
    context: &Context,
) -> Result<impl Fn(Class, Detail) -> Value, Error> {
    let document = grid::start(arguments, context)?.0.document;
    if has_masks {
        rules::refuse_chance(&document.snapshot.rule, "a mask")?;
    }
    let Fates { rows, .. } = Fates::new(&document.snapshot, Some(&grid::area(&document)))?;
    Ok(move |class, detail| {
        let width = rows.first().map_or(0, Vec::len);
        let numbers = (0..width).flat_map(|x| rows.iter().map(move |row| row[x].detail(detail) as f64));
        Value::Array(Array { shape: vec![rows.len(), width], ..Array::vector(class, numbers) })
    })
}

pub fn neighbours(arguments: &Arguments, context: &Context) -> Result<Value, Error> {
    let class = if arguments.language == crate::advice::Language::R { Class::Int32 } else { Class::Double };
    Ok(details(false, arguments, context)?(class, Detail::Counts))
}

pub fn masks(arguments: &Arguments, context: &Context) -> Result<Value, Error> {
    let matrix = details(true, arguments, context)?;
    Ok(Value::record([
        ("births", matrix(Class::Logical, Detail::Births)),
        ("deaths", matrix(Class::Logical, Detail::Deaths)),
        ("survivals", matrix(Class::Logical, Detail::Survivals)),
    ]))
}

pub fn history(arguments: &Arguments, context: &Context) -> Result<Value, Error> {
    let (start, options) = grid::start(arguments, context)?;
    let stack = Stack::new(&start.document, &arguments.request()?, options, &*context.stop)?;
    let grids = stack.shape()[0];
    let [rows, columns] = grid::check_size(&stack.area, grids, arguments, options)?;
    let mut states = Vec::with_capacity(rows * columns * grids as usize);
    stack.for_each(&*context.stop, |cells| {
        states.extend(grid::transposed(cells, columns, rows));
        Ok(())
    })?;
    let class = grid::class(arguments, &start.document.snapshot.rule);
    Ok(Value::Array(Array { shape: vec![rows, columns, grids as usize], class, data: Data::Bytes(states) }))
}

pub fn run(arguments: &Arguments, context: &Context) -> Result<Value, Error> {
    report(arguments, context, &arguments.request()?)
}

pub fn settle(arguments: &Arguments, context: &Context) -> Result<Value, Error> {
    report(arguments, context, &run::Request { generations: arguments.whole("limit")?, until_settled: true })
}

fn report(arguments: &Arguments, context: &Context, request: &run::Request) -> Result<Value, Error> {
    let (start, options) = grid::start(arguments, context)?;
    let mut document = start.document;
    let ending = Run::new(document.snapshot, request, options)?.finish(&*context.stop);
    ending.check()?;
    let report = ending.report(None, &*context.stop);
    (document.snapshot, document.frame) = (ending.world.into_snapshot(), None);
    let Value::Record(mut fields) = reports::report(&report) else { unreachable!("a report is a record") };
    // The box counts from the grid's centre, whereas the grid's own `position` counts from 1.
    fields.retain(|(name, _)| name != "bounding_box" && name != "gpu");
    Ok(Value::Record(fields).with([
        ("objects", reports::objects(&report.objects)),
        ("text", report.text.into()),
        ("last", last(&document, arguments, options)?),
    ]))
}

fn last(document: &Document, arguments: &Arguments, options: Options) -> Result<Value, Error> {
    let area = grid::area(document);
    let is_large = if grid::is_sparse(arguments)? {
        document.snapshot.pattern.population().max(area.width).max(area.height) > MOST_REPORTED_CELLS.into()
    } else {
        area.width * area.height > MOST_REPORTED_CELLS.into()
    };
    let was_given =
        document.snapshot.space.size().is_some() && arguments.get("cells").and_then(Value::as_text).is_none();
    if is_large && !was_given { Ok(Value::Null) } else { grid::value(document, arguments, options) }
}

pub fn identify(arguments: &Arguments, context: &Context) -> Result<Value, Error> {
    let (start, options) = grid::start(arguments, context)?;
    let report = identify::identify(&start, &arguments.request()?, options, &*context.stop)?;
    Ok(reports::report(&report)
        .with([("objects", reports::objects(&report.objects)), ("text", report.text.into())]))
}
