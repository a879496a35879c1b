//! How each hand that stands fares against the dealer's, in one shoe. No rule but soft 17 bears on it.
//!
//! The figures are joint weights: the chance of drawing the hand's cards in one given order, then the upcard, and then
//! some showdown. In one deck, 10-9 ties under a 6 with the weight 16/52 × 4/51 × 4/50 × the chance that the dealer makes
//! 19 from the 49 cards left. So the weight of hitting a hand is just the sum of the weights of the hands that it can
//! become, with no multiplying or dividing on the way.

use crate::games::blackjack::dealer::{
    BLACKJACK, BUST, Dealer, DealerSums, Half, HalfEndings, LEAST_SHARE_BY_SUBTRACTION, ShoeLanes, TWENTY_TWO,
};
use crate::games::blackjack::hands::{EMPTY_HAND, HANDS, HandId};
use crate::games::blackjack::{ACE, Hand, LANES, RANKS, Rank, Shoe, Showdown, Soft17, TEN, completing_card, points};

/// One figure for each upcard.
pub(super) type PerUpcard = [f64; RANKS];

/// The joint weights of a hand taking a card that busts it.
pub(super) struct Busting {
    pub(super) no_blackjack: PerUpcard,
    pub(super) under_blackjack: PerUpcard,
}

/// How many of the dealer's totals, from 17 up, a player's total beats.
#[inline(always)]
pub(super) fn totals_beaten(total: u8) -> usize {
    total.saturating_sub(17).into()
}

pub(super) struct StandingWeights {
    pub(super) shoe: Shoe,
    pub(super) soft_17: Soft17,
    /// Whether a dealer's 22 has weights of its own. Otherwise it counts as any bust does.
    with_22: bool,
    has_blackjacks: bool,
    /// The hands of two cards or more that the shoe can deal, in rising order.
    pub(super) dealt: Vec<HandId>,
    /// By hand, the chance of drawing its cards in one given order.
    order_chances: Vec<f64>,
    /// By showdown and hand. It is stale for a hand that is not in `dealt`.
    stood: [Vec<PerUpcard>; 5],
    dealer: Dealer,
}

impl Default for StandingWeights {
    /// Those of a shoe with no cards.
    fn default() -> Self {
        Self {
            shoe: Shoe::decks(0),
            soft_17: Soft17::Stand,
            with_22: false,
            has_blackjacks: false,
            dealt: Vec::with_capacity(HANDS.all.len()),
            order_chances: vec![0.0; HANDS.all.len()],
            stood: std::array::from_fn(|_| vec![[0.0; RANKS]; HANDS.all.len()]),
            dealer: Dealer::default(),
        }
    }
}

impl StandingWeights {
    /// Starts again in the same memory, unless these are the weights in hand. Says whether it did.
    pub(super) fn move_to(&mut self, shoe: Shoe, soft_17: Soft17, with_22: bool) -> bool {
        if (self.shoe, self.soft_17, self.with_22) == (shoe, soft_17, with_22) {
            return false;
        }
        (self.shoe, self.soft_17, self.with_22, self.has_blackjacks) = (shoe, soft_17, with_22, false);
        self.deal_hands();

        // A higher total needs fewer of the dealer's totals, so like totals go together.
        let mut alike: [Vec<HandId>; BLACKJACK] = Default::default();
        for &hand in &self.dealt {
            alike[totals_beaten(HANDS.all[hand].total())].push(hand);
        }
        let by_total = alike.concat();
        let (mut shoes, mut endings) = ([shoe; LANES], HalfEndings::default());
        for half in Half::BOTH {
            for hands in by_total.chunks(LANES) {
                for (left, &hand) in shoes.iter_mut().zip(hands) {
                    *left = shoe.less(&HANDS.all[hand]);
                }
                self.stand_on(hands, half, &ShoeLanes::of(&shoes[..hands.len()]), &mut endings);
            }
        }
        true
    }

    /// Works out the weights against a blackjack, which only a game with no peek needs.
    pub(super) fn add_blackjacks(&mut self) {
        if std::mem::replace(&mut self.has_blackjacks, true) {
            return;
        }
        for (&hand, upcard) in self.dealt.iter().flat_map(|hand| [(hand, TEN), (hand, ACE)]) {
            let (blackjack, _) = self.shoe.less(&HANDS.all[hand]).blackjack_chances(upcard);
            self.stood[Showdown::AgainstBlackjack as usize][hand][upcard] = self.weight(hand, upcard) * blackjack;
        }
    }

