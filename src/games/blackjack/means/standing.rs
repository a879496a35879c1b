//! How each hand that stands fares against the dealer's, in one shoe. No rule but soft 17 bears on it.
//!
//! The figures are joint weights: the chance of drawing the hand's cards in one given order, then the upcard, and then
//! some showdown. In one deck, 10-9 ties under a 6 with the weight 16/52 × 4/51 × 4/50 × the chance that the dealer makes
//! 19 from the 49 cards left. So the weight of hitting a hand is just the sum of the weights of the hands that it can
//! become, with no multiplying or dividing on the way.

use fearless_simd::dispatch;

use crate::games::blackjack::dealer::{BLACKJACK, BUST, TWENTY_TWO};
use crate::games::blackjack::hands::{EMPTY_HAND, HANDS, HandId};
use crate::games::blackjack::{
    Dealer, DealerSums, Endings, LANES, LEVEL, RANKS, Rank, Shoe, ShoeLanes, Showdown, Soft17, Summed, Upcards,
    completing_card, points,
};

/// One figure for each upcard.
pub(super) type PerUpcard = [f64; RANKS];

/// How many of the dealer's totals, from 17 up, a player's total beats.
#[inline(always)]
pub(super) fn totals_beaten(total: u8) -> usize {
    total.saturating_sub(17).into()
}

pub(super) struct StandingWeights {
    pub(super) shoe: Shoe,
    pub(super) soft_17: Soft17,
    /// Says whether a dealer's 22 has weights of its own. Otherwise it counts as any bust does.
    pub(super) summed: Summed,
    /// The hands of two cards or more that the shoe can deal, in rising order.
    pub(super) dealt: Vec<HandId>,
    /// By hand, the chance of drawing its cards in one given order: 0 if the shoe cannot deal it.
    pub(super) order_chances: Vec<f64>,
    /// By showdown and hand. It is stale for a hand that is not in `dealt`.
    stood: [Vec<PerUpcard>; 4],
    /// By hand, the weight against a blackjack, which is the same under a ten and under an ace.
    blackjacks: Vec<f64>,
    dealer: Dealer,
}

impl Default for StandingWeights {
    /// Those of a shoe with no cards.
    fn default() -> Self {
        Self {
            shoe: Shoe::decks(0),
            soft_17: Soft17::Stand,
            summed: Summed::UpTo21,
            dealt: Vec::with_capacity(HANDS.all.len()),
            order_chances: vec![0.0; HANDS.all.len()],
            stood: std::array::from_fn(|_| vec![[0.0; RANKS]; HANDS.all.len()]),
            blackjacks: vec![0.0; HANDS.all.len()],
            dealer: Dealer::default(),
        }
    }
}

impl StandingWeights {
    /// Starts again in the same memory, unless these are the weights in hand. Says whether it did.
    pub(super) fn move_to(&mut self, shoe: Shoe, soft_17: Soft17, summed: Summed) -> bool {
        if (self.shoe, self.soft_17, self.summed) == (shoe, soft_17, summed) {
            return false;
        }
        (self.shoe, self.soft_17, self.summed) = (shoe, soft_17, summed);
        self.dealer.limit_to(&shoe);
        self.deal_hands();

        // A higher total needs fewer of the dealer's totals, so like totals go together: under 17, and each from 17 up.
        let mut alike: [Vec<HandId>; 1 + BLACKJACK] = Default::default();
        self.dealt.iter().for_each(|&hand| alike[totals_beaten(HANDS.all[hand].total() + 1)].push(hand));
        let (mut shoes, mut endings) = Default::default();
        for (first_higher, hands) in alike.iter().enumerate() {
            for hands in hands.chunks(LANES) {
                dispatch!(*LEVEL, _ => self.stand_on(hands, first_higher, &mut shoes, &mut endings));
            }
        }
        true
    }

    fn deal_hands(&mut self) {
        let (step, size) = (f64::from(self.shoe.step), f64::from(self.shoe.size()));
        self.dealt.clear();
        self.order_chances[EMPTY_HAND] = 1.0;
        for hand in EMPTY_HAND + 1..HANDS.all.len() {
            let (shorter, rank) = (usize::from(HANDS.shorter[hand].0), usize::from(HANDS.shorter[hand].1));
            let held = &HANDS.all[shorter];
            let cards = f64::from(self.shoe.counts[rank]) - step * f64::from(held.counts[rank]);
            let is_dealt = self.order_chances[shorter] > 0.0 && cards > 0.0;
            self.order_chances[hand] =
                if is_dealt { self.order_chances[shorter] * cards / (size - step * f64::from(held.size)) } else { 0.0 };
            if is_dealt && held.size > 0 {
                self.dealt.push(hand);
            }
        }
    }

