//! Values every player hand in one shoe, unsplit and after splits, under five upcards at a time.

use super::cards::two_card_place;
use super::dealer_cache::DealerCache;
use super::fate::{ALL_UPCARDS, Fate, Fates, Upcards};
use super::hands::HANDS;
use super::rules::EQUAL_WITHIN;
use super::split::depth_for;
use super::{Action, HALF, Half, RANKS, Rank, Shoe, Soft17, TEN, two_card_hands};

/// A two-card hand's fates if it stands, hits and doubles.
type ByAction = [Fates; 3];

struct HalfAnalysis {
    /// For each hand, the upcards against which hitting beats standing.
    hits: Vec<Upcards>,
    unsplit: Vec<ByAction>,
    /// By pair, then by how many further pair cards are out, then by second card.
    split: Vec<ByAction>,
}

/// The work that all the rule sets with one shoe and soft-17 rule share.
pub struct Analysis {
    pub(super) shoe: Shoe,
    soft_17: Soft17,
    depth: usize,
    halves: [HalfAnalysis; 2],
}

impl Analysis {
    /// Whether it holds all that such a game needs.
    pub fn serves(&self, shoe: Shoe, soft_17: Soft17, split_hands: usize) -> bool {
        self.shoe == shoe && self.soft_17 == soft_17 && self.depth >= depth_for(split_hands)
    }

    /// Whether a hand that may only hit or stand takes a card.
    pub fn hits(&self, cards: impl IntoIterator<Item = Rank>, upcard: Rank) -> bool {
        HANDS.of(cards).is_some_and(|hand| self.halves[upcard / HALF].hits[hand] >> (upcard % HALF) & 1 == 1)
    }

    #[inline]
    pub(super) fn unsplit(&self, upcard: Rank, first: Rank, second: Rank, action: Action) -> Fate<f64> {
        self.halves[upcard / HALF].unsplit[two_card_place(first, second)][action as usize].at(upcard % HALF)
    }

    /// One hand of a split pair, with the other pair card and `further` more out of the shoe.
    #[inline]
    pub(super) fn split(&self, upcard: Rank, pair: Rank, further: usize, second: Rank, action: Action) -> Fate<f64> {
        let place = (pair * self.depth + further) * RANKS + second;
        self.halves[upcard / HALF].split[place][action as usize].at(upcard % HALF)
    }
}

/// One walk over the hands, with `extra` cards of rank `pair` out of the shoe. The pass with none
/// out decides when to hit, and split hands follow it.
#[derive(Clone, Copy)]
struct Pass {
    whole_shoe: Shoe,
    soft_17: Soft17,
    half: Half,
    pair: Rank,
    extra: usize,
}

/// The working space for analyses, worth keeping from one shoe to the next.
#[derive(Default)]
pub struct Analyst {
    dealer: DealerCache,
    /// By hand: the place of its shoe, and its fates when it hits or stands as it should.
    places: Vec<usize>,
    fates: Vec<Fates>,
}

impl Analyst {
    /// Needs a shoe of 17 + 30 × `split_hands` points, so that no round runs out of cards.
    pub fn analyse(&mut self, shoe: Shoe, soft_17: Soft17, split_hands: usize) -> Analysis {
        let depth = depth_for(split_hands);
        self.places.resize(HANDS.all.len(), 0);
        self.fates.resize(HANDS.all.len(), Fates::default());
        let unsplit = |half| Pass { whole_shoe: shoe, soft_17, half, pair: TEN, extra: 0 };
        Analysis { shoe, soft_17, depth, halves: Half::BOTH.map(|half| self.analyse_half(unsplit(half), depth)) }
    }

