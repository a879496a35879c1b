//! The pay table of a game's bonuses: what its lines can look at in a finished hand.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::judge::{Judge, facts};
use super::{BuiltIn, Line, MOST_BYTES, PayTable, VALUES, built_in};
use crate::declare::{Code, Domain, Origin, Parameter};
use crate::error::{Error, Fault, Result, Source, quoted};
use crate::games::blackjack::{Bonus, BonusCase, BonusSees, Bonuses, Hand, unbusted_hands};
use crate::user_file::UserFile;

pub(super) const SPANISH_21: BuiltIn = built_in!("spanish_21");

const PAYOUT: Parameter = Parameter::new("pays", "", "", Domain::Payout { least: 0, most: 10_000 });

/// In the order of the variants of `HandSuit`.
const SUITS: Domain =
    Domain::Words(&[("spades", &[]), ("hearts", &[]), ("diamonds", &[]), ("clubs", &[]), ("mixed", &[])]);

/// A hand is coded as its index among all hands, so that its cards may be typed in any order.
const HELD: Code = Code {
    in_words: "the values 2 to 10 and A with spaces between them, such as 8 7 6",
    read: read_hand,
    text: hand_text,
};

fn read_hand(text: &str) -> Result<u32, Fault> {
    let card = Parameter::new("held", "", "", Domain::Words(VALUES));
    let rank = |name: &str| card.read(name, Origin::Typed).ok().map(|value| card.key_cell(&value).index());
    // No hand has more cards than that, and the total of many more would not fit.
    let hand = text.split_whitespace().take(22).map(rank).collect::<Option<Vec<_>>>().map(Hand::of);
    let found = unbusted_hands().iter().position(|&other| Some(other) == hand && other.size >= 2);
    found.map(|index| index as u32).ok_or_else(|| {
        Fault::new(format!("{} is no hand of 21 or less", quoted(text)), format!("write {}", HELD.in_words))
    })
}

fn hand_text(index: u32) -> String {
    unbusted_hands()[index as usize].cards().rev().map(|rank| VALUES[rank].0).collect::<Vec<_>>().join(" ")
}

facts! {
    Total = "total" in Domain::Whole { least: 4, most: 21 },
    Cards = "cards" in Domain::Whole { least: 2, most: 21 },
    Held = "held" in Domain::Coded(&HELD),
    Doubled = "doubled" in Domain::Flag,
    Split = "split" in Domain::Flag,
    Upcard = "upcard" in Domain::Words(VALUES),
    Suit = "suit" in SUITS,
}

pub(crate) fn bonuses(file: &UserFile) -> Result<Bonuses> {
    of(&file.source(MOST_BYTES)?)
}

pub(crate) fn spanish_21() -> Bonuses {
    of(&SPANISH_21.source()).expect("a built-in pay table is sound")
}

fn of(source: &Arc<Source>) -> Result<Bonuses> {
    let table = PayTable::read(source, Fact::DECLARED, &PAYOUT)?;
    if let Some((_, span)) = &table.offered {
        let fix = "leave it out, and add the condition to each line's `when`";
        return Err(Error::input(Fault::new("`offered` is for side bets, not for bonuses", fix).at(span)));
    }
    let [doubled, split, upcard, suit] =
        [Fact::Doubled, Fact::Split, Fact::Upcard, Fact::Suit].map(|fact| table.reads(fact as usize));
    let is_always = |line: &Line| line.always.as_ref().is_some_and(|always| always.value);
    let lines = table.lines.iter().map(|line| Bonus { pays: line.pays.clone(), always: is_always(line) });
    let indices: FxHashMap<Hand, usize> = unbusted_hands().iter().copied().zip(0..).collect();

    let (mut judge, mut verdict) = (Judge::new(&table, Fact::Suit as usize), vec![0; table.lines.len() + 1]);
    let bonuses = Bonuses::new(lines.collect(), BonusSees { doubled, split, upcard, suit }, |case: &BonusCase| {
        let BonusCase { hand, doubled, split, upcard, suit } = *case;
        let value = |fact: usize, suiting: usize| match Fact::ALL[fact] {
            Fact::Total => hand.total().into(),
            Fact::Cards => hand.size.into(),
            Fact::Held => indices[&hand],
            Fact::Doubled => doubled.into(),
            Fact::Split => split.into(),
            Fact::Upcard => upcard,
            Fact::Suit => suiting,
        };
        // A hand that has doubled has a third card.
        let asked = if doubled && hand.size == 2 { 0 } else { 1 << suit as usize };
        judge.judge(&value, asked, &mut verdict)?;
        Ok::<_, Error>(verdict[..table.lines.len()].iter().position(|&paid| paid != 0).map(|line| line as u16))
    })?;
    table.check_all_are_paid(&judge).map(|()| bonuses)
}
