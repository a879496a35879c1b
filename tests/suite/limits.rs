//! Each limit just past its edge, and large work, under caps on memory and processor time.

use std::io::Write;

use crate::support::{Project, table_text};

/// What these tests guard against takes minutes or hours, and what they run takes a few seconds at most.
/// The cap is on writable memory. One on addresses would also count what malloc only reserves for each thread.
const CAPS: &str = "ulimit -d 200000; ulimit -t 60";

/// The whole messages of some refusals.
#[derive(Default)]
struct Refusals(String);

impl Refusals {
    #[track_caller]
    fn add(&mut self, project: &Project) {
        self.0 += &project.run_after(CAPS, "build --jobs 2 --quiet").exits(2).err;
    }
}

fn coin(grid: &str, rest: &str) -> Project {
    Project::table("coin", &format!("grid = {{ q = 0.5, {grid} }}\n{rest}"))
}

fn stones(most: u64) -> String {
    format!("stones = {{ from = 1, to = {most} }}")
}

#[test]
fn files_past_their_limits_are_refused() {
    let mut refusals = Refusals::default();
    let mut scenario = table_text("dealer", "#");
    scenario.insert_str(scenario.len() - 1, &"x".repeat((1 << 20) - scenario.len()));
    Project::new(&scenario).run_after(CAPS, "check").exits(0);
    refusals.add(&Project::new(&(scenario + "\n")));

    let project = Project::table("dealer", "cases = 'c'");
    std::fs::File::create(project.path("scenarios/c")).unwrap().set_len((1 << 30) + 1).unwrap();
    refusals.add(&project);
    refusals.add(project.write("scenarios/c", format!("decks\n\"{}", "1\n".repeat(1 << 20))));

    // A small archive whose directory says that its sheet unpacks to 1 GiB and a byte.
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    archive.start_file("xl/worksheets/sheet1.xml", zip::write::SimpleFileOptions::default()).unwrap();
    archive.write_all(b"<worksheet/>").unwrap();
    let mut bytes = archive.finish().unwrap().into_inner();
    let entry = bytes.windows(4).position(|start| start == b"PK\x01\x02").unwrap();
    bytes[entry + 24..entry + 28].copy_from_slice(&((1_u32 << 30) + 1).to_le_bytes());
    refusals.add(project.write("scenarios/c", bytes));
    insta::assert_snapshot!(refusals.0);
}

#[test]
fn deep_nesting_and_heaps_of_errors_are_refused() {
    let deep = 300_000;
    for text in [
        format!("a = {}{}", "[".repeat(deep), "]".repeat(deep)),
        format!("a = {}", "{a=".repeat(deep)),
        format!("{}a = 1", "a.".repeat(deep)),
        "= [\n".repeat(200_000),
        "[[table]]\n".repeat(100_000),
    ] {
        Project::new(&text).run_after(CAPS, "build --jobs 2").exits(2).says(&["r.toml:"]);
    }
}

#[test]
fn too_many_rows_are_refused() {
    let mut refusals = Refusals::default();
    coin(&format!("p = 0.5, {}", stones(1_000_000_000)), "").run_after(CAPS, "check").exits(0);
    let over = coin(&format!("p = 0.5, {}", stones(1_000_000_001)), "");
    refusals.add(&over);
    over.run_after(CAPS, "check --max-rows 2e9").exits(0);
    refusals.add(&coin("stones = 1, p = { from = 0, to = 1, step = 1e-30 }", ""));
    let removed: Vec<String> = (2..=10).map(|rank| format!("removed_{rank} = {{ from = 0, to = 999 }}")).collect();
    refusals.add(&Project::table("dealer", &format!("grid = {{ {} }}", removed.join(", "))));
    refusals.add(&Project::table(
        "dealer",
        &format!("invalid = 'skip'\ngrid = {{ {}, decks = {{ from = 1, to = 101 }} }}", removed[..2].join(", ")),
    ));
    refusals.add(&Project::table("dealer", "shoes = { removed = 26000 }\ngrid = { decks = 1000 }"));
    insta::assert_snapshot!(refusals.0);
}

