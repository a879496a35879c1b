//! Drawing charts, beside the last release.

use std::path::Path;

use crate::measure::Desk;

const BUILD: &str = "build charts.toml --force --out charts";

/// Eight line charts of a table with a row for each pile up to `stones`.
fn write_scenario(desk: &Desk, stones: u32) {
    let grid = format!("grid = {{ stones = {{ from = 1, to = {stones} }}, p = 0.6, q = 0.5 }}\n");
    let chart = |name| format!("[[table.chart]]\nname = 'c{name}'\nkind = 'line'\nx = 'stones'\ny = 'alice_wins'\n");
    desk.scenario("charts", "coin", &(grid + &(1..=8).map(chart).collect::<String>()));
}

pub(crate) fn lines(desk: &Desk, released: Option<&Path>) {
    // Most of a heatmap's cost is its text, and the blends of colour around that.
    let steps = "{ from = 0.5, to = 1, step = 0.025 }";
    let heatmap = "[[table.chart]]\nname = 'c'\nkind = 'heatmap'\nx = 'p'\ny = 'q'\nvalue = 'alice_wins'";
    desk.scenario("charts", "coin", &format!("grid = {{ stones = 9, p = {steps}, q = {steps} }}\n{heatmap}"));
    desk.beside_released(released, "a heatmap with 441 figures", BUILD);

    write_scenario(desk, 20);
    desk.beside_released(released, "eight line charts of 20 points", BUILD);

    write_scenario(desk, 1_000_000);
    desk.beside_released(released, "eight line charts of a million points", BUILD);
    let before = released.map(|program| format!("; {:.1} MB as released", desk.megabytes_of(program, BUILD)));
    println!("  their memory: {}{}", desk.memory(BUILD), before.unwrap_or_default());
}
