//! Infers a game's interface from its output after each of the nine first moves.
//!
//! A hypothesis is accepted only if the inputs place the same mark in distinct cells of the same
//! board layout, which no other output does.

use super::extractor::BoardExtractor;
use super::features::{BoardFeatures, MarkFeatures, parse_letter};
use super::interface::GameInterface;
use super::key_map::KeyMap;
use super::printed::TextLayout;
use super::terminal;
use crate::gameplay::protocol::Screen;
use crate::oracle::{Grid, iter_symmetries};
use noughts_engine::Side;

/// The centre is the same cell under most numberings, and the last cell distinguishes them.
const PROBE_ORDER: [usize; 9] = [4, 8, 0, 1, 3, 5, 7, 2, 6];
/// The computer may already occupy one cell, and a buggy program may fail to reply to others.
const MAX_MISS_COUNT: usize = 3;

/// A row and column numbering that is off by one still selects four cells, of which one may be
/// occupied.
const MIN_PARTIAL_HIT_COUNT: usize = 3;

pub enum InferenceResult {
    /// The matching interfaces, each with the board before the human's first move.
    Interfaces(Vec<(GameInterface, Grid)>),
    /// The board accepts moves, but no computer move follows.
    NoOpponent,
    /// A board accepted some of the moves, so this is a move prompt but the key map is wrong.
    PartialMatch,
    NoMatch,
}

#[derive(Clone, PartialEq)]
struct Hypothesis {
    extractor: BoardExtractor,
    human_mark: String,
    /// The computer's mark, and how many of them are on the board after its reply.
    computer_mark: Option<(String, usize)>,
}

/// A hypothesis with, for each key, the observed cell of the human and cells of the computer.
type Evidence = (Hypothesis, [Option<(usize, Vec<usize>)>; 9]);

impl Hypothesis {
    fn list_candidates(key_map: &KeyMap, screen: &Screen) -> Vec<Self> {
        let list_text_extractors = || {
            TextLayout::list_candidates(&terminal::render_lines(&screen.text))
                .into_iter()
                .map(BoardExtractor::Printed)
                .collect()
        };
        let mut hypotheses = Vec::new();
        for extractor in
            key_map.extractor.clone().map_or_else(list_text_extractors, |extractor| vec![extractor])
        {
            for features in extractor.extract_boards(screen) {
                let is_mark =
                    |feature: &&str| key_map.extractor.is_some() || !is_label(feature, &features);
                let rare_features: Vec<&str> =
                    features.list_rare_features(2).into_iter().filter(is_mark).collect();
                for human_mark in rare_features
                    .iter()
                    .filter(|human_mark| features.find_cells_with(human_mark).len() == 1)
                {
                    let computer_marks = rare_features
                        .iter()
                        .map(|&mark| Some((mark.into(), features.find_cells_with(mark).len())));
                    for computer_mark in computer_marks.chain([None]) {
                        let hypothesis = Self {
                            extractor: extractor.clone(),
                            human_mark: (*human_mark).into(),
                            computer_mark,
                        };
                        if hypothesis.locate_marks(&features).is_some()
                            && !hypotheses.contains(&hypothesis)
                        {
                            hypotheses.push(hypothesis);
                        }
                    }
                }
            }
        }
        hypotheses
    }

    fn locate_marks(&self, features: &BoardFeatures) -> Option<(usize, Vec<usize>)> {
        let [human_cell] = features.find_cells_with(&self.human_mark)[..] else { return None };
        let Some((mark, count)) = &self.computer_mark else {
            return Some((human_cell, Vec::new()));
        };
        let cells = features.find_cells_with(mark);
        (cells.len() == *count && !cells.contains(&human_cell)).then_some((human_cell, cells))
    }
}

/// Whether `token` is the number or letter that labels an empty cell in `features`.
fn is_label(token: &str, features: &BoardFeatures) -> bool {
    let is_number = |token: &str| token.contains(|character: char| character.is_ascii_digit());
    let tokens = features.list_rare_features(1);
    let similar_count = tokens.iter().filter(|other| is_number(other) == is_number(token)).count();
    // The mark O is often written as a zero.
    similar_count >= 6 && parse_letter(token).is_none() && token != "0"
}

