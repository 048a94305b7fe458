//! The state that all parts of the interface share, and what changes it.
//!
//! What belongs to one open pattern is in a [`Document`]. All the rest belongs to the window.

mod actions;
mod document;
mod events;
pub mod experiments;
mod framing;
mod keyboard;
mod messages;
mod recovery;
mod saving;

use std::path::PathBuf;

use egui::Context;
use lifelab_core::{
    render::{Look, Style},
    request::Parse,
    rule::RuleSpec,
    rules,
};
use lifelab_session::{Client, Command, Link, Source, error_message};

pub use messages::{Dialog, FileKind};
pub use saving::Leaving;

use self::{document::Document, experiments::Experiments, messages::Messages, recovery::RecoveryList};
use crate::{
    Platform, Request, Slot,
    action::{Panel, Tool},
    settings::Settings,
};

/// How the app starts. The default is the start screen.
#[derive(Debug, Default)]
pub struct Launch {
    /// What to tell the session first, such as a pattern to open, a pace and a length of run.
    pub commands: Vec<Command>,
    /// A look to use this time, in place of the user's setting.
    pub look: Option<Look>,
    /// Where the session finds rule files, so that a rule can be checked as it is typed.
    pub rule_folders: Vec<PathBuf>,
}

pub struct Lab {
    pub ctx: Context,
    pub platform: Box<dyn Platform>,
    pub settings: Settings,
    stored_settings: Settings,
    pub doc: Document,
    pub window: Window,
    pub messages: Messages,
    pub files: Files,
    pub recovery: RecoveryList,
    pub experiments: Experiments,
    first_commands: Option<Vec<Command>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Screen {
    Start,
    World,
}

pub struct Window {
    pub screen: Screen,
    pub tool: Tool,
    pub panel: Option<Panel>,
    is_closing: bool,
}

#[derive(Default)]
pub struct Files {
    /// The pattern files in the user's folder.
    pub own: Vec<PathBuf>,
    /// Dropped files that wait for a rule file to be read. The last is read next.
    dropped: Vec<egui::DroppedFileHandle>,
    rule_folders: Vec<PathBuf>,
}

impl Lab {
    pub fn new(
        ctx: &Context,
        mut platform: Box<dyn Platform>,
        link: impl Link + 'static,
        launch: Launch,
    ) -> Self {
        let Launch { commands, look, rule_folders } = launch;
        // Damaged settings are not worth an error: they give the defaults.
        let stored = platform.settings().unwrap_or_default();
        let settings: Settings = serde_json::from_slice(&stored).unwrap_or_default();
        let look = look.or(Look::parse(settings.look.trim()).ok()).unwrap_or_default();
        let style =
            Style { look, grid_lines: settings.grid_lines, counts: settings.counts, ..Style::default() };
        Self {
            ctx: ctx.clone(),
            platform,
            stored_settings: settings.clone(),
            settings,
            doc: Document::new(ctx, Client::new(link, 1, 1, style)),
            window: Window { screen: Screen::Start, tool: Tool::Draw, panel: None, is_closing: false },
            messages: Messages::default(),
            files: Files { rule_folders, ..Files::default() },
            recovery: RecoveryList::default(),
            experiments: Experiments::default(),
            first_commands: Some(commands),
        }
    }

    /// Sends the first commands, the first time. They must wait until the size of the canvas is known.
    pub fn begin(&mut self) {
        let Some(commands) = self.first_commands.take() else { return };
        for command in commands.into_iter().chain([Command::AutosaveAnyWorld]) {
            if let Command::RunLength(Some(length)) = &command {
                self.doc.run_length = length.to_string();
            }
            self.doc.send(command);
        }
        if self.doc.is_opening() {
            self.window.screen = Screen::World;
        }
        self.platform.request(Request::ListCopies);
    }

    pub fn end_frame(&mut self) {
        self.doc.end_frame();
        if self.settings != self.stored_settings {
            self.stored_settings = self.settings.clone();
            match serde_json::to_vec_pretty(&self.settings) {
                Ok(bytes) => self.platform.request(Request::Store(Slot::Settings, Some(bytes))),
                Err(error) => self.messages.error = Some(format!("the settings cannot be stored: {error}")),
            }
        }
    }

    /// Opens text from the clipboard, or pastes it into the world.
    pub fn paste(&mut self, text: String, opens: bool) {
        let line = text.trim();
        let is_link = line.starts_with("http") && line.contains('#') && !line.contains(char::is_whitespace);
        let source = if is_link { Source::Link(line.to_owned()) } else { Source::Text(text) };
        if opens { self.open(source) } else { self.doc.float(Command::Paste(source), false) }
    }

    /// A typed rule. The world's own is known even if its file came inside a pattern.
    pub fn parse_rule(&self, text: &str) -> Result<RuleSpec, String> {
        let (rule, in_use) = (Some(text.to_owned()), Some(self.doc.client.properties().rule.clone()));
        let request = rules::Request {
            rule,
            in_use,
            rule_folders: self.files.rule_folders.clone(),
            ..Default::default()
        };
        Ok(request.spec().map_err(|error| error_message(&error))?.expect("a rule is asked for"))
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
