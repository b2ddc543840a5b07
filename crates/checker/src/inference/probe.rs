//! Tests the candidate conventions of one function on a few endgames.

use super::answer::Answer;
use super::convention::{CallingConvention, Confidence};
use super::move_notation::{MoveNotation, ReplyPointer};
use super::overrides::{Numbering, PlayableSides};
use super::response_table::ResponseTable;
use crate::oracle::{ORACLE, TestPosition, transpose_cell};
use crate::protocol::{Bot, Call, CallError, Reply};
use crate::trace_analysis::SearchTree;
use crate::value::{list_pointers, strip_tags};
use noughts_engine::sorting::sort_by_key;
use std::collections::HashMap;
use std::rc::Rc;

/// Twice the size of the game tree with four empty cells, as some programs make two calls per
/// position.
const MAX_VISIT_COUNT: usize = 130;
/// The number of probe positions whose searches are traced.
const TRACED_PROBE_COUNT: usize = 6;
/// The number of probe positions on which every candidate is tested, before shortlisting.
const SCREENING_PROBE_COUNT: usize = 2;
const MAX_SHORTLIST_LENGTH: usize = 24;
/// A `Bot` abandons a batch after a few timeouts. The unanswered calls are sent up to this many
/// times in total.
const MAX_ATTEMPT_COUNT: usize = 3;

/// A convention with the results of its probe calls.
pub struct ProbeResult {
    pub convention: CallingConvention,
    pub responses: ResponseTable,
    pub trees: Vec<SearchTree>,
    pub replies: Vec<(usize, Rc<Reply>)>,
}

impl ProbeResult {
    fn new(
        convention: &CallingConvention,
        replies: Vec<(usize, Rc<Reply>)>,
        numberings: &[Numbering],
    ) -> Self {
        let convention = if convention.notation == MoveNotation::InPlace {
            infer_notation(convention, &replies, numberings)
        } else {
            convention.clone()
        };
        let mut responses = ResponseTable::default();
        replies.iter().for_each(|(position_index, reply)| {
            responses.record(*position_index, 0, &convention, reply)
        });
        let traced_replies = replies.iter().filter(|(_, reply)| !reply.trace.visits.is_empty());
        let trees = traced_replies.filter_map(|(position_index, reply)| {
            convention.build_search_tree(reply, &ORACLE.positions[*position_index])
        });
        Self { trees: trees.collect(), convention, responses, replies }
    }

    fn compute_fraction(&self, predicate: impl Fn(&TestPosition, &Answer) -> bool) -> f64 {
        let matching_answers = self.responses.iter_answers().filter(|(position_index, answer)| {
            predicate(&ORACLE.positions[*position_index], answer)
        });
        matching_answers.count() as f64 / self.responses.count_checked().max(1) as f64
    }

    pub fn is_perfect(&self) -> bool {
        self.responses.compute_penalty() == 0
            && self.responses.count_checked() == ORACLE.probe_indices.len()
    }

    pub fn compute_legal_fraction(&self) -> f64 {
        self.compute_fraction(|_, answer| !answer.is_error())
    }

    /// Whether over 10% of the moves are to occupied cells, which indicates a wrong notation.
    pub fn plays_occupied_cells(&self) -> bool {
        self.compute_fraction(|_, answer| matches!(answer, Answer::Occupied(_))) > 0.1
    }

    /// Whether the traced searches started from the given board, with the correct side to move. A
    /// function with a fixed mark needs this only as the first player, or only as the second.
    pub fn has_searched(&self) -> bool {
        let has_evidence = |parity: usize| {
            let trees =
                self.trees.iter().filter(|tree| tree.root.grid.count_empty_cells() % 2 == parity);
            let mover_matches: Vec<_> =
                trees.filter_map(|tree| Some(tree.root.get_mover()? == tree.turn)).collect();
            // An in-place mark identifies the function's side, whichever side it searched for.
            let is_in_place = self.convention.notation == MoveNotation::InPlace
                && self.compute_legal_fraction() > 0.9;
            !mover_matches.is_empty() && (is_in_place || !mover_matches.contains(&false))
        };
        match self.convention.sides {
            PlayableSides::Both => has_evidence(0) && has_evidence(1),
            PlayableSides::Only(_) => has_evidence(0) || has_evidence(1),
        }
    }

