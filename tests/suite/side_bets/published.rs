//! Published house edges, and simulated play.

use crate::support::{Project, assert_near, rows, unrounded};

/// The bet, soft 17, the payouts, and the house edge in percent for each number of decks. From the pages of
/// wizardofodds.com/games/blackjack/side-bets/, read in a copy.
const WIZARD_OF_ODDS: &[(&str, &str, &str, &str)] = &[
    ("perfect_pairs", "stand", "25 12 6", "2:22.3301 4:10.1449 6:6.1093 8:4.0964"),
    ("perfect_pairs", "stand", "30 10 5", "4:10.6280 5:7.7220 8:3.3735"),
    ("perfect_pairs", "stand", "25 12 5", "2:26.2136 5:11.5830 6:9.9678"),
    ("perfect_pairs", "stand", "25 15 5", "2:20.3883 4:8.2126 6:4.1801 8:2.1687"),
    ("21_plus_3", "stand", "9 9 9 9 9", "2:7.26 4:4.24 8:2.74"),
    ("21_plus_3", "stand", "20 30 20 10 5", "1:22.7330 4:14.3780 5:13.7863 8:12.8912"),
    ("21_plus_3", "stand", "100 40 25 10 5", "4:8.78 6:7.14 8:6.2882"),
    ("21_plus_3", "stand", "100 40 30 10 5", "8:3.7039"),
    ("21_plus_3", "stand", "100 35 33 10 5", "6:4.1427"),
    ("lucky_ladies", "stand", "1000 125 19 9 4", "2:30.05 4:26.04 6:24.7089 8:24.05"),
    ("lucky_ladies", "stand", "1000 200 25 10 4", "2:24.94 6:17.64 8:16.73"),
    ("royal_match", "stand", "25 2.5", "2:8.3271 4:7.0792 8:6.4597"),
    ("royal_match", "stand", "10 3", "1:3.7707 4:-0.6317 6:-1.1130"),
    ("lucky_lucky", "stand", "200 100 50 30 15 3 2 2", "6:2.66"),
    ("match_the_dealer", "stand", "38 23 19 8 4", "2:3.3124"),
    ("match_the_dealer", "stand", "30 18 15 6 3", "5:4.7589"),
    ("match_the_dealer", "stand", "22 15 11 8 4", "6:4.0618"),
    ("buster", "stand", "250 50 12 4 2 2", "1:8.77 2:8.48 4:8.31 5:8.27 6:8.25 8:8.22"),
    ("buster", "hit", "250 50 12 4 2 2", "1:6.89 2:6.51 4:6.29 5:6.25 6:6.2143 8:6.17"),
    ("buster", "hit", "250 50 15 4 2 2", "6:5.42"),
    ("buster", "stand", "250 100 50 9 2 1", "8:6.18"),
    ("over_13", "stand", "1", "2:6.65 6:6.55"),
    ("under_13", "stand", "1", "1:10.11 2:10.08 8:10.06"),
    ("super_sevens", "stand", "5000 500 100 50 3", "6:11.4000"),
];

#[test]
fn the_edges_are_those_of_the_wizard_of_odds_to_the_last_digit() {
    for (bet, soft_17, pays, edges) in WIZARD_OF_ODDS {
        for (decks, percent) in edges.split(' ').map(|edge| edge.split_once(':').unwrap()) {
            let row = &unrounded(
                "side-bet",
                &format!("bet={bet} soft_17={soft_17} decks={decks} pays={}", pays.replace(' ', "+")),
            )[0];
            let last_digit = 0.1_f64.powi(2 + percent.split_once('.').unwrap().1.len() as i32);
            assert_near(row, "house_edge", percent.parse::<f64>().unwrap() / 100.0, last_digit);
        }
    }
}

#[test]
fn simulated_play_agrees_with_every_figure() {
    for model in ["side-bet", "side-bet-lines"] {
        let grid = "grid = { bet = ['21_plus_3', 'lucky_ladies', 'buster', 'insurance'], decks = [1, 'infinite'], \
                    spanish_decks = [false, true], removed_10 = 3 }";
        // A build fails where play and theory disagree.
        let csv = Project::table(model, &format!("{grid}\nsimulate = {{ trials = 20000, seed = 1 }}")).csv();
        let played = if model == "side-bet" { "house_edge_simulated" } else { "chance_simulated" };
        assert!(rows(&csv).iter().all(|row| !row[played].is_empty()));
    }
}
