//! A roll's range, and the work that counting it takes, known as it is read. `check` and the limits need no more.

use super::notation::{DiceNotation, Pool, Term};

/// What is known of a term without counting its ways.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Size {
    pub(super) lowest: i64,
    pub(super) highest: i64,
    pub(super) dice: u64,
    pub(super) throws: u64,
    /// Of the number of all its ways.
    pub(super) bits: u64,
    /// About how many operations on machine words the counting takes.
    pub(super) steps: u64,
}

impl Size {
    /// Some of them may have no chance, as 6 has none on an exploding d6.
    pub(super) fn outcomes(self) -> u64 {
        self.highest.abs_diff(self.lowest) + 1
    }

    pub(super) fn words(self) -> u64 {
        1 + self.bits / 64
    }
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

pub(super) fn of_sum(so_far: Size, next: &DiceNotation) -> Size {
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

pub(super) fn of_product(first: Size, second: Size) -> Size {
    let mut ends = [first.lowest, first.highest].map(|end| [end * second.lowest, end * second.highest]).concat();
    ends.sort_unstable();
    Size { lowest: ends[0], highest: ends[3], ..both(first, second, steps_to_pair_up(first, second)) }
}

/// The pool has no more dice than a roll may.
pub(super) fn of_pool(pool: &Pool) -> Size {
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
    let steps = match pool.as_plain_keep() {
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
