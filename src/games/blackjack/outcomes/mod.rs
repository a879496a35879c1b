//! The chance of each net win at blackjack: in one round, and over a session of many.
//!
//! Split hands share the dealer and the shoe, so their results are not independent. But with a fixed policy the order
//! of the draws does not matter. So each hand, and the dealer, is written as a polynomial whose terms are the cards that
//! it draws, and a round is their product. With `x` for a net of 1, a split ace that gets a 9 against a dealer who
//! adds a ten to an 8 is the term `[9]·x × [10] = [9, 10]·x`. The chance of a term is that of drawing its cards.

mod amounts;
mod hands;
mod joint;
mod polynomial;
mod session;
mod split;

use num_rational::BigRational;
use num_traits::ToPrimitive;
use rayon::prelude::*;

use super::{
    Action, Cards, Dealer, DealerEnding, Game, Hand, LiveHand, RANKS, Rank, SplitProduct, Stake, Start, Urn,
    two_card_hands,
};
use amounts::{Amounts, Nets, add_scaled};
pub(crate) use amounts::{MOST_NETS_OF_TWO_HANDS, net_range, round_nets};
use hands::{ByEnding, DealerDraws, Finishes, Showing, play_out};
pub(crate) use session::{FinalNet, Session};
use split::SplitPair;

/// The sums subtract, which leaves dust where the truth is 0. So less than this counts as 0.
const DUST: f64 = 1e-14;

/// Each amount that a round can win with its chance, in no order.
#[derive(Clone, Debug)]
pub(crate) struct Outcomes(Vec<(BigRational, f64)>);

/// How much is wanted of the rounds in which a pair is split.
#[derive(Clone, Copy, PartialEq, Eq)]
enum SplitDetail {
    EveryChance,
    FirstTwoMoments,
}

impl Outcomes {
    /// Works on every thread of the current pool, and tells `progress` each share that it finishes.
    pub(crate) fn new(game: &Game, progress: &(dyn Fn(f64) + Sync)) -> Self {
        let Self(mut chances) = Self::weigh(game, SplitDetail::EveryChance, progress);
        chances.retain(|(_, chance)| *chance >= DUST);
        chances.iter_mut().for_each(|(_, chance)| *chance = chance.min(1.0));
        Self(chances)
    }

    /// Each net, to the nearest double, with its chance.
    pub(crate) fn chances(&self) -> impl Iterator<Item = (f64, f64)> {
        self.0.iter().map(|(net, chance)| (net.to_f64().expect("a net is a number"), *chance))
    }

    /// The mean and the variance of the net.
    fn moments(&self) -> (f64, f64) {
        let (mut mean, mut mean_square) = (0.0, 0.0);
        for (net, chance) in self.chances() {
            mean += chance * net;
            mean_square += chance * net * net;
        }
        // A root would make much of the dust on a round that can end in only one way.
        let variance = mean_square - mean * mean;
        (mean, if variance < 10.0 * DUST { 0.0 } else { variance })
    }

    fn weigh(game: &Game, detail: SplitDetail, progress: &(dyn Fn(f64) + Sync)) -> Self {
        let rules = &game.setup.rules;
        let amounts = Amounts::new(rules, detail == SplitDetail::EveryChance && rules.split_hands > 2);
        let upcards: Vec<_> = (0..RANKS).into_par_iter().filter_map(|upcard| UnderUpcard::new(game, upcard)).collect();
        let mut tasks: Vec<_> = upcards.iter().flat_map(|upcard| upcard.tasks(&amounts, detail)).collect();
        // With the longest first, no thread is left to finish a long task alone.
        tasks.sort_by(|first, second| second.0.total_cmp(&first.0));
        let all_effort: f64 = tasks.iter().map(|(effort, _)| effort).sum();
        let run = |kernel: &mut Dealer, (place, (effort, work)): (usize, Task)| {
            kernel.limit_to(&game.setup.shoe);
            let weights = work(kernel);
            progress(effort / all_effort);
            (place, weights)
        };
        let mut results: Vec<_> = tasks.into_iter().enumerate().par_bridge().map_init(Dealer::default, run).collect();

        // The sum's last bits must not depend on which thread finished first.
        results.sort_by_key(|(place, _)| *place);
        let mut total = stopped_by_peek(game, &amounts);
        results.iter().for_each(|(_, weights)| add_scaled(&mut total, weights, 1.0));
        Self(amounts.all.into_iter().zip(total).collect())
    }
}

/// The standard deviation of a round's net win, for much less work than its [`Outcomes`].
pub(crate) fn std_dev(game: &Game, progress: &(dyn Fn(f64) + Sync)) -> f64 {
    Outcomes::weigh(game, SplitDetail::FirstTwoMoments, progress).moments().1.sqrt()
}

