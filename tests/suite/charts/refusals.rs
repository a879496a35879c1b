//! Charts that are refused, and awkward ones that must not be.

use super::picture::{Built, project};

#[test]
fn a_faulty_chart_is_refused_before_any_work() {
    let table = "grid = { decks = [1, 2, 8], peek = [true, false], soft_17 = 'hit' }";
    let scatter = "kind = 'scatter'\nx = 'decks'\ny = 'bust'";
    let refusal = |keys: &str| format!("{keys}\n\n{}\n", project("dealer", table, keys).run("check").exits(2).err);
    let refusals = [
        "kind = 'bar'\nx = 'upcard'\ny = 'bust'",
        "kind = 'bar'\nx = 'decks'\ny = 'bust'\nseries = 'peek'",
        "kind = 'bar'\nx = 'upcard'\ny = 'bust'\nwhere = { decks = 3 }",
        "kind = 'line'\nx = 'decks'\ny = 'bust'\nseries = ['upcard', 'peek']\nx_scale = 'log'\nvalue = 'bust'",
        "kind = 'line'\nx = 'decks'\ny = ['bust', 'total_17']\nseries = ['upcard', 'peek']",
        "kind = 'line'\nx = 'removed_5'\ny = 'bust'\nx_scale = 'log'",
        "kind = 'line'\nx = 'decks'\ny = 'upcard'",
        "kind = 'heatmap'\nx = 'decks'\ny = 'upcard'",
        "kind = 'pie'\nx = 'decks'\ny = 'bust'\nsize = [10001, 500]",
        "kind = 'bar'\nx = 'deks'\ny = 'bust'\nsize = [500]",
        "x = 'decks'\ny = 'bust'",
        "kind = 'bar'\nx = 'decks'\ny = 'bust'\ny_scale = 'log'",
        &format!("{scatter}\nstack = true"),
        &format!("{scatter}\nfacet = 'peak'"),
        &format!("{scatter}\nlines = [{{ x = 1, y = 0.5 }}]"),
        &format!("{scatter}\nlines = [{{ y = 'half' }}]"),
    ]
    .map(refusal);
    insta::assert_snapshot!(refusals.concat());
}

#[test]
fn a_repeated_point_is_found_among_many_and_close_ones_are_not_taken_for_it() {
    let with_last_cases = |last: &str| {
        let project = project(
            "coin",
            "cases = 'c.csv'\nlabels = ['id']\ngrid = { p = 0.6, q = 0.5 }",
            "kind = 'line'\nx = 'stones'\ny = 'alice_wins'",
        );
        let many: String = (1..=21_000).map(|stones| format!("{stones},{stones}\n")).collect();
        project.write("scenarios/c.csv", format!("id,stones\n{many}{last}")).run("check")
    };
    // These two piles are the same double.
    with_last_cases("a,999999999999999999\nb,999999999999999998\n").exits(0);
    with_last_cases("a,20999\n").exits(2).says(&["more than one row", "stones = 20999"]);
    with_last_cases("a,7\n").exits(2).says(&["more than one row", "stones = 7"]);
}

#[test]
fn a_chart_has_at_most_24_facets() {
    let with_facets = |count: u32| {
        let table = format!("grid = {{ stones = {{ from = 1, to = {count} }}, p = [0.5, 0.6], q = 0.5 }}");
        project("coin", &table, "kind = 'line'\nx = 'p'\ny = 'alice_wins'\nfacet = 'stones'")
    };
    with_facets(24).run("check").exits(0);
    with_facets(25).run("check").exits(2).says(&["24 facets"]);
}

#[test]
fn constant_empty_and_extreme_values_can_be_drawn() {
    for (grid, y) in [
        ("stones = 1, p = 0.5, q = 0.5", "never_ends"),
        ("stones = [2, 3], p = 1, q = 1", "expected_flips"),
        ("stones = [999999999999999999, 1e18], p = 1e-30, q = 0", "expected_flips"),
    ] {
        for keys in [
            format!("kind = 'line'\ny = '{y}'\nx_scale = 'log'"),
            format!("kind = 'scatter'\ny = '{y}'\ny_scale = 'log'"),
            format!("kind = 'bar'\ny = '{y}'"),
            format!("kind = 'heatmap'\ny = 'p'\nvalue = '{y}'"),
        ] {
            let table = format!("columns = ['wish']\ngrid = {{ {grid} }}");
            let chart = Built::new("coin", &table, &format!("size = [320, 200]\nx = 'stones'\n{keys}"));
            assert!(chart.pixels.width == 320 && chart.pixels.has_blank_edges(), "{grid} {keys}");
            assert!(!chart.svg.contains("NaN") && !chart.words().contains("inf"), "{grid} {keys}");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "slow"]
fn thousands_of_long_labels_fit_in_300_megabytes() {
    let table = "cases = 'c.csv'\nlabels = ['game']\ngrid = { p = 0.6, q = 0.5 }";
    let project = project("coin", table, "kind = 'bar'\nx = 'game'\ny = 'alice_wins'");
    let rows: String = (1..=15_000).map(|stones| format!("{}{stones},{stones}\n", "a long name ".repeat(12))).collect();
    project.write("scenarios/c.csv", format!("game,stones\n{rows}"));
    project.run_after("ulimit -d 290000", "build --jobs 2").exits(0).says(&["leaves out"]);
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "slow"]
fn eight_line_charts_of_a_million_points_fit_in_300_megabytes() {
    let chart = |name| format!("[[table.chart]]\nname = 'c{name}'\nkind = 'line'\nx = 'stones'\ny = 'alice_wins'\n");
    let table = "columns = ['wish']\ngrid = { stones = { from = 1, to = 1_000_000 }, p = 0.6, q = 0.5 }";
    let project =
        crate::support::Project::table("coin", &format!("{table}\n{}", (1..=8).map(chart).collect::<String>()));
    project.run_after("ulimit -d 290000", "build --jobs 2").exits(0);
    assert_eq!(project.files("output/r").keys().filter(|file| file.ends_with("narrow.png")).count(), 8);
}
