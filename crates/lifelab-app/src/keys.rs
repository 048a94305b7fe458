//! The keyboard. It follows Golly, except that Tab moves between controls.

use egui::{Context, Event, Key, KeyboardShortcut, Modifiers, Popup, Vec2};

use crate::{
    action::Action::{self, *},
    lab::{Lab, Panel, Screen, Tool},
};

#[derive(Clone, Copy)]
enum Keys {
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
const BINDINGS: &[(Keys, Action)] = &[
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

const ARROWS: [(Key, Vec2); 4] = [
    (Key::ArrowLeft, Vec2::RIGHT),
    (Key::ArrowRight, Vec2::LEFT),
    (Key::ArrowUp, Vec2::DOWN),
    (Key::ArrowDown, Vec2::UP),
];

/// The key of an action as it is written in menus, or nothing.
pub fn name(ctx: &Context, action: Action) -> String {
    match CLIPBOARD.iter().chain(BINDINGS).find(|(_, bound)| *bound == action) {
        Some((Typed(text), _)) if text.starts_with(char::is_uppercase) => format!("Shift+{text}"),
        Some((Typed(text), _)) => text.to_uppercase(),
        Some((Pressed(modifiers, key), _)) => ctx.format_shortcut(&KeyboardShortcut::new(*modifiers, *key)),
        None => String::new(),
    }
}

/// Acts on the keys of this frame. `was_typing` is whether a field had the keyboard as the last one ended: egui
/// takes it away before an Escape gets here.
pub fn handle(ctx: &Context, lab: &mut Lab, was_typing: bool) {
    if was_typing || Popup::is_any_open(ctx) {
        return;
    }
    // Enter, Space and the arrows belong to a control that has been reached with Tab.
    let is_navigating = ctx.memory(|memory| memory.focused().is_some());
    for event in ctx.input(|input| input.events.clone()) {
        if lab.is_asking() {
            return;
        }
        match event {
            Event::Cut => lab.act(Cut),
            Event::Copy => lab.act(Copy),
            Event::Paste(text) => lab.paste(text, lab.screen == Screen::Start),
            Event::Text(text) => act_on(lab, |keys| matches!(keys, Typed(typed) if typed == text)),
            Event::Key { key: Key::Enter, repeat: true, .. } => {}
            Event::Key { key, pressed: true, modifiers, .. } if modifiers.command || !is_navigating => {
                if let Some((_, way)) = ARROWS.iter().find(|(arrow, _)| *arrow == key) {
                    let step = f64::from(lab.camera().width.min(lab.camera().height)) / 10.0;
                    lab.pan([way.x, way.y].map(|part| f64::from(part) * step));
                }
                act_on(
                    lab,
                    |keys| matches!(keys, Pressed(held, bound) if bound == key && modifiers.matches_exact(held)),
                );
            }
            _ => {}
        }
    }
}

fn act_on(lab: &mut Lab, is_meant: impl Fn(Keys) -> bool) {
    if let Some(&(_, action)) = BINDINGS.iter().find(|(keys, action)| is_meant(*keys) && lab.can(*action)) {
        lab.act(action);
        // Or the key that opens a dialog would also be typed into it.
        if lab.is_asking() {
            lab.ctx.input_mut(|input| input.events.clear());
        }
    }
}
