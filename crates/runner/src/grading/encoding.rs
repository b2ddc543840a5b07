//! Decodes file names whose encoding is not recorded.

use encoding_rs::{EUC_JP, GBK, ISO_8859_5, KOI8_U};
use noughts_io::text;
use std::ffi::OsStr;

/// The letters of CP857 (Turkish), each after the character that has its code in CP437.
const CP857_LETTERS: [(char, char); 6] =
    [('ì', 'ı'), ('ÿ', 'İ'), ('₧', 'Ş'), ('ƒ', 'ş'), ('ª', 'Ğ'), ('º', 'ğ')];

pub struct RawName<'a> {
    pub bytes: &'a [u8],
    /// A decoding that keeps different names different: for an archive, UTF-8 or else CP437.
    pub lossless: String,
    pub is_declared_utf8: bool,
}

impl<'a> RawName<'a> {
    pub fn from_file_name(name: &'a OsStr) -> Self {
        let bytes = name.as_encoded_bytes();
        let escape = |chunk: std::str::Utf8Chunk| {
            format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii())
        };
        Self { bytes, lossless: bytes.utf8_chunks().map(escape).collect(), is_declared_utf8: false }
    }

    fn is_utf8(&self) -> bool {
        str::from_utf8(self.bytes).is_ok()
    }

    /// Some GBK names, such as 郑伟, are also valid UTF-8: as two-byte characters that are part of
    /// no Latin word.
    fn may_be_legacy(&self) -> bool {
        let is_ambiguous = || {
            self.lossless.chars().all(|character| character.len_utf8() <= 2)
                && split_words(&self.lossless).all(|word| !has_ascii(word))
        };
        !self.is_utf8() || (!self.is_declared_utf8 && !self.bytes.is_ascii() && is_ambiguous())
    }
}

/// Decodes the names of one archive or directory together, since one name is too short a sample.
pub fn decode_names(names: &[RawName]) -> Vec<String> {
    let mut decoded: Vec<String> = names.iter().map(|name| name.lossless.clone()).collect();
    if names.iter().all(RawName::is_utf8) {
        return decoded;
    }
    let indices: Vec<usize> =
        (0..names.len()).filter(|&index| names[index].may_be_legacy()).collect();
    let bytes = indices.iter().map(|&index| names[index].bytes).collect::<Vec<_>>().join(&b'\n');
    let detected = decode_code_page(&bytes);
    let lines: Vec<&str> = detected.split('\n').collect();
    if is_dos_latin(&bytes, &detected) {
        if indices.iter().any(|&index| is_cp857(&decoded[index])) {
            for index in indices.into_iter().filter(|&index| !names[index].is_utf8()) {
                decoded[index] = decoded[index].chars().map(convert_to_cp857).collect();
            }
        }
    } else if lines.len() == indices.len() && !detected.contains(char::REPLACEMENT_CHARACTER) {
        for (index, line) in indices.into_iter().zip(lines) {
            decoded[index] = line.into();
        }
    }
    decoded
}

/// The detector mistakes a few GBK names for Unix encodings, which Windows never uses for names.
fn decode_code_page(bytes: &[u8]) -> String {
    let detected = text::decode_text(bytes);
    let is_unix_encoding = [EUC_JP, ISO_8859_5, KOI8_U]
        .iter()
        .any(|encoding| encoding.decode_without_bom_handling(bytes).0 == detected);
    match GBK.decode_without_bom_handling_and_without_replacement(bytes) {
        Some(gbk) if is_unix_encoding => gbk.into_owned(),
        _ => detected,
    }
}

/// Whether `bytes` are in CP437, which is the zip format's default, or in a code page like it. The
/// detector knows none of those. Shift-JIS and CP866 use the same bytes, but for whole words.
fn is_dos_latin(bytes: &[u8], detected: &str) -> bool {
    let is_dos_letter = |byte: &u8| matches!(byte, 0x80..=0xa7 | 0xe1);
    let is_non_latin = |word: &str| {
        word.chars().filter(|&character| character > '\u{36f}').count() >= 2
            && !word.starts_with(|character: char| character.is_ascii())
    };
    is_majority(bytes.iter().filter(|byte| !byte.is_ascii()).map(is_dos_letter))
        && !is_majority(split_words(detected).map(is_non_latin))
}

/// Whether text that was decoded as CP437 has a character where only a Turkish letter could be.
fn is_cp857(cp437: &str) -> bool {
    let characters: Vec<char> = cp437.chars().collect();
    cp437.contains(['₧', 'ƒ'])
        || characters
            .windows(2)
            .any(|pair| convert_to_cp857(pair[0]) != pair[0] && pair[1].is_lowercase())
}

fn convert_to_cp857(cp437: char) -> char {
    CP857_LETTERS.iter().find(|(from, _)| *from == cp437).map_or(cp437, |(_, to)| *to)
}

/// The words that have a character beyond ASCII.
fn split_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| character.is_ascii() && !character.is_ascii_alphabetic())
        .filter(|word| !word.is_ascii())
}

fn has_ascii(word: &str) -> bool {
    word.contains(|character: char| character.is_ascii())
}

fn is_majority(conditions: impl Iterator<Item = bool>) -> bool {
    conditions.map(|condition| if condition { 1 } else { -1 }).sum::<i64>() > 0
}
