//! The chance that each flip ends the game, by following the pile a flip at a time.
//!
//! ```text
//! weight(flip, taken) = weight(flip − 1, taken) × misses + weight(flip − 1, taken − 1) × takes
//! ```
//!
//! With fair coins and two stones, the second flip ends the game with chance 1/4, and the third with 2/8.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, ToPrimitive, Zero};

use super::closed_form::lowest_terms;
use super::{Chance, CoinRules};

/// What certainty weighs, 2^600, so that the least chance a double can hold is still far from underflow.
const CERTAIN: f64 = f64::from_bits((1023 + 600) << 52);

/// 2^-530. All the weights below this that a game can have come to less than the least double.
const NEGLIGIBLE: f64 = f64::from_bits((1023 - 530) << 52);

/// The figures of one flip.
#[derive(Clone, Debug)]
pub struct FinalFlip<T> {
    /// The chance that it ends the game.
    pub chance: T,
    /// The chance that it or an earlier flip does.
    pub at_most: T,
}

impl CoinRules<Chance<BigRational>> {
    /// For the first player and the second: the weights of taking the top stone, and of taking the next.
    fn weights<W>(&self, weigh: fn(&BigRational) -> W) -> [[W; 2]; 2] {
        self.takes().map(|takes| [weigh(&takes.yes), weigh(&takes.no)])
    }

    /// The first flip after which the game goes on with a chance under `rest`, unless that is past `most_flips`.
    /// The game must be one that ends.
    pub fn flips_until(&self, rest: f64, most_flips: u64) -> Option<u64> {
        let takes = self.weights(|chance| chance.to_f64().expect("a chance is a number"));
        let mut piles = Piles::new(self.stones, u64::MAX / 2, 1.0);
        (1..=most_flips).zip(takes.iter().cycle()).find_map(|(flip, takes)| {
            piles.flip(takes);
            (flip >= self.stones && piles.weights.iter().sum::<f64>() < rest).then_some(flip)
        })
    }

    /// For each flip from the size of the pile to `up_to`. `progress` is told each share of the flips made.
    pub fn lengths(&self, up_to: u64, progress: impl Fn(f64)) -> Vec<FinalFlip<f64>> {
        let takes = self.weights(DoubleDouble::nearest);
        let mut piles = Piles::new(self.stones, up_to, DoubleDouble::exactly(CERTAIN));
        let (mut lengths, mut ended) = (Vec::new(), DoubleDouble::default());
        for (flip, takes) in (1..=up_to).zip(takes.iter().cycle()) {
            let ends = piles.flip(takes);
            ended = ended.plus(ends);
            if flip >= self.stones {
                lengths.push(FinalFlip { chance: ends.high / CERTAIN, at_most: ended.high / CERTAIN });
            }
            if flip % 1024 == 0 {
                progress(1024.0 / up_to as f64);
            }
        }
        lengths
    }

    /// The same in lowest terms.
    pub fn exact_lengths(&self, up_to: u64) -> Vec<FinalFlip<BigRational>> {
        // A chance and its complement have the same denominator, so whole weights can stand for them.
        let takes = self.weights(|chance| chance.numer().clone());
        let base = self.alice.yes.denom() * self.bob.yes.denom();
        let mut piles = Piles::new(self.stones, up_to, BigInt::one());
        let (mut lengths, mut ended, mut certain) = (Vec::new(), BigInt::zero(), BigInt::one());
        for (flip, takes) in (1..=up_to).zip(takes.iter().cycle()) {
            let (ends, denominator) = (piles.flip(takes), &takes[0] + &takes[1]);
            ended = ended * &denominator + &ends;
            certain *= denominator;
            if flip >= self.stones {
                let [chance, at_most] = [ends, ended.clone()].map(|top| lowest_terms(top, certain.clone(), &base));
                lengths.push(FinalFlip { chance, at_most });
            }
        }
        lengths
    }
}

/// A number in proportion to a chance. Its default is 0.
trait PileWeight: Clone + Default {
    /// `(self + other) × factor`
    fn merged(&self, other: &Self, factor: &Self) -> Self;

    fn is_negligible(&self) -> bool;
}

