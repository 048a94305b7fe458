//! The start screen.

use egui::{Frame, Margin, Rect, ScrollArea, Ui, Vec2, vec2};

use crate::{
    action::Action,
    icons::{self, Icon},
    lab::{Lab, Screen},
    layout,
    library::Gallery,
    theme::{self, ACCENT, ACCENT_WASH, MUTED, TEXT},
    widgets::{self, Button},
};

const WIDEST: f32 = 1040.0;

const START_CARDS: [(Action, Icon, &str, &str); 3] = [
    (Action::New, icons::PENCIL, "Draw your own", "Start from an empty grid"),
    (Action::Random, icons::DICE, "Random fill", "Start from random cells"),
    (Action::Open, icons::FOLDER, "Open a file", "Or drop or paste one here"),
];

pub fn show(ui: &mut Ui, lab: &mut Lab, gallery: &mut Gallery) {
    let is_narrow = ui.available_width() < 720.0;
    let side = ((ui.available_width() - WIDEST) / 2.0).max(if is_narrow { 14.0 } else { 28.0 }).round();
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let column = ui.max_rect().shrink2(vec2(side, 0.0));
        ui.scope_builder(egui::UiBuilder::new().max_rect(column), |ui| {
            Frame::new().inner_margin(Margin::symmetric(0, if is_narrow { 16 } else { 36 })).show(ui, |ui| {
                heading(ui, lab, is_narrow);
                ui.add_space(if is_narrow { 6.0 } else { 16.0 });
                start_cards(ui, lab, is_narrow);
                ui.add_space(6.0);
                let others = [Action::Drawings, Action::Experiments, Action::Check];
                let others = Vec::from_iter(others.into_iter().filter(|&action| lab.can(action)));
                ui.horizontal_wrapped(|ui| lab.buttons(ui, &others));
                ui.add_space(if is_narrow { 10.0 } else { 22.0 });
                ui.label(theme::strong("Or pick a pattern", 18.0));
                gallery.show(ui, lab);
            });
        });
    });
}

fn heading(ui: &mut Ui, lab: &mut Lab, is_narrow: bool) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), 48.0));
    icons::LOGO.paint(ui.painter(), rect.left_center() + vec2(18.0, 0.0), 40.0, ACCENT);
    layout::from_left(ui, rect.with_min_x(rect.left() + 50.0)).label(theme::strong("lifelab", 32.0));
    let mut right = layout::from_right(ui, rect);
    lab.button(&mut right, Action::Help, |button| button.flat().labelled(!is_narrow));
    if lab.doc.has_world && right.add(Button::new("Go back").icon(icons::BACK)).clicked() {
        lab.window.screen = Screen::World;
    }
    let words = "Conway’s Game of Life, and its relatives. Bring a few cells to life and watch what they do.";
    ui.label(theme::muted(words).size(if is_narrow { 14.0 } else { 16.0 }));
}

fn start_cards(ui: &mut Ui, lab: &mut Lab, is_narrow: bool) {
    let gap = if is_narrow { 8.0 } else { 14.0 };
    let size = match is_narrow {
        true => vec2(ui.available_width(), 64.0),
        false => vec2(((ui.available_width() - 2.0 * gap) / 3.0).floor(), 84.0),
    };
    let cards = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing = Vec2::splat(gap);
        for (action, icon, name, words) in START_CARDS {
            if start_card(ui, size, icon, name, words) {
                lab.act(action);
            }
        }
    };
    let _ = if is_narrow { ui.vertical(cards) } else { ui.horizontal(cards) };
}

fn start_card(ui: &mut Ui, size: Vec2, icon: Icon, name: &str, words: &str) -> bool {
    let card = widgets::card(ui, name, size, false);
    let middle = card.rect.left_center() + vec2(size.y / 2.0, 0.0);
    ui.painter().rect_filled(Rect::from_center_size(middle, Vec2::splat(size.y * 0.62)), 10, ACCENT_WASH);
    icon.paint(ui.painter(), middle, size.y * 0.32, ACCENT);
    let text = card.rect.with_min_x(card.rect.left() + size.y).with_min_y(middle.y - 20.0);
    widgets::paint_text(ui, text, name, theme::bold(16.0), TEXT, 1);
    widgets::paint_text(ui, text.translate(vec2(0.0, 23.0)), words, theme::regular(13.0), MUTED, 1);
    card.clicked()
}
