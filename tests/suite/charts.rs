use crate::support::Project;

const GRID: &str = "grid = { decks = [1, 2, 8], peek = [true, false], soft_17 = 'hit' }\n[[table.chart]]\nname = 'c'\n";

/// The width, the height, and the colour of each pixel.
fn picture(project: &Project) -> (usize, usize, Vec<[u8; 3]>) {
    project.run("build").exits(0);
    let mut reader = png::Decoder::new(std::io::Cursor::new(std::fs::read(project.path("output/r/c.png")).unwrap()))
        .read_info()
        .unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut bytes).unwrap();
    (frame.width as usize, frame.height as usize, bytes.as_chunks().0.to_vec())
}

const BLUE: [u8; 3] = [0x00, 0x72, 0xb2];

#[test]
fn bars_are_as_tall_as_their_values() {
    let (width, height, pixels) = picture(&Project::table(
        "dice-roll",
        "grid = { weights = [1, 3] }\n[[table.chart]]\nname = 'c'\nkind = 'bar'\nx = 'outcome'\ny = 'chance'",
    ));
    assert_eq!((width, height), (1600, 1000));
    let blue_in = |x: usize| (0..height).filter(|y| pixels[y * width + x] == BLUE).count() as f64;
    assert!((blue_in(1200) / blue_in(500) - 3.0).abs() < 0.05);
}

#[test]
fn nothing_is_drawn_off_the_edge_at_any_size() {
    let long = "A title that goes on and on, and then goes on some more, well past the width of any chart. ".repeat(5);
    for size in ["[1600, 1000]", "[400, 900]", "[900, 200]", "[50, 50]"] {
        for keys in [
            "kind = 'line'\ny = ['bust', 'total_17']\nseries = ['decks', 'peek']",
            "kind = 'bar'\ny = 'bust'\nseries = ['decks', 'peek']",
            "kind = 'heatmap'\ny = 'decks'\nvalue = 'bust'\nwhere = { peek = true }",
        ] {
            let (width, height, pixels) = picture(&Project::table(
                "dealer",
                &format!("{GRID}title = '{long}'\nx = 'upcard'\nsize = {size}\n{keys}"),
            ));
            assert_eq!(format!("[{width}, {height}]"), size);
            let is_on_edge =
                |place: usize| [0, width - 1].contains(&(place % width)) || [0, height - 1].contains(&(place / width));
            assert!(
                pixels.iter().enumerate().all(|(place, pixel)| !is_on_edge(place) || *pixel == [255; 3]),
                "{size} {keys}"
            );
            assert!(pixels.iter().filter(|pixel| **pixel != [255; 3]).count() > pixels.len() / 50);
        }
    }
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
            format!("kind = 'bar'\ny = '{y}'"),
            format!("kind = 'heatmap'\ny = 'p'\nvalue = '{y}'"),
        ] {
            let project = Project::table(
                "coin",
                &format!(
                    "columns = ['wish']\ngrid = {{ {grid} }}\n[[table.chart]]\nname = 'c'\nsize = [320, 200]\nx = 'stones'\n{keys}"
                ),
            );
            assert_eq!(picture(&project).0, 320);
        }
    }
}

#[test]
fn a_faulty_chart_is_refused_before_any_work() {
    for (keys, parts) in [
        ("kind = 'bar'\nx = 'upcard'\ny = 'bust'", &["more than one row", "fix `decks` and `peek` in `where`"][..]),
        ("kind = 'bar'\nx = 'decks'\ny = 'bust'\nseries = 'peek'", &["fix `upcard` in"]),
        ("kind = 'bar'\nx = 'upcard'\ny = 'bust'\nwhere = { decks = 3 }", &["matches no row"]),
        (
            "kind = 'line'\nx = 'decks'\ny = 'bust'\nseries = ['upcard', 'peek']\nx_scale = 'log'\nvalue = 'bust'",
            &["does not take `value`"],
        ),
        ("kind = 'line'\nx = 'decks'\ny = ['bust', 'total_17']\nseries = ['upcard', 'peek']", &["24 series"]),
        ("kind = 'line'\nx = 'removed_5'\ny = 'bust'\nx_scale = 'log'", &["log scale"]),
        ("kind = 'line'\nx = 'decks'\ny = 'upcard'", &["column of numbers"]),
        ("kind = 'heatmap'\nx = 'decks'\ny = 'upcard'", &["a `value`"]),
        ("kind = 'pie'\nx = 'deks'\ny = 'bust'\nsize = [10001, 500]", &["\"line\"", "mean `decks`", "10,000"]),
    ] {
        Project::table("dealer", &format!("{GRID}{keys}")).run("check").exits(2).says(parts);
    }
}

#[test]
fn a_missing_glyph_gets_a_warning() {
    Project::table("dealer", "[[table.chart]]\nname = 'c'\nkind = 'bar'\nx = 'upcard'\ny = 'bust'\ntitle = '確率'")
        .run("build")
        .exits(0)
        .says(&["warning", "no glyph"]);
}
