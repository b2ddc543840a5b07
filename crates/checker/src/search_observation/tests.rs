//! Classifies the call trees of searches that are simulated with each combination of features.

use super::{SearchKind, SearchObserver};
use crate::oracle::{Grid, iter_symmetries};
use crate::protocol::CallTree;
use noughts_engine::Side;
use std::collections::HashMap;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Cache {
    #[default]
    None,
    /// The function is called, and returns the cached value.
    InCallee,
    /// A cache hit makes no call, as with `functools.lru_cache`.
    InCaller,
    SymmetricInCaller,
}

#[derive(Clone, Copy, Debug, Default)]
struct Features {
    prunes: bool,
    cache: Cache,
    is_mutually_recursive: bool,
    /// Whether each ply takes a second call, as with a dispatching function.
    has_dispatcher: bool,
    scores_terminals_in_caller: bool,
    omits_undo: bool,
}

#[derive(Default)]
struct Simulation {
    features: Features,
    subtrees: Vec<Vec<usize>>,
    values: HashMap<(usize, i32, i32), i32>,
}

impl Simulation {
    fn add_call(&mut self, subtree: Vec<usize>) -> usize {
        self.subtrees.push(subtree);
        self.subtrees.len() - 1
    }

    /// Returns the negamax value of `grid`, and appends its call, if it makes one, to `calls`.
    fn search(
        &mut self,
        grid: Grid,
        turn: Side,
        [alpha, beta]: [i32; 2],
        calls: &mut Vec<usize>,
    ) -> i32 {
        let features = self.features;
        let symmetries =
            iter_symmetries().take(if features.cache == Cache::SymmetricInCaller { 8 } else { 1 });
        let encoding = symmetries.map(|cells| Grid(cells.map(|cell| grid.0[cell])).encode()).min();
        let key = (encoding.unwrap(), alpha, beta);
        let cached_value = self.values.get(&key).copied().filter(|_| features.cache != Cache::None);
        let terminal_value = grid.is_terminal().then(|| -i32::from(grid.find_winner().is_some()));
        let caller_value = (cached_value.filter(|_| features.cache != Cache::InCallee))
            .or(terminal_value.filter(|_| features.scores_terminals_in_caller));
        if let Some(value) = caller_value {
            return value;
        }
        let mut subtree = vec![if features.is_mutually_recursive { turn as usize } else { 0 }];
        let value = cached_value.or(terminal_value).unwrap_or_else(|| {
            let mut best = -2;
            for cell in grid.iter_empty_cells() {
                let window = [-beta, -if features.prunes { alpha.max(best) } else { alpha }];
                let child = grid.with_mark(cell, turn);
                best = best.max(-self.search(child, turn.other(), window, &mut subtree));
                if features.prunes && best >= beta || features.omits_undo {
                    break;
                }
            }
            best
        });
        self.values.insert(key, value);
        let call = self.add_call(subtree);
        calls.push(if features.has_dispatcher { self.add_call(vec![2, call]) } else { call });
        value
    }
}

/// Observes a search with `features` after each of `openings`, which list the moves' cells.
fn observe_kind(features: Features, openings: &[&[usize]]) -> Option<SearchKind> {
    let mut observer = SearchObserver::default();
    for cells in openings {
        let (mut grid, mut turn) = (Grid([None; 9]), Side::X);
        for &cell in *cells {
            (grid, turn) = (grid.with_mark(cell, turn), turn.other());
        }
        let (mut simulation, mut roots) =
            (Simulation { features, ..Default::default() }, Vec::new());
        for cell in grid.iter_empty_cells() {
            simulation.search(grid.with_mark(cell, turn), turn.other(), [-2, 2], &mut roots);
        }
        let tree = CallTree { subtrees: simulation.subtrees, roots, operation_count: 0 };
        observer.add_turn(grid, turn, &[tree]);
    }
    observer.describe_search().map(|search| search.kind)
}

const OPENINGS: [&[usize]; 2] = [&[0, 4, 7], &[1, 4, 5]];

#[test]
fn only_pruning_determines_the_kind() {
    for cache in [Cache::None, Cache::InCallee, Cache::InCaller, Cache::SymmetricInCaller] {
        for bits in 0..16 {
            let features = Features {
                cache,
                prunes: bits & 1 > 0,
                is_mutually_recursive: bits & 2 > 0,
                has_dispatcher: bits & 4 > 0,
                scores_terminals_in_caller: bits & 8 > 0,
                omits_undo: false,
            };
            let expected =
                if features.prunes { SearchKind::AlphaBeta } else { SearchKind::Minimax };
            assert_eq!(observe_kind(features, &OPENINGS), Some(expected), "{features:?}");
        }
    }
}

#[test]
fn search_that_loses_moves_through_a_bug_has_no_kind() {
    assert_eq!(observe_kind(Features { omits_undo: true, ..Features::default() }, &OPENINGS), None);
}

#[test]
fn no_recursion_is_no_search_only_if_little_work_was_done() {
    let observe_tree = |subtrees: Vec<Vec<usize>>, operation_count| {
        let (mut observer, tree) =
            (SearchObserver::default(), CallTree { subtrees, roots: vec![0], operation_count });
        for _ in 0..2 {
            observer.add_turn(Grid([None; 9]), Side::X, std::slice::from_ref(&tree));
        }
        observer.describe_search().map(|search| (search.kind, search.minimax_node_count))
    };
    assert_eq!(observe_tree(vec![vec![0]], 500), Some((SearchKind::None, 549_946)));
    assert_eq!(observe_tree(vec![vec![0]], 100_000), None);
    assert_eq!(observe_tree(vec![vec![0, 0]], 0), None, "a subtree that contains itself");
}
