use std::fs;

use serde_json::{Value as Json, json};
use sha2::{Digest, Sha256};

use crate::support::{Project, assert_same_files, table_text};

const SWEEP: &str = "
[[table]]\nname = 'edge'\nmodel = 'blackjack'\ninvalid = 'blank'\nbaseline = { removed_5 = 0 }\ngrid = { peek = [true, false], decks = 1, split_hands = 1, removed_5 = { from = 0, to = 5 } }
[[table]]\nname = 'played'\nmodel = 'dealer'\nsimulate = { trials = 3000 }\ncolumns = ['bust']\nshoes = { removed = 9, sample = 7 }\ngrid = { decks = 1, upcard = [5, 'A'] }
[[table]]\nname = 'coin'\nmodel = 'coin'\npivot = { across = 'p', value = 'alice_wins' }\ngrid = { stones = { from = 1, to = 9 }, p = [0.5, 0.6], q = 0.5 }
[[table.chart]]\nname = 'c'\nkind = 'line'\nx = 'stones'\ny = 'bob_wins'\nseries = 'p'\nsize = [320, 200]
[[table.expect]]\nwhere = { stones = 1, p = 0.5 }\nvalues = { alice_wins = '2/3' }
";

fn sharded(project: &Project, shards: u32) {
    for shard in 1..=shards {
        project.run(&format!("build --shard {shard}/{shards} --out parts")).exits(0);
    }
}

#[test]
fn merged_shards_have_the_bytes_of_a_plain_build() {
    // The sweep has 44 rows, so 45 shards are more than that.
    for shards in [1, 3, 45] {
        let project = Project::new(SWEEP);
        project.run("build --out plain").exits(0);
        sharded(&project, shards);
        project.run("merge --parts parts").exits(0).says(&["1 expectation met", "play and theory agree"]);
        assert_same_files(&project.files("output"), &project.files("plain"));
    }
}

/// Each shard's range of work in the one table.
fn work_of_shards(keys: &str, shards: u32) -> Vec<[u64; 2]> {
    let project = Project::table("blackjack", keys);
    sharded(&project, shards);
    work_of_parts(&project)
}

fn work_of_parts(project: &Project) -> Vec<[u64; 2]> {
    let work = |part: &Vec<u8>| {
        let header: serde_json::Value =
            serde_json::from_slice(part.split(|&byte| byte == b'\n').nth(1).unwrap()).unwrap();
        ["start", "end"].map(|end| header["work"][0][end].as_u64().unwrap())
    };
    project.files("parts").values().map(work).collect()
}

#[test]
fn shards_get_equal_work_and_keep_a_shoes_rule_sets_together() {
    let grid = "grid = { surrender = ['none', 'late', 'early'], split_hands = 1, decks = { from = 6, to = 19 } }";
    for [start, end] in work_of_shards(grid, 4) {
        assert!(start % 3 == 0 && [9, 12].contains(&(end - start)), "{start} to {end}");
    }
}

#[test]
fn a_shard_gets_more_of_the_shoes_that_make_few_hands() {
    let keys = "cases = [{}, { removed_a = 4, removed_2 = 4, removed_3 = 4 }]
        grid = { decks = 1, split_hands = 1, removed_10 = { from = 0, to = 9 } }";
    let [_, end_of_first] = work_of_shards(keys, 2)[0];
    assert!((5..=7).contains(&end_of_first), "{end_of_first} of the ten rich shoes");
}

#[test]
fn the_first_point_of_a_long_table_does_not_speak_for_its_neighbours() {
    // The first die has one face, and the others of the sample's first stretch have thousands.
    let grid = "grid = { roll = 'random_die', outcome = 1, faces = [1, { from = 5001, to = 14000 }] }";
    let project = Project::table("dice-roll", grid);
    project.run("build --shard 1/9000 --out parts").exits(0);
    let [_, end] = work_of_parts(&project)[0];
    assert!(end < 9, "the first shard has {end} points");
}

#[test]
fn a_finished_part_is_not_computed_again() {
    let project = Project::new(SWEEP);
    let missing = || project.run("missing --parts parts --shards 3").exits(0).out;
    assert_eq!(missing(), "1\n2\n3\n");
    sharded(&project, 3);
    project.run("build --shard 2/3 --out parts").exits(0).says(&["unchanged"]);
    project.write("parts/r.2-of-3.part", "oddsmith part 1\n");
    assert_eq!(missing(), "2\n");
    project.run("build --shard 2/3 --out parts").exits(0).says(&["built shard 2/3"]);
    assert_eq!((missing().as_str(), project.files("parts").len()), ("", 3));
}

