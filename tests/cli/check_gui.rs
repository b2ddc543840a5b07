//! Tests `check` on tkinter and pygame games, which are played by clicks without a display.

use crate::{Run, feed, program};
use std::fs;

/// Checks `game` after applying the replacement `edit` to its computer player.
fn check_gui_game(game: &str, edit: (&str, &str)) -> Run {
    let directory = tempfile::tempdir().unwrap();
    let player = fs::read_to_string("tests/bots/windows/player.py").unwrap();
    assert!(player.contains(edit.0));
    fs::write(directory.path().join("player.py"), player.replace(edit.0, edit.1)).unwrap();
    fs::copy(format!("tests/bots/windows/{game}"), directory.path().join(game)).unwrap();
    let mut command = program();
    command.current_dir(&directory).env_remove("DISPLAY").args(["check", "--json", game]);
    feed(&mut command, b"")
}

fn assert_verdicts_match_player(game: &str) {
    let perfect_report = check_gui_game(game, ("", "")).json();
    assert!(
        perfect_report["verdict"] == "perfect" && perfect_report["judged"] == "game",
        "{perfect_report}"
    );
    let flawed_report = check_gui_game(game, (", (2, 4, 6)", "")).json();
    assert!(
        flawed_report["verdict"] == "flawed" && flawed_report["witness"].is_object(),
        "{flawed_report}"
    );
}

#[test]
fn plays_tkinter_buttons_with_timers_and_dialogs() {
    assert_verdicts_match_player("buttons.py");
}

#[test]
fn plays_tkinter_canvas_with_menu_and_thread() {
    assert_verdicts_match_player("canvas.py");
}

#[test]
fn plays_pygame_tiles_with_menu_and_delay() {
    assert_verdicts_match_player("tiles.py");
}

#[test]
fn tolerates_missing_images_and_sets_level_by_key() {
    let report = check_gui_game("pictures.py", ("", "")).json();
    assert!(report["verdict"] == "perfect" && report["judged"] == "game", "{report}");
    assert!(report["reading"].to_string().contains("press the h key"), "{report}");
}

#[test]
fn clicks_computer_move_button_after_each_move() {
    let report = check_gui_game("prodded.py", (", (2, 4, 6)", "")).json();
    assert_eq!(report["witness"]["inputs"][1], "click “Your go”", "{report}");
}
