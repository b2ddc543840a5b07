//! Tactical results that need no evaluation: immediate threats and VCF (victory by continuous
//! fours).

use super::node_counter::NodeCounter;
use super::score::score_win_in;
use crate::evaluation::bitboards::LineBitboards;
use crate::evaluation::board::Board;
use crate::evaluation::pattern_scores::{PATTERN_SCORES, PatternCode};
use crate::evaluation::threat::Threat;
use crate::game::CellSet;

/// The maximum number of fours that one VCF search plays.
const MAX_VCF_MOVE_COUNT: u64 = 48;
/// The number of VCF moves that take about as long as one search node.
const VCF_MOVES_PER_NODE: u64 = 3;

/// Returns the score if the threats on `board` decide the game, or if the board is full.
pub fn find_terminal_score(board: &Board, ply: usize) -> Option<i32> {
    let (mover, opponent) = (board.mover, board.mover ^ 1);
    if board.count_threats(mover, Threat::Win) > 0 {
        return Some(score_win_in(ply + 1));
    }
    match board.count_threats(opponent, Threat::Win) {
        2.. => Some(-score_win_in(ply + 2)),
        0 if board.count_threats(mover, Threat::Unstoppable) > 0 => Some(score_win_in(ply + 3)),
        _ => board.empty.is_empty().then_some(0),
    }
}

/// Returns the score of a VCF win, if one is found. Neither side may have an immediate win.
pub fn search_vcf(board: &mut Board, node_counter: &mut NodeCounter, ply: usize) -> Option<i32> {
    let attacker = board.mover;
    let has_threat = |threat| board.count_threats(attacker, threat) > 0;
    if !has_threat(Threat::FourAndMore) && !has_threat(Threat::FourAndThree) {
        return None;
    }
    let fours = board.get_four_cells(attacker);
    let mut vcf = VcfSearch {
        bitboards: &mut board.bitboards,
        line_neighbours: &board.line_neighbours,
        attacker,
        move_count: 0,
    };
    let plies = find_vcf_length(&mut vcf, &fours, MoveConstraint::Any);
    node_counter.add_nodes(vcf.move_count / VCF_MOVES_PER_NODE);
    plies.map(|plies| score_win_in(ply + plies))
}

/// The state of a VCF search. It updates only the bitboards, which is much faster than
/// `Board::make`.
struct VcfSearch<'a> {
    bitboards: &'a mut LineBitboards,
    line_neighbours: &'a [CellSet],
    attacker: usize,
    move_count: u64,
}

/// The constraint on the attacker's next four.
#[derive(Clone, Copy)]
enum MoveConstraint {
    Any,
    /// It must share a line with the previous four, which was played at this cell.
    SameLineAs(usize),
    /// It must block the defender's four at this cell.
    Block(usize),
}

/// Returns the length of a VCF win in plies. `fours` is a set of empty cells that includes every
/// cell where the attacker has a four.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn find_vcf_length(
    vcf: &mut VcfSearch,
    fours: &CellSet,
    constraint: MoveConstraint,
) -> Option<usize> {
    let (mover, opponent, score_table) = (vcf.attacker, vcf.attacker ^ 1, &*PATTERN_SCORES);
    let (candidates, min_threat) = match constraint {
        MoveConstraint::Any => (*fours, Threat::FourAndMore),
        MoveConstraint::SameLineAs(last_move) => {
            (*fours & vcf.line_neighbours[last_move], Threat::FourAndMore)
        }
        MoveConstraint::Block(gap) => (*fours & CellSet::from_index(gap), Threat::Four),
    };
    for cell in candidates {
        let code = vcf.bitboards.get_code(mover, cell);
        match score_table.get(code).threat {
            Threat::Unstoppable => return Some(3),
            threat if threat < min_threat || vcf.move_count >= MAX_VCF_MOVE_COUNT => continue,
            _ => vcf.move_count += 1,
        }
        let (block, mut next_fours) = (find_four_block(vcf.bitboards, mover, cell, code), *fours);
        vcf.bitboards.for_each_gap(mover, (cell, code), 2, |gap| next_fours.insert(gap));
        next_fours.remove(cell);
        next_fours.remove(block);
        vcf.bitboards.toggle(mover, cell);
        let block_code = vcf.bitboards.get_code(opponent, block);
        let constraint = match score_table.get(block_code).threat {
            Threat::Unstoppable | Threat::Win => None,
            threat if threat < Threat::Four => Some(MoveConstraint::SameLineAs(cell)),
            _ => Some(MoveConstraint::Block(find_four_block(
                vcf.bitboards,
                opponent,
                block,
                block_code,
            ))),
        };
        vcf.bitboards.toggle(opponent, block);
        let plies = constraint.and_then(|constraint| find_vcf_length(vcf, &next_fours, constraint));
        vcf.bitboards.toggle(opponent, block);
        vcf.bitboards.toggle(mover, cell);
        if let Some(plies) = plies {
            return Some(plies + 2);
        }
    }
    None
}

/// Returns the cell that blocks the four that `side` would make at `cell`.
#[inline(always)]
fn find_four_block(
    bitboards: &LineBitboards,
    side: usize,
    cell: usize,
    code: PatternCode,
) -> usize {
    let mut block = cell;
    bitboards.for_each_gap(side, (cell, code), 1, |gap| block = gap);
    block
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::alpha_beta::score::WIN_SCORE;
    use crate::game::{Position, Side};
    use crate::limits::{Limits, SearchMonitor};

    fn find_winning_cells(position: &Position, side: Side) -> Vec<usize> {
        let empty = position.get_empty_cells().into_iter();
        empty.filter(|&cell| position.completes_line(side, cell)).collect()
    }

    /// Brute-force reference: whether the side to move wins within `plies` by continuous threats.
    fn has_forced_win(position: &Position, plies: i32) -> bool {
        let mover = position.turn();
        if position.outcome().is_some() || plies < 1 {
            return false;
        }
        let forces_win = |cell: usize| {
            let mut child = position.clone();
            child.play_unchecked(cell);
            let Some(&block) = find_winning_cells(&child, mover).first() else { return false };
            let is_safe = find_winning_cells(&child, mover.other()).is_empty();
            child.play_unchecked(block);
            is_safe && has_forced_win(&child, plies - 2)
        };
        !find_winning_cells(position, mover).is_empty()
            || position.get_empty_cells().into_iter().any(forces_win)
    }

    #[test]
    fn vcf_wins_match_brute_force() {
        let (mut rng, monitor) =
            (fastrand::Rng::with_seed(1), SearchMonitor::start(&Limits::none()));
        let mut long_win_count = 0;
        for game in ["9,9,5", "6,6,4", "10,9,6"].repeat(60) {
            let mut position = Position::new(game.parse().unwrap(), Side::X);
            let mut board = Board::new(&position);
            while find_terminal_score(&board, 0).is_none() {
                if board.count_threats(board.mover ^ 1, Threat::Win) == 0
                    && let Some(score) = search_vcf(&mut board, &mut NodeCounter::new(&monitor), 0)
                {
                    assert!(has_forced_win(&position, WIN_SCORE - score), "{position:?}");
                    long_win_count += usize::from(WIN_SCORE - score > 5);
                }
                let cell = rng.choice(Vec::from_iter(board.empty)).unwrap();
                position.play_unchecked(cell);
                board.make(cell);
            }
        }
        assert!(long_win_count > 20, "{long_win_count}");
    }
}
