//! What each action does, and when it can be done.

use egui::Ui;
use lifelab_core::{
    Lattice,
    format::Turn,
    pattern::{Amount, Fill},
    render::Look,
};
use lifelab_session::{Command, Properties, Setting, Source, Target};

use super::{Dialog, FileKind, Lab, Leaving, Screen};
use crate::{
    Request,
    action::Action::{self, *},
    keys, theme,
    widgets::Button,
};

impl Lab {
    pub fn can(&self, action: Action) -> bool {
        let (status, frame) = (self.doc.client.status(), self.doc.client.frame());
        let (has_selection, is_floating) =
            (self.doc.selection.is_some(), self.doc.client.floating().is_some());
        match action {
            Home | New | Random | Open | OpenClipboard | Experiments | Check | Help => true,
            Drawings => !self.recovery.drawings.is_empty(),
            _ if self.window.screen == Screen::Start => false,
            Share => self.platform.site().is_some(),
            Undo => status.can_undo,
            Redo => status.can_redo,
            Cut | Clear | ClearOutside | Deselect | Action::Fill | Lift | FitSelection => has_selection,
            Rotate | RotateBack | FlipAcross | FlipDown => has_selection || is_floating,
            PutDown | CancelPaste => is_floating,
            Play => !self.doc.is_busy(),
            Stop => self.doc.is_busy(),
            StepBack => frame.is_some_and(|frame| frame.generation > status.timeline.first),
            Reset => frame.is_some_and(|frame| frame.generation > status.timeline.start),
            _ => true,
        }
    }

    /// Whether an action that switches something has switched it on.
    pub fn is_on(&self, action: Action) -> Option<bool> {
        let style = &self.doc.client.view.style;
        Some(match action {
            Use(tool) => self.window.tool == tool,
            Show(panel) => self.window.panel == Some(panel),
            Follow => self.doc.client.status().is_following,
            GridLines => style.grid_lines.unwrap_or(style.look != Look::Dots),
            Counts => style.counts,
            _ => return None,
        })
    }

