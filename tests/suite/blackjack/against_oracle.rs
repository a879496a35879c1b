//! Every figure of the models of a round, on shoes small enough for the oracle.

use std::collections::BTreeMap;

use num_traits::{One, ToPrimitive};

use super::random::{random_card, random_rules, random_variant, settings};
use crate::oracle::blackjack::{ACTIONS, Ending, Fraction, Oracle, Rules, big, draws};
use crate::oracle::blackjack_card::{Card, row_name};
use crate::oracle::{CARDS, Counts, card_name};
use crate::support::{Project, Random, assert_chance, assert_near, number, unrounded};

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

/// Gives the most bets that were won or lost, to show how far the splits went.
fn agrees_with_oracle(shoe: Counts, rules: Rules) -> f64 {
    let project = Project::empty();
    let settings = settings(&project, &shoe, &rules);
    println!("{settings}");
    let mut oracle = Oracle::new(shoe, rules.clone());
    let columns = "chance,gain_stand,gain_hit,gain_double,gain_split,gain_surrender,best,hand,played,contribution";
    let mut rows = unrounded("blackjack-hands", &format!("{settings} --columns={columns}")).into_iter();
    let mut card = CardGains::new();
    for (places, chance) in deals(shoe) {
        let cards @ [upcard, first, second] = places.map(|place| CARDS[place]);
        let (hand, allowed) = ([first, second], oracle.allowed(upcard, &[first, second]));
        if !oracle.can_go_on(upcard, &hand) {
            continue;
        }
        let row = rows.next().unwrap();
        assert_eq!(["upcard", "card_1", "card_2"].map(|key| row[key].clone()), cards.map(card_name));
        assert_chance(&row, "chance", &big(chance));
        let (row_chance, row_gains) = card.entry((row_name(&hand), card_name(upcard))).or_default();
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
        let choices = [&row_name(&hand), oracle.best(upcard, &hand), oracle.played(upcard, &hand)];
        assert_eq!([&row["hand"], &row["best"], &row["played"]], choices, "{row:?}");
        assert_near(&row, "contribution", (chance * oracle.over_holes(upcard, &hand).gain()).to_f64().unwrap(), 1e-14);
    }
    assert_eq!(rows.next(), None);
    assert_card(&settings, card, rules.card.as_ref());

    let round = oracle.round();
    let (row, hands) = (&unrounded("blackjack", &settings)[0], round.hands[..3].iter().sum());
    assert_near(row, "house_edge", -round.gain().to_f64().unwrap(), 1e-12);
    assert_chance(row, "hands_per_round", &big(hands));
    for (column, count) in ["hands_won", "hands_pushed", "hands_lost", "hands_bust"].into_iter().zip(round.hands) {
        assert_chance(row, column, &(big(count) / big(hands)));
    }
    assert_outcomes(&settings, &round)
}

fn assert_card(settings: &str, mut card: CardGains, followed: Option<&Card>) {
    card.retain(|(kind, _), _| kind != "soft 21");
    for row in unrounded("blackjack-strategy", settings) {
        let (chance, gains) = card.remove(&(row["hand"].clone(), row["upcard"].clone())).unwrap();
        let best_of = |among: &[usize]| {
            *gains.iter().filter(|(action, _)| among.contains(action)).rev().max_by_key(|(_, gain)| *gain).unwrap().0
        };
        let best = best_of(&[0, 1, 2, 3, 4]);
        let otherwise = [2, 4].contains(&best).then(|| best_of(&[0, 1, 3]));
        assert_eq!([&row["best"], &row["otherwise"]], [ACTIONS[best], otherwise.map_or("", |action| ACTIONS[action])]);
        assert_near(&row, "gain", (gains[&best] / chance).to_f64().unwrap(), 1e-12);
        let code = match followed {
            Some(card) => card.0.get(&(row["hand"].clone(), row["upcard"].parse().unwrap_or(1))).cloned(),
            None => Some(
                ["S", "H", "D", "P", "R"][best].to_owned() + otherwise.map_or("", |action| ["s", "h", "", "p"][action]),
            ),
        };
        // A pair that the card leaves out takes its total's code, which cannot be to split.
        assert!(code.map_or(!row["code"].contains(['P', 'p']), |code| code == row["code"]), "{row:?}");
    }
    assert!(card.is_empty(), "{card:?}");
}

fn assert_outcomes(settings: &str, round: &Ending) -> f64 {
    assert!(round.nets.values().sum::<Fraction>().is_one());
    let exact: Vec<(f64, f64)> =
        round.nets.iter().map(|(net, chance)| (net.to_f64().unwrap(), chance.to_f64().unwrap())).collect();
    let mean_of = |figure: &dyn Fn(f64) -> f64| exact.iter().map(|(net, chance)| figure(*net) * chance).sum::<f64>();

    let rows = unrounded("blackjack-outcomes", settings);
    assert!(exact.iter().all(|(net, _)| rows.iter().any(|row| number(row, "net") == *net)), "{exact:?}");
    for row in &rows {
        let own = number(row, "net");
        let chance = mean_of(&|net| f64::from(net == own));
        assert_near(row, "chance", chance, if chance == 0.0 { 0.0 } else { 1e-12 });
        assert!(number(row, "chance") > 0.0 || chance < 2e-14, "{row:?}");
        assert_near(row, "at_most", mean_of(&|net| f64::from(net <= own)), 1e-12);
        assert_near(row, "at_least", mean_of(&|net| f64::from(net >= own)), 1e-12);
    }

    let mean = mean_of(&|net| net);
    let std_dev = mean_of(&|net| (net - mean) * (net - mean)).sqrt();
    assert_near(&unrounded("blackjack", &format!("{settings} --columns=std_dev"))[0], "std_dev", std_dev, 1e-12);
    exact.iter().map(|(net, _)| net.abs()).fold(0.0, f64::max)
}

