//! What each departure from the strategy gains at each count, and from that its index.
//!
//! A departure's payoff is what the round wins with it, less what it wins without. The count that decides is that of
//! the cards seen by then, the round's own among them. So its bins are kept apart by how many cards are showing, and
//! by their tag sum. Each bin then needs, for each count, the chance that the count is below it: a sum over the depths.

use std::collections::BTreeMap;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f64x8};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::bins::{Bins, DealerDraws, Listing};
use super::plays::{IndexPlay, IndexPlays, Play, PlayList};
use super::shoe::{CountedShoe, Depths};
use super::states::{States, Sweep};
use super::terms::{Moment, Player, Polynomial};
use super::{CARDS_SHOWN, Report};
use crate::games::blackjack::{
    ACE, Action, CardRow, Cards, CardsTable, Game, Hand, LANES, LEVEL, LiveHand, RANKS, Rank, Stake, Start,
};

/// A count is looked at if some state of it is this likely. Rarer ones go with the nearest count that is.
const RAREST_STATE: f64 = 1e-8;

/// Those states are looked for up to so many cards into a round.
const MOST_CARDS_SHOWING: usize = 10;

/// A gain per round that is no greater than this may be only rounding.
const DUST: f64 = 1e-15;

/// Bins are summed, and forgotten, once so many have been listed. That bounds the memory for a system of many tags.
const MOST_WEIGHTS_HELD: usize = 4_000_000;

/// The threads share the bins in lots of this size. It is fixed, so that sums keep their order.
const BINS_IN_A_LOT: usize = 500;

/// On which side of its index a play is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// At the index or any higher count.
    AtOrAbove,
    /// At any lower count.
    Below,
}

impl Side {
    /// The counts on this side of an index.
    pub fn of(self, index: i64) -> Range<i64> {
        if self == Self::Below { i64::MIN..index } else { index..i64::MAX }
    }
}

/// The best threshold for a departure.
#[derive(Clone, Copy, Debug)]
pub struct Index {
    /// What the strategy does with two cards of the row. `None` for insurance.
    pub instead_of: Option<Action>,
    /// Where the departure is made.
    pub side: Side,
    /// The threshold.
    pub index: i64,
    /// Its gain per round dealt.
    pub worth: f64,
}

/// A play that the strategy does not make.
#[derive(Clone, Copy)]
struct Departure {
    upcard: Rank,
    /// `None` for insurance.
    row: Option<CardRow>,
    play: Play,
    instead_of: Option<Action>,
}

/// How many of the round's cards the player has seen, and their tag sum.
type Showing = (u8, i32);

/// A departure's payoff in one bin.
struct Weight {
    showing: Showing,
    departure: u16,
    weight: f64,
}

/// Bins in rising order, each with its weights in the order of what is showing.
type WeighedBins = Vec<(Cards, Vec<Weight>)>;

/// What each departure gains per round, over rounds that start at some depths.
struct Gains<'a> {
    shoe: &'a CountedShoe,
    depths: Range<usize>,
    /// Those that are looked at. Each is a threshold, and so is the next, and last one beyond every count.
    counts: Range<i64>,
    /// By the number of cards seen: the least tag sum of each threshold.
    least_sums: Vec<Vec<i32>>,
    /// For each departure: its gain if it is made below each threshold.
    below: Vec<Vec<f64>>,
}

/// Every departure from a game's strategy. Depths weigh equally in what they gain.
struct Departures<'a> {
    game: &'a Game,
    shoe: &'a CountedShoe,
    /// Whether standing and hitting on a hard total are judged on all its hands, or only on two cards.
    with_long_hands: bool,
    /// By upcard, and then in the order of a card's rows.
    all: Vec<Departure>,
}

/// The departures' bins for [`indices`], if they are few enough to keep for other depths of the same game and shoe.
#[derive(Default)]
pub struct KeptBins(Option<WeighedBins>);

/// The index of each departure that pays at some count, by its upcard and play.
pub fn indices(
    game: &Game,
    shoe: &CountedShoe,
    depths: Depths,
    kept: &mut KeptBins,
    report: Report,
) -> FxHashMap<(Rank, Play), Index> {
    let departures = Departures::new(game, shoe, true);
    let Gains { counts, below, .. } = departures.gains(depths.range(), kept, report);
    let best = |(&Departure { upcard, play, instead_of, .. }, below): (&Departure, &Vec<f64>)| {
        let (&total, below) = below.split_last()?;
        let thresholds = below.iter().enumerate().map(|(place, &gain)| (counts.start + place as i64, gain));
        let from_top = thresholds.clone().rev().map(|(index, gain)| (Side::AtOrAbove, index, total - gain));
        // Of thresholds that gain the same, the one that departs at the fewest counts is met first, and stays.
        let (mut best, mut to_beat) = (None, DUST);
        for (side, index, worth) in from_top.chain(thresholds.map(|(index, gain)| (Side::Below, index, gain))) {
            if worth > to_beat {
                (best, to_beat) = (Some(Index { instead_of, side, index, worth }), worth + DUST);
            }
        }
        Some(((upcard, play), best?))
    };
    departures.all.iter().zip(&below).filter_map(best).collect()
}

