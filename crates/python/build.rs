//! On macOS the linker must allow Python's symbols to be resolved at load time. maturin passes
//! those flags, and this script passes them for a plain `cargo build --workspace`.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    pyo3_build_config::add_extension_module_link_args();
}
