//! What leaves a session besides frames: identities, files, pictures and links.

use lifelab_core::{
    Error, Rect, Snapshot,
    draw::{self, Medium},
    format::{self, Format},
    identify::{self, Report},
    render::{Animation, GifWriter, Style},
    save,
    wording::grouped,
};

use super::{Document, TaskOutput, clipboard::no_cells, replay::snapshots, setting::difference};
use crate::{
    Activity, Contents, Export, Exported, Identity, Response, share_link,
    task::{SLICE, Task},
    wording::notice_message,
};

impl Document {
    pub(super) fn identify(&mut self, area: Option<&Rect>) -> Result<(), Error> {
        let (start, options) = (self.excerpt(area), self.shared.config.options);
        if self.world.population().bits() == 0 || (area.is_some() && start.pattern.is_empty()) {
            return Err(no_cells());
        }
        let cells = start.clone();
        let begin = move || identify::Request::default().begin(cells, options);
        let task = Task::run(self.shared.has_threads, begin, move |ending, monitor| {
            let Report { text, headline, details, .. } = Report::new(&start, ending, None, monitor)?;
            let details = details.into_iter().map(|(label, value)| (label.to_owned(), value)).collect();
            Ok(TaskOutput::Respond(Response::Identity(Identity { text, headline, details })))
        });
        self.start_task(Activity::Identifying, task);
        Ok(())
    }

    pub(super) fn export(&mut self, format: Format, area: Option<&Rect>) -> Result<Response, Error> {
        // Saving goes ahead even if no room can be made.
        self.make_room(2 * self.copy_bytes()).ok();
        let (snapshot, timeline, mut losses) = (self.excerpt(area), &self.history.timeline, Vec::new());
        if is_empty(&snapshot) {
            let generation = grouped(&snapshot.generation);
            losses.push(format!("the file has no cells, because none is alive at generation {generation}"));
        }
        let chosen = difference(&snapshot, &timeline.last_edit().snapshot).filter(|_| area.is_none());
        losses.extend(chosen.map(|chosen| format!("the file is from before your choice of {chosen}")));

        let document = timeline.document(snapshot);
        let lost = format::losses(&document, format.syntax);
        losses.extend(save::notices(&document, format.syntax, &lost).iter().map(notice_message));
        let revisions = if area.is_none() { self.revisions_in_file(&lost) } else { Vec::new() };
        let mut contents = Contents::Pattern(document.into(), format);
        // A Web Worker would have to send a copy of the cells, and the page would stop while it encoded them.
        if !self.shared.has_threads {
            let mut bytes = Vec::new();
            contents.write(&mut bytes)?;
            contents = Contents::Bytes(bytes);
        }
        Ok(Response::Exported(Exported { contents, revisions, losses }))
    }

    pub(super) fn export_picture(&mut self, export: Export, region: Option<Rect>) -> Result<(), Error> {
        let Style { look, grid_lines, counts, title, .. } = self.viewport.renderer.style.clone();
        // The interface may have turned the title off only because it shows its own.
        let title = title.filter(|title| !title.is_empty());
        let mut request =
            draw::Request { look: Some(look), grid_lines, counts, title, region, ..Default::default() };
        if let Export::Gif { generations, step: frame_step, rate: frame_rate, follow } = export {
            request =
                draw::Request { format: Medium::Gif, generations, frame_step, frame_rate, follow, ..request };
        }
        let animation = request.animation()?;
        self.make_room_for_state(false)?;
        let present = self.state().snapshot.clone();
        let (options, has_threads) = (self.shared.config.options, self.shared.has_threads);
        let task = if request.format == Medium::Gif {
            let animation = Animation { is_selection: request.region.is_some(), ..animation };
            Task::resumable(
                has_threads,
                move || Ok(GifWriter::new(&animation, present, options, Vec::new())?),
                |writer: &mut GifWriter<_>, _| Ok((writer.advance(SLICE)?, writer.fraction_done())),
                |writer, _| Ok(picture(writer.finish()?)),
            )
        } else {
            // A look that colours cells by their past needs the last generations to be run again.
            let keyframes = self.recent_keyframes(look.history_depth());
            let replay = animation.picture.replay(snapshots(&keyframes), options, &present)?;
            Task::replay(has_threads, replay, move |replay| Ok(picture(replay.still(&present)?.png())))
        };
        self.start_task(Activity::Recording(0.0), task);
        Ok(())
    }

    pub(super) fn share(&mut self) -> Result<Response, Error> {
        let (present, timeline) = (self.excerpt(None), &self.history.timeline);
        let (snapshot, content) = match timeline.cells_before(&present.generation) {
            _ if !is_empty(&present) => (present, "this pattern".to_owned()),
            Some(edit) => {
                let when = grouped(edit.generation());
                let content = format!("the cells of generation {when}, because all cells have died since");
                (edit.snapshot.clone(), content)
            }
            None => (present, "an empty world with this rule and grid".to_owned()),
        };
        Ok(Response::Link { fragment: share_link::make(&timeline.document(snapshot))?, content })
    }
}

fn picture(bytes: Vec<u8>) -> TaskOutput {
    let file = Exported { contents: Contents::Bytes(bytes), revisions: Vec::new(), losses: Vec::new() };
    TaskOutput::Respond(Response::Exported(file))
}

/// Whether no cell is alive, even in the background.
fn is_empty(state: &Snapshot) -> bool {
    state.pattern.is_empty() && !state.rule.has_live_background()
}
