//! The data structures in which programs store a board.

use crate::value::{escape_pointer_token, is_scalar, strip_tags};
use serde_json::{Value, json};

/// A board container, described by a `sample` and a JSON pointer to each cell. `cell_pointers` is
/// empty for a string.
#[derive(Clone, Debug)]
pub struct BoardShape {
    sample: Value,
    cell_pointers: Vec<String>,
}

impl PartialEq for BoardShape {
    fn eq(&self, other: &Self) -> bool {
        self.cell_pointers == other.cell_pointers && self.list_keys() == other.list_keys()
    }
}

impl BoardShape {
    pub fn from_sample(sample: &Value) -> Option<Self> {
        let cell_pointers = match sample {
            Value::String(text) if text.chars().count() == 9 => Vec::new(),
            _ => list_cell_pointers(sample)?,
        };
        Some(Self { sample: sample.clone(), cell_pointers })
    }

    fn from_valid_sample(sample: Value) -> Self {
        Self::from_sample(&sample).expect("the sample has nine cells")
    }

    pub fn new_flat() -> Self {
        Self::from_valid_sample(json!(vec![0; 9]))
    }

    pub fn new_nested() -> Self {
        Self::from_valid_sample(json!(vec![[0; 3]; 3]))
    }

    pub fn new_matrix() -> Self {
        Self::from_valid_sample(json!({ "array": vec![[0; 3]; 3] }))
    }

    pub fn new_string() -> Self {
        Self::from_valid_sample(json!("........."))
    }

    /// Lists a dictionary with keys 1 to 9 and a tuple (if `is_python`), a list with index 0
    /// unused, and a string.
    pub fn list_uncommon_flat_shapes(is_python: bool) -> Vec<Self> {
        let dictionary = json!({ "dict": (1..=9).map(|key| [key, 0]).collect::<Vec<_>>() });
        let python_samples =
            [dictionary, json!({ "tuple": vec![0; 9] })].into_iter().filter(|_| is_python);
        python_samples
            .chain([json!(vec![0; 10])])
            .map(Self::from_valid_sample)
            .chain([Self::new_string()])
            .collect()
    }

    pub fn is_nested(&self) -> bool {
        let count_indices = |pointer: &String| pointer.matches(char::is_numeric).count();
        self.list_keys().is_empty()
            && self.cell_pointers.first().is_some_and(|pointer| count_indices(pointer) == 2)
    }

    /// Lists a dictionary's untagged keys in cell order. Empty for other containers.
    pub fn list_keys(&self) -> Vec<Value> {
        match (self.sample["dict"].as_array(), self.sample["fields"].as_object()) {
            (Some(pairs), _) => pairs.iter().map(|pair| strip_tags(&pair[0])).collect(),
            (_, Some(fields)) => fields.keys().map(|key| json!(key)).collect(),
            _ => Vec::new(),
        }
    }

    /// Extracts the nine cells of `board`, or returns `None` if it has no supported shape.
    pub fn extract_cells(board: &Value) -> Option<Vec<Value>> {
        let Self { cell_pointers, .. } = Self::from_sample(board)?;
        match board.as_str() {
            Some(text) => Some(text.chars().map(|cell| json!(cell)).collect()),
            None => cell_pointers.iter().map(|pointer| board.pointer(pointer).cloned()).collect(),
        }
    }

    pub fn fill_cells(&self, cells: [Value; 9]) -> Value {
        if self.cell_pointers.is_empty() {
            return cells.iter().filter_map(Value::as_str).collect::<String>().into();
        }
        let mut board = self.sample.clone();
        for (pointer, cell) in self.cell_pointers.iter().zip(cells) {
            *board.pointer_mut(pointer).expect("the cell pointer was derived from the sample") =
                cell;
        }
        board
    }
}

/// Lists the items of `container`, each with its JSON pointer.
fn list_items(container: &Value) -> Option<Vec<(String, &Value)>> {
    let tag =
        ["tuple", "array", "dict", "fields"].into_iter().find(|tag| container.get(tag).is_some());
    let (prefix, content) =
        tag.map_or((String::new(), container), |tag| (format!("/{tag}"), &container[tag]));
    if let Some(fields) = content.as_object().filter(|_| tag.is_some()) {
        let build_entry =
            |(key, item): (&String, _)| (format!("{prefix}/{}", escape_pointer_token(key)), item);
        return Some(fields.iter().map(build_entry).collect());
    }
    let indexed_items = content.as_array()?.iter().enumerate();
    Some(match tag {
        Some("dict") => {
            indexed_items.map(|(index, pair)| (format!("/dict/{index}/1"), &pair[1])).collect()
        }
        _ => indexed_items.map(|(index, item)| (format!("{prefix}/{index}"), item)).collect(),
    })
}

fn list_cell_pointers(board: &Value) -> Option<Vec<String>> {
    let mut cells = list_items(board)?;
    if cells.len() == 3 {
        let rows = std::mem::take(&mut cells);
        for (pointer, row) in rows {
            let row = list_items(row).filter(|row| row.len() == 3)?;
            cells
                .extend(row.into_iter().map(|(suffix, cell)| (format!("{pointer}{suffix}"), cell)));
        }
    } else if cells.len() == 10 && board.is_array() {
        cells.remove(0);
    }
    let is_board = cells.len() == 9 && cells.iter().all(|(_, cell)| is_scalar(cell));
    is_board.then(|| cells.into_iter().map(|(pointer, _)| pointer).collect())
}

/// The representation of an empty cell.
#[derive(Clone, Debug, PartialEq)]
pub enum BlankEncoding {
    Constant(Value),
    /// The cell's index plus `first_number`.
    Numbered {
        first_number: usize,
        is_string: bool,
    },
}

impl BlankEncoding {
    pub const NUMBERED: [Self; 4] = [
        Self::Numbered { first_number: 0, is_string: false },
        Self::Numbered { first_number: 1, is_string: false },
        Self::Numbered { first_number: 1, is_string: true },
        Self::Numbered { first_number: 0, is_string: true },
    ];

    pub fn encode_at(&self, index: usize) -> Value {
        match *self {
            Self::Constant(ref blank) => blank.clone(),
            Self::Numbered { first_number, is_string: true } => {
                json!((first_number + index).to_string())
            }
            Self::Numbered { first_number, is_string: false } => json!(first_number + index),
        }
    }

    /// Infers the encoding from a `sample` that is an empty board or a position. Returns `None` for
    /// a table of moves or weights.
    pub fn from_sample(sample: &Value) -> Option<Self> {
        let cells = BoardShape::extract_cells(sample)?;
        let is_letter = |cell: &Value| ["X", "O", "x", "o"].iter().any(|letter| cell == letter);
        let is_numeric_mark = |cell: &Value| *cell == 1 || *cell == -1 || *cell == 2;
        let matches_sample = |blank: &Self| {
            let marked_indices: Vec<_> =
                (0..9).filter(|&index| cells[index] != blank.encode_at(index)).collect();
            let all_marks_satisfy = |predicate: &dyn Fn(&Value) -> bool| {
                marked_indices.iter().all(|&index| predicate(&cells[index]))
            };
            marked_indices.len() < 8
                && (all_marks_satisfy(&is_letter)
                    || *blank == Self::Constant(json!(0)) && all_marks_satisfy(&is_numeric_mark))
        };
        let constants = cells.iter().filter(|cell| !is_letter(cell)).cloned().map(Self::Constant);
        Self::NUMBERED.into_iter().chain(constants).find(matches_sample)
    }
}
