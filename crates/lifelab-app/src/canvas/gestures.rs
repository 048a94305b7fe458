//! What the mouse and fingers do on the cells.
//!
//! Events are taken one by one, so that a click within a single frame counts, and a quick stroke keeps its curve.

use egui::{CursorIcon, Event, MouseWheelSource, MouseWheelUnit, PointerButton, Pos2, TouchPhase, Ui, Vec2};
use lifelab_core::{Point, Rect};
use lifelab_session::{Command, Ink};

use super::Projection;
use crate::{
    action::{Action, Tool},
    lab::Lab,
};

/// A press that moves less than this many points is a click.
const SLOP: f32 = 6.0;

#[derive(Default)]
pub struct Gestures {
    drag: Option<Drag>,
    fingers: usize,
}

enum Drag {
    /// A finger is down, but a second may be about to join it.
    Touching(Pos2),
    /// Nothing is drawn until all fingers have left.
    Pinching,
    Drawing(Point),
    /// From this cell. The place of the press is kept for as long as it may be a click.
    Selecting(Point, Option<Pos2>),
    Panning(Pos2),
    Placing,
}

impl Gestures {
    /// Returns where the pointer is, if it is over the cells.
    pub fn follow(
        &mut self,
        ui: &Ui,
        lab: &mut Lab,
        projection: Projection,
        is_covered: bool,
    ) -> Option<Pos2> {
        let is_bare = |point| ui.ctx().layer_id_at(point).is_none_or(|layer| layer == ui.layer_id());
        let is_open = |point: Pos2| !is_covered && projection.rect.contains(point) && is_bare(point);
        let (events, hovered) = ui.input(|input| (input.events.clone(), input.pointer.hover_pos()));
        let hovered = hovered.filter(|&point| is_open(point));
        let is_touch = self.fingers > 0 || events.iter().any(|event| matches!(event, Event::Touch { .. }));
        for event in events {
            match event {
                Event::Touch { phase: TouchPhase::Start, .. } => {
                    self.fingers += 1;
                    if self.fingers > 1 && self.drag.is_some() {
                        self.end(lab);
                        self.drag = Some(Drag::Pinching);
                    }
                }
                Event::Touch { phase: TouchPhase::End | TouchPhase::Cancel, .. } => {
                    self.fingers = self.fingers.saturating_sub(1);
                }
                Event::PointerButton { pos, pressed: true, button, modifiers }
                    if is_open(pos) && self.drag.is_none() =>
                {
                    match button {
                        PointerButton::Primary if self.fingers > 1 => self.drag = Some(Drag::Pinching),
                        PointerButton::Primary if is_touch => self.drag = Some(Drag::Touching(pos)),
                        PointerButton::Primary => self.begin(lab, projection, pos, modifiers.shift),
                        _ => self.drag = Some(Drag::Panning(pos)),
                    }
                }
                Event::PointerButton { pos, pressed: false, .. } => self.release(lab, projection, pos),
                Event::PointerMoved(point) if self.drag.is_some() || is_open(point) => {
                    self.slide(lab, projection, point)
                }
                Event::MouseWheel { unit, delta, source, modifiers, .. } if !modifiers.command => {
                    // A wheel zooms, and two fingers on a trackpad pan.
                    let pans = matches!(source, MouseWheelSource::Trackpad | MouseWheelSource::Momentum);
                    match hovered {
                        Some(_) if pans => lab.doc.pan(projection.pixels(delta)),
                        Some(point) => zoom_by_wheel(lab, projection.pixel(point), unit, delta),
                        None => {}
                    }
                }
                _ => {}
            }
        }

        let (touch, zoom) = ui.input(|input| (input.multi_touch(), input.zoom_delta()));
        if let Some(touch) = touch.filter(|_| matches!(self.drag, Some(Drag::Pinching))) {
            lab.doc.move_camera(|camera| camera.pan(projection.pixels(touch.translation_delta)));
            lab.doc.zoom(projection.pixel(touch.center_pos), touch.zoom_delta.into());
        } else if let Some(point) = hovered.filter(|_| touch.is_none() && zoom != 1.0) {
            lab.doc.zoom(projection.pixel(point), zoom.into());
        }
        // The release may never come, if the window has lost the pointer.
        if !ui.input(|input| input.any_touches()) {
            self.fingers = 0;
            if !ui.input(|input| input.pointer.any_down()) {
                self.end(lab);
            }
        }

        let can_pan = tool(lab) == Tool::Pan && lab.doc.client.floating().is_none();
        if matches!(self.drag, Some(Drag::Panning(_))) {
            ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
        } else if hovered.is_some() {
            ui.ctx().set_cursor_icon(if can_pan { CursorIcon::Grab } else { CursorIcon::Crosshair });
        }
        hovered
    }

