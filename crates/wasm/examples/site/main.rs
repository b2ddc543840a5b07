//! Builds the static site: `cargo site [OUTPUT_DIRECTORY]`.

mod comments;
mod offline;
mod pyodide;

use anyhow::{Context, Result, ensure};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const TARGET: &str = "wasm32-unknown-unknown";
/// Each WebAssembly module is built with the Cargo feature of the same name.
const MODULES: [&str; 3] = ["play", "lessons", "python"];
const PYTHON_ADAPTERS: &str = "adapters/python/";
/// The directories outside `web/` that the page loads. In the site they are beside `index.html`.
const SHARED_DIRECTORIES: [&str; 3] =
    ["adapters/javascript/calls/", PYTHON_ADAPTERS, "third_party/browser/"];

fn main() -> Result<()> {
    let project_root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let output_directory = std::env::args_os().nth(1).map_or(PathBuf::from("site"), PathBuf::from);
    let target_directory =
        std::env::var_os("CARGO_TARGET_DIR").map_or(project_root.join("target"), PathBuf::from);
    let mut file_names = pyodide::copy_pyodide(&project_root, &output_directory)?;
    for module in MODULES {
        wasm_bindgen_cli_support::Bindgen::new()
            .input_path(build_module(module, &target_directory)?)
            .out_name(module)
            .web(true)?
            .remove_name_section(true)
            .generate(output_directory.join("wasm"))?;
        file_names.extend([format!("wasm/{module}.js"), format!("wasm/{module}_bg.wasm")]);
    }
    copy_directory(&project_root.join("web"), &output_directory, "", &mut file_names)?;
    for directory in SHARED_DIRECTORIES {
        copy_directory(&project_root, &output_directory, directory, &mut file_names)?;
    }
    let adapter_names: Vec<&str> =
        file_names.iter().filter_map(|name| name.strip_prefix(PYTHON_ADAPTERS)).collect();
    let index_name = format!("{PYTHON_ADAPTERS}index.json");
    fs::write(output_directory.join(&index_name), serde_json::to_string(&adapter_names)?)?;
    file_names.push(index_name);
    let page = fs::read_to_string(output_directory.join("index.html"))?;
    fs::write(
        output_directory.join("index.html"),
        page.replace(r#"data-engine="server""#, r#"data-engine="wasm""#)
            .replace(" https://cdn.jsdelivr.net/pyodide/", ""),
    )?;

    // Third-party scripts are already minified, and their comments contain their licences.
    for name in
        file_names.iter().filter(|name| name.ends_with(".js") && !name.starts_with("third_party/"))
    {
        let script = fs::read_to_string(output_directory.join(name))?;
        let script = if name.starts_with("js/") { rebase_imports(&script) } else { script };
        fs::write(
            output_directory.join(name),
            comments::strip_comments(&script).context(name.clone())?,
        )?;
    }

    for name in file_names.iter().filter(|name| name.starts_with("locales/")) {
        let path = output_directory.join(name);
        let catalogue: serde_json::Value = serde_json::from_slice(&fs::read(&path)?)?;
        fs::write(path, catalogue.to_string())?;
    }

    offline::write_service_worker(&output_directory, file_names)?;
    println!("The site is in {}. Put that directory on any web host.", output_directory.display());
    Ok(())
}

/// Removes one `../` from each path in `script` that leads to one of `SHARED_DIRECTORIES`.
fn rebase_imports(script: &str) -> String {
    SHARED_DIRECTORIES.iter().fold(script.into(), |script, directory| {
        script.replace(&format!("../{directory}"), directory)
    })
}

/// Compiles `module`, and returns the path of its `.wasm` file, which the next build overwrites.
fn build_module(module: &str, target_directory: &Path) -> Result<PathBuf> {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args(["build", "--locked", "--package", "noughts-wasm", "--features", module]);
    // The parent `cargo` has already checked the Rust version, unless it was run with this flag.
    cargo.arg("--ignore-rust-version");
    cargo.args(["--profile", "site", "--target", TARGET, "--target-dir"]).arg(target_directory);
    ensure!(
        cargo.status()?.success(),
        "the engine did not build; is its target installed? `rustup target add {TARGET}`"
    );
    Ok(target_directory.join(TARGET).join("site/noughts_wasm.wasm"))
}

/// Recursively copies `relative_path` from `source_root` to `output_root`, except `.d.ts` files and
/// Python's bytecode, and appends each file's relative path to `file_names`.
fn copy_directory(
    source_root: &Path,
    output_root: &Path,
    relative_path: &str,
    file_names: &mut Vec<String>,
) -> Result<()> {
    fs::create_dir_all(output_root.join(relative_path))
        .with_context(|| format!("cannot write {}", output_root.display()))?;
    for entry in fs::read_dir(source_root.join(relative_path))? {
        let name = format!("{relative_path}{}", entry?.file_name().to_string_lossy());
        if name.ends_with("__pycache__") {
            continue;
        } else if source_root.join(&name).is_dir() {
            copy_directory(source_root, output_root, &format!("{name}/"), file_names)?;
        } else if !name.ends_with(".d.ts") {
            fs::copy(source_root.join(&name), output_root.join(&name))?;
            file_names.push(name);
        }
    }
    Ok(())
}
