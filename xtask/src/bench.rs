//! What every suite works with.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeSet,
    fmt::Display,
    path::PathBuf,
};

use anyhow::{Result, ensure};
use sysinfo::{CpuRefreshKind, RefreshKind, System};
use tempfile::TempDir;

use crate::{Settings, baseline::Baseline, lifelab::Lifelab, table::Table};

pub struct Bench {
    pub settings: Settings,
    pub lifelab: Lifelab,
    scratch: TempDir,
    absent: RefCell<BTreeSet<String>>,
    rows_run: Cell<usize>,
}

impl Bench {
    pub fn new(settings: Settings) -> Result<Self> {
        let mut lifelab =
            settings.lifelab.clone().map_or_else(|| Lifelab::build(""), |path| Ok(Lifelab::at(path)))?;
        lifelab.baseline = settings.baseline.clone().map(|path| Baseline::new(path, settings.repeats()));
        Ok(Self {
            settings,
            lifelab,
            scratch: TempDir::new()?,
            absent: RefCell::default(),
            rows_run: Cell::new(0),
        })
    }

    /// The machine and the method, to stand above the tables.
    pub fn heading(&self) -> String {
        let system = System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
        let name = system.cpus().first().map_or("An unknown processor", |cpu| cpu.brand().trim());
        let (cores, isa) = (system.cpus().len(), lifelab_kernel::Isa::best());
        let repeats = self.settings.repeats();
        format!(
            "{name}, {cores} cores, {isa}. Each time is the best of at least {repeats} interleaved repeats."
        )
    }

    /// Whether to measure this row of `table`. If so, its label is printed, to show progress.
    pub fn wants(&self, table: &Table, row: &str) -> bool {
        let label = format!("{} / {row}", table.name);
        let matches = |filter: &String| filter.split_whitespace().all(|word| label.contains(word));
        let wanted = self.settings.rows.is_empty() || self.settings.rows.iter().any(matches);
        if wanted {
            eprintln!("{label}");
            self.rows_run.set(self.rows_run.get() + 1);
        }
        wanted
    }

    /// Whether to include the rows that take many seconds.
    pub fn has_patience(&self) -> bool {
        !self.settings.quick || !self.settings.rows.is_empty()
    }

    /// A path in a folder that lasts as long as the run.
    pub fn scratch(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    /// The peer if it could be had. Otherwise says why not, now and again under the tables.
    pub fn peer<T>(&self, name: impl Display, peer: Result<T>) -> Option<T> {
        let note = |error: &anyhow::Error| {
            let message = format!("{name} is ABSENT, so nothing was compared with it: {error:#}");
            if self.absent.borrow_mut().insert(message.clone()) {
                eprintln!("warning: {message}");
            }
        };
        peer.inspect_err(note).ok()
    }

    pub fn finish(self) -> Result<()> {
        self.lifelab.baseline.iter().for_each(Baseline::print);
        self.absent.borrow().iter().for_each(|message| println!("**{message}**\n"));
        ensure!(self.rows_run.get() > 0, "no row matches --rows");
        Ok(())
    }
}
