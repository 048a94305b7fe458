//! Running somebody's own Life program, for `check` and `bench`.
//!
//! A command is split into words as a shell would split it, but no shell runs it. The start is in one file and the
//! answer goes into another, whose names are arguments. What the program prints goes into files too, so no pipe can fill
//! up or be held open.

use std::{
    fs::{self, File},
    io::Write,
    path::Path,
    process::{Child, Command, ExitStatus, Stdio},
    thread,
    time::{Duration, Instant},
};

pub use lifelab_classroom::program::{Fault, Output, Program};

use crate::{
    Cancelled, Error, ErrorKind, Monitor, Remedy, Snapshot,
    format::{self, Document, Format, ReadOptions, Syntax, WriteError, harmless},
    request::{parsed_by, request},
};

/// What a program may write, beside 32 bytes for each cell.
const MOST_BYTES: u64 = 16 << 20;

/// How many of the last lines that a failed program printed are shown.
const SHOWN_LINES: usize = 6;

parsed_by!(Format, |name: &str| name.parse().map_err(|error: format::UnknownFormat| error.to_string()));

request! {
    /// Programs to run.
    pub struct Request {
        /// Run this command, as in "python3 life.py". It is given the name of a file with the start, and the name of a
        /// file for its answer, unless it has {start} and {answer} for them. It may also print the answer. {generations}
        /// stands for the number of generations. May be repeated
        #[option(long = "program", value_name = "COMMAND")]
        pub programs: Vec<String>,
        /// Stop a program that takes longer than this on one start
        #[option(long, value_name = "SECONDS")]
        pub time_limit: f64 = "10",
        /// The format of the files that a program or an exercise is given: csv, txt, rle, pbm or npy [default: csv, or
        /// txt if the start is plaintext]
        #[option(long, value_name = "NAME")]
        pub format: Option<Format>,
    }
}

impl Request {
    /// Whether every program is told how many generations to take.
    pub(crate) fn passes_generations(&self) -> bool {
        self.programs.iter().all(|command| command.contains("{generations}"))
    }

    /// The programs, for starts like `start`. `monitor` can end a run.
    pub fn commands<'a>(
        &self,
        start: &Document,
        monitor: &'a dyn Monitor,
    ) -> Result<Vec<External<'a>>, Error> {
        let time_limit = Duration::try_from_secs_f64(self.time_limit.clamp(0.0, 1e9))
            .ok()
            .filter(|limit| !limit.is_zero());
        let time_limit =
            time_limit.ok_or_else(|| Error::usage("a time limit is a number of seconds above 0", None))?;
        let own = start
            .syntax
            .filter(|&syntax| matches!(syntax, Syntax::Plaintext | Syntax::Npy))
            .map(Format::from);
        let command = |text: &String| {
            // A backslash is part of a path on Windows.
            let words = shlex::split(&if cfg!(windows) { text.replace('\\', "\\\\") } else { text.clone() });
            let cause =
                format!("the command {:?} is empty, or has a quote that is not closed", harmless(text));
            let words = words.filter(|words| !words.is_empty()).ok_or_else(|| Error::usage(cause, None))?;
            let format = BoardFormat::new(self.format.or(own), start.snapshot.rule.states())?;
            Ok(External { name: harmless(text), words, format, time_limit, monitor })
        };
        self.programs.iter().map(command).collect()
    }
}

/// A format that keeps a whole grid, and that a beginner's program can read.
#[derive(Clone, Copy)]
pub struct BoardFormat {
    /// The ending of a file's name.
    pub ending: &'static str,
    format: Format,
}

impl BoardFormat {
    /// The default is CSV. It must hold so many states.
    pub(crate) fn new(format: Option<Format>, states: u16) -> Result<Self, Error> {
        let format = format.unwrap_or(Syntax::Matrix.into());
        let refuse = |cause| Err(Error::usage(cause, None));
        let ending = match (format.syntax, format.gzip) {
            (Syntax::Matrix, false) => "csv",
            (Syntax::Rle, false) => "rle",
            (Syntax::Npy, false) => "npy",
            _ if states > 2 => return refuse("a grid with more than two states is saved as csv, rle or npy"),
            (Syntax::Plaintext, false) => "txt",
            (Syntax::Pbm, false) => "pbm",
            _ => return refuse("a grid is saved as csv, txt, rle, pbm or npy, which keep all of it"),
        };
        Ok(Self { ending, format })
    }

    /// Writes a grid, or the frame of a pattern on the plane.
    pub fn write(&self, document: &Document, sink: impl Write) -> Result<(), Error> {
        let written = match self.format.syntax {
            // A student's program expects the rows alone, without the line that names the grid.
            Syntax::Plaintext => {
                let frame = document.snapshot.space.area().or(document.frame.clone());
                format::write(
                    &Document { frame, ..Snapshot::new(document.snapshot.visible_pattern()).into() },
                    self.format,
                    sink,
                )
            }
            _ => format::write(document, self.format, sink),
        };
        let too_large = format!("so large a grid cannot be saved as {}", self.ending);
        written.map(drop).map_err(|error| match error {
            WriteError::Io(error) => error.into(),
            _ => Error::usage(too_large, Some(Remedy::OtherGrid)),
        })
    }
}

/// A program that runs as a process of its own.
pub struct External<'a> {
    name: String,
    words: Vec<String>,
    format: BoardFormat,
    time_limit: Duration,
    monitor: &'a dyn Monitor,
}

