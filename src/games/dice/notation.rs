//! Dice notation: sums and differences of whole numbers and dice, such as `2d6+1d8-1` or `4d6dl1`.

use winnow::ascii::{Caseless, digit1, space0};
use winnow::combinator::{alt, opt, preceded, repeat, terminated};
use winnow::prelude::*;

use crate::error::{Fault, quoted, with_commas};

const EXAMPLES: &str = "write dice as in d6, 2d6+1d8-1, d%, 4dF or 4d6dl1";

/// A roll written in dice notation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DiceNotation {
    /// The dice, in written order.
    pub pools: Vec<Pool>,
    /// The total of the whole numbers.
    pub constant: i64,
}

/// Some like dice that are rolled together, such as `4d6dl1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pool {
    /// How many are rolled.
    pub dice: u64,
    /// Of each.
    pub faces: u64,
    /// The number on the lowest face: 1, or −1 on a Fudge die.
    pub lowest_face: i64,
    /// Which of them count.
    pub keep: Keep,
    /// Whether their total is taken away.
    pub is_subtracted: bool,
}

/// Which dice of a pool count. Dropping some is keeping the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    /// Every die.
    All,
    /// So many of the highest: at least one, and not all.
    Highest(u64),
    /// So many of the lowest: at least one, and not all.
    Lowest(u64),
}

impl Pool {
    /// How many dice count.
    pub fn kept(&self) -> u64 {
        match self.keep {
            Keep::All => self.dice,
            Keep::Highest(kept) | Keep::Lowest(kept) => kept,
        }
    }

    /// How far its highest total is above its lowest.
    pub(super) fn spread(&self) -> u64 {
        self.kept() * (self.faces - 1)
    }

    /// The least that it adds to the roll.
    fn lowest(&self) -> i64 {
        let least = self.kept() as i64 * self.lowest_face;
        if self.is_subtracted { -(least + self.spread() as i64) } else { least }
    }
}

impl DiceNotation {
    /// The most dice in one roll.
    pub const MOST_DICE: u64 = 200;
    /// No number in a roll, and none of its outcomes, is further from zero than this.
    pub const LARGEST: i64 = 1_000_000;

    /// Reads a roll, in any case and with any spaces around `+` and `-`.
    pub(crate) fn parse(text: &str) -> Result<Self, Fault> {
        let terms = terms.parse(text).map_err(|error| {
            let cause = match &text[error.offset()..] {
                rest if rest.len() == text.len() => format!("{} is not dice notation", quoted(text)),
                rest => format!("{} is not dice notation from {} on", quoted(text), quoted(rest)),
            };
            Fault::new(cause, EXAMPLES)
        })?;
        Self::from_terms(terms).map_err(|fault| Fault::new(format!("{} {}", quoted(text), fault.cause), fault.fix))
    }

    /// Each fault's cause goes on from the roll's text.
    fn from_terms(terms: Vec<(bool, WrittenTerm)>) -> Result<Self, Fault> {
        let mut notation = Self { pools: Vec::new(), constant: 0 };
        for (is_subtracted, term) in terms {
            match term {
                WrittenTerm::Number(digits) if is_subtracted => notation.constant -= number(digits)? as i64,
                WrittenTerm::Number(digits) => notation.constant += number(digits)? as i64,
                WrittenTerm::Dice(dice) => notation.pools.push(dice.checked(is_subtracted)?),
            }
        }
        let dice = notation.dice();
        if dice > Self::MOST_DICE {
            let cause = format!("rolls {} dice, over the limit of {}", with_commas(dice), with_commas(Self::MOST_DICE));
            return Err(Fault::new(cause, "roll fewer dice"));
        }
        let highest = notation.lowest() + notation.outcomes() as i64 - 1;
        if notation.lowest() < -Self::LARGEST || highest > Self::LARGEST {
            return Err(too_large("can come to a number"));
        }
        Ok(notation)
    }

    /// How many dice are rolled, dropped ones too.
    pub fn dice(&self) -> u64 {
        self.pools.iter().map(|pool| pool.dice).sum()
    }

    /// Whether some pool counts only some of its dice.
    pub fn drops_dice(&self) -> bool {
        self.pools.iter().any(|pool| pool.keep != Keep::All)
    }

    /// The lowest outcome.
    pub fn lowest(&self) -> i64 {
        self.constant + self.pools.iter().map(Pool::lowest).sum::<i64>()
    }

    /// How many outcomes there are. Every number from the lowest to the highest can come.
    pub fn outcomes(&self) -> u64 {
        1 + self.pools.iter().map(Pool::spread).sum::<u64>()
    }
}