#[test]
fn huge_rolls_and_games_are_refused() {
    let mut refusals = Refusals::default();
    let dice = |grid: &str| Project::table("dice", &format!("invalid = 'skip'\ngrid = {{ {grid} }}"));
    refusals.add(&dice("faces = 20001"));
    refusals.add(&dice("dice = 201, faces = 6"));
    refusals.add(&dice("dice = 200, faces = 101"));
    refusals.add(&dice(&format!("weights = '{}'", "1 ".repeat(20_001))));
    refusals.add(&dice("faces = 2155, players = 4"));
    refusals.add(&dice("faces = 2155, indifferent = 'random'"));
    dice("faces = 2154, players = 4").run_after(CAPS, "check").exits(0);
    dice("faces = 2155, players = 4").run_after(CAPS, "check --max-work 2e10").exits(0);
    insta::assert_snapshot!(refusals.0);
}

#[test]
fn huge_pivots_and_charts_are_refused() {
    let mut refusals = Refusals::default();
    let (square, wide) = (
        format!("{}, p = {{ from = 0, to = 1, step = 0.0005 }}", stones(2000)),
        format!("{}, p = 0.5", stones(16_385)),
    );
    let (pivot, chart) =
        ("pivot = { across = 'stones', value = 'wish' }", "[[table.chart]]\nname = 'c'\nx = 'stones'\n");
    for watcher in [pivot, &format!("{chart}kind = 'heatmap'\ny = 'p'\nvalue = 'alice_wins'")] {
        refusals.add(&coin(&square, watcher));
        refusals.add(&coin(&wide, watcher));
    }
    let line = format!("{chart}kind = 'line'\ny = 'alice_wins'\nseries = 'p'");
    refusals.add(&coin(&format!("{}, p = 0.5", stones(1_000_001)), &line));
    refusals.add(&coin("stones = 1, p = { from = 0, to = 0.24, step = 0.01 }", &line));
    refusals.add(&coin("stones = 1, p = 0.5", &format!("{line}\nsize = [10001, 100]")));
    refusals.add(&Project::new(&format!("sheet_rows = 1048576\n{}", table_text("dealer", ""))));
    insta::assert_snapshot!(refusals.0);
}

#[test]
#[ignore = "slow"]
fn ten_million_rows_and_a_million_cases_fit_in_100_megabytes() {
    let cap = "ulimit -d 97000";
    Project::empty()
        .run_after(cap, "table coin stones=1..1000 p=0.01..1:0.01 q=0.01..1:0.01 --jobs 2 >/dev/null")
        .exits(0);
    let project = Project::table("coin", "cases = 'c.csv'\nlabels = ['id']\ncolumns = ['wish']");
    let cases: String = (1..=1_000_000).map(|case| format!("case {case},{case},0.5,0.25\n")).collect();
    project
        .write("scenarios/c.csv", format!("id,stones,p,q\n{cases}"))
        .run_after(cap, "build --jobs 2")
        .exits(0)
        .says(&["1,000,000 rows"]);
    assert!(project.read("output/r/t.csv").ends_with("\ncase 1000000,1000000,0.5,0.25,leave\n"));
}

#[test]
fn a_long_table_that_is_too_long_to_play_is_refused_without_going_through_it() {
    let mut refusals = Refusals::default();
    let played = |trials: u32| {
        coin(&format!("p = 0.5, {}", stones(100_000_000)), &format!("simulate = {{ trials = {trials} }}"))
    };
    refusals.add(&played(1000));
    refusals.add(&played(2));
    insta::assert_snapshot!(refusals.0);
}

#[test]
fn the_limit_on_playing_a_whole_table_follows_max_work() {
    // A trial takes 4 draws, so these 200 points take 800,000.
    let project =
        Project::table("dealer-overall", "simulate = { trials = 1000 }\ngrid = { decks = { from = 1, to = 200 } }");
    project.run("check --max-work 800").exits(0);
    project.run("check --max-work 799").exits(2).says(&["whole table", "799,000"]);
}