/// At each count after the deal: each cell's actions in the order of their gains for two cards, and insurance if it gains.
pub fn best_plays(game: &Game, shoe: &CountedShoe, depths: Depths, report: Report) -> IndexPlays {
    let departures = Departures::new(game, shoe, false);
    let Gains { counts, below, .. } = departures.gains(depths.range(), &mut KeptBins::default(), report);
    let departures: Vec<(Departure, Vec<f64>)> = departures.all.into_iter().zip(below).collect();
    let cells = departures.chunk_by(|(one, _), (other, _)| (one.upcard, one.row) == (other.upcard, other.row));
    let mut plays = Vec::new();
    // Pairs go first, so that the row of its total never speaks for one.
    for cell in cells.rev() {
        let (Departure { upcard, row, instead_of, .. }, _) = cell[0];
        for (place, count) in counts.clone().enumerate() {
            let (from, before) = if count == counts.start { (i64::MIN, None) } else { (count, Some(place)) };
            let (end, after) = if count + 1 == counts.end { (i64::MAX, place + 2) } else { (count + 1, place + 1) };
            let gains =
                cell.iter().map(|(one, below)| (below[after] - before.map_or(0.0, |place| below[place]), one.play));
            // Where no deal of the row has this count, longer hands may still come to it. They keep to the strategy.
            let telling = gains.filter(|&(gain, _)| gain > DUST || (gain < -DUST && row.is_some()));
            let mut ranked: Vec<_> =
                telling.chain(row.zip(instead_of).map(|(row, usual)| (0.0, Play::Act(row, usual)))).collect();
            // Those that only rounding tells apart keep their order.
            let all = ranked.clone();
            ranked.sort_by_key(|(own, _)| all.iter().filter(|(other, _)| *other > own + DUST).count());
            // Any hand may stand or hit, so nothing after the better of those is ever reached.
            let reached =
                ranked.split_inclusive(|(_, play)| matches!(play, Play::Act(_, Action::Stand | Action::Hit))).take(1);
            plays.extend(reached.flatten().map(|&(_, play)| IndexPlay { play, upcard, counts: from..end }));
        }
    }
    IndexPlays::new(&plays)
}

impl<'a> Departures<'a> {
    /// Lists every play that the rules allow and the strategy does not make.
    fn new(game: &'a Game, shoe: &'a CountedShoe, with_long_hands: bool) -> Self {
        let mut all = Vec::new();
        for upcard in 0..RANKS {
            let deals: Vec<Start> = Player { game, plays: &PlayList::default(), upcard }.deals().collect();
            all.extend((upcard == ACE).then_some(Departure {
                upcard,
                row: None,
                play: Play::Insure,
                instead_of: None,
            }));
            for row in CardRow::all() {
                let Some(usual) = deals.iter().find(|start| CardRow::of(&start.hand) == row) else { continue };
                let moves = game.setup.rules.first_moves(&usual.hand, upcard).with(usual.action, false);
                let departure = |action| Departure {
                    upcard,
                    row: Some(row),
                    play: Play::Act(row, action),
                    instead_of: Some(usual.action),
                };
                all.extend(Action::ALL.into_iter().filter(|&action| moves.allow(action)).map(departure));
            }
        }
        Self { game, shoe, with_long_hands, all }
    }

