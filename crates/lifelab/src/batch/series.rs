//! `--series`: every run's population at every generation, up to the last that any run reaches.
//!
//! That generation is known only when all runs are made, or when one reaches the limit. Until then the runs wait in
//! a temporary file, at a few bytes a generation.

use std::{
    fs::File,
    io::{self, BufReader, BufWriter, Seek, Write},
};

use lifelab_core::{analysis::batch::Run, batch::rows::numbers};

use crate::{
    Failure,
    output::{Work, table::Table},
};

pub struct Series<'a> {
    pub table: Table,
    /// How the rows of each condition start.
    shared: &'a [String],
    limit: u64,
    /// The last generation of the longest run so far.
    last: u64,
    /// The runs that wait, each after the number of its condition, and how many they are.
    waiting: Option<(BufWriter<File>, u64)>,
}

impl<'a> Series<'a> {
    pub fn new(table: Table, shared: &'a [String], limit: u64) -> Self {
        Self { table, shared, limit, last: 0, waiting: None }
    }

    /// Takes in the next runs, which are of one condition.
    pub fn add(&mut self, condition: usize, runs: &[Run]) -> Result<(), Failure> {
        if !self.table.is_open() {
            return Ok(());
        }
        self.last = runs.iter().map(|run| run.generations).fold(self.last, u64::max);
        if self.last < self.limit {
            return self.hold(condition, runs).or_else(|error| self.table.give_up(error));
        }
        self.write_waiting()?;
        runs.iter().try_for_each(|run| self.write(condition, run))
    }

    pub fn finish(mut self, work: Work) -> Result<(), Failure> {
        self.write_waiting()?;
        self.table.finish(work)
    }

    fn hold(&mut self, condition: usize, runs: &[Run]) -> io::Result<()> {
        let (file, count) = match &mut self.waiting {
            Some(waiting) => waiting,
            none => none.insert((BufWriter::new(self.table.temporary_file()?), 0)),
        };
        for run in runs {
            file.write_all(&postcard::to_stdvec(&(condition, run)).map_err(io::Error::other)?)?;
            *count += 1;
        }
        Ok(())
    }

    fn write_waiting(&mut self) -> Result<(), Failure> {
        let Some((file, count)) = self.waiting.take() else { return Ok(()) };
        let rewound = |mut file: File| file.rewind().map(|()| BufReader::new(file));
        let mut file = match file.into_inner().map_err(io::Error::from).and_then(rewound) {
            Ok(file) => file,
            Err(error) => return self.table.give_up(error),
        };
        (0..count).try_for_each(|_| match postcard::from_io::<(usize, Run), _>((&mut file, &mut [])) {
            Ok(((condition, run), _)) => self.write(condition, &run),
            Err(_) => self.table.give_up(io::Error::other("its temporary file cannot be read back")),
        })
    }

    fn write(&mut self, condition: usize, run: &Run) -> Result<(), Failure> {
        if !self.table.is_open() {
            return Ok(());
        }
        let start = format!("{}{},{},", self.shared[condition], run.replicate, run.seed);
        let mut text = Vec::new();
        for (generation, population) in (0..=self.last).zip(run.populations()) {
            text.extend_from_slice(start.as_bytes());
            numbers(&mut text, [generation, population].map(Some), b'\n');
            if text.len() >= 1 << 16 {
                self.table.write(&text)?;
                text.clear();
            }
        }
        self.table.write(&text)
    }
}
