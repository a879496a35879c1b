//! Index plays: where a counter leaves the strategy, and at which counts.

use std::ops::Range;

use super::shoe::CountedShoe;
use crate::games::blackjack::{ACE, Action, CardRow, Game, Hand, LiveHand, Moves, RANKS, Rank, Stake};

/// A player who counts.
pub struct Counter {
    /// The game of the full shoe, played by a card.
    pub game: Game,
    /// That shoe, and how it is counted.
    pub shoe: CountedShoe,
    /// Where the player leaves the card.
    pub plays: IndexPlays,
}

/// Something that a counter may do against an upcard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Play {
    /// Bet half as much again, at 2 to 1, that the dealer's ace is a blackjack.
    Insure,
    /// Take this action with the hands of this row, whatever their size.
    Act(CardRow, Action),
}

impl Play {
    /// The play for a row and an action, where `None` is insurance, unless they do not fit each other and the upcard.
    pub fn of(row: Option<CardRow>, action: Option<Action>, upcard: Rank) -> Option<Self> {
        match (row, action) {
            (None, None) => (upcard == ACE).then_some(Self::Insure),
            (Some(CardRow::Hard(_) | CardRow::Soft(_)), Some(Action::Split)) => None,
            _ => Some(Self::Act(row?, action?)),
        }
    }
}

/// A play, and when it is made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IndexPlay {
    /// What is done.
    pub play: Play,
    /// Against what.
    pub upcard: Rank,
    /// The counts, after the deal, at which it is.
    pub counts: Range<i64>,
}

/// The plays against one upcard at one count. Of those that hold for a hand, the first wins.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct PlayList(Vec<Play>);

impl PlayList {
    pub(super) fn insures(&self) -> bool {
        self.0.contains(&Play::Insure)
    }

    /// What the two cards of the deal do, unless the shoe cannot deal them.
    pub(super) fn first_action(&self, game: &Game, [first, second]: [Rank; 2], upcard: Rank) -> Option<Action> {
        let (hand, usual) = (Hand::of([first, second]), game.deal(upcard, first, second)?.played);
        Some(self.departure(&hand, game.setup.rules.first_moves(&hand, upcard), usual))
    }

    /// What any later hand does. A card has no place for a doubled hand, so no play holds for one.
    pub(super) fn action(&self, game: &Game, hand: LiveHand, stake: Stake, upcard: Rank) -> Action {
        match game.setup.rules.moves(hand.count(), stake) {
            Moves::STAND => Action::Stand,
            _ if stake.doubles > 0 => game.action(hand, stake, upcard),
            moves => self.departure(&hand, moves, game.action(hand, stake, upcard)),
        }
    }

    /// A total's row holds for a pair too, unless the strategy splits it.
    fn departure(&self, hand: &Hand, moves: Moves, usual: Action) -> Action {
        let (own_row, total) = (CardRow::of(hand), (usual != Action::Split).then(|| CardRow::of_total(hand)));
        let holding = |play: &Play| match *play {
            Play::Act(row, action) if moves.allow(action) && (row == own_row || Some(row) == total) => Some(action),
            _ => None,
        };
        self.0.iter().find_map(holding).unwrap_or(usual)
    }
}

/// All of a counter's plays, laid out by count. The counts fall into bands, within which no play changes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IndexPlays {
    /// The least count of each band but the first.
    pub(super) edges: Vec<i64>,
    /// By band and upcard.
    pub(super) lists: Vec<[PlayList; RANKS]>,
}

impl IndexPlays {
    /// From plays in their order of precedence. A range that is open at one end runs from `i64::MIN` or to `i64::MAX`.
    pub fn new(plays: &[IndexPlay]) -> Self {
        let ends = plays.iter().flat_map(|play| [play.counts.start, play.counts.end]);
        let mut edges: Vec<i64> = ends.filter(|end| ![i64::MIN, i64::MAX].contains(end)).collect();
        edges.sort_unstable();
        edges.dedup();
        let lists_at = |count: i64| {
            let mut lists: [PlayList; RANKS] = Default::default();
            for &IndexPlay { play, upcard, .. } in plays.iter().filter(|play| play.counts.contains(&count)) {
                lists[upcard].0.push(play);
            }
            lists
        };
        Self { lists: std::iter::once(i64::MIN).chain(edges.iter().copied()).map(lists_at).collect(), edges }
    }

    /// How many bands there are.
    pub fn bands(&self) -> usize {
        self.lists.len()
    }

    pub(super) fn at_count(&self, count: i64, upcard: Rank) -> &PlayList {
        &self.lists[self.edges.partition_point(|&edge| edge <= count)][upcard]
    }
}
