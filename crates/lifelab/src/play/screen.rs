//! Taking the terminal over, and giving it back however the viewer ends.

use std::{
    io::{self, Write},
    panic, process,
    sync::mpsc::Sender,
    thread,
};

use crossterm::{
    cursor, event, execute, queue,
    style::{Print, ResetColor},
    terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen},
};

/// What the viewer wakes for.
pub enum Input {
    Terminal(event::Event),
    Session,
    /// A signal has come or the terminal has gone, and this is the exit status.
    End(u8),
}

/// The terminal in raw mode and on its second screen, until this is dropped.
pub struct Screen {
    size: (u16, u16),
    shown: Vec<String>,
}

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
        let screen = Self { size: (0, 0), shown: Vec::new() };
        terminal::enable_raw_mode()?;
        execute!(io::stdout(), EnterAlternateScreen, event::EnableMouseCapture, cursor::Hide)?;
        let inputs = inputs.clone();
        thread::spawn(move || {
            while event::read().is_ok_and(|event| inputs.send(Input::Terminal(event)).is_ok()) {}
            inputs.send(Input::End(1))
        });
        Ok(screen)
    }

    /// Shows the rows that `make` gives for the terminal's width and height. Only those that changed are sent.
    /// It also gives the column and row of the cursor, if that is to show.
    pub fn draw(
        &mut self,
        make: impl FnOnce(usize, usize) -> (Vec<String>, Option<[u16; 2]>),
    ) -> io::Result<()> {
        let size = terminal::size()?;
        if std::mem::replace(&mut self.size, size) != size {
            self.shown.clear();
        }
        let ((rows, place), mut bytes) = (make(size.0.into(), size.1.into()), Vec::new());
        for (y, row) in (0..size.1).zip(&rows).filter(|&(y, row)| self.shown.get(usize::from(y)) != Some(row))
        {
            queue!(bytes, cursor::MoveTo(0, y), Clear(ClearType::CurrentLine), Print(row), ResetColor)?;
        }
        match place {
            Some([column, row]) => queue!(bytes, cursor::MoveTo(column, row), cursor::Show)?,
            None => queue!(bytes, cursor::Hide)?,
        }
        self.shown = rows;
        io::stdout().write_all(&bytes)?;
        io::stdout().flush()
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore();
    }
}

/// If the terminal has gone, there is nothing to restore and nowhere to say so.
fn restore() {
    let _ = terminal::disable_raw_mode();
    let _ = execute!(io::stdout(), event::DisableMouseCapture, LeaveAlternateScreen, cursor::Show);
}
