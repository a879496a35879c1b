use std::fs;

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
    // The sweep has 44 rows, so 64 shards are more than that.
    for shards in [1, 3, 64] {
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
    let mut older = sound.clone();
    older[28] = b'9';
    let faults: [(&str, Option<&[u8]>, &str); 9] = [
        (second, None, "is missing"),
        ("copy.part", Some(sound), "is repeated"),
        (second, Some(&parts["r.1-of-3.part"]), "is repeated"),
        (second, Some(&sound[..sound.len() - 1]), "cut off"),
        (second, Some(&sound[..10]), "cut off"),
        (second, Some(&flipped), "damaged"),
        (second, Some(&older), "is foreign: oddsmith 9"),
        (second, Some(&other[second]), "another scenario"),
        ("r.1-of-2.part", Some(&other["r.1-of-2.part"]), "is foreign"),
    ];
    for (name, bytes, cause) in faults {
        let path = project.path(&format!("parts/{name}"));
        bytes.map_or_else(|| fs::remove_file(&path), |bytes| fs::write(&path, bytes)).unwrap();
        project.run("merge --parts parts").exits(1).says(&[name, cause]);
        assert_same_files(&project.files("output"), &report);
        parts.get(name).map_or_else(|| fs::remove_file(&path), |bytes| fs::write(&path, bytes)).unwrap();
    }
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
    let project = long_table_of_rolls("", 2999);
    project.run("build --shard 1/20 --out parts").exits(0);
    project.run("build --shard 20/20 --out parts").exits(2).says(&["c.csv:2999", "does not use `dice`"]);
    assert_eq!(project.files("parts").len(), 1);
    project.run("missing --parts parts --shards 20").exits(2).says(&["c.csv:2999"]);
}

/// The part that 0.1.0 would have written in place of one that holds a whole sweep. The records are the same.
fn as_of_release(project: &Project, scenario: &str, cases: &str) -> Vec<u8> {
    let hash = |bytes: &[u8]| Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect::<String>();
    let part = project.files("parts").remove("r.1-of-1.part").unwrap();
    let lines: Vec<&[u8]> = part[..part.len() - 64].splitn(3, |&byte| byte == b'\n').collect();
    let mut header: serde_json::Value = serde_json::from_slice(lines[1]).unwrap();
    header["version"] = "0.1.0".into();
    header["fingerprint"] = hash(["0.1.0", "r", scenario, &hash(cases.as_bytes())].join("\0").as_bytes()).into();
    let body = [lines[0], header.to_string().as_bytes(), lines[2]].join(&b'\n');
    [&body, hash(&body).as_bytes()].concat()
}

#[test]
fn only_a_released_part_whose_cases_were_misread_is_refused() {
    let scenario = table_text("dealer-overall", "cases = 'c.csv'\nlabels = ['game']");
    // 0.1.0 took the note under the table for a case of defaults.
    for (cases, was_misread) in [("game,decks\nOne,1\n", false), ("game,decks\nOne,1\n\nAs of May\n", true)] {
        let project = Project::new(&scenario);
        sharded(project.write("scenarios/c.csv", cases), 1);
        project.write("parts/r.1-of-1.part", as_of_release(&project, &scenario, cases));
        let missing = project.run("missing --parts parts --shards 1").exits(0).out;
        assert_eq!(missing, if was_misread { "1\n" } else { "" });
        if was_misread {
            project
                .run("merge --parts parts")
                .exits(1)
                .says(&["0.1.0 wrote it, and misread the cases of the table `t`"]);
            sharded(&project, 1);
        }
        project.run("merge --parts parts").exits(0);
    }
}
