//! What floats at the foot of the canvas: the bar of a selection or a paste, the verdict, progress and notices.

use std::{fmt::Debug, hash::Hash};

use egui::{Align2, Area, Context, DragValue, Id, Margin, Order, Pos2, Rect, Ui, vec2};
use lifelab_session::Activity;

use crate::{
    action::Action::{self, *},
    lab::{Lab, Screen},
    theme,
    widgets::{self, Button, figure},
};

/// Cards, stacked upward.
struct Stack<'a> {
    ctx: &'a Context,
    foot: Pos2,
    width: f32,
    /// Whether the next cards take clicks, or let them through to the cells.
    is_solid: bool,
}

impl Stack<'_> {
    /// A card is measured again whenever `key` changes.
    fn card(&mut self, key: impl Hash + Debug, margin: Margin, add: impl FnOnce(&mut Ui)) {
        let area = Area::new(Id::unique((key, self.width as u32))).order(Order::Middle).fade_in(false);
        let area = area.interactable(self.is_solid).pivot(Align2::CENTER_BOTTOM).fixed_pos(self.foot);
        let shown = area.show(self.ctx, |ui| {
            ui.set_max_width(self.width);
            theme::floating().inner_margin(margin).show(ui, add);
        });
        self.foot.y -= shown.response.rect.height() + 8.0;
    }
}

const TIGHT: Margin = Margin::same(6);
const LOOSE: Margin = Margin::symmetric(16, 10);

pub fn show(ctx: &Context, lab: &mut Lab, stage: Rect) {
    let foot = stage.center_bottom() - vec2(0.0, 12.0);
    let mut stack = Stack { ctx, foot, is_solid: true, width: (stage.width() - 20.0).clamp(120.0, 900.0) };
    if lab.window.screen == Screen::World {
        editing(&mut stack, lab);
        stack.width = stack.width.min(620.0);
        verdict(&mut stack, lab);
        left_out(&mut stack, lab);
        stopped(&mut stack, lab);
        out_of_view(&mut stack, lab);
    }
    progress(&mut stack, lab);

    stack.is_solid = false;
    lab.messages.notices.retain(|(_, until)| *until > ctx.time());
    for (text, until) in &lab.messages.notices {
        stack.card(("notice", text), LOOSE, |ui| drop(ui.label(widgets::sentence(text))));
        ctx.request_repaint_after_secs((until - ctx.time()) as f32);
    }
}

fn verdict(stack: &mut Stack, lab: &mut Lab) {
    let verdict = lab.doc.client.status().verdict.clone();
    lab.doc.banners.dismissed_verdict.take_if(|dismissed| Some(&*dismissed) != verdict.as_ref());
    let (text, actions): (_, &[Action]) = match (lab.doc.banners.summary.clone(), &verdict) {
        (Some(summary), _) => (summary, &[Reset, Home]),
        (None, Some(verdict)) if lab.doc.banners.dismissed_verdict.is_none() => {
            (verdict.text.clone(), if verdict.is_spaceship { &[Follow] } else { &[] })
        }
        _ => return,
    };
    let (heading, rest) = text.split_once('\n').unwrap_or((&text, ""));
    let (width, is_roomy) = (stack.width, stack.width > 500.0);
    stack.card(&text, Margin { right: 8, ..LOOSE }, |ui| {
        ui.horizontal(|ui| {
            ui.vertical(|ui| {
                ui.set_max_width(width - 70.0 - if is_roomy { 115.0 * actions.len() as f32 } else { 0.0 });
                ui.spacing_mut().item_spacing.y = 3.0;
                if rest.is_empty() {
                    ui.add_space(6.0);
                }
                ui.label(theme::strong(heading, 14.5).color(theme::ACCENT));
                if !rest.is_empty() {
                    ui.label(rest);
                }
                if !is_roomy && !actions.is_empty() {
                    ui.add_space(4.0);
                    ui.horizontal(|ui| lab.buttons(ui, actions));
                }
            });
            if is_roomy {
                lab.buttons(ui, actions);
            }
            if widgets::close_button(ui, "Dismiss") {
                (lab.doc.banners.dismissed_verdict, lab.doc.banners.summary) = (verdict.clone(), None);
            }
        });
    });
}

