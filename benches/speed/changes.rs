//! What `--changes` costs at its worst: every row has moved, so both tables must be sorted.

use crate::measure::{Desk, report};

pub(crate) fn reordered(desk: &Desk) {
    for (stones, rows) in [(20, "200,000"), (200, "2,000,000")] {
        let stones_axis = format!("stones = {{ from = 1, to = {stones} }}");
        let chances = "p = { from = 0.01, to = 1, step = 0.01 }, q = { from = 0.01, to = 1, step = 0.01 }";
        let with_grid =
            |first: &str, second: &str| desk.scenario("moved", "coin", &format!("grid = {{ {first}, {second} }}"));
        let build = "build moved.toml --out moved";
        let with_changes = &format!("{build} --changes");

        with_grid(&stones_axis, chances);
        let plain = desk.time(build);
        with_grid(chances, &stones_axis);
        let compared = desk.time(with_changes);
        assert_eq!(desk.read("out"), "", "a new order is no change");
        report(&format!("{rows} rows built with --changes and without"), [compared, plain]);
        with_grid(&stones_axis, chances);
        println!("    {}", desk.memory(with_changes));
    }
}
