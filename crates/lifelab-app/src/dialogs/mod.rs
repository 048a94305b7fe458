//! Questions, forms and reports that cover the app until they are answered.

mod drawings;
mod experiments;
mod help;
mod question;
mod random;
mod save;

use std::mem::{Discriminant, discriminant};

use egui::{Align, Color32, Context, Event, Id, Key, Label, Layout, Modal, RichText, ScrollArea, Ui};
use lifelab_core::numbers;
use lifelab_session::{Command, Identity};

use self::{question::QuestionForm, random::RandomForm, save::SaveForm};
use crate::{
    Request,
    lab::{Dialog, Lab},
    theme,
    widgets::{self, Button},
};

/// What has been typed and chosen in the open dialog.
#[derive(Default)]
pub struct Forms {
    dialog: Option<Discriminant<Dialog>>,
    random: Option<RandomForm>,
    save: Option<SaveForm>,
    question: QuestionForm,
    target: String,
}

impl Forms {
    pub fn show(&mut self, ctx: &Context, lab: &mut Lab) {
        let dialog = lab.messages.dialog.take();
        if self.dialog != dialog.as_ref().map(discriminant) {
            *self = Self { dialog: dialog.as_ref().map(discriminant), ..Self::default() };
        }
        match dialog.and_then(|dialog| self.show_dialog(ctx, lab, dialog)) {
            // A dialog that gives way to another has already put that in its place.
            Some(open) => drop(lab.messages.dialog.get_or_insert(open)),
            None => self.dialog = None,
        }
        if let Some(error) = &lab.messages.error
            && modal(ctx, "That did not work", 520.0, |ui| show_error(ui, error))
        {
            lab.messages.error = None;
        }
    }

    /// Gives the dialog back while it stays open.
    fn show_dialog(&mut self, ctx: &Context, lab: &mut Lab, mut dialog: Dialog) -> Option<Dialog> {
        let mut answer = None;
        let is_over = match &mut dialog {
            Dialog::Random => {
                let form = self.random.get_or_insert_with(|| RandomForm::new(lab));
                modal(ctx, "Random fill", 420.0, |ui| form.show(ui, lab))
            }
            Dialog::Save(kind, then) => {
                let form = self.save.get_or_insert_with(|| SaveForm::new(lab, *kind, then.take()));
                modal(ctx, "Save or export", 440.0, |ui| form.show(ui, lab))
            }
            Dialog::Question(question) => {
                modal(ctx, &question.title, 480.0, |ui| self.question.show(ui, lab, question))
            }
            Dialog::GoTo => modal(ctx, "Go to a generation", 360.0, |ui| go_to(ui, lab, &mut self.target)),
            Dialog::Identity(it) => modal(ctx, "What this pattern is", 480.0, |ui| identity(ui, lab, it)),
            Dialog::Experiments => modal(ctx, "Experiments", 860.0, |ui| experiments::show(ui, lab)),
            Dialog::Help => modal(ctx, "How it works", 860.0, help::show),
            Dialog::Drawings => modal(ctx, "Unsaved drawings", 440.0, |ui| drawings::show(ui, lab)),
            Dialog::Confirm((title, answers), text, _) => modal(ctx, title, 440.0, |ui| {
                ui.label(&*text);
                answer = buttons(ui, answers, true);
                answer
            }),
        };
        match dialog {
            _ if !is_over => return Some(dialog),
            Dialog::Confirm(.., on_answer) => on_answer(lab, answer),
            Dialog::Drawings => lab.keep_listed_for_later(),
            _ => {}
        }
        None
    }
}

/// Returns whether the dialog is over, because `add` gives the button that was pressed, or by Escape or a click outside.
fn modal(ctx: &Context, title: &str, width: f32, add: impl FnOnce(&mut Ui) -> Option<usize>) -> bool {
    let (room, id) = (ctx.content_rect().size(), Id::unique(title));
    let margin = if room.x < 500.0 { 16.0 } else { 24.0 };
    let modal = Modal::new(id).area(Modal::default_area(id).fade_in(false));
    let modal = modal.frame(theme::floating().inner_margin(margin));
    let shown = modal.backdrop_color(Color32::from_black_alpha(140)).show(ctx, |ui| {
        ui.set_width(width.min(room.x - 2.0 * margin - 20.0).max(100.0));
        ui.heading(title);
        let height = (room.y - 2.0 * margin - 70.0).max(60.0);
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, add).inner
    });
    shown.should_close() || shown.inner.is_some()
}

/// The buttons at the foot of a dialog. The first is the main one, for which Enter will also do. Unless the
/// dialog `is_ready`, only the last can be pressed.
fn buttons(ui: &mut Ui, labels: &[&str], is_ready: bool) -> Option<usize> {
    ui.add_space(10.0);
    let is_free =
        ui.memory(|memory| memory.focused().is_none() && memory.top_modal_layer() == Some(ui.layer_id()));
    // A key that is held down must not answer one dialog after another.
    let is_enter =
        |event: &Event| matches!(event, Event::Key { key: Key::Enter, pressed: true, repeat: false, .. });
    let is_entered = is_ready && is_free && ui.input(|input| input.events.iter().any(is_enter));
    let row = Layout::right_to_left(Align::Min).with_main_wrap(true);
    let clicked = ui.allocate_ui_with_layout(egui::vec2(ui.available_width(), widgets::HEIGHT), row, |ui| {
        let is_clicked = |&index: &usize| {
            let button = Button::new(labels[index]).at_least(80.0, 36.0);
            let button = if index == 0 { button.primary() } else { button };
            ui.add_enabled(is_ready || index == labels.len() - 1, button).clicked()
        };
        (0..labels.len()).filter(is_clicked).last()
    });
    clicked.inner.or(is_entered.then_some(0))
}

/// The lines after the first of a paragraph show a place in a file, with a caret under it.
fn show_error(ui: &mut Ui, error: &str) -> Option<usize> {
    for paragraph in error.split("\n\n") {
        let (words, place) = paragraph.split_once('\n').unwrap_or((paragraph, ""));
        ui.add(Label::new(widgets::sentence(words)).selectable(true));
        if !place.is_empty() {
            ui.add(Label::new(RichText::new(place).monospace().color(theme::MUTED)).selectable(true));
        }
    }
    buttons(ui, &["OK"], true)
}

fn go_to(ui: &mut Ui, lab: &mut Lab, text: &mut String) -> Option<usize> {
    if text.is_empty() && ui.memory(|memory| memory.focused().is_none()) {
        ui.memory_mut(|memory| memory.request_focus(widgets::field_id("Generation")));
    }
    let parse = widgets::optional(numbers::whole);
    let target = widgets::checked_field(ui, "Generation", text, "1000, 1e9 or 2^64", parse).flatten();
    let answer = buttons(ui, &["Go", "Cancel"], target.is_some());
    if let (Some(0), Some(target)) = (answer, target) {
        let last = lab.doc.client.status().timeline.last.clone();
        lab.doc.send(Command::Seek((&target).min(&last).clone()));
        if target > last {
            lab.doc.send(Command::Step(target - last));
        }
    }
    answer
}

fn identity(ui: &mut Ui, lab: &mut Lab, Identity { text, headline, details }: &Identity) -> Option<usize> {
    ui.label(RichText::new(headline).size(15.0).color(theme::ACCENT));
    widgets::facts(ui, "identity", details.iter().map(|(label, value)| (&**label, &**value)));
    let answer = buttons(ui, &["Done", "Copy this"], true);
    if answer == Some(1) {
        lab.platform.request(Request::Copy(text.to_owned()));
    }
    answer
}
