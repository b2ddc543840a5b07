//! Dispatch to the prover, which is compiled for five bit-set widths. The narrowest that fits the
//! board is the fastest.

use super::prover::PortfolioProver;
use super::prover::jobs::{JobQuery, NodeStatus};
use super::prover::proof_output::{Claim, ProofSummary};
use super::query::{Budget, Query, QueryResult};
use crate::game::{CellSet, Outcome, Position, Rules};
use crate::limits::SearchMonitor;
use crate::solver::dfpn::expand::PruningOptions;
use crate::solver::dfpn::numbers::ProofNumbers;
use crate::solver::proof::encoding::Encoder;
use crate::solver::proof::error::ProofError;

/// The searches for one set of rules, including their tables. Each variant is named after its
/// maximum number of lines.
///
/// This is an enum because a trait object's vtable would keep every method in the binary. The
/// linker drops the proof and job methods from a program that does not call them, such as the
/// WebAssembly module.
pub enum Prover {
    /// WebAssembly omits this width to reduce the download size.
    #[cfg(not(target_family = "wasm"))]
    Lines64(Box<PortfolioProver<1, 1>>),
    Lines128(Box<PortfolioProver<1, 2>>),
    Lines384(Box<PortfolioProver<2, 6>>),
    Lines768(Box<PortfolioProver<4, 12>>),
    Lines1536(Box<PortfolioProver<7, 24>>),
}

/// Calls a method on the [`PortfolioProver`] inside a [`Prover`].
macro_rules! dispatch_by_width {
    ($prover:ident.$method:ident $arguments:tt) => {
        match $prover {
            #[cfg(not(target_family = "wasm"))]
            Prover::Lines64(prover) => prover.$method $arguments,
            Prover::Lines128(prover) => prover.$method $arguments,
            Prover::Lines384(prover) => prover.$method $arguments,
            Prover::Lines768(prover) => prover.$method $arguments,
            Prover::Lines1536(prover) => prover.$method $arguments,
        }
    };
}

impl Prover {
    /// Creates the narrowest prover for `rules`, with tables of at most `memory_bytes` in total.
    pub fn new(rules: Rules, memory_bytes: usize, options: PruningOptions) -> Self {
        let cell_words = rules.cell_count().div_ceil(64);
        let line_words = rules.iter_line_indices().count().div_ceil(64);
        match (cell_words, line_words) {
            #[cfg(not(target_family = "wasm"))]
            (1, ..=1) => Self::Lines64(PortfolioProver::new_boxed(rules, memory_bytes, options)),
            (1, ..=2) => Self::Lines128(PortfolioProver::new_boxed(rules, memory_bytes, options)),
            (..=2, ..=6) => {
                Self::Lines384(PortfolioProver::new_boxed(rules, memory_bytes, options))
            }
            (..=4, ..=12) => {
                Self::Lines768(PortfolioProver::new_boxed(rules, memory_bytes, options))
            }
            _ => Self::Lines1536(PortfolioProver::new_boxed(rules, memory_bytes, options)),
        }
    }

    /// Returns `None` if `budget` is exhausted first. Another call resumes from the table.
    pub fn solve_query(&self, query: &Query, budget: Budget) -> Option<QueryResult> {
        dispatch_by_width!(self.solve_query(query, budget))
    }

    /// Returns the best move by the static move ordering, without searching.
    pub fn find_best_heuristic_move(&self, query: &Query) -> Option<usize> {
        dispatch_by_width!(self.find_best_heuristic_move(query))
    }

    pub fn count_table_bytes(&self) -> usize {
        dispatch_by_width!(self.count_table_bytes())
    }

    /// Writes the `header`, if one is given, and then the steps of each claim.
    pub fn write_proof(
        &self,
        header: Option<(&Position, Outcome)>,
        claims: &[Claim],
        memory_bytes: usize,
        monitor: &SearchMonitor,
        encoder: Encoder,
    ) -> Result<ProofSummary, ProofError> {
        dispatch_by_width!(self.write_proof(header, claims, memory_bytes, monitor, encoder))
    }

    /// Searches `job_query` on one thread until it is solved, its numbers reach `thresholds`, or
    /// about `node_budget` nodes are visited.
    pub fn search_until(
        &self,
        job_query: &JobQuery,
        thresholds: ProofNumbers,
        node_budget: u64,
        monitor: &SearchMonitor,
    ) -> NodeStatus {
        dispatch_by_width!(self.search_until(job_query, thresholds, node_budget, monitor))
    }

    /// Returns the cell, rank penalty and child status of each of `moves`, without searching.
    pub fn list_child_statuses(
        &self,
        job_query: &JobQuery,
        moves: CellSet,
    ) -> Vec<(usize, f32, NodeStatus)> {
        dispatch_by_width!(self.list_child_statuses(job_query, moves))
    }
}
