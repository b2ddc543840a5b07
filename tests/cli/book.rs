//! Opening books: building one, following it against every reply, and the bundled gomoku book.

use crate::{run, run_with};
use noughts_engine::book::{Book, BookEntry};
use noughts_engine::{Basis, Level, Limits, Opponent, Outcome, Position, Rules, Side, Solver};
use std::fs;
use std::time::Duration;
use tempfile::TempDir;

const X_WINS: Outcome = Outcome::Win(Side::X);

fn join_path(directory: &TempDir, name: &str) -> String {
    directory.path().join(name).to_str().unwrap().into()
}

fn build_book(game: &str) -> Vec<u8> {
    let directory = TempDir::new().unwrap();
    let (proof, book) = (join_path(&directory, "proof"), join_path(&directory, "book"));
    assert_eq!(run(&["solve", "--game", game, "--threads", "1", "--proof", &proof]).code, 0);
    let output = run(&["book", &proof, &book]);
    assert_eq!(output.code, 0, "{}", output.err);
    fs::read(book).unwrap()
}

/// Follows `book` against every reply, asserts that each of its moves wins, and returns their
/// count.
fn count_winning_moves(book: &Book, solver: &mut Solver, position: &Position) -> usize {
    let index = match book.probe(position) {
        BookEntry::WinningMove(index) => index,
        BookEntry::PastLeaf => return 0,
        BookEntry::NotFound => panic!("the book has lost track of {position}"),
    };
    let child = position.after(position.rules().cells().nth(index).unwrap()).unwrap();
    assert_eq!(solver.solve(&child, &Limits::none()).outcome, Some(X_WINS), "{child}");
    let replies = child.legal_moves().map(|reply| child.after(reply).unwrap());
    1 + replies.map(|grandchild| count_winning_moves(book, solver, &grandchild)).sum::<usize>()
}

#[test]
fn every_book_move_preserves_the_win() {
    for (game, min_move_count) in [("4,3,3", 1), ("6,5,4", 30), ("6,6,4", 30), ("7,5,4", 30)] {
        let rules: Rules = game.parse().unwrap();
        let book = Book::new(rules, build_book(game)).unwrap();
        let move_count =
            count_winning_moves(&book, &mut Solver::new(), &Position::new(rules, Side::X));
        assert!(move_count >= min_move_count, "{game}: {move_count}");
    }
}

#[test]
fn rejects_truncated_book_or_book_of_another_game() {
    let (bytes, rules) = (build_book("6,5,4"), "6,5,4".parse().unwrap());
    assert!((0..bytes.len()).all(|length| Book::new(rules, bytes[..length].to_vec()).is_none()));
    assert!(Book::new("6,6,4".parse().unwrap(), bytes).is_none());
}

#[test]
fn requires_valid_proof_of_first_player_win() {
    let directory = TempDir::new().unwrap();
    let (proof, book) = (join_path(&directory, "proof"), join_path(&directory, "book"));
    for setup in ["--game=3,3,3", ".o./.x./..."] {
        run(&["solve", setup, "--proof", &proof]);
        let output = run(&["book", &proof, &book]);
        assert!(output.code == 2 && output.err.contains("from the empty board"), "{setup}");
    }
    run(&["solve", "--game", "6,5,4", "--proof", &proof]);
    assert!(run(&["book", &proof, &proof]).err.contains("would overwrite its proof"));
    let proof_bytes = fs::read(&proof).unwrap();
    assert_eq!(run_with(&["book", "-", &book], &proof_bytes[..proof_bytes.len() - 1]).code, 1);
    assert!(!directory.path().join("book").exists());
}

