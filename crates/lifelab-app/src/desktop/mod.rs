//! The app in a window.

mod files;
mod storage;

use std::{
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{Receiver, Sender, channel},
    },
    thread::{self, JoinHandle},
};

use egui::{Context, IconData, ViewportBuilder};
use lifelab_core::{
    Options, library,
    render::{self, Look},
};
use lifelab_session::{Config, Experiment, ExperimentEvent, RequestId, STACK_BYTES, ThreadLink};
use thiserror::Error;

use crate::{App, Destination, Launch, Platform, Reply, Request, SaveResult};

/// A window that cannot be opened.
#[derive(Debug, Error)]
#[error("cannot open a window, which needs a display and OpenGL: {0}")]
pub struct WindowError(String);

/// Shows the app until its window is closed, or until `wait_for_signal` returns and a recovery copy is stored. Call it
/// on the main thread.
pub fn run(mut launch: Launch, config: Config, wait_for_signal: fn()) -> Result<(), WindowError> {
    // winit would panic for want of it.
    #[cfg(target_os = "linux")]
    if std::env::var_os("WAYLAND_DISPLAY").is_none_or(|name| name.is_empty())
        && xkbcommon_dl::x11::xkbcommon_x11_option().is_none()
    {
        let cause = "libxkbcommon-x11 is missing; on Debian, install libxkbcommon-x11-0";
        return Err(WindowError(cause.to_owned()));
    }
    launch.rule_folders.clone_from(&config.rule_folders);
    let viewport = ViewportBuilder::default()
        .with_app_id("lifelab")
        .with_inner_size([1280.0, 820.0])
        .with_min_inner_size([340.0, 420.0])
        .with_icon(icon().unwrap_or_default());
    let options = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
    let create = |creation: &eframe::CreationContext| -> Result<Box<dyn eframe::App>, _> {
        let (ctx, waker) = (&creation.egui_ctx, creation.egui_ctx.clone());
        let (options, link) = (config.options, ThreadLink::spawn(config, move || waker.request_repaint())?);
        let state = std::env::var_os("LIFELAB_STATE").map(PathBuf::from);
        let state = state.or_else(|| Some(dirs::data_local_dir()?.join("lifelab")));
        let mut desktop = Desktop::new(ctx, state.unwrap_or_else(|| ".lifelab".into()));
        desktop.options = options;
        desktop.in_background(move || {
            wait_for_signal();
            Ok(Some(Reply::Quit))
        });
        Ok(Box::new(App::new(ctx, desktop, link, launch)))
    };
    eframe::run_native("lifelab", options, Box::new(create)).map_err(|error| {
        // winit puts the place in its own source before the cause.
        WindowError(error.to_string().rsplit(": ").next().unwrap_or_default().to_owned())
    })
}

fn icon() -> Option<IconData> {
    let image = render::thumbnail(&library::find("glider")?.document().snapshot, None, 128, 128, Look::Dark);
    Some(IconData { rgba: image.bytes().to_vec(), width: 128, height: 128 })
}

/// The [`Platform`] of Linux, macOS and Windows.
pub struct Desktop {
    settings: Option<Vec<u8>>,
    /// A thread takes the requests about stored things in order, since each waits for the disk.
    storage: Option<(Sender<Request>, JoinHandle<()>)>,
    sender: ReplySender,
    replies: Receiver<Reply>,
    /// How an experiment may use the machine, and the flag that stops the latest.
    options: Options,
    experiment: Arc<AtomicBool>,
}

/// Takes replies from any thread to the app.
#[derive(Clone)]
struct ReplySender(Sender<Reply>, Context);

impl ReplySender {
    fn send(&self, reply: Reply) {
        // The app may have ended meanwhile.
        let _ = self.0.send(reply);
        self.1.request_repaint();
    }
}

impl Desktop {
    /// A platform that keeps settings and unsaved work in `folder`.
    pub fn new(ctx: &Context, folder: PathBuf) -> Self {
        let ((sender, replies), (queue, requests)) = (channel(), channel());
        let sender = ReplySender(sender, ctx.clone());
        let settings = std::fs::read(folder.join(storage::SETTINGS)).ok();
        let mut folder = storage::Folder::new(folder, sender.clone());
        let thread = thread::spawn(move || requests.into_iter().for_each(|request| folder.handle(request)));
        let (options, experiment) = (Config::default().options, Arc::default());
        Self { settings, storage: Some((queue, thread)), sender, replies, options, experiment }
    }

