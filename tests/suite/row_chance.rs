//! `row_chance` weighs rows so that they add up, and average, to the figures of the whole.

use crate::support::{Project, Row, assert_near, number, rows, table, unrounded};

/// The first row of a table that sums up a model's rows.
fn summary(model: &str, points: &str, values: &str) -> Row {
    rows(&Project::table(model, &format!("{points}\ndecimals = 15\nsummary = {{ values = {{ {values} }} }}")).csv())
        .remove(0)
}

#[test]
fn the_rows_of_a_grid_point_have_chances_that_add_up_to_one() {
    for (model, points) in [
        ("coin", "grid = { stones = 3, p = 0.6, q = 0.5 }"),
        ("coin-length", "grid = { stones = 3, p = 0.6, q = 0.5, up_to = 200 }"),
        ("dice", "grid = { roll = 'd6', players = 3 }"),
        ("dice-roll", "grid = { roll = '4d6dl1' }"),
        ("dealer", "grid = { decks = 1 }\nshoes = { removed = 2 }"),
        ("dealer", "grid = { decks = 1, peek = false }\nshoes = { removed = 9, sample = 7 }"),
        ("dealer-cards", "grid = { decks = 1 }"),
        ("dealer-overall", "grid = { decks = 1 }\nshoes = { removed = 3 }"),
        ("blackjack-hands", "grid = { decks = 'infinite' }"),
        ("blackjack-hands", "grid = { decks = 1, split_hands = 1, surrender = 'early' }"),
        ("blackjack-strategy", "grid = { decks = 'infinite' }"),
        ("blackjack-outcomes", "grid = { decks = 'infinite', split_hands = 2 }"),
    ] {
        assert_near(&summary(model, points, "all = 'sum(row_chance)'"), "all", 1.0, 1e-12);
    }
}

#[test]
fn cards_dealt_out_unseen_leave_the_figures_of_the_full_shoe() {
    for peek in [true, false] {
        let overall = number(&unrounded("dealer-overall", &format!("decks=1 peek={peek}"))[0], "bust");
        let points = format!("grid = {{ decks = 1, peek = {peek} }}\nshoes = {{ removed = 2 }}");
        for model in ["dealer", "dealer-overall"] {
            assert_near(&summary(model, &points, "rate = 'mean(bust, row_chance)'"), "rate", overall, 1e-12);
        }
    }
}

#[test]
fn a_deal_weighs_as_much_as_it_is_played_after_the_peek() {
    let of_ace = number(&rows(&table("dealer decks=1 upcard=A --columns row_chance"))[0], "row_chance");
    // Of the 52 × 51 ways to deal the dealer's cards, 128 are blackjacks, and 4 × 35 others show an ace.
    assert!((of_ace - 140.0 / 2524.0).abs() < 1e-12);
    let points = "grid = { decks = 1, split_hands = 1, upcard = 'A' }";
    assert_near(&summary("blackjack-hands", points, "all = 'sum(row_chance)'"), "all", of_ace, 1e-12);
}
