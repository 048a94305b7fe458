//! `lifelab check --exercises`: starts and answers to hand out.

use std::{
    fs,
    path::{Path, PathBuf},
};

use lifelab_core::{
    Options,
    analysis::marking::{Exercise, ExerciseError, Mistake},
    format::{self, Document, Format, Syntax, WriteError},
    pattern::{Amount, Fill},
    start::Edges,
};

use super::Check;
use crate::{
    Failure,
    output::{Destination, cannot_write},
    terminal,
    unfinished::Work,
    wording::{self, counted, field},
};

/// About the density at which the most cells change.
const USUAL_DENSITY: &str = "35%";

pub fn write(folder: &Path, check: &Check, options: Options) -> Result<(), Failure> {
    let format = check.format.unwrap_or(Syntax::Matrix.into());
    let ending = match format {
        Format { syntax: Syntax::Matrix, gzip: false } => "csv",
        Format { syntax: Syntax::Plaintext, gzip: false } => "txt",
        Format { syntax: Syntax::Rle, gzip: false } => "rle",
        Format { syntax: Syntax::Pbm, gzip: false } => "pbm",
        _ => {
            return Err(Failure::usage("an exercise must keep its whole grid")
                .help("give --format csv, txt, rle or pbm"));
        }
    };
    let name = terminal::name_of(folder);
    if fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(Failure::new(format!("the folder {name} is not empty")).help("name a new one"));
    }
    if folder.is_file() {
        return Err(Failure::new(format!("{name} is a file")).help("name a new folder"));
    }
    let overrides = check.start.request()?.overrides()?;
    terminal::notify(overrides.rule.as_ref().and_then(|spec| spec.warning));
    let usual = Amount::Density(USUAL_DENSITY.parse().expect("it is a density"));
    let mut fill = Fill {
        amount: check.start.random.unwrap_or(usual),
        seed: lifelab_core::open::seed(check.start.seed)?,
    };
    let save = |path: PathBuf, document: &Document| {
        let mut bytes = Vec::new();
        format::write(document, format, &mut bytes).map_err(|error| match error {
            WriteError::Io(error) => Failure::new(error),
            _ => Failure::usage(format!("a grid so large cannot be saved as {ending}"))
                .help("choose a smaller --size"),
        })?;
        if format.syntax == Syntax::Plaintext {
            // A student's program expects the rows alone, without the line that names the grid.
            let rows = bytes.split_inclusive(|&byte| byte == b'\n').filter(|line| !line.starts_with(b"!"));
            bytes = rows.flatten().copied().collect();
        }
        let folder = path.parent().unwrap_or(folder);
        fs::create_dir_all(folder).map_err(|error| cannot_write(&terminal::name_of(folder), error))?;
        Destination::check(&path.with_extension(ending))?.save(Work::Finished, &bytes)
    };
    if overrides.rule.as_ref().is_some_and(|spec| spec.rule.states() > 2) && !matches!(ending, "csv" | "rle")
    {
        return Err(
            Failure::usage("this format cannot hold the rule's states").help("give --format csv or rle")
        );
    }

    let mut command = String::new();
    for number in 1..=check.starts.unwrap_or(1) {
        let exercise =
            Exercise::find(&overrides, fill, check.generations, options).map_err(|error| match error {
                ExerciseError::Infinite => Failure::usage(error).help("choose other --edges, and a --size"),
                ExerciseError::Start(error) => error.into(),
                ExerciseError::World(error) => error.into(),
            })?;
        fill.seed = exercise.seed.wrapping_add(1);
        save(folder.join(format!("start-{number}")), &exercise.start)?;
        save(folder.join(format!("answer-{number}")), &exercise.answer)?;
        for (mistake, answer) in &exercise.wrong_answers {
            save(folder.join(format!("mistakes-{number}")).join(mistake.name()), answer)?;
        }
        let start = &exercise.start.snapshot;
        if number == 1 {
            let steps = format!("after {}", counted(check.generations, "generation"));
            let lines = [
                ("Rule", wording::rule(&start.rule)),
                ("Grid", wording::grid(&start.space)),
                ("Answers", steps),
            ];
            terminal::print(&(lines.map(|(label, value)| field(label, value)).concat() + "\n"))?;
            let setting = match Edges::of(&start.space) {
                edges if overrides.rule.is_none() => format!("--edges {edges}"),
                _ => format!("--rule \"{}\"", start.rule_string()),
            };
            let path = terminal::name_of(&folder.join(format!("start-1.{ending}")));
            let path = if path.contains(' ') { format!("\"{path}\"") } else { path };
            command = format!("lifelab check {path} ANSWER... {setting} --generations {}", check.generations);
        }
        terminal::print(&summary(&exercise, &format!("start-{number}.{ending}")))?;
    }
    terminal::print(&format!("\nThey are in {name}. To mark answers:\n  {command}\n"))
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
        list("would pass", &exercise.hidden),
        list("would not be named", &exercise.unnamed),
    )
}
