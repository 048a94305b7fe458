//! Comparing times that were measured elsewhere.

use std::{fs::File, io, path::PathBuf};

use super::Results;
use crate::{
    Error, ErrorKind, Notice, Remedy, WithNotices,
    analysis::timing::{Note, TableError, TableOptions, Timings, Unit},
    request::{named, request},
    wording::{input_name, name_of},
};

named!(Unit, "unit", Self::ALL, Self::name);

request! {
    /// Which tables to compare.
    pub struct Request {
        /// Compare the times in these CSV files, instead of timing engines; - is standard input
        #[option(long, value_name = "FILE", num_args = 1..)]
        pub timings: Vec<PathBuf>,
        /// The unit of the times, if the file does not give one [default: s]
        #[option(long, value_name = "UNIT", requires = "timings")]
        pub unit: Option<Unit>,
        /// The heading of the one column that holds the times
        #[option(long, value_name = "NAME", requires = "timings")]
        pub column: Option<String>,
    }
}

/// Reads the tables. The notices say how they were understood.
pub fn compare(request: &Request) -> WithNotices<Results> {
    if request.timings.is_empty() {
        return Err(Error::usage("name at least one table of timings", None));
    }
    let options = TableOptions { unit: request.unit, column: request.column.clone() };
    let (mut tables, mut notices) = (Vec::new(), Vec::new());
    for path in &request.timings {
        let (is_piped, name) = (path == "-", input_name(path));
        // Files of one name in different folders are called by their paths.
        let is_unique =
            request.timings.iter().filter(|other| other.file_stem() == path.file_stem()).count() == 1;
        let short = path.file_stem().filter(|_| is_unique && !is_piped).map_or(name.clone(), name_of);
        if tables.iter().any(|(other, _)| *other == short) {
            return Err(Error::usage(format!("{name} is given twice"), None));
        }
        let read = if is_piped {
            Timings::read(io::stdin().lock(), &short, &options)
        } else {
            File::open(path).map_err(Into::into).and_then(|file| Timings::read(file, &short, &options))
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
        _ => Error::new(ErrorKind::Input, error, remedy),
    }
}
