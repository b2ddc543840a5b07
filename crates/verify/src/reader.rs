//! The numbers that follow the header, and the memory limit that grows as they are read.

use crate::error::{Error, create_invalid_error, ensure};
use std::io::BufRead;

const MAX_BUFFER_BYTES: usize = 64 << 10;

/// The most bytes that the verifier may retain: `base_bytes`, plus `bytes_per_input_byte` for each
/// byte read so far. It does not depend on the total length, which a pipe does not have.
#[derive(Clone, Copy)]
pub struct MemoryLimit {
    pub base_bytes: usize,
    pub bytes_per_input_byte: usize,
}

impl MemoryLimit {
    /// The solver's largest proof, of gomoku, needs about 7.5 bytes for each of its own.
    pub const DEFAULT: Self = Self { base_bytes: 1 << 30, bytes_per_input_byte: 10 };

    pub fn from_bytes(max_bytes: usize) -> Self {
        Self { base_bytes: max_bytes, bytes_per_input_byte: 0 }
    }
}

/// Copies its input in blocks, so that most numbers are read without a virtual call.
pub struct NumberReader<'a> {
    input: &'a mut dyn BufRead,
    buffer: Vec<u8>,
    /// The index in `buffer` of the next byte.
    offset: usize,
    /// The number of bytes before those in `buffer`.
    earlier_byte_count: usize,
    memory_limit: MemoryLimit,
}

impl<'a> NumberReader<'a> {
    pub fn new(input: &'a mut dyn BufRead, memory_limit: MemoryLimit) -> Self {
        Self { input, buffer: Vec::new(), offset: 0, earlier_byte_count: 0, memory_limit }
    }

    /// Returns the memory limit in bytes at the current offset.
    pub fn get_max_memory_bytes(&self) -> usize {
        let MemoryLimit { base_bytes, bytes_per_input_byte } = self.memory_limit;
        let byte_count = self.earlier_byte_count.saturating_add(self.offset);
        base_bytes.saturating_add(byte_count.saturating_mul(bytes_per_input_byte))
    }

    /// Reads an unsigned LEB128 number of at most eight bytes.
    #[inline]
    pub fn read_number(&mut self) -> Result<usize, Error> {
        match self.buffer.get(self.offset) {
            Some(&byte @ ..128) => {
                self.offset += 1;
                Ok(byte.into())
            }
            _ => self.read_long_number(),
        }
    }

    #[inline(never)]
    fn read_long_number(&mut self) -> Result<usize, Error> {
        let mut number = 0_u64;
        for index in 0..8 {
            ensure(self.has_bytes()?, "the file ends before the proof does")?;
            let byte = self.buffer[self.offset];
            self.offset += 1;
            number |= u64::from(byte & 127) << (7 * index);
            if let (..128, Ok(number)) = (byte, usize::try_from(number)) {
                return Ok(number);
            }
        }
        Err(create_invalid_error("a number is too large"))
    }

    /// Returns whether any byte is unread.
    pub fn has_bytes(&mut self) -> Result<bool, Error> {
        if self.offset == self.buffer.len() {
            self.refill_buffer()?;
        }
        Ok(self.offset < self.buffer.len())
    }

    #[cold]
    fn refill_buffer(&mut self) -> Result<(), Error> {
        let bytes = self.input.fill_buf()?;
        self.earlier_byte_count = self.earlier_byte_count.saturating_add(self.offset);
        self.offset = 0;
        self.buffer.clear();
        self.buffer.extend_from_slice(&bytes[..bytes.len().min(MAX_BUFFER_BYTES)]);
        self.input.consume(self.buffer.len());
        Ok(())
    }
}
