//! Dropping the second half of a double click, where the first half has changed what lies under the pointer.
//!
//! It would otherwise toggle the cell behind a card or a dialog that has just gone, or answer one that has just come.

use egui::{Context, Event, FullOutput, LayerId, Plugin, PointerButton, Pos2, RawInput, Rect};

use crate::lab::Screen;

/// The longest that systems allow a double click by default.
const SECONDS: f64 = 0.5;

/// How far apart its halves may be, in points.
const MOUSE_REACH: f32 = 6.0;
const FINGER_REACH: f32 = 24.0;

/// What decides the meaning of a click, beside egui's layers.
#[derive(Clone, Copy, PartialEq)]
pub struct Scene {
    pub screen: Screen,
    pub is_covered: bool,
    pub is_placing: bool,
    /// The rows of a list that closes up when one is removed.
    pub rows: usize,
}

#[derive(Default)]
pub struct DoubleClickGuard {
    /// The scene and the canvas of the last frame.
    pub shown: Option<(Scene, Rect)>,
    first: Option<Press>,
    drops_release: bool,
}

struct Press {
    point: Pos2,
    under: Under,
    has_changed: bool,
    /// When the change was first on the screen. A slow frame must not use up the time.
    shown_at: Option<f64>,
}

/// The scene, whether the canvas is there, the layer that is there, and the modal one.
type Under = (Option<(Scene, bool)>, Option<LayerId>, Option<LayerId>);

impl DoubleClickGuard {
    fn under(&self, ctx: &Context, point: Pos2) -> Under {
        let scene = self.shown.map(|(scene, canvas)| (scene, canvas.contains(point)));
        (scene, ctx.layer_id_at(point), ctx.memory(|memory| memory.top_modal_layer()))
    }
}

impl Plugin for DoubleClickGuard {
    fn debug_name(&self) -> &'static str {
        "double click guard"
    }

    fn input_hook(&mut self, ctx: &Context, input: &mut RawInput) {
        let now = input.time.unwrap_or_else(|| ctx.time() + f64::from(input.predicted_dt));
        self.first.take_if(|first| first.has_changed && now - *first.shown_at.get_or_insert(now) > SECONDS);
        let is_touch = input.events.iter().any(|event| matches!(event, Event::Touch { .. }));
        let reach = if is_touch { FINGER_REACH } else { MOUSE_REACH };
        input.events.retain(|event| match *event {
            Event::PointerButton { button: PointerButton::Primary, pressed: true, pos, .. } => {
                let is_second_half = |first: &Press| first.has_changed && first.point.distance(pos) <= reach;
                self.drops_release = self.first.as_ref().is_some_and(is_second_half);
                if !self.drops_release {
                    let under = self.under(ctx, pos);
                    self.first = Some(Press { point: pos, under, has_changed: false, shown_at: None });
                }
                !self.drops_release
            }
            Event::PointerButton { button: PointerButton::Primary, .. } => {
                !std::mem::take(&mut self.drops_release)
            }
            // What a key changes is not the click's doing.
            Event::Key { pressed: true, .. } | Event::Text(_) | Event::Paste(_) => {
                self.first = None;
                true
            }
            _ => true,
        });
    }

    fn output_hook(&mut self, ctx: &Context, _: &mut FullOutput) {
        let under = self.first.as_ref().map(|first| self.under(ctx, first.point));
        if let Some(first) = self.first.as_mut().filter(|it| !it.has_changed && Some(it.under) != under) {
            first.has_changed = true;
            ctx.request_repaint();
        }
    }
}
