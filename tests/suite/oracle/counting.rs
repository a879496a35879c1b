//! Counting by listing: every shoe that some cards can leave, and every round from each, dealt in its real order.

use std::collections::BTreeMap;
use std::ops::Range;

use num_rational::BigRational;
use num_traits::One;

use super::blackjack::{Fraction, Oracle, Rules, big, draws};
use super::blackjack_card::{row_name, total_name};
use super::{Counts, total};

/// A shoe that is counted from the shuffle on, of which `dealt` cards are gone as the round starts.
#[derive(Clone, Debug)]
pub(crate) struct Counted {
    pub full: Counts,
    pub dealt: usize,
    /// In halves of a point, for each value from 1 to 10.
    pub half_tags: [i64; 11],
    pub start_count: i64,
    pub by_true_count: bool,
}

/// A row of a card or `insurance`, an upcard, and an action.
pub(crate) type Departure = (String, u8, &'static str);

/// What each departure gains per round, by the count at which it is made.
pub(crate) type Gains = BTreeMap<Departure, BTreeMap<i64, BigRational>>;

/// A figure for each count.
pub(crate) type ByCount = BTreeMap<i64, BigRational>;

fn is_blackjack(upcard: u8, hole: u8) -> bool {
    total(&[upcard, hole]).0 == 21
}

fn insurance(upcard: u8, hole: u8) -> Fraction {
    if is_blackjack(upcard, hole) { Fraction::one() } else { Fraction::new(-1, 2) }
}

/// Each upcard and two cards, with their chance and the shoe after them.
fn deals(shoe: Counts) -> impl Iterator<Item = (u8, [u8; 2], Fraction, Counts)> {
    draws(shoe).flat_map(|(first, one, shoe)| {
        draws(shoe).flat_map(move |(upcard, two, shoe)| {
            draws(shoe).map(move |(second, three, shoe)| (upcard, [first, second], one * two * three, shoe))
        })
    })
}

impl Counted {
    /// When these cards are unseen.
    pub(crate) fn count(&self, unseen: &Counts) -> i64 {
        let seen = (1..=10).map(|card| self.half_tags[card] * i64::from(self.full[card] - unseen[card]));
        let running = Fraction::new(seen.sum::<i64>().into(), 2) + i128::from(self.start_count);
        let decks_left = Fraction::new(unseen.iter().sum::<u32>().into(), 52);
        if self.by_true_count { running / decks_left } else { running }.floor().to_integer() as i64
    }

    /// Each shoe that the round can start from, with its chance.
    pub(crate) fn shoes(&self) -> BTreeMap<Counts, Fraction> {
        let mut shoes = BTreeMap::from([(self.full, Fraction::one())]);
        for _ in 0..self.dealt {
            for (shoe, chance) in std::mem::take(&mut shoes) {
                draws(shoe).for_each(|(_, of_card, left)| *shoes.entry(left).or_default() += chance * of_card);
            }
        }
        shoes
    }

    /// The chance of each count as the round starts, and that times the round's mean net and its mean square.
    /// The first of `plays` that holds wins. The card may give a pair no code but `P`.
    pub(crate) fn rounds(&self, rules: &Rules, plays: &[(Departure, Range<i64>)]) -> [ByCount; 3] {
        let mut sums = <[ByCount; 3]>::default();
        for (shoe, of_shoe) in self.shoes() {
            let (mut oracles, mut moments) = (BTreeMap::new(), [Fraction::default(); 3]);
            for (upcard, hand, of_deal, unseen) in deals(shoe) {
                let holding =
                    plays.iter().filter(|(play, counts)| play.1 == upcard && counts.contains(&self.count(&unseen)));
                let holding: Vec<&Departure> = holding.map(|(play, _)| play).collect();
                let insures = holding.iter().any(|(row, ..)| row == "insurance");
                let oracle =
                    oracles.entry(holding).or_insert_with_key(|plays| Oracle::new(shoe, with_plays(rules, plays)));
                let action = oracle.played(upcard, &hand);
                for (hole, of_hole, _) in draws(unseen) {
                    for (net, of_net) in oracle.deal(upcard, hole, &hand, action).nets {
                        let net = net + insurance(upcard, hole) * i128::from(insures);
                        (0..3).for_each(|power| moments[power] += of_deal * of_hole * of_net * net.pow(power as i32));
                    }
                }
            }
            for (sums, moment) in sums.iter_mut().zip(moments) {
                *sums.entry(self.count(&shoe)).or_default() += big(of_shoe) * big(moment);
            }
        }
        sums
    }

    /// What it gains to leave the card once. `on_any_hand` has standing and hitting on a hard total weigh all its hands.
    pub(crate) fn departures(&self, rules: &Rules, on_any_hand: bool) -> Gains {
        let (mut gains, mut of_two_cards) = (Gains::new(), Vec::new());
        for (shoe, of_shoe) in self.shoes() {
            let mut oracle = Oracle::new(shoe, rules.clone());
            let mut hands: Vec<_> =
                deals(shoe).map(|(upcard, hand, chance, left)| (upcard, hand.to_vec(), chance, left)).collect();
            while let Some((upcard, hand, chance, unseen)) = hands.pop() {
                let mut add = |row: String, action, gain: Fraction| {
                    let by_count = gains.entry((row, upcard, action)).or_default();
                    *by_count.entry(self.count(&unseen)).or_default() += big(of_shoe * chance) * big(gain);
                };
                if hand.len() == 2 && upcard == 1 {
                    add(
                        "insurance".into(),
                        "insure",
                        draws(unseen).map(|(hole, chance, _)| chance * insurance(1, hole)).sum(),
                    );
                }
                let usual = oracle.played(upcard, &hand);
                for action in oracle.allowed(upcard, &hand).into_iter().filter(|&action| action != usual) {
                    let mut gain = |hole, action| oracle.deal(upcard, hole, &hand, action).gain();
                    let gain =
                        draws(unseen).map(|(hole, chance, _)| chance * (gain(hole, action) - gain(hole, usual))).sum();
                    if hand.len() == 2 {
                        of_two_cards.push((row_name(&hand), upcard, action));
                        add(row_name(&hand), action, gain);
                    }
                    let is_other_hand = (hand.len() > 2 || hand[0] == hand[1]) && usual != "split" && !total(&hand).1;
                    if on_any_hand && is_other_hand && ["stand", "hit"].contains(&action) {
                        add(total_name(&hand), action, gain);
                    }
                }
                if on_any_hand && usual == "hit" {
                    let longer = draws(unseen)
                        .map(|(card, of_card, left)| (upcard, [&hand[..], &[card]].concat(), chance * of_card, left));
                    hands.extend(longer.filter(|(_, hand, ..)| total(hand).0 <= 21));
                }
            }
        }
        gains.retain(|departure, _| departure.0 == "insurance" || of_two_cards.contains(departure));
        gains
    }
}

/// The rules, with each play's letter written before its cell's code.
fn with_plays(rules: &Rules, plays: &[&Departure]) -> Rules {
    let mut card = rules.card.clone().unwrap();
    for (row, upcard, action) in plays.iter().rev().filter(|(row, ..)| row != "insurance") {
        let letter = match *action {
            "split" => "p",
            "surrender" => "r",
            other => &other[..1],
        };
        card.0.entry((row.clone(), *upcard)).or_default().insert_str(0, letter);
    }
    Rules { card: Some(card), ..rules.clone() }
}
