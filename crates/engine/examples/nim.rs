//! Implements `Game` for Nim: each move removes one to three matches, and taking the last one wins.

use noughts_engine::textbook::{self, Game, Player, Pruning};

struct Nim {
    match_count: u32,
    move_count: u32,
}

impl Game for Nim {
    type Move = u32;

    fn player(&self) -> Player {
        if self.move_count.is_multiple_of(2) { Player::Max } else { Player::Min }
    }

    fn score(&self) -> Option<f64> {
        (self.match_count == 0).then(|| if self.player() == Player::Min { 1.0 } else { -1.0 })
    }

    fn moves(&self) -> Vec<u32> {
        (1..=self.match_count.min(3)).collect()
    }

    fn make(&mut self, removed_count: u32) {
        self.match_count -= removed_count;
        self.move_count += 1;
    }

    fn undo(&mut self, removed_count: u32) {
        self.match_count += removed_count;
        self.move_count -= 1;
    }
}

fn main() {
    let mut game = Nim { match_count: 15, move_count: 0 };
    println!("minimax:    {:?}", textbook::minimax(&mut game));
    println!("alpha-beta: {:?}", textbook::alpha_beta(&mut game, Pruning::default()));
}
