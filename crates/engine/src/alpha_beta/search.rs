//! Principal variation search to one depth.

use super::frame::{Frame, MoveRank};
use super::movegen::{self, ThreatLevel};
use super::node_counter::NodeCounter;
use super::ordering::{self, MoveOrder, ScoredMove};
use super::score::{DECISIVE_SCORE, MAX_EVALUATION, MAX_PLY, PLY, score_win_in};
use super::search_tables::SearchTables;
use super::table::{self, Entry, NO_MOVE, UNBOUNDED};
use super::tactics;
use crate::evaluation::board::Board;
use crate::evaluation::threat::Threat;
use crate::game::CellSet;

/// The minimum depth for a singular extension test.
const SINGULAR_DEPTH: i32 = 6 * PLY;
/// A smaller reduction saves less than the expected cost of the re-search.
const MIN_REDUCTION: i32 = PLY / 2;

pub struct Search<'a> {
    pub board: Board,
    pub tables: &'a mut SearchTables,
    pub node_counter: NodeCounter<'a>,
    pub ordering: MoveOrder,
    /// The preferred root moves.
    pub allowed_moves: CellSet,
    /// The root's best move so far at this depth, with its score.
    pub root_best: Option<(usize, i32)>,
}

/// A node's best move so far.
#[derive(Clone, Copy)]
struct BestMove {
    score: i32,
    cell: u16,
}

impl BestMove {
    /// The result if there is no move: the opponent makes an unstoppable threat, and wins in 4
    /// plies.
    fn new(ply: usize) -> Self {
        Self { score: -score_win_in(ply + 4), cell: NO_MOVE }
    }
}

