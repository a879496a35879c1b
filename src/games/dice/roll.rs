//! The secret number's distribution, in whole weights.

use std::sync::Arc;

use num_bigint::BigUint;
use num_integer::Integer;
use num_rational::Ratio;
use num_traits::{One, ToPrimitive, Zero};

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
}

impl Roll {
    /// The lowest outcome.
    pub fn lowest(&self) -> u64 {
        match self {
            Self::Sum { dice, .. } => *dice,
            Self::RandomDie(_) | Self::Weights(_) => 1,
        }
    }

    /// How many outcomes there are, zero weights included.
    pub fn outcomes(&self) -> u64 {
        match self {
            Self::RandomDie(faces) => *faces,
            Self::Sum { dice, faces } => dice * (faces - 1) + 1,
            Self::Weights(weights) => weights.typed().len() as u64,
        }
    }

    fn weights(&self) -> Vec<BigUint> {
        match self {
            Self::RandomDie(faces) => random_die(*faces),
            Self::Sum { dice, faces } => {
                (0..*dice).fold(vec![BigUint::one()], |ways, _| one_more_die(&ways, *faces as usize))
            }
            Self::Weights(weights) => weights.whole().collect(),
        }
    }
}

/// Outcome k weighs the sum of 1/i over the dice that can show it, times their common multiple.
fn random_die(faces: u64) -> Vec<BigUint> {
    let mut multiple = BigUint::one();
    for die in 2..=faces {
        let remainder = (&multiple % die).to_u64().unwrap_or(0);
        multiple *= die / die.gcd(&remainder);
    }
    let mut sum = BigUint::zero();
    let mut weights: Vec<BigUint> = (1..=faces)
        .rev()
        .map(|die| {
            sum += &multiple / die;
            sum.clone()
        })
        .collect();
    weights.reverse();
    weights
}

fn one_more_die(ways: &[BigUint], faces: usize) -> Vec<BigUint> {
    let mut window = BigUint::zero();
    (0..ways.len() + faces - 1)
        .map(|sum| {
            if let Some(entering) = ways.get(sum) {
                window += entering;
            }
            if sum >= faces {
                window -= &ways[sum - faces];
            }
            window.clone()
        })
        .collect()
}

/// A roll's exact chances.
pub struct Distribution {
    /// The weight below each outcome, and last the total.
    pub(super) below: Vec<BigUint>,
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

    /// The chances of exactly, at most and at least this outcome, each correctly rounded.
    pub fn chances(&self, outcome: usize) -> [f64; 3] {
        let total = &self.below[self.below.len() - 1];
        let (below, through) = (&self.below[outcome], &self.below[outcome + 1]);
        [through - below, through.clone(), total - below]
            .map(|weight| Ratio::new_raw(weight, total.clone()).to_f64().unwrap_or(0.0))
    }
}
