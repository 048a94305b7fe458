//! Reading and writing patterns, and the list of built-in ones.

use lifelab_core::{Error, library, save};

use crate::{
    arguments::Arguments,
    grid,
    job::Context,
    reports,
    value::{Value, usage},
};

pub fn read(arguments: &Arguments, context: &Context) -> Result<Value, Error> {
    if arguments.get("cells").and_then(Value::as_text).is_none() {
        return Err(usage(
            "give one string: a file, the name of a built-in pattern, an apgcode, or a pattern as text",
        ));
    }
    let (start, options) = grid::start(arguments, context)?;
    grid::value(&start.document, arguments, options)
}

/// Without a file, it gives the text that the file would hold.
pub fn write(arguments: &Arguments, context: &Context) -> Result<Value, Error> {
    let (start, options) = grid::start(arguments, context)?;
    let path = arguments.file()?;
    let request = save::Request { path, ..arguments.request()? };
    let contents = context.noted(save::save(&start, &request, options, &*context.stop))?;
    let text =
        String::from_utf8(contents).map_err(|_| usage("that format is not text, so it needs a file"))?;
    Ok(request.path.is_none().then_some(text).into())
}

pub fn patterns(arguments: &Arguments, _: &Context) -> Result<Value, Error> {
    let found = library::describe(&arguments.request()?);
    Ok(reports::table(found.iter().map(reports::report)))
}
