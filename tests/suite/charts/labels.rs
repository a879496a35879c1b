//! Titles, labels and text alternatives.

use super::picture::{Built, Pixels, WHITE, project};
use crate::support::Project;

/// A bar for each name.
fn bars(names: &[String], keys: &str) -> Project {
    let table = "cases = 'games.csv'\nlabels = ['game']\ngrid = { p = 0.6, q = 0.5 }";
    let project = project("coin", table, &format!("kind = 'bar'\nx = 'game'\ny = 'alice_wins'\n{keys}"));
    let rows: String = names.iter().zip(1..).map(|(name, stones)| format!("{name},{stones}\n")).collect();
    project.write("scenarios/games.csv", format!("game,stones\n{rows}"));
    project
}

fn casinos(count: usize) -> Vec<String> {
    (0..count).map(|index| format!("Riverside Resort and Casino room {index:03}")).collect()
}

#[test]
fn a_chart_grows_until_every_bar_has_its_name() {
    let (names, project) = (casinos(60), bars(&casinos(60), ""));
    let chart = Built::of(&project);
    assert_eq!(chart.warnings, "");
    let heights: Vec<f64> = names.iter().map(|name| chart.y_of(name)).collect();
    assert!(heights.is_sorted_by(|above, below| above + 23.0 < *below), "{heights:?}");
    assert!(chart.pixels.height > 1000 && chart.pixels.has_blank_edges());
}

#[test]
fn a_strategy_card_names_every_row() {
    let keys = "kind = 'heatmap'\nx = 'upcard'\ny = 'hand'\nvalue = 'code'";
    let chart = Built::new("blackjack-strategy", "grid = { decks = 1 }", keys);
    assert!(chart.rows.len() > 300 && chart.warnings.is_empty());
    for row in &chart.rows {
        assert_eq!(chart.all(&row["hand"]).len(), 1, "{row:?}");
    }
}

#[test]
fn long_names_are_wrapped_whole() {
    let name = |end| format!("The Grand Riverside Resort Hotel and Casino high limit room, upstairs on the {end}");
    let names = ["left", "right"].map(name).map(|name| name.replace(',', ""));
    let chart = Built::of(&bars(&names, ""));
    assert!(names.iter().all(|name| chart.words().contains(name)), "{}", chart.words());
}

#[test]
fn names_that_must_be_cut_still_differ() {
    let filler = "very ".repeat(30);
    let names: Vec<String> = (0..20).map(|index| format!("A {filler}{index} {filler}long name")).collect();
    let chart = Built::of(&bars(&names, "size = [500, 450]"));
    assert!(chart.warnings.contains("cuts some labels short"), "{}", chart.warnings);
    let cut: std::collections::BTreeSet<_> =
        chart.texts.iter().map(|text| &text.words).filter(|words| words.contains('…')).collect();
    assert_eq!(cut.len(), names.len(), "{cut:?}");
}

#[test]
fn a_size_too_small_for_every_label_gets_a_warning_that_counts_them() {
    let chart = Built::of(&bars(&casinos(120), "size = [600, 400]"));
    assert_eq!((chart.pixels.width, chart.pixels.height), (600, 400));
    let shown = casinos(120).iter().filter(|name| chart.words().contains(&name[name.len() - 3..])).count();
    assert!(chart.warnings.contains(&format!("leaves out {} labels", 120 - shown)), "{}", chart.warnings);
}

#[test]
fn a_heatmap_with_more_columns_than_pixels_grows_or_warns() {
    let table = "grid = { stones = { from = 1, to = 1700 }, p = 0.6, q = 0.5 }";
    let keys = "kind = 'heatmap'\nx = 'stones'\ny = 'p'\nvalue = 'alice_wins'";
    let grown = Built::new("coin", table, keys);
    assert!(grown.pixels.width > 1700 && grown.warnings.is_empty(), "{}", grown.warnings);
    assert!(Built::new("coin", table, &format!("{keys}\nsize = [400, 300]")).warnings.contains("shows only some"));
}

