//! The chance of each net under the product of two polynomials, without multiplying them out.
//!
//! Two draws from one shoe would be independent, but that no card can be in both. So count the
//! pairs of draws as if they were independent, take away those that share one card, add back those
//! that share two, and so on. For each set of shared cards that needs one sum over each polynomial,
//! and those sums follow from the sums for the sets with one card more. The work thus grows with
//! the number of terms, not with the number of their pairs.
//!
//! For example, from four fives, one five and then two more can be picked in 4 × (4 × 3) ways as if apart. Less the
//! 2 × (4 × 3) ways in which the one is among the two, that leaves the 4 × 3 × 2 that are right.

use std::ops::Range;

use fearless_simd::dispatch;

use super::amounts::{Amounts, Nets, add_scaled, magnitude};
use super::polynomial::Polynomial;
use crate::games::blackjack::urn::MOST_DRAWN;
use crate::games::blackjack::{Cards, LEVEL, RANKS, Urn};

/// The alternating sum loses digits when its parts are far above their total, as they are in a shoe
/// of which the round takes a good part. A part up to this chance costs the round about 1e-15.
const LARGEST_TRUSTED_PART: f64 = 8.0;

const FACTORIALS: [f64; MOST_DRAWN] = {
    let mut factorials = [1.0; MOST_DRAWN];
    let mut number = 1;
    while number < MOST_DRAWN {
        factorials[number] = factorials[number - 1] * number as f64;
        number += 1;
    }
    factorials
};

/// The weight of each net when the cards of both polynomials are drawn from `urn`, to which a round comes with `chance`.
pub(super) fn joint(chance: f64, urn: &Urn, amounts: &Amounts, first: &Polynomial, second: &Polynomial) -> Nets {
    dispatch!(*LEVEL, _ => by_shared_cards(urn, amounts, first, second, LARGEST_TRUSTED_PART / chance))
        .unwrap_or_else(|| pair_by_pair(urn, amounts, first, second))
}

/// The plain way, which is slow and loses no digits.
fn pair_by_pair(urn: &Urn, amounts: &Amounts, first: &Polynomial, second: &Polynomial) -> Nets {
    let mut total = amounts.zeros();
    for (first_cards, first_nets) in first.terms() {
        let mut with_these = vec![0.0; second.width];
        for size in 0..second.by_size.len() {
            let per_pick = urn.per_pick(first_cards.size() + size);
            for (cards, nets) in second.of_size(size) {
                add_scaled(&mut with_these, nets, urn.picks_of_both(first_cards, cards) * per_pick);
            }
        }
        amounts.add_product(&mut total, first_nets, &with_these, 1.0);
    }
    total
}

/// The fast way, or `None` if a part of its sum is too large.
#[inline(always)]
fn by_shared_cards(
    urn: &Urn,
    amounts: &Amounts,
    first: &Polynomial,
    second: &Polynomial,
    largest_part: f64,
) -> Option<Nets> {
    let [mut first_sums, mut second_sums, mut spare] = <[Supersets; 3]>::default();
    let mut total = amounts.zeros();
    for shared in (0..first.by_size.len().max(second.by_size.len())).rev() {
        for (sums, polynomial) in [(&mut first_sums, first), (&mut second_sums, second)] {
            std::mem::swap(sums, &mut spare);
            sums.follow(&spare, polynomial, shared, urn);
        }
        let signed_share: f64 = std::iter::repeat_n(-urn.one_card, shared).product();
        let part = sharing(urn, amounts, shared, &first_sums, &second_sums);
        if magnitude(&part) * signed_share.abs() > largest_part {
            return None;
        }
        add_scaled(&mut total, &part, signed_share);
    }
    Some(total)
}

/// The sum over all the ways for a term of each polynomial to share `shared` cards.
#[inline(always)]
fn sharing(urn: &Urn, amounts: &Amounts, shared: usize, first: &Supersets, second: &Supersets) -> Nets {
    // By the first polynomial's net and the second's.
    let (mut products, mut with_these) = (vec![0.0; first.width * second.width], vec![0.0; second.width]);
    let mut others = second.sets.iter().peekable();
    for (cards, first_range) in &first.sets {
        while others.next_if(|(other, _)| other < cards).is_some() {}
        let Some((_, second_range)) = others.next_if(|(other, _)| other == cards) else { continue };
        let weight = urn.picks(*cards) / orders_alike(*cards);
        for (first_extra, first_sum) in first.sums[first_range.clone()].chunks_exact(first.width).enumerate() {
            with_these.fill(0.0);
            for (second_extra, second_sum) in second.sums[second_range.clone()].chunks_exact(second.width).enumerate() {
                let per_pick = urn.per_pick(2 * shared + first_extra + second_extra);
                add_scaled(&mut with_these, second_sum, per_pick / FACTORIALS[second_extra]);
            }
            let scale = weight / FACTORIALS[first_extra];
            for (row, own) in products.chunks_exact_mut(second.width).zip(first_sum).filter(|(_, own)| **own != 0.0) {
                add_scaled(row, &with_these, own * scale);
            }
        }
    }
    let mut total = amounts.zeros();
    for (net, row) in products.chunks_exact(second.width).enumerate() {
        amounts.add_shifted(&mut total, net, 1.0, row);
    }
    total
}

