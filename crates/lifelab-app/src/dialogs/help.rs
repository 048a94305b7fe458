//! The game in a few lines, and the keys.

use egui::{Align2, Role, Sense, Ui, WidgetInfo, vec2};

use crate::{
    action::{
        Action::{self, Show},
        MENUS, Panel, TOOLS,
    },
    keys,
    theme::{self, MUTED, TEXT},
    widgets,
};

const GAME: &str = "Every cell is alive or dead, and has eight neighbours. At each generation, a dead cell with exactly \
    three live neighbours is born, and a live cell with two or three survives. All others die. That is Conway’s \
    rule. The Rule panel has many others.";

const POINTER: &str = "Click a cell to toggle it, or drag to draw. Drag with the right button to pan, and with Shift \
    to select. The wheel zooms. On a touch screen, two fingers pan and zoom. Drag along the timeline to go back.";

pub fn show(ui: &mut Ui) -> Option<usize> {
    ui.label(GAME);
    ui.label(POINTER);
    let [file, edit, run, view] = MENUS.map(|(_, groups)| groups.concat());
    let view = [&view[..], &TOOLS, &[Show(Panel::Rule), Show(Panel::Details)]].concat();
    let groups = [("Run and files", [run, file].concat()), ("Edit", edit), ("View and tools", view)];
    if ui.available_width() > 640.0 {
        ui.spacing_mut().item_spacing.x = 32.0;
        ui.columns(3, |columns| columns.iter_mut().zip(groups).for_each(|(ui, keys)| group(ui, keys)));
    } else if !ui.input(|input| input.has_touch_screen()) {
        groups.into_iter().for_each(|keys| group(ui, keys));
    }
    super::buttons(ui, &["Done"], true)
}

fn group(ui: &mut Ui, (name, actions): (&str, Vec<Action>)) {
    widgets::caption(ui, name);
    ui.spacing_mut().item_spacing.y = 4.0;
    let keys = Vec::from_iter(actions.into_iter().map(|action| (action, keys::name(ui.ctx(), action))));
    for (action, key) in keys.into_iter().filter(|(_, key)| !key.is_empty()) {
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 23.0), Sense::hover());
        let (painter, label) = (ui.painter(), action.label());
        response.widget_info(|| WidgetInfo::labeled(Role::ListItem, true, format!("{label}: {key}")));
        painter.text(rect.left_center(), Align2::LEFT_CENTER, label, theme::regular(13.5), TEXT);
        let key = painter.layout_no_wrap(key, theme::regular(12.0), MUTED);
        let cap = rect.with_min_x(rect.right() - (key.size().x + 14.0).max(24.0));
        painter.rect_filled(cap, 5, theme::RAISED);
        painter.galley(cap.center() - key.size() / 2.0, key, MUTED);
    }
}
