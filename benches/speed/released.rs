//! The same jobs by this program and by an earlier one: time and peak memory. A ratio under 1 means that we are
//! faster now. A job that the earlier program cannot run is passed over.

use std::path::Path;

use crate::measure::Desk;
use crate::races::{ALL_RULES, ONE_GAME, judge_input};

fn compare(desk: &Desk, released: Option<&Path>, what: &str, arguments: &str) {
    let can_run =
        |program: &Path| desk.command(program, arguments.split_whitespace()).output().unwrap().status.success();
    if released.is_some_and(|program| !can_run(program)) {
        return println!("  {what}: the earlier program cannot run it");
    }
    desk.beside_released(released, what, arguments);
    let before = released.map(|program| format!(" and {:.1} MB", desk.megabytes_of(program, arguments)));
    println!("    at most {}{}", desk.memory(arguments), before.unwrap_or_default());
}

const MILLION_COIN_POINTS: &str = "grid = { stones = { from = 1, to = 100 }, \
    p = { from = 0.01, to = 1, step = 0.01 }, q = { from = 0.01, to = 1, step = 0.01 } }";

pub(crate) fn tables(desk: &Desk, released: Option<&Path>) {
    for (what, arguments) in [
        ("coin", "table coin stones=1..300 p=0.01..1:0.01 q=0.01..1:0.01 --jobs 1"),
        ("coin on two cores", "table coin stones=1..300 p=0.01..1:0.01 q=0.01..1:0.01 --jobs 2"),
        (
            "one column of coin",
            "table coin stones=1..100 p=0.5..0.995:0.005 q=0.5..0.995:0.005 --columns alice_wins --jobs 1",
        ),
        ("dealer", "table dealer decks=901..1000 removed_5=1..20 removed_10=1..20 --jobs 1"),
        ("dealer-overall", "table dealer-overall decks=901..1000 removed_5=1..30 removed_10=1..20 --jobs 1"),
        ("dealer-cards", "table dealer-cards decks=901..1000 removed_5=1..10 removed_10=1..10 --jobs 1"),
        ("dice", "table dice faces=101..200 pick_1=1..10 winner=closest,not_over repeats=true,false --jobs 1"),
        ("dice-roll", "table dice-roll roll=random_die faces=101..500 --jobs 1"),
        ("one blackjack game", ONE_GAME),
        ("6,144 rule sets", ALL_RULES),
        ("blackjack shoes", "table blackjack decks=30 removed_5=1..16 removed_10=1..2 --jobs 1"),
        ("blackjack-hands", "table blackjack-hands decks=30 removed_5=1..16 --jobs 1"),
        ("blackjack-strategy", "table blackjack-strategy decks=30 removed_5=1..16 --jobs 1"),
        ("blackjack-outcomes", "table blackjack-outcomes decks=6 split_hands=2 --jobs 1"),
        ("coin-length", "table coin-length stones=1..100 p=0.6 q=0.5 up_to=2000 --jobs 1"),
    ] {
        compare(desk, released, what, arguments);
    }
    desk.write("in", judge_input(1000));
    compare(desk, released, "judge", "judge");
}

pub(crate) fn reports(desk: &Desk, released: Option<&Path>) {
    // Each program replaces the other's report, as a nightly build replaces its own.
    let build = |what: &str| compare(desk, released, what, "build job.toml --force --out released");

    let cases: String =
        (1..=300_000).map(|case| format!("case {case},{case},0.{},0.25\n", 5000 + case % 4999)).collect();
    desk.write("job.csv", format!("id,stones,p,q\n{cases}"));
    desk.scenario("job", "coin", "cases = 'job.csv'\nlabels = ['id']");
    build("300,000 cases");

    desk.scenario("job", "coin", &format!("{MILLION_COIN_POINTS}\npivot = {{ across = 'p', value = 'alice_wins' }}"));
    build("a pivot of a million cells");

    desk.scenario("job", "coin", MILLION_COIN_POINTS);
    build("a report of a million rows");
    compare(desk, released, "a shard of them", "build job.toml --force --shard 1/1 --out released-parts");

    let sheet = "grid = { decks = { from = 1, to = 1000 }, removed_5 = [0, 1, 2] }";
    desk.write("job.toml", format!("[[table]]\nname = 't'\nmodel = 'dealer'\n{sheet}"));
    build("a sheet of 30,000 rows");

    for (model, trials) in [("dealer", "3e6"), ("blackjack", "1e7"), ("dice", "2e7")] {
        desk.scenario("job", model, &format!("simulate = {{ trials = {trials} }}"));
        build(&format!("simulated {model}"));
    }
}

pub(crate) fn memory(desk: &Desk, released: Option<&Path>) {
    let arguments = "table coin stones=1..1000 p=0.01..1:0.01 q=0.01..1:0.01";
    let before = released.map(|program| format!("; {:.1} MB before", desk.megabytes_of(program, arguments)));
    println!("  ten million coin rows: {}{}", desk.memory(arguments), before.unwrap_or_default());
}
