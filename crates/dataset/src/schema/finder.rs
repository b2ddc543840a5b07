//! Finds the board columns. The priority is: a named position, cells, an unnamed position, moves,
//! and last a game with no board.

use super::board::{Board, is_position_like};
use super::cell_headers::CellColumns;
use super::game::GameColumns;
use super::roles::{Role, split_words};
use super::windows;
use anyhow::{Result, anyhow};
use noughts_rows::options::InputOptions;
use noughts_rows::table::{Row, Table, count_frequencies};

/// The inputs of the search for the board columns.
pub struct BoardFinder<'a> {
    pub table: &'a Table,
    pub options: &'a InputOptions,
    pub roles: &'a [Role],
    pub game: &'a GameColumns,
}

impl BoardFinder<'_> {
    fn find_columns_with_roles(&self, expected_roles: &[Role]) -> Vec<usize> {
        let used_columns: Vec<usize> = self.game.get_columns().collect();
        (0..self.roles.len())
            .filter(|column| {
                expected_roles.contains(&self.roles[*column]) && !used_columns.contains(column)
            })
            .collect()
    }

    /// Returns the board columns, or `None` if there are none. `move_columns` are those that the
    /// header names as successive moves, and may be empty. Fails if the choice is ambiguous.
    pub fn find_board(
        &self,
        named_cells: &[CellColumns],
        move_columns: Vec<usize>,
    ) -> Result<Option<Board>> {
        let Self { table, options, .. } = *self;
        let is_position_column = |column: &usize| {
            table.matches_majority(*column, |field| is_position_like(field, options))
        };
        let named_columns = self.find_columns_with_roles(&[Role::Position]);
        let valid_columns: Vec<usize> =
            named_columns.iter().copied().filter(is_position_column).collect();
        if !valid_columns.is_empty() {
            return self.merge_position_columns(valid_columns).map(Some);
        }
        let unassigned_columns = self.find_columns_with_roles(&[Role::Unknown]);
        let cells = windows::find_cells(
            table,
            options,
            named_cells,
            &unassigned_columns,
            self.get_board_size(),
        );
        let mut unnamed_columns: Vec<usize> = self
            .find_columns_with_roles(&[Role::Unknown, Role::Game])
            .into_iter()
            .filter(is_position_column)
            .collect();
        // If there is also a board, a column of move lists is its history or its best moves.
        let is_move_column = |column: &usize| {
            table.matches_majority(*column, |field| {
                field.contains(char::is_numeric)
                    && field.contains(|character: char| {
                        character.is_alphabetic() && !"xoXO".contains(character)
                    })
            })
        };
        if !matches!(cells, Ok(None)) || !unnamed_columns.iter().all(is_move_column) {
            unnamed_columns.retain(|column| !is_move_column(column));
        }
        match (cells, &unnamed_columns[..]) {
            (Ok(Some(cells)), _) if unnamed_columns.is_empty() || !named_cells.is_empty() => {
                return Ok(Some(Board::Cells(cells)));
            }
            (Err(error), []) => return Err(error),
            (_, [_, ..]) => return self.merge_position_columns(unnamed_columns).map(Some),
            _ => {}
        }
        if let Some(&column) = named_columns.first() {
            return Ok(Some(Board::Text(vec![column])));
        }
        if !move_columns.is_empty() {
            return Board::from_ordered_moves(move_columns, table).map(Some);
        }
        if let Some(board) =
            Board::find_move_columns(table, |column| self.roles[column] == Role::Moves)
        {
            return Ok(Some(board));
        }
        let move_role_columns = self.find_columns_with_roles(&[Role::Moves]);
        let move_list_columns: Vec<usize> =
            move_role_columns.iter().copied().filter(is_position_column).collect();
        if move_list_columns.len() > 1 {
            return self.merge_position_columns(move_list_columns).map(Some);
        }
        let is_list = |field: &str| field.len() > 2 || field.contains(char::is_alphabetic);
        if let Some(&column) = move_list_columns.first().or(move_role_columns.first())
            && table.iter_values(column).any(is_list)
        {
            return Board::from_move_strings(column, table).map(Some);
        }
        Ok(self.has_only_games(named_cells).then_some(Board::Empty))
    }

    /// Returns the board size as (columns, rows), from the first row that specifies it or from
    /// `--game`.
    fn get_board_size(&self) -> Option<(usize, usize)> {
        let game_fields =
            self.table.iter_complete_rows().find_map(|row| self.game.read(row, true).ok()?.size());
        game_fields.or(self.options.game.map(|game| (game.cols(), game.rows())))
    }

    /// Combines `columns` into one position column. Fails if a row has different positions in two
    /// of them.
    fn merge_position_columns(&self, columns: Vec<usize>) -> Result<Board> {
        for row in self.table.iter_complete_rows() {
            let mut non_empty_columns =
                columns.iter().copied().filter(|&column| !row.get_field(column).is_empty());
            let Some(first_column) = non_empty_columns.next() else { continue };
            let notation = self.options.to_notation();
            let parse_board = |column| {
                notation.read(row.get_raw_field(column)).map(|position| position.to_string())
            };
            if let Some(other_column) = non_empty_columns
                .find(|&other_column| parse_board(other_column) != parse_board(first_column))
            {
                return Err(anyhow!(
                    "the position could be in {}, or in {}: say which with --columns position={} or --columns position={}",
                    self.table.format_label(first_column),
                    self.table.format_label(other_column),
                    first_column + 1,
                    other_column + 1
                ));
            }
        }
        Ok(Board::Text(columns))
    }

    /// Whether the table lists only games. Rows that repeat a game must differ in something else,
    /// such as a board that was not recognised.
    fn has_only_games(&self, named_cells: &[CellColumns]) -> bool {
        const BOARD_WORDS: [&str; 7] =
            ["board", "state", "position", "cell", "bits", "stones", "mask"];
        let has_board_like_name = |column: usize| {
            split_words(&self.table.names[column])
                .iter()
                .any(|word| BOARD_WORDS.contains(&word.as_str()))
        };
        let get_game_key = |row: &Row| -> Vec<String> {
            let turn_columns =
                (0..self.roles.len()).filter(|&column| matches!(self.roles[column], Role::Turn(_)));
            self.game
                .get_columns()
                .chain(turn_columns)
                .map(|column| row.get_field(column).to_owned())
                .collect()
        };
        let game_keys: Vec<Vec<String>> =
            self.table.iter_complete_rows().map(get_game_key).collect();
        let unassigned_columns = self.find_columns_with_roles(&[Role::Unknown]);
        let has_only_game_columns = self.game.get_columns().count() == self.table.column_count();
        self.table.iter_complete_rows().any(|row| {
            self.game.read(row, true).is_ok_and(|game_fields| game_fields.size().is_some())
        }) && named_cells.is_empty()
            && !unassigned_columns.iter().copied().any(has_board_like_name)
            && (has_only_game_columns
                || unassigned_columns.is_empty()
                || 2 * count_frequencies(game_keys.iter()).len() > game_keys.len())
    }
}
