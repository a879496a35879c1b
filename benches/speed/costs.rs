//! What one point of each model costs in a sweep, for the estimates in docs/cluster.md.

use crate::measure::{Desk, best_of, shown};

pub(crate) fn per_point(desk: &Desk) {
    let shoes = |count: u32, grid: &str| format!("shoes = {{ removed = 26, sample = {count} }}\ngrid = {{ {grid} }}");
    let coin = "grid = { stones = { from = 1, to = 100 }, p = { from = 0.01, to = 1, step = 0.01 }, q = { from = 0.01, to = 1, step = 0.01 } }";
    let faces = "grid = { roll = 'random_die', faces = { from = 51, to = 150 } }";
    for (model, about, points, keys) in [
        ("coin", "", 1_000_000, coin.to_owned()),
        ("dice-roll", ", about 100 faces", 100, faces.to_owned()),
        ("dice", ", about 100 faces", 100, faces.to_owned()),
        ("dealer", "", 50_000, shoes(50_000, "decks = 6")),
        ("dealer-overall", "", 50_000, shoes(50_000, "decks = 6")),
        ("dealer-cards", "", 10_000, shoes(10_000, "decks = 6")),
        ("blackjack", ", 6 decks", 100, shoes(100, "decks = 6")),
        ("blackjack", ", half a deck, two split hands", 500, shoes(500, "decks = 1, split_hands = 2")),
        ("blackjack-hands", ", 6 decks", 100, shoes(100, "decks = 6")),
        ("blackjack-strategy", ", 6 decks", 100, shoes(100, "decks = 6")),
    ] {
        desk.scenario("cost", model, &keys);
        let [shard, merge] = best_of(
            3,
            [&mut || desk.time("build cost.toml --force --jobs 1 --shard 1/1 --out cost-parts"), &mut || {
                desk.time("merge cost.toml --force --jobs 1 --parts cost-parts --out cost")
            }],
        )
        .map(|seconds| shown(seconds / f64::from(points)));
        let [part, csv] = ["cost-parts/cost.1-of-1.part", "cost/cost/t.csv"]
            .map(|file| desk.path(file).metadata().unwrap().len() / points as u64);
        println!("  {model}{about}: {shard} in a shard, {merge} in the merge, {part} bytes of part, {csv} of CSV");
    }
}
