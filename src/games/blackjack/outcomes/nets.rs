//! A weight for each net win.

use std::ops::{Index, IndexMut};

/// A weight for each whole net win, centred on 0: `Nets<5>` runs from −2 to 2.
///
/// It is a polynomial in which the power is the net, so the nets of two hands add when their
/// weights are multiplied.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Nets<const WIDTH: usize>([f64; WIDTH]);

/// The width for cards on which nothing is bet, such as the dealer's.
pub(super) const NO_BET: usize = 1;
/// The width for one hand, which may be doubled.
pub(super) const ONE_HAND: usize = 5;
pub(super) const TWO_HANDS: usize = 9;
pub(super) const FOUR_HANDS: usize = 17;

impl<const WIDTH: usize> Nets<WIDTH> {
    pub(super) const ZERO: Self = Self([0.0; WIDTH]);
    const GREATEST: i32 = WIDTH as i32 / 2;

    /// All of `weight` on one net.
    pub(super) fn only(net: i32, weight: f64) -> Self {
        let mut nets = Self::ZERO;
        nets[net] = weight;
        nets
    }

    /// Moves a weight of 1 from one net to another.
    pub(super) fn change(from: i32, to: i32) -> Self {
        let mut nets = Self::only(to, 1.0);
        nets[from] -= 1.0;
        nets
    }

    /// Each net with its weight, rising.
    pub(super) fn iter(&self) -> impl Iterator<Item = (i32, f64)> {
        (-Self::GREATEST..).zip(self.0)
    }

    /// The sum of the weights, whatever their signs.
    #[inline]
    pub(super) fn magnitude(&self) -> f64 {
        self.0.iter().map(|weight| weight.abs()).sum()
    }

    #[inline(always)]
    pub(super) fn scaled(mut self, scale: f64) -> Self {
        for weight in &mut self.0 {
            *weight *= scale;
        }
        self
    }

    #[inline(always)]
    pub(super) fn add_scaled(&mut self, other: &Self, scale: f64) {
        for place in 0..WIDTH {
            self.0[place] += scale * other.0[place];
        }
    }

    /// Adds the weights of the sum of two nets.
    #[inline(always)]
    pub(super) fn add_product<const A: usize, const B: usize>(&mut self, first: &Nets<A>, second: &Nets<B>) {
        let margin = const { (WIDTH - (A + B - 1)) / 2 };
        for in_first in 0..A {
            for in_second in 0..B {
                self.0[margin + in_first + in_second] += first.0[in_first] * second.0[in_second];
            }
        }
    }
}

impl<const WIDTH: usize> Index<i32> for Nets<WIDTH> {
    type Output = f64;

    fn index(&self, net: i32) -> &f64 {
        &self.0[(net + Self::GREATEST) as usize]
    }
}

impl<const WIDTH: usize> IndexMut<i32> for Nets<WIDTH> {
    fn index_mut(&mut self, net: i32) -> &mut f64 {
        &mut self.0[(net + Self::GREATEST) as usize]
    }
}
