//! Adapts a board or a tree, with its search options, to the engine's `textbook::Game` trait.

use super::board::Board;
use super::expectiminimax::{Observer, StochasticGame, search_expectiminimax};
use super::options::{Evaluation, Options, Order};
use super::ordering::ValueCache;
use super::symmetry::Key;
use super::tree::{ParseError, Tree, Turn, get_opponent};
use noughts_engine::textbook::{self, Game, Player, Pruning};
use noughts_engine::{Cell, Position, Stop};
use noughts_messages::Message;
use std::cell::RefCell;
use std::sync::Arc;

#[derive(Clone)]
enum StateSpace {
    Tree(Arc<Tree>),
    Board { root: Arc<Position>, board: Box<Board> },
}

/// A board or a tree, its search options, and the path to the current node. A move ID is a node
/// index on a tree, and a cell index on a board.
pub struct SearchProblem {
    pub options: Options,
    /// Cancels the search, which then fails as if it had exceeded its node limit.
    pub stop: Stop,
    state_space: StateSpace,
    /// The root move that was played in the game, if the search is to explain one.
    played_move: Option<u32>,
    path: Vec<u32>,
    /// On a tree, the turn at each node from the root to the current one.
    turns: Vec<Turn>,
    value_cache: RefCell<ValueCache>,
    has_estimated: std::cell::Cell<bool>,
}

impl SearchProblem {
    /// Creates a search of `tree`, ignoring the board-only `options`. Fails if a node is labelled
    /// with the wrong player for its level.
    pub fn from_tree(tree: Tree, options: Options) -> Result<Self, Message> {
        tree.check_turns(&options).map_err(ParseError::from)?;
        let options = Options { symmetry: false, remember: false, depth: None, ..options };
        Ok(Self::new(StateSpace::Tree(tree.into()), options))
    }

    /// Creates a search of `position`. Fails if `options` selects the textbook evaluation and k is
    /// not 3.
    pub fn from_board(position: Position, options: Options) -> Result<Self, Message> {
        if options.get_active_evaluation() == Some(Evaluation::Textbook)
            && position.rules().k() != 3
        {
            return Err(Message::new("error.evaluation").with("k", position.rules().k()));
        }
        let board = Board::new(&position).into();
        Ok(Self::new(StateSpace::Board { root: position.into(), board }, options))
    }

    /// Creates a search that explains the move `cell` in the position `before`. Every root move is
    /// searched with a full window, so that its value is exact. Fails if `cell` is illegal.
    pub fn from_move(before: Position, cell: Cell, options: Options) -> Result<Self, Message> {
        before.after(cell)?;
        let played_move = before.rules().cells().position(|other| other == cell);
        let problem = Self::from_board(before, Options { fresh_window: true, ..options })?;
        Ok(Self { played_move: played_move.map(|index| index as u32), ..problem })
    }

    fn new(state_space: StateSpace, options: Options) -> Self {
        let turns = match &state_space {
            StateSpace::Tree(tree) => vec![tree.get_turn(0, None, &options)],
            StateSpace::Board { .. } => Vec::new(),
        };
        Self {
            options,
            turns,
            stop: Stop::new(),
            state_space,
            played_move: None,
            path: Vec::new(),
            value_cache: RefCell::default(),
            has_estimated: false.into(),
        }
    }

    /// Returns a copy at the same node with different `options`.
    pub fn clone_with_options(&self, options: Options) -> Self {
        let mut copy = Self {
            stop: self.stop.clone(),
            played_move: self.played_move,
            ..Self::new(self.state_space.clone(), options)
        };
        for &move_id in &self.path {
            copy.extend_path(move_id);
        }
        copy
    }

    fn extend_path(&mut self, move_id: u32) {
        self.path.push(move_id);
        if let StateSpace::Tree(tree) = &self.state_space {
            self.turns.push(tree.get_turn(move_id, self.turns.last().copied(), &self.options));
        }
    }

    /// Whether the search can meet a chance node.
    pub fn has_chance_nodes(&self) -> bool {
        self.options.has_random_opponent() || self.tree().is_some_and(Tree::has_chance_nodes)
    }

