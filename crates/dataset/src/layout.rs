//! The flags that override the inferred layout of a table: `--columns`, `--delimiter` and
//! `--sheet`.

use anyhow::{Context, Result, bail};
use clap::ValueEnum;
use noughts_rows::delimiter::Delimiter;

#[derive(clap::Args, Clone, Default)]
pub struct LayoutArgs {
    /// Say what a column of --input holds, by its name or its number from 1: position, moves,
    /// cells, turn, first, last, game or k. For example: cells=2-10,turn=1 or moves=1-9 or turn=none
    #[arg(long, value_name = "ROLE=COLUMN", value_delimiter = ',', requires = "input", value_parser = parse_column_override)]
    columns: Vec<(ColumnRole, String)>,

    /// What separates the columns of --input: one character, `tab`, `space` or `none`
    #[arg(long, requires = "input", value_parser = parse_delimiter)]
    pub(super) delimiter: Option<Delimiter>,

    /// The worksheet to read, if --input is an .xlsx workbook [default: the only one that holds
    /// positions]
    #[arg(long, value_name = "NAME", requires = "input", allow_hyphen_values = true)]
    pub(super) sheet: Option<String>,
}

/// A role that `--columns` can assign to a column.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum ColumnRole {
    #[value(alias = "board")]
    Position,
    Moves,
    Cells,
    Turn,
    First,
    Last,
    Game,
    K,
}

impl LayoutArgs {
    /// Returns the last `--columns` value for `role`. The value `none` means that the table has no
    /// such column.
    pub(super) fn get_column(&self, role: ColumnRole) -> Option<&str> {
        self.columns
            .iter()
            .rfind(|(assigned_role, _)| *assigned_role == role)
            .map(|(_, column)| column.as_str())
    }

    /// Returns the `--columns` values that name a single column, excluding ranges and `none`.
    pub(super) fn get_single_columns(&self) -> impl Iterator<Item = &str> {
        let is_single = |(role, column): &&(ColumnRole, String)| {
            !matches!(role, ColumnRole::Cells | ColumnRole::Moves) && column != "none"
        };
        self.columns.iter().filter(is_single).map(|(_, column)| column.as_str())
    }

    /// Returns the 1-based number of the last column in `--columns cells`, if it is given by number.
    pub(super) fn get_last_cell_column(&self) -> Option<usize> {
        self.get_column(ColumnRole::Cells)?.rsplit_once(['-', ':', '.'])?.1.parse().ok()
    }

    pub(super) fn has_column_overrides(&self) -> bool {
        !self.columns.is_empty()
    }
}

fn parse_column_override(text: &str) -> Result<(ColumnRole, String)> {
    let (role_name, column) =
        text.split_once('=').context("expected ROLE=COLUMN, such as turn=1")?;
    let Ok(role) = ColumnRole::from_str(role_name.trim(), true) else {
        bail!("the roles are position, moves, cells, turn, first, last, game and k");
    };
    Ok((role, column.trim().into()))
}

fn parse_delimiter(text: &str) -> Result<Delimiter> {
    Ok(match text {
        "none" => Delimiter::None,
        "space" | " " => Delimiter::Spaces,
        "tab" | "\\t" => Delimiter::Byte(b'\t'),
        "comma" => Delimiter::Byte(b','),
        "semicolon" => Delimiter::Byte(b';'),
        _ if text.len() == 1 && text != "\"" => Delimiter::Byte(text.as_bytes()[0]),
        _ => bail!("expected one ASCII character, or tab, space or none"),
    })
}
