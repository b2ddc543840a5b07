//! Executes each protocol command and produces its reply.

use super::board::{Board, ENGINE_SIDE, OPPONENT_SIDE, Point};
use super::player::{Player, Request, SearchResult};
use super::settings::{MAX_TABLE_BYTES, Settings};
use super::swap2;
use noughts_engine::{Solver, Stop};
use std::time::Instant;

/// Exceeds the number of cells on any board.
const MAX_STONE_LINE_COUNT: usize = 401;

/// The text to send, if the command has a reply, or an error message.
type Reply = Result<Option<String>, String>;

/// The commands that are followed by a list of stones and `DONE`.
#[derive(Clone, Copy, PartialEq)]
enum MultilineCommand {
    Board,
    /// Yixin-Board's `YXBOARD`, which requests no move.
    SilentBoard,
    Swap2,
    /// An unknown command, whose list is skipped because it has already had its reply.
    Unknown,
}

pub struct Session {
    settings: Settings,
    player: Player,
    board: Option<Board>,
    /// The command that awaits `DONE`, and its lines so far.
    pending_command: Option<(MultilineCommand, Vec<String>)>,
}

impl Session {
    pub fn new() -> Self {
        Self {
            settings: Settings::new(),
            player: Player::default(),
            board: None,
            pending_command: None,
        }
    }

    /// Executes an uppercase `line` and returns its reply, if any. An invalid line changes no
    /// state.
    pub fn handle_line(&mut self, line: &str, started_at: Instant, stop: &Stop) -> Option<String> {
        let request = Request { started_at, stop };
        let (command, arguments) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        if command == "INFO" {
            self.settings.set(arguments.trim());
            return None;
        }
        let reply = match self.pending_command.take() {
            Some((pending_command, lines)) if command == "DONE" => {
                self.finish_command(pending_command, &lines, request)
            }
            Some((pending_command, mut lines)) if is_continuation(pending_command, command) => {
                if lines.len() < MAX_STONE_LINE_COUNT {
                    lines.push(line.into());
                }
                self.pending_command = Some((pending_command, lines));
                Ok(None)
            }
            _ => self.execute_command(command, arguments, request),
        };
        reply.unwrap_or_else(|reason| Some(format!("ERROR {reason}")))
    }

