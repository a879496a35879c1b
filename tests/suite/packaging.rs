//! What goes out with the program.

use crate::support::Project;

/// `.ci/run` checks the whole of `LICENSE-CRATES`, which needs Python.
#[test]
fn the_licences_cover_the_font_and_each_crate_that_we_name() {
    let printed = Project::empty().run("licenses").exits(0).out;
    assert!(printed.starts_with(include_str!("../../LICENSE")) && printed.contains("DejaVu"));
    assert!(printed.contains("Andrew Gallant") && printed.contains("Apache License"));

    let manifest: toml::Table = include_str!("../../Cargo.toml").parse().unwrap();
    for name in manifest["dependencies"].as_table().unwrap().keys() {
        let is_listed = printed.lines().any(|line| line.starts_with(&format!("{name} ")));
        assert!(is_listed, "{name} is missing: run `python3 .ci/notices.py > LICENSE-CRATES`");
    }
}
