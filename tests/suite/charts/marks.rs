//! Lines, marks, bars and cells are where their values say, and of the right colour.

use super::picture::{BLUE, Built, ORANGE, Rgb, WHITE, assert_at, attribute, grey, ruler};
use crate::support::number;

/// The middle of what is blue in a column of pixels, below the legend.
#[track_caller]
fn blue_at(chart: &Built, x: f64) -> f64 {
    let (top, bottom) = chart.pixels.reach(BLUE, x, 0.0);
    top.midpoint(bottom)
}

#[test]
fn a_line_passes_through_its_values_and_runs_straight_between_them() {
    // Unevenly spaced and out of order, so that neither slots nor the rows' order would pass.
    let chart = Built::new(
        "coin",
        "grid = { stones = 1, p = [0.9, 0.5, 0.6, 1], q = 0.5 }",
        "kind = 'line'\nx = 'p'\ny = 'alice_wins'",
    );
    let across = ruler((0.5, chart.x_of("0.50")), (1.0, chart.x_of("1.00")));
    let up = ruler((0.7, chart.y_of("70%")), (1.0, chart.y_of("100%")));
    let wins = |p: f64| p / (1.0 - (1.0 - p) * 0.5);
    for p in [0.5, 0.6, 0.9, 1.0] {
        assert_at(blue_at(&chart, across(p)), up(wins(p)));
    }
    assert_at(blue_at(&chart, across(0.75)), up(wins(0.6).midpoint(wins(0.9))));
}

#[test]
fn log_scales_give_each_power_of_ten_the_same_room() {
    let keys = "kind = 'line'\nx = 'cards'\ny = 'chance'\nx_scale = 'log'\ny_scale = 'log'";
    let chart = Built::new("dealer-cards", "grid = { upcard = 2 }", keys);
    let across = ruler((4_f64.ln(), chart.x_of("4")), (10_f64.ln(), chart.x_of("10")));
    let up = ruler((0.0, chart.y_of("1")), (-8.0, chart.y_of("10⁻⁸")));
    assert_eq!(chart.rows.len(), 9);
    for row in &chart.rows {
        assert_at(blue_at(&chart, across(number(row, "cards").ln())), up(number(row, "chance").log10()));
    }
}

#[test]
fn a_value_that_a_log_scale_cannot_show_is_left_out_with_a_warning() {
    let keys = "kind = 'scatter'\nx = 'outcome'\ny = 'chance'\ny_scale = 'log'";
    let chart = Built::new("dice-roll", "grid = { weights = [1, 0, 99] }", keys);
    assert!(chart.warnings.contains("leaves out 1 value"), "{}", chart.warnings);
    assert!(chart.words().contains("Left out: 1 value"));
    let is_marked = |x: f64| (0..chart.pixels.height).any(|y| chart.pixels.at(x, y as f64) == BLUE);
    assert_eq!(["1", "2", "3"].map(|outcome| is_marked(chart.x_of(outcome))), [true, false, true]);
}

#[test]
fn a_value_too_large_for_any_scale_is_left_out_and_not_drawn_at_the_edge() {
    let table = "grid = { stones = [1, 2, 3], p = 0.5, q = 0.5 }\ncompute = { v = 'if(stones = 2, 1e305, stones)' }";
    let chart = Built::new("coin", table, "kind = 'bar'\nx = 'stones'\ny = 'v'");
    assert!(chart.warnings.contains("leaves out 1 value beyond") && chart.words().contains("Left out: 1 value beyond"));
    assert_at(chart.pixels.reach(BLUE, chart.x_of("3"), 0.0).0, chart.y_of("3"));
    assert!((0..chart.pixels.height).all(|y| chart.pixels.at(chart.x_of("2"), y as f64) != BLUE));
}

#[test]
fn a_scatter_plot_marks_each_row_and_joins_none() {
    let chart = Built::new(
        "coin",
        "grid = { stones = 1, p = [0.5, 0.6, 1], q = [0.5, 1] }",
        "kind = 'scatter'\nx = 'p'\ny = 'alice_wins'",
    );
    let across = ruler((0.5, chart.x_of("0.50")), (1.0, chart.x_of("1.00")));
    let up = ruler((0.5, chart.y_of("50%")), (1.0, chart.y_of("100%")));
    assert_eq!(chart.rows.len(), 6);
    for row in &chart.rows {
        assert_eq!(chart.pixels.at(across(number(row, "p")), up(number(row, "alice_wins"))), BLUE, "{row:?}");
    }
    assert!((0..chart.pixels.height).all(|y| chart.pixels.at(across(0.8), y as f64) != BLUE));
}

