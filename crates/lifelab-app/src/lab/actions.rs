//! What each action does, and when it can be done.

use egui::{Response, Ui};
use lifelab_core::{
    BigUint, Lattice, Rect, Rule,
    format::Turn,
    pattern::{Amount, Fill},
    start::Edges,
};
use lifelab_session::{Command, Setting, Source, Target};

use super::{Lab, Leaving, Screen};
use crate::{
    Request,
    action::Action::{self, *},
    dialogs::{Dialog, FileKind, RandomForm, SaveForm},
    keys, theme,
    widgets::Button,
};

impl Lab {
    pub fn can(&self, action: Action) -> bool {
        let (status, frame) = (self.client.status(), self.client.frame());
        let (has_selection, is_floating) = (self.selection.is_some(), self.client.floating().is_some());
        match action {
            Home | New | Random | Open | OpenClipboard | Help => true,
            Drawings => !self.left.drawings.is_empty(),
            _ if self.screen == Screen::Start => false,
            Share => self.platform.site().is_some(),
            Undo => status.can_undo,
            Redo => status.can_redo,
            Cut | Clear | ClearOutside | Deselect | Action::Fill | Lift | FitSelection => has_selection,
            Rotate | RotateBack | FlipAcross | FlipDown => has_selection || is_floating,
            PutDown | CancelPaste => is_floating,
            Play => !self.is_busy(),
            Stop => self.is_busy(),
            StepBack => frame.is_some_and(|frame| frame.generation > status.timeline.first),
            Reset => frame.is_some_and(|frame| frame.generation > status.timeline.start),
            _ => true,
        }
    }

    /// Whether an action that switches something has switched it on.
    pub fn is_on(&self, action: Action) -> Option<bool> {
        let style = &self.client.view.style;
        Some(match action {
            Use(tool) => self.tool == tool,
            Show(panel) => self.panel == Some(panel),
            Follow => self.client.status().is_following,
            GridLines => style.grid_lines.unwrap_or(true),
            Counts => style.counts,
            _ => return None,
        })
    }

