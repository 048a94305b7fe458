//! A user at the app, with a clock that moves only when they wait, and a platform that lives in memory.

use std::{
    cell::{Ref, RefCell},
    collections::{BTreeMap, HashMap, VecDeque},
    path::PathBuf,
    rc::Rc,
    time::Duration,
};

use egui::{
    Event, Key, Modifiers, PointerButton, Pos2, Role, Vec2, ViewportCommand, ViewportEvent, ViewportId, vec2,
};
use egui_kittest::{
    Harness, Node,
    kittest::{By, NodeT, Queryable},
};
use lifelab_app::{App, Destination, Launch, Platform, RecoveryCopy, Reply, Request, SaveResult, Slot};
use lifelab_core::{Point, render::Camera};
use lifelab_session::{Client, Config, Contents, ManualLink, RecoverySummary};

pub const DESKTOP: Vec2 = vec2(900.0, 720.0);
pub const PHONE: Vec2 = vec2(390.0, 844.0);
pub const FOLDER: &str = "patterns";

/// What outlives the app.
#[derive(Default)]
pub struct Computer {
    pub slots: HashMap<Slot, Vec<u8>>,
    /// The recovery copies that no window has, oldest first.
    pub left: Vec<(String, Vec<u8>)>,
    /// Whether it is a browser, in which the last window was reloaded and saving is a download.
    pub is_browser: bool,
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    pub clipboard: String,
    /// The file that the user will pick in a dialog.
    pub pick: Option<PathBuf>,
    pub cancels_saving: bool,
    /// Whether the folder for recovery copies cannot be written.
    pub is_full: bool,
    /// A file with prose in it, which the user will pick to save to.
    pub notebook: Option<PathBuf>,
    /// Whether the platform's replies are held back, as by a file dialog that is still open.
    pub is_slow: bool,
    pub replies: VecDeque<Reply>,
    seeds: u64,
    copies: u64,
}

impl Computer {
    fn save(&mut self, destination: Destination, contents: Contents) -> SaveResult {
        let mut bytes = Vec::new();
        contents.write(&mut bytes).unwrap();
        match (destination, self.notebook.clone()) {
            (Destination::Ask(_), _) if self.cancels_saving => SaveResult::Cancelled,
            (Destination::Ask(_), Some(path)) => {
                SaveResult::WouldLose { path, contents, losses: "the text on line 1".into() }
            }
            (Destination::Ask(name), None) => {
                self.files.insert(name.clone().into(), bytes);
                if self.is_browser { SaveResult::Downloaded(name) } else { SaveResult::Written(name) }
            }
            (Destination::New(path), _) if self.files.contains_key(&path) => panic!("{path:?} exists"),
            (Destination::New(path) | Destination::Replace(path) | Destination::Overwrite(path), _) => {
                self.files.insert(path.clone(), bytes);
                SaveResult::Written(path.display().to_string())
            }
        }
    }

    fn leave_recovery(&mut self) {
        self.copies += 1;
        self.left.extend(self.slots.remove(&Slot::Recovery).map(|bytes| (self.copies.to_string(), bytes)));
    }
}

#[derive(Clone, Default)]
pub struct Memory(pub Rc<RefCell<Computer>>);

impl Platform for Memory {
    fn settings(&mut self) -> Option<Vec<u8>> {
        self.0.borrow().slots.get(&Slot::Settings).cloned()
    }

    fn request(&mut self, request: Request) {
        let computer = &mut *self.0.borrow_mut();
        let read = |path: PathBuf| Reply::File { bytes: computer.files[&path].clone(), path };
        let reply = match request {
            Request::PickFile => read(computer.pick.clone().expect("a file to pick")),
            Request::Read(path) => read(path),
            Request::ReadDropped(file) => read(file.path().to_owned()),
            Request::Save(id, destination, contents) => {
                Reply::Saved(id, computer.save(destination, contents))
            }
            Request::Store(slot, bytes) => {
                computer.slots.remove(&slot);
                return computer.slots.extend(bytes.map(|bytes| (slot, bytes)));
            }
            Request::ListCopies => {
                let copy = |(minutes, (id, bytes)): (u64, &(String, Vec<u8>))| RecoveryCopy {
                    id: id.clone(),
                    bytes: bytes.clone(),
                    age: Duration::from_secs(60 * minutes),
                    is_last_shown: match computer.is_browser {
                        true => *id == computer.copies.to_string(),
                        false => {
                            computer.left.len() == 1
                                || (minutes == 0 && !RecoverySummary::of(bytes).is_unsaved)
                        }
                    },
                };
                Reply::Copies((0..).zip(computer.left.iter().rev()).map(copy).collect())
            }
            Request::Adopt(id) => {
                computer.leave_recovery();
                let adopted = computer.left.extract_if(.., |(left, _)| Some(&*left) == id.as_ref());
                return computer.slots.extend(adopted.map(|(_, bytes)| (Slot::Recovery, bytes)));
            }
            Request::Discard(id) => return computer.left.retain(|(left, _)| *left != id),
            Request::Copy(text) => return computer.clipboard = text,
            Request::ReadClipboard { opens } => Reply::Clipboard { text: computer.clipboard.clone(), opens },
            Request::CheckRecovery(id) => Reply::Stored(id, !computer.is_full),
            Request::Experiment(next) => {
                let Some((id, experiment)) = next else { return };
                let (sender, events) = std::sync::mpsc::channel();
                experiment.run(Default::default(), &(), &move |event| sender.send(event).unwrap());
                return computer.replies.extend(events.iter().map(|event| Reply::Experiment(id, event)));
            }
            Request::PickFolder => Reply::FolderChosen("elsewhere".into()),
            Request::List(folder) => Reply::Listing(
                computer.files.keys().filter(|path| path.starts_with(&folder)).cloned().collect(),
            ),
        };
        computer.replies.push_back(reply);
    }

