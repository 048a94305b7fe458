//! Exercises to hand out: random starts, each with its right answer and the answer of each usual mistake.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
};

use serde::Serialize;

use super::record::{self, Entry, Record, slug};
use crate::{
    Error, ErrorKind, Monitor, Notice, Options, Remedy, Snapshot, WithNotices,
    analysis::marking::{Exercise, Mistake, Task},
    files,
    format::{Document, harmless},
    numbers, open,
    pattern::{Amount, Fill},
    program::BoardFormat,
    request::request,
    rule::Detail,
    rules::refuse_chance,
    start::Edges,
    wording::name_of,
};

/// About the density at which the most cells change.
const DEFAULT_DENSITY: &str = "35%";

const MOST_STARTS: u64 = 10_000;

request! {
    /// Where to write exercises, and for whom.
    pub struct Request {
        /// Instead of marking, write a random start into this folder. Its right answer and the answer of each usual
        /// mistake go into a folder of their own
        #[option(long = "exercises", value_name = "FOLDER")]
        pub folder: Option<PathBuf>,
        /// How many different starts to write [default: 1]
        #[option(long, value_name = "N", requires = "folder", value_parser = |text: &str| numbers::up_to(MOST_STARTS, text))]
        pub starts: Option<u64>,
        /// The names of the students, who each get a start.
        #[serde(default)]
        pub students: Vec<String>,
    }
}

/// The exercises that were written.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// Their rule and grid.
    #[serde(skip)]
    pub setting: Snapshot,
    /// What they ask for.
    #[serde(skip)]
    pub task: Task,
    /// Each start, in order.
    pub starts: Vec<Written>,
}

/// One start of an exercise folder.
#[derive(Clone, Debug, Serialize)]
pub struct Written {
    /// Its student, or its number.
    pub name: String,
    /// Its file within the folder.
    pub file: String,
    /// The seed of its fill.
    pub seed: u64,
    /// The mistakes that give an answer of their own.
    pub exposed: Vec<Mistake>,
    /// The mistakes that give the right answer.
    pub hidden: Vec<Mistake>,
    /// The mistakes that fail but cannot be told from another, or could not be tried.
    pub unnamed: Vec<Mistake>,
}

impl Request {
    fn names(&self) -> Result<Vec<String>, Error> {
        let refuse = |cause: String| Err(Error::usage(cause, None));
        if !(1..=MOST_STARTS).contains(&self.starts.unwrap_or(self.students.len().max(1) as u64)) {
            return refuse("a folder of exercises has from 1 to 10,000 starts".into());
        } else if self.students.is_empty() {
            return Ok((1..=self.starts.unwrap_or(1)).map(|number| number.to_string()).collect());
        } else if self.starts.is_some() {
            return refuse("give either a number of starts or the names of students".into());
        }
        let mut seen = HashSet::new();
        match self
            .students
            .iter()
            .find(|name| !(1..=200).contains(&slug(name).len()) || !seen.insert(slug(name)))
        {
            Some(name) => refuse(format!(
                "the name {:?} is empty, too long or the same as another, so it cannot name a file",
                harmless(name)
            )),
            None => Ok(self.students.iter().map(|name| name.trim().to_owned()).collect()),
        }
    }
}

/// Writes a folder of exercises, with the grid and the task of `marking`.
pub fn write(
    request: &Request,
    marking: &super::Request,
    options: Options,
    monitor: &dyn Monitor,
) -> WithNotices<Report> {
    let folder =
        request.folder.as_deref().ok_or_else(|| Error::usage("name a folder for the exercises", None))?;
    let (names, overrides, mut task) = (request.names()?, marking.start.overrides()?, marking.task());
    let setting = overrides.fill(Fill { amount: Amount::Count(0), seed: 0 }, None)?.snapshot;
    refuse_chance(&setting.rule, "an exercise")?;
    task.layout = task.layout.or(marking.stagger());
    task.check(&setting).map_err(|cause| Error::usage(cause, None))?;
    let states = if task.detail == Some(Detail::Counts) { 256 } else { setting.rule.states() };
    let format = BoardFormat::new(marking.run.format, states)?;
    if folder.is_file() || fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some()) {
        let problem = if folder.is_file() { "a file" } else { "not empty" };
        return Err(Error::new(
            ErrorKind::Input,
            format!("{} is {problem}; name a new folder", name_of(folder)),
            None,
        ));
    }

    let amount = marking.start.random.unwrap_or(numbers::amount(DEFAULT_DENSITY).expect("it is a density"));
    let (mut fill, mut starts) = (Fill { amount, seed: open::seed(marking.start.seed)? }, Vec::new());
    for name in &names {
        let cause = "an exercise needs a grid with a finite width and height";
        let exercise = Exercise::find(&overrides, fill, task, options, monitor)?
            .ok_or_else(|| Error::usage(cause, Some(Remedy::OtherGrid)))?;
        let Exercise { seed, start, answer, wrong_answers, hidden, unnamed } = exercise;
        let (slug, ending) = (slug(name), format.ending);
        let save_grid =
            |file: &str, grid: &Document| save(&folder.join(file), |sink| format.write(grid, sink));
        let file = format!("start-{slug}.{ending}");
        save_grid(&file, &start)?;
        save_grid(&format!("answers/answer-{slug}.{ending}"), &answer)?;
        for (mistake, answer) in &wrong_answers {
            save_grid(&format!("answers/mistakes-{slug}/{}.{ending}", mistake.name()), answer)?;
        }
        let exposed = wrong_answers.into_iter().map(|(mistake, _)| mistake).collect();
        starts.push(Written { name: name.clone(), file, seed, exposed, hidden, unnamed });
        fill.seed = seed.wrapping_add(1);
        monitor.report(&starts.len().into(), Some(&names.len().into()));
    }
    let record = Record {
        version: record::VERSION,
        rule: setting.rule.clone(),
        edges: Edges::of(&setting.space),
        grid: setting.space,
        generations: task.generations,
        answer: task.detail,
        hexagons: task.layout,
        starts: starts
            .iter()
            .map(|start| Entry { name: start.name.clone(), file: start.file.clone(), seed: start.seed })
            .collect(),
    };
    save(&folder.join(record::FILE), |sink| {
        Ok(writeln!(sink, "{}", serde_json::to_string_pretty(&record).map_err(std::io::Error::other)?)?)
    })?;
    let notices = overrides.rule.iter().filter_map(|spec| spec.warning).map(Notice::from).collect();
    Ok((Report { setting, task, starts }, notices))
}

fn save(path: &Path, write: impl FnOnce(&mut dyn std::io::Write) -> Result<(), Error>) -> Result<(), Error> {
    let made = fs::create_dir_all(path.parent().unwrap_or(path)).map_err(Error::from);
    let saved = made.and_then(|()| {
        let file = files::PendingFile::new(path)?;
        write(&mut file.writer())?;
        Ok(file.persist()?)
    });
    saved.map_err(|error| error.context(format!("cannot write {}", name_of(path))))
}
