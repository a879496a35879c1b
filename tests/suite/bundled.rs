//! What is committed beside the code matches it.

use std::fs;
use std::path::Path;

use pulldown_cmark::{Event, Parser, Tag};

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
    let page = |name: &str| fs::read_to_string(committed("docs").join(name)).unwrap();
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
    let pages = ["scenarios.md", "shaping.md", "cases.md", "readers.md"].map(page).concat();
    let missing: Vec<&String> = all.iter().filter(|key| !pages.contains(&format!("`{key}`"))).collect();
    assert!(all.len() > 40 && missing.is_empty(), "{missing:?}");
}

#[test]
fn the_readmes_picture_is_the_chart_of_its_scenario() {
    let readme = include_str!("../../README.md");
    let scenario = readme.split_once("```toml scenarios/decks.toml\n").unwrap().1.split_once("```").unwrap().0;
    let project = Project::empty();
    project.write("scenarios/decks.toml", scenario).run("build").exits(0);
    let [drawn, shown] = [project.path("output/decks/edge.png"), committed("docs/first-report.png")];
    assert!(fs::read(drawn).unwrap() == fs::read(shown).unwrap(), "build the README's scenario, and copy its chart");
}

#[test]
fn every_link_in_the_docs_leads_to_a_file_and_its_heading() {
    let pages = [committed(""), committed("docs")].into_iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    let (mut links, mut broken) = (0, Vec::new());
    for page in pages.map(|file| file.unwrap().path()).filter(|path| path.extension().is_some_and(|end| end == "md")) {
        for event in Parser::new(&fs::read_to_string(&page).unwrap()) {
            let Event::Start(Tag::Link { dest_url, .. }) = event else { continue };
            let (file, anchor) = dest_url.split_once('#').unwrap_or((&dest_url, ""));
            let target = if file.is_empty() { page.clone() } else { page.parent().unwrap().join(file) };
            let is_sound =
                || target.exists() && (anchor.is_empty() || anchors(&target).iter().any(|own| own == anchor));
            links += 1;
            if !file.contains("://") && !is_sound() {
                broken.push(format!("{}: {dest_url}", page.display()));
            }
        }
    }
    assert!(links > 50 && broken.is_empty(), "{broken:#?}");
}

/// The names that GitHub gives to a page's headings.
fn anchors(page: &Path) -> Vec<String> {
    let name = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
    };
    fs::read_to_string(page).unwrap().lines().filter(|line| line.starts_with('#')).map(name).collect()
}

#[test]
fn each_module_imports_only_those_that_the_architecture_lists_before_it() {
    let table = include_str!("../../docs/architecture.md").split_once("| module of `src/`").unwrap().1;
    let first_cells = table.split_once("\n\n").unwrap().0.lines().filter_map(|row| row.split('|').nth(1));
    let order: Vec<&str> = first_cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect();
    let rank = |module: &str| order.iter().position(|own| *own == module);
    for (file, text) in files(&committed("src")) {
        let module = file.split(['/', '\\', '.']).next().unwrap();
        if ["lib", "main"].contains(&module) {
            continue;
        }
        let own = rank(module).unwrap_or_else(|| panic!("docs/architecture.md does not list `{module}`"));
        for path in String::from_utf8(text).unwrap().split("crate::").skip(1) {
            let imported = path.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
            assert!(rank(imported) <= Some(own), "src/{file} imports `{imported}`");
        }
    }
}
