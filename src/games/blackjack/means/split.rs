//! Values a split by walking forward through one of its hands.
//!
//! The walk counts the orders in which the policy reaches each hand. The kernel then weighs those hands against the
//! dealer, for every number of further pair cards at once. In a free split the first hand and the others differ, so
//! each kind has a walk.

use std::sync::Arc;

use super::drawing::{Choices, UnsplitPlay};
use super::split_kernel::{Draws, Reached, ReachedHands, SplitShoe, TimesCounted};
use super::standing::{StandingWeights, totals_beaten};
use super::tables::{Means, StakeTable, Tables};
use crate::games::blackjack::dealer::{LEAST_SHARE_BY_SUBTRACTION, Layouts, Table};
use crate::games::blackjack::hands::{HANDS, HandId};
use crate::games::blackjack::walk::{Step, Walk};
use crate::games::blackjack::{Action, RANKS, Rank, Showdown, Stake, Summed};

/// A split gains at most what it would if every hand of so many cards got the most that its stake can win, and that is
/// far quicker to work out. Beside each size is roughly how much too high the ceiling comes out, at even money.
const CEILINGS: [(u8, f64); 4] = [(4, 0.5), (5, 0.12), (6, 0.025), (7, 0.004)];

/// A ceiling must be this far below a rival gain, so that rounding cannot matter.
const SAFETY_MARGIN: f64 = 1e-9;

/// All that the rules and the first decisions say of one split.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct SplitPlan {
    /// For the first hand and the others, by second card: what a hand does that is not split again.
    pub(super) actions: [[Action; RANKS]; 2],
    /// On the first hand and the others.
    pub(super) stakes: [Stake; 2],
    pub(super) upcard: Rank,
    pub(super) pair: Rank,
    /// From 2 to 4.
    pub(super) most_hands: usize,
    /// Whether the hands are played out even if the dealer has a blackjack.
    pub(super) meets_blackjacks: bool,
}

/// What has been worked out of one split.
struct KnownSplit {
    plan: SplitPlan,
    exact: Option<Means>,
    /// The lowest ceiling so far, and the size at which its hands stop.
    ceiling: Option<(u8, Means)>,
}

/// By upcard and pair. Rules make only a few different plans of each.
#[derive(Default)]
pub(super) struct KnownSplits([[Vec<KnownSplit>; RANKS]; RANKS]);

impl KnownSplits {
    #[inline]
    fn of(&mut self, plan: &SplitPlan) -> &mut KnownSplit {
        let known = &mut self.0[plan.upcard][plan.pair];
        let index = known.iter().rposition(|split| split.plan == *plan).unwrap_or_else(|| {
            known.push(KnownSplit { plan: *plan, exact: None, ceiling: None });
            known.len() - 1
        });
        &mut known[index]
    }
}

/// The memory for valuing splits, worth keeping from one to the next.
#[derive(Default)]
pub(super) struct Splitter {
    /// By upcard.
    draws: Layouts<Rank, Draws>,
    table: Table,
    walk: Walk,
    reached: ReachedHands,
    /// The waiting hands of a walk that is under way: under 17, and then on each total from 17 to 21.
    by_total: [Vec<Reached>; 6],
}

/// The splits of one shoe under one policy, which are valued when they are first asked for.
pub(super) struct Splits<'a> {
    pub(super) standing: &'a StandingWeights,
    pub(super) tables: &'a Arc<Tables>,
    pub(super) play: &'a Arc<UnsplitPlay>,
    pub(super) known: &'a mut KnownSplits,
    pub(super) splitter: &'a mut Splitter,
}

