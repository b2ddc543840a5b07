//! Observes the search of a game that has been played. Nothing here changes its verdict.

use super::instrumentation::{Syntax, instrument_source};
use crate::discovery::{FileKind, GameEntry, SourceFile};
use crate::games::PreparedGame;
use crate::limits::Limits;
use noughts_checker::gameplay::GameCheckResult;
use noughts_checker::gameplay::protocol::MemoizationMode;
use noughts_checker::protocol::ALL_FUNCTIONS;
use noughts_checker::report::Search;

/// Replays a few openings of `game`, which was built from `entry` and gave `played`. Returns `None`
/// if its search cannot be observed.
pub fn observe_game_search(
    played: &GameCheckResult,
    game: &PreparedGame,
    entry: &GameEntry,
    limits: &Limits,
) -> Option<Search> {
    let plan = played.observation_plan.as_ref().filter(|_| !limits.is_cancelled())?;
    // Instrumentation can change undefined behaviour, so the verdict's build has none.
    let game = if entry.is_compiled() {
        let game = PreparedGame::build(&instrument_entry(entry), limits).ok()?;
        if plan.selects_arguments() { game.with_arguments()? } else { game }
    } else {
        game.clone()
    };
    plan.observe_search(game.open(MemoizationMode::Enabled, &[ALL_FUNCTIONS.into()]).as_mut())
}

fn instrument_entry(entry: &GameEntry) -> GameEntry {
    let instrument_file = |file: &SourceFile| {
        let syntax = match file.kind {
            FileKind::Java => Syntax::Java,
            FileKind::Native | FileKind::Header => Syntax::Native,
            _ => return file.clone(),
        };
        let earlier_files =
            entry.directory_files.iter().take_while(|other| other.path != file.path);
        let first_function_id = earlier_files.map(|other| other.text.len()).sum();
        SourceFile {
            text: instrument_source(&file.text, syntax, first_function_id),
            ..file.clone()
        }
    };
    let instrument_files = |files: &[SourceFile]| files.iter().map(instrument_file).collect();
    GameEntry {
        directory: entry.directory.clone(),
        entry_files: instrument_files(&entry.entry_files),
        program_files: instrument_files(&entry.program_files),
        directory_files: instrument_files(&entry.directory_files),
    }
}
