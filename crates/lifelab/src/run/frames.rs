//! `--every`: a numbered file for the start, and for every Nth generation after it.

use std::{
    collections::VecDeque,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use lifelab_core::{
    BigUint, Budget, Options, Progress, Snapshot, World, WorldError, draw,
    format::{Document, Format, Syntax},
    history,
    open::{Start, place_of},
    render::Look,
    save::{self, FileKind},
    wording::name_of,
};

use crate::{
    Failure,
    output::{Destination, PatternOptions, Work},
    progress::Bar,
    terminal,
};

/// More files than these are surely a mistake.
const MOST_FILES: u64 = 1_000_000;

/// A file name with a place for a number.
pub struct Template {
    text: String,
    kind: FileKind,
}

impl Template {
    /// Takes the names that have such a place out of the outputs.
    pub fn take_from(files: &mut PatternOptions) -> Result<Vec<Self>, Failure> {
        let format = files.format.filter(|_| files.output.len() == 1);
        let is_numbered =
            |path: &mut PathBuf| path.to_str().is_some_and(|text| filled(text, &BigUint::ZERO, 0) != text);
        let template = |path: PathBuf| {
            let kind = format.map_or_else(|| FileKind::from_path(&path), Ok)?;
            if kind.picture() == Some(draw::Medium::Gif) {
                return Err(Failure::usage("a GIF holds a whole run, so its name has no place for a number"));
            }
            Ok(Self { text: path.to_string_lossy().into_owned(), kind })
        };
        let templates =
            files.output.extract_if(.., is_numbered).map(template).collect::<Result<Vec<_>, _>>()?;
        files.format.take_if(|_| files.output.is_empty() && !templates.is_empty());
        Ok(templates)
    }

    pub fn medium(&self) -> Option<draw::Medium> {
        self.kind.picture()
    }
}

/// `text` with the generation in place of `{generation}`, `%d` or `%04d`, and the file's number in place of `{frame}`.
fn filled(text: &str, generation: &BigUint, frame: u64) -> String {
    let mut name =
        text.replace("{generation}", &generation.to_string()).replace("{frame}", &frame.to_string());
    for width in 1..10 {
        name = name.replace(&format!("%0{width}d"), &format!("{generation:0width$}"));
    }
    name.replace("%d", &generation.to_string())
}

pub struct Frames {
    templates: Vec<Template>,
    stride: u64,
    /// The start, whose name and comments each file gets. It holds the cells of the latest file.
    state: Start,
    overwrites: bool,
    picture: draw::Request,
    options: Options,
    /// Earlier states, from which a picture's ages are replayed.
    past: VecDeque<Snapshot>,
    /// The number and the generation of the next file.
    next: (u64, BigUint),
    /// After a failure to write, the run goes on without its files.
    pub failure: Option<Failure>,
}

impl Frames {
    const SLICE: Duration = Duration::from_millis(50);

    /// `kept` has the most generations that the run may take, which the user has given if it `has_length`.
    pub fn new(
        templates: Vec<Template>,
        (kept, has_length): (&history::Request, bool),
        start: &Start,
        files: &PatternOptions,
        picture: &draw::Request,
        options: Options,
    ) -> Result<Self, Failure> {
        let first = start.document.snapshot.generation.clone();
        for Template { text, .. } in &templates {
            if kept.count() > MOST_FILES {
                let help =
                    "ask for fewer --generations or a larger --every, or save one stack as a .npy file";
                return Err(Failure::usage("a run writes at most 1,000,000 numbered files").help(help));
            }
            Destination::check(Path::new(&filled(text, &first, 0)))?;
        }
        let mut state = if templates.is_empty() { Start::default() } else { start.clone() };
        let mut picture = picture.clone();
        // Files that do not say where their cells lie must all show the same cells, or nothing would seem to move.
        let needs_area = |template: &Template| match template.kind {
            FileKind::Pattern(Format { syntax, .. }) => {
                matches!(syntax, Syntax::Matrix | Syntax::Plaintext | Syntax::Npy | Syntax::Pbm | Syntax::Png)
            }
            FileKind::Picture(_) => picture.region.is_none(),
        };
        if start.document.snapshot.space.size().is_none() && templates.iter().any(needs_area) {
            if !has_length {
                let cause =
                    "on an infinite grid, these files show all that the run reaches, so it needs a length";
                return Err(Failure::usage(cause).help("add --generations"));
            }
            let area = history::Stack::new(&start.document, kept, options, &Bar::stepping())?.area;
            picture.region.get_or_insert(area.clone());
            state.document.frame = Some(area);
        }
        state.document.snapshot = Snapshot::default();
        let (stride, overwrites, past) = (kept.stride(), files.overwrite, VecDeque::new());
        Ok(Self {
            templates,
            stride,
            state,
            overwrites,
            picture,
            options,
            past,
            next: (0, first),
            failure: None,
        })
    }

    pub fn is_open(&self) -> bool {
        !self.templates.is_empty() && self.failure.is_none()
    }

    /// Goes toward `target` by `advance`, and saves the files on the way.
    pub fn follow(
        &mut self,
        world: &mut World,
        target: &BigUint,
        budget: Budget,
        mut advance: impl FnMut(&mut World, &BigUint, Budget) -> Result<Progress, WorldError>,
    ) -> Result<Progress, WorldError> {
        let clock = Instant::now();
        while self.is_open() && self.next.1 <= *target {
            if clock.elapsed() > Self::SLICE || advance(world, &self.next.1, budget)? == Progress::BudgetSpent
            {
                return Ok(Progress::BudgetSpent);
            }
            self.failure = self.save(world.snapshot()).err();
            self.next = (self.next.0 + 1, &self.next.1 + self.stride);
        }
        advance(world, target, budget)
    }

    fn save(&mut self, snapshot: Snapshot) -> Result<(), Failure> {
        let (number, generation) = &self.next;
        let depth = self.picture.look.map_or(0, Look::history_depth);
        while self.past.get(1).is_some_and(|state| &state.generation + depth <= *generation) {
            self.past.pop_front();
        }
        if depth > 0 && !snapshot.rule.is_one_dimensional() {
            self.past.push_back(snapshot.clone());
        }
        self.state.document = Document { snapshot, ..std::mem::take(&mut self.state.document) };
        for &Template { ref text, kind } in &self.templates {
            let path = PathBuf::from(filled(text, generation, *number));
            if self.state.file.as_ref().is_some_and(|(start, _)| place_of(&path).as_ref() == Some(start)) {
                // A run that is resumed from one of its own files has that file already.
                if *number == 0 && kind.picture().is_none() {
                    continue;
                }
                let cause = format!("--output would replace {}, which is being read", name_of(&path));
                return Err(Failure::usage(cause).help("give the output another name"));
            } else if !self.overwrites {
                save::check_replacing(&path, kind, &self.state)?;
            }
            Destination::check(&path)?.save_by(Work::Finished, |sink| match kind {
                FileKind::Pattern(format) => {
                    // What the format drops is said once.
                    let notices = save::write(&self.state.document, format, sink)?;
                    terminal::notify(
                        notices
                            .into_iter()
                            .filter(|_| *number == 0)
                            .map(|notice| notice.about(&name_of(text))),
                    );
                    Ok(())
                }
                FileKind::Picture(format) => {
                    let (picture, past) =
                        (draw::Request { format, ..self.picture.clone() }, self.past.front().cloned());
                    draw::still(
                        Vec::from_iter(past),
                        &self.state.document.snapshot,
                        &picture,
                        self.options,
                        &(),
                        sink,
                    )
                }
            })?;
        }
        Ok(())
    }
}
