//! The copy of Pyodide that the server hosts for the page, if the user names one.

use crate::assets;
use anyhow::{Context, Result, ensure};
use hyper::body::Bytes;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

/// Tells the page whether this server has Pyodide.
const IS_HOSTED_PATH: &str = "pyodide/is-hosted.json";

/// The pinned release. The page verifies each file's digest.
#[derive(Deserialize)]
struct Release {
    version: String,
    files: BTreeMap<String, ReleaseFile>,
}

#[derive(Deserialize)]
struct ReleaseFile {
    byte_count: usize,
}

/// Pyodide's files by their paths in the site. The default has none.
#[derive(Default)]
pub struct Pyodide {
    files: BTreeMap<String, Bytes>,
}

impl Pyodide {
    /// Reads the files that the page needs from `directory`. Fails if one is missing, or is not of
    /// the pinned release.
    pub fn read_directory(directory: &Path) -> Result<Self> {
        let release_json = assets::get_file("js/python/release.json").unwrap_or_default();
        let Release { version, files } = serde_json::from_slice(release_json)?;
        let read_file = |(name, expected): (String, ReleaseFile)| {
            let bytes =
                fs::read(directory.join(&name)).with_context(|| format!("cannot read {name}"))?;
            ensure!(bytes.len() == expected.byte_count, "{name} is of another version, or damaged");
            Ok((format!("pyodide/{version}/{name}"), Bytes::from(bytes)))
        };
        let files = files.into_iter().map(read_file).collect::<Result<_>>().with_context(|| {
            format!(
                "{} does not hold Pyodide {version}, which `npm install pyodide@{version}` puts in \
                 node_modules/pyodide",
                directory.display()
            )
        })?;
        Ok(Self { files })
    }

    /// Returns the file at `path` of the site.
    pub fn get_file(&self, path: &str) -> Option<Bytes> {
        if path == IS_HOSTED_PATH {
            return Some((!self.files.is_empty()).to_string().into());
        }
        self.files.get(path).cloned()
    }
}