    pub fn act(&mut self, action: Action) {
        if !self.can(action) {
            return;
        }
        let (area, is_on) = (self.selection.clone(), self.is_on(action) == Some(true));
        let turn_degrees = match self.client.subject().rule.lattice() {
            Lattice::Square => 90,
            Lattice::Hexagonal => 60,
            Lattice::Triangular => 180,
        };
        let middle = [self.camera().width, self.camera().height].map(|side| f64::from(side) / 2.0);
        match action {
            Home => {
                self.screen = Screen::Start;
                self.platform.request(Request::ListLeft);
            }
            Drawings => self.dialog = Some(Dialog::Drawings),
            New if self.screen == Screen::Start => self.open(Source::Empty),
            New => self.leave(Leaving::Open(Source::Empty, self.same_setting())),
            Random => self.dialog = Some(Dialog::Random(RandomForm::new(self))),
            Open => self.platform.request(Request::PickFile),
            OpenClipboard | Paste => {
                self.opens_clipboard = action == OpenClipboard;
                self.platform.request(Request::ReadClipboard);
            }
            Save => self.dialog = Some(Dialog::Save(SaveForm::new(self, FileKind::Pattern, None))),
            ExportPicture => self.dialog = Some(Dialog::Save(SaveForm::new(self, FileKind::Picture, None))),
            ExportAnimation => {
                self.dialog = Some(Dialog::Save(SaveForm::new(self, FileKind::Animation, None)))
            }
            Share => self.send(Command::Share),

            Undo => self.send(Command::Undo),
            Redo => self.send(Command::Redo),
            Cut => self.send(Command::Cut(area)),
            Copy => self.send(Command::Copy(area)),
            CopyForForum => self.send(Command::CopyForForum(area)),
            Clear => self.send(Command::Clear(area)),
            ClearOutside => self.with_selection(Command::ClearOutside),
            SelectAll => self.selection = self.client.frame().and_then(|frame| frame.bounds.clone()),
            Deselect => self.selection = None,
            Action::Fill => {
                let percent = format!("{}%", self.settings.selection_percent.min(100));
                let amount = Amount::Density(percent.parse().expect("a whole percentage is a density"));
                let fill = Fill { amount, seed: self.platform.seed() };
                self.with_selection(|area| Command::Fill(area, fill));
            }
            Lift => self.lift(),
            Rotate => self.turn(Turn::Rotate(turn_degrees)),
            RotateBack => self.turn(Turn::Rotate(-turn_degrees)),
            FlipAcross => self.turn(Turn::FlipLeftRight),
            FlipDown => self.turn(Turn::FlipTopBottom),
            PutDown => self.send(Command::Place { at: self.float_at.clone(), stays_afloat: self.is_stamp }),
            CancelPaste => self.send(Command::CancelPaste),
            Use(tool) => {
                self.tool = tool;
                self.act(CancelPaste);
            }

            Play => self.send(Command::Play),
            Stop => self.send(Command::Stop),
            Step => self.send(Command::Step(BigUint::from(1u8))),
            Stride => self.send(Command::Step(self.pace.step())),
            StepBack => self.send(Command::StepBack(BigUint::from(1u8))),
            Reset => self.send(Command::Reset),
            Finish => self.send(Command::Finish),
            GoTo => self.dialog = Some(Dialog::GoTo(String::new())),
            SkipToEnd => self.send(Command::SkipToEnd),
            Faster => self.send(Command::Pace(self.pace.faster())),
            Slower => self.send(Command::Pace(self.pace.slower())),
            Identify => self.send(Command::Identify(area)),

            ZoomIn => self.steer(|camera| camera.zoom_about(middle, 2.0)),
            ZoomOut => self.steer(|camera| camera.zoom_about(middle, 0.5)),
            Scale(pixels) => self.steer(|camera| camera.set_scale(pixels.into())),
            Fit => self.send(Command::Fit(None)),
            FitSelection => self.send(Command::Fit(area)),
            Follow if is_on => self.send(Command::Follow(None)),
            Follow => {
                // The ship will fly out of its selection.
                let target = self.selection.take().map_or(Target::Everything, Target::ShipIn);
                self.send(Command::Follow(Some(target)));
            }
            GridLines => {
                self.settings.grid_lines = is_on.then_some(false);
                self.client.view.style.grid_lines = self.settings.grid_lines;
            }
            Counts => {
                self.settings.counts = !is_on;
                self.client.view.style.counts = !is_on;
            }
            Show(panel) => self.panel = (!is_on).then_some(panel),
            Help => self.dialog = Some(Dialog::Help),
        }
        self.ctx.request_repaint();
    }

    /// The button of an action, with its tooltip. `style` may change how it looks.
    pub fn button(
        &mut self,
        ui: &mut Ui,
        action: Action,
        style: impl FnOnce(Button<'static>) -> Button<'static>,
    ) -> Response {
        let button = style(Button::new(action.label()).icon(action.icon()).on(self.is_on(action)));
        let response = ui.add_enabled(self.can(action), button).on_hover_ui(|ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.horizontal(|ui| {
                ui.label(theme::strong(action.label(), 13.5));
                ui.label(theme::muted(keys::name(ui.ctx(), action)));
            });
            ui.label(theme::muted(action.hint()));
        });
        if response.clicked() {
            self.act(action);
        }
        response
    }

    /// A rule as the session is told it.
    pub fn rule_text(rule: &Rule) -> String {
        rule.file_text().map_or_else(|| rule.to_string(), str::to_owned)
    }

    /// The world's rule and grid, for another world.
    fn same_setting(&self) -> Setting {
        let (rule, space) = (&self.client.subject().rule, &self.client.subject().space);
        match rule.file_text() {
            Some(text) => {
                let edges = space.size().map(|_| Edges::of(space));
                Setting { rule: Some(text.to_owned()), size: space.size(), edges }
            }
            None => Setting { rule: Some(format!("{rule}{space}")), ..Setting::default() },
        }
    }

    fn with_selection(&mut self, command: impl FnOnce(Rect) -> Command) {
        if let Some(area) = self.selection.clone() {
            self.send(command(area));
        }
    }

    fn lift(&mut self) {
        if let Some(area) = self.selection.clone() {
            self.float_at = area.corner.offset(&area.width / 2u8, &area.height / 2u8);
            self.float(Command::Lift(area), false);
        }
    }

    fn turn(&mut self, turn: Turn) {
        if self.client.floating().is_none() {
            self.lift();
        }
        self.send(Command::TurnPaste(turn));
    }
}
