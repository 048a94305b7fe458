//! The app's platform and its link to the session, both through the `Host` of `site/page.js`.

use std::{
    sync::mpsc::{Receiver, Sender, channel},
    time::Duration,
};

use eframe::{egui::Context, web_sys::File};
use lifelab_app::{Destination, Platform, RecoveryCopy, Reply, Request, SaveResult, Slot};
use lifelab_core::pattern::Fill;
use lifelab_session::{
    Command, Contents, ExperimentEvent, Input, Link, Message, Output, RecoverySummary, RequestId, Source,
};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// The page around the app. Its methods are described in `site/page.js`.
    #[derive(Clone)]
    pub type Host;

    #[wasm_bindgen(method)]
    fn connect(this: &Host, inbox: Inbox);
    #[wasm_bindgen(method, js_name = sendCommand)]
    fn send_command(this: &Host, bytes: Vec<u8>);
    #[wasm_bindgen(method)]
    fn settings(this: &Host) -> Option<Vec<u8>>;
    #[wasm_bindgen(method, js_name = listLeft)]
    fn list_left(this: &Host);
    #[wasm_bindgen(method)]
    fn adopt(this: &Host, key: Option<String>);
    #[wasm_bindgen(method)]
    fn discard(this: &Host, key: &str);
    #[wasm_bindgen(method)]
    fn store(this: &Host, slot: &str, bytes: Option<Vec<u8>>, is_unsaved: bool);
    #[wasm_bindgen(method, js_name = pickFile)]
    fn pick_file(this: &Host);
    #[wasm_bindgen(method, js_name = readFile)]
    fn read_file(this: &Host, file: &File);
    #[wasm_bindgen(method)]
    fn download(this: &Host, name: &str, bytes: &[u8]);
    #[wasm_bindgen(method)]
    fn copy(this: &Host, text: &str);
    #[wasm_bindgen(method, js_name = readClipboard)]
    fn read_clipboard(this: &Host, opens: bool);
    #[wasm_bindgen(method)]
    fn experiment(this: &Host, id: u64, bytes: Option<Vec<u8>>);
    #[wasm_bindgen(method)]
    fn site(this: &Host) -> String;
    #[wasm_bindgen(method, js_name = forgetLink)]
    fn forget_link(this: &Host);
    #[wasm_bindgen(method)]
    pub fn retitle(this: &Host, title: &str);
    #[wasm_bindgen(method, js_name = endFrame)]
    pub fn end_frame(this: &Host, milliseconds_to_next: f64, has_unsaved_work: bool, shows_world: bool);
    #[wasm_bindgen(method)]
    pub fn inspect(this: &Host, json: &str);
}

/// Where the page leaves messages for the app.
#[wasm_bindgen]
#[derive(Clone)]
pub struct Inbox {
    events: Sender<Output>,
    replies: Sender<Reply>,
    ctx: Context,
}

#[wasm_bindgen]
impl Inbox {
    /// An event from the session.
    pub fn event(&self, bytes: &[u8]) -> Result<(), JsError> {
        self.events.send(Output::from_bytes(bytes)?)?;
        self.ctx.request_repaint();
        Ok(())
    }

    /// An event from the experiment with this id.
    pub fn experiment(&self, id: u64, bytes: &[u8]) -> Result<(), JsError> {
        self.reply(Reply::Experiment(RequestId(id), ExperimentEvent::from_bytes(bytes)?));
        Ok(())
    }

    /// Why the worker of the experiment with this id has stopped.
    #[wasm_bindgen(js_name = experimentFailed)]
    pub fn experiment_failed(&self, id: u64, cause: String) {
        self.reply(Reply::Experiment(RequestId(id), ExperimentEvent::Ended(Err(cause))));
    }

    /// The Back or the Forward button has been pressed.
    pub fn navigate(&self, shows_world: bool) {
        self.reply(Reply::Navigate { shows_world });
    }

    /// A file to open.
    pub fn file(&self, name: String, bytes: Vec<u8>) {
        self.reply(Reply::File { path: name.into(), bytes });
    }

    /// A share link to open.
    pub fn link(&self, fragment: String) {
        self.reply(Reply::Open(Source::Link(fragment)));
    }

