//! `Proved::covers_smaller_boards` is true only where the claim is sound.

use noughts_engine::{Limits, Outcome, Position, Rules, Side, Solver};
use noughts_verify::verify;

fn covers_smaller_boards(version: u8, claim: &str, steps: &[u8]) -> bool {
    let proof = [format!("noughts-proof {version}\n{claim}\n").as_bytes(), steps].concat();
    verify(&proof[..]).unwrap().covers_smaller_boards
}

#[test]
fn blocking_strategy_covers_smaller_boards_in_either_version() {
    assert!(covers_smaller_boards(1, "4,1,3 .... x draw", &[8 + 3, 1, 2, 2, 0]));
    assert!(covers_smaller_boards(2, "5,1,3 ..... x draw", &[6, 3, 4, 1, 5, 3, 4, 2, 0]));
}

#[test]
fn wins_and_positions_with_stones_cover_nothing() {
    assert!(!covers_smaller_boards(1, "1,1,1 . x x", &[1]));
    assert!(!covers_smaller_boards(1, "3,1,3 xo. x draw", &[3, 2, 3]));
    assert!(!covers_smaller_boards(1, "2,1,3 xo x draw", &[]));
}

#[test]
fn defender_line_or_threat_in_version_2_covers_nothing() {
    // The first hold is a defence of one pair. In the second, the defender takes cell 1, the
    // attacker replies on cell 3, and the defender takes cell 2.
    let prefix = [6, 4 + 1, 1, 2, 8 + 1, 5, 3 * 4 + 1, 2 * 8 + 1];
    let defence = [6];
    let threat = [5, 0, 1, 2, 6, 0];
    let completed_line = [5, 2, 1, 1, 2, 6];
    // The reply on cell 3 leaves cells in the zone, which a pass and a defence then answer.
    let suffix = [2, 2, 6];
    for (steps, expected) in [(&defence[..], true), (&threat, false), (&completed_line, false)] {
        let steps = [&prefix[..], steps, &suffix].concat();
        assert_eq!(covers_smaller_boards(2, "4,1,3 .... x draw", &steps), expected);
    }
}

#[test]
fn every_covered_game_is_a_draw() {
    let create_position =
        |cols, rows, k| Position::new(Rules::new(cols, rows, k).unwrap(), Side::X);
    let mut counts = [0; 2];
    for (cols, rows, k) in [(3, 3, 3), (5, 2, 3), (4, 4, 4), (5, 4, 4), (5, 5, 4), (6, 6, 5)] {
        let mut proof = Vec::new();
        Solver::new().prove(&create_position(cols, rows, k), &Limits::none(), &mut proof).unwrap();
        let is_covering = verify(&proof[..]).unwrap().covers_smaller_boards;
        counts[usize::from(is_covering)] += 1;
        // The first player wins the Maker-Breaker game on 3×3, so no proof of it can cover.
        assert!(!is_covering || (cols, rows, k) != (3, 3, 3));
        if is_covering {
            for position in [create_position(cols - 1, rows, k), create_position(cols, rows, k + 1)]
            {
                assert_eq!(
                    Solver::new().solve(&position, &Limits::none()).outcome,
                    Some(Outcome::Draw)
                );
            }
        }
    }
    assert!(counts.iter().all(|&count| count > 0), "{counts:?}");
}
