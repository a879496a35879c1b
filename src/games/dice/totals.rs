//! In how many ways a roll comes to each total, in whole numbers and without listing the rolls.
//!
//! A term's ways are the coefficients of a polynomial: a d4 is x + x² + x³ + x⁴. A sum of terms is the product of their
//! polynomials, so 2d4 is x² + 2x³ + 3x⁴ + 4x⁵ + 3x⁶ + 2x⁷ + x⁸. Rerolling a 1 once spreads its way over a fresh d4,
//! and scales the rest to match: x + 5x² + 5x³ + 5x⁴, of 16. Pools that drop dice go through the faces from the kept end.

use std::collections::BTreeMap;

use num_bigint::{BigInt, BigUint};
use num_traits::{One, Zero};

use super::notation::{DiceNotation, Faces, Modifier, Pool, Size, Term, Test};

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
        for (own, more) in self.ways[from..].iter_mut().zip(&other.ways).filter(|(_, more)| !more.is_zero()) {
            if factor.is_one() { *own += more } else { *own += more * factor }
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

/// The lowest face and the faces of a pool of like, plain dice that drops from one end only.
fn as_plain_keep(pool: &Pool) -> Option<(i64, u64)> {
    pool.kinds[0].1.as_plain().filter(|_| pool.kinds.len() == 1 && pool.dropped.contains(&0))
}

fn of_kept(pool: &Pool) -> Ways {
    let Some((lowest, faces)) = as_plain_keep(pool) else { return of_any_kept(pool) };
    let mut ways = of_highest(pool.dice(), faces, pool.kept());
    // Keeping the lowest mirrors keeping the highest.
    if pool.dropped[0] == 0 {
        ways.reverse();
    }
    Ways { lowest: lowest * pool.kept() as i64, ways }
}

/// Deals the faces out to the dice, from the end that drops fewer. A state is how many of each kind still have no face,
/// with the ways to each total of those kept so far. Once all that are kept have theirs, the rest may show any later face.
fn of_any_kept(pool: &Pool) -> Ways {
    let dice: Vec<Ways> = pool.kinds.iter().map(|(_, die)| Ways::of_die(&die.faces, pool.modifiers(die).0)).collect();
    let mut faces: Vec<(i64, usize, &BigUint)> = dice
        .iter()
        .enumerate()
        .flat_map(|(kind, die)| die.possible().map(move |(face, ways)| (face, kind, ways)))
        .collect();
    faces.sort_by_key(|&(face, ..)| if pool.dropped[0] < pool.dropped[1] { face } else { -face });
    let skipped = pool.dropped[0].min(pool.dropped[1]);
    let kept_of_first = |dealt: u64| dealt.saturating_sub(skipped).min(pool.kept());

    // Each modifier that comes after the dropping, with the die that it rolls again.
    let (mut fresh, mut late) = (dice[0].clone(), Vec::new());
    for &modifier in pool.modifiers(&pool.kinds[0].1).1 {
        let next = fresh.modified(modifier, &fresh);
        late.push((modifier, std::mem::replace(&mut fresh, next)));
    }

    let mut later_ways: Vec<BigUint> = dice.iter().map(Ways::total).collect();
    let mut states =
        BTreeMap::from([(pool.kinds.iter().map(|(count, _)| *count).collect::<Vec<u64>>(), Ways::one_way(0))]);
    let mut finished = Ways::default();
    for (face, kind, ways) in faces {
        later_ways[kind] -= ways;
        let worth = late.iter().fold(Ways::one_way(face), |worth, (modifier, fresh)| worth.modified(*modifier, fresh));
        let worth_of: Vec<Ways> = std::iter::successors(Some(Ways::one_way(0)), |sum| Some(sum.plus(&worth)))
            .take(pool.kept().min(pool.kinds[kind].0) as usize + 1)
            .collect();
        let mut next: BTreeMap<Vec<u64>, Ways> = BTreeMap::new();
        for (left, so_far) in states {
            let dealt = pool.dice() - left.iter().sum::<u64>();
            let (mut choices, mut finishing) = (BigUint::one(), BigUint::zero());
            for taking in 1..=left[kind] {
                choices = choices * ways * (left[kind] + 1 - taking) / taking;
                let mut after = left.clone();
                after[kind] -= taking;
                if kept_of_first(dealt + taking) == pool.kept() {
                    finishing += after
                        .iter()
                        .zip(&later_ways)
                        .fold(choices.clone(), |all, (&dice, ways)| all * ways.pow(dice as u32));
                } else if after[kind] == 0 || !later_ways[kind].is_zero() {
                    let newly_kept = kept_of_first(dealt + taking) - kept_of_first(dealt);
                    next.entry(after).or_default().add_sum(&so_far, &worth_of[newly_kept as usize], &choices);
                }
            }
            if !finishing.is_zero() {
                finished.add_sum(&so_far, &worth_of[(pool.kept() - kept_of_first(dealt)) as usize], &finishing);
            }
            // States rise in order, and taking dice lowers one, so nothing has been added to this one yet.
            if left[kind] == 0 || !later_ways[kind].is_zero() {
                next.insert(left, so_far);
            }
        }
        states = next;
    }
    finished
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

/// What it takes to work out two terms.
fn both(first: Size, second: Size, steps: u64) -> Size {
    Size {
        dice: first.dice + second.dice,
        throws: first.throws.saturating_add(second.throws),
        bits: first.bits + second.bits,
        steps: first.steps.saturating_add(second.steps).saturating_add(steps),
        ..first
    }
}

fn steps_to_pair_up(first: Size, second: Size) -> u64 {
    (first.outcomes() * second.outcomes()).saturating_mul(first.words() * second.words())
}

pub(super) fn size_of_sum(so_far: Size, next: &DiceNotation) -> Size {
    let term = if let Term::Negative(term) = &next.term { term } else { &next.term };
    let steps = match term {
        Term::Pool(pool) if pool.dropped == [0, 0] && pool.kinds.iter().all(|(_, die)| die.as_plain().is_some()) => {
            pool.dice() * so_far.outcomes() * (so_far.words() + next.size.words())
        }
        _ => steps_to_pair_up(so_far, next.size),
    };
    Size {
        lowest: so_far.lowest + next.size.lowest,
        highest: so_far.highest + next.size.highest,
        ..both(so_far, next.size, steps)
    }
}

pub(super) fn size_of_product(first: Size, second: Size) -> Size {
    let mut ends = [first.lowest, first.highest].map(|end| [end * second.lowest, end * second.highest]).concat();
    ends.sort_unstable();
    Size { lowest: ends[0], highest: ends[3], ..both(first, second, steps_to_pair_up(first, second)) }
}

/// The pool has no more dice than a roll may.
pub(super) fn size_of_pool(pool: &Pool) -> Size {
    let each = || pool.kinds.iter().flat_map(|(count, die)| std::iter::repeat_n(die.size, *count as usize));
    let total_at = |end: fn(Size) -> i64| {
        let mut ends: Vec<i64> = each().map(end).collect();
        ends.sort_unstable();
        ends[pool.dropped[0] as usize..][..pool.kept() as usize].iter().sum()
    };
    let all = each().fold(Size::default(), |all, die| both(all, Size { steps: 0, ..die }, 0));
    let size = Size { lowest: total_at(|die| die.lowest), highest: total_at(|die| die.highest), ..all };

    // A product of two long numbers takes about this many steps more than their words do.
    const PER_PRODUCT: f64 = 16.0;
    // Doubles, since the counts of a pool that is far too large pass any whole number.
    let [totals, words, kept] = [size.outcomes(), size.words(), pool.kept()].map(|count| count as f64);
    let sum_over_kinds =
        |of: &dyn Fn(f64, Size) -> f64| pool.kinds.iter().map(|(count, die)| of(*count as f64, die.size)).sum::<f64>();
    let steps = match as_plain_keep(pool) {
        _ if pool.dropped == [0, 0] => pool
            .kinds
            .iter()
            .map(|(count, die)| match die.as_plain() {
                Some(_) => *count as f64 * totals * words,
                None if pool.dice() == 1 => totals * words,
                None if pool.kinds.len() == 1 => {
                    totals * (die.size.outcomes() * die.size.words()) as f64 * (words + PER_PRODUCT)
                }
                None => totals * totals * (words * words + PER_PRODUCT),
            })
            .sum(),
        Some((_, faces)) => faces as f64 * ((kept - 1.0) * totals / 4.0 + kept + words) * words,
        None => {
            let deepest = (pool.dropped[0].min(pool.dropped[1]) + pool.kept()) as f64;
            let kinds = pool.kinds.len() as f64;
            let by_kind: f64 = pool.kinds.iter().map(|(count, _)| deepest.min(*count as f64 + 1.0)).product();
            let by_depth: f64 = (1..deepest as u64).map(|dealt| (kinds + dealt as f64) / dealt as f64).product();
            let sums = if pool.kept() == 1 { 1.0 } else { totals / 2.0 };
            // A late modifier hides how many faces the die had, and makes each kept face a roll of its own.
            let late = if pool.late_modifiers > 0 { sum_over_kinds(&|_, die| die.steps as f64) } else { 0.0 };
            let per_state = sum_over_kinds(&|count, die| {
                (die.outcomes() as f64 + late) * (count * kinds + count.min(deepest) * sums)
            });
            by_kind.min(by_depth) * per_state * (words + PER_PRODUCT)
        }
    };
    Size { steps: (steps + sum_over_kinds(&|_, die| die.steps as f64)) as u64, ..size }
}
