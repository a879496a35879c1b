//! What a roll in dice notation is: its terms, and its meaning in words.
//!
//! Rerolls, floors, successes and explosions each turn one die into another die, so a pool is only some dice and which
//! of them count. The members of a group such as `{2d6,d12}kh1` are dice too, each with a whole roll for its faces.

use std::fmt;

use super::size::Size;
use crate::error::counted;

/// A roll written in dice notation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DiceNotation {
    pub(super) term: Term,
    pub(super) size: Size,
}

impl DiceNotation {
    /// The most dice in one roll, and the most times that one of them is rolled as it explodes.
    pub const MOST_DICE: u64 = 200;
    /// The most outcomes of a roll, or of any part of it.
    pub const MOST_OUTCOMES: u64 = 20_000;
    /// No number in a roll, and none of its outcomes, is further from zero than this.
    pub const LARGEST: i64 = 1_000_000;

    /// How many dice are rolled at first, dropped ones too.
    pub fn dice(&self) -> u64 {
        self.size.dice
    }

    /// About how many times a die is thrown, with the rerolls and explosions.
    pub fn throws(&self) -> u64 {
        self.size.throws
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Term {
    Number(i64),
    Negative(Box<Term>),
    Sum(Vec<Term>),
    Product(Vec<Term>),
    Pool(Pool),
}

/// Dice that are rolled together, of which some may be dropped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Pool {
    /// How many there are of each die.
    pub(super) kinds: Vec<(u64, Die)>,
    /// How many of the lowest do not count, and how many of the highest.
    pub(super) dropped: [u64; 2],
    /// How many of the die's modifiers apply only once the others are dropped. Unlike dice have none such.
    pub(super) late_modifiers: usize,
}

impl Pool {
    pub(super) fn dice(&self) -> u64 {
        self.kinds.iter().map(|(count, _)| count).sum()
    }

    pub(super) fn kept(&self) -> u64 {
        self.dice() - self.dropped[0] - self.dropped[1]
    }

    /// The lowest face and the number of faces, if the dice are alike and plain, and are dropped from one end only.
    pub(super) fn as_plain_keep(&self) -> Option<(i64, u64)> {
        self.kinds[0].1.as_plain().filter(|_| self.kinds.len() == 1 && self.dropped.contains(&0))
    }

