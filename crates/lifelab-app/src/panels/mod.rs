//! The panel beside the canvas, or below it on a phone.

mod details;
pub mod graph;
mod look;
mod neighbourhood;
mod rule;

use egui::{ScrollArea, Ui, UiBuilder, vec2};

use crate::{
    action::{Action, Panel},
    lab::Lab,
    layout::{self, Regions},
    library::Gallery,
    theme, widgets,
};

#[derive(Default)]
pub struct Panels {
    rule: rule::RuleForm,
    details: details::NotesForm,
}

impl Panels {
    pub fn show(&mut self, ui: &mut Ui, lab: &mut Lab, gallery: &mut Gallery, regions: &Regions) {
        let Some(panel) = lab.window.panel.filter(|_| regions.panel.area() > 0.0) else { return };
        let mut bar = layout::bar(ui, "panel", regions.panel, vec2(0.0, 0.0));
        let (head, body) = regions.panel.split_top_bottom_at_y(regions.panel.top() + 46.0);
        let name = Action::Show(panel).label();
        layout::from_left(&mut bar, head.shrink2(vec2(16.0, 0.0))).label(theme::strong(name, 16.0));
        let mut right = layout::from_right(&mut bar, head.shrink2(vec2(8.0, 0.0)));
        if widgets::close_button(&mut right, "Close the panel") {
            lab.act(Action::Show(panel));
        }
        let mut body = bar.new_child(UiBuilder::new().max_rect(body));
        ScrollArea::vertical().id_salt(name).auto_shrink(false).show(&mut body, |ui| {
            let margin = egui::Margin { top: 2, ..egui::Margin::same(16) };
            egui::Frame::new().inner_margin(margin).show(ui, |ui| match panel {
                Panel::Stamps => gallery.show_stamps(ui, lab),
                Panel::Rule => self.rule.show(ui, lab),
                Panel::Look => look::show(ui, lab, gallery),
                Panel::Details => self.details.show(ui, lab),
            });
        });
    }
}
