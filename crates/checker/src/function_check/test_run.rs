//! The test of a function under one calling convention.

use crate::inference::{CallingConvention, PlayableSides, ResponseTable};
use crate::oracle::ORACLE;
use crate::protocol::{Bot, Call, CallError};
use crate::report::Example;
use crate::trace_analysis::SearchTree;
use std::ops::RangeInclusive;

/// The maximum number of empty cells in a position that is fast to search.
const MAX_ENDGAME_EMPTY_COUNT: usize = 5;
/// [`TestRun::screen_endgames`] samples one in this many endgames.
const SCREENING_STRIDE: usize = 7;

/// A progress event of a function check.
pub enum FunctionProgress {
    Answered { checked_count: usize, position_count: usize },
    FirstMistake(Box<Example>),
}

pub struct TestRun {
    pub convention: CallingConvention,
    pub responses: ResponseTable,
    /// The indices into `Oracle::positions` on which the function is judged.
    pub position_indices: Vec<usize>,
    /// Whether the next mistake is reported as a progress event.
    pub reports_first_mistake: bool,
    /// `Some(true)` if the function is tested only as the first player, and `Some(false)` if only
    /// as the second.
    pub moves_first: Option<bool>,
    call_count: usize,
}

impl TestRun {
    pub fn new(convention: CallingConvention) -> Self {
        let position_indices = (0..ORACLE.positions.len()).filter(|&position_index| {
            convention.supports_position(&ORACLE.positions[position_index])
        });
        let (position_indices, responses) = (position_indices.collect(), ResponseTable::default());
        Self {
            convention,
            responses,
            position_indices,
            reports_first_mistake: false,
            moves_first: None,
            call_count: 0,
        }
    }

    pub fn retain_positions(&mut self, predicate: impl Fn(usize) -> bool) {
        self.position_indices.retain(|&position_index| predicate(position_index));
        self.responses.retain(predicate);
    }

    /// Restricts the test to one move order if `trees` alternate turns correctly in that order and
    /// never in the other. This occurs when a function with a fixed mark derives the turn from the
    /// mark counts.
    pub fn restrict_to_move_order(&mut self, trees: &[SearchTree]) {
        let list_out_of_turn_flags = |moves_first: bool| -> Vec<bool> {
            let matches_move_order =
                |tree: &&SearchTree| (tree.root.grid.count_empty_cells() % 2 == 1) == moves_first;
            let has_depth = |tree: &&SearchTree| {
                tree.list_descendants().iter().any(|node| node.get_mover().is_some())
            };
            trees
                .iter()
                .filter(matches_move_order)
                .filter(has_depth)
                .map(SearchTree::has_move_out_of_turn)
                .collect()
        };
        for moves_first in [true, false] {
            let (own_flags, other_flags) =
                (list_out_of_turn_flags(moves_first), list_out_of_turn_flags(!moves_first));
            let depends_on_move_order = !own_flags.is_empty()
                && !other_flags.is_empty()
                && !own_flags.contains(&true)
                && !other_flags.contains(&false);
            if depends_on_move_order && self.convention.sides != PlayableSides::Both {
                self.moves_first = Some(moves_first);
                self.retain_positions(|position_index| {
                    (ORACLE.positions[position_index].empty_count % 2 == 1) == moves_first
                });
            }
        }
    }

