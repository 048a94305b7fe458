//! The rule and the grid: by name, by notation, or part by part.

use egui::{ComboBox, Key, Response, Ui, vec2};
use lifelab_core::{
    Lattice, Rule, Space, numbers,
    pattern::Density,
    request::Parse,
    rule::{Chance, Counts, NAMED_RULES, Recipe, RuleError, RuleSpec},
    start::Edges,
};
use lifelab_session::{Command, Setting, error_message};

use super::neighbourhood;
use crate::{
    lab::Lab,
    theme,
    widgets::{self, Button},
};

const LATTICES: [(Lattice, &str); 3] =
    [(Lattice::Square, "Squares"), (Lattice::Hexagonal, "Hexagons"), (Lattice::Triangular, "Triangles")];

/// A wider neighbourhood has too many counts for tick boxes.
const MAX_REACH: u32 = 3;

#[derive(Default)]
pub struct RuleForm {
    /// What the fields were last filled from.
    shown: Option<(Rule, Space)>,
    explanation: String,
    text: String,
    /// What `text` means, once it has been edited.
    reading: Option<Result<RuleSpec, String>>,
    size: String,
    /// The update chance and the noise.
    chances: [String; 2],
}

impl RuleForm {
    pub fn show(&mut self, ui: &mut Ui, lab: &mut Lab) {
        let (rule, space) = (lab.doc.client.properties().rule.clone(), lab.doc.client.properties().space);
        if self.shown != Some((rule.clone(), space)) {
            let size = match space.size() {
                Some((width, height)) => format!("{width}x{height}"),
                None if self.size.is_empty() => "100x100".to_owned(),
                None => self.size.clone(),
            };
            let (text, explanation) = (rule.to_string(), rule.explain().sentences.join(" "));
            let chance = rule.chance().unwrap_or_default();
            let chances = [chance.update, chance.noise].map(|share| share.to_string());
            *self =
                Self { shown: Some((rule.clone(), space)), explanation, text, reading: None, size, chances };
        }

        let rule = rule.without_chance();
        presets(ui, lab, &rule);
        self.notation(ui, lab);
        widgets::caption(ui, "Shape of the cells");
        let lattice = widgets::chips(ui, &rule.lattice(), LATTICES).filter(|&new| new != rule.lattice());
        if lattice.is_some() {
            adopt(lab, Recipe { lattice, ..Recipe::default() }.rule());
        }
        let (across, down) = rule.reach();
        if let Some(recipe) = (across.max(down) <= MAX_REACH).then(|| Recipe::of(&rule)).flatten() {
            parts(ui, lab, &rule, recipe);
        }
        self.grid(ui, lab, &space);
        self.chance(ui, lab, &rule);
    }

    fn chance(&mut self, ui: &mut Ui, lab: &mut Lab, rule: &Rule) {
        let old = lab.doc.client.properties().rule.chance();
        let mut chance = old.unwrap_or_default();
        let fields = [
            ("The chance that a cell is updated", "Update chance", &mut chance.update),
            ("The chance that a cell then flips, on a finite grid", "Noise", &mut chance.noise),
        ];
        for ((caption, name, share), text) in fields.into_iter().zip(&mut self.chances) {
            widgets::caption(ui, caption);
            let is_new = Density::parse(text).is_ok_and(|typed| typed != *share);
            let (_, is_applied) = applied_field(ui, name, text, "Set", is_new);
            match Density::parse(text) {
                Ok(typed) if is_applied => *share = typed,
                Ok(_) => {}
                Err(error) => widgets::error_label(ui, &error),
            }
        }
        if chance != old.unwrap_or_default() {
            let seed = old.map_or_else(|| lab.platform.seed(), |old| old.seed);
            send_rule(lab, rule.with_chance(Chance { seed, ..chance }));
        }
    }

    fn notation(&mut self, ui: &mut Ui, lab: &mut Lab) {
        let is_usable = matches!(self.reading, Some(Ok(_)));
        let (field, is_applied) = applied_field(ui, "Rule string", &mut self.text, "Apply", is_usable);
        if field.changed() {
            self.reading = Some(lab.parse_rule(&self.text));
        }
        match &self.reading {
            Some(Err(error)) => widgets::error_label(ui, error),
            Some(Ok(spec)) => {
                ui.label(theme::muted(spec.rule.explain().sentences.join(" ")));
                if is_applied {
                    lab.doc.send(Command::Change(Setting::rule(&self.text)));
                }
            }
            None => drop(ui.label(theme::muted(&self.explanation))),
        }
    }