    pub fn act(&mut self, action: Action) {
        if !self.can(action) {
            return;
        }
        let (area, is_on) = (self.doc.selection.clone(), self.is_on(action) == Some(true));
        let (pace, at) = (self.doc.client.status().pace, self.doc.float_at.clone());
        let turn_degrees = match self.doc.client.properties().rule.lattice() {
            Lattice::Square => 90,
            Lattice::Hexagonal => 60,
            Lattice::Triangular => 180,
        };
        let middle = [self.doc.camera().width, self.doc.camera().height].map(|side| f64::from(side) / 2.0);
        match action {
            Home => {
                self.window.screen = Screen::Start;
                self.platform.request(Request::ListCopies);
            }
            Drawings => self.ask(Dialog::Drawings),
            New if self.window.screen == Screen::Start => self.open(Source::Empty),
            New => {
                let Properties { rule, space, .. } = self.doc.client.properties();
                self.leave(Leaving::Open(Source::Empty, Setting::rule(format!("{rule}{space}"))));
            }
            Random => self.ask(Dialog::Random),
            Open => self.platform.request(Request::PickFile),
            OpenClipboard | Paste => self.platform.request(Request::ReadClipboard { opens: action != Paste }),
            Save => self.ask(Dialog::Save(FileKind::Pattern, None)),
            ExportPicture => self.ask(Dialog::Save(FileKind::Picture, None)),
            ExportAnimation => self.ask(Dialog::Save(FileKind::Animation, None)),
            Share => self.doc.send(Command::Share),
            Experiments => self.show_experiments(false),
            Check => self.show_experiments(true),

            Undo => self.doc.send(Command::Undo),
            Redo => self.doc.send(Command::Redo),
            Cut => self.doc.send(Command::Cut(area)),
            Copy => self.doc.send(Command::Copy(area)),
            CopyForForum => self.doc.send(Command::CopyForForum(area)),
            Clear => self.doc.send(Command::Clear(area)),
            ClearOutside => area.into_iter().for_each(|area| self.doc.send(Command::ClearOutside(area))),
            SelectAll => self.doc.selection = self.doc.client.frame().and_then(|frame| frame.bounds.clone()),
            Deselect => self.doc.selection = None,
            Action::Fill => {
                let percent = format!("{}%", self.settings.selection_percent.min(100));
                let amount = Amount::Density(percent.parse().expect("a whole percentage is a density"));
                let fill = Fill { amount, seed: self.platform.seed() };
                area.into_iter().for_each(|area| self.doc.send(Command::Fill(area, fill)));
            }
            Lift => self.lift(),
            Rotate => self.turn(Turn::Rotate(turn_degrees)),
            RotateBack => self.turn(Turn::Rotate(-turn_degrees)),
            FlipAcross => self.turn(Turn::FlipLeftRight),
            FlipDown => self.turn(Turn::FlipTopBottom),
            PutDown => self.doc.send(Command::Place { at, stays_afloat: self.doc.is_stamp }),
            CancelPaste => self.doc.send(Command::CancelPaste),
            RestoreLeftOut => self.doc.send(Command::RestoreLeftOut),
            DiscardLeftOut => self.doc.send(Command::DiscardLeftOut),
            Use(tool) => {
                self.window.tool = tool;
                self.act(CancelPaste);
            }

            Play => self.doc.send(Command::Play),
            RunWithNoEnd => {
                self.doc.run_length.clear();
                self.doc.send(Command::RunLength(None));
                self.act(Play);
            }
            Stop => self.doc.send(Command::Stop),
            Step => self.doc.send(Command::Step(1u8.into())),
            BigStep => self.doc.send(Command::Step(pace.step())),
            StepBack => self.doc.send(Command::StepBack(1u8.into())),
            Reset => self.doc.send(Command::Reset),
            Finish => self.doc.send(Command::Finish),
            GoTo => self.ask(Dialog::GoTo),
            SkipToEnd => self.doc.send(Command::SkipToEnd),
            Faster => self.doc.send(Command::Pace(pace.faster())),
            Slower => self.doc.send(Command::Pace(pace.slower())),
            Identify => self.doc.send(Command::Identify(area)),

            ZoomIn => self.doc.zoom(middle, 2.0),
            ZoomOut => self.doc.zoom(middle, 0.5),
            Scale(pixels) => self.doc.move_camera(|camera| camera.set_scale(pixels.into())),
            Fit => self.doc.send(Command::Fit(None)),
            FitSelection => self.doc.send(Command::Fit(area)),
            Follow if is_on => self.doc.send(Command::Follow(None)),
            Follow => {
                // The ship will fly out of its selection.
                let target = self.doc.selection.take().map_or(Target::Everything, Target::ShipIn);
                self.doc.send(Command::Follow(Some(target)));
            }
            GridLines => {
                let style = &mut self.doc.client.view.style;
                style.grid_lines = (is_on == (style.look != Look::Dots)).then_some(!is_on);
                self.settings.grid_lines = style.grid_lines;
            }
            Counts => {
                self.settings.counts = !is_on;
                self.doc.client.view.style.counts = !is_on;
            }
            Show(panel) => self.window.panel = (!is_on).then_some(panel),
            Help => self.ask(Dialog::Help),
        }
        self.ctx.request_repaint();
    }

    pub fn buttons(&mut self, ui: &mut Ui, actions: &[Action]) {
        actions.iter().for_each(|&action| self.button(ui, action, |button| button));
    }

    /// The button of an action, with its tooltip. `style` may change how it looks.
    pub fn button(&mut self, ui: &mut Ui, action: Action, style: impl FnOnce(Button) -> Button) {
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
    }

    fn lift(&mut self) {
        if let Some(area) = self.doc.selection.clone() {
            self.doc.float_at = area.corner.offset(&area.width / 2u8, &area.height / 2u8);
            self.doc.float(Command::Lift(area), false);
        }
    }

    fn turn(&mut self, turn: Turn) {
        if self.doc.client.floating().is_none() {
            self.lift();
        }
        self.doc.send(Command::TurnPaste(turn));
    }
}
