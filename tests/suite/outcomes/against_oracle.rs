//! A round's outcomes on small shoes, beside dealing it out in exact fractions.

use num_traits::{One, ToPrimitive};

use crate::blackjack::random::{random_card, random_rules, settings};
use crate::oracle::blackjack::{Fraction, Rules};
use crate::oracle::blackjack_card::Card;
use crate::oracle::{CARDS, Counts, card_name, outcomes};
use crate::support::{Project, Random, assert_near, number, unrounded};

/// Gives the most bets that were won or lost, to show how far the splits went.
fn agrees_with_oracle(shoe: Counts, rules: Rules) -> f64 {
    let project = Project::empty();
    let settings = settings(&project, &shoe, &rules);
    let exact = outcomes::round(shoe, &rules);
    assert!(exact.values().sum::<Fraction>().is_one());
    let exact: Vec<(f64, f64)> =
        exact.iter().map(|(net, chance)| (net.to_f64().unwrap(), chance.to_f64().unwrap())).collect();
    let mean_of = |figure: &dyn Fn(f64) -> f64| exact.iter().map(|(net, chance)| figure(*net) * chance).sum::<f64>();

    let rows = unrounded("blackjack-outcomes", &settings);
    assert!(exact.iter().all(|(net, _)| rows.iter().any(|row| number(row, "net") == *net)), "{settings}");
    for row in &rows {
        let own = number(row, "net");
        assert_near(row, "chance", mean_of(&|net| f64::from(net == own)), 1e-12);
        assert_near(row, "at_most", mean_of(&|net| f64::from(net <= own)), 1e-12);
        assert_near(row, "at_least", mean_of(&|net| f64::from(net >= own)), 1e-12);
        assert_eq!(number(row, "chance") > 0.0, exact.iter().any(|(net, _)| *net == own), "{row:?}");
    }

    let mean = mean_of(&|net| net);
    let std_dev = mean_of(&|net| (net - mean) * (net - mean)).sqrt();
    assert_near(&unrounded("blackjack", &format!("{settings} --columns=std_dev"))[0], "std_dev", std_dev, 1e-12);
    exact.iter().map(|(net, _)| net.abs()).fold(0.0, f64::max)
}

/// Rules under which splits go as far as they can, with and without a peek.
fn free_rules(random: &mut Random, split_hands: usize) -> [Rules; 2] {
    [true, false].map(|peek| Rules {
        peek,
        double_on: "any",
        double_after_split: true,
        resplit_aces: true,
        hit_split_aces: true,
        ..random_rules(random, split_hands)
    })
}

/// A card of random plays that splits every pair.
fn splitting_card(random: &mut Random) -> Card {
    let mut card = random_card(random);
    for (pair, upcard) in CARDS.into_iter().flat_map(|pair| CARDS.map(|upcard| (pair, upcard))) {
        card.0.insert((format!("pair {}", card_name(pair)), upcard), "P".to_owned());
    }
    card
}

/// Small shoes, each with the most hands that it can be split to.
const SHOES: [(Counts, usize); 5] = [
    ([0, 2, 1, 1, 1, 1, 1, 1, 0, 1, 2], 1),
    ([0, 3, 2, 0, 0, 2, 2, 0, 0, 1, 4], 2),
    ([0, 4, 0, 4, 0, 0, 0, 0, 4, 0, 6], 3),
    ([0, 7, 0, 0, 0, 0, 0, 0, 7, 0, 8], 4),
    ([0, 1, 0, 0, 0, 6, 0, 0, 0, 3, 8], 4),
];

#[test]
fn perfect_play_agrees_with_the_oracle_under_random_rules() {
    let mut random = Random::new(21);
    for (shoe, split_hands) in SHOES.repeat(2) {
        agrees_with_oracle(shoe, random_rules(&mut random, split_hands));
    }
}

#[test]
fn two_three_and_four_hands_agree_with_the_oracle_with_and_without_a_peek() {
    let mut random = Random::new(22);
    for (shoe, split_hands) in &SHOES[1..4] {
        for rules in free_rules(&mut random, *split_hands) {
            let most_bets = agrees_with_oracle(*shoe, rules);
            assert!(most_bets > 2.0 * (split_hands - 1) as f64, "no round had {split_hands} hands");
        }
    }
}

#[test]
fn play_by_a_card_agrees_with_the_oracle() {
    let mut random = Random::new(23);
    for (shoe, split_hands) in SHOES {
        let card = Some(random_card(&mut random));
        agrees_with_oracle(shoe, Rules { card, ..random_rules(&mut random, split_hands) });
        for rules in free_rules(&mut random, split_hands) {
            agrees_with_oracle(shoe, Rules { card: Some(splitting_card(&mut random)), ..rules });
        }
    }
}

#[test]
fn a_charlie_agrees_with_the_oracle() {
    let mut random = Random::new(24);
    for (shoe, split_hands) in SHOES {
        for (cards, rules) in [3, 4].into_iter().zip(free_rules(&mut random, split_hands)) {
            let card = (cards == 3).then(|| splitting_card(&mut random));
            agrees_with_oracle(shoe, Rules { charlie: Some(cards), card, ..rules });
        }
    }
}

#[test]
fn shoes_at_the_edges_agree_with_the_oracle() {
    let mut random = Random::new(25);
    for _ in 0..4 {
        // Only pair cards are left; a dealer blackjack is certain; nobody can bust.
        agrees_with_oracle([0, 0, 0, 0, 0, 0, 0, 0, 18, 0, 0], random_rules(&mut random, 4));
        agrees_with_oracle([0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 14], random_rules(&mut random, 4));
        agrees_with_oracle([0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 13], random_rules(&mut random, 4));
        agrees_with_oracle([0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 12], random_rules(&mut random, 4));
    }
}

#[test]
fn a_round_that_takes_much_of_the_shoe_agrees_with_the_oracle() {
    let mut random = Random::new(26);
    for rules in free_rules(&mut random, 3) {
        let card = Some(splitting_card(&mut random));
        agrees_with_oracle([0, 0, 16, 0, 0, 15, 0, 0, 0, 0, 0], Rules { card, ..rules });
    }
}
