//! Applies `--columns`, which takes precedence over the header.

use super::board::Board;
use super::cell_headers::{self, CellColumns};
use super::cells::Cells;
use super::roles::{Role, SideKind, infer_role};
use crate::layout::{ColumnRole, LayoutArgs};
use anyhow::{Result, anyhow};
use noughts_rows::options::InputOptions;
use noughts_rows::table::Table;

const SIDE_ROLES: [(ColumnRole, SideKind); 3] = [
    (ColumnRole::Turn, SideKind::Next),
    (ColumnRole::First, SideKind::First),
    (ColumnRole::Last, SideKind::Last),
];

pub fn has_turn_override(layout: &LayoutArgs) -> bool {
    SIDE_ROLES.iter().any(|&(column_role, _)| layout.get_column(column_role).is_some())
}

/// Returns the role of each column: inferred from its name, and then overridden by `--columns`.
pub fn assign_roles(
    table: &Table,
    layout: &LayoutArgs,
    named_cells: &[CellColumns],
) -> Result<Vec<Role>> {
    let mut roles: Vec<Role> = table.names.iter().map(|name| infer_role(name)).collect();
    for (column, name) in table.names.iter().enumerate() {
        // Of two columns with the same name, the later one is this program's output from an earlier
        // run.
        let is_repeated = !name.is_empty() && table.names[column + 1..].contains(name);
        let is_index = name.is_empty() && column == 0 && table.has_header();
        if is_repeated && roles[column] != Role::Unknown || is_index {
            roles[column] = Role::Label;
        } else if named_cells.iter().any(|cells| cells.columns.contains(&column)) {
            roles[column] = Role::Unknown;
        }
    }
    let side_roles =
        SIDE_ROLES.map(|(column_role, side_kind)| (column_role, Role::Turn(side_kind)));
    let role_pairs =
        side_roles.into_iter().chain([(ColumnRole::Game, Role::Game), (ColumnRole::K, Role::K)]);
    let assignments: Vec<(Role, &str)> = role_pairs
        .filter_map(|(column_role, role)| Some((role, layout.get_column(column_role)?)))
        .collect();
    for &(assigned_role, _) in &assignments {
        let is_replaced = |role: Role| match assigned_role {
            Role::Turn(_) => matches!(role, Role::Turn(_)),
            Role::Game => matches!(role, Role::Game | Role::Size | Role::Cols | Role::Rows),
            _ => role == assigned_role,
        };
        roles.iter_mut().filter(|role| is_replaced(**role)).for_each(|role| *role = Role::Label);
    }
    for (role, column) in assignments.into_iter().filter(|(_, column)| *column != "none") {
        roles[table.find_column(column)?] = role;
    }
    Ok(roles)
}

/// Returns the board columns that `--columns` selects, or `None` if it selects none.
pub fn get_board_override(
    table: &Table,
    options: &InputOptions,
    layout: &LayoutArgs,
) -> Result<Option<Board>> {
    if let Some(range) = layout.get_column(ColumnRole::Cells) {
        let (first_column, last_column) = find_range(range, |name| table.find_column(name).ok()).ok_or_else(|| {
            anyhow!(
                "--columns cells takes the first and the last of the {} columns, as in cells=1-9",
                table.column_count()
            )
        })?;
        let columns: Vec<usize> = (first_column..=last_column).collect();
        let has_same_columns = |header_cells: &CellColumns| {
            header_cells.columns.len() == columns.len()
                && columns.iter().all(|column| header_cells.columns.contains(column))
        };
        let header_cells =
            cell_headers::find_cell_columns(&table.names).into_iter().find(has_same_columns);
        let cell_columns = header_cells.unwrap_or_else(|| CellColumns::from_reading_order(columns));
        return Ok(Some(Board::Cells(Cells::new(cell_columns, table, options))));
    }
    Ok(match (layout.get_column(ColumnRole::Position), layout.get_column(ColumnRole::Moves)) {
        (Some("none"), None) => Some(Board::Empty),
        (Some(column), None) => Some(Board::Text(vec![table.find_column(column)?])),
        (_, Some(columns)) => Some(find_moves(columns, table)?),
        (None, None) => None,
    })
}

/// Resolves `columns`, which is one column of move strings or a range with one move per column.
fn find_moves(columns: &str, table: &Table) -> Result<Board> {
    // Games differ in length, so the range may end past the table's usual width.
    let find_column = |name: &str| {
        let is_column_number = name.parse::<usize>().is_ok_and(|number| number > 0);
        table.find_column(name).ok().or_else(|| is_column_number.then(|| table.column_count() - 1))
    };
    match (table.find_column(columns), find_range(columns, find_column)) {
        (Err(_), Some((first_column, last_column))) => {
            Board::from_ordered_moves((first_column..=last_column).collect(), table)
        }
        (column, _) => Board::from_move_strings(column?, table),
    }
}

/// Returns the indices of the first and the last column of `range`, such as `2-10`.
fn find_range(range: &str, find_column: impl Fn(&str) -> Option<usize>) -> Option<(usize, usize)> {
    // A column name may itself contain a dash, so every separator is tried.
    let separators = range.match_indices("..").chain(range.match_indices(['-', ':']));
    let mut candidate_ranges = separators.filter_map(|(index, separator)| {
        Some((find_column(&range[..index])?, find_column(&range[index + separator.len()..])?))
    });
    candidate_ranges.find(|(first_column, last_column)| first_column < last_column)
}
