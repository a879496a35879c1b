//! What a table's `shoes` lists: every shoe with so many cards out, or a seeded sample of them.

use std::ops::Range;

use super::shoe::{finite_decks_in_words, full_shoe};
use crate::declare::Declaration;
use crate::error::{Fault, counted};
use crate::games::blackjack::depletions::Depletions;
use crate::games::blackjack::sim::Pack;
use crate::games::blackjack::{RANKS, Shoe};
use crate::games::sim::Seed;
use crate::value::Value;

/// Where a model has the parameters of its shoe.
pub(crate) struct ShoeFields {
    /// `decks` and `spanish_decks`, which say what the full shoe is.
    pub(crate) full_shoe: [usize; 2],
    /// Those that each entry of the list sets.
    pub(crate) removed: Range<usize>,
}

impl ShoeFields {
    pub(crate) fn of(declaration: &Declaration) -> Result<Self, Fault> {
        match (declaration.parameter("decks"), declaration.parameter("removed_2")) {
            (Some(decks), Some(first)) => Ok(Self { full_shoe: [decks, decks + 1], removed: first..first + RANKS }),
            _ => Err(Fault::new("this model has no shoe", "use `shoes` with a dealer or a blackjack model")),
        }
    }
}

pub(crate) enum ShoeList {
    Every(Box<Depletions>),
    Sample { full: Shoe, removed: usize, count: u64, seed: Seed },
}

impl ShoeList {
    /// Takes the values of [`ShoeFields::full_shoe`] that are the same in every row. A sample has a count and a seed.
    pub(crate) fn new(
        [decks, is_spanish]: [Option<&Value>; 2],
        removed: u64,
        sample: Option<(u64, u64)>,
    ) -> Result<Self, Fault> {
        let Some(decks) = decks.and_then(Value::as_whole).map(|decks| decks as u16) else {
            return Err(Fault::new(
                "with `shoes`, `decks` must be one whole number",
                "write, say, decks = 1 in the grid",
            ));
        };
        let Some(&Value::Flag(is_spanish)) = is_spanish else {
            return Err(Fault::new(
                "with `shoes`, `spanish_decks` must be the same in every row",
                "make a table for each",
            ));
        };
        let full = full_shoe(Some(decks), is_spanish);
        if removed > full.size().into() {
            let cause = format!("{} cannot be removed from {}", counted(removed, "card"), finite_decks_in_words(&full));
            return Err(Fault::new(cause, "remove fewer cards, or use more decks"));
        }
        let removed = removed as usize;
        Ok(match sample {
            Some((count, seed)) => Self::Sample { full, removed, count, seed: Seed::new(seed).and("shoes") },
            None => Self::Every(Box::new(Depletions::new(full, removed))),
        })
    }

    pub(crate) fn len(&self) -> u64 {
        match self {
            Self::Every(depletions) => depletions.len(),
            Self::Sample { count, .. } => *count,
        }
    }

    pub(crate) fn is_sample(&self) -> bool {
        matches!(self, Self::Sample { .. })
    }

    /// Appends one shoe's cards removed of each rank and, unless it is sampled, its chance.
    pub(crate) fn push(&self, number: u64, values: &mut Vec<Value>) {
        let (out, chance) = match self {
            Self::Every(depletions) => {
                let (out, chance) = depletions.get(number);
                (out, Some(chance))
            }
            Self::Sample { full, removed, seed, .. } => {
                let (mut pack, mut out) = (Pack::new(full, &[], seed.stream(&[number as usize])), [0; RANKS]);
                (0..*removed).for_each(|_| out[pack.deal()] += 1);
                (out, None)
            }
        };
        values.extend(out.map(|cards| Value::whole(cards as i64)));
        values.extend(chance.map(|chance| Value::Real(chance.to_bits())));
    }
}
