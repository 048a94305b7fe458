//! Taking in what the session and the platform have to say.

use lifelab_front::wording::counted;
use lifelab_session::{Command, Event, Setting, Source};

use super::{Lab, Screen};
use crate::{Reply, Request, dialogs::Dialog, platform::is_pattern_file};

impl Lab {
    pub fn take_news(&mut self) {
        for event in self.client.poll() {
            self.take_event(event);
        }
        if self.client.is_answered() {
            self.pace = self.client.status().pace;
            self.keeper.answered_edits = self.keeper.edits;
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

    pub fn take_dropped_file(&mut self) {
        let files = self.ctx.input_mut(|input| std::mem::take(&mut input.raw.dropped_files));
        if files.len() > 1 {
            self.notify(format!("{} were dropped; opening the first", counted(files.len(), "file")));
        }
        if let Some(file) = files.into_iter().next() {
            self.platform.request(Request::ReadDropped(file));
        }
    }

    fn take_event(&mut self, event: Event) {
        match event {
            Event::Opened => {
                (self.screen, self.has_world, self.is_opening, self.is_fitted) =
                    (Screen::World, true, false, true);
                (self.selection, self.summary) = (None, None);
                self.dialog.take_if(|dialog| matches!(dialog, Dialog::Random(_)));
                self.keeper.opened();
            }
            Event::Failed(error) => {
                (self.is_opening, self.staging) = (false, None);
                if !self.has_world {
                    self.screen = Screen::Start;
                }
                self.keeper.failed();
                self.error = Some(error);
            }
            Event::Notice(text) => self.notify(text),
            Event::RuleQuestion(question) => self.dialog = Some(Dialog::WhichRule(question)),
            Event::Clipboard(text) => {
                self.platform.request(Request::Copy(text));
                self.notify("Copied");
            }
            Event::Link(fragment) => {
                let link = format!("{}#{fragment}", self.platform.site().unwrap_or_default());
                self.platform.request(Request::Copy(link));
                self.notify("Copied a link that opens this pattern");
            }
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
            Reply::File { path, bytes } if path.extension().is_some_and(|ending| ending == "rule") => {
                let text = String::from_utf8_lossy(&bytes);
                let Some(start) = text.find("@RULE") else {
                    return self.error =
                        Some(format!("{} is not a rule file: it has no @RULE line", path.display()));
                };
                let setting = Setting { rule: Some(text[start..].to_owned()), ..Setting::default() };
                self.screen = Screen::World;
                self.send(if self.has_world {
                    Command::Change(setting)
                } else {
                    Command::Open(Source::Empty, setting)
                });
            }
            Reply::File { path, bytes } => self.open(Source::File { path, bytes }),
            Reply::Link(link) => self.open(Source::Link(link)),
            Reply::Saved(place) => self.saved(&place),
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
                self.error = Some(error);
            }
        }
    }
}
