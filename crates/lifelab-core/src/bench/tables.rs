//! Comparing times that were measured elsewhere.

use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
};

use serde::Deserialize;

use super::Results;
use crate::{
    Error, ErrorKind, Notice, Remedy,
    analysis::timing::{Note, TableError, TableOptions, Timings, Unit},
    format::harmless,
    serial::{choice, parsed, parsed_by},
};

parsed_by!(Unit, |text| choice("unit", text, &Self::ALL, Self::symbol));

/// Which tables to compare.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Request {
    /// CSV files, or `-` for standard input.
    pub timings: Vec<PathBuf>,
    /// The unit of times that name none. The default is seconds.
    #[serde(deserialize_with = "parsed")]
    pub unit: Option<Unit>,
    /// The heading of the one column that holds the times.
    pub column: Option<String>,
}

/// Reads the tables. The notices say how they were understood.
pub fn compare(request: &Request) -> Result<(Results, Vec<Notice>), Error> {
    if request.timings.is_empty() {
        return Err(Error::usage("name at least one table of timings", None));
    }
    let options = TableOptions { unit: request.unit, column: request.column.clone() };
    let (mut tables, mut notices) = (Vec::new(), Vec::new());
    for path in &request.timings {
        let is_piped = path == Path::new("-");
        let name = if is_piped { "standard input".to_owned() } else { harmless(&path.to_string_lossy()) };
        // Files of one name in different folders are called by their paths.
        let is_unique =
            request.timings.iter().filter(|other| other.file_stem() == path.file_stem()).count() == 1;
        let stem = path.file_stem().filter(|_| is_unique && !is_piped);
        let short = stem.map_or(name.clone(), |stem| harmless(&stem.to_string_lossy()));
        if tables.iter().any(|(other, _)| *other == short) {
            return Err(Error::usage(format!("{name} is given twice"), None));
        }
        let read = match is_piped {
            true => Timings::read(io::stdin().lock(), &short, &options),
            false => {
                File::open(path).map_err(Into::into).and_then(|file| Timings::read(file, &short, &options))
            }
        };
        let (timings, notes) = read.map_err(|error| classified(error).context(&name))?;
        notices.extend(notes.into_iter().map(|note| {
            let remedy = matches!(note, Note::AssumedUnit(_)).then_some(Remedy::GiveUnit);
            Notice { message: note.to_string(), remedy }.about(&name)
        }));
        tables.push((short, timings));
    }
    let subtitle = tables.iter().map(|(name, _)| &**name).collect::<Vec<_>>().join(", ");
    Ok((Results { timings: Timings::joined(&tables), subtitle, ..Results::default() }, notices))
}

fn classified(error: TableError) -> Error {
    let remedy = matches!(error, TableError::WhichColumn(_)).then_some(Remedy::ChooseColumn);
    match error {
        TableError::Io(error) => error.into(),
        TableError::Memory(error) => error.into(),
        _ => Error::Other { cause: error.to_string(), kind: ErrorKind::Input, remedy },
    }
}
