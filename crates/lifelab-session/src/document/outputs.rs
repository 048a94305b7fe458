//! What leaves a session besides frames: identities, files and links.

use lifelab_core::{Error, Rect, Snapshot, format, identify, save, wording::grouped};

use super::{Document, Execution, TaskOutput, clipboard::no_cells, setting::difference};
use crate::{Activity, Export, Exported, Response, share_link, task::Task, wording::notice_message};

impl Document {
    pub(super) fn identify(&mut self, area: Option<&Rect>) -> Result<Execution, Error> {
        let (start, options) = (self.excerpt(area), self.shared.config.options);
        if self.world.population().bits() == 0 || (area.is_some() && start.pattern.is_empty()) {
            return Err(no_cells());
        }
        let cells = start.clone();
        let begin = move || identify::Request::default().begin(cells, options);
        let task = Task::run(self.shared.has_threads, begin, move |ending, monitor| {
            Ok(TaskOutput::Respond(Response::Identity(
                identify::Report::new(&start, ending, None, monitor)?.text,
            )))
        });
        Ok(Execution::Later(Activity::Identifying, task))
    }

    pub(super) fn export(&mut self, export: Export, area: Option<&Rect>) -> Result<Execution, Error> {
        let Export::Pattern(format) = export else { return self.export_picture(export, area) };
        let mut file = Exported::default();
        // Saving goes ahead even if no room can be made.
        self.make_room(2 * self.copy_bytes()).ok();
        let snapshot = self.excerpt(area);
        let generation = grouped(&snapshot.generation);
        file.losses.extend(
            is_empty(&snapshot)
                .then(|| format!("the file has no cells, because none is alive at generation {generation}")),
        );
        let chosen =
            difference(&snapshot, &self.history.timeline.last_edit().snapshot).filter(|_| area.is_none());
        file.losses.extend(chosen.map(|chosen| format!("the file is from before your choice of {chosen}")));
        let document = self.history.timeline.document(snapshot);

        let losses = format::write(&document, format, &mut file.bytes)?;
        if area.is_none() {
            file.revisions = self.revisions_in_file(&losses);
        }
        file.losses.extend(save::notices(&document, format.syntax, &losses).iter().map(notice_message));
        Ok(Execution::Now(Response::Exported(file)))
    }

    pub(super) fn share(&mut self) -> Result<Response, Error> {
        let (present, timeline) = (self.excerpt(None), &self.history.timeline);
        let (snapshot, content) = match timeline.cells_before(&present.generation) {
            _ if !is_empty(&present) => (present, "this pattern".to_owned()),
            Some(edit) => {
                let generation = grouped(edit.generation());
                (
                    edit.snapshot.clone(),
                    format!("the cells of generation {generation}, because all cells have died since"),
                )
            }
            None => (present, "an empty world with this rule and grid".to_owned()),
        };
        Ok(Response::Link { fragment: share_link::make(&timeline.document(snapshot))?, content })
    }
}

/// Whether no cell is alive, even in the background.
fn is_empty(state: &Snapshot) -> bool {
    state.pattern.is_empty() && !state.rule.has_live_background()
}
