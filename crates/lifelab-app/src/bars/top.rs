//! The top bar: the menus, the pattern's name, and the panels' buttons.

use egui::{Align, Label, Layout, Popup, ScrollArea, Ui, vec2};
use lifelab_core::wording;

use crate::{
    action::{Action, MENUS, Menu, Panel},
    icons, keys,
    lab::Lab,
    layout::{self, Regions},
    theme,
    widgets::{self, Button},
};

pub fn show(ui: &mut Ui, lab: &mut Lab, regions: &Regions) {
    let mut bar = layout::bar(ui, "top", regions.top, vec2(9.0, 0.0));
    let rect = bar.max_rect();
    let [mut left, mut right] = [layout::from_left, layout::from_right].map(|row| row(&mut bar, rect));
    for row in [&mut left, &mut right] {
        row.spacing_mut().item_spacing.x = 2.0;
    }
    lab.button(&mut left, Action::Home, |button| icon(button).icon(icons::LOGO).on(true));
    left.add_space(6.0);

    if regions.is_narrow {
        let button = right.add(icon(Button::new("Menu").icon(icons::MENU)));
        Popup::menu(&button).show(|ui| menu(ui, lab, &MENUS, true));
    } else {
        for section in MENUS {
            let button = left.add(Button::new(section.0).flat());
            Popup::menu(&button).gap(4.0).show(|ui| menu(ui, lab, &[section], false));
        }
        lab.button(&mut right, Action::Help, icon);
        for panel in [Panel::Details, Panel::Look, Panel::Rule, Panel::Stamps] {
            lab.button(&mut right, Action::Show(panel), |button| {
                button.flat().labelled(rect.width() > 960.0)
            });
        }
        right.add_space(12.0);
    }
    lab.button(&mut right, Action::Redo, icon);
    lab.button(&mut right, Action::Undo, icon);

    let room = rect.with_min_x(left.min_rect().right() + 8.0).with_max_x(right.min_rect().left() - 8.0);
    let align = if regions.is_narrow { Align::Min } else { Align::Center };
    let mut ui = bar.new_child(egui::UiBuilder::new().max_rect(room).layout(Layout::top_down(align)));
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.add_space(7.0);
    let mark = if lab.doc.client.status().has_unsaved_work { " •" } else { "" };
    ui.add(Label::new(theme::strong(lab.doc.name() + mark, 14.5)).truncate());
    let properties = lab.doc.client.properties();
    let setting = format!("{}  ·  {}", wording::rule(&properties.rule), wording::grid(&properties.space));
    ui.add(Label::new(theme::muted(setting).size(11.5)).truncate());
}

fn icon(button: Button) -> Button {
    button.bare().at_least(38.0, 36.0)
}

/// A short menu, for a phone, leaves out the keys, what cannot be done and what has a button.
fn menu(ui: &mut Ui, lab: &mut Lab, sections: &[(&str, Menu)], is_short: bool) {
    use Action::*;
    ui.set_width(if is_short { 240.0 } else { 280.0 });
    ui.spacing_mut().item_spacing.y = 0.0;
    let is_listed = |&&action: &&Action| match action {
        Follow | Help => true,
        Home | BigStep | GridLines | Counts if is_short => false,
        _ if is_short => lab.can(action) && action.icon().is_none(),
        Share | Play | Stop => lab.can(action),
        _ => true,
    };
    let groups = sections.iter().flat_map(|(_, groups)| *groups);
    let groups: Vec<Vec<_>> = groups.map(|group| group.iter().filter(is_listed).collect()).collect();
    let height = ui.ctx().content_rect().height() - 90.0;
    ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
        for (index, group) in groups.iter().filter(|group| !group.is_empty()).enumerate() {
            if index > 0 {
                ui.separator();
            }
            for &&action in group {
                let keys = if is_short { String::new() } else { keys::name(ui.ctx(), action) };
                let row = |ui: &mut Ui| widgets::menu_row(ui, action.label(), &keys, lab.is_on(action));
                if ui.add_enabled(lab.can(action), row).on_hover_text(action.hint()).clicked() {
                    lab.act(action);
                }
            }
        }
    });
}
