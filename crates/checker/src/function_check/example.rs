//! Converts a mistake or an error into an example for the report.

use crate::cell_names::CellNames;
use crate::inference::{Answer, CallingConvention, ResponseTable};
use crate::oracle::{Grid, ORACLE, TestPosition, to_engine_cell};
use crate::protocol::{Failure, FailureKind};
use crate::report::Example;
use noughts_engine::Side;
use noughts_messages::Message;

impl Example {
    /// Creates an example in which `turn` played the cell index `played`. Adds the side, that cell
    /// and the optimal moves of `position` to the arguments of `text`, by their `cell_names`.
    pub(crate) fn new(
        grid: Grid,
        turn: Side,
        played: Option<usize>,
        position: Option<&TestPosition>,
        cell_names: CellNames,
        text: Message,
        failure: Option<Failure>,
    ) -> Self {
        let text = text
            .with("side", turn)
            .with("played", cell_names.format_cells(played, ""))
            .with("right", cell_names.format_optimal_moves(position));
        Self {
            position: grid.to_text(),
            turn: turn.as_str(),
            played: played.map(|cell| to_engine_cell(cell).to_string()),
            right: position.map(TestPosition::list_optimal_moves).unwrap_or_default(),
            source_line: None,
            cell_names: cell_names.into(),
            text,
            failure,
        }
    }

    pub(crate) fn from_mistake(
        position_index: usize,
        responses: &ResponseTable,
        convention: &CallingConvention,
    ) -> Option<Self> {
        let mistake = responses
            .get_answers(position_index)
            .iter()
            .find(|answer| answer.is_mistake(&ORACLE.positions[position_index]));
        mistake.map(|answer| Self::from_answer(position_index, answer, convention))
    }

    pub(crate) fn from_answer(
        position_index: usize,
        answer: &Answer,
        convention: &CallingConvention,
    ) -> Self {
        let position = &ORACLE.positions[position_index];
        let (grid, turn) = convention.orient_position(position);
        let to_o_perspective = |score: i32| if turn == Side::O { score } else { -score };
        let (played, text, failure) = match answer {
            Answer::Move(cell) => {
                let outcome_change = match (
                    position.score,
                    position.move_values[*cell].map(|move_value| move_value.score),
                ) {
                    (1, Some(0)) => "win-to-draw",
                    (1, _) => "win-to-loss",
                    _ => "draw-to-loss",
                };
                (Some(*cell), Message::new(format!("mistake.{outcome_change}")), None)
            }
            Answer::Value(score) => (
                None,
                Message::new("mistake.value")
                    .with("got", to_o_perspective(*score))
                    .with("wanted", to_o_perspective(position.score)),
                None,
            ),
            Answer::Occupied(cell) => (
                Some(*cell),
                Message::new("failure.taken"),
                Some(Failure::new(FailureKind::Illegal, answer.to_string())),
            ),
            Answer::Failed(failure) => (
                None,
                Message::new(format!("failure.{:?}", failure.kind).to_lowercase())
                    .with("reason", failure),
                Some(failure.clone()),
            ),
        };
        Self::new(
            grid,
            turn,
            played,
            Some(position),
            CellNames::from_convention(convention),
            text,
            failure,
        )
    }
}