    fn gains(&self, depths: Range<usize>, KeptBins(kept): &mut KeptBins, report: Report) -> Gains<'a> {
        let (shoe, counts) = (self.shoe, likely_counts(self.shoe, depths.clone()));
        let at_depth =
            |depth| (counts.start..=counts.end).map(move |count| shoe.least_sum(depth, count)).chain([1 << 30]);
        let least_sums: Vec<Vec<i32>> = (0..=shoe.size()).map(|depth| at_depth(depth).collect()).collect();
        let mut gains =
            Gains { below: vec![vec![0.0; least_sums[0].len()]; self.all.len()], shoe, depths, counts, least_sums };
        let mut upcards = 0..RANKS;
        while !upcards.is_empty() {
            let first = upcards.start;
            let bins =
                kept.take().inspect(|_| upcards.start = RANKS).unwrap_or_else(|| self.next_bins(&mut upcards, report));
            let share = 0.5 * (upcards.start - first) as f64 / RANKS as f64;
            gains.add(&bins, &|done| report(share * done));
            *kept = Some(bins).filter(|_| first == 0 && upcards.is_empty());
        }
        gains
    }

    /// The bins under as many more of the upcards as may be held at once.
    fn next_bins(&self, upcards: &mut Range<Rank>, report: Report) -> WeighedBins {
        let (mut bins, mut held) = (CardsTable::default(), 0);
        while held < MOST_WEIGHTS_HELD
            && let Some(upcard) = upcards.next()
        {
            let player = Player { game: self.game, plays: &PlayList::default(), upcard };
            let dealer = DealerDraws::new(self.shoe, self.game.setup.soft_17, upcard, Listing::ToSettle);
            let hands = reached_hands(&player, self.with_long_hands);
            let own = self.all.par_iter().enumerate().filter(|(_, departure)| departure.upcard == upcard);
            let own = own.map(|(place, one)| (place as u16, self.bins(&player, &dealer, &hands, one.play)));
            for (departure, parts) in own.collect::<Vec<_>>() {
                held += parts.len();
                for (showing, bin, weight) in parts {
                    bins.value(bin, Vec::new()).push(Weight { showing, departure, weight });
                }
            }
            report(0.5 / RANKS as f64);
        }
        bins.entries.sort_unstable_by_key(|(bin, _)| *bin);
        bins.entries.par_iter_mut().for_each(|(_, weights)| weights.sort_by_key(|weight| weight.showing));
        bins.entries
    }

    /// What a play gains over the strategy, by what is showing and by bin.
    fn bins(&self, player: &Player, dealer: &DealerDraws, hands: &[Start], play: Play) -> Vec<(Showing, Cards, f64)> {
        let mut by_showing = BTreeMap::<Showing, Polynomial>::new();
        for &start in hands.iter().filter(|start| self.is_weighed(start, play)) {
            let cards = Cards::of(&start.hand);
            let showing = (start.hand.size + 1, self.shoe.system.tag_sum(cards.and(Cards::card(player.upcard))));
            let gain = by_showing.entry(showing).or_default();
            match play {
                Play::Insure => gain.add_insurance(cards, start.orders, Moment::Net),
                Play::Act(_, action) => {
                    player.play_out(Start { action, ..start }).add_to(gain, Moment::Net, 1.0);
                    player.play_out(start).add_to(gain, Moment::Net, -1.0);
                }
            }
        }
        let binned = |(showing, gain): (Showing, Polynomial)| {
            let mut bins = Bins::default();
            dealer.add_rounds(&gain, &mut bins);
            bins.entries.into_iter().map(move |(bin, weight)| (showing, bin, weight))
        };
        by_showing.into_iter().flat_map(binned).collect()
    }

    /// A play is judged on the two-card hands of its row. Standing and hitting on a hard total may also be judged on the
    /// longer hands of that total, and on its pair if that is not split.
    fn is_weighed(&self, Start { hand, action: usual, .. }: &Start, play: Play) -> bool {
        match play {
            Play::Insure => hand.size == 2,
            Play::Act(row @ CardRow::Hard(_), action @ (Action::Stand | Action::Hit)) if self.with_long_hands => {
                let is_open = self.game.setup.rules.moves(hand.count(), Stake::DEALT).allow(action);
                CardRow::of_total(hand) == row && is_open && ![action, Action::Split].contains(usual)
            }
            Play::Act(row, _) => hand.size == 2 && CardRow::of(hand) == row,
        }
    }
}

impl Gains<'_> {
    fn add(&mut self, bins: &WeighedBins, report: Report) {
        let (shoe, depths, width) = (self.shoe, &self.depths, self.least_sums[0].len());
        let sum_lot = |lot: &[(Cards, Vec<Weight>)]| {
            let (mut sums, mut below) = (vec![0.0; self.below.len() * width], ChancesBelow::new(self));
            Sweep::new(shoe, lot.iter().map(|(bin, _)| *bin), depths.end).run(shoe, depths.clone(), |bin, chances| {
                below.start_bin(chances);
                for alike in lot[bin].1.chunk_by(|one, other| one.showing == other.showing) {
                    let chances = below.when(alike[0].showing);
                    for Weight { departure, weight, .. } in alike {
                        let sums = &mut sums[usize::from(*departure) * width..][..width];
                        sums.iter_mut().zip(chances).for_each(|(sum, chance)| *sum += weight * chance);
                    }
                }
            });
            report(lot.len() as f64 / bins.len() as f64);
            sums
        };
        for sums in bins.par_chunks(BINS_IN_A_LOT).map(sum_lot).collect::<Vec<_>>() {
            for (below, sums) in self.below.iter_mut().zip(sums.chunks(width)) {
                below.iter_mut().zip(sums).for_each(|(gain, sum)| *gain += sum / depths.len() as f64);
            }
        }
    }
}

