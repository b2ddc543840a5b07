//! Prints the best move in a position: `cargo run -p noughts-engine --example best_move x../.o./..x`.

use noughts_engine::{Error, Limits, Position, Solver};

fn main() -> Result<(), Error> {
    let position: Position = std::env::args().nth(1).as_deref().unwrap_or("x../.o./..x").parse()?;
    let solution = Solver::new().solve(&position, &Limits::none());
    match solution.best.zip(solution.outcome) {
        Some((cell, outcome)) => println!("{} plays {cell}: {outcome:?}", position.turn()),
        None => println!("The game is over."),
    }
    Ok(())
}