#[test]
fn replaces_only_a_book_or_an_empty_file_unless_forced() {
    let directory = TempDir::new().unwrap();
    let [proof, notes] = ["proof", "notes.txt"].map(|name| join_path(&directory, name));
    fs::write(&notes, "my notes").unwrap();
    // The proof does not exist yet, so this refusal precedes the work.
    let output = run(&["book", &proof, &notes]);
    assert!(output.code == 2 && output.err.contains("--force"), "{}", output.err);
    assert_eq!(fs::read(&notes).unwrap(), b"my notes");

    run(&["solve", "--game", "4,3,3", "--proof", &proof]);
    assert_eq!(run(&["book", &proof, &notes, "--force"]).code, 0);
    let expected = fs::read(&notes).unwrap();
    assert!(expected.starts_with(b"noughts-book 1\n"));
    for contents in ["", "noughts-book 1\n6,5,4\n"] {
        fs::write(&notes, contents).unwrap();
        assert_eq!(run_with(&["book", "-", &notes], &fs::read(&proof).unwrap()[..]).code, 0);
        assert_eq!(fs::read(&notes).unwrap(), expected);
    }
    assert_eq!(run(&["book", &proof, "-"]).code, 2);
    assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 2);
}

#[cfg(unix)]
#[test]
fn writes_through_links_but_never_over_its_proof() {
    let directory = TempDir::new().unwrap();
    let [proof, book, link, alias] =
        ["proof", "book", "link", "alias"].map(|name| join_path(&directory, name));
    run(&["solve", "--game", "4,3,3", "--proof", &proof]);
    let expected = fs::read(&proof).unwrap();
    std::os::unix::fs::symlink("book", &link).unwrap();
    assert_eq!(run(&["book", &proof, &link]).code, 0);
    assert!(fs::read(&book).unwrap().starts_with(b"noughts-book"));

    fs::hard_link(&proof, &alias).unwrap();
    assert!(run(&["book", &proof, &alias, "--force"]).err.contains("would overwrite its proof"));
    let redirected = std::process::Command::new(env!("CARGO_BIN_EXE_noughts"))
        .args(["book", "-", &proof, "--force"])
        .stdin(fs::File::open(&proof).unwrap())
        .output();
    assert_eq!(redirected.unwrap().status.code(), Some(2));
    assert_eq!(fs::read(&proof).unwrap(), expected);
}

#[test]
fn verify_reports_whether_a_draw_covers_smaller_boards() {
    for (game, expected, message) in
        [("4,4,4", true, "fits within 4×4"), ("3,3,3", false, "does not cover smaller boards")]
    {
        let directory = TempDir::new().unwrap();
        let proof = join_path(&directory, "proof");
        run(&["solve", "--game", game, "--threads", "1", "--proof", &proof]);
        assert_eq!(run(&["verify", "--json", &proof]).json()["covers_smaller_boards"], expected);
        assert!(run(&["verify", &proof]).out.contains(message), "{game}");
    }
}

#[test]
fn gomoku_first_player_wins_with_every_move_proved() {
    let mut rng = fastrand::Rng::with_seed(1);
    let node_limit = Limits::none().nodes(2_000);
    for game in 0..12 {
        let first_player = if game % 2 == 0 { Side::X } else { Side::O };
        let mut position = Position::new(Rules::GOMOKU, first_player);
        while position.outcome().is_none() {
            let mut player = Opponent::new(Level::Perfect, game);
            let cell = if position.turn() == first_player {
                player = player.with_book(&noughts::BOOK, Some(Duration::MAX));
                let choice = player.choose(&position, &node_limit).unwrap();
                let is_proved = matches!(choice.basis, Basis::Proved { outcome, .. } if outcome == Outcome::Win(first_player));
                assert!(is_proved, "{position}");
                choice.cell
            } else if rng.u8(..5) == 0 {
                rng.choice(position.legal_moves().collect::<Vec<_>>()).unwrap()
            } else {
                player.estimate(&position, &node_limit).unwrap().line[0]
            };
            position.play(cell).unwrap();
        }
        assert_eq!(position.outcome(), Some(Outcome::Win(first_player)));
    }
}

#[test]
fn play_uses_book_and_solve_does_not() {
    let play_output =
        run_with(&["play", "--game", "gomoku", "--as", "o", "--time", "0.01"], "a1\nvalues\n");
    assert!(play_output.out.contains("X wins whatever O plays"), "{}", play_output.out);
    assert_eq!(play_output.out.matches("(proved to win)").count(), 2, "{}", play_output.out);
    let solve_output = run(&["solve", "--game", "gomoku", "--time", "0.05", "--json"]);
    assert_eq!(solve_output.json()["result"], "unknown");
}
