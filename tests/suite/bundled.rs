//! What is committed beside the code matches it.

use std::path::Path;

use crate::support::{Project, assert_same_files, files};

fn committed(path: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

#[test]
fn init_writes_every_bundled_scenario_and_each_carries_its_evidence() {
    let project = Project::empty();
    project.run("init").exits(0);
    assert_same_files(&project.files("scenarios"), &files(&committed("scenarios")));
    for (name, text) in project.files("scenarios").into_iter().filter(|(name, _)| name.ends_with(".toml")) {
        let text = String::from_utf8(text).unwrap();
        assert!(text.contains("[[table.expect]]") && text.contains("simulate ="), "{name}");
    }
    project.run("check").exits(0);
}

#[test]
fn the_reference_pages_name_every_model_and_key() {
    let page = |name: &str| std::fs::read_to_string(committed("docs").join(name)).unwrap();
    assert_eq!(
        page("models.md"),
        Project::empty().run("models --markdown").exits(0).out,
        "run `oddsmith models --markdown > docs/models.md`"
    );

    fn keys(schema: &serde_json::Value) -> Vec<String> {
        let inner = if schema["items"].is_object() { &schema["items"] } else { schema };
        inner["properties"]
            .as_object()
            .into_iter()
            .flatten()
            .flat_map(|(key, schema)| keys(schema).into_iter().chain([key.clone()]))
            .collect()
    }
    let all = keys(&serde_json::from_str(&Project::empty().run("schema").out).unwrap());
    let pages = ["scenarios.md", "shaping.md", "cases.md", "charts.md", "readers.md"].map(page).concat();
    let missing: Vec<&String> = all.iter().filter(|key| !pages.contains(&format!("`{key}`"))).collect();
    assert!(all.len() > 40 && missing.is_empty(), "{missing:?}");
}
