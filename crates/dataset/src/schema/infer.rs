//! Infers a table's schema: first the board columns, then the game, then the turn.

use super::board::Board;
use super::cell_headers;
use super::finder::BoardFinder;
use super::game::GameColumns;
use super::moves;
use super::overrides;
use super::roles::{Role, could_be_k, infer_role};
use super::row_parser::Schema;
use super::turn::TurnColumn;
use crate::layout::{ColumnRole, LayoutArgs};
use anyhow::{Result, bail, ensure};
use noughts_engine::{Error, Position, Record, Rules};
use noughts_rows::options::InputOptions;
use noughts_rows::table::{Row, Table, split_tokens};

pub enum InferenceError {
    /// No column holds a board, so the delimiter may be wrong.
    NoBoard,
    /// The table has boards, but its schema is ambiguous or inconsistent.
    Rejected(anyhow::Error),
}

impl From<anyhow::Error> for InferenceError {
    fn from(error: anyhow::Error) -> Self {
        Self::Rejected(error)
    }
}

/// Whether `names` includes a recognised column name, which distinguishes a header from a title.
pub fn has_known_names(names: &[String]) -> bool {
    names.iter().any(|name| infer_role(name) != Role::Unknown)
        || !cell_headers::find_cell_columns(names).is_empty()
        || moves::find_numbered_names(names).is_some()
}

/// Infers the schema of a table whose only column holds a position or a game.
pub fn infer_single_column_schema(table: &Table, options: &InputOptions) -> Result<Schema> {
    let mut game = GameColumns::default();
    let is_game = |field: &str| Rules::read(field.split(" #").next().unwrap_or(field)).is_ok();
    let role = infer_role(&table.names[0]);
    let board = if role == Role::Moves {
        Board::from_move_strings(0, table)?
    } else if table.matches_majority(0, is_game) {
        if role != Role::Game {
            check_games_are_not_moves(table)?;
        }
        game.add_column(0, Role::Game, table);
        Board::Empty
    } else {
        Board::Text(vec![0])
    };
    let schema = Schema::new(board, game, table, options);
    check_moves_have_one_game(&schema, table, options)?;
    Ok(schema)
}

/// Rejects rows such as `5,1,9` if all could be moves as digits, and one as a game has a k that
/// exceeds its board.
fn check_games_are_not_moves(table: &Table) -> Result<()> {
    let could_be_moves =
        table.iter_values(0).all(|field| moves::is_digit_sequence(&split_tokens(field)));
    let mut games = table.iter_values(0).filter_map(|field| Rules::read(field).ok());
    if could_be_moves
        && let Some(rules) = games.find(|rules| rules.k() > rules.cols().max(rules.rows()))
    {
        bail!(
            "the rows could be moves as digits, or games such as {rules}, whose k exceeds the board: say which with --columns moves=1-9 or --delimiter none --columns game=1"
        );
    }
    Ok(())
}

/// Infers the schema of `table`. `layout` holds the user's overrides.
pub fn infer_schema(
    table: &Table,
    options: &InputOptions,
    layout: &LayoutArgs,
) -> Result<Schema, InferenceError> {
    let move_columns = moves::find_named_columns(table, options).unwrap_or_default();
    let mut named_cells = cell_headers::find_cell_columns(&table.names);
    named_cells.retain(|cells| !cells.columns.iter().any(|column| move_columns.contains(column)));
    let mut roles = overrides::assign_roles(table, layout, &named_cells)?;
    move_columns.iter().for_each(|&column| roles[column] = Role::Moves);
    let game = GameColumns::from_header(table, &roles);
    let finder = BoardFinder { table, options, roles: &roles, game: &game };
    let board = match overrides::get_board_override(table, options, layout)? {
        Some(board) => board,
        None => finder.find_board(&named_cells, move_columns)?.ok_or(InferenceError::NoBoard)?,
    };
    let mut schema = Schema::new(board, game, table, options);
    if layout.get_column(ColumnRole::Game).is_none() {
        let (columns, records) =
            (find_unassigned_columns(&schema, &roles), parse_sample_rows(&schema, table));
        schema.game.add_unnamed_columns(table, &columns, &collect_positions(&records));
    }
    check_moves_have_one_game(&schema, table, options)?;
    if layout.get_column(ColumnRole::K).is_none() && options.game.is_none() {
        check_no_column_could_be_k(&schema, table)?;
    }
    schema.turn_columns = infer_turn_columns(&schema, &roles, table, options, layout)?;
    Ok(schema)
}