    fn run_experiment(&self, id: RequestId, experiment: Experiment) {
        let (sender, options, stop) = (self.sender.clone(), self.options, self.experiment.clone());
        let run = move || experiment.run(options, &*stop, &|event| sender.send(Reply::Experiment(id, event)));
        let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn(run);
        self.in_background(move || {
            let failure = match thread.map(JoinHandle::join) {
                Ok(ended) => {
                    ended.err().map(|_| "the experiment has stopped because of an internal error".to_owned())
                }
                Err(error) => Some(format!("cannot start a thread: {error}")),
            };
            Ok(failure.map(|cause| Reply::Experiment(id, ExperimentEvent::Ended(Err(cause)))))
        });
    }

    fn in_background(&self, work: impl FnOnce() -> Result<Option<Reply>, String> + Send + 'static) {
        let sender = self.sender.clone();
        thread::spawn(move || {
            work().unwrap_or_else(|error| Some(Reply::Failed(error))).map(|reply| sender.send(reply))
        });
    }
}

/// Waits until all that was to be stored is on the disk.
impl Drop for Desktop {
    fn drop(&mut self) {
        if let Some((queue, thread)) = self.storage.take() {
            drop(queue);
            let _ = thread.join();
        }
    }
}

impl Platform for Desktop {
    fn settings(&mut self) -> Option<Vec<u8>> {
        self.settings.take()
    }

    fn request(&mut self, request: Request) {
        // macOS wants a dialog to be made on the main thread; any may then wait for it.
        let dialog = rfd::AsyncFileDialog::new();
        match request {
            Request::PickFile => {
                let dialog = dialog.add_filter("Patterns and rules", &Vec::from_iter(crate::file_endings()));
                let picked = dialog.add_filter("All files", &["*"]).pick_file();
                self.in_background(|| files::answer(picked)?.map(files::read).transpose());
            }
            Request::Save(id, destination, contents) => {
                let save: Box<dyn FnOnce() -> _ + Send> = match destination {
                    Destination::Ask(name) => {
                        let picked = dialog.set_file_name(name).save_file();
                        let replace = |path: PathBuf| files::replace(&path, contents);
                        Box::new(|| files::answer(picked)?.map_or(Ok(SaveResult::Cancelled), replace))
                    }
                    Destination::New(path) => Box::new(move || files::create(&path, contents)),
                    Destination::Replace(path) => Box::new(move || files::replace(&path, contents)),
                    Destination::Overwrite(path) => Box::new(move || files::overwrite(&path, contents)),
                };
                self.in_background(move || {
                    Ok(Some(Reply::Saved(id, save().unwrap_or_else(SaveResult::Failed))))
                });
            }
            Request::PickFolder => {
                let picked = dialog.pick_folder();
                self.in_background(|| Ok(files::answer(picked)?.map(Reply::FolderChosen)));
            }
            Request::ReadDropped(file) => self.request(Request::Read(file.path().to_owned())),
            Request::Read(path) => self.in_background(|| files::read(path).map(Some)),
            Request::List(folder) => self.in_background(move || Ok(Some(files::list(&folder)))),
            Request::Experiment(next) => {
                std::mem::take(&mut self.experiment).store(true, Ordering::Relaxed);
                next.into_iter().for_each(|(id, experiment)| self.run_experiment(id, experiment));
            }
            Request::Copy(text) => self.sender.1.copy_text(text),
            Request::ReadClipboard { opens } => self.in_background(move || {
                let text = arboard::Clipboard::new().and_then(|mut clipboard| clipboard.get_text());
                text.map(|text| Some(Reply::Clipboard { text, opens }))
                    .map_err(|error| format!("the clipboard has no text to paste: {error}"))
            }),
            _ => self.storage.as_ref().expect("not dropped").0.send(request).expect("its thread runs"),
        }
    }

    fn reply(&mut self) -> Option<Reply> {
        self.replies.try_recv().ok()
    }

    fn seed(&mut self) -> u64 {
        lifelab_core::machine::draw_seed().unwrap_or_else(|error| {
            self.sender.send(Reply::Failed(format!("{error}; the seed 0 is used")));
            0
        })
    }

    fn default_folder(&self) -> Option<PathBuf> {
        static FOLDER: std::sync::LazyLock<Option<PathBuf>> = std::sync::LazyLock::new(|| {
            Some(dirs::document_dir().or_else(dirs::home_dir)?.join("Life patterns"))
        });
        FOLDER.clone()
    }
}