#[test]
fn a_narrow_picture_is_drawn_for_phones() {
    let project = bars(&casinos(12), "");
    project.run("build").exits(0);
    let narrow = Pixels::read(&project, "c@narrow.png");
    assert!(narrow.width == 716 && narrow.has_blank_edges());
}

#[test]
fn the_text_alternative_says_what_is_drawn_and_its_extremes() {
    let chart = Built::new("dealer", "grid = { decks = 8, peek = true }", "kind = 'bar'\nx = 'upcard'\ny = 'bust'");
    for part in ["Bar chart", "lowest value is 16.69%", " A)", "highest is 42.29%", " 6)"] {
        assert!(chart.alt().contains(part), "no {part:?} in {}", chart.alt());
    }
}

#[test]
fn users_titles_replace_ours_and_stay_text() {
    let keys = "x_title = 'Across <b>'\ny_title = 'Up & away'\nalt = 'Two </desc> bars'\ntitle = '<script>'";
    let chart = Built::of(&bars(&["<i>".to_owned(), "b".to_owned()], keys));
    for words in ["Across &lt;b&gt;", "Up &amp; away", "&lt;script&gt;", "&lt;i&gt;"] {
        assert_eq!(chart.all(words).len(), 1, "no {words:?} in {}", chart.words());
    }
    assert_eq!(chart.alt(), "Two &lt;/desc&gt; bars");
    assert!(!chart.svg.contains("<script"));
}

#[test]
fn a_chart_states_every_rule_behind_its_figures_and_no_other() {
    let rules = |model: &str, table: &str, keys: &str| {
        let chart =
            Built::new(model, table, &format!("kind = 'bar'\ntitle = 'T'\nx_title = 'X'\ny_title = ''\n{keys}"));
        format!("{table}\n{keys}\n=> {}\n\n", chart.words().split_once(" X ").unwrap().0)
    };
    let cases = "labels = ['game']\ngrid = { upcard = 6 }\n\
                 cases = [{ game = 'a', decks = 2, soft_17 = 'hit' }, { game = 'b', decks = 8, soft_17 = 'hit' }]";
    let changes = "labels = ['game']\ngrid = { upcard = 6 }\ncases = [{ game = 'H17', decks = 6, soft_17 = 'hit' }, \
                   { game = 'Base', decks = 6 }, { game = 'Two', decks = 2 }, \
                   { game = 'Short', decks = 6, removed_2 = 1, removed_3 = 1 }]";
    insta::assert_snapshot!(
        [
            rules(
                "dealer",
                "grid = { decks = [1, 2], removed_5 = 1 }",
                "x = 'upcard'\ny = 'bust'\nwhere = { decks = 2 }"
            ),
            rules("dealer", cases, "x = 'game'\ny = 'bust'"),
            rules("dealer", cases, "x = 'upcard'\ny = 'bust'\nwhere = { game = 'b' }"),
            rules("dealer", changes, "x = 'game'\ny = 'bust'"),
            rules("dice-roll", "grid = { roll = '2d6' }", "x = 'outcome'\ny = 'chance'"),
        ]
        .concat()
    );
}

#[test]
fn a_legend_tells_each_roll_in_words() {
    let keys = "kind = 'line'\nx = 'outcome'\ny = 'chance'\nseries = 'roll'\nsize = [900, 400]";
    let words = Built::new("dice-roll", "grid = { roll = ['d4', '2d4kh'] }", keys).words();
    assert!(words.contains("2d4kh: 2 dice of 4 faces, keeping the highest"), "{words}");
}

#[test]
fn no_rule_is_cut_from_a_small_chart() {
    let table = "grid = { rules = '1D H17 NDAS LS', card_1 = 10, card_2 = 6, upcard = [9, 10] }";
    let keys = "kind = 'bar'\nx = 'upcard'\ny = 'gain_hit'\nsize = [200, 600]";
    let words = Built::new("blackjack-hands", table, keys).words();
    for rule in ["1 deck", "hits soft 17", "no doubling after a split", "late surrender", "3:2"] {
        assert!(words.contains(rule) && !words.contains('…'), "no {rule:?} in {words}");
    }
}

