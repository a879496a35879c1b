//! Every figure of the three two-card models, on shoes small enough for the oracle.

use std::collections::BTreeMap;

use num_rational::BigRational;
use num_traits::{ToPrimitive, Zero};

use super::random::{random_card, random_rules, settings};
use crate::oracle::blackjack::{ACTIONS, Fraction, Oracle, Rules, Tally, add, draws};
use crate::oracle::blackjack_card::row_name;
use crate::oracle::{CARDS, Counts, card_name};
use crate::support::{Project, Random, assert_chance, assert_near, unrounded};

fn big(fraction: Fraction) -> BigRational {
    BigRational::new((*fraction.numer()).into(), (*fraction.denom()).into())
}

/// The chance of each upcard, higher card and lower card, by their places among the ranks.
fn deals(shoe: Counts) -> BTreeMap<[usize; 3], Fraction> {
    let place = |card: u8| CARDS.iter().position(|&own| own == card).unwrap();
    let mut deals = BTreeMap::new();
    for (first, chance_1, shoe) in draws(shoe) {
        for (upcard, chance_2, shoe) in draws(shoe) {
            for (second, chance_3, _) in draws(shoe) {
                *deals
                    .entry([place(upcard), place(first).max(place(second)), place(first).min(place(second))])
                    .or_default() += chance_1 * chance_2 * chance_3;
            }
        }
    }
    deals
}

/// For each row of the strategy card: its chance, and each action's gain times that.
type CardGains = BTreeMap<(String, String), (Fraction, BTreeMap<usize, Fraction>)>;

fn agrees_with_oracle(shoe: Counts, rules: Rules) {
    let project = Project::empty();
    let settings = settings(&project, &shoe, &rules);
    let mut oracle = Oracle::new(shoe, rules.clone());
    let columns = "chance,gain_stand,gain_hit,gain_double,gain_split,gain_surrender,best,hand,played,contribution";
    let mut rows = unrounded("blackjack-hands", &format!("{settings} --columns={columns}")).into_iter();
    let (mut game, mut card) = (Tally::default(), CardGains::new());
    for (places, chance) in deals(shoe) {
        let cards @ [upcard, first, second] = places.map(|place| CARDS[place]);
        let (hand, allowed) = ([first, second], oracle.allowed(upcard, &[first, second]));
        let played = oracle.played(upcard, &hand, &allowed);
        let (round, _) = oracle.over_holes(upcard, &hand, played, false);
        add(&mut game, chance, round);
        if rules.peek && oracle.over_holes(upcard, &hand, "stand", true).1.is_zero() {
            continue;
        }
        let row = rows.next().unwrap();
        assert_eq!(["upcard", "card_1", "card_2"].map(|key| row[key].clone()), cards.map(card_name));
        assert_chance(&row, "chance", &big(chance));
        assert_near(&row, "contribution", (chance * round[0]).to_f64().unwrap(), 1e-14);
        let (kind, best) = (row_name(&hand), oracle.best(upcard, &hand, &allowed));
        assert_eq!([&row["hand"], &row["best"], &row["played"]], [&kind, best, played], "{row:?}");

        let (row_chance, row_gains) = card.entry((kind, card_name(upcard))).or_default();
        *row_chance += chance;
        for (place, action) in ACTIONS.into_iter().enumerate() {
            if allowed.contains(&action) {
                let gain = oracle.gain(upcard, &hand, action);
                assert_near(&row, &format!("gain_{action}"), gain.to_f64().unwrap(), 1e-12);
                *row_gains.entry(place).or_default() += chance * gain;
            } else {
                assert_eq!(row[&format!("gain_{action}")], "", "{row:?}");
            }
        }
    }
    assert_eq!(rows.next(), None);

    let (row, hands) = (&unrounded("blackjack", &settings)[0], game[1] + game[2] + game[3]);
    assert_near(row, "house_edge", -game[0].to_f64().unwrap(), 1e-12);
    assert_chance(row, "hands_per_round", &big(hands));
    for (column, count) in ["hands_won", "hands_pushed", "hands_lost", "hands_bust"].into_iter().zip(&game[1..]) {
        assert_chance(row, column, &(big(*count) / big(hands)));
    }
    assert_card(&settings, card);
}

