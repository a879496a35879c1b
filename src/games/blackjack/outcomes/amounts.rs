//! The amounts that the rules let a hand and a round win, and a numbering of them for the polynomials.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;
use num_rational::BigRational;
use num_traits::Zero;
use rustc_hash::FxHashSet;

use crate::games::blackjack::{Action, Count, Hand, LiveHand, RANKS, Rules, Settled, Showdown, Stake, two_card_hands};

/// Every way in which a hand that starts with this stake and one of these actions can be settled, by any play.
fn settlements(rules: &Rules, stake: Stake, first_actions: &[Action]) -> BTreeSet<Settled> {
    let (mut ends, mut seen, mut open) = (FxHashSet::default(), FxHashSet::default(), Vec::new());
    for hand in two_card_hands().map(|(first, second)| Hand::of([first, second])) {
        let moves = if stake == Stake::DEALT { rules.first_moves(&hand, 0) } else { rules.moves(hand.count(), stake) };
        open.push((hand.count(), stake, moves, first_actions));
    }
    while let Some((count, stake, moves, actions)) = open.pop() {
        for &action in actions.iter().filter(|&&action| moves.allow(action)) {
            let stake = rules.after(count, stake, action);
            match action {
                Action::Stand | Action::Surrender => _ = ends.insert((count, stake)),
                Action::Hit | Action::Double => {
                    let longer = (0..RANKS).map(|rank| count.with(rank)).filter(|&longer| seen.insert((longer, stake)));
                    open.extend(longer.map(|longer| (longer, stake, rules.moves(longer, stake), &Action::ALL[..])));
                }
                Action::Split => {}
            }
        }
    }

    let mut cases: FxHashSet<(Count, Stake, _)> = FxHashSet::default();
    cases.extend(
        ends.iter()
            .filter(|(count, _)| rules.bonuses.is_none() || count.total > 21)
            .map(|&(count, stake)| (count, stake, None)),
    );
    if let Some(bonuses) = &rules.bonuses {
        for stake in BTreeSet::from_iter(ends.iter().map(|(_, stake)| *stake)) {
            for hand in LiveHand::all().filter(|hand| ends.contains(&(hand.count(), stake))) {
                let lines = (0..if bonuses.sees.upcard { RANKS } else { 1 })
                    .flat_map(|upcard| bonuses.met(hand, stake, upcard));
                cases.extend(lines.map(|line| (hand.count(), stake, line)));
            }
        }
    }
    // After a peek, only the two cards of the deal meet a blackjack.
    let can_meet = |count: Count, staked: Stake, showdown| {
        showdown != Showdown::AgainstBlackjack
            || !rules.peek
            || (stake == Stake::DEALT && staked.doubles == 0 && count.cards == 2)
    };
    let mut all = BTreeSet::new();
    for (count, stake, line) in cases {
        let showdowns = Showdown::ALL.into_iter().filter(|&showdown| can_meet(count, stake, showdown));
        all.extend(showdowns.map(|showdown| rules.settle(count, stake, line, showdown)));
    }
    all
}

fn exact_nets(rules: &Rules, settlements: BTreeSet<Settled>) -> BTreeSet<BigRational> {
    settlements.into_iter().map(|settled| rules.exact_net(settled)).collect()
}

/// The stakes on the first hand and the others, for each kind of split, with the most hands that it may make.
fn kinds_of_split(rules: &Rules) -> BTreeSet<([Stake; 2], usize)> {
    (0..RANKS).map(|pair| (rules.split_stakes(pair), rules.most_hands(pair))).filter(|(_, hands)| *hands > 1).collect()
}

/// The least and the most that a round can win if it starts with one of these actions.
pub(crate) fn net_range(rules: &Rules, first_actions: &[Action]) -> (f64, f64) {
    let range = |stake, actions| {
        let nets = settlements(rules, stake, actions).into_iter().map(|settled| rules.net(settled));
        nets.fold((0.0, 0.0), |(least, most), net| (net.min(least), net.max(most)))
    };
    let (mut least, mut most) = range(Stake::DEALT, first_actions);
    for (stakes, hands) in kinds_of_split(rules).into_iter().filter(|_| first_actions.contains(&Action::Split)) {
        let ([first, other], others) = (stakes.map(|stake| range(stake, &Action::ALL)), (hands - 1) as f64);
        (least, most) = (least.min(first.0 + others * other.0), most.max(first.1 + others * other.1));
    }
    (least, most)
}

