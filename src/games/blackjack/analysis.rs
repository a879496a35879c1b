//! Values every player hand in one shoe, unsplit and after splits, under all upcards at once.
//!
//! Chances are carried jointly with "the dealer has no blackjack". They stay linear that way, and
//! serve with a peek and without: a blackjack costs hitting and standing the same.

use super::cards::two_card_place;
use super::hands::HANDS;
use super::rules::EQUAL_WITHIN;
use super::split::{MOST_DEPTH, depth_for};
use super::{ACE, BLACKJACK, BUST, Dealer, Endings, LANES, RANKS, Rank, Shoe, Soft17, TEN, two_card_hands};

pub type ByUpcard = [f64; RANKS];

/// One bit for each upcard.
type Upcards = u16;
const ALL_UPCARDS: Upcards = (1 << RANKS) - 1;

/// How a hand ends, jointly with no dealer blackjack.
#[derive(Clone, Copy, Default)]
pub struct Fate {
    pub won: ByUpcard,
    pub pushed: ByUpcard,
    /// Busts included.
    pub lost: ByUpcard,
    pub bust: ByUpcard,
    /// The chance of a bust whatever the dealer holds.
    pub bust_anyway: ByUpcard,
}

impl Fate {
    #[inline(always)]
    fn parts_mut(&mut self) -> [&mut ByUpcard; 5] {
        [&mut self.won, &mut self.pushed, &mut self.lost, &mut self.bust, &mut self.bust_anyway]
    }

    #[inline(always)]
    fn parts(&self) -> [&ByUpcard; 5] {
        [&self.won, &self.pushed, &self.lost, &self.bust, &self.bust_anyway]
    }

    #[inline(always)]
    fn add(&mut self, weights: &ByUpcard, other: &Self) {
        for (own, other) in self.parts_mut().into_iter().zip(other.parts()) {
            for upcard in 0..RANKS {
                own[upcard] += weights[upcard] * other[upcard];
            }
        }
    }

    /// This fate under `upcards`, and `other` under the rest.
    #[inline(always)]
    fn or(mut self, upcards: Upcards, other: &Self) -> Self {
        for (own, other) in self.parts_mut().into_iter().zip(other.parts()) {
            for upcard in 0..RANKS {
                own[upcard] = if upcards >> upcard & 1 == 1 { own[upcard] } else { other[upcard] };
            }
        }
        self
    }

    /// Per bet, jointly with no dealer blackjack.
    #[inline(always)]
    pub fn gain(&self, upcard: Rank) -> f64 {
        self.won[upcard] - self.lost[upcard]
    }
}

/// A two-card hand's fates if it stands, hits and doubles.
pub type Fates = [Fate; 3];

/// The work that all the rule sets with one shoe and soft-17 rule share.
pub struct Analysis {
    pub(super) shoe: Shoe,
    soft_17: Soft17,
    /// For each hand, the upcards against which hitting beats standing.
    hits: Vec<Upcards>,
    unsplit: Vec<Fates>,
    /// By pair, then by how many further pair cards are out, then by second card.
    split: Vec<Fates>,
    depth: usize,
}

impl Analysis {
    /// Whether it holds all that such a game needs.
    pub fn serves(&self, shoe: Shoe, soft_17: Soft17, split_hands: usize) -> bool {
        self.shoe == shoe && self.soft_17 == soft_17 && self.depth >= depth_for(split_hands)
    }

    /// Whether a hand that may only hit or stand takes a card.
    pub fn hits(&self, cards: impl IntoIterator<Item = Rank>, upcard: Rank) -> bool {
        HANDS.of(cards).is_some_and(|hand| self.hits[hand] >> upcard & 1 == 1)
    }

    #[inline]
    pub(super) fn unsplit(&self, first: Rank, second: Rank) -> &Fates {
        &self.unsplit[two_card_place(first, second)]
    }

    /// One hand of a split pair, with the other pair card and `further` more out of the shoe.
    #[inline]
    pub(super) fn split(&self, pair: Rank, further: usize, second: Rank) -> &Fates {
        &self.split[(pair * self.depth + further) * RANKS + second]
    }
}

/// The dealer's endings for each shoe that a pass asks for, each worked out once.
#[derive(Default)]
struct DealerCache {
    dealer: Dealer,
    /// Eight shoes to an entry. Entries outlive their shoes, to save allocating them again.
    endings: Vec<Endings>,
    shoes: Vec<Shoe>,
    worked_out: usize,
    /// By hand and the pair cards out beyond it: the shoe's place plus 1, or 0.
    places: Vec<[u32; MOST_DEPTH + 1]>,
}

