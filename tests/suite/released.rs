//! What earlier releases wrote, and what users stored for them, still holds. See `tests/released`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use calamine::{Reader, Xlsx};

use crate::support::{Project, assert_same_files, files};

const RELEASES: [&str; 2] = ["0.1.0", "0.2.0"];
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

/// A cell's number, and how far it may be from another that is within 1e-12 of it before both are rounded.
fn number_in(cell: &str) -> Option<(f64, f64)> {
    let (digits, scale) = cell.strip_suffix('%').map_or((cell, 1.0), |digits| (digits, 0.01));
    let number = digits.replace(',', ".").parse::<f64>().ok()? * scale;
    let twelfth_digit = 10_f64.powf(number.abs().log10().floor() - 11.0);
    Some((number, 1e-12 + 1.01 * twelfth_digit))
}

/// The same headers, rows and words, and the same exact figures. Simulated ones have changed with the seed.
#[track_caller]
fn assert_same_table(name: &str, found: &[u8], expected: &[u8]) {
    let first_line = expected.split(|&byte| byte == b'\n').next().unwrap();
    let separator = b"\t|;".iter().copied().find(|mark| first_line.contains(mark)).unwrap_or(b',');
    let [found, expected] = [found, expected].map(|text| {
        let mut reader = csv::ReaderBuilder::new().delimiter(separator).has_headers(false).from_reader(text);
        reader.records().map(Result::unwrap).collect::<Vec<_>>()
    });
    assert_eq!((&found[0], found.len()), (&expected[0], expected.len()), "the headers and the length of {name}");
    for (line, (found_row, expected_row)) in (1..).zip(found.iter().zip(&expected)) {
        for ((found, expected), header) in found_row.iter().zip(expected_row).zip(&expected[0]) {
            let is_played =
                header.contains("_simulated") || header.contains("_stderr") || name.contains("pivot-played");
            let agrees = match (number_in(found), number_in(expected)) {
                (Some((found, _)), Some((expected, within))) => is_played || (found - expected).abs() <= within,
                // The words of a refusal may improve.
                _ => header == "problem" && found.is_empty() == expected.is_empty(),
            };
            assert!(found == expected || agrees, "{name}:{line} has {found:?} under {header}, not {expected:?}");
        }
    }
}

#[track_caller]
fn assert_same_tables(mut found: BTreeMap<String, Vec<u8>>, mut expected: BTreeMap<String, Vec<u8>>) {
    for files in [&mut found, &mut expected] {
        files.retain(|file, _| file.ends_with(".csv"));
    }
    assert!(!expected.is_empty() && found.keys().eq(expected.keys()), "{:?}", found.keys());
    expected.iter().for_each(|(file, expected)| assert_same_table(file, &found[file], expected));
}

/// Builds a release's scenario after the changelog's `upgrades`, each a text and what takes its place. Every table
/// is as it was, and no name is gone.
#[track_caller]
fn assert_builds_as_released(release: &str, report: &str, upgrades: &[(&str, &str)]) {
    let (project, file) = (project_of(&format!("{release}/scenarios")), format!("{report}.toml"));
    for (old, new) in upgrades {
        assert!(project.read(&file).contains(old), "{file} has no {old}");
        project.write(&file, project.read(&file).replace(old, new));
    }
    project.run(&format!("build {file}")).exits(0);

    let expected = fixtures(&format!("{release}/expected/{report}"));
    let names = names_in(&project, report);
    let gone: Vec<&str> =
        str::from_utf8(&expected[NAMES]).unwrap().lines().filter(|name| !names.contains(*name)).collect();
    assert!(gone.is_empty(), "{report} has lost {gone:#?}");
    assert_same_tables(project.files(&format!("output/{report}")), expected);
}

#[test]
#[ignore = "slow"]
fn every_model_gives_the_same_figures() {
    assert_builds_as_released(
        "0.1.0",
        "models",
        &[("[{ faces = 4 }, { roll", "[{ faces = 4, roll = 'random_die' }, { roll")],
    );
    assert_builds_as_released("0.2.0", "models", &[]);
}

#[test]
fn every_scenario_key_gives_the_same_table() {
    // A label may no longer have a parameter's name, but its heading may.
    let headed = "labels = ['Game']\nshow = [{ column = 'Game', heading = 'Rules' }, \
        'soft_17', 'blackjack_pays', 'decks', 'split_hands', 'house_edge', 'house_edge_change']";
    assert_builds_as_released("0.1.0", "keys", &[("{ Rules =", "{ Game ="), ("labels = [\"Rules\"]", headed)]);
    assert_builds_as_released("0.2.0", "steps", &[]);
}

