//! Values a split by walking forward through one of its hands.
//!
//! The walk counts the orders in which the policy reaches each hand. The kernel then weighs those
//! hands against the dealer, for every number of further pair cards at once.

use super::cards::{RANKS, Rank};
use super::dealer::LEAST_SHARE_BY_SUBTRACTION;
use super::drawing::Hits;
use super::fate::Play;
use super::hands::{HANDS, HandId};
use super::rules::Action;
use super::split_group::{Reached, SplitShoe};
use super::split_kernel::{ReachedHands, SplitKernel};
use super::split_program::{EndingsSummed, SplitPrograms};
use super::standing::{StandingWeights, totals_beaten};

/// All that the rules and the first decisions say of one split.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct SplitPlan {
    pub(super) upcard: Rank,
    pub(super) pair: Rank,
    /// From 2 to 4.
    pub(super) most_hands: usize,
    /// By second card, what a hand does that is not split again.
    pub(super) actions: [Action; RANKS],
}

/// The orders that reach a hand from a second card that is no pair card, and from one that is.
type Orders = [f64; 2];

/// The memory for valuing splits, worth keeping from one to the next.
#[derive(Default)]
pub(super) struct Splitter {
    programs: SplitPrograms,
    kernel: SplitKernel,
    reached: ReachedHands,
    /// The hands that hitting has made, shortest first.
    queue: Vec<HandId>,
    /// By hand. They are all zero between walks.
    orders: Vec<Orders>,
}

/// What stays the same through one walk.
#[derive(Clone, Copy)]
struct SplitWalk<'a> {
    standing: &'a StandingWeights,
    upcard: Rank,
    charlie: Option<u8>,
}

impl SplitWalk<'_> {
    /// Whether the shoe holds both this hand and the upcard.
    #[inline(always)]
    fn can_deal(&self, hand: HandId) -> bool {
        let shoe = &self.standing.shoe;
        let held = u16::from(HANDS.all[hand].counts[self.upcard]) * shoe.step;
        self.standing.order_chance(hand) > 0.0 && shoe.counts[self.upcard] > held
    }

    #[inline(always)]
    fn is_charlie(&self, hand: HandId) -> bool {
        self.charlie.is_some_and(|cards| HANDS.all[hand].size >= cards)
    }

    #[inline(always)]
    fn reached(&self, hand: HandId, [unpaired, paired]: Orders, bet: u8) -> Reached {
        let (cards, chance) = (&HANDS.all[hand], self.standing.order_chance(hand));
        Reached {
            packed_counts: HANDS.packed[hand],
            unpaired: unpaired * chance,
            paired: paired * chance,
            size: cards.size,
            hard: cards.hard,
            total: cards.total(),
            bet,
        }
    }

    #[inline(always)]
    fn stop(&self, hand: HandId, orders: Orders, bet: u8, hands: &mut ReachedHands) {
        let reached = self.reached(hand, orders, bet);
        if self.is_charlie(hand) {
            hands.charlies.push(reached);
        } else {
            hands.standing[totals_beaten(reached.total + 1)].push(reached);
        }
    }
}

impl Splitter {
    /// What comes of splitting, given the pair and the upcard. A hand of `charlie` cards wins.
    pub(super) fn play(
        &mut self,
        standing: &StandingWeights,
        hits: &Hits,
        plan: &SplitPlan,
        charlie: Option<u8>,
    ) -> Play {
        let SplitPlan { upcard, pair, most_hands, .. } = *plan;
        self.walk(SplitWalk { standing, upcard, charlie }, hits, plan);

        let shoe = SplitShoe { shoe: standing.shoe, upcard, pair, most_hands };
        let mut weigh = |ends| {
            let program = self.programs.get(standing.shoe, standing.soft_17, upcard, ends);
            self.kernel.run(program, &shoe, &self.reached)
        };
        let mut play = weigh(EndingsSummed::Standing);
        if play.hands.won < LEAST_SHARE_BY_SUBTRACTION * (play.hands.pushed + play.hands.beaten) {
            play = weigh(EndingsSummed::All);
        }
        play.given(standing.weight(HANDS.of_two(pair, pair), upcard))
    }

    fn walk(&mut self, walk: SplitWalk, hits: &Hits, plan: &SplitPlan) {
        self.reached.clear();
        self.queue.clear();
        self.orders.resize(HANDS.all.len(), [0.0; 2]);
        for (second, action) in plan.actions.into_iter().enumerate() {
            let hand = HANDS.of_two(plan.pair, second);
            let orders = if second == plan.pair { [0.0, 1.0] } else { [1.0, 0.0] };
            match action {
                _ if !walk.can_deal(hand) => {}
                Action::Hit => self.hit(walk, hand, orders),
                Action::Double => self.double(walk, hand, orders),
                _ => walk.stop(hand, orders, 1, &mut self.reached),
            }
        }
        // The queue is in order of size, so every way to a hand is counted before its turn comes.
        let mut turn = 0;
        while let Some(&hand) = self.queue.get(turn) {
            turn += 1;
            let orders = std::mem::take(&mut self.orders[hand]);
            if !walk.can_deal(hand) {
                continue;
            }
            if hits.takes_card(hand, walk.upcard) && !walk.is_charlie(hand) {
                self.hit(walk, hand, orders);
            } else {
                walk.stop(hand, orders, 1, &mut self.reached);
            }
        }
    }

    #[inline(always)]
    fn hit(&mut self, walk: SplitWalk, hand: HandId, orders: Orders) {
        self.note_risk_of_bust(walk, hand, orders, 1);
        for longer in HANDS.after_any(hand) {
            let so_far = &mut self.orders[longer];
            if so_far[0] + so_far[1] == 0.0 {
                self.queue.push(longer);
            }
            *so_far = [so_far[0] + orders[0], so_far[1] + orders[1]];
        }
    }

    fn double(&mut self, walk: SplitWalk, hand: HandId, orders: Orders) {
        self.note_risk_of_bust(walk, hand, orders, 2);
        for longer in HANDS.after_any(hand).filter(|&longer| walk.can_deal(longer)) {
            walk.stop(longer, orders, 2, &mut self.reached);
        }
    }

    #[inline(always)]
    fn note_risk_of_bust(&mut self, walk: SplitWalk, hand: HandId, orders: Orders, bet: u8) {
        if HANDS.all[hand].hard > 11 {
            self.reached.risking_bust.push(walk.reached(hand, orders, bet));
        }
    }
}