    /// The key, the bytes and the age in milliseconds of each drawing that has been left, and the key that this tab
    /// had before it was reloaded.
    pub fn left(
        &self,
        keys: Vec<String>,
        drawings: Vec<js_sys::Uint8Array>,
        ages: Vec<f64>,
        previous: Option<String>,
    ) {
        let copies = keys.into_iter().zip(drawings).zip(ages).map(|((id, bytes), age)| RecoveryCopy {
            is_last_shown: previous.as_ref() == Some(&id),
            id,
            bytes: bytes.to_vec(),
            age: Duration::from_millis(age as u64),
        });
        self.reply(Reply::Copies(copies.collect()));
    }

    /// The text on the clipboard, and whether it was asked for to be opened.
    pub fn clipboard(&self, text: String, opens: bool) {
        self.reply(Reply::Clipboard { text, opens });
    }

    /// What went wrong, and the way out.
    pub fn failed(&self, message: String) {
        self.reply(Reply::Failed(message));
    }

    fn reply(&self, reply: Reply) {
        // The app lives as long as the page.
        let _ = self.replies.send(reply);
        self.ctx.request_repaint();
    }
}

pub struct Browser {
    host: Host,
    inbox: Inbox,
    replies: Receiver<Reply>,
}

pub struct WorkerLink {
    host: Host,
    events: Receiver<Output>,
}

pub fn connect(host: &Host, ctx: &Context) -> (Browser, WorkerLink) {
    let ((event_sender, events), (reply_sender, replies)) = (channel(), channel());
    let inbox = Inbox { events: event_sender, replies: reply_sender, ctx: ctx.clone() };
    host.connect(inbox.clone());
    (Browser { host: host.clone(), inbox, replies }, WorkerLink { host: host.clone(), events })
}

impl Link for WorkerLink {
    fn send(&mut self, input: Input) {
        match input {
            Input::Request(.., Command::Open(Source::Link(_), _)) => {}
            Input::Request(.., Command::Open(..) | Command::Recover(_) | Command::Change(_)) => {
                self.host.forget_link()
            }
            _ => {}
        }
        self.host.send_command(input.to_bytes().expect("every input can be serialised"));
    }

    fn receive(&mut self) -> Option<Output> {
        self.events.try_recv().ok()
    }
}

impl Platform for Browser {
    fn settings(&mut self) -> Option<Vec<u8>> {
        self.host.settings()
    }

    fn request(&mut self, request: Request) {
        match request {
            Request::Store(Slot::Settings, bytes) => self.host.store("settings", bytes, false),
            Request::Store(Slot::Recovery, bytes) => {
                let is_unsaved = bytes.as_ref().is_some_and(|bytes| RecoverySummary::of(bytes).is_unsaved);
                self.host.store("drawing", bytes, is_unsaved);
            }
            Request::PickFile => self.host.pick_file(),
            Request::ReadDropped(file) => {
                self.host.read_file(file.web_file().expect("what is dropped on a page is a browser's file"))
            }
            Request::Save(id, Destination::Ask(name), Contents::Bytes(bytes)) => {
                self.host.download(&name, &bytes);
                self.inbox.reply(Reply::Saved(id, SaveResult::Downloaded(name)));
            }
            // The tab itself keeps what the browser's storage refuses.
            Request::CheckRecovery(id) => self.inbox.reply(Reply::Stored(id, true)),
            Request::Experiment(None) => self.host.experiment(0, None),
            Request::Experiment(Some((RequestId(id), experiment))) => self
                .host
                .experiment(id, Some(experiment.to_bytes().expect("every experiment can be serialised"))),
            Request::Copy(text) => self.host.copy(&text),
            Request::ReadClipboard { opens } => self.host.read_clipboard(opens),
            Request::ListCopies => self.host.list_left(),
            Request::Adopt(key) => self.host.adopt(key),
            Request::Discard(key) => self.host.discard(&key),
            Request::PickFolder | Request::List(_) | Request::Read(_) | Request::Save(..) => {
                unreachable!(
                    "the app uses no folder unless it is given one, and a worker sends files as bytes"
                )
            }
        }
    }

    fn reply(&mut self) -> Option<Reply> {
        self.replies.try_recv().ok()
    }

    fn seed(&mut self) -> u64 {
        (js_sys::Math::random() * Fill::SEED_LIMIT as f64) as u64
    }

    fn site(&self) -> Option<String> {
        Some(self.host.site())
    }
}
