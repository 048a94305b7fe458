//! The interface's side of a session.

use lifelab_core::render::{Camera, Style, Tiling};

use crate::{Command, Event, Floating, Frame, Link, Status, Subject, View};

/// What an interface knows of its session. Nothing here waits.
///
/// The camera is the interface's own, so that it pans and zooms at once: until a frame for the new camera comes,
/// show the last one moved and scaled from [`Frame::camera`]. When the session moves the camera, to fit or to
/// follow, [`Self::poll`] adopts it.
pub struct Client {
    /// The camera and the style. Change them freely; [`Self::sync_view`] tells the session.
    pub view: View,
    link: Box<dyn Link>,
    /// The view as the session has it or soon will, and the number of the command that last set it.
    told: Option<View>,
    told_in: u64,
    sent: u64,
    /// The number of the last stop, unless a run has been asked for since.
    stopped_in: u64,
    status: Status,
    subject: Subject,
    floating: Option<Floating>,
    frame: Option<Frame>,
    frames: u64,
}

impl Client {
    /// The client of the session at the other end of `link`, which starts empty under Life.
    pub fn new(link: impl Link + 'static, width: u32, height: u32, style: Style) -> Self {
        let subject = Subject::default();
        Self {
            view: View {
                camera: Camera::new(width, height, Tiling::of(&subject.rule, &subject.space)),
                style,
            },
            link: Box::new(link),
            told: None,
            told_in: 0,
            sent: 0,
            stopped_in: 0,
            status: Status::default(),
            subject,
            floating: None,
            frame: None,
            frames: 0,
        }
    }

    /// Sends a command, after the view if that has changed. A stop shows in [`Self::status`] at once, even if the
    /// engine is in a slice that it cannot leave.
    pub fn send(&mut self, command: Command) {
        self.sync_view();
        match command {
            Command::Stop => (self.stopped_in, self.status.is_playing) = (self.sent + 1, false),
            Command::Play => self.stopped_in = 0,
            _ => {}
        }
        self.post(command);
    }

    /// Tells the session of any change to [`Self::view`]. Call it after handling input.
    pub fn sync_view(&mut self) {
        if self.told.as_ref() != Some(&self.view) {
            self.told = Some(self.view.clone());
            self.post(Command::View(self.view.clone(), self.frame.as_ref().map_or(0, |frame| frame.fits)));
            self.told_in = self.sent;
        }
    }

    /// Takes in what has come, and returns the events that it does not keep. Call it once for each repaint: the
    /// session draws its next frame only after that.
    pub fn poll(&mut self) -> Vec<Event> {
        self.sync_view();
        let (mut others, frames) = (Vec::new(), self.frames);
        while let Some(event) = self.link.receive() {
            match event {
                Event::Status(status) => {
                    let is_playing = status.is_playing && status.commands >= self.stopped_in;
                    self.status = Status { is_playing, ..*status };
                }
                Event::Floating(floating) => self.floating = floating,
                Event::Subject(subject) => self.subject = *subject,
                Event::Frame(frame) => self.take_in(*frame),
                other => others.push(other),
            }
        }
        if self.frames > frames {
            self.link.send(Command::FrameTaken);
        }
        others
    }

    /// The state of the run.
    pub fn status(&self) -> &Status {
        &self.status
    }

    /// The rule, the grid and the notes.
    pub fn subject(&self) -> &Subject {
        &self.subject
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

    /// Whether [`Self::status`] reflects every command that has been sent.
    pub fn is_answered(&self) -> bool {
        self.status.commands == self.sent
    }

    fn post(&mut self, command: Command) {
        self.sent += u64::from(!matches!(command, Command::FrameTaken));
        self.link.send(command);
    }

    fn take_in(&mut self, frame: Frame) {
        let is_fitted = frame.fits > self.frame.as_ref().map_or(0, |last| last.fits);
        if is_fitted || frame.commands >= self.told_in {
            let Camera { width, height, .. } = self.view.camera;
            self.view.camera = Camera { width, height, ..frame.camera.clone() };
            self.told = Some(self.view.clone());
        }
        self.frame = Some(frame);
        self.frames += 1;
    }
}
