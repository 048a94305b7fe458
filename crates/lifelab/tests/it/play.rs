//! `lifelab play`, and the terminal viewer in the pseudo-terminal of tmux.

use std::{
    process::Command,
    thread,
    time::{Duration, Instant},
};

use crate::sandbox::{Sandbox, assert_has};

/// A tmux server of its own, in which a shell runs the command and then says how it left the terminal.
struct Terminal(Sandbox);

impl Terminal {
    fn running(arguments: &str) -> Self {
        Self::running_in(Sandbox::new(), arguments)
    }

    fn running_in(sandbox: Sandbox, arguments: &str) -> Self {
        let terminal = Self(sandbox);
        let script = format!(
            "before=$(stty -g); sh -c 'echo $$ >pid; exec \"$0\" {arguments}' '{}'; status=$?
             [ \"$before\" = \"$(stty -g)\" ] && echo \"restored, status $status\"; read line",
            env!("CARGO_BIN_EXE_lifelab")
        );
        terminal.0.write("script", script);
        terminal.tmux(&["new-session", "-d", "-x", "90", "-y", "30", "sh script"]);
        terminal
    }

    fn command(&self) -> Command {
        let mut command = Command::new("tmux");
        command.current_dir(self.0.path("")).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command.args(["-u", "-f", "/dev/null", "-S", "socket"]);
        command
    }

    fn tmux(&self, arguments: &[&str]) -> String {
        let output = self.command().args(arguments).output().expect("tmux is installed");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    fn press(&self, keys: &str) {
        keys.split(' ').for_each(|key| drop(self.tmux(&["send-keys", "--", key])));
    }

    #[track_caller]
    fn wait_until(&self, is_shown: impl Fn(&str) -> bool) -> String {
        let start = Instant::now();
        loop {
            let screen = self.tmux(&["capture-pane", "-p"]);
            if is_shown(&screen) {
                return screen;
            }
            assert!(start.elapsed() < Duration::from_secs(30), "the screen stays at:\n{screen}");
            thread::sleep(Duration::from_millis(20));
        }
    }

    #[track_caller]
    fn wait_for(&self, phrase: &str) -> String {
        self.wait_until(|screen| screen.contains(phrase))
    }

    #[track_caller]
    fn wait_for_the_end(&self, status: u8) -> String {
        let screen = self.wait_for(&format!("restored, status {status}\n"));
        assert_eq!(self.tmux(&["display-message", "-p", "#{alternate_on} #{cursor_flag}"]), "0 1\n");
        screen
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.command().arg("kill-server").output();
    }
}

/// The lit pixels, of which a character has two.
fn pixels(screen: &str) -> usize {
    2 * screen.matches('█').count() + screen.matches(['▀', '▄']).count()
}

#[test]
fn without_a_terminal_play_says_what_to_use_instead() {
    let sandbox = Sandbox::new();
    sandbox.refuses("play glider --terminal", 1, &["no terminal", "lifelab run"]);
    sandbox.refuses("play glider --delay -1", 2, &["such as 0.2"]);
    sandbox.refuses("play glider --look plaid", 2, &["dots"]);
}

#[test]
#[ignore = "needs tmux"]
fn the_viewer_steps_zooms_pans_and_plays() {
    let terminal = Terminal::running("play glider --terminal --threads 1");
    terminal
        .wait_until(|screen| screen.contains("Generation 0 · 5 cells · paused") && pixels(screen) == 5 * 4);
    terminal.press("Space Space Space BSpace ]");
    terminal.wait_until(|screen| screen.contains("Generation 2 ·") && pixels(screen) == 5 * 16);
    terminal.press("Left Left Left Left Left Left Left Left");
    terminal.wait_until(|screen| pixels(screen) == 0);
    terminal.press("f -");
    terminal.wait_until(|screen| screen.contains("0.2 s a generation") && pixels(screen) == 5 * 4);
    terminal.press("+ + + + + Enter");
    assert_has(&terminal.wait_for("every 4 generations"), &["playing · 2 generations a frame"]);
    terminal.press("r ?");
    terminal.wait_until(|screen| screen.contains("skip to the end") && screen.contains("Generation 0 "));
    terminal.press("q");
    assert_has(&terminal.wait_for_the_end(0), &["Finished at generation 0 with 5 live cells."]);
}

#[test]
#[ignore = "needs tmux"]
fn the_lessons_play_at_once_and_stop_where_run_does() {
    let start = "--size 12 --random 50 --seed 3 --generations 5";
    let terminal = Terminal::running(&format!("play {start} --delay 0.02 --look dots"));
    let population = &terminal.0.json(&format!("run {start}"))["population"];
    assert_has(
        &terminal.wait_for(&format!("Generation 5 · {population} cells · paused")),
        &["12×12", "seed 3"],
    );

    let terminal = Terminal::running("play diehard --delay 0.001");
    terminal.wait_for("Generation 130 · 0 cells · paused");
    terminal.wait_for("Died out at generation 130.");
}

#[test]
#[ignore = "needs tmux"]
fn a_file_with_several_patterns_offers_them_on_the_grid_that_was_asked_for() {
    for prose in ["", "Two finds:\n\n"] {
        let sandbox = Sandbox::new();
        sandbox.write("two.rle", format!("{prose}#N Pair\nx = 2, y = 1\n2o!\n\n#N Row\nx = 3, y = 1\n3o!\n"));
        let terminal = Terminal::running_in(sandbox, "play two.rle --size 9 --generations 4");
        assert_has(&terminal.wait_for("> 1. Pair"), &["2. Row", "3 × 1 · 3 cells"]);
        terminal.press("Down Down Enter");
        assert_has(&terminal.wait_for("Generation 0 · 3 cells · paused"), &["Row", "9×9"]);
        terminal.press("Enter");
        terminal.wait_for("Generation 4 · 3 cells · paused");
    }
}

#[test]
#[ignore = "needs tmux"]
fn a_run_is_saved_when_its_terminal_is_closed() {
    let terminal =
        Terminal::running("run --size 300 --rule B34/S34 --random 40% --engine dense -g 1e18 -o cut.rle");
    terminal.wait_for("Start");
    terminal.tmux(&["kill-server"]);
    let start = Instant::now();
    while !terminal.0.path("cut.rle").exists() {
        assert!(start.elapsed() < Duration::from_secs(30));
        thread::sleep(Duration::from_millis(20));
    }
    assert!(terminal.0.json("run cut.rle -g 0")["generation"].as_u64() > Some(0));
}

#[test]
#[ignore = "needs tmux"]
fn the_terminal_is_restored_on_any_exit() {
    let terminal = Terminal::running("");
    terminal.wait_for("Generation 0");
    terminal.press("C-c");
    terminal.wait_for_the_end(130);

    for (signal, status) in [("TERM", 143), ("INT", 130), ("HUP", 129)] {
        let terminal = Terminal::running("play acorn --delay 0");
        terminal.wait_for("playing");
        let kill = format!("kill -{signal} {}", terminal.0.read("pid"));
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        terminal.wait_for_the_end(status);
    }

    let terminal = Terminal::running("play glider --engine dense");
    assert_has(&terminal.wait_for_the_end(2), &["error: the dense engine needs a grid"]);
}

#[test]
#[ignore = "needs tmux"]
fn cells_are_toggled_by_keys_and_by_the_mouse_and_the_drawing_is_kept() {
    let terminal = Terminal::running("play --size 12 --random 0 --terminal");
    terminal.wait_until(|screen| screen.contains("0 cells · paused"));
    terminal.press("d Space Right Space Right Space Down Space");
    terminal.wait_for("· 4 cells");
    terminal.press("Space");
    terminal.wait_for("· 3 cells");
    terminal.press("u");
    terminal.wait_for("· 4 cells");
    // A click where the cursor is, as a terminal reports it, counted from 1.
    let place = terminal.tmux(&["display-message", "-p", "#{e|+:#{cursor_x},1};#{e|+:#{cursor_y},1}"]);
    terminal.tmux(&["send-keys", "-l", &format!("\x1b[<0;{0}M\x1b[<0;{0}m", place.trim())]);
    terminal.wait_for("· 3 cells");
    terminal.press("d Space");
    terminal.wait_for("Generation 1 · 3 cells");
    terminal.press("q");
    let screen = terminal.wait_for_the_end(0);
    let path = screen.split_once("is saved in ").unwrap().1.lines().next().unwrap();
    let drawing = std::fs::read_to_string(path).unwrap();
    std::fs::remove_file(path).unwrap();
    assert_has(&drawing, &["B3/S23:T12,12", "3o!"]);
}
