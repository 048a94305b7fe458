//! The terminal viewer: its keys, and the lines around the picture.

use std::{iter, sync::mpsc, thread, time::Duration};

use crossterm::{
    event::{self, KeyCode, KeyEvent, KeyEventKind, KeyModifiers},
    style::Stylize,
};
use lifelab_core::{
    format::harmless,
    render::{Look, Style},
};
use lifelab_session::{
    Activity, Client, Command, Config, Event, Pace, Properties, Question, Response, Target, ThreadLink,
    figure, summary,
};

use super::{
    drawing::{HEADING_ROWS, Pen},
    half_blocks,
    screen::{Input, Screen},
};
use crate::{
    Failure, failure, terminal,
    wording::{self, counted},
};

/// A narrow terminal cuts off the end, so the way out comes first.
const HINTS: &str = "Q quit  ? keys  Enter play/stop  Space step  D draw  + - speed  [ ] zoom  arrows pan";
const DRAWING_HINTS: &str = "D stop drawing  Space toggle  arrows move  U undo  Enter play/stop  Q quit";

const KEYS: [(&str, &str); 16] = [
    ("Enter", "play or stop"),
    ("Space", "one generation forward"),
    ("Backspace", "one generation back"),
    ("Click", "toggle a cell; drag to draw"),
    ("D", "draw with the keys: the arrows move, and Space toggles"),
    ("U", "undo"),
    ("+  -", "faster, slower"),
    ("M", "full speed"),
    ("E", "skip to the end"),
    ("R", "back to the start"),
    ("]  [", "zoom in, zoom out"),
    ("Arrows", "pan"),
    ("F", "fit the pattern in the view"),
    ("C", "follow the pattern, or stop following"),
    ("?", "show or hide these keys"),
    ("Q, Esc", "quit"),
];

/// Terminals are slow to take a whole picture.
const MIN_FRAME_TIME: Duration = Duration::from_millis(16);

struct Viewer {
    client: Client,
    /// The last warning or error, until the next key.
    message: Option<String>,
    is_open: bool,
    /// A question about the file, and the index of the marked answer.
    question: Option<(Box<Question>, usize)>,
    shows_keys: bool,
    fits: u64,
    pen: Pen,
}

/// Sends `commands` to a new session, and shows it until the user leaves. Then prints where the run ended.
pub fn run(commands: Vec<Command>, look: Look, config: Config) -> Result<(), Failure> {
    let (sender, inputs) = mpsc::channel();
    let mut screen = Screen::take(&sender)?;
    let link = ThreadLink::spawn(config, move || drop(sender.send(Input::Session)))?;
    let style = Style { look, grid_lines: Some(false), title: Some(String::new()), ..Style::default() };
    let client = Client::new(link, 0, 0, style);
    let (message, question) = (None, None);
    let mut viewer =
        Viewer { client, message, is_open: false, question, shows_keys: false, fits: 0, pen: Pen::default() };
    screen.draw(|width, height| viewer.rows(width, height))?;
    commands.into_iter().for_each(|command| _ = viewer.client.send(command));

    let status = loop {
        viewer.client.sync_view();
        let mut all = iter::once(inputs.recv().unwrap_or(Input::End(1))).chain(inputs.try_iter());
        let take = |input| match input {
            Input::End(status) => Some(status),
            Input::Terminal(event::Event::Key(key)) if key.kind != KeyEventKind::Release => viewer.press(key),
            Input::Terminal(event::Event::Mouse(mouse)) if viewer.is_open && viewer.question.is_none() => {
                let refusal = viewer.pen.point(mouse, &mut viewer.client);
                viewer.message = refusal.map(str::to_owned).or(viewer.message.take());
                None
            }
            _ => None,
        };
        if let Some(status) = all.find_map(take) {
            break status;
        }
        if viewer.listen()? {
            screen.draw(|width, height| viewer.rows(width, height))?;
            thread::sleep(MIN_FRAME_TIME);
        }
    };
    drop(screen);
    // The drawing is saved even if the terminal has gone.
    let (report, saved) = (viewer.report(), viewer.pen.save(&mut viewer.client, &inputs));
    terminal::print(&report)?;
    terminal::print(&saved?)?;
    if status == 0 { Ok(()) } else { Err(Failure::silent(status)) }
}

