//! `step`. A matrix on a finite grid goes straight to a stepper, and anything else to a world.

use std::sync::atomic::AtomicBool;

use lifelab_core::{
    BigUint, Error, GridError, Notice,
    arrays::{Refusal, Setting, Stepper, blank},
    run::{self, Run},
};

use crate::{
    arguments::Arguments,
    grid,
    job::{self, Context},
    value::{Array, Data, Value, usage},
};

/// Longer work goes into a job, so that Ctrl-C can stop it.
const SHORT_NANOSECONDS: u64 = 100_000_000;

/// With no other options than these, no world is needed.
const PLAIN: [&str; 6] = ["cells", "generations", "rule", "edges", "threads", "info"];

/// The reply, if a stepper can make it in a moment.
pub fn directly(arguments: &Arguments) -> Result<Option<Value>, Error> {
    let Some((value, notices)) = on_stepper(arguments, None)? else { return Ok(None) };
    let is_bare = notices.is_empty() && matches!(value, Value::Array(_));
    Ok(Some(if is_bare { value } else { job::success(arguments.language, value, notices) }))
}

/// The cells, with their `info` unless they are a plain matrix that stays one.
pub fn step(arguments: &Arguments, context: &Context) -> Result<Value, Error> {
    if let Some((value, notices)) = on_stepper(arguments, Some(&context.stop))? {
        context.warn(notices);
        return Ok(value);
    }
    let (start, options) = grid::start(arguments, context)?;
    let (mut document, generations) = (start.document, Some(generations(arguments)?));
    let ending = Run::new(document.snapshot, &run::Request { generations, until_settled: false }, options)?
        .finish(&*context.stop);
    ending.check()?;
    (document.snapshot, document.frame) = (ending.world.into_snapshot(), None);
    grid::value(&document, arguments, options)
}

fn generations(arguments: &Arguments) -> Result<BigUint, Error> {
    Ok(arguments.whole("generations")?.unwrap_or(1u8.into()))
}

/// It gives nothing if the work needs a world, or is long and has no flag to `stop` it.
fn on_stepper(
    arguments: &Arguments,
    stop: Option<&AtomicBool>,
) -> Result<Option<(Value, Vec<Notice>)>, Error> {
    let Some(Value::Array(array)) = arguments.get("cells") else { return Ok(None) };
    let (&[rows, columns] | &[rows, columns, _]) = &array.shape[..] else { return Ok(None) };
    let (rule, edges) = grid::rule_and_edges(arguments)?;
    // Which way a triangle points depends on its position.
    let is_from_plane = edges == Some("infinite") || arguments.or_own("position").is_some();
    if is_from_plane || !arguments.given.iter().all(|(name, _)| PLAIN.contains(name)) {
        return Ok(None);
    }
    let threads = arguments.whole("threads")?.map(|threads| threads.try_into().unwrap_or(u64::MAX));
    let setting = Setting { rule, edges, threads, size: (columns as u64, rows as u64) };
    let (generations, never) = (generations(arguments)?, AtomicBool::new(false));
    let generation = arguments.whole("generation")?.unwrap_or_default();
    let advance = |stepper: &mut Stepper, from: &[u8]| {
        let mut to = blank(from.len());
        match stepper.grids.step(from, &mut to, &generations, stop.unwrap_or(&never)) {
            Err(GridError::State { .. }) => grid::states(array, stepper.grids.rule()).map(|_| to),
            Err(GridError::World(error)) => Err(error.into()),
            stepped => stepped.map(|()| to).map_err(usage),
        }
    };
    let work = |stepper: &mut Stepper| {
        // A stepper takes every grid to be at generation 0.
        if generation != BigUint::ZERO && stepper.grids.rule().time_period() != 1 {
            return Ok(None);
        }
        let from = match &array.data {
            Data::Bytes(bytes) => bytes,
            Data::Numbers(_) => grid::states(array, stepper.grids.rule())?,
        };
        if stop.is_none()
            && stepper.grids.nanoseconds(from.len() / (rows * columns), &generations) > SHORT_NANOSECONDS
        {
            return Ok(None);
        }
        let to = match setting.transposed(stepper) {
            Some(_) if rows == columns => advance(stepper, from)?,
            Some(turned) => {
                turned.with_stepper(|stepper| advance(stepper, from)).expect("it is like the first")?
            }
            None => {
                grid::transposed(&advance(stepper, &grid::transposed(from, rows, columns))?, columns, rows)
            }
        };
        let class = array.class.holding(stepper.grids.rule().states());
        let cells = Value::Array(Array { shape: array.shape.clone(), class, data: Data::Bytes(to) });
        Ok(Some((cells, std::mem::take(&mut stepper.notices))))
    };
    let stepped: Result<_, Error> = match setting.with_stepper(work) {
        Ok(stepped) => stepped,
        Err(Refusal::Invalid(error)) => Err(error),
        Err(Refusal::NeedsWorld(_)) => Ok(None),
    };
    let Some(((cells, notices), info)) = stepped?.map(|stepped| (stepped, arguments.get("info"))) else {
        return Ok(None);
    };
    let Some(info) = info else { return Ok(Some((cells, notices))) };
    let generation = Value::whole(generation + generations);
    let setting = [
        ("rule", rule.unwrap_or("B3/S23").into()),
        ("edges", edges.or(rule.is_none_or(|rule| !rule.contains(':')).then_some("wrap")).into()),
    ];
    let info = info.clone().with(setting).with([("generation", generation), ("position", Value::Null)]);
    Ok(Some((Value::record([("cells", cells), ("info", info)]), notices)))
}
