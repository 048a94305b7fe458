//! What leaves a session besides frames: identities, files and links.

use std::time::Duration;

use lifelab_core::{
    Rect, Snapshot,
    format::{self, Loss},
    identify::Finding,
    verdict::DEFAULT_LIMIT,
    wording::grouped,
};

use super::{Session, camera::Course, setting::difference};
use crate::{
    Event, Export, Exported, Task,
    errand::{Errand, watching},
    refusal::{Refusal, without_options},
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
        let (bytes, receipt, losses) = Default::default();
        let mut file =
            Exported { export: export.clone(), file_name, bytes, receipt, is_complete: false, losses };
        let Export::Pattern(format) = export else { return self.export_picture(file, area) };
        let snapshot = self.excerpt(area);
        let generation = grouped(&snapshot.generation);
        file.losses.extend(
            is_empty(&snapshot)
                .then(|| format!("the file has no cells, as there are none at generation {generation}")),
        );
        let chosen =
            difference(&snapshot, &self.history.story.last_edit().snapshot).filter(|_| area.is_none());
        file.losses.extend(chosen.map(|chosen| format!("the file is from before your choice of {chosen}")));
        let document = self.history.story.document(snapshot);
        file.losses.extend(format::caveat(&document, format.syntax));
        let losses = format::write(&document, format, &mut file.bytes)?;
        if area.is_none() {
            (file.receipt, file.is_complete) = self.receipt(&losses);
        }
        file.losses.extend(Loss::sentences(&losses).iter().map(without_options));
        self.events.push(Event::Exported(file));
        Ok(())
    }

    pub(super) fn share(&mut self) -> Result<(), Refusal> {
        let (present, story) = (self.excerpt(None), &self.history.story);
        let (snapshot, content) = match story.cells_before(&present.generation) {
            _ if !is_empty(&present) => (present, "this pattern".to_owned()),
            Some(edit) => {
                let generation = grouped(edit.generation());
                (
                    edit.snapshot.clone(),
                    format!("the cells of generation {generation}, since none is left now"),
                )
            }
            None => (present, "an empty world with this rule and grid".to_owned()),
        };
        self.events.push(Event::Link { fragment: storage::link(&story.document(snapshot))?, content });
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

/// Whether no cell is alive, even in the background.
fn is_empty(state: &Snapshot) -> bool {
    state.pattern.is_empty() && !state.rule.has_live_background()
}
