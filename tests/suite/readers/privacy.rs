//! A report holds only what its tables write and its charts draw.

use parquet::file::reader::{FileReader, SerializedFileReader};
use serde_json::Value as Json;

use super::unzipped;
use crate::support::Project;

/// All that is not for the public has `hush` in it. `FOLDER` stands for an absolute path.
const SCENARIO: &str = r#"
# hush-comment
formats = ["markdown", "latex", "html", "parquet", "svg"]

[[table]]
name = "hush-name"
title = "hush-title"
description = "hush-description"
model = "dealer-overall"
publish = false
invalid = "skip"
labels = ["Casino", "Contact"]
compute = { hush_column = "bust * 2" }
filter = "hush_column > 0"
cases = [
  { Casino = "North", Contact = "hush-unwritten", decks = 1 },
  { Casino = "hush-filtered", Contact = "", decks = 2 },
  { Casino = "hush-invalid", Contact = "", decks = 1, removed_5 = 5 },
]

[[table.expect]]
where = { Casino = "hush-filtered" }
values = { decks = 2 }
source = "hush-source"

[[table]]
name = "kept"
from = "hush-name"
filter = "Casino <> 'hush-filtered'"
show = ["Casino", "bust"]

[[table.expect]]
where = { Contact = "hush-unwritten" }
values = { Casino = "North", Contact = "hush-unwritten" }

[[table]]
name = "filed"
model = "dealer-overall"
cases = 'FOLDER/hush-folder/cases.csv'
labels = ["Casino", "Contact"]
ignore = ["hush header"]
invalid = "skip"
show = ["Casino", "decks", "bust"]

[[table.chart]]
name = "filed"
kind = "bar"
x = "Casino"
y = "bust"

[[table]]
name = "played"
model = "blackjack"
columns = ["house_edge"]
grid = { decks = "infinite", split_hands = 1, strategy = ["mimic_dealer", 'FOLDER/hush-folder/card.csv'] }

[[table.chart]]
name = "played"
kind = "bar"
x = "strategy"
y = "house_edge"

[[table]]
name = "one-card"
model = "blackjack"
grid = { decks = "infinite", split_hands = 1, strategy = 'FOLDER/hush-folder/card.csv' }
"#;

const CASES: &str = "Casino,Contact,decks,removed_5,hush header
hush-heading,,,,
East,hush-contact,6,0,hush-ignored
South,hush-contact,8,0,
West,hush-skipped,1,5,
";

fn planted(top: &str) -> Project {
    let project = Project::empty();
    project.scenario(&format!("{top}{}", SCENARIO.replace("FOLDER", project.path("").to_str().unwrap())));
    project.write("hush-folder/cases.csv", CASES);
    project.write("hush-folder/card.csv", include_str!("../../../scenarios/cautious-player.csv"));
    project.run("build").exits(0);
    project
}

/// The names of the files that have a mark, the insides of the workbook and of Parquet's files included.
fn marked_files(project: &Project) -> Vec<String> {
    let text_of = |name: &str, bytes: &[u8]| {
        let inside = match name.rsplit('.').next() {
            Some("xlsx") => unzipped(bytes),
            Some("parquet") => {
                let file = std::fs::File::open(project.path(&format!("output/{name}"))).unwrap();
                SerializedFileReader::new(file)
                    .unwrap()
                    .get_row_iter(None)
                    .unwrap()
                    .map(|row| row.unwrap().to_string())
                    .collect()
            }
            _ => String::new(),
        };
        format!("{name} {inside} {}", String::from_utf8_lossy(bytes))
    };
    let files = project.files("output").into_iter();
    files.filter(|(name, bytes)| text_of(name, bytes).to_lowercase().contains("hush")).map(|(name, _)| name).collect()
}

#[test]
fn no_file_has_a_comment_an_unpublished_table_a_row_left_out_or_a_path() {
    let project = planted("");
    assert_eq!(marked_files(&project), [""; 0]);
    let page = project.read("output/r/index.html");
    for counted in ["leaves out 1 row of its cases file", "leaves out 1 invalid point.", "Casino = West", "card.csv"] {
        assert!(page.contains(counted), "no {counted} in {page}");
    }
}

#[test]
fn the_search_for_marks_finds_those_that_a_table_writes() {
    let project =
        Project::table("dealer-overall", "formats = ['parquet']\nlabels = ['l']\ncases = [{ l = 'hush', decks = 1 }]");
    project.run("build").exits(0);
    assert_eq!(marked_files(&project), ["r/index.html", "r/r.xlsx", "r/t.csv", "r/t.parquet"]);
}

#[test]
fn the_scenario_is_published_only_on_request_and_its_hash_always() {
    let project = planted("publish_scenario = true\n");
    assert_eq!(marked_files(&project), ["r/scenario.toml"]);
    assert_eq!(project.read("output/r/scenario.toml"), project.read("scenarios/r.toml"));
    assert!(project.read("output/r/index.html").contains("href=\"scenario.toml\""));
    let package: Json = serde_json::from_str(&project.read("output/r/datapackage.json")).unwrap();
    let copy = package["oddsmith"]["files"].as_array().unwrap().iter().find(|file| file["path"] == "scenario.toml");
    assert_eq!(package["oddsmith"]["scenario"]["hash"], copy.unwrap()["hash"]);
}
