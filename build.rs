//! Rebuilds the program when a file of the embedded page changes.

fn main() {
    println!("cargo::rerun-if-changed=web");
}
