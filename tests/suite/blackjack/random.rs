//! Rules and cards drawn at random.

use crate::oracle::blackjack::{Fraction, ODD_BONUSES, Rules};
use crate::oracle::blackjack_card::Card;
use crate::oracle::{CARDS, Counts, card_name};
use crate::support::{Project, Random};

/// Of the rules that most tables choose among, and sometimes a Charlie.
pub(crate) fn random_rules(random: &mut Random, split_hands: usize) -> Rules {
    let [hits_soft_17, peek, double_after_split, resplit_aces, hit_split_aces, surrender_to_ace] =
        [(); 6].map(|()| random.below(2) == 1);
    let pays = random.pick(&[Fraction::new(3, 2), Fraction::new(6, 5)]);
    let (double_on, surrender) =
        (random.pick(&["any", "any", "9_to_11", "10_to_11", "none"]), random.pick(&["none", "late", "early"]));
    Rules {
        hits_soft_17,
        peek,
        pays,
        double_on,
        double_after_split,
        split_hands,
        resplit_aces,
        hit_split_aces,
        surrender,
        surrender_to_ace,
        charlie: random.pick(&[None, None, None, Some(3), Some(4), Some(5)]),
        decks: 5,
        spanish_decks: false,
        double_cards: 2,
        redoubles: 0,
        rescue: false,
        free_double: "none",
        free_split: "none",
        pushes_22: false,
        ties_lose_to: None,
        blackjack_always_wins: false,
        twenty_one_always_wins: false,
        doubles_refunded: false,
        bonuses: "none",
        card: None,
    }
}

/// Of all the rules that there are.
pub(crate) fn random_variant(random: &mut Random, split_hands: usize) -> Rules {
    let [spanish_decks, rescue, pushes_22, blackjack_always_wins, twenty_one_always_wins, doubles_refunded] =
        [(); 6].map(|()| random.below(2) == 1);
    Rules {
        spanish_decks,
        double_on: random.pick(&["any", "any", "any", "7_to_16", "11", "none"]),
        double_cards: random.pick(&[2, 3, 21]),
        redoubles: random.pick(&[0, 0, 1, 2]),
        rescue,
        free_double: random.pick(&["none", "9_to_11", "6_to_14"]),
        free_split: random.pick(&["none", "not_tens", "any"]),
        pushes_22,
        ties_lose_to: random.pick(&[None, None, Some(18), Some(21)]),
        blackjack_always_wins,
        twenty_one_always_wins,
        doubles_refunded,
        bonuses: random.pick(&["none", "spanish_21", "odd"]),
        ..random_rules(random, split_hands)
    }
}

/// A card of any codes at all, so that every odd play is tried. Some pairs are left to their totals.
pub(crate) fn random_card(random: &mut Random) -> Card {
    const CODES: [&str; 6] = ["S", "H", "Ds", "Dh", "Rs", "Rh"];
    const PAIR_CODES: [&str; 11] = ["S", "H", "Dh", "Rs", "P", "P", "Dp", "Rp", "Ph", "Pd", "Ps"];
    let mut card = Card::default();
    let totals = (5..=19).map(|total| format!("hard {total}")).chain((13..=20).map(|total| format!("soft {total}")));
    let mut rows: Vec<(String, &[&str])> = totals.map(|row| (row, &CODES[..])).collect();
    for pair in CARDS.into_iter().filter(|_| random.below(6) > 0) {
        rows.push((format!("pair {}", card_name(pair)), &PAIR_CODES));
    }
    for (row, codes) in rows {
        for upcard in CARDS {
            card.0.insert((row.clone(), upcard), random.pick(codes).to_owned());
        }
    }
    card
}

/// The settings for a game in a shoe of these cards, made by removing the rest from the full one.
pub(crate) fn settings(project: &Project, shoe: &Counts, rules: &Rules) -> String {
    let removed = |card: u8| rules.full_shoe()[usize::from(card)] - shoe[usize::from(card)];
    CARDS.map(|card| format!("removed_{}={} ", card_name(card), removed(card))).concat()
        + &rule_settings(project, rules)
}

/// The settings for the rules and the full shoe. The files that they name are saved in the project.
pub(crate) fn rule_settings(project: &Project, rules: &Rules) -> String {
    let saved = |name: &str, text: &str| project.write(name, text).path(name).display().to_string();
    let or_none = |number: Option<usize>| number.map_or("none".to_owned(), |number| number.to_string());
    let settings = [
        ("decks", rules.decks.to_string()),
        ("spanish_decks", rules.spanish_decks.to_string()),
        ("soft_17", if rules.hits_soft_17 { "hit" } else { "stand" }.to_owned()),
        ("peek", rules.peek.to_string()),
        ("blackjack_pays", rules.pays.to_string()),
        ("double_on", rules.double_on.to_owned()),
        ("double_cards", if rules.double_cards > 10 { "any".to_owned() } else { rules.double_cards.to_string() }),
        ("double_after_split", rules.double_after_split.to_string()),
        ("redoubles", rules.redoubles.to_string()),
        ("rescue", rules.rescue.to_string()),
        ("free_double", rules.free_double.to_owned()),
        ("free_split", rules.free_split.to_owned()),
        ("split_hands", rules.split_hands.to_string()),
        ("resplit_aces", rules.resplit_aces.to_string()),
        ("hit_split_aces", rules.hit_split_aces.to_string()),
        ("surrender", rules.surrender.to_owned()),
        ("surrender_to_ace", rules.surrender_to_ace.to_string()),
        ("charlie", or_none(rules.charlie)),
        ("dealer_22", if rules.pushes_22 { "pushes" } else { "busts" }.to_owned()),
        ("ties_lose_to", or_none(rules.ties_lose_to.map(usize::from))),
        ("blackjack_always_wins", rules.blackjack_always_wins.to_string()),
        ("twenty_one_always_wins", rules.twenty_one_always_wins.to_string()),
        ("doubles_refunded", rules.doubles_refunded.to_string()),
        ("bonuses", if rules.bonuses == "odd" { saved("odd.toml", ODD_BONUSES) } else { rules.bonuses.to_owned() }),
        ("strategy", rules.card.as_ref().map_or("perfect".to_owned(), |card| saved("card.csv", &card.to_csv()))),
    ];
    settings.map(|(name, value)| format!("{name}={value}")).join(" ")
}
