//! Solves the games of one worker's points, sharing what work it can.

use super::player::Player;
use super::strategy::{NamedStrategy, Strategy};
use crate::games::blackjack::{Analyst, BasicCards, Game, LongHands, Policy, Setup, StrategyCard};
use crate::models::cache::Cache;
use crate::models::job::Job;

#[derive(Default)]
pub(crate) struct Games {
    analyst: Analyst,
    basic_cards: BasicCards,
}

impl Games {
    pub(crate) fn of(cache: &mut Cache) -> &mut Self {
        cache.space()
    }

    /// The game as it is played. A split that the strategy does not take may have no gain.
    pub(crate) fn game(&mut self, player: &Player) -> Game {
        let setup = self.setup(player);
        self.analyst.game(&setup)
    }

    pub(super) fn game_with_every_gain(&mut self, player: &Player) -> Game {
        let setup = self.setup(player);
        self.analyst.game_with_every_gain(&setup)
    }

    pub(super) fn long_hands(&mut self, player: &Player) -> LongHands<'_> {
        let setup = self.setup(player);
        self.analyst.long_hands(&setup)
    }

    fn setup(&mut self, player: &Player) -> Setup {
        let Player { shoe, soft_17, rules, ref strategy, full_shoe } = *player;
        let policy = match strategy {
            Strategy::Named(NamedStrategy::Perfect) => Policy::Perfect,
            Strategy::Named(NamedStrategy::Basic) => self.basic_cards.card(full_shoe, soft_17, rules).into(),
            Strategy::Named(NamedStrategy::MimicDealer) => StrategyCard::mimic_dealer(soft_17).into(),
            Strategy::FromFile(card) => StrategyCard::clone(card).into(),
        };
        Setup { shoe, soft_17, rules, policy }
    }
}

/// The jobs in an order in which each shoe is analysed only once.
pub(super) fn by_shoe<'a, 'b, K, R>(jobs: &'a mut [Job<'b, Player, K, R>]) -> Vec<&'a mut Job<'b, Player, K, R>> {
    let mut jobs = Vec::from_iter(jobs);
    jobs.sort_by_key(|job| {
        let Player { shoe, soft_17, rules, .. } = &job.game;
        (shoe.counts, shoe.step, *soft_17 as u8, rules.charlie)
    });
    jobs
}
