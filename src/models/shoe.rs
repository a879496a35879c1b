//! The parameters that the dealer and blackjack models have in common.

use super::shorthand;
use crate::declare::{Numbers, Parameters, WholeOrWord, Word, parameters, words};
use crate::error::{Fault, counted};
use crate::games::blackjack::{RANKS, Rank, Shoe, Soft17};
use crate::value::Value;

/// Far more than a shoe holds, so that removing too many makes a point invalid, which can be skipped.
const MOST_REMOVED: i64 = 1_000_000;

words! {
    impl Soft17 {
        Stand = Word::new("stand").or(&["S17", "stands"]).shown("stands").phrased("dealer stands on soft 17"),
        Hit = Word::new("hit").or(&["H17", "hits"]).shown("hits").phrased("dealer hits soft 17"),
    }
}

parameters! {
    /// The full shoe, and how the dealer draws from it.
    pub(crate) struct TableShoe {
        /// The size of the shoe. Removing cards does not change an infinite one.
        decks: WholeOrWord = "Decks"
            .of(Numbers::WholeOrInfinite, 1, 1000)
            .or("8")
            .with_shorthand(&shorthand::DECKS)
            .sharing_work()
            .headline()
            .phrased_by(decks_in_words),
        /// Whether the ten-spots are taken out, which leaves 48 cards a deck.
        spanish_decks: bool = "Spanish decks"
            .or("false")
            .sharing_work()
            .unlisted_at_default()
            .either("Spanish decks of 48 cards", "decks of 52 cards"),
        /// Whether the dealer stands on a soft 17 (S17) or hits it (H17).
        soft_17: Soft17 = "Dealer on soft 17".or("stand").with_shorthand(&shorthand::SOFT_17).sharing_work().headline(),
    }
}

parameters! {
    pub(crate) struct ShoeParameters {
        table: TableShoe = group,
        /// Whether the dealer checks for a blackjack before play, as in the US, or not, as in Europe.
        peek: bool = "Dealer peeks"
            .or("true")
            .with_shorthand(&shorthand::PEEK)
            .headline()
            .shown_as("US (peek)", "European (no peek)")
            .either("dealer peeks (US)", "no peek (European)"),
        removed: Removed = group.or("0").sharing_work().unlisted_at_default(),
    }
}

parameters! {
    pub(crate) struct Removed {
        /// Twos already out of the shoe.
        removed_2: u32 = "Twos removed".within(0, MOST_REMOVED).either("1 two removed", "{} twos removed"),
        /// Threes already out of the shoe.
        removed_3: u32 = "Threes removed".within(0, MOST_REMOVED).either("1 three removed", "{} threes removed"),
        /// Fours already out of the shoe.
        removed_4: u32 = "Fours removed".within(0, MOST_REMOVED).either("1 four removed", "{} fours removed"),
        /// Fives already out of the shoe.
        removed_5: u32 = "Fives removed".within(0, MOST_REMOVED).either("1 five removed", "{} fives removed"),
        /// Sixes already out of the shoe.
        removed_6: u32 = "Sixes removed".within(0, MOST_REMOVED).either("1 six removed", "{} sixes removed"),
        /// Sevens already out of the shoe.
        removed_7: u32 = "Sevens removed".within(0, MOST_REMOVED).either("1 seven removed", "{} sevens removed"),
        /// Eights already out of the shoe.
        removed_8: u32 = "Eights removed".within(0, MOST_REMOVED).either("1 eight removed", "{} eights removed"),
        /// Nines already out of the shoe.
        removed_9: u32 = "Nines removed".within(0, MOST_REMOVED).either("1 nine removed", "{} nines removed"),
        /// Tens, jacks, queens and kings already out of the shoe.
        removed_10: u32 = "Tens removed".within(0, MOST_REMOVED).either("1 ten removed", "{} tens removed"),
        /// Aces already out of the shoe.
        removed_a: u32 = "Aces removed".within(0, MOST_REMOVED).either("1 ace removed", "{} aces removed"),
    }
}

fn decks_in_words(decks: &Value) -> String {
    decks.as_whole().map_or_else(|| "an infinite shoe".to_owned(), |decks| counted(decks as u64, "deck"))
}

impl Removed {
    fn by_rank(&self) -> [u32; RANKS] {
        [
            self.removed_2,
            self.removed_3,
            self.removed_4,
            self.removed_5,
            self.removed_6,
            self.removed_7,
            self.removed_8,
            self.removed_9,
            self.removed_10,
            self.removed_a,
        ]
    }
}

/// Of so many decks, or of infinitely many.
pub(super) fn full_shoe(decks: Option<u16>, is_spanish: bool) -> Shoe {
    let shoe = decks.map_or(Shoe::INFINITE, Shoe::decks);
    if is_spanish { shoe.spanish() } else { shoe }
}

impl TableShoe {
    pub(crate) fn full_shoe(&self) -> Shoe {
        full_shoe(self.decks.0, self.spanish_decks)
    }

    /// The cards that are left, unless more are removed than there are.
    pub(crate) fn shoe_less(&self, removed: &Removed) -> Result<Shoe, Fault> {
        let (mut shoe, removed) = (self.full_shoe(), removed.by_rank());
        if shoe.is_infinite() {
            return Ok(shoe);
        }
        if let Some(rank) = (0..RANKS).find(|&rank| removed[rank] > u32::from(shoe.counts[rank])) {
            return Err(too_many_removed(&shoe, rank, removed[rank]));
        }
        for (count, removed) in shoe.counts.iter_mut().zip(removed) {
            *count -= removed as u16;
        }
        Ok(shoe)
    }
}

impl ShoeParameters {
    pub(crate) fn shoe(&self) -> Result<Shoe, Fault> {
        self.table.shoe_less(&self.removed)
    }

    /// How many times as likely a valid shoe is to pass the peek as the full one.
    pub(crate) fn weight_after_peek(&self) -> f64 {
        match self.shoe() {
            Ok(shoe) if self.peek => shoe.passes_peek() / self.table.full_shoe().passes_peek(),
            _ => 1.0,
        }
    }
}

/// Such as "6 Spanish decks".
pub(super) fn finite_decks_in_words(full: &Shoe) -> String {
    let decks = full.counts[0] / 4;
    counted(decks.into(), if *full == Shoe::decks(decks) { "deck" } else { "Spanish deck" })
}

#[cold]
fn too_many_removed(full: &Shoe, rank: Rank, removed: u32) -> Fault {
    let (name, held) = (Removed::DECLARED[rank].name, full.counts[rank]);
    let cause = format!("`{name}` is {removed}, but a shoe of {} holds only {held}", finite_decks_in_words(full));
    Fault::new(cause, "remove fewer cards, or use more decks")
}

/// Checks that a shoe cannot run out before `what` is finished, which takes at most `least_points`.
pub(crate) fn check_lasts(shoe: &Shoe, least_points: u32, what: &str) -> Result<(), Fault> {
    if shoe.is_infinite() || shoe.points() >= least_points {
        return Ok(());
    }
    Err(Fault::new(
        format!(
            "the shoe holds {} points with aces as 1, and needs {least_points} to be sure of finishing {what}",
            shoe.points()
        ),
        "remove fewer cards, or use more decks",
    ))
}

/// About how many cards are drawn to finish the dealer's hand, dealing blackjacks again.
pub(crate) fn draws_under(shoe: &Shoe, upcard: Rank, no_blackjack: bool) -> f64 {
    2.0 + if no_blackjack { 1.0 / shoe.blackjack_chances(upcard).1 } else { 1.0 }
}
