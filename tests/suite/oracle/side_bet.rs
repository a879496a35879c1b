//! Side bets by listing: every way to remove the cards, every deal by rank and suit, and every draw of the dealer.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_rational::BigRational;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Card {
    /// 2 to 10, then 11 to 14 for the jack, the queen, the king and the ace.
    pub(crate) rank: usize,
    /// One of `S`, `H`, `D` and `C`.
    pub(crate) suit: char,
}

impl Card {
    fn number(number: usize) -> Self {
        Self { rank: 2 + number / 4, suit: ['C', 'D', 'H', 'S'][number % 4] }
    }

    /// With an ace as 11.
    pub(crate) fn value(self) -> usize {
        if self.rank == 14 { 11 } else { self.rank.min(10) }
    }

    pub(crate) fn is_red(self) -> bool {
        matches!(self.suit, 'H' | 'D')
    }
}

/// The best total of some values, and whether an ace still counts as 11.
pub(crate) fn total(values: &[usize]) -> (usize, bool) {
    let (mut total, mut aces): (usize, _) = (values.iter().sum(), values.iter().filter(|&&value| value == 11).count());
    while total > 21 && aces > 0 {
        (total, aces) = (total - 10, aces - 1);
    }
    (total, aces > 0)
}

/// The player's cards, the upcard, and the dealer's final hand.
pub(crate) struct Round {
    pub(crate) cards: [Card; 3],
    pub(crate) dealer_total: usize,
    pub(crate) dealer_cards: usize,
}

pub(crate) struct Table {
    /// `None` for an infinite shoe.
    pub(crate) decks: Option<u128>,
    pub(crate) is_spanish: bool,
    pub(crate) hits_soft_17: bool,
    /// The value of each card that is out.
    pub(crate) removed: Vec<usize>,
}

/// No dealer draws more cards than this.
const MOST_DRAWS: u32 = 12;

impl Table {
    fn step(&self) -> u128 {
        self.decks.is_some().into()
    }

    /// Each shoe that the removals can leave, as counts of the 52 cards, with the number of ways to leave it.
    fn shoes(&self) -> BTreeMap<[u128; 52], u128> {
        let count =
            |number| if self.is_spanish && Card::number(number).rank == 10 { 0 } else { self.decks.unwrap_or(1) };
        let mut shoes = BTreeMap::from([(std::array::from_fn(count), 1)]);
        for &value in &self.removed {
            for (shoe, ways) in std::mem::take(&mut shoes) {
                for number in (0..52).filter(|&number| Card::number(number).value() == value && shoe[number] > 0) {
                    let mut left = shoe;
                    left[number] -= 1;
                    *shoes.entry(left).or_default() += ways * shoe[number];
                }
            }
        }
        shoes
    }

    /// Counts the orders of the next [`MOST_DRAWS`] cards by the dealer's total and size that they lead to.
    fn draw(
        &self,
        hand: &mut Vec<usize>,
        left: &mut [u128; 12],
        ways: u128,
        ends: &mut BTreeMap<(usize, usize), u128>,
    ) {
        let (total, is_soft) = total(hand);
        if total > 17 || (total == 17 && !(is_soft && self.hits_soft_17)) {
            let unused = 0..u128::from(MOST_DRAWS + 1 - hand.len() as u32);
            let anything: u128 = unused.map(|drawn| left.iter().sum::<u128>() - drawn * self.step()).product();
            *ends.entry((total, hand.len())).or_default() += ways * anything;
            return;
        }
        for value in 2..12 {
            let count = left[value];
            if count > 0 {
                left[value] -= self.step();
                hand.push(value);
                self.draw(hand, left, ways * count, ends);
                hand.pop();
                left[value] = count;
            }
        }
    }

    /// The chance of each outcome that `settle` gives, among the rounds for which it gives one. Unless the dealer
    /// `plays`, that total and size are 0.
    pub(crate) fn chances(
        &self,
        plays: bool,
        settle: impl Fn(&Round) -> Option<usize>,
    ) -> BTreeMap<usize, BigRational> {
        let (shoes, mut deals) = (self.shoes(), vec![0; 52 * 52 * 52]);
        for (shoe, ways) in &shoes {
            let held: Vec<usize> = (0..52).filter(|&number| shoe[number] > 0).collect();
            for (&a, &b, &c) in held
                .iter()
                .flat_map(|a| held.iter().map(move |b| (a, b)))
                .flat_map(|(a, b)| held.iter().map(move |c| (a, b, c)))
            {
                let left = |card: usize, gone: &[usize]| {
                    shoe[card].saturating_sub(self.step() * gone.iter().filter(|&&other| other == card).count() as u128)
                };
                deals[(a * 52 + b) * 52 + c] += ways * shoe[a] * left(b, &[a]) * left(c, &[a, b]);
            }
        }
        let mut by_value = [0; 12];
        for (number, count) in shoes.keys().next().unwrap().iter().enumerate() {
            by_value[Card::number(number).value()] += count;
        }

        // The dealer's draws depend on the values alone, so the deals are gathered by them.
        let mut by_values: BTreeMap<[usize; 3], Vec<_>> = BTreeMap::new();
        for (deal, &ways) in deals.iter().enumerate().filter(|(_, ways)| **ways > 0) {
            let cards = [deal / 52 / 52, deal / 52 % 52, deal % 52].map(Card::number);
            by_values.entry(cards.map(Card::value)).or_default().push((cards, ways));
        }
        let mut sums: BTreeMap<usize, BigInt> = BTreeMap::new();
        for (values, deals) in by_values {
            let (mut left, mut ends) = (by_value, BTreeMap::from_iter((!plays).then_some(((0, 0), 1))));
            values.iter().for_each(|&value| left[value] -= self.step());
            if plays {
                self.draw(&mut vec![values[2]], &mut left, 1, &mut ends);
            }
            for ((dealer_total, dealer_cards), orders) in ends {
                let mut ways_of: BTreeMap<usize, u128> = BTreeMap::new();
                for &(cards, ways) in &deals {
                    if let Some(outcome) = settle(&Round { cards, dealer_total, dealer_cards }) {
                        *ways_of.entry(outcome).or_default() += ways;
                    }
                }
                ways_of
                    .into_iter()
                    .for_each(|(outcome, ways)| *sums.entry(outcome).or_default() += BigInt::from(ways) * orders);
            }
        }
        let offered: BigInt = sums.values().sum();
        sums.into_iter().map(|(outcome, ways)| (outcome, BigRational::new(ways, offered.clone()))).collect()
    }
}
