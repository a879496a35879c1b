//! How the dealer's hand ends. Every figure here is given the upcard, and before any peek.

use std::sync::OnceLock;

use super::kernel::{Kernel, Lanes};
use super::program::{FinalHand, MOST_CARDS, Program, final_hands};
use super::{ACE, Hand, RANKS, Rank, Shoe, Soft17, TEN};

/// The endings are the totals 17 to 21, then a blackjack, then a bust.
pub const ENDINGS: usize = 7;
/// The place of a blackjack among the endings.
pub const BLACKJACK: usize = 5;
/// The place of a bust among the endings.
pub const BUST: usize = 6;

/// A bust that is a smaller share than this is summed over its own hands. As what is left of the
/// other endings it would lose digits, and leave dust where the truth is 0.
const LEAST_BUST_BY_SUBTRACTION: f64 = 0.01;

/// The chance of each ending under each upcard, for up to eight shoes.
#[derive(Clone)]
pub struct Endings([[Lanes; RANKS]; ENDINGS]);

impl Default for Endings {
    fn default() -> Self {
        Self([[Lanes::default(); RANKS]; ENDINGS])
    }
}

impl Endings {
    /// The chance of an ending for the shoe in `lane`.
    #[inline(always)]
    pub fn chance(&self, lane: usize, upcard: Rank, ending: usize) -> f64 {
        self.0[ending][upcard].0[lane]
    }
}

/// The chances of standing and of busting with each number of cards, blackjacks left out.
pub struct Sizes([[Lanes; RANKS]; 2 * (MOST_CARDS + 1)]);

impl Sizes {
    /// The chances of standing and of busting with `size` cards, for the shoe in `lane`.
    pub fn chances(&self, lane: usize, upcard: Rank, size: usize) -> (f64, f64) {
        (self.0[2 * size][upcard].0[lane], self.0[2 * size + 1][upcard].0[lane])
    }
}

/// One soft-17 rule's programs, each laid out on first use.
#[derive(Default)]
struct Programs {
    hands: Vec<FinalHand>,
    standing: OnceLock<Program>,
    busting: OnceLock<Program>,
    sizes: OnceLock<Program>,
}

fn programs(soft_17: Soft17) -> &'static Programs {
    static BY_RULE: [OnceLock<Programs>; 2] = [OnceLock::new(), OnceLock::new()];
    BY_RULE[soft_17 as usize].get_or_init(|| Programs { hands: final_hands(soft_17), ..Programs::default() })
}

fn ending(hand: &Hand) -> usize {
    match (hand.size, hand.total()) {
        (2, 21) => BLACKJACK,
        (_, total @ ..=21) => usize::from(total - 17),
        _ => BUST,
    }
}

/// The working space for the dealer's figures. Each shoe needs 17 points or more.
#[derive(Default)]
pub struct Dealer {
    kernel: Kernel,
}

impl Dealer {
    /// Works out the endings of up to eight shoes.
    pub fn endings(&mut self, soft_17: Soft17, shoes: &[Shoe], Endings(sums): &mut Endings) {
        let Programs { hands, standing, busting, .. } = programs(soft_17);
        let standing = standing
            .get_or_init(|| Program::new(hands, |hand| Some(ending(hand)).filter(|&ending| ending < BLACKJACK)));
        self.kernel.run(standing, shoes, &mut sums[..BLACKJACK]);

        let mut no_blackjack = [Lanes([1.0; _]); RANKS];
        sums[BLACKJACK] = [Lanes::default(); RANKS];
        for (lane, shoe) in shoes.iter().enumerate() {
            for upcard in [TEN, ACE] {
                (sums[BLACKJACK][upcard].0[lane], no_blackjack[upcard].0[lane]) = shoe.blackjack_chances(upcard);
            }
        }
        let is_small = |bust: f64, whole: f64| bust < LEAST_BUST_BY_SUBTRACTION * whole;
        let mut any_small = false;
        for (upcard, whole) in no_blackjack.iter().enumerate() {
            for (lane, whole) in whole.0.into_iter().enumerate() {
                let bust = whole - sums[..BLACKJACK].iter().map(|total| total[upcard].0[lane]).sum::<f64>();
                sums[BUST][upcard].0[lane] = bust;
                any_small |= is_small(bust, whole);
            }
        }
        if any_small {
            let busting = busting.get_or_init(|| Program::new(hands, |hand| (ending(hand) == BUST).then_some(0)));
            let mut summed = [[Lanes::default(); RANKS]];
            self.kernel.run(busting, shoes, &mut summed);
            for (upcard, lane) in (0..RANKS).flat_map(|upcard| (0..shoes.len()).map(move |lane| (upcard, lane))) {
                let bust = &mut sums[BUST][upcard].0[lane];
                if is_small(*bust, no_blackjack[upcard].0[lane]) {
                    *bust = summed[0][upcard].0[lane];
                }
            }
        }
    }

    /// Works out the sizes of the final hand for up to eight shoes.
    pub fn sizes(&mut self, soft_17: Soft17, shoes: &[Shoe]) -> Sizes {
        let Programs { hands, sizes, .. } = programs(soft_17);
        let slot = |hand: &Hand| {
            (ending(hand) != BLACKJACK).then(|| 2 * usize::from(hand.size) + usize::from(ending(hand) == BUST))
        };
        let mut sums = Sizes([[Lanes::default(); RANKS]; _]);
        self.kernel.run(sizes.get_or_init(|| Program::new(hands, slot)), shoes, &mut sums.0);
        sums
    }
}