fn infer_turn_columns(
    schema: &Schema,
    roles: &[Role],
    table: &Table,
    options: &InputOptions,
    layout: &LayoutArgs,
) -> Result<Vec<TurnColumn>> {
    // A move list does not show which side began, so only boards can validate a turn column.
    let mut boards = parse_sample_rows(schema, table);
    boards.retain(|(_, record)| record.moves().is_empty());
    let (samples, board_columns) =
        (collect_positions(&boards), schema.board.get_columns().to_vec());
    let mut turn_columns = Vec::new();
    for (column, &role) in roles.iter().enumerate() {
        if let Role::Turn(side_kind) = role
            && !board_columns.contains(&column)
        {
            turn_columns.extend(TurnColumn::from_named_column(
                column, side_kind, table, &samples, options,
            )?);
        }
    }
    if turn_columns.is_empty() && !overrides::has_turn_override(layout) {
        for column in find_unassigned_columns(schema, roles) {
            turn_columns.extend(TurnColumn::from_unnamed_column(column, table, &samples, options)?);
        }
    }
    Ok(turn_columns)
}

fn find_unassigned_columns(schema: &Schema, roles: &[Role]) -> Vec<usize> {
    let used_columns: Vec<usize> = schema.iter_used_columns().collect();
    (0..roles.len())
        .filter(|column| roles[*column] == Role::Unknown && !used_columns.contains(column))
        .collect()
}

fn parse_sample_rows<'a>(schema: &Schema, table: &'a Table) -> Vec<(&'a Row, Record)> {
    table.rows.iter().filter_map(|row| Some((row, schema.parse_row(row).ok()?))).collect()
}

fn collect_positions<'a>(records: &'a [(&'a Row, Record)]) -> Vec<(&'a Row, &'a Position)> {
    records.iter().map(|(row, record)| (*row, record.position())).collect()
}

/// Rejects a column such as `target` as ambiguous if all its values are valid for k and one differs
/// from the default k. Rows whose game columns specify k are not tested.
fn check_no_column_could_be_k(schema: &Schema, table: &Table) -> Result<()> {
    let uses_default_k =
        |row: &Row| schema.game.read(row, false).is_ok_and(|game_fields| game_fields.k.is_none());
    for column in (0..table.column_count()).filter(|&column| could_be_k(&table.names[column])) {
        let (mut is_always_valid_k, mut differs_from_default) = (true, false);
        let records = parse_sample_rows(schema, table).into_iter();
        for (row, record) in records.filter(|(row, _)| uses_default_k(row)) {
            let (rules, k) =
                (record.position().rules(), row.get_field(column).parse().unwrap_or(0));
            is_always_valid_k &= (3..=rules.cols().max(rules.rows())).contains(&k);
            differs_from_default |= k != rules.k();
        }
        ensure!(
            !(is_always_valid_k && differs_from_default),
            "{} could be how many in a row win, or a label: say which with --columns k={} or --columns k=none",
            table.format_label(column),
            column + 1
        );
    }
    Ok(())
}

/// Requires `--game` if most move lists need it: a gomoku opening that happens to fit on 3×3 must
/// not be parsed as tic-tac-toe.
fn check_moves_have_one_game(schema: &Schema, table: &Table, options: &InputOptions) -> Result<()> {
    let Some(column) =
        schema.get_position_column().filter(|_| schema.game.get_columns().next().is_none())
    else {
        return Ok(());
    };
    let notation = options.to_notation();
    let needs_game = |field: &str| notation.read_record(field) == Err(Error::MissingBoardSize);
    ensure!(
        !table.matches_majority(column, needs_game),
        "these are moves, and nothing says how large the board is: name the game, as in --game gomoku"
    );
    Ok(())
}