    /// Whether the function takes over 95% of its immediate wins, which shows that it decodes the
    /// marks.
    pub fn takes_wins(&self) -> bool {
        let is_winning_move = |position: &TestPosition, cell: usize| {
            position.grid.with_mark(cell, position.turn).find_winner().is_some()
        };
        let winnable_fraction = self.compute_fraction(|position, _| {
            position.grid.iter_empty_cells().any(|cell| is_winning_move(position, cell))
        });
        let won_fraction = self.compute_fraction(|position, answer| match *answer {
            Answer::Move(cell) => is_winning_move(position, cell),
            _ => false,
        });
        won_fraction > 0.95 * winnable_fraction
    }

    /// Whether all results have the same structure. A list of all legal moves also starts with a
    /// legal move, but its length varies.
    pub fn returns_single_move(&self) -> bool {
        let Some(reply_pointer) = self.convention.notation.get_pointer() else { return true };
        let replies_with_move =
            self.replies.iter().filter(|(_, reply)| reply_pointer.resolve(reply).is_some());
        let component_counts: Vec<usize> = replies_with_move
            .filter_map(|(_, reply)| {
                Some(list_pointers(&strip_tags(reply_pointer.get_root(reply)?)).len())
            })
            .collect();
        component_counts.windows(2).all(|pair| pair[0] == pair[1])
    }

    /// Whether every move would be optimal if rows and columns were swapped.
    pub fn is_transposed(&self) -> bool {
        self.compute_fraction(is_transposed) == 1.0
    }
}

/// Returns `convention` with the notation that minimizes the errors and mistakes in `replies`. An
/// error counts double.
fn infer_notation(
    convention: &CallingConvention,
    replies: &[(usize, Rc<Reply>)],
    numberings: &[Numbering],
) -> CallingConvention {
    let sampled_replies: Vec<&Reply> =
        replies.iter().take(TRACED_PROBE_COUNT).map(|(_, reply)| &**reply).collect();
    let mut notations = MoveNotation::list_candidates(&sampled_replies, numberings);
    notations.push(MoveNotation::Index(ReplyPointer::default(), numberings[0]));
    // Returns `None` as soon as the penalty reaches `bound`.
    let compute_penalty = |candidate: &CallingConvention, bound: usize| {
        let mut penalty = 0;
        for (position_index, reply) in replies {
            if penalty >= bound {
                break;
            }
            let position = &ORACLE.positions[*position_index];
            let answer = Answer::parse(reply, position, candidate);
            penalty +=
                2 * usize::from(answer.is_error()) + usize::from(answer.is_mistake(position));
        }
        (penalty < bound).then_some(penalty)
    };
    let mut candidate = convention.clone();
    let (mut min_penalty, mut best_convention) = (usize::MAX, convention.clone());
    // A reversed axis is rare and could mask a bug, so it is accepted only with no faults at all.
    let may_reverse_axes = convention.confidence != Confidence::Specified && numberings.len() > 2;
    let axis_reversals = [[false, false], [true, false], [false, true], [true, true]];
    for reversed_axes in axis_reversals.into_iter().take(if may_reverse_axes { 4 } else { 1 }) {
        for notation in &notations {
            (candidate.notation, candidate.reversed_axes) = (notation.clone(), reversed_axes);
            let bound = if reversed_axes == [false; 2] { min_penalty } else { min_penalty.min(1) };
            if let Some(penalty) = compute_penalty(&candidate, bound) {
                (min_penalty, best_convention) = (penalty, candidate.clone());
            }
        }
    }
    let reply_pointer = best_convention.notation.get_pointer();
    let variable = reply_pointer.and_then(|reply_pointer| reply_pointer.variable.clone());
    CallingConvention { output_variables: Vec::from_iter(variable), ..best_convention }
}

/// Whether `answer` would be optimal in `position` if rows and columns were swapped.
pub fn is_transposed(position: &TestPosition, answer: &Answer) -> bool {
    match answer {
        Answer::Move(cell) | Answer::Occupied(cell) => position.is_optimal(transpose_cell(*cell)),
        // Overwriting one of its own marks leaves the board unchanged, so no move is decoded.
        Answer::Failed(failure) if failure.kind == crate::protocol::FailureKind::Illegal => (0..9)
            .any(|cell| {
                position.is_optimal(cell)
                    && position.grid.0[transpose_cell(cell)] == Some(position.turn)
            }),
        _ => false,
    }
}

pub struct ConventionProber<'a> {
    pub bot: &'a mut dyn Bot,
    /// The names of the search functions to trace.
    pub search_names: Vec<String>,
    /// Replies by serialized call, because many conventions produce identical calls.
    pub reply_cache: HashMap<String, Rc<Reply>>,
}

