//! Checkpoints and books that the release wrote. Its proofs, and the book writer, are cases in
//! `commands.jsonl`.

use super::FIXTURE_DIRECTORY;
use crate::run;
use noughts_engine::book::{Book, BookEntry};
use noughts_engine::{Limits, Outcome, Position, Rules, Side, Solver};
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

/// A finished checkpoint, from `solve --threads 1` with `arguments`.
struct CheckpointFixture {
    name: &'static str,
    arguments: &'static [&'static str],
    result: &'static str,
}

const CHECKPOINTS: [CheckpointFixture; 2] = [
    CheckpointFixture { name: "plain", arguments: &["--game", "5,5,4"], result: "draw" },
    CheckpointFixture {
        name: "guided",
        arguments: &["--game", "gomoku", "--moves", "h8 h7 g7 e9"],
        result: "x",
    },
];

impl CheckpointFixture {
    fn get_directory(&self) -> PathBuf {
        Path::new(FIXTURE_DIRECTORY).join("checkpoints").join(self.name)
    }

    /// Solves with `directory` as the checkpoint, and verifies the proof.
    fn solve_and_verify(&self, directory: &Path) {
        let proof_path = directory.join("result.proof");
        let (directory, proof_path) = (directory.to_str().unwrap(), proof_path.to_str().unwrap());
        let options = ["--threads", "1", "--checkpoint", directory, "--proof", proof_path];
        let output = run(&[&["solve", "--json"], &options[..], self.arguments].concat());
        let expected = Value::from(self.result);
        assert_eq!(output.json()["result"], expected, "{}", self.name);
        assert_eq!(run(&["verify", "--json", proof_path]).json()["result"], expected);
    }
}

/// Removes one unsigned LEB128 number from the start of `bytes`.
fn read_varint(bytes: &mut &[u8]) -> usize {
    let length = bytes.iter().position(|byte| byte & 0x80 == 0).unwrap() + 1;
    let digits = bytes.split_off(..length).unwrap();
    digits.iter().rev().fold(0, |value, byte| value << 7 | usize::from(byte & 0x7f))
}

/// Reads `jobs.bin`, and zeroes the bytes that differ between runs: each record's duration, and the
/// checksum that covers it.
fn read_jobs_without_durations(directory: &Path) -> Vec<u8> {
    const HEADER_LENGTH: usize = 24;
    let mut bytes = fs::read(directory.join("jobs.bin")).unwrap();
    let mut offset = 0;
    while offset < bytes.len() {
        let record = &mut bytes[offset..];
        let report_length = u32::from_le_bytes(record[12..16].try_into().unwrap());
        let steps_length = u64::from_le_bytes(record[16..24].try_into().unwrap());
        // A report starts with the attacker (a string), the moves, the node count and the duration.
        let mut remainder = &record[HEADER_LENGTH..];
        let attacker_length = read_varint(&mut remainder);
        remainder = &remainder[attacker_length..];
        for _ in 0..read_varint(&mut remainder) {
            read_varint(&mut remainder);
        }
        let _node_count = read_varint(&mut remainder);
        let duration_offset = record.len() - remainder.len();
        record[duration_offset..][..4].fill(0);
        record[4..8].fill(0);
        offset += HEADER_LENGTH + report_length as usize + steps_length as usize;
    }
    bytes
}

#[test]
fn released_checkpoints_give_a_proof_without_further_jobs() {
    for fixture in CHECKPOINTS {
        let directory = TempDir::new().unwrap();
        let file_names = ["checkpoint.txt", "jobs.bin"];
        for name in file_names {
            fs::copy(fixture.get_directory().join(name), directory.path().join(name)).unwrap();
        }
        fixture.solve_and_verify(directory.path());
        for name in file_names {
            let expected = fs::read(fixture.get_directory().join(name)).unwrap();
            let actual = fs::read(directory.path().join(name)).unwrap();
            assert!(actual == expected, "{}: {name} was modified", fixture.name);
        }
    }
}

/// Like the pinned node counts, this also fails if the search changes.
#[test]
fn checkpoint_writer_matches_the_release() {
    for fixture in CHECKPOINTS {
        let directory = TempDir::new().unwrap();
        fixture.solve_and_verify(directory.path());
        let read_header = |path: &Path| fs::read_to_string(path.join("checkpoint.txt")).unwrap();
        assert_eq!(read_header(directory.path()), read_header(&fixture.get_directory()));
        let expected = read_jobs_without_durations(&fixture.get_directory());
        let actual = read_jobs_without_durations(directory.path());
        assert!(actual == expected, "{}: jobs.bin differs from the release's", fixture.name);
    }
}

/// Follows `book` for `depth` moves against every reply, asserts that each move wins, and returns
/// the number of moves.
fn count_book_moves(book: &Book, solver: &mut Solver, position: &Position, depth: usize) -> usize {
    let index = match book.probe(position) {
        BookEntry::WinningMove(index) => index,
        BookEntry::PastLeaf => return 0,
        BookEntry::NotFound => panic!("the book has no entry for {position}"),
    };
    let child = position.after(position.rules().cells().nth(index).unwrap()).unwrap();
    let outcome = solver.solve(&child, &Limits::none()).outcome;
    assert_eq!(outcome, Some(Outcome::Win(Side::X)), "{child}");
    let mut move_count = 1;
    if depth > 1 {
        for reply in child.legal_moves() {
            move_count += count_book_moves(book, solver, &child.after(reply).unwrap(), depth - 1);
        }
    }
    move_count
}

#[test]
fn released_books_give_winning_moves() {
    for (name, game, depth, expected_count) in
        [("6-5-4.book", "6,5,4", 3, 105), ("15-15-4.book", "15,15,4", 2, 225)]
    {
        let rules: Rules = game.parse().unwrap();
        let bytes = fs::read(Path::new(FIXTURE_DIRECTORY).join("books").join(name)).unwrap();
        let book = Book::new(rules, bytes).unwrap();
        let root = Position::new(rules, Side::X);
        let move_count = count_book_moves(&book, &mut Solver::new(), &root, depth);
        assert_eq!(move_count, expected_count, "{name}");
    }
}
