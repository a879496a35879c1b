//! Series can be told apart, with or without colour, and an action keeps its colour.

use std::collections::BTreeSet;

use super::picture::{Built, Rgb, Text, grey};

/// The legend's sample before a name, in grey.
fn swatch(chart: &Built, name: &Text) -> Vec<f64> {
    let pixels = (-55..-5).flat_map(|across| (-13..13).map(move |down| (f64::from(across), f64::from(down))));
    pixels.map(|(across, down)| grey(chart.pixels.at((name.x + across).round(), name.y + down))).collect()
}

#[test]
fn every_series_differs_from_every_other_in_grey() {
    for (kind, count, points) in [("line", 24, 2), ("line", 4, 40), ("scatter", 24, 2), ("bar", 24, 2)] {
        let table = format!(
            "grid = {{ stones = {{ from = 101, to = {} }}, q = 0.5, p = {{ from = 0.5, to = {}, step = 0.01 }} }}",
            100 + count,
            f64::from(49 + points) / 100.0
        );
        let chart =
            Built::new("coin", &table, &format!("kind = '{kind}'\nx = 'p'\ny = 'alice_wins'\nseries = 'stones'"));
        let swatches: Vec<_> =
            (101..=100 + count).map(|stones| swatch(&chart, chart.all(&stones.to_string())[0])).collect();
        for (index, one) in swatches.iter().enumerate() {
            for (earlier, other) in swatches[..index].iter().enumerate() {
                let differing = one.iter().zip(other).filter(|(one, other)| (*one - *other).abs() > 45.0).count();
                assert!(differing >= 20, "{kind}: series {earlier} and {index} differ in {differing} pixels");
            }
        }
    }
}

#[test]
fn an_action_has_one_colour_in_every_kind_of_chart() {
    const HIT: Rgb = [0xee, 0x88, 0x66];
    const STAND: Rgb = [0xed, 0xc9, 0x48];
    let hands = "grid = { decks = 1, card_1 = 10, card_2 = 3, upcard = [6, 9] }";
    let card = "grid = { decks = 1, hand = 'hard 13', upcard = [6, 9] }";
    for (model, table, keys) in [
        ("blackjack-strategy", card, "kind = 'heatmap'\ny = 'hand'\nvalue = 'code'"),
        ("blackjack-hands", hands, "kind = 'heatmap'\ny = 'card_2'\nvalue = 'best'"),
    ] {
        let chart = Built::new(model, table, &format!("x = 'upcard'\n{keys}"));
        let colours = ["6", "9"].map(|upcard| chart.pixels.at(chart.x_of(upcard) + 100.0, 600.0));
        assert_eq!(colours, [STAND, HIT], "{keys}");
    }
    for (y, colour, other) in [("gain_hit", HIT, STAND), ("gain_stand", STAND, HIT)] {
        let chart = Built::new("blackjack-hands", hands, &format!("kind = 'bar'\nx = 'upcard'\ny = '{y}'"));
        let colours: BTreeSet<&Rgb> = chart.pixels.all.iter().collect();
        assert!(colours.contains(&colour) && !colours.contains(&other), "{y}");
    }
}

#[test]
fn cells_too_narrow_for_their_words_have_letters_that_the_legend_explains() {
    let keys = "kind = 'heatmap'\nx = 'upcard'\ny = 'card_1'\nvalue = 'best'\nsize = [360, 600]";
    let chart =
        Built::new("blackjack-hands", "grid = { decks = 6, card_1 = [5, 10], card_2 = 5, surrender = 'late' }", keys);
    for (action, letter) in [("stand", "S"), ("hit", "H"), ("double", "D"), ("surrender", "R")] {
        let cells = chart.rows.iter().filter(|row| row["best"] == action).count();
        assert_eq!(chart.all(letter).len(), cells + 1, "{action} in {}", chart.words());
    }
}

#[test]
fn mixed_units_on_one_axis_get_a_warning() {
    let warnings = |y: &str| {
        let keys = format!("kind = 'line'\nx = 'stones'\ny = {y}\nsize = [400, 300]");
        Built::new("coin", "grid = { stones = [1, 2], p = 0.5, q = 0.5 }", &keys).warnings
    };
    assert!(warnings("['alice_wins', 'expected_flips']").contains("mixes units"));
    assert_eq!(warnings("['alice_wins', 'bob_wins']"), "");
}
