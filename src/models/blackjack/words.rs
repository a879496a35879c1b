//! The words for actions, a card's codes, kinds of hand and the cards held.

use crate::chunk::Cell;
use crate::declare::{CellValue, Code, Domain, Word, joined, words};
use crate::error::{Fault, quoted};
use crate::games::blackjack::{Action, CardCode, CardRow, LiveHand};
use crate::input::card::{Card, hand_text};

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

#[rustfmt::skip]
const HARD_ROWS: &[Word] = &[
    hard("hard 5"), hard("hard 6"), hard("hard 7"), hard("hard 8"), hard("hard 9"),
    hard("hard 10"), hard("hard 11"), hard("hard 12"), hard("hard 13"), hard("hard 14"),
    hard("hard 15"), hard("hard 16"), hard("hard 17"), hard("hard 18"), hard("hard 19"),
];

#[rustfmt::skip]
const SOFT_ROWS: &[Word] = &[
    soft("soft 13"), soft("soft 14"), soft("soft 15"), soft("soft 16"),
    soft("soft 17"), soft("soft 18"), soft("soft 19"), soft("soft 20"),
];

#[rustfmt::skip]
const PAIRS: &[Word] = &[
    pair("pair 2"), pair("pair 3"), pair("pair 4"), pair("pair 5"),
    pair("pair 6"), pair("pair 7"), pair("pair 8"), pair("pair 9"),
    pair("pair 10").or(&["pair T", "pair J", "pair Q", "pair K"]), pair("pair A").or(&["pair ace"]),
];

words! {
    /// A row of the strategy card, by its index in [`CardRow::all`].
    pub(crate) struct RowName(usize) = &joined::<{ CardRow::COUNT }>(&[HARD_ROWS, SOFT_ROWS, PAIRS])
}

impl RowName {
    pub(crate) fn row(self) -> CardRow {
        CardRow::all().nth(self.0).expect("each word is a row's")
    }
}

words! {
    /// The kind of any unbusted hand. Beside a card's rows there are hard 20 and the two 21s.
    pub(crate) struct HandName(usize) =
        &joined::<36>(&[HARD_ROWS, &[hard("hard 20"), hard("hard 21")], SOFT_ROWS, &[soft("soft 21")], PAIRS])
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

/// The row key `held`, written as `A 10 5`. Hands rise by their highest card, then by the next, and so on.
impl CellValue for LiveHand {
    const DOMAIN: Domain = Domain::Coded(&Code {
        in_words: "three cards or more with spaces between them, such as A 10 5",
        read: read_held,
        text: hand_text,
    });

    fn to_cell(self) -> Cell {
        Cell::whole(self.0)
    }

    fn from_cell(cell: Cell) -> Self {
        Self(cell.index())
    }
}

/// The cards may come in any order.
fn read_held(text: &str) -> Result<u32, Fault> {
    let fix = "give three cards or more that do not bust, such as A 10 5";
    let refusal = |text: &str, cause: &str| Fault::new(format!("{} is {cause}", quoted(text)), fix);
    let names = text.split(|c: char| c.is_whitespace() || matches!(c, ',' | '-')).filter(|name| !name.is_empty());
    let ranks = names.map(|name| Card::rank(name).ok_or_else(|| refusal(name, "no card")));
    let hand = LiveHand::of(ranks.collect::<Result<Vec<_>, _>>()?).ok_or_else(|| refusal(text, "a bust"))?;
    if hand.size < 3 { Err(refusal(text, "fewer than three cards")) } else { Ok(hand.0 as u32) }
}
