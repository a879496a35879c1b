//! Tables that are made `from` others, and shaped tables from shards.

use crate::support::{Project, assert_same_files};

#[test]
fn a_table_inherits_rows_and_columns_but_no_headings_or_formats() {
    let project = Project::table(
        "dealer",
        "grid.upcard = [2, 6]\npercent = true\ndecimals = 1\nshow = ['upcard', { column = 'bust', heading = 'Bust' }]\n\
         [[table]]\nname = 'plain'\nfrom = 't'\ndecimals = 3\ncompute.made = 'total_17 + total_18'\n\
         [[table]]\nname = 'other'\nfrom = 'plain'\nfilter = 'made > 0.273'\nshow = ['decks', 'upcard', 'total_20']\ndecimals = 2",
    );
    assert_eq!(project.csv(), "upcard,Bust\n2,35.4%\n6,42.3%\n");
    assert_eq!(project.read("output/r/plain.csv"), "upcard,bust,made\n2,0.354,0.274\n6,0.423,0.272\n");
    assert_eq!(project.read("output/r/other.csv"), "decks,upcard,total_20\n8,2,0.12\n");
}

#[test]
fn an_unpublished_table_leaves_no_trace_but_its_expectations_hold() {
    let scenario = |bust: &str| {
        format!(
            "[[table]]\nname = 'backstage'\nmodel = 'dealer'\npublish = false\nformats = ['markdown']\n\
             expect = {{ where.upcard = 6, values.bust = {bust} }}\n\
             [[table]]\nname = 't'\nfrom = 'backstage'\nsummary.values.n = 'count()'"
        )
    };
    let project = Project::new(&scenario("0.4229"));
    assert_eq!(project.csv(), "n\n10\n");
    assert!(project.files("output/r").keys().all(|file| !file.contains("backstage")));
    assert!(!project.read("output/r/index.html").contains("id=\"backstage\""));
    assert!(!project.read("output/r/datapackage.json").contains("backstage.csv"));
    project.scenario(&scenario("0.4231")).run("build").exits(1).says(&["was expected to be 0.4231"]);
}

#[test]
fn shaped_tables_have_the_same_bytes_from_shards_and_on_any_number_of_threads() {
    let project = Project::table(
        "dealer",
        "shoes = { removed = 4 }\ngrid = { decks = 1, soft_17 = ['stand', 'hit'] }\npublish = false\n\
         compute.count = 'removed_5 - removed_10'\n\
         [[table]]\nname = 'sums'\nfrom = 't'\ndecimals = 15\nsort = ['upcard', '-count']\n\
         summary = { by = ['count', 'upcard'], values = { mean = 'mean(bust, shoe_chance)', spread = 'stdev(bust, 1)' } }\n\
         [[table]]\nname = 'top'\nfrom = 't'\nfilter = 'count > 0'\nsort = '-bust'\nlimit = 50",
    );
    project.run("build --jobs 1 --out plain").exits(0);
    for shard in 1..=3 {
        project.run(&format!("build --shard {shard}/3 --out parts")).exits(0);
    }
    project.run("merge --parts parts --jobs 3 --out merged").exits(0);
    assert_eq!(project.read("plain/r/sums.csv").lines().count(), 1 + 9 * 10 - 1);
    assert_same_files(&project.files("merged/r"), &project.files("plain/r"));
}

#[test]
fn a_where_on_shaped_rows_is_judged_when_it_is_reached() {
    let project =
        Project::table("dealer", "filter = 'bust < 0.3'\nexpect = { where.upcard = 6, values.bust = 0.4229 }");
    project.run("check").exits(0);
    project.run("build").exits(2).says(&["matches no row"]);
    assert!(!project.path("output/r").exists());
}
