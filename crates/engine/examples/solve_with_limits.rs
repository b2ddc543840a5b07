//! Solves an empty board for up to ten seconds, showing progress:
//! `cargo run --release -p noughts-engine --example solve_with_limits 8,4,4`.

use noughts_engine::{Error, Limits, Position, Side, Solver};
use std::time::Duration;

fn main() -> Result<(), Error> {
    let rules = std::env::args().nth(1).as_deref().unwrap_or("7,4,4").parse()?;
    let mut solver = Solver::new().threads(2).memory(256 << 20);
    let limits = Limits::none().time(Duration::from_secs(10));
    let solution = solver.solve_watched(&Position::new(rules, Side::X), &limits, |progress| {
        eprintln!("{} nodes after {:.1?}", progress.nodes, progress.elapsed);
    });
    match solution.outcome {
        Some(outcome) => println!("{rules}: {outcome:?}"),
        None => println!("{rules}: unknown; O cannot win: {}", solution.cannot_win(Side::O)),
    }
    Ok(())
}
