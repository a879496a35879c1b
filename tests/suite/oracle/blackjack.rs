//! Blackjack dealt out in the real order of play: the hole card, each split hand in turn, and then
//! the dealer's draws. Only small shoes are within its reach, and of 128-bit fractions.

use std::collections::HashMap;

use num_rational::Ratio;
use num_traits::Zero;

use super::blackjack_card::Card;
use super::{Counts, dealer_draws, total};

pub(crate) type Fraction = Ratio<i128>;

/// The gain, then the numbers of hands won, pushed, lost and bust.
pub(crate) type Tally = [Fraction; 5];

pub(crate) const ACTIONS: [&str; 5] = ["stand", "hit", "double", "split", "surrender"];

#[derive(Clone, Debug)]
pub(crate) struct Rules {
    pub hits_soft_17: bool,
    pub peek: bool,
    pub pays: Fraction,
    pub double_on: &'static str,
    pub double_after_split: bool,
    pub split_hands: usize,
    pub resplit_aces: bool,
    pub hit_split_aces: bool,
    pub surrender: &'static str,
    pub surrender_to_ace: bool,
    pub charlie: Option<usize>,
    /// The card that the player follows. Without one, play is perfect.
    pub card: Option<Card>,
}

/// Stands for the total of a hand that has won by its number of cards.
const CHARLIE: u8 = 0;

/// A round in progress.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Round {
    shoe: Counts,
    upcard: u8,
    hole: u8,
    /// The card that was split, or 0.
    pair: u8,
    /// Split hands that still have only their first card.
    waiting: usize,
    hand: Vec<u8>,
    /// Totals and bets.
    finished: Vec<(u8, i128)>,
}

/// Each final total with its chance.
type DealerTotals = Vec<(u8, Fraction)>;

pub(crate) struct Oracle {
    shoe: Counts,
    rules: Rules,
    gains: HashMap<(u8, Vec<u8>, &'static str), Fraction>,
    rounds: HashMap<Round, Tally>,
    dealers: HashMap<(Counts, Vec<u8>), DealerTotals>,
}

/// Each card that can come, with its chance and the shoe after it.
pub(crate) fn draws(shoe: Counts) -> impl Iterator<Item = (u8, Fraction, Counts)> {
    let size: u32 = shoe.iter().sum();
    (1..=10).filter(move |&card| shoe[card] > 0).map(move |card| {
        let mut left = shoe;
        left[card] -= 1;
        (card as u8, Fraction::new(shoe[card].into(), size.into()), left)
    })
}

pub(crate) fn add(sum: &mut Tally, chance: Fraction, tally: Tally) {
    sum.iter_mut().zip(tally).for_each(|(sum, part)| *sum += chance * part);
}

fn one_hand(gain: Fraction, bust: bool) -> Tally {
    let zero = Fraction::zero();
    let count = |holds: bool| Fraction::from(i128::from(holds));
    [gain, count(gain > zero), count(gain == zero), count(gain < zero), count(bust)]
}

fn sorted(cards: &[u8]) -> Vec<u8> {
    let mut cards = cards.to_vec();
    cards.sort_unstable();
    cards
}

impl Oracle {
    pub(crate) fn new(shoe: Counts, rules: Rules) -> Self {
        Self { shoe, rules, gains: HashMap::new(), rounds: HashMap::new(), dealers: HashMap::new() }
    }

    pub(crate) fn allowed(&self, upcard: u8, hand: &[u8]) -> Vec<&'static str> {
        let (rules, (points, soft), two_cards) = (&self.rules, total(hand), hand.len() == 2);
        let may = |action: &&str| match *action {
            "stand" => true,
            _ if points == 21 || self.is_charlie(hand) => false,
            "hit" => true,
            "double" => match rules.double_on {
                "9_to_11" => two_cards && !soft && (9..=11).contains(&points),
                "10_to_11" => two_cards && !soft && (10..=11).contains(&points),
                other => two_cards && other == "any",
            },
            "split" => two_cards && hand[0] == hand[1] && rules.split_hands > 1,
            _ => two_cards && rules.surrender != "none" && (upcard != 1 || rules.surrender_to_ace),
        };
        ACTIONS.into_iter().filter(may).collect()
    }

    fn is_charlie(&self, hand: &[u8]) -> bool {
        total(hand).0 <= 21 && self.rules.charlie.is_some_and(|cards| hand.len() >= cards)
    }