    /// Returns the name of the algorithm that runs. Minimax and expectiminimax differ only in
    /// whether there are chance nodes.
    pub fn get_algorithm_name(&self) -> &'static str {
        match self.has_chance_nodes() {
            _ if self.options.is_pruning() => "alpha-beta",
            true if self.options.has_random_opponent() => "expectimax",
            true => "expectiminimax",
            false => "minimax",
        }
    }

    /// Whether the current node is a chance node. A leaf is not.
    pub(super) fn is_chance_node(&self) -> bool {
        let is_random_turn = match self.turns.last() {
            Some(turn) => turn.is_chance,
            None => self.options.has_random_opponent() && self.depth() % 2 == 1,
        };
        is_random_turn && self.score().is_none()
    }

    /// Returns the player at the parent of the current node, which must not be the root.
    pub(super) fn get_parent_player(&self) -> Player {
        match self.turns.get(self.depth() - 1) {
            Some(turn) => turn.player,
            None => get_opponent(self.player()),
        }
    }

    /// Whether the input gives the probabilities of the current node's children.
    pub(super) fn has_explicit_probabilities(&self) -> bool {
        self.tree().is_some_and(|tree| tree.get_probability(self.get_current_node() + 1).is_some())
    }

    /// Returns `max`, `min` or `chance`, for the current node.
    pub(super) fn get_role_name(&self) -> &'static str {
        match self.player() {
            _ if self.is_chance_node() => "chance",
            Player::Max => "max",
            Player::Min => "min",
        }
    }

    /// Formats the current node's role, as in `MAX`, `CHANCE`, or on a board `O (CHANCE)`.
    pub(super) fn format_role(&self) -> String {
        let role = self.get_role_name().to_ascii_uppercase();
        match self.board() {
            Some(board) => format!("{} ({role})", board.turn),
            None => role,
        }
    }

    pub fn is_same_search(&self, other: &Self) -> bool {
        (self.options, self.played_move, self.position(), self.tree())
            == (other.options, other.played_move, other.position(), other.tree())
    }

    pub fn tree(&self) -> Option<&Tree> {
        if let StateSpace::Tree(tree) = &self.state_space { Some(tree) } else { None }
    }

    /// The position at the root.
    pub fn position(&self) -> Option<&Position> {
        if let StateSpace::Board { root, .. } = &self.state_space { Some(root) } else { None }
    }

    /// The board at the current node.
    pub(super) fn board(&self) -> Option<&Board> {
        if let StateSpace::Board { board, .. } = &self.state_space { Some(board) } else { None }
    }

    pub(super) fn played_move(&self) -> Option<u32> {
        self.played_move
    }

    pub(super) fn depth(&self) -> usize {
        self.path.len()
    }

    pub(super) fn last_move(&self) -> Option<u32> {
        self.path.last().copied()
    }

    /// Returns the index of the current node of a tree.
    fn get_current_node(&self) -> u32 {
        self.last_move().unwrap_or(0)
    }

    /// Returns the display name of the node to which `move_id` leads.
    pub fn get_child_name(&self, move_id: u32) -> String {
        match &self.state_space {
            StateSpace::Board { board, .. } => board.get_cell(move_id).to_string(),
            StateSpace::Tree(tree) => tree.get_name(move_id),
        }
    }

    /// Returns the display name of the current node. The root of a board has none.
    pub(super) fn get_node_name(&self) -> Option<String> {
        let move_id = self.last_move().or(self.tree().map(|_| 0));
        move_id.map(|move_id| self.get_child_name(move_id))
    }

    /// Returns the name of `move_id` in JSON: its cell, its node's label, or else its 1-based
    /// sibling index, as in `#2`.
    pub fn get_move_name(&self, move_id: u32) -> String {
        match self.tree() {
            Some(tree) if tree.get_label(move_id).is_none() => {
                format!("#{}", tree.sibling_index(move_id) + 1)
            }
            Some(tree) => tree.get_label(move_id).unwrap_or_default().into(),
            None => self.get_child_name(move_id),
        }
    }

    /// Formats `player` as `MAX`, or on a board as `X (MAX)`.
    pub(super) fn format_player(&self, player: Player) -> String {
        let (role, side) = match player {
            Player::Max => ("MAX", self.options.get_maximiser()),
            Player::Min => ("MIN", self.options.get_maximiser().other()),
        };
        if self.board().is_some() { format!("{side} ({role})") } else { role.into() }
    }

    /// Whether the current node is a non-terminal board at the depth limit.
    pub(super) fn is_at_horizon(&self) -> bool {
        let is_at_limit = self.options.depth.is_some_and(|depth| self.depth() >= depth);
        is_at_limit && self.board().is_some_and(|board| board.get_outcome().is_none())
    }

    pub(super) fn has_estimated(&self) -> bool {
        self.has_estimated.get()
    }

    /// Returns a predicate that is true once the search is cancelled or move ordering has exceeded
    /// its node limit.
    pub(super) fn create_abort_check(&self) -> impl Fn() -> bool + use<> {
        let (ordering_aborted, stop) =
            (self.value_cache.borrow().abort_flag.clone(), self.stop.clone());
        move || ordering_aborted.is_stopped() || stop.is_stopped()
    }

    /// Returns the transposition table key of the current node.
    pub(super) fn compute_key(&self) -> Key {
        match self.board() {
            Some(board) if self.options.symmetry => board.images.get_canonical_key(),
            Some(board) => board.images.get_key(),
            None => [self.get_current_node().into()].into(),
        }
    }

    /// Returns the moves in display order, from left to right, regardless of the search order.
    pub(super) fn list_display_moves(&self) -> Vec<u32> {
        match &self.state_space {
            StateSpace::Tree(tree) => tree.iter_children(self.get_current_node()).collect(),
            StateSpace::Board { board, .. } if self.merges_symmetric_moves() => {
                let groups =
                    board.images.group_symmetric_moves(&board.collect_empty_cells(), board.turn);
                groups.into_iter().map(|(cell, _)| cell).collect()
            }
            StateSpace::Board { board, .. } => board.collect_empty_cells(),
        }
    }

    fn merges_symmetric_moves(&self) -> bool {
        let needs_every_value = self.played_move.is_some() && self.path.is_empty();
        self.options.symmetry && !needs_every_value
    }

    /// Returns the exact value of the current node, or `None` if `observe` stops the search.
    fn search_exact_value(&mut self, observe: Observer) -> Option<f64> {
        if self.has_chance_nodes() {
            return search_expectiminimax(self, None, observe);
        }
        textbook::alpha_beta_observed(self, Pruning::default(), observe).map(|result| result.value)
    }

    /// Sorts `moves` by exact value. The sort is stable.
    fn sort_by_value(&self, moves: &mut [u32], highest_first: bool) {
        let mut replica =
            self.clone_with_options(Options { order: Order::Natural, ..self.options });
        let mut scored_moves = Vec::new();
        for &move_id in moves.iter() {
            replica.make(move_id);
            let key = replica.compute_key();
            let value = self.value_cache.borrow_mut().compute_value(
                &mut replica,
                Self::search_exact_value,
                key,
                &self.stop,
            );
            replica.undo(move_id);
            let sort_key = if highest_first { -value } else { value };
            // Adding zero turns −0 into 0, so that `total_cmp` treats them as equal.
            scored_moves.push((sort_key + 0.0, move_id));
        }
        scored_moves.sort_by(|left, right| left.0.total_cmp(&right.0));
        for (slot, (_, move_id)) in moves.iter_mut().zip(scored_moves) {
            *slot = move_id;
        }
    }
}

