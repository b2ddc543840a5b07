//! Weka's ARFF format, dense or sparse, and the KEEL variant of it.

use noughts_engine::Notation;
use noughts_rows::delimited::Delimited;
use noughts_rows::delimiter::Delimiter;
use noughts_rows::line_buffer::{Line, LineBuffer};
use noughts_rows::table::Row;

pub struct Arff {
    attributes: Vec<Attribute>,
    /// The line number of `@data`.
    data_line: usize,
    dense_reader: Delimited,
}

struct Attribute {
    name: String,
    /// Empty unless the attribute is nominal.
    values: Vec<String>,
}

impl Arff {
    /// Parses the ARFF header in `line_buffer`. Returns `None` if there is no `@data` line.
    pub fn parse_header(line_buffer: &LineBuffer, notation: Notation) -> Option<Self> {
        let mut attributes = Vec::new();
        for Line { number, text } in line_buffer.buffered_lines() {
            let (keyword, declaration) =
                text.trim().split_once([' ', '\t']).unwrap_or((text.trim(), ""));
            if keyword.eq_ignore_ascii_case("@attribute") {
                attributes.push(Attribute::parse(declaration.trim()));
            } else if keyword.eq_ignore_ascii_case("@data") {
                let first_row = line_buffer.buffered_lines().iter().find(|line| {
                    line.number > *number
                        && !line.text.trim().is_empty()
                        && !line.text.starts_with('%')
                });
                let delimiter = match first_row {
                    Some(line) if !line.text.contains(',') && line.text.contains('\t') => {
                        Delimiter::Byte(b'\t')
                    }
                    Some(line) if !line.text.contains(',') && attributes.len() > 1 => {
                        Delimiter::Spaces
                    }
                    _ => Delimiter::Byte(b','),
                };
                let dense_reader = Delimited::new(delimiter, notation);
                return Some(Self { attributes, data_line: *number, dense_reader });
            }
        }
        None
    }

    pub fn get_attribute_names(&self) -> Vec<String> {
        self.attributes.iter().map(|attribute| attribute.name.clone()).collect()
    }

    /// Whether `?` is a missing value. It is not if the cells are declared as `{x,o}`, since `?` is
    /// then the only way to write an empty cell.
    pub fn question_mark_is_missing(&self) -> bool {
        let is_two_marks = |attribute: &&Attribute| {
            let values: Vec<String> =
                attribute.values.iter().map(|value| value.to_lowercase()).collect();
            values == ["o", "x"] || values == ["x", "o"]
        };
        self.attributes.iter().filter(is_two_marks).count() < 9
    }

    pub fn read_row(&mut self, line_buffer: &mut LineBuffer) -> Option<Row> {
        loop {
            let line = line_buffer.read_line()?;
            let text = line.text.trim();
            if line.number <= self.data_line || text.is_empty() || text.starts_with(['%', '@']) {
                continue;
            }
            if let Some(pairs) = text.strip_prefix('{') {
                return Some(self.parse_sparse_row(line.number, pairs));
            }
            let text = text.split_once(" %").map_or(text, |(values, _comment)| values).to_owned();
            let mut row = self.dense_reader.split_fields(Line { text, ..line }, line_buffer);
            let has_weight =
                row.fields.iter().last().is_some_and(|last| last.trim().starts_with('{'));
            row.fields.resize(row.fields.len() - usize::from(has_weight));
            return Some(row);
        }
    }

    /// Parses a sparse row such as `{0 x, 4 o}`. An omitted value is 0, which for a nominal
    /// attribute is its first value.
    fn parse_sparse_row(&self, line: usize, text: &str) -> Row {
        let Some((pairs, _weight)) = text.split_once('}') else {
            return Row::from_error(line, "the sparse row has no closing brace");
        };
        let get_default_value =
            |attribute: &Attribute| attribute.values.first().map_or("0", String::as_str).to_owned();
        let mut fields: Vec<String> = self.attributes.iter().map(get_default_value).collect();
        for pair in pairs.split(',').map(str::trim).filter(|pair| !pair.is_empty()) {
            let (index, value) = pair.split_once([' ', '\t']).unwrap_or(("", pair));
            match index.parse().ok().and_then(|index: usize| fields.get_mut(index)) {
                Some(field) => *field = unquote(value).into(),
                None => {
                    let pair = noughts_messages::quote_excerpt(pair);
                    return Row::from_error(
                        line,
                        format!("{pair} is not an attribute's index and a value"),
                    );
                }
            }
        }
        Row::new(line, fields)
    }
}

impl Attribute {
    fn parse(text: &str) -> Self {
        let end = match text.chars().next() {
            Some(quote @ ('\'' | '"')) => text[1..].find(quote).map(|end| end + 2),
            _ => text.find([' ', '\t', '{']),
        };
        let (name, type_text) = text.split_at(end.unwrap_or(text.len()));
        let nominal_list = type_text.trim().strip_prefix('{').and_then(|list| list.split_once('}'));
        let values = nominal_list
            .iter()
            .flat_map(|(list, _)| list.split(','))
            .map(|value| unquote(value).into());
        Self { name: unquote(name).into(), values: values.collect() }
    }
}

fn unquote(text: &str) -> &str {
    text.trim().trim_matches(['\'', '"'])
}
