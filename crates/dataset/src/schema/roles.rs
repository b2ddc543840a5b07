//! Infers a column's role from its name. Other modules validate the role against the values.

/// Which side a turn column specifies.
#[derive(Clone, Copy, PartialEq)]
pub enum SideKind {
    /// The side to move.
    Next,
    /// The side that began the game.
    First,
    /// The side that has just moved.
    Last,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Position,
    Moves,
    Turn(SideKind),
    /// A game, a size or a variant, or possibly only a game's serial number.
    Game,
    K,
    Size,
    Cols,
    Rows,
    /// An identifier or a value derived from the position. It is ignored.
    Label,
    Unknown,
}

const POSITION_NAMES: [&str; 16] = [
    "position",
    "board",
    "state",
    "boardstate",
    "gamestate",
    "currentstate",
    "currentboard",
    "fen",
    "grid",
    "cells",
    "squares",
    "pos",
    "boardstring",
    "boardstr",
    "positions",
    "boards",
];
const MOVE_LIST_NAMES: [&str; 7] =
    ["moves", "movelist", "movesequence", "movehistory", "sequence", "history", "opening"];
const GAME_NAMES: [&str; 9] =
    ["game", "games", "rules", "rule", "ruleset", "variant", "mnk", "gametype", "gamename"];
const WIN_LENGTH_PHRASES: [&str; 15] = [
    "rowlen",
    "inarow",
    "inrow",
    "towin",
    "winlen",
    "winninglen",
    "linelen",
    "runlen",
    "connect",
    "streak",
    "wincond",
    "winsize",
    "wincount",
    "winline",
    "needed",
];
/// Matched as whole words, so that `return` does not match `turn`.
const SIDE_WORDS: [&str; 11] =
    ["turn", "side", "mover", "stm", "who", "whose", "colour", "color", "active", "vez", "sıra"];
const SIDE_PHRASES: [&str; 21] = [
    "maximiz",
    "maximis",
    "minimiz",
    "minimis",
    "ismax",
    "player",
    "tomove",
    "toplay",
    "togo",
    "onmove",
    "whoseturn",
    "nextturn",
    "jogador",
    "jugador",
    "joueur",
    "spieler",
    "amzug",
    "turno",
    "oyuncu",
    "玩家",
    "轮到",
];
const LABEL_WORDS: [&str; 27] = [
    "id", "index", "idx", "unnamed", "name", "note", "notes", "comment", "class", "label",
    "target", "result", "winner", "winning", "wins", "won", "outcome", "value", "score", "reward",
    "eval", "best", "action", "plies", "depth", "distance", "error",
];

/// Splits `name` into lower-case words: `toMove`, `to_move` and `To move` give `to` and `move`, and
/// `r0c1` gives `r`, `0`, `character` and `1`.
pub fn split_words(name: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut previous_character = ' ';
    for character in name.chars() {
        let starts_word = !previous_character.is_alphanumeric()
            || previous_character.is_numeric() != character.is_numeric()
            || previous_character.is_lowercase() && character.is_uppercase();
        match words.last_mut() {
            _ if !character.is_alphanumeric() => {}
            Some(word) if !starts_word => word.extend(character.to_lowercase()),
            _ => words.push(character.to_lowercase().collect()),
        }
        previous_character = character;
    }
    words
}

