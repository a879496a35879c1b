//! oddsmith beside itself: how time and memory grow with the work and the cores.

use crate::measure::{Desk, best_of, report};
use crate::races::{ALL_RULES, ONE_GAME, judge_input};

fn compare(desk: &Desk, rounds: usize, what: &str, [first, second]: [&str; 2]) {
    report(what, best_of(rounds, [&mut || desk.time(first), &mut || desk.time(second)]));
}

fn compare_with_memory(desk: &Desk, what: &str, commands: [&str; 2]) {
    compare(desk, 3, what, commands);
    println!("    {}", commands.map(|command| desk.memory(command)).join(" and "));
}

pub(crate) fn judge(desk: &Desk) {
    let [huge, small] = [10_u64.pow(18), 100].map(judge_input);
    let time = |input: &str| {
        desk.write("in", input);
        desk.time("judge")
    };
    report("n = 10^18 and n = 100", best_of(9, [&mut || time(&huge), &mut || time(&small)]));
}

pub(crate) fn rules(desk: &Desk) {
    compare(desk, 7, "6,144 rule sets and one", [ALL_RULES, ONE_GAME]);
}

pub(crate) fn axes(desk: &Desk) {
    let shoes = "removed_5=0..9 removed_10=0..9";
    let rules = "blackjack_pays=1..1.96:0.04 double_on=any,9_to_11,10_to_11,none";
    let [fastest, slowest] =
        [(rules, shoes), (shoes, rules)].map(|(slow, fast)| format!("table blackjack decks=6 {slow} {fast}"));
    compare_with_memory(desk, "100 shoes as the fastest axes and as the slowest", [&fastest, &slowest]);
}

/// A model, and a table of it whose size goes with `N`. At 100 it takes one core about a second.
const LARGE_TABLES: [(&str, &str); 4] = [
    ("coin", "stones=1..N0 p=0.01..1:0.01 q=0.01..1:0.01"),
    ("dealer", "decks=901..1000 removed_5=1..N removed_10=1..20"),
    ("dice", "faces=101..200 pick_1=1..N winner=closest,not_over repeats=true,false"),
    ("blackjack", "decks=30 removed_5=1..N removed_10=1..2"),
];

fn large_table((model, grid): (&str, &str), size: u32) -> String {
    format!("table {model} {}", grid.replace('N', &size.to_string()))
}

pub(crate) fn cores(desk: &Desk) {
    for table in LARGE_TABLES {
        let [one, two] = [1, 2].map(|jobs| format!("{} --jobs {jobs}", large_table(table, 100)));
        compare(desk, 5, &format!("{} on one core and on two", table.0), [&one, &two]);
    }
}

pub(crate) fn rows(desk: &Desk) {
    for table in LARGE_TABLES {
        let what = format!("{} with ten times the rows and without", table.0);
        compare_with_memory(desk, &what, [&large_table(table, 100), &large_table(table, 10)]);
    }
}

pub(crate) fn cases(desk: &Desk) {
    for (name, count) in [("many", 2_000_000), ("few", 200_000)] {
        let cases: String =
            (1..=count).map(|case| format!("case {case},{case},0.{},0.25\n", 5000 + case % 4999)).collect();
        desk.write(&format!("{name}.csv"), format!("id,stones,p,q\n{cases}"));
        desk.scenario(name, "coin", &format!("cases = '{name}.csv'\nlabels = ['id']"));
    }
    compare_with_memory(desk, "2,000,000 cases and 200,000", ["build --force many.toml", "build --force few.toml"]);
}

pub(crate) fn bundled(desk: &Desk) {
    desk.time("init");
    compare(desk, 3, "the bundled reports built and unchanged", ["build --force --out bundled", "build --out bundled"]);
}

pub(crate) fn shards(desk: &Desk) {
    const SHARDS: u32 = 64;
    let sweep = |shoes: u32| {
        desk.scenario(
            "sweep",
            "blackjack",
            &format!("shoes = {{ removed = 100, sample = {shoes} }}\ngrid = {{ decks = 6 }}"),
        );
    };
    let plain = || desk.time("build sweep.toml --force --jobs 1 --out plain");
    sweep(200);
    sweep((200.0 * 60.0 / plain()) as u32);
    let mut sharded = || {
        let shard =
            |shard| desk.time(&format!("build sweep.toml --force --jobs 1 --shard {shard}/{SHARDS} --out parts"));
        (1..=SHARDS).map(shard).sum::<f64>() + desk.time("merge sweep.toml --force --jobs 1 --parts parts --out merged")
    };
    report("64 shards with their merge, and a plain build", best_of(2, [&mut sharded, &mut || plain()]));
    assert!(desk.read("merged/sweep/t.csv") == desk.read("plain/sweep/t.csv"));
}
