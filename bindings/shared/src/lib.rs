//! lifelab's operations for R and MATLAB. Both languages hold matrices column by column and count from 1, so they share
//! all but the conversion of their own values to and from a [`Value`].
//!
//! Each has one native function, [`call`]. It never calls back into the language. Long work goes on in a thread, and the
//! language asks for its result in a loop of its own, where Ctrl-C and a user's functions work as they do anywhere else.
//!
//! | A reply with | Means |
//! |---|---|
//! | only an array | the result of a short `step` |
//! | `value` and `warnings` | the work is done |
//! | `error` and `kind` | it failed |
//! | `job` | call `wait` with this `job`, or `cancel` to give it up |
//! | `job`, `method`, `cells` and `generations` | run the user's function of this number, and pass `wait` the `cells` and `seconds`, or why it `crashed` or was `stopped` |
//!
//! ```
//! use lifelab_binding::{Language, Value, call};
//!
//! let arguments = vec![("cells".into(), "glider".into()), ("colour".into(), "red".into())];
//! let reply = call(Language::R, "identify", arguments);
//! assert!(matches!(reply.field("error"), Some(Value::Text(message)) if message.contains("colour")));
//! ```

#![forbid(unsafe_code)]

mod advice;
mod arguments;
mod classroom;
mod experiments;
mod files;
mod functions;
mod grid;
mod job;
mod pictures;
mod reports;
mod step;
mod value;
mod worlds;

pub use advice::Language;
pub use functions::positional;
pub use value::{Array, Class, Data, Fields, Sparse, Value};

use arguments::Arguments;

/// Calls the function of this name. Every failure is a reply, even a panic.
pub fn call(language: Language, name: &str, arguments: Fields) -> Value {
    job::guarded(language, || match name {
        "wait" => job::wait(Value::Record(arguments)),
        "cancel" => job::cancel(&Value::Record(arguments)),
        _ => {
            let function = functions::find(name)?;
            let arguments = Arguments::new(language, function.options, function.lists, arguments)?;
            match if name == "step" { step::directly(&arguments)? } else { None } {
                Some(reply) => Ok(reply),
                None => job::start(language, move |context| (function.work)(&arguments, context)),
            }
        }
    })
}

/// The reply for a value that could not be converted.
pub fn refusal(language: Language, cause: &str) -> Value {
    job::failure(language, &value::usage(cause))
}
