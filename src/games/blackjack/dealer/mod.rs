//! How the dealer's hand ends. Every figure here is given the upcard, and before any peek.

mod hands;
mod kernel;

use std::sync::OnceLock;

use super::vectors::{LANES, Lanes};
use super::{ACE, Hand, RANKS, Rank, Shoe, Soft17, TEN};
pub(super) use hands::standing_hands;
pub use hands::{DealerEnding, DealerWays, FinalHand, MOST_CARDS, final_hands};
pub(super) use kernel::ShoeLanes;
use kernel::{Kernel, Program};

/// The indices of the endings after the totals 17 to 21.
pub(super) const BLACKJACK: usize = DealerEnding::Blackjack.index();
pub(super) const TWENTY_TWO: usize = DealerEnding::TwentyTwo.index();
pub(super) const BUST: usize = DealerEnding::Bust.index();

/// The dealer can draw many aces and twos, and few of the rest. With these two ranks in one factor of a kernel's sum
/// and the others in another, each kind of factor has only a few hundred values.
pub(super) const SMALL_RANKS: [Rank; 2] = [ACE, 0];

/// How many upcards a [`Half`] has.
pub(super) const HALF: usize = RANKS / 2;

/// Five upcards, whose sums the dealer's kernel can keep in registers together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Half {
    /// 2 to 6.
    Weak,
    /// 7 to the ace.
    Strong,
}

impl Half {
    /// In the order of their ranks.
    pub(super) const BOTH: [Self; 2] = [Self::Weak, Self::Strong];

    /// The upcard at an index in this half.
    #[inline(always)]
    pub(super) fn upcard(self, index: usize) -> Rank {
        self as usize * HALF + index
    }

    /// Its upcards, in the order of their indices.
    #[inline(always)]
    pub(super) fn upcards(self) -> std::ops::Range<Rank> {
        self.upcard(0)..self.upcard(HALF)
    }
}

/// A chance that is a smaller share than this is summed over its own hands. As what is left of the
/// other endings it would lose digits, and leave dust where the truth is 0.
pub(super) const LEAST_SHARE_BY_SUBTRACTION: f64 = 0.01;

/// By ending, and by the upcard's index in its half.
pub(super) type HalfEndings = [[Lanes; HALF]; DealerEnding::ALL.len()];

/// The chance of each ending under each upcard, for up to eight shoes. Here a bust is any total over 21, and a 22 is a
/// part of it.
#[derive(Clone, Default)]
pub struct Endings([HalfEndings; 2]);

impl Endings {
    /// The chance of an ending for the shoe in `lane`.
    #[inline(always)]
    pub fn chance(&self, lane: usize, upcard: Rank, ending: DealerEnding) -> f64 {
        self.0[upcard / HALF][ending.index()][upcard % HALF].0[lane]
    }
}

/// The chances of standing and of busting with each number of cards, blackjacks left out.
pub struct Sizes([[[Lanes; HALF]; 2 * (MOST_CARDS + 1)]; 2]);

impl Sizes {
    /// The chances of standing and of busting with `size` cards, for the shoe in `lane`.
    pub fn chances(&self, lane: usize, upcard: Rank, size: usize) -> (f64, f64) {
        let chance = |slot: usize| self.0[upcard / HALF][slot][upcard % HALF].0[lane];
        (chance(2 * size), chance(2 * size + 1))
    }
}

/// What a program adds up.
#[derive(Clone, Copy)]
pub(super) enum DealerSums {
    /// Each total from 17 to 21.
    Standing,
    Busting,
    TwentyTwo,
    Over22,
    Sizes,
}

impl DealerSums {
    fn slot(self, hand: &Hand) -> Option<usize> {
        let is_bust = hand.total() > 21;
        match self {
            _ if hand.is_blackjack() => None,
            Self::Standing => (!is_bust).then(|| usize::from(hand.total() - 17)),
            Self::Busting => is_bust.then_some(0),
            Self::TwentyTwo => (hand.total() == 22).then_some(0),
            Self::Over22 => (hand.total() > 22).then_some(0),
            Self::Sizes => Some(2 * usize::from(hand.size) + usize::from(is_bust)),
        }
    }

