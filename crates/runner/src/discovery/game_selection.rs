//! Selects the game that determines a directory's verdict, by playing the candidates in rank order.
//!
//! As with difficulty levels, the strongest candidate counts. There are two exceptions: nothing
//! replaces a flawed main program that has a search, and a tool or a sample replaces nothing. The
//! report lists the candidates that were not selected.

use super::game_entry::GameEntry;
use noughts_checker::gameplay::{PlayError, PlayStage};
use noughts_checker::report::{Report, Verdict};
use noughts_messages::{Argument, Message};

/// Only this many of the best-ranked candidates are run.
const MAX_CANDIDATE_COUNT: usize = 8;
/// The maximum number of file names in each list of a [`SelectionNote`].
const MAX_LISTED_FILE_COUNT: usize = 8;
const SELECTION_NOTE_KEY: &str = "played.selected-game";

/// Runs candidates for [`select_game`].
pub trait GamePlayer {
    /// The result of playing one candidate.
    type Run;

    /// Whether the page `entry` is a game for two people when its links cannot be followed.
    fn is_two_player_page(&self, entry: &GameEntry) -> bool;

    /// Plays `entry`. `reports_mistake` is true while no other candidate has a verdict.
    fn play_entry(
        &mut self,
        entry: &GameEntry,
        reports_mistake: bool,
    ) -> Result<Self::Run, PlayError>;

    fn get_verdict(run: &Self::Run) -> Verdict;
}

pub struct GameSelection<Run> {
    pub entry: GameEntry,
    pub run: Run,
    pub note: Option<SelectionNote>,
}

/// A candidate that could not be played.
pub struct UnplayableGame {
    pub files: Vec<String>,
    pub reason: Message,
    pub stage: PlayStage,
    /// Whether a supported kind of game crashed at startup, or has no computer opponent.
    pub is_game_at_fault: bool,
}

