//! Tells Cargo to build again when a file is added to `scenarios/`, which `oddsmith init` carries whole.

fn main() {
    println!("cargo::rerun-if-changed=scenarios");
}
