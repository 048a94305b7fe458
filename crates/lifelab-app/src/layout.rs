//! Where the parts of the workspace go.
//!
//! It is worked out from the window's size alone, so that a pattern can be fitted before the canvas is shown.

use egui::{Align, Direction, Layout, Rect, Stroke, StrokeKind, Ui, UiBuilder, Vec2};

use crate::theme;

pub struct Regions {
    /// The arrangement for a phone: the tools in a row, and the panel at the bottom.
    pub is_narrow: bool,
    pub top: Rect,
    pub tools: Rect,
    pub canvas: Rect,
    pub panel: Rect,
    pub transport: Rect,
}

impl Regions {
    pub fn of(window: Rect, has_panel: bool) -> Self {
        let is_narrow = window.width() < 780.0;
        let (top, rest) = window.split_top_bottom_at_y(window.top() + 50.0);
        let foot = |rect: Rect, height: f32| rect.split_top_bottom_at_y(rect.bottom() - height);
        if is_narrow {
            let (rest, transport) = foot(rest, if has_panel { 88.0 } else { 136.0 });
            let (rest, tools) = foot(rest, 52.0);
            let (canvas, panel) = foot(rest, if has_panel { (rest.height() * 0.55).round() } else { 0.0 });
            return Self { is_narrow, top, tools, canvas, panel, transport };
        }
        let (rest, transport) = foot(rest, 96.0);
        let (tools, rest) = rest.split_left_right_at_x(rest.left() + 56.0);
        let (canvas, panel) = rest.split_left_right_at_x(rest.right() - if has_panel { 340.0 } else { 0.0 });
        Self { is_narrow, top, tools, canvas, panel, transport }
    }
}

/// Paints a bar, and gives the inside of it to fill from the top.
pub fn bar(ui: &mut Ui, name: &str, rect: Rect, margin: Vec2) -> Ui {
    ui.painter().rect(rect, 0, theme::PANEL, Stroke::new(1.0, theme::LINE), StrokeKind::Outside);
    let mut inside = ui.new_child(UiBuilder::new().id_salt(name).max_rect(rect.shrink2(margin)));
    inside.shrink_clip_rect(rect);
    inside
}

/// A row or a column that fills `rect` in this direction.
pub fn line(ui: &mut Ui, rect: Rect, direction: Direction) -> Ui {
    let layout = Layout::from_main_dir_and_cross_align(direction, Align::Center);
    ui.new_child(UiBuilder::new().max_rect(rect).layout(layout))
}

pub fn from_left(ui: &mut Ui, rect: Rect) -> Ui {
    line(ui, rect, Direction::LeftToRight)
}

pub fn from_right(ui: &mut Ui, rect: Rect) -> Ui {
    line(ui, rect, Direction::RightToLeft)
}
