//! In how many ways dice come to each total, without listing their rolls. Totals count from the lowest.

use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::notation::{DiceNotation, Keep, Pool};

pub(super) fn of_plain_dice(dice: u64, faces: u64) -> Vec<BigUint> {
    (0..dice).fold(vec![BigUint::one()], |ways, _| with_one_more_die(&ways, faces))
}

pub(super) fn of_notation(notation: &DiceNotation) -> Vec<BigUint> {
    let mut ways = vec![BigUint::one()];
    for pool in &notation.pools {
        if let Some(pool_ways) = of_selection(pool) {
            ways = convolved(&ways, &pool_ways);
        }
    }
    // Plain dice come last, since one is cheap to add to anything. Taking one away gives the same shape.
    for pool in notation.pools.iter().filter(|pool| pool.keep == Keep::All) {
        ways = (0..pool.dice).fold(ways, |ways, _| with_one_more_die(&ways, pool.faces));
    }
    ways
}

/// About how many operations on machine words [`of_notation`] takes.
pub(super) fn steps(notation: &DiceNotation) -> u64 {
    let words = |pool: &Pool| 1 + pool.dice * u64::from(pool.faces.ilog2() + 1) / 64;
    let (mut steps, mut totals_so_far, mut words_so_far) = (0_u64, 1, 1);
    for pool in notation.pools.iter().filter(|pool| pool.keep != Keep::All) {
        let totals = pool.spread() + 1;
        let selecting = (pool.kept() - 1) * pool.faces * totals / 4 + pool.faces * (pool.kept() + words(pool));
        let convolving = totals * totals_so_far * words_so_far;
        steps = steps.saturating_add((selecting + convolving).saturating_mul(words(pool)));
        totals_so_far += pool.spread();
        words_so_far += words(pool);
    }
    let plain = notation.pools.iter().filter(|pool| pool.keep == Keep::All);
    let (plain_dice, plain_words) = plain.fold((0, 0), |(dice, sum), pool| (dice + pool.dice, sum + words(pool)));
    steps.saturating_add(plain_dice * notation.outcomes() * (words_so_far + plain_words))
}

/// The ways of a pool that drops some dice.
fn of_selection(pool: &Pool) -> Option<Vec<BigUint>> {
    let keeps_lowest = match pool.keep {
        Keep::All => return None,
        Keep::Highest(_) => false,
        Keep::Lowest(_) => true,
    };
    let mut ways = of_highest(pool.dice, pool.faces, pool.kept());
    // Keeping the lowest mirrors keeping the highest, and so does taking the total away.
    if keeps_lowest != pool.is_subtracted {
        ways.reverse();
    }
    Some(ways)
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

fn convolved(first: &[BigUint], second: &[BigUint]) -> Vec<BigUint> {
    let mut ways = vec![BigUint::zero(); first.len() + second.len() - 1];
    for (first_total, first_ways) in first.iter().enumerate() {
        for (total, second_ways) in ways[first_total..].iter_mut().zip(second) {
            *total += first_ways * second_ways;
        }
    }
    ways
}
