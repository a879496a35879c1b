//! The mean gain of every action, the best play, and the house edge.
//!
//! [`Analyst`] turns a [`Setup`] into a [`Game`] in steps. Each needs more of the setup than the last, so a grid of
//! rules shares the early ones, and a sweep of shoes shares the first:
//!
//! | step | works out | from |
//! |---|---|---|
//! | `tables` | each hand's moves and payoffs | the rules for longer hands |
//! | `standing` | how each hand fares against the dealer's | the shoe and soft 17 |
//! | `drawing` | what each longer hand does, and what comes of drawing | both, the policy and the peek |
//! | `split` | what comes of splitting a pair | the rules for split hands |
//! | `game` | each deal's first action, and the house edge | the other rules |

mod drawing;
mod game;
mod split;
mod split_kernel;
mod standing;
mod tables;

use std::sync::Arc;

use super::{Policy, Rules, Setup, Shoe, Soft17, StrategyCard, Summed};
pub use drawing::LongHands;
use drawing::{CardChoices, DrawingPass, HandValues, UnsplitPlay};
use game::SplitGains;
pub use game::{Advice, Deal, Game, GameSummary, hands_in_row};
use split::{KnownSplits, Splits, Splitter};
use standing::StandingWeights;
use tables::Tables;

/// How many sets of tables are kept, and how many analyses of one shoe, at about 300 kB each.
const MOST_ANALYSES: usize = 32;

/// How many basic cards are kept. A sweep asks for the same ones again with each shoe.
const MOST_CARDS_KEPT: usize = 256;

/// One shoe, under rules and a policy that agree on every longer hand.
struct Analysis {
    tables: Arc<Tables>,
    card: Option<CardChoices>,
    /// Without a peek and with one, each made when it is first asked for.
    plays: [Option<Arc<UnsplitPlay>>; 2],
    splits: KnownSplits,
}

/// The working space for games. Games that follow each other in one shoe share most of their work.
#[derive(Default)]
pub struct Analyst {
    tables: Vec<Arc<Tables>>,
    standing: StandingWeights,
    analyses: Vec<Analysis>,
    values: Vec<HandValues>,
    splitter: Splitter,
    basic_cards: Vec<(Setup, StrategyCard)>,
    /// Finds the play that is made for the full shoe, which a sweep's shoes are not.
    of_full_shoe: Option<Box<Analyst>>,
}

/// The index of an entry that fits, after adding one if need be, in place of the oldest if there are too many.
fn kept<T>(entries: &mut Vec<T>, most: usize, fits: impl Fn(&T) -> bool, make: impl FnOnce() -> T) -> usize {
    entries.iter().rposition(fits).unwrap_or_else(|| {
        entries.drain(..usize::from(entries.len() == most));
        entries.push(make());
        entries.len() - 1
    })
}

impl Analyst {
    /// The game as it is played. A split that the policy does not take may have no gain.
    pub fn game(&mut self, setup: &Setup) -> Game {
        Game::new(setup, &mut self.splits(setup), SplitGains::IfPlayed)
    }

    /// The same game, with the gain of every action that the rules allow.
    pub fn game_with_every_gain(&mut self, setup: &Setup) -> Game {
        Game::new(setup, &mut self.splits(setup), SplitGains::All)
    }

    /// The gains of the unsplit hands of three cards or more.
    pub fn long_hands(&mut self, setup: &Setup) -> LongHands<'_> {
        let index = self.analysis(setup);
        let mut pass = self.pass(index, setup);
        LongHands { decisions: pass.decide(), pass }
    }

    /// Basic strategy: the card of the best first actions off the top of `full_shoe`.
    pub fn basic_card(&mut self, full_shoe: Shoe, soft_17: Soft17, rules: &Rules) -> StrategyCard {
        let setup = Setup { shoe: full_shoe, full_shoe, soft_17, rules: rules.clone(), policy: Policy::Perfect };
        let make = || {
            let game = self.of_full_shoe.get_or_insert_default().game_with_every_gain(&setup);
            (setup.clone(), StrategyCard::from_fn(|row, upcard| Some(Advice::of(&game, row, upcard)?.code())))
        };
        let index = kept(&mut self.basic_cards, MOST_CARDS_KEPT, |(known, _)| *known == setup, make);
        self.basic_cards[index].1.clone()
    }

    /// Moves on to the setup's shoe, unless that is the one in hand, and gives the index of its analysis.
    fn analysis(&mut self, setup: &Setup) -> usize {
        let rules = setup.rules.for_longer_hands();
        let fits = |tables: &Arc<Tables>| tables.rules == rules && tables.full_shoe == setup.full_shoe;
        let index = kept(&mut self.tables, MOST_ANALYSES, fits, || Tables::new(rules.clone(), setup.full_shoe).into());
        let tables = &self.tables[index];
        if self.standing.move_to(setup.shoe, setup.soft_17, Summed::telling(tables.tell_22)) {
            self.analyses.clear();
        }
        let card = match &setup.policy {
            Policy::Perfect => None,
            Policy::Card(card) => Some(CardChoices::of(card, tables)),
        };
        let fits = |analysis: &Analysis| Arc::ptr_eq(&analysis.tables, tables) && analysis.card == card;
        let make =
            || Analysis { tables: Arc::clone(tables), card, plays: [None, None], splits: KnownSplits::default() };
        kept(&mut self.analyses, MOST_ANALYSES, fits, make)
    }

    fn pass(&mut self, analysis: usize, setup: &Setup) -> DrawingPass<'_> {
        let (Analysis { tables, card, .. }, peek) = (&self.analyses[analysis], setup.rules.peek);
        // A card has no place for a doubled hand, which plays as is best for the full shoe.
        let needs_full_shoe =
            card.is_some() && tables.by_stake.iter().any(|table| table.is_doubled && table.has_choices);
        let after_double = needs_full_shoe.then(|| {
            let setup = Setup { shoe: setup.full_shoe, policy: Policy::Perfect, ..setup.clone() };
            Arc::clone(self.of_full_shoe.get_or_insert_default().splits(&setup).play)
        });
        DrawingPass { standing: &self.standing, tables, peek, card: *card, after_double, values: &mut self.values }
    }

    fn splits(&mut self, setup: &Setup) -> Splits<'_> {
        let (index, peek) = (self.analysis(setup), usize::from(setup.rules.peek));
        if self.analyses[index].plays[peek].is_none() {
            self.analyses[index].plays[peek] = Some(Arc::new(self.pass(index, setup).play()));
        }
        let Analysis { tables, plays, splits, .. } = &mut self.analyses[index];
        let play = plays[peek].as_ref().expect("it has just been made");
        Splits { standing: &self.standing, tables, play, known: splits, splitter: &mut self.splitter }
    }
}