impl Program for External<'_> {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn takes_generations(&self) -> bool {
        self.name.contains("{generations}")
    }

    fn run(
        &self,
        start: &Document,
        generations: u64,
        reading: &ReadOptions,
    ) -> Result<Result<Output, Fault>, Cancelled> {
        self.run_in_folder(start, generations, reading).or_else(|error| match error.kind() {
            ErrorKind::Cancelled => Err(Cancelled),
            _ => Ok(Err(Fault::Crashed(format!("It could not be run: {error}.")))),
        })
    }
}

impl External<'_> {
    fn run_in_folder(
        &self,
        start: &Document,
        generations: u64,
        reading: &ReadOptions,
    ) -> Result<Result<Output, Fault>, Error> {
        let folder = tempfile::Builder::new().prefix("lifelab-").tempdir()?;
        let [input, answer] =
            ["start", "answer"].map(|name| folder.path().join(name).with_extension(self.format.ending));
        let [printed, errors] = ["output", "errors"].map(|name| folder.path().join(name));
        self.format.write(start, File::create(&input)?)?;
        let mut command = self.command(&input, &answer, generations);
        command.stdin(Stdio::null()).stdout(File::create(&printed)?).stderr(File::create(&errors)?);

        let (width, height) = start.frame.as_ref().and_then(|frame| frame.size()).unwrap_or_default();
        let most_bytes = MOST_BYTES + 32 * width * height;
        let length = |path: &Path| path.metadata().ok().filter(fs::Metadata::is_file).map(|file| file.len());
        let is_too_much =
            || [&answer, &printed, &errors].iter().filter_map(|path| length(path)).sum::<u64>() > most_bytes;
        let (status, time) = self.wait(command, &is_too_much)?;
        // The folder has another name each time, and means nothing to the reader.
        let last_lines = |path: &Path| {
            last_lines(path).replace(&format!("{}{}", folder.path().display(), std::path::MAIN_SEPARATOR), "")
        };
        Ok(match status {
            _ if is_too_much() => {
                Err(Fault::Stopped(format!("It wrote more than {} MiB.", most_bytes >> 20)))
            }
            None => Err(Fault::Stopped(format!(
                "It had not ended after the time limit of {} s.",
                self.time_limit.as_secs_f64()
            ))),
            Some(status) if !status.success() => {
                Err(Fault::Crashed(format!("It failed ({status}).{}", last_lines(&errors))))
            }
            Some(_) => {
                let (path, what) = if length(&answer).is_some() {
                    (&answer, "The file that it saved")
                } else {
                    (&printed, "It saved no file, and what it printed")
                };
                match format::read(File::open(path)?, &ReadOptions { one_grid: true, ..reading.clone() }) {
                    Ok(answer) => Ok(Output { answer, time }),
                    Err(_) if length(path) == Some(0) => Err(Fault::Unreadable(format!(
                        "It gave no answer. It must save one in the file that its second argument names, or print one.{}",
                        last_lines(&errors)
                    ))),
                    Err(error) => Err(Fault::Unreadable(format!("{what} cannot be read: {error}"))),
                }
            }
        })
    }

    fn command(&self, input: &Path, answer: &Path, generations: u64) -> Command {
        let has = |mark: &str| self.words.iter().any(|word| word.contains(mark));
        let added: &[_] = match (has("{start}"), has("{answer}")) {
            (true, _) => &[],
            (false, true) => &["{start}"],
            (false, false) => &["{start}", "{answer}"],
        };
        let filled = |word: &str| {
            let word = word.replace("{generations}", &generations.to_string());
            word.replace("{start}", &input.to_string_lossy()).replace("{answer}", &answer.to_string_lossy())
        };
        let mut command = Command::new(&self.words[0]);
        command.args(self.words[1..].iter().map(String::as_str).chain(added.iter().copied()).map(filled));
        // A group of its own, so that whatever it starts can be ended with it.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        command
    }

    /// How the command ended, unless it had to be stopped, and how long it ran.
    fn wait(
        &self,
        mut command: Command,
        is_too_much: &dyn Fn() -> bool,
    ) -> Result<(Option<ExitStatus>, Duration), Error> {
        let began = Instant::now();
        let mut child =
            Running(command.spawn().map_err(|error| Error::Io(error).context(harmless(&self.words[0])))?);
        loop {
            let (status, time) = (child.0.try_wait()?, began.elapsed());
            self.monitor.check()?;
            if status.is_some() || time > self.time_limit || is_too_much() {
                return Ok((status, time));
            }
            // That keeps the time to within one part in a hundred.
            thread::sleep((time / 100).clamp(Duration::from_micros(50), Duration::from_millis(5)));
        }
    }
}

/// A process that is ended, with all that it has started, when this is dropped.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.0),
            rustix::process::Signal::KILL,
        );
        let _ = (self.0.kill(), self.0.wait());
    }
}

/// The last lines of a file, each on a new line, made safe to show.
fn last_lines(path: &Path) -> String {
    let text = fs::read(path).unwrap_or_default();
    let text = String::from_utf8_lossy(&text[text.len().saturating_sub(1 << 14)..]);
    let lines: Vec<_> = text.trim_end().lines().collect();
    let shown = lines[lines.len().saturating_sub(SHOWN_LINES)..].iter();
    shown.map(|line| format!("\n  {}", harmless(&line.chars().take(200).collect::<String>()))).collect()
}
