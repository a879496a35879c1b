//! Works out games, and keeps what the next one may share.

use std::collections::VecDeque;

use super::analysis::{Analysis, Valuer};
use super::basic::basic_card;
use super::cards::Shoe;
use super::drawing::{DrawingPass, DrawingRule, DrawingSpace};
use super::game::{Game, SplitGains};
use super::long_hands::LongHands;
use super::rules::{Rules, Soft17};
use super::setup::{Policy, Setup};
use super::split::Splitter;
use super::standing::StandingWeights;
use super::strategy_card::StrategyCard;

/// How many drawing rules are kept for one shoe, at about 100 kB each.
const MOST_ANALYSES: usize = 32;

/// How many basic cards are kept. A sweep asks for the same ones again with each shoe.
const MOST_CARDS_KEPT: usize = 256;

/// The working space for games. Games that follow each other in one shoe share most of their work.
#[derive(Default)]
pub struct Analyst {
    standing: Option<StandingWeights>,
    analyses: Vec<Analysis>,
    drawing_space: DrawingSpace,
    splitter: Splitter,
}

impl Analyst {
    /// The game as it is played. A split that the policy does not take may have no gain.
    pub fn game(&mut self, setup: &Setup) -> Game {
        Game::new(setup, &mut self.valuer(setup), SplitGains::IfPlayed)
    }

    /// The same game, with the gain of every action that the rules allow.
    pub fn game_with_every_gain(&mut self, setup: &Setup) -> Game {
        Game::new(setup, &mut self.valuer(setup), SplitGains::All)
    }

    /// The gains of the unsplit hands of three cards or more.
    pub fn long_hands(&mut self, setup: &Setup) -> LongHands<'_> {
        let standing = Self::stand(&mut self.standing, &mut self.analyses, setup);
        let pass = DrawingPass { standing, rule: DrawingRule::of(setup), space: &mut self.drawing_space };
        LongHands::new(pass, setup.rules.peek)
    }

    fn valuer(&mut self, setup: &Setup) -> Valuer<'_> {
        let standing = Self::stand(&mut self.standing, &mut self.analyses, setup);
        let rule = DrawingRule::of(setup);
        let index = self.analyses.iter().position(|analysis| analysis.rule == rule).unwrap_or_else(|| {
            if self.analyses.len() == MOST_ANALYSES {
                self.analyses.remove(0);
            }
            let drawing = DrawingPass { standing, rule, space: &mut self.drawing_space }.drawing();
            self.analyses.push(Analysis::new(rule, drawing));
            self.analyses.len() - 1
        });
        Valuer { standing, analysis: &mut self.analyses[index], splitter: &mut self.splitter }
    }

    /// Moves on to the setup's shoe, unless that is the one in hand.
    fn stand<'a>(
        standing: &'a mut Option<StandingWeights>,
        analyses: &mut Vec<Analysis>,
        setup: &Setup,
    ) -> &'a StandingWeights {
        let standing = standing.get_or_insert_with(|| StandingWeights::new(setup.shoe, setup.soft_17));
        if (standing.shoe, standing.soft_17) != (setup.shoe, setup.soft_17) {
            standing.work_out(setup.shoe, setup.soft_17);
            analyses.clear();
        }
        standing
    }
}

/// Finds basic strategy. It has an analyst of its own, since a sweep's shoes are not the full one.
#[derive(Default)]
pub struct BasicCards {
    analyst: Analyst,
    cards: VecDeque<(Setup, StrategyCard)>,
}

impl BasicCards {
    /// The card of the best first actions off the top of `full_shoe`.
    pub fn card(&mut self, full_shoe: Shoe, soft_17: Soft17, rules: Rules) -> StrategyCard {
        let setup = Setup { shoe: full_shoe, soft_17, rules, policy: Policy::Perfect };
        if let Some((_, card)) = self.cards.iter().find(|(known, _)| *known == setup) {
            return card.clone();
        }
        let card = basic_card(&self.analyst.game_with_every_gain(&setup));
        self.cards.truncate(MOST_CARDS_KEPT - 1);
        self.cards.push_front((setup, card.clone()));
        card
    }
}
