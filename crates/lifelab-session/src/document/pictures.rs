//! Pictures and animations of the world, as files.

use lifelab_core::{
    Error, Rect,
    draw::{self, Medium},
    render::{Film, Replay},
};

use super::{Document, Execution, TaskOutput, replay::snapshots};
use crate::{
    Activity, Export, Exported, Response,
    task::{SLICE, Task},
};

impl Document {
    pub(super) fn export_picture(&mut self, export: Export, area: Option<&Rect>) -> Result<Execution, Error> {
        let style = self.viewport.style();
        let mut request = draw::Request {
            look: Some(style.look),
            grid_lines: style.grid_lines,
            counts: style.counts,
            // The interface may have turned the title off only because it shows its own.
            title: style.title.clone().filter(|title| !title.is_empty()),
            region: area.cloned(),
            ..draw::Request::default()
        };
        if let Export::Gif { generations, step: frame_step, rate: frame_rate, follow } = export {
            request =
                draw::Request { format: Medium::Gif, generations, frame_step, frame_rate, follow, ..request };
        }
        let (animation, options, has_threads) =
            (request.animation()?, self.shared.config.options, self.shared.has_threads);
        self.make_room_for_state(false)?;
        let present = self.state();
        let task = if request.format == Medium::Gif {
            Task::resumable(
                has_threads,
                move || Ok(Film::of_selection(&animation, present.snapshot.clone(), options, Vec::new())?),
                |film: &mut Film<_>, _| Ok((film.advance(SLICE)?, film.fraction_done())),
                |film, _| Ok(file(film.finish()?)),
            )
        } else {
            // A look that colours cells by their past needs the last generations to be run again.
            let keyframes = self.recent_keyframes(animation.picture.style.look.memory());
            let replay = animation.picture.replay(snapshots(&keyframes), options, &present.snapshot)?;
            Task::resumable(
                has_threads,
                || Ok(replay),
                |replay: &mut Replay, _| Ok((replay.advance(SLICE)?, 0.0)),
                move |replay, _| Ok(file(replay.still(&present.snapshot)?.image().png())),
            )
        };
        Ok(Execution::Later(Activity::Recording(0.0), task))
    }
}

fn file(bytes: Vec<u8>) -> TaskOutput {
    TaskOutput::Respond(Response::Exported(Exported { bytes, ..Exported::default() }))
}