    pub fn test_positions(
        &mut self,
        bot: &mut dyn Bot,
        position_indices: &[usize],
        on_progress: &mut dyn FnMut(FunctionProgress),
    ) -> Result<(), CallError> {
        let build_call = |(&position_index, seed): (&usize, usize)| Call {
            seed,
            ..self.convention.build_call(&ORACLE.positions[position_index])
        };
        let calls: Vec<Call> =
            position_indices.iter().zip(self.call_count..).map(build_call).collect();
        self.call_count += calls.len();
        bot.execute_calls(&calls, &mut |index, reply| {
            self.responses.record(
                position_indices[index],
                calls[index].seed,
                &self.convention,
                reply,
            );
            let mistake =
                Example::from_mistake(position_indices[index], &self.responses, &self.convention);
            if let Some(example) = mistake.filter(|_| self.reports_first_mistake) {
                self.reports_first_mistake = false;
                on_progress(FunctionProgress::FirstMistake(Box::new(example)));
            }
            on_progress(FunctionProgress::Answered {
                checked_count: self.responses.count_checked(),
                position_count: self.position_indices.len(),
            });
        })?;
        self.responses
            .describe_missing_module()
            .map_or(Ok(()), |message| Err(CallError::NoVerdict(message)))
    }

    /// Tests the endgames, which are fast and expose most bugs. A small batch goes first, in case
    /// every call times out.
    pub fn test_endgames(
        &mut self,
        bot: &mut dyn Bot,
        on_progress: &mut dyn FnMut(FunctionProgress),
    ) -> Result<(), CallError> {
        let endgames = self.filter_by_empty_count(1..=MAX_ENDGAME_EMPTY_COUNT);
        let (initial_batch, remaining_batch): (Vec<usize>, Vec<usize>) =
            endgames.iter().partition(|&position_index| position_index % 500 == 499);
        self.test_positions(bot, &initial_batch, on_progress)?;
        if self.responses.has_nontermination() {
            Ok(())
        } else {
            self.test_positions(bot, &remaining_batch, on_progress)
        }
    }

    /// As [`Self::test_endgames`], but stops after a sample of them if it has no mistake.
    pub fn screen_endgames(&mut self, bot: &mut dyn Bot) -> Result<(), CallError> {
        let endgames = self.filter_by_empty_count(2..=MAX_ENDGAME_EMPTY_COUNT);
        let sample: Vec<usize> = endgames.into_iter().step_by(SCREENING_STRIDE).collect();
        self.test_positions(bot, &sample, &mut |_| ())?;
        if self.responses.count_mistakes() == 0 {
            return Ok(());
        }
        self.test_endgames(bot, &mut |_| ())
    }

    fn filter_by_empty_count(&self, empty_counts: RangeInclusive<usize>) -> Vec<usize> {
        let is_in_range = |position_index: &usize| {
            empty_counts.contains(&ORACLE.positions[*position_index].empty_count)
        };
        self.position_indices.iter().copied().filter(is_in_range).collect()
    }

    /// Tests the opening positions, slowest first to balance the workers, then resamples the
    /// nondeterministic positions.
    pub fn test_remaining_positions(
        &mut self,
        bot: &mut dyn Bot,
        on_progress: &mut dyn FnMut(FunctionProgress),
    ) -> Result<(), CallError> {
        if self.responses.has_nontermination() {
            return Ok(());
        }
        let mut openings = self.filter_by_empty_count(MAX_ENDGAME_EMPTY_COUNT + 1..=9);
        openings.reverse();
        self.test_positions(bot, &openings, on_progress)?;
        // The program may use a source of randomness that the adapter cannot observe, so some
        // positions are tested twice.
        let mut retested_indices: Vec<usize> = self
            .filter_by_empty_count(2..=MAX_ENDGAME_EMPTY_COUNT)
            .into_iter()
            .step_by(5)
            .collect();
        retested_indices
            .retain(|&position_index| self.responses.get_repeat_count(position_index) > 0);
        self.test_positions(bot, &retested_indices, on_progress)?;
        if !self.responses.is_sampled() {
            return Ok(());
        }
        let random_indices = self
            .position_indices
            .iter()
            .filter(|&&position_index| self.responses.may_vary(position_index));
        let resampled_indices: Vec<usize> = random_indices
            .flat_map(|&position_index| {
                std::iter::repeat_n(position_index, self.responses.get_repeat_count(position_index))
            })
            .collect();
        self.test_positions(bot, &resampled_indices, on_progress)
    }
}
