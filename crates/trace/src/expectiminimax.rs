//! Expectiminimax: minimax with chance nodes, which return the expected value of their children.
//!
//! Soundness of pruning: leaf values have no known bounds, so any unsearched outcome can move an
//! expected value past α or β, and a bound on one outcome gives no exact term. A chance node
//! therefore searches every outcome with an infinite window. It returns an exact value, and is a
//! leaf to the alpha-beta search above it.

use super::number::find_fraction;
use super::symmetry::Key;
use noughts_engine::textbook::{Event, Game, Player, Pruning};
use std::collections::HashMap;
use std::ops::ControlFlow::{self, Continue};

const INFINITE_WINDOW: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];
/// The largest denominator, and the largest absolute change, with which an expected value is
/// rounded to a fraction.
const MAX_DENOMINATOR: f64 = 1e7;
const MAX_ROUNDING_ERROR: f64 = 1e-9;

/// Receives each event of a search, and stops the search by returning `Break`.
pub type Observer<'a> = &'a mut dyn FnMut(Event<u32>) -> ControlFlow<()>;

/// A game in which some nodes choose their move at random.
pub trait StochasticGame: Game<Move = u32> {
    /// Returns each move of the current inner node with its probability, or `None` if a player
    /// moves there.
    fn list_outcomes(&self) -> Option<Vec<(u32, f64)>>;

    /// Returns the transposition table key of the current node, or `None` to use no table.
    fn get_table_key(&self) -> Option<Key>;
}

/// Returns the sum of probability × value over `terms`. It is rounded to a simple fraction if one
/// is within the floating-point error, so that mathematically equal values compare equal.
pub fn compute_expected_value(terms: &[(f64, f64)]) -> f64 {
    let mut products: Vec<f64> =
        terms.iter().map(|(probability, value)| probability * value).collect();
    // Sorting makes the rounding error independent of the move order.
    products.sort_by(f64::total_cmp);
    let sum: f64 = products.iter().sum();
    let magnitude: f64 = products.iter().map(|product| product.abs()).sum();
    let tolerance = ((terms.len() + 2) as f64 * f64::EPSILON * magnitude).min(MAX_ROUNDING_ERROR);
    find_fraction(sum, tolerance, MAX_DENOMINATOR)
        .map_or(sum, |[numerator, denominator]| numerator / denominator)
}

/// Returns the value of `game`, or `None` if `observe` stops the search. With `pruning`, MAX and
/// MIN nodes use alpha-beta, and `game` must use no table, which stores only exact values.
pub fn search_expectiminimax(
    game: &mut dyn StochasticGame,
    pruning: Option<Pruning>,
    observe: Observer,
) -> Option<f64> {
    let mut search = Search { game, pruning, table: HashMap::new(), observe };
    search.search_node(INFINITE_WINDOW, true).continue_value()
}

struct Search<'a> {
    game: &'a mut dyn StochasticGame,
    pruning: Option<Pruning>,
    table: HashMap<Key, f64>,
    observe: Observer<'a>,
}

impl Search<'_> {
    fn search_node(&mut self, window: [f64; 2], is_root: bool) -> ControlFlow<(), f64> {
        (self.observe)(Event::Enter { alpha: window[0], beta: window[1] })?;
        let key = self.game.get_table_key();
        if let Some(&value) = key.as_ref().and_then(|key| self.table.get(key)) {
            (self.observe)(Event::Recall { value, least: value, most: value })?;
            return Continue(value);
        }
        let score = self.game.score();
        let value = if let Some(score) = score {
            score
        } else if let Some(outcomes) = self.game.list_outcomes() {
            self.search_chance_node(&outcomes, window)?
        } else {
            self.search_player_node(window, is_root)?
        };
        self.table.extend(key.map(|key| (key, value)));
        (self.observe)(score.map_or(Event::Return(value), Event::Leaf))?;
        Continue(value)
    }

    /// Searches the child `choice`. The move is undone even if the search is stopped.
    fn search_child(&mut self, choice: u32, window: [f64; 2]) -> ControlFlow<(), f64> {
        (self.observe)(Event::Try(choice))?;
        self.game.make(choice);
        let result = self.search_node(window, false);
        self.game.undo(choice);
        result
    }

    fn search_chance_node(
        &mut self,
        outcomes: &[(u32, f64)],
        [alpha, beta]: [f64; 2],
    ) -> ControlFlow<(), f64> {
        let probabilities: HashMap<u32, f64> = outcomes.iter().copied().collect();
        let mut terms = Vec::new();
        for choice in self.game.moves() {
            let value = self.search_child(choice, INFINITE_WINDOW)?;
            terms.push((probabilities[&choice], value));
            (self.observe)(Event::Undo { choice, value, best: value, alpha, beta })?;
        }
        Continue(compute_expected_value(&terms))
    }

    fn search_player_node(&mut self, window: [f64; 2], is_root: bool) -> ControlFlow<(), f64> {
        let [mut alpha, mut beta] = window;
        let narrows_window =
            self.pruning.is_some_and(|pruning| !(is_root && pruning.fresh_root_window));
        let is_maximising = self.game.player() == Player::Max;
        let mut best = if is_maximising { f64::NEG_INFINITY } else { f64::INFINITY };
        for choice in self.game.moves() {
            let value = self.search_child(choice, [alpha, beta])?;
            best = if is_maximising { best.max(value) } else { best.min(value) };
            if narrows_window && is_maximising {
                alpha = alpha.max(best);
            } else if narrows_window {
                beta = beta.min(best);
            }
            (self.observe)(Event::Undo { choice, value, best, alpha, beta })?;
            if self.pruning.is_some_and(|pruning| pruning.closes(alpha, beta)) {
                (self.observe)(Event::CutOff)?;
                break;
            }
        }
        let is_fail_hard = self.pruning.is_some_and(|pruning| pruning.fail_hard);
        Continue(if is_fail_hard { best.max(window[0]).min(window[1]) } else { best })
    }
}
