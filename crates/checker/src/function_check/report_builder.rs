//! Builds the report of a function check from its responses.

use crate::cell_names::CellNames;
use crate::diagnosis::cause::Cause;
use crate::diagnosis::helper_failure::HelperFailure;
use crate::function_check::test_run::TestRun;
use crate::inference::{Answer, PlayableSides, Response, ResponseTable};
use crate::oracle::{ORACLE, TestPosition, to_engine_cell};
use crate::protocol::Description;
use crate::regression::{FunctionTests, RegressionTests};
use crate::report::{Criteria, Example, Judged, LosingGame, Report, Verdict};
use noughts_engine::Side;
use noughts_engine::sorting::sort_by_key;
use noughts_messages::Message;
use std::collections::{HashSet, VecDeque};

impl Report {
    pub(crate) fn from_test_run(
        test_run: &TestRun,
        description: &Description,
        helper_failures: Vec<HelperFailure>,
        cause: Cause,
    ) -> Self {
        let TestRun { convention, responses, .. } = test_run;
        let (positions, checked, mistakes, errors) = (
            test_run.position_indices.len(),
            responses.count_checked(),
            responses.count_mistakes(),
            responses.count_errors(),
        );
        let sampled = responses.is_sampled();
        let (verdict, summary_key) = match mistakes + errors {
            0 if checked < positions => (Verdict::Incomplete, "verdict.incomplete"),
            0 => (Verdict::Perfect, if sampled { "verdict.sampled" } else { "verdict.perfect" }),
            _ => (Verdict::Flawed, "verdict.flawed"),
        };
        let mut convention_notes = convention.describe();
        convention_notes.extend(test_run.moves_first.map(|moves_first| {
            Message::new(if moves_first { "read.first" } else { "read.second" })
        }));
        convention_notes.extend(description.is_repaired.then(|| Message::new("read.mended")));
        convention_notes.extend(
            description
                .missing_modules
                .iter()
                .map(|name| Message::new("read.missing").with("name", name)),
        );
        convention_notes.extend(
            description
                .top_level_failure
                .iter()
                .map(|failure| Message::new("read.interrupted").with("reason", failure)),
        );
        convention_notes.extend(sampled.then(|| Message::new("read.sampled")));
        let cell_names = CellNames::from_convention(convention);
        let tests = FunctionTests {
            convention: convention.clone(),
            position_indices: test_run.position_indices.clone(),
            failing_indices: responses
                .iter_faults()
                .map(|(position_index, _)| position_index)
                .collect(),
        };
        Self {
            verdict,
            judged: Judged::Function,
            files: Vec::new(),
            fix: None,
            witness: None,
            positions,
            checked,
            mistakes,
            errors,
            sampled,
            summary: Message::new(summary_key)
                .with("positions", positions)
                .with("checked", checked)
                .with("mistakes", mistakes)
                .with("errors", errors),
            losing_games: find_losing_games(responses, convention.sides, &cell_names),
            fault: cause.fault,
            diagnoses: cause.diagnoses,
            simplest_mistake: responses.iter_answers().find_map(|(position_index, _)| {
                Example::from_mistake(position_index, responses, convention)
            }),
            simplest_error: responses.find_first_error().map(|(position_index, answer)| {
                Example::from_answer(position_index, answer, convention)
            }),
            helpers: helper_failures,
            search: None,
            criteria: Criteria::from_responses(responses, positions),
            advice: build_advice(responses),
            reading: convention_notes,
            protection: Vec::new(),
            cell_names,
            tests: RegressionTests::Function(tests.into()),
        }
    }
}

/// Finds the shortest game that the function loses as each side, sorted by length.
fn find_losing_games(
    responses: &ResponseTable,
    sides: PlayableSides,
    cell_names: &CellNames,
) -> Vec<LosingGame> {
    let find_shortest_loss = |bot_side: Side| {
        let (mut queue, mut visited) =
            (VecDeque::from([(ORACLE.positions.len() - 1, Vec::new())]), HashSet::new());
        while let Some((position_index, moves)) = queue.pop_front() {
            let position = &ORACLE.positions[position_index];
            let is_played = |&cell: &usize| {
                position.turn != bot_side
                    || responses.get_answers(position_index).contains(&Answer::Move(cell))
            };
            for cell in position.grid.iter_empty_cells().filter(is_played) {
                let child = position.grid.with_mark(cell, position.turn);
                let moves = [&moves[..], &[cell]].concat();
                if child.find_winner() == Some(bot_side.other()) {
                    let key =
                        if sides != PlayableSides::Both && sides != PlayableSides::Only(bot_side) {
                            "game.swapped"
                        } else {
                            "game.lost"
                        };
                    let text = Message::new(key)
                        .with("side", bot_side)
                        .with("moves", cell_names.format_cells(moves.iter().copied(), ", "));
                    let moves =
                        moves.iter().map(|&cell| to_engine_cell(cell).to_string()).collect();
                    return Some(LosingGame { bot: bot_side.as_str(), moves, text });
                }
                queue.extend(
                    ORACLE
                        .find_index(&child)
                        .filter(|&position_index| visited.insert(position_index))
                        .map(|position_index| (position_index, moves)),
                );
            }
        }
        None
    };
    let mut games: Vec<LosingGame> =
        [Side::O, Side::X].into_iter().filter_map(find_shortest_loss).collect();
    sort_by_key(&mut games, |game| game.moves.len());
    games
}

fn build_advice(responses: &ResponseTable) -> Vec<Message> {
    let count_positions = |score: i32| {
        let has_suboptimal_length = |(position, response): &(&TestPosition, &Response)| {
            // The winning side minimizes the number of plies, and the losing side maximizes it.
            let get_length_cost = |cell: usize| {
                position.move_values[cell]
                    .filter(|move_value| move_value.score == score)
                    .map(|move_value| move_value.plies as i32 * score)
            };
            let min_cost = (0..9).filter_map(get_length_cost).min();
            position.score == score
                && response.answers.iter().any(|answer| match *answer {
                    Answer::Move(cell) => get_length_cost(cell) > min_cost,
                    _ => false,
                })
        };
        responses.iter_responses().filter(has_suboptimal_length).count()
    };
    let counts = [("advice.slow", count_positions(1)), ("advice.resigns", count_positions(-1))];
    counts
        .into_iter()
        .filter(|&(_, count)| count > 0)
        .map(|(key, count)| Message::new(key).with("count", count))
        .collect()
}
