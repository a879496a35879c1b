//! What must hold in every shoe, also those too large for the oracle.

use oddsmith::internal::blackjack::{VECTORS_VARIABLE, vector_paths};

use super::random::{random_card, random_rules, random_variant, settings};
use crate::oracle::blackjack::Rules;
use crate::oracle::{Counts, shoe_settings};
use crate::support::{Project, Ran, Random, Row, assert_near, number, unrounded};

/// A shoe with some ranks used up and some plentiful, and any rules and policy.
fn random_game(random: &mut Random, rules: fn(&mut Random, usize) -> Rules) -> (Counts, Rules) {
    let mut shoe: Counts = std::array::from_fn(|card| if card == 0 { 0 } else { random.pick(&[0, 1, 5, 20]) });
    shoe[9] = 16;
    let card = (random.below(2) == 1).then(|| random_card(random));
    let split_hands = 1 + random.below(4);
    (shoe, Rules { card, ..rules(random, split_hands) })
}

fn sum<'a>(rows: impl IntoIterator<Item = &'a Row>, column: &str) -> f64 {
    rows.into_iter().map(|row| number(row, column)).sum()
}

#[test]
fn the_deals_make_up_the_whole_round() {
    let (mut random, project) = (Random::new(9), Project::empty());
    for _ in 0..12 {
        let (shoe, rules) = random_game(&mut random, random_variant);
        let settings = settings(&project, &shoe, &rules);
        let deals = unrounded("blackjack-hands", &format!("{settings} --columns=chance,contribution"));
        assert!((sum(&deals, "chance") - 1.0).abs() < 1e-12, "{settings}");
        assert_near(&unrounded("blackjack", &settings)[0], "house_edge", -sum(&deals, "contribution"), 1e-12);
    }
}

/// The shares are scaled to sum to 1, so that sum shows nothing. A hand that went missing would show here.
#[test]
fn at_even_money_the_edge_is_the_hands_lost_less_the_hands_won() {
    let (mut random, project) = (Random::new(12), Project::empty());
    for _ in 0..12 {
        let (shoe, rules) = random_game(&mut random, random_rules);
        let rules = Rules { pays: 1.into(), double_on: "none", surrender: "none", ..rules };
        let row = &unrounded("blackjack", &settings(&project, &shoe, &rules))[0];
        let lost_a_hand = number(row, "hands_lost") - number(row, "hands_won");
        assert_near(row, "house_edge", lost_a_hand * number(row, "hands_per_round"), 1e-12);
    }
}

#[test]
fn a_single_split_makes_exactly_one_more_hand() {
    let (mut random, project) = (Random::new(13), Project::empty());
    for _ in 0..8 {
        let (shoe, rules) = random_game(&mut random, random_variant);
        let settings = settings(&project, &shoe, &Rules { peek: false, split_hands: 2, ..rules });
        let deals = unrounded("blackjack-hands", &format!("{settings} --columns=chance,played"));
        let splits = sum(deals.iter().filter(|deal| deal["played"] == "split"), "chance");
        assert_near(&unrounded("blackjack", &settings)[0], "hands_per_round", 1.0 + splits, 1e-12);
    }
}

#[test]
fn without_splits_no_card_beats_perfect_play() {
    let rows = unrounded("blackjack", "decks=1,infinite split_hands=1 charlie=none,5 strategy=perfect,basic");
    let edges: Vec<f64> = rows.iter().map(|row| number(row, "house_edge")).collect();
    assert!(edges[0] < edges[1] && edges[2] < edges[3], "{edges:?}");
    // In an infinite shoe only the total matters, until a Charlie makes the number of cards matter too.
    assert!((edges[4] - edges[5]).abs() < 1e-14 && edges[6] < edges[7], "{edges:?}");
}

#[test]
fn a_hand_that_cannot_win_has_no_wins_at_all() {
    // With only nines and tens the dealer never busts, and a player who always hits always does.
    let project = Project::empty();
    project.write(
        "hit.csv",
        "hand,2,3,4,5,6,7,8,9,10,A\n5-19,H,H,H,H,H,H,H,H,H,H\nA2,H,H,H,H,H,H,H,H,H,H\n99,H,H,H,H,H,H,H,H,H,H\n",
    );
    let nines = shoe_settings(&[0, 0, 0, 0, 0, 0, 0, 0, 0, 20, 0], 5);
    let ran = project.run(&format!("table blackjack {nines} strategy=hit.csv,perfect")).exits(0);
    assert!(ran.out.contains("hit.csv,1,0,0,1,1,1\n") && ran.out.ends_with("perfect,0,0,1,0,0,1\n"), "{}", ran.out);
}

#[test]
fn every_vector_path_gives_the_same_bytes() {
    let project = Project::empty();
    let arguments = "table blackjack-hands decks=1,2 removed_2=3 peek=false charlie=6 dealer_22=busts,pushes strategy=perfect,basic \
        --columns gain_hit,gain_split --decimals 15";
    let table = |path: &str| Ran::of(project.command(arguments).env(VECTORS_VARIABLE, path), b"").exits(0).out;
    let tables: Vec<String> = vector_paths().into_iter().map(table).collect();
    assert!(tables.len() > 1 && tables.iter().all(|table| *table == tables[0]));
}

#[test]
fn a_huge_shoe_tends_to_the_infinite_one() {
    let edges: Vec<f64> =
        unrounded("blackjack", "decks=100,1000,infinite").iter().map(|row| number(row, "house_edge")).collect();
    let (far, near) = (edges[2] - edges[0], edges[2] - edges[1]);
    assert!(near < 1e-5 && (9.0..11.0).contains(&(far / near)), "{edges:?}");
}

#[test]
fn a_result_does_not_depend_on_the_rest_of_its_grid() {
    let grid = "split_hands=1,4 peek=true,false charlie=none,5 strategy=perfect,basic dealer_22=busts,pushes rescue=false,true";
    for row in unrounded("blackjack", &format!("{SHORT_SHOE} {grid}")) {
        let names = grid.split(' ').filter_map(|setting| setting.split_once('='));
        let own: Vec<String> = names.map(|(name, _)| format!("{name}={}", row[name])).collect();
        assert_eq!(unrounded("blackjack", &format!("{SHORT_SHOE} {}", own.join(" "))), [row]);
    }
}

const SHORT_SHOE: &str = "decks=1 removed_2=3 removed_3=3 removed_a=2";

/// Perfect play skips the splits that a ceiling rules out. Asking for every gain values them all.
#[test]
#[ignore = "slow"]
fn no_split_is_ruled_out_that_is_best() {
    let (mut random, project) = (Random::new(15), Project::empty());
    for _ in 0..30 {
        let rules = Rules { decks: 2, charlie: None, ..random_variant(&mut random, 4) };
        let settings = settings(&project, &rules.full_shoe(), &rules);
        let deals = unrounded("blackjack-hands", &format!("{settings} --columns=contribution"));
        assert_near(&unrounded("blackjack", &settings)[0], "house_edge", -sum(&deals, "contribution"), 1e-12);
    }
}
