//! What leaves a session besides frames: identities, files and links.

use lifelab_core::{Progress, identify, wording::grouped};
use lifelab_core::{
    Rect, Snapshot,
    format::{self, Loss},
};

use super::{Document, Execution, TaskOutput, setting::difference};
use crate::{
    Activity, Export, Exported, Response,
    error::{Error, without_options},
    storage,
    task::{Task, TaskState},
};

impl Document {
    pub(super) fn identify(&mut self, area: Option<&Rect>) -> Result<Execution, Error> {
        let start = self.excerpt(area);
        if self.world.population().bits() == 0 || (area.is_some() && start.pattern.is_empty()) {
            return Err(Error::NoCells);
        }
        let (options, mut under_way) = (self.shared.config.options, None);
        let job = move |budget| {
            let begin = || identify::Request::default().begin(start.clone(), options);
            let mut run = under_way.take().map_or_else(begin, Ok)?;
            if run.advance(budget, &())? == Progress::BudgetSpent {
                under_way = Some(run);
                return Ok(TaskState::Running(0.0));
            }
            let text = identify::Report::new(&start, run.finish(&()), None, &())?.text;
            Ok(TaskState::Done(TaskOutput::Respond(Response::Identity(text))))
        };
        Ok(Execution::Later(Activity::Identifying, Task::new(self.shared.has_threads, job)))
    }

    pub(super) fn export(&mut self, export: Export, area: Option<&Rect>) -> Result<Execution, Error> {
        let Export::Pattern(format) = export else { return self.export_picture(export, area) };
        let mut file = Exported::default();
        let snapshot = self.excerpt(area);
        let generation = grouped(&snapshot.generation);
        file.losses.extend(
            is_empty(&snapshot)
                .then(|| format!("the file has no cells, as there are none at generation {generation}")),
        );
        let chosen =
            difference(&snapshot, &self.history.timeline.last_edit().snapshot).filter(|_| area.is_none());
        file.losses.extend(chosen.map(|chosen| format!("the file is from before your choice of {chosen}")));
        let document = self.history.timeline.document(snapshot);
        file.losses.extend(format::caveat(&document, format.syntax));
        let losses = format::write(&document, format, &mut file.bytes)?;
        if area.is_none() {
            file.revisions = self.revisions_in_file(&losses);
        }
        file.losses.extend(Loss::sentences(&losses).iter().map(without_options));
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
                    format!("the cells of generation {generation}, since none is left now"),
                )
            }
            None => (present, "an empty world with this rule and grid".to_owned()),
        };
        Ok(Response::Link { fragment: storage::link(&timeline.document(snapshot))?, content })
    }
}

/// Whether no cell is alive, even in the background.
fn is_empty(state: &Snapshot) -> bool {
    state.pattern.is_empty() && !state.rule.has_live_background()
}