#[test]
fn merge_refuses_a_bad_part_by_name_even_when_the_report_is_current() {
    let project = Project::new(&format!("# Another scenario.\n{SWEEP}"));
    project.run("build --shard 2/3 --out other").exits(0);
    project.scenario(SWEEP).run("build --shard 1/2 --out other").exits(0);
    sharded(&project, 3);
    project.run("merge --parts parts").exits(0);
    project.run("merge --parts parts").exits(0).says(&["unchanged"]);

    let (report, parts, other, second) =
        (project.files("output"), project.files("parts"), project.files("other"), "r.2-of-3.part");
    let sound = &parts[second];
    let flipped: Vec<u8> =
        sound.iter().enumerate().map(|(place, byte)| byte ^ u8::from(place == sound.len() - 70)).collect();
    let mut other_version = sound.clone();
    other_version[28] = b'9';
    let faults: [(&str, Option<&[u8]>, &str); 9] = [
        (second, None, "is missing"),
        ("copy.part", Some(sound), "is repeated"),
        (second, Some(&parts["r.1-of-3.part"]), "is repeated"),
        (second, Some(&sound[..sound.len() - 1]), "cut off"),
        (second, Some(&sound[..10]), "cut off"),
        (second, Some(&flipped), "damaged"),
        (second, Some(&other_version), "is foreign"),
        (second, Some(&other[second]), "another scenario"),
        ("r.1-of-2.part", Some(&other["r.1-of-2.part"]), "is foreign"),
    ];
    let mut said = String::new();
    for (name, bytes, cause) in faults {
        let path = project.path(&format!("parts/{name}"));
        bytes.map_or_else(|| fs::remove_file(&path), |bytes| fs::write(&path, bytes)).unwrap();
        said += &project.run("merge --parts parts --quiet").exits(1).says(&[name, cause]).err;
        if bytes.is_some() {
            project.run("merge --parts parts --fill").exits(1).says(&[name, cause]);
        }
        assert_same_files(&project.files("output"), &report);
        parts.get(name).map_or_else(|| fs::remove_file(&path), |bytes| fs::write(&path, bytes)).unwrap();
    }
    insta::assert_snapshot!(said.replace('\\', "/"));
}

#[test]
fn merge_checks_the_expectations() {
    let project = Project::new(&SWEEP.replace("'2/3'", "0.5"));
    sharded(&project, 2);
    project.run("merge --parts parts").exits(1).says(&["expected to be 0.5"]);
    assert!(!project.path("output/r").exists());
}

#[track_caller]
fn assert_merges_as_built(project: &Project, shards: u32) {
    project.run("build --out plain").exits(0);
    sharded(project, shards);
    assert_eq!(project.run(&format!("missing --parts parts --shards {shards}")).exits(0).out, "");
    project.run("merge --parts parts").exits(0);
    assert_same_files(&project.files("output"), &project.files("plain"));
}

#[test]
fn fractions_come_through_parts_and_baselines() {
    let keys = "fractions = true\ninvalid = 'blank'\nbaseline = { removed_10 = 0 }\ncolumns = ['blackjack', 'bust']
        grid = { decks = [8, 1000], peek = false, removed_10 = [0, 129], upcard = [2, 'A'] }";
    let project = Project::table("dealer", keys);
    assert_merges_as_built(&project, 3);
    assert!(project.read("output/r/t.csv").contains("\n8,false,0,A,128/415,0,"));
}

/// A roll of many faces makes the sample small, so that a table of these few cases counts as long.
fn long_table_of_rolls(keys: &str, invalid_line: usize) -> Project {
    let case = |line: usize| match line {
        2 => "random_die,2100,1\n".to_owned(),
        _ => format!("random_die,{},{}\n", 1 + line % 5, if line == invalid_line { 2 } else { 1 }),
    };
    let project = Project::table("dice-roll", &format!("cases = 'c.csv'\ngrid = {{ outcome = 1 }}\n{keys}"));
    project.write("scenarios/c.csv", format!("roll,faces,dice\n{}", (2..3002).map(case).collect::<String>()));
    project
}

#[test]
fn a_long_table_is_cut_by_a_sample_in_every_command() {
    assert_merges_as_built(&long_table_of_rolls("invalid = 'skip'", 2000), 5);
}

#[test]
fn a_shard_of_a_long_table_refuses_its_own_invalid_point() {
    let project = long_table_of_rolls("", 3000);
    project.run("build --shard 1/20 --out parts").exits(0);
    project.run("build --shard 20/20 --out parts").exits(2).says(&["c.csv:3000", "does not use `dice`"]);
    assert_eq!(project.files("parts").len(), 1);
    project.run("missing --parts parts --shards 20").exits(2).says(&["c.csv:3000"]);
}

