//! Loads the board or tree that the flags select.

use super::flags::Trace;
use crate::assets::format_in_english;
use anyhow::{Result, anyhow, ensure};
use noughts_engine::Position;
use noughts_io::console::print_to_stderr;
use noughts_io::text::read_text_file;
use noughts_messages::Message;
use noughts_trace::practice::{self, DEFAULT_DEPTH, DEPTH_RANGE, TreeSeed};
use noughts_trace::tree::Tree;
use noughts_trace::{SearchProblem, describe_assumed_turns, tree};
use std::path::Path;

pub struct Source {
    pub problem: SearchProblem,
    /// The parameters of a generated tree.
    pub seed: Option<TreeSeed>,
    /// The input text of the tree.
    pub text: Option<String>,
}

impl Source {
    /// Loads the input that `flags` select. Fails if it cannot be read or parsed.
    pub fn from_flags(flags: &Trace) -> Result<Self> {
        if let Some(seed) = &flags.seed {
            return Self::from_seed(flags, seed, flags.branching);
        }
        let text = read_tree_text(flags)?;
        let problem = match &text {
            Some(text) => SearchProblem::from_tree(
                parse_given_tree(text, flags.branching)?,
                flags.to_options(),
            ),
            None => SearchProblem::from_board(parse_board(flags)?, flags.to_options()),
        };
        let problem = problem.map_err(create_error)?;
        if let Some(assumption) = describe_assumed_turns(&problem) {
            print_to_stderr(format!("note: {}", format_in_english(&assumption)));
        }
        Ok(Self { problem, seed: None, text })
    }

    /// Generates the tree of `seed`, with the depth and options in `flags`. Fails if the depth or
    /// `branching_factor` is out of range.
    pub fn from_seed(flags: &Trace, seed: &str, branching_factor: Option<usize>) -> Result<Self> {
        let (depth, options) = (flags.depth.unwrap_or(DEFAULT_DEPTH), flags.to_options());
        let (min_depth, max_depth) = DEPTH_RANGE.into_inner();
        ensure!(
            DEPTH_RANGE.contains(&depth),
            "with --seed or --students, --depth must be from {min_depth} to {max_depth}, but is {depth}"
        );
        let seed = TreeSeed { text: seed.into(), depth, branching_factor };
        let text = seed.generate_tree(&options).map_err(create_error)?;
        let tree = tree::parse_tree(&text, None).map_err(create_error)?;
        let problem = SearchProblem::from_tree(tree, options).map_err(create_error)?;
        Ok(Self { problem, seed: Some(seed), text: Some(text) })
    }

    /// Returns the heading lines of a sheet, in English.
    pub fn format_heading(&self, is_blank: bool) -> Vec<String> {
        let lines = practice::create_heading(&self.problem, self.seed.as_ref(), is_blank);
        lines.iter().map(format_in_english).collect()
    }
}

fn create_error(message: impl Into<Message>) -> anyhow::Error {
    anyhow!(format_in_english(&message.into()))
}

/// Parses `text`. A flat list of leaves with no `branching_factor` is an error, unless it is in
/// brackets, which is the notation of a single level.
fn parse_given_tree(text: &str, branching_factor: Option<usize>) -> Result<Tree> {
    let tree = tree::parse_tree(text, branching_factor).map_err(create_error)?;
    if let (None, Err(kind)) = (branching_factor, tree.check_not_flat()) {
        let advice = format!("{} The flag is --branching.", format_in_english(&kind.into()));
        ensure!(text.contains(['[', '(', '{']), advice);
        print_to_stderr(format!("note: searched as one level. {advice}"));
    }
    Ok(tree)
}

/// Returns the text from `--tree` or `--tree-file`. `--tree` is a path if it is `-`, or if it names
/// a file and is not a valid tree.
fn read_tree_text(flags: &Trace) -> Result<Option<String>> {
    let is_file_path = |text: &str| {
        text == "-" || Path::new(text).is_file() && tree::parse_tree(text, None).is_err()
    };
    let path = match (&flags.tree, &flags.tree_file) {
        (Some(text), _) if is_file_path(text) => Path::new(text),
        (None, Some(path)) => path,
        (text, _) => return Ok(text.clone()),
    };
    read_text_file(path, tree::MAX_TEXT_BYTES).map(Some)
}

fn parse_board(flags: &Trace) -> Result<Position> {
    let is_tree =
        flags.setup.position.as_ref().is_some_and(|text| tree::parse_tree(text, None).is_ok());
    match flags.setup.parse_position() {
        Err(error) if is_tree => {
            Err(anyhow!("if this is a tree, put --tree before it; as a board: {error:#}"))
        }
        position => position,
    }
}
