//! `lifelab check --exercises`: starts and answers to hand out.

use std::{fs, path::Path};

use lifelab_core::{
    analysis::marking::{Exercise, Mistake},
    check::exercises::Exercises,
    start::Edges,
    wording::{self, counted, fields, name_of},
};

use crate::{
    Failure, interrupt,
    output::{Destination, Work},
    terminal,
};

/// Writes so many exercises into `folder`.
pub fn write(folder: &Path, count: u64, mut exercises: Exercises) -> Result<(), Failure> {
    let (name, ending, generations) = (name_of(folder), exercises.ending, exercises.generations);
    if fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(Failure::new(format!("the folder {name} is not empty")).help("name a new one"));
    }
    if folder.is_file() {
        return Err(Failure::new(format!("{name} is a file")).help("name a new folder"));
    }
    let mut setting = String::new();
    for number in 1..=count {
        let exercise = exercises.make(&**interrupt::REQUESTED)?;
        for (path, document) in exercises.files(number, &exercise) {
            Destination::with_folder(&folder.join(path))?
                .save_by(Work::Finished, |sink| exercises.write(document, sink))?;
        }
        let start = &exercise.start.snapshot;
        if number == 1 {
            let (rule, grid) = (wording::rule(&start.rule), wording::grid(&start.space));
            let steps = format!("after {}\n", counted(generations, "generation"));
            terminal::print(&fields([("Rule", rule), ("Grid", grid), ("Answers", steps)]))?;
            setting = match exercises.overrides.rule {
                None => format!("--edges {}", Edges::of(&start.space)),
                Some(_) => format!("--rule \"{}\"", start.rule_string()),
            };
        }
        terminal::print(&summary(&exercise, &format!("start-{number}.{ending}")))?;
    }
    let path = name_of(folder.join(format!("start-1.{ending}")));
    let path = if path.contains(' ') { format!("\"{path}\"") } else { path };
    let command = format!("lifelab check {path} ANSWER... {setting} --generations {generations}");
    terminal::print(&format!("\nThe files are in {name}. To mark answers:\n  {command}\n"))
}

fn summary(Exercise { seed, wrong_answers, hidden, unnamed, .. }: &Exercise, name: &str) -> String {
    let list = |lead: &str, mistakes: &[Mistake]| {
        let names: Vec<_> = mistakes.iter().map(|mistake| mistake.name()).collect();
        if names.is_empty() { String::new() } else { format!("    {lead}: {}\n", names.join(", ")) }
    };
    format!("{name}: seed {seed}, exposes {}\n", counted(wrong_answers.len(), "usual mistake"))
        + &list("mistakes that would pass", hidden)
        + &list("mistakes that would not be named", unnamed)
}