/// One term as it is written, before its numbers are checked.
enum WrittenTerm<'a> {
    Number(&'a str),
    Dice(WrittenDice<'a>),
}

struct WrittenDice<'a> {
    count: Option<&'a str>,
    die: Die<'a>,
    selection: Option<(KeepOrDrop, Option<&'a str>)>,
}

#[derive(Clone, Copy)]
enum Die<'a> {
    Numbered(&'a str),
    Percentile,
    Fudge,
}

#[derive(Clone, Copy)]
enum KeepOrDrop {
    KeepHighest,
    KeepLowest,
    DropHighest,
    DropLowest,
}

/// Each term, after whether it is subtracted.
fn terms<'a>(input: &mut &'a str) -> winnow::Result<Vec<(bool, WrittenTerm<'a>)>> {
    let first = (opt(sign).map(|sign| sign == Some(true)), term).parse_next(input)?;
    let rest: Vec<_> = terminated(repeat(0.., (sign, term)), space0).parse_next(input)?;
    Ok([first].into_iter().chain(rest).collect())
}

/// Whether the sign is a minus. Word processors turn a hyphen into one of the longer two.
fn sign(input: &mut &str) -> winnow::Result<bool> {
    preceded(space0, alt(('+'.value(false), alt(('-', '−', '–')).value(true)))).parse_next(input)
}

fn term<'a>(input: &mut &'a str) -> winnow::Result<WrittenTerm<'a>> {
    preceded(space0, alt((dice.map(WrittenTerm::Dice), digit1.map(WrittenTerm::Number)))).parse_next(input)
}

fn dice<'a>(input: &mut &'a str) -> winnow::Result<WrittenDice<'a>> {
    let die = alt((digit1.map(Die::Numbered), '%'.value(Die::Percentile), Caseless("f").value(Die::Fudge)));
    let selection = alt((
        Caseless("kh").value(KeepOrDrop::KeepHighest),
        Caseless("kl").value(KeepOrDrop::KeepLowest),
        Caseless("dh").value(KeepOrDrop::DropHighest),
        Caseless("dl").value(KeepOrDrop::DropLowest),
    ));
    (opt(digit1), preceded(Caseless("d"), die), opt((selection, opt(digit1))))
        .map(|(count, die, selection)| WrittenDice { count, die, selection })
        .parse_next(input)
}

impl WrittenDice<'_> {
    fn checked(self, is_subtracted: bool) -> Result<Pool, Fault> {
        let dice = self.count.map_or(Ok(1), number)?;
        let (faces, lowest_face) = match self.die {
            Die::Numbered(faces) => (number(faces)?, 1),
            Die::Percentile => (100, 1),
            Die::Fudge => (3, -1),
        };
        if dice == 0 {
            return Err(Fault::new("rolls 0 dice", "roll at least one die, or leave the term out"));
        }
        if faces == 0 {
            return Err(Fault::new("has a die with no faces", "give each die at least one face"));
        }
        let keep = match self.selection {
            None => Keep::All,
            Some((selection, Some(count))) => selection.of(number(count)?, dice)?,
            Some((_, None)) => {
                return Err(Fault::new("does not say how many dice to keep or drop", "add a count, as in 2d20kh1"));
            }
        };
        Ok(Pool { dice, faces, lowest_face, keep, is_subtracted })
    }
}

impl KeepOrDrop {
    /// What is left when it keeps or drops `count` of `dice`.
    fn of(self, count: u64, dice: u64) -> Result<Keep, Fault> {
        let (verb, kept) = match self {
            Self::KeepHighest | Self::KeepLowest => ("keeps", count),
            Self::DropHighest | Self::DropLowest => ("drops", dice.saturating_sub(count)),
        };
        if kept == 0 || kept > dice {
            let fix = "keep at least one die, and no more than are rolled";
            return Err(Fault::new(format!("{verb} {count} of {dice} dice"), fix));
        }
        Ok(match self {
            _ if kept == dice => Keep::All,
            Self::KeepHighest | Self::DropLowest => Keep::Highest(kept),
            Self::KeepLowest | Self::DropHighest => Keep::Lowest(kept),
        })
    }
}

fn number(digits: &str) -> Result<u64, Fault> {
    digits
        .parse()
        .ok()
        .filter(|&number| number <= DiceNotation::LARGEST as u64)
        .ok_or_else(|| too_large("has a number"))
}

fn too_large(what: &str) -> Fault {
    let cause = format!("{what} beyond the limit of ±{}", with_commas(DiceNotation::LARGEST as u64));
    Fault::new(cause, "use smaller numbers or fewer dice")
}
