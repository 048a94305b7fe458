//! The app in a real window.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
    thread,
    time::Duration,
};

use crate::sandbox::{Ended, Sandbox, assert_has};

#[test]
fn a_window_that_cannot_be_opened_is_a_clear_error() {
    let sandbox = Sandbox::new();
    for arguments in ["", "play glider"] {
        let mut command = sandbox.command(arguments);
        let ended =
            Ended::from(command.env("DISPLAY", "no display").env_remove("WAYLAND_SOCKET").output().unwrap());
        assert_eq!(ended.status, 1, "{}", ended.stderr);
        assert_has(&ended.stderr, &["cannot open a window", "--terminal"]);
    }
}

/// A process that is killed when the test ends, however it does.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

struct Screen {
    display: String,
    sandbox: Sandbox,
    _server: Running,
}

impl Screen {
    fn new() -> Self {
        let options = "-displayfd 1 -nolisten tcp -noreset -screen 0 1280x820x24".split(' ');
        let mut server =
            Running(Command::new("Xvfb").args(options).stdout(Stdio::piped()).spawn().expect("Xvfb"));
        let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        Self { display: format!(":{number}"), sandbox: Sandbox::new(), _server: server }
    }

    /// Starts the app, and gives it the keyboard once its title has `words`.
    fn start(&self, arguments: &str, words: &str) -> Running {
        // The tests may run in the background, where Ctrl-C is ignored.
        let mut command = self.sandbox.wrapped(&["env", "--default-signal"], arguments);
        command.env("DISPLAY", &self.display).env("LIFELAB_STATE", self.sandbox.path("state"));
        let app = Running(command.spawn().unwrap());
        self.tool(&format!("xdotool windowfocus --sync {}", self.window(words)));
        app
    }

    fn tool(&self, line: &str) -> String {
        let (program, arguments) = line.split_once(' ').unwrap();
        let output = Command::new(program).args(arguments.split(' ')).env("DISPLAY", &self.display).output();
        String::from_utf8(output.expect(program).stdout).unwrap().trim().to_owned()
    }

    fn window(&self, title: &str) -> String {
        let search = || self.tool(&format!("xdotool search --onlyvisible --name {title}"));
        eventually(title, || Some(search()).filter(|window| !window.is_empty()))
    }

    fn expect_kept(&self, header: &str) {
        let bytes = || std::fs::read(self.sandbox.path("state/unsaved-0")).ok();
        eventually(header, || bytes().filter(|bytes| String::from_utf8_lossy(bytes).contains(header)));
    }

    fn expect_copy(&self, cells: &str) {
        eventually(cells, || {
            self.tool("xdotool key ctrl+c");
            self.tool("xclip -out -selection clipboard").ends_with(cells).then_some(())
        });
    }
}

fn eventually<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let again = |_| {
        thread::sleep(Duration::from_millis(200));
        look()
    };
    (0..300).find_map(again).unwrap_or_else(|| panic!("{what} never came"))
}

#[test]
#[ignore = "needs Xvfb, xdotool and xclip"]
fn the_window_steps_draws_copies_and_recovers_from_a_crash() {
    let screen = Screen::new();
    screen.sandbox.write("row.rle", "x = 3, y = 1\n3o!");
    let app = screen.start("play row.rle --size 9", "row.*Generation.0");
    screen.tool("xdotool key space");
    screen.window("Generation.1");
    screen.expect_copy("\no$o$o!");

    // The middle of the canvas, which is the middle cell.
    screen.tool("xdotool mousemove 668 387 click 1");
    screen.expect_copy("\no2$o!");
    screen.expect_kept("unsaved 1");
    drop(app);

    let _app = screen.start("", "row.*Generation.1");
    screen.expect_copy("\no2$o!");
}

#[test]
#[ignore = "needs Xvfb, xdotool and xclip"]
fn a_double_click_opens_a_card_unchanged_and_a_crash_does_not_lose_it() {
    let screen = Screen::new();
    let app = screen.start("", "lifelab");
    // The fourth card, which is the R-pentomino.
    eventually("the pattern", || {
        screen.tool("xdotool mousemove 1030 440 click --repeat 2 --delay 200 1 sleep 1");
        Some(screen.tool("xdotool search --name R-pentomino")).filter(|window| !window.is_empty())
    });
    screen.expect_kept("unsaved \nname r-pentomino\ncells 5");
    drop(app);

    let _app = screen.start("", "R-pentomino");
    screen.expect_copy("\nb2o$2o$bo!");
}

#[test]
#[cfg(unix)]
#[ignore = "needs Xvfb, xdotool and xclip"]
fn a_signal_just_after_a_stroke_keeps_the_stroke() {
    use std::os::unix::process::ExitStatusExt;

    for signal in [1, 2, 15] {
        let screen = Screen::new();
        screen.sandbox.write("row.rle", "x = 3, y = 1\n3o!");
        let mut app = screen.start("play row.rle --size 9", "row.*Generation.0");
        screen.expect_copy("\n3o!");
        // The title shows that the click has been handled, well before the usual recovery copy is due.
        screen
            .tool("xdotool mousemove 668 387 click 1 sleep 0.1 key space search --sync --name Generation.1");
        screen.tool(&format!("kill -{signal} {}", app.0.id()));
        assert_eq!(eventually("the end", || app.0.try_wait().unwrap()).signal(), Some(signal));
        screen.expect_kept("unsaved 0");
    }
}
