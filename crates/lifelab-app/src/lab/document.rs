//! The interface's state for one open pattern.

use std::collections::BTreeMap;

use egui::Context;
use lifelab_core::{BigUint, Point, Rect, render::Camera};
use lifelab_session::{Client, Command, RequestId, Verdict};

use super::{
    Leaving,
    framing::{Framing, InitialView},
    saving::Writing,
};
use crate::{Destination, RecoveryCopy, widgets};

/// The seconds that work may take before its progress is shown, so that a single step does not flicker.
const PROGRESS_DELAY: f64 = 0.25;

pub struct Document {
    ctx: Context,
    pub client: Client,
    /// What to do when each of these requests has its result.
    pub(super) pending: BTreeMap<RequestId, Pending>,
    /// Whether anything has been opened in it.
    pub has_world: bool,
    /// When the opening, the jump or the other task that is under way began.
    working_since: Option<f64>,
    pub framing: Framing,
    pub banners: Banners,
    /// The state that the pencil draws.
    pub ink: u8,
    pub selection: Option<Rect>,
    /// The cell over which a paste floats.
    pub float_at: Point,
    /// Whether what floats stays afloat when it is put down.
    pub(super) is_stamp: bool,
    /// The length of a run, as it is typed.
    pub run_length: String,
}

/// A request that the session or the platform has yet to answer.
pub(super) enum Pending {
    Open(InitialView),
    Recover(RecoveryCopy),
    /// The session is making a file. The platform then writes it, and the session marks its work as saved.
    Export(Destination, Option<Leaving>),
    Write(Writing),
    MarkSaved(String, Writing),
    /// The session is making a recovery copy, or the platform is storing it, to be kept for later.
    Keep(Leaving),
    /// The session is making the last recovery copy before the app ends.
    Quit,
}

/// The banners over the cells.
#[derive(Default)]
pub struct Banners {
    /// The summary of a finished run, until the world changes.
    pub summary: Option<String>,
    /// That a run has reached its length, until the world changes.
    pub stopped: Option<String>,
    /// The verdict and the left-out drawings whose banners the user has closed.
    pub dismissed_verdict: Option<Verdict>,
    pub dismissed_left_out: Vec<BigUint>,
}

impl Document {
    pub fn new(ctx: &Context, client: Client) -> Self {
        let (pending, framing, banners, float_at, run_length) = Default::default();
        Self {
            ctx: ctx.clone(),
            client,
            pending,
            has_world: false,
            working_since: None,
            framing,
            banners,
            ink: 1,
            selection: None,
            float_at,
            is_stamp: false,
            run_length,
        }
    }

    /// Sends a command. One that opens a pattern is noted as pending.
    pub fn send(&mut self, command: Command) {
        let view = match &command {
            Command::Open(source, _) => Some(InitialView::of(source)),
            Command::Load(load) if !load.is_paste => Some(InitialView::of(&load.source)),
            _ => None,
        };
        self.request(command, view.map(Pending::Open));
    }

    /// Every command goes through here, so that the interface can keep in step with it.
    pub(super) fn request(&mut self, command: Command, pending: impl Into<Option<Pending>>) {
        if (command.is_edit() || command.is_run()) && !matches!(command, Command::Describe(_)) {
            (self.banners.summary, self.banners.stopped) = (None, None);
            self.framing.is_fitted &=
                matches!(command, Command::Change(_)) || self.client.properties().space.size().is_some();
        }
        let fit = if let Command::Fit(area) = &command { Some(area.is_none()) } else { None };
        let request = self.client.send(command);
        if let Some(is_whole) = fit {
            (self.framing.is_fitted, self.framing.last_fit) = (is_whole, request);
        }
        self.pending.extend(pending.into().map(|pending| (request, pending)));
        self.ctx.request_repaint();
    }

    pub(super) fn end_frame(&mut self) {
        self.client.sync_view();
        let is_working = self.is_opening() || self.client.status().activity.is_some();
        self.working_since = is_working.then(|| self.working_since.unwrap_or(self.ctx.time()));
        if is_working && !self.is_slow() {
            self.ctx.request_repaint_after_secs(PROGRESS_DELAY as f32);
        }
    }

    pub fn is_opening(&self) -> bool {
        self.pending.values().any(|pending| matches!(pending, Pending::Open(_) | Pending::Recover(_)))
    }

    pub fn is_busy(&self) -> bool {
        self.client.status().is_playing || self.client.status().activity.is_some() && self.is_slow()
    }

    /// Whether work has gone on for long enough to show its progress.
    pub fn is_slow(&self) -> bool {
        self.working_since.is_some_and(|since| self.ctx.time() - since >= PROGRESS_DELAY)
    }

    pub fn camera(&self) -> &Camera {
        &self.client.view.camera
    }

    /// Sends a command that makes a pattern float.
    pub fn float(&mut self, command: Command, is_stamp: bool) {
        (self.is_stamp, self.selection) = (is_stamp, None);
        if !self.is_in_view(&Rect::new(self.float_at.clone(), 1u8, 1u8)) {
            self.float_at = self.camera().centre.clone();
        }
        self.send(command);
    }

    pub fn name(&self) -> String {
        let properties = self.client.properties();
        match properties.notes.name.as_deref().map(str::trim).filter(|name| !name.is_empty()) {
            Some(name) if lifelab_core::library::entries().iter().any(|entry| entry.name == name) => {
                widgets::title(name)
            }
            Some(name) => name.chars().filter(|symbol| !symbol.is_control()).take(80).collect(),
            None if properties.seed.is_some() => "Random fill".to_owned(),
            None => "Untitled".to_owned(),
        }
    }
}
