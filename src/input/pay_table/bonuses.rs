//! The pay table of a game's bonuses: what its lines can look at in a finished hand.

use std::sync::Arc;

use super::{Fact, Judge, Line, MOST_BYTES, PayTable, VALUES, fact};
use crate::declare::{Code, Domain, Numbers, Origin, Parameter, Word};
use crate::error::{Error, Fault, Result, Source, quoted};
use crate::games::blackjack::{Bonus, BonusCase, BonusSees, Bonuses, LiveHand};
use crate::input::card::hand_text;
use crate::user_file::UserFile;

pub(super) const SPANISH_21: &str = include_str!("../../../pay-tables/spanish_21.toml");

const PAYOUT: Parameter = Parameter::new("pays", "", "", Domain::Number(Numbers::Payout, 0, 10_000));

/// In the order of the variants of `HandSuit`.
const SUITS: Domain = Domain::Words(&[
    Word::new("spades"),
    Word::new("hearts"),
    Word::new("diamonds"),
    Word::new("clubs"),
    Word::new("mixed"),
]);

/// A hand is coded as its index among all hands, so that its cards may be typed in any order.
const HELD: Code = Code {
    in_words: "the values 2 to 10 and A with spaces between them, such as 8 7 6",
    read: read_hand,
    text: hand_text,
};

fn read_hand(text: &str) -> Result<u32, Fault> {
    let card = Parameter::new("held", "", "", Domain::Words(VALUES));
    let rank = |name: &str| card.read(name, Origin::Typed).ok().map(|value| card.key_cell(&value).index());
    let hand = text.split_whitespace().map(rank).collect::<Option<Vec<_>>>().and_then(LiveHand::of);
    hand.filter(|hand| hand.size >= 2).map(|hand| hand.0 as u32).ok_or_else(|| {
        Fault::new(format!("{} is no hand of 21 or less", quoted(text)), format!("write {}", HELD.in_words))
    })
}

/// Here a suiting is one of [`SUITS`].
const FACTS: &[Fact<BonusCase>] = &[
    fact("total", Domain::whole(4, 21), |case, _| case.hand.total().into()),
    fact("cards", Domain::whole(2, 21), |case, _| case.hand.size.into()),
    fact("held", Domain::Coded(&HELD), |case, _| case.hand.0),
    fact("doubled", Domain::Flag, |case, _| case.doubled.into()),
    fact("split", Domain::Flag, |case, _| case.split.into()),
    fact("upcard", Domain::Words(VALUES), |case, _| case.upcard),
    fact("suit", SUITS, |_, suiting| suiting),
];

pub(crate) fn bonuses(file: &UserFile) -> Result<Bonuses> {
    of(&file.source(MOST_BYTES)?)
}

pub(crate) fn spanish_21() -> Bonuses {
    of(&Source::new("spanish_21", SPANISH_21, 1)).expect("a built-in pay table is sound")
}

fn of(source: &Arc<Source>) -> Result<Bonuses> {
    let table = PayTable::read(source, FACTS, &PAYOUT)?;
    if let Some((_, span)) = &table.offered {
        let fix = "leave it out, and add the condition to each line's `when`";
        return Err(Error::input(Fault::new("`offered` is for side bets, not for bonuses", fix).at(span)));
    }
    let [doubled, split, upcard, suit] = ["doubled", "split", "upcard", "suit"].map(|fact| table.reads(fact));
    let is_always = |line: &Line| line.always.as_ref().is_some_and(|always| always.value);
    let lines = table.lines.iter().map(|line| Bonus { pays: line.pays.clone(), always: is_always(line) });

    let (mut judge, mut verdict) = (Judge::new(&table, FACTS), vec![0; table.lines.len() + 1]);
    let bonuses = Bonuses::new(lines.collect(), BonusSees { doubled, split, upcard, suit }, |case: &BonusCase| {
        // A hand that has doubled has a third card.
        let asked = if case.doubled && case.hand.size == 2 { 0 } else { 1 << case.suit as usize };
        judge.judge(case, asked, &mut verdict)?;
        Ok::<_, Error>(verdict[..table.lines.len()].iter().position(|&paid| paid != 0).map(|line| line as u16))
    })?;
    judge.finish().map(|()| bonuses)
}