/// A polynomial's terms have a weight for each net win of two split hands, so there may be only so many of those.
pub(crate) const MOST_NETS_OF_TWO_HANDS: usize = 200;

/// Every amount that a round can win under these rules, by some play and from some shoe.
/// `None` if a pair can be split again, and there are more than [`MOST_NETS_OF_TWO_HANDS`].
pub(crate) fn round_nets(rules: &Rules) -> Option<BTreeSet<BigRational>> {
    let mut all = exact_nets(rules, settlements(rules, Stake::DEALT, &Action::ALL));
    for (stakes, most_hands) in kinds_of_split(rules) {
        let [mut sums, other] = stakes.map(|stake| exact_nets(rules, settlements(rules, stake, &Action::ALL)));
        for hands in 2..=most_hands {
            sums = sums.iter().flat_map(|sum| other.iter().map(move |net| sum + net)).collect();
            if hands == 2 && most_hands > 2 && sums.len() > MOST_NETS_OF_TWO_HANDS {
                return None;
            }
            all.extend(sums.iter().cloned());
        }
    }
    Some(all)
}

/// A weight for each amount, in the order of [`Amounts`]. A short one leaves out the last amounts.
///
/// It is a polynomial in which the power is the net, so the nets of two hands add when their weights are multiplied.
pub(super) type Nets = Vec<f64>;

#[inline(always)]
pub(super) fn add_scaled(sums: &mut [f64], weights: &[f64], scale: f64) {
    sums.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += scale * weight);
}

/// The sum of some weights, whatever their signs.
#[inline(always)]
pub(super) fn magnitude(weights: &[f64]) -> f64 {
    weights.iter().map(|weight| weight.abs()).sum()
}

/// The amounts of one game: 0, the others of one split hand, those that take two hands, and then the rest. In the usual
/// game there are 5 for one hand, from −2 to 2, and 9 for two.
pub(super) struct Amounts {
    pub(super) all: Vec<BigRational>,
    /// How many of them one split hand can win, and two.
    pub(super) of_one_hand: usize,
    pub(super) of_two_hands: usize,
    /// The index of the sum of two amounts.
    sums: Vec<Vec<usize>>,
    by_settlement: BTreeMap<Settled, usize>,
}

impl Amounts {
    /// Without `four_hands`, only the amounts of single hands can be added.
    pub(super) fn new(rules: &Rules, four_hands: bool) -> Self {
        let stakes = BTreeSet::from_iter(kinds_of_split(rules).into_iter().flat_map(|(stakes, _)| stakes));
        let of_stake = |stake| settlements(rules, stake, &Action::ALL);
        let mut all = IndexSet::from([BigRational::zero()]);
        let mut by_settlement = BTreeMap::new();
        let mut number = |all: &mut IndexSet<_>, stake| {
            by_settlement.extend(
                of_stake(stake).into_iter().map(|settled| (settled, all.insert_full(rules.exact_net(settled)).0)),
            );
        };
        let add_up = |all: &mut IndexSet<BigRational>, count: usize| -> Vec<Vec<usize>> {
            (0..count)
                .map(|first| (0..count).map(|second| all.insert_full(&all[first] + &all[second]).0).collect())
                .collect()
        };
        stakes.into_iter().for_each(|stake| number(&mut all, stake));
        let of_one_hand = all.len();
        let mut sums = add_up(&mut all, of_one_hand);
        let of_two_hands = all.len();
        if four_hands {
            sums = add_up(&mut all, of_two_hands);
        }
        number(&mut all, Stake::DEALT);
        Self { all: all.into_iter().collect(), of_one_hand, of_two_hands, sums, by_settlement }
    }

    /// No weight on any amount.
    pub(super) fn zeros(&self) -> Nets {
        vec![0.0; self.all.len()]
    }

    pub(super) fn index(&self, settled: Settled) -> usize {
        self.by_settlement[&settled]
    }

    /// Adds `weight` on the amount at `first`, plus each amount of `second`.
    #[inline(always)]
    pub(super) fn add_shifted(&self, sums: &mut [f64], first: usize, weight: f64, second: &[f64]) {
        self.sums[first].iter().zip(second).for_each(|(&sum, other)| sums[sum] += weight * other);
    }

    /// Adds the weights of the sum of two nets.
    #[inline(always)]
    pub(super) fn add_product(&self, sums: &mut [f64], first: &[f64], second: &[f64], scale: f64) {
        for (amount, weight) in first.iter().enumerate().filter(|(_, weight)| **weight != 0.0) {
            self.add_shifted(sums, amount, scale * weight, second);
        }
    }
}
