//! The tools, the palette of states, and the buttons that move the view.

use egui::{Align, Layout, Popup, Rect, ScrollArea, Stroke, StrokeKind, Ui, UiBuilder, Vec2, vec2};
use lifelab_core::render::Colour;

use crate::{
    action::{
        Action::{self, Fit, Follow, Show, Use, ZoomIn, ZoomOut},
        Panel, Tool,
    },
    lab::Lab,
    layout::{self, Regions},
    theme, widgets,
};

const TOOLS: [Action; 4] = [Use(Tool::Draw), Use(Tool::Erase), Use(Tool::Select), Use(Tool::Pan)];

pub fn tools(ui: &mut Ui, lab: &mut Lab, regions: &Regions) {
    let mut bar = layout::bar(ui, "tools", regions.tools, vec2(8.0, 6.0));
    let rect = bar.max_rect();
    let (layouts, side, last): (_, _, &[Action]) = if regions.is_narrow {
        (
            [Layout::left_to_right(Align::Center), Layout::right_to_left(Align::Center)],
            (rect.width() / 10.0 - 1.0).min(44.0),
            &[Show(Panel::Details), Show(Panel::Look), Show(Panel::Rule), Show(Panel::Stamps), Fit],
        )
    } else {
        let room = ((rect.height() - 200.0) / 42.0).clamp(0.0, 4.0) as usize;
        let layouts = [Layout::top_down(Align::Center), Layout::bottom_up(Align::Center)];
        (layouts, 40.0, &[Fit, Follow, ZoomOut, ZoomIn][..room])
    };
    let [mut first, _] = [(layouts[0], &TOOLS[..]), (layouts[1], last)].map(|(layout, actions)| {
        let mut ui = bar.new_child(UiBuilder::new().max_rect(rect).layout(layout));
        ui.spacing_mut().item_spacing = vec2(1.0, 2.0);
        for &action in actions {
            lab.button(&mut ui, action, |button| button.flat().labelled(false).at_least(side, 40.0));
        }
        ui
    });
    if lab.doc.client.properties().rule.states() > 2 {
        palette(&mut first, lab, side);
    }
}

fn palette(ui: &mut Ui, lab: &mut Lab, side: f32) {
    let rule = lab.doc.client.properties().rule.clone();
    let colours = lab.doc.client.view.style.look.theme(&rule).states;
    let button = ui.add(
        widgets::Button::new("Palette")
            .icon(Some(crate::icons::PLUS))
            .labelled(false)
            .flat()
            .at_least(side, 40.0),
    );
    let ink = colours.get(usize::from(lab.doc.ink)).copied().unwrap_or_default();
    swatch(ui, Rect::from_center_size(button.rect.center(), Vec2::splat(22.0)), ink);
    let button = button.on_hover_text(format!("The pencil draws: {}", rule.state_name(lab.doc.ink)));
    Popup::menu(&button).show(|ui| {
        ui.set_width(220.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
            for (state, &colour) in (1..=u8::MAX).zip(&colours[1..]) {
                let row = widgets::menu_row(ui, &rule.state_name(state), "", Some(state == lab.doc.ink));
                swatch(
                    ui,
                    Rect::from_center_size(row.rect.right_center() - vec2(16.0, 0.0), Vec2::splat(18.0)),
                    colour,
                );
                if row.clicked() {
                    (lab.doc.ink, lab.window.tool) = (state, Tool::Draw);
                }
            }
        });
    });
}

fn swatch(ui: &Ui, rect: Rect, colour: Colour) {
    ui.painter().rect(rect, 5, theme::colour(colour), Stroke::new(1.0, theme::MUTED), StrokeKind::Outside);
}
