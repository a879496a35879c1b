//! What release 0.1.0 wrote, and what users stored for it, still holds. See `tests/released`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use calamine::{Reader, Xlsx};

use crate::support::{Project, assert_same_files, files};

const NAMES: &str = "names.txt";
const SHARDS: u32 = 10;

fn fixtures(folder: &str) -> BTreeMap<String, Vec<u8>> {
    let found = files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released").join(folder));
    assert!(!found.is_empty(), "no fixtures in {folder}");
    found
}

/// A project that holds a copy of a folder of fixtures.
fn project_of(folder: &str) -> Project {
    let project = Project::empty();
    for (name, bytes) in fixtures(folder) {
        project.write(&name, bytes);
    }
    project
}

/// What a link, a formula or a program may refer to in a report, in the form of `names.txt`.
fn names_in(project: &Project, report: &str) -> BTreeSet<String> {
    let folder = format!("output/{report}");
    let mut names: BTreeSet<String> = project.files(&folder).keys().map(|file| format!("file\t{file}")).collect();

    for after_id in project.read(&format!("{folder}/index.html")).split(" id=\"").skip(1) {
        names.insert(format!("anchor\t{}", after_id.split('"').next().unwrap()));
    }

    let mut workbook: Xlsx<_> = calamine::open_workbook(project.path(&format!("{folder}/{report}.xlsx"))).unwrap();
    for (sheet, cells) in workbook.worksheets() {
        names.insert(format!("sheet\t{sheet}"));
        names.insert(format!("sheet\t{sheet}\t{}", cells.headers().unwrap_or_default().join("\t")));
    }

    let package: serde_json::Value =
        serde_json::from_str(&project.read(&format!("{folder}/datapackage.json"))).unwrap();
    for resource in package["resources"].as_array().unwrap() {
        let fields = resource["schema"]["fields"].as_array().into_iter().flatten().map(|field| &field["name"]);
        let words = [&resource["name"], &resource["path"]].into_iter().chain(fields);
        let words: Vec<&str> = words.map(|word| word.as_str().unwrap()).collect();
        names.insert(format!("resource\t{}", words.join("\t")));
    }
    names
}

/// Each CSV has the bytes that it had, and no name is gone.
#[track_caller]
fn assert_as_released(project: &Project, report: &str) {
    let mut expected = fixtures(&format!("expected/{report}"));
    let released_names = String::from_utf8(expected.remove(NAMES).unwrap()).unwrap();

    let mut tables = project.files(&format!("output/{report}"));
    tables.retain(|file, _| file.ends_with(".csv"));
    for (file, released) in &expected {
        let (released, found) = (String::from_utf8_lossy(released), project.read(&format!("output/{report}/{file}")));
        for (number, (found, released)) in (1..).zip(found.lines().zip(released.lines())) {
            assert_eq!(found, released, "line {number} of {report}/{file}: now on the left, 0.1.0 on the right");
        }
    }
    assert_same_files(&tables, &expected);

    let names = names_in(project, report);
    let gone: Vec<&str> = released_names.lines().filter(|name| !names.contains(*name)).collect();
    assert!(gone.is_empty(), "{report} has lost {gone:#?}\nIt has {names:#?}");
}

#[track_caller]
fn assert_builds_as_released(folder: &str, report: &str) {
    let project = project_of(folder);
    project.run(&format!("build {report}.toml")).exits(0);
    assert_as_released(&project, report);
}

#[test]
fn every_model_gives_its_exact_and_simulated_figures() {
    assert_builds_as_released("scenarios", "models");
}

#[test]
fn every_scenario_key_gives_the_same_table() {
    assert_builds_as_released("scenarios", "keys");
}

#[test]
fn cases_files_are_read_the_same() {
    assert_builds_as_released("scenarios", "cases");
}

#[test]
fn the_scenarios_that_were_bundled_give_the_same_tables() {
    for file in fixtures("bundled").keys() {
        assert_builds_as_released("bundled", file.strip_suffix(".toml").unwrap());
    }
}

#[test]
fn an_output_folder_is_rebuilt_in_place_and_keeps_the_users_files() {
    let project = project_of("rebuilt");
    let renamed = project.read("small.toml").replace("\"dropped\"", "\"renamed\"").replace("A small", "A rebuilt");
    project.write("small.toml", renamed);
    project.run("build small.toml --out fresh").exits(0);
    for output in ["output", "fresh"] {
        project.write(&format!("{output}/small/notes.txt"), "mine");
        project.write(&format!("{output}/small/drafts/one.csv"), "also mine");
        project.write(&format!("{output}/CNAME"), "example.org");
    }

    project.run("build small.toml").exits(0).says(&["small: built"]);
    assert_same_files(&project.files("output"), &project.files("fresh"));
    assert!(project.read("output/index.html").contains("A rebuilt report"));
    let released = fixtures("rebuilt/output/small");
    assert_eq!(project.read("output/small/kept.csv").as_bytes(), released["kept.csv"]);
    assert_eq!(project.read("output/small/renamed.csv").as_bytes(), released["dropped.csv"]);
    project.run("build small.toml").exits(0).says(&["small: unchanged"]);
}

#[test]
fn a_sweep_is_built_whole_as_it_was() {
    assert_builds_as_released("sweep", "sweep");
}

/// Finishes and merges the sweep, as if 0.1.0 had not come to these shards.
fn finish_sweep(unfinished: &[u32]) {
    let project = project_of("sweep");
    for shard in unfinished {
        fs::remove_file(project.path(&format!("parts/sweep.{shard}-of-{SHARDS}.part"))).unwrap();
    }
    let released_parts = project.files("parts");

    let missing = project.run(&format!("missing sweep.toml --parts parts --shards {SHARDS}")).exits(0).out;
    let missing: Vec<u32> = missing.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(missing, unfinished);
    for shard in 1..=SHARDS {
        project.run(&format!("build sweep.toml --shard {shard}/{SHARDS} --out parts")).exits(0);
    }
    let mut parts = project.files("parts");
    parts.retain(|name, _| released_parts.contains_key(name));
    assert_same_files(&parts, &released_parts);

    project.run("merge sweep.toml --parts parts").exits(0);
    assert_as_released(&project, "sweep");
}

#[test]
fn a_sweep_with_released_parts_is_finished_and_merged() {
    finish_sweep(&[]);
    finish_sweep(&[1, 3, 5, 7, 9]);
    finish_sweep(&[1, 2, 3, 4, 5, 6, 8, 9, 10]);
}