/// Tests `key_map` with `follow_ups` from `initial_screen`. `probe_move` returns the screen after a
/// key's inputs, or `None` to abort.
pub fn infer_interface(
    key_map: &KeyMap,
    follow_ups: &[String],
    initial_screen: &Screen,
    probe_move: &mut dyn FnMut(&[String]) -> Option<Screen>,
) -> InferenceResult {
    let mut evidence: Vec<Evidence> = Vec::new();
    let mut is_partial_match = false;
    for (probe_index, key) in PROBE_ORDER.into_iter().enumerate() {
        let Some(screen) = probe_move(&key_map.inputs[key]) else {
            return InferenceResult::NoMatch;
        };
        if probe_index < 2 {
            for hypothesis in Hypothesis::list_candidates(key_map, &screen) {
                if evidence.iter().all(|(existing, _)| *existing != hypothesis) {
                    evidence.push((hypothesis, Default::default()));
                }
            }
        }
        let mut cached_boards: Option<(BoardExtractor, Vec<BoardFeatures>)> = None;
        evidence.retain_mut(|(hypothesis, observations)| {
            cached_boards.take_if(|(extractor, _)| *extractor != hypothesis.extractor);
            let (_, boards) = cached_boards.get_or_insert_with(|| {
                (hypothesis.extractor.clone(), hypothesis.extractor.extract_boards(&screen))
            });
            let observation =
                boards.iter().rev().find_map(|features| hypothesis.locate_marks(features));
            let is_new = observation.as_ref().is_none_or(|(cell, _)| {
                observations.iter().flatten().all(|(other, _)| other != cell)
            });
            observations[key] = observation;
            let hit_count = observations.iter().flatten().count();
            let is_viable = probe_index + 1 - hit_count <= MAX_MISS_COUNT;
            is_partial_match |=
                is_new && hit_count >= MIN_PARTIAL_HIT_COUNT && (!is_viable || probe_index == 8);
            is_new && is_viable
        });
        if evidence.is_empty() && probe_index >= 1 {
            break;
        }
    }
    evidence.sort_by_key(|(hypothesis, observations)| {
        let is_letter = |mark: &str| parse_letter(mark).is_some();
        let are_letters = is_letter(&hypothesis.human_mark)
            && hypothesis.computer_mark.as_ref().is_some_and(|(mark, _)| is_letter(mark));
        (9 - observations.iter().flatten().count(), !are_letters)
    });
    let mut candidates: Vec<_> = evidence
        .iter()
        .filter_map(|evidence| build_interface(evidence, key_map, follow_ups, initial_screen))
        .collect();
    // If the human moves first, the reply never shows two computer marks, so prefer the other
    // order.
    let second_player_interfaces: Vec<GameInterface> =
        (candidates.iter().map(|(interface, _)| interface.clone()))
            .filter(|interface| interface.human_side == Side::O)
            .collect();
    candidates.retain(|(interface, _)| {
        let is_same = |other: &GameInterface| {
            other.extractor == interface.extractor && other.marks == interface.marks
        };
        interface.human_side == Side::O || !second_player_interfaces.iter().any(is_same)
    });
    if !candidates.is_empty() {
        InferenceResult::Interfaces(candidates)
    } else if evidence.iter().any(|(_, observations)| observations.iter().all(Option::is_some)) {
        InferenceResult::NoOpponent
    } else if is_partial_match {
        InferenceResult::PartialMatch
    } else {
        InferenceResult::NoMatch
    }
}

fn build_interface(
    (hypothesis, observations): &Evidence,
    key_map: &KeyMap,
    follow_ups: &[String],
    initial_screen: &Screen,
) -> Option<(GameInterface, Grid)> {
    let (computer_mark, mark_count) = hypothesis.computer_mark.clone()?;
    let cells = map_keys_to_cells(observations)?;
    // A feature that is always in the same cells is a label or decoration, not the computer's move.
    let mut replies = observations.iter().flatten().map(|(_, computer_cells)| computer_cells);
    let first_reply = replies.next()?;
    replies.find(|&computer_cells| computer_cells != first_reply)?;
    let mut display_key_map = key_map.clone();
    for (key, cell) in cells.into_iter().enumerate() {
        display_key_map.inputs[cell] = key_map.inputs[key].clone();
    }
    let interface = GameInterface {
        key_map: display_key_map,
        follow_ups: follow_ups.to_vec(),
        follow_up_label: None,
        extractor: hypothesis.extractor.clone(),
        marks: MarkFeatures { human: hypothesis.human_mark.clone(), computer: computer_mark },
        human_side: if mark_count == 1 { Side::X } else { Side::O },
    };
    // If the opening move was not displayed, it is the cell that is common to all replies.
    let is_in_all_replies = |cell: &usize| {
        observations.iter().flatten().all(|(_, computer_cells)| computer_cells.contains(cell))
    };
    let infer_grid = || Some(Grid([None; 9]).with_mark((0..9).find(is_in_all_replies)?, Side::X));
    let grid = interface.parse_initial_grid(initial_screen).or_else(infer_grid)?;
    Some((interface, grid))
}

/// Maps each key to its cell. Unobserved keys are inferred only if the observed ones match a
/// symmetry of the board.
fn map_keys_to_cells(observations: &[Option<(usize, Vec<usize>)>; 9]) -> Option<[usize; 9]> {
    // At least six keys were observed, so at most one symmetry matches.
    let matches_observations = |cells: &[usize; 9]| {
        (0..9).all(|key| observations[key].as_ref().is_none_or(|(cell, _)| *cell == cells[key]))
    };
    let collect_observed_cells = || {
        observations
            .iter()
            .map(|observation| Some(observation.as_ref()?.0))
            .collect::<Option<Vec<_>>>()?
            .try_into()
            .ok()
    };
    iter_symmetries().find(matches_observations).or_else(collect_observed_cells)
}
