//! The verdict on one side assignment: which player moves first, and with which mark.
//!
//! Several option sequences, such as difficulty levels, may lead to the same assignment. Their
//! labels do not identify the strongest, so the assignment is perfect if any level is, and flawed
//! only if all are.

use super::explore::{StopCondition, Timeouts, explore_games};
use super::protocol::Game;
use super::results::{ExplorationResults, Fault};
use super::startup::start_state::StartState;
use super::witness::replay_until_fault;

/// The start states that one sequence of options leads to. A random game may have several.
pub type Level<'a> = Vec<&'a StartState>;

pub enum AssignmentVerdict<'a> {
    Perfect {
        level: Level<'a>,
        results: ExplorationResults<'a>,
        weaker_level_count: usize,
    },
    /// `fault` is from the level that appears strongest. It has not been reproduced yet.
    Flawed {
        level: Level<'a>,
        fault: Fault<'a>,
        is_random: bool,
    },
    Inconclusive(ExplorationResults<'a>),
    Stopped(ExplorationResults<'a>),
}

/// Groups `start_states` by side assignment, then by level, in order of first occurrence.
pub fn group_by_assignment(start_states: &[StartState]) -> Vec<Vec<Level<'_>>> {
    let mut assignments: Vec<Vec<Level>> = Vec::new();
    for start_state in start_states {
        let Some(levels) = assignments
            .iter_mut()
            .find(|levels| levels[0][0].get_side_assignment() == start_state.get_side_assignment())
        else {
            assignments.push(vec![vec![start_state]]);
            continue;
        };
        match levels.iter_mut().find(|level| level[0].path.actions == start_state.path.actions) {
            Some(level) => level.push(start_state),
            None => levels.push(vec![start_state]),
        }
    }
    assignments
}

struct FlawedLevel<'a> {
    level: Level<'a>,
    fault: Fault<'a>,
    is_random: bool,
    /// The number of positions tested up to the first fault, as an estimate of strength.
    position_count: usize,
}

pub fn check_assignment<'a>(
    games: &mut [Box<dyn Game>],
    levels: &[Level<'a>],
    timeouts: Timeouts,
    on_progress: &mut dyn FnMut(usize),
) -> AssignmentVerdict<'a> {
    let mut flawed_levels: Vec<FlawedLevel> = Vec::new();
    let mut first_inconclusive = None;
    for level in levels {
        // Most options do not affect play, so first replay the game that the previous level failed.
        let replayed_level = flawed_levels.last().and_then(|previous_level| {
            let start_state = level.iter().find(|start_state| {
                start_state.grid == previous_level.fault.playthrough.start_state.grid
            })?;
            let (fault, is_random) = replay_until_fault(
                games[0].as_mut(),
                start_state,
                &previous_level.fault.playthrough,
                timeouts,
            )
            .ok()?;
            Some(FlawedLevel {
                level: level.clone(),
                fault,
                is_random,
                position_count: previous_level.position_count,
            })
        });
        if let Some(replayed_level) = replayed_level {
            flawed_levels.push(replayed_level);
            continue;
        }
        let mut results =
            explore_games(games, level, StopCondition::FirstFault, timeouts, on_progress);
        if let Some(fault) = results.faults.pop() {
            let (is_random, position_count) = (results.is_random, results.positions.len());
            flawed_levels.push(FlawedLevel {
                level: level.clone(),
                fault,
                is_random,
                position_count,
            });
        } else if results.is_stopped {
            return AssignmentVerdict::Stopped(results);
        } else if results.first_inconclusive.is_some() {
            first_inconclusive.get_or_insert(results);
        } else {
            return AssignmentVerdict::Perfect {
                level: level.clone(),
                results,
                weaker_level_count: flawed_levels.len(),
            };
        }
    }
    let strongest = flawed_levels
        .into_iter()
        .rev()
        .max_by_key(|level| (!level.is_random, level.position_count));
    match (first_inconclusive, strongest) {
        (None, Some(FlawedLevel { level, fault, is_random, .. })) => {
            AssignmentVerdict::Flawed { level, fault, is_random }
        }
        (first_inconclusive, _) => {
            AssignmentVerdict::Inconclusive(first_inconclusive.unwrap_or_default())
        }
    }
}
