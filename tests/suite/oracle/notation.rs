//! Dice notation, by listing every roll in exact fractions.

use std::collections::BTreeMap;

use num_rational::BigRational;

use super::whole;

/// Every way that something can fall, with its chance.
pub(crate) type Listing<T> = BTreeMap<T, BigRational>;

pub(crate) fn certain<T: Ord>(value: T) -> Listing<T> {
    Listing::from([(value, whole(1))])
}

/// Follows each way that one thing can fall by each way that the next can.
pub(crate) fn then<A, B: Ord>(first: &Listing<A>, next: impl Fn(&A) -> Listing<B>) -> Listing<B> {
    let mut all = Listing::new();
    for (value, chance) in first {
        for (after, given) in next(value) {
            *all.entry(after).or_insert_with(|| whole(0)) += chance * given;
        }
    }
    all
}

pub(crate) fn die(faces: &[i64]) -> Listing<i64> {
    let each = (0..faces.len()).map(|face| (face, whole(1) / whole(faces.len() as i64)));
    then(&each.collect(), |&face| certain(faces[face]))
}

/// What some dice show together, lowest first.
pub(crate) fn together(dice: impl IntoIterator<Item = Listing<i64>>) -> Listing<Vec<i64>> {
    dice.into_iter().fold(certain(Vec::new()), |so_far, die| {
        then(&so_far, |shown| {
            then(&die, |&face| {
                let mut shown = [&shown[..], &[face]].concat();
                shown.sort_unstable();
                certain(shown)
            })
        })
    })
}

/// A sign, such as `>=`, and the number after it.
#[derive(Clone, Copy)]
pub(crate) struct Test(pub &'static str, pub i64);

impl Test {
    pub(crate) fn passes(self, value: i64) -> bool {
        match self.0 {
            "=" => value == self.1,
            "<" => value < self.1,
            "<=" => value <= self.1,
            ">" => value > self.1,
            _ => value >= self.1,
        }
    }

    pub(crate) fn chance_on(self, die: &Listing<i64>) -> BigRational {
        die.iter().filter(|(value, _)| self.passes(**value)).map(|(_, chance)| chance).sum()
    }
}

/// What a die that shows `value` comes to under a modifier, where rolling it again gives `fresh`.
pub(crate) fn modified(value: i64, word: &str, test: Test, fresh: &Listing<i64>) -> Listing<i64> {
    match word {
        "min" => certain(value.max(test.1)),
        "max" => certain(value.min(test.1)),
        "" => certain(test.passes(value).into()),
        _ if !test.passes(value) => certain(value),
        "ro" => fresh.clone(),
        "r" => {
            let stops = whole(1) - test.chance_on(fresh);
            let failing = fresh.iter().filter(|(value, _)| !test.passes(**value));
            failing.map(|(value, chance)| (*value, chance / &stops)).collect()
        }
        _ => {
            // Each total so far, and whether the die is rolled again.
            let (mut rolls, mut goes_on) = (certain((value, true)), test.chance_on(fresh));
            while goes_on >= whole(1) / whole(10_i64.pow(15)) {
                rolls = then(&rolls, |&(total, again)| match again {
                    true => then(fresh, |&next| certain((total + next, test.passes(next)))),
                    false => certain((total, false)),
                });
                goes_on *= test.chance_on(fresh);
            }
            then(&rolls, |&(total, _)| certain(total))
        }
    }
}
