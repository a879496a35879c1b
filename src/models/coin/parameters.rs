//! The parameters that the coin's models have in common.

use crate::declare::{Parameter, ParameterList, Probability, Word, parameters, words};
use crate::error::{Fault, with_commas};
use crate::games::coin::{Chance, CoinRules};
use crate::value::Number;

pub(crate) const MOST_STONES: u64 = 10_u64.pow(18);

/// A fraction gains digits with each stone or flip.
const MOST_WITH_FRACTIONS: u64 = 1_000;

words! {
    pub(crate) enum Flipper {
        Alice = Word::new("alice").shown("Alice"),
        Bob = Word::new("bob").shown("Bob"),
    }
}

words! {
    pub(crate) enum LastStone {
        Wins = Word::new("wins").or(&["win"]),
        Loses = Word::new("loses").or(&["lose"]),
    }
}

parameters! {
    pub(crate) struct CoinParameters {
        /// The size of the pile at the start.
        stones: u64 = "Stones in the pile".within(1, MOST_STONES as i64).setting_size().counting("1 stone", "{} stones"),
        /// The chance that Alice's flip lands as she wishes.
        p: Probability = "Alice's control of the coin (p)".phrased("p = {}"),
        /// The chance that Bob's flip lands as he wishes.
        q: Probability = "Bob's control of the coin (q)".phrased("q = {}"),
        /// Who flips first.
        first: Flipper = "First to flip".or("alice").phrased("{} flips first"),
        /// What taking the last stone does.
        last_stone: LastStone = "The last stone".or("wins").phrased("the last stone {}"),
        /// Whether a player whose chance is under one half knows it, and wishes for the other side.
        informed: bool = "Players know their control"
            .or("false")
            .phrased_as("players know their control", "players do not know their control")
            .unlisted_at_default(),
    }
}

impl CoinParameters {
    #[inline(always)]
    pub(super) fn rules(self) -> CoinRules<Number> {
        CoinRules {
            stones: self.stones,
            alice: self.p.0,
            bob: self.q.0,
            alice_first: self.first == Flipper::Alice,
            last_stone_wins: self.last_stone == LastStone::Wins,
            informed: self.informed,
        }
    }
}

/// The declaration of one of the coin's parameters.
pub(crate) fn coin_parameter(name: &str) -> &'static Parameter {
    CoinParameters::DECLARED.iter().find(|parameter| parameter.name == name).expect("the coin has this parameter")
}

#[inline]
pub(crate) fn chance(number: &Number) -> Chance {
    Chance { yes: number.to_f64(), no: number.complement_f64() }
}

/// Refuses fractions for too many stones or flips, which the parameter `name` counts.
pub(super) fn check_fractions_fit(name: &str, count: u64) -> Result<(), Fault> {
    if count <= MOST_WITH_FRACTIONS {
        return Ok(());
    }
    let (count, most) = (with_commas(count), with_commas(MOST_WITH_FRACTIONS));
    Err(Fault::new(
        format!("`{name}` is {count}, over the limit of {most} for exact fractions"),
        format!("lower `{name}`, or ask for decimals"),
    ))
}