#[test]
fn bars_reach_from_zero_to_their_values() {
    let chart = Built::new("dice-roll", "grid = { weights = [1, 3] }", "kind = 'bar'\nx = 'outcome'\ny = 'chance'");
    assert_eq!((chart.pixels.width, chart.pixels.height), (1600, 1000));
    let up = ruler((0.0, chart.y_of("0%")), (0.6, chart.y_of("60%")));
    for (outcome, chance) in [("1", 0.25), ("2", 0.75)] {
        let (top, bottom) = chart.pixels.reach(BLUE, chart.x_of(outcome), 0.0);
        assert_at(top, up(chance));
        assert_at(bottom, up(0.0));
    }
}

#[test]
fn stacked_bars_stand_on_each_other() {
    let keys = "kind = 'bar'\nx = 'outcome'\ny = ['chance', 'at_most']\nstack = true";
    let chart = Built::new("dice-roll", "grid = { weights = [1, 3] }", keys);
    let up = ruler((0.0, chart.y_of("0%")), (1.0, chart.y_of("100%")));
    for (outcome, lower, upper) in [("1", 0.25, 0.25), ("2", 0.75, 1.0)] {
        let reach = |colour| chart.pixels.reach(colour, chart.x_of(outcome), up(1.8));
        assert_at(reach(BLUE).1, up(0.0));
        assert_at(reach(BLUE).0, up(lower));
        assert_at(reach(ORANGE).1, up(lower));
        assert_at(reach(ORANGE).0, up(lower + upper));
    }
}

#[test]
fn facets_share_their_scales_and_one_legend() {
    let chart = Built::new(
        "coin",
        "grid = { stones = 1, p = [0.5, 1], q = [0.5, 1] }",
        "kind = 'line'\nx = 'p'\ny = 'alice_wins'\nseries = 'stones'\nfacet = 'q'",
    );
    assert_eq!(chart.texts.iter().filter(|text| text.words.ends_with(':')).count(), 1, "{}", chart.words());
    let up = ruler((0.5, chart.y_of("50%")), (1.0, chart.y_of("100%")));
    let starts = chart.all("0.5");
    assert_eq!(starts.len(), 2);
    for (start, wins) in starts.iter().zip([2.0 / 3.0, 0.5]) {
        let (top, bottom) = chart.pixels.reach(BLUE, start.x, up(1.0));
        assert_at(top.midpoint(bottom), up(wins));
    }
}

#[test]
fn reference_lines_cross_at_their_values_and_stretch_the_axes() {
    let lines = "lines = [{ y = 0.4, label = 'a poor chance' }, { x = 0.2 }]";
    let keys = format!("kind = 'line'\nx = 'p'\ny = 'alice_wins'\n{lines}");
    let chart = Built::new("coin", "grid = { stones = 1, p = [0.5, 1], q = 0.5 }", &keys);
    let (x, y) = (chart.x_of("0.2"), chart.y_of("40%"));
    let is_dark = |x: f64, y: f64| grey(chart.pixels.at(x, y)) < 60.0;
    assert!((400..1400).filter(|&x| (-1..=1).any(|off| is_dark(x.into(), y + f64::from(off)))).count() > 450);
    assert!((300..700).filter(|&y| is_dark(x, y.into())).count() > 180);
    assert!((chart.all("a poor chance")[0].y - y).abs() < 25.0);
}

#[test]
fn a_reference_line_with_no_place_gets_a_warning() {
    let keys = "kind = 'bar'\nx = 'decks'\ny = 'bust'\nlines = [{ x = 8 }]\nsize = [400, 300]";
    let chart = Built::new("dealer", "grid = { decks = [1, 2], upcard = 6 }", keys);
    assert!(chart.warnings.contains("no place for `8`"), "{}", chart.warnings);
}

#[track_caller]
fn assert_alike(found: Rgb, expected: Rgb) {
    assert!(found.iter().zip(expected).all(|(one, other)| one.abs_diff(other) <= 5), "{found:?} for {expected:?}");
}

/// A cell's colour, beside the figure that is written in it.
fn cell(chart: &Built, column: &str, row: &str) -> Rgb {
    chart.pixels.at(chart.x_of(column) + 60.0, chart.y_of(row))
}

