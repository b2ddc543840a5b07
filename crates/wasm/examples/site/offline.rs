//! Generates the service worker, with the groups of files that it caches.

use anyhow::Result;
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

/// Returns the group of the site's file `name`. Only `site` is cached on a first visit.
fn select_group(name: &str) -> &'static str {
    // The loader is in `site`, so that it can say why Python is unavailable offline.
    let is_loader = name.starts_with("js/python/");
    let is_for_python = ["/python/", "/python-", "/python_"].iter().any(|part| name.contains(part));
    match name {
        "gomoku.book" => "book",
        _ if name.starts_with("pyodide/") => "pyodide",
        _ if is_for_python && !is_loader || name.ends_with(".py") => "python",
        _ => "site",
    }
}

/// Writes `offline.js` for the site in `output_directory`, whose files are `file_names`.
pub fn write_service_worker(output_directory: &Path, mut file_names: Vec<String>) -> Result<()> {
    file_names.sort();
    let mut groups = BTreeMap::from([("site", (DefaultHasher::new(), vec!["./".to_owned()]))]);
    for name in file_names {
        let (hasher, names) = groups.entry(select_group(&name)).or_default();
        fs::read(output_directory.join(&name))?.hash(hasher);
        names.push(name);
    }
    let describe_group = |(group, (hasher, files)): (&str, (DefaultHasher, Vec<String>))| {
        (group.to_owned(), json!({ "digest": format!("{:x}", hasher.finish()), "files": files }))
    };
    let groups: Map<String, Value> = groups.into_iter().map(describe_group).collect();
    let declaration = format!("const GROUPS = {};", Value::Object(groups));
    let script = include_str!("offline.js").replace("const GROUPS = {};", &declaration);
    Ok(fs::write(output_directory.join("offline.js"), crate::comments::strip_comments(&script)?)?)
}
