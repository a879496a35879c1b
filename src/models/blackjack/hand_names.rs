//! The words for kinds of hand.

use crate::declare::{Word, words};
use crate::games::blackjack::CardRow;

const fn hard(name: &'static str) -> Word {
    Word::new(name).in_group("Hard totals")
}

const fn soft(name: &'static str) -> Word {
    Word::new(name).in_group("Soft totals")
}

const fn pair(name: &'static str) -> Word {
    Word::new(name).in_group("Pairs")
}

words! {
    /// A row of the strategy card, by its index in [`CardRow::all`].
    pub(crate) struct RowName(usize) = [
        hard("hard 5"), hard("hard 6"), hard("hard 7"), hard("hard 8"),
        hard("hard 9"), hard("hard 10"), hard("hard 11"), hard("hard 12"),
        hard("hard 13"), hard("hard 14"), hard("hard 15"), hard("hard 16"),
        hard("hard 17"), hard("hard 18"), hard("hard 19"),
        soft("soft 13"), soft("soft 14"), soft("soft 15"), soft("soft 16"),
        soft("soft 17"), soft("soft 18"), soft("soft 19"), soft("soft 20"),
        pair("pair 2"), pair("pair 3"), pair("pair 4"), pair("pair 5"),
        pair("pair 6"), pair("pair 7"), pair("pair 8"), pair("pair 9"),
        pair("pair 10").or(&["pair T", "pair J", "pair Q", "pair K"]), pair("pair A").or(&["pair ace"]),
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
        hard("hard 5"), hard("hard 6"), hard("hard 7"), hard("hard 8"),
        hard("hard 9"), hard("hard 10"), hard("hard 11"), hard("hard 12"),
        hard("hard 13"), hard("hard 14"), hard("hard 15"), hard("hard 16"),
        hard("hard 17"), hard("hard 18"), hard("hard 19"), hard("hard 20"),
        hard("hard 21"),
        soft("soft 13"), soft("soft 14"), soft("soft 15"), soft("soft 16"),
        soft("soft 17"), soft("soft 18"), soft("soft 19"), soft("soft 20"),
        soft("soft 21"),
        pair("pair 2"), pair("pair 3"), pair("pair 4"), pair("pair 5"),
        pair("pair 6"), pair("pair 7"), pair("pair 8"), pair("pair 9"),
        pair("pair 10").or(&["pair T", "pair J", "pair Q", "pair K"]), pair("pair A").or(&["pair ace"]),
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