/// A card with a line of text, and then what `add` puts beside it.
fn banner(stack: &mut Stack, key: impl Hash + Debug, text: &str, add: impl FnOnce(&mut Ui)) {
    stack.card(key, Margin { left: 16, ..TIGHT }, |ui| {
        ui.spacing_mut().interact_size.y = widgets::HEIGHT;
        ui.horizontal_wrapped(|ui| {
            ui.label(text);
            add(ui);
        });
    });
}

fn progress(stack: &mut Stack, lab: &mut Lab) {
    let activity = lab.doc.client.status().activity;
    let text = match activity {
        _ if !lab.doc.is_slow() => return,
        _ if lab.doc.is_opening() => "Opening…".to_owned(),
        Some(Activity::Jumping) => "Going to that generation…".to_owned(),
        Some(Activity::SkippingToEnd) => "Running until the pattern settles…".to_owned(),
        Some(Activity::Identifying) => "Identifying…".to_owned(),
        Some(Activity::Recording(share)) => format!("Making the picture… {:.0}%", share * 100.0),
        None => return,
    };
    banner(stack, ("progress", text.len()), &text, |ui| {
        if ui.add_enabled(activity.is_some(), Button::new("Stop")).clicked() {
            lab.act(Stop);
        }
    });
}

/// Says that "Stop after" has ended the run, and offers to go on without it.
fn stopped(stack: &mut Stack, lab: &mut Lab) {
    let Some(text) = lab.doc.banners.stopped.clone() else { return };
    banner(stack, &text, &text, |ui| {
        // The two buttons wrap as one.
        ui.allocate_ui(vec2(176.0, widgets::HEIGHT), |ui| {
            lab.buttons(ui, &[RunWithNoEnd]);
            lab.doc.banners.stopped.take_if(|_| widgets::close_button(ui, "Close"));
        });
    });
}

/// Offers the unsaved drawing that running or drawing from an earlier generation has cut off the timeline.
fn left_out(stack: &mut Stack, lab: &mut Lab) {
    let all = lab.doc.client.status().left_out.clone();
    let Some(last) = all.last().filter(|_| all != lab.doc.banners.dismissed_left_out) else { return };
    let text =
        format!("Your unsaved drawing at generation {} is not part of this run.", figure(last.clone(), 9));
    banner(stack, &text, &text, |ui| {
        lab.buttons(ui, &[RestoreLeftOut, DiscardLeftOut]);
        if widgets::close_button(ui, "Decide later") {
            lab.doc.banners.dismissed_left_out = all;
        }
    });
}

/// Offers to find the cells when none is in the picture.
fn out_of_view(stack: &mut Stack, lab: &mut Lab) {
    let (doc, bounds) = (&lab.doc, lab.doc.client.frame().and_then(|frame| frame.bounds.as_ref()));
    let is_at_work = doc.is_opening() || doc.selection.is_some() || doc.client.floating().is_some();
    let is_lost = !doc.client.status().is_following && bounds.is_some_and(|bounds| !doc.is_in_view(bounds));
    if is_lost && !is_at_work {
        banner(stack, "out of view", "The pattern is out of view", |ui| lab.buttons(ui, &[Fit, Follow]));
    }
}

fn editing(stack: &mut Stack, lab: &mut Lab) {
    let (words, actions): (_, &[Action]) = match (lab.doc.client.floating(), &lab.doc.selection) {
        (Some(_), _) => ("Click to place it".to_owned(), &[Rotate, FlipAcross, FlipDown, CancelPaste]),
        (None, Some(area)) => {
            (widgets::extent(area, 7), &[Copy, Cut, Clear, Lift, Rotate, Identify, Fill, Deselect])
        }
        (None, None) => return,
    };
    stack.card(("editing", actions.len()), TIGHT, |ui| {
        ui.spacing_mut().interact_size.y = widgets::HEIGHT;
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
            let width = if actions.contains(&CancelPaste) { 124.0 } else { 88.0 };
            ui.add_sized(vec2(width, widgets::HEIGHT), egui::Label::new(theme::muted(words)).truncate());
            for &action in actions {
                lab.button(ui, action, |button| button.flat().labelled(action != Deselect));
                if action == Fill {
                    let percent = DragValue::new(&mut lab.settings.selection_percent).range(1..=100);
                    let percent = ui.add(percent.suffix("%")).accessible_name("Density");
                    percent.on_hover_text("The share of the cells that a random fill makes alive");
                }
            }
        });
    });
}