impl DealerCache {
    /// The place of the shoe less `hand` and `extra` cards of rank `pair`.
    #[inline]
    fn request(&mut self, shoe: Shoe, mut hand: usize, pair: Rank, mut extra: usize) -> usize {
        // The same cards have one name: as many of them as fit go into the hand.
        while let Some(longer) = HANDS.after(hand, pair).filter(|_| extra > 0) {
            (hand, extra) = (longer, extra - 1);
        }
        let place = if shoe.is_infinite() { &mut self.places[0][0] } else { &mut self.places[hand][extra] };
        if *place == 0 {
            self.shoes.push(shoe);
            *place = self.shoes.len() as u32;
        }
        *place as usize - 1
    }

    fn work_out(&mut self, soft_17: Soft17) {
        let entries = self.shoes.len().div_ceil(LANES);
        self.endings.resize_with(entries.max(self.endings.len()), Endings::default);
        if self.worked_out < self.shoes.len() {
            for (shoes, endings) in self.shoes.chunks(LANES).zip(&mut self.endings).skip(self.worked_out / LANES) {
                self.dealer.endings(soft_17, shoes, endings);
            }
        }
        self.worked_out = self.shoes.len();
    }

    /// Keeps only the first shoes.
    fn truncate(&mut self, kept: usize) {
        self.shoes.truncate(kept);
        self.worked_out = kept;
        self.places.resize(HANDS.all.len(), [0; _]);
        self.places
            .as_flattened_mut()
            .iter_mut()
            .for_each(|place| *place = if *place as usize > kept { 0 } else { *place });
    }

    #[inline(always)]
    fn stand(&self, place: usize, total: u8) -> Fate {
        let (endings, lane) = (&self.endings[place / LANES], place % LANES);
        let mut fate =
            Fate { won: std::array::from_fn(|upcard| endings.chance(lane, upcard, BUST)), ..Fate::default() };
        for ending in 0..BLACKJACK {
            let part = match total.cmp(&(17 + ending as u8)) {
                std::cmp::Ordering::Greater => &mut fate.won,
                std::cmp::Ordering::Equal => &mut fate.pushed,
                std::cmp::Ordering::Less => &mut fate.lost,
            };
            part.iter_mut().enumerate().for_each(|(upcard, chance)| *chance += endings.chance(lane, upcard, ending));
        }
        fate
    }
}

/// The working space for analyses, worth keeping from one shoe to the next.
#[derive(Default)]
pub struct Analyst {
    dealer: DealerCache,
    /// By hand: the place of its shoe, and its fate when it hits or stands as it should.
    places: Vec<usize>,
    fates: Vec<Fate>,
}

impl Analyst {
    /// Needs a shoe of 17 + 30 × `split_hands` points, so that no round runs out of cards.
    pub fn analyse(&mut self, shoe: Shoe, soft_17: Soft17, split_hands: usize) -> Analysis {
        let depth = depth_for(split_hands);
        let hits = HANDS.all.iter().map(|hand| if hand.total() < 21 { ALL_UPCARDS } else { 0 }).collect();
        let mut analysis = Analysis {
            shoe,
            soft_17,
            hits,
            unsplit: Vec::new(),
            split: Vec::with_capacity(RANKS * depth * RANKS),
            depth,
        };
        self.places.resize(HANDS.all.len(), 0);
        self.fates.resize(HANDS.all.len(), Fate::default());

        self.dealer.truncate(0);
        analysis.unsplit = self.pass(&mut analysis, two_card_hands(), TEN, 0);
        let unsplit_shoes = self.dealer.shoes.len();
        for pair in 0..RANKS {
            for extra in 1..=depth {
                let fates = self.pass(&mut analysis, (0..RANKS).map(|second| (pair, second)), pair, extra);
                analysis.split.extend(fates);
            }
            self.dealer.truncate(unsplit_shoes);
        }
        analysis
    }