    /// Works out up to eight hands, which lose to the dealer's totals from the index `first_higher` on.
    #[inline(always)]
    fn stand_on(&mut self, hands: &[HandId], first_higher: usize, shoes: &mut ShoeLanes, endings: &mut Endings) {
        let sums = DealerSums { soft_17: self.soft_17, upcards: Upcards::Each, summed: self.summed };
        shoes.set_after(&self.shoe, hands.iter().map(|&hand| HANDS.packed[hand]));
        let needs_only_busts = first_higher == 0 && self.summed == Summed::UpTo21;
        if !(needs_only_busts && self.dealer.busts(self.soft_17, shoes, endings)) {
            self.dealer.endings(sums, first_higher.saturating_sub(1), shoes, endings);
            for higher in first_higher + 1..BLACKJACK {
                let (lower, rest) = endings.split_at_mut(higher);
                for (sums, more) in lower[first_higher].iter_mut().zip(&rest[0]) {
                    sums.0.iter_mut().zip(more.0).for_each(|(sum, chance)| *sum += chance);
                }
            }
        }
        // In the order of the showdowns. A hand that has no such ending keeps its weights of 0.
        let (tied, behind) = (first_higher.checked_sub(1), Some(first_higher).filter(|&ending| ending < BLACKJACK));
        let by_showdown = [Some(BUST), tied, behind, (self.summed == Summed::UpTo22).then_some(TWENTY_TWO)];
        for (stood, ending) in self.stood.iter_mut().zip(by_showdown) {
            let Some(chances) = ending.map(|ending| &endings[ending]) else { continue };
            for (lane, &hand) in (0..LANES).zip(hands) {
                stood[hand] = std::array::from_fn(|upcard| self.order_chances[hand] * chances[upcard].0[lane]);
            }
        }
        for (&hand, chance) in hands.iter().zip(endings[BLACKJACK][RANKS - 1].0) {
            self.blackjacks[hand] = self.order_chances[hand] * chance;
        }
    }

    /// The chance of drawing a dealt hand in one given order, and then this upcard.
    pub(super) fn weight(&self, hand: HandId, upcard: Rank) -> f64 {
        self.order_chances[hand] * self.shoe.less(&HANDS.all[hand]).chance(upcard)
    }

    /// The weights of standing on a dealt hand and meeting this showdown.
    #[inline(always)]
    pub(super) fn stood(&self, hand: HandId, showdown: Showdown) -> PerUpcard {
        let under = |upcard| completing_card(upcard).map_or(0.0, |_| self.blackjacks[hand]);
        self.stood.get(showdown as usize).map_or_else(|| std::array::from_fn(under), |by_hand| by_hand[hand])
    }

    /// The weights of busting with the next card, for a dealt hand under 21: with no dealer blackjack, and with one.
    #[inline(always)]
    pub(super) fn busting(&self, hand: HandId) -> [PerUpcard; 2] {
        let cards = &HANDS.all[hand];
        let left = self.shoe.less(cards);
        let (step, size) = (f64::from(left.step), f64::from(left.size()));
        let counts: PerUpcard = left.counts.map(f64::from);
        let busts = |rank: Rank| cards.hard + points(rank) > 21;
        let taken = |rank: Rank| if busts(rank) { step } else { 0.0 };
        let busting_cards: u16 = (0..RANKS).map(|rank| if busts(rank) { left.counts[rank] } else { 0 }).sum();

        // Count the ways to draw the upcard, the hole card and the busting card, in that order.
        let holes = size - 2.0 * step;
        let per_way = self.order_chances[hand] / (size * (size - step) * holes);
        let [mut no_blackjack, mut blackjack] = [[0.0; RANKS]; 2];
        for upcard in 0..RANKS {
            let after_upcard = f64::from(busting_cards) - taken(upcard);
            let with_blackjack =
                completing_card(upcard).map_or(0.0, |hole| counts[hole] * (after_upcard - taken(hole)));
            blackjack[upcard] = per_way * counts[upcard] * with_blackjack;
            no_blackjack[upcard] = per_way * counts[upcard] * (after_upcard * holes - with_blackjack);
        }
        [no_blackjack, blackjack]
    }
}
