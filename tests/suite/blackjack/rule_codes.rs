//! The parameter `rules`.

use crate::support::{Project, rows, unrounded};

fn edge(settings: &str) -> String {
    unrounded("blackjack", settings).remove(0).remove("house_edge").unwrap()
}

#[test]
fn codes_give_the_game_that_their_parameters_do() {
    for (codes, parameters) in [
        ("2D+H17+DAS+LS+6:5", "decks=2 soft_17=hit surrender=late blackjack_pays=1.2"),
        (
            "sd+enhc+d10+es10",
            "decks=1 peek=false double_on=10_to_11 surrender=early surrender_to_ace=false double_after_split=false",
        ),
        ("DD+ds+RSA+HSA+SP3+toke", "decks=2 resplit_aces=true hit_split_aces=true split_hands=3"),
    ] {
        assert_eq!(edge(&format!("rules={codes}")), edge(parameters), "{codes}");
    }
}

#[test]
fn a_column_may_allow_doubling_after_a_split_but_not_contradict_a_code() {
    assert_eq!(edge("rules=SD double_after_split=true"), edge("decks=1"));
    Project::empty().run("table blackjack rules=H17 soft_17=stand").exits(2).says(&["H17", "soft_17"]);
}

#[test]
fn a_surveys_unknown_code_spoils_only_its_own_game() {
    let project = Project::table("blackjack", "cases = 'games.csv'\nlabels = ['Casino']\ninvalid = 'skip'");
    project.write("scenarios/games.csv", "Casino,Decks,Rules\nAsh,1,\"h17,d10,nrs\"\nBay,1,\"h17,fs\"\nFir,1,\n");
    let rows = rows(&project.csv());
    let cells: Vec<[&str; 3]> =
        rows.iter().map(|row| [&*row["Casino"], &row["rules"], &row["house_edge"][..8]]).collect();
    assert_eq!(cells, [["Ash", "h17,d10,nrs", "0.004451"], ["Fir", "", "-0.00181"]]);
}
