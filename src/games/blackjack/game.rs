//! All the deals of one game, and the figures over them.

use super::analysis::{Rival, Valuer};
use super::cards::{ACE, Hand, RANKS, Rank, TWO_CARD_HANDS, two_card_hands, two_card_index};
use super::deal::{Deal, RoundMeans};
use super::drawing::Hits;
use super::fate::Play;
use super::hands::HANDS;
use super::rules::Action;
use super::setup::{Policy, Setup};
use super::split::SplitPlan;

/// A whole game, off the top of the shoe.
#[derive(Clone, Copy, Debug)]
pub struct GameSummary {
    /// Per first bet.
    pub house_edge: f64,
    /// The shares of the hands played that are won, pushed, lost and bust. Busts are lost too.
    pub shares: [f64; 4],
    /// Each split hand counts as one.
    pub hands_per_round: f64,
}

/// Which splits need their gain. Valuing them is much of the work, and half are never played.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SplitGains {
    IfPlayed,
    All,
}

/// One shoe, played under one set of rules by one policy.
pub struct Game {
    /// What it was made from.
    pub setup: Setup,
    hits: Hits,
    /// By [`deal_index`].
    deals: Vec<Option<Deal>>,
}

#[inline]
fn deal_index(upcard: Rank, first: Rank, second: Rank) -> usize {
    upcard * TWO_CARD_HANDS + two_card_index(first, second)
}

impl Game {
    pub(super) fn new(setup: &Setup, valuer: &mut Valuer, split_gains: SplitGains) -> Self {
        let drawing = &valuer.analysis.drawing;
        let hands: Vec<Hand> = two_card_hands().map(|(first, second)| Hand::of([first, second])).collect();
        let mut deals = Vec::with_capacity(RANKS * TWO_CARD_HANDS);
        for (upcard, openings) in drawing.openings.iter().enumerate() {
            for (opening, hand) in openings.iter().zip(&hands) {
                deals.push(opening.as_ref().map(|opening| Deal::without_splitting(setup, opening, hand, upcard)));
            }
        }

        // Split hands follow the choices just made.
        let mut game = Self { setup: setup.clone(), hits: drawing.hits.clone(), deals };
        if setup.rules.split_hands > 1 {
            for upcard in 0..RANKS {
                (0..RANKS).for_each(|pair| game.consider_split(upcard, pair, valuer, split_gains));
            }
        }
        game
    }

    /// `None` for a deal that cannot occur.
    #[inline]
    pub fn deal(&self, upcard: Rank, first: Rank, second: Rank) -> Option<&Deal> {
        self.deals[deal_index(upcard, first, second)].as_ref()
    }

    /// What a split hand does when it is not split again: as the same cards would unsplit, among
    /// the actions still open to it.
    #[inline]
    pub fn split_action(&self, upcard: Rank, pair: Rank, second: Rank) -> Action {
        let may_draw = pair != ACE || self.setup.rules.hit_split_aces;
        match self.deal(upcard, pair, second) {
            Some(deal) if may_draw => deal.after_split,
            _ => Action::Stand,
        }
    }

    /// Whether a hand of three cards or more takes another, split or not.
    #[inline]
    pub fn hits(&self, hand: &Hand, upcard: Rank) -> bool {
        HANDS.id(hand).is_some_and(|id| self.hits.takes_card(id, upcard))
    }

    /// The figures over all deals.
    pub fn summary(&self) -> GameSummary {
        let (mut total, mut hands_per_round) = (RoundMeans::default(), 1.0);
        for deals in self.deals.chunks(TWO_CARD_HANDS) {
            let mut under_upcard = RoundMeans::default();
            for deal in deals.iter().flatten() {
                under_upcard.add(deal.chance, deal.round);
                if deal.played == Action::Split {
                    hands_per_round += deal.chance * (deal.round.hands() - 1.0);
                }
            }
            total.add(1.0, under_upcard);
        }
        let shares = [total.won, total.pushed, total.lost, total.bust].map(|hands| hands / total.hands());
        GameSummary { house_edge: -total.gain, shares, hands_per_round }
    }

    /// Values a split if its gain is needed, and takes it if the policy says so.
    fn consider_split(&mut self, upcard: Rank, pair: Rank, valuer: &mut Valuer, wanted: SplitGains) {
        let Some(mut deal) = self.deal(upcard, pair, pair).copied() else { return };
        let opening = valuer.analysis.drawing.openings[upcard][two_card_index(pair, pair)].expect("it can be dealt");
        let (setup, hand) = (&self.setup, Hand::of([pair, pair]));
        let mut plan =
            SplitPlan { upcard, pair, most_hands: setup.rules.most_hands(pair), actions: [Action::Stand; _] };
        for (second, action) in plan.actions.iter_mut().enumerate() {
            *action = self.split_action(upcard, pair, second);
        }

        let split = match &setup.policy {
            _ if wanted == SplitGains::All => Some(valuer.split(&plan)),
            Policy::Card(_) => {
                // A card asks only whether an action is allowed, so any gain will do here.
                let action = setup.choose(&hand, upcard, &deal.gains.with(Action::Split, 0.0));
                (action == Action::Split).then(|| valuer.split(&plan))
            }
            Policy::Perfect => {
                let rival = Rival {
                    gain: deal.gains.of(deal.played).expect("the action taken is allowed"),
                    gain_of: |play: &Play| opening.gain(&setup.rules, play),
                    guess: || self.rough_split_gain(&plan),
                };
                valuer.split_unless_beaten(&plan, rival)
            }
        };
        if let Some(split) = split {
            deal.offer_split(setup, &opening, &hand, upcard, &split);
            self.deals[deal_index(upcard, pair, pair)] = Some(deal);
        }
    }

    /// Twice the mean gain of the same hands unsplit, as if neither took cards from the other.
    fn rough_split_gain(&self, plan: &SplitPlan) -> f64 {
        let gain = |second: Rank| {
            let gain = self.deal(plan.upcard, plan.pair, second)?.gains.of(plan.actions[second])?;
            // Ace and ten after a split is no blackjack, and may be pushed.
            let gain = if Hand::of([plan.pair, second]).is_blackjack() { 0.9 } else { gain };
            Some(self.setup.shoe.chance(second) * gain)
        };
        2.0 * (0..RANKS).filter_map(gain).sum::<f64>()
    }
}
