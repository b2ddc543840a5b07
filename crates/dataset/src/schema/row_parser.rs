//! The schema of a table, and the parsing of a row with it.

use super::board::Board;
use super::game::{GameColumns, GameFields};
use super::turn::TurnColumn;
use anyhow::{Result, bail, ensure};
use noughts_engine::{Notation, Record, Rules, Side};
use noughts_rows::cell_spellings::CellSpellings;
use noughts_rows::options::{InputOptions, apply_turn, count_marks};
use noughts_rows::table::{Row, Table};
use noughts_workbook::UNCALCULATED_FORMULA;

#[derive(Clone)]
pub struct Schema {
    pub(super) board: Board,
    pub(super) game: GameColumns,
    pub(super) turn_columns: Vec<TurnColumn>,
    /// The required number of fields in a row, or `None` if it may vary.
    width: Option<usize>,
    options: InputOptions,
    notation: Notation,
    cell_spellings: Option<CellSpellings>,
}

impl Schema {
    pub(super) fn new(
        board: Board,
        game: GameColumns,
        table: &Table,
        options: &InputOptions,
    ) -> Self {
        let notation = match &board {
            Board::Cells(cells) => cells.configure_notation(options.to_notation()),
            _ => options.to_notation(),
        };
        let mut schema = Self {
            board,
            game,
            turn_columns: Vec::new(),
            width: Some(table.column_count()),
            options: options.clone(),
            notation,
            cell_spellings: None,
        };
        schema.cell_spellings = schema.infer_cell_spellings(table);
        schema
    }

    fn infer_cell_spellings(&self, table: &Table) -> Option<CellSpellings> {
        let Board::Cells(cells) = &self.board else { return None };
        let parse_row = |row: &Row| {
            Some(self.read_board(row, GameFields::default(), None).ok()?.position().clone())
        };
        let (columns, blank) = (&cells.cell_columns.columns, cells.blank.as_ref()?);
        CellSpellings::infer(columns, blank, table, &self.options, &parse_row)
    }

    /// Disables the field count check, for formats whose fields have keys and cannot be misaligned.
    pub fn with_variable_width(self) -> Self {
        Self { width: None, ..self }
    }

    pub fn get_position_column(&self) -> Option<usize> {
        match &self.board {
            Board::Text(columns) => columns.first().copied(),
            _ => None,
        }
    }

    /// Whether a row that contains only delimiters is the empty board.
    pub fn accepts_empty_rows(&self) -> bool {
        matches!(&self.board, Board::Cells(cells) if cells.has_empty_blank() && Some(cells.cell_columns.columns.len()) == self.width)
    }

    pub fn has_cell_columns(&self) -> bool {
        matches!(self.board, Board::Cells(_))
    }

    /// Parses `row`. Fails if a field is missing or invalid, or if two fields conflict.
    #[inline]
    pub fn parse_row(&self, row: &Row) -> Result<Record> {
        if let Some(parse_error) = &row.parse_error {
            bail!("{parse_error}");
        }
        self.check_width(row)?;
        let is_uncalculated = |column| row.get_field(column).contains(UNCALCULATED_FORMULA);
        ensure!(
            !(row.fields.may_contain(b'[') && self.iter_used_columns().any(is_uncalculated)),
            "a formula in this row is uncalculated: open the workbook in a spreadsheet and save it, to store the results"
        );
        let game_fields = self.game.read(row, self.options.game.is_some())?;
        let mut record = self.read_board(row, game_fields, None)?;
        let position = record.position().clone();
        game_fields.check_partial_size(position.rules())?;

        let mut resolved_turn: Option<Side> = None;
        for turn_column in &self.turn_columns {
            let Some(turn) = turn_column.read_turn(row, &position, &self.options)? else {
                continue;
            };
            ensure!(
                resolved_turn.is_none_or(|side| side == turn),
                "{} disagrees with another column on who is to move",
                turn_column.get_label()
            );
            record = apply_turn(record, turn, |first_player| {
                self.read_board(row, game_fields, Some(first_player))
            })?;
            ensure!(
                record.position().turn() == turn,
                "{} makes it {turn}'s turn, but on this board {} is to move",
                turn_column.get_label(),
                turn.other()
            );
            resolved_turn = Some(turn);
        }
        match self.options.turn {
            Some(turn)
                if resolved_turn.is_none()
                    && count_marks(&position).is_multiple_of(2)
                    && position.outcome().is_none() =>
            {
                apply_turn(record, turn, |first_player| {
                    self.read_board(row, game_fields, Some(first_player))
                })
            }
            _ => Ok(record),
        }
    }