#[test]
fn fill_computes_what_no_part_holds() {
    let project = Project::new(SWEEP);
    project.run("build --out plain").exits(0);
    sharded(&project, 4);
    for shard in [2, 4, 1, 3] {
        fs::remove_file(project.path(&format!("parts/r.{shard}-of-4.part"))).unwrap();
        project.run("merge --parts parts --fill --force").exits(0).says(&["to compute, since they are in no part"]);
        assert_same_files(&project.files("output"), &project.files("plain"));
    }
}

#[test]
fn a_table_that_stops_at_its_limit_is_merged_as_it_is_built() {
    let keys = "limit = 2\nsimulate = { trials = 50 }\nbaseline = { faces = 40 }\ncolumns = ['win']
        grid = { pick_1 = [1, 2], players = 2, faces = { from = 2, to = 40 } }";
    assert_merges_as_built(&Project::table("dice", keys), 3);
}

fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// A part, taken apart so that it can be made into what another program might have written.
struct Forgery {
    name: String,
    header: Json,
    records: Vec<Vec<u8>>,
}

impl Forgery {
    fn of(project: &Project, name: &str) -> Self {
        let part = project.files("parts").remove(name).unwrap();
        let lines: Vec<&[u8]> = part[..part.len() - 64].splitn(3, |&byte| byte == b'\n').collect();
        let (mut records, mut rest) = (Vec::new(), lines[2]);
        while let Some(len) = rest.split_off(..4) {
            records.push(rest.split_off(..u32::from_le_bytes(len.try_into().unwrap()) as usize).unwrap().to_vec());
        }
        Self { name: name.to_owned(), header: serde_json::from_slice(lines[1]).unwrap(), records }
    }

    /// Of a later version, whose header has a field that we do not know.
    fn of_another_version(project: &Project, name: &str, inputs: &[&str]) -> Self {
        let mut forgery = Self::of(project, name);
        let mut made_from = vec!["9.0.0".to_owned(), "r".to_owned(), project.read("scenarios/r.toml")];
        made_from.extend(inputs.iter().map(|file| sha256(project.read(file).as_bytes())));
        forgery.header["version"] = "9.0.0".into();
        forgery.header["fingerprint"] = sha256(made_from.join("\0").as_bytes()).into();
        forgery.header["weather"] = "fine".into();
        forgery
    }

    fn write(&self, project: &Project) {
        let mut body = format!("oddsmith part 1\n{}\n", self.header).into_bytes();
        self.records.iter().for_each(|record| body.extend((record.len() as u32).to_le_bytes().iter().chain(record)));
        project.write(&format!("parts/{}", self.name), [&body, sha256(&body).as_bytes()].concat());
    }

    fn say_nothing_of_contents(&mut self) {
        self.header.as_object_mut().unwrap().remove("tables");
    }
}

/// Its work runs through the picks for each die, and its rows through the dice for each pick.
const PICKS: &str = "columns = ['win', 'best_win']\ngrid = { pick_1 = [1, 2, 3], players = 2, faces = [5, 6, 7, 8] }";

#[test]
fn no_part_of_another_version_puts_a_figure_in_the_wrong_place() {
    let project = Project::table("dice", PICKS);
    project.run("build --out plain").exits(0);
    let in_row_order =
        |part: &mut Forgery| part.records = (0..12).map(|row| part.records[row % 4 * 3 + row / 4].clone()).collect();
    let swap_columns = |part: &mut Forgery| {
        part.records.iter_mut().flat_map(|rows| rows.chunks_mut(16)).for_each(|row| row.rotate_left(8))
    };
    let (described, solved) = (Some("holds other points or columns"), Some("gave other rows or figures"));
    type Change<'a> = &'a dyn Fn(&mut Forgery);
    let changes: [(&[Change], Option<&str>); 10] = [
        (&[], None),
        (&[&Forgery::say_nothing_of_contents], None),
        (&[&|part| part.header["tables"][0]["columns"] = json!(["best_win", "win"]), &swap_columns], described),
        (&[&|part| part.header["tables"][0]["points"] = "others".into()], described),
        (&[&|part| part.header["tables"][0]["order"] = json!([7, 0])], described),
        (&[&|part| part.header["work"][0] = json!({ "start": 1, "end": 13 })], described),
        (&[&Forgery::say_nothing_of_contents, &in_row_order], solved),
        (&[&Forgery::say_nothing_of_contents, &swap_columns], solved),
        (&[&|part| part.records[7].extend([0; 16])], solved),
        (&[&|part| part.records[7].truncate(16)], solved),
    ];
    for (changes, why_computed) in changes {
        project.run("build --shard 1/1 --out parts --force").exits(0);
        let mut part = Forgery::of_another_version(&project, "r.1-of-1.part", &[]);
        changes.iter().for_each(|change| change(&mut part));
        part.write(&project);
        let said = project.run("merge --parts parts --force").exits(0).says(why_computed.as_slice()).err;
        assert_eq!(said.contains("12 points to compute"), why_computed.is_some(), "{said}");
        assert_same_files(&project.files("output"), &project.files("plain"));
    }
}

