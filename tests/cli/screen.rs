//! Tests full-screen play under a shell with job control. These tests require tmux.

use std::process::Command;
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// A dedicated tmux server with one window.
struct Terminal(TempDir);

impl Terminal {
    fn start_game(columns: u16, lines: u16, arguments: &str) -> Self {
        let terminal = Self(tempfile::tempdir().unwrap());
        let (columns, lines) = (columns.to_string(), lines.to_string());
        let shell = "env PS1='shell>' HISTFILE= bash --norc --noprofile";
        terminal.run_tmux(&["new-session", "-d", "-x", &columns, "-y", &lines, shell]);
        terminal.wait_for_text("shell>");
        terminal.send_keys(&[
            &format!("'{}' play {arguments}", env!("CARGO_BIN_EXE_noughts")),
            "Enter",
        ]);
        terminal
    }

    fn run_tmux(&self, arguments: &[&str]) -> String {
        let mut tmux = Command::new("tmux");
        tmux.args(["-u", "-f", "/dev/null", "-S"]).arg(self.0.path().join("socket"));
        let output = tmux.args(arguments).env_remove("TMUX").output().expect("install tmux");
        String::from_utf8_lossy(&output.stdout).into()
    }

    fn send_keys(&self, keys: &[&str]) {
        self.run_tmux(&[&["send-keys"], keys].concat());
    }

    /// Waits until the screen contains `text`, and returns the screen's contents.
    #[track_caller]
    fn wait_for_text(&self, text: &str) -> String {
        let start_time = Instant::now();
        loop {
            let screen = self.run_tmux(&["capture-pane", "-p"]);
            if screen.contains(text) {
                return screen;
            }
            assert!(start_time.elapsed() < Duration::from_secs(60), "no {text:?} in:\n{screen}");
            std::thread::sleep(Duration::from_millis(50));
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.run_tmux(&["kill-server"]);
    }
}

#[test]
fn ctrl_z_restores_terminal_and_fg_resumes_game() {
    let terminal = Terminal::start_game(80, 24, "--seed 1");
    terminal.wait_for_text("Your move");
    terminal.send_keys(&["1"]);
    terminal.wait_for_text("O played b2");
    // Ctrl-N is not `n`, which would start a new game.
    terminal.send_keys(&["C-n", "C-z"]);
    assert!(!terminal.wait_for_text("Stopped").contains("Your move"));
    terminal.send_keys(&["fg", "Enter"]);
    terminal.wait_for_text("O played b2");
    terminal.send_keys(&["2"]);
    terminal.wait_for_text("O played c3");
    terminal.send_keys(&["q"]);
    terminal.wait_for_text("shell>");
}

#[test]
fn reports_small_window_until_resized() {
    let terminal = Terminal::start_game(20, 6, "");
    terminal.wait_for_text("too small");
    terminal.run_tmux(&["resize-window", "-x", "24", "-y", "7"]);
    terminal.wait_for_text("Your move");
    terminal.send_keys(&["1"]);
    assert!(terminal.wait_for_text("O played b2").contains("Your move"));
}

#[test]
fn largest_board_fits_80_by_24_window() {
    let screen = Terminal::start_game(80, 24, "--game 20,20,5").wait_for_text("Your move");
    assert!(screen.contains("\n20 ") && screen.contains("s  t\n"), "{screen}");
}