    /// What the player does.
    pub(crate) fn played(&mut self, upcard: u8, hand: &[u8], among: &[&'static str]) -> &'static str {
        match &self.rules.card {
            Some(card) => card.action(upcard, hand, among, self.rules.double_after_split),
            None => self.best(upcard, hand, among),
        }
    }

    pub(crate) fn best(&mut self, upcard: u8, hand: &[u8], among: &[&'static str]) -> &'static str {
        let gains: Vec<Fraction> = among.iter().map(|action| self.gain(upcard, hand, action)).collect();
        among[gains.iter().position(|gain| Some(gain) == gains.iter().max()).unwrap()]
    }

    /// An unsplit hand's gain, as the player sees it when deciding.
    pub(crate) fn gain(&mut self, upcard: u8, hand: &[u8], action: &'static str) -> Fraction {
        let key = (upcard, sorted(hand), action);
        if let Some(gain) = self.gains.get(&key) {
            return *gain;
        }
        let (tally, chance) = self.over_holes(upcard, hand, action, self.rules.peek && self.rules.surrender != "early");
        let gain = if chance.is_zero() { chance } else { tally[0] / chance };
        self.gains.insert(key, gain);
        gain
    }

    /// The round over all hole cards or only those that pass the peek, and the chance of those.
    pub(crate) fn over_holes(
        &mut self,
        upcard: u8,
        hand: &[u8],
        action: &'static str,
        after_peek: bool,
    ) -> (Tally, Fraction) {
        let mut shoe = self.shoe;
        hand.iter().chain([&upcard]).for_each(|&card| shoe[usize::from(card)] -= 1);
        let (mut sum, mut counted) = (Tally::default(), Fraction::zero());
        for (hole, chance, shoe) in draws(shoe) {
            let dealer_blackjack = total(&[upcard, hole]).0 == 21;
            let tally = match action {
                _ if dealer_blackjack && after_peek => continue,
                _ if hand.len() == 2 && total(hand).0 == 21 => {
                    one_hand(if dealer_blackjack { Fraction::zero() } else { self.rules.pays }, false)
                }
                "surrender" if !dealer_blackjack || self.rules.surrender == "early" => {
                    one_hand(Fraction::new(-1, 2), false)
                }
                _ if dealer_blackjack && (self.rules.peek || action == "surrender") => one_hand((-1).into(), false),
                _ => self.act(
                    Round { shoe, upcard, hole, pair: 0, waiting: 0, hand: sorted(hand), finished: Vec::new() },
                    action,
                ),
            };
            add(&mut sum, chance, tally);
            counted += chance;
        }
        (sum, counted)
    }

    fn act(&mut self, round: Round, action: &str) -> Tally {
        match action {
            "stand" => self.finish_hand(round, 1),
            "split" => self.act(
                Round { pair: round.hand[0], waiting: round.waiting + 1, hand: vec![round.hand[0]], ..round },
                "hit",
            ),
            _ => {
                let mut sum = Tally::default();
                for (card, chance, shoe) in draws(round.shoe) {
                    let next = Round { shoe, hand: sorted(&[&round.hand[..], &[card]].concat()), ..round.clone() };
                    add(
                        &mut sum,
                        chance,
                        if action == "double" { self.finish_hand(next, 2) } else { self.play_on(next) },
                    );
                }
                sum
            }
        }
    }

    fn play_on(&mut self, round: Round) -> Tally {
        if let Some(tally) = self.rounds.get(&round) {
            return *tally;
        }
        let (rules, hands) = (&self.rules, round.finished.len() + 1 + round.waiting);
        let action =
            if round.hand == [round.pair; 2] && hands < rules.split_hands && (round.pair != 1 || rules.resplit_aces) {
                "split"
            } else if total(&round.hand).0 > 21 || (round.pair == 1 && !rules.hit_split_aces) {
                "stand"
            } else {
                let mut still_allowed = self.allowed(round.upcard, &round.hand);
                still_allowed.retain(|action| {
                    matches!(*action, "stand" | "hit") || (*action == "double" && rules.double_after_split)
                });
                self.played(round.upcard, &round.hand, &still_allowed)
            };
        let tally = self.act(round.clone(), action);
        self.rounds.insert(round, tally);
        tally
    }

    fn finish_hand(&mut self, mut round: Round, bet: i128) -> Tally {
        // All totals under 17 fare alike, and so do all busts.
        let ending = if self.is_charlie(&round.hand) { CHARLIE } else { total(&round.hand).0.clamp(16, 22) };
        round.finished.push((ending, bet));
        round.finished.sort_unstable();
        if round.waiting > 0 {
            return self.act(Round { waiting: round.waiting - 1, hand: vec![round.pair], ..round }, "hit");
        }
        let dealer_blackjack = total(&[round.upcard, round.hole]).0 == 21;
        let mut sum = Tally::default();
        for (dealer, chance) in self.dealer(round.shoe, sorted(&[round.upcard, round.hole])) {
            for &(player, bet) in &round.finished {
                let sign = match () {
                    () if player > 21 || dealer_blackjack => -1,
                    () if dealer > 21 || player == CHARLIE => 1,
                    () => (i128::from(player) - i128::from(dealer)).signum(),
                };
                add(&mut sum, chance, one_hand((sign * bet).into(), player > 21));
            }
        }
        sum
    }

    fn dealer(&mut self, shoe: Counts, hand: Vec<u8>) -> DealerTotals {
        if !dealer_draws(&hand, self.rules.hits_soft_17) {
            return vec![(total(&hand).0.min(22), 1.into())];
        }
        if let Some(totals) = self.dealers.get(&(shoe, hand.clone())) {
            return totals.clone();
        }
        let mut totals = std::collections::BTreeMap::new();
        for (card, chance, left) in draws(shoe) {
            for (total, later) in self.dealer(left, sorted(&[&hand[..], &[card]].concat())) {
                *totals.entry(total).or_insert(Fraction::zero()) += chance * later;
            }
        }
        self.dealers.entry((shoe, hand)).or_insert(totals.into_iter().collect()).clone()
    }
}
