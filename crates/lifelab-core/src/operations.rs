//! Every operation by name, with JSON in and JSON out.
//!
//! The rows of a batch or of a search of rules are not in their reports. A binding gets those from [`batch`] and
//! [`explore`] themselves.
//!
//! ```
//! use lifelab_core::{Options, operations::call};
//!
//! let request = r#"{"source": {"name": "acorn"}, "generations": "2^10"}"#;
//! let run = call("run", request, None, Options::default(), &())?;
//! assert!(run.report.contains(r#""generation":1024,"population":"#));
//! let saved = call("save", r#"{"format": "mc"}"#, run.pattern, Options::default(), &())?;
//! assert!(saved.contents.starts_with(b"[M2]"));
//! # Ok::<(), lifelab_core::Error>(())
//! ```

use serde::Serialize;

use crate::{
    Error, Monitor, Notice, Options, batch, bench, census, check, convert, draw, explore, history, identify,
    library, memory,
    open::{self, Start},
    request::from_json as request,
    rules,
    run::Run,
    save,
    serial::json,
};

/// What an operation gives back. The parts that it does not make are empty.
#[derive(Debug, Default)]
pub struct Reply {
    /// The report, as the command's JSON.
    pub report: String,
    /// The report in words.
    pub text: String,
    /// The contents of the file that it made.
    pub contents: Vec<u8>,
    /// The pattern that it made, which can be passed to another operation.
    pub pattern: Option<Start>,
    /// Its warnings.
    pub notices: Vec<Notice>,
}

impl Reply {
    fn of(report: &impl Serialize) -> Self {
        Self { report: json(report), ..Self::default() }
    }

    fn with_notices((report, notices): (impl Serialize, Vec<Notice>)) -> Self {
        Self { notices, ..Self::of(&report) }
    }
}

/// Does the operation of this name. `arguments` is a JSON object with the fields of its request. An operation that
/// works on a pattern takes `pattern`, or else opens one by the fields of an [`open::Request`] in `arguments`.
/// Other keys are ignored.
pub fn call(
    name: &str,
    arguments: &str,
    pattern: Option<Start>,
    options: Options,
    monitor: &dyn Monitor,
) -> Result<Reply, Error> {
    let mut notices = Vec::new();
    let start = || {
        let mut start = pattern.map_or_else(|| open::open(&request(arguments)?, options), Ok)?;
        notices = std::mem::take(&mut start.notices);
        Ok::<_, Error>(start)
    };
    let mut reply = match name {
        "open" => Reply { pattern: Some(start()?), ..Reply::default() },
        "run" => {
            let mut start = start()?;
            let ending = Run::new(start.document.snapshot, &request(arguments)?, options)?.finish(monitor);
            let report = ending.report(start.origin.seed(), monitor);
            start.document.snapshot = ending.world.into_snapshot();
            Reply { pattern: Some(start), text: report.text.clone(), ..Reply::of(&report) }
        }
        "identify" => {
            let report = identify::identify(&start()?, &request(arguments)?, options, monitor)?;
            Reply { text: report.text.clone(), ..Reply::of(&report) }
        }
        "convert" => {
            let start = start()?;
            let (document, notices) = convert::convert(start.document, &request(arguments)?)?;
            Reply { pattern: Some(Start { document, ..start }), notices, ..Reply::default() }
        }
        "save" => {
            let (contents, notices) = save::save(&start()?, &request(arguments)?, options, monitor)?;
            Reply { contents, notices, ..Reply::default() }
        }
        "draw" => {
            let (start, mut contents) = (start()?, Vec::new());
            let picture = draw::Request { subject: start.subject(), ..request(arguments)? };
            let report = draw::draw(&start.document.snapshot, &picture, options, monitor, &mut contents)?;
            Reply { contents, notices: report.notices.clone(), ..Reply::of(&report) }
        }
        "history" => {
            let mut contents = Vec::new();
            let stack = history::Stack::new(&start()?.document, &request(arguments)?, options, monitor)?;
            memory::reserve(stack.shape().iter().product())?;
            stack.write_npy(monitor, &mut contents)?;
            Reply { contents, ..Reply::default() }
        }
        "census" => Reply::with_notices(census::census(&request(arguments)?, options, monitor)?),
        "batch" => Reply::with_notices(batch::batch(&request(arguments)?, options, monitor)?),
        "explore" => Reply::of(&explore::explore(&request(arguments)?, options, monitor)?),
        "check" => Reply::with_notices(check::check(&request(arguments)?, &[], options, monitor)?),
        "exercises" => Reply::with_notices(check::exercises::write(
            &request(arguments)?,
            &request(arguments)?,
            options,
            monitor,
        )?),
        "bench" => Reply::with_notices(bench::bench(&request(arguments)?, &[], options, monitor)?),
        "timings" => Reply::with_notices(bench::tables::compare(&request(arguments)?)?),
        "library" => Reply::of(&library::describe(&request(arguments)?)),
        "rule" => Reply::with_notices(rules::explain(&request(arguments)?)?),
        _ => return Err(Error::usage(format!("there is no operation called {name:?}"), None)),
    };
    reply.notices.splice(..0, notices);
    Ok(reply)
}
