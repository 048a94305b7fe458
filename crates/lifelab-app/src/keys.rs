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
pub const BINDINGS: &[(Keys, Action)] = &[
    (Pressed(PLAIN, Key::Enter), PutDown),
    (Pressed(PLAIN, Key::Enter), Stop),
    (Pressed(PLAIN, Key::Enter), Play),
    (Pressed(PLAIN, Key::Escape), CancelPaste),
    (Pressed(PLAIN, Key::Escape), Stop),
    (Pressed(PLAIN, Key::Escape), Deselect),
    (Pressed(PLAIN, Key::Space), Step),
    (Pressed(SHIFT, Key::Space), StepBack),
    (Typed("n"), Stride),
    (Pressed(COMMAND, Key::R), Reset),
    (Typed("g"), GoTo),
    (Pressed(PLAIN, Key::End), SkipToEnd),
    (Typed("+"), Faster),
    (Typed("="), Faster),
    (Typed("-"), Slower),
    (Typed("_"), Slower),
    (Typed("]"), ZoomIn),
    (Typed("["), ZoomOut),
    (Typed("1"), Scale(1)),
    (Typed("2"), Scale(2)),
    (Typed("4"), Scale(4)),
    (Typed("8"), Scale(8)),
    (Typed("6"), Scale(16)),
    (Typed("f"), Fit),
    (Typed("F"), FitSelection),
    (Typed("t"), Follow),
    (Typed("l"), GridLines),
    (Typed("c"), Counts),
    (Typed("r"), Show(Panel::Rule)),
    (Typed("i"), Show(Panel::Details)),
    (Typed("I"), Identify),
    (Typed("d"), Use(Tool::Draw)),
    (Typed("e"), Use(Tool::Erase)),
    (Typed("s"), Use(Tool::Select)),
    (Typed("p"), Use(Tool::Pan)),
    (Pressed(PLAIN, Key::F2), Use(Tool::Draw)),
    (Pressed(PLAIN, Key::F4), Use(Tool::Select)),
    (Pressed(PLAIN, Key::F5), Use(Tool::Pan)),
    (Typed(">"), Rotate),
    (Typed("<"), RotateBack),
    (Typed("x"), FlipAcross),
    (Typed("y"), FlipDown),
    (Pressed(COMMAND, Key::Z), Undo),
    (Pressed(COMMAND_SHIFT, Key::Z), Redo),
    (Pressed(COMMAND, Key::Y), Redo),
    (Typed("z"), Undo),
    (Typed("Z"), Redo),
    (Pressed(COMMAND, Key::A), SelectAll),
    (Typed("a"), SelectAll),
    (Pressed(COMMAND, Key::K), Deselect),
    (Typed("k"), Deselect),
    (Typed("v"), Paste),
    (Pressed(PLAIN, Key::Delete), Clear),
    (Pressed(PLAIN, Key::Backspace), Clear),
    (Pressed(SHIFT, Key::Delete), ClearOutside),
    (Pressed(COMMAND, Key::Num5), Fill),
    (Pressed(COMMAND, Key::N), New),
    (Pressed(COMMAND, Key::O), Open),
    (Pressed(COMMAND_SHIFT, Key::O), OpenClipboard),
    (Pressed(COMMAND, Key::S), Save),
    (Typed("?"), Help),
    (Pressed(PLAIN, Key::F1), Help),
];

/// The system turns these keys into events of their own, so they are only for show.
const CLIPBOARD: [(Keys, Action); 3] =
    [(Pressed(COMMAND, Key::X), Cut), (Pressed(COMMAND, Key::C), Copy), (Pressed(COMMAND, Key::V), Paste)];

/// The key of an action as it is written in menus, or nothing.
pub fn name(ctx: &Context, action: Action) -> String {
    match CLIPBOARD.iter().chain(BINDINGS).find(|(_, bound)| *bound == action) {
        Some((Typed(text), _)) if text.starts_with(char::is_uppercase) => format!("Shift+{text}"),
        Some((Typed(text), _)) => text.to_uppercase(),
        Some((Pressed(modifiers, key), _)) => ctx.format_shortcut(&KeyboardShortcut::new(*modifiers, *key)),
        None => String::new(),
    }
}
