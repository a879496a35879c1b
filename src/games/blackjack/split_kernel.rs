//! Weighs the hands of a split against the dealer, eight hands at a time.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f64x8};

use super::fate::{Fate, Play};
use super::kernel::{LANES, Lanes, load};
use super::split_group::{Factors, HandGroup, Reached, SplitShoe};
use super::split_program::{BUSTS, EndingsSummed, SplitProgram};
use super::standing::totals_beaten;
use super::vectors::LEVEL;

/// The hands of one split, by what they do next.
#[derive(Default)]
pub(super) struct ReachedHands {
    /// Those that stand: under 17, and then on each total from 17 to 21.
    pub(super) standing: [Vec<Reached>; 6],
    pub(super) charlies: Vec<Reached>,
    /// Those that take a card which may bust them.
    pub(super) risking_bust: Vec<Reached>,
}

impl ReachedHands {
    pub(super) fn clear(&mut self) {
        self.standing.iter_mut().chain([&mut self.charlies, &mut self.risking_bust]).for_each(Vec::clear);
    }
}

#[derive(Default)]
pub(super) struct SplitKernel {
    factors: Factors,
    /// The standing hands by rising total.
    standing: Vec<Reached>,
}

impl SplitKernel {
    /// The split's play, jointly with drawing the pair and then the upcard.
    pub(super) fn run(&mut self, program: &SplitProgram, shoe: &SplitShoe, hands: &ReachedHands) -> Play {
        self.standing.clear();
        hands.standing.iter().for_each(|alike| self.standing.extend(alike));
        dispatch!(*LEVEL, simd => {
            let mut sums = PlaySums::new(simd);
            for hands in hands.risking_bust.chunks(LANES) {
                sums.add_busts(&HandGroup::new(simd, shoe, hands, 2));
            }
            for hands in hands.charlies.chunks(LANES) {
                sums.add_charlies(&HandGroup::new(simd, shoe, hands, 1));
            }
            for hands in self.standing.chunks(LANES) {
                let group = HandGroup::new(simd, shoe, hands, program.most_cards);
                group.fill(program, &mut self.factors);
                sums.add_standing(&group, program, &self.factors);
            }
            sums.play()
        })
    }
}

/// A [`Play`] in the making, with a part in each lane.
struct PlaySums<S: Simd> {
    hands: Fate<f64x8<S>>,
    gain: f64x8<S>,
    hands_under_blackjack: f64x8<S>,
    bets_under_blackjack: f64x8<S>,
}

impl<S: Simd> PlaySums<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        let zero = f64x8::splat(simd, 0.0);
        let hands = Fate { won: zero, pushed: zero, beaten: zero, bust: zero, bust_under_blackjack: zero };
        Self { hands, gain: zero, hands_under_blackjack: zero, bets_under_blackjack: zero }
    }

    #[inline(always)]
    fn add_blackjacks(&mut self, group: &HandGroup<S>, weights: f64x8<S>) {
        self.hands_under_blackjack += weights;
        self.bets_under_blackjack += group.bets * weights;
    }

    #[inline(always)]
    fn add_busts(&mut self, group: &HandGroup<S>) {
        let (blackjack, no_blackjack) = group.bust_weights();
        self.add_blackjacks(group, blackjack);
        self.hands.bust_under_blackjack += blackjack;
        self.hands.bust += no_blackjack;
        self.gain -= group.bets * no_blackjack;
    }

    #[inline(always)]
    fn add_charlies(&mut self, group: &HandGroup<S>) {
        let (blackjack, no_blackjack) = group.blackjack_weights();
        self.add_blackjacks(group, blackjack);
        self.hands.won += no_blackjack;
        self.gain += group.bets * no_blackjack;
    }

    /// The group's first hand has its lowest total.
    #[inline(always)]
    fn add_standing(&mut self, group: &HandGroup<S>, program: &SplitProgram, factors: &Factors) {
        let (blackjack, no_blackjack) = group.blackjack_weights();
        self.add_blackjacks(group, blackjack);

        let zero = group.zero();
        let totals = load(group.simd, &Lanes(group.hands.map(|hand| hand.total.into())));
        let lowest_needed = if program.ends == EndingsSummed::All { 0 } else { totals_beaten(group.hands[0].total) };
        let (mut won, mut pushed, mut beaten) = (zero, zero, zero);
        for ending in lowest_needed..BUSTS {
            let (weights, dealer_total) = (group.sum(&program.by_ending[ending], factors), (17 + ending) as f64);
            won += totals.simd_gt(dealer_total).select(weights, zero);
            pushed += totals.simd_eq(dealer_total).select(weights, zero);
            beaten += totals.simd_lt(dealer_total).select(weights, zero);
        }
        won = match program.ends {
            EndingsSummed::Standing => no_blackjack - pushed - beaten,
            EndingsSummed::All => won + group.sum(&program.by_ending[BUSTS], factors),
        };
        self.hands.won += won;
        self.hands.pushed += pushed;
        self.hands.beaten += beaten;
        self.gain += group.bets * (won - beaten);
    }

    /// Adds the lanes one by one, since a vector's own sum may take them in another order.
    #[inline(always)]
    fn play(&self) -> Play {
        let total = |lanes: &f64x8<S>| lanes.as_slice().iter().fold(0.0, |total, lane| total + lane);
        Play {
            hands: self.hands.map(total),
            gain: total(&self.gain),
            hands_under_blackjack: total(&self.hands_under_blackjack),
            bets_under_blackjack: total(&self.bets_under_blackjack),
        }
    }
}
