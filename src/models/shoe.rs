//! The parameters that the dealer and blackjack models have in common.

use crate::error::{Fault, counted};
use crate::games::blackjack::{RANKS, Rank, Shoe, Soft17};
use crate::table::{Choice, Domain, Parameter, Point};

pub const DECKS: usize = 0;
const SOFT_17: usize = 1;
const PEEK: usize = 2;
pub const REMOVED_2: usize = 3;

pub const RANK_WORDS: &[Choice] = &[
    ("2", &["two", "deuce"]),
    ("3", &["three"]),
    ("4", &["four"]),
    ("5", &["five"]),
    ("6", &["six"]),
    ("7", &["seven"]),
    ("8", &["eight"]),
    ("9", &["nine"]),
    ("10", &["ten", "T", "J", "Q", "K", "jack", "queen", "king"]),
    ("A", &["ace"]),
];

pub const UPCARD: Parameter =
    Parameter::new("upcard", "Dealer's upcard", "The dealer's face-up card.", Domain::Words(RANK_WORDS));

/// Its domain is wide because removing too many makes a point invalid, which can be skipped.
const fn removed(name: &'static str, title: &'static str, about: &'static str) -> Parameter {
    Parameter::new(name, title, about, Domain::Whole { least: 0, most: 1_000_000 }).or("0").sharing_work()
}

pub const PARAMETERS: [Parameter; 13] = [
    Parameter::new(
        "decks",
        "Decks",
        "The size of the shoe. Removing cards does not change an infinite one.",
        Domain::WholeOrInfinite { least: 1, most: 1000 },
    )
    .or("8")
    .headline()
    .sharing_work(),
    Parameter::new(
        "soft_17",
        "Dealer on soft 17",
        "Whether the dealer stands on a soft 17 (S17) or hits it (H17).",
        Domain::Words(&[("stand", &["S17", "stands"]), ("hit", &["H17", "hits"])]),
    )
    .or("stand")
    .headline()
    .sharing_work(),
    Parameter::new(
        "peek",
        "Dealer peeks",
        "Whether the dealer checks for a blackjack before play, as in the US, or not, as in Europe.",
        Domain::Flag,
    )
    .or("true")
    .headline(),
    removed("removed_2", "Twos removed", "Twos already out of the shoe."),
    removed("removed_3", "Threes removed", "Threes already out of the shoe."),
    removed("removed_4", "Fours removed", "Fours already out of the shoe."),
    removed("removed_5", "Fives removed", "Fives already out of the shoe."),
    removed("removed_6", "Sixes removed", "Sixes already out of the shoe."),
    removed("removed_7", "Sevens removed", "Sevens already out of the shoe."),
    removed("removed_8", "Eights removed", "Eights already out of the shoe."),
    removed("removed_9", "Nines removed", "Nines already out of the shoe."),
    removed("removed_10", "Tens removed", "Tens, jacks, queens and kings already out of the shoe."),
    removed("removed_a", "Aces removed", "Aces already out of the shoe."),
];

pub fn soft_17(point: Point) -> Soft17 {
    point.choice(SOFT_17, &[Soft17::Stand, Soft17::Hit])
}

pub fn peek(point: Point) -> bool {
    point.flag(PEEK)
}

fn checked_shoe(point: Point) -> Result<Shoe, Fault> {
    let Some(decks) = point.value(DECKS).as_whole() else { return Ok(Shoe::INFINITE) };
    (0..RANKS).try_fold(Shoe::decks(decks as u16), |shoe, rank| {
        let removed = point.whole(REMOVED_2 + rank);
        u16::try_from(removed).ok().and_then(|removed| shoe.without(rank, removed)).ok_or_else(|| {
            let (name, held) = (PARAMETERS[REMOVED_2 + rank].name, shoe.counts[rank]);
            let cause =
                format!("`{name}` is {removed}, but a shoe of {} holds only {held}", counted(decks as u64, "deck"));
            Fault::new(cause, "remove fewer cards, or use more decks")
        })
    })
}

pub fn shoe(point: Point) -> Shoe {
    checked_shoe(point).expect("the point is valid")
}

/// Checks that the shoe exists, and cannot run out before `what` is finished.
pub fn check(point: Point, least_points: u32, what: &str) -> Result<(), Fault> {
    let shoe = checked_shoe(point)?;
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

/// Whether there are figures for an upcard that is still in this shoe: a peek must be able to pass.
pub fn can_show(shoe: &Shoe, upcard: Rank, peek: bool) -> bool {
    shoe.counts[upcard] > 0 && !(peek && shoe.blackjack_chances(upcard).1 == 0.0)
}

/// About how many cards are drawn to finish the dealer's hand, dealing blackjacks again.
pub fn draws_under(shoe: &Shoe, upcard: Rank, no_blackjack: bool) -> f64 {
    2.0 + if no_blackjack { 1.0 / shoe.blackjack_chances(upcard).1 } else { 1.0 }
}
