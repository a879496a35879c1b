//! The model `blackjack-long-hands`.

use num_traits::ToPrimitive;

use super::random::{random_card, random_rules, random_variant, settings};
use crate::oracle::blackjack::{Oracle, Rules};
use crate::oracle::blackjack_card::total_name;
use crate::oracle::{CARDS, Counts, card_name, total};
use crate::support::{Project, Random, assert_near, table, unrounded};

/// Every unbusted hand of a size from the first `ranks` of [`CARDS`], highest card first, in the order of the rows.
fn hands(size: usize, ranks: usize, shoe: Counts) -> Vec<Vec<u8>> {
    if size == 0 {
        return vec![Vec::new()];
    }
    let mut found = Vec::new();
    for (rank, &highest) in CARDS[..ranks].iter().enumerate().filter(|(_, card)| shoe[usize::from(**card)] > 0) {
        let mut left = shoe;
        left[usize::from(highest)] -= 1;
        found.extend(hands(size - 1, rank + 1, left).into_iter().map(|rest| [vec![highest], rest].concat()));
    }
    found.retain(|hand| total(hand).0 <= 21);
    found
}

fn agrees_with_oracle(shoe: Counts, rules: Rules) {
    let project = Project::empty();
    let settings = settings(&project, &shoe, &rules) + " --columns=hand,gain_stand,gain_hit,gain_double,best,played";
    let mut rows = unrounded("blackjack-long-hands", &settings).into_iter();
    let mut oracle = Oracle::new(shoe, rules.clone());
    for upcard in CARDS.into_iter().filter(|&card| shoe[usize::from(card)] > 0) {
        let mut left = shoe;
        left[usize::from(upcard)] -= 1;
        for hand in (3..=rules.charlie.unwrap_or(21)).flat_map(|size| hands(size, CARDS.len(), left)) {
            if !oracle.can_go_on(upcard, &hand) {
                continue;
            }
            let row = rows.next().unwrap();
            let held: Vec<String> = hand.iter().copied().map(card_name).collect();
            let keys = [card_name(upcard), hand.len().to_string(), held.join(" "), total_name(&hand)];
            assert_eq!(["upcard", "cards", "held", "hand"].map(|key| row[key].clone()), keys);

            let allowed = oracle.allowed(upcard, &hand);
            for action in ["stand", "hit", "double"] {
                let column = format!("gain_{action}");
                if allowed.contains(&action) {
                    assert_near(&row, &column, oracle.gain(upcard, &hand, action).to_f64().unwrap(), 1e-12);
                } else {
                    assert_eq!(row[&column], "", "{row:?}");
                }
            }
            let choices = [oracle.best(upcard, &hand), oracle.played(upcard, &hand)];
            assert_eq!([&row["best"], &row["played"]], choices, "{row:?}");
        }
    }
    assert_eq!(rows.next(), None);
}

#[test]
fn every_long_hand_agrees_with_the_oracle() {
    let mut random = Random::new(14);
    // In the second shoe, a hand that holds both aces makes a dealer blackjack certain.
    for shoe in [[0, 2, 2, 1, 0, 1, 1, 1, 0, 0, 3], [0, 3, 1, 0, 0, 0, 0, 0, 0, 0, 5]] {
        for (charlie, has_card) in [(None, false), (None, true), (Some(4), false), (Some(5), true)] {
            let card = has_card.then(|| random_card(&mut random));
            agrees_with_oracle(shoe, Rules { charlie, card: card.clone(), ..random_rules(&mut random, 1) });
            agrees_with_oracle(shoe, Rules { charlie, card, ..random_variant(&mut random, 1) });
        }
    }
}

#[test]
fn a_hand_is_chosen_by_its_cards_in_any_order_and_spelling() {
    let chosen = |held: &str| table(&format!("blackjack-long-hands decks=1 upcard=10 held={held} --columns hand"));
    assert_eq!(chosen("5-K-ace"), "decks,upcard,cards,held,hand\n1,10,3,A 10 5,hard 16\n");
}

#[test]
fn play_agrees_on_the_longest_hands_too() {
    let grid = "decks = 6, upcard = 10, peek = [true, false], cards = [12, 20, 21], removed_2 = 22, removed_3 = 24";
    let project =
        Project::table("blackjack-long-hands", &format!("simulate = {{ trials = 3000 }}\ngrid = {{ {grid} }}"));
    project.run("build").exits(0).says(&["play and theory agree"]);
}