#[test]
fn numbers_have_the_decimal_mark_of_the_csv() {
    let table = "csv = { separator = ';', decimal = ',' }\ngrid = { stones = [1, 20000], p = 0.625, q = ['2/3', 0.5] }";
    let project = project("coin", table, "kind = 'bar'\nx = 'stones'\ny = 'alice_wins'\nseries = 'q'");
    project.run("build").exits(0);
    let svg = project.read("output/r/c.svg");
    for number in ["0,625", ">0,5<", ">2/3<", ">76,9%<", "highest is 76,92%"] {
        assert!(svg.contains(number), "no {number:?} in {svg}");
    }
}

#[test]
fn nothing_is_drawn_off_the_edge_at_any_size() {
    let long = "A title that goes on and on, and then goes on some more, well past the width of any chart. ".repeat(5);
    for size in [[1600, 1000], [400, 900], [900, 200], [50, 50]] {
        for keys in [
            "kind = 'line'\ny = ['bust', 'total_17']\nseries = ['decks', 'peek']",
            "kind = 'bar'\ny = 'bust'\nseries = ['decks', 'peek']",
            "kind = 'scatter'\ny = 'bust'\nfacet = 'decks'",
            "kind = 'heatmap'\ny = 'decks'\nvalue = 'bust'\nwhere = { peek = true }",
        ] {
            let table = "grid = { decks = [1, 2, 8], peek = [true, false], soft_17 = 'hit' }";
            let keys = format!("title = '{long}'\nx = 'upcard'\nsize = {size:?}\n{keys}");
            let Built { pixels, .. } = Built::new("dealer", table, &keys);
            assert_eq!([pixels.width, pixels.height], size);
            assert!(pixels.has_blank_edges(), "{keys}");
            assert!(pixels.all.iter().filter(|pixel| **pixel != WHITE).count() > pixels.all.len() / 50, "{keys}");
        }
    }
}

#[test]
fn a_rare_outcome_does_not_read_as_an_impossible_one() {
    let keys = "kind = 'heatmap'\nx = 'outcome'\ny = 'faces'\nvalue = 'chance'\nsize = [600, 400]";
    let chart = Built::new("dice-roll", "grid = { weights = [0, 1, 9999, 30000] }", keys);
    assert!(chart.words().ends_with("0.0% &lt;0.1% 25.0% 75.0%"), "{}", chart.words());
    let keys = "kind = 'bar'\nx = 'outcome'\ny = 'chance'";
    let words = Built::new("dice-roll", "grid = { weights = [1, 99999] }", keys).words();
    assert!(words.ends_with("&lt;0.1% &gt;99.9%"), "{words}");
    let chart = Built::new("dice-roll", "grid = { weights = [0, 1, 9999, 30000] }", keys);
    assert!(chart.words().ends_with("0.0% &lt;0.1% 25.0% 75.0%"), "{}", chart.words());
}

#[test]
fn bars_follow_a_sort_and_are_otherwise_in_natural_order() {
    let order = |steps: &str| {
        let table = format!("grid = {{ stones = [3, 1, 2], p = 0.5, q = 0.5 }}\n{steps}");
        let chart = Built::new("coin", &table, "kind = 'bar'\nx = 'stones'\ny = 'alice_wins'\nsize = [400, 300]");
        let mut piles = ["1", "2", "3"];
        piles.sort_by(|one, other| chart.x_of(one).total_cmp(&chart.x_of(other)));
        piles
    };
    assert_eq!(order(""), ["1", "2", "3"]);
    assert_eq!(order("sort = 'alice_wins'"), ["2", "3", "1"]);
}

#[test]
fn a_table_that_its_filter_empties_gets_an_empty_chart() {
    for kind in ["'line'", "'scatter'", "'bar'", "'heatmap'\nvalue = 'bust'"] {
        let keys = format!("x = 'upcard'\ny = 'decks'\nsize = [600, 400]\nkind = {kind}");
        let chart = Built::new("dealer", "filter = 'bust > 1'", &keys);
        assert!(chart.warnings.contains("no rows to draw") && chart.words().contains("no rows to draw"), "{kind}");
    }
}
