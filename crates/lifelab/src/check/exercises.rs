//! `lifelab check --exercises`: starts and answers to hand out.

use std::{fs, path::Path};

use lifelab_core::{
    Error, Options,
    analysis::marking::{Exercise, Mistake},
    check::exercises::Request,
    start::Edges,
    wording::{self, counted, field},
};

use super::Check;
use crate::{
    Failure, interrupt,
    output::{Destination, cannot_write},
    terminal,
    unfinished::Work,
};

pub fn write(folder: &Path, check: &Check, options: Options) -> Result<(), Failure> {
    let request =
        Request { start: check.start.request()?, generations: check.generations, format: check.format };
    let (mut exercises, notices) = request.begin(options)?;
    terminal::notify(notices);
    let (name, ending) = (terminal::name_of(folder), exercises.ending);
    if fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(Failure::new(format!("the folder {name} is not empty")).help("name a new one"));
    }
    if folder.is_file() {
        return Err(Failure::new(format!("{name} is a file")).help("name a new folder"));
    }
    let mut setting = String::new();
    for number in 1..=check.starts.unwrap_or(1) {
        let exercise = exercises.make(&**interrupt::REQUESTED)?;
        for (path, document) in exercises.files(number, &exercise) {
            save(&folder.join(path), |sink| exercises.write(document, sink))?;
        }
        let start = &exercise.start.snapshot;
        if number == 1 {
            let steps = format!("after {}\n", counted(check.generations, "generation"));
            let lines = [
                ("Rule", wording::rule(&start.rule)),
                ("Grid", wording::grid(&start.space)),
                ("Answers", steps),
            ];
            terminal::print(&lines.map(|(label, value)| field(label, value)).concat())?;
            setting = match exercises.overrides.rule {
                None => format!("--edges {}", Edges::of(&start.space)),
                Some(_) => format!("--rule \"{}\"", start.rule_string()),
            };
        }
        terminal::print(&summary(&exercise, &format!("start-{number}.{ending}")))?;
    }
    let path = terminal::name_of(&folder.join(format!("start-1.{ending}")));
    let path = if path.contains(' ') { format!("\"{path}\"") } else { path };
    let command = format!("lifelab check {path} ANSWER... {setting} --generations {}", check.generations);
    terminal::print(&format!("\nThe files are in {name}. To mark answers:\n  {command}\n"))
}

fn save(
    path: &Path,
    write: impl FnOnce(&mut dyn std::io::Write) -> Result<(), Error>,
) -> Result<(), Failure> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).map_err(|error| cannot_write(&terminal::name_of(folder), error))?;
    let destination = Destination::check(path)?;
    let save = || -> Result<(), Error> {
        let mut sink = destination.open()?;
        write(&mut sink)?;
        Ok(destination.finish(Work::Finished, sink)?)
    };
    Ok(save().map_err(|error| error.context(format!("cannot write {}", destination.name)))?)
}

fn summary(exercise: &Exercise, name: &str) -> String {
    let list = |lead: &str, mistakes: &[Mistake]| match mistakes {
        [] => String::new(),
        _ => format!(
            "    {lead}: {}\n",
            mistakes.iter().map(|mistake| mistake.name()).collect::<Vec<_>>().join(", ")
        ),
    };
    format!(
        "{name}: seed {}, tells {} apart\n{}{}",
        exercise.seed,
        counted(exercise.wrong_answers.len(), "mistake"),
        list("mistakes that would pass", &exercise.hidden),
        list("mistakes that would not be named", &exercise.unnamed),
    )
}
