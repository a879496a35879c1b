//! Figures from other programs.
//!
//! The "trial" is a separate program in C++, written for this project and checked against dealing small shoes in their
//! real order. It is no outside figure. It plays the six-deck basic strategy, as `strategy = "basic"` does there.

use crate::support::{Project, assert_near, number, unrounded};

/// Don Schlesinger's Illustrious 18 for Hi-Lo, as the Wizard of Odds lists them (read in a copy), each with the trial's
/// index for six decks.
const ILLUSTRIOUS_18: [(&str, i64, i64); 18] = [
    ("insurance,A,insure,at_or_above", 3, 3),
    ("hard 16,9,stand,at_or_above", 5, 4),
    ("hard 16,10,stand,at_or_above", 0, 0),
    ("hard 15,10,stand,at_or_above", 4, 4),
    ("hard 13,2,hit,below", -1, -1),
    ("hard 13,3,hit,below", -2, -2),
    ("hard 12,2,stand,at_or_above", 3, 3),
    ("hard 12,3,stand,at_or_above", 2, 2),
    ("hard 12,4,hit,below", 0, 0),
    ("hard 12,5,hit,below", -2, -2),
    ("hard 12,6,hit,below", -1, -1),
    ("hard 11,A,double,at_or_above", 1, 1),
    ("hard 10,10,double,at_or_above", 4, 3),
    ("hard 10,A,double,at_or_above", 4, 3),
    ("hard 9,2,double,at_or_above", 1, 1),
    ("hard 9,7,double,at_or_above", 3, 3),
    ("pair 10,5,split,at_or_above", 5, 5),
    ("pair 10,6,split,at_or_above", 4, 5),
];

#[test]
fn the_dealer_at_one_depth_and_count_is_the_trial_s() {
    for (settings, chance, bust) in [
        ("decks=1 cards_left=27 count=-5 upcard=A", 0.002164052241064977, 0.1265485665158518),
        ("decks=1 cards_left=27 count=2 upcard=5", 0.007130207274528355, 0.4679313050189019),
        ("decks=6 cards_left=157 count=1 upcard=10", 0.01580527464236092, 0.2304885012350028),
    ] {
        let row = &unrounded("dealer-count", &format!("{settings} count_by=running_count"))[0];
        assert_near(row, "chance", chance, 1e-14);
        assert_near(row, "bust", bust, 1e-12);
    }
}

#[test]
#[ignore = "slow"]
fn the_round_at_one_depth_and_count_is_the_trial_s() {
    for (settings, figures) in [
        ("cards_left=156 count=12", [0.01557771971331961, -0.0150191050156674, 1.1322188259451]),
        ("cards_left=78 count=-6 split_hands=2", [0.03988105111907166, 0.0238521597244439, 1.16609670340703]),
        (
            "cards_left=78 count=-6 system=ko start_count=0",
            [0.0001495560625550792, 0.118888533764461, 1.25774058975513],
        ),
        ("cards_left=260 count=3 system=hi_opt_2", [0.03936321797180421, 0.00219528368096127, 1.15156710721395]),
        ("cards_left=156 count=-6 system=zen", [0.02616075622719948, 0.0088652121618761, 1.15996453022749]),
        ("cards_left=156 count=0 system=omega_2", [0.02871109516426718, 0.00296522231569978, 1.15322193148519]),
    ] {
        let settings = format!("decks=6 count_by=running_count {settings} --columns=chance,house_edge,std_dev");
        let row = &unrounded("blackjack-count", &settings)[0];
        ["chance", "house_edge", "std_dev"]
            .iter()
            .zip(figures)
            .for_each(|(column, figure)| assert_near(row, column, figure, 1e-12));
    }
}

#[test]
fn the_indices_of_the_illustrious_18_are_the_trial_s() {
    let rows = unrounded("blackjack-indices", "decks=6 penetration=0.75");
    for (play, _, index) in ILLUSTRIOUS_18 {
        let row = rows.iter().find(|row| ["hand", "upcard", "action", "when"].map(|key| &*row[key]).join(",") == play);
        assert_near(row.unwrap(), "index", index as f64, 0.0);
    }
}

#[test]
#[ignore = "slow"]
fn ramps_win_what_the_trial_s_chain_gives_and_what_its_real_shoes_won() {
    let project = Project::empty();
    let sheet = ILLUSTRIOUS_18.map(|(play, index, _)| format!("{play},{index}\n")).concat();
    project.write("18.csv", format!("hand,upcard,action,when,index\n{sheet}"));
    project.write("card.csv", project.run("table blackjack-strategy decks=6 --show hand,upcard,code").exits(0).out);
    let [sheet, card] = ["18.csv", "card.csv"].map(|file| project.path(file).display().to_string());
    for (shoe, plays, bets, [mean_bet, win, std_dev, simulated, stderr]) in [
        ("decks=1 penetration=0.5", "none", "1", [1.0, -0.000033, 1.14452, -0.000007, 0.000092]),
        ("decks=1 penetration=0.5", &sheet, "1+1+2+3+4", [1.46035, 0.017202, 2.02941, 0.017228, 0.000162]),
        ("decks=6 penetration=0.75", "none", "1+2+4+6+8+12", [1.92472, 0.009786, 3.31601, 0.009737, 0.000101]),
        ("decks=6 penetration=0.75", &sheet, "1+2+4+6+8+12", [1.92472, 0.014128, 3.41503, 0.014207, 0.000095]),
    ] {
        let row = &unrounded("blackjack-ramp", &format!("{shoe} strategy={card} index_plays={plays} bets={bets}"))[0];
        assert_near(row, "mean_bet", mean_bet, 3e-5 * mean_bet);
        assert_near(row, "win", win, 3e-5 * mean_bet);
        assert_near(row, "std_dev", std_dev, 3e-5 * mean_bet);
        assert_near(row, "win", simulated, 3.0 * stderr);
        if win > 0.0 {
            let n0 = (number(row, "std_dev") / number(row, "win")).powi(2);
            assert_near(row, "n0", n0, 1e-9 * n0);
            assert_near(row, "score", 1e6 / n0, 1e-9);
        }
    }
}

/// From the simulations in github.com/hhoppe/blackjack.
#[test]
#[ignore = "slow"]
fn the_cut_card_adds_to_the_edge_what_hhoppe_s_simulations_found() {
    for (decks, dealt, percent) in
        [(1, 20, 0.1175), (1, 26, 0.1384), (2, 78, 0.0762), (6, 234, 0.0263), (8, 338, 0.0204)]
    {
        let rules = format!("decks={decks} soft_17=hit surrender=late strategy=basic --columns=house_edge");
        let off_the_top = number(&unrounded("blackjack", &rules)[0], "house_edge");
        let row = &unrounded("blackjack-ramp", &format!("{rules} penetration={dealt}/{}", 52 * decks))[0];
        assert_near(row, "house_edge", off_the_top + percent / 100.0, 1e-4);
    }
}
