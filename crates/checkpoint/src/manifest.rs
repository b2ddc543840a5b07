//! The manifest, `checkpoint.txt`: the format version, the position, and the position's checksum.

use anyhow::{Result, bail, ensure};
use noughts_engine::Position;

const FORMAT_NAME: &str = "noughts-checkpoint";
const FORMAT_VERSION: u32 = 1;

pub struct Manifest {
    description: String,
}

impl Manifest {
    pub fn from_position(position: &Position) -> Self {
        let (rules, turn) = (position.rules(), position.turn());
        Self { description: format!("the game {rules}, from {position} with {turn} to move") }
    }

    pub fn compute_checksum(&self) -> u32 {
        crc32fast::hash(self.description.as_bytes())
    }

    pub fn to_text(&self) -> String {
        format!(
            "{FORMAT_NAME} {FORMAT_VERSION}\n{}\n{:08x}\n",
            self.description,
            self.compute_checksum()
        )
    }

    /// Whether `text` is the manifest of any solve, complete or truncated.
    pub fn is_manifest(text: &str) -> bool {
        text.starts_with(FORMAT_NAME) || !text.is_empty() && FORMAT_NAME.starts_with(text)
    }

    /// Fails if `text` is a manifest of another version or position. A corrupt manifest is
    /// accepted, because each record in the job log also identifies its position.
    pub fn check_compatibility(&self, text: &str) -> Result<()> {
        let mut lines = text.lines();
        let version = lines.next().and_then(|line| line.strip_prefix(FORMAT_NAME));
        if let Some(version) = version.and_then(|number| number.trim().parse::<u32>().ok()) {
            ensure!(
                version == FORMAT_VERSION,
                "its format is version {version}, and only version {FORMAT_VERSION} is supported"
            );
        }
        let stored_manifest = Self { description: lines.next().unwrap_or_default().into() };
        let has_valid_checksum =
            lines.next() == Some(&format!("{:08x}", stored_manifest.compute_checksum()));
        if has_valid_checksum && stored_manifest.description != self.description {
            bail!("it belongs to another solve, of {}", stored_manifest.description);
        }
        Ok(())
    }
}
