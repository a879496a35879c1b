//! The secret number's distribution, in whole weights.

use std::sync::Arc;

use num_bigint::BigUint;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, ToPrimitive, Zero};

use super::notation::DiceNotation;
use super::totals::{self, Ways};
use crate::value::Weights;

/// How the number is rolled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Roll {
    /// One of the dice with 1, 2, … this many faces, chosen evenly.
    RandomDie(u64),
    /// The sum of several dice.
    Sum {
        /// How many.
        dice: u64,
        /// Of each.
        faces: u64,
    },
    /// The relative chances of 1, 2, 3, …
    Weights(Arc<Weights>),
    /// Dice as players write them.
    Notation(DiceNotation),
}

impl Roll {
    /// The lowest outcome.
    pub fn lowest(&self) -> i64 {
        match self {
            Self::RandomDie(_) | Self::Weights(_) => 1,
            Self::Sum { dice, .. } => *dice as i64,
            Self::Notation(notation) => notation.size.lowest,
        }
    }

    /// The highest outcome.
    pub fn highest(&self) -> i64 {
        self.lowest() + self.outcomes() as i64 - 1
    }

    /// How many outcomes there are, zero weights included.
    pub fn outcomes(&self) -> u64 {
        match self {
            Self::RandomDie(faces) => *faces,
            Self::Sum { dice, faces } => dice * (faces - 1) + 1,
            Self::Weights(weights) => weights.typed().len() as u64,
            Self::Notation(notation) => notation.size.outcomes(),
        }
    }

    /// About how many bits the total weight has.
    pub fn bits(&self) -> u64 {
        match self {
            // The least common multiple of 1 to n is about e^n.
            Self::RandomDie(faces) => faces * 3 / 2,
            Self::Sum { dice, faces } => dice * u64::from(faces.next_power_of_two().ilog2()),
            Self::Weights(weights) => weights.bits(),
            Self::Notation(notation) => notation.size.bits,
        }
    }

    /// About how many operations on machine words its distribution takes. The outcomes are within their limit.
    pub fn steps(&self) -> u64 {
        let one_pass = self.outcomes() * (1 + self.bits() / 64);
        match self {
            Self::RandomDie(_) | Self::Weights(_) => one_pass,
            Self::Sum { dice, .. } => dice * one_pass,
            Self::Notation(notation) => notation.size.steps,
        }
    }

    fn weights(&self) -> Vec<BigUint> {
        match self {
            Self::RandomDie(faces) => random_die(*faces),
            Self::Sum { dice, faces } => totals::of_plain_dice(*dice, *faces),
            Self::Weights(weights) => weights.whole().collect(),
            Self::Notation(notation) => Ways::of_term(&notation.term).over(notation.size),
        }
    }
}

/// Outcome k weighs the sum of 1/i over the dice that can show it, times their common multiple.
fn random_die(faces: u64) -> Vec<BigUint> {
    let mut multiple = BigUint::one();
    for die in 2..=faces {
        let remainder = (&multiple % die).to_u64().expect("a remainder is less than its divisor");
        multiple *= die / die.gcd(&remainder);
    }
    let mut weights = Vec::with_capacity(faces as usize);
    let mut sum = BigUint::zero();
    for die in (1..=faces).rev() {
        sum += &multiple / die;
        weights.push(sum.clone());
    }
    weights.reverse();
    weights
}

/// A roll's exact chances.
pub struct Distribution {
    /// The weight below each outcome, and last the total.
    below: Vec<BigUint>,
}

impl Distribution {
    /// Works out the weights.
    pub fn new(roll: &Roll) -> Self {
        let mut below = roll.weights();
        below.insert(0, BigUint::zero());
        for outcome in 1..below.len() {
            let (earlier, rest) = below.split_at_mut(outcome);
            rest[0] += &earlier[outcome - 1];
        }
        Self { below }
    }

    /// The chances of exactly, at most and at least this outcome. They are not in lowest terms.
    pub fn chances(&self, outcome: usize) -> [BigRational; 3] {
        let total = &self.below[self.below.len() - 1];
        let (below, through) = (&self.below[outcome], &self.below[outcome + 1]);
        [through - below, through.clone(), total - below]
            .map(|weight| BigRational::new_raw(weight.into(), total.clone().into()))
    }

    /// The weight below each outcome, and last the total.
    pub(super) fn into_weights_below(self) -> Vec<BigUint> {
        self.below
    }
}