impl UnplayableGame {
    /// The reason names the file if `entry` is one of several candidates.
    fn new(entry: &GameEntry, unplayed: PlayError, is_only_candidate: bool) -> Self {
        let PlayError { mut reason, stage } = unplayed;
        let files = entry.list_file_names();
        if !is_only_candidate {
            let prefix = Message::new("unplayed.in-file").with("file", &files[0]);
            reason = prefix.with_message("reason", reason);
        }
        let is_game_at_fault =
            stage == PlayStage::NoOpponent || stage == PlayStage::Crashed && !entry.lacks_page();
        Self { files, reason, stage, is_game_at_fault }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum CandidateStatus {
    Unchecked,
    Flawed,
    /// It is the selected game, or has no computer opponent. The note does not list it.
    Resolved,
}

/// Plays `entries`, which are in rank order, with `player`, and returns the selected one.
///
/// If none gets a verdict, the error is the candidate that made the most progress, or `None` if
/// `entries` is empty.
pub fn select_game<Player: GamePlayer>(
    mut entries: Vec<GameEntry>,
    player: &mut Player,
) -> Result<GameSelection<Player::Run>, Option<UnplayableGame>> {
    let two_player_indices = add_linked_pages(&mut entries, player);
    let mut statuses = vec![CandidateStatus::Unchecked; entries.len()];
    let mut selected: Option<(usize, Player::Run)> = None;
    let mut best_unplayable: Option<UnplayableGame> = None;
    let mut has_unplayed_search = false;
    for (index, entry) in entries.iter().enumerate().take(MAX_CANDIDATE_COUNT) {
        if let Some((selected_index, _)) = selected
            && (entry.is_auxiliary() || entry.is_part_of(&entries[selected_index]))
        {
            continue;
        }
        let result = if two_player_indices.contains(&index) {
            let reason = Message::new("unplayed.two-players");
            Err(PlayError { reason, stage: PlayStage::NoOpponent })
        } else {
            play_or_refuse(player, entry, selected.is_none())
        };
        match result {
            Ok(run) if Player::get_verdict(&run) == Verdict::Flawed => {
                statuses[index] = CandidateStatus::Flawed;
                // The intended opponent is probably the search that could not be played.
                if has_unplayed_search && !entry.mentions_search() {
                    continue;
                }
                let is_final =
                    selected.is_none() && entry.has_entry_point_name() && entry.mentions_search();
                selected.get_or_insert((index, run));
                if is_final {
                    break;
                }
            }
            Ok(run) => {
                if selected.is_none() || Player::get_verdict(&run) == Verdict::Perfect {
                    selected = Some((index, run));
                }
                break;
            }
            Err(unplayed) => {
                let stage = unplayed.stage;
                if matches!(stage, PlayStage::Ended | PlayStage::NoOpponent) {
                    statuses[index] = CandidateStatus::Resolved;
                } else {
                    has_unplayed_search |= entry.mentions_search() && !entry.is_auxiliary();
                }
                if best_unplayable.as_ref().is_none_or(|best| stage > best.stage) {
                    best_unplayable =
                        Some(UnplayableGame::new(entry, unplayed, entries.len() == 1));
                }
                if stage == PlayStage::MovesExchanged && selected.is_none() {
                    break;
                }
            }
        }
    }
    let (index, run) = selected.ok_or(best_unplayable)?;
    statuses[index] = CandidateStatus::Resolved;
    let note = SelectionNote::new(&entries, &statuses, &entries[index]);
    Ok(GameSelection { entry: entries.swap_remove(index), run, note })
}

/// Plays `entry` as [`GamePlayer::play_entry`] does. If it uses an unsupported toolkit and no board
/// accepts a move, the error names that toolkit.
fn play_or_refuse<Player: GamePlayer>(
    player: &mut Player,
    entry: &GameEntry,
    reports_mistake: bool,
) -> Result<Player::Run, PlayError> {
    let Some(reason) = entry.describe_unsupported_toolkit() else {
        return player.play_entry(entry, reports_mistake);
    };
    let toolkit_error = PlayError { reason, stage: PlayStage::Waited };
    if !entry.may_read_input() {
        return Err(toolkit_error);
    }
    player.play_entry(entry, reports_mistake).map_err(|error| match error.stage {
        PlayStage::NoOpponent | PlayStage::MovesExchanged => error,
        _ => toolkit_error,
    })
}

/// Returns the indices of the two-player pages in `entries` that link to other pages. Only those
/// other pages can have a computer opponent, so they are appended to `entries`.
fn add_linked_pages(entries: &mut Vec<GameEntry>, player: &impl GamePlayer) -> Vec<usize> {
    let mut two_player_indices = Vec::new();
    for index in 0..entries.len().min(MAX_CANDIDATE_COUNT) {
        let linked_pages = entries[index].list_other_pages();
        if !linked_pages.is_empty() && player.is_two_player_page(&entries[index]) {
            two_player_indices.push(index);
            for page in linked_pages {
                if !entries.iter().any(|entry| page.is_part_of(entry)) {
                    entries.push(page);
                }
            }
        }
    }
    two_player_indices
}

/// The sentence that names the selected game, and the flawed and unchecked candidates.
pub struct SelectionNote(Message);

impl SelectionNote {
    /// Returns `None` if there is no other candidate to list.
    fn new(
        entries: &[GameEntry],
        statuses: &[CandidateStatus],
        selected: &GameEntry,
    ) -> Option<Self> {
        let list_candidates = |key: &str, listed_status: CandidateStatus| {
            let is_listed = |(entry, status): &(&GameEntry, &CandidateStatus)| {
                **status == listed_status
                    && (listed_status == CandidateStatus::Flawed || !entry.is_part_of(selected))
            };
            let candidates = entries.iter().zip(statuses).filter(is_listed);
            let mut names: Vec<String> =
                candidates.map(|(entry, _)| entry.list_file_names().remove(0)).collect();
            if names.len() > MAX_LISTED_FILE_COUNT {
                names.splice(MAX_LISTED_FILE_COUNT.., ["…".to_owned()]);
            }
            (!names.is_empty()).then(|| Message::new(key).with("files", names.join(", ")))
        };
        let lists = [
            list_candidates("played.others-flawed", CandidateStatus::Flawed),
            list_candidates("played.others-unchecked", CandidateStatus::Unchecked),
        ];
        let other_candidates = lists.into_iter().flatten().reduce(join_messages)?;
        let message = Message::new(SELECTION_NOTE_KEY).with("file", &selected.list_file_names()[0]);
        Some(Self(message.with_message("others", other_candidates)))
    }

    /// Appends the note to the summary of `report`.
    pub fn append_to(self, report: &mut Report) {
        report.summary = join_messages(report.summary.clone(), self.0);
    }
}

/// Returns the part of the summary of `report` that lists the games which were not selected.
pub fn find_selection_note(report: &Report) -> Option<&Message> {
    match report.summary.args.get("second")? {
        Argument::Message(note) if note.key == SELECTION_NOTE_KEY => Some(note),
        _ => None,
    }
}

fn join_messages(first: Message, second: Message) -> Message {
    Message::new("played.concatenation").with_message("first", first).with_message("second", second)
}
