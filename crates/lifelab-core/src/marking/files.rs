//! Finding the answers among files and folders.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
};

use crate::{Error, ErrorKind, Notice, WithNotices, files::resolve, open::Source, wording::name_of};

/// The first line of a table of marks. A file that starts with it is not an answer.
pub const COLUMNS: &str = "file,verdict,wrong_cells,first_row,first_column,mistakes,details";

/// The files to mark. The start itself and earlier tables of marks are skipped, unless there is nothing else.
pub(super) fn gather(answers: &[PathBuf], start: &Source) -> WithNotices<Vec<PathBuf>> {
    let piped_answers = answers.iter().filter(|&path| path == "-").count();
    if piped_answers + usize::from(matches!(start, Source::Stdin)) > 1 {
        return Err(Error::usage("standard input can be read only once, so save the others to files", None));
    }
    let (mut files, mut notices) = (Vec::new(), Vec::new());
    for path in answers {
        let before = files.len();
        walk(path, &mut files, &mut notices)
            .map_err(|error| Error::Io(error).context(format!("cannot read {}", name_of(path))))?;
        if files.len() == before {
            let cause = format!("the folder {} has no files", name_of(path));
            return Err(Error::new(ErrorKind::Input, cause, None));
        }
    }
    let start = if let Source::Path(path) = start { resolve(path).ok() } else { None };
    let what_else = |path: &Path| match () {
        () if start.is_some() && resolve(path).ok() == start => Some("the start"),
        () => holds_marks(path).then_some("a table of marks"),
    };
    if files.iter().any(|path| what_else(path).is_none()) {
        let mut skip =
            |path: &Path, what| notices.push(format!("{} is {what}, not an answer", name_of(path)).into());
        files.retain(|path| what_else(path).inspect(|&what| skip(path, what)).is_none());
    }
    Ok((files, notices))
}

/// Adds `path`, or every file under it that is not hidden, in order.
fn walk(path: &Path, files: &mut Vec<PathBuf>, notices: &mut Vec<Notice>) -> io::Result<()> {
    if !path.is_dir() {
        files.push(path.to_owned());
        return Ok(());
    }
    let mut entries = fs::read_dir(path)?.collect::<io::Result<Vec<_>>>()?;
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        // Reading a named pipe that nobody writes to would never end.
        if entry.path().metadata().is_ok_and(|found| !found.is_file() && !found.is_dir()) {
            notices
                .push(format!("{} is not an ordinary file, so it is skipped", name_of(entry.path())).into());
            continue;
        }
        // A link to a folder may lead in a circle. It is marked as unreadable, as is a folder that will not open.
        if !entry.file_type()?.is_dir() || walk(&entry.path(), files, notices).is_err() {
            files.push(entry.path());
        }
    }
    Ok(())
}

fn holds_marks(path: &Path) -> bool {
    let mut opening = [0; COLUMNS.len()];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut opening)).is_ok()
        && opening == COLUMNS.as_bytes()
}