    fn deal_hands(&mut self) {
        let (step, size) = (f64::from(self.shoe.step), f64::from(self.shoe.size()));
        self.dealt.clear();
        self.order_chances[EMPTY_HAND] = 1.0;
        for hand in EMPTY_HAND + 1..HANDS.all.len() {
            let (shorter, rank) = HANDS.before(hand);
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

    /// Works out up to eight hands, the first of which has the lowest total.
    fn stand_on(&mut self, hands: &[HandId], half: Half, batch: &ShoeLanes, endings: &mut HalfEndings) {
        let lowest_needed = totals_beaten(HANDS.all[hands[0]].total());
        self.dealer.high_totals(self.soft_17, half, batch, lowest_needed, endings);
        if self.with_22 {
            endings[TWENTY_TWO] = self.dealer.sum(DealerSums::TwentyTwo, self.soft_17, half, batch);
        }
        let mut is_seldom_ahead = false;
        for (lane, (&hand, left)) in hands.iter().zip(batch.shoes).enumerate() {
            let total = HANDS.all[hand].total();
            let per_upcard = self.order_chances[hand] / f64::from(left.size());
            let [ahead, tied, behind, against_22, _] = self.stood.each_mut().map(|by_hand| &mut by_hand[hand]);
            for (index, upcard) in half.upcards().enumerate() {
                let chance = |ending: usize| endings[ending][index].0[lane];
                let same = if total < 17 { 0.0 } else { chance(totals_beaten(total)) };
                let higher = (totals_beaten(total + 1)..BLACKJACK).fold(0.0, |sum, ending| sum + chance(ending));
                let (_, no_blackjack) = left.blackjack_chances(upcard);
                let rest = no_blackjack - same - higher - chance(TWENTY_TWO);
                let weight = per_upcard * f64::from(left.counts[upcard]);
                is_seldom_ahead |= rest < LEAST_SHARE_BY_SUBTRACTION * no_blackjack;
                (ahead[upcard], tied[upcard], behind[upcard]) = (weight * rest, weight * same, weight * higher);
                if self.with_22 {
                    against_22[upcard] = weight * chance(TWENTY_TWO);
                }
            }
        }
        if is_seldom_ahead {
            self.sum_ahead(hands, half, batch, endings);
        }
    }

    /// Replaces the weights of being ahead, which were got by subtraction, with the sum of the endings that give them.
    fn sum_ahead(&mut self, hands: &[HandId], half: Half, batch: &ShoeLanes, endings: &mut HalfEndings) {
        self.dealer.high_totals(self.soft_17, half, batch, 0, endings);
        let busts = if self.with_22 { DealerSums::Over22 } else { DealerSums::Busting };
        endings[BUST] = self.dealer.sum(busts, self.soft_17, half, batch);
        for (lane, (&hand, left)) in hands.iter().zip(batch.shoes).enumerate() {
            for (index, upcard) in half.upcards().enumerate() {
                let beaten = (0..totals_beaten(HANDS.all[hand].total())).chain([BUST]);
                let ahead: f64 = beaten.map(|ending| endings[ending][index].0[lane]).sum();
                self.stood[Showdown::Ahead as usize][hand][upcard] =
                    self.order_chances[hand] * left.chance(upcard) * ahead;
            }
        }
    }

    /// The chance of drawing a hand's cards in one given order: 0 if the shoe cannot deal it.
    #[inline(always)]
    pub(super) fn order_chance(&self, hand: HandId) -> f64 {
        self.order_chances[hand]
    }

    /// The chance of drawing a dealt hand in one given order, and then this upcard.
    #[inline]
    pub(super) fn weight(&self, hand: HandId, upcard: Rank) -> f64 {
        self.order_chances[hand] * self.shoe.less(&HANDS.all[hand]).chance(upcard)
    }

    /// The weights of standing on a dealt hand and meeting this showdown.
    #[inline(always)]
    pub(super) fn stood(&self, hand: HandId, showdown: Showdown) -> &PerUpcard {
        &self.stood[showdown as usize][hand]
    }

    /// The weights of busting with the next card, for a dealt hand under 21.
    #[inline(always)]
    pub(super) fn busting(&self, hand: HandId) -> Busting {
        let cards: &Hand = &HANDS.all[hand];
        let left = self.shoe.less(cards);
        let (step, size) = (f64::from(left.step), f64::from(left.size()));
        let counts: PerUpcard = left.counts.map(f64::from);
        let busts = |rank: Rank| cards.hard + points(rank) > 21;
        let taken = |rank: Rank| if busts(rank) { step } else { 0.0 };
        let busting_cards: u16 = (0..RANKS).map(|rank| if busts(rank) { left.counts[rank] } else { 0 }).sum();

        // Count the ways to draw the upcard, the hole card and the busting card, in that order.
        let holes = size - 2.0 * step;
        let per_way = self.order_chances[hand] / (size * (size - step) * holes);
        let mut busting = Busting { no_blackjack: [0.0; RANKS], under_blackjack: [0.0; RANKS] };
        for upcard in 0..RANKS {
            let after_upcard = f64::from(busting_cards) - taken(upcard);
            let with_blackjack =
                completing_card(upcard).map_or(0.0, |hole| counts[hole] * (after_upcard - taken(hole)));
            busting.under_blackjack[upcard] = per_way * counts[upcard] * with_blackjack;
            busting.no_blackjack[upcard] = per_way * counts[upcard] * (after_upcard * holes - with_blackjack);
        }
        busting
    }
}