impl Viewer {
    /// Returns the exit status if this is the end.
    fn press(&mut self, KeyEvent { code, modifiers, .. }: KeyEvent) -> Option<u8> {
        let status = self.client.status().clone();
        let code = code.as_char().map_or(code, |key| KeyCode::Char(key.to_ascii_lowercase()));
        let hid_keys = std::mem::take(&mut self.shows_keys);
        self.message = None;
        self.pen.lift(&mut self.client);
        let command = match code {
            KeyCode::Char('c') if modifiers.contains(KeyModifiers::CONTROL) => {
                // In raw mode the terminal sends the key, and no signal.
                #[cfg(unix)]
                crate::interrupt::signals::record(crate::interrupt::signals::SIGINT);
                return Some(failure::INTERRUPTED);
            }
            KeyCode::Esc | KeyCode::Char('?') if hid_keys => return None,
            KeyCode::Esc | KeyCode::Char('q') => return Some(0),
            _ if self.question.is_some() => self.answer(code)?,
            _ if self.pen.press(code, &mut self.client) => return None,
            KeyCode::Char('d') => {
                self.pen.switch_cursor(&mut self.client);
                self.snap_zoom(f64::INFINITY);
                return None;
            }
            KeyCode::Char('u') => Command::Undo,
            KeyCode::Enter if status.is_playing || status.activity.is_some() => Command::Stop,
            KeyCode::Enter => Command::Play,
            KeyCode::Char(' ') => Command::Step(1u8.into()),
            KeyCode::Backspace => Command::StepBack(1u8.into()),
            KeyCode::Char('+' | '=') => Command::Pace(status.pace.faster()),
            KeyCode::Char('-' | '_') => Command::Pace(status.pace.slower()),
            KeyCode::Char('m') => Command::Pace(Pace::Full),
            KeyCode::Char('e') => Command::SkipToEnd,
            KeyCode::Char('r') => Command::Reset,
            KeyCode::Char('f') => Command::Fit(None),
            KeyCode::Char('c') => Command::Follow((!status.is_following).then_some(Target::Everything)),
            _ => self.move_camera(code)?,
        };
        self.client.send(command);
        None
    }

    /// Moves the mark, or gives the command of the marked answer.
    fn answer(&mut self, key: KeyCode) -> Option<Command> {
        let (question, marked) = self.question.as_mut()?;
        let moved =
            marked.saturating_add_signed(isize::from(key == KeyCode::Down) - isize::from(key == KeyCode::Up));
        *marked = moved.min(question.choices.len().saturating_sub(1));
        let reading = question.choices.get(*marked).filter(|_| key == KeyCode::Enter)?.reading.clone();
        Some(self.question.take()?.0.answer(reading))
    }

    /// Pans or zooms, and returns what else that needs.
    fn move_camera(&mut self, key: KeyCode) -> Option<Command> {
        let camera = &mut self.client.view.camera;
        let (middle, stride) = ([camera.width, camera.height].map(|side| f64::from(side / 2)), 8.0);
        match key {
            KeyCode::Left => camera.pan([stride, 0.0]),
            KeyCode::Right => camera.pan([-stride, 0.0]),
            KeyCode::Up => camera.pan([0.0, stride]),
            KeyCode::Down => camera.pan([0.0, -stride]),
            KeyCode::Char(']') => camera.zoom_about(middle, 2.0),
            KeyCode::Char('[') => camera.zoom_about(middle, 0.5),
            _ => self.shows_keys = key == KeyCode::Char('?'),
        }
        self.snap_zoom(f64::INFINITY);
        let has_panned = matches!(key, KeyCode::Left | KeyCode::Right | KeyCode::Up | KeyCode::Down);
        has_panned.then_some(Command::Follow(None))
    }

    /// Pixels this large show it when cells are of uneven size or lie between them.
    fn snap_zoom(&mut self, most_pixels: f64) {
        let camera = &mut self.client.view.camera;
        if camera.zoom >= 0.0 {
            camera.set_scale(camera.scale().floor().min(most_pixels));
        } else {
            camera.zoom = camera.zoom.floor();
        }
        camera.fraction = [0.0; 2];
    }