impl Splits<'_> {
    /// What comes of a split, given the pair and the upcard, in the rounds that no peek stops.
    pub(super) fn value(&mut self, plan: &SplitPlan) -> Means {
        self.known.of(plan).exact.unwrap_or_else(|| {
            let exact = self.work_out(plan, None);
            *self.known.of(plan).exact.insert(exact)
        })
    }

    /// The same, or `None` if a ceiling proves that another action is better. `lead` gives that action's gain less a
    /// split's. `likely_lead` only decides which ceilings are tried, and never a figure.
    pub(super) fn value_unless_beaten(
        &mut self,
        plan: &SplitPlan,
        lead: impl Fn(&Means) -> f64,
        likely_lead: impl Fn() -> f64,
    ) -> Option<Means> {
        let KnownSplit { exact, ceiling: lowest, .. } = *self.known.of(plan);
        let is_beaten = |ceiling: &Means| lead(ceiling) > SAFETY_MARGIN;
        if exact.is_some() || lowest.is_some_and(|(_, ceiling)| is_beaten(&ceiling)) {
            return exact;
        }

        let table = &self.tables.by_stake[self.tables.place(plan.stakes[0])];
        let most_won = self.tables.payoffs[table.ceiling as usize].at(Showdown::Ahead).gain;
        let likely_lead = likely_lead();
        for (cards, excess) in CEILINGS {
            if lowest.is_none_or(|(tried, _)| cards > tried) && likely_lead > excess * most_won {
                let ceiling = self.work_out(plan, Some(cards));
                self.known.of(plan).ceiling = Some((cards, ceiling));
                if is_beaten(&ceiling) {
                    return None;
                }
            }
        }
        Some(self.value(plan))
    }

    /// The split's value, or its ceiling if hands stop at `most_cards`.
    fn work_out(&mut self, plan: &SplitPlan, most_cards: Option<u8>) -> Means {
        let SplitPlan { upcard, pair, most_hands, stakes, .. } = *plan;
        let (standing, payoffs) = (self.standing, &self.tables.payoffs);
        let shoe = standing.shoe.without(upcard, 1).expect("the upcard has been dealt");
        self.splitter.draws.limit_to(&standing.shoe);
        let mut joint = Means::default();
        for (kind, times) in TimesCounted::of(most_hands, stakes[0] != stakes[1]).iter().enumerate() {
            self.walk(plan, kind, most_cards.unwrap_or(u8::MAX));
            let Splitter { draws, table, reached, .. } = &mut *self.splitter;
            let mut weigh = |summed| {
                let draws = draws.get((standing.soft_17, summed, upcard), |hands| Draws::new(hands, upcard));
                SplitShoe { shoe, upcard, pair, times }.weigh(reached, payoffs.len(), (draws, summed), table)
            };
            let mut weights = weigh(standing.summed);
            if weights.ahead_share < LEAST_SHARE_BY_SUBTRACTION {
                weights = weigh(Summed::All);
            }
            for (payoff, by_showdown) in payoffs.iter().zip(weights.by_payoff) {
                let played = by_showdown.into_iter().zip(&payoff.means).take(4 + usize::from(plan.meets_blackjacks));
                played.for_each(|(weight, means)| joint.add(weight, means));
            }
        }
        let chance = standing.weight(HANDS.of_two(pair, pair), upcard);
        joint.map(|joint| joint / chance)
    }

    /// Lists what the first hand reaches, or one of the others. The two counts of orders are those from a second card
    /// that is no pair card, and from one that is.
    fn walk(&mut self, plan: &SplitPlan, kind: usize, most_cards: u8) {
        let (standing, tables, decisions, upcard) = (self.standing, &**self.tables, &self.play.decisions, plan.upcard);
        let (Splitter { walk, reached: hands, by_total, .. }, all) = (&mut *self.splitter, &*HANDS);
        [&mut hands.waiting, &mut hands.settled, &mut hands.risking_bust].into_iter().for_each(Vec::clear);
        let starts = plan.actions[kind].into_iter().enumerate().map(|(second, action)| {
            (all.of_two(plan.pair, second), if second == plan.pair { [0.0, 1.0] } else { [1.0, 0.0] }, action)
        });
        let can_deal = |hand: HandId| {
            let held = u16::from(all.all[hand].counts[upcard]) * standing.shoe.step;
            standing.order_chances[hand] > 0.0 && standing.shoe.counts[upcard] > held
        };
        let is_stopped = |hand: HandId| all.all[hand].size >= most_cards;
        let look_up = |stake: Stake| {
            let place = tables.place(stake);
            (&tables.by_stake[place], &decisions[place], stake.is_given_up)
        };
        type Staked<'a> = (&'a StakeTable, &'a Choices, bool);
        let decide =
            |hand, (_, choices, _): Staked| if is_stopped(hand) { Action::Stand } else { choices.action(hand, upcard) };
        let visit = |Step { hand, stake: (table, _, is_given_up), orders: [unpaired, paired], draws }: Step<Staked>| {
            let (cards, chance) = (&all.all[hand], standing.order_chances[hand]);
            let (unpaired, paired, total) = (unpaired * chance, paired * chance, cards.total());
            let reached = |payoff| Reached { cards: all.packed[hand], unpaired, paired, payoff, total };
            if draws {
                if cards.hard > 11 {
                    hands.risking_bust.push(reached(table.bust));
                }
                return;
            }
            let payoff = match is_given_up {
                _ if is_stopped(hand) => table.ceiling,
                true => table.of(cards).given_up,
                false => table.standing(hand, cards, upcard),
            };
            if tables.payoffs[payoff as usize].waits {
                by_total[totals_beaten(total + 1)].push(reached(payoff));
            } else {
                hands.settled.push(reached(payoff));
            }
        };
        walk.run((&tables.rules, plan.stakes[kind]), starts, can_deal, look_up, decide, visit);
        by_total.iter_mut().for_each(|alike| hands.waiting.append(alike));
    }
}
