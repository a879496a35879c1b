//! The values of the first actions in one shoe, shared by all the games that draw alike.

use super::cards::RANKS;
use super::drawing::{DrawingRule, UnsplitPlay};
use super::fate::Play;
use super::split::{SplitPlan, Splitter};
use super::standing::StandingWeights;

/// A split gains at most what it would if every hand of so many cards won outright, and that is far
/// quicker to work out. Beside each size is roughly how much too high the ceiling comes out.
const CEILINGS: [(u8, f64); 4] = [(4, 0.5), (5, 0.12), (6, 0.025), (7, 0.004)];

/// A ceiling must be this far below a rival gain, so that rounding cannot matter.
const SAFETY_MARGIN: f64 = 1e-9;

/// What has been worked out of one split.
struct KnownSplit {
    plan: SplitPlan,
    exact: Option<Play>,
    /// The lowest ceiling so far, and the size at which its hands win.
    ceiling: Option<(u8, Play)>,
}

/// One shoe under one [`DrawingRule`]. Splits are valued when they are first asked for.
pub(super) struct Analysis {
    pub(super) rule: DrawingRule,
    pub(super) drawing: UnsplitPlay,
    /// By upcard and pair. Rules make only a few different plans of each.
    splits: Vec<[Vec<KnownSplit>; RANKS]>,
}

impl Analysis {
    pub(super) fn new(rule: DrawingRule, drawing: UnsplitPlay) -> Self {
        Self { rule, drawing, splits: (0..RANKS).map(|_| Default::default()).collect() }
    }

    fn split_index(&mut self, plan: &SplitPlan) -> usize {
        let known = &mut self.splits[plan.upcard][plan.pair];
        known.iter().position(|split| split.plan == *plan).unwrap_or_else(|| {
            known.push(KnownSplit { plan: *plan, exact: None, ceiling: None });
            known.len() - 1
        })
    }
}

/// An analysis, with what it needs to value more splits.
pub(super) struct Valuer<'a> {
    pub(super) standing: &'a StandingWeights,
    pub(super) analysis: &'a mut Analysis,
    pub(super) splitter: &'a mut Splitter,
}

/// The best of a pair's other actions, which a split has to beat.
pub(super) struct Rival<GainOf, Guess> {
    pub(super) gain: f64,
    /// The gain of a play, as the player sees it when deciding.
    pub(super) gain_of: GainOf,
    /// About what the split gains. It only decides which ceilings are tried, and never a figure.
    pub(super) guess: Guess,
}

impl Valuer<'_> {
    /// What comes of a split.
    pub(super) fn split(&mut self, plan: &SplitPlan) -> Play {
        let index = self.analysis.split_index(plan);
        let Analysis { rule, drawing, splits } = &mut *self.analysis;
        let known = &mut splits[plan.upcard][plan.pair][index];
        *known.exact.get_or_insert_with(|| self.splitter.play(self.standing, &drawing.hits, plan, rule.charlie))
    }

    /// What comes of a split, or `None` if a ceiling proves that the rival is better.
    pub(super) fn split_unless_beaten(
        &mut self,
        plan: &SplitPlan,
        rival: Rival<impl Fn(&Play) -> f64, impl Fn() -> f64>,
    ) -> Option<Play> {
        let index = self.analysis.split_index(plan);
        let Analysis { rule, drawing, splits } = &mut *self.analysis;
        let known = &mut splits[plan.upcard][plan.pair][index];
        let is_beaten = |ceiling: &Play| (rival.gain_of)(ceiling) < rival.gain - SAFETY_MARGIN;
        if known.exact.is_some() || known.ceiling.is_some_and(|(_, ceiling)| is_beaten(&ceiling)) {
            return known.exact;
        }

        let lead = rival.gain - (rival.guess)();
        for (cards, excess) in CEILINGS {
            let is_new = known.ceiling.is_none_or(|(tried, _)| cards > tried);
            if is_new && lead > excess && rule.charlie.is_none_or(|charlie| cards < charlie) {
                let ceiling = self.splitter.play(self.standing, &drawing.hits, plan, Some(cards));
                known.ceiling = Some((cards, ceiling));
                if is_beaten(&ceiling) {
                    return None;
                }
            }
        }
        Some(self.split(plan))
    }
}
