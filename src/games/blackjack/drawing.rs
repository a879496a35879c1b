//! When each hand takes a card, and what comes of that. It works in the joint weights of
//! [`StandingWeights`], from the longest hands back to the shortest.

use std::sync::Arc;

use super::cards::{Hand, RANKS, Rank, TWO_CARD_HANDS, two_card_hands};
use super::fate::{Fate, PerUpcard, add_each};
use super::hands::{HANDS, HandId};
use super::opening::Opening;
use super::rules::{Action, EQUAL_WITHIN};
use super::setup::{Policy, Setup};
use super::standing::{StandingWeights, Stood};
use super::strategy_card::CardRow;

/// One bit for each upcard.
pub(super) type Upcards = u16;

/// All that a policy and the rules say of a hand that may only hit or stand. Games that agree on
/// it share one [`UnsplitPlay`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct DrawingRule {
    /// For hard and then soft hands, by total: the upcards against which a card hits. `None` for
    /// perfect play.
    by_total: Option<[[Upcards; 21]; 2]>,
    pub(super) charlie: Option<u8>,
}

impl DrawingRule {
    pub(super) fn of(setup: &Setup) -> Self {
        let by_total =
            match &setup.policy {
                Policy::Perfect => None,
                Policy::Card(card) => Some([CardRow::Hard, CardRow::Soft].map(|row| {
                    std::array::from_fn(|total| upcards_where(|upcard| card.hits(row(total as u8), upcard)))
                })),
            };
        Self { by_total, charlie: setup.rules.charlie }
    }

    #[inline(always)]
    fn is_charlie(&self, hand: &Hand) -> bool {
        self.charlie.is_some_and(|cards| hand.size >= cards)
    }

    #[inline(always)]
    fn may_draw(&self, hand: &Hand) -> bool {
        hand.total() < 21 && !self.is_charlie(hand)
    }
}

#[inline(always)]
fn upcards_where(holds: impl Fn(Rank) -> bool) -> Upcards {
    (0..RANKS).fold(0, |upcards, upcard| upcards | Upcards::from(holds(upcard)) << upcard)
}

/// Takes `other`'s figure for each upcard that is not among `upcards`.
#[inline(always)]
fn keep_under(upcards: Upcards, own: &mut PerUpcard, other: &PerUpcard) {
    for upcard in 0..RANKS {
        own[upcard] = if upcards >> upcard & 1 == 1 { own[upcard] } else { other[upcard] };
    }
}

/// By hand, the upcards against which it takes a card if it may only hit or stand.
#[derive(Clone)]
pub(super) struct Hits(Arc<[Upcards]>);

impl Hits {
    #[inline(always)]
    pub(super) fn takes_card(&self, hand: HandId, upcard: Rank) -> bool {
        self.0[hand] >> upcard & 1 == 1
    }
}

/// The unsplit hands of one shoe, played out by one rule.
pub(super) struct UnsplitPlay {
    pub(super) hits: Hits,
    /// By upcard and two-card hand. `None` for a deal that cannot occur.
    pub(super) openings: Vec<[Option<Opening>; TWO_CARD_HANDS]>,
}

/// The memory for working out a [`UnsplitPlay`], worth keeping from one shoe to the next.
#[derive(Default)]
pub(super) struct DrawingSpace {
    /// The fates of the hands that draw against some upcard, and each such hand's index among them.
    fates: Vec<Fate<PerUpcard>>,
    fate_indices: Vec<Option<u16>>,
}

/// A pass over the hands of one shoe under one rule.
pub(super) struct DrawingPass<'a> {
    pub(super) standing: &'a StandingWeights,
    pub(super) rule: DrawingRule,
    pub(super) space: &'a mut DrawingSpace,
}

