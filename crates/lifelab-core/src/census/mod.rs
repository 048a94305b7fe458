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
pub mod text;

use std::{mem, path::PathBuf};

pub use report::{LongLived, Report};
use web_time::Instant;

use crate::{
    Error, Monitor, Notice, Options, Remedy, Snapshot, Space, WithNotices,
    analysis::census::{CHECKPOINT, Census, Plan, Symmetry},
    journal::{Journal, Problem, SAVE_INTERVAL},
    open,
    request::{named, request},
    rules,
    wording::{counted, grouped},
};

named!(Symmetry, "symmetry", Self::ALL, Self::name);

request! {
    /// Which soups to search.
    pub struct Request {
        /// How many soups to search, including any that the checkpoint holds
        #[option(long, value_name = "N")]
        pub soups: u64 = "10,000",
        /// The same seed gives the same soups on every machine [default: the checkpoint's seed, or a random one]
        #[option(long, value_name = "N")]
        pub seed: Option<u64>,
        /// The size of a soup. A symmetry may double its width or height
        #[option(long, value_name = "W[xH]")]
        pub size: (u64, u64) = "16",
        /// The symmetry of every soup, as the program apgsearch names it. C1 is no symmetry
        #[option(long, value_name = "NAME")]
        pub symmetry: Symmetry = "C1",
        /// Save the progress in this file, and resume from the file if it exists
        #[option(long, value_name = "FILE")]
        pub checkpoint: Option<PathBuf>,
        /// Accept the counts in an old checkpoint that has no checksum, instead of searching its soups again. The report
        /// is then marked as unverified
        #[option(long, requires = "checkpoint")]
        pub trust_checkpoint: bool,
        /// The rule.
        #[serde(flatten)]
        pub rule: rules::Request,
    }
}

/// Takes a census.
pub fn census(request: &Request, options: Options, monitor: &dyn Monitor) -> WithNotices<Report> {
    let (search, mut notices) = request.begin(options)?;
    let (report, ended) = search.finish(monitor, |notice| notices.push(notice));
    ended.map(|()| (report, notices))
}

/// A census that is ready to search.
pub struct Search {
    /// Its plan, and what it has found so far.
    pub census: Census,
    soups: u64,
    journal: Option<Journal>,
    /// What the checkpoint holds, if that is unverified. The file is left as it is until `census` has caught up.
    unverified: Option<Census>,
}

impl Request {
    /// Checks the request, and opens its checkpoint.
    pub fn begin(&self, options: Options) -> WithNotices<Search> {
        let journal = self.checkpoint.as_deref().map(|path| Journal::open(path, &CHECKPOINT)).transpose()?;
        let (plan, mut notices) = self.plan(journal.as_ref().and_then(|journal| journal.number("seed")))?;
        let census = Census::new(plan.clone(), options)?;
        let mut search = Search { census, soups: self.soups, journal, unverified: None };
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
    pub fn soup(&self, number: u64) -> WithNotices<Snapshot> {
        let (plan, notices) = self.plan(None)?;
        Ok((Census::new(plan, Options::default())?.soup(number), notices))
    }

    fn plan(&self, saved_seed: Option<u64>) -> WithNotices<Plan> {
        let (rule, space, notices) = self.rule.or_life()?;
        if space != Space::PLANE {
            let cause = format!("a census runs on the infinite plane, not on the grid {space}");
            return Err(Error::usage(cause, Some(Remedy::UseBatch)));
        }
        crate::rules::refuse_chance(&rule, "a census")?;
        rule.check_space(&space)?;
        let seed = open::seed(self.seed.or(saved_seed))?;
        Ok((Plan { rule, seed, size: self.size, symmetry: self.symmetry }, notices))
    }
}

impl Search {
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
        let report = Report::new(self.census, before..self.soups, seconds, warn);
        (report, saved.map_err(Error::from).and(searched))
    }

    /// Searches the soups of an unverified checkpoint again.
    fn recount(&mut self, monitor: &dyn Monitor, warn: &mut impl FnMut(Notice)) -> Result<(), Error> {
        let soups = self.resumed_after();
        self.census.search_with(soups, monitor, |_| Ok::<_, Error>(()))?;
        let saved = self.unverified.take_if(|_| self.census.searched() == soups);
        if saved.is_some_and(|saved| saved.objects() != self.census.objects()) {
            let message = "the checkpoint's counts differ from those of the new search, which replace them";
            warn(message.to_owned().into());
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
