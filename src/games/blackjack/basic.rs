//! The best first action for each row of a strategy card.

use std::sync::LazyLock;

use super::cards::{Hand, Rank, Shoe, two_card_hands};
use super::game::Game;
use super::rules::{Action, Gains};
use super::strategy_card::{CardCode, CardRow, StrategyCard};

/// A row's two-card hands that can come to a decision against this upcard, higher rank first.
pub fn hands_in_row(shoe: Shoe, peek: bool, row: CardRow, upcard: Rank) -> impl Iterator<Item = (Rank, Rank)> {
    static BY_ROW: LazyLock<Vec<Vec<(Rank, Rank)>>> = LazyLock::new(|| {
        let in_row =
            |row| two_card_hands().filter(move |&(first, second)| CardRow::of(&Hand::of([first, second])) == row);
        CardRow::all().map(|row| in_row(row).collect()).collect()
    });
    let hands = row.index().into_iter().flat_map(|index| &BY_ROW[index]);
    hands.copied().filter(move |&(first, second)| shoe.can_decide(peek, upcard, first, second))
}

/// What to do first with the two-card hands of one row, against one upcard.
#[derive(Clone, Copy, Debug)]
pub struct Advice {
    /// The action with the greatest gain, averaged over those hands.
    pub best: Action,
    /// That gain.
    pub gain: f64,
    /// Where the best is to double or surrender, the best of standing, hitting and splitting.
    pub otherwise: Option<Action>,
}

impl Advice {
    /// Needs a game with every gain. `None` if no hand of the row can be dealt.
    pub fn of(game: &Game, row: CardRow, upcard: Rank) -> Option<Self> {
        let (mut totals, mut chance) = (Gains::default(), 0.0);
        for (first, second) in hands_in_row(game.setup.shoe, game.setup.rules.peek, row, upcard) {
            let deal = game.deal(upcard, first, second)?;
            chance += deal.chance;
            // The hands of one row all have the same actions.
            for action in Action::ALL {
                if let Some(gain) = deal.gains.of(action) {
                    totals = totals.with(action, totals.of(action).unwrap_or(0.0) + deal.chance * gain);
                }
            }
        }
        let gains = totals.divided_by(chance);
        let best = gains.best();
        let has_fallback = matches!(best, Action::Double | Action::Surrender);
        let otherwise = has_fallback.then(|| gains.without(Action::Double).without(Action::Surrender).best());
        Some(Self { best, gain: gains.of(best)?, otherwise })
    }

    /// The advice as a card writes it.
    pub fn code(&self) -> CardCode {
        match (self.best, self.otherwise) {
            (Action::Stand, _) => CardCode::Stand,
            (Action::Hit, _) => CardCode::Hit,
            (Action::Split, _) => CardCode::Split,
            (Action::Double, Some(Action::Stand)) => CardCode::DoubleOrStand,
            (Action::Double, Some(Action::Split)) => CardCode::DoubleOrSplit,
            (Action::Double, _) => CardCode::DoubleOrHit,
            (Action::Surrender, Some(Action::Stand)) => CardCode::SurrenderOrStand,
            (Action::Surrender, Some(Action::Split)) => CardCode::SurrenderOrSplit,
            (Action::Surrender, _) => CardCode::SurrenderOrHit,
        }
    }
}

/// The card of a game's advice. Needs a game with every gain.
pub(super) fn basic_card(game: &Game) -> StrategyCard {
    StrategyCard::from_fn(|row, upcard| Some(Advice::of(game, row, upcard)?.code()))
}
