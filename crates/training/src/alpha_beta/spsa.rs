//! Tunes the search parameters by SPSA: two players perturb every parameter in opposite random
//! directions, and the parameters move towards the winner's values.

use super::record::GameRecord;
use super::self_play;
use noughts_engine::Side;
use noughts_engine::internals::alpha_beta::{SearchParameters, SearchTables};
use std::io;
use std::ops::Range;

/// The parameter update per game, as a fraction of the tuning step.
const LEARNING_RATE: f32 = 0.012;
const DEVIATIONS_PER_GAME: usize = 10;
const OPENINGS_PER_REPORT: u64 = 200;

/// Returns the default parameters, each offset by its entry of `steps` times its tuning step.
fn offset_parameters(steps: impl IntoIterator<Item = f32>) -> SearchParameters {
    let mut parameters = SearchParameters::default();
    for ((_, value, step), steps) in parameters.list_tunables().into_iter().zip(steps) {
        *value += (steps * step as f32).round() as i32;
    }
    parameters
}

pub fn tune_parameters(
    openings: Range<u64>,
    node_budget: u64,
    mut save_record: impl FnMut(&GameRecord) -> io::Result<()>,
) -> io::Result<()> {
    let (mut rng, mut opening_tables) =
        (fastrand::Rng::with_seed(openings.start), SearchTables::default());
    let mut offsets = vec![0.0; SearchParameters::default().list_tunables().len()];
    for seed in openings.clone() {
        let opening = self_play::generate_opening(seed, &mut opening_tables);
        let signs: Vec<f32> = offsets.iter().map(|_| if rng.bool() { 1.0 } else { -1.0 }).collect();
        let mut score_difference = 0.0;
        for x_direction in [1.0, -1.0] {
            let mut player_tables = [x_direction, -x_direction].map(|direction| {
                let mut tables = SearchTables::default();
                tables.parameters = offset_parameters(
                    offsets.iter().zip(&signs).map(|(offset, sign)| offset + direction * sign),
                );
                tables
            });
            let game = self_play::play_game(opening.clone(), &mut player_tables, node_budget);
            let score =
                game.to_position().outcome().map_or(0, |outcome| outcome.score_for(Side::X));
            score_difference += x_direction * score as f32;
            save_record(&game)?;
            for _ in 0..DEVIATIONS_PER_GAME {
                if let Some(deviation) = self_play::sample_deviation(
                    &game,
                    &mut player_tables[0],
                    node_budget / 2,
                    &mut rng,
                ) {
                    save_record(&deviation)?;
                }
            }
        }
        for (offset, sign) in offsets.iter_mut().zip(signs) {
            *offset += LEARNING_RATE * score_difference * sign;
        }
        let remaining_count = openings.end - seed - 1;
        if remaining_count.is_multiple_of(OPENINGS_PER_REPORT) {
            println!("// With {remaining_count} openings to go:");
            for (name, value, step) in offset_parameters(offsets.iter().copied()).list_tunables() {
                println!("{name} = {value} by {step};");
            }
        }
    }
    Ok(())
}
