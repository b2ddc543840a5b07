//! A delta-encoded list of records, each a flag and a fixed number of words.
//!
//! A proof may refer to any earlier step, so all are retained: on the largest board, 225 bytes for
//! a step that may take one byte of the file. Consecutive steps differ by only a stone or two, so
//! the list stores only the bytes that change. A keyframe is encoded against an all-zero record.

use crate::cell_set::MAX_WORD_COUNT;
use crate::error::Error;

/// The number of records from one keyframe to the next. A lookup replays half as many on average.
const KEYFRAME_INTERVAL: usize = 32;
/// A byte's index in a record must fit in a `u8`.
const MAX_RECORD_WORD_COUNT: usize = 4 * MAX_WORD_COUNT;

type Words = [u64; MAX_RECORD_WORD_COUNT];

/// The records from one keyframe to the next.
struct Block {
    /// The index of the keyframe's first delta.
    start: usize,
    /// Bit n is the flag of record n.
    flags: u32,
    /// The number of deltas of each record.
    delta_counts: [u8; KEYFRAME_INTERVAL],
}

pub struct DeltaList {
    /// Each changed byte, as its index in the record and its new value.
    deltas: Vec<[u8; 2]>,
    blocks: Vec<Block>,
    last_words: Words,
    len: usize,
}

impl DeltaList {
    pub fn new() -> Self {
        let last_words = [0; MAX_RECORD_WORD_COUNT];
        Self { deltas: Vec::new(), blocks: Vec::new(), last_words, len: 0 }
    }

    pub fn count_bytes(&self) -> usize {
        size_of_val(&self.deltas[..]) + size_of_val(&self.blocks[..])
    }

    /// Appends a record. Fails if the list already takes `max_bytes`, or if allocation fails.
    #[inline]
    pub fn push(&mut self, flag: bool, words: &[u64], max_bytes: usize) -> Result<(), Error> {
        let has_capacity = self.count_bytes() < max_bytes
            && self.deltas.try_reserve(size_of::<Words>()).is_ok()
            && self.blocks.try_reserve(1).is_ok();
        if !has_capacity {
            return Err(Error::OutOfMemory);
        }
        let (start, index) = (self.deltas.len(), self.len % KEYFRAME_INTERVAL);
        if index == 0 {
            self.blocks.push(Block { start, flags: 0, delta_counts: [0; KEYFRAME_INTERVAL] });
            self.last_words = [0; MAX_RECORD_WORD_COUNT];
        }
        for (word_index, (&word, last_word)) in words.iter().zip(&mut self.last_words).enumerate() {
            let mut changed_bits = std::mem::replace(last_word, word) ^ word;
            while changed_bits != 0 {
                let byte_index = changed_bits.trailing_zeros() as usize / 8;
                let new_byte = (word >> (8 * byte_index)) as u8;
                self.deltas.push([(word_index * 8 + byte_index) as u8, new_byte]);
                changed_bits &= !(0xff << (8 * byte_index));
            }
        }
        let block = &mut self.blocks[self.len / KEYFRAME_INTERVAL];
        block.flags |= u32::from(flag) << index;
        block.delta_counts[index] = (self.deltas.len() - start) as u8;
        self.len += 1;
        Ok(())
    }

    /// Returns the record `steps_back` positions before the last, or `None` if there is none.
    pub fn get_from_end(&self, steps_back: usize) -> Option<(bool, Words)> {
        let index = self.len.checked_sub(steps_back)?.checked_sub(1)?;
        let (block, index) = (&self.blocks[index / KEYFRAME_INTERVAL], index % KEYFRAME_INTERVAL);
        let delta_count =
            block.delta_counts[..=index].iter().map(|&count| usize::from(count)).sum();
        let mut bytes = [[0; 8]; MAX_RECORD_WORD_COUNT];
        for &[byte_index, new_byte] in &self.deltas[block.start..][..delta_count] {
            bytes.as_flattened_mut()[usize::from(byte_index)] = new_byte;
        }
        Some((block.flags >> index & 1 == 1, bytes.map(u64::from_le_bytes)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn round_trips_every_record() {
        let mut rng = fastrand::Rng::with_seed(1);
        let (mut list, mut records) = (DeltaList::new(), Vec::new());
        let mut record = [0; MAX_RECORD_WORD_COUNT];
        for _ in 0..10 * KEYFRAME_INTERVAL + 3 {
            match rng.u8(..8) {
                0 => record = record.map(|word: u64| !word),
                1 => {}
                _ => record[rng.usize(..MAX_RECORD_WORD_COUNT)] ^= 1 << rng.u32(..64),
            }
            let flag = rng.bool();
            list.push(flag, &record, usize::MAX).unwrap();
            records.push((flag, record));
        }
        for (steps_back, record) in records.iter().rev().enumerate() {
            assert_eq!(list.get_from_end(steps_back), Some(*record));
        }
        assert_eq!(list.get_from_end(records.len()), None);
        assert_eq!(list.get_from_end(usize::MAX), None);
    }
}