/// From the least to the greatest count at which a decision is at all likely.
fn likely_counts(shoe: &CountedShoe, starts: Range<usize>) -> Range<i64> {
    let depths = starts.start + CARDS_SHOWN..(starts.end + MOST_CARDS_SHOWING).min(shoe.size());
    let chances = States::chances(shoe, Cards::NONE, depths.end);
    let counts = depths.flat_map(|depth| {
        let states = shoe.sums(depth).zip(chances.row(depth)).filter(|(_, chance)| **chance >= RAREST_STATE);
        states.map(move |(tag_sum, _)| shoe.count(depth, tag_sum))
    });
    let (least, greatest) =
        counts.fold((i64::MAX, i64::MIN), |(least, most), count| (count.min(least), count.max(most)));
    least..greatest + 1
}

/// Each unsplit hand that the strategy comes to, with what it does there.
fn reached_hands(player: &Player, with_long_hands: bool) -> Vec<Start> {
    let mut reached = CardsTable::default();
    for start in player.deals() {
        reached.place(Cards::of(&start.hand), start);
    }
    // A hand comes after all the hands that it can be drawn from.
    for hand in LiveHand::all().filter(|_| with_long_hands) {
        let Some(&Start { orders, action: Action::Hit, .. }) = reached.get(Cards::of(&hand)) else { continue };
        let can_be_dealt = |hand: &LiveHand| player.game.setup.shoe.holds(&Hand::with(**hand, player.upcard));
        for hand in (0..RANKS).filter_map(|rank| hand.with(rank)).filter(can_be_dealt) {
            let start = Start { hand, orders: 0.0, action: player.action(hand, Stake::DEALT) };
            reached.value(Cards::of(&hand), start).orders += orders;
        }
    }
    reached.entries.into_iter().map(|(_, start)| start).collect()
}

/// For one bin at a time: the chance that the count is below each threshold, summed over the depths.
struct ChancesBelow<'a> {
    gains: &'a Gains<'a>,
    /// By depth: the chance of a tag sum below each. The row goes on for [`LANES`] places at both ends.
    running: Vec<Vec<f64>>,
    /// By threshold, for [`LANES`] tag sums of the cards showing at once: `highest`, and those below it.
    lanes: Vec<[f64; LANES]>,
    highest: Option<Showing>,
    chances: Vec<f64>,
}

impl<'a> ChancesBelow<'a> {
    fn new(gains: &'a Gains) -> Self {
        let row = |depth| vec![0.0; gains.shoe.sums(depth).len() + 2 * LANES];
        let (running, width) = (gains.depths.clone().map(row).collect(), gains.least_sums[0].len());
        Self { gains, running, lanes: vec![[0.0; LANES]; width], highest: None, chances: vec![0.0; width] }
    }

    fn start_bin(&mut self, chances: &States) {
        self.highest = None;
        for (depth, running) in self.gains.depths.clone().zip(&mut self.running) {
            let (mut sum, chances) = (0.0, chances.row(depth));
            let (within, beyond) = running[LANES..].split_at_mut(chances.len());
            for (below, chance) in within.iter_mut().zip(chances) {
                (*below, sum) = (sum, sum + chance);
            }
            beyond.fill(sum);
        }
    }

    /// The chances when these cards are showing. Calls must come in rising order of them.
    fn when(&mut self, (size, tag_sum): Showing) -> &[f64] {
        let highest = match self.highest {
            Some((known_size, highest)) if known_size == size && tag_sum <= highest => highest,
            _ => self.sum_lanes(size, tag_sum + LANES as i32 - 1),
        };
        let lane = (highest - tag_sum) as usize;
        self.chances.iter_mut().zip(&self.lanes).for_each(|(chance, lanes)| *chance = lanes[lane]);
        &self.chances
    }

    /// The lower the tags that are showing, the higher the sum of the others may be. So the lanes are neighbours in a row.
    fn sum_lanes(&mut self, size: u8, highest: i32) -> i32 {
        let Gains { shoe, depths, least_sums, .. } = self.gains;
        self.highest = Some((size, highest));
        self.lanes.fill([0.0; LANES]);
        dispatch!(*LEVEL, simd => {
            for (depth, running) in depths.clone().zip(&self.running) {
                let Some(least_sums) = least_sums.get(depth + usize::from(size)) else { break };
                let (offset, last) = (LANES as i32 - highest - shoe.sums(depth).start, (running.len() - LANES) as i32);
                for (lanes, least_sum) in self.lanes.iter_mut().zip(least_sums) {
                    let below = &running[(least_sum + offset).max(0).min(last) as usize..][..LANES];
                    (f64x8::from_slice(simd, lanes) + f64x8::from_slice(simd, below)).store_array(lanes);
                }
            }
        });
        highest
    }
}