impl ConventionProber<'_> {
    /// Screens `conventions`, and returns the full results of the viable ones in their original
    /// order. If none is viable, returns one screening result.
    pub fn probe_candidates(
        &mut self,
        conventions: &[CallingConvention],
        numberings: &[Numbering],
    ) -> Result<Vec<ProbeResult>, CallError> {
        let probe_indices = list_probe_indices();
        let mut screened =
            self.run_probes(conventions, &probe_indices[..SCREENING_PROBE_COUNT], numberings)?;
        let is_viable = |probe: &ProbeResult| {
            let has_moved = probe.trees.iter().any(|tree| !tree.root.children.is_empty());
            has_moved
                || probe.compute_legal_fraction() == 1.0
                || probe.convention.confidence == Confidence::Specified
        };
        let mut viable_ranks: Vec<usize> =
            (0..screened.len()).filter(|&rank| is_viable(&screened[rank])).collect();
        viable_ranks.retain(|&rank| !screened[rank].responses.has_nontermination());
        if viable_ranks.is_empty() {
            let first_traced_rank =
                (0..screened.len()).find(|&rank| !screened[rank].trees.is_empty());
            return Ok(screened.drain(..).skip(first_traced_rank.unwrap_or(0)).take(1).collect());
        }
        sort_by_key(&mut viable_ranks, |&rank| {
            (!screened[rank].has_searched(), screened[rank].responses.count_errors())
        });
        viable_ranks.truncate(MAX_SHORTLIST_LENGTH);
        sort_by_key(&mut viable_ranks, |&rank| rank);
        let shortlist: Vec<CallingConvention> =
            viable_ranks.into_iter().map(|rank| conventions[rank].clone()).collect();
        self.run_probes(&shortlist, &probe_indices, numberings)
    }

    fn run_probes(
        &mut self,
        conventions: &[CallingConvention],
        position_indices: &[usize],
        numberings: &[Numbering],
    ) -> Result<Vec<ProbeResult>, CallError> {
        let build_calls = |convention: &CallingConvention| -> Vec<(String, Call)> {
            let build_keyed_call = |(index, &position_index): (usize, &usize)| {
                let call = convention.build_traced_call(
                    &ORACLE.positions[position_index],
                    &self.search_names,
                    MAX_VISIT_COUNT,
                );
                let call = Call {
                    trace_request: call.trace_request.filter(|_| index < TRACED_PROBE_COUNT),
                    is_probe: true,
                    seed: position_index,
                    ..call
                };
                (serde_json::to_string(&call).unwrap_or_default(), call)
            };
            position_indices.iter().enumerate().map(build_keyed_call).collect()
        };
        let calls: Vec<Vec<(String, Call)>> = conventions.iter().map(build_calls).collect();
        for _ in 0..if conventions.len() > 1 { MAX_ATTEMPT_COUNT } else { 1 } {
            let mut queued_keys = std::collections::HashSet::new();
            let is_new = |(cache_key, _): &&(String, Call)| {
                !self.reply_cache.contains_key(cache_key) && queued_keys.insert(cache_key.clone())
            };
            let (cache_keys, batch): (Vec<String>, Vec<Call>) =
                calls.iter().flatten().filter(is_new).cloned().unzip();
            let mut has_successful_reply = false;
            self.bot.execute_calls(&batch, &mut |index, reply| {
                has_successful_reply |= reply.failure.is_none();
                self.reply_cache.insert(cache_keys[index].clone(), Rc::new(reply.clone()));
            })?;
            if !has_successful_reply {
                break;
            }
        }
        let build_result = |(convention, calls): (&CallingConvention, &Vec<(String, Call)>)| {
            let replies = position_indices.iter().zip(calls).filter_map(
                |(&position_index, (cache_key, _))| {
                    Some((position_index, self.reply_cache.get(cache_key)?.clone()))
                },
            );
            ProbeResult::new(convention, replies.collect(), numberings)
        };
        Ok(conventions.iter().zip(&calls).map(build_result).collect())
    }
}

/// Lists the probe positions, the traced ones first. Those alternate between three and four empty
/// cells.
fn list_probe_indices() -> Vec<usize> {
    let filter_by_empty_count = |empty_count: usize| {
        ORACLE.probe_indices.iter().copied().filter(move |&position_index| {
            ORACLE.positions[position_index].empty_count == empty_count
        })
    };
    let traced_indices = filter_by_empty_count(3)
        .zip(filter_by_empty_count(4))
        .flat_map(<[usize; 2]>::from)
        .take(TRACED_PROBE_COUNT);
    crate::value::deduplicate(traced_indices.chain(ORACLE.probe_indices.iter().copied()))
}
