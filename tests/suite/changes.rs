//! `build --changes`, and what `--verify` says of rows.

use std::fs;

use crate::support::{Project, Random, assert_same_files, table_text};

const HEADER: &str = "report,table,change,row,column,old,new\n";

/// The lines after the header, which must be there if any line is.
#[track_caller]
fn whole_changes(project: &Project) -> Vec<String> {
    let out = project.run("build --quiet --changes").exits(0).out;
    let lines = if out.is_empty() { "" } else { out.strip_prefix(HEADER).unwrap() };
    assert_ne!(out, HEADER);
    lines.lines().map(str::to_owned).collect()
}

/// The same, without the cells of the rows that were added or removed.
#[track_caller]
fn changes(project: &Project) -> Vec<String> {
    let shortened = |line: String| match line.split_once(",,") {
        Some((start, _)) if line.contains(",added,") || line.contains(",removed,") => format!("{start},,,"),
        _ => line,
    };
    whole_changes(project).into_iter().map(shortened).collect()
}

/// Alice's chance is 2/3 with one stone, 4/9 with two and 14/27 with three.
fn coin(rest: &str) -> String {
    table_text("coin", &format!("decimals = 3\n{rest}"))
}

fn stones(list: &str, rest: &str) -> String {
    coin(&format!("grid = {{ stones = {list}, p = 0.5, q = 0.5 }}\n{rest}"))
}

#[track_caller]
fn changes_between(old: &str, new: &str) -> Vec<String> {
    let project = Project::new(old);
    assert_eq!(changes(&project), [""; 0], "a first build has no changes");
    changes(project.scenario(new))
}

fn casinos(cases: &str, rest: &str) -> Project {
    let keys = format!("cases = 'c.csv'\ngrid = {{ p = 0.5, q = 0.5 }}\ncolumns = ['alice_wins']\n{rest}");
    let project = Project::new(&coin(&keys));
    project.write("scenarios/c.csv", cases).run("build").exits(0);
    project
}

#[test]
fn rows_are_matched_by_their_parameters_wherever_they_stand() {
    assert_eq!(
        changes_between(&stones("[1, 2, 3]", ""), &stones("[4, 3, 1]", "")),
        ["r,t,added,stones=4 p=0.5 q=0.5,,,", "r,t,removed,stones=2 p=0.5 q=0.5,,,"]
    );
    assert_eq!(changes_between(&stones("[1, 2, 3]", ""), &stones("[1, 2, 3]", "sort = 'alice_wins'")), [""; 0]);
    assert_eq!(
        changes_between(&stones("1", ""), &stones("1", "title = 'New'\ncsv = { separator = ';', bom = true }")),
        [""; 0]
    );
}

#[test]
fn a_case_with_a_label_is_changed_by_an_edit_and_one_without_is_replaced() {
    let project = casinos("name,stones\n\"North, \"\"Old\"\"\",1\nSouth,2\n", "labels = ['name']");
    project.write("scenarios/c.csv", "name,stones\nEast,1\nSouth,2\n\"North, \"\"Old\"\"\",3\n");
    assert_eq!(
        changes(&project),
        [
            "r,t,added,name=East p=0.5 q=0.5,,,",
            r#"r,t,changed,"name=North, ""Old"" p=0.5 q=0.5",stones,1,3"#,
            r#"r,t,changed,"name=North, ""Old"" p=0.5 q=0.5",alice_wins,0.667,0.519"#,
        ]
    );

    let project = casinos("stones,bet\n1,5\n2,5\n", "numbers = ['bet']");
    assert_eq!(
        changes(project.write("scenarios/c.csv", "stones,bet\n3,5\n2,10\n")),
        [
            "r,t,added,stones=3 p=0.5 q=0.5,,,",
            "r,t,changed,stones=2 p=0.5 q=0.5,bet,5,10",
            "r,t,removed,stones=1 p=0.5 q=0.5,,,"
        ]
    );
}