impl PileWeight for DoubleDouble {
    #[inline]
    fn merged(&self, other: &Self, factor: &Self) -> Self {
        self.plus(*other).times(*factor)
    }

    fn is_negligible(&self) -> bool {
        self.high < NEGLIGIBLE
    }
}

/// Enough to tell when a game is all but over, and far quicker.
impl PileWeight for f64 {
    fn merged(&self, other: &Self, factor: &Self) -> Self {
        (self + other) * factor
    }

    fn is_negligible(&self) -> bool {
        *self < 1e-30
    }
}

impl PileWeight for BigInt {
    fn merged(&self, other: &Self, factor: &Self) -> Self {
        (self + other) * factor
    }

    fn is_negligible(&self) -> bool {
        self.is_zero()
    }
}

/// The weight of each pile that the game can have come to.
struct Piles<W> {
    /// By the stones taken, from `fewest_taken` up. Piles that no longer matter are dropped from both ends.
    weights: Vec<W>,
    fewest_taken: u64,
    stones: u64,
    flips_left: u64,
}

impl<W: PileWeight> Piles<W> {
    fn new(stones: u64, flips: u64, certain: W) -> Self {
        Self { weights: vec![certain], fewest_taken: 0, stones, flips_left: flips }
    }

    /// Makes a flip, given its chances to take the first stone and the second. Gives the weight that it ends.
    fn flip(&mut self, takes: &[W; 2]) -> W {
        // Missing one stone is as likely as taking the one before, so both ways to a pile have one factor.
        self.weights.push(W::default());
        let mut one_fewer_taken = W::default();
        for (taken, weight) in (self.fewest_taken..).zip(&mut self.weights) {
            let merged = weight.merged(&one_fewer_taken, &takes[usize::from(taken % 2 == 0)]);
            one_fewer_taken = std::mem::replace(weight, merged);
        }
        self.flips_left -= 1;

        let most_taken = self.fewest_taken + self.weights.len() as u64 - 1;
        let ended = self.weights.pop_if(|_| most_taken == self.stones).unwrap_or_default();
        while self.weights.pop_if(|weight| weight.is_negligible()).is_some() {}
        let is_hopeless = |taken: u64| taken + self.flips_left < self.stones;
        let piles = (self.fewest_taken..).zip(&self.weights);
        let dropped = piles.take_while(|&(taken, weight)| is_hopeless(taken) || weight.is_negligible()).count();
        self.weights.drain(..dropped);
        self.fewest_taken += dropped as u64;
        ended
    }
}

/// A number that is not negative, with twice a double's digits, held as the sum of two. A game's length multiplies by
/// the same chance up to a million times, and in doubles that chance's rounding alone would spoil the tenth digit.
#[derive(Clone, Copy, Default)]
struct DoubleDouble {
    /// The nearest double.
    high: f64,
    low: f64,
}

impl DoubleDouble {
    const fn exactly(high: f64) -> Self {
        Self { high, low: 0.0 }
    }

    fn nearest(chance: &BigRational) -> Self {
        let nearest = |ratio: &BigRational| ratio.to_f64().expect("a chance is a number");
        let high = nearest(chance);
        let rounded = BigRational::from_float(high).expect("a chance is finite");
        Self { high, low: nearest(&(chance - rounded)) }
    }

    #[inline]
    fn plus(self, other: Self) -> Self {
        let sum = self.high + other.high;
        let taken_from_other = sum - self.high;
        let lost = (self.high - (sum - taken_from_other)) + (other.high - taken_from_other);
        Self::sum_of(sum, lost + (self.low + other.low))
    }

    #[inline]
    fn times(self, other: Self) -> Self {
        let product = self.high * other.high;
        let ((a, b), (c, d)) = (halves(self.high), halves(other.high));
        let lost = (a * c - product) + a * d + b * c + b * d;
        Self::sum_of(product, lost + (self.high * other.low + self.low * other.high))
    }

    #[inline]
    fn sum_of(large: f64, small: f64) -> Self {
        let high = large + small;
        Self { high, low: small - (high - large) }
    }
}

/// Two parts of 26 bits, whose products are exact.
#[inline]
fn halves(number: f64) -> (f64, f64) {
    let spread = number * f64::from((1 << 27) + 1);
    let upper = spread - (spread - number);
    (upper, number - upper)
}
