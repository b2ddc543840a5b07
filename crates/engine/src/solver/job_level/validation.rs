//! Validates an untrusted report, and extracts its claims for the proof verifier.

use super::job::{Job, NodeEstimate, ProvenResult, RelativeNode, Report};
use crate::game::Position;
use crate::solver::proof::encoding::parse_first_move;

/// A result, the node that it applies to, and the steps that should prove it.
pub struct ResultClaim<'a> {
    pub fact: &'a ProvenResult,
    /// The attacker's stones, and then the defender's.
    pub stones: [[u64; 7]; 2],
    pub is_attacker_to_move: bool,
    pub steps: &'a [u8],
}

impl Report {
    /// Returns the claims that must be verified before the coordinator can safely accept this
    /// report of `job`. Returns `None` if the report is invalid regardless of them: it is for
    /// another node, is empty, contains an illegal move or number, or has `steps` of the wrong
    /// length.
    pub fn extract_claims(&self, job: &Job) -> Option<Vec<ResultClaim<'_>>> {
        let has_content = !self.results.is_empty() || !self.estimates.is_empty();
        let is_valid_estimate = |estimate: &NodeEstimate| {
            let [proof, disproof] = estimate.numbers;
            [proof, disproof, estimate.rank_penalty]
                .iter()
                .all(|number| number.is_finite() && *number >= 0.0)
                && is_quiet_line(&job.position, &estimate.moves)
        };
        if self.path != job.path || !has_content || !self.estimates.iter().all(is_valid_estimate) {
            return None;
        }
        let (mut claims, mut remaining_steps) = (Vec::new(), &self.steps[..]);
        for result in &self.results {
            let steps = remaining_steps.split_off(..usize::try_from(result.byte_count).ok()?)?;
            let is_valid = match result.node {
                RelativeNode::Current => has_proven_move(job, result, steps),
                RelativeNode::AfterMove(cell) => is_quiet_line(&job.position, &[cell]),
                RelativeNode::AfterPass => !can_win_in_one(&job.position),
            };
            let node = is_valid.then(|| result.node.apply_to(job.to_query()))?;
            let stones = node.stones.map(|cells| cells.0);
            claims.push(ResultClaim {
                fact: result,
                stones,
                is_attacker_to_move: node.is_attacker_to_move(),
                steps,
            });
        }
        remaining_steps.is_empty().then_some(claims)
    }
}

/// Returns whether `result.cell` is the move that `steps` prove. If they prove a pass, any empty
/// cell is valid.
fn has_proven_move(job: &Job, result: &ProvenResult, steps: &[u8]) -> bool {
    let cell = result.cell.map(usize::from);
    match parse_first_move(steps) {
        _ if result.attacker_wins != job.to_query().is_attacker_to_move() => cell.is_none(),
        Some(proven_cell) => cell == Some(proven_cell),
        None => cell.is_some_and(|cell| is_empty_cell(&job.position, cell)),
    }
}

/// Returns whether `moves` are legal, and no side to move along them has an immediate win. A node
/// with an immediate win is solved statically, and never expanded.
fn is_quiet_line(position: &Position, moves: &[u16]) -> bool {
    let mut position = position.clone();
    moves.iter().all(|&cell| {
        let is_quiet = is_empty_cell(&position, cell.into()) && !can_win_in_one(&position);
        if is_quiet {
            position.play_unchecked(cell.into());
        }
        is_quiet
    })
}

fn is_empty_cell(position: &Position, cell: usize) -> bool {
    cell < position.rules().cell_count() && position.get_empty_cells().contains(cell)
}

pub(super) fn can_win_in_one(position: &Position) -> bool {
    position
        .get_empty_cells()
        .into_iter()
        .any(|cell| position.completes_line(position.turn(), cell))
}
