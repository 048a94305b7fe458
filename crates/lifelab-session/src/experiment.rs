//! Batches, censuses and marking, for an interface to show.
//!
//! An experiment belongs to no document, and cannot be cut into slices. So it has a thread or a Web Worker of its own,
//! and drawing goes on meanwhile.

use std::{sync::Mutex, time::Duration};

use lifelab_core::{
    BigUint, Error, Monitor, Notice, Options, WithNotices,
    batch::{self, rows},
    census, check, memory, open,
    plot::{Figure, float},
    request::from_json,
    wording::{self, counted, fields, name_of},
};
use serde::{Deserialize, Serialize};
use web_time::Instant;

use crate::{
    Message, Source, error_message,
    wording::{advice, error, notice_message},
};

/// About what a run's line takes, with the copies that are made on the way to a file.
const ROW_BYTES: u64 = 600;

const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

/// Work to do. Each kind starts with the library's request for it, as JSON.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Experiment {
    /// Many random fills.
    Batch(String),
    /// Many soups on the plane.
    Census(String),
    /// Marking, with the file of the start and those of the answers.
    Check(String, Source, Vec<Source>),
}

/// What an experiment tells its interface.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ExperimentEvent {
    /// This share is done.
    Progress(f32),
    /// It has ended, or has failed for this reason.
    Ended(Result<Findings, String>),
}

impl Message for Experiment {}
impl Message for ExperimentEvent {}

/// What an experiment has found.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Findings {
    /// The report, for a fixed-width font.
    pub text: String,
    /// Its plot or its gallery.
    pub chart: Option<Chart>,
    /// A line of CSV for each run of a batch.
    #[serde(with = "serde_bytes")]
    pub table: Option<Vec<u8>>,
}

/// A plot or a gallery.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Chart {
    /// The width and height in pixels, of which two stand for a point.
    pub size: [u32; 2],
    /// The red, green, blue and alpha of each pixel.
    #[serde(with = "serde_bytes")]
    pub pixels: Vec<u8>,
    /// The same as a file.
    #[serde(with = "serde_bytes")]
    pub png: Vec<u8>,
}

impl From<Figure> for Chart {
    fn from(figure: Figure) -> Self {
        let image = figure.image();
        Self { size: [image.width, image.height], pixels: image.bytes().to_vec(), png: image.png() }
    }
}

/// Passes on the progress, though not too often.
struct Reporter<'a> {
    stop: &'a dyn Monitor,
    tell: &'a (dyn Fn(ExperimentEvent) + Sync),
    last: Mutex<Instant>,
}

impl Monitor for Reporter<'_> {
    fn is_cancelled(&self) -> bool {
        self.stop.is_cancelled()
    }

    fn report(&self, done: &BigUint, total: Option<&BigUint>) {
        if let (Ok(mut last), Some(total)) = (self.last.try_lock(), total)
            && last.elapsed() >= PROGRESS_INTERVAL
        {
            *last = Instant::now();
            (self.tell)(ExperimentEvent::Progress((float(done) / float(total)) as f32));
        }
    }
}

impl Experiment {
    /// Does it, and gives `tell` its events. Once `stop` cancels it, it ends soon and with no last event.
    pub fn run(self, options: Options, stop: &dyn Monitor, tell: &(dyn Fn(ExperimentEvent) + Sync)) {
        let monitor = Reporter { stop, tell, last: Instant::now().into() };
        let result = match self {
            Self::Batch(request) => batch(&request, options, &monitor),
            Self::Census(request) => census(&request, options, &monitor),
            Self::Check(request, start, answers) => check(&request, start, answers, options, &monitor),
        };
        let with_warnings = |(findings, notices): (Findings, Vec<Notice>)| {
            let warnings: String =
                notices.iter().map(|notice| format!("Warning: {}\n", notice_message(notice))).collect();
            Findings { text: warnings + &findings.text, ..findings }
        };
        if !stop.is_cancelled() {
            tell(ExperimentEvent::Ended(result.map(with_warnings).map_err(|error| error_message(&error))));
        }
    }
}

fn batch(request: &str, options: Options, monitor: &dyn Monitor) -> WithNotices<Findings> {
    let (sweep, notices) = from_json::<batch::Request>(request)?.begin(options)?;
    let runs = sweep.batch.runs();
    memory::reserve_within(runs.saturating_mul(ROW_BYTES), options.memory).map_err(|_| {
        error(format!("there is no room for a table of {}; ask for fewer", counted(runs, "run")))
    })?;
    let (opening, conditions, limit) =
        (batch::text::opening(&sweep.batch), sweep.parameters.clone(), sweep.batch.limit);
    let ([columns, _], shared) = rows::shared_fields(&conditions);
    let mut table = format!("{columns}\n").into_bytes();
    let prepare = |index: usize, runs: &[_]| rows::run_rows(&shared[index], &conditions[index], limit, runs);
    let report = sweep.finish(monitor, prepare, |_, _, lines| {
        table.extend(lines);
        Ok::<_, Error>(())
    })?;
    monitor.check()?;
    let text = opening + &batch::text::tables(&report);
    Ok((Findings { text, chart: Some(report.figure().into()), table: Some(table) }, notices))
}

fn census(request: &str, options: Options, monitor: &dyn Monitor) -> WithNotices<Findings> {
    let (search, mut notices) = from_json::<census::Request>(request)?.begin(options)?;
    let opening = census::text::opening(&search);
    let (report, ended) = search.finish(monitor, |notice| notices.push(notice));
    ended.and(Ok(monitor.check()?))?;
    let text = opening + &census::text::closing(&report);
    Ok((Findings { text, chart: Some(report.figure().into()), table: None }, notices))
}

fn check(
    request: &str,
    start: Source,
    answers: Vec<Source>,
    options: Options,
    monitor: &dyn Monitor,
) -> WithNotices<Findings> {
    let mut request = from_json::<check::Request>(request)?;
    request.start.source = match start {
        Source::Path(path) => open::Source::Path(path),
        Source::File { path, bytes } => open::Source::Bytes { path: Some(path), bytes },
        _ => return Err(error("a start to check must be a file")),
    };
    for answer in answers {
        match answer {
            Source::Path(path) => request.answers.push(path),
            Source::File { path, bytes } => request.contents.push((name_of(path), bytes)),
            _ => return Err(error("an answer must be a file")),
        }
    }
    let (marking, mut notices) = request.begin(0, options)?;
    let start = &marking.start.document.snapshot;
    let mut text =
        fields([("Rule", wording::rule(&start.rule)), ("Grid", wording::grid(&start.space))]) + "\n";
    let report = marking.finish(&[], monitor, |_| Ok::<_, Error>(()))?;
    let advice = |remedy| {
        advice(remedy).unwrap_or_else(|| "save the answer as one table of zeros and ones".to_owned())
    };
    for answer in &report.answers {
        text += &answer.in_words(true, advice);
        notices.extend(answer.notices.iter().cloned());
    }
    Ok((Findings { text: text + &report.limits(advice), ..Findings::default() }, notices))
}