    fn analyse_half(&mut self, first_pass: Pass, depth: usize) -> HalfAnalysis {
        let mut hits: Vec<_> = HANDS.all.iter().map(|hand| if hand.total() < 21 { ALL_UPCARDS } else { 0 }).collect();
        self.dealer.truncate(0);
        let unsplit = self.walk(first_pass, &mut hits, two_card_hands());
        let (unsplit_shoes, mut split) = (self.dealer.worked_out(), Vec::with_capacity(RANKS * depth * RANKS));
        for pair in 0..RANKS {
            for extra in 1..=depth {
                let starts = (0..RANKS).map(|second| (pair, second));
                split.extend(self.walk(Pass { pair, extra, ..first_pass }, &mut hits, starts));
            }
            self.dealer.truncate(unsplit_shoes);
        }
        HalfAnalysis { hits, unsplit, split }
    }

    /// The fates of the two-card hands in `starts`.
    fn walk(&mut self, pass: Pass, hits: &mut [Upcards], starts: impl Iterator<Item = (Rank, Rank)>) -> Vec<ByAction> {
        let Pass { half, extra, .. } = pass;
        let Some(shoe) = pass.whole_shoe.without(pass.pair, extra as u16) else {
            return starts.map(|_| ByAction::default()).collect();
        };
        let can_be_dealt = |(first, second)| shoe.without(first, 1).and_then(|shoe| shoe.without(second, 1)).is_some();
        let starts: Vec<Option<usize>> =
            starts.map(|cards| HANDS.of([cards.0, cards.1]).filter(|_| can_be_dealt(cards))).collect();

        let reached = self.reach(pass, hits, shoe, &starts);
        self.dealer.work_out(pass.soft_17, half);
        for &(hand, draws_under) in reached.iter().rev().filter(|(hand, _)| HANDS.all[*hand].size > 2 || extra == 0) {
            let stand = self.standing(hand);
            if draws_under == 0 {
                self.fates[hand] = stand;
                continue;
            }
            let left = shoe.less(&HANDS.all[hand]);
            let hit = Fates::drawing(hand, left, half, |longer| self.fates[longer]);
            if extra == 0 {
                let is_better = |&place: &usize| {
                    let (_, clear) = left.blackjack_chances(half.upcard(place));
                    hit.at(place).gain() > stand.at(place).gain() + EQUAL_WITHIN * clear
                };
                hits[hand] = (0..HALF).filter(is_better).map(|place| 1 << place).sum();
            }
            self.fates[hand] = hit.or(hits[hand], &stand);
        }

        let by_action = |hand: usize| match &HANDS.all[hand] {
            cards if cards.total() == 21 => [self.standing(hand), Fates::default(), Fates::default()],
            cards => [
                self.standing(hand),
                Fates::drawing(hand, shoe.less(cards), half, |longer| self.fates[longer]),
                Fates::drawing(hand, shoe.less(cards), half, |longer| self.standing(longer)),
            ],
        };
        starts.into_iter().map(|start| start.map(by_action).unwrap_or_default()).collect()
    }

    /// The hands that play can reach, shortest first, each with the upcards under which it draws.
    fn reach(&mut self, pass: Pass, hits: &[Upcards], shoe: Shoe, starts: &[Option<usize>]) -> Vec<(usize, Upcards)> {
        let mut reached_under = vec![0; HANDS.all.len()];
        starts.iter().flatten().for_each(|&hand| reached_under[hand] = ALL_UPCARDS);
        let mut reached = Vec::new();
        for (hand, cards) in HANDS.all.iter().enumerate() {
            if reached_under[hand] == 0 {
                continue;
            }
            let left = shoe.less(cards);
            self.places[hand] = self.dealer.request(left, hand, pass.pair, pass.extra);
            let draws_under =
                if cards.size == 2 && cards.total() < 21 { ALL_UPCARDS } else { reached_under[hand] & hits[hand] };
            reached.push((hand, draws_under));
            for rank in (0..RANKS).filter(|&rank| draws_under != 0 && left.counts[rank] > 0) {
                if let Some(longer) = HANDS.after(hand, rank) {
                    reached_under[longer] |= draws_under;
                }
            }
        }
        reached
    }

    #[inline(always)]
    fn standing(&self, hand: usize) -> Fates {
        self.dealer.standing(self.places[hand], HANDS.all[hand].total())
    }
}
