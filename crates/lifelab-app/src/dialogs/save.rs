//! The form that saves the pattern, a picture of it or an animation.

use egui::Ui;
use lifelab_core::{format::Format, numbers};
use lifelab_session::{Command, Export, Notes};

use crate::{
    Destination,
    lab::{FileKind, Lab, Leaving},
    theme,
    widgets::{self, checked_field, optional},
};

const KINDS: [(FileKind, &str); 3] = [
    (FileKind::Pattern, "Pattern"),
    (FileKind::Picture, "PNG picture"),
    (FileKind::Animation, "GIF animation"),
];

/// File name endings, with their names.
const FORMATS: [(&str, &str); 5] = [
    ("rle", "RLE"),
    ("cells", "Plain text"),
    ("mc", "Macrocell"),
    ("csv", "CSV matrix"),
    ("lif", "Life 1.05"),
];

#[derive(Default)]
pub struct SaveForm {
    kind: FileKind,
    name: String,
    /// Until then, `name` follows the session's, which may lag behind what was typed in the Details panel.
    is_renamed: bool,
    ending: &'static str,
    is_selection_only: bool,
    is_as_drawn: bool,
    generations: String,
    step: String,
    rate: String,
    follows: bool,
    /// What the user was about to do.
    then: Option<Leaving>,
}

impl SaveForm {
    pub fn new(lab: &mut Lab, kind: FileKind, then: Option<Leaving>) -> Self {
        lab.list_folder();
        let is_as_drawn = then.is_some() || has_died_out(lab);
        let follows = lab.doc.client.status().is_following;
        Self { kind, ending: FORMATS[0].0, is_as_drawn, follows, then, ..Self::default() }
    }

    pub fn show(&mut self, ui: &mut Ui, lab: &mut Lab) -> Option<usize> {
        if !self.is_renamed {
            self.name = lab.doc.client.properties().notes.name.clone().unwrap_or_default();
        }
        if self.then.is_none() {
            self.kind = widgets::chips(ui, &self.kind, KINDS).unwrap_or(self.kind);
        }
        let export = match self.kind {
            FileKind::Pattern => self.pattern(ui),
            FileKind::Picture => {
                ui.label(theme::muted("The whole pattern, in the chosen look."));
                Some(Export::Png)
            }
            FileKind::Animation => self.animation(ui),
        };
        if lab.doc.selection.is_some() && self.then.is_none() {
            ui.checkbox(&mut self.is_selection_only, "Only the selection");
        }
        let (status, frame) = (lab.doc.client.status(), lab.doc.client.frame());
        let edited = &status.generation_to_save;
        let has_run =
            status.left_out.contains(edited) || frame.is_some_and(|frame| frame.generation != *edited);
        if has_run {
            let generation = widgets::figure(edited.clone(), 9);
            let words = format!("As it was drawn or opened, at generation {generation}");
            ui.checkbox(&mut self.is_as_drawn, words);
        }

        if has_died_out(lab) && !(has_run && self.is_as_drawn) {
            widgets::error_label(ui, "there are no live cells now, so the file will have none");
        }

        let own = lab.folder().zip(export.as_ref()).filter(|_| self.kind == FileKind::Pattern);
        let own = own.map(|(folder, export)| folder.join(export.file_name(&self.name)));
        let may_replace = own.as_ref().is_some_and(|path| lab.files.own.contains(path));
        let labels: &[&str] = match own {
            Some(_) if may_replace => &["Save as…", "Replace in My patterns", "Cancel"],
            Some(_) => &["Save as…", "Save to My patterns", "Cancel"],
            None => &["Save as…", "Cancel"],
        };
        let destination = match (super::buttons(ui, labels, export.is_some())?, own) {
            (0, _) => Destination::Ask(export.as_ref()?.file_name(&self.name)),
            (1, Some(path)) if may_replace => Destination::Replace(path),
            (1, Some(path)) => Destination::New(path),
            (button, _) => return Some(button),
        };
        let notes = &lab.doc.client.properties().notes;
        let name = Some(self.name.trim().to_owned()).filter(|name| !name.is_empty());
        if self.kind == FileKind::Pattern && name != notes.name {
            lab.doc.send(Command::Describe(Notes { name, ..notes.clone() }));
        }
        if self.is_as_drawn && has_run {
            lab.doc.send(Command::SeekDrawing);
        }
        let area = lab.doc.selection.clone().filter(|_| self.is_selection_only);
        lab.save(export?, area, destination, self.then.take());
        Some(0)
    }

    fn pattern(&mut self, ui: &mut Ui) -> Option<Export> {
        widgets::caption(ui, "Name");
        self.is_renamed |=
            widgets::field(ui, "Pattern name", &mut self.name, "Untitled", f32::INFINITY).changed();
        widgets::caption(ui, "Format");
        self.ending = widgets::chips(ui, &self.ending, FORMATS).unwrap_or(self.ending);
        self.ending.parse::<Format>().ok().map(Export::Pattern)
    }

    fn animation(&mut self, ui: &mut Ui) -> Option<Export> {
        let whole = || optional(numbers::whole);
        let generations =
            checked_field(ui, "Generations", &mut self.generations, "until it settles or repeats", whole());
        let rate = optional(|text| {
            let rate = text.parse().ok().filter(|rate: &f64| (0.1..=50.0).contains(rate));
            rate.ok_or_else(|| "write a number from 0.1 to 50".to_owned())
        });
        let (step, rate) = ui.columns_const(|[left, right]| {
            let step = checked_field(left, "Generations per frame", &mut self.step, "automatic", whole());
            (step, checked_field(right, "Frames per second", &mut self.rate, "automatic", rate))
        });
        ui.checkbox(&mut self.follows, "Follow a spaceship");
        Some(Export::Gif { generations: generations?, step: step?, rate: rate?, follow: self.follows })
    }
}

fn has_died_out(lab: &Lab) -> bool {
    lab.doc.client.frame().is_some_and(|frame| frame.population.bits() == 0)
}
