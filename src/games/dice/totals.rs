//! In how many ways a roll comes to each total, in whole numbers and without listing the rolls.
//!
//! A term's ways are the coefficients of a polynomial: a d4 is x + x² + x³ + x⁴. A sum of terms is the product of their
//! polynomials, so 2d4 is x² + 2x³ + 3x⁴ + 4x⁵ + 3x⁶ + 2x⁷ + x⁸. Rerolling a 1 once spreads its way over a fresh d4,
//! and scales the rest to match: x + 5x² + 5x³ + 5x⁴, of 16. Pools that drop dice go through the faces from the kept end.

use std::collections::BTreeMap;
use std::iter::successors;

use num_bigint::{BigInt, BigUint};
use num_traits::{One, Zero};

use super::notation::{Faces, Modifier, Pool, Term, Test};
use super::size::Size;

/// The ways to each total from `lowest` up. Neither end is 0, and there are none at all for what cannot happen.
#[derive(Clone, Default)]
pub(super) struct Ways {
    lowest: i64,
    ways: Vec<BigUint>,
}

impl Ways {
    fn one_way(total: i64) -> Self {
        Self { lowest: total, ways: vec![BigUint::one()] }
    }

    fn of_pairs(pairs: impl IntoIterator<Item = (i64, BigUint)>) -> Self {
        let mut all = Self::default();
        for (total, ways) in pairs {
            all.reach(total, total);
            all.ways[(total - all.lowest) as usize] += ways;
        }
        all
    }

    pub(super) fn lowest(&self) -> i64 {
        self.lowest
    }

    pub(super) fn highest(&self) -> i64 {
        self.lowest + self.ways.len() as i64 - 1
    }

    pub(super) fn total(&self) -> BigUint {
        self.ways.iter().sum()
    }

    /// The totals that can come, with their ways.
    fn possible(&self) -> impl Iterator<Item = (i64, &BigUint)> {
        (self.lowest..).zip(&self.ways).filter(|(_, ways)| !ways.is_zero())
    }

    pub(super) fn count_possible(&self) -> u64 {
        self.possible().count() as u64
    }

    /// The ways to each of the totals that a roll's size allows for.
    pub(super) fn over(mut self, size: Size) -> Vec<BigUint> {
        self.reach(size.lowest, size.highest);
        self.ways
    }

    /// Makes room for these totals.
    fn reach(&mut self, lowest: i64, highest: i64) {
        if self.ways.is_empty() {
            self.lowest = lowest;
        }
        if lowest < self.lowest {
            self.ways.splice(..0, (lowest..self.lowest).map(|_| BigUint::zero()));
            self.lowest = lowest;
        }
        self.ways.resize(self.ways.len().max((highest - self.lowest + 1) as usize), BigUint::zero());
    }

    /// Adds `factor` times the other ways, with `shift` added to their totals.
    fn add(&mut self, other: &Self, shift: i64, factor: &BigUint) {
        if other.ways.is_empty() || factor.is_zero() {
            return;
        }
        self.reach(other.lowest + shift, other.highest() + shift);
        let from = (other.lowest + shift - self.lowest) as usize;
        // One number serves for every product, since making one takes longer than multiplying it.
        let mut product = BigUint::zero();
        for (own, more) in self.ways[from..].iter_mut().zip(&other.ways).filter(|(_, more)| !more.is_zero()) {
            product.clone_from(more);
            product *= factor;
            *own += &product;
        }
    }

    /// Adds `factor` times the ways for the sum of two independent rolls.
    fn add_sum(&mut self, first: &Self, second: &Self, factor: &BigUint) {
        let [short, long] = if first.ways.len() < second.ways.len() { [first, second] } else { [second, first] };
        short.possible().for_each(|(total, ways)| self.add(long, total, &(ways * factor)));
    }

    fn plus(&self, other: &Self) -> Self {
        let mut sum = Self::default();
        sum.add_sum(self, other, &BigUint::one());
        sum
    }

    fn negated(mut self) -> Self {
        self.lowest = -self.highest();
        self.ways.reverse();
        self
    }

