//! Format sniffing: detects a file's format and its schema from its first lines.

mod delimiters;
mod detect;
mod drawings;
mod format;
mod sniffer;
mod unsupported;

pub use detect::read_object;
pub use format::{Format, SniffResult};
pub use sniffer::{FormatSniffer, MAX_SAMPLE_LINE_COUNT};
pub use unsupported::diagnose_layout;
