//! Questions, forms and reports that cover the app until they are answered.

mod drawings;
mod help;
mod question;
mod random;
mod save;

use std::{mem::take, path::PathBuf};

use egui::{Align, Color32, Context, Event, Grid, Id, Key, Label, Layout, Modal, RichText, ScrollArea, Ui};
use lifelab_core::numbers;
use lifelab_session::{Command, Question, RuleChoice, RuleQuestion};
pub use random::RandomForm;
pub use save::{FileKind, SaveForm};

use crate::{
    Request,
    lab::{Lab, Leaving, Writing},
    theme,
    widgets::{self, Button},
};

pub enum Dialog {
    Random(RandomForm),
    Save(SaveForm),
    /// The generation to go to, as it is typed.
    GoTo(String),
    Unsaved(Leaving),
    /// The drawings that were left unsaved.
    Drawings,
    /// Whether the download of this name has arrived.
    Downloaded(String, Writing),
    /// Whether to write over a file that holds more than a pattern.
    Replace {
        words: String,
        path: PathBuf,
        bytes: Vec<u8>,
        writing: Writing,
    },
    /// Why work is still unsaved after a save, and what the user was about to do.
    Incomplete(String, Option<Leaving>),
    /// With the answer that is being typed.
    Question(Question, String),
    WhichRule(RuleQuestion),
    Identity(String),
    Help,
}

pub fn show(ctx: &Context, lab: &mut Lab) {
    // A dialog that gives way to another has already put that in its place.
    if let Some(open) = lab.dialog.take().and_then(|dialog| dialog.show(ctx, lab)) {
        lab.dialog.get_or_insert(open);
    }
    if let Some(error) = &lab.error
        && sheet(ctx, "That did not work", 520.0, |ui| show_error(ui, error)).is_over()
    {
        lab.error = None;
    }
}

impl Dialog {
    /// Gives itself back while it stays open.
    fn show(mut self, ctx: &Context, lab: &mut Lab) -> Option<Self> {
        let is_over = match &mut self {
            Self::Random(form) => sheet(ctx, "Random fill", 420.0, |ui| form.show(ui, lab)).is_over(),
            Self::Save(form) => sheet(ctx, "Save or export", 440.0, |ui| form.show(ui, lab)).is_over(),
            Self::GoTo(text) => sheet(ctx, "Go to a generation", 360.0, |ui| go_to(ui, lab, text)).is_over(),
            Self::Identity(text) => sheet(ctx, "What it is", 480.0, |ui| identity(ui, lab, text)).is_over(),
            Self::Help => sheet(ctx, "How it works", 860.0, help::show).is_over(),
            Self::WhichRule(question) => {
                let words = format!(
                    "The pasted pattern is for {}, but this world runs {}.",
                    question.pasted, question.own
                );
                let answers = ["Switch to its rule", "Keep this rule", "Cancel"];
                lab.send(match ask(ctx, "Which rule?", &words, &answers) {
                    Answer::None => return Some(self),
                    Answer::Given(0) => Command::Answer(RuleChoice::Adopt),
                    Answer::Given(1) => Command::Answer(RuleChoice::Keep),
                    _ => Command::CancelPaste,
                });
                true
            }
            Self::Unsaved(_) => {
                let (status, name) = (lab.client.status(), lab.name());
                let generation = widgets::figure(status.generation_to_save.clone(), 9);
                let has_run = status.timeline.last > status.timeline.start;
                let when = if has_run { format!(" at generation {generation}") } else { String::new() };
                let words = format!("Your work on “{name}”{when} has not been saved.");
                let answers = ["Save…", "Keep for later", "Discard", "Cancel"];
                match (ask(ctx, "Save your drawing?", &words, &answers), self) {
                    (Answer::None, open) => return Some(open),
                    (Answer::Given(0), Self::Unsaved(leaving)) => {
                        lab.dialog = Some(Self::Save(SaveForm::new(lab, FileKind::Pattern, Some(leaving))));
                    }
                    (Answer::Given(1), Self::Unsaved(leaving)) => lab.keep_for_later_and(leaving),
                    (Answer::Given(2), Self::Unsaved(leaving)) => lab.discard_and(leaving),
                    _ => {}
                }
                return None;
            }
            Self::Drawings => sheet(ctx, "Unsaved drawings", 440.0, |ui| drawings::show(ui, lab)).is_over(),
            Self::Downloaded(name, writing) => {
                let words = format!(
                    "Your browser was asked to download {name}, but does not tell this page whether it did. \
                     Your work counts as unsaved until you say so."
                );
                match ask(ctx, "Did the file arrive?", &words, &["I have the file", "Not yet"]) {
                    Answer::None => return Some(self),
                    Answer::Given(0) => lab.count_as_saved(&format!("Saved {name}"), take(writing)),
                    _ => {}
                }
                true
            }
            Self::Replace { words, path, bytes, writing } => {
                match ask(ctx, "Replace the whole file?", words, &["Keep the file", "Replace it"]) {
                    Answer::None => return Some(self),
                    Answer::Given(1) => lab.replace_file(take(path), take(bytes), take(writing)),
                    _ => lab.notify("Nothing was saved"),
                }
                true
            }
            Self::Incomplete(words, then) => {
                let is_over = ask(ctx, "Not all of it is saved", words, &["OK"]).is_over();
                if let Some(leaving) = then.take_if(|_| is_over) {
                    lab.leave(leaving);
                }
                is_over
            }
            Self::Question(asked, typed) => {
                let reading =
                    match sheet(ctx, &asked.title, 480.0, |ui| question::show(ui, lab, asked, typed)) {
                        Answer::None => return Some(self),
                        Answer::Given(reading) => reading,
                        Answer::Dismissed => None,
                    };
                lab.read_as(reading, asked.purpose);
                true
            }
        };
        (!is_over).then_some(self)
    }
}

enum Answer<T> {
    None,
    Given(T),
    /// By Escape, or a click outside.
    Dismissed,
}

impl<T> Answer<T> {
    fn is_over(&self) -> bool {
        !matches!(self, Self::None)
    }
}

fn sheet<T>(ctx: &Context, title: &str, width: f32, add: impl FnOnce(&mut Ui) -> Option<T>) -> Answer<T> {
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

fn ask(ctx: &Context, title: &str, words: &str, answers: &[&str]) -> Answer<usize> {
    sheet(ctx, title, 440.0, |ui| {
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
        let last = lab.client.status().timeline.last.clone();
        lab.send(Command::Seek((&target).min(&last).clone()));
        if target > last {
            lab.send(Command::Step(target - last));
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
