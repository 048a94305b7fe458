//! The app's own buttons and fields.

use egui::{
    Align2, Color32, CursorIcon, FontId, Grid, Label, Margin, Rect, Response, Role, Sense, Stroke,
    StrokeKind, TextEdit, Ui, Vec2, Widget, WidgetInfo, pos2, text::LayoutJob, vec2,
};
use lifelab_core::start::Edges;
pub use lifelab_session::figure;

use crate::{
    icons::{self, Icon},
    theme::{self, ACCENT, ACCENT_WASH, DANGER, GROUND, HOVERED, MUTED, RADIUS, RAISED, TEXT},
};

pub const HEIGHT: f32 = 34.0;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Weight {
    Flat,
    Raised,
    Primary,
}

/// A button with a label, an icon or both. The label names it to screen readers even when it is not shown.
#[derive(Clone, Copy)]
pub struct Button<'a> {
    label: &'a str,
    shows_label: bool,
    icon: Option<Icon>,
    weight: Weight,
    is_on: Option<bool>,
    least: Vec2,
}

impl<'a> Button<'a> {
    pub fn new(label: &'a str) -> Self {
        let least = Vec2::splat(HEIGHT);
        Self { label, shows_label: true, icon: None, weight: Weight::Raised, is_on: None, least }
    }

    pub fn icon(self, icon: impl Into<Option<Icon>>) -> Self {
        Self { icon: icon.into(), ..self }
    }

    pub fn labelled(self, shows_label: bool) -> Self {
        Self { shows_label, ..self }
    }

    pub fn flat(self) -> Self {
        Self { weight: Weight::Flat, ..self }
    }

    /// Only its icon, on no background.
    pub fn bare(self) -> Self {
        self.flat().labelled(false)
    }

    pub fn primary(self) -> Self {
        Self { weight: Weight::Primary, ..self }
    }

    pub fn on(self, is_on: impl Into<Option<bool>>) -> Self {
        Self { is_on: is_on.into(), ..self }
    }

    pub fn at_least(self, width: f32, height: f32) -> Self {
        Self { least: vec2(width, height), ..self }
    }
}

impl Widget for Button<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        const ICON: f32 = 18.0;
        let font = if self.weight == Weight::Primary { theme::bold(14.0) } else { theme::regular(14.0) };
        let text = (self.shows_label || self.icon.is_none())
            .then(|| ui.painter().layout_no_wrap(self.label.into(), font, Color32::PLACEHOLDER));
        let icon_width = self.icon.map_or(0.0, |_| ICON + if text.is_some() { 7.0 } else { 0.0 });
        let width = icon_width + text.as_ref().map_or(0.0, |text| text.size().x);
        let padding = if text.is_some() && self.label.len() > 2 { 24.0 } else { 0.0 };
        let (rect, response) =
            ui.allocate_exact_size(self.least.max(vec2(width + padding, 0.0)), Sense::click());
        response.widget_info(|| match self.is_on {
            Some(is_on) => WidgetInfo::selected(Role::Button, ui.is_enabled(), is_on, self.label),
            None => WidgetInfo::labeled(Role::Button, ui.is_enabled(), self.label),
        });

        let (fill, ink) = match (self.weight, self.is_on == Some(true), response.hovered()) {
            (Weight::Primary, _, false) => (ACCENT, GROUND),
            (Weight::Primary, _, true) => (ACCENT.lerp_to_gamma(Color32::WHITE, 0.25), GROUND),
            (_, true, _) => (ACCENT_WASH, ACCENT),
            (_, _, true) => (HOVERED, TEXT),
            (Weight::Raised, ..) => (RAISED, TEXT),
            (Weight::Flat, ..) => (Color32::TRANSPARENT, TEXT.lerp_to_gamma(MUTED, 0.3)),
        };
        ui.painter().rect_filled(rect, RADIUS, fill);
        focus_ring(ui, &response);
        let left = rect.center().x - width / 2.0;
        if let Some(icon) = self.icon {
            icon.paint(ui.painter(), pos2(left + ICON / 2.0, rect.center().y), ICON, ink);
        }
        if let Some(text) = text {
            ui.painter().galley(pos2(left + icon_width, rect.center().y - text.size().y / 2.0), text, ink);
        }
        response.on_hover_cursor(CursorIcon::PointingHand)
    }
}

pub fn close_button(ui: &mut Ui, label: &str) -> bool {
    ui.add(Button::new(label).icon(icons::CLOSE).bare().at_least(30.0, 30.0)).clicked()
}

/// A large button, on which the caller paints.
pub fn card(ui: &mut Ui, label: &str, size: Vec2, is_on: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, label));
    let edge = if is_on || response.hovered() { ACCENT } else { theme::LINE };
    let fill = if is_on { ACCENT_WASH } else { theme::PANEL };
    ui.painter().rect(rect, 12, fill, Stroke::new(1.0, edge), StrokeKind::Inside);
    focus_ring(ui, &response);
    response.on_hover_cursor(CursorIcon::PointingHand)
}

