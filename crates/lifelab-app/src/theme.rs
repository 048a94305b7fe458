//! Colours, type and spacing.

use std::sync::Arc;

use egui::{
    Color32, Context, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, FontTweak, Frame, Margin,
    RichText, Shadow, Stroke, Style, TextStyle, Theme, epaint::text::VariationCoords, style::HandleShape,
    vec2,
};
use lifelab_core::render::Colour;

pub const GROUND: Color32 = Color32::from_rgb(0x0e, 0x11, 0x17);
pub const PANEL: Color32 = Color32::from_rgb(0x17, 0x1b, 0x24);
pub const RAISED: Color32 = Color32::from_rgb(0x23, 0x29, 0x36);
pub const HOVERED: Color32 = Color32::from_rgb(0x30, 0x38, 0x49);
pub const LINE: Color32 = Color32::from_rgb(0x2b, 0x32, 0x40);
pub const TEXT: Color32 = Color32::from_rgb(0xe9, 0xec, 0xf2);
pub const MUTED: Color32 = Color32::from_rgb(0x9b, 0xa5, 0xb7);
pub const ACCENT: Color32 = Color32::from_rgb(0x4f, 0xd6, 0xa8);
pub const ACCENT_WASH: Color32 = Color32::from_rgb(0x1c, 0x3d, 0x39);
pub const DANGER: Color32 = Color32::from_rgb(0xff, 0x94, 0x8a);
/// Marks on the cells, which must show on dark and light looks alike.
pub const MARK: Color32 = Color32::from_rgb(0x2f, 0x9b, 0xff);

pub const RADIUS: u8 = 8;
const BOLD: &str = "bold";

pub fn install(ctx: &Context) {
    ctx.set_fonts(fonts());
    ctx.set_theme(Theme::Dark);
    ctx.style_mut_of(Theme::Dark, restyle);
}

pub fn regular(size: f32) -> FontId {
    FontId::proportional(size)
}

pub fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(BOLD.into()))
}

pub fn strong(text: impl Into<String>, size: f32) -> RichText {
    RichText::new(text).font(bold(size)).color(TEXT)
}

pub fn muted(text: impl Into<String>) -> RichText {
    RichText::new(text).size(13.0).color(MUTED)
}

pub fn colour([red, green, blue, _]: Colour) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// The frame of whatever floats above the rest.
pub fn floating() -> Frame {
    Frame::new().fill(PANEL).stroke(Stroke::new(1.0, HOVERED)).corner_radius(12).shadow(SHADOW)
}

const SHADOW: Shadow = Shadow { offset: [0, 6], blur: 20, spread: 0, color: Color32::from_black_alpha(90) };

fn fonts() -> FontDefinitions {
    // `ttf_inter::REGULAR` is a constant, and each use of one may be another copy in the program.
    static INTER: &[u8] = ttf_inter::REGULAR;
    let inter = |weight: f32| {
        let tweak = FontTweak { coords: VariationCoords::new([(b"wght", weight)]), ..FontTweak::default() };
        FontData::from_static(INTER).tweak(tweak)
    };
    let mut fonts = FontDefinitions::empty();
    for (name, family, font) in [
        ("regular", FontFamily::Proportional, inter(430.0)),
        (BOLD, FontFamily::Name(BOLD.into()), inter(620.0)),
        ("fixed", FontFamily::Monospace, FontData::from_static(epaint_default_fonts::HACK_REGULAR)),
    ] {
        fonts.font_data.insert(name.into(), Arc::new(font));
        fonts.families.insert(family, vec![name.into()]);
    }
    fonts
}

fn restyle(style: &mut Style) {
    style.text_styles.extend([
        (TextStyle::Small, regular(11.5)),
        (TextStyle::Body, regular(14.0)),
        (TextStyle::Button, regular(14.0)),
        (TextStyle::Heading, bold(19.0)),
        (TextStyle::Monospace, FontId::monospace(12.5)),
    ]);
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.35;

    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(8.0, 8.0);
    spacing.button_padding = vec2(10.0, 7.0);
    spacing.interact_size = vec2(32.0, 22.0);
    (spacing.icon_width, spacing.icon_width_inner, spacing.icon_spacing) = (19.0, 11.0, 10.0);
    spacing.menu_margin = Margin::same(6);
    spacing.slider_rail_height = 4.0;
    spacing.combo_height = 360.0;
    spacing.tooltip_width = 300.0;
    spacing.extra_text_line_spacing = 2.0;

    let visuals = &mut style.visuals;
    visuals.panel_fill = PANEL;
    visuals.window_fill = PANEL;
    visuals.window_stroke = Stroke::new(1.0, HOVERED);
    visuals.extreme_bg_color = GROUND;
    visuals.weak_text_color = Some(MUTED.gamma_multiply(0.75));
    visuals.menu_corner_radius = CornerRadius::same(10);
    visuals.popup_shadow = SHADOW;
    visuals.selection.bg_fill = Color32::from_rgb(0x24, 0x7a, 0x63);
    visuals.selection.stroke = Stroke::new(1.0, Color32::from_rgb(0xb8, 0xf5, 0xe0));
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = HandleShape::Circle;
    // A blinking cursor would repaint an idle app twice a second.
    visuals.text_cursor.blink = false;
    visuals.text_cursor.stroke = Stroke::new(2.0, ACCENT);
    let widgets = &mut visuals.widgets;
    for (widget, fill, edge) in [
        (&mut widgets.noninteractive, PANEL, LINE),
        (&mut widgets.inactive, RAISED, LINE),
        (&mut widgets.hovered, HOVERED, HOVERED),
        (&mut widgets.active, HOVERED, ACCENT),
        (&mut widgets.open, HOVERED, HOVERED),
    ] {
        widget.bg_fill = fill;
        widget.weak_bg_fill = fill;
        widget.bg_stroke = Stroke::new(1.0, edge);
        widget.fg_stroke = Stroke::new(1.5, TEXT);
        widget.corner_radius = CornerRadius::same(6);
        widget.expansion = 0.0;
    }
}
