//! Pictures and animations of the world, as files.

use lifelab_core::{
    Progress, Rect,
    render::{Animation, Film, Picture, Style},
};

use super::{
    Session,
    outputs::Answer,
    past::{retaking, snapshots},
};
use crate::{
    Event, Export, Exported, Task,
    errand::{Errand, Stage},
    refusal::Refusal,
};

impl Session {
    /// Fills `file` with the picture or animation that it asks for, and sends it.
    pub(super) fn export_picture(&mut self, file: Exported, area: Option<&Rect>) -> Result<(), Refusal> {
        // The interface may have turned the title off only because it shows its own.
        let style = Style {
            title: self.screen.style().title.clone().filter(|title| !title.is_empty()),
            ..self.screen.style().clone()
        };
        let picture = Picture { style, region: area.cloned(), ..Picture::default() };
        let Export::Gif { generations, step, rate, follow } = file.export.clone() else {
            return self.export_png(&picture, file);
        };
        let animation = Animation { picture, generations, step, rate, follow };
        let (start, options, mut under_way) = (self.excerpt(None), self.config.options, None);
        let job = move |budget| {
            let mut film = match under_way.take() {
                Some(film) => film,
                None => Film::of_selection(&animation, start.clone(), options, Vec::new())?,
            };
            if film.advance(budget)? == Progress::Reached {
                let file = Exported { bytes: film.finish()?, ..file.clone() };
                return Ok(Stage::Done(Answer::Tell(Event::Exported(file))));
            }
            Ok(Stage::UnderWay(under_way.insert(film).fraction_done()))
        };
        self.errands.push_back((Task::Recording(0.0), Errand::new(self.has_threads, job)));
        Ok(())
    }

    /// A look that tells of the past takes the last generations again.
    fn export_png(&mut self, picture: &Picture, file: Exported) -> Result<(), Refusal> {
        let memory = picture.style.look.memory();
        if memory == 0 {
            self.events.push(Event::Exported(Exported { bytes: picture.png(&self.world)?, ..file }));
            return Ok(());
        }
        let (last, marks) = (self.state(), self.recent_marks(memory));
        let replay = picture.replay(snapshots(&marks), self.config.options, &last.snapshot)?;
        let job = retaking(replay, move |replay| {
            let bytes = replay.still(&last.snapshot)?.image().png();
            Ok(Answer::Tell(Event::Exported(Exported { bytes, ..file.clone() })))
        });
        self.errands.push_back((Task::Recording(0.0), Errand::new(self.has_threads, job)));
        Ok(())
    }
}
