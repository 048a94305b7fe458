//! The state that all parts of the interface share, and what changes it.

mod actions;
mod keeping;
mod news;
mod recovering;
mod staging;

use std::path::PathBuf;

use egui::Context;
use lifelab_core::{
    BigUint, Point, Rect,
    render::{Camera, Look},
    rule::{RuleSources, RuleSpec},
};
use lifelab_session::{Client, Command, Link, Pace, Purpose, Reading, Source};

pub use keeping::{Destination, Leaving, Writing};

use self::staging::Staging;
use crate::{Platform, Request, Slot, dialogs::Dialog, settings::Settings, widgets};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Screen {
    Start,
    World,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Draw,
    Erase,
    Select,
    Pan,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Panel {
    Stamps,
    Rule,
    Look,
    Details,
}

const MOST_NOTICES: usize = 4;

/// The seconds that work may take before it is shown, so that a single step does not flicker.
const PATIENCE: f64 = 0.25;

pub struct Lab {
    pub ctx: Context,
    pub client: Client,
    pub platform: Box<dyn Platform>,
    pub settings: Settings,
    stored_settings: Settings,
    rule_sources: RuleSources,
    keeper: keeping::Keeper,
    pub left: recovering::LeftWork,
    /// Dropped files that wait for a rule file to be read, the next last.
    dropped: Vec<egui::DroppedFileHandle>,

    pub screen: Screen,
    pub has_world: bool,
    pub is_opening: bool,
    /// How to stage the pattern that is being opened.
    staging: Option<Staging>,
    pub panel: Option<Panel>,
    pub dialog: Option<Dialog>,
    /// Shown above any dialog, which stays as it was.
    pub error: Option<String>,
    /// Passing messages, each with the time at which it goes.
    pub notices: Vec<(String, f64)>,
    /// When the opening, the jump or the other task that is under way began.
    working_since: Option<f64>,
    /// How the run was summed up, until the world changes again.
    pub summary: Option<String>,
    /// That a run has taken its length, until the world changes again.
    pub stopped: Option<String>,
    /// The pattern files in the user's folder.
    pub own_files: Vec<PathBuf>,

    pub tool: Tool,
    /// The state that the pencil draws.
    pub ink: u8,
    pub selection: Option<Rect>,
    /// The cell over which a paste floats.
    pub float_at: Point,
    /// Whether what floats stays afloat when it is put down.
    is_stamp: bool,
    /// Whether the clipboard, once it has been read, is opened rather than pasted.
    opens_clipboard: bool,

    /// Ahead of the session's, so that a slider does not spring back.
    pub pace: Pace,
    /// The length of a run, as it is typed.
    pub run_length: String,
    /// The session counts from wherever it is told a length, so it is not told the same one twice.
    told_length: Option<BigUint>,
    /// Whether the view is as it was fitted, and so should be fitted again if the canvas changes size.
    pub is_fitted: bool,
    /// The pixels of the picture to a point of the screen.
    pub sharpness: f32,
}

impl Lab {
    pub fn new(
        ctx: &Context,
        mut platform: Box<dyn Platform>,
        link: impl Link + 'static,
        look: Option<Look>,
        rule_sources: RuleSources,
    ) -> Self {
        let settings = Settings::from_bytes(&platform.settings().unwrap_or_default());
        let mut style = settings.style();
        style.look = look.unwrap_or(style.look);
        Self {
            ctx: ctx.clone(),
            client: Client::new(link, 1, 1, style),
            platform,
            stored_settings: settings.clone(),
            settings,
            rule_sources,
            keeper: keeping::Keeper::default(),
            left: Default::default(),
            dropped: Vec::new(),
            screen: Screen::Start,
            has_world: false,
            is_opening: false,
            staging: None,
            panel: None,
            dialog: None,
            error: None,
            notices: Vec::new(),
            working_since: None,
            summary: None,
            stopped: None,
            own_files: Vec::new(),
            tool: Tool::Draw,
            ink: 1,
            selection: None,
            float_at: Point::default(),
            is_stamp: false,
            opens_clipboard: false,
            pace: Pace::default(),
            run_length: String::new(),
            told_length: None,
            is_fitted: false,
            sharpness: 1.0,
        }
    }

    pub fn begin(&mut self, commands: Vec<Command>) {
        for command in commands {
            match &command {
                Command::Open(..) => self.screen = Screen::World,
                Command::RunLength(Some(length)) => self.run_length = length.to_string(),
                _ => {}
            }
            self.send(command);
        }
        self.send(Command::KeepAnyWorld);
        self.platform.request(Request::ListLeft);
    }

    /// Every command goes through here, so that the interface can keep in step with it.
    pub fn send(&mut self, command: Command) {
        use Command::*;
        let is_edit = matches!(
            command,
            PenDown(..)
                | PenTo(_)
                | Clear(_)
                | ClearOutside(_)
                | Fill(..)
                | Cut(_)
                | Place { .. }
                | Undo
                | Redo
        );
        let is_run = matches!(command, Play | Step(_) | StepBack(_) | Seek(_) | Reset | SkipToEnd);
        if is_edit || matches!(command, Change(_) | Describe(_)) {
            self.keeper.edits += 1;
        }
        if is_edit || is_run || matches!(command, Change(_)) {
            (self.summary, self.stopped) = (None, None);
        }
        if is_edit || is_run {
            self.is_fitted &= self.client.subject().space.size().is_some();
        }
        match &command {
            Open(source, _) => (self.is_opening, self.staging) = (true, Some(Staging::of(source))),
            Recover(_) => (self.is_opening, self.staging) = (true, Some(Staging::Plain)),
            Pace(pace) => self.pace = *pace,
            RunLength(length) if *length == self.told_length => return,
            RunLength(length) => self.told_length.clone_from(length),
            Fit(area) => self.is_fitted = area.is_none(),
            _ => {}
        }
        self.client.send(command);
        self.ctx.request_repaint();
    }

    pub fn end_frame(&mut self) {
        self.client.sync_view();
        let is_working = self.is_opening || self.client.status().task.is_some();
        self.working_since = is_working.then(|| self.working_since.unwrap_or(self.ctx.time()));
        if is_working && !self.is_kept_waiting() {
            self.ctx.request_repaint_after_secs(PATIENCE as f32);
        }
        if self.settings != self.stored_settings {
            self.stored_settings = self.settings.clone();
            match self.settings.to_bytes() {
                Ok(bytes) => self.platform.store(Slot::Settings, Some(bytes)),
                Err(error) => self.error = Some(format!("the settings cannot be stored: {error}")),
            }
        }
    }

    pub fn camera(&self) -> &Camera {
        &self.client.view.camera
    }

    pub fn is_in_view(&self, area: &Rect) -> bool {
        let view = self.camera().visible();
        let (end, view_end) = (area.end(), view.end());
        area.corner.x < view_end.x
            && area.corner.y < view_end.y
            && end.x > view.corner.x
            && end.y > view.corner.y
    }

    /// Moves the camera by hand.
    pub fn steer(&mut self, change: impl FnOnce(&mut Camera)) {
        change(&mut self.client.view.camera);
        self.is_fitted = false;
    }

    /// Drags the view, which then follows nothing.
    pub fn pan(&mut self, pixels: [f64; 2]) {
        if self.client.status().is_following && pixels != [0.0; 2] {
            self.send(Command::Follow(None));
        }
        self.steer(|camera| camera.pan(pixels));
    }

    /// Floats or opens text from the clipboard.
    pub fn paste(&mut self, text: String, opens: bool) {
        let line = text.trim();
        let is_link = line.starts_with("http") && line.contains('#') && !line.contains(char::is_whitespace);
        let source = if is_link { Source::Link(line.to_owned()) } else { Source::Text(text) };
        if opens { self.open(source) } else { self.float(Command::Paste(source), false) }
    }

    /// Answers the question about a file, or gives the file up.
    pub fn read_as(&mut self, reading: Option<Reading>, purpose: Purpose) {
        if reading.is_some() && purpose == Purpose::Open {
            (self.is_opening, self.staging) = (true, Some(Staging::Plain));
        }
        self.send(Command::ReadAs(reading));
    }

    pub fn float(&mut self, command: Command, is_stamp: bool) {
        self.is_stamp = is_stamp;
        self.selection = None;
        if !self.is_in_view(&Rect::new(self.float_at.clone(), 1u8, 1u8)) {
            self.float_at = self.camera().centre.clone();
        }
        self.send(command);
    }

    pub fn notify(&mut self, text: impl Into<String>) {
        let text = text.into();
        let seconds = 2.5 + text.len().min(300) as f64 / 20.0;
        self.notices.retain(|(shown, _)| *shown != text);
        self.notices.push((text, self.ctx.time() + seconds));
        self.notices.drain(..self.notices.len().saturating_sub(MOST_NOTICES));
    }

    /// Whether a dialog waits for an answer.
    pub fn is_asking(&self) -> bool {
        self.dialog.is_some() || self.error.is_some()
    }

    pub fn is_busy(&self) -> bool {
        self.client.status().is_playing || self.client.status().task.is_some() && self.is_kept_waiting()
    }

    pub fn is_kept_waiting(&self) -> bool {
        self.working_since.is_some_and(|since| self.ctx.time() - since >= PATIENCE)
    }

    pub fn name(&self) -> String {
        let subject = self.client.subject();
        match subject.notes.name.as_deref().map(str::trim).filter(|name| !name.is_empty()) {
            Some(name) if lifelab_core::library::entries().iter().any(|entry| entry.name == name) => {
                widgets::title(name)
            }
            Some(name) => name.chars().filter(|letter| !letter.is_control()).take(80).collect(),
            None if subject.seed.is_some() => "Random fill".to_owned(),
            None => "Untitled".to_owned(),
        }
    }

    /// A typed rule. The world's own is known even if its file came inside a pattern.
    pub fn parse_rule(&self, text: &str) -> Result<RuleSpec, String> {
        let embedded = self.client.subject().rule.file_text().map(str::to_owned);
        let sources = RuleSources { embedded, ..self.rule_sources.clone() };
        RuleSpec::parse(text, &sources).map_err(|error| error.to_string())
    }

    pub fn folder(&self) -> Option<PathBuf> {
        self.platform.default_folder().map(|default| self.settings.folder.clone().unwrap_or(default))
    }

    pub fn list_folder(&mut self) {
        if let Some(folder) = self.folder() {
            self.platform.request(Request::List(folder));
        }
    }
}
