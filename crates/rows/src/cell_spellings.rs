//! A fast path for rows of cells that all use the table's usual spellings.

use crate::options::InputOptions;
use crate::table::{Row, Table};
use noughts_engine::{Position, Rules, Side};

/// The number of rows that are searched for the spellings of the marks.
const SAMPLE_ROW_COUNT: usize = 200;

/// One spelling each for X, O and an empty cell. It rejects no row: another parser must read any
/// row that it does not.
#[derive(Clone)]
pub struct CellSpellings {
    columns: Vec<usize>,
    spellings: [(String, Option<Side>); 3],
    rules: Rules,
}

impl CellSpellings {
    /// Finds the marks' spellings in `columns` of `table`. Returns `None` unless `parse_row`, the
    /// general parser, reads them and `blank` in the same way, with X moving first.
    pub fn infer(
        columns: &[usize],
        blank: &str,
        table: &Table,
        options: &InputOptions,
        parse_row: &dyn Fn(&Row) -> Option<Position>,
    ) -> Option<Self> {
        let find_spelling = |side: Side| {
            let rows = table.rows.iter().take(SAMPLE_ROW_COUNT);
            let mut fields = rows.flat_map(|row| columns.iter().map(|&index| row.get_field(index)));
            fields.find(|field| options.parse_mark(field) == Some(side))
        };
        let (x, o) = (find_spelling(Side::X)?, find_spelling(Side::O)?);
        let mut fields = vec![blank.to_owned(); table.column_count()];
        *fields.get_mut(*columns.first()?)? = x.into();
        *fields.get_mut(*columns.get(1)?)? = o.into();
        let probe_row = Row::new(0, fields);
        let expected = parse_row(&probe_row)?;
        let spellings = [(blank, None), (x, Some(Side::X)), (o, Some(Side::O))]
            .map(|(spelling, mark)| (spelling.to_owned(), mark));
        let candidate = Self { columns: columns.to_vec(), spellings, rules: expected.rules() };
        let is_confirmed = expected.outcome().is_none() && candidate.read(&probe_row)? == expected;
        is_confirmed.then_some(candidate)
    }

    /// Returns the position of `row`, or `None` if it has another spelling or is illegal.
    pub fn read(&self, row: &Row) -> Option<Position> {
        let mut marks = Vec::with_capacity(self.columns.len());
        for &column in &self.columns {
            let field = row.get_field(column);
            // A call to `memcmp` would cost more than the comparison of so few bytes.
            let is_match = |(spelling, _): &&(String, _)| spelling.bytes().eq(field.bytes());
            marks.push(self.spellings.iter().find(is_match)?.1);
        }
        Position::from_marks(self.rules, &marks, None).ok()
    }
}