    /// The fates of two-card hands with `extra` cards of rank `pair` out of the shoe. The pass with
    /// none out decides when to hit, and split hands follow it.
    fn pass(
        &mut self,
        analysis: &mut Analysis,
        starts: impl Iterator<Item = (Rank, Rank)>,
        pair: Rank,
        extra: usize,
    ) -> Vec<Fates> {
        let Some(shoe) = analysis.shoe.without(pair, extra as u16) else {
            return starts.map(|_| Fates::default()).collect();
        };
        let can_be_dealt = |(first, second)| shoe.without(first, 1).and_then(|shoe| shoe.without(second, 1)).is_some();
        let starts: Vec<Option<usize>> =
            starts.map(|cards| HANDS.of([cards.0, cards.1]).filter(|_| can_be_dealt(cards))).collect();

        let reached = self.reach(&analysis.hits, shoe, &starts, pair, extra);
        self.dealer.work_out(analysis.soft_17);
        for &(hand, draws_under) in reached.iter().rev().filter(|(hand, _)| HANDS.all[*hand].size > 2 || extra == 0) {
            let stand = self.stand(hand);
            if draws_under == 0 {
                self.fates[hand] = stand;
                continue;
            }
            let left = shoe.less(&HANDS.all[hand]);
            let hit = draw(hand, left, |longer| self.fates[longer]);
            if extra == 0 {
                let is_better = |upcard: &Rank| {
                    hit.gain(*upcard) > stand.gain(*upcard) + EQUAL_WITHIN * left.blackjack_chances(*upcard).1
                };
                analysis.hits[hand] = (0..RANKS).filter(is_better).fold(0, |upcards, upcard| upcards | 1 << upcard);
            }
            self.fates[hand] = hit.or(analysis.hits[hand], &stand);
        }

        let fates = |hand: usize| match &HANDS.all[hand] {
            cards if cards.total() == 21 => [self.stand(hand), Fate::default(), Fate::default()],
            cards => [
                self.stand(hand),
                draw(hand, shoe.less(cards), |longer| self.fates[longer]),
                draw(hand, shoe.less(cards), |longer| self.stand(longer)),
            ],
        };
        starts.into_iter().map(|start| start.map(fates).unwrap_or_default()).collect()
    }

    /// The hands that play can reach, shortest first, each with the upcards under which it draws.
    fn reach(
        &mut self,
        hits: &[Upcards],
        shoe: Shoe,
        starts: &[Option<usize>],
        pair: Rank,
        extra: usize,
    ) -> Vec<(usize, Upcards)> {
        let mut reached_under = vec![0; HANDS.all.len()];
        starts.iter().flatten().for_each(|&hand| reached_under[hand] = ALL_UPCARDS);
        let mut reached = Vec::new();
        for (hand, cards) in HANDS.all.iter().enumerate() {
            if reached_under[hand] == 0 {
                continue;
            }
            let left = shoe.less(cards);
            self.places[hand] = self.dealer.request(left, hand, pair, extra);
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
    fn stand(&self, hand: usize) -> Fate {
        self.dealer.stand(self.places[hand], HANDS.all[hand].total())
    }
}

/// The fate of a hand under 21 that takes one card from `left`, which still holds the upcard.
#[inline(always)]
fn draw(hand: usize, left: Shoe, fate_of: impl Fn(usize) -> Fate) -> Fate {
    let step = f64::from(left.step);
    let (mut fate, mut busting) = (Fate::default(), [0.0; RANKS]);
    let mut busting_tens = 0.0;
    for rank in (0..RANKS).filter(|&rank| left.counts[rank] > 0) {
        let count = f64::from(left.counts[rank]);
        let cards: ByUpcard = std::array::from_fn(|upcard| count - if upcard == rank { step } else { 0.0 });
        match HANDS.after(hand, rank) {
            Some(longer) => fate.add(&cards, &fate_of(longer)),
            None => {
                busting.iter_mut().zip(cards).for_each(|(busting, cards)| *busting += cards);
                busting_tens = if rank == TEN { count } else { busting_tens };
            }
        }
    }

    // A busting ten cannot be the hole card as well. An ace never busts a hand under 21.
    let holes = f64::from(left.size()) - 2.0 * step;
    let mut busting_clear = busting;
    busting_clear[ACE] = (busting[ACE] * (holes - f64::from(left.counts[TEN])) + busting_tens * step) / holes;
    busting_clear[TEN] = busting[TEN] * (holes - f64::from(left.counts[ACE])) / holes;
    let bust = Fate { lost: busting_clear, bust: busting_clear, bust_anyway: busting, ..Fate::default() };
    fate.add(&[1.0; RANKS], &bust);

    let scale = 1.0 / (holes + step);
    fate.parts_mut().into_iter().flatten().for_each(|chance| *chance *= scale);
    fate
}
