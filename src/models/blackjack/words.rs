//! The words for actions, a card's codes, kinds of hand and the cards held.

use std::sync::LazyLock;

use crate::chunk::Cell;
use crate::declare::{Code, Domain, KeyValue, Word, Words, words};
use crate::error::{Fault, quoted};
use crate::games::blackjack::{Action, CardCode, CardRow, LiveHand, RANKS, Rank};
use crate::models::shoe::Card;

// Each action's colour, on cards and in charts. A card's code takes that of its first choice.
const STANDING: [u8; 3] = [0xed, 0xc9, 0x48];
const HITTING: [u8; 3] = [0xee, 0x88, 0x66];
const DOUBLING: [u8; 3] = [0x77, 0xaa, 0xdd];
const SPLITTING: [u8; 3] = [0x44, 0xbb, 0x99];
const SURRENDERING: [u8; 3] = [0xc9, 0xa7, 0xe0];

words! {
    impl Action {
        Stand = Word::new("stand").lettered("S").coloured(STANDING),
        Hit = Word::new("hit").lettered("H").coloured(HITTING),
        Double = Word::new("double").lettered("D").coloured(DOUBLING),
        Split = Word::new("split").lettered("P").coloured(SPLITTING),
        Surrender = Word::new("surrender").lettered("R").coloured(SURRENDERING),
    }
}

words! {
    impl CardCode {
        Stand = Word::new("S").phrased("stand").coloured(STANDING),
        Hit = Word::new("H").phrased("hit").coloured(HITTING),
        Split = Word::new("P").phrased("split").coloured(SPLITTING),
        DoubleOrStand = Word::new("Ds").phrased("double, or else stand").coloured(DOUBLING),
        DoubleOrHit = Word::new("Dh").phrased("double, or else hit").coloured(DOUBLING),
        DoubleOrSplit = Word::new("Dp").phrased("double, or else split").coloured(DOUBLING),
        SurrenderOrStand = Word::new("Rs").phrased("surrender, or else stand").coloured(SURRENDERING),
        SurrenderOrHit = Word::new("Rh").phrased("surrender, or else hit").coloured(SURRENDERING),
        SurrenderOrSplit = Word::new("Rp").phrased("surrender, or else split").coloured(SURRENDERING),
        SplitOrStand = Word::new("Ps").phrased("split if a split hand may be doubled, or else stand").coloured(SPLITTING),
        SplitOrHit = Word::new("Ph").phrased("split if a split hand may be doubled, or else hit").coloured(SPLITTING),
        SplitOrDouble = Word::new("Pd").phrased("split if a split hand may be doubled, or else double").coloured(SPLITTING),
    }
}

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
    pub(crate) fn row(self) -> CardRow {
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

/// Every unbusted hand of three cards or more, rising by its highest card, then by the next, and so on.
static IN_ORDER: LazyLock<Vec<LiveHand>> = LazyLock::new(|| {
    let mut hands: Vec<LiveHand> = LiveHand::all().filter(|hand| hand.size >= 3).collect();
    hands.sort_unstable_by_key(counts_from_highest);
    hands.sort_unstable_by_key(counts_from_highest);
    hands
});

fn counts_from_highest(hand: &LiveHand) -> [u8; RANKS] {
    let mut counts = hand.counts;
    counts.reverse();
    counts
}

/// The row key `held`, written as `A 10 5`: a hand, by its index among all such hands in order.
#[derive(Clone, Copy)]
pub(crate) struct Held(usize);

impl Held {
    /// The shortest hands first, and those of one size in order.
    pub(super) fn by_size() -> &'static [Self] {
        static BY_SIZE: LazyLock<Vec<Held>> = LazyLock::new(|| {
            let mut all: Vec<Held> = (0..IN_ORDER.len()).map(Held).collect();
            all.sort_by_key(|held| held.hand().size);
            all
        });
        &BY_SIZE
    }

    pub(super) fn hand(self) -> LiveHand {
        IN_ORDER[self.0]
    }
}

impl KeyValue for Held {
    const DOMAIN: Domain = Domain::Coded(&Code {
        in_words: "three cards or more with spaces between them, such as A 10 5",
        read: index_of,
        text: text_of,
    });

    #[inline]
    fn to_cell(self) -> Cell {
        Cell::whole(self.0)
    }

    #[inline]
    fn from_cell(cell: Cell) -> Self {
        Self(cell.index())
    }
}

fn text_of(index: u32) -> String {
    let names: Vec<&str> = IN_ORDER[index as usize].cards().rev().map(|rank| Card::WORDS[rank].name).collect();
    names.join(" ")
}

/// The cards may come in any order.
fn index_of(text: &str) -> Result<u32, Fault> {
    let refusal = |cause: String| Fault::new(cause, "give three cards or more that do not bust, such as A 10 5");
    let mut hand = LiveHand::of([]).expect("no cards are no bust");
    for name in text.split(|c: char| c.is_whitespace() || matches!(c, ',' | '-')).filter(|name| !name.is_empty()) {
        let rank = rank_of(name).ok_or_else(|| refusal(format!("{} is no card", quoted(name))))?;
        hand = hand.with(rank).ok_or_else(|| refusal(format!("{} is a bust", quoted(text))))?;
    }
    let index = IN_ORDER.binary_search_by_key(&counts_from_highest(&hand), counts_from_highest);
    index.map(|index| index as u32).map_err(|_| refusal(format!("{} is fewer than three cards", quoted(text))))
}

fn rank_of(name: &str) -> Option<Rank> {
    Card::WORDS.iter().position(|word| word.spellings().any(|spelling| spelling.eq_ignore_ascii_case(name)))
}
