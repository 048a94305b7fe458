//! The bottom bar: the timeline, the buttons that run the world, its figures and its speed.

use egui::{Align2, CursorIcon, Key, Rect, Role, Sense, Slider, Stroke, Ui, WidgetInfo, pos2, vec2};
use lifelab_core::{BigUint, numbers};
use lifelab_session::{Command, Pace};

use crate::{
    action::Action,
    lab::Lab,
    layout::{self, Regions},
    panels::graph,
    theme::{self, ACCENT, HOVERED, MUTED, TEXT},
    widgets::{self, figure},
};

/// The slider's last level is full speed. The keys and buttons go on doubling beyond the one before it.
const LAST_LEVEL: u32 = 20;

pub fn show(ui: &mut Ui, lab: &mut Lab, regions: &Regions) {
    let (margin, first_height) = if regions.is_narrow { (10.0, 50.0) } else { (16.0, 58.0) };
    let mut bar = layout::bar(ui, "transport", regions.transport, vec2(margin, 4.0));
    let (line, rest) = bar.max_rect().split_top_bottom_at_y(bar.max_rect().top() + 28.0);
    timeline(&mut bar, lab, line);

    let (first, second) = rest.split_top_bottom_at_y(rest.top() + first_height);
    let is_roomy = rest.width() > 1150.0;
    // The length of the run comes first, so that one that has just been typed holds for a click on Play.
    if !regions.is_narrow || second.height() > 40.0 {
        let mut row = layout::from_right(&mut bar, if regions.is_narrow { second } else { first });
        row.spacing_mut().item_spacing.x = 4.0;
        run_length(&mut row, lab, is_roomy);
        row.add_space(if is_roomy { 20.0 } else { 4.0 });
        let width = if regions.is_narrow { row.available_width() - 80.0 } else { 0.15 * rest.width() };
        speed(&mut row, lab, width.clamp(60.0, 220.0));
    }

    let mut row = layout::from_left(&mut bar, first);
    row.spacing_mut().item_spacing.x = if is_roomy { 6.0 } else { 3.0 };
    let run = if lab.doc.is_busy() { Action::Stop } else { Action::Play };
    lab.button(&mut row, run, |button| {
        button.primary().labelled(is_roomy).at_least(if is_roomy { 104.0 } else { 50.0 }, 42.0)
    });
    for action in [Action::StepBack, Action::Step, Action::Reset, Action::Finish] {
        let has_label = is_roomy && action != Action::StepBack;
        lab.button(&mut row, action, |button| button.labelled(has_label).at_least(38.0, 42.0));
    }
    row.add_space(if is_roomy { 20.0 } else { 8.0 });
    let width = if regions.is_narrow { row.available_width() / 2.0 - 2.0 } else { 0.11 * rest.width() };
    let Some(frame) = lab.doc.client.frame().filter(|_| lab.doc.has_world) else { return };
    let (generation, population) = (frame.generation.clone(), frame.population.clone());
    let generation = readout(&mut row, "Generation", generation, width);
    if generation.on_hover_cursor(CursorIcon::PointingHand).clicked() {
        lab.act(Action::GoTo);
    }
    readout(&mut row, "Population", population, width);
}

fn readout(ui: &mut Ui, name: &str, number: BigUint, width: f32) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(vec2(width, 42.0), Sense::CLICK);
    let is_small = width < 110.0;
    let text = figure(number.clone(), if is_small { 7 } else { 9 });
    response.widget_info(|| WidgetInfo::labeled(Role::Status, true, format!("{name} {text}")));
    let painter = ui.painter_at(rect);
    painter.text(rect.left_top() + vec2(0.0, 2.0), Align2::LEFT_TOP, name, theme::regular(11.5), MUTED);
    let font = theme::bold(if is_small { 14.5 } else { 19.0 });
    painter.text(rect.left_top() + vec2(0.0, 28.0), Align2::LEFT_CENTER, text, font, TEXT);
    response.on_hover_ui(|ui| drop(ui.label(figure(number, 300))))
}

