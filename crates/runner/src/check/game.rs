//! Checks a game by playing it.

use super::diagnosis::add_diagnosis;
use super::observation::observe_game_search;
use super::outcome::CheckError;
use super::progress::{ProgressCallback, ProgressEvent};
use crate::discovery::{GameEntry, GamePlayer, UnplayableGame, select_game};
use crate::games::PreparedGame;
use crate::limits::Limits;
use crate::repair::Subject;
use noughts_checker::gameplay::protocol::MemoizationMode;
use noughts_checker::gameplay::{self, GameCheckResult, GameProgress, PlayError, PlayStage};
use noughts_checker::report::{Report, Verdict};
use noughts_messages::Message;
use std::ffi::OsString;
use std::path::PathBuf;

/// Returns the report on the game that [`select_game`] selects from `entries`, with that game, or
/// its error. The report has a diagnosis only if `needs_diagnosis`.
pub fn check_games(
    entries: Vec<GameEntry>,
    limits: &Limits,
    needs_diagnosis: bool,
    on_progress: &mut ProgressCallback,
) -> Result<(Report, Subject), Option<UnplayableGame>> {
    let mut runner = GameRunner { limits, on_progress };
    let mut selection = select_game(entries, &mut runner)?;
    let game = selection.run.game.clone();
    let mut report = if needs_diagnosis {
        let played = &mut selection.run.played;
        played.report.search = observe_game_search(played, &game, &selection.entry, limits);
        runner.build_report(selection.run, &selection.entry.list_paths())
    } else {
        selection.run.played.report
    };
    report.files = selection.entry.list_file_names();
    if let Some(note) = selection.note {
        note.append_to(&mut report);
    }
    Ok((report, Subject::from_game(selection.entry, game)))
}

/// Plays the user's `command_line` through a pseudo-terminal. `name` identifies it in progress
/// events. Fails if it cannot be started or played.
pub fn check_console_command(
    command_line: &[OsString],
    name: &str,
    limits: &Limits,
    on_progress: &mut ProgressCallback,
) -> Result<Report, CheckError> {
    let game = PreparedGame::from_command(command_line, limits)?;
    let mut runner = GameRunner { limits, on_progress };
    match runner.play_with_arguments(game, name, true) {
        Ok(run) => Ok(runner.build_report(run, &[])),
        Err(unplayed) => Err(CheckError::Unsupported(unplayed.reason)),
    }
}

/// A game that has been played and not yet diagnosed.
struct GameRun {
    game: PreparedGame,
    played: GameCheckResult,
    name: String,
}

impl GameRun {
    fn get_verdict(&self) -> Verdict {
        self.played.report.verdict
    }
}

/// In its methods, `reports_mistake` enables [`ProgressEvent::FirstMistake`].
struct GameRunner<'a, 'b> {
    limits: &'a Limits,
    on_progress: &'a mut ProgressCallback<'b>,
}

impl GamePlayer for GameRunner<'_, '_> {
    type Run = GameRun;

    fn is_two_player_page(&self, entry: &GameEntry) -> bool {
        PreparedGame::build_without_other_pages(entry, self.limits).is_ok_and(|game| {
            let mut instance = game.open(MemoizationMode::Enabled, &[]);
            gameplay::is_two_player_only(instance.as_mut(), &game.get_settings())
        })
    }

    /// If `entry` is perfect, also plays the settings that only its launcher page offers.
    fn play_entry(
        &mut self,
        entry: &GameEntry,
        reports_mistake: bool,
    ) -> Result<GameRun, PlayError> {
        let run = self.build_and_play(entry, reports_mistake)?;
        let launcher = entry.find_launcher().filter(|_| run.get_verdict() == Verdict::Perfect);
        match launcher.map(|launcher| self.build_and_play(&launcher, reports_mistake)) {
            Some(Ok(launcher_run)) if launcher_run.get_verdict() != Verdict::Perfect => {
                Ok(launcher_run)
            }
            Some(Err(unplayed)) if unplayed.stage == PlayStage::MovesExchanged => Err(unplayed),
            _ => Ok(run),
        }
    }

    fn get_verdict(run: &GameRun) -> Verdict {
        run.get_verdict()
    }
}

impl GameRunner<'_, '_> {
    fn build_and_play(
        &mut self,
        entry: &GameEntry,
        reports_mistake: bool,
    ) -> Result<GameRun, PlayError> {
        let game = PreparedGame::build(entry, self.limits).map_err(|error| PlayError {
            reason: Message::new("unplayed.build-failed").with("reason", format!("{error:#}")),
            stage: PlayStage::Crashed,
        })?;
        self.play_with_arguments(game, &entry.list_file_names()[0], reports_mistake)
    }

    /// Plays `game` without command-line arguments, and then with those that it reads, which may
    /// select a difficulty level or a side.
    fn play_with_arguments(
        &mut self,
        game: PreparedGame,
        name: &str,
        reports_mistake: bool,
    ) -> Result<GameRun, PlayError> {
        let game_with_arguments = game.with_arguments();
        let default_result =
            self.play_game(game, name, reports_mistake && game_with_arguments.is_none());
        let may_arguments_matter = match &default_result {
            Ok(run) => run.get_verdict() != Verdict::Incomplete,
            Err(unplayed) => unplayed.stage < PlayStage::MovesExchanged,
        };
        let Some(game) = game_with_arguments.filter(|_| may_arguments_matter) else {
            return default_result;
        };
        let is_perfect = |run: &GameRun| run.get_verdict() == Verdict::Perfect;
        match (self.play_game(game, name, false), default_result) {
            (result, Ok(default_run)) if is_perfect(&default_run) => result,
            (Ok(run), default_result) if default_result.is_err() || is_perfect(&run) => Ok(run),
            (Err(unplayed), Err(_)) if unplayed.stage == PlayStage::MovesExchanged => Err(unplayed),
            (_, default_result) => default_result,
        }
    }

    fn play_game(
        &mut self,
        game: PreparedGame,
        name: &str,
        reports_mistake: bool,
    ) -> Result<GameRun, PlayError> {
        let on_progress = &mut *self.on_progress;
        on_progress(ProgressEvent::Exploring { name });
        let mut forward_progress = |event| match event {
            GameProgress::FirstMistake(example) if reports_mistake => {
                on_progress(ProgressEvent::FirstMistake(example))
            }
            GameProgress::FirstMistake(_) => {}
            GameProgress::GamesPlayed { game_count } => {
                on_progress(ProgressEvent::GamesPlayed { name, game_count })
            }
        };
        let result = gameplay::check_game(
            &|memoization| game.open(memoization, &[]),
            game.get_settings(),
            &mut forward_progress,
        );
        on_progress(ProgressEvent::PhaseFinished);
        Ok(GameRun { game, played: result?, name: name.into() })
    }

    /// Diagnoses `run`, whose source files are `paths`, and returns its complete report.
    fn build_report(&mut self, mut run: GameRun, paths: &[PathBuf]) -> Report {
        (self.on_progress)(ProgressEvent::Diagnosing { name: &run.name });
        add_diagnosis(&mut run.played, &run.game, paths, self.limits);
        (self.on_progress)(ProgressEvent::PhaseFinished);
        Report { protection: run.game.describe_protection(), ..run.played.report }
    }
}
