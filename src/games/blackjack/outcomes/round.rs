//! One round's net win.

use super::nets::{FOUR_HANDS, Nets};
use super::tasks::{SplitDetail, played_out};
use crate::games::blackjack::{Action, DoubleOn, Game, Hand, RANKS, Rules, Surrender, two_card_hands};

/// The sums subtract, which leaves dust where the truth is 0. So less than this counts as 0.
const DUST: f64 = 1e-14;

/// The most first bets that the rules let be staked in one round.
pub(crate) fn most_staked(rules: &Rules) -> i32 {
    let doubled = if rules.double_on == DoubleOn::None { 1 } else { 2 };
    let on_each_split_hand = if rules.double_after_split { doubled } else { 1 };
    doubled.max(rules.split_hands as i32 * on_each_split_hand)
}

/// The chance of each way that a round can end.
#[derive(Clone, Debug)]
pub(crate) struct Outcomes {
    whole_bets: Nets<FOUR_HANDS>,
    /// That a blackjack is paid.
    blackjack: f64,
    /// That half the bet is given up.
    surrendered: f64,
}

impl Outcomes {
    /// Works on every thread of the current pool, and tells `progress` each share that it finishes.
    pub(crate) fn new(game: &Game, progress: &(dyn Fn(f64) + Sync)) -> Self {
        let mut outcomes = Self::weigh(game, SplitDetail::EveryChance, progress);
        for (net, chance) in outcomes.whole_bets.clone().iter() {
            outcomes.whole_bets[net] = if chance < DUST { 0.0 } else { chance.min(1.0) };
        }
        outcomes
    }

    /// Each net with its chance, in no order. A whole `payout` is there twice.
    pub(crate) fn chances<Net>(&self, payout: Net, from_double: impl Fn(f64) -> Net) -> Vec<(Net, f64)> {
        let whole = self.whole_bets.iter().map(|(net, chance)| (from_double(net.into()), chance));
        whole.chain([(payout, self.blackjack), (from_double(-0.5), self.surrendered)]).collect()
    }

    /// The mean and the variance of the net.
    pub(super) fn moments(&self, payout: f64) -> (f64, f64) {
        let (mut mean, mut mean_square) = (0.0, 0.0);
        for (net, chance) in self.chances(payout, |net| net) {
            mean += chance * net;
            mean_square += chance * net * net;
        }
        // A root would make much of the dust on a round that can end in only one way.
        let variance = mean_square - mean * mean;
        (mean, if variance < 10.0 * DUST { 0.0 } else { variance })
    }

    fn weigh(game: &Game, detail: SplitDetail, progress: &(dyn Fn(f64) + Sync)) -> Self {
        let mut outcomes = Self::settled_at_once(game);
        outcomes.whole_bets.add_scaled(&played_out(game, detail, progress), 1.0);
        outcomes
    }

    /// The rounds that end before anyone draws: by a blackjack, a surrender or the peek.
    fn settled_at_once(game: &Game) -> Self {
        let rules = &game.setup.rules;
        let (mut blackjack, mut surrendered, mut pushed, mut lost) = (0.0, 0.0, 0.0, 0.0);
        for (upcard, (first, second)) in
            (0..RANKS).flat_map(|upcard| two_card_hands().map(move |cards| (upcard, cards)))
        {
            let Some(deal) = game.deal(upcard, first, second) else { continue };
            let hand = Hand::of([first, second]);
            let (dealer_blackjack, clear) = game.setup.shoe.less(&hand).blackjack_chances(upcard);
            if hand.is_blackjack() {
                blackjack += deal.chance * clear;
                pushed += deal.chance * dealer_blackjack;
            } else if deal.played == Action::Surrender && rules.surrender == Surrender::Early {
                surrendered += deal.chance;
            } else if deal.played == Action::Surrender {
                surrendered += deal.chance * clear;
                lost += deal.chance * dealer_blackjack;
            } else if rules.peek {
                lost += deal.chance * dealer_blackjack;
            }
        }
        let mut whole_bets = Nets::only(0, pushed);
        whole_bets[-1] = lost;
        Self { whole_bets, blackjack, surrendered }
    }
}

/// The standard deviation of a round's net win, for much less work than its [`Outcomes`].
pub(crate) fn std_dev(game: &Game, progress: &(dyn Fn(f64) + Sync)) -> f64 {
    let weights = Outcomes::weigh(game, SplitDetail::FirstTwoMoments, progress);
    let (_, variance) = weights.moments(game.setup.rules.blackjack_pays);
    variance.sqrt()
}
