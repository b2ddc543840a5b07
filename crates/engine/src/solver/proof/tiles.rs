//! Writes a tiling, as a `tiles` step of version 2.

use super::encoding::{Defence, Encoder, Step};
use crate::solver::maker_breaker::tile::{Tile, TileGame, TileSolver};
use std::io::Result;

pub fn write_tiling(tiles: &[Tile], encoder: &mut Encoder) -> Result<()> {
    let mut solver = TileSolver::new();
    encoder.write_step(Step::Tiles, tiles.len())?;
    for tile in tiles {
        encoder.write_number(tile.game.lines.len())?;
        for set in tile.game.lines {
            encoder.write_cell_set(
                tile.map_to_board(tile.game.get_free_cells(&solver.hypergraph, set)),
            )?;
        }
        write_defence(&mut solver, tile, tile.game, encoder)?;
    }
    Ok(())
}

fn write_defence(
    solver: &mut TileSolver,
    tile: &Tile,
    game: TileGame,
    encoder: &mut Encoder,
) -> Result<()> {
    if game.lines.is_empty() {
        return Ok(());
    }
    encoder.write_defence(Defence::Answers, 0)?;
    for attack in game.find_undominated_attacks(&solver.hypergraph) {
        let attacked_game = game.after_attack(&solver.hypergraph, attack);
        let block =
            solver.find_winning_block(attacked_game).expect("every tile must be a Breaker win");
        encoder.write_exchange(tile.cells[attack].into(), tile.cells[block].into())?;
        write_defence(solver, tile, attacked_game.after_block(&solver.hypergraph, block), encoder)?;
    }
    Ok(())
}
