//! A game's inferred user interface: the inputs that make a move, and how to parse the output.

use super::extractor::BoardExtractor;
use super::features::MarkFeatures;
use super::key_map::KeyMap;
use crate::gameplay::protocol::{Game, Screen, Step};
use crate::oracle::Grid;
use noughts_engine::Side;
use std::time::Duration;

#[derive(Clone, Debug, PartialEq)]
pub struct GameInterface {
    /// The inputs for each cell, in display order.
    pub key_map: KeyMap,
    /// The inputs that must follow each move, such as Enter to trigger the computer's move.
    pub follow_ups: Vec<String>,
    /// In a window, the label of the control that the follow-up clicks.
    pub follow_up_label: Option<String>,
    pub extractor: BoardExtractor,
    pub marks: MarkFeatures,
    /// The human's side. X denotes the first player, whatever marks are displayed.
    pub human_side: Side,
}

impl GameInterface {
    /// Parses the boards on `screen`, oldest first.
    pub fn parse_grids(&self, screen: &Screen) -> Vec<Grid> {
        self.extractor
            .extract_boards(screen)
            .iter()
            .map(|features| self.marks.decode_grid(features, self.human_side))
            .collect()
    }

    /// Parses the board before the human's first move, if `screen` shows it.
    pub fn parse_initial_grid(&self, screen: &Screen) -> Option<Grid> {
        let has_only_computer_mark =
            |grid: &Grid| grid.0.iter().flatten().eq([&self.human_side.other()]);
        let mut grids = self.parse_grids(screen);
        match self.human_side {
            // A game that accepts a move to an occupied cell can be mistaken for one in which the
            // human moves first.
            Side::X => (!grids.pop().is_some_and(|last_grid| has_only_computer_mark(&last_grid)))
                .then_some(Grid([None; 9])),
            Side::O => grids.into_iter().rfind(has_only_computer_mark),
        }
    }
}

/// Appends a move's `inputs` and `follow_ups` to `steps`, runs them with `seed`, and returns the
/// combined output.
pub fn send_move(
    game: &mut dyn Game,
    steps: &mut Vec<Step>,
    [inputs, follow_ups]: [&[String]; 2],
    seed: u32,
    timeout: Duration,
) -> Screen {
    steps.extend(inputs.iter().map(|input| Step::new(seed, input)));
    let mut screen = game.run(steps, timeout);
    for follow_up in follow_ups {
        if screen.is_waiting() {
            steps.push(Step::new(seed, follow_up));
            screen.append(game.run(steps, timeout));
        }
    }
    screen
}
