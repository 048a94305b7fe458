//! Work that goes on in a thread, while the language waits for it a moment at a time.

use std::{
    cell::RefCell,
    collections::BTreeMap,
    panic::{self, AssertUnwindSafe},
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU32, Ordering},
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    thread,
    time::Duration,
};

use lifelab_core::{Cancelled, Error, ErrorKind, Notice, Options, WithNotices, machine};

use crate::{
    advice::Language,
    arguments::Arguments,
    value::{Value, usage},
};

/// How long the language waits before it looks for Ctrl-C.
const WAIT: Duration = Duration::from_millis(30);

/// As much as a main thread has. Walks of a pattern's tree recurse for each of up to 2,000 levels.
const STACK_BYTES: usize = 8 << 20;

thread_local! {
    static JOBS: RefCell<BTreeMap<u32, Job>> = const { RefCell::new(BTreeMap::new()) };
}

struct Job {
    stop: Arc<AtomicBool>,
    replies: Receiver<Value>,
    answers: Sender<Value>,
}

/// What work has of its job.
pub struct Context {
    /// It is set once the job is given up.
    pub stop: Arc<AtomicBool>,
    number: u32,
    notices: RefCell<Vec<Notice>>,
    replies: Sender<Value>,
    answers: Receiver<Value>,
}

impl Context {
    pub fn warn(&self, notices: impl IntoIterator<Item = Notice>) {
        self.notices.borrow_mut().extend(notices);
    }

    /// Keeps the warnings of a result.
    pub fn noted<T>(&self, result: WithNotices<T>) -> Result<T, Error> {
        let (value, notices) = result?;
        self.warn(notices);
        Ok(value)
    }

    /// How the machine may be used.
    pub fn options(&self, arguments: &Arguments) -> Result<Options, Error> {
        let (options, notice) = arguments.request::<machine::Request>()?.options_in_library();
        self.warn(notice);
        Ok(options)
    }

    /// Sends the language a record, and waits for its answer.
    pub fn ask(&self, question: Value) -> Result<Value, Cancelled> {
        self.replies.send(question.with([("job", f64::from(self.number).into())])).map_err(|_| Cancelled)?;
        self.answers.recv().map_err(|_| Cancelled)
    }
}

/// Begins `work`, and gives its first reply.
pub fn start(
    language: Language,
    work: impl FnOnce(&Context) -> Result<Value, Error> + Send + 'static,
) -> Result<Value, Error> {
    static COUNT: AtomicU32 = AtomicU32::new(0);
    let (number, stop) = (COUNT.fetch_add(1, Ordering::Relaxed), Arc::<AtomicBool>::default());
    let ((reply, replies), (answer, answers)) = (mpsc::channel(), mpsc::channel());
    let context =
        Context { stop: stop.clone(), number, notices: RefCell::default(), replies: reply, answers };
    thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        let reply = guarded(language, || Ok(success(language, work(&context)?, context.notices.take())));
        // Nobody listens if the job was given up.
        let _ = context.replies.send(reply);
    })?;
    listen(number, Job { stop, replies, answers: answer })
}

/// Waits a little longer for the `job` of a record. Any other fields answer the job's question.
pub fn wait(arguments: Value) -> Result<Value, Error> {
    let (number, job) = take(&arguments).ok_or_else(|| usage("there is no such job"))?;
    if matches!(&arguments, Value::Record(fields) if fields.len() > 1) {
        let _ = job.answers.send(arguments);
    }
    listen(number, job)
}

/// Gives up the `job` of a record, unless it has ended.
pub fn cancel(arguments: &Value) -> Result<Value, Error> {
    if let Some((_, Job { stop, replies, answers })) = take(arguments) {
        stop.store(true, Ordering::Relaxed);
        drop(answers);
        // Its memory is then free for the next call. Work that cannot stop so soon ends on its own.
        while replies.recv_timeout(10 * WAIT).is_ok() {}
    }
    Ok(Value::Null)
}

fn take(arguments: &Value) -> Option<(u32, Job)> {
    let number = arguments.field("job")?.as_number()? as u32;
    JOBS.with_borrow_mut(|jobs| jobs.remove_entry(&number))
}

fn listen(number: u32, job: Job) -> Result<Value, Error> {
    let reply = match job.replies.recv_timeout(WAIT) {
        Err(RecvTimeoutError::Disconnected) => return Err(Error::Cancelled),
        reply => reply.unwrap_or_else(|_| Value::record([("job", f64::from(number).into())])),
    };
    if reply.field("job").is_some() {
        JOBS.with_borrow_mut(|jobs| jobs.insert(number, job));
    }
    Ok(reply)
}

/// The reply of `work`, or else of its error or its panic.
pub fn guarded(language: Language, work: impl FnOnce() -> Result<Value, Error>) -> Value {
    let result = panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        let cause = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
        let cause = format!("lifelab has a bug: {}", cause.unwrap_or("its cause is unknown"));
        Err(Error::new(ErrorKind::System(std::io::ErrorKind::Other), cause, None))
    });
    result.unwrap_or_else(|error| failure(language, &error))
}

pub fn success(language: Language, value: Value, notices: Vec<Notice>) -> Value {
    let warnings = notices.iter().map(|notice| notice.worded(language.advice()));
    Value::record([("value", value), ("warnings", Value::texts(warnings))])
}

pub fn failure(language: Language, error: &Error) -> Value {
    let mut message = error.to_string();
    if let Some(remedy) = error.remedy() {
        message += if message.contains('\n') { "\n" } else { "; " };
        message += &language.advice()(remedy);
    }
    let kind = match error.kind() {
        ErrorKind::Usage | ErrorKind::Input => "input",
        ErrorKind::Memory => "memory",
        ErrorKind::System(_) | ErrorKind::Cancelled => "system",
    };
    Value::record([("error", message.into()), ("kind", kind.into())])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_in_a_job_is_an_error() {
        let mut reply = start(Language::R, |_| panic!("a test")).unwrap();
        while reply.field("job").is_some() {
            reply = wait(reply).unwrap();
        }
        assert_eq!(reply.field("error"), Some(&"lifelab has a bug: a test".into()));
    }

    #[test]
    fn a_job_that_is_given_up_while_it_asks_is_told_so() {
        let (sender, receiver) = mpsc::channel();
        let work = move |context: &Context| {
            sender.send(context.ask(Value::Null)).unwrap();
            Ok(Value::Null)
        };
        let reply = start(Language::R, work).unwrap();
        cancel(&reply).unwrap();
        assert_eq!(receiver.recv().unwrap(), Err(Cancelled));
        assert!(wait(reply).is_err());
    }
}
