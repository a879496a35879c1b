//! What shaping a long table costs, beside writing it as it is.

use crate::measure::{Desk, best_of, report};

/// A grid of so many thousand rows. Its chances are in no order, so a sort has real work.
fn coin_grid(thousands: u32) -> String {
    format!(
        "grid.stones = {{ from = 1, to = {} }}\ngrid.p = {{ from = 0.5, to = 0.995, step = 0.005 }}\n\
         grid.q = {{ from = 0.5, to = 0.995, step = 0.005 }}\n",
        thousands / 10
    )
}

fn build(name: &str) -> String {
    format!("build {name}.toml --force --jobs 1")
}

pub(crate) fn summary(desk: &Desk) {
    let steps = "compute.lead = 'alice_wins - bob_wins'\nfilter = 'abs(lead) > 0.01'\nsummary.by = 'p'\n\
        summary.values = { games = 'count()', lead = 'mean(lead)', longest = 'max(expected_flips)' }";
    desk.scenario("summed", "coin", &(coin_grid(10_000) + steps));
    desk.scenario("plain", "coin", &coin_grid(10_000));
    let times = best_of(3, [&mut || desk.time(&build("summed")), &mut || desk.time(&build("plain"))]);
    report("ten million coin rows through a formula, a filter and a summary, and written as CSV", times);
}

pub(crate) fn sort(desk: &Desk) {
    for (name, thousands) in [("long", 10_000), ("short", 1000)] {
        desk.scenario(name, "coin", &(coin_grid(thousands) + "sort = '-alice_wins'"));
    }
    let times = best_of(2, [&mut || desk.time(&build("long")), &mut || desk.time(&build("short"))]);
    report("sorting and writing ten million coin rows, and one million", times);
    println!("  peak memory for ten million: {}", desk.memory(&build("long")));
}