/// The rounds in which a peek finds a blackjack.
fn stopped_by_peek(game: &Game, amounts: &Amounts) -> Nets {
    let (rules, mut nets) = (&game.setup.rules, amounts.zeros());
    for (upcard, (first, second)) in (0..RANKS).flat_map(|upcard| two_card_hands().map(move |cards| (upcard, cards))) {
        let Some(deal) = game.deal(upcard, first, second).filter(|_| rules.peek) else { continue };
        let hand = Hand::of([first, second]);
        let (blackjack, _) = game.setup.shoe.less(&hand).blackjack_chances(upcard);
        let stake = rules.after(hand.count(), Stake::DEALT, rules.stopped_by_peek(deal.played));
        let showing = Showing::new(game, &hand, stake, upcard);
        showing.add_to(&mut nets, amounts, DealerEnding::Blackjack, deal.chance * blackjack);
    }
    nets
}

/// A part of the rounds that are played out, for one thread, after a rough measure of its work. That orders the tasks,
/// and moves the progress bar.
type Task<'a> = (f64, Box<dyn Fn(&mut Dealer) -> Nets + Send + 'a>);

/// All the hands that are played against one upcard.
struct UnderUpcard {
    chance: f64,
    /// The shoe less the upcard.
    urn: Urn,
    dealer: DealerDraws,
    unsplit: Finishes,
    splits: Vec<SplitPair>,
}

impl UnderUpcard {
    /// `None` if the shoe has no such card.
    fn new(game: &Game, upcard: Rank) -> Option<Self> {
        let shoe = game.setup.shoe;
        let unseen = shoe.without(upcard, 1)?;
        let start = |(first, second)| {
            let action = game.deal(upcard, first, second)?.played;
            let orders = if first == second { 1.0 } else { 2.0 };
            (action != Action::Split).then_some(Start { hand: LiveHand::of_two(first, second), orders, action })
        };
        let split = |pair: Rank| {
            let deal = game.deal(upcard, pair, pair).filter(|deal| deal.played == Action::Split)?;
            Some(SplitPair::new(game, upcard, pair, deal.chance, unseen.without(pair, 1)?))
        };
        Some(Self {
            chance: shoe.chance(upcard),
            urn: Urn::new(&unseen),
            dealer: DealerDraws::new(game, upcard),
            unsplit: play_out(game, &unseen, upcard, Stake::DEALT, Cards::NONE, two_card_hands().filter_map(start)),
            splits: (0..RANKS).filter_map(split).collect(),
        })
    }

    fn tasks<'a>(&'a self, amounts: &'a Amounts, detail: SplitDetail) -> Vec<Task<'a>> {
        let (dealer, draws) = (&self.dealer, self.dealer.draws.len() as f64);
        let effort = self.unsplit.values().map(Vec::len).sum::<usize>() as f64 * (draws + 100.0) / 100.0;
        let mut tasks: Vec<Task> = vec![(effort, Box::new(|kernel| self.unsplit_chances(amounts, kernel)))];
        for split in &self.splits {
            let (products, terms) = (SplitProduct::all(split.most_hands), split.terms());
            let (in_pairs, others) =
                products.split_at(if detail == SplitDetail::EveryChance { 1 } else { products.len() });
            let up_to_two = move |kernel: &mut Dealer| split.up_to_two_changes(in_pairs, amounts, dealer, kernel);
            tasks.push((terms * (terms + draws), Box::new(up_to_two)));
            for &ending in dealer.endings.iter().filter(|_| !others.is_empty()) {
                // The busts' polynomial has every draw, and that of each total about a fifth of them.
                let draws = if ending == DealerEnding::Bust { draws } else { draws / 5.0 };
                let for_each_term = if split.most_hands == 3 { 10.0 * (draws + terms) } else { 400.0 * draws };
                tasks.push((terms * for_each_term, Box::new(move |_| split.more_hands(amounts, dealer, ending))));
            }
        }
        tasks
    }

    fn unsplit_chances(&self, amounts: &Amounts, kernel: &mut Dealer) -> Nets {
        let mut total = amounts.zeros();
        for (showing, alike) in &self.unsplit {
            let sets: Vec<Cards> = alike.iter().map(|(cards, _)| *cards).collect();
            let mut sums = ByEnding::default();
            for ((_, orders), chances) in alike.iter().zip(self.dealer.chances_after(kernel, &self.urn, &sets)) {
                add_scaled(&mut sums, &chances, *orders);
            }
            for &ending in &self.dealer.endings {
                showing.add_to(&mut total, amounts, ending, self.chance * sums[ending.index()]);
            }
        }
        total
    }
}