    /// The sum of `count` such rolls. For P = Aⁿ, the rule P′A = nA′P gives each coefficient from the few before it:
    /// k·a₀·pₖ = Σⱼ ((n + 1)j − k)·aⱼ·pₖ₋ⱼ. That takes as long as adding one roll does.
    fn repeated(&self, count: u64) -> Self {
        if count == 1 {
            return self.clone();
        }
        let later: Vec<(usize, BigInt)> = self
            .possible()
            .skip(1)
            .map(|(total, ways)| ((total - self.lowest) as usize, ways.clone().into()))
            .collect();
        let first = BigInt::from(self.ways[0].clone());
        let mut power = vec![first.pow(count as u32)];
        for k in 1..=(self.ways.len() - 1) * count as usize {
            let terms = later.iter().take_while(|(j, _)| *j <= k);
            let sum: BigInt =
                terms.map(|(j, ways)| ways * ((count as i64 + 1) * *j as i64 - k as i64) * &power[k - j]).sum();
            power.push(sum / (&first * k));
        }
        Self { lowest: self.lowest * count as i64, ways: power.into_iter().map(|ways| ways.into_parts().1).collect() }
    }

    /// The ways that pass a test, and those that fail it.
    pub(super) fn split(&self, test: Test) -> (Self, Self) {
        let those = |passes: bool| {
            let pairs = self.possible().filter(|(total, _)| test.passes(*total) == passes);
            Self::of_pairs(pairs.map(|(total, ways)| (total, ways.clone())))
        };
        (those(true), those(false))
    }

    /// What a modifier makes of a die that shows these values, where rolling it again gives `fresh`.
    /// All the ways grow by a factor that depends on `fresh` alone.
    pub(super) fn modified(&self, modifier: Modifier, fresh: &Self) -> Self {
        let (test, again) = match modifier {
            Modifier::RerollOnce(test) => (test, fresh.clone()),
            Modifier::Reroll(test) => (test, fresh.split(test).1),
            Modifier::Explode { most_rolls: ..=1, .. } => return self.clone(),
            Modifier::Explode { test, most_rolls } => {
                (test, fresh.modified(Modifier::Explode { test, most_rolls: most_rolls - 1 }, fresh))
            }
            Modifier::Min(_) | Modifier::Max(_) | Modifier::Success(_) => {
                return Self::of_pairs(
                    self.possible().filter_map(|(value, ways)| Some((modifier.map(value)?, ways.clone()))),
                );
            }
        };
        let ((passing, failing), mut after) = (self.split(test), Self::default());
        after.add(&failing, 0, &again.total());
        match modifier {
            Modifier::Explode { .. } => after.add_sum(&passing, &again, &BigUint::one()),
            _ => after.add(&again, 0, &passing.total()),
        }
        after
    }

    pub(super) fn of_die(faces: &Faces, modifiers: &[Modifier]) -> Self {
        let bare = match faces {
            Faces::Range { lowest, highest } => Self::of_pairs((*lowest..=*highest).map(|face| (face, BigUint::one()))),
            Faces::Listed(faces) => Self::of_pairs(faces.iter().map(|&face| (face, BigUint::one()))),
            Faces::Roll(term) => Self::of_term(term),
        };
        modifiers.iter().fold(bare, |die, &modifier| die.modified(modifier, &die))
    }

    pub(super) fn of_term(term: &Term) -> Self {
        Self::one_way(0).plus_term(term)
    }

    fn plus_term(self, term: &Term) -> Self {
        match term {
            Term::Number(number) => Self { lowest: self.lowest + number, ..self },
            Term::Negative(term) => self.negated().plus_term(term).negated(),
            Term::Sum(terms) => terms.iter().fold(self, Self::plus_term),
            Term::Product(factors) => self.plus(&factors.iter().fold(Self::one_way(1), |product, factor| {
                let factor = Self::of_term(factor);
                let mut all = Self::default();
                // Room is made first, since products do not come in rising order.
                let ends = [product.lowest, product.highest()].map(|end| [end * factor.lowest, end * factor.highest()]);
                ends.concat().into_iter().for_each(|end| all.reach(end, end));
                for ((a, a_ways), (b, b_ways)) in
                    product.possible().flat_map(|a| factor.possible().map(move |b| (a, b)))
                {
                    all.ways[(a * b - all.lowest) as usize] += a_ways * b_ways;
                }
                all
            })),
            Term::Pool(pool) if pool.dropped != [0, 0] => self.plus(&of_kept(pool)),
            Term::Pool(pool) => pool.kinds.iter().fold(self, |sum, (count, die)| match die.as_plain() {
                Some((lowest, faces)) => Self {
                    lowest: sum.lowest + lowest * *count as i64,
                    ways: (0..*count).fold(sum.ways, |ways, _| with_one_more_die(&ways, faces)),
                },
                None => sum.plus(&Self::of_die(&die.faces, &die.modifiers).repeated(*count)),
            }),
        }
    }
}

