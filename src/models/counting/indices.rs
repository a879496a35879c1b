//! The model `blackjack-indices`: at which count each departure from the strategy starts to pay.

use rustc_hash::FxHashMap;

use super::player::{Counter, CounterParameters};
use crate::declare::{Choice, Word, Words, joined, keys, results, words};
use crate::error::Fault;
use crate::games::blackjack::{ACE, Action, CardRow, RANKS, Rank};
use crate::games::counting::{Index, KeptBins, Play, Side, indices};
use crate::models::blackjack::{Games, RowName};
use crate::models::cache::Cache;
use crate::models::request::{Cost, Request, Trials};
use crate::models::shoe::Card;
use crate::models::typed::{JobOf, TypedModel};

/// Insurance, or else a row of the card. Its words are `insurance`, and then the rows'.
#[derive(Clone, Copy)]
pub(crate) struct Decision(usize);

impl Words for Decision {
    const WORDS: &'static [Word] = &joined::<_, { 1 + CardRow::COUNT }>(&[
        &[Word::new("insurance").in_group("Insurance")],
        <RowName as Words>::WORDS,
    ]);
    const CHOICES: &'static [Choice] = &Word::choices::<{ 1 + CardRow::COUNT }>(<Self as Words>::WORDS);

    fn index(self) -> usize {
        self.0
    }

    fn from_index(index: usize) -> Self {
        Self(index)
    }
}

const fn word_of(action: Action) -> Word {
    <Action as Words>::WORDS[action as usize]
}

words! {
    /// In the order in which a player weighs them. That suits a sheet, where the first row that holds wins.
    pub(crate) enum Move {
        Insure = Word::new("insure").lettered("I").coloured([0xdd, 0xdd, 0xdd]),
        Surrender = word_of(Action::Surrender),
        Split = word_of(Action::Split),
        Double = word_of(Action::Double),
        Stand = word_of(Action::Stand),
        Hit = word_of(Action::Hit),
    }
}

const ACTIONS: [(Move, Action); 5] = [
    (Move::Surrender, Action::Surrender),
    (Move::Split, Action::Split),
    (Move::Double, Action::Double),
    (Move::Stand, Action::Stand),
    (Move::Hit, Action::Hit),
];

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
    pub(crate) struct BestIndex {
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

/// Every departure that a row can be for, in the order of the rows.
fn candidates() -> impl Iterator<Item = (Departure, (Rank, Play))> {
    let insurance = (Departure { hand: Decision(0), upcard: Card(ACE), action: Move::Insure }, (ACE, Play::Insure));
    let cells =
        CardRow::all().zip(1..).flat_map(|(row, place)| (0..RANKS).map(move |upcard| (row, Decision(place), upcard)));
    let of_cell = |(row, hand, upcard)| {
        let fitting =
            ACTIONS.into_iter().filter(move |&(name, _)| name != Move::Split || matches!(row, CardRow::Pair(_)));
        fitting.map(move |(name, action)| {
            (Departure { hand, upcard: Card(upcard), action: name }, (upcard, Play::Act(row, action)))
        })
    };
    std::iter::once(insurance).chain(cells.flat_map(of_cell))
}

pub(crate) struct Indices;

impl TypedModel for Indices {
    const NAME: &'static str = "blackjack-indices";
    const ABOUT: &'static str = "The count at which each departure from the strategy starts to pay, summed over every \
        shoe. It is exact, with every depth up to the cut weighing the same.";
    const SHARES_WORK: bool = true;

    type Parameters = CounterParameters;
    type Game = Counter;
    type Keys = Departure;
    type Results = BestIndex;

    fn most_rows(parameters: &CounterParameters, request: &Request<BestIndex>) -> Result<u64, Fault> {
        let within_limit =
            parameters.counter().map_or(Ok(()), |counter| counter.effort_of_indices().check(request.max_work));
        within_limit.map(|()| candidates().count() as u64)
    }

    fn game(parameters: CounterParameters) -> Result<Counter, Fault> {
        parameters.counter()
    }

    fn list_rows(_: &Counter, add: impl FnMut(Departure)) {
        candidates().map(|(keys, _)| keys).for_each(add);
    }

    fn cost(counter: &Counter, _: &Request<BestIndex>) -> Cost {
        let effort = counter.effort_of_indices();
        Cost { shared: effort.bins, own: effort.sums }
    }

    fn draws_per_trial(_: &Counter, _: &[Departure]) -> f64 {
        0.0
    }

    fn evaluate(jobs: &mut [JobOf<Self>], _: &Request<BestIndex>, cache: &mut Cache) {
        let cells = |keys: Departure| (keys.hand.0, keys.upcard, keys.action);
        let plays: FxHashMap<_, _> = candidates().map(|(keys, play)| (cells(keys), play)).collect();
        for job in jobs {
            let (Counter { player, counting }, effort) = (&job.game, job.game.effort_of_indices());
            let game = Games::of(cache).game(player);
            let kept = cache.shared(job.shared_work(), |_| KeptBins::default());
            let indices = indices(&game, &counting.shoe, counting.depths, kept, &job.progress.of(effort.total()));
            for mut row in job.rows.each() {
                match indices.get(&plays[&cells(row.keys)]) {
                    Some(&Index { instead_of, side, index, worth }) => {
                        row.set(BestIndex { instead_of, when: side, index, worth });
                    }
                    None => row.leave_out(),
                }
            }
        }
    }

    /// No result can be played. `blackjack-ramp` plays the indices.
    fn simulate(_: &mut JobOf<Self>, _: &Trials<BestIndex>, _: &mut Cache) {}
}
