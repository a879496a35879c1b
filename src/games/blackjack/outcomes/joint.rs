//! The chance of each net under the product of two polynomials, without multiplying them out.
//!
//! Two draws from one shoe would be independent, but that no card can be in both. So count the
//! pairs of draws as if they were independent, take away those that share one card, add back those
//! that share two, and so on. For each set of shared cards that needs one sum over each polynomial,
//! and those sums follow from the sums for the sets with one card more. The work thus grows with
//! the number of terms, not with the number of their pairs.

use std::ops::Range;

use super::drawn::{CardsTable, DrawnCards};
use super::nets::{FOUR_HANDS, Nets};
use super::polynomial::{CardsTerm, Polynomial};
use super::urn::{MOST_DRAWN, Urn};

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

/// The weight of each net when the cards of both polynomials are drawn from `urn`, times the `chance`
/// that a round comes to that urn.
pub(super) fn joint<const A: usize, const B: usize>(
    chance: f64,
    urn: &Urn,
    first: &Polynomial<A>,
    second: &Polynomial<B>,
) -> Nets<FOUR_HANDS> {
    let quickly = by_shared_cards(urn, first, second, LARGEST_TRUSTED_PART / chance);
    quickly.unwrap_or_else(|| pair_by_pair(urn, first, second)).scaled(chance)
}

/// The plain way, which is slow and loses no digits.
fn pair_by_pair<const A: usize, const B: usize>(
    urn: &Urn,
    first: &Polynomial<A>,
    second: &Polynomial<B>,
) -> Nets<FOUR_HANDS> {
    let mut total = Nets::ZERO;
    for (first_cards, first_nets) in first.terms() {
        let mut with_these = Nets::ZERO;
        for size in 0..second.sizes() {
            let per_pick = urn.per_pick(first_cards.size() + size);
            for (cards, nets) in second.of_size(size) {
                with_these.add_scaled(nets, urn.picks_of_both(*first_cards, *cards) * per_pick);
            }
        }
        total.add_product(first_nets, &with_these);
    }
    total
}

/// The fast way, or `None` if a part of its sum is too large.
fn by_shared_cards<const A: usize, const B: usize>(
    urn: &Urn,
    first: &Polynomial<A>,
    second: &Polynomial<B>,
    largest_part: f64,
) -> Option<Nets<FOUR_HANDS>> {
    let (mut first_sums, mut second_sums) = (Supersets::default(), Supersets::default());
    let mut total = Nets::ZERO;
    for shared in (0..first.sizes().max(second.sizes())).rev() {
        first_sums.go_one_card_down(urn, first.of_size(shared));
        second_sums.go_one_card_down(urn, second.of_size(shared));
        let signed_share: f64 = std::iter::repeat_n(-urn.one_card, shared).product();
        let part = sharing(urn, shared, &first_sums, &second_sums).scaled(signed_share);
        if part.magnitude() > largest_part {
            return None;
        }
        total.add_scaled(&part, 1.0);
    }
    Some(total)
}

/// The sum over all the ways for a term of each polynomial to share `shared` cards.
fn sharing<const A: usize, const B: usize>(
    urn: &Urn,
    shared: usize,
    first: &Supersets<A>,
    second: &Supersets<B>,
) -> Nets<FOUR_HANDS> {
    let mut total = Nets::ZERO;
    for (cards, first_range) in &first.ranges.entries {
        let Some(second_range) = second.ranges.get(*cards) else { continue };
        let weight = urn.picks(*cards) / orders_alike(*cards);
        for (first_extra, first_sum) in first.sums(first_range).iter().enumerate() {
            let mut with_these = Nets::ZERO;
            for (second_extra, second_sum) in second.sums(second_range).iter().enumerate() {
                let per_pick = urn.per_pick(2 * shared + first_extra + second_extra);
                with_these.add_scaled(second_sum, per_pick / FACTORIALS[second_extra]);
            }
            total.add_product(&first_sum.scaled(weight / FACTORIALS[first_extra]), &with_these);
        }
    }
    total
}

/// How many ways there are to reorder the cards within each rank.
fn orders_alike(cards: DrawnCards) -> f64 {
    cards.ranks().map(|rank| FACTORIALS[cards.count(rank)]).product()
}

/// For the sets of cards of one size, sums over the terms that contain each set.
///
/// A set has one sum for each number of extra cards that a term has beyond it. In that sum a term
/// counts once for each way to find the set among its cards and to line up the extra ones, times
/// the ways to pick those from what the set leaves in the urn.
#[derive(Default)]
struct Supersets<const WIDTH: usize> {
    /// Where each set's sums are.
    ranges: CardsTable<Range<u32>>,
    sums: Vec<Nets<WIDTH>>,
    /// The sets of the size above, and their sums.
    larger_ranges: Vec<(DrawnCards, Range<u32>)>,
    larger_sums: Vec<Nets<WIDTH>>,
    removals: Vec<Removal>,
}

