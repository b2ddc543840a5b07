//! The search options, which cover the variants that courses teach. The doc comments on enum
//! variants are also the command's help text.

use noughts_engine::Side;
use noughts_engine::textbook::Pruning;
use serde::Deserialize;
use ts_rs::TS;

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, TS)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum Algorithm {
    /// Search every move
    Minimax,
    /// Skip the moves that cannot change the answer
    #[default]
    #[cfg_attr(feature = "clap", value(alias = "alphabeta"))]
    AlphaBeta,
    /// The opponent plays at random, so its nodes take the mean of their children
    Expectimax,
    /// Minimax with chance nodes. With --seed, the tree has some
    Expectiminimax,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, TS)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum Order {
    /// Left to right, which on a board is reading order
    #[default]
    #[cfg_attr(feature = "clap", value(alias = "left-to-right"))]
    Natural,
    /// The reverse of that
    #[cfg_attr(feature = "clap", value(aliases = ["reverse", "reversed"]))]
    RightToLeft,
    /// By the moves' true values, which prunes most
    BestFirst,
    /// By the moves' true values, which prunes least
    WorstFirst,
}

/// The heuristic that scores a non-terminal board at the depth limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, TS)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum Evaluation {
    /// Lines open to MAX less those open to MIN, in tenths on 3×3
    #[default]
    OpenLines,
    /// 3X₂ + X₁ − (3O₂ + O₁), where Xₙ counts the lines with n X's and no O
    Textbook,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct Options {
    #[ts(optional, as = "Option<_>")]
    pub algorithm: Algorithm,
    #[ts(optional, as = "Option<_>")]
    pub strict: bool,
    #[ts(optional, as = "Option<_>")]
    pub fail_hard: bool,
    #[ts(optional, as = "Option<_>")]
    pub fresh_window: bool,
    #[ts(optional, as = "Option<_>")]
    pub order: Order,
    /// On a tree: MIN moves at the root.
    #[ts(optional, as = "Option<_>")]
    pub min_root: bool,
    /// On a board: O is MAX.
    #[ts(optional, as = "Option<_>")]
    pub o_maximises: bool,
    /// On a board: a win scores more the sooner it comes.
    #[ts(optional, as = "Option<_>")]
    pub fast_wins: bool,
    /// On a board: search only one of the moves that lead to symmetric positions.
    #[ts(optional, as = "Option<_>")]
    pub symmetry: bool,
    /// On a board: use a transposition table.
    #[ts(optional, as = "Option<_>")]
    pub remember: bool,
    /// On a board: the depth limit in plies, at which `evaluation` is applied.
    #[ts(optional)]
    pub depth: Option<usize>,
    #[ts(optional, as = "Option<_>")]
    pub evaluation: Evaluation,
}

impl Options {
    pub fn is_pruning(&self) -> bool {
        self.algorithm == Algorithm::AlphaBeta
    }

    /// Whether the opponent of the root's player chooses its moves at random.
    pub fn has_random_opponent(&self) -> bool {
        self.algorithm == Algorithm::Expectimax
    }

    /// Whether a generated tree has chance nodes.
    pub fn generates_chance_nodes(&self) -> bool {
        matches!(self.algorithm, Algorithm::Expectimax | Algorithm::Expectiminimax)
    }

    pub fn to_pruning(&self) -> Pruning {
        let mut pruning = Pruning::default();
        pruning.strict = self.strict;
        pruning.fail_hard = self.fail_hard;
        pruning.fresh_root_window = self.fresh_window;
        pruning
    }

    pub fn get_maximiser(&self) -> Side {
        if self.o_maximises { Side::O } else { Side::X }
    }

    /// Returns `evaluation` if there is a depth limit, and `None` otherwise.
    pub fn get_active_evaluation(&self) -> Option<Evaluation> {
        self.depth.map(|_| self.evaluation)
    }
}
