//! Drawing charts, beside release 0.1.0.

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
    write_scenario(desk, 20);
    desk.beside_released(released, "eight line charts of 20 points", BUILD);

    write_scenario(desk, 1_000_000);
    desk.beside_released(released, "eight line charts of a million points", BUILD);
    let before = released.map(|program| format!("; {:.1} MB in 0.1.0", desk.megabytes_of(program, BUILD)));
    println!("  their memory: {}{}", desk.memory(BUILD), before.unwrap_or_default());
}
