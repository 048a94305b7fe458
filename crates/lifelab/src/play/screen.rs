//! Taking the terminal over, and giving it back however the viewer ends.

use std::{io, mem::ManuallyDrop, panic, process, sync::mpsc::Sender, thread};

use ratatui::{
    DefaultTerminal,
    crossterm::{cursor, event, execute},
};

/// What the viewer wakes for.
pub enum Input {
    Terminal(event::Event),
    Session,
    /// A signal has come or the terminal has gone, and this is the exit status.
    End(u8),
}

/// The terminal in raw mode and on its second screen, until this is dropped.
///
/// Ratatui's own clean-up is left out, since it panics if the terminal has gone.
pub struct Screen(pub ManuallyDrop<DefaultTerminal>);

impl Screen {
    /// Also sends keys, changes of size and signals to `inputs`.
    pub fn take(inputs: &Sender<Input>) -> io::Result<Self> {
        #[cfg(unix)]
        {
            use crate::interrupt::signals::{SIGQUIT, heeded, record};
            let mut signals = signal_hook::iterator::Signals::new(heeded().iter().chain(&[SIGQUIT]))?;
            let inputs = inputs.clone();
            thread::spawn(move || {
                signals.forever().try_for_each(|signal| {
                    record(signal);
                    inputs.send(Input::End(128 + signal as u8))
                })
            });
        }
        // A panic on any thread ends the viewer, which would otherwise draw over its message.
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            restore();
            report(panic);
            process::exit(101);
        }));
        let screen = Self(ManuallyDrop::new(ratatui::try_init().inspect_err(|_| restore())?));
        let inputs = inputs.clone();
        thread::spawn(move || {
            while event::read().is_ok_and(|event| inputs.send(Input::Terminal(event)).is_ok()) {}
            inputs.send(Input::End(1))
        });
        Ok(screen)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore();
    }
}

/// If the terminal has gone, there is nothing to restore and nowhere to say so.
fn restore() {
    let _ = ratatui::try_restore();
    let _ = execute!(io::stdout(), cursor::Show);
}