/// Fills a row that runs from the right.
fn speed(ui: &mut Ui, lab: &mut Lab, width: f32) {
    lab.button(ui, Action::Faster, |button| button.bare());
    let (_, rect) = ui.allocate_space(vec2(width, 42.0));
    let (above, below) = rect.split_top_bottom_at_y(rect.top() + 18.0);
    let pace = lab.doc.client.status().pace;
    let words = widgets::sentence(&pace.to_string());
    ui.new_child(egui::UiBuilder::new().max_rect(above.expand2(vec2(30.0, 0.0))))
        .vertical_centered(|ui| ui.label(theme::muted(words).size(11.5)));

    let mut level = if pace == Pace::Full { LAST_LEVEL } else { pace.level().min(LAST_LEVEL - 1) };
    let mut row = layout::from_left(ui, below);
    row.spacing_mut().slider_width = width;
    let visuals = row.visuals_mut();
    visuals.selection.bg_fill = ACCENT;
    visuals.widgets.inactive.bg_fill = HOVERED;
    let slider = Slider::new(&mut level, 0..=LAST_LEVEL).show_value(false);
    if row.add(slider).accessible_name("Speed").changed() {
        lab.doc.send(Command::Pace(if level == LAST_LEVEL { Pace::Full } else { Pace::at_level(level) }));
    }
    lab.button(ui, Action::Slower, |button| button.bare());
}

/// Fills a row that runs from the right.
fn run_length(ui: &mut Ui, lab: &mut Lab, is_roomy: bool) {
    let hint = if is_roomy { "no end" } else { "Stop after" };
    let field = widgets::field(ui, "Stop after", &mut lab.doc.run_length, hint, 92.0).on_hover_text(
        "Pause after this many generations, such as 100, 1e6 or 2^20. Leave it empty for no end",
    );
    // In a run, the 1 of a half-typed 100 would stop it.
    if field.lost_focus() || field.changed() && !lab.doc.is_busy() {
        match widgets::optional(numbers::whole)(lab.doc.run_length.trim()) {
            Ok(length) => lab.doc.send(Command::RunLength(length)),
            Err(error) if field.lost_focus() => {
                lab.doc.run_length.clear();
                lab.doc.send(Command::RunLength(None));
                lab.notify(error);
            }
            Err(_) => {}
        }
    }
    if is_roomy {
        ui.add_space(4.0);
        ui.label(theme::muted("Stop after"));
    }
}

fn timeline(ui: &mut Ui, lab: &mut Lab, rect: Rect) {
    let Some(frame) = lab.doc.client.frame() else { return };
    let timeline = lab.doc.client.status().timeline.clone();
    let has_past = timeline.last > timeline.first;
    let sense = if has_past { Sense::click_and_drag() } else { Sense::hover() };
    let response = ui.interact(rect, ui.make_persistent_id("timeline"), sense);
    let held = response.interact_pointer_pos();
    let rail = rect.shrink2(vec2(6.0, 0.0));
    let share_at = |x: f32| f64::from((x - rail.left()) / rail.width()).clamp(0.0, 1.0);
    let share = held.map_or_else(|| timeline.share(&frame.generation), |point| share_at(point.x));
    response.widget_info(|| WidgetInfo::slider(has_past, share, "Timeline"));

    let (painter, y) = (ui.painter(), rect.bottom() - 6.0);
    let knob = pos2(rail.left() + rail.width() * share as f32, y);
    graph::paint_area(painter, rail.with_min_y(rect.top() + 1.0).with_max_y(y), &frame.populations);
    painter.hline(rail.x_range(), y, Stroke::new(3.0, HOVERED));
    if has_past {
        painter.hline(rail.left()..=knob.x, y, Stroke::new(3.0, ACCENT));
        painter.circle_filled(knob, if response.hovered() { 7.0 } else { 5.5 }, ACCENT);
    }
    widgets::focus_ring(ui, &response);

    let is_moved = ui.input(|input| input.pointer.any_pressed() || input.pointer.delta().x != 0.0);
    let nudge = ui
        .input(|input| input.num_presses(Key::ArrowRight) as f64 - input.num_presses(Key::ArrowLeft) as f64);
    if held.is_some() && is_moved {
        lab.doc.send(Command::Seek(timeline.at(share)));
    } else if response.has_focus() && nudge != 0.0 {
        lab.doc.send(Command::Seek(timeline.at(share + nudge / 20.0)));
    }
    if let Some(point) = response.hover_pos().filter(|_| has_past) {
        response
            .on_hover_text_at_pointer(format!("Generation {}", figure(timeline.at(share_at(point.x)), 15)));
    }
}
