//! The chance of each tag sum at each depth, when some cards are known to be still in the shoe.
//!
//! Write `P(m, r)` for the chance that `m` cards dealt from a shoe have the tag sum `r`. Add a card with tag `t`, so
//! that the shoe has `n` cards. That card is among the `m` with chance `m / n`, and so
//!
//! ```text
//! P'(m, r) = (1 − m/n) · P(m, r) + m/n · P(m − 1, r − t)
//! ```
//!
//! This never subtracts, so the rarest state keeps all its digits. Taking a card out would subtract. So a [`Sweep`]
//! starts from a shoe that lacks the most that any bin takes, and reaches each bin by putting cards back.

use std::ops::Range;

use fearless_simd::dispatch;

use super::shoe::{CountedShoe, several};
use crate::games::blackjack::{Cards, LEVEL, RANKS, Rank};

/// A number for each state in a range of depths.
#[derive(Clone)]
pub(super) struct States {
    first_depth: usize,
    rows: Vec<RowPlace>,
    cells: Vec<f64>,
}

/// Where the states of one depth are kept. Zeros lie on both sides, so that a row can be read shifted by a tag.
#[derive(Clone)]
struct RowPlace {
    least_sum: i32,
    cells: Range<usize>,
}

impl States {
    pub(super) fn zeros(shoe: &CountedShoe, depths: Range<usize>) -> Self {
        let margin = 2 * shoe.system.tags.iter().map(|tag| tag.unsigned_abs() as usize).max().unwrap_or(0);
        let mut end = 0;
        let place = |sums: Range<i32>| {
            let start = end + margin;
            end = start + sums.len();
            RowPlace { least_sum: sums.start, cells: start..end }
        };
        let rows = depths.clone().map(|depth| shoe.sums(depth)).map(place).collect();
        Self { first_depth: depths.start, rows, cells: vec![0.0; end + margin] }
    }

    /// The chance of each state, at the depths before `end`, when the cards `kept_back` are not among those dealt.
    pub(super) fn chances(shoe: &CountedShoe, kept_back: Cards, end: usize) -> Self {
        let mut chances = Self::zeros(shoe, 0..end);
        chances.row_mut(0)[0] = 1.0;
        chances.add_cards(shoe, 0, |class| shoe.class_size(class) - kept_back.count(class));
        chances
    }

    /// For bins of one size, in falling order: the sum of each one's weight times its chances, at every depth.
    ///
    /// This is Horner's rule. Bins are added up while their shoes are still tiny, and get the cards that they have in
    /// common only afterwards. For one payoff, that is much less work than a [`Sweep`].
    pub(super) fn weighted_sum(shoe: &CountedShoe, bins: &[(Cards, f64)]) -> Self {
        let (most, mut sum) = (most_of(bins), Self::zeros(shoe, 0..shoe.size() + 1));
        sum.add(&Self::sum_within(shoe, bins, most));
        sum.add_cards(shoe, most.size() - bins[0].0.size(), |class| shoe.class_size(class) - most.count(class));
        sum
    }

    /// The same sum for a shoe that has only the cards `within`.
    fn sum_within(shoe: &CountedShoe, bins: &[(Cards, f64)], within: Cards) -> Self {
        let (most, (first, weight)) = (most_of(bins), bins[0]);
        let mut sum = Self::zeros(shoe, 0..within.size() - first.size() + 1);
        match bins {
            [_] => sum.row_mut(0)[0] = weight,
            _ => parted(bins).into_iter().for_each(|part| sum.add(&Self::sum_within(shoe, part, most))),
        }
        sum.add_cards(shoe, most.size() - first.size(), |class| within.count(class) - most.count(class));
        sum
    }

    /// Adds so many cards of each class to a shoe of `size` cards.
    fn add_cards(&mut self, shoe: &CountedShoe, size: usize, of_class: impl Fn(Rank) -> usize) {
        let tags = (0..RANKS).flat_map(|class| std::iter::repeat_n(shoe.system.tags[class], of_class(class)));
        tags.zip(size + 1..).for_each(|(tag, size)| self.add_card(tag, size, 0));
    }

    /// The states of one depth, from its least tag sum up.
    #[inline(always)]
    pub(super) fn row(&self, depth: usize) -> &[f64] {
        &self.cells[self.rows[depth - self.first_depth].cells.clone()]
    }

    #[inline(always)]
    pub(super) fn row_mut(&mut self, depth: usize) -> &mut [f64] {
        &mut self.cells[self.rows[depth - self.first_depth].cells.clone()]
    }

    /// Adds the numbers of some other states, whose depths are among these.
    pub(super) fn add(&mut self, other: &Self) {
        for depth in other.first_depth..other.first_depth + other.rows.len() {
            self.row_mut(depth).iter_mut().zip(other.row(depth)).for_each(|(own, more)| *own += more);
        }
    }

    /// Adds a card to the shoe, which then has `size`. Only the depths from `first_needed` on are kept right.
    fn add_card(&mut self, tag: i32, size: usize, first_needed: usize) {
        let end = (self.first_depth + self.rows.len()).min(size + 1);
        dispatch!(*LEVEL, _simd => {
            for depth in (first_needed.max(1)..end).rev() {
                let (above, own) = (&self.rows[depth - 1 - self.first_depth], &self.rows[depth - self.first_depth]);
                let (earlier, later) = self.cells.split_at_mut(own.cells.start);
                let shifted = above.cells.start.wrapping_add_signed((own.least_sum - tag - above.least_sum) as isize);
                let (missed, dealt) = ((size - depth) as f64 / size as f64, depth as f64 / size as f64);
                for (chance, without) in later[..own.cells.len()].iter_mut().zip(&earlier[shifted..]) {
                    *chance = missed * *chance + dealt * without;
                }
            }
        });
    }

