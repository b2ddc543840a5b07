//! Writes the embedded adapters to disk.

use include_dir::Dir;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// Writes the JavaScript adapters and their libraries under `root`, in the repository's layout, so
/// that their imports resolve. Returns the adapters' directory.
pub fn write_javascript(root: &Path) -> io::Result<PathBuf> {
    let adapter_directory = root.join("adapters/javascript");
    write_files(&noughts_adapters::JAVASCRIPT, &adapter_directory)?;
    write_files(&noughts_third_party::BROWSER, &root.join("third_party/browser"))?;
    write_files(&noughts_third_party::NODE, &root.join("third_party/node"))?;
    fs::write(root.join("package.json"), r#"{"type": "module"}"#)?;
    Ok(adapter_directory)
}

/// Writes the modules of both Python adapters directly into `directory`, since they import each other.
pub fn write_python(directory: &Path) -> io::Result<()> {
    fs::create_dir_all(directory)?;
    for file in noughts_adapters::PYTHON.dirs().flat_map(Dir::files) {
        fs::write(directory.join(file.path().file_name().unwrap_or_default()), file.contents())?;
    }
    Ok(())
}

/// Writes `files` under `directory`, which is created if necessary.
pub fn write_files(files: &Dir, directory: &Path) -> io::Result<()> {
    fs::create_dir_all(directory)?;
    files.extract(directory)
}