/// One card taken from a larger set.
struct Removal {
    /// Where the larger set's sums are.
    from: Range<u32>,
    /// The smaller set's place.
    to: u32,
    /// The ways to pick that card, once the smaller set is out of the urn.
    picks: f64,
}

impl<const WIDTH: usize> Supersets<WIDTH> {
    fn sums(&self, range: &Range<u32>) -> &[Nets<WIDTH>] {
        &self.sums[range.start as usize..range.end as usize]
    }

    /// Moves on to the sets with one card fewer, given the terms of that size.
    fn go_one_card_down(&mut self, urn: &Urn, terms: &[CardsTerm<WIDTH>]) {
        std::mem::swap(&mut self.ranges.entries, &mut self.larger_ranges);
        std::mem::swap(&mut self.sums, &mut self.larger_sums);
        self.find_smaller_sets(urn, terms);

        let mut end = 0;
        for (_, range) in &mut self.ranges.entries {
            *range = end..end + range.end;
            end = range.end;
        }
        self.sums.clear();
        self.sums.resize(end as usize, Nets::ZERO);
        for ((cards, nets), (_, range)) in terms.iter().zip(&self.ranges.entries) {
            self.sums[range.start as usize] = nets.scaled(orders_alike(*cards));
        }
        for Removal { from, to, picks } in &self.removals {
            let (_, range) = &self.ranges.entries[*to as usize];
            let with_extra_cards = &mut self.sums[range.start as usize + 1..];
            let larger_sums = &self.larger_sums[from.start as usize..from.end as usize];
            for (sum, larger_sum) in with_extra_cards.iter_mut().zip(larger_sums) {
                sum.add_scaled(larger_sum, *picks);
            }
        }
    }

    /// Lists the terms first. Each set's range starts at 0, and is as long as it needs to be.
    fn find_smaller_sets(&mut self, urn: &Urn, terms: &[CardsTerm<WIDTH>]) {
        self.ranges.clear();
        self.removals.clear();
        for (cards, _) in terms {
            self.ranges.place(*cards, 0..1);
        }
        for (larger, from) in &self.larger_ranges {
            for rank in larger.ranks() {
                let smaller = larger.less(DrawnCards::card(rank));
                let place = self.ranges.place(smaller, 0..1);
                let (_, range) = &mut self.ranges.entries[place];
                range.end = range.end.max(from.end - from.start + 1);
                self.removals.push(Removal { from: from.clone(), to: place as u32, picks: urn.left(rank, smaller) });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::blackjack::Shoe;
    use crate::games::blackjack::outcomes::nets::ONE_HAND;

    fn cards(twos: usize, threes: usize) -> DrawnCards {
        let ranks = std::iter::repeat_n(0, twos).chain(std::iter::repeat_n(1, threes));
        ranks.fold(DrawnCards::NOTHING, |cards, rank| cards.and(DrawnCards::card(rank)))
    }

    /// So many cards in any order from twos and threes, for a net of 1 if most are twos, and else of −2.
    fn any_cards(size: usize) -> Polynomial<ONE_HAND> {
        let term = |twos: usize| {
            let orders = FACTORIALS[size] / orders_alike(cards(twos, size - twos));
            (cards(twos, size - twos), Nets::only(if 2 * twos > size { 1 } else { -2 }, orders))
        };
        (0..=size).map(term).collect()
    }

    fn urn(twos: u16, threes: u16) -> Urn {
        Urn::new(&Shoe { counts: [twos, threes, 0, 0, 0, 0, 0, 0, 0, 0], step: 1 })
    }

    #[test]
    fn both_ways_give_the_same_chances() {
        let (urn, first) = (urn(20, 30), any_cards(5));
        let second = any_cards(4).plus(-0.5, &Polynomial::constant(1.0));
        let mut gap = by_shared_cards(&urn, &first, &second, LARGEST_TRUSTED_PART).unwrap();
        assert!(gap.magnitude() > 1.0);
        gap.add_scaled(&pair_by_pair(&urn, &first, &second), -1.0);
        assert!(gap.magnitude() < 1e-14);
    }

    #[test]
    fn draws_that_empty_the_urn_lose_no_digits() {
        // Of 21 twos and 21 threes, just one of two halves has mostly twos.
        let (urn, half) = (urn(21, 21), any_cards(21));
        assert!(by_shared_cards(&urn, &half, &half, LARGEST_TRUSTED_PART).is_none());
        let mut gap = joint(1.0, &urn, &half, &half);
        gap[-1] -= 1.0;
        assert!(gap.magnitude() < 1e-14);
    }
}
