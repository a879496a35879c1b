//! The words for kinds of hand.

use crate::declare::{Word, words};
use crate::games::blackjack::CardRow;

words! {
    /// A row of the strategy card, by its index in [`CardRow::all`].
    pub(crate) struct RowName(usize) = [
        Word::new("hard 5"), Word::new("hard 6"), Word::new("hard 7"), Word::new("hard 8"),
        Word::new("hard 9"), Word::new("hard 10"), Word::new("hard 11"), Word::new("hard 12"),
        Word::new("hard 13"), Word::new("hard 14"), Word::new("hard 15"), Word::new("hard 16"),
        Word::new("hard 17"), Word::new("hard 18"), Word::new("hard 19"),
        Word::new("soft 13"), Word::new("soft 14"), Word::new("soft 15"), Word::new("soft 16"),
        Word::new("soft 17"), Word::new("soft 18"), Word::new("soft 19"), Word::new("soft 20"),
        Word::new("pair 2"), Word::new("pair 3"), Word::new("pair 4"), Word::new("pair 5"),
        Word::new("pair 6"), Word::new("pair 7"), Word::new("pair 8"), Word::new("pair 9"),
        Word::new("pair 10").or(&["pair T", "pair J", "pair Q", "pair K"]), Word::new("pair A").or(&["pair ace"]),
    ]
}

impl RowName {
    pub(super) fn row(self) -> CardRow {
        CardRow::all().nth(self.0).expect("each word is a row's")
    }
}

words! {
    /// The kind of any unbusted hand. Beside a card's rows there are hard 20 and the two 21s.
    pub(crate) struct HandName(usize) = [
        Word::new("hard 5"), Word::new("hard 6"), Word::new("hard 7"), Word::new("hard 8"),
        Word::new("hard 9"), Word::new("hard 10"), Word::new("hard 11"), Word::new("hard 12"),
        Word::new("hard 13"), Word::new("hard 14"), Word::new("hard 15"), Word::new("hard 16"),
        Word::new("hard 17"), Word::new("hard 18"), Word::new("hard 19"), Word::new("hard 20"),
        Word::new("hard 21"),
        Word::new("soft 13"), Word::new("soft 14"), Word::new("soft 15"), Word::new("soft 16"),
        Word::new("soft 17"), Word::new("soft 18"), Word::new("soft 19"), Word::new("soft 20"),
        Word::new("soft 21"),
        Word::new("pair 2"), Word::new("pair 3"), Word::new("pair 4"), Word::new("pair 5"),
        Word::new("pair 6"), Word::new("pair 7"), Word::new("pair 8"), Word::new("pair 9"),
        Word::new("pair 10").or(&["pair T", "pair J", "pair Q", "pair K"]), Word::new("pair A").or(&["pair ace"]),
    ]
}

impl HandName {
    /// Hard 4 and soft 12 have no name, since only a pair makes them.
    pub(super) fn of(kind: CardRow) -> Self {
        const HARD_TOTALS: usize = 17;
        const SOFT_TOTALS: usize = 9;
        Self(match kind {
            CardRow::Hard(total) => usize::from(total) - 5,
            CardRow::Soft(total) => HARD_TOTALS + usize::from(total) - 13,
            CardRow::Pair(rank) => HARD_TOTALS + SOFT_TOTALS + rank,
        })
    }
}
