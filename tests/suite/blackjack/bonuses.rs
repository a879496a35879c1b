//! The parameter `bonuses`, as a user meets it. The mixes of rules hold its figures to the oracle.

use crate::support::{Project, assert_near, number, rows, table_text, unrounded};

fn suited_blackjack(pays: &str) -> String {
    format!(
        "[[line]]\nname = 'Suited blackjack'\npays = '{pays}'\n\
         when = \"total = 21 and cards = 2 and not split and suit <> 'mixed'\"\n"
    )
}

/// One blackjack in four is suited, so 2:1 on those is worth a quarter of 2:1 on all.
#[test]
fn a_pay_table_is_read_from_the_scenarios_folder_and_editing_it_rebuilds_the_report() {
    let keys = "columns = ['house_edge']\ngrid = { decks = 'infinite', split_hands = 1, bonuses = 'pays/mine.toml' }";
    let project = Project::new(&table_text("blackjack", keys));
    let plain = unrounded("blackjack", "decks=infinite split_hands=1 blackjack_pays=1.5,2");
    let [usual, at_two] = [0, 1].map(|row| number(&plain[row], "house_edge"));
    for (pays, edge) in [("3:2", usual), ("2:1", usual + (at_two - usual) / 4.0)] {
        let csv = project.write("scenarios/pays/mine.toml", suited_blackjack(pays)).csv();
        assert_near(&rows(&csv)[0], "house_edge", edge, 1e-12);
    }
}

#[test]
fn the_built_in_table_as_a_file_has_the_same_edge() {
    let project = Project::empty();
    project.write("copy.toml", include_str!("../../../pay-tables/spanish_21.toml"));
    let ran = project.run("table blackjack decks=infinite split_hands=1 bonuses=spanish_21,copy.toml,none").exits(0);
    let edges: Vec<f64> = rows(&ran.out).iter().map(|row| number(row, "house_edge")).collect();
    assert!(edges[0] == edges[1] && edges[0] < edges[2], "{edges:?}");
}