#[test]
fn cases_files_and_strategy_cards_are_read_the_same() {
    let plain = "labels = ['Casino', 'Plan']\nrename = { Strategy = 'Plan' }\nempty = 'default'
        show = ['Casino', { column = 'Plan', heading = 'Strategy' }, 'decks', 'soft_17', 'peek', 'bust']";
    let upgrades =
        [("labels = [\"Casino\", \"Strategy\"]", plain), ("\"games.xlsx\"", "'games.xlsx'\nempty = 'default'")];
    assert_builds_as_released("0.1.0", "cases", &upgrades);
    assert_builds_as_released("0.2.0", "cases", &[("\"merged.csv\"", "'merged.csv'\nempty = 'default'")]);
}

#[test]
fn an_output_folder_is_rebuilt_in_place_and_keeps_the_users_files() {
    for release in RELEASES {
        let project = project_of(&format!("{release}/rebuilt"));
        let renamed = project.read("small.toml").replace("\"dropped\"", "\"renamed\"").replace("A small", "A rebuilt");
        project.write("small.toml", renamed);
        project.run("build small.toml --out fresh").exits(0);
        for output in ["output", "fresh"] {
            project.write(&format!("{output}/small/notes.txt"), "mine");
            project.write(&format!("{output}/small/drafts/one.csv"), "also mine");
            project.write(&format!("{output}/CNAME"), "example.org");
        }

        let ran = project.run("build small.toml").exits(0).says(&["small: built"]);
        // The first release did not seal its front page, which therefore counts as the user's.
        assert_eq!(ran.err.contains("warning"), release == "0.1.0", "{}", ran.err);
        if release == "0.1.0" {
            ran.says(&["index.html is not known to be oddsmith's, so it is kept; delete it"]);
            fs::remove_file(project.path("output/index.html")).unwrap();
        }
        project.run("build small.toml").exits(0).says(&["small: unchanged"]);
        assert_same_files(&project.files("output"), &project.files("fresh"));
        assert!(project.read("output/index.html").contains("A rebuilt report"));
        let released = fixtures(&format!("{release}/rebuilt/output/small"));
        assert_same_table("kept", project.read("output/small/kept.csv").as_bytes(), &released["kept.csv"]);
        assert_same_table("renamed", project.read("output/small/renamed.csv").as_bytes(), &released["dropped.csv"]);
    }
}

/// A release's sweep, as if that had not come to some shards, and beside it today's plain build.
fn sweep_without(release: &str, unfinished: &[u32]) -> Project {
    let project = project_of(&format!("{release}/sweep"));
    for shard in unfinished {
        fs::remove_file(project.path(&format!("parts/sweep.{shard}-of-{SHARDS}.part"))).unwrap();
    }
    let missing = project.run(&format!("missing sweep.toml --parts parts --shards {SHARDS}")).exits(0).out;
    assert!(missing.lines().eq(unfinished.iter().map(u32::to_string)), "{missing}");
    project.run("build sweep.toml --out plain").exits(0);
    project
}

/// Merges, and gives the tables of which it computed something.
#[track_caller]
fn merge(project: &Project, options: &str) -> Vec<String> {
    let said = project.run(&format!("merge sweep.toml --parts parts --force {options}")).exits(0).err;
    assert_same_tables(project.files("output/sweep"), project.files("plain/sweep"));
    said.lines().filter_map(|line| Some(line.strip_prefix("sweep/")?.split_once(':')?.0.to_owned())).collect()
}

#[test]
#[ignore = "slow"]
fn every_record_of_a_released_sweep_is_used_unless_its_table_reads_a_file() {
    for (release, reading_files) in RELEASES.into_iter().zip([&["cases"][..], &["cases", "cautious"]]) {
        let project = sweep_without(release, &[]);
        assert_eq!(merge(&project, ""), reading_files);
        assert_ne!(project.read("output/sweep/played.csv"), project.read("plain/sweep/played.csv"));
    }
}

#[test]
#[ignore = "slow"]
fn a_released_sweep_is_finished_by_fill_or_by_new_shards() {
    for (release, unfinished) in RELEASES.into_iter().zip([&[1, 2, 3, 4, 5, 6, 8, 9, 10][..], &[1, 3, 5, 7, 9]]) {
        let project = sweep_without(release, unfinished);
        project.run("merge sweep.toml --parts parts").exits(1).says(&["sweep.1-of-10.part is missing", "--fill"]);
        merge(&project, "--fill");

        let released_parts = project.files("parts");
        for shard in 1..=SHARDS {
            project.run(&format!("build sweep.toml --shard {shard}/{SHARDS} --out parts")).exits(0);
        }
        let mut parts = project.files("parts");
        parts.retain(|name, _| released_parts.contains_key(name));
        assert_same_files(&parts, &released_parts);
        merge(&project, "");
    }
}
