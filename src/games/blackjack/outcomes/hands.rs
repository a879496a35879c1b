//! The ways in which one of the player's hands can end.

use std::collections::BTreeMap;

use super::dealer::DealerEnding;
use super::drawn::DrawnCards;
use super::lines::{DrawLine, hit_until_done};
use super::nets::{Nets, ONE_HAND};
use super::polynomial::Polynomial;
use crate::games::blackjack::{Action, Game, Hand, RANKS, Rank, Shoe, two_card_hands};

/// All that matters of a finished hand when it is settled.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Showing {
    /// Every total under 17 counts as 16, a bust as 0, and a Charlie as 22.
    strength: u8,
    bet: i32,
}

impl Showing {
    const BUST: u8 = 0;
    const CHARLIE: u8 = 22;

    fn new(game: &Game, hand: &Hand, bet: i32) -> Self {
        let strength = match hand.total() {
            22.. => Self::BUST,
            _ if game.setup.rules.is_charlie(hand) => Self::CHARLIE,
            total => total.max(16),
        };
        Self { strength, bet }
    }

    pub(super) fn net(self, dealer: DealerEnding) -> i32 {
        match dealer {
            DealerEnding::Stands(total) => self.strength.cmp(&total) as i32 * self.bet,
            DealerEnding::Bust if self.strength != Self::BUST => self.bet,
            DealerEnding::Bust | DealerEnding::Blackjack => -self.bet,
        }
    }
}

/// One way for a hand to end.
pub(super) struct HandFinish {
    pub(super) drawn: DrawnCards,
    pub(super) orders: f64,
    pub(super) showing: Showing,
}

/// The finishes of the deals under an upcard that are played as one hand against the dealer's.
pub(super) fn unsplit_finishes(game: &Game, unseen: &Shoe, upcard: Rank) -> Vec<HandFinish> {
    let mut starts = Vec::new();
    for (first, second) in two_card_hands() {
        let Some(deal) = game.deal(upcard, first, second) else { continue };
        let hand = Hand::of([first, second]);
        if !hand.is_blackjack() && !matches!(deal.played, Action::Split | Action::Surrender) {
            let orders = if first == second { 1.0 } else { 2.0 };
            starts.push((DrawLine { hand, drawn: DrawnCards::of(&hand), orders }, deal.played));
        }
    }
    finishes(game, unseen, upcard, starts)
}

/// Which second cards a split hand may have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SecondCard {
    Any,
    /// Any but a pair card, which would have been split again.
    Unpaired,
}

/// One hand of a split pair that is not split again.
pub(super) struct SplitHand {
    pub(super) finishes: Vec<HandFinish>,
    /// That the hand has one of its second cards, whatever follows.
    pub(super) anything: Vec<(DrawnCards, f64)>,
}

impl SplitHand {
    /// `unseen` lacks the upcard and the pair.
    pub(super) fn new(game: &Game, unseen: &Shoe, upcard: Rank, pair: Rank, second: SecondCard) -> Self {
        let starts = (0..RANKS)
            .filter(|&rank| unseen.counts[rank] > 0 && (rank != pair || second == SecondCard::Any))
            .map(|rank| (DrawLine::from_card(pair).with(rank), game.split_action(upcard, pair, rank)));
        let anything = match second {
            SecondCard::Any => vec![(DrawnCards::NOTHING, 1.0)],
            SecondCard::Unpaired => vec![(DrawnCards::NOTHING, 1.0), (DrawnCards::card(pair), -1.0)],
        };
        Self { finishes: finishes(game, unseen, upcard, starts.collect()), anything }
    }

    /// The hand's net against one of the dealer's endings.
    ///
    /// Most finishes have the same net. So the hand is written as that net whatever happens, with a
    /// correction for each finish that has another.
    pub(super) fn against(&self, dealer: DealerEnding) -> Polynomial<ONE_HAND> {
        let usual = self.usual_net(dealer);
        let whatever_happens = self.anything.iter().map(|&(cards, orders)| (cards, Nets::only(usual, orders)));
        let unusual = self.finishes.iter().filter(|finish| finish.showing.net(dealer) != usual);
        let correction =
            |finish: &HandFinish| (finish.drawn, Nets::change(usual, finish.showing.net(dealer)).scaled(finish.orders));
        whatever_happens.chain(unusual.map(correction)).collect()
    }

    /// About how many terms [`Self::against`] has.
    pub(super) fn terms_against(&self, dealer: DealerEnding) -> usize {
        1 + self.finishes.len() - self.finishes_with(self.usual_net(dealer), dealer)
    }

    /// The showing with the most finishes.
    pub(super) fn usual_showing(&self) -> Showing {
        let mut counts = BTreeMap::<Showing, usize>::new();
        self.finishes.iter().for_each(|finish| *counts.entry(finish.showing).or_default() += 1);
        let (showing, _) = counts.into_iter().max_by_key(|(_, count)| *count).expect("the shoe outlasts a round");
        showing
    }

    fn usual_net(&self, dealer: DealerEnding) -> i32 {
        if self.finishes_with(1, dealer) > self.finishes_with(-1, dealer) { 1 } else { -1 }
    }

    fn finishes_with(&self, net: i32, dealer: DealerEnding) -> usize {
        self.finishes.iter().filter(|finish| finish.showing.net(dealer) == net).count()
    }
}

/// Plays out two-card hands, each from its first action.
fn finishes(game: &Game, unseen: &Shoe, upcard: Rank, starts: Vec<(DrawLine, Action)>) -> Vec<HandFinish> {
    let finish = |line: DrawLine, bet| HandFinish {
        drawn: line.drawn,
        orders: line.orders,
        showing: Showing::new(game, &line.hand, bet),
    };
    let (mut finishes, mut hitting) = (Vec::new(), Vec::new());
    for (line, action) in starts {
        match action {
            Action::Stand => finishes.push(finish(line, 1)),
            Action::Double => finishes.extend(line.draws(unseen).map(|line| finish(line, 2))),
            Action::Hit => hitting.push(line),
            Action::Split | Action::Surrender => unreachable!("these do not end in one hand against the dealer's"),
        }
    }
    let after_hitting = hit_until_done(unseen, hitting, |hand| hand.hard < 21 && game.hits(hand, upcard));
    finishes.extend(after_hitting.into_iter().map(|line| finish(line, 1)));
    finishes
}