pub(super) fn of_plain_dice(dice: u64, faces: u64) -> Vec<BigUint> {
    (0..dice).fold(vec![BigUint::one()], |ways, _| with_one_more_die(&ways, faces))
}

fn of_kept(pool: &Pool) -> Ways {
    let Some((lowest, faces)) = pool.as_plain_keep() else { return of_any_kept(pool) };
    let mut ways = of_highest(pool.dice(), faces, pool.kept());
    // Keeping the lowest mirrors keeping the highest.
    if pool.dropped[0] == 0 {
        ways.reverse();
    }
    Ways { lowest: lowest * pool.kept() as i64, ways }
}

/// By how many dice of each kind still have no face: the ways to each total of those that are kept so far.
type States = BTreeMap<Vec<u64>, Ways>;

/// Deals the faces out to the dice, a face and a kind at a time, from the end that drops fewer. Once all the dice that
/// are kept have theirs, the rest may show any later face.
fn of_any_kept(pool: &Pool) -> Ways {
    let dice: Vec<Ways> = pool.kinds.iter().map(|(_, die)| Ways::of_die(&die.faces, pool.modifiers(die).0)).collect();
    let rank = |face: i64| if pool.dropped[0] < pool.dropped[1] { face } else { -face };
    // Each kind's faces that are still to be dealt, the next one last.
    let mut later: Vec<Vec<(i64, &BigUint)>> = dice.iter().map(|die| die.possible().collect()).collect();
    later.iter_mut().for_each(|faces| faces.sort_by_key(|&(face, _)| -rank(face)));
    let mut later_ways: Vec<BigUint> = dice.iter().map(Ways::total).collect();
    let kept_of_first = |dealt: u64| dealt.saturating_sub(pool.dropped[0].min(pool.dropped[1])).min(pool.kept());
    let late = late_modifiers(pool, &dice[0]);

    let mut states = States::from([(pool.kinds.iter().map(|(count, _)| *count).collect(), Ways::one_way(0))]);
    let mut finished = Ways::default();
    while let Some((_, kind)) = (0..dice.len()).filter_map(|kind| Some((rank(later[kind].last()?.0), kind))).min() {
        // Under 9, a d12 is a d8. Counting them as one kind keeps the states few.
        if let Some(twin) = (kind + 1..dice.len()).find(|&other| later[other] == later[kind]) {
            states = with_kinds_joined(states, kind, twin);
            later[kind].clear();
            continue;
        }
        let (face, ways) = later[kind].pop().expect("the kind has a face left");
        later_ways[kind] -= ways;
        let worth = late.iter().fold(Ways::one_way(face), |worth, (modifier, fresh)| worth.modified(*modifier, fresh));
        let worth_of: Vec<Ways> =
            successors(Some(Ways::one_way(0)), |sum| Some(sum.plus(&worth))).take(pool.kept() as usize + 1).collect();
        let mut next = States::new();
        for (mut left, so_far) in states {
            let (dealt, of_kind) = (pool.dice() - left.iter().sum::<u64>(), left[kind]);
            let (mut choices, mut finishing) = (BigUint::one(), BigUint::zero());
            for taking in 0..=of_kind {
                left[kind] = of_kind - taking;
                if kept_of_first(dealt + taking) == pool.kept() {
                    let rest = left.iter().zip(&later_ways).map(|(&dice, ways)| ways.pow(dice as u32));
                    finishing += rest.product::<BigUint>() * &choices;
                } else if left[kind] == 0 || !later[kind].is_empty() {
                    let newly_kept = kept_of_first(dealt + taking) - kept_of_first(dealt);
                    next.entry(left.clone()).or_default().add_sum(&so_far, &worth_of[newly_kept as usize], &choices);
                }
                choices = choices * ways * left[kind] / (taking + 1);
            }
            finished.add_sum(&so_far, &worth_of[(pool.kept() - kept_of_first(dealt)) as usize], &finishing);
        }
        states = next;
    }
    finished
}