/// How many ways there are to reorder the cards within each rank.
fn orders_alike(cards: Cards) -> f64 {
    cards.ranks().map(|rank| FACTORIALS[cards.count(rank)]).product()
}

/// For the sets of cards of one size, sums over the terms that contain each set.
///
/// A set has one sum for each number of extra cards that a term has beyond it. In that sum a term
/// counts once for each way to find the set among its cards and to line up the extra ones, times
/// the ways to pick those from what the set leaves in the urn.
#[derive(Default)]
struct Supersets {
    /// How many weights one sum has.
    width: usize,
    /// In rising order, each with the place of its sums.
    sets: Vec<(Cards, Range<usize>)>,
    sums: Vec<f64>,
}

impl Supersets {
    /// Becomes the sets of `size` cards, given those with one more.
    ///
    /// Taking a card of one rank from the larger sets leaves them in order. So this merges ten such lists with the
    /// terms of that size, and reads and writes its memory only forwards.
    #[inline(always)]
    fn follow(&mut self, larger: &Self, polynomial: &Polynomial, size: usize, urn: &Urn) {
        let (width, mut terms) = (polynomial.width, polynomial.of_size(size).peekable());
        self.width = width;
        self.sets.clear();
        self.sums.clear();
        let mut lists: [_; RANKS] =
            std::array::from_fn(|rank| larger.sets.iter().filter(move |(cards, _)| cards.count(rank) > 0));
        let mut next_in = |rank: usize| {
            lists[rank].next().map_or((Cards::BEYOND, 0..0), |(cards, range): &(Cards, Range<_>)| {
                (cards.less(Cards::card(rank)), range.clone())
            })
        };
        let mut heads: [(Cards, Range<usize>); RANKS] = std::array::from_fn(&mut next_in);
        loop {
            let term = terms.peek().map_or(Cards::BEYOND, |(cards, _)| *cards);
            let (cards, start) = (heads.iter().fold(term, |least, (cards, _)| least.min(*cards)), self.sums.len());
            if cards == Cards::BEYOND {
                return;
            }
            self.sums.resize(start + width, 0.0);
            if let Some((_, nets)) = terms.next_if(|_| term == cards) {
                add_scaled(&mut self.sums[start..], nets, orders_alike(cards));
            }
            let mut ranks: u32 = (0..RANKS).map(|rank| u32::from(heads[rank].0 == cards) << rank).sum();
            while ranks != 0 {
                let rank = ranks.trailing_zeros() as usize;
                ranks &= ranks - 1;
                let (_, range) = std::mem::replace(&mut heads[rank], next_in(rank));
                self.sums.resize(self.sums.len().max(start + width + range.len()), 0.0);
                add_scaled(&mut self.sums[start + width..], &larger.sums[range], urn.left(rank, cards));
            }
            self.sets.push((cards, start..self.sums.len()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::blackjack::{Hand, Rules, Shoe};

    #[test]
    fn draws_that_empty_the_urn_lose_no_digits() {
        // Any 21 of 21 twos and 21 threes, for the second amount if most are twos, and else for the third.
        let urn = Urn::new(&Shoe { counts: [21, 21, 0, 0, 0, 0, 0, 0, 0, 0], step: 1 });
        let term = |twos: usize| {
            let cards = Cards::of(&Hand::of((0..21).map(|card| usize::from(card >= twos))));
            let nets: &[f64] = if twos > 10 { &[0.0, 1.0, 0.0] } else { &[0.0, 0.0, 1.0] };
            (cards, nets, FACTORIALS[21] / orders_alike(cards))
        };
        let (amounts, half) = (Amounts::new(&Rules::default(), true), Polynomial::new(3, &urn, (0..=21).map(term)));
        assert!(by_shared_cards(&urn, &amounts, &half, &half, LARGEST_TRUSTED_PART).is_none());
        // Just one of two halves has mostly twos.
        let mut gap = joint(1.0, &urn, &amounts, &half, &half);
        amounts.add_product(&mut gap, &[0.0, 1.0], &[0.0, 0.0, 1.0], -1.0);
        assert!(magnitude(&gap) < 1e-14);
    }
}
