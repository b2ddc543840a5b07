//! One tile of a `tiling`: a Maker–Breaker game on twelve cells, small enough for plain minimax.
//!
//! ```text
//! 0  1  2  3            The winning sets are the rows, such as 0 1 2 3;
//!    4  5  6  7         the diagonals, such as 0 4 8;
//!       8  9 10 11      and the vertical pairs 1 4 and 7 10.
//! ```

use super::game::Game;
use super::hypergraph::Hypergraph;
use crate::bits::BitSet;
use std::collections::HashMap;

pub const WIDTH: usize = 4;
pub const HEIGHT: usize = 3;

const SETS: [&[usize]; 9] = [
    &[0, 1, 2, 3],
    &[4, 5, 6, 7],
    &[8, 9, 10, 11],
    &[0, 4, 8],
    &[1, 5, 9],
    &[2, 6, 10],
    &[3, 7, 11],
    &[1, 4],
    &[7, 10],
];

pub type TileGame = Game<1, 1>;

#[derive(Clone, Copy)]
pub struct Tile {
    /// The board index of each free cell of the tile.
    pub cells: [u16; WIDTH * HEIGHT],
    /// The sets assigned to at least one line, and their free cells.
    pub game: TileGame,
}

impl Tile {
    pub fn map_to_board(&self, cells: BitSet<1>) -> BitSet<7> {
        cells.into_iter().map(|cell| usize::from(self.cells[cell])).collect()
    }
}

pub struct TileSolver {
    pub hypergraph: Hypergraph<1, 1>,
    cache: HashMap<TileGame, bool>,
}

impl TileSolver {
    pub fn new() -> Self {
        let sets = SETS.iter().map(|set| set.iter().copied().collect()).collect();
        Self { hypergraph: Hypergraph::from_sets(sets), cache: HashMap::new() }
    }

    /// Returns whether the attacker, moving first, cannot complete any set of `game`.
    pub fn is_breaker_win(&mut self, game: TileGame) -> bool {
        let game = Game { cells: self.find_live_cells(game), ..game };
        if let Some(&is_breaker_win) = self.cache.get(&game) {
            return is_breaker_win;
        }
        let can_complete_set =
            game.lines.into_iter().any(|set| game.get_free_cells(&self.hypergraph, set).len() == 1);
        let mut attacks = game.find_undominated_attacks(&self.hypergraph).into_iter();
        let is_breaker_win = !can_complete_set
            && attacks.all(|cell| {
                self.find_winning_block(game.after_attack(&self.hypergraph, cell)).is_some()
            });
        self.cache.insert(game, is_breaker_win);
        is_breaker_win
    }

    /// Returns a winning move for the defender in `game`, which must have at least one set.
    pub fn find_winning_block(&mut self, game: TileGame) -> Option<usize> {
        let mut blocks = self.find_live_cells(game).into_iter();
        blocks.find(|&cell| self.is_breaker_win(game.after_block(&self.hypergraph, cell)))
    }

    /// Returns the free cells of the remaining sets.
    pub fn find_live_cells(&self, game: TileGame) -> BitSet<1> {
        game.lines
            .into_iter()
            .fold(BitSet::EMPTY, |cells, set| cells | game.get_free_cells(&self.hypergraph, set))
    }
}