    fn execute_command(&mut self, command: &str, arguments: &str, request: Request) -> Reply {
        match command {
            "START" => self.start_game(match parse_numbers(arguments, "START size") {
                Ok([size]) => Board::new(size, size)?,
                // Yixin-Board gives a width and a height, and then each point's row first.
                Err(_) => {
                    parse_numbers(arguments, "START size").and_then(|[y, x]| Board::new(x, y))?
                }
            }),
            "RECTSTART" => {
                let [width, height] = parse_numbers(arguments, "RECTSTART width,height")?;
                self.start_game(Board::new(width, height)?)
            }
            "RESTART" => self.start_game(self.clone_board()?.into_empty()),
            "BEGIN" | "YXNBEST" => self.search_and_play(self.clone_board()?, request),
            "TURN" => {
                let mut board = self.clone_board()?;
                board.put_stone(parse_point(arguments, "TURN x,y")?, OPPONENT_SIDE)?;
                self.search_and_play(board, request)
            }
            "TAKEBACK" => {
                let mut board = self.clone_board()?;
                board.remove_stone(parse_point(arguments, "TAKEBACK x,y")?)?;
                self.board = Some(board);
                reply_with("OK")
            }
            "BOARD" => self.begin_command(MultilineCommand::Board),
            "YXBOARD" => self.begin_command(MultilineCommand::SilentBoard),
            "SWAP2BOARD" => self.begin_command(MultilineCommand::Swap2),
            "ABOUT" => {
                reply_with(format!(r#"name="noughts", version="{}""#, env!("CARGO_PKG_VERSION")))
            }
            "YXHASHCLEAR" => {
                self.player = Player::default();
                Ok(None)
            }
            // The table's size is given as a power of two of KiB.
            "YXSHOWINFO" => reply_with(format!(
                "MESSAGE INFO MAX_THREAD_NUM {}\nMESSAGE INFO MAX_HASH_SIZE {}",
                Solver::MAX_THREADS,
                (MAX_TABLE_BYTES / 1024).ilog2()
            )),
            // Freestyle gomoku has no forbidden moves.
            "YXSHOWFORBID" => reply_with("FORBID ."),
            "YXSWAP2STEP1" => {
                let stones = (1..).zip(self.propose_opening(request)?);
                let lines: Vec<String> = stones
                    .map(|(number, Point { x, y })| format!("MESSAGE SWAP2 MOVE{number} {x} {y}"))
                    .collect();
                reply_with(lines.join("\n"))
            }
            "YXSWAP2STEP2" => self.report_colour_choice("SWAP1", request),
            "YXSWAP2STEP3" => self.report_colour_choice("SWAP2", request),
            _ => {
                self.begin_command(MultilineCommand::Unknown)?;
                reply_with(format!("UNKNOWN command {}", noughts_messages::quote_excerpt(command)))
            }
        }
    }

    fn begin_command(&mut self, pending_command: MultilineCommand) -> Reply {
        self.pending_command = Some((pending_command, Vec::new()));
        Ok(None)
    }

    fn finish_command(
        &mut self,
        pending_command: MultilineCommand,
        lines: &[String],
        request: Request,
    ) -> Reply {
        match pending_command {
            MultilineCommand::Board => self.search_and_play(self.parse_board(lines)?, request),
            MultilineCommand::SilentBoard => {
                self.board = Some(self.parse_board(lines)?);
                Ok(None)
            }
            MultilineCommand::Swap2 => self.reply_to_swap2(lines, request),
            MultilineCommand::Unknown => Ok(None),
        }
    }

    fn clone_board(&self) -> Result<Board, String> {
        self.board.clone().ok_or_else(|| "there is no board yet: send START first".into())
    }

    fn parse_board(&self, lines: &[String]) -> Result<Board, String> {
        let mut board = self.clone_board()?.into_empty();
        for line in lines {
            let [x, y, owner] = parse_numbers(line, "x,y,f between BOARD and DONE")?;
            let side = match owner {
                1 => ENGINE_SIDE,
                2 => OPPONENT_SIDE,
                _ => return Err("f must be 1 or 2: continuous games are not played".into()),
            };
            board.put_stone(Point { x, y }, side)?;
        }
        Ok(board)
    }

    fn start_game(&mut self, board: Board) -> Reply {
        self.board = Some(board);
        self.settings.reset_clock();
        reply_with("OK")
    }

    /// Searches with the full time limit of one move, and deducts the time from the game clock.
    fn search(&mut self, board: &Board, request: Request) -> Result<SearchResult, String> {
        self.settings.validate()?;
        let result = self.player.search(board, &self.settings, request, 1.0)?;
        self.settings.deduct_time(request.started_at.elapsed());
        Ok(result)
    }

    fn search_and_play(&mut self, board: Board, request: Request) -> Reply {
        let result = self.search(&board, request)?;
        self.make_move(board, result.point)
    }

    fn make_move(&mut self, mut board: Board, point: Point) -> Reply {
        board.put_stone(point, ENGINE_SIDE)?;
        self.board = Some(board);
        reply_with(point.to_string())
    }

    fn reply_to_swap2(&mut self, lines: &[String], request: Request) -> Reply {
        if lines.is_empty() {
            let stones = self.propose_opening(request)?;
            return reply_with(stones.iter().map(Point::to_string).collect::<Vec<_>>().join(" "));
        }
        if !matches!(lines.len(), 3 | 5) {
            return Err("SWAP2BOARD takes no stones, three or five".into());
        }
        let stones: Result<Vec<Point>, String> =
            lines.iter().map(|line| parse_point(line, "x,y between SWAP2BOARD and DONE")).collect();
        let board_as_white =
            swap2::build_opening_board(&self.clone_board()?.into_empty(), &stones?)?;
        let result = self.search(&board_as_white, request)?;
        if result.score < 0.0 {
            self.board = Some(board_as_white.into_swapped());
            return reply_with("SWAP");
        }
        self.make_move(board_as_white, result.point)
    }

    fn propose_opening(&mut self, request: Request) -> Result<Vec<Point>, String> {
        let empty_board = self.clone_board()?.into_empty();
        self.settings.validate()?;
        let stones = swap2::choose_opening(&empty_board, |board, budget_fraction| {
            Ok(self.player.search(board, &self.settings, request, budget_fraction)?.score)
        })?;
        self.settings.deduct_time(request.started_at.elapsed());
        self.board = Some(swap2::build_opening_board(&empty_board, &stones)?.into_swapped());
        Ok(stones)
    }

    /// Replies whether the engine takes Black. Yixin-Board has sent White's stones as the engine's.
    fn report_colour_choice(&mut self, stage: &str, request: Request) -> Reply {
        let takes_black = self.search(&self.clone_board()?, request)?.score < 0.0;
        reply_with(format!("MESSAGE SWAP2 {stage} {}", if takes_black { "YES" } else { "NO" }))
    }
}

/// Returns whether a line that starts with `token` continues `pending_command`.
fn is_continuation(pending_command: MultilineCommand, token: &str) -> bool {
    match pending_command {
        MultilineCommand::Unknown => token.starts_with(char::is_numeric),
        _ => {
            !matches!(token, "START" | "RECTSTART" | "RESTART" | "BOARD" | "YXBOARD" | "SWAP2BOARD")
        }
    }
}

fn reply_with(line: impl Into<String>) -> Reply {
    Ok(Some(line.into()))
}

fn parse_point(text: &str, expected_syntax: &str) -> Result<Point, String> {
    parse_numbers(text, expected_syntax).map(|[x, y]| Point { x, y })
}

fn parse_numbers<const N: usize>(text: &str, expected_syntax: &str) -> Result<[usize; N], String> {
    let tokens = text.split([',', ' ', '\t']).filter(|token| !token.is_empty());
    let numbers: Option<Vec<usize>> = tokens.map(|token| token.parse().ok()).collect();
    numbers
        .and_then(|numbers| numbers.try_into().ok())
        .ok_or_else(|| format!("expected {expected_syntax}"))
}
