//! Where the camera is: fitted to the pattern, given room for what it will do, or moved by hand.

use lifelab_core::{Rect, library, render::Camera};
use lifelab_session::{Command, RequestId, Source, Target};

use super::Document;

#[derive(Default)]
pub struct Framing {
    /// Whether the view is as it was fitted, and so should be fitted again if the canvas changes size.
    pub is_fitted: bool,
    /// How many pixels of the picture make a point of the screen.
    pub pixels_per_point: f32,
    /// The last request that fits the view.
    pub(super) last_fit: RequestId,
    /// What to apply once the frame of that fit has come.
    pub(super) initial: Option<InitialView>,
}

/// How a pattern is shown when it opens.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum InitialView {
    Blank,
    Plain,
    Spaceship,
    Growing,
}

impl InitialView {
    pub fn of(source: &Source) -> Self {
        let name = match source {
            Source::Empty => return Self::Blank,
            Source::Library(name) => Some(name),
            Source::Loaded(document, _) => document.name.as_ref(),
            _ => None,
        };
        match name.and_then(|name| library::find(name)).map(|entry| entry.kind) {
            Some("spaceship") => Self::Spaceship,
            None | Some("still life" | "oscillator") => Self::Plain,
            Some(_) => Self::Growing,
        }
    }
}

impl Document {
    pub(super) fn apply_initial_view(&mut self) {
        let is_shown = self.client.frame().is_some_and(|frame| frame.last_request >= self.framing.last_fit);
        let is_plane = self.client.properties().space.size().is_none();
        let Some(view) = self.framing.initial.take_if(|_| is_shown).filter(|_| is_plane) else { return };
        // A finger can hit a cell of 24 points.
        let points = if view == InitialView::Growing { 10.0 } else { 24.0 };
        let pixels = f64::from(points * self.framing.pixels_per_point).round();
        if view == InitialView::Blank || self.camera().scale() > pixels {
            self.move_camera(|camera| camera.set_scale(pixels));
        }
        if view == InitialView::Spaceship {
            self.send(Command::Follow(Some(Target::Everything)));
        }
    }

    pub fn move_camera(&mut self, change: impl FnOnce(&mut Camera)) {
        change(&mut self.client.view.camera);
        self.framing.is_fitted = false;
    }

    pub fn zoom(&mut self, pixel: [f64; 2], factor: f64) {
        self.move_camera(|camera| camera.zoom_about(pixel, factor));
    }

    /// Drags the view, which then follows nothing.
    pub fn pan(&mut self, pixels: [f64; 2]) {
        if self.client.status().is_following && pixels != [0.0; 2] {
            self.send(Command::Follow(None));
        }
        self.move_camera(|camera| camera.pan(pixels));
    }

    pub fn is_in_view(&self, area: &Rect) -> bool {
        self.camera().visible().intersection(area).is_some()
    }
}
