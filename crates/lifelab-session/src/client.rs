//! The interface's side of a document.

use std::{cell::RefCell, collections::BTreeMap, mem::take, rc::Rc};

use lifelab_core::render::{Camera, Style};

use crate::{
    Command, DocumentId, Event, Floating, Frame, Input, Link, Output, Pace, Properties, RequestId, Status,
    View,
};

/// What an interface knows of one document. Nothing here waits.
///
/// The camera is the interface's own, so that it pans and zooms at once. Until a frame for the new camera comes,
/// show the last one moved and scaled from [`Frame::camera`]. When the session moves the camera, to fit or to
/// follow, [`Self::poll`] adopts it.
pub struct Client {
    /// The camera and the style. Change them freely; [`Self::sync_view`] tells the session.
    pub view: View,
    connection: Rc<RefCell<Connection>>,
    document: DocumentId,
    /// The view as the session has it or soon will, and the request that last set it.
    sent_view: Option<View>,
    view_request: RequestId,
    /// The requests that have no result yet.
    pending: BTreeMap<RequestId, Effect>,
    status: Status,
    properties: Properties,
    floating: Option<Floating>,
    frame: Option<Frame>,
    frames: u64,
}

/// The link that the clients of a session share.
struct Connection {
    link: Box<dyn Link>,
    /// The last id that was given to a request or a document.
    last_id: u64,
    /// What has come for each open document, until its client polls.
    inboxes: BTreeMap<DocumentId, Vec<Event>>,
}

/// What a client must know of a request before its result comes.
#[derive(PartialEq)]
enum Effect {
    Stop,
    Pace(Pace),
    Edit,
    /// The client sent it by itself, so nobody waits for the result.
    View,
    Other,
}

impl Client {
    /// The client of a first document in the session at the other end of `link`. It starts empty, under Life.
    pub fn new(link: impl Link + 'static, width: u32, height: u32, style: Style) -> Self {
        let connection = Connection { link: Box::new(link), last_id: 0, inboxes: BTreeMap::new() };
        Self::join(Rc::new(connection.into()), width, height, style)
    }

    /// The client of another empty document in the same session.
    pub fn new_document(&self) -> Self {
        let View { camera, style } = &self.view;
        Self::join(self.connection.clone(), camera.width, camera.height, style.clone())
    }

    /// Ends the document, and frees its memory. Ask first if [`Self::may_have_unsaved_work`].
    pub fn close(mut self) {
        self.send(Command::Close);
        self.connection.borrow_mut().inboxes.remove(&self.document);
    }

    fn join(connection: Rc<RefCell<Connection>>, width: u32, height: u32, style: Style) -> Self {
        let document = DocumentId(connection.borrow_mut().next_id());
        connection.borrow_mut().inboxes.insert(document, Vec::new());
        Self {
            view: View { camera: Camera { width, height, ..Camera::default() }, style },
            connection,
            document,
            sent_view: None,
            view_request: RequestId::default(),
            pending: BTreeMap::new(),
            status: Status::default(),
            properties: Properties::default(),
            floating: None,
            frame: None,
            frames: 0,
        }
    }

    /// Sends a command, after the view if that has changed. Returns the id that its [`Event::Result`] will have.
    pub fn send(&mut self, command: Command) -> RequestId {
        self.sync_view();
        let effect = match command {
            Command::Stop => Effect::Stop,
            Command::Pace(pace) => Effect::Pace(pace),
            _ if command.is_edit() => Effect::Edit,
            _ => Effect::Other,
        };
        let request = self.post(command, effect);
        self.anticipate();
        request
    }

    /// An id that no request has, for what the interface asks of its own surroundings.
    pub fn new_id(&mut self) -> RequestId {
        RequestId(self.connection.borrow_mut().next_id())
    }

    /// Tells the session of any change to [`Self::view`]. Call it after handling input.
    pub fn sync_view(&mut self) {
        if self.sent_view.as_ref() != Some(&self.view) {
            self.sent_view = Some(self.view.clone());
            let fits = self.frame.as_ref().map_or(0, |frame| frame.fits);
            self.view_request = self.post(Command::View(self.view.clone(), fits), Effect::View);
        }
    }

    /// Takes in what has come, and returns the events that it does not keep. Call it once for each repaint: the
    /// session draws its next frame only after that.
    pub fn poll(&mut self) -> Vec<Event> {
        self.sync_view();
        let (mut others, frames) = (Vec::new(), self.frames);
        let events = self.connection.borrow_mut().receive(self.document);
        for event in events {
            match event {
                Event::Status(status) => self.status = *status,
                Event::Floating(floating) => self.floating = floating,
                Event::Properties(properties) => self.properties = *properties,
                Event::Frame(frame) => self.accept_frame(*frame),
                Event::Result(request, _) if self.pending.remove(&request) == Some(Effect::View) => {}
                other => others.push(other),
            }
        }
        self.anticipate();
        if self.frames > frames {
            self.connection.borrow_mut().link.send(Input::FrameTaken(self.document));
        }
        others
    }

    /// The state of the run. A stop or a new pace shows here at once, even while the engine is busy.
    pub fn status(&self) -> &Status {
        &self.status
    }

    /// The rule, the grid and the notes.
    pub fn properties(&self) -> &Properties {
        &self.properties
    }

    /// The pattern that waits to be placed.
    pub fn floating(&self) -> Option<&Floating> {
        self.floating.as_ref()
    }

    /// The latest picture, with its generation and population.
    pub fn frame(&self) -> Option<&Frame> {
        self.frame.as_ref()
    }

    /// How many frames have come. When it changes, the picture is new.
    pub fn frame_count(&self) -> u64 {
        self.frames
    }

    /// Whether every request has had its result.
    pub fn is_answered(&self) -> bool {
        self.pending.is_empty()
    }

    /// Whether the session has reported unsaved work, or has yet to answer an edit.
    pub fn may_have_unsaved_work(&self) -> bool {
        self.status.has_unsaved_work || self.pending.values().any(|effect| *effect == Effect::Edit)
    }

    fn post(&mut self, command: Command, effect: Effect) -> RequestId {
        let mut connection = self.connection.borrow_mut();
        let request = RequestId(connection.next_id());
        connection.link.send(Input::Request(self.document, request, command));
        self.pending.insert(request, effect);
        request
    }

    /// Shows in the status what the pending requests are about to do.
    fn anticipate(&mut self) {
        for effect in self.pending.values() {
            match *effect {
                Effect::Stop => self.status.is_playing = false,
                Effect::Pace(pace) => self.status.pace = pace,
                _ => {}
            }
        }
    }

    fn accept_frame(&mut self, frame: Frame) {
        let is_fitted = frame.fits > self.frame.as_ref().map_or(0, |last| last.fits);
        if is_fitted || frame.last_request >= self.view_request {
            let Camera { width, height, .. } = self.view.camera;
            self.view.camera = Camera { width, height, ..frame.camera.clone() };
            self.sent_view = Some(self.view.clone());
        }
        self.frame = Some(frame);
        self.frames += 1;
    }
}

impl Connection {
    fn next_id(&mut self) -> u64 {
        self.last_id += 1;
        self.last_id
    }

    fn receive(&mut self, document: DocumentId) -> Vec<Event> {
        while let Some(Output(receiver, event)) = self.link.receive() {
            if let Some(inbox) = self.inboxes.get_mut(&receiver) {
                inbox.push(event);
            }
        }
        self.inboxes.get_mut(&document).map(take).unwrap_or_default()
    }
}
