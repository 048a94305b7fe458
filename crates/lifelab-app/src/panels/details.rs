//! The graph, the figures, and the notes that are saved with the pattern.

use egui::{Margin, TextEdit, Ui};
use lifelab_core::wording;
use lifelab_session::{Command, Notes};

use super::graph;
use crate::{action::Action, lab::Lab, widgets};

/// The notes as they are typed.
#[derive(Default)]
pub struct NotesForm {
    notes: Notes,
    name: String,
    author: String,
    comments: String,
}

impl NotesForm {
    pub fn show(&mut self, ui: &mut Ui, lab: &mut Lab) {
        figures(ui, lab);
        ui.horizontal_wrapped(|ui| lab.buttons(ui, &[Action::Identify, Action::SkipToEnd]));

        let notes = &lab.doc.client.properties().notes;
        if lab.doc.client.is_answered() && !ui.ctx().text_edit_focused() && self.notes != *notes {
            let [name, author] = [&notes.name, &notes.author].map(|text| text.clone().unwrap_or_default());
            *self = Self { notes: notes.clone(), name, author, comments: notes.comments.join("\n") };
        }
        let mut is_changed = false;
        for (name, text) in [("Name", &mut self.name), ("Author", &mut self.author)] {
            widgets::caption(ui, name);
            is_changed |= widgets::field(ui, name, text, "", f32::INFINITY).changed();
        }
        widgets::caption(ui, "Comments");
        let comments =
            TextEdit::multiline(&mut self.comments).margin(Margin::symmetric(10, 8)).desired_rows(3);
        is_changed |= ui.add(comments.desired_width(f32::INFINITY)).accessible_name("Comments").changed();
        if is_changed {
            let [name, author] = [&self.name, &self.author]
                .map(|text| Some(text.trim().to_owned()).filter(|text| !text.is_empty()));
            self.notes = Notes { name, author, comments: self.comments.lines().map(str::to_owned).collect() };
            lab.doc.send(Command::Describe(self.notes.clone()));
        }
    }
}

fn figures(ui: &mut Ui, lab: &Lab) {
    let (Some(frame), properties) = (lab.doc.client.frame(), lab.doc.client.properties()) else { return };
    widgets::caption(ui, "Population");
    graph::show(ui, &frame.populations);
    let size =
        frame.bounds.as_ref().map_or("no cells".to_owned(), |area| widgets::extent(area, 9) + " cells");
    let is_slow = frame.speed > 0.0 && frame.speed < 10.0;
    let speed = if is_slow { format!("{:.1}", frame.speed) } else { graph::amount(frame.speed) };
    let rows = [
        ("Size", Some(size)),
        ("Grid", Some(wording::grid(&properties.space))),
        ("Seed", properties.seed.map(|seed| seed.to_string())),
        ("Engine", Some(frame.engine.clone())),
        ("Speed", Some(format!("{speed} generations per second"))),
    ];
    widgets::facts(ui, "figures", rows.iter().filter_map(|(name, value)| Some((*name, value.as_deref()?))));
}
