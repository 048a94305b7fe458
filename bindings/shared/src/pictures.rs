//! Pictures, animations and charts: in files, or as pixels for the language to show.

use std::io::Cursor;

use lifelab_core::{
    Error, Rect,
    draw::{self, Medium},
    files,
    history::{self, Stack},
    open::Start,
    run::{self, Run},
    save::{self, FileKind},
    wording::name_of,
};

use crate::{
    arguments::Arguments,
    grid,
    job::Context,
    value::{Array, Class, Data, Value, usage},
};

/// The grid after so many `generations`, which looks such as `age` show the course of.
pub fn picture(arguments: &Arguments, context: &Context) -> Result<Value, Error> {
    let (start, options) = grid::start(arguments, context)?;
    let format = medium(arguments, &start, &[Medium::Png, Medium::Svg])?;
    let request = draw::Request { format, ..arguments.request()? };
    let steps = run::Request {
        generations: Some(request.generations.clone().unwrap_or_default()),
        until_settled: false,
    };
    let first = start.document.snapshot;
    request.check(&first, options)?;
    let ending = Run::new(first.clone(), &steps, options)?.finish(&*context.stop);
    ending.check()?;
    let (past, mut contents) = (Vec::from_iter(request.shows_past(&first.rule).then_some(first)), Vec::new());
    draw::still(past, &ending.world.into_snapshot(), &request, options, &*context.stop, &mut contents)?;
    deliver(arguments, &contents)
}

/// With a file, it writes a GIF. Otherwise it gives the `last` generation to show and `every` how many, the `region`
/// and `seed` with which `picture` draws each in the same place and by the same chance, and how the run ends as `text`.
pub fn animation(arguments: &Arguments, context: &Context) -> Result<Value, Error> {
    let (start, options) = grid::start(arguments, context)?;
    let (steps, first) = (arguments.request::<history::Request>()?, &start.document.snapshot);
    let delay = arguments
        .get("delay")
        .map(|delay| delay.as_number().filter(|seconds| (0.0..=100.0).contains(seconds)));
    let delay =
        delay.map(|delay| delay.ok_or_else(|| usage("a delay is from 0 to 100 seconds"))).transpose()?;
    if arguments.file()?.is_some() {
        let request = draw::Request {
            format: medium(arguments, &start, &[Medium::Gif])?,
            frame_step: steps.every.map(|every| every.get().into()),
            frame_rate: delay.map(|seconds| 1.0 / seconds),
            ..arguments.request()?
        };
        let mut contents = Vec::new();
        context.warn(draw::draw(first, &request, options, &*context.stop, &mut contents)?.notices);
        lifelab_core::Monitor::check(&*context.stop)?;
        return deliver(arguments, &contents);
    }
    let until_settled = run::Request { generations: Some(steps.generations.clone()), until_settled: true };
    let ending = Run::new(first.clone(), &until_settled, options)?.finish(&*context.stop);
    ending.check()?;
    let report = ending.report(None, &*context.stop);
    // What repeats or moves is still worth watching.
    let end = report.outcome.since.filter(|_| ["extinct", "still"].contains(&report.outcome.kind));
    let steps = history::Request {
        generations: end.map_or(steps.generations, |end| end.0 - &first.generation),
        ..steps
    };
    let Rect { corner, width, height } = Stack::new(&start.document, &steps, options, &*context.stop)?.area;
    let region = first.space.size().is_none().then(|| format!("{},{},{width},{height}", corner.x, corner.y));
    let seed = first.rule.chance().map_or(Value::Null, |chance| Value::whole(chance.seed));
    Ok(Value::record([
        ("last", Value::whole(&steps.generations)),
        ("every", Value::whole(steps.stride())),
        ("region", region.into()),
        ("seed", seed),
        ("text", report.text.into()),
    ]))
}

/// The chart that came with a table.
pub fn chart(arguments: &Arguments, _: &Context) -> Result<Value, Error> {
    medium(arguments, &Start::default(), &[Medium::Png])?;
    match arguments.get("png") {
        Some(Value::Array(Array { data: Data::Bytes(png), .. })) => deliver(arguments, png),
        _ => Err(usage("that result has no chart")),
    }
}

/// What the file's ending asks for, which must be one of `allowed`. The first of those is the default.
fn medium(arguments: &Arguments, start: &Start, allowed: &[Medium]) -> Result<Medium, Error> {
    let Some(path) = &arguments.file()? else { return Ok(allowed[0]) };
    let medium =
        FileKind::from_path(path).ok().and_then(FileKind::picture).filter(|medium| allowed.contains(medium));
    let endings = Vec::from_iter(allowed.iter().map(|medium| format!(".{}", medium.name()))).join(" or ");
    let medium = medium.ok_or_else(|| usage(format!("{} does not end in {endings}", name_of(path))))?;
    save::check_replacing(path, FileKind::Picture(medium), start).map(|()| medium)
}

/// Writes the file, if one is named. Otherwise it gives the red, green, blue and opacity of each pixel, row by row.
fn deliver(arguments: &Arguments, contents: &[u8]) -> Result<Value, Error> {
    if let Some(path) = &arguments.file()? {
        let failed = |error| Error::Io(error).context(format!("cannot write {}", name_of(path)));
        return files::replace(path, contents).map(|()| Value::Null).map_err(failed);
    }
    let mut decoder = png::Decoder::new(Cursor::new(contents));
    decoder.set_transformations(png::Transformations::ALPHA);
    let mut reader = decoder.read_info().map_err(usage)?;
    let mut pixels = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let frame = reader.next_frame(&mut pixels).map_err(usage)?;
    let shape = vec![frame.line_size / frame.width as usize, frame.width as usize, frame.height as usize];
    Ok(Value::Array(Array { shape, class: Class::Uint8, data: Data::Bytes(pixels) }))
}