    /// Rejects a row with the wrong field count, since its cells or its turn may be misaligned. A
    /// one-field position is exempt where a misalignment would cause a parse error.
    fn check_width(&self, row: &Row) -> Result<()> {
        let Some(width) = self.width else { return Ok(()) };
        let field_count = row.fields.len();
        if field_count == width
            || matches!(self.board, Board::MoveColumns { is_open_ended: true, .. })
        {
            return Ok(());
        }
        let is_padded = field_count >= width
            && (width..field_count).all(|column| row.get_field(column).is_empty());
        let last_used_column = self.iter_used_columns().max().unwrap_or(0);
        let is_alignment_safe = matches!(self.board, Board::Text(_))
            && (last_used_column < field_count
                && (last_used_column + 1 < width || self.iter_used_columns().count() == 1));
        ensure!(
            is_padded || is_alignment_safe,
            "this row has {field_count} fields, and the others have {width}"
        );
        Ok(())
    }

    #[inline]
    fn read_board(
        &self,
        row: &Row,
        game_fields: GameFields,
        first_player: Option<Side>,
    ) -> Result<Record> {
        if game_fields == GameFields::default()
            && first_player.is_none()
            && let Some(position) = self.cell_spellings.as_ref().and_then(|cells| cells.read(row))
        {
            return Ok(Record::new(position));
        }
        self.read_board_in_any_spelling(row, game_fields, first_player)
    }

    fn read_board_in_any_spelling(
        &self,
        row: &Row,
        game_fields: GameFields,
        first_player: Option<Side>,
    ) -> Result<Record> {
        let header_size = match &self.board {
            Board::Cells(cells) => cells.cell_columns.size.filter(|_| self.options.game.is_none()),
            _ => None,
        };
        if game_fields == GameFields::default() && header_size.is_none() && first_player.is_none() {
            return self.board.read(row, &self.notation, self.options.game, self.options.first);
        }
        let flag_game = self.options.game;
        let size =
            game_fields.size().or(header_size).or(flag_game.map(|game| (game.cols(), game.rows())));
        let k = game_fields.k.or(flag_game.map(Rules::k));
        let read_with_size =
            |size| self.read_with_rules(row, size, k, first_player.or(self.options.first));
        read_with_size(size).or_else(|error| match size {
            Some((cols, rows)) if self.game.may_be_transposed => {
                read_with_size(Some((rows, cols))).map_err(|_| error)
            }
            _ => Err(error),
        })
    }

    fn read_with_rules(
        &self,
        row: &Row,
        size: Option<(usize, usize)>,
        k: Option<usize>,
        first_player: Option<Side>,
    ) -> Result<Record> {
        let mut notation = self.notation.clone();
        let mut game = None;
        if let Some((cols, rows)) = size {
            let k = k.unwrap_or(cols.min(rows).min(5));
            let rules = Rules::new(cols, rows, k)?;
            (notation, game) = (notation.rules(rules), Some(rules));
        } else if let Some(k) = k {
            notation = notation.k(k);
        }
        if let Some(first_player) = first_player {
            notation = notation.first(first_player);
        }
        self.board.read(row, &notation, game, first_player)
    }

    pub fn iter_used_columns(&self) -> impl Iterator<Item = usize> {
        let turn_columns = self.turn_columns.iter().map(|turn| turn.column);
        self.board.get_columns().iter().copied().chain(self.game.get_columns()).chain(turn_columns)
    }

    /// Returns phrases that describe the used columns and list the unused ones.
    pub fn describe(&self, table: &Table) -> Vec<String> {
        /// The maximum number of unused columns to list.
        const MAX_LISTED_COLUMN_COUNT: usize = 8;
        let mut phrases = vec![self.board.describe(table)];
        phrases.extend(self.game.describe());
        phrases.extend(self.turn_columns.iter().filter_map(TurnColumn::describe));
        let mut used_columns = self.board.get_columns().to_vec();
        used_columns.extend(self.game.get_columns());
        used_columns.extend(
            self.turn_columns
                .iter()
                .filter(|turn| turn.describe().is_some())
                .map(|turn| turn.column),
        );
        let unused_columns: Vec<usize> =
            (0..table.column_count()).filter(|column| !used_columns.contains(column)).collect();
        let mut labels: Vec<String> = unused_columns
            .iter()
            .take(MAX_LISTED_COLUMN_COUNT)
            .map(|&column| table.format_short_label(column))
            .collect();
        if unused_columns.len() > MAX_LISTED_COLUMN_COUNT {
            labels.push(format!("and {} more", unused_columns.len() - MAX_LISTED_COLUMN_COUNT));
        }
        match unused_columns.len() {
            0 => {}
            1 => phrases.push(format!("not used: column {}", labels[0])),
            _ => phrases.push(format!("not used: columns {}", labels.join(", "))),
        }
        phrases
    }
}
