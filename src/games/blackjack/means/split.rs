//! Values a split by walking forward through one of its hands.
//!
//! The walk counts the orders in which the policy reaches each hand. The kernel then weighs those hands against the
//! dealer, for every number of further pair cards at once. In a free split the first hand and the others differ, so
//! each kind has a walk.
//!
//! Against a weak upcard most hands stand under 17, and those need not be weighed. Unseen cards change no chance, so if
//! every hand stood under 17, all of them together would fare as their first two cards do, less the busts. The hands of
//! 17 or more then add what they gain over that.

use std::cell::Cell;
use std::sync::Arc;

use super::drawing::{Choices, UnsplitPlay};
use super::split_kernel::{Draws, Reached, ReachedHands, SplitShoe, TimesCounted};
use super::standing::{StandingWeights, totals_beaten};
use super::tables::{Means, StakeTable, Tables};
use crate::games::blackjack::dealer::{LEAST_SHARE_BY_SUBTRACTION, Layouts, Table};
use crate::games::blackjack::hands::{HANDS, HandId};
use crate::games::blackjack::walk::{Step, Walk};
use crate::games::blackjack::{Action, Cards, RANKS, Rank, Showdown, Stake, Summed, points};

/// A split gains at most what it would if every hand of so many cards got the most that its stake can win, and if the
/// dealer bust on drawing so many. That is far quicker to work out. Beside each size is roughly how much too high the
/// ceiling comes out, at even money.
const CEILINGS: [(u8, f64); 3] = [(4, 0.25), (5, 0.05), (6, 0.01)];

/// The upcards 2 to 6.
const WEAK_UPCARDS: Rank = 5;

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
    draws: Layouts<Draws>,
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
            let exact = self.work_out(plan, u8::MAX);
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
                let ceiling = self.work_out(plan, cards);
                self.known.of(plan).ceiling = Some((cards, ceiling));
                if is_beaten(&ceiling) {
                    return None;
                }
            }
        }
        Some(self.value(plan))
    }

    /// The split's ceiling if hands stop at `most_cards`, which is its value if none has so many.
    fn work_out(&mut self, plan: &SplitPlan, most_cards: u8) -> Means {
        let SplitPlan { upcard, pair, most_hands, stakes, .. } = *plan;
        let (standing, payoffs) = (self.standing, &self.tables.payoffs);
        let shoe = standing.shoe.without(upcard, 1).expect("the upcard has been dealt");
        self.splitter.draws.limit_to(&standing.shoe);
        let mut joint = Means::default();
        for (kind, times) in TimesCounted::of(most_hands, stakes[0] != stakes[1]).iter().enumerate() {
            self.walk(plan, kind, most_cards);
            let Splitter { draws, table, reached, .. } = &mut *self.splitter;
            let mut weigh = |summed| {
                let draws = draws.get(standing.soft_17, summed, upcard);
                let most_drawn = if self.tables.is_ahead_best { most_cards - 1 } else { u8::MAX };
                let most_drawn = draws.most_cards.min(most_drawn.into());
                SplitShoe { shoe, upcard, pair, times, most_drawn }.weigh(reached, payoffs.len(), draws, table)
            };
            let mut weights = weigh(standing.summed);
            // A ceiling needs no last digits, and counts the longer draws as what is left over.
            if weights.least_share < LEAST_SHARE_BY_SUBTRACTION && most_cards == u8::MAX {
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
        let ReachedHands { waiting, settled, risking_bust, as_if_stiff } = hands;
        [&mut *waiting, settled, risking_bust, as_if_stiff].into_iter().for_each(Vec::clear);
        let starts = plan.actions[kind].into_iter().enumerate().map(|(second, action)| {
            (all.of_two(plan.pair, second), if second == plan.pair { [0.0, 1.0] } else { [1.0, 0.0] }, action)
        });
        let can_deal = |hand: HandId| {
            let held = u16::from(all.all[hand].counts[upcard]) * standing.shoe.step;
            standing.order_chances[hand] > 0.0 && standing.shoe.counts[upcard] > held
        };
        type Staked<'a> = (&'a StakeTable, &'a Choices, bool);
        let look_up = |stake: Stake| {
            let place = tables.place(stake);
            (&tables.by_stake[place], &decisions[place], stake.is_given_up)
        };
        // Whether each hand keeps the stake of its first move, and is paid by its showdown alone.
        let is_plain = Cell::new(upcard < WEAK_UPCARDS && most_cards == u8::MAX);
        let decide = |hand, (_, choices, _): Staked| {
            let action = choices.action(hand, upcard);
            is_plain.set(is_plain.get() & matches!(action, Action::Stand | Action::Hit));
            action
        };
        let visit = |Step { hand, stake: (table, _, is_given_up), orders: [unpaired, paired], draws }: Step<Staked>| {
            let (cards, chance) = (&all.all[hand], standing.order_chances[hand]);
            let (unpaired, paired, total) = (unpaired * chance, paired * chance, cards.total());
            let reached = |payoff| Reached { cards: all.packed[hand], unpaired, paired, payoff, total };
            if is_plain.get() && (cards.size == 2 || draws && cards.hard > 11) {
                let stiff = Reached { total: 16, ..reached(table.stiff) };
                as_if_stiff.extend((cards.size == 2).then_some(stiff));
                let left = standing.shoe.less(cards);
                for rank in (0..RANKS).filter(|&rank| draws && cards.hard + points(rank) > 21) {
                    as_if_stiff
                        .push(Reached { cards: stiff.cards.and(Cards::card(rank)), ..stiff }.times(-left.chance(rank)));
                }
            }
            if draws {
                let (may_bust, is_last) = (cards.hard > 11, cards.size + 1 == most_cards);
                risking_bust.extend(may_bust.then(|| reached(table.bust)));
                // The last draw gets the ceiling whatever comes, and gives it back if it busts.
                if is_last {
                    settled.push(reached(table.ceiling));
                    risking_bust.extend(may_bust.then(|| reached(table.ceiling).times(-1.0)));
                }
                return !is_last;
            }
            let payoff = if is_given_up { table.of(cards).given_up } else { table.standing(hand, cards, upcard) };
            is_plain.set(is_plain.get() & (payoff == table.stiff));
            if tables.payoffs[payoff as usize].waits {
                by_total[totals_beaten(total + 1)].push(reached(payoff));
            } else {
                settled.push(reached(payoff));
            }
            false
        };
        walk.run((&tables.rules, plan.stakes[kind]), starts, can_deal, look_up, decide, visit);
        if !is_plain.get() || as_if_stiff.len() >= by_total[0].len() + by_total[5].len() {
            as_if_stiff.clear();
        }
        by_total.iter_mut().for_each(|alike| waiting.append(alike));
    }
}
