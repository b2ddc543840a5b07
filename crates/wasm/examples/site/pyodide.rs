//! Copies the pinned release of Pyodide into the site.

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::fs;
use std::path::Path;

/// Copies the files that `release.json` lists from `node_modules`, and returns their paths in the
/// site. Fails if that release is not installed.
pub fn copy_pyodide(project_root: &Path, output_directory: &Path) -> Result<Vec<String>> {
    let release: Value =
        serde_json::from_slice(&fs::read(project_root.join("web/js/python/release.json"))?)?;
    let version = release["version"].as_str().context("release.json has no version")?;
    let directory = format!("pyodide/{version}");
    fs::create_dir_all(output_directory.join(&directory))
        .with_context(|| format!("cannot write {}", output_directory.display()))?;
    let mut file_names = Vec::new();
    for (name, expected) in release["files"].as_object().context("release.json has no files")? {
        let bytes = fs::read(project_root.join("node_modules/pyodide").join(name));
        let bytes = bytes.unwrap_or_default();
        ensure!(
            expected["byte_count"] == bytes.len(),
            "node_modules lacks {name} of Pyodide {version}; run `npm ci` first"
        );
        file_names.push(format!("{directory}/{name}"));
        fs::write(output_directory.join(&directory).join(name), bytes)?;
    }
    let notice = format!(
        "Pyodide {version}, unmodified, under the Mozilla Public License 2.0. It contains CPython, \
         under the Python Software Foundation License.\n\
         Source and licences: https://github.com/pyodide/pyodide/tree/{version}\n"
    );
    fs::write(output_directory.join(&directory).join("NOTICE.txt"), notice)?;
    Ok(file_names)
}
