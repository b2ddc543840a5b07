//! Reads text files in any common encoding and with any line endings.

use anyhow::{Context, Result, ensure};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

/// The symbols `‘’“”•–—·×` and the no-break space, which boards use, in the Windows code pages.
/// They are not passed to the detector, which would classify a run such as `‘’` or `···` as CJK
/// text.
const BOARD_SYMBOLS: &[u8] = b"\x91\x92\x93\x94\x95\x96\x97\xb7\xd7\xa0";

/// Opens the file at `path`, or stdin for `-`. Fails if it is a directory or cannot be opened.
pub fn open_bytes(path: &Path) -> Result<Box<dyn Read + Send>> {
    if path == Path::new("-") {
        return Ok(Box::new(io::stdin()));
    }
    ensure!(!path.is_dir(), "{} is a directory, not a file", path.display());
    Ok(Box::new(
        std::fs::File::open(path).with_context(|| format!("cannot read {}", path.display()))?,
    ))
}

/// Strips a byte-order mark, and transcodes UTF-16 to UTF-8.
fn apply_bom<R: Read>(reader: R) -> impl Read + use<R> {
    DecodeReaderBytesBuilder::new().strip_bom(true).utf8_passthru(true).build(reader)
}

/// Decodes `bytes` from the encoding that chardetng detects. Valid UTF-8 is always read as UTF-8.
/// A few bytes in a legacy encoding can be misjudged, so pass all the text that shares an encoding
/// in one call, such as an archive's file names joined by newlines.
pub fn decode_text(bytes: &[u8]) -> String {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.into();
    }
    let mut detector = LegacyEncodingDetector::default();
    detector.feed_line(bytes);
    detector.guess_encoding().decode_without_bom_handling(bytes).0.into_owned()
}

/// Detects one legacy encoding from all the lines that it has been fed.
pub struct LegacyEncodingDetector(EncodingDetector);

impl Default for LegacyEncodingDetector {
    fn default() -> Self {
        Self(EncodingDetector::new(Iso2022JpDetection::Deny))
    }
}

impl LegacyEncodingDetector {
    /// Feeds `bytes` and a line ending.
    pub fn feed_line(&mut self, bytes: &[u8]) {
        for run in bytes.chunk_by(|left, right| left.is_ascii() == right.is_ascii()) {
            if !run.iter().all(|byte| BOARD_SYMBOLS.contains(byte)) {
                self.0.feed(run, false);
            }
        }
        self.0.feed(b"\n", false);
    }

    pub fn guess_encoding(&self) -> &'static Encoding {
        self.0.guess(None, Utf8Detection::Deny)
    }
}

/// Reads and decodes the file at `path`, or stdin for `-`. Fails if it is unreadable, exceeds
/// `max_bytes` or contains a NUL byte.
pub fn read_text_file(path: &Path, max_bytes: usize) -> Result<String> {
    let mut bytes = Vec::new();
    apply_bom(open_bytes(path)?)
        .take(max_bytes as u64 + 1)
        .read_to_end(&mut bytes)
        .with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(
        bytes.len() <= max_bytes,
        "{} is larger than the limit of {} KiB",
        path.display(),
        max_bytes / 1024
    );
    ensure!(!bytes.contains(&0), "{} is not a text file", path.display());
    Ok(decode_text(&bytes))
}

/// Reads a file one line at a time, in bounded memory.
pub struct LineReader {
    reader: BufReader<Box<dyn Read + Send>>,
    is_after_carriage_return: bool,
    /// Whether the line last returned was truncated, so that its remainder is still unread.
    is_truncated: bool,
    /// The number of the line last returned.
    pub line_number: usize,
}

impl LineReader {
    /// The line limit in bytes. A longer line is truncated to one byte more, so that the caller can
    /// detect it.
    pub const MAX_LINE_BYTES: usize = noughts_engine::Notation::MAX_RECORD_BYTES;
    /// The maximum number of bytes skipped after a truncation. A longer line is an error, since the
    /// input may be infinite.
    const MAX_SKIPPED_BYTES: usize = 15 << 20;

