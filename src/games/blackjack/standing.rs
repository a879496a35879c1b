//! What comes of standing on each hand in one shoe. No rule but soft 17 bears on it.
//!
//! The figures are joint weights: the chance of drawing the hand's cards in one given order, then
//! the upcard, and then some ending. So the weight of hitting a hand is just the sum of the weights
//! of the hands that it can become, with no multiplying or dividing on the way.

use super::cards::{Half, Hand, RANKS, Rank, Shoe, completing_card, points};
use super::dealer::{BLACKJACK, BUST, Dealer, HalfEndings, LEAST_SHARE_BY_SUBTRACTION};
use super::fate::PerUpcard;
use super::hands::{EMPTY_HAND, HANDS, HandId};
use super::kernel::{LANES, ShoeLanes};
use super::rules::Soft17;

/// The joint weights of a hand that stands, where the dealer has no blackjack.
#[derive(Clone, Copy, Default)]
pub(super) struct Stood {
    pub(super) won: PerUpcard,
    pub(super) pushed: PerUpcard,
    pub(super) beaten: PerUpcard,
}

impl Stood {
    /// The weight of the hand and no dealer blackjack, however it ends.
    #[inline(always)]
    pub(super) fn whole(&self) -> PerUpcard {
        std::array::from_fn(|upcard| self.won[upcard] + self.pushed[upcard] + self.beaten[upcard])
    }

    #[inline(always)]
    pub(super) fn gain(&self) -> PerUpcard {
        std::array::from_fn(|upcard| self.won[upcard] - self.beaten[upcard])
    }

    /// The same hand, had it won whatever the dealer drew.
    #[inline(always)]
    pub(super) fn as_charlie(&self) -> Self {
        Self { won: self.whole(), ..Self::default() }
    }
}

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
    /// The hands of two cards or more that the shoe can deal, in rising order.
    pub(super) dealt: Vec<HandId>,
    /// By hand, the chance of drawing its cards in one given order.
    order_chances: Vec<f64>,
    /// By hand. It is stale for a hand that is not in `dealt`.
    stood: Vec<Stood>,
    dealer: Dealer,
}

impl StandingWeights {
    pub(super) fn new(shoe: Shoe, soft_17: Soft17) -> Self {
        let mut standing = Self {
            shoe,
            soft_17,
            dealt: Vec::with_capacity(HANDS.all.len()),
            order_chances: vec![0.0; HANDS.all.len()],
            stood: vec![Stood::default(); HANDS.all.len()],
            dealer: Dealer::default(),
        };
        standing.work_out(shoe, soft_17);
        standing
    }

    /// Starts again with another shoe, in the same memory.
    pub(super) fn work_out(&mut self, shoe: Shoe, soft_17: Soft17) {
        (self.shoe, self.soft_17) = (shoe, soft_17);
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
        let mut seldom_wins = false;
        for (lane, (&hand, left)) in hands.iter().zip(batch.shoes).enumerate() {
            let total = HANDS.all[hand].total();
            let per_upcard = self.order_chances[hand] / f64::from(left.size());
            let stood = &mut self.stood[hand];
            for (index, upcard) in half.upcards().enumerate() {
                let chance = |ending: usize| endings[ending][index].0[lane];
                let pushed = if total < 17 { 0.0 } else { chance(totals_beaten(total)) };
                let beaten = (totals_beaten(total + 1)..BLACKJACK).fold(0.0, |sum, ending| sum + chance(ending));
                let (_, no_blackjack) = left.blackjack_chances(upcard);
                let won = no_blackjack - pushed - beaten;
                let weight = per_upcard * f64::from(left.counts[upcard]);
                seldom_wins |= won < LEAST_SHARE_BY_SUBTRACTION * no_blackjack;
                stood.won[upcard] = weight * won;
                stood.pushed[upcard] = weight * pushed;
                stood.beaten[upcard] = weight * beaten;
            }
        }
        if seldom_wins {
            self.dealer.half_endings(self.soft_17, half, batch, endings);
            self.sum_wins(hands, half, batch, endings);
        }
    }

    /// Replaces the wins that were got by subtraction with the sum of the endings that give them.
    fn sum_wins(&mut self, hands: &[HandId], half: Half, batch: &ShoeLanes, endings: &HalfEndings) {
        for (lane, (&hand, left)) in hands.iter().zip(batch.shoes).enumerate() {
            for (index, upcard) in half.upcards().enumerate() {
                let winning = (0..totals_beaten(HANDS.all[hand].total())).chain([BUST]);
                let won: f64 = winning.map(|ending| endings[ending][index].0[lane]).sum();
                self.stood[hand].won[upcard] = self.order_chances[hand] * left.chance(upcard) * won;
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

    /// The weights of standing on a dealt hand, by its total alone.
    #[inline(always)]
    pub(super) fn stood(&self, hand: HandId) -> &Stood {
        &self.stood[hand]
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