fn assert_card(settings: &str, mut card: CardGains) {
    card.retain(|(kind, _), _| kind != "soft 21");
    for row in unrounded("blackjack-strategy", settings) {
        let (chance, gains) = card.remove(&(row["hand"].clone(), row["upcard"].clone())).unwrap();
        let best_of = |among: &[usize]| {
            *gains.iter().filter(|(action, _)| among.contains(action)).rev().max_by_key(|(_, gain)| *gain).unwrap().0
        };
        let best = best_of(&[0, 1, 2, 3, 4]);
        let otherwise = [2, 4].contains(&best).then(|| best_of(&[0, 1, 3]));
        let code =
            ["S", "H", "D", "P", "R"][best].to_owned() + otherwise.map_or("", |action| ["s", "h", "", "p"][action]);
        assert_eq!(
            [&row["best"], &row["otherwise"], &row["code"]],
            [ACTIONS[best], otherwise.map_or("", |action| ACTIONS[action]), &code],
            "{row:?}"
        );
        assert_near(&row, "gain", (gains[&best] / chance).to_f64().unwrap(), 1e-12);
    }
    assert!(card.is_empty(), "{card:?}");
}

#[test]
fn games_without_resplits_agree_with_the_oracle() {
    let mut random = Random::new(5);
    for _ in 0..5 {
        agrees_with_oracle([0, 2, 1, 1, 1, 1, 1, 1, 0, 1, 2], random_rules(&mut random, 1));
        agrees_with_oracle([0, 3, 2, 0, 0, 2, 2, 0, 0, 1, 4], random_rules(&mut random, 2));
    }
}

#[test]
fn resplits_to_three_hands_agree_with_the_oracle() {
    let mut random = Random::new(6);
    for _ in 0..5 {
        agrees_with_oracle([0, 4, 0, 4, 0, 0, 0, 0, 4, 0, 6], random_rules(&mut random, 3));
    }
}

#[test]
fn resplits_to_four_hands_agree_with_the_oracle() {
    let mut random = Random::new(7);
    for resplit_aces in [true, true, false] {
        agrees_with_oracle([0, 7, 0, 0, 0, 0, 0, 0, 7, 0, 8], Rules { resplit_aces, ..random_rules(&mut random, 4) });
        agrees_with_oracle([0, 1, 0, 0, 0, 6, 0, 0, 0, 3, 8], random_rules(&mut random, 4));
    }
}

#[test]
fn shoes_at_the_edges_agree_with_the_oracle() {
    let mut random = Random::new(8);
    for _ in 0..6 {
        // Only pair cards are left; a dealer blackjack is certain; nobody can bust.
        agrees_with_oracle([0, 0, 0, 0, 0, 0, 0, 0, 18, 0, 0], random_rules(&mut random, 4));
        agrees_with_oracle([0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 14], random_rules(&mut random, 4));
        agrees_with_oracle([0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 13], random_rules(&mut random, 4));
        agrees_with_oracle([0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 12], random_rules(&mut random, 4));
    }
}

/// Small shoes, each with the most hands that it can be split to.
const SHOES: [(Counts, usize); 5] = [
    ([0, 2, 1, 1, 1, 1, 1, 1, 0, 1, 2], 1),
    ([0, 3, 2, 0, 0, 2, 2, 0, 0, 1, 4], 2),
    ([0, 4, 0, 4, 0, 0, 0, 0, 4, 0, 6], 3),
    ([0, 1, 0, 0, 0, 6, 0, 0, 0, 3, 8], 4),
    ([0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 14], 4),
];

#[test]
fn play_by_any_card_agrees_with_the_oracle() {
    let mut random = Random::new(10);
    for (shoe, split_hands) in SHOES.repeat(3) {
        let card = Some(random_card(&mut random));
        agrees_with_oracle(shoe, Rules { card, ..random_rules(&mut random, split_hands) });
    }
}

#[test]
fn a_charlie_agrees_with_the_oracle_in_perfect_play_and_by_a_card() {
    let mut random = Random::new(11);
    for (shoe, split_hands) in SHOES {
        for (cards, has_card) in [(3, false), (3, true), (4, true), (5, false)] {
            let card = has_card.then(|| random_card(&mut random));
            agrees_with_oracle(shoe, Rules { charlie: Some(cards), card, ..random_rules(&mut random, split_hands) });
        }
    }
}