impl Search<'_> {
    /// Returns the score for the side to move. A result at or below `alpha` is an upper bound, and
    /// one at or above `beta` is a lower bound. The result is invalid once a limit has been
    /// reached.
    pub fn search(&mut self, depth: i32, alpha: i32, beta: i32, ply: usize) -> i32 {
        debug_assert!(alpha < beta, "the window is not empty");
        if !self.node_counter.try_count_node() {
            return 0;
        }
        let threat_level = ThreatLevel::from_board(&self.board);
        let frame = Frame { depth, ply, alpha, beta, threat_level, is_pv_node: beta - alpha > 1 };
        if ply == 0 {
            return self.expand_node(frame, self.tables.table.get(self.board.compute_key()));
        }
        if let Some(score) = tactics::find_terminal_score(&self.board, ply) {
            return score;
        }
        if ply >= MAX_PLY {
            return self.evaluate();
        }
        let min_depth = match threat_level {
            ThreatLevel::Forced => return self.search_forced_block(frame),
            ThreatLevel::Threatened => -self.tables.parameters.threat_extension,
            ThreatLevel::Quiet => 0,
        };
        if depth <= min_depth {
            let evaluation = self.evaluate();
            return if evaluation >= beta {
                evaluation
            } else {
                self.search_vcf(ply).unwrap_or(evaluation)
            };
        }
        let table_entry = self.tables.table.get(self.board.compute_key());
        if !frame.is_pv_node
            && let Some(entry) = table_entry
            && let Some(score) = entry.find_cutoff_score(alpha, beta, ply)
            && (i32::from(entry.depth) >= depth || is_decisive_bound(score, beta))
        {
            return score;
        }
        // A position in the table has already had a VCF search.
        if table_entry.is_none()
            && let Some(score) = self.search_vcf(ply)
        {
            return score;
        }
        if !frame.is_pv_node
            && threat_level == ThreatLevel::Quiet
            && let Some(score) = self.try_forward_pruning(frame)
        {
            return score;
        }
        self.expand_node(frame, table_entry)
    }

    /// Searches the forced block, without consuming depth.
    fn search_forced_block(&mut self, Frame { depth, ply, alpha, beta, .. }: Frame) -> i32 {
        let threat = self.board.find_threat_cells(self.board.mover ^ 1, Threat::Win).next();
        let cell = threat.expect("the move is forced");
        self.ordering.set_current_move(ply, cell as u16);
        self.board.make(cell);
        let score = -self.search(depth, -beta, -alpha, ply + 1);
        self.board.undo(cell);
        score
    }

    /// Applies razoring, reverse futility pruning and null-move pruning to a quiet node. Returns
    /// the score if one of them prunes the node.
    fn try_forward_pruning(&mut self, Frame { depth, ply, beta, .. }: Frame) -> Option<i32> {
        if beta.abs() > DECISIVE_SCORE {
            return None;
        }
        let (evaluation, parameters) = (self.evaluate(), &self.tables.parameters);
        let razor_threshold =
            parameters.razor_margin + parameters.razor_margin_growth * (depth * depth / PLY) / PLY;
        let futility_threshold = parameters.futility_margin * depth / PLY;
        if evaluation + razor_threshold < beta && depth <= 4 * PLY
            || evaluation - futility_threshold >= beta && depth <= 7 * PLY
        {
            return Some(evaluation);
        }
        let follows_null_move = self.ordering.get_last_move(ply) == NO_MOVE;
        if evaluation < beta + parameters.null_move_margin || depth < 2 * PLY || follows_null_move {
            return None;
        }
        let depth = depth - parameters.null_move_reduction - depth / 5;
        self.ordering.set_current_move(ply, NO_MOVE);
        self.board.mover ^= 1;
        let score = -self.search(depth, -beta, 1 - beta, ply + 1);
        self.board.mover ^= 1;
        (score >= beta).then_some(score.min(MAX_EVALUATION))
    }

    /// Searches the table move and then the other moves, and stores the result in the table.
    fn expand_node(&mut self, mut frame: Frame, table_entry: Option<Entry>) -> i32 {
        let initial_frame = frame;
        let mut cells = match frame.ply {
            0 => movegen::generate_root_moves(&self.board, frame.depth, self.allowed_moves),
            _ => movegen::generate_moves(&self.board, frame.depth),
        };
        let mut best = BestMove::new(frame.ply);
        let table_move_entry = table_entry
            .filter(|entry| entry.best_move != NO_MOVE && cells.contains(entry.best_move.into()));
        if let Some(entry) = table_move_entry {
            cells.remove(entry.best_move.into());
            let extension = if self.is_singular(frame, entry, &cells) {
                self.tables.parameters.singular_extension
            } else {
                0
            };
            let move_rank = MoveRank { index: 0, logit_gap: 0 };
            self.search_move(&mut frame, &mut best, entry.best_move.into(), move_rank, extension);
        } else if frame.ply > 0 && frame.depth >= 3 * PLY {
            frame.depth -= self.tables.parameters.no_table_move_reduction;
        }
        if frame.alpha < frame.beta {
            self.search_ordered_moves(frame, &mut best, &cells, table_move_entry.is_some().into());
        }
        // After a fail-low no move is known to be best, so keep the previous table move.
        if best.score <= initial_frame.alpha {
            best.cell = table_entry.map_or(NO_MOVE, |entry| entry.best_move);
        }
        self.store_result(initial_frame, best);
        best.score
    }

    /// Returns whether all `other_moves` fail low, at half depth, against the entry's score minus
    /// `singular_margin`.
    fn is_singular(&mut self, frame: Frame, entry: Entry, other_moves: &CellSet) -> bool {
        let score = i32::from(entry.lower_bound);
        let is_reliable =
            i32::from(entry.depth) >= frame.depth - 3 * PLY && score.abs() < DECISIVE_SCORE;
        if frame.ply == 0 || frame.depth < SINGULAR_DEPTH || !is_reliable {
            return false;
        }
        let beta = score - self.tables.parameters.singular_margin;
        let verification_frame =
            Frame { depth: frame.depth / 2, alpha: beta - 1, beta, is_pv_node: false, ..frame };
        let mut best = BestMove::new(frame.ply);
        self.search_ordered_moves(verification_frame, &mut best, other_moves, 0);
        best.score < beta
    }

    /// Searches `cells` in score order until a cutoff or pruning. `index` moves were searched
    /// before.
    fn search_ordered_moves(
        &mut self,
        mut frame: Frame,
        best: &mut BestMove,
        cells: &CellSet,
        mut index: i32,
    ) {
        let is_threatened = frame.threat_level != ThreatLevel::Quiet;
        ordering::score_moves(
            &mut self.ordering,
            &self.board,
            self.tables,
            cells,
            frame.ply,
            is_threatened,
        );
        let (mut previous_move, mut max_logit) = (ScoredMove::MAX, None);
        while frame.alpha < frame.beta
            && !self.node_counter.is_limit_reached()
            && let Some(scored_move) =
                ordering::select_next_move(&self.ordering, frame.ply, previous_move)
        {
            // Measure logit gaps from the first move that does not lose.
            if best.score < -DECISIVE_SCORE {
                max_logit = None;
            }
            let logit_gap = *max_logit.get_or_insert(scored_move.logit()) - scored_move.logit();
            let move_rank = MoveRank { index, logit_gap };
            if frame.should_prune(&self.tables.parameters, move_rank, best.score) {
                break;
            }
            self.search_move(&mut frame, best, scored_move.cell(), move_rank, 0);
            (previous_move, index) = (scored_move, index + 1);
        }
    }

    /// Searches `cell` with its depth increased by `extension`, and updates `best` and
    /// `frame.alpha`.
    #[inline(always)]
    fn search_move(
        &mut self,
        frame: &mut Frame,
        best: &mut BestMove,
        cell: usize,
        move_rank: MoveRank,
        extension: i32,
    ) {
        let (side, parameters) = (self.board.mover, &self.tables.parameters);
        let threat = self.board.get_threat(side, cell);
        let depth = frame.depth - (frame.compute_depth_cost(parameters, threat) - extension).max(0);
        let reduction = frame.compute_reduction(parameters, move_rank, threat);
        self.ordering.set_current_move(frame.ply, cell as u16);
        self.board.make(cell);
        let score = match threat {
            Threat::Win => score_win_in(frame.ply + 1),
            _ => self.search_child(*frame, depth, reduction, move_rank.index == 0),
        };
        self.board.undo(cell);
        if self.node_counter.is_limit_reached() {
            return;
        }
        if score > best.score || move_rank.index == 0 {
            *best = BestMove { score, cell: cell as u16 };
        }
        if score > frame.alpha {
            frame.alpha = score;
            if frame.ply == 0 && (score > -DECISIVE_SCORE || self.root_best.is_none()) {
                self.root_best = Some((cell, score));
            }
        }
        if score >= frame.beta {
            self.ordering.record_cutoff(self.tables, side, frame.ply, frame.depth);
        } else if score < frame.alpha {
            self.tables.history.update_score(side, cell, frame.depth / 2, false);
        }
    }

    /// Searches the move just made up to three times: with a null window at reduced depth, with a
    /// null window at full depth, and with the full window. Each re-search requires a score above
    /// alpha.
    fn search_child(&mut self, frame: Frame, depth: i32, reduction: i32, is_first: bool) -> i32 {
        let (Frame { alpha, beta, is_pv_node, .. }, ply) = (frame, frame.ply + 1);
        let mut score = alpha + 1;
        if reduction >= MIN_REDUCTION {
            score = -self.search(depth - reduction, -alpha - 1, -alpha, ply);
        }
        if score > alpha && !(is_first && is_pv_node) {
            score = -self.search(depth, -alpha - 1, -alpha, ply);
        }
        if is_pv_node && (is_first || alpha < score && score < beta) {
            score = -self.search(depth, -beta, -alpha, ply);
        }
        score
    }

    fn store_result(&mut self, Frame { depth, ply, alpha, beta, .. }: Frame, best: BestMove) {
        let BestMove { score, cell } = best;
        let should_store =
            if ply == 0 { score > alpha } else { !self.node_counter.is_limit_reached() };
        if !should_store {
            return;
        }
        let bound = table::to_table_score(score, ply);
        // The root may have been searched over a subset of its moves, so store no bounds for it.
        let entry = Entry {
            lower_bound: if score > alpha && ply > 0 { bound } else { -UNBOUNDED },
            upper_bound: if score < beta && ply > 0 { bound } else { UNBOUNDED },
            depth: depth as i16,
            best_move: cell,
        };
        self.tables.table.put(self.board.compute_key(), entry);
    }

    /// Returns the static evaluation, clamped to ±`MAX_EVALUATION`.
    pub fn evaluate(&self) -> i32 {
        self.board.evaluate().clamp(-MAX_EVALUATION, MAX_EVALUATION)
    }

    fn search_vcf(&mut self, ply: usize) -> Option<i32> {
        tactics::search_vcf(&mut self.board, &mut self.node_counter, ply)
    }
}

/// Returns whether `bound`, which is outside the window, is a win or a loss and so valid at any
/// depth.
fn is_decisive_bound(bound: i32, beta: i32) -> bool {
    if bound >= beta { bound > DECISIVE_SCORE } else { bound < -DECISIVE_SCORE }
}
