//! Reading the cells of a start from wherever they are.

use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
};

use serde::Deserialize;

use crate::{
    Error, ErrorKind, Pattern, Point, Rect, Remedy, Rule, Snapshot, Space,
    format::{self, Choice, Document, ReadError, ReadOptions, harmless},
    library,
    rule::RuleSources,
    rules::{self, declared_name},
    start::{self, StartError},
    wording::name_of,
};

/// Where the cells of a start come from. In JSON it is as in `"empty"` or `{"path": "gun.rle"}`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    /// A random fill.
    #[default]
    Random,
    /// No cells.
    Empty,
    /// A file or, if there is no such file, a name in the library or an apgcode.
    Path(PathBuf),
    /// Standard input.
    Stdin,
    /// A name in the library, or an apgcode.
    Name(String),
    /// A pattern in any format that is text.
    Text(String),
    /// The contents of a file.
    Bytes {
        /// Where the file was, if that is known. Rule files are looked for beside it.
        path: Option<PathBuf>,
        /// What it holds.
        bytes: Vec<u8>,
    },
    /// A pattern that has been read already.
    #[serde(skip)]
    Document(Box<Document>),
    /// The cells of an array, whose top left is at (0, 0), with its width and height. It is a torus by default.
    #[serde(skip)]
    Matrix(Pattern, (u64, u64)),
}

impl Source {
    /// The file that it names, if it names one.
    pub fn path(&self) -> Option<&Path> {
        if let Self::Path(path) | Self::Bytes { path: Some(path), .. } = self { Some(path) } else { None }
    }

    /// What messages call it.
    pub(super) fn name(&self) -> Option<String> {
        match self {
            Self::Path(path) => Some(name_of(path)),
            Self::Stdin => Some("standard input".to_owned()),
            Self::Name(name) => Some(harmless(name)),
            _ => None,
        }
    }

    pub(super) fn read(&self, options: &ReadOptions, rule: &rules::Request) -> Result<Document, Error> {
        let file_name = || self.path()?.file_name().map(name_of);
        let document = match self {
            Self::Random | Self::Empty => Ok(Document::default()),
            Self::Path(path) => read_path(path, options, rule)?,
            Self::Stdin => format::read(io::stdin().lock(), options),
            Self::Name(name) => {
                start::named(name, options).ok_or_else(|| not_found("built-in pattern", &harmless(name)))?
            }
            Self::Text(text) => read_with_rule_files(|| Ok(text.as_bytes()), options, rule),
            Self::Bytes { bytes, .. } => read_with_rule_files(|| Ok(&bytes[..]), options, rule),
            Self::Document(document) => Ok((**document).clone()),
            &Self::Matrix(ref pattern, (width, height)) => {
                Space::finite(width, height, Default::default()).map_err(StartError::from)?;
                let frame = Some(Rect::new(Point::default(), width, height));
                let rule = options.rule.clone().unwrap_or_default();
                Ok(Document { frame, ..Snapshot { rule, ..Snapshot::new(pattern.clone()) }.into() })
            }
        };
        document.map_err(|error| Error::Read { name: self.name().or_else(file_name), error })
    }
}

fn not_found(what: &str, name: &str) -> Error {
    let cause = format!("there is no {what} called \"{name}\"");
    let remedy = Remedy::FindPattern(library::nearest(name).map(|entry| entry.name));
    Error::new(ErrorKind::System(io::ErrorKind::NotFound), cause, Some(remedy))
}

/// A file is preferred to a built-in pattern of the same name, even if it cannot be read. A folder is not.
fn read_path(
    path: &Path,
    options: &ReadOptions,
    rule: &rules::Request,
) -> Result<Result<Document, ReadError>, Error> {
    let name = name_of(path);
    let unreadable = |error| Error::Io(error).context(format!("cannot read {name}"));
    let otherwise = match File::open(path) {
        _ if path.is_dir() => unreadable(io::Error::new(io::ErrorKind::IsADirectory, "it is a folder")),
        Ok(_) if path.is_file() => return Ok(read_with_rule_files(|| File::open(path), options, rule)),
        Ok(file) => return Ok(format::read(file, options)),
        Err(error) if path.exists() => return Err(unreadable(error)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            return start::named(&name, options).ok_or_else(|| not_found("file or built-in pattern", &name));
        }
        Err(error) => unreadable(error),
    };
    start::named(&name, options).ok_or(otherwise)
}

/// Reads a pattern that may name one of the user's rule files. Such a file comes after one that lies beside the
/// pattern, and before any other rule of its name. The file of the rule in use is tried last.
fn read_with_rule_files<R: io::Read>(
    open: impl Fn() -> io::Result<R>,
    options: &ReadOptions,
    rule: &rules::Request,
) -> Result<Document, ReadError> {
    let plain = format::read(open()?, options);
    let own_folder = options.rule_sources.folders.first().filter(|first| !rule.rule_folders.contains(first));
    let is_beside =
        |name: &str| own_folder.is_some_and(|folder| folder.join(format!("{name}.rule")).is_file());
    let may_be_meant = |text: &&str| match (declared_name(text), &plain) {
        (Some(name), _) if is_beside(name) => false,
        (Some(name), Ok(Document { snapshot, names_rule: true, .. })) => {
            name == snapshot.rule.to_string() || name.parse().as_ref() == Ok(&snapshot.rule)
        }
        (_, Err(error)) => error.problem.choice() == Some(Choice::Rule),
        _ => false,
    };
    let in_use = rule.in_use.as_ref().and_then(Rule::file_text).filter(|_| plain.is_err());
    let texts = rule.files.iter().map(String::as_str).chain(in_use).filter(may_be_meant);
    let mut results = texts.map(|text| {
        let rule_sources = RuleSources { embedded: Some(text.to_owned()), ..options.rule_sources.clone() };
        format::read(open()?, &ReadOptions { rule_sources, ..options.clone() })
    });
    // A file that the pattern does not name makes no difference.
    let outcome = |result: &Result<Document, ReadError>| {
        result.as_ref().map(|document| document.snapshot.rule.clone()).map_err(ToString::to_string)
    };
    results.find(|result| outcome(result) != outcome(&plain)).unwrap_or(plain)
}
