//! A reply, decoded under a calling convention.

use super::convention::CallingConvention;
use super::move_notation::MoveNotation;
use super::overrides::ReturnKind;
use crate::oracle::{TestPosition, to_engine_cell};
use crate::protocol::{Failure, FailureKind, Reply};
use crate::value;
use noughts_engine::Side;
use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    Move(usize),
    /// The claimed outcome for the side to move: +1, 0 or −1.
    Value(i32),
    /// A move to an occupied cell.
    Occupied(usize),
    Failed(Failure),
}

impl fmt::Display for Answer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Move(cell) => write!(formatter, "{}", to_engine_cell(*cell)),
            Self::Value(score) => write!(formatter, "{score}"),
            Self::Occupied(cell) => write!(formatter, "{}, which is taken", to_engine_cell(*cell)),
            Self::Failed(failure) => write!(formatter, "{failure}"),
        }
    }
}

impl Answer {
    pub fn parse(reply: &Reply, position: &TestPosition, convention: &CallingConvention) -> Self {
        let cell = convention.decode_move(reply, position);
        if let Some(failure) = &reply.failure {
            // An in-place move is accepted even if the program then exits, requests input, or fails
            // for lack of its window.
            let is_accepted = |&cell: &usize| {
                convention.notation == MoveNotation::InPlace
                    && position.move_values[cell].is_some()
                    && (failure.is_deliberate()
                        || convention.tolerates_ui_errors && position.is_optimal(cell))
            };
            return cell
                .filter(is_accepted)
                .map_or_else(|| Self::Failed(failure.clone()), Self::Move);
        }
        let build_illegal_answer =
            || Self::Failed(Failure::new(FailureKind::Illegal, convention.format_result(reply)));
        if convention.returns == ReturnKind::Value {
            let Some(value_for_o) =
                value::to_number(&reply.value).filter(|number| number.is_finite())
            else {
                return build_illegal_answer();
            };
            let score = i32::from(value_for_o > 0.0) - i32::from(value_for_o < 0.0);
            return Self::Value(if position.turn == Side::O { score } else { -score });
        }
        match cell {
            Some(cell) if position.move_values[cell].is_some() => Self::Move(cell),
            Some(cell) => Self::Occupied(cell),
            None => build_illegal_answer(),
        }
    }

    /// Whether the call failed or made an illegal move.
    pub fn is_error(&self) -> bool {
        matches!(self, Self::Occupied(_) | Self::Failed(_))
    }

    /// Whether this is a legal but suboptimal move, or an incorrect value, in `position`.
    pub fn is_mistake(&self, position: &TestPosition) -> bool {
        match *self {
            Self::Move(cell) => !position.is_optimal(cell),
            Self::Value(score) => score != position.score,
            _ => false,
        }
    }

    pub fn is_fault(&self, position: &TestPosition) -> bool {
        self.is_error() || self.is_mistake(position)
    }
}
