//! Giving a pattern that has just been fitted the room that it will need.

use lifelab_core::library;
use lifelab_session::{Command, Source, Target};

use super::{Lab, Tool};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Staging {
    Blank,
    Plain,
    Spaceship,
    Growing,
}

impl Staging {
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

    pub fn apply(self, lab: &mut Lab) {
        if self == Self::Blank {
            lab.tool = Tool::Draw;
        }
        if lab.client.subject().space.size().is_some() {
            return;
        }
        // A finger can hit a cell of 24 points.
        let points = if self == Self::Growing { 10.0 } else { 24.0 };
        let pixels = f64::from(points * lab.sharpness).round();
        if self == Self::Blank || lab.camera().scale() > pixels {
            lab.steer(|camera| camera.set_scale(pixels));
        }
        if self == Self::Spaceship {
            lab.send(Command::Follow(Some(Target::Everything)));
        }
    }
}