    /// A die's modifiers before the dropping, and after it.
    pub(super) fn modifiers<'a>(&self, die: &'a Die) -> (&'a [Modifier], &'a [Modifier]) {
        die.modifiers.split_at(die.modifiers.len() - self.late_modifiers)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Die {
    pub(super) faces: Faces,
    /// In written order. One that rolls again rolls the die that the earlier ones have made.
    pub(super) modifiers: Vec<Modifier>,
    /// With all its modifiers.
    pub(super) size: Size,
}

impl Die {
    /// The lowest face and the number of faces, if each is as likely and they run without a gap.
    pub(super) fn as_plain(&self) -> Option<(i64, u64)> {
        let is_plain = matches!(self.faces, Faces::Range { .. }) && self.modifiers.is_empty();
        is_plain.then(|| (self.size.lowest, self.size.outcomes()))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Faces {
    Range { lowest: i64, highest: i64 },
    Listed(Vec<i64>),
    Roll(Box<Term>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Modifier {
    Min(i64),
    Max(i64),
    /// The die is worth 1 if it passes, and else 0.
    Success(Test),
    RerollOnce(Test),
    Reroll(Test),
    /// The last of `most_rolls` rolls stands, whatever it shows.
    Explode {
        test: Test,
        most_rolls: u64,
    },
}

impl Modifier {
    /// What it makes of a value, unless it rolls again.
    pub(super) fn map(self, value: i64) -> Option<i64> {
        match self {
            Self::Min(least) => Some(value.max(least)),
            Self::Max(most) => Some(value.min(most)),
            Self::Success(test) => Some(test.passes(value).into()),
            Self::RerollOnce(_) | Self::Reroll(_) | Self::Explode { .. } => None,
        }
    }

    /// Whether a higher die never ends up lower. It then makes no difference if it comes before or after a drop.
    pub(super) fn keeps_order(self) -> bool {
        matches!(self, Self::Min(_) | Self::Max(_) | Self::Success(Test::AtLeast(_)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Test {
    Exactly(i64),
    AtLeast(i64),
    AtMost(i64),
}

impl Test {
    pub(super) fn passes(self, value: i64) -> bool {
        match self {
            Self::Exactly(target) => value == target,
            Self::AtLeast(least) => value >= least,
            Self::AtMost(most) => value <= most,
        }
    }
}

/// The roll in words, since rollers read some forms differently: `4 six-sided dice, dropping the lowest`.
impl fmt::Display for DiceNotation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.term.in_words())
    }
}

impl Term {
    fn in_words(&self) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            Self::Negative(term) => format!("minus {}", term.as_part()),
            Self::Sum(terms) => {
                let added = |term: &Self| if let Self::Negative(_) = term { "" } else { "plus " };
                let later = terms[1..].iter().map(|term| format!(" {}{}", added(term), term.as_part()));
                later.fold(terms[0].as_part(), |words, more| words + &more)
            }
            Self::Product(factors) => factors.iter().map(Self::as_part).collect::<Vec<_>>().join(" times "),
            Self::Pool(pool) => pool.in_words(),
        }
    }

    /// In brackets, if its words could run into those around it.
    fn as_part(&self) -> String {
        match (self, self.in_words()) {
            (Self::Number(_) | Self::Negative(_), words) => words,
            (Self::Pool(_), words) if !words.contains(',') => words,
            (_, words) => format!("({words})"),
        }
    }
}

impl Pool {
    fn in_words(&self) -> String {
        let named = |(count, die): &(u64, Die)| {
            let noun = if *count == 1 { "die" } else { "dice" };
            match &die.faces {
                Faces::Range { lowest: 1, highest } => {
                    format!("{count} {noun} of {}", counted(*highest as u64, "face"))
                }
                Faces::Range { lowest, highest } => format!("{count} {noun} showing {lowest} to {highest}"),
                Faces::Listed(faces) => {
                    format!("{count} {noun} showing {}", faces.iter().map(i64::to_string).collect::<Vec<_>>().join("/"))
                }
                Faces::Roll(term) => term.as_part(),
            }
        };
        let with = |words: String, modifiers: &[Modifier]| {
            modifiers.iter().fold(words, |words, modifier| format!("{words}, {}", modifier.in_words()))
        };
        let early = |kind: &(u64, Die)| with(named(kind), self.modifiers(&kind.1).0);
        let mut words = self.kinds.iter().map(early).collect::<Vec<_>>().join(" and ");
        let the = |end: &str, count: u64| if count == 1 { format!("the {end}") } else { format!("the {end} {count}") };
        words += &match self.dropped {
            [0, 0] => String::new(),
            [low, 0] if low < self.kept() => format!(", dropping {}", the("lowest", low)),
            [0, high] if high < self.kept() => format!(", dropping {}", the("highest", high)),
            [_, 0] => format!(", keeping {}", the("highest", self.kept())),
            [0, _] => format!(", keeping {}", the("lowest", self.kept())),
            [low, high] => format!(", dropping {} and {}", the("lowest", low), the("highest", high)),
        };
        with(words, self.modifiers(&self.kinds[0].1).1)
    }
}

impl Modifier {
    fn in_words(self) -> String {
        match self {
            Self::Min(least) => format!("each worth at least {least}"),
            Self::Max(most) => format!("each worth at most {most}"),
            Self::Success(test) => format!("each worth 1 on {test} and else 0"),
            Self::RerollOnce(test) => format!("each rerolled once on {test}"),
            Self::Reroll(test) => format!("each rerolled as long as it shows {test}"),
            Self::Explode { test, .. } => format!("each rolled again and added to on {test}"),
        }
    }
}

impl fmt::Display for Test {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exactly(target) => write!(out, "{target}"),
            Self::AtLeast(least) => write!(out, "{least} or more"),
            Self::AtMost(most) => write!(out, "{most} or less"),
        }
    }
}