    /// Takes in the session's events, and says whether the picture is ready to show. It fails if nothing can be opened.
    fn listen(&mut self) -> Result<bool, Failure> {
        for event in self.client.poll() {
            match event {
                Event::Result(_, Ok(Response::Question(question))) => self.question = Some((question, 0)),
                Event::Result(_, Ok(Response::Opened(others))) => {
                    self.is_open = true;
                    self.question =
                        others.filter(|it| it.load.readings.is_empty()).map(|question| (question, 0));
                }
                Event::Result(_, Err(cause)) if !self.is_open => return Err(Failure::new(cause)),
                Event::Result(_, Err(text))
                | Event::RunFailed(text)
                | Event::Notice(text)
                | Event::Stopped(text) => self.message = Some(text),
                _ => {}
            }
        }
        let fits = self.client.frame().map_or(0, |frame| frame.fits);
        if std::mem::replace(&mut self.fits, fits) == fits {
            return Ok(true);
        }
        let fitted = self.client.view.camera.clone();
        self.snap_zoom(if self.client.properties().space.size().is_some() { 4.0 } else { 2.0 });
        Ok(self.client.view.camera == fitted)
    }

    /// Two rows of heading, the picture with any banner over its foot, and a row of hints. And the cursor.
    fn rows(&mut self, width: usize, height: usize) -> (Vec<String>, Option<[u16; 2]>) {
        let (camera, height) =
            (&mut self.client.view.camera, height.saturating_sub(usize::from(HEADING_ROWS) + 1));
        // The middle lies between two rows of characters, so cells of an even size share no character.
        (camera.width, camera.height) = (width as u32, height as u32 / 2 * 4);
        let theme = self.client.view.style.look.theme(&self.client.properties().rule);
        let shown = self.client.frame().filter(|_| self.is_open);
        let mut picture = shown.map(|shown| half_blocks::rows(shown, &theme, width)).unwrap_or_default();

        let banner = self.banner();
        let banner = Vec::from_iter(banner.iter().flat_map(|line| textwrap::wrap(line, width)).take(height));
        picture.resize(height - banner.len(), String::new());
        let padding = |row: &str| " ".repeat(width.saturating_sub(textwrap::core::display_width(row)));
        picture.extend(banner.iter().map(|row| format!("{row}{}", padding(row)).reverse().to_string()));

        let cut = |text: &str| textwrap::wrap(text, width)[0].to_string();
        let heading = vec![cut(&self.heading()).bold().to_string(), cut(&self.figures())];
        let hints = if self.pen.cursor.is_some() { DRAWING_HINTS } else { HINTS };
        (
            [heading, picture, vec![cut(hints).dim().to_string()]].concat(),
            self.pen.place(&self.client.view.camera),
        )
    }

    fn banner(&self) -> Vec<String> {
        let verdict = self.client.status().verdict.as_ref().map(|verdict| &verdict.text);
        match (&self.question, self.message.as_ref().or(verdict)) {
            (Some((question, marked)), _) => listing(question, *marked),
            _ if self.shows_keys => KEYS.iter().map(|(key, action)| format!("{key:<11}{action}")).collect(),
            (_, text) => text.iter().flat_map(|text| text.lines()).map(harmless).collect(),
        }
    }

    /// `glider · B3/S23 (Life) · the infinite plane`.
    fn heading(&self) -> String {
        let Properties { rule, space, notes, seed } = self.client.properties();
        let setting = [wording::rule(rule), wording::grid(space)];
        let parts = notes.name.iter().cloned().chain(setting).chain(seed.map(|seed| format!("seed {seed}")));
        harmless(&Vec::from_iter(parts).join(" · "))
    }

    /// `Generation 12 · 5 cells · paused · 0.1 s a generation`.
    fn figures(&self) -> String {
        let (Some(frame), status) = (self.client.frame(), self.client.status()) else { return String::new() };
        let state = match status.activity {
            Some(Activity::SkippingToEnd) => "looking for the end",
            Some(_) => "working",
            None if status.is_playing => "playing",
            None => "paused",
        };
        let (generation, cells) = (figure(frame.generation.clone(), 15), counted(&frame.population, "cell"));
        format!("Generation {generation} · {cells} · {state} · {}", status.pace)
    }

    fn report(&self) -> String {
        let Some(frame) = self.client.frame().filter(|_| self.is_open) else { return String::new() };
        let verdict = self.client.status().verdict.as_ref();
        format!("{}\n{}\n", self.heading(), summary(&frame.population, &frame.generation, verdict))
    }
}

fn listing(question: &Question, marked: usize) -> Vec<String> {
    let choices = question.choices.iter().enumerate().map(|(index, choice)| {
        let summary = choice.preview.as_ref().map(|preview| format!(": {}", preview.summary));
        format!("{} {}{}", if index == marked { '>' } else { ' ' }, choice.label, summary.unwrap_or_default())
    });
    let heading = format!("{} Choose with the arrow keys and Enter.", question.text);
    iter::once(heading).chain(choices).map(|line| harmless(&line)).collect()
}
