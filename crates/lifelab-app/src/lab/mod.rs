//! The state that all parts of the interface share, and what changes it.
//!
//! What belongs to one open pattern is in a [`Document`]. All the rest belongs to the window.

mod actions;
mod document;
mod events;
mod framing;
mod keyboard;
mod messages;
mod recovery;
mod saving;

use std::path::PathBuf;

use egui::Context;
use lifelab_core::{render::Look, rule::RuleSpec, rules};
use lifelab_session::{Client, Command, Link, Source, error_message};

pub use messages::{Dialog, FileKind};
pub use saving::Leaving;

use self::{document::Document, messages::Messages, recovery::RecoveryList};
use crate::{
    Platform, Request, Slot,
    action::{Panel, Tool},
    settings::Settings,
};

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
        look: Option<Look>,
        rule_folders: Vec<PathBuf>,
    ) -> Self {
        let settings = Settings::from_bytes(&platform.settings().unwrap_or_default());
        let mut style = settings.style();
        style.look = look.unwrap_or(style.look);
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
        }
    }

    pub fn begin(&mut self, commands: Vec<Command>) {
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
