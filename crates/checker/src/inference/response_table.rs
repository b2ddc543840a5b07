//! The recorded answers of a function in each tested position.

use super::answer::Answer;
use super::convention::CallingConvention;
use crate::oracle::{ORACLE, TestPosition};
use crate::protocol::{Failure, FailureKind, Reply};
use noughts_engine::Side;
use noughts_messages::Message;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Default)]
pub struct Response {
    /// The distinct answers.
    pub answers: Vec<Answer>,
    /// The last return value, if it was a number.
    pub numeric_value: Option<f64>,
    /// Whether a call changed more than one cell of the board.
    pub has_extra_marks: bool,
    /// The seed of the first call that gave a mistake or an error.
    pub faulty_seed: Option<usize>,
    is_random: bool,
    duration_seconds: f64,
}

/// Responses by index into `Oracle::positions`.
#[derive(Clone, Default)]
pub struct ResponseTable(BTreeMap<usize, Response>);

impl ResponseTable {
    pub fn record(
        &mut self,
        position_index: usize,
        seed: usize,
        convention: &CallingConvention,
        reply: &Reply,
    ) {
        let (response, position) =
            (self.0.entry(position_index).or_default(), &ORACLE.positions[position_index]);
        let answer = Answer::parse(reply, position, convention);
        let changed_cells =
            reply.board.as_ref().and_then(|board| convention.list_changed_cells(board, position));
        response.has_extra_marks |=
            reply.failure.is_none() && changed_cells.is_some_and(|cells| cells.len() > 1);
        if answer.is_fault(position) {
            response.faulty_seed.get_or_insert(seed);
        }
        response.is_random |= reply.used_randomness;
        (response.numeric_value, response.duration_seconds) =
            (reply.value.as_f64(), reply.duration_seconds);
        let is_duplicate_error = answer.is_error() && response.answers.iter().any(Answer::is_error);
        if !is_duplicate_error && !response.answers.contains(&answer) {
            response.answers.push(answer);
        }
    }

    pub fn count_checked(&self) -> usize {
        self.0.len()
    }

    pub fn get_answers(&self, position_index: usize) -> &[Answer] {
        self.0.get(&position_index).map_or(&[], |response| &response.answers)
    }

    /// Iterates over the responses by ascending `empty_count`.
    pub fn iter_responses(
        &self,
    ) -> impl Iterator<Item = (&'static TestPosition, &Response)> + Clone {
        self.0
            .iter()
            .map(|(&position_index, response)| (&ORACLE.positions[position_index], response))
    }

    pub fn iter_answers(&self) -> impl Iterator<Item = (usize, &Answer)> + Clone {
        self.0.iter().flat_map(|(&position_index, response)| {
            response.answers.iter().map(move |answer| (position_index, answer))
        })
    }

    /// Iterates over the positions in which some answer was a mistake.
    pub fn iter_mistaken_positions(&self) -> impl Iterator<Item = &'static TestPosition> {
        self.iter_responses()
            .filter(|(position, response)| {
                response.answers.iter().any(|answer| answer.is_mistake(position))
            })
            .map(|(position, _)| position)
    }

    pub fn count_mistakes(&self) -> usize {
        self.iter_mistaken_positions().count()
    }

    pub fn count_errors(&self) -> usize {
        self.iter_answers().filter(|(_, answer)| answer.is_error()).count()
    }

    /// A weighted fault count. Errors count double, because they are stronger evidence of a wrong
    /// convention than mistakes are.
    pub fn compute_penalty(&self) -> usize {
        self.count_mistakes() + 2 * self.count_errors()
    }

    pub fn find_first_error(&self) -> Option<(usize, &Answer)> {
        self.iter_answers().find(|(_, answer)| answer.is_error())
    }

    /// Iterates over the index and faulty seed of each position with a mistake or an error.
    pub fn iter_faults(&self) -> impl Iterator<Item = (usize, usize)> {
        self.0
            .iter()
            .filter_map(|(&position_index, response)| Some((position_index, response.faulty_seed?)))
    }

    pub fn retain(&mut self, predicate: impl Fn(usize) -> bool) {
        self.0.retain(|&position_index, _| predicate(position_index));
    }

    /// Finds the positions with `bot_side` to move that are reachable from the empty board, if that
    /// side plays only its recorded answers.
    pub fn find_reachable_positions(&self, bot_side: Side) -> BTreeSet<usize> {
        let (mut reachable, mut stack) = (BTreeSet::new(), vec![ORACLE.positions.len() - 1]);
        while let Some(position_index) = stack.pop() {
            let TestPosition { grid, turn, .. } = ORACLE.positions[position_index];
            let is_played = |&cell: &usize| {
                turn != bot_side || self.get_answers(position_index).contains(&Answer::Move(cell))
            };
            if reachable.insert(position_index) {
                let children = grid
                    .iter_empty_cells()
                    .filter(is_played)
                    .map(|cell| grid.with_mark(cell, turn));
                stack.extend(children.filter_map(|grid| ORACLE.find_index(&grid)));
            }
        }
        reachable.retain(|&position_index| ORACLE.positions[position_index].turn == bot_side);
        reachable
    }

    /// Whether a call timed out or recursed infinitely. Further calls would be slow and add no
    /// information.
    pub fn has_nontermination(&self) -> bool {
        self.has_failure(FailureKind::Timeout)
            || self.iter_failures().any(Failure::is_infinite_recursion)
    }

    pub fn iter_failures(&self) -> impl Iterator<Item = &Failure> {
        self.iter_answers().filter_map(|(_, answer)| {
            if let Answer::Failed(failure) = answer { Some(failure) } else { None }
        })
    }

    pub fn has_failure(&self, kind: FailureKind) -> bool {
        self.iter_failures().any(|failure| failure.kind == kind)
    }

    pub fn describe_missing_module(&self) -> Option<Message> {
        let module_failure =
            self.iter_failures().find(|failure| failure.kind == FailureKind::Module);
        module_failure
            .map(|failure| Message::new("unreadable.module").with("name", &failure.message))
    }

    pub fn has_timed_out(&self, position_index: usize) -> bool {
        let is_timeout = |answer: &Answer| match answer {
            Answer::Failed(failure) => failure.kind == FailureKind::Timeout,
            _ => false,
        };
        self.get_answers(position_index).iter().any(is_timeout)
    }

    pub fn is_sampled(&self) -> bool {
        self.0.values().any(|response| response.is_random || response.answers.len() > 1)
    }

    /// Whether another call for `position_index` might return a different answer. True for all
    /// positions if no use of the random number generator was observed.
    pub fn may_vary(&self, position_index: usize) -> bool {
        self.0.get(&position_index).is_some_and(|response| response.is_random)
            || !self.0.values().any(|response| response.is_random)
    }

    /// The number of additional samples to take for `position_index`, given the duration of its
    /// last call.
    pub fn get_repeat_count(&self, position_index: usize) -> usize {
        let (position, Some(response)) =
            (&ORACLE.positions[position_index], self.0.get(&position_index))
        else {
            return 0;
        };
        match response.duration_seconds {
            _ if self.has_timed_out(position_index) || position.empty_count == 1 => 0,
            ..0.002 if position.empty_count > 6 => 12,
            ..0.002 => 4,
            ..0.05 => 1,
            _ => 0,
        }
    }
}
