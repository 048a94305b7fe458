//! What leaves a session besides frames: identities, files and links.

use std::time::Duration;

use lifelab_core::{Rect, format};
use lifelab_front::{identify::Finding, verdict::DEFAULT_LIMIT};

use super::{Session, camera::Course};
use crate::{
    Event, Export, Exported, Task,
    errand::{Errand, watching},
    refusal::Refusal,
    storage,
};

/// What an errand comes back with.
pub(super) enum Answer {
    Tell(Event),
    Follow(Course),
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
            let text = Finding::new(start, world, outcome, growth).text("the command `lifelab identify`");
            Ok(Answer::Tell(Event::Identified(text)))
        });
        self.errands.push_back((Task::Identifying, Errand::new(self.has_threads, job)));
        Ok(())
    }

    pub(super) fn export(&mut self, export: Export, area: Option<&Rect>) -> Result<(), Refusal> {
        let file_name = export.file_name(self.history.story.notes.name.as_deref().unwrap_or_default());
        let (bytes, receipt) = Default::default();
        let mut file = Exported { export: export.clone(), file_name, bytes, receipt, is_complete: false };
        match export {
            Export::Pattern(format) => {
                let snapshot = self.excerpt(area);
                let losses = format::write(&self.history.story.document(snapshot), format, &mut file.bytes)?;
                if area.is_none() && losses.is_empty() {
                    (file.receipt, file.is_complete) = self.receipt();
                }
                losses.iter().for_each(|loss| self.notice(loss));
            }
            Export::Png | Export::Gif { .. } => return self.export_picture(file, area),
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
}