pub fn infer_role(name: &str) -> Role {
    let words = split_words(name);
    let joined_name = words.concat();
    let has_any_word =
        |keywords: &[&str]| words.iter().any(|word| keywords.contains(&word.as_str()));
    let is_any_name = |keywords: &[&str]| keywords.contains(&joined_name.as_str());
    // A nested key, such as `game.k`, is matched by its last component.
    let leaf_name = name.rsplit('.').next().unwrap_or(name).to_lowercase();
    let matches_name_or_leaf =
        |keywords: &[&str]| is_any_name(keywords) || keywords.contains(&leaf_name.as_str());
    let is_move_counter = has_any_word(&[
        "moves", "plies", "ply", "steps", "depth", "distance", "number", "num", "count", "no",
    ]);

    if matches_name_or_leaf(&POSITION_NAMES) {
        Role::Position
    } else if is_any_name(&MOVE_LIST_NAMES) {
        Role::Moves
    } else if matches_name_or_leaf(&GAME_NAMES) {
        Role::Game
    } else if matches_name_or_leaf(&["k"])
        || WIN_LENGTH_PHRASES.iter().any(|phrase| joined_name.contains(phrase))
            && !has_any_word(&["moves", "plies", "steps", "turns"])
        || words.len() == 2
            && has_any_word(&["k"])
            && has_any_word(&["win", "value", "game", "row", "line"])
    {
        Role::K
    } else if matches_name_or_leaf(&[
        "size",
        "boardsize",
        "gridsize",
        "dim",
        "dimension",
        "dimensions",
        "shape",
    ]) {
        Role::Size
    } else if matches_name_or_leaf(&["cols", "columns", "width", "ncols", "numcols", "boardwidth"])
    {
        Role::Cols
    } else if matches_name_or_leaf(&["rows", "height", "nrows", "numrows", "boardheight"]) {
        Role::Rows
    } else if has_any_word(&LABEL_WORDS) && !has_any_word(&["turn", "player"])
        || has_any_word(&["name", "winner", "winning", "wins", "won", "score", "value", "type"])
    {
        Role::Label
    } else if is_move_counter || has_any_word(&["1", "2", "one", "two"]) {
        Role::Unknown
    } else {
        infer_side_kind(&words).map_or(Role::Unknown, Role::Turn)
    }
}

fn infer_side_kind(words: &[String]) -> Option<SideKind> {
    let joined_name = words.concat();
    let has_any_word =
        |keywords: &[&str]| words.iter().any(|word| keywords.contains(&word.as_str()));
    let mentions_side =
        has_any_word(&SIDE_WORDS) || SIDE_PHRASES.iter().any(|name| joined_name.contains(name));
    let is_standalone = words.len() == 1
        || words.len() == 2 && has_any_word(&["x", "o"])
        || joined_name.ends_with("isnext");
    let is_mark = has_any_word(&["mark", "symbol", "piece", "token"]);
    if has_any_word(&[
        "first",
        "start",
        "starts",
        "starter",
        "starting",
        "started",
        "began",
        "firstplayer",
    ]) {
        (mentions_side || is_standalone || is_mark).then_some(SideKind::First)
    } else if has_any_word(&["last", "prev", "previous", "moved", "played", "lastplayer"]) {
        (mentions_side || is_mark || has_any_word(&["by", "just"])).then_some(SideKind::Last)
    } else {
        let is_next = has_any_word(&["next", "current"]) && (is_standalone || is_mark);
        (mentions_side || is_next).then_some(SideKind::Next)
    }
}

/// Whether a column called `name` can change a row's result, and so must not be ignored.
pub fn can_affect_result(name: &str) -> bool {
    !matches!(infer_role(name), Role::Label | Role::Unknown | Role::Moves)
}

/// Returns the role that `--columns` takes for a column called `name`, if there is one.
pub fn get_role_keyword(name: &str) -> Option<&'static str> {
    match infer_role(name) {
        Role::Position => Some("position"),
        Role::Turn(SideKind::Next) => Some("turn"),
        Role::Turn(SideKind::First) => Some("first"),
        Role::Turn(SideKind::Last) => Some("last"),
        Role::Game => Some("game"),
        Role::K => Some("k"),
        _ => None,
    }
}

/// Whether `name` means k in some tables and a label in others.
pub fn could_be_k(name: &str) -> bool {
    ["win", "target", "goal", "length", "len", "line", "run", "n"]
        .contains(&split_words(name).concat().as_str())
}
