//! Questions, forms and reports that cover the app until they are answered.

mod drawings;
mod help;
mod question;
mod random;
mod save;

use std::mem::{Discriminant, discriminant};

use egui::{Align, Color32, Context, Event, Grid, Id, Key, Label, Layout, Modal, RichText, ScrollArea, Ui};
use lifelab_core::numbers;
use lifelab_session::Command;

use self::{question::QuestionForm, random::RandomForm, save::SaveForm};
use crate::{
    Contents, Destination, Request,
    lab::{Dialog, FileKind, Lab},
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
    generation: String,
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
            && modal(ctx, "That did not work", 520.0, |ui| show_error(ui, error)).is_over()
        {
            lab.messages.error = None;
        }
    }

    /// Gives the dialog back while it stays open.
    fn show_dialog(&mut self, ctx: &Context, lab: &mut Lab, mut dialog: Dialog) -> Option<Dialog> {
        let answer = match &mut dialog {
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
            Dialog::GoTo => {
                modal(ctx, "Go to a generation", 360.0, |ui| go_to(ui, lab, &mut self.generation))
            }
            Dialog::Identity(text) => modal(ctx, "What this pattern is", 480.0, |ui| identity(ui, lab, text)),
            Dialog::Help => modal(ctx, "How it works", 860.0, help::show),
            Dialog::Drawings => modal(ctx, "Unsaved drawings", 440.0, |ui| drawings::show(ui, lab)),
            Dialog::Unsaved(_) => {
                let (status, name) = (lab.doc.client.status(), lab.doc.name());
                let generation = widgets::figure(status.generation_to_save.clone(), 9);
                let has_run = status.timeline.last > status.timeline.start || !status.left_out.is_empty();
                let when = if has_run { format!(" at generation {generation}") } else { String::new() };
                let text = format!("Your work on “{name}”{when} has not been saved.");
                ask(ctx, "Save your drawing?", &text, &["Save…", "Keep for later", "Discard", "Cancel"])
            }
            Dialog::Downloaded(name, _) => {
                let text = format!(
                    "Your browser was asked to download {name}, but does not tell this page whether it did. \
                     Your work counts as unsaved until you confirm that you have the file."
                );
                ask(ctx, "Did the file arrive?", &text, &["I have the file", "Not yet"])
            }
            Dialog::Replace(path, _, losses, _) => {
                let text = format!("Replacing {} would lose {losses}.", path.display());
                ask(ctx, "Replace the whole file?", &text, &["Keep the file", "Replace it"])
            }
            Dialog::Incomplete(text, _) => ask(ctx, "Some of your work is not in the file", text, &["OK"]),
        };
        match (dialog, answer) {
            (open, Answer::None) => return Some(open),
            (Dialog::Unsaved(then), Answer::Given(0)) => lab.ask(Dialog::Save(FileKind::Pattern, Some(then))),
            (Dialog::Unsaved(then), Answer::Given(1)) => lab.keep_for_later_and(then),
            (Dialog::Unsaved(then), Answer::Given(2)) => lab.discard_and(then),
            (Dialog::Downloaded(name, file), Answer::Given(0)) => {
                lab.mark_saved(format!("Saved {name}"), file)
            }
            (Dialog::Replace(path, bytes, _, file), Answer::Given(1)) => {
                lab.write(
                    file,
                    Destination::Path { path, may_replace: true },
                    Contents { bytes, syntax: None },
                );
            }
            (Dialog::Replace(..), _) => lab.notify("Nothing was saved"),
            (Dialog::Incomplete(_, Some(then)), _) => lab.leave(then),
            (Dialog::Drawings, _) => lab.keep_listed_for_later(),
            _ => {}
        }
        None
    }
}

enum Answer {
    None,
    /// The button of this number.
    Given(usize),
    /// By Escape, or a click outside.
    Dismissed,
}

impl Answer {
    fn is_over(&self) -> bool {
        !matches!(self, Self::None)
    }
}

fn modal(ctx: &Context, title: &str, width: f32, add: impl FnOnce(&mut Ui) -> Option<usize>) -> Answer {
    let (room, id) = (ctx.content_rect().size(), Id::unique(title));
    let margin = if room.x < 500.0 { 16.0 } else { 24.0 };
    let modal = Modal::new(id)
        .area(Modal::default_area(id).fade_in(false))
        .frame(theme::floating().inner_margin(margin));
    let shown = modal.backdrop_color(Color32::from_black_alpha(140)).show(ctx, |ui| {
        ui.set_width(width.min(room.x - 2.0 * margin - 20.0).max(100.0));
        ui.heading(title);
        let height = (room.y - 2.0 * margin - 70.0).max(60.0);
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, add).inner
    });
    let is_dismissed = shown.should_close();
    match shown.inner {
        Some(answer) => Answer::Given(answer),
        None if is_dismissed => Answer::Dismissed,
        None => Answer::None,
    }
}

fn ask(ctx: &Context, title: &str, words: &str, answers: &[&str]) -> Answer {
    modal(ctx, title, 440.0, |ui| {
        ui.label(words);
        buttons(ui, answers, true)
    })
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

fn show_error(ui: &mut Ui, error: &str) -> Option<usize> {
    let (cause, place) = error.split_once('\n').unwrap_or((error, ""));
    ui.add(Label::new(widgets::sentence(cause)).selectable(true));
    if !place.is_empty() {
        ui.add(Label::new(RichText::new(place).monospace().color(theme::MUTED)).selectable(true));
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

fn identity(ui: &mut Ui, lab: &mut Lab, text: &str) -> Option<usize> {
    let (finding, fields) = text.split_once("\n\n").unwrap_or((text, ""));
    ui.label(RichText::new(finding).size(15.0).color(theme::ACCENT));
    Grid::new("identity").num_columns(2).min_col_width(90.0).spacing([8.0, 2.0]).show(ui, |ui| {
        for (name, value) in fields.lines().filter_map(|line| line.split_at_checked(12)) {
            ui.label(theme::muted(name.trim_end()));
            ui.add(Label::new(value).wrap().selectable(true));
            ui.end_row();
        }
    });
    let answer = buttons(ui, &["Done", "Copy this"], true);
    if answer == Some(1) {
        lab.platform.request(Request::Copy(text.to_owned()));
    }
    answer
}