    fn begin(&mut self, lab: &mut Lab, projection: Projection, point: Pos2, has_shift: bool) {
        let cell = projection.cell(lab.doc.camera(), point);
        self.drag = Some(match if has_shift { Tool::Select } else { tool(lab) } {
            _ if lab.doc.client.floating().is_some() => Drag::Placing,
            Tool::Pan => Drag::Panning(point),
            Tool::Select => Drag::Selecting(cell, Some(point)),
            tool => {
                let ink = if tool == Tool::Erase { Ink::State(0) } else { Ink::Toggle(lab.doc.ink) };
                lab.doc.send(Command::PenDown(cell.clone(), ink));
                Drag::Drawing(cell)
            }
        });
    }

    fn slide(&mut self, lab: &mut Lab, projection: Projection, point: Pos2) {
        if let Some(Drag::Touching(start)) = self.drag
            && start.distance(point) > 2.0 * SLOP
        {
            self.begin(lab, projection, start, false);
        }
        let cell = projection.cell(lab.doc.camera(), projection.rect.clamp(point));
        match &mut self.drag {
            None | Some(Drag::Placing) => lab.doc.float_at = cell,
            Some(Drag::Drawing(last)) if *last != cell => {
                *last = cell.clone();
                lab.doc.send(Command::PenTo(cell));
            }
            Some(Drag::Selecting(from, pressed_at)) => {
                pressed_at.take_if(|start| start.distance(point) > SLOP);
                if pressed_at.is_none() {
                    lab.doc.selection =
                        Some(Rect::new(from.clone(), 1u8, 1u8).union(&Rect::new(cell, 1u8, 1u8)));
                }
            }
            Some(Drag::Panning(last)) => {
                let moved = point - std::mem::replace(last, point);
                lab.doc.pan(projection.pixels(moved));
            }
            _ => {}
        }
    }

    fn release(&mut self, lab: &mut Lab, projection: Projection, point: Pos2) {
        if let Some(Drag::Touching(start)) = self.drag {
            self.begin(lab, projection, start, false);
        }
        match self.drag {
            Some(Drag::Pinching) => return,
            Some(Drag::Placing) if projection.rect.contains(point) => {
                lab.doc.float_at = projection.cell(lab.doc.camera(), point);
                lab.act(Action::PutDown);
            }
            Some(Drag::Selecting(_, Some(_))) => lab.doc.selection = None,
            _ => {}
        }
        self.end(lab);
    }

    fn end(&mut self, lab: &mut Lab) {
        if let Some(Drag::Drawing(_)) = self.drag.take() {
            lab.doc.send(Command::PenUp);
        }
    }
}

/// Cells that are smaller than a pixel cannot be aimed at, so there the pencil drags the view.
fn tool(lab: &Lab) -> Tool {
    let tool = lab.window.tool;
    if matches!(tool, Tool::Draw | Tool::Erase) && lab.doc.camera().zoom < 0.0 { Tool::Pan } else { tool }
}

fn zoom_by_wheel(lab: &mut Lab, pixel: [f64; 2], unit: MouseWheelUnit, delta: Vec2) {
    let notches = f64::from(if unit == MouseWheelUnit::Point { delta.y / 100.0 } else { delta.y });
    // Far out, there are a great many doublings to get through.
    let doublings = notches * (0.5 - lab.doc.camera().zoom / 16.0).clamp(0.5, 8.0);
    lab.doc.zoom(pixel, doublings.exp2());
}
