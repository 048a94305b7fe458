//! The choice of a look.

use egui::{Rect, Ui, vec2};
use lifelab_core::render::Look;

use crate::{
    action::Action,
    lab::Lab,
    library::Gallery,
    theme::{self, MUTED, TEXT},
    widgets,
};

pub fn show(ui: &mut Ui, lab: &mut Lab, gallery: &mut Gallery) {
    for action in [Action::GridLines, Action::Counts] {
        let mut is_on = lab.is_on(action) == Some(true);
        if ui.checkbox(&mut is_on, action.label()).on_hover_text(action.hint()).changed() {
            lab.act(action);
        }
    }
    ui.add_space(4.0);
    for look in Look::ALL {
        let (name, is_on) = (widgets::sentence(look.name()), lab.doc.client.view.style.look == look);
        let card = widgets::card(ui, &name, vec2(ui.available_width(), 72.0), is_on);
        let inside = card.rect.shrink(8.0);
        gallery.paint_sample(ui, Rect::from_min_size(inside.min, vec2(76.0, inside.height())), look);
        let words = inside.with_min_x(inside.left() + 88.0);
        let taken = widgets::paint_text(ui, words, &name, theme::bold(14.0), TEXT, 1);
        let words = words.translate(vec2(0.0, taken + 3.0));
        widgets::paint_text(ui, words, look.description(), theme::regular(12.5), MUTED, 2);
        if card.clicked() {
            lab.doc.client.view.style.look = look;
            lab.settings.look = look.name().to_owned();
        }
    }
}