#[test]
fn a_part_in_another_order_of_work_is_used_and_filled_in_that_order() {
    let project = Project::table("dice", PICKS);
    project.run("build --out plain").exits(0);
    sharded(&project, 1);
    // The first five rows: every die with a pick of 1, and the first with a pick of 2.
    let mut part = Forgery::of_another_version(&project, "r.1-of-1.part", &[]);
    part.records = [0, 3, 6, 9, 1].map(|position| part.records[position].clone()).to_vec();
    let settings = [(5, 1), (6, 1), (7, 1), (8, 1), (5, 2)]
        .map(|(faces, pick)| json!([["faces", faces.to_string()], ["pick_1", pick.to_string()], ["players", "2"]]));
    part.header["tables"][0]["points"] = sha256(json!(settings).to_string().as_bytes()).into();
    part.header["tables"][0]["order"].as_array_mut().unwrap().reverse();
    part.header["work"][0]["end"] = 5.into();
    part.write(&project);

    project.run("merge --parts parts").exits(1).says(&["do not hold each point of `t` once", "--fill"]);
    project.run("merge --parts parts --fill").exits(0).says(&["7 points to compute"]);
    assert_same_files(&project.files("output"), &project.files("plain"));
}

#[test]
fn only_parts_of_two_versions_may_overlap() {
    let project = Project::table("dice", PICKS);
    project.run("build --out plain").exits(0);
    sharded(&project, 2);
    let last_of_first = Forgery::of(&project, "r.1-of-2.part").records.pop().unwrap();
    let name = "r.2-of-2.part";
    for (mut second, code) in [(Forgery::of(&project, name), 1), (Forgery::of_another_version(&project, name, &[]), 0)]
    {
        second.say_nothing_of_contents();
        second.header["work"][0]["start"] = (second.header["work"][0]["start"].as_u64().unwrap() - 1).into();
        second.records.insert(0, last_of_first.clone());
        second.write(&project);
        project.run("merge --parts parts").exits(code);
    }
    assert_same_files(&project.files("output"), &project.files("plain"));
}

#[test]
fn a_point_that_another_version_left_blank_is_not_taken_for_solved() {
    let project = Project::table(
        "coin",
        "invalid = 'blank'\ncolumns = ['alice_wins']\ngrid = { stones = { from = 1, to = 5000 }, p = 0.5, q = 0.5 }",
    );
    project.run("build --out plain").exits(0);
    sharded(&project, 1);
    let mut part = Forgery::of_another_version(&project, "r.1-of-1.part", &[]);
    let empty_cell = 0x7ff4_0000_656d_7074_u64;
    part.records[4001] = empty_cell.to_le_bytes().to_vec();
    part.write(&project);
    project.run("merge --parts parts").exits(0).says(&["5,000 points to compute"]);
    assert_same_files(&project.files("output"), &project.files("plain"));
}

#[test]
fn a_cases_file_that_another_version_read_is_computed_afresh() {
    let project = Project::new(&table_text("dealer-overall", "cases = 'c.csv'"));
    sharded(project.write("scenarios/c.csv", "decks\n1\n2\n"), 1);
    assert!(!project.run("merge --parts parts").exits(0).err.contains("to compute"));
    Forgery::of_another_version(&project, "r.1-of-1.part", &["scenarios/c.csv"]).write(&project);
    project.run("merge --parts parts").exits(0).says(&["r/t: 2 points to compute, since another version read"]);
}

/// The command of the Indexed Job in the docs, with the index that Kubernetes would give each pod.
#[cfg(unix)]
#[test]
fn an_indexed_job_on_kubernetes_builds_every_shard() {
    let page = include_str!("../../docs/cluster.md");
    let value = |key: &str| page.lines().find_map(|line| line.trim().strip_prefix(key)).unwrap();
    let (pods, script): (u32, _) = (value("completions: ").parse().unwrap(), value("- exec oddsmith "));
    let project = Project::empty();
    project.write("sweep.toml", table_text("dice", PICKS));
    for index in 0..pods {
        project.run_after(&format!("JOB_COMPLETION_INDEX={index}"), script).exits(0);
    }
    project.run("merge sweep.toml --parts parts").exits(0);
    project.run(&format!("build sweep.toml --shard 0/{pods}")).exits(2).says(&["add 1 to an index that starts at 0"]);
}
