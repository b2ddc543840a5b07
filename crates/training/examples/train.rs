//! The training command line: `cargo run --release -p noughts-training --example train -- --help`.

use clap::{Parser, value_parser};
use noughts_training::{alpha_beta, dfpn_ordering, maker_breaker};
use std::path::PathBuf;

const GAMES_PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../target/self-play.txt");
const WEIGHTS_PATH: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../engine/src/evaluation/weights.rs");

/// Trains the engine's weights and tunes its search parameters
#[derive(Parser)]
#[command(name = "train")]
enum Command {
    /// Play self-play games, and print tuned parameters for alpha_beta/parameters.rs
    TuneSearch {
        /// The file to append the games to
        #[arg(long = "games", value_name = "FILE", default_value = GAMES_PATH)]
        games_path: PathBuf,
        /// The number of openings, each played with both colours
        #[arg(long = "openings", value_name = "N", default_value_t = 4_000)]
        opening_count: u32,
        /// The node budget per move
        #[arg(long = "nodes", value_name = "N", default_value_t = 5_000)]
        node_budget: u64,
    },
    /// Train the value network and the policy on self-play games, and write evaluation/weights.rs
    TrainEvaluation {
        /// The file of games that tune-search wrote
        #[arg(long = "games", value_name = "FILE", default_value = GAMES_PATH)]
        games_path: PathBuf,
        /// The Rust source file to write
        #[arg(long = "output", value_name = "FILE", default_value = WEIGHTS_PATH)]
        output_path: PathBuf,
    },
    /// Tune df-pn's move ordering, and print weights for solver/dfpn/weights.rs
    TuneOrdering {
        /// The number of random perturbations to try
        #[arg(long = "trials", value_name = "N", default_value_t = 60)]
        trial_count: u32,
    },
    /// Train the Maker–Breaker cost network, and print it for solver/maker_breaker/weights.rs
    TrainMakerBreaker {
        /// The number of rounds of sampling and training
        #[arg(long = "rounds", value_name = "N", default_value_t = 9, value_parser = value_parser!(u32).range(2..))]
        round_count: u32,
        /// The evaluation budget for each game's examples in each round
        #[arg(long = "evaluations", value_name = "N", default_value_t = 250_000, value_parser = value_parser!(u64).range(1_000..))]
        evaluation_budget: u64,
    },
}

fn main() -> anyhow::Result<()> {
    match Command::parse() {
        Command::TuneSearch { games_path, opening_count, node_budget } => {
            alpha_beta::tune_search(&games_path, opening_count, node_budget)
        }
        Command::TrainEvaluation { games_path, output_path } => {
            alpha_beta::train_evaluation(&games_path, &output_path)
        }
        Command::TuneOrdering { trial_count } => dfpn_ordering::tune_ordering(trial_count),
        Command::TrainMakerBreaker { round_count, evaluation_budget } => {
            maker_breaker::train_cost_network(round_count, evaluation_budget)
        }
    }
}
