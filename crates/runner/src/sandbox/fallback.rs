//! The sandbox policy on systems other than Linux, which applies no kernel restriction.

use super::protection::Protection;
use anyhow::Result;
use std::path::Path;
use std::process::Command;

#[derive(Default)]
pub struct SandboxPolicy {}

impl SandboxPolicy {
    pub fn with_all_restrictions(_writable_directory: &Path) -> Result<Self> {
        Ok(Self {})
    }

    pub fn group_only() -> Self {
        Self {}
    }

    pub fn get_protection(&self) -> Protection {
        Protection::default()
    }

    pub fn apply_to(&self, _command: &mut Command) {}
}