    fn reply(&mut self) -> Option<Reply> {
        let computer = &mut *self.0.borrow_mut();
        computer.replies.pop_front_if(|_| !computer.is_slow)
    }

    fn seed(&mut self) -> u64 {
        self.0.borrow_mut().seeds += 1;
        self.0.borrow().seeds
    }

    fn default_folder(&self) -> Option<PathBuf> {
        Some(FOLDER.into())
    }

    fn site(&self) -> Option<String> {
        Some("https://example.org/life/".to_owned())
    }
}

pub struct User {
    pub harness: Harness<'static>,
    pub computer: Rc<RefCell<Computer>>,
    /// What the app has told its window.
    pub window: Vec<ViewportCommand>,
    app: Rc<RefCell<Option<App>>>,
    link: ManualLink,
}

impl User {
    pub fn new() -> Self {
        Self::launch(DESKTOP, Memory::default(), Launch::default())
    }

    pub fn launch(size: Vec2, memory: Memory, launch: Launch) -> Self {
        let (link, app) = (ManualLink::new(Config::default()), Rc::new(RefCell::new(None)));
        let (made, shown, session, computer) = (app.clone(), app.clone(), link.clone(), memory.0.clone());
        let harness = Harness::builder()
            .with_size(size)
            .with_step_dt(0.02)
            .with_context_setup(move |ctx| *made.borrow_mut() = Some(App::new(ctx, memory, session, launch)))
            .build_ui(move |ui| shown.borrow_mut().as_mut().unwrap().update(ui));
        let mut user = Self { harness, computer, window: Vec::new(), app, link };
        user.settle();
        user
    }

    /// The app again on the same computer, after it ended with no warning.
    pub fn restart(self, launch: Launch) -> Self {
        self.computer.borrow_mut().leave_recovery();
        Self::launch(DESKTOP, Memory(self.computer), launch)
    }

    pub fn drawing(cells: &[(i64, i64)]) -> Self {
        let mut user = Self::new();
        user.click("Draw your own");
        cells.iter().for_each(|&cell| user.click_cell(cell));
        user
    }

    pub fn with_pattern(text: &str) -> Self {
        let mut user = Self::new();
        user.send(Event::Paste(text.to_owned()));
        user
    }

    pub fn step(&mut self) {
        self.harness.step();
        let output = self.harness.output().viewport_output.values();
        self.window.extend(output.flat_map(|viewport| viewport.commands.clone()));
    }

    pub fn settle(&mut self) {
        (0..3).for_each(|_| self.step());
    }

    pub fn wait(&mut self, seconds: f64) {
        self.link.wait(Duration::from_secs_f64(seconds));
        self.settle();
    }

    pub fn send(&mut self, event: Event) {
        self.send_all([event]);
    }

    /// All in one frame.
    pub fn send_all(&mut self, events: impl IntoIterator<Item = Event>) {
        self.harness.input_mut().events.extend(events);
        self.step();
        self.settle();
    }

    /// The uppermost control of that name.
    pub fn control<'a>(&'a self, name: &'a str) -> Node<'a> {
        let mut named = self.harness.query_all_by_label(name);
        let control = named.rfind(|node| node.accesskit_node().role() != Role::Label);
        control.unwrap_or_else(|| panic!("no control is called {name:?} among {:?}", self.words()))
    }

    pub fn click(&mut self, name: &str) {
        assert!(!self.control(name).accesskit_node().is_disabled(), "{name} is disabled");
        if self.control(name).rect().bottom() > self.harness.ctx.content_rect().bottom() - 110.0 {
            self.control(name).scroll_to_me();
            self.settle();
        }
        let place = self.control(name).rect().center();
        assert!(self.harness.ctx.content_rect().contains(place), "{name} is out of reach");
        self.click_at(place);
    }

    pub fn choose(&mut self, menu: &str, item: &str) {
        self.click(menu);
        self.click(item);
    }

    pub fn type_in(&mut self, name: &str, text: &str) {
        self.click(name);
        let select_all = key(Modifiers::COMMAND, Key::A);
        self.send_all([select_all, key(Modifiers::NONE, Key::Delete), Event::Text(text.to_owned())]);
    }

    pub fn press(&mut self, pressed: Key) {
        self.press_with(Modifiers::NONE, pressed);
    }