    fn grid(&mut self, ui: &mut Ui, lab: &mut Lab, space: &Space) {
        widgets::caption(ui, "Edges");
        let edges = Edges::of(space);
        let chosen = widgets::chips(ui, &edges, widgets::EDGES);
        widgets::caption(ui, "Grid size, unless it is infinite");
        let is_new = numbers::size(&self.size).is_ok_and(|size| Some(size) != space.size());
        let (_, is_applied) = applied_field(ui, "Grid size", &mut self.size, "Resize", is_new);
        let size = numbers::size(&self.size).inspect_err(|error| widgets::error_label(ui, error)).ok();
        let resized = if edges == Edges::Infinite { Edges::Wrap } else { edges };
        let change = |size, edges| Command::Change(Setting { rule: None, size, edges: Some(edges) });
        match chosen.or((is_applied && size != space.size()).then_some(resized)) {
            Some(Edges::Infinite) => lab.doc.send(change(None, Edges::Infinite)),
            Some(edges) if size.is_some() => {
                lab.doc.send(change(size, edges));
                lab.doc.framing.is_fitted = true;
            }
            _ => {}
        }
    }
}

/// A field with a button, for which Enter will also do. The caller checks the text, which is newer than `is_ready`.
fn applied_field(ui: &mut Ui, name: &str, text: &mut String, verb: &str, is_ready: bool) -> (Response, bool) {
    let row = ui.horizontal(|ui| {
        let field = widgets::field(ui, name, text, "", ui.available_width() - 80.0);
        let button = ui.add_enabled(is_ready, Button::new(verb).at_least(72.0, widgets::HEIGHT));
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        (field, button.clicked() || is_entered)
    });
    row.inner
}

fn presets(ui: &mut Ui, lab: &mut Lab, rule: &Rule) {
    let choices = ComboBox::from_id_salt("presets").width(ui.available_width());
    let shown = choices.selected_text(rule.name().unwrap_or("A rule of your own")).show_ui(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let named = NAMED_RULES.iter().map(|named| (named.names[0], named.rule));
        for (name, notation) in named.chain([("LifeHistory", "LifeHistory")]) {
            let beside = if notation.len() < 14 && notation != name { notation } else { "" };
            if widgets::menu_row(ui, name, beside, Some(rule.name() == Some(name))).clicked() {
                adopt(lab, notation.parse());
            }
        }
    });
    shown.response.accessible_name("Presets");
}

fn parts(ui: &mut Ui, lab: &mut Lab, rule: &Rule, mut recipe: Recipe) {
    let most = rule.neighbours().cells().len() as i64;
    let mut is_changed = false;
    for (caption, name, counts) in [
        ("A dead cell is born with this many neighbours", "Born with", &mut recipe.birth),
        ("A live cell survives with this many neighbours", "Survives with", &mut recipe.survival),
    ] {
        widgets::caption(ui, caption);
        is_changed |= counts.as_mut().is_some_and(|counts| tick_boxes(ui, name, counts, most));
    }
    widgets::caption(ui, "Click to choose which cells are neighbours");
    if let Some((dx, dy)) = neighbourhood::show(ui, rule) {
        (recipe, is_changed) = (recipe.with_neighbour_toggled(dx, dy), true);
    }
    if is_changed {
        adopt(lab, recipe.rule());
    }
}

fn tick_boxes(ui: &mut Ui, name: &str, counts: &mut Counts, most: i64) -> bool {
    let row = ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
        let is_clicked = |count: &i64| {
            let label = count.to_string();
            let button = Button::new(&label).on(counts.contains(*count)).at_least(30.0, 30.0);
            let button = if counts.contains(*count) { button.primary() } else { button };
            ui.add(button).accessible_name(format!("{name} {count}")).clicked()
        };
        (0..=most).filter(is_clicked).last()
    });
    let Some(clicked) = row.inner else { return false };
    let ticked = (0..=most).filter(|&count| counts.contains(count) != (count == clicked));
    *counts = ticked.map(|count| count..=count).collect();
    true
}

/// Changes the rule, and keeps what is left to chance.
fn adopt(lab: &mut Lab, rule: Result<Rule, RuleError>) {
    let chance = lab.doc.client.properties().rule.chance().unwrap_or_default();
    send_rule(lab, rule.and_then(|rule| rule.with_chance(chance)));
}

fn send_rule(lab: &mut Lab, rule: Result<Rule, RuleError>) {
    match rule {
        Ok(rule) => lab.doc.send(Command::Change(Setting::rule(rule.to_string()))),
        Err(error) => lab.notify(error_message(&error.into())),
    }
}
