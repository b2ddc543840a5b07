//! Tests `check` on Python games in an interpreter without `fork` or CPU timers, as on Windows.

use crate::{feed, program};
use serde_json::Value;
use std::fs;

/// Checks `game` from `tests/bots/windows`, after the replacement `edit` in its computer player.
fn check_without_fork(game: &str, edit: (&str, &str)) -> Value {
    let directory = tempfile::tempdir().unwrap();
    let player = fs::read_to_string("tests/bots/windows/player.py").unwrap();
    assert!(player.contains(edit.0));
    let guard = "import os\nassert not hasattr(os, 'fork')\n";
    fs::write(directory.path().join("player.py"), player.replace(edit.0, edit.1) + guard).unwrap();
    fs::copy(format!("tests/bots/windows/{game}"), directory.path().join(game)).unwrap();
    let startup = "import os, signal\nvars(os).pop('fork', 0)\nvars(signal).pop('setitimer', 0)\n";
    fs::write(directory.path().join("sitecustomize.py"), startup).unwrap();
    let mut command = program();
    command.current_dir(&directory).env("PYTHONPATH", ".").args(["check", "--json", game]);
    feed(&mut command, b"").json()
}

#[test]
fn replays_a_perfect_tkinter_game() {
    let report = check_without_fork("buttons.py", ("", ""));
    assert!(report["verdict"] == "perfect" && report["judged"] == "game", "{report}");
}

#[test]
fn replays_a_flawed_pygame_game() {
    let report = check_without_fork("tiles.py", (", (2, 4, 6)", ""));
    assert!(report["verdict"] == "flawed" && report["witness"].is_object(), "{report}");
}
