//! The key of each action. They follow Golly, except that Tab moves between controls.

use egui::{Context, Key, KeyboardShortcut, Modifiers};

use crate::action::{
    Action::{self, *},
    Panel, Tool,
};

#[derive(Clone, Copy)]
pub enum Keys {
    /// A character, wherever the keyboard has it.
    Typed(&'static str),
    Pressed(Modifiers, Key),
}

use Keys::{Pressed, Typed};

const PLAIN: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const COMMAND: Modifiers = Modifiers::COMMAND;
const COMMAND_SHIFT: Modifiers = COMMAND.plus(SHIFT);

/// A key does the first of its actions that can be done, and an action is listed with the first of its keys.
pub const BINDINGS: &[(Action, &[Keys])] = &[
    (PutDown, &[Pressed(PLAIN, Key::Enter)]),
    (CancelPaste, &[Pressed(PLAIN, Key::Escape)]),
    (Stop, &[Pressed(PLAIN, Key::Enter), Pressed(PLAIN, Key::Escape)]),
    (Play, &[Pressed(PLAIN, Key::Enter)]),
    (Deselect, &[Pressed(PLAIN, Key::Escape), Pressed(COMMAND, Key::K), Typed("k")]),
    (Step, &[Pressed(PLAIN, Key::Space)]),
    (StepBack, &[Pressed(SHIFT, Key::Space)]),
    (BigStep, &[Typed("n")]),
    (Reset, &[Pressed(COMMAND, Key::R)]),
    (GoTo, &[Typed("g")]),
    (SkipToEnd, &[Pressed(PLAIN, Key::End)]),
    (Faster, &[Typed("+"), Typed("=")]),
    (Slower, &[Typed("-"), Typed("_")]),
    (ZoomIn, &[Typed("]")]),
    (ZoomOut, &[Typed("[")]),
    (Scale(1), &[Typed("1")]),
    (Scale(2), &[Typed("2")]),
    (Scale(4), &[Typed("4")]),
    (Scale(8), &[Typed("8")]),
    (Scale(16), &[Typed("6")]),
    (Fit, &[Typed("f")]),
    (FitSelection, &[Typed("F")]),
    (Follow, &[Typed("t")]),
    (GridLines, &[Typed("l")]),
    (Counts, &[Typed("c")]),
    (Show(Panel::Rule), &[Typed("r")]),
    (Show(Panel::Details), &[Typed("i")]),
    (Identify, &[Typed("I")]),
    (Use(Tool::Draw), &[Typed("d"), Pressed(PLAIN, Key::F2)]),
    (Use(Tool::Erase), &[Typed("e")]),
    (Use(Tool::Select), &[Typed("s"), Pressed(PLAIN, Key::F4)]),
    (Use(Tool::Pan), &[Typed("p"), Pressed(PLAIN, Key::F5)]),
    (Rotate, &[Typed(">")]),
    (RotateBack, &[Typed("<")]),
    (FlipAcross, &[Typed("x")]),
    (FlipDown, &[Typed("y")]),
    (Undo, &[Pressed(COMMAND, Key::Z), Typed("z")]),
    (Redo, &[Pressed(COMMAND_SHIFT, Key::Z), Pressed(COMMAND, Key::Y), Typed("Z")]),
    (SelectAll, &[Pressed(COMMAND, Key::A), Typed("a")]),
    (Paste, &[Typed("v")]),
    (Clear, &[Pressed(PLAIN, Key::Delete), Pressed(PLAIN, Key::Backspace)]),
    (ClearOutside, &[Pressed(SHIFT, Key::Delete)]),
    (Fill, &[Pressed(COMMAND, Key::Num5)]),
    (New, &[Pressed(COMMAND, Key::N)]),
    (Open, &[Pressed(COMMAND, Key::O)]),
    (OpenClipboard, &[Pressed(COMMAND_SHIFT, Key::O)]),
    (Save, &[Pressed(COMMAND, Key::S)]),
    (Help, &[Typed("?"), Pressed(PLAIN, Key::F1)]),
];

/// The system turns these keys into events of their own, so they are only for show.
const CLIPBOARD: [(Action, Key); 3] = [(Cut, Key::X), (Copy, Key::C), (Paste, Key::V)];

/// The key of an action as it is written in menus, or nothing.
pub fn name(ctx: &Context, action: Action) -> String {
    let clipboard = CLIPBOARD.into_iter().map(|(action, key)| (action, Pressed(COMMAND, key)));
    let mut first_keys = clipboard.chain(BINDINGS.iter().map(|&(action, keys)| (action, keys[0])));
    match first_keys.find(|&(bound, _)| bound == action) {
        Some((_, Typed(text))) if text.starts_with(char::is_uppercase) => format!("Shift+{text}"),
        Some((_, Typed(text))) => text.to_uppercase(),
        Some((_, Pressed(modifiers, key))) => ctx.format_shortcut(&KeyboardShortcut::new(modifiers, key)),
        None => String::new(),
    }
}
