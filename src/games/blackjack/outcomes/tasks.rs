//! The rounds that are played out against the dealer, cut into tasks for the threads.

use rayon::prelude::*;

use super::dealer::{DealerDraws, DealerEnding};
use super::drawn::DrawnCards;
use super::hands::{HandFinish, unsplit_finishes};
use super::nets::{FOUR_HANDS, Nets};
use super::split::SplitPair;
use super::urn::Urn;
use crate::games::blackjack::{Action, Game, RANKS, Rank};

/// How much is wanted of the rounds in which a pair is split.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SplitDetail {
    EveryChance,
    FirstTwoMoments,
}

/// The weight of each net in the rounds that are played out.
///
/// Works on every thread of the current pool, and tells `progress` each share that it finishes.
pub(super) fn played_out(game: &Game, detail: SplitDetail, progress: &(dyn Fn(f64) + Sync)) -> Nets<FOUR_HANDS> {
    let upcards: Vec<_> = (0..RANKS).into_par_iter().filter_map(|upcard| UnderUpcard::new(game, upcard)).collect();
    let mut tasks: Vec<_> = upcards.iter().flat_map(|upcard| upcard.tasks(detail)).collect();
    // With the longest first, no thread is left to finish a long task alone.
    tasks.sort_by(|first, second| second.effort.total_cmp(&first.effort));
    let all_effort: f64 = tasks.iter().map(|task| task.effort).sum();
    let run = |(place, task): (usize, &RoundTask)| {
        let weights = task.run();
        progress(task.effort / all_effort);
        (place, weights)
    };
    let mut results: Vec<_> = tasks.iter().enumerate().par_bridge().map(run).collect();

    // The sum's last bits must not depend on which thread finished first.
    results.sort_by_key(|(place, _)| *place);
    let mut total = Nets::ZERO;
    results.iter().for_each(|(_, weights)| total.add_scaled(weights, 1.0));
    total
}

/// All the hands that are played against one upcard.
struct UnderUpcard {
    chance: f64,
    /// The shoe less the upcard.
    urn: Urn,
    dealer: DealerDraws,
    unsplit: Vec<HandFinish>,
    splits: Vec<SplitPair>,
}

impl UnderUpcard {
    /// `None` if the shoe has no such card.
    fn new(game: &Game, upcard: Rank) -> Option<Self> {
        let shoe = game.setup.shoe;
        let unseen = shoe.without(upcard, 1)?;
        let split = |pair: Rank| {
            let deal = game.deal(upcard, pair, pair).filter(|deal| deal.played == Action::Split)?;
            Some(SplitPair::new(game, upcard, pair, deal.chance, unseen.without(pair, 2)?))
        };
        Some(Self {
            chance: shoe.chance(upcard),
            urn: Urn::new(&unseen),
            dealer: DealerDraws::new(&game.setup, &unseen, upcard),
            unsplit: unsplit_finishes(game, &unseen, upcard),
            splits: (0..RANKS).filter_map(split).collect(),
        })
    }

    fn tasks(&self, detail: SplitDetail) -> Vec<RoundTask<'_>> {
        let task = |hands, effort| RoundTask { upcard: self, hands, effort };
        let draws = self.dealer.count() as f64;
        let mut tasks = vec![task(TaskHands::Unsplit, self.unsplit.len() as f64 * (draws + 100.0) / 100.0)];
        for split in &self.splits {
            let terms = split.any.terms_against(DealerEnding::Stands(17)) as f64;
            let for_two = terms * (terms + draws);
            if detail == SplitDetail::FirstTwoMoments {
                tasks.push(task(TaskHands::MomentsOf(split), for_two));
                continue;
            }
            tasks.push(task(TaskHands::TwoOf(split), for_two));
            for &ending in self.dealer.endings.iter().filter(|_| split.most_hands > 2) {
                // The busts' polynomial has every draw, and that of each total about a fifth of them.
                let draws = if ending == DealerEnding::Bust { draws } else { draws / 5.0 };
                let terms = split.any.terms_against(ending) as f64;
                let for_each_term = if split.most_hands == 3 { 10.0 * (draws + terms) } else { 400.0 * draws };
                tasks.push(task(TaskHands::MoreOf(split, ending), terms * for_each_term));
            }
        }
        tasks
    }

    fn unsplit_chances(&self) -> Nets<FOUR_HANDS> {
        let sets: Vec<DrawnCards> = self.unsplit.iter().map(|finish| finish.drawn).collect();
        let mut total = Nets::ZERO;
        for (finish, chances) in self.unsplit.iter().zip(self.dealer.chances_after(&self.urn, &sets)) {
            for &ending in &self.dealer.endings {
                total[finish.showing.net(ending)] += finish.orders * chances[ending.index()];
            }
        }
        total.scaled(self.chance)
    }
}

/// Which of the hands under an upcard a task works out.
enum TaskHands<'a> {
    Unsplit,
    TwoOf(&'a SplitPair),
    MoreOf(&'a SplitPair, DealerEnding),
    MomentsOf(&'a SplitPair),
}

struct RoundTask<'a> {
    upcard: &'a UnderUpcard,
    hands: TaskHands<'a>,
    /// A rough measure of its work, which orders the tasks and moves the progress bar.
    effort: f64,
}

impl RoundTask<'_> {
    fn run(&self) -> Nets<FOUR_HANDS> {
        let dealer = &self.upcard.dealer;
        match self.hands {
            TaskHands::Unsplit => self.upcard.unsplit_chances(),
            TaskHands::TwoOf(split) => split.two_hands(dealer),
            TaskHands::MoreOf(split, ending) => split.more_hands(dealer, ending),
            TaskHands::MomentsOf(split) => split.first_two_moments(dealer),
        }
    }
}
