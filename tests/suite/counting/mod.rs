//! Card counting.

mod one_deck;
mod published;
mod small_shoes;
mod usage;

use crate::oracle::Counts;
use crate::oracle::counting::Counted;
use crate::support::Random;

/// Any tags at all, in whole points or in halves.
fn random_count(random: &mut Random, full: Counts, dealt: usize) -> Counted {
    let choices = random.pick(&[&[-2, 0, 2][..], &[-4, -2, 2, 6], &[-2, -1, 0, 1, 3]]);
    let half_tags = [(); 11].map(|()| random.pick(choices));
    Counted { full, dealt, half_tags, start_count: random.pick(&[0, 0, -3]), by_true_count: random.below(3) > 0 }
}
