//! Single-threaded searches are deterministic, so their node counts are a regression signature. A
//! refactoring must not change these values. A commit that changes the search updates them, and
//! gives the reason.

mod common;

use common::create_position;
use noughts_engine::{Level, Limits, Opponent, Position, Side, Solver};

/// Wins and draws at each of the five widths.
#[test]
fn solve_node_counts_are_unchanged() {
    let cases = [
        ("3,3,3", ""),
        ("5,5,4", ""),
        ("6,5,4", ""),
        ("7,4,4", ""),
        ("7,7,5", ""),
        ("9,9,6", "e5 e4"),
        ("15,15,5", "h8 a1 i9 a15"),
        ("20,20,4", ""),
    ];
    let node_counts = cases.map(|(game, moves)| {
        Solver::new().solve(&create_position(game, moves), &Limits::none()).nodes
    });
    assert_eq!(node_counts, [61, 4_805, 1_928, 73_608, 11_921, 237, 15_067, 2_386]);
}

#[test]
fn maker_breaker_node_count_is_unchanged() {
    assert_eq!(Solver::new().solve(&create_position("8,7,5", ""), &Limits::none()).nodes, 151_140);
}

#[test]
fn full_table_node_count_is_unchanged() {
    let solution =
        Solver::new().memory(1 << 20).solve(&create_position("7,4,4", ""), &Limits::none());
    assert_eq!(solution.nodes, 81_027);
}

#[test]
fn analysis_node_counts_are_unchanged() {
    let node_counts =
        [("4,4,3", ""), ("5,5,4", "c3 a1"), ("6,5,4", "c3 d3 c2")].map(|(game, moves)| {
            Solver::new().analyse(&create_position(game, moves), &Limits::none()).solution.nodes
        });
    assert_eq!(node_counts, [137, 6_291, 171]);
}

#[test]
fn proof_sizes_are_unchanged() {
    let proof_sizes = ["5,5,4", "6,5,4", "16,16,9"].map(|game| {
        let mut proof = Vec::new();
        Solver::new().prove(&create_position(game, ""), &Limits::none(), &mut proof).unwrap();
        proof.len()
    });
    assert_eq!(proof_sizes, [13_026, 853, 618]);
}

#[test]
fn self_play_games_are_unchanged() {
    let games = [Level::Easy, Level::Medium, Level::Hard, Level::Perfect].map(|level| {
        let mut position = create_position("15,15,5", "");
        let mut opponent = Opponent::new(level, 1);
        let mut moves = Vec::new();
        while moves.len() < 14
            && let Some(choice) = opponent.choose(&position, &Limits::none().nodes(5_000))
        {
            position.play(choice.cell).unwrap();
            moves.push(choice.cell.to_string());
        }
        moves.join(" ")
    });
    assert_eq!(
        games,
        [
            "g8 g7 h9 f6 i10 h8 i9 e5 f7 j11 e6",
            "g8 g7 f8 h8 f6 h7 f7 f5 h9 g6 e6 i10 d5",
            "g8 g7 f8 h8 f6 f7 e7 g9 g5 h4 i7 h6 h5 i5",
            "g7 g8 f9 f7 h9 g9 g10 f11 h8 h10 i9 j10 i11 i8"
        ]
    );
}
