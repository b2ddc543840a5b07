//! Tests line-based play.

use crate::run_with;

#[test]
fn line_mode_game_prints_outcome() {
    let output = run_with(&["play", "--seed", "1"], "1\n2\n3\n4\n5\n6\n7\n8\n9\n");
    assert_eq!((output.code, output.out.lines().last()), (0, Some("O wins!")));
    assert!(output.err.contains("already taken") && !output.out.contains('\u{1b}'));
}

#[test]
fn handles_hint_values_undo_and_invalid_input() {
    let output = run_with(&["play", "xx./oo./..."], "values\r\nz9\n\nhint\nc2\nundo\n C3 \n");
    assert!(
        output.out.contains("W1")
            && output.out.contains("Hint: c3")
            && output.out.ends_with("X wins!\n"),
        "{}",
        output.out
    );
    assert!(output.err.contains("line 2: z9 is off the board"));
}

#[test]
fn same_seed_reproduces_game() {
    let play_with_seed = |seed: &str| {
        run_with(
            &["play", "--as", "o", "--level", "easy", "--game", "7,7,5", "--seed", seed],
            "a1\na2\na3\nb1\n",
        )
        .out
    };
    assert_eq!(play_with_seed("3"), play_with_seed("3"));
    assert_ne!(play_with_seed("3"), play_with_seed("4"));
}

#[test]
fn labels_estimated_moves() {
    assert!(
        run_with(&["play", "--game", "gomoku", "--time", "0.1"], "h8\n")
            .out
            .contains("an estimate")
    );
}
