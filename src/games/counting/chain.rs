//! How often a round starts in each state of a shoe with a cut card. This alone is a model, and not exact.
//!
//! Depths are not equally likely: no round starts after one to three cards, and small cards make long rounds. The exact
//! answer would need every composition of the shoe, 4 × 10¹⁴ of them for six decks. So the depth and the tag sum are
//! taken for a Markov chain. Its step is the exact chance that a round, begun in that state, takes so many cards with
//! such a tag sum, under the strategy with no splits and no index plays.

use std::ops::Range;

use rayon::prelude::*;

use super::Report;
use super::bins::{Bins, DealerDraws, Listing};
use super::plays::PlayList;
use super::shoe::CountedShoe;
use super::states::{States, Sweep};
use super::terms::{BLACKJACK, Player, Polynomial};
use crate::games::blackjack::{Action, Cards, Finish, Game, Policy, RANKS, Rank, Showdown, Stake, Start};

/// No round takes fewer cards. So the starts at so many depths are all known before any of them is followed.
const SHORTEST_ROUND: usize = 4;

/// Rarer bins are left out of the step. They are most of the bins, and together under one round in 10⁸.
const NEGLIGIBLE_BIN: f64 = 1e-13;

/// The threads share the bins in lots of this size. It is fixed, so that sums keep their order.
const BINS_IN_A_LOT: usize = 1500;

/// For each state before `cut`: the chance that a round starts there, given that the shoe passes through it.
/// A state's figure is the same to the bit for any `cut`.
pub(super) fn starts(game: &Game, shoe: &CountedShoe, chances: &States, cut: usize, report: Report) -> States {
    let by_upcard: Vec<Bins> = (0..RANKS).into_par_iter().map(|upcard| cards_used(game, shoe, upcard)).collect();
    let mut bins = Bins::default();
    by_upcard.into_iter().flat_map(|bins| bins.entries).for_each(|(bin, chance)| *bins.value(bin, 0.0) += chance);
    let mut bins: Vec<(Cards, f64)> = bins.entries.into_iter().filter(|&(_, chance)| chance > NEGLIGIBLE_BIN).collect();
    bins.sort_unstable_by_key(|&(bin, _)| bin);
    let with_sweep = |lot| (lot, Sweep::new(shoe, <[_]>::iter(lot).map(|&(bin, _)| bin), cut));
    let lots: Vec<(&[(Cards, f64)], Sweep)> = bins.par_chunks(BINS_IN_A_LOT).map(with_sweep).collect();

    // Until its turn comes, a state holds the chance that a round starts there, given nothing.
    let mut starts = States::zeros(shoe, 0..cut);
    starts.row_mut(0)[0] = 1.0;
    for first in (0..cut).step_by(SHORTEST_ROUND) {
        let depths = first..cut.min(first + SHORTEST_ROUND);
        for depth in depths.clone() {
            let states = starts.row_mut(depth).iter_mut().zip(chances.row(depth));
            states.for_each(|(start, &chance)| *start = if chance > 0.0 { *start / chance } else { 0.0 });
        }
        let follow = |(lot, sweep): &(&[_], Sweep)| next_starts(shoe, lot, sweep, &starts, depths.clone(), cut);
        lots.par_iter().map(follow).collect::<Vec<_>>().iter().for_each(|next| starts.add(next));
        report(depths.len() as f64 / cut as f64);
    }
    starts
}

/// Where the next round starts, after the rounds of some bins that start at `depths`.
fn next_starts(
    shoe: &CountedShoe,
    bins: &[(Cards, f64)],
    sweep: &Sweep,
    starts: &States,
    depths: Range<usize>,
    cut: usize,
) -> States {
    let longest = bins.iter().map(|(bin, _)| bin.size()).max().unwrap_or(0);
    let mut next = States::zeros(shoe, depths.end..cut.min(depths.end + longest));
    sweep.run(shoe, depths.clone(), |index, chances| {
        let (bin, weight) = bins[index];
        let (size, tag_sum) = (bin.size(), shoe.system.tag_sum(bin));
        for depth in depths.start..depths.end.min(cut.saturating_sub(size)) {
            // A state that the round would leave for none at all has a chance of 0.
            let shift = shoe.sums(depth).start + tag_sum - shoe.sums(depth + size).start;
            let skipped = shift.min(0).unsigned_abs() as usize;
            let (Some(chances), Some(after)) =
                (chances.row(depth).get(skipped..), next.row_mut(depth + size).get_mut(shift.max(0) as usize..))
            else {
                continue;
            };
            for ((after, chance), start) in after.iter_mut().zip(chances).zip(&starts.row(depth)[skipped..]) {
                *after += weight * start * chance;
            }
        }
    });
    next
}

/// The chance of each bin of all the cards that a round under this upcard takes.
fn cards_used(game: &Game, shoe: &CountedShoe, upcard: Rank) -> Bins {
    let (player, rules) = (Player { game, plays: &PlayList::default(), upcard }, &game.setup.rules);
    let Policy::Card(card) = &game.setup.policy else { unreachable!("a counter plays by a card") };
    let unsplit = |start: Start| {
        let moves = rules.first_moves(&start.hand, upcard).with(Action::Split, false);
        Start { action: card.action(&start.hand, upcard, rules.double_after_split, moves), ..start }
    };
    let starts: Vec<Start> = player.deals().map(unsplit).collect();
    let mut bins = Bins::default();
    if starts.is_empty() {
        return bins;
    }

    // The dealer shows the hole card, and draws only if the hand's result is still open.
    let (mut open, mut closed) = (Polynomial::default(), Polynomial::default());
    for Start { hand, orders, .. } in starts.iter().filter(|_| rules.peek) {
        closed.add(Cards::of(hand), |ending| orders * f64::from(ending == BLACKJACK));
    }
    for Finish { hand, stake, orders } in player.finishes(Stake::DEALT, &starts) {
        let mut settlements = rules.settlements(&hand, stake, upcard, &game.setup.full_shoe);
        let waits = settlements.any(|(_, settled)| Showdown::matters(|showdown| settled[showdown as usize]));
        let sum = if waits { &mut open } else { &mut closed };
        sum.add(Cards::of(&hand), |ending| orders * f64::from(ending != BLACKJACK || !rules.peek));
    }
    for (listing, terms) in [(Listing::WholeHand, open), (Listing::HoleCard, closed)] {
        DealerDraws::new(shoe, game.setup.soft_17, upcard, listing).add_rounds(&terms, &mut bins);
    }
    bins
}
