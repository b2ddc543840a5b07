//! The search tables that persist between moves.

use super::history::History;
use super::parameters::SearchParameters;
use super::table::Table;
use crate::game::{Position, Rules};

#[derive(Default)]
pub struct SearchTables {
    rules: Option<Rules>,
    pub(super) table: Table,
    pub(super) history: History,
    pub parameters: SearchParameters,
}

impl SearchTables {
    /// Clears the tables if the rules have changed, and sets the table's age from `position`.
    pub(super) fn prepare(&mut self, position: &Position) {
        let rules = position.rules();
        if self.rules.replace(rules) != Some(rules) {
            (self.table, self.history) = (Table::new(), History::new(rules));
        }
        self.table.age = (rules.cell_count() - position.get_empty_cells().len()) as u32;
    }
}
