//! `lifelab check --exercises`: starts and answers to hand out.

use std::{fs, path::Path};

use lifelab_core::{
    Options,
    analysis::marking::Mistake,
    check::{
        self,
        exercises::{self, Request, Written},
    },
    format,
    wording::{self, counted, fields, name_of},
};

use super::report;
use crate::{Failure, progress::Bar, terminal};

/// Writes the exercises. `students` is a file with a name on each line.
pub fn write(
    mut request: Request,
    students: Option<&Path>,
    marking: &check::Request,
    options: Options,
) -> Result<(), Failure> {
    if let Some(path) = students {
        let bytes = fs::read(path)
            .map_err(|error| Failure::new(format!("cannot read {}: {error}", name_of(path))))?;
        let names = format::decode(&bytes);
        request.students = names
            .split(['\n', '\r'])
            .filter(|name| name.contains(char::is_alphanumeric))
            .map(str::to_owned)
            .collect();
        request.students.retain(|name| !name.trim().eq_ignore_ascii_case("name"));
        if request
            .students
            .iter()
            .any(|name| name.contains(['@', ';', '\t']) || name.to_lowercase().starts_with("name,"))
        {
            return Err(Failure::new(format!("{} seems to be a table of several columns", name_of(path)))
                .help("write one name on each line, and nothing else"));
        } else if request.students.is_empty() {
            return Err(
                Failure::new(format!("{} has no names", name_of(path))).help("write one name on each line")
            );
        }
    }
    let (written, notices) = exercises::write(&request, marking, options, &Bar::counting("starts"))?;
    terminal::notify(notices);
    let (rule, grid) = (wording::rule(&written.setting.rule), wording::grid(&written.setting.space));
    terminal::print(&fields([("Rule", rule), ("Grid", grid), ("Answers", report::task(&written.task))]))?;
    written.starts.iter().try_for_each(|start| terminal::print(&summary(start)))?;
    let folder = name_of(request.folder.unwrap_or_default());
    let quoted = if folder.contains(' ') { format!("\"{folder}\"") } else { folder.clone() };
    terminal::print(&format!(
        "\nThe starts are in {folder}. Its folder `answers` is not for handing out. To mark answers:\n  lifelab check {quoted} ANSWER...\n"
    ))
}

fn summary(Written { file, seed, exposed, hidden, unnamed, .. }: &Written) -> String {
    let list = |lead: &str, mistakes: &[Mistake]| {
        let names: Vec<_> = mistakes.iter().map(|mistake| mistake.name()).collect();
        if names.is_empty() { String::new() } else { format!("    {lead}: {}\n", names.join(", ")) }
    };
    format!("{file}: seed {seed}, exposes {}\n", counted(exposed.len(), "usual mistake"))
        + &list("mistakes that would pass", hidden)
        + &list("mistakes that would not be named", unnamed)
}
