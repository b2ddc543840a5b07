//! The command-line flags of `noughts trace`.

use clap::{ArgGroup, ValueEnum};
use noughts_dataset::PositionArgs;
use noughts_engine::Side;
use noughts_trace::{Algorithm, Evaluation, Options, Order};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  noughts trace xxo/ox./..o --algorithm minimax
  noughts trace --tree \"[[3,12,8],[2,4,6],[14,5,2]]\"
  noughts trace --tree \"3 5 6 9 1 2 0 -1\" --branching 2 --format svg > tree.svg
  noughts trace --tree \"MAX:[CHANCE:[1, 20, 9], 7]\"
  noughts trace x../.../... --algorithm expectimax --summary
  noughts trace --tree \"[[3,12],[2,4]]\" --each-step --output slides
  noughts trace --summary --symmetry --remember
  noughts trace --compare
  noughts trace --seed ada --blank --format tikz > ada.tex
  noughts trace --students students.txt --output homework

Limits: a trace has at most 600,000 nodes, a summary 5,000,000 (1,000,000 with --remember) and a drawing 2,000.";

const BOARD_ONLY_FLAGS: [&str; 11] = [
    "position",
    "game",
    "moves",
    "turn",
    "first",
    "marks",
    "fast_wins",
    "maximiser",
    "evaluation",
    "symmetry",
    "remember",
];

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum RootPlayer {
    Max,
    Min,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    Dot,
    Svg,
    #[value(aliases = ["latex", "tex"])]
    Tikz,
}

impl Format {
    pub fn get_extension(self) -> &'static str {
        match self {
            Self::Text => "txt",
            Self::Json => "json",
            Self::Dot => "dot",
            Self::Svg => "svg",
            Self::Tikz => "tex",
        }
    }
}

/// Follow minimax, alpha-beta or expectimax step by step, on a position or a tree
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(group = ArgGroup::new("abstract").args(["tree", "tree_file", "seed", "students"]).multiple(true))]
#[command(group = ArgGroup::new("tree_source").args(["tree", "tree_file", "seed"]))]
#[command(group = ArgGroup::new("many_files").args(["students", "each_step"]).requires("output"))]
pub struct Trace {
    #[command(flatten)]
    pub(super) setup: PositionArgs,

    /// Nested lists such as [[3,12],[2,4]], with labels if you like; a dictionary of each node's
    /// children; or a file that holds either
    #[arg(long, allow_hyphen_values = true, conflicts_with = "depth", conflicts_with_all = BOARD_ONLY_FLAGS)]
    pub(super) tree: Option<String>,

    /// Read the tree from a file; `-` is stdin
    #[arg(long, value_name = "FILE", conflicts_with = "depth", conflicts_with_all = BOARD_ONLY_FLAGS)]
    pub(super) tree_file: Option<PathBuf>,

    /// Take the tree that Practice draws for this seed, such as a student's name. With --students,
    /// the name of the assignment, so that each one has different trees
    #[arg(long, value_name = "NAME", conflicts_with_all = BOARD_ONLY_FLAGS)]
    pub(super) seed: Option<String>,

    /// Write a sheet and an answer key for each name in this file, with trees of equal difficulty
    #[arg(long, value_name = "FILE", conflicts_with_all = ["tree", "tree_file", "blank", "sheet", "summary", "compare"], conflicts_with_all = BOARD_ONLY_FLAGS)]
    pub(super) students: Option<PathBuf>,

    /// Read the tree as a flat list of leaves, with this many children to a node. With --seed or
    /// --students, generate a complete tree whose difficulty is the same for every seed
    #[arg(long, value_name = "N", requires = "abstract")]
    pub(super) branching: Option<usize>,

    /// Who moves at the root of a tree [default: max]
    #[arg(long, value_enum, requires = "abstract")]
    root: Option<RootPlayer>,

    /// The search to follow
    #[arg(long, value_enum, default_value_t)]
    algorithm: Algorithm,

    /// Prune only when α > β, not when they are equal
    #[arg(long)]
    strict: bool,

    /// Return values clamped to the window
    #[arg(long)]
    fail_hard: bool,

    /// Search each root move with an infinite window, as most tutorials' bestMove does
    #[arg(long)]
    fresh_window: bool,

    /// The order in which to try moves
    #[arg(long, value_enum, default_value_t)]
    order: Order,

    /// Of the moves that give the same board, turned or mirrored, try only one
    #[arg(long)]
    symmetry: bool,

    /// Look up a position that has been searched before (a transposition table)
    #[arg(long, aliases = ["memo", "transpositions"])]
    remember: bool,

    /// Score a win higher the sooner it comes: on 3×3, 10 less its depth
    #[arg(long)]
    fast_wins: bool,

    /// The side that is MAX on a board [default: x]
    #[arg(long, visible_alias = "maximizer", value_name = "x|o")]
    maximiser: Option<Side>,

    /// On a board, stop this many moves down and estimate. With --seed or --students, the tree's
    /// depth, from 2 to 4 [default with those: 3]
    #[arg(long, value_name = "N")]
    pub(super) depth: Option<usize>,

    /// How to estimate a board at the depth limit [default: open-lines]
    #[arg(long, value_enum, alias = "eval", requires = "depth")]
    evaluation: Option<Evaluation>,

    /// How to show the search [default: text, or svg with --output]
    #[arg(long, value_enum)]
    format: Option<Format>,

    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,

    /// Leave the steps out
    #[arg(long)]
    pub(super) summary: bool,

    /// Count the nodes under each algorithm, order and saving
    #[arg(long, conflicts_with_all = ["blank", "sheet"])]
    pub(super) compare: bool,

    /// Leave the answers out, to make an exercise
    #[arg(long, conflicts_with = "summary")]
    pub(super) blank: bool,

    /// Draw on an A4 page that states the rules, as --seed and --blank do
    #[arg(long)]
    pub(super) sheet: bool,

    /// Write one figure for each step, for slides
    #[arg(long, conflicts_with_all = ["blank", "sheet", "summary", "compare"])]
    pub(super) each_step: bool,

    /// The directory for the files of --students or --each-step
    #[arg(long, value_name = "DIR", requires = "many_files")]
    pub(super) output: Option<PathBuf>,

    /// Write into the --output directory even if it is not empty
    #[arg(long, requires = "output")]
    pub(super) force: bool,
}

impl Trace {
    pub(super) fn get_format(&self) -> Format {
        let default_format = if self.output.is_some() { Format::Svg } else { Format::Text };
        if self.json { Format::Json } else { self.format.unwrap_or(default_format) }
    }

    pub(super) fn to_options(&self) -> Options {
        Options {
            algorithm: self.algorithm,
            order: self.order,
            strict: self.strict,
            fail_hard: self.fail_hard,
            fresh_window: self.fresh_window,
            min_root: self.root == Some(RootPlayer::Min),
            o_maximises: self.maximiser == Some(Side::O),
            fast_wins: self.fast_wins,
            symmetry: self.symmetry,
            remember: self.remember,
            depth: self.depth,
            evaluation: self.evaluation.unwrap_or_default(),
        }
    }
}
