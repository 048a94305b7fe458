//! The `census` operation: running many random soups to their end, and counting the objects that they leave.
//!
//! ```
//! use lifelab_core::{Options, census::{self, Request}};
//!
//! let request = Request { soups: 100, seed: Some(1), ..Request::default() };
//! let (report, _notices) = census::census(&request, Options::default(), &())?;
//! assert_eq!(report.objects.0[0].0, "xs4_33");
//! # Ok::<(), lifelab_core::Error>(())
//! ```

mod plot;
mod report;

use std::{mem, path::PathBuf, time::Instant};

pub use report::{LongLived, Report, Size};
use serde::Deserialize;

use crate::{
    Error, Monitor, Notice, Options, Remedy, Snapshot, Space,
    analysis::census::{CHECKPOINT, Census, Plan, Symmetry},
    journal::{Journal, Problem, SAVE_INTERVAL},
    open, rules,
    serial::{named, parsed},
    wording::{counted, grouped},
};

named!(Symmetry, "symmetry");

/// Which soups to search.
#[derive(Clone, Debug, Deserialize)]
#[serde(default)]
pub struct Request {
    /// How many soups in all, including those that a checkpoint already holds.
    #[serde(deserialize_with = "parsed")]
    pub soups: u64,
    /// Decides the soups. Without one, the checkpoint's is used, or else a new one is drawn.
    #[serde(deserialize_with = "parsed")]
    pub seed: Option<u64>,
    /// The width and height of a soup, before a symmetry doubles them.
    #[serde(deserialize_with = "parsed")]
    pub size: (u64, u64),
    /// The symmetry of every soup.
    #[serde(deserialize_with = "parsed")]
    pub symmetry: Symmetry,
    /// The rule.
    #[serde(flatten)]
    pub rule: rules::Request,
    /// The file to save the progress in, and to resume from if it exists.
    pub checkpoint: Option<PathBuf>,
    /// Whether to use a checkpoint's unverified counts, in place of searching its soups again.
    pub trust_checkpoint: bool,
}

impl Default for Request {
    fn default() -> Self {
        let (Plan { size, symmetry, .. }, rule) = (Plan::default(), rules::Request::default());
        Self { soups: 10_000, seed: None, size, symmetry, rule, checkpoint: None, trust_checkpoint: false }
    }
}

/// Takes a census.
pub fn census(
    request: &Request,
    options: Options,
    monitor: &dyn Monitor,
) -> Result<(Report, Vec<Notice>), Error> {
    let (search, mut notices) = request.begin(options)?;
    let (report, ended) = search.finish(monitor, |notice| notices.push(notice));
    ended.map(|()| (report, notices))
}

/// A census that is ready to search.
pub struct Search {
    census: Census,
    soups: u64,
    journal: Option<Journal>,
    /// What the checkpoint holds, if that is unverified. The file is left as it is until `census` has caught up.
    unverified: Option<Census>,
}

impl Request {
    /// Checks the request, and opens its checkpoint.
    pub fn begin(&self, options: Options) -> Result<(Search, Vec<Notice>), Error> {
        let journal = self.checkpoint.as_deref().map(|path| Journal::open(path, &CHECKPOINT)).transpose()?;
        let (plan, mut notices) = self.plan(journal.as_ref().and_then(|journal| journal.number("seed")))?;
        let mut search = Search {
            census: Census::new(plan.clone(), options)?,
            soups: self.soups,
            journal,
            unverified: None,
        };
        let Some(journal) = &mut search.journal else { return Ok((search, notices)) };
        search.census.resume(journal)?;
        let (name, held) = (journal.name(), counted(search.census.searched(), "soup"));
        if search.census.searched() > self.soups {
            let cause = format!("{name} already holds {held}, which is more than {}", grouped(self.soups));
            return Err(Error::usage(cause, Some(Remedy::MoreSoups)));
        }
        let doubt = format!("the counts in {name} come from a file that had no checksum");
        if !search.census.is_verified() && !self.trust_checkpoint {
            let message = format!("{doubt}, so its {held} will be searched again first");
            notices.push(Notice { message, remedy: Some(Remedy::TrustCheckpoint) });
            search.unverified = Some(mem::replace(&mut search.census, Census::new(plan, options)?));
            return Ok((search, notices));
        }
        if !search.census.is_verified() {
            let message = format!("{doubt}, so this census is unverified");
            notices.push(Notice { message, remedy: Some(Remedy::VerifyCheckpoint) });
        }
        // A file that cannot be written is better found now than after the search.
        journal.replace(search.census.checkpoint())?;
        Ok((search, notices))
    }