/// Each modifier that comes after the dropping, with the die that it rolls again.
fn late_modifiers(pool: &Pool, die: &Ways) -> Vec<(Modifier, Ways)> {
    let mut fresh = die.clone();
    let with_fresh = |&modifier: &Modifier| {
        let next = fresh.modified(modifier, &fresh);
        (modifier, std::mem::replace(&mut fresh, next))
    };
    pool.modifiers(&pool.kinds[0].1).1.iter().map(with_fresh).collect()
}

fn with_kinds_joined(states: States, kind: usize, twin: usize) -> States {
    let mut joined = States::new();
    for (mut left, so_far) in states {
        left[twin] += std::mem::take(&mut left[kind]);
        joined.entry(left).or_default().add(&so_far, 0, &BigUint::one());
    }
    joined
}

/// The ways for the highest `kept` of some dice, with faces counted from 0.
///
/// Call the lowest kept die's face the cut. Fewer than `kept` dice are over it, and those are plain
/// dice on the faces above the cut. The other kept dice all show the cut.
fn of_highest(dice: u64, faces: u64, kept: u64) -> Vec<BigUint> {
    let mut ways = vec![BigUint::zero(); (kept * (faces - 1) + 1) as usize];
    let choices = binomials(dice, kept);
    for cut in 0..faces {
        let faces_over = faces - 1 - cut;
        let rest = ways_up_to_the_cut(dice - kept, kept, cut);
        // Horner's rule, from the most dice over the cut down to none. `excess[n]` counts the ways
        // for those dice to pass the cut by n in all.
        let mut excess: Vec<BigUint> = Vec::new();
        for over in (0..kept as usize).rev() {
            excess =
                if excess.is_empty() || faces_over == 0 { Vec::new() } else { with_one_more_die(&excess, faces_over) };
            excess.insert(0, &choices[over] * &rest[kept as usize - 1 - over]);
        }
        for (total, more) in ways[(kept * cut) as usize..].iter_mut().zip(excess) {
            *total += more;
        }
    }
    ways
}

/// For `dropped + 1` up to `dropped + kept` dice: the ways in which none is over the cut, and at most
/// `dropped` are under it.
fn ways_up_to_the_cut(dropped: u64, kept: u64, cut: u64) -> Vec<BigUint> {
    let one_too_many_under = BigUint::from(cut).pow(dropped as u32 + 1);
    // With only `dropped` dice, any faces up to the cut will do.
    let mut ways = BigUint::from(cut + 1).pow(dropped as u32);
    // The ways to choose `dropped` of the dice so far.
    let mut choices = BigUint::one();
    let with_another_die = |dice_so_far: u64| {
        // The new die may show any of those faces, but may not be under if `dropped` already are.
        ways = &ways * (cut + 1) - &choices * &one_too_many_under;
        choices = &choices * (dice_so_far + 1) / (dice_so_far + 1 - dropped);
        ways.clone()
    };
    (dropped..dropped + kept).map(with_another_die).collect()
}

/// The ways to choose 0, 1, … up to but not `until` of `things`.
fn binomials(things: u64, until: u64) -> Vec<BigUint> {
    let mut ways = vec![BigUint::one()];
    for chosen in 1..until {
        ways.push(&ways[ways.len() - 1] * (things + 1 - chosen) / chosen);
    }
    ways
}

/// Each new total's ways are the sum of a sliding window of the old ones.
fn with_one_more_die(ways: &[BigUint], faces: u64) -> Vec<BigUint> {
    let faces = faces as usize;
    let mut window = BigUint::zero();
    let slide_to = |total: usize| {
        if let Some(entering) = ways.get(total) {
            window += entering;
        }
        if total >= faces {
            window -= &ways[total - faces];
        }
        window.clone()
    };
    (0..ways.len() + faces - 1).map(slide_to).collect()
}
