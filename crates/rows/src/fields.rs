//! The fields of one row, stored in one string, so that a row needs no allocation for each field.

use std::ops::Range;

#[derive(Clone, Default)]
pub struct Fields {
    /// Contains every field, and may contain delimiters between them.
    text: String,
    ranges: Vec<Range<usize>>,
}

impl Fields {
    /// Splits `text` at each `delimiter`, which must be ASCII. Quotes have no special meaning.
    pub fn split(text: String, delimiter: u8) -> Self {
        let delimiter_count = text.bytes().filter(|&byte| byte == delimiter).count();
        let (mut ranges, mut start) = (Vec::with_capacity(delimiter_count + 1), 0);
        for (index, byte) in text.bytes().enumerate() {
            if byte == delimiter {
                ranges.push(start..index);
                start = index + 1;
            }
        }
        ranges.push(start..text.len());
        Self { text, ranges }
    }

    pub fn len(&self) -> usize {
        self.ranges.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ranges.is_empty()
    }

    /// Returns field `index` without surrounding whitespace, or `""` if there is no such field.
    pub fn get_trimmed(&self, index: usize) -> &str {
        let field = self.get(index).unwrap_or_default();
        // Most cells are one visible character, for which `trim` is slow.
        if matches!(field.as_bytes(), [b'!'..=b'~']) { field } else { field.trim() }
    }

    pub fn get(&self, index: usize) -> Option<&str> {
        self.text.get(self.ranges.get(index)?.clone())
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.ranges.iter().map(|range| &self.text[range.clone()])
    }

    pub fn to_vec(&self) -> Vec<String> {
        self.iter().map(String::from).collect()
    }

    pub fn push(&mut self, field: &str) {
        self.ranges.push(self.text.len()..self.text.len() + field.len());
        self.text.push_str(field);
    }

    /// Removes the last fields, or appends empty ones, so that there are `field_count`.
    pub fn resize(&mut self, field_count: usize) {
        self.ranges.resize(field_count, 0..0);
    }

    /// Returns `false` if no field contains `byte`, faster than a search of each field.
    pub fn may_contain(&self, byte: u8) -> bool {
        self.text.as_bytes().contains(&byte)
    }
}

impl From<Vec<String>> for Fields {
    fn from(mut strings: Vec<String>) -> Self {
        if let [text] = &mut strings[..] {
            let ranges = std::iter::once(0..text.len()).collect();
            return Self { text: std::mem::take(text), ranges };
        }
        let text = String::with_capacity(strings.iter().map(String::len).sum());
        let mut fields = Self { text, ranges: Vec::with_capacity(strings.len()) };
        strings.iter().for_each(|field| fields.push(field));
        fields
    }
}

impl PartialEq for Fields {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}
