//! The computer player, at each level.

use noughts_engine::{
    Basis, Cell, Level, Limits, Opponent, Outcome, Position, Rules, Side, Solver,
};
use std::collections::HashSet;

fn choose_move(opponent: &mut Opponent, position: &Position) -> Cell {
    opponent.choose(position, &Limits::none().nodes(20_000)).unwrap().cell
}

fn play_game(start: &Position, levels: [Level; 2], seed: u64) -> (Outcome, Vec<Cell>) {
    let (mut position, mut moves) = (start.clone(), Vec::new());
    let mut players = [Opponent::new(levels[0], seed), Opponent::new(levels[1], seed + 10_000)];
    while position.outcome().is_none() {
        moves.push(choose_move(&mut players[position.turn() as usize], &position));
        position.play(moves[moves.len() - 1]).unwrap();
    }
    (position.outcome().unwrap(), moves)
}

#[test]
fn perfect_level_preserves_outcome_and_distance() {
    fn assert_optimal_play(
        position: &Position,
        computer: Side,
        opponent: &mut Opponent,
        solver: &mut Solver,
    ) {
        assert_ne!(position.outcome(), Some(Outcome::Win(computer.other())), "{position:?}");
        let mut moves: Vec<Cell> = position.legal_moves().collect();
        if position.turn() == computer && !moves.is_empty() {
            moves = vec![choose_move(opponent, position)];
            let [before, after] = [position.clone(), position.after(moves[0]).unwrap()]
                .map(|position| solver.solve(&position, &Limits::none()));
            assert_eq!(
                (before.outcome, before.plies),
                (after.outcome, after.plies.map(|plies| plies + 1)),
                "{position:?}"
            );
        }
        moves.into_iter().for_each(|cell| {
            assert_optimal_play(&position.after(cell).unwrap(), computer, opponent, solver)
        });
    }
    for seed in 0..24 {
        let side = |bit: u64| if seed >> bit & 1 == 0 { Side::X } else { Side::O };
        assert_optimal_play(
            &Position::new(Rules::TIC_TAC_TOE, side(0)),
            side(1),
            &mut Opponent::new(Level::Perfect, seed),
            &mut Solver::new(),
        );
    }
}

#[test]
fn blocks_threat_in_lost_position() {
    for seed in 0..10 {
        assert_eq!(
            choose_move(&mut Opponent::new(Level::Perfect, seed), &".x./ox./...".parse().unwrap())
                .to_string(),
            "b1"
        );
    }
}

#[test]
fn opening_maximizes_losing_replies_and_depends_on_seed() {
    let start = Position::new(Rules::TIC_TAC_TOE, Side::X);
    let openings: HashSet<String> = (0..40)
        .map(|seed| choose_move(&mut Opponent::new(Level::Perfect, seed), &start).to_string())
        .collect();
    assert_eq!(openings, ["a1", "a3", "c1", "c3"].map(String::from).into());
    let large_position = Position::new("9,9,5".parse().unwrap(), Side::X);
    assert_eq!(
        play_game(&large_position, [Level::Perfect, Level::Medium], 5),
        play_game(&large_position, [Level::Perfect, Level::Medium], 5)
    );
}

#[test]
fn each_level_beats_the_one_below() {
    for (game, game_count) in [("3,3,3", 300), ("6,6,4", 100), ("10,10,5", 16)] {
        for pair in [Level::Easy, Level::Medium, Level::Hard, Level::Perfect].windows(2) {
            let score = |seed: u64| {
                let start = Position::new(
                    game.parse().unwrap(),
                    if seed.is_multiple_of(2) { Side::X } else { Side::O },
                );
                play_game(&start, [pair[1], pair[0]], seed).0.score_for(Side::X)
            };
            let score_difference: i32 = (0..game_count).map(score).sum();
            println!("{game}: {} leads {} by {score_difference} in {game_count}", pair[1], pair[0]);
            assert!(
                score_difference * 10 > game_count as i32,
                "score difference {score_difference} is at most 10% of {game_count} games"
            );
        }
    }
}

#[test]
fn easy_level_misses_diagonal_threats_more_often() {
    let count_blocks = |text: &str, block: &str| {
        (0..300)
            .filter(|&seed| {
                choose_move(&mut Opponent::new(Level::Easy, seed), &text.parse().unwrap())
                    .to_string()
                    == block
            })
            .count()
    };
    let (row, diagonal) = (count_blocks("xx./.../o..", "c3"), count_blocks("x../.x./.o.", "c1"));
    assert!(diagonal + 30 < row && row < 300, "{row} and {diagonal}");
}

#[test]
fn plays_wins_and_forced_blocks_with_zero_node_limit() {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut forced_move_count = 0;
    for game in [
        "15,15,5", "20,20,5", "12,9,4", "20,20,7", "20,3,6", "1,20,3", "5,5,2", "2,2,1", "20,20,20",
    ]
    .repeat(4)
    {
        let (mut position, mut opponent) =
            (Position::new(game.parse().unwrap(), Side::X), Opponent::new(Level::Perfect, 0));
        while position.outcome().is_none() {
            let rules = position.rules();
            let find_winning_cells = |side: Side| -> Vec<Cell> {
                let line_gaps = rules.lines().map(|line| {
                    line.into_iter()
                        .filter(|&cell| position.mark(cell) != Some(side))
                        .collect::<Vec<_>>()
                });
                line_gaps
                    .filter(|cells| cells.len() == 1 && position.mark(cells[0]).is_none())
                    .flatten()
                    .collect()
            };
            let expected_cells =
                [find_winning_cells(position.turn()), find_winning_cells(position.turn().other())]
                    .into_iter()
                    .find(|cells| !cells.is_empty());
            if let Some(expected_cells) = expected_cells {
                let choice = opponent.choose(&position, &Limits::none().nodes(0)).unwrap();
                assert!(expected_cells.contains(&choice.cell), "{position:?}: {choice:?}");
                forced_move_count += 1;
            }
            position.play(rng.choice(position.legal_moves().collect::<Vec<_>>()).unwrap()).unwrap();
        }
    }
    assert!(forced_move_count > 200);
}

#[test]
fn reports_unsolved_move_as_estimated() {
    for game in ["15,15,5", "20,20,6", "20,20,8"] {
        let position =
            Position::new(game.parse().unwrap(), Side::X).after("c3".parse().unwrap()).unwrap();
        let choice = Opponent::new(Level::Perfect, 0)
            .choose(&position, &Limits::none().nodes(3_000))
            .unwrap();
        let Basis::Estimated(estimate) = choice.basis else { panic!("{game}: {choice:?}") };
        assert!(estimate.lean.abs() < 1.0 && estimate.line[0] == choice.cell);
        estimate.line.iter().try_fold(position, |position, &cell| position.after(cell)).unwrap();
    }
}