    /// Each program is laid out on first use.
    fn program(self, soft_17: Soft17, half: Half) -> &'static Program {
        static PROGRAMS: [[[OnceLock<Program>; 5]; 2]; 2] =
            [const { [const { [const { OnceLock::new() }; _] }; _] }; _];
        PROGRAMS[soft_17 as usize][half as usize][self as usize].get_or_init(|| {
            let hands = if matches!(self, Self::Standing) { standing_hands(soft_17) } else { final_hands(soft_17) };
            Program::new(hands, half, |hand| self.slot(hand))
        })
    }
}

/// The working space for the dealer's figures. Each shoe needs 17 points or more.
#[derive(Default)]
pub struct Dealer {
    kernel: Kernel,
}

impl Dealer {
    /// Works out the endings of up to eight shoes. The chance of a 22 is left alone unless it is asked for.
    pub fn endings(&mut self, soft_17: Soft17, shoes: &[Shoe], with_22: bool, Endings(halves): &mut Endings) {
        let batch = ShoeLanes::of(shoes);
        for (half, endings) in Half::BOTH.into_iter().zip(halves) {
            self.half_endings(soft_17, half, &batch, endings);
            if with_22 {
                endings[TWENTY_TWO] = self.sum(DealerSums::TwentyTwo, soft_17, half, &batch);
            }
        }
    }

    /// Works out only the dealer's totals from `17 + lowest` to 21.
    pub(super) fn high_totals(
        &mut self,
        soft_17: Soft17,
        half: Half,
        batch: &ShoeLanes,
        lowest: usize,
        sums: &mut HalfEndings,
    ) {
        self.kernel.run(DealerSums::Standing.program(soft_17, half), batch, lowest, &mut sums[..BLACKJACK]);
    }

    /// The chance of one kind of bust, summed over its own hands.
    pub(super) fn sum(&mut self, busts: DealerSums, soft_17: Soft17, half: Half, batch: &ShoeLanes) -> [Lanes; HALF] {
        let mut sums = [[Lanes::default(); HALF]];
        self.kernel.run(busts.program(soft_17, half), batch, 0, &mut sums);
        sums[0]
    }

    fn half_endings(&mut self, soft_17: Soft17, half: Half, batch: &ShoeLanes, sums: &mut HalfEndings) {
        let shoes = batch.shoes;
        self.high_totals(soft_17, half, batch, 0, sums);

        let mut no_blackjack = [Lanes([1.0; _]); HALF];
        sums[BLACKJACK] = [Lanes::default(); HALF];
        if half == Half::Strong {
            for (lane, shoe) in shoes.iter().enumerate() {
                for upcard in [TEN, ACE] {
                    let index = upcard % HALF;
                    (sums[BLACKJACK][index].0[lane], no_blackjack[index].0[lane]) = shoe.blackjack_chances(upcard);
                }
            }
        }
        let is_small = |bust: f64, whole: f64| bust < LEAST_SHARE_BY_SUBTRACTION * whole;
        let mut any_small = false;
        for (index, whole) in no_blackjack.iter().enumerate() {
            for lane in 0..LANES {
                let bust = whole.0[lane] - sums[..BLACKJACK].iter().map(|total| total[index].0[lane]).sum::<f64>();
                sums[BUST][index].0[lane] = bust;
                any_small |= is_small(bust, whole.0[lane]);
            }
        }
        if any_small {
            let summed = self.sum(DealerSums::Busting, soft_17, half, batch);
            for (index, lane) in (0..HALF).flat_map(|index| (0..shoes.len()).map(move |lane| (index, lane))) {
                let bust = &mut sums[BUST][index].0[lane];
                if is_small(*bust, no_blackjack[index].0[lane]) {
                    *bust = summed[index].0[lane];
                }
            }
        }
    }

    /// Works out the sizes of the final hand for up to eight shoes.
    pub fn sizes(&mut self, soft_17: Soft17, shoes: &[Shoe]) -> Sizes {
        let (batch, mut sizes) = (ShoeLanes::of(shoes), Sizes([[[Lanes::default(); HALF]; _]; _]));
        for (half, sums) in Half::BOTH.into_iter().zip(&mut sizes.0) {
            self.kernel.run(DealerSums::Sizes.program(soft_17, half), &batch, 0, sums);
        }
        sizes
    }
}
