//! Acting on the keys that are pressed.

use egui::{Event, Key, Popup};

use super::{Lab, Screen};
use crate::{
    action::Action,
    keys::{
        BINDINGS,
        Keys::{self, Pressed, Typed},
    },
};

impl Lab {
    /// Acts on the keys of this frame. `was_typing` is whether a field had the keyboard as the last one ended: egui
    /// takes it away before an Escape gets here. Only the keys that open and save then work.
    pub fn take_keys(&mut self, was_typing: bool) {
        let ctx = &self.ctx.clone();
        // Enter, Space and the arrows belong to a control that has been reached with Tab.
        let is_navigating = ctx.memory(|memory| memory.focused().is_some());
        for event in ctx.input(|input| input.events.clone()) {
            if self.is_asking() || Popup::is_any_open(ctx) {
                return;
            }
            match event {
                _ if was_typing && !matches!(event, Event::Key { key: Key::O | Key::S, .. }) => {}
                Event::Cut => self.act(Action::Cut),
                Event::Copy => self.act(Action::Copy),
                Event::Paste(text) => self.paste(text, self.window.screen == Screen::Start),
                Event::Text(text) => self.act_on(|keys| matches!(keys, Typed(typed) if typed == text)),
                Event::Key { key: Key::Enter, repeat: true, .. } => {}
                Event::Key { key, pressed: true, modifiers, .. } if modifiers.command || !is_navigating => {
                    let step = f64::from(self.doc.camera().width.min(self.doc.camera().height)) / 10.0;
                    let is_pressed = |keys| matches!(keys, Pressed(held, bound) if bound == key && modifiers.matches_exact(held));
                    match key {
                        Key::ArrowLeft => self.doc.pan([step, 0.0]),
                        Key::ArrowRight => self.doc.pan([-step, 0.0]),
                        Key::ArrowUp => self.doc.pan([0.0, step]),
                        Key::ArrowDown => self.doc.pan([0.0, -step]),
                        _ => self.act_on(is_pressed),
                    }
                }
                _ => {}
            }
        }
    }

    fn act_on(&mut self, is_meant: impl Fn(Keys) -> bool) {
        let meant = BINDINGS.iter().filter(|(_, keys)| keys.iter().any(|&keys| is_meant(keys)));
        if let Some(action) = meant.map(|&(action, _)| action).find(|&action| self.can(action)) {
            self.act(action);
            // Or the key that opens a dialog would also be typed into it. A field must still get its text.
            if self.is_asking() && !self.ctx.text_edit_focused() {
                self.ctx.input_mut(|input| input.events.clear());
            }
        }
    }
}
