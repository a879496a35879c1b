//! The model `blackjack-indices`: at which count each departure from the strategy starts to pay.

use super::Counting;
use super::parameters::CounterParameters;
use crate::declare::{Word, Words, joined, keys, results, words};
use crate::error::Fault;
use crate::games::blackjack::{Action, CardRow, RANKS};
use crate::games::counting::{Index, KeptBins, Play, Side, indices};
use crate::input::card::Card;
use crate::input::index_plays::ACTIONS;
use crate::models::blackjack::RowName;
use crate::models::{Cache, Cost, Job, Request, Trials, TypedModel};

words! {
    /// Insurance, or else a row of the card.
    pub(crate) struct Decision(usize) =
        &joined::<{ 1 + CardRow::COUNT }>(&[&[Word::new("insurance").in_group("Insurance")], RowName::WORDS])
}

const fn word_of(action: Action) -> Word {
    <Action as Words>::WORDS[action as usize]
}

words! {
    /// One of [`ACTIONS`].
    pub(crate) struct Move(usize) = &[
        Word::new("insure").lettered("I").coloured([0xb0, 0xb0, 0xb0]),
        word_of(Action::Surrender), word_of(Action::Split), word_of(Action::Double), word_of(Action::Stand), word_of(Action::Hit),
    ]
}

words! {
    impl Side {
        AtOrAbove = Word::new("at_or_above"),
        Below = Word::new("below"),
    }
}

keys! {
    pub(crate) struct Departure {
        /// A row of the strategy card, or insurance.
        hand: Decision = "Hand",
        /// The dealer's face-up card.
        upcard: Card = "Upcard".phrased("upcard {}"),
        /// What is done in place of the strategy's action. Only those that pay at some count have rows.
        action: Move = "Action",
    }
}

results! {
    pub(crate) struct Indices {
        /// What the strategy does with two cards of this row. Empty for insurance.
        instead_of: Option<Action> = "Instead of",
        /// On which side of the index the action is taken.
        when: Side = "When the count is",
        /// The threshold that gains most, for the count at the moment of deciding.
        index: i64 = "Index",
        /// What that gains per round dealt, on flat bets.
        worth: f64 as Gain = "Worth per round".beyond_play(),
    }
}

impl Departure {
    /// Its play, if its keys fit together.
    fn play(self) -> Option<Play> {
        let row = self.hand.0.checked_sub(1).and_then(|place| CardRow::all().nth(place));
        Play::of(row, ACTIONS[self.action.0].1, self.upcard.0)
    }

    /// All that a row can be for, in the order of the rows.
    fn all() -> impl Iterator<Item = Self> {
        let cells = (0..=CardRow::COUNT).flat_map(|hand| (0..RANKS).map(move |upcard| (Decision(hand), Card(upcard))));
        let of_cell =
            |(hand, upcard)| (0..ACTIONS.len()).map(move |action| Self { hand, upcard, action: Move(action) });
        cells.flat_map(of_cell).filter(|departure| departure.play().is_some())
    }
}

impl TypedModel for Indices {
    const NAME: &'static str = "blackjack-indices";
    const ABOUT: &'static str = "The count at which each departure from the strategy starts to pay, summed over every \
        shoe. It is exact, with every depth up to the cut weighing the same.";
    const SHARES_WORK: bool = true;

    type Parameters = CounterParameters;
    type Game = Counting;
    type Keys = Departure;

    fn most_rows(parameters: &CounterParameters, request: &Request) -> Result<u64, Fault> {
        parameters.counting().map_or(Ok(()), |counting| counting.effort_of_indices().check(request))?;
        Ok(Departure::all().count() as u64)
    }

    fn game(parameters: CounterParameters) -> Result<Counting, Fault> {
        parameters.counting()
    }

    fn list_rows(_: &Counting, add: impl FnMut(Departure)) {
        Departure::all().for_each(add);
    }

    fn cost(counting: &Counting, _: &Request) -> Cost {
        let effort = counting.effort_of_indices();
        Cost { shared: effort.bins, own: effort.sums }
    }

    fn draws_per_trial(_: &Counting, _: &[Departure]) -> f64 {
        0.0
    }

    fn evaluate(jobs: &mut [Job<Self>], _: &Request, cache: &mut Cache) {
        for job in jobs {
            let (game, report) = (job.game.player.game(cache), job.progress.of(job.game.effort_of_indices().total()));
            let kept = cache.shared(job.shared_work(), |_| KeptBins::default());
            let indices = indices(&game, &job.game.shoe, job.game.depths, kept, &report);
            for mut row in job.rows.each() {
                match row.keys.play().and_then(|play| indices.get(&(row.keys.upcard.0, play))) {
                    Some(&Index { instead_of, side, index, worth }) => {
                        row.set(Self { instead_of, when: side, index, worth })
                    }
                    None => row.leave_out(),
                }
            }
        }
    }

    /// No result can be played. `blackjack-ramp` plays the indices.
    fn simulate(_: &mut Job<Self>, _: &Trials, _: &mut Cache) {}
}