#[test]
fn an_added_or_removed_row_has_its_cells_and_of_two_with_one_label_the_untouched_keeps_its_row() {
    let project = casinos("name,stones\nNorth,1\nNorth,2\nSouth,1\n", "labels = ['name']");
    assert_eq!(
        whole_changes(project.write("scenarios/c.csv", "name,stones\nNorth,2\nNorth,3\nEast,1\n")),
        [
            "r,t,changed,name=North p=0.5 q=0.5,stones,1,3",
            "r,t,changed,name=North p=0.5 q=0.5,alice_wins,0.667,0.519",
            "r,t,added,name=East p=0.5 q=0.5,,,name=East stones=1 p=0.5 q=0.5 alice_wins=0.667",
            "r,t,removed,name=South p=0.5 q=0.5,,name=South stones=1 p=0.5 q=0.5 alice_wins=0.667,",
        ]
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_list_that_cannot_be_printed_publishes_nothing() {
    let project = Project::new(&stones("1", ""));
    project.run("build").exits(0);
    let before = project.files("output");
    project.scenario(&stones("2", "")).run_after("true", "build --changes >/dev/full").exits(1).says(&["the changes"]);

    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(project.command("build --changes").stdout(writer).output().unwrap().status.code(), Some(1));
    assert_same_files(&project.files("output"), &before);
    assert_eq!(changes(&project).len(), 2);
}

#[test]
fn a_summary_is_matched_by_its_groups() {
    let summary = "summary = { by = 'p', values = { games = 'count()' } }";
    assert_eq!(
        changes_between(&stones("[1, 2]", summary), &stones("[1, 2, 3]", summary)),
        ["r,t,changed,p=0.5,games,2,3"]
    );
    let one_row = "summary = { values = { games = 'count()' } }";
    assert_eq!(changes_between(&stones("1", one_row), &stones("[1, 2]", one_row)), ["r,t,changed,,games,1,2"]);
}

#[test]
fn only_written_cells_count_and_a_new_heading_is_no_change() {
    let plain = stones("[1, 2]", "show = ['stones', 'alice_wins']");
    let headed = "show = [{ column = 'alice_wins', heading = 'Alice' }, { column = 'stones', heading = 'N' }]";
    assert_eq!(changes_between(&plain, &stones("[1, 2]", headed)), [""; 0]);
    assert_eq!(changes_between(&plain, &stones("[1, 2, 3]", headed)), ["r,t,added,N=3,,,"]);
    assert_eq!(
        changes_between(&plain, &stones("1", "show = ['stones', 'bob_wins']")),
        ["r,t,changed,stones=1,bob_wins,,0.333", "r,t,changed,stones=1,alice_wins,0.667,", "r,t,removed,stones=2,,,"]
    );

    let unnamed = "show = ['alice_wins']";
    assert_eq!(
        changes_between(&stones("[1, 2]", unnamed), &stones("[1, 3]", unnamed)),
        ["r,t,changed,row=2,alice_wins,0.444,0.519"]
    );
}

#[test]
fn a_row_is_still_known_when_its_default_becomes_an_axis() {
    let dealer = |grid: &str| table_text("dealer", &format!("columns = ['bust']\ngrid = {{ {grid} upcard = 6 }}"));
    assert_eq!(
        changes_between(&dealer(""), &dealer("decks = [6, 8],")),
        ["r,t,added,decks=6 upcard=6,,,", "r,t,changed,decks=8 upcard=6,decks,,8"]
    );
}

#[test]
fn a_pivot_changes_in_its_wide_columns() {
    let pivot = "pivot = { across = 'stones', value = 'alice_wins' }";
    assert_eq!(
        changes_between(&stones("[1, 2]", pivot), &stones("[2, 3]", pivot)),
        ["r,t,changed,p=0.5 q=0.5,stones=3,,0.519", "r,t,changed,p=0.5 q=0.5,stones=1,0.667,"]
    );
}

#[test]
fn whole_tables_come_and_go_and_all_reports_share_one_header() {
    let project = Project::new(&stones("1", ""));
    project.write("scenarios/s.toml", stones("1", "")).run("build").exits(0);
    project.scenario(&stones("1", "").replace("\"t\"", "\"u\"")).write("scenarios/s.toml", stones("[1, 2]", ""));
    project.write("scenarios/first.toml", stones("1", ""));
    assert_eq!(
        changes(&project),
        [
            "r,u,added,stones=1 p=0.5 q=0.5,,,",
            "r,t,removed,stones=1 p=0.5 q=0.5,,,",
            "s,t,added,stones=2 p=0.5 q=0.5,,,"
        ]
    );
    assert_eq!(changes(&project), [""; 0]);
}

#[test]
fn a_report_that_is_not_published_has_no_changes() {
    let project = Project::new(&stones("1", ""));
    project.run("build").exits(0);
    project.write("output/r/u.csv", "mine").scenario(&stones("2", "").replace("\"t\"", "\"u\""));
    assert_eq!(project.run("build --changes").exits(1).out, "");
}

#[test]
fn a_merge_lists_its_changes_too() {
    let project = Project::new(&stones("1", ""));
    project.run("build").exits(0);
    project.scenario(&stones("[1, 2]", "")).run("build --shard 1/1 --out=-x").exits(0);
    let cells = project.run("table coin stones=2 p=0.5 q=0.5 --decimals 3").exits(0).out;
    let [names, values] = [0, 1].map(|line| cells.lines().nth(line).unwrap().split(','));
    let cells = names.zip(values).map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(" ");
    let out = project.run("merge --parts -x --changes").exits(0).out;
    assert_eq!(out, format!("{HEADER}r,t,added,stones=2 p=0.5 q=0.5,,,{cells}\n"));
    project.run("build --shard 1/1 --changes").exits(2);
}

#[test]
fn a_report_from_the_first_release_or_without_its_package_is_compared() {
    for has_package in [true, false] {
        let project = Project::empty();
        for (name, bytes) in
            crate::support::files(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/0.1.0/rebuilt").as_ref())
        {
            project.write(&name.replace("small.toml", "scenarios/small.toml"), bytes);
        }
        if has_package {
            let scenario = project.read("scenarios/small.toml");
            project.write("scenarios/small.toml", scenario.replace("\"dropped\"", "\"renamed\""));
            let listed = project.run("build --verify --changes").exits(1).out;
            let cells = format!("bust={}", project.read("output/small/dropped.csv").lines().last().unwrap());
            assert_eq!(
                listed,
                format!("{HEADER}small,renamed,added,,,,{cells}\nsmall,dropped,removed,row=1,,{cells},\n")
            );
            project.write("scenarios/small.toml", scenario);
        } else {
            fs::remove_file(project.path("output/small/datapackage.json")).unwrap();
        }
        let kept = project.read("output/small/kept.csv");
        project.write("output/small/kept.csv", kept.trim_end().rsplit_once('\n').unwrap().0);
        let found = changes(&project);
        assert!(found.len() == 1 && found[0].starts_with("small,kept,added,"), "{found:?}");
    }
}

#[test]
fn verify_names_rows_and_can_list_them_all() {
    let project = casinos("name,stones\nNorth,1\nSouth,2\n", "labels = ['name']");
    let before = project.files("output");
    project.write("scenarios/c.csv", "name,stones\nEast,1\nNorth,3\n");
    let ran = project.run("build --verify").exits(1).says(&[
        "t.csv would change: row `name=East p=0.5 q=0.5` added; ",
        "row `name=North p=0.5 q=0.5` changed in column `alice_wins`, from `0.667` to `0.519`; ",
        "row `name=South p=0.5 q=0.5` removed\n",
    ]);
    assert_eq!(ran.out, "");

    project.write("scenarios/c.csv", "name,stones\nSouth,2\nNorth,1\n");
    project.run("build --verify").exits(1).says(&["no cell differs"]);

    project.write("scenarios/c.csv", format!("name,stones\nNorth,1\nSouth,2\n{}", "West,1\n".repeat(8)));
    let listed = project.run("build --verify --changes").exits(1).says(&["and 3 more"]).out;
    assert_same_files(&project.files("output"), &before);
    assert_eq!(listed, project.run("build --changes").exits(0).out);
}

/// A new case takes the first old one that is just like it, if one is free. Each other takes the first of its name.
fn plain_changes(old: &[(usize, usize)], new: &[(usize, usize)]) -> Vec<String> {
    let (mut free, mut edited, mut lines) = (old.to_vec(), Vec::new(), Vec::new());
    for case in new {
        match free.iter().position(|own| own == case) {
            Some(index) => _ = free.remove(index),
            None => edited.push(case),
        }
    }
    for (name, stones) in edited {
        match free.iter().position(|(own, _)| own == name).map(|index| free.remove(index)) {
            None => lines.push(format!("r,t,added,name=n{name},,,")),
            Some((_, was)) => lines.push(format!("r,t,changed,name=n{name},stones,{was},{stones}")),
        }
    }
    lines.extend(free.iter().map(|(name, _)| format!("r,t,removed,name=n{name},,,")));
    lines
}

#[test]
fn random_edits_with_repeated_labels_give_what_a_plain_search_does() {
    let mut random = Random::new(12);
    let project = casinos("name,stones\nn0,1\n", "labels = ['name']");
    project
        .scenario(&project.read("scenarios/r.toml").replace("columns = ['alice_wins']", "show = ['name', 'stones']"));
    project.run("build").exits(0);
    let mut old = vec![(0, 1)];
    for _ in 0..25 {
        let mut new = old.clone();
        for _ in 0..random.below(8) {
            let (index, case) = (random.below(new.len()), (random.below(6), 1 + random.below(3)));
            match random.below(5) {
                0 if new.len() > 1 => _ = new.remove(index),
                1 => new[index].1 = case.1,
                2 => new.push(case),
                _ => new.insert(index, case),
            }
        }
        let cases: String = new.iter().map(|(name, stones)| format!("n{name},{stones}\n")).collect();
        project.write("scenarios/c.csv", format!("name,stones\n{cases}"));
        assert_eq!(changes(&project), plain_changes(&old, &new), "from {old:?} to {new:?}");
        old = new;
    }
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "slow"]
fn tables_larger_than_the_memory_are_compared() {
    let scenario = |first: u32| {
        let cases = format!(
            "labels = ['name']\ncases = [{{ name = 'A', stones = 1 }}]\ncompute.note = \"'{}'\"",
            "x".repeat(5000)
        );
        let grid = format!("grid = {{ q = 0.5, p = {{ from = 0.0000{first}, to = 0.3, step = 0.00001 }} }}");
        format!("sheet_rows = 0\n{}", coin(&format!("{cases}\n{grid}")))
    };
    let project = Project::new(&scenario(1));
    project.run("build").exits(0);
    assert!(fs::metadata(project.path("output/r/t.csv")).unwrap().len() > 150_000_000);
    let ran = project.scenario(&scenario(2)).run_after("ulimit -d 140000", "build --changes --jobs 1").exits(0);
    assert!(ran.out.starts_with(&format!("{HEADER}r,t,removed,name=A q=0.5 p=0.00001,,name=A ")));
    assert_eq!(ran.out.lines().count(), 2);
}
