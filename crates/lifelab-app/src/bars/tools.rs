//! The tools, the palette of states, and the buttons that move the view.

use egui::{
    Direction::{BottomUp, LeftToRight, RightToLeft, TopDown},
    Popup, Pos2, Rect, ScrollArea, Stroke, StrokeKind, Ui, Vec2, vec2,
};
use lifelab_core::render::Colour;

use crate::{
    action::{
        Action::{self, Fit, Follow, Show, ZoomIn, ZoomOut},
        Panel, TOOLS, Tool,
    },
    icons,
    lab::Lab,
    layout::{self, Regions},
    theme, widgets,
};

pub fn show(ui: &mut Ui, lab: &mut Lab, regions: &Regions) {
    let mut bar = layout::bar(ui, "tools", regions.tools, vec2(8.0, 6.0));
    let rect = bar.max_rect();
    let (directions, side, last): (_, _, &[Action]) = if regions.is_narrow {
        let last = &[Show(Panel::Details), Show(Panel::Look), Show(Panel::Rule), Show(Panel::Stamps), Fit];
        ([LeftToRight, RightToLeft], (rect.width() / 10.0 - 1.0).min(44.0), last)
    } else {
        let room = ((rect.height() - 200.0) / 42.0).clamp(0.0, 4.0) as usize;
        ([TopDown, BottomUp], 40.0, &[Fit, Follow, ZoomOut, ZoomIn][..room])
    };
    let [mut first, _] = [(directions[0], &TOOLS[..]), (directions[1], last)].map(|(direction, actions)| {
        let mut ui = layout::line(&mut bar, rect, direction);
        ui.spacing_mut().item_spacing = vec2(1.0, 2.0);
        for &action in actions {
            lab.button(&mut ui, action, |button| button.bare().at_least(side, 40.0));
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
    let button = ui.add(widgets::Button::new("Palette").icon(icons::PLUS).bare().at_least(side, 40.0));
    let ink = colours.get(usize::from(lab.doc.ink)).copied().unwrap_or_default();
    swatch(ui, button.rect.center(), 22.0, ink);
    let button = button.on_hover_text(format!("The pencil draws: {}", rule.state_name(lab.doc.ink)));
    Popup::menu(&button).show(|ui| {
        ui.set_width(220.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
            for (state, &colour) in (1..=u8::MAX).zip(&colours[1..]) {
                let row = widgets::menu_row(ui, &rule.state_name(state), "", Some(state == lab.doc.ink));
                swatch(ui, row.rect.right_center() - vec2(16.0, 0.0), 18.0, colour);
                if row.clicked() {
                    (lab.doc.ink, lab.window.tool) = (state, Tool::Draw);
                }
            }
        });
    });
}

fn swatch(ui: &Ui, centre: Pos2, side: f32, colour: Colour) {
    let rect = Rect::from_center_size(centre, Vec2::splat(side));
    ui.painter().rect(rect, 5, theme::colour(colour), Stroke::new(1.0, theme::MUTED), StrokeKind::Outside);
}
