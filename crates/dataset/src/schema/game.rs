//! Columns that specify the game of each row.

use super::roles::Role;
use crate::hints::add_flag_hint;
use anyhow::{Context, Result, anyhow, bail, ensure};
use noughts_engine::{Error, Position, Rules, Variant};
use noughts_messages::quote_excerpt;
use noughts_rows::options::parse_integer;
use noughts_rows::table::{Row, Table};

#[derive(Clone)]
struct GameColumn {
    column: usize,
    role: Role,
    label: String,
}

#[derive(Clone, Default)]
pub struct GameColumns {
    columns: Vec<GameColumn>,
    /// Whether width and height may be swapped: conventions differ on which is the m of m,n,k.
    pub may_be_transposed: bool,
}

/// The game parameters that one row's fields specify.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct GameFields {
    cols: Option<usize>,
    rows: Option<usize>,
    pub k: Option<usize>,
}

impl GameFields {
    pub fn size(self) -> Option<(usize, usize)> {
        self.cols.zip(self.rows)
    }

    /// Fails if only the width or only the height is specified, and `rules` has a different one.
    #[inline]
    pub fn check_partial_size(self, rules: Rules) -> Result<()> {
        let is_partial = self.size().is_none();
        let has_mismatch = self.cols.is_some_and(|cols| cols != rules.cols())
            || self.rows.is_some_and(|rows| rows != rules.rows());
        ensure!(
            !(is_partial && has_mismatch),
            "the board is {}×{}, which is not the row's size",
            rules.cols(),
            rules.rows()
        );
        Ok(())
    }
}

impl GameColumns {
    /// Selects the columns whose role is a game parameter, except those that hold serial numbers.
    pub fn from_header(table: &Table, roles: &[Role]) -> Self {
        let mut game_columns = Self::default();
        for (column, &role) in roles.iter().enumerate() {
            let is_used = match role {
                Role::Game => !table.matches_majority(column, is_serial),
                Role::K | Role::Size | Role::Cols | Role::Rows => true,
                _ => false,
            };
            if is_used {
                game_columns.add_column(column, role, table);
            }
        }
        let find_unassigned_column = |name: &str| {
            (0..roles.len()).find(|&index| {
                roles[index] == Role::Unknown && table.names[index].eq_ignore_ascii_case(name)
            })
        };
        if let (Some(m), Some(n)) = (find_unassigned_column("m"), find_unassigned_column("n")) {
            game_columns.add_column(m, Role::Cols, table);
            game_columns.add_column(n, Role::Rows, table);
            game_columns.may_be_transposed = true;
        }
        game_columns
    }

    /// Adds from `unassigned_columns` one column of games, or three of width, height and k, if the
    /// values match the boards in `samples`.
    pub fn add_unnamed_columns(
        &mut self,
        table: &Table,
        unassigned_columns: &[usize],
        samples: &[(&Row, &Position)],
    ) {
        let get_size = |position: &Position| [position.rules().cols(), position.rules().rows()];
        for &column in unassigned_columns {
            let is_game = |(row, position): &(&Row, &Position)| {
                let field = row.get_field(column);
                !field.starts_with('[')
                    && Rules::read(field)
                        .is_ok_and(|game| [game.cols(), game.rows()] == get_size(position))
            };
            let is_dimension_triple = |(row, position): &(&Row, &Position)| {
                let [cols, rows, k] =
                    [0, 1, 2].map(|offset| row.get_field(column + offset).parse().ok());
                [cols, rows] == get_size(position).map(Some) && k.is_some()
            };
            if samples.is_empty() || !self.columns.is_empty() {
                return;
            } else if 2 * samples.iter().filter(|sample| is_game(sample)).count() >= samples.len() {
                self.add_column(column, Role::Game, table);
            } else if unassigned_columns.contains(&(column + 2))
                && samples.iter().all(is_dimension_triple)
            {
                for (offset, role) in [Role::Cols, Role::Rows, Role::K].into_iter().enumerate() {
                    self.add_column(column + offset, role, table);
                }
            }
        }
    }

    pub fn add_column(&mut self, column: usize, role: Role, table: &Table) {
        self.columns.push(GameColumn { column, role, label: table.format_label(column) });
    }

