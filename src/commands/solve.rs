use super::search::SearchArgs;
use crate::exit::{self, Status};
use crate::terminal::progress::ProgressDisplay;
use crate::terminal::{Palette, format};
use anyhow::Result;
use noughts_checkpoint::{Event, Request, Session, format_progress};
use noughts_engine::{Outcome, Position, Solution};
use noughts_io::console::print_to_stderr;
use noughts_output::{Search, SearchResult, SolveResult, describe_stop_cause};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

const EXAMPLES: &str = "\
Examples:
  noughts solve xx./oo./...
  noughts solve --game 7,7,5 --proof draw.proof
  noughts solve --game gomoku --moves \"h8 h9\" --time 30
  noughts solve --game gomoku --proof gomoku.proof
  noughts solve --csv --plies --input positions.csv > labelled.csv";

/// Find who wins, and a move that does it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Solve {
    #[command(flatten)]
    search: SearchArgs,

    /// Go on until the exact number of moves to a win is known
    #[arg(long)]
    plies: bool,

    /// Write a proof of the result, for `noughts verify`. `-` is stdout, and the result then goes to
    /// stderr. After 10 s the work is saved in FILE.checkpoint, from which the same command resumes
    #[arg(long, value_name = "FILE", conflicts_with = "input")]
    proof: Option<PathBuf>,

    /// Replace the proof's FILE even if it is neither empty nor a proof
    #[arg(long, requires = "proof")]
    force: bool,

    /// Save the work in this directory from the start, and keep it afterwards. After any
    /// interruption, the same command resumes from it
    #[arg(long, value_name = "DIR", conflicts_with = "input")]
    checkpoint: Option<PathBuf>,
}

impl Solve {
    pub fn run(self) -> Result<Status> {
        let request = Request {
            timeout: self.search.time,
            max_nodes: None,
            stop: exit::create_interrupt_token(),
            needs_plies: self.plies,
        };
        if let Some(path) = &self.search.input {
            return self.search.run_batch(path, Search::Solve(request));
        }
        let position = self.search.position_args.parse_position()?;
        let mut session = Session::open(
            &position,
            self.checkpoint.as_deref(),
            self.proof.as_deref(),
            self.force,
        )?;
        let status = self.solve_position(&position, &request, &mut session);
        session.take_notices().into_iter().for_each(print_to_stderr);
        session.close().into_iter().for_each(print_to_stderr);
        status
    }

    fn solve_position(
        &self,
        position: &Position,
        request: &Request,
        session: &mut Session,
    ) -> Result<Status> {
        let search_args = &self.search;
        // Writing a proof needs 50% more memory than the transposition table, so the table gets two
        // thirds.
        let writes_proofs = self.proof.is_some() || self.checkpoint.is_some();
        let solver = search_args.create_solver(if writes_proofs {
            search_args.memory / 3 * 2
        } else {
            search_args.memory
        });
        let mut status_line = ProgressDisplay::new();
        let solution = session.solve(solver, request, &mut |event| match event {
            Event::Notice(notice) => {
                status_line.clear();
                print_to_stderr(notice);
            }
            Event::SearchProgress(solution) => {
                status_line.show(|| vec![format_search_progress(solution)])
            }
            Event::JobProgress(plan) => {
                status_line.show(|| vec![format!("Solving: {}", format_progress(plan))]);
            }
        })?;
        status_line.clear();
        let is_proof_on_stdout = self.proof.as_deref() == Some(Path::new("-"));
        let (output, palette): (&mut dyn Write, _) = if is_proof_on_stdout {
            (&mut io::stderr(), Palette::from_stream(&io::stderr()))
        } else {
            (&mut io::stdout(), Palette::from_stream(&io::stdout()))
        };
        let is_solved = solution.outcome.is_some();
        let result = SearchResult::Solve(SolveResult::new(solution, request));
        let print_result = search_args.print_result(output, palette, position, &result);
        let Some(proof_path) = &self.proof else { return print_result };

        // The proof is written even if the result could not be printed.
        status_line.show(|| vec!["Writing the proof…".into()]);
        let is_written = is_solved && session.write_proof(solver, request)?;
        status_line.clear();
        if !is_written {
            print_to_stderr(format_args!(
                "No proof was written: {}.",
                describe_stop_cause(request)
            ));
            return Ok(Status::Incomplete);
        }
        if !is_proof_on_stdout {
            print_to_stderr(format_args!("The proof is in {}.", proof_path.display()));
        }
        print_result
    }
}

fn format_search_progress(partial_solution: &Solution) -> String {
    let partial_result = match partial_solution.outcome.and_then(Outcome::winner) {
        Some(winner) => Some(format!("{winner} wins")),
        None => format::format_partial_result(partial_solution),
    };
    format!(
        "Solving: {}{}",
        format::format_search_statistics(partial_solution),
        partial_result.map(|text| format!("; {text}")).unwrap_or_default()
    )
}
