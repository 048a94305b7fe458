//! Handling the session's events and the platform's replies.

use std::path::Path;

use lifelab_session::{Command, Event, Exported, RequestId, Response, Setting, Source};

use super::{
    Dialog, Lab, Screen, document::Pending, experiments::is_named_like_a_start, framing::InitialView,
    saving::Writing,
};
use crate::{
    Reply, Request,
    action::{Action, Tool},
    platform::{is_pattern_file, is_rule_file},
};

impl Lab {
    pub fn poll(&mut self) {
        for event in self.doc.client.poll() {
            match event {
                Event::Result(request, result) => self.take_result(request, result),
                Event::Stopped(text) => self.doc.banners.stopped = Some(text),
                Event::RunFailed(error) => self.messages.error = Some(error),
                Event::Notice(text) => self.notify(text),
                Event::Recovery(bytes) => self.store_recovery(bytes),
                Event::Status(_) | Event::Frame(_) | Event::Properties(_) | Event::Floating(_) => {}
            }
        }
        self.doc.apply_initial_view();
        if u16::from(self.doc.ink) >= self.doc.client.properties().rule.states() {
            self.doc.ink = 1;
        }
        while let Some(reply) = self.platform.reply() {
            self.take_reply(reply);
        }
        if !self.doc.has_world && !self.doc.is_opening() {
            self.window.screen = Screen::Start;
        }
        self.guard_closing();
    }

    fn take_result(&mut self, request: RequestId, result: Result<Response, String>) {
        match (self.doc.pending.remove(&request), result) {
            (Some(Pending::Quit), result) => {
                if let Ok(Response::Recovery(bytes)) = result {
                    self.store_recovery(bytes);
                }
                self.window.is_closing = true;
                self.ctx.send_viewport_cmd(egui::ViewportCommand::Close);
            }
            (pending, Err(error)) => {
                self.messages.error = Some(error);
                if let Some(Pending::Recover(copy)) = pending {
                    self.recovery_failed(copy);
                }
            }
            (Some(Pending::Open(view)), Ok(Response::Opened(others))) => {
                self.opened(request, view);
                others.into_iter().for_each(|question| self.ask(Dialog::Question(question)));
            }
            (Some(Pending::Recover(copy)), Ok(_)) => {
                self.opened(request, InitialView::Plain);
                self.recovered(copy);
            }
            (Some(Pending::Export(to, then)), Ok(Response::Exported(file))) => {
                let Exported { contents, revisions, losses } = file;
                self.write(Writing { request, revisions, losses, then }, to, contents);
            }
            (Some(Pending::MarkSaved(text, writing)), Ok(_)) => self.finish_saving(text, writing),
            (Some(Pending::Keep(leaving)), Ok(Response::Recovery(bytes))) => {
                self.store_for_later(request, bytes, leaving);
            }
            (_, Ok(Response::Recovery(bytes))) => self.store_recovery(bytes),
            (_, Ok(Response::Question(question))) => self.ask(Dialog::Question(question)),
            (_, Ok(Response::Clipboard(text))) => self.copy(text, "Copied"),
            (_, Ok(Response::Link { fragment, content })) => {
                let link = format!("{}#{fragment}", self.platform.site().unwrap_or_default());
                self.copy(link, &format!("Copied a link that opens {content}"));
            }
            (_, Ok(Response::Summary(text))) => self.doc.banners.summary = Some(text),
            (_, Ok(Response::Identity(found))) => match self.messages.dialog {
                Some(_) => self.doc.banners.summary = Some(found.headline),
                None => self.ask(Dialog::Identity(found)),
            },
            (_, Ok(Response::Done | Response::Cancelled | Response::Opened(_) | Response::Exported(_))) => {}
        }
    }