/// To look through so many shoes would take hours.
const BILLIONS_OF_SHOES: &str = "shoes = { removed = 48 }\ngrid = { decks = 6 }";

#[test]
fn a_shard_of_billions_of_shoes_does_not_go_through_the_others() {
    let project = Project::table("dealer-overall", BILLIONS_OF_SHOES);
    let shard = "build --shard 1/1000000 --out parts --jobs 2 --max-rows 1e11";
    project.run_after(CAPS, shard).exits(0).says(&["built shard 1/1000000"]);
}

#[test]
fn a_limit_on_a_huge_table_computes_only_its_first_rows() {
    let first = |model: &str, grid: &str, keys: &str| {
        let project = Project::table(model, &format!("limit = 3\n{keys}\n{grid}"));
        project.run_after(CAPS, "build --jobs 2 --max-rows 1e15").exits(0).says(&["3 rows"]);
        project.read("output/r/t.csv")
    };
    first("dealer-overall", BILLIONS_OF_SHOES, "");
    // The rows of the second run against the order of its work, and their baseline lies far ahead.
    for (model, grid, few, many, keys) in [
        ("coin", "p = 0.5, q = 0.5, stones = { from = 1, to = LAST }", "9", "1e12", "filter = 'stones > 4'"),
        (
            "dice",
            "players = [1, 2], repeats = true, pick_1 = [1, 2], faces = { from = 2, to = LAST }",
            "4",
            "20000",
            "baseline = { pick_1 = 2 }",
        ),
    ] {
        let [few, many] = [few, many].map(|last| format!("grid = {{ {} }}", grid.replace("LAST", last)));
        let whole = Project::table(model, &format!("{keys}\n{few}")).csv();
        assert!(first(model, &many, keys).lines().eq(whole.lines().take(4)));
    }
}

const SEVENTY_MILLION_SHOES: &str = "shoes = { removed = 26 }\ngrid = { decks = 6 }";

#[test]
fn a_pivot_or_a_line_over_seventy_million_shoes_is_refused() {
    let mut refusals = Refusals::default();
    let over_shoes = |rest: &str| Project::table("dealer-overall", &format!("{SEVENTY_MILLION_SHOES}\n{rest}"));
    refusals.add(&over_shoes("pivot = { across = 'decks', value = 'bust' }"));
    let line = "[[table.chart]]\nname = 'c'\nkind = 'line'\nx = 'removed_2'\ny = 'bust'";
    refusals.add(&over_shoes(line));
    insta::assert_snapshot!(refusals.0);
}

#[test]
fn check_solves_nothing_and_estimates_time_and_size() {
    let reroll = "simulate = { trials = 1000 }\ngrid = { faces = 2000, players = 4, winner = 'not_over_or_reroll' }";
    let said = Project::table("dice", reroll).run_after(CAPS, "check").exits(0).out;
    assert!(said.contains("estimate: about ") && said.contains(" on one core, and under 2 kB of CSV"), "{said}");

    let project = Project::table("dealer", "grid = { decks = { from = 1, to = 200 } }");
    let said = project.run("check").exits(0).out;
    let (_, size) = said.split_once("under a second on one core, and about ").expect(&said);
    let estimate = 1000.0 * size.split_once(" kB of CSV").expect(&said).0.parse::<f64>().unwrap();
    assert!((0.8..1.25).contains(&(estimate / project.csv().len() as f64)), "{said}");
}

#[test]
#[ignore = "slow"]
fn a_label_of_a_megabyte_on_many_rows_fits_in_little_memory() {
    let label = "x".repeat(1_000_000);
    let project = coin(&format!("p = 0.5, {}", stones(150)), "cases = 'c.csv'\nlabels = ['note']\ncolumns = ['wish']");
    project.write("scenarios/c.csv", format!("note,first\n{label},bob\n"));
    project.run_after("ulimit -d 97000", "build --jobs 2").exits(0).says(&["150 rows"]);
    assert!(std::fs::metadata(project.path("output/r/t.csv")).unwrap().len() > 150_000_000);
}
