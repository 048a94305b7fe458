//! Taking in what the session and the platform have to say.

use std::path::Path;

use lifelab_core::wording::counted;
use lifelab_session::{Command, Event, Setting, Source};

use super::{Lab, Screen};
use crate::{
    Reply, Request,
    dialogs::Dialog,
    platform::{is_pattern_file, is_rule_file},
};

impl Lab {
    pub fn take_news(&mut self) {
        for event in self.client.poll() {
            self.take_event(event);
        }
        if self.client.is_answered() {
            self.pace = self.client.status().pace;
            self.keeper.answered_edits = self.keeper.edits;
            self.finish_keeping_for_later();
            // Not before the frame that shows how the session has placed the camera.
            let is_shown =
                self.client.frame().is_some_and(|frame| frame.commands == self.client.status().commands);
            if let Some(staging) = self.staging.take_if(|_| is_shown) {
                staging.apply(self);
            }
        }
        if u16::from(self.ink) >= self.client.subject().rule.states() {
            self.ink = 1;
        }
        while let Some(reply) = self.platform.reply() {
            self.take_reply(reply);
        }
        self.guard_closing();
    }

    /// Opens the rule files among them, and then the first pattern.
    pub fn take_dropped_files(&mut self) {
        let files = self.ctx.input_mut(|input| std::mem::take(&mut input.raw.dropped_files));
        if files.is_empty() {
            return;
        }
        let (rules, patterns): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|file| is_rule_file(file.path()));
        if patterns.len() > 1 {
            self.notify(format!("{} were dropped; opening the first", counted(patterns.len(), "pattern")));
        }
        self.dropped = patterns.into_iter().take(1).chain(rules).collect();
        self.read_next_dropped();
    }

    fn read_next_dropped(&mut self) {
        if let Some(file) = self.dropped.pop() {
            self.platform.request(Request::ReadDropped(file));
        }
    }

    /// Unless it came with other files, it becomes the rule of the world.
    fn open_rule_file(&mut self, path: &Path, bytes: &[u8]) {
        let text = String::from_utf8_lossy(bytes);
        let Some(text) = text.find("@RULE").map(|start| text[start..].to_owned()) else {
            self.dropped.clear();
            return self.error = Some(format!("{} is not a rule file: it has no @RULE line", path.display()));
        };
        self.send(Command::RememberRuleFile(text.clone()));
        if !self.dropped.is_empty() {
            return self.read_next_dropped();
        }
        let setting = Setting { rule: Some(text), ..Setting::default() };
        self.screen = Screen::World;
        self.send(if self.has_world {
            Command::Change(setting)
        } else {
            Command::Open(Source::Empty, setting)
        });
    }

    fn stop_opening(&mut self) {
        (self.is_opening, self.staging) = (false, None);
        if !self.has_world {
            self.screen = Screen::Start;
        }
    }

    fn take_event(&mut self, event: Event) {
        match event {
            Event::Opened => {
                (self.screen, self.has_world, self.is_opening, self.is_fitted) =
                    (Screen::World, true, false, true);
                (self.selection, self.summary, self.stopped) = (None, None, None);
                self.dialog.take_if(|dialog| matches!(dialog, Dialog::Random(_)));
                self.keeper.opened();
            }
            Event::Recovered => self.recovered(),
            Event::Question(question) => {
                self.stop_opening();
                self.dialog = Some(Dialog::Question(question, String::new()));
            }
            Event::Failed(error) => {
                self.stop_opening();
                self.recovery_failed();
                self.error = Some(error);
            }
            Event::Notice(text) => self.notify(text),
            Event::RuleQuestion(question) => self.dialog = Some(Dialog::WhichRule(question)),
            Event::Clipboard(text) => {
                self.platform.request(Request::Copy(text));
                self.notify("Copied");
            }
            Event::Link { fragment, content } => {
                let link = format!("{}#{fragment}", self.platform.site().unwrap_or_default());
                self.platform.request(Request::Copy(link));
                self.notify(format!("Copied a link that opens {content}"));
            }
            Event::Stopped(text) => self.stopped = Some(text),
            Event::Finished(text) => self.summary = Some(text),
            Event::Identified(text) if self.dialog.is_some() => {
                self.summary = text.lines().next().map(str::to_owned)
            }
            Event::Identified(text) => self.dialog = Some(Dialog::Identity(text)),
            Event::Exported(file) => self.write(file),
            Event::Recovery(bytes) => self.store_recovery(bytes),
            Event::Status(_) | Event::Frame(_) | Event::Subject(_) | Event::Floating(_) => {}
        }
    }

    fn take_reply(&mut self, reply: Reply) {
        match reply {
            Reply::File { path, bytes } if is_rule_file(&path) => self.open_rule_file(&path, &bytes),
            Reply::File { path, bytes } => self.open(Source::File { path, bytes }),
            Reply::Link(link) => self.open(Source::Link(link)),
            Reply::Saved(place) => self.saved(&place),
            Reply::Downloaded(name) => self.downloaded(name),
            Reply::WouldLose { path, bytes, losses } => self.ask_before_replacing(path, bytes, &losses),
            Reply::Stored(is_stored) => self.leave_if_stored(is_stored),
            Reply::Left(copies) => self.take_left_copies(copies),
            Reply::NotSaved => self.keeper.not_saved(),
            Reply::Clipboard(text) => self.paste(text, self.opens_clipboard),
            Reply::FolderChosen(folder) => {
                self.settings.folder = Some(folder);
                self.list_folder();
            }
            Reply::Listing(mut files) => {
                files.retain(|file| is_pattern_file(file));
                files.sort();
                self.own_files = files;
            }
            Reply::Failed(error) => {
                self.keeper.not_saved();
                self.dropped.clear();
                self.error = Some(error);
            }
        }
    }
}
