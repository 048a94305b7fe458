//! What leaves a session besides frames: identities, files, links and the work that is kept against a crash.

use std::time::Duration;

use lifelab_core::{
    Progress, Rect,
    format::{self, Document, Format},
    render::{Animation, Film, Picture, Style},
};
use lifelab_front::{identify::Finding, verdict::DEFAULT_LIMIT};

use super::{Session, camera::Course};
use crate::{
    Event, Export, Exported, Task,
    errand::{Errand, Stage, watching},
    refusal::Refusal,
    storage,
};

/// How long after an edit the work is put by. Later edits are taken along.
const RECOVERY_DELAY: Duration = Duration::from_millis(500);

/// What an errand comes back with.
pub(super) enum Answer {
    Tell(Event),
    Follow(Course),
}

/// Which edition of the drawn work is where.
#[derive(Default)]
pub(super) struct Safekeeping {
    latest: u64,
    saved: u64,
    /// The one that the interface holds for recovery, or soon will.
    put_by: Option<u64>,
    due: Option<Duration>,
    packing: Option<Errand<Vec<u8>>>,
}

impl Safekeeping {
    pub fn next_edition(&mut self) -> u64 {
        self.latest += 1;
        self.latest
    }
}

impl Session {
    pub(super) fn identify(&mut self, area: Option<&Rect>) -> Result<(), Refusal> {
        let start = self.excerpt(area);
        if self.world.population().bits() == 0 || (area.is_some() && start.pattern.is_empty()) {
            return Err(Refusal::NoCells);
        }
        let job = watching(start, self.config.options, DEFAULT_LIMIT.into(), |start, watch| {
            let growth = watch.growth();
            let (world, outcome) = watch.finish();
            let text = Finding::new(start, world, outcome, growth).text("`lifelab identify --generations`");
            Ok(Answer::Tell(Event::Identified(text)))
        });
        self.errands.push_back((Task::Identifying, Errand::new(self.has_threads, job)));
        Ok(())
    }

    pub(super) fn export(&mut self, export: Export, area: Option<&Rect>) -> Result<(), Refusal> {
        let file_name = file_name(self.history.story.notes.name.as_deref(), &export);
        let mut file = Exported { export: export.clone(), file_name, bytes: Vec::new(), is_complete: false };
        // The interface may have turned the title off only because it shows its own.
        let style = Style {
            title: self.screen.style().title.clone().filter(|title| !title.is_empty()),
            ..self.screen.style().clone()
        };
        let picture = Picture { style, region: area.cloned(), ..Picture::default() };
        match export {
            Export::Pattern(format) => {
                let snapshot = self.excerpt(area);
                let losses = format::write(&self.history.story.document(snapshot), format, &mut file.bytes)?;
                let is_as_drawn = *self.generation() == self.history.timeline().edited;
                file.is_complete = is_as_drawn && area.is_none() && losses.is_empty();
                losses.iter().for_each(|loss| self.notice(loss));
            }
            Export::Png => file.bytes = picture.png(&self.world)?,
            Export::Gif { generations, step, rate, follow } => {
                let animation = Animation { picture, generations, step, rate, follow };
                let (start, options, mut under_way) = (self.excerpt(None), self.config.options, None);
                let job = move |budget| {
                    let mut film = match under_way.take() {
                        Some(film) => film,
                        None => Film::new(&animation, start.clone(), options, Vec::new())?,
                    };
                    if film.advance(budget)? == Progress::Reached {
                        let file = Exported { bytes: film.finish()?, ..file.clone() };
                        return Ok(Stage::Done(Answer::Tell(Event::Exported(file))));
                    }
                    Ok(Stage::UnderWay(under_way.insert(film).fraction_done()))
                };
                self.errands.push_back((Task::Recording(0.0), Errand::new(self.has_threads, job)));
                return Ok(());
            }
        }
        self.events.push(Event::Exported(file));
        Ok(())
    }

    pub(super) fn share(&mut self) -> Result<(), Refusal> {
        let snapshot = self.excerpt(None);
        self.events.push(Event::Link(storage::link(&self.history.story.document(snapshot))?));
        Ok(())
    }

