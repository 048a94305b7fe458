//! Pictures and animations of the world, as files.

use lifelab_core::{
    Progress, Rect,
    render::{Animation, Film, Picture, Style},
};

use super::{
    Document, Execution, TaskOutput,
    replay::{replaying, snapshots},
};
use crate::{
    Activity, Export, Exported, Response,
    error::Error,
    task::{Task, TaskState},
};

impl Document {
    pub(super) fn export_picture(&mut self, export: Export, area: Option<&Rect>) -> Result<Execution, Error> {
        // The interface may have turned the title off only because it shows its own.
        let style = Style {
            title: self.viewport.style().title.clone().filter(|title| !title.is_empty()),
            ..self.viewport.style().clone()
        };
        let picture = Picture { style, region: area.cloned(), ..Picture::default() };
        let Export::Gif { generations, step, rate, follow } = export else {
            return self.export_png(&picture);
        };
        let animation = Animation { picture, generations, step, rate, follow };
        let (start, options, mut under_way) = (self.excerpt(None), self.shared.config.options, None);
        let job = move |budget| {
            let mut film = match under_way.take() {
                Some(film) => film,
                None => Film::of_selection(&animation, start.clone(), options, Vec::new())?,
            };
            if film.advance(budget)? == Progress::Reached {
                return Ok(TaskState::Done(TaskOutput::Respond(file(film.finish()?))));
            }
            Ok(TaskState::Running(under_way.insert(film).fraction_done()))
        };
        Ok(Execution::Later(Activity::Recording(0.0), Task::new(self.shared.has_threads, job)))
    }

    /// A look that colours cells by their past needs the last generations to be run again.
    fn export_png(&mut self, picture: &Picture) -> Result<Execution, Error> {
        let memory = picture.style.look.memory();
        if memory == 0 {
            return Ok(Execution::Now(file(picture.png(&self.world)?)));
        }
        let (last, keyframes) = (self.state(), self.recent_keyframes(memory));
        let replay = picture.replay(snapshots(&keyframes), self.shared.config.options, &last.snapshot)?;
        let job = replaying(replay, move |replay| {
            Ok(TaskOutput::Respond(file(replay.still(&last.snapshot)?.image().png())))
        });
        Ok(Execution::Later(Activity::Recording(0.0), Task::new(self.shared.has_threads, job)))
    }
}

fn file(bytes: Vec<u8>) -> Response {
    Response::Exported(Exported { bytes, ..Exported::default() })
}