pub fn menu_row(ui: &mut Ui, label: &str, keys: &str, is_on: Option<bool>) -> Response {
    let height = if ui.input(|input| input.has_touch_screen()) { 40.0 } else { 29.0 };
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::MenuItem, ui.is_enabled(), label));
    let painter = ui.painter();
    if response.hovered() || response.has_focus() {
        painter.rect_filled(rect, 6, HOVERED);
    }
    if is_on == Some(true) {
        icons::TICK.paint(painter, rect.left_center() + vec2(14.0, 0.0), 14.0, ACCENT);
    }
    let (left, right) = (rect.left_center() + vec2(28.0, 0.0), rect.right_center() - vec2(10.0, 0.0));
    painter.text(left, Align2::LEFT_CENTER, label, theme::regular(14.0), TEXT);
    painter.text(right, Align2::RIGHT_CENTER, keys, theme::regular(12.0), MUTED);
    response
}

pub fn focus_ring(ui: &Ui, response: &Response) {
    if response.has_focus() {
        ui.painter().rect_stroke(response.rect, RADIUS, Stroke::new(2.0, TEXT), StrokeKind::Inside);
    }
}

/// A line to type in. No two that are shown together may have one name.
pub fn field(ui: &mut Ui, name: &str, text: &mut String, hint: &str, width: f32) -> Response {
    let edit = TextEdit::singleline(text).id(field_id(name)).hint_text(hint.to_owned()).char_limit(4096);
    ui.add(edit.margin(Margin::symmetric(10, 8)).desired_width(width)).accessible_name(name)
}

pub fn field_id(name: &str) -> egui::Id {
    egui::Id::unique(("field", name))
}

/// A field under its name, and above what is wrong with it. Gives its value unless something is.
pub fn checked_field<T>(
    ui: &mut Ui,
    name: &str,
    text: &mut String,
    hint: &str,
    parse: impl FnOnce(&str) -> Result<T, String>,
) -> Option<T> {
    caption(ui, name);
    field(ui, name, text, hint, f32::INFINITY);
    parse(text.trim()).inspect_err(|error| error_label(ui, error)).ok()
}

/// Makes a parser that takes no text as no value.
pub fn optional<T>(parse: impl Fn(&str) -> Result<T, String>) -> impl Fn(&str) -> Result<Option<T>, String> {
    move |text| (!text.is_empty()).then(|| parse(text)).transpose()
}

/// The name of the control that follows.
pub fn caption(ui: &mut Ui, text: &str) {
    ui.add_space(4.0);
    ui.label(theme::strong(text, 12.5).color(MUTED));
    ui.add_space(-3.0);
}

pub fn error_label(ui: &mut Ui, error: &str) {
    ui.label(theme::muted(sentence(error)).color(DANGER));
}

/// A row of choices, which wraps. Gives the one that was clicked.
pub fn chips<'a, T: PartialEq>(
    ui: &mut Ui,
    chosen: &T,
    choices: impl IntoIterator<Item = (T, &'a str)>,
) -> Option<T> {
    let row = ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(6.0, 6.0);
        let is_clicked =
            |(choice, label): &(T, &str)| ui.add(Button::new(label).on(choice == chosen)).clicked();
        // Every chip must be drawn, so this cannot stop at the first.
        choices.into_iter().filter(is_clicked).last()
    });
    row.inner.map(|(choice, _)| choice)
}

pub const EDGES: [(Edges, &str); 7] = [
    (Edges::Infinite, "Infinite"),
    (Edges::Wrap, "Wrap round"),
    (Edges::Dead, "Dead"),
    (Edges::Border, "Dead border"),
    (Edges::Klein, "Klein bottle"),
    (Edges::Cross, "Cross-surface"),
    (Edges::Sphere, "Sphere"),
];

/// Names, each with its value beside it.
pub fn facts<'a>(ui: &mut Ui, id: &str, rows: impl Iterator<Item = (&'a str, &'a str)>) {
    Grid::new(id).num_columns(2).min_col_width(56.0).spacing([14.0, 2.0]).show(ui, |ui| {
        for (name, value) in rows {
            ui.label(theme::muted(name));
            ui.add(Label::new(theme::muted(value).color(TEXT)).wrap().selectable(true));
            ui.end_row();
        }
    });
}

/// The width and height of an area, each in at most so many digits.
pub fn extent(area: &lifelab_core::Rect, digits: usize) -> String {
    format!("{} × {}", figure(area.width.clone(), digits), figure(area.height.clone(), digits))
}

/// A picture of this size, from its red, green, blue and alpha.
pub fn image(size: [u32; 2], pixels: &[u8]) -> egui::ColorImage {
    egui::ColorImage::new(size.map(|side| side as usize), bytemuck::pod_collect_to_vec(pixels))
}

/// Paints text in at most so many rows of `rect`, from its top, and gives the height that it took.
pub fn paint_text(ui: &Ui, rect: Rect, text: &str, font: FontId, colour: Color32, rows: usize) -> f32 {
    let mut job = LayoutJob::simple(text.into(), font, colour, rect.width());
    job.wrap.max_rows = rows;
    job.wrap.break_anywhere = rows == 1;
    let galley = ui.painter().layout_job(job);
    let height = galley.size().y;
    ui.painter().galley(rect.min, galley, colour);
    height
}

/// The core's messages start in lower case, to follow `error:`.
pub fn sentence(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A name of the library's, as in `gosper-glider-gun`, as a title.
pub fn title(name: &str) -> String {
    match name {
        "lwss" | "mwss" | "hwss" => name.to_uppercase(),
        "koks-galaxy" | "noahs-ark" | "brians-brain-ship" => title(&name.replacen("s-", "’s-", 1)),
        _ => match name.split_at_checked(2) {
            Some((letter, rest)) if letter.ends_with('-') => sentence(letter) + rest,
            _ => sentence(&name.replace('-', " ")),
        },
    }
}