    pub fn get_columns(&self) -> impl Iterator<Item = usize> {
        self.columns.iter().map(|game_column| game_column.column)
    }

    /// Parses the game parameters of `row`. With `has_game_flag` (`--game`), an unsupported variant
    /// is ignored, as it is in a record. Fails if a field is invalid or two fields conflict.
    pub fn read(&self, row: &Row, has_game_flag: bool) -> Result<GameFields> {
        let mut game_fields = GameFields::default();
        for GameColumn { column, role, label } in &self.columns {
            let field = row.get_field(*column);
            if !field.is_empty() {
                let parsed = read_field(field, *role, has_game_flag)
                    .with_context(|| format!("in {label}"))?;
                for (merged_value, new_value) in [
                    (&mut game_fields.cols, parsed.cols),
                    (&mut game_fields.rows, parsed.rows),
                    (&mut game_fields.k, parsed.k),
                ] {
                    ensure!(
                        merged_value.is_none() || new_value.is_none() || *merged_value == new_value,
                        "{label} disagrees with another column on the game"
                    );
                    *merged_value = merged_value.or(new_value);
                }
            }
        }
        Ok(game_fields)
    }

    pub fn describe(&self) -> impl Iterator<Item = String> {
        self.columns.iter().map(|GameColumn { role, label, .. }| match role {
            Role::K => format!("k in {label}"),
            Role::Size => format!("the size in {label}"),
            Role::Cols => format!("the width in {label}"),
            Role::Rows => format!("the height in {label}"),
            _ => format!("the game in {label}"),
        })
    }
}

fn read_field(field: &str, role: Role, has_game_flag: bool) -> Result<GameFields> {
    let parse_size = || {
        let size = parse_integer(field).and_then(|number| usize::try_from(number).ok());
        size.ok_or_else(|| anyhow!("{} is not a whole number", quote_excerpt(field)))
    };
    let unspecified = GameFields::default();
    Ok(match (role, &parse_dimensions(field)[..]) {
        (Role::K, _) => GameFields { k: Some(parse_size()?), ..unspecified },
        (Role::Cols, _) => GameFields { cols: Some(parse_size()?), ..unspecified },
        (Role::Rows, _) => GameFields { rows: Some(parse_size()?), ..unspecified },
        (Role::Size, _) if parse_integer(field).is_some() => {
            GameFields { cols: Some(parse_size()?), rows: Some(parse_size()?), k: None }
        }
        (_, &[cols, rows]) => GameFields { cols: Some(cols), rows: Some(rows), k: None },
        _ => match (Rules::read(field), Variant::named(field)) {
            (Ok(rules), _) => GameFields {
                cols: Some(rules.cols()),
                rows: Some(rules.rows()),
                k: Some(rules.k()),
            },
            (Err(error), _) if parse_dimensions(field).len() > 1 => {
                return Err(add_flag_hint(error));
            }
            (_, None) => unspecified,
            (_, Some(_)) if has_game_flag => unspecified,
            (Err(error), Some(Variant::Named(_))) => return Err(add_flag_hint(error)),
            (_, Some(variant)) => bail!(add_flag_hint(Error::UnsupportedVariant { variant })),
        },
    })
}

/// Parses the numbers of `4x4` or `(4, 4, 3)`. The result is empty if `field` contains anything
/// else.
fn parse_dimensions(field: &str) -> Vec<usize> {
    let tokens = field
        .split(|character: char| ",xX×*;()[] ".contains(character))
        .filter(|token| !token.is_empty());
    tokens.map(|token| token.parse().ok()).collect::<Option<_>>().unwrap_or_default()
}

/// Whether `field` is a game's serial number, such as `17`, `g17` or `Game 17`.
fn is_serial(field: &str) -> bool {
    let is_game_name = parse_dimensions(field).len() > 1
        || ["connect", "gomoku", "tic", "row"]
            .iter()
            .any(|name| field.to_lowercase().contains(name))
        || field.contains(char::is_alphabetic)
            && !matches!(Variant::named(field), Some(Variant::Named(_)));
    field.contains(char::is_numeric) && !is_game_name
}