/// Small shoes, each with the most hands that it can be split to.
const SHOES: [(Counts, usize); 6] = [
    ([0, 2, 1, 1, 1, 1, 1, 1, 0, 1, 2], 1),
    ([0, 3, 2, 0, 0, 2, 2, 0, 0, 1, 4], 2),
    ([0, 4, 0, 4, 0, 0, 0, 0, 4, 0, 6], 3),
    ([0, 7, 0, 0, 0, 0, 0, 0, 7, 0, 8], 4),
    ([0, 1, 0, 0, 0, 6, 0, 0, 0, 3, 8], 4),
    ([0, 1, 0, 0, 0, 0, 3, 5, 3, 0, 6], 4),
];

/// Rules under which splits go as far as they can.
fn splitting_freely(rules: Rules) -> Rules {
    Rules { double_on: "any", double_after_split: true, resplit_aces: true, hit_split_aces: true, ..rules }
}

/// A card of random plays that splits every pair.
fn splitting_card(random: &mut Random) -> Card {
    let mut card = random_card(random);
    for (pair, upcard) in CARDS.into_iter().flat_map(|pair| CARDS.map(|upcard| (pair, upcard))) {
        card.0.insert((format!("pair {}", card_name(pair)), upcard), "P".to_owned());
    }
    card
}

/// Plays each shoe perfectly, by a random card, or by a card that always splits, in turn.
fn mixes_agree(seed: u64, shoes: &[(Counts, usize)], rules: fn(&mut Random, usize) -> Rules) {
    let mut random = Random::new(seed);
    for (turn, &(shoe, split_hands)) in shoes.iter().enumerate() {
        let rules = rules(&mut random, split_hands);
        let rules = match (turn + turn / SHOES.len()) % 3 {
            0 => rules,
            1 => Rules { card: Some(random_card(&mut random)), ..rules },
            _ => Rules { card: Some(splitting_card(&mut random)), ..splitting_freely(rules) },
        };
        agrees_with_oracle(shoe, rules);
    }
}

#[test]
fn a_few_mixes_of_rules_agree_with_the_oracle() {
    mixes_agree(4, &[SHOES[0], SHOES[4], SHOES[1]], random_variant);
}

#[test]
#[ignore = "slow"]
fn mixes_of_the_usual_rules_agree_with_the_oracle() {
    mixes_agree(5, &SHOES.repeat(6), random_rules);
}

#[test]
#[ignore = "slow"]
fn mixes_of_all_the_rules_agree_with_the_oracle() {
    mixes_agree(6, &SHOES.repeat(12), random_variant);
}

#[test]
#[ignore = "slow"]
fn two_three_and_four_hands_agree_with_the_oracle_free_or_not_and_with_a_peek_or_not() {
    let mut random = Random::new(22);
    for (shoe, split_hands) in &SHOES[1..4] {
        for (peek, free_split) in [(true, "none"), (false, "none"), (true, "any"), (false, "not_tens")] {
            let rules = Rules { peek, free_split, ..splitting_freely(random_rules(&mut random, *split_hands)) };
            assert!(
                agrees_with_oracle(*shoe, rules) > 2.0 * (split_hands - 1) as f64,
                "no round had {split_hands} hands"
            );
        }
    }
}

#[test]
fn shoes_at_the_edges_agree_with_the_oracle() {
    let mut random = Random::new(8);
    for rules in [random_rules, random_variant].repeat(4) {
        // Only pair cards are left; a dealer blackjack is certain; nobody can bust; every bust is a 22.
        agrees_with_oracle([0, 0, 0, 0, 0, 0, 0, 0, 18, 0, 0], rules(&mut random, 4));
        agrees_with_oracle([0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 14], rules(&mut random, 4));
        agrees_with_oracle([0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 13], rules(&mut random, 4));
        agrees_with_oracle([0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 12], rules(&mut random, 4));
        agrees_with_oracle([0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 14], rules(&mut random, 4));
    }
}

#[test]
#[ignore = "slow"]
fn a_round_that_takes_much_of_the_shoe_agrees_with_the_oracle() {
    let mut random = Random::new(26);
    for peek in [true, false] {
        let rules =
            Rules { peek, card: Some(splitting_card(&mut random)), ..splitting_freely(random_rules(&mut random, 3)) };
        agrees_with_oracle([0, 0, 16, 0, 0, 15, 0, 0, 0, 0, 0], rules);
    }
}