#[test]
fn a_heatmaps_cells_have_the_colours_of_their_values_on_its_key() {
    let chart = Built::new(
        "coin",
        "grid = { stones = 1, p = [0.5, 0.6, 0.9, 1], q = [0.5, 1] }",
        "kind = 'heatmap'\nx = 'p'\ny = 'q'\nvalue = 'alice_wins'",
    );
    // The two ends of viridis.
    assert_eq!(cell(&chart, "0.5", "1"), [68, 1, 84]);
    assert_eq!(cell(&chart, "1", "0.5"), [254, 232, 37]);

    let along_key = ruler((0.6, chart.x_of("60%")), (0.9, chart.x_of("90%")));
    let key_y = chart.all("60%")[0].y - 30.0;
    for row in &chart.rows {
        let on_key = chart.pixels.at(along_key(number(row, "alice_wins").clamp(0.502, 0.998)), key_y);
        assert_alike(cell(&chart, &row["p"], &row["q"]), on_key);
    }
    let greys = ["0.5", "0.6", "0.9", "1"].map(|p| grey(cell(&chart, p, "1")));
    assert!(greys.is_sorted_by(|darker, lighter| darker + 10.0 < *lighter), "{greys:?}");
}

#[test]
fn the_palette_keeps_every_cell_as_the_svg_has_it() {
    // Every shade is in use, under text that is dark on some and white on others.
    let table =
        "grid = { stones = 1, p = { from = 0.5, to = 1, step = 0.025 }, q = { from = 0.5, to = 1, step = 0.025 } }";
    let chart =
        Built::new("coin", table, "kind = 'heatmap'\nx = 'p'\ny = 'q'\nvalue = 'alice_wins'\nsize = [1600, 1000]");
    let rectangles = chart.svg.lines().filter(|line| line.starts_with("<rect") && line.contains(" x="));
    let mut cells = 0;
    for rectangle in rectangles {
        let [x, y, width, height] =
            ["x", "y", "width", "height"].map(|name| attribute(rectangle, name).parse().unwrap());
        if width > 50.0 && height > 25.0 {
            let [red, green, blue] = chart.pixels.at(x, y);
            assert_eq!(attribute(rectangle, "fill"), format!("#{red:02x}{green:02x}{blue:02x}"));
            cells += 1;
        }
    }
    assert!(cells == 21 * 21 && chart.words().contains("75"), "{cells}");
}

#[test]
fn a_heatmap_of_gains_and_losses_is_pale_at_zero() {
    let table = "grid = { stones = 1, p = [0.5, 0.6, 0.605, 0.9], q = 0.5 }\nbaseline = { p = 0.6 }";
    let chart = Built::new("coin", table, "kind = 'heatmap'\nx = 'p'\ny = 'q'\nvalue = 'alice_wins_change'");
    let [below, near, above] = ["0.5", "0.605", "0.9"].map(|p| cell(&chart, p, "0.5"));
    assert!(below[0] > below[2] + 50, "a loss is orange, not {below:?}");
    assert!(above[2] > above[0] + 50, "a gain is blue, not {above:?}");
    assert!(grey(near) > 235.0 && near != WHITE, "{near:?}");
}

#[test]
fn a_long_line_keeps_a_spike_that_is_one_point_wide() {
    let mut weights = vec!["1"; 5000];
    weights[1234] = "5001";
    let table = format!("grid = {{ weights = [{}] }}\ncolumns = ['chance']", weights.join(","));
    let chart = Built::new("dice-roll", &table, "kind = 'line'\nx = 'outcome'\ny = 'chance'");
    let across = ruler((1000.0, chart.x_of("1000")), (4000.0, chart.x_of("4000")));
    assert_at(chart.pixels.reach(BLUE, across(1235.0), 0.0).0, chart.y_of("50%"));
}

#[test]
fn a_log_scale_around_one_value_has_labels_that_stand_apart() {
    let keys = "kind = 'line'\nx = 'p'\ny = 'stones'\ny_scale = 'log'\nsize = [600, 400]";
    let chart = Built::new("coin", "grid = { stones = 1_000_000, p = [0.5, 0.6], q = 0.5 }", keys);
    let heights: Vec<f64> = chart.texts.iter().filter(|text| text.anchor == "end").map(|text| text.y).collect();
    assert!(heights.len() > 1 && heights.is_sorted_by(|lower, higher| lower - higher > 20.0), "{heights:?}");
    assert_at(blue_at(&chart, chart.x_of("0.54")), chart.y_of("1,000,000"));
}