impl DrawingPass<'_> {
    pub(super) fn drawing(mut self) -> UnsplitPlay {
        let hits = self.decide();
        let mut openings = vec![[None; TWO_CARD_HANDS]; RANKS];
        for (index, (first, second)) in two_card_hands().enumerate() {
            let hand = HANDS.of_two(first, second);
            if self.standing.order_chance(hand) == 0.0 {
                continue;
            }
            let mut fates = [self.standing_fate(hand), Fate::default(), Fate::default()];
            if self.rule.may_draw(&HANDS.all[hand]) {
                fates[Action::Hit as usize] = self.drawing_fate(hand, true);
                fates[Action::Double as usize] = self.drawing_fate(hand, false);
            }
            for (upcard, openings) in openings.iter_mut().enumerate() {
                let Some((chance, left)) = self.standing.shoe.deal(upcard, first, second) else { continue };
                let weight = self.standing.weight(hand, upcard);
                let given_deal = fates.each_ref().map(|fate| fate.map(|joint| joint[upcard] / weight));
                openings[index] = Some(Opening::new(chance, left.blackjack_chances(upcard), given_deal));
            }
        }
        UnsplitPlay { hits, openings }
    }

    /// Finds when each hand hits, and the fate of each that does.
    pub(super) fn decide(&mut self) -> Hits {
        let mut hits = vec![0; HANDS.all.len()];
        self.space.fates.clear();
        self.space.fates.reserve(HANDS.all.len());
        self.space.fate_indices.clear();
        self.space.fate_indices.resize(HANDS.all.len(), None);
        for &hand in self.standing.dealt.iter().rev() {
            let Some(mut fate) = self.fate_by_hitting(hand) else { continue };
            hits[hand] = self.where_to_hit(hand, &fate);
            if hits[hand] != 0 {
                fate.combine(&self.standing_fate(hand), |own, stood| keep_under(hits[hand], own, stood));
                self.space.fate_indices[hand] = Some(self.space.fates.len() as u16);
                self.space.fates.push(fate);
            }
        }
        Hits(hits.into())
    }

    #[inline(always)]
    fn where_to_hit(&self, hand: HandId, by_hitting: &Fate<PerUpcard>) -> Upcards {
        if let Some(by_total) = &self.rule.by_total {
            let cards = &HANDS.all[hand];
            return by_total[usize::from(cards.is_soft())][usize::from(cards.total())];
        }
        let stood = self.stood(hand);
        let (hitting, standing, whole) = (by_hitting.gain(), stood.gain(), stood.whole());
        upcards_where(|upcard| hitting[upcard] > standing[upcard] + EQUAL_WITHIN * whole[upcard])
    }

    /// The weights of standing on a dealt hand, which wins outright if it is a Charlie.
    #[inline(always)]
    pub(super) fn stood(&self, hand: HandId) -> Stood {
        let stood = self.standing.stood(hand);
        if self.rule.is_charlie(&HANDS.all[hand]) { stood.as_charlie() } else { *stood }
    }

    /// The fate of taking a card and then playing on, if the hand may draw. The longer hands must
    /// have been decided.
    #[inline(always)]
    pub(super) fn fate_by_hitting(&self, hand: HandId) -> Option<Fate<PerUpcard>> {
        self.rule.may_draw(&HANDS.all[hand]).then(|| self.drawing_fate(hand, true))
    }

    #[inline(always)]
    fn standing_fate(&self, hand: HandId) -> Fate<PerUpcard> {
        let Stood { won, pushed, beaten } = self.stood(hand);
        Fate { won, pushed, beaten, ..Fate::default() }
    }

    /// The fate of taking one card, and then playing on or standing.
    #[inline(always)]
    fn drawing_fate(&self, hand: HandId, plays_on: bool) -> Fate<PerUpcard> {
        let busting = self.standing.busting(hand);
        let mut fate =
            Fate { bust: busting.no_blackjack, bust_under_blackjack: busting.under_blackjack, ..Fate::default() };
        for longer in HANDS.after_any(hand).filter(|&longer| self.standing.order_chance(longer) > 0.0) {
            if let Some(index) = self.space.fate_indices[longer].filter(|_| plays_on) {
                fate.combine(&self.space.fates[usize::from(index)], add_each);
            } else {
                let stood = self.stood(longer);
                add_each(&mut fate.won, &stood.won);
                add_each(&mut fate.pushed, &stood.pushed);
                add_each(&mut fate.beaten, &stood.beaten);
            }
        }
        fate
    }
}