    fn take_reply(&mut self, reply: Reply) {
        match reply {
            Reply::File { path, bytes } if self.is_checking() => {
                self.take_checked_file(Source::File { path, bytes })
            }
            Reply::Open(file @ Source::Path(_)) if self.is_checking() => self.take_checked_file(file),
            Reply::Experiment(request, event) => self.take_experiment_event(request, event),
            Reply::Navigate { shows_world: false } => self.act(Action::Home),
            Reply::Navigate { shows_world: true } => self.window.screen = Screen::World,
            Reply::File { path, bytes } if is_rule_file(&path) => self.open_rule_file(&path, &bytes),
            Reply::File { path, bytes } => self.open(Source::File { path, bytes }),
            Reply::Open(source) => self.open(source),
            Reply::Saved(request, result) => self.take_save_result(request, result),
            Reply::Stored(request, is_stored) => self.leave_if_stored(request, is_stored),
            Reply::Copies(copies) => self.take_copies(copies),
            Reply::Clipboard { text, opens } => self.paste(text, opens),
            Reply::FolderChosen(folder) => {
                self.settings.folder = Some(folder);
                self.list_folder();
            }
            Reply::Listing(mut files) => {
                files.retain(|file| is_pattern_file(file));
                files.sort();
                self.files.own = files;
            }
            Reply::Quit => self.doc.request(Command::SaveRecovery, Pending::Quit),
            Reply::Failed(error) => (self.messages.error, self.files.dropped) = (Some(error), Vec::new()),
        }
    }

    fn opened(&mut self, request: RequestId, view: InitialView) {
        let doc = &mut self.doc;
        (doc.has_world, doc.selection, doc.banners) = (true, None, Default::default());
        (doc.framing.is_fitted, doc.framing.initial) = (true, Some(view));
        doc.framing.last_fit = doc.framing.last_fit.max(request);
        self.window.screen = Screen::World;
        if view == InitialView::Blank {
            self.window.tool = Tool::Draw;
        }
        self.messages.dialog.take_if(|dialog| matches!(dialog, Dialog::Random));
    }

    fn copy(&mut self, text: String, notice: &str) {
        self.platform.request(Request::Copy(text));
        self.notify(notice);
    }

    /// Opens the rule files among them, and then the first pattern.
    pub fn take_dropped_files(&mut self) {
        let files = self.ctx.input_mut(|input| std::mem::take(&mut input.raw.dropped_files));
        if files.is_empty() {
            return;
        }
        if self.is_checking() {
            // Files come in no known order, and the first is taken for the start.
            self.files.dropped = files.into_iter().rev().collect();
            self.files.dropped.sort_by_key(|file| is_named_like_a_start(file.path()));
            return self.read_next_dropped();
        }
        let (rules, patterns): (Vec<_>, _) = files.into_iter().partition(|file| is_rule_file(file.path()));
        if patterns.len() > 1 {
            self.notify(format!("You dropped {} patterns. Only the first is opened", patterns.len()));
        }
        self.files.dropped = patterns.into_iter().take(1).chain(rules).collect();
        self.read_next_dropped();
    }

    pub(super) fn read_next_dropped(&mut self) {
        if let Some(file) = self.files.dropped.pop() {
            self.platform.request(Request::ReadDropped(file));
        }
    }

    /// Unless it came with other files, it becomes the rule of the world.
    fn open_rule_file(&mut self, path: &Path, bytes: &[u8]) {
        let text = String::from_utf8_lossy(bytes);
        let Some(text) = text.find("@RULE").map(|start| text[start..].to_owned()) else {
            let error = format!("{} is not a rule file: it has no @RULE line", path.display());
            return self.take_reply(Reply::Failed(error));
        };
        self.doc.send(Command::RememberRuleFile(text.clone()));
        if !self.files.dropped.is_empty() {
            return self.read_next_dropped();
        }
        self.window.screen = Screen::World;
        match self.doc.has_world {
            true => self.doc.send(Command::Change(Setting::rule(text))),
            false => self.doc.send(Command::Open(Source::Empty, Setting::rule(text))),
        }
    }
}