    pub fn open(path: &Path) -> Result<Self> {
        Ok(Self::new(open_bytes(path)?))
    }

    pub fn new(reader: impl Read + Send + 'static) -> Self {
        Self {
            reader: BufReader::with_capacity(1 << 16, Box::new(apply_bom(reader))),
            is_after_carriage_return: false,
            is_truncated: false,
            line_number: 0,
        }
    }

    /// Returns the next line, decoded, or `None` at the end of the input. `before_blocking` is
    /// called before each read that might block.
    pub fn read_text_line(
        &mut self,
        before_blocking: &mut dyn FnMut() -> io::Result<()>,
    ) -> io::Result<Option<String>> {
        Ok(self.read_line_bytes(before_blocking)?.map(|bytes| decode_text(&bytes)))
    }

    /// Returns the next line as [`LineReader::read_text_line`] does, without decoding it.
    pub fn read_line_bytes(
        &mut self,
        before_blocking: &mut dyn FnMut() -> io::Result<()>,
    ) -> io::Result<Option<Vec<u8>>> {
        if self.is_truncated {
            self.read_until_line_ending(Self::MAX_SKIPPED_BYTES, before_blocking)?;
        }
        if self.is_truncated {
            return Err(io::Error::other(format!(
                "line {} has no line ending within {} MiB, and the limit for a line is {} MiB",
                self.line_number,
                (Self::MAX_LINE_BYTES + Self::MAX_SKIPPED_BYTES) >> 20,
                Self::MAX_LINE_BYTES >> 20
            )));
        }
        let line = self.read_until_line_ending(Self::MAX_LINE_BYTES + 1, before_blocking)?;
        self.line_number += usize::from(line.is_some());
        Ok(line)
    }

    /// Reads up to a line ending, or `max_length` bytes. Returns `None` at the end of the input.
    fn read_until_line_ending(
        &mut self,
        max_length: usize,
        before_blocking: &mut dyn FnMut() -> io::Result<()>,
    ) -> io::Result<Option<Vec<u8>>> {
        let mut line = Vec::new();
        self.is_truncated = false;
        while line.len() < max_length {
            if self.reader.buffer().is_empty() {
                before_blocking()?;
            }
            let buffer = self.reader.fill_buf()?;
            if std::mem::take(&mut self.is_after_carriage_return) && buffer.first() == Some(&b'\n')
            {
                self.reader.consume(1);
                continue;
            }
            if buffer.is_empty() {
                return Ok((!line.is_empty()).then_some(line));
            }
            let buffer = &buffer[..buffer.len().min(max_length - line.len())];
            let end = buffer.iter().position(|byte| matches!(byte, b'\r' | b'\n'));
            line.extend_from_slice(&buffer[..end.unwrap_or(buffer.len())]);
            self.is_after_carriage_return = end.is_some_and(|end| buffer[end] == b'\r');
            let consumed_count = end.map_or(buffer.len(), |end| end + 1);
            self.reader.consume(consumed_count);
            if end.is_some() {
                return Ok(Some(line));
            }
        }
        self.is_truncated = true;
        Ok(Some(line))
    }
}

#[cfg(test)]
mod tests {
    use super::decode_text;
    use encoding_rs::{GBK, WINDOWS_1252, WINDOWS_1254};

    #[test]
    fn decodes_short_lines_in_legacy_encodings() {
        for (encoding, expected) in [
            (WINDOWS_1252, "[‘X’, ‘’, ‘’, ‘’, ‘O’, ‘’, ‘’, ‘’, ‘’]"),
            (WINDOWS_1252, "[[“X”,“”,“”],[“”,“O”,“”],[“”,“”,“”]]"),
            (WINDOWS_1252, "xo·······"),
            (WINDOWS_1252, "×o./.../..."),
            (WINDOWS_1252, "José,××o/···/o··"),
            (WINDOWS_1254, "x../.o./...,köşe açılışı"),
            (GBK, "x../.o./...,角落开局，先手必和"),
        ] {
            assert_eq!(decode_text(&encoding.encode(expected).0), expected);
        }
    }
}