    /// Takes the cells from depth `first_needed` on from states that are laid out alike.
    fn copy_from(&mut self, other: &Self, first_needed: usize) {
        let start = self.rows[first_needed - self.first_depth].cells.start;
        self.cells[start..].copy_from_slice(&other.cells[start..]);
    }
}

/// One step of a sweep, which works on a stack of [`States`].
///
/// A card that is put back reads the depth above. So `lead` depths above those wanted have to be right, where `lead`
/// is the most cards that will be put back afterwards.
enum SweepStep {
    /// Puts a card back into the top one, whose shoe then has `size` cards.
    PutBack {
        tag: i32,
        size: usize,
        lead: usize,
    },
    /// Pushes a copy of the top one.
    Push {
        lead: usize,
    },
    Pop,
    /// The top one is now that of the bin with this index.
    Visit(usize),
}

/// Works out the chances of the states for each of many bins, where bins that are alike share most of the work.
pub(super) struct Sweep {
    /// For the shoe less the most that any bin takes of each class.
    start: States,
    /// How many cards that takes.
    most_kept_back: usize,
    steps: Vec<SweepStep>,
}

impl Sweep {
    /// A sweep that can be run for the depths before `end`.
    pub(super) fn new(shoe: &CountedShoe, bins: impl Iterator<Item = Cards>, end: usize) -> Self {
        let mut bins: Vec<(Cards, usize)> = bins.zip(0..).collect();
        bins.sort_unstable_by_key(|&(bin, _)| std::cmp::Reverse(bin));
        let most = most_of(&bins);
        let mut sweep = Self { start: States::chances(shoe, most, end), most_kept_back: most.size(), steps: vec![] };
        sweep.plan(shoe, &bins, most);
        sweep
    }

    /// Adds the steps for some bins, from a shoe that lacks `kept_back`. Those that take the most of some class go first,
    /// on a copy. Then a card of that class can go back for all the others.
    fn plan(&mut self, shoe: &CountedShoe, mut bins: &[(Cards, usize)], mut kept_back: Cards) {
        while let [(first, index), ..] = *bins {
            let (most, fewest) = (most_of(bins), bins.iter().map(|(bin, _)| bin.size()).min().unwrap_or(0));
            while let Some(class) = kept_back.less(most).ranks().next() {
                kept_back = kept_back.less(Cards::card(class));
                let (size, lead) = (shoe.size() - kept_back.size(), kept_back.size() - fewest);
                self.steps.push(SweepStep::PutBack { tag: shoe.system.tags[class], size, lead });
            }
            if first == kept_back {
                self.steps.push(SweepStep::Visit(index));
                bins = &bins[1..];
                continue;
            }
            let [taking_most, others] = parted(bins);
            self.steps.push(SweepStep::Push { lead: kept_back.size() - fewest });
            self.plan(shoe, taking_most, kept_back);
            self.steps.push(SweepStep::Pop);
            bins = others;
        }
    }

    /// Hands over each bin's index, with the chances of the states at `depths` when its cards are kept back.
    /// A depth's chances are the same to the bit, whichever others are asked for.
    pub(super) fn run(&self, shoe: &CountedShoe, depths: Range<usize>, mut visit: impl FnMut(usize, &States)) {
        let first_needed = |lead: usize| depths.start.saturating_sub(lead);
        let all_needed = first_needed(self.most_kept_back)..depths.end;
        let mut stack = vec![States::zeros(shoe, all_needed.clone())];
        all_needed.for_each(|depth| stack[0].row_mut(depth).copy_from_slice(self.start.row(depth)));

        // What is popped stays above `top`, so that its memory serves again.
        let mut top = 0;
        for step in &self.steps {
            match *step {
                SweepStep::PutBack { tag, size, lead } => stack[top].add_card(tag, size, first_needed(lead)),
                SweepStep::Push { lead } => {
                    match &mut stack[top..] {
                        [from, to, ..] => to.copy_from(from, first_needed(lead)),
                        _ => stack.push(stack[top].clone()),
                    }
                    top += 1;
                }
                SweepStep::Pop => top -= 1,
                SweepStep::Visit(index) => visit(index, &stack[top]),
            }
        }
    }
}

/// Parts two bins or more, in falling order, into those that take the most of the last class on which they differ and
/// the others. Sets of cards compare by their aces first, and by their twos last.
fn parted<T>(bins: &[(Cards, T)]) -> [&[(Cards, T)]; 2] {
    let (first, last) = (bins[0].0, bins[bins.len() - 1].0);
    let class = (0..RANKS).rfind(|&class| first.count(class) != last.count(class)).expect("no two bins are equal");
    bins.split_at(bins.partition_point(|(bin, _)| bin.count(class) == first.count(class))).into()
}

/// The most that any of these bins takes of each class.
fn most_of<T>(bins: &[(Cards, T)]) -> Cards {
    let most = |class: Rank| bins.iter().map(|(bin, _)| bin.count(class)).max().unwrap_or(0);
    (0..RANKS).fold(Cards::NONE, |all, class| all.and(several(class, most(class))))
}