impl Game for SearchProblem {
    type Move = u32;

    fn player(&self) -> Player {
        match self.board() {
            Some(board) if board.turn == self.options.get_maximiser() => Player::Max,
            Some(_) => Player::Min,
            None => self.turns[self.depth()].player,
        }
    }

    fn score(&self) -> Option<f64> {
        let board = match &self.state_space {
            StateSpace::Tree(tree) => return tree.get_value(self.get_current_node()),
            StateSpace::Board { board, .. } => board,
        };
        let maximiser = self.options.get_maximiser();
        if let Some(outcome) = board.get_outcome() {
            let sign = f64::from(outcome.score_for(maximiser));
            return Some(sign * board.compute_win_score(&self.options, self.depth()));
        }
        if !self.is_at_horizon() {
            return None;
        }
        self.has_estimated.set(true);
        Some(board.evaluate_position(self.options.evaluation, maximiser))
    }

    fn moves(&self) -> Vec<u32> {
        let mut moves = self.list_display_moves();
        let is_maximising = self.player() == Player::Max;
        match self.options.order {
            _ if moves.len() < 2 => {}
            Order::Natural => {}
            Order::RightToLeft => moves.reverse(),
            _ if self.is_chance_node() => {}
            Order::BestFirst => self.sort_by_value(&mut moves, is_maximising),
            Order::WorstFirst => self.sort_by_value(&mut moves, !is_maximising),
        }
        moves
    }

    fn make(&mut self, move_id: u32) {
        self.extend_path(move_id);
        if let StateSpace::Board { board, .. } = &mut self.state_space {
            board.make_move(move_id);
        }
    }

    fn undo(&mut self, move_id: u32) {
        self.path.pop();
        self.turns.pop();
        if let StateSpace::Board { board, .. } = &mut self.state_space {
            board.undo_move(move_id);
        }
    }
}

impl StochasticGame for SearchProblem {
    /// The outcomes are in display order. A move that represents its symmetric moves has their
    /// total probability.
    fn list_outcomes(&self) -> Option<Vec<(u32, f64)>> {
        if !self.is_chance_node() {
            return None;
        }
        let groups = match self.board().filter(|_| self.merges_symmetric_moves()) {
            Some(board) => {
                board.images.group_symmetric_moves(&board.collect_empty_cells(), board.turn)
            }
            None => self.list_display_moves().into_iter().map(|move_id| (move_id, 1)).collect(),
        };
        let move_count: usize = groups.iter().map(|(_, group_size)| group_size).sum();
        let outcomes = groups.into_iter().map(|(move_id, group_size)| {
            let explicit_probability = self.tree().and_then(|tree| tree.get_probability(move_id));
            (move_id, explicit_probability.unwrap_or(group_size as f64 / move_count as f64))
        });
        Some(outcomes.collect())
    }

    fn get_table_key(&self) -> Option<Key> {
        self.options.remember.then(|| self.compute_key())
    }
}
