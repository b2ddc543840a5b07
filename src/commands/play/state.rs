//! The state of a full-screen game. Searches run on a background thread.

use super::session::{GameSession, UserCommand, format_choice};
use noughts_engine::{Analysis, Cell, Choice, Level, Stop};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

/// How long a new search is awaited synchronously, so that buffered keys are handled after a fast
/// reply.
const SYNCHRONOUS_TIMEOUT: Duration = Duration::from_millis(20);

enum SearchResult {
    ComputerMove(Option<Choice>),
    Hint(Option<Choice>),
    Values(Analysis),
}

/// A search on a background thread. Dropping it cancels the search.
struct BackgroundSearch {
    stop: Stop,
    receiver: Receiver<SearchResult>,
}

impl Drop for BackgroundSearch {
    fn drop(&mut self) {
        self.stop.stop();
    }
}

pub struct ScreenState<'a> {
    pub session: &'a mut GameSession,
    pub cursor: Cell,
    pub message: String,
    pub shows_values: bool,
    pub has_quit: bool,
    values: Option<Analysis>,
    active_search: Option<BackgroundSearch>,
}

impl<'a> ScreenState<'a> {
    pub fn new(session: &'a mut GameSession) -> Self {
        let rules = session.position().rules();
        Self {
            session,
            cursor: rules
                .cell(rules.rows() / 2, rules.cols() / 2)
                .expect("the centre cell is on the board"),
            message: String::new(),
            shows_values: false,
            has_quit: false,
            values: None,
            active_search: None,
        }
    }

    pub fn is_searching(&self) -> bool {
        self.active_search.is_some()
    }

    pub fn get_visible_analysis(&self) -> Option<&Analysis> {
        self.values.as_ref().filter(|values| self.shows_values && !values.moves.is_empty())
    }

    /// Moves the cursor by `row_offset` and `column_offset`, unless it would leave the board.
    pub fn move_cursor(&mut self, row_offset: isize, column_offset: isize) {
        let rules = self.session.position().rules();
        if let Some((row, col)) = rules.row_col(self.cursor)
            && let Some(cell) = rules.cell(
                row.saturating_add_signed(row_offset),
                col.saturating_add_signed(column_offset),
            )
        {
            self.cursor = cell;
        }
    }

    pub fn execute_command(&mut self, command: UserCommand) {
        match command {
            UserCommand::Move(_) | UserCommand::Hint if self.session.is_computer_turn() => {}
            UserCommand::Move(cell) => {
                self.cursor = cell;
                match self.session.play(cell) {
                    Ok(()) => self.reset_position_state(),
                    Err(error) => self.message = format!("{error}."),
                }
            }
            UserCommand::Hint => {
                let stop = Stop::new();
                let search_move = self.session.create_move_search(Level::Perfect, stop.clone());
                self.start_search(stop, || SearchResult::Hint(search_move()));
            }
            UserCommand::Undo => {
                if self.session.undo() {
                    self.reset_position_state();
                }
            }
            UserCommand::Values => self.shows_values = !self.shows_values,
            UserCommand::New => {
                self.session.restart();
                self.reset_position_state();
            }
            UserCommand::Quit => self.has_quit = true,
        }
    }

    fn reset_position_state(&mut self) {
        self.active_search = None;
        self.values = None;
        self.message.clear();
    }

    /// Applies the result of a finished search, and starts the next search if one is needed.
    pub fn update_search(&mut self) {
        self.receive_result(Duration::ZERO);
        if !self.is_searching() && self.session.is_computer_turn() {
            let stop = Stop::new();
            let search_move = self.session.create_move_search(self.session.level, stop.clone());
            self.start_search(stop, || SearchResult::ComputerMove(search_move()));
        }
        if !self.is_searching() && self.shows_values && self.values.is_none() {
            let stop = Stop::new();
            let analyse = self.session.create_analysis_search(stop.clone());
            self.start_search(stop, || SearchResult::Values(analyse()));
        }
    }

    fn start_search(&mut self, stop: Stop, search: impl FnOnce() -> SearchResult + Send + 'static) {
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || sender.send(search()).ok());
        self.active_search = Some(BackgroundSearch { stop, receiver });
        self.receive_result(SYNCHRONOUS_TIMEOUT);
    }

    fn receive_result(&mut self, timeout: Duration) {
        let Some(active_search) = &self.active_search else { return };
        match active_search.receiver.recv_timeout(timeout) {
            Err(RecvTimeoutError::Timeout) => return,
            // The search thread has panicked, and the panic hook has printed its message.
            Err(RecvTimeoutError::Disconnected) => self.has_quit = true,
            Ok(SearchResult::ComputerMove(Some(choice))) => {
                let side = self.session.position().turn();
                self.message =
                    format!("{side} played {}.", format_choice(&choice, self.session.position()));
                self.session.play(choice.cell).expect("the computer's move is legal");
            }
            Ok(SearchResult::Hint(Some(choice))) => {
                self.message =
                    format!("Hint: {}.", format_choice(&choice, self.session.position()));
                self.cursor = choice.cell;
            }
            Ok(SearchResult::Values(analysis)) => self.values = Some(analysis),
            Ok(SearchResult::ComputerMove(None) | SearchResult::Hint(None)) => {}
        }
        self.active_search = None;
    }
}
