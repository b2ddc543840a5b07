//! Operations on a pasted bot. The page runs the code, and sends all earlier replies with each
//! request, so these operations are stateless.

use super::game::GameRequest;
use super::operation::{Registry, RequestContext};
use noughts_checker::protocol::{Call, CallError, Description, ReplayBot, Reply};
use noughts_checker::report::Report;
use noughts_checker::source::Source;
use noughts_checker::workshop;
use noughts_messages::Message;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub fn register_operations(registry: &mut impl Registry) {
    registry.add_operation("sources", normalize_sources);
    registry.add_operation("check", check_program);
    registry.add_operation("bot-move", get_bot_move);
}

/// Registers the operations that only Python programs need.
pub fn register_python_operations(registry: &mut impl Registry) {
    registry.add_operation("check-game", |request, _| workshop::check_recorded_game(request));
}

#[derive(Deserialize, Serialize, TS)]
struct Sources {
    files: Vec<Source>,
}

fn normalize_sources(request: Sources, _: RequestContext<Sources>) -> Result<Sources, Message> {
    let files = request.files.iter().map(|file| Source::new(&file.name, &file.text));
    Ok(Sources { files: files.collect() })
}

/// The result, or the calls that the page must run before it repeats the request.
#[derive(Serialize, TS)]
#[serde(untagged)]
enum ResultOrCalls<T> {
    Answer(T),
    Calls { calls: Vec<Call> },
}

fn to_result_or_calls<T>(result: Result<T, CallError>) -> Result<ResultOrCalls<T>, Message> {
    match result {
        Ok(value) => Ok(ResultOrCalls::Answer(value)),
        Err(CallError::PendingCalls(calls)) => Ok(ResultOrCalls::Calls { calls }),
        Err(CallError::NoVerdict(message)) => Err(message),
    }
}

#[derive(Deserialize, TS)]
struct CheckRequest {
    description: Description,
    replies: Vec<Vec<Reply>>,
    is_game: bool,
    #[ts(optional)]
    unplayed_game: Option<workshop::UnplayedGame>,
    /// The program's unprocessed files. With them, a fix is searched for.
    #[ts(optional)]
    files: Option<Vec<Source>>,
}

fn check_program(
    request: CheckRequest,
    _: RequestContext<ResultOrCalls<Report>>,
) -> Result<ResultOrCalls<Report>, Message> {
    let CheckRequest { description, replies, is_game, unplayed_game, files } = request;
    let bot = &mut ReplayBot(&replies);
    let result = match unplayed_game {
        Some(game) => workshop::check_unplayed_game(bot, &description, game),
        None => workshop::check_pasted_program(bot, &description, is_game),
    };
    to_result_or_calls(match files {
        Some(files) => result.and_then(|report| workshop::add_fix(bot, report, &files)),
        None => result,
    })
}

#[derive(Deserialize, TS)]
struct BotMoveRequest {
    description: Description,
    replies: Vec<Vec<Reply>>,
    game: GameRequest,
}

#[derive(Serialize, TS)]
struct BotMove {
    cell: String,
}

fn get_bot_move(
    request: BotMoveRequest,
    _: RequestContext<ResultOrCalls<BotMove>>,
) -> Result<ResultOrCalls<BotMove>, Message> {
    let BotMoveRequest { description, replies, game } = request;
    let position = game.restore_position()?;
    to_result_or_calls(
        match noughts_checker::request_move(&mut ReplayBot(&replies), &description, &position) {
            Ok(Ok(cell)) => Ok(BotMove { cell: cell.to_string() }),
            Ok(Err(reason)) => {
                Err(CallError::NoVerdict(Message::new("error.bot").with("reason", reason)))
            }
            Err(error) => Err(workshop::remove_remedy(error)),
        },
    )
}
