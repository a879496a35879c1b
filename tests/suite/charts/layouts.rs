//! Every kind of chart, with few and many things in it.

use sha2::{Digest, Sha256};

use super::picture::{Built, Pixels, project};
use crate::support::{Project, Random};

const KINDS: [&str; 6] = [
    "kind = 'line'\ny = 'alice_wins'\nseries = 'row'",
    "kind = 'scatter'\ny = 'alice_wins'\nseries = 'row'\ny_scale = 'log'",
    "kind = 'bar'\ny = 'alice_wins'\nseries = 'row'\nlines = [{ y = 0.5, label = 'even chances' }]",
    "kind = 'bar'\ny = 'alice_wins'\nseries = 'row'\nstack = true",
    "kind = 'heatmap'\ny = 'row'\nvalue = 'alice_wins'",
    "kind = 'heatmap'\ny = 'row'\nvalue = 'row'",
];

/// A chart of so many games, rows and panels, whose names each have `padding` further words.
fn sample(kind: &str, [games, rows, panels, padding]: [usize; 4], keys: &str) -> Project {
    let table = "cases = 'c.csv'\nlabels = ['game', 'row', 'panel']\ngrid = { stones = 1, q = 0.5 }";
    let project = project("coin", table, &format!("x = 'game'\nfacet = 'panel'\n{kind}\n{keys}"));
    let padding = "lengthy ".repeat(padding);
    let case = |at: usize| {
        let (game, row, panel) = (at % games, at / games % rows, at / games / rows);
        format!("Game {padding}{game},Row {padding}{row},Panel {padding}{panel},0.{}\n", 10 + 37 * at % 90)
    };
    let cases: String = (0..games * rows * panels).map(case).collect();
    project.write("scenarios/c.csv", format!("game,row,panel,p\n{cases}"));
    project
}

#[test]
#[ignore = "slow"]
fn with_no_size_every_label_is_drawn_whole_and_most_charts_fit_a_phone() {
    let (mut random, mut fitting_a_phone) = (Random::new(1), 0);
    for kind in KINDS.iter().cycle().take(60) {
        let mut amounts = [[1, 3, 10, 45], [1, 2, 3, 6], [1, 1, 2, 5], [0, 0, 2, 9]].map(|own| random.pick(&own));
        if amounts[..3].iter().product::<usize>() > 270 {
            amounts[2] = 1;
        }
        let project = sample(kind, amounts, "");
        let chart = Built::of(&project);
        assert_eq!(chart.warnings, "", "{kind} {amounts:?}");
        assert!(!chart.words().contains('…') && chart.pixels.has_blank_edges(), "{kind} {amounts:?}");
        // Panels in a row share the labels at their side.
        assert!(chart.svg.matches(">Game").count() >= amounts[0], "{kind} {amounts:?}");
        let has_narrow = project.path("output/r/c@narrow.png").exists();
        fitting_a_phone += usize::from(has_narrow && Pixels::read(&project, "c@narrow.png").width == 716);
    }
    assert!(fitting_a_phone >= 40, "only {fitting_a_phone} need no scrolling");
}

/// The digest changes with any change of look, and must then be renewed. It must not differ between machines.
#[test]
fn the_bytes_are_the_same_on_every_machine() {
    let mut digest = Sha256::new();
    for kind in KINDS {
        let project = sample(kind, [4, 5, 2, 0], "size = [900, 600]");
        project.run("build").exits(0);
        let files = project.files("output/r");
        ["c.png", "c@narrow.png", "c.svg"].iter().for_each(|&file| digest.update(&files[file]));
    }
    let hex: String = digest.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect();
    assert_eq!(hex, "78d4ed298c81ff37");
}
