//! What `show` and `pivot` write of shaped rows.

use crate::support::Project;

#[test]
fn show_sets_each_column_s_heading_and_format() {
    let project = Project::table(
        "dealer",
        "grid = { decks = 'infinite', peek = false, upcard = [9, 10] }\npercent = true\ndecimals = 1\ncompute.x = '0.08'\n\
         show = [{ column = 'upcard', heading = 'Up, card' }, 'soft_17', 'bust',\n\
         { column = 'blackjack', format = 'one_in' }, { column = 'blackjack', heading = 'Exactly', format = 'fraction' },\n\
         { column = 'x', format = 'one_in', decimals = 2 }, { column = 'total_17', format = 'number', decimals = 3 }]",
    );
    let expected = "\"Up, card\",soft_17,bust,blackjack,Exactly,x,total_17\n\
        9,stand,22.8%,never,0,1 in 12.50,0.120\n10,stand,21.2%,1 in 13,1/13,1 in 12.50,0.111\n";
    assert_eq!(project.csv(), expected);
    assert!(project.read("output/r/datapackage.json").contains("\"name\": \"Up, card\""));
}

#[test]
fn a_pivot_takes_several_columns_across_and_the_shown_ones_down() {
    let project = Project::table(
        "dealer",
        "grid = { decks = [1, 8], soft_17 = ['stand', 'hit'], upcard = [6, 7] }\ndecimals = 3\n\
         compute.kind = \"if(upcard < 7, 'weak', 'strong')\"\nshow = ['kind', 'bust']\n\
         pivot = { across = ['decks', 'soft_17'], value = 'bust' }",
    );
    let expected = "kind,decks=1 soft_17=stand,decks=1 soft_17=hit,decks=8 soft_17=stand,decks=8 soft_17=hit\n\
        weak,0.421,0.438,0.423,0.439\nstrong,0.260,0.260,0.262,0.262\n";
    assert_eq!(project.csv(), expected);
}

#[test]
fn two_rows_for_one_cell_of_a_pivot_are_refused() {
    let keys = "grid.decks = [1, 8]\ncompute.weak = 'upcard < 7'\nshow = ['weak']\npivot = { across = 'decks', value = 'bust' }";
    let project = Project::table("dealer", keys);
    project.run("build").exits(2).says(&["two rows for one cell (at weak = true, decks = 1)"]);
    assert!(!project.path("output/r").exists());
}

#[test]
fn pivot_headers_that_would_print_alike_are_told_apart() {
    let keys = "grid = { stones = 1, p = ['2/3', '0.666666666667'], q = 1 }\ndecimals = 2\npivot = { across = 'p', value = 'bob_wins' }";
    assert_eq!(Project::table("coin", keys).csv(), "stones,q,p=2/3,p=0.666666666667\n1,1,0.33,0.33\n");
}
