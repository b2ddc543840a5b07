//! The original bytes of text in a legacy encoding.
//!
//! Encoding detection can be wrong, and some encodings do not round-trip. CSV output therefore
//! writes each character as the bytes that it was decoded from, which is exact whichever encoding
//! was detected.

use encoding_rs::Encoding;

/// Each non-ASCII character of some input lines with its bytes, in input order. Empty for UTF-8.
#[derive(Clone, Default)]
pub struct SourceBytes(Vec<(char, Vec<u8>)>);

impl SourceBytes {
    /// Decodes one line from `legacy_encoding` and records its bytes, unless they are valid UTF-8.
    pub fn decode_line(bytes: Vec<u8>, legacy_encoding: &'static Encoding) -> (String, Self) {
        match String::from_utf8(bytes) {
            Ok(text) => (text, Self::default()),
            Err(error) => (
                legacy_encoding.decode_without_bom_handling(error.as_bytes()).0.into_owned(),
                Self::record_characters(error.as_bytes(), legacy_encoding),
            ),
        }
    }

    fn record_characters(bytes: &[u8], encoding: &'static Encoding) -> Self {
        let mut decoder = encoding.new_decoder_without_bom_handling();
        let (mut pairs, mut pending_bytes) = (Vec::new(), Vec::new());
        let mut decoded = String::with_capacity(32);
        for (index, &byte) in bytes.iter().enumerate() {
            pending_bytes.push(byte);
            decoded.clear();
            let _ = decoder.decode_to_string(&[byte], &mut decoded, index + 1 == bytes.len());
            let mut characters = decoded.chars().peekable();
            while let Some(character) = characters.next() {
                // The ASCII byte that ends a malformed sequence is decoded as its own character.
                let next_ascii = characters.peek().filter(|next| next.is_ascii());
                let byte_count = match character.is_ascii() {
                    true => pending_bytes.len().min(1),
                    false => (pending_bytes.iter())
                        .position(|&byte| Some(&char::from(byte)) == next_ascii)
                        .unwrap_or(pending_bytes.len()),
                };
                pairs.push((character, pending_bytes.drain(..byte_count).collect()));
            }
        }
        pairs.retain(|(character, _)| !character.is_ascii());
        Self(pairs)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn append(&mut self, other: &Self) {
        self.0.extend_from_slice(&other.0);
    }

    /// Returns a function that appends successive fields of these lines to a buffer. It encodes a
    /// character that was not recorded as UTF-8.
    pub fn create_encoder(&self) -> impl FnMut(&str, &mut Vec<u8>) {
        let mut cursor = 0;
        move |field, buffer| match self.is_empty() {
            true => buffer.extend_from_slice(field.as_bytes()),
            false => self.encode_field(field, &mut cursor, buffer),
        }
    }

    /// `cursor` is the index of the recorded character that is expected next.
    fn encode_field(&self, field: &str, cursor: &mut usize, buffer: &mut Vec<u8>) {
        for character in field.chars() {
            let search_count = if character.is_ascii() { 0 } else { self.0.len() };
            let mut indices = (0..search_count).map(|offset| (*cursor + offset) % search_count);
            match indices.find(|&index| self.0[index].0 == character) {
                Some(index) => {
                    buffer.extend(&self.0[index].1);
                    *cursor = index + 1;
                }
                None => buffer.extend(character.encode_utf8(&mut [0; 4]).bytes()),
            }
        }
    }
}