    /// Takes a slice of the oldest errand, and says how soon the next is due.
    pub(super) fn run_errands(&mut self) -> Option<Duration> {
        let errand = &mut self.errands.front_mut()?.1;
        let Some(result) = errand.advance() else { return Some(errand.pause()) };
        self.errands.pop_front();
        match result {
            Ok(Answer::Tell(event)) => self.events.push(event),
            Ok(Answer::Follow(course)) => self.screen.follow(course),
            Err(refusal) => self.fail(&refusal),
        }
        Some(Duration::ZERO)
    }

    /// The edition of the drawn work, if there is any that has not been saved.
    pub(super) fn unsaved_edition(&self) -> Option<u64> {
        let story = &self.history.story;
        let has_cells =
            [story.start(), story.last_edit()].iter().any(|edit| !edit.snapshot.pattern.is_empty());
        Some(story.last_edit().edition)
            .filter(|&edition| has_cells && edition != 0 && edition != self.safekeeping.saved)
    }

    pub(super) fn mark_saved(&mut self) {
        self.safekeeping.saved = self.history.story.last_edit().edition;
    }

    pub(super) fn save_recovery(&mut self) -> Result<(), Refusal> {
        let edition = self.unsaved_edition();
        let blob = edition.map(|_| storage::recovery(&self.drawn_work())).transpose()?;
        (self.safekeeping.put_by, self.safekeeping.due, self.safekeeping.packing) = (edition, None, None);
        self.events.push(Event::Recovery(blob));
        Ok(())
    }

    /// Sees that the interface has the latest drawn work, and says how soon to look again.
    pub(super) fn keep_safe(&mut self) -> Option<Duration> {
        let (edition, now) = (self.unsaved_edition(), self.now());
        if edition.is_none() && self.safekeeping.put_by.is_some() {
            self.save_recovery().ok();
        }
        if let Some(packing) = &mut self.safekeeping.packing {
            let Some(result) = packing.advance() else { return Some(packing.pause()) };
            self.safekeeping.packing = None;
            match result {
                Ok(blob) => self.events.push(Event::Recovery(Some(blob))),
                Err(refusal) => self.notice(format!("This work cannot be kept against a crash: {refusal}")),
            }
        }
        if edition == self.safekeeping.put_by {
            self.safekeeping.due = None;
            return None;
        }
        let due = *self.safekeeping.due.get_or_insert(now + RECOVERY_DELAY);
        if due <= now {
            let documents = self.drawn_work();
            let packing =
                Errand::new(self.has_threads, move |_| storage::recovery(&documents).map(Stage::Done));
            (self.safekeeping.put_by, self.safekeeping.due, self.safekeeping.packing) =
                (edition, None, Some(packing));
        }
        Some(due.saturating_sub(now))
    }

    /// The start, and the state after the last edit if that is another.
    fn drawn_work(&self) -> Vec<Document> {
        let story = &self.history.story;
        let mut edits = vec![story.start(), story.last_edit()];
        edits.dedup_by_key(|edit| edit.snapshot.generation.clone());
        edits.into_iter().map(|edit| story.document(edit.snapshot.clone())).collect()
    }
}

/// A name that is safe in any folder, whatever the pattern is called.
fn file_name(name: Option<&str>, export: &Export) -> String {
    let words = name.unwrap_or_default().split(|symbol: char| !symbol.is_alphanumeric() && symbol != '_');
    let stem: String =
        words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-").chars().take(60).collect();
    let (ending, is_packed) = match export {
        Export::Pattern(Format { syntax, gzip }) => {
            (Format::names().find(|name| name.parse() == Ok(Format::from(*syntax))).unwrap_or("txt"), *gzip)
        }
        Export::Png => ("png", false),
        Export::Gif { .. } => ("gif", false),
    };
    format!(
        "{}.{ending}{}",
        if stem.is_empty() { "pattern" } else { &stem },
        if is_packed { ".gz" } else { "" }
    )
}