    pub fn press_with(&mut self, modifiers: Modifiers, pressed: Key) {
        let up = Event::Key { key: pressed, physical_key: None, pressed: false, repeat: false, modifiers };
        self.send_all([key(modifiers, pressed), up]);
    }

    pub fn type_keys(&mut self, text: &str) {
        self.send_all(text.chars().map(|letter| Event::Text(letter.into())));
    }

    pub fn click_at(&mut self, place: Pos2) {
        self.send_all([Event::PointerMoved(place), button(place, true), button(place, false)]);
    }

    /// With so many frames between its halves.
    pub fn double_click(&mut self, name: &str, frames: usize) {
        let place = self.control(name).rect().center();
        self.harness.input_mut().events.extend([
            Event::PointerMoved(place),
            button(place, true),
            button(place, false),
        ]);
        (0..frames).for_each(|_| self.step());
        self.click_at(place + vec2(1.0, 1.0));
    }

    pub fn click_cell(&mut self, cell: (i64, i64)) {
        self.click_at(self.place_of(cell));
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        for event in [Event::PointerMoved(from), button(from, true), Event::PointerMoved(to)] {
            self.harness.input_mut().events.push(event);
            self.step();
        }
        self.send(button(to, false));
    }

    pub fn drag_cells(&mut self, from: (i64, i64), to: (i64, i64)) {
        self.drag(self.place_of(from), self.place_of(to));
    }

    pub fn select(&mut self, from: (i64, i64), to: (i64, i64)) {
        self.click("Select");
        self.drag_cells(from, to);
    }

    pub fn open_file(&mut self, name: &str, text: &str) {
        self.computer.borrow_mut().files.insert(name.into(), text.into());
        self.computer.borrow_mut().pick = Some(name.into());
        self.press_with(Modifiers::COMMAND, Key::O);
    }

    /// Whether the window may close.
    pub fn close_window(&mut self) -> bool {
        self.window.clear();
        let viewport = self.harness.input_mut().viewports.entry(ViewportId::ROOT).or_default();
        viewport.events.push(ViewportEvent::Close);
        self.settle();
        !self.window.contains(&ViewportCommand::CancelClose)
    }

    pub fn client(&self) -> Ref<'_, Client> {
        Ref::map(self.app.borrow(), |app| app.as_ref().unwrap().client())
    }

    pub fn camera(&self) -> Camera {
        self.client().view.camera.clone()
    }

    pub fn place_of(&self, (x, y): (i64, i64)) -> Pos2 {
        let [x, y] = self.camera().position(&Point::new(x, y));
        self.control("Cells").rect().min + vec2(x as f32, y as f32)
    }

    /// The colour of the picture, so many cells right of and below the middle of a cell.
    pub fn colour_near(&self, (x, y): (i64, i64), offset: f64) -> [u8; 3] {
        let client = self.client();
        let frame = client.frame().unwrap();
        let [x, y] =
            frame.camera.position(&Point::new(x, y)).map(|at| (at + offset * frame.camera.scale()) as usize);
        frame.pixels[4 * (y * frame.camera.width as usize + x)..][..3].try_into().unwrap()
    }

    pub fn words(&self) -> Vec<String> {
        let nodes = self.harness.query_all(By::new().predicate(|_| true));
        nodes.flat_map(|node| [node.accesskit_node().label(), node.value()]).flatten().collect()
    }

    pub fn sees(&self, text: &str) -> bool {
        self.words().iter().any(|words| words.contains(text))
    }

    #[track_caller]
    pub fn expect(&self, text: &str) {
        assert!(self.sees(text), "{text:?} is not among {:?}", self.words());
    }

    /// The generation and the population, as the bottom bar shows them.
    pub fn figures(&self) -> (u64, u64) {
        let shown: Vec<_> = self
            .harness
            .query_all_by_role(Role::Status)
            .flat_map(|node| node.accesskit_node().label())
            .collect();
        let read =
            |name: &str| shown.iter().find_map(|text| text.strip_prefix(name)?.replace(',', "").parse().ok());
        read("Generation ")
            .zip(read("Population "))
            .unwrap_or_else(|| panic!("no figures in {:?}", self.words()))
    }

    pub fn rule(&self) -> String {
        format!("{}{}", self.client().properties().rule, self.client().properties().space)
    }

    /// The cells, as Copy gives them, without the header.
    pub fn copied(&mut self) -> String {
        self.send(Event::Copy);
        let clipboard = &self.computer.borrow().clipboard;
        clipboard
            .lines()
            .filter(|line| !line.starts_with(['#', 'x']))
            .take_while(|line| !line.starts_with('@'))
            .collect()
    }

    pub fn file(&self, path: &str) -> Vec<u8> {
        let files = &self.computer.borrow().files;
        files.get(&PathBuf::from(path)).unwrap_or_else(|| panic!("no {path} in {:?}", files.keys())).clone()
    }
}

pub fn button(pos: Pos2, pressed: bool) -> Event {
    Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE }
}

pub fn key(modifiers: Modifiers, key: Key) -> Event {
    Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers }
}

pub const BLINKER: [(i64, i64); 3] = [(-1, 0), (0, 0), (1, 0)];
pub const GLIDER: &str = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!";