    /// The soup of this number, before its first step.
    pub fn soup(&self, number: u64) -> Result<(Snapshot, Vec<Notice>), Error> {
        let (plan, notices) = self.plan(None)?;
        Ok((Census::new(plan, Options::default())?.soup(number), notices))
    }

    fn plan(&self, saved_seed: Option<u64>) -> Result<(Plan, Vec<Notice>), Error> {
        let spec = self.rule.spec()?;
        let (rule, space, warning) =
            spec.map_or_else(Default::default, |spec| (spec.rule, spec.space, spec.warning));
        if let Some(space) = space.filter(|&space| space != Space::PLANE) {
            let cause = format!("a census runs on the infinite plane, not on the grid {space}");
            return Err(Error::usage(cause, Some(Remedy::UseBatch)));
        }
        let plan = Plan {
            rule,
            seed: open::seed(self.seed.or(saved_seed))?,
            size: self.size,
            symmetry: self.symmetry,
        };
        Ok((plan, Vec::from_iter(warning.map(Notice::from))))
    }
}

impl Search {
    /// All that decides what the census finds.
    pub fn plan(&self) -> &Plan {
        self.census.plan()
    }

    /// How many soups the checkpoint held.
    pub fn resumed_after(&self) -> u64 {
        self.unverified.as_ref().unwrap_or(&self.census).searched()
    }

    /// Searches the soups, and gives `warn` each warning as it arises. Even after a failure or a cancellation, the
    /// report is right for the soups that it counts.
    pub fn finish(
        mut self,
        monitor: &dyn Monitor,
        mut warn: impl FnMut(Notice) + Send,
    ) -> (Report, Result<(), Error>) {
        let (before, clock) = (self.census.searched(), Instant::now());
        let searched = self.recount(monitor, &mut warn).and_then(|()| self.search(monitor, &mut warn));
        let seconds = clock.elapsed().as_secs_f64();
        let journal = self.journal.filter(|_| self.unverified.is_none());
        let saved = journal.map_or(Ok(()), |journal| journal.close(self.census.checkpoint()));
        (
            Report::new(self.census, before..self.soups, seconds, warn),
            saved.map_err(Error::from).and(searched),
        )
    }

    /// Searches the soups of an unverified checkpoint again.
    fn recount(&mut self, monitor: &dyn Monitor, warn: &mut impl FnMut(Notice)) -> Result<(), Error> {
        let soups = self.resumed_after();
        self.census.search_with(soups, monitor, |_| Ok::<_, Error>(()))?;
        let saved = self.unverified.take_if(|_| self.census.searched() == soups);
        if saved.is_some_and(|saved| saved.objects() != self.census.objects()) {
            warn(
                "the checkpoint's counts differ from those of the new search, which replace them"
                    .to_owned()
                    .into(),
            );
        }
        Ok(())
    }

    fn search(&mut self, monitor: &dyn Monitor, warn: &mut (impl FnMut(Notice) + Send)) -> Result<(), Error> {
        let (mut journal, mut last_save) =
            (self.journal.as_mut().filter(|_| self.unverified.is_none()), Instant::now());
        self.census.search_with(self.soups, monitor, |census| {
            if let Some(journal) = journal.as_mut().filter(|_| last_save.elapsed() >= SAVE_INTERVAL) {
                match journal.replace(census.checkpoint()) {
                    Ok(()) => {}
                    // The last save will find this too, and keep the work under another name.
                    Err(error) if matches!(error.problem, Problem::InUse(_)) => return Err(error.into()),
                    // The work is still in memory, and a later attempt may succeed.
                    Err(error) => warn(error.to_string().into()),
                }
                last_save = Instant::now();
            }
            Ok(())
        })
    }
}
