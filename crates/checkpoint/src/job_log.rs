//! The append-only log of finished jobs, `jobs.bin`. Each record is self-contained, so truncation
//! or corruption loses only the jobs in the affected records.
//!
//! ```text
//! | magic: 4 | checksum: 4 | position checksum: 4 | report length: 4 | steps length: 8 | report | steps |
//! ```
//!
//! Sizes are in bytes, and integers are little-endian. The checksum is the CRC-32 of the rest of
//! the record.

use anyhow::{Result, ensure};
use noughts_engine::job_level::Report;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::time::{Duration, Instant};

const MAGIC: [u8; 4] = *b"\xffJOB";
const HEADER_BYTES: usize = 24;
/// The offset in a record of the first byte that its checksum covers.
const CHECKSUMMED_OFFSET: usize = 8;
/// The interval between calls to `sync_data`, which bounds the work lost in a power failure.
const SYNC_INTERVAL: Duration = Duration::from_secs(10);

pub struct JobLog {
    file: File,
    /// The manifest's checksum, which distinguishes this solve's records from another position's.
    position_checksum: u32,
    end_offset: u64,
    last_sync_time: Instant,
}

impl JobLog {
    /// Calls `on_report` with each valid report, without its steps, and the file offset of those
    /// steps. Returns the log and the number of damaged regions that were skipped. Fails if a
    /// record has another `position_checksum`.
    pub fn open(
        file: File,
        position_checksum: u32,
        mut on_report: impl FnMut(&Report, u64),
    ) -> Result<(Self, usize)> {
        let file_size = file.metadata()?.len();
        let mut reader = BufReader::new(&file);
        let (mut offset, mut end_offset, mut damaged_region_count) = (0, 0, 0);
        while offset < file_size {
            let Some(record) = read_record(&mut reader, file_size - offset)? else {
                damaged_region_count += usize::from(offset == end_offset);
                reader.seek(SeekFrom::Start(offset + 1))?;
                let skipped_bytes = reader.skip_until(MAGIC[0])?;
                offset = reader.seek(SeekFrom::Start(offset + skipped_bytes.max(1) as u64))?;
                continue;
            };
            ensure!(
                record.position_checksum == position_checksum,
                "it holds the jobs of another position"
            );
            on_report(&record.report, offset + record.steps_offset);
            offset += record.length;
            end_offset = offset;
        }
        Ok((
            Self { file, position_checksum, end_offset, last_sync_time: Instant::now() },
            damaged_region_count,
        ))
    }

    /// Removes any bytes after the last valid record.
    pub fn truncate_invalid_tail(&self) -> io::Result<()> {
        self.file.set_len(self.end_offset)
    }

    /// Appends `report`, and returns the file offset of its steps.
    pub fn append_report(&mut self, report: &Report) -> io::Result<u64> {
        let body = postcard::to_vec(report).map_err(io::Error::other)?;
        let mut record = Vec::from(MAGIC);
        record.extend([0; 4]);
        record.extend(self.position_checksum.to_le_bytes());
        record.extend((body.len() as u32).to_le_bytes());
        record.extend((report.steps.len() as u64).to_le_bytes());
        record.extend(body);
        let mut checksum = crc32fast::Hasher::new();
        checksum.update(&record[CHECKSUMMED_OFFSET..]);
        checksum.update(&report.steps);
        record[MAGIC.len()..CHECKSUMMED_OFFSET].copy_from_slice(&checksum.finalize().to_le_bytes());

        self.file.seek(SeekFrom::Start(self.end_offset))?;
        self.file.write_all(&record)?;
        self.file.write_all(&report.steps)?;
        let steps_offset = self.end_offset + record.len() as u64;
        self.end_offset = steps_offset + report.steps.len() as u64;
        if self.last_sync_time.elapsed() >= SYNC_INTERVAL {
            self.file.sync_data()?;
            self.last_sync_time = Instant::now();
        }
        Ok(steps_offset)
    }

    pub fn file(&self) -> &File {
        &self.file
    }
}

struct Record {
    position_checksum: u32,
    report: Report,
    steps_offset: u64,
    length: u64,
}

/// Reads the record at the current offset. Returns `None` if it is corrupt or longer than
/// `remaining_bytes`.
fn read_record(reader: &mut impl BufRead, remaining_bytes: u64) -> io::Result<Option<Record>> {
    let mut header = [0; HEADER_BYTES];
    if remaining_bytes < HEADER_BYTES as u64 {
        return Ok(None);
    }
    reader.read_exact(&mut header)?;
    let decode_field = |start: usize, stop: usize| {
        header[start..stop].iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte))
    };
    let (body_length, steps_length) = (decode_field(12, 16), decode_field(16, 24));
    let steps_offset = HEADER_BYTES as u64 + body_length;
    let length = steps_offset.saturating_add(steps_length);
    if header[..MAGIC.len()] != MAGIC || length > remaining_bytes {
        return Ok(None);
    }
    let mut body = Vec::new();
    reader.take(body_length).read_to_end(&mut body)?;
    let mut checksum = crc32fast::Hasher::new();
    checksum.update(&header[CHECKSUMMED_OFFSET..]);
    checksum.update(&body);
    let mut steps = reader.take(steps_length);
    while let bytes @ [_, ..] = steps.fill_buf()? {
        let byte_count = bytes.len();
        checksum.update(bytes);
        steps.consume(byte_count);
    }
    if u64::from(checksum.finalize()) != decode_field(4, 8) {
        return Ok(None);
    }
    let position_checksum = decode_field(8, 12) as u32;
    Ok(postcard::from_bytes(&body).ok().map(|report| Record {
        position_checksum,
        report,
        steps_offset,
        length,
    }))
}
