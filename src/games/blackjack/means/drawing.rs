//! What each hand of three cards or more does, and what comes of drawing to any hand.
//!
//! In the joint weights of [`StandingWeights`], drawing is a plain sum:
//!
//! ```text
//! draw(hand, stake) = bust(hand, stake) + Σ value(hand + card, stake)
//! value(hand, stake) = the best, or the card's choice, of stand, draw(hand, stake), draw(hand, doubled stake), rescue
//! ```
//!
//! So 10-6 draws to the values of 10-6-A to 10-6-5, and to a bust with any other card. There is one pass for each
//! stake, the most doubled first, from the longest hands back to the shortest. It works on all ten upcards at once.

use std::sync::Arc;

use fearless_simd::dispatch;

use super::standing::{PerUpcard, StandingWeights};
use super::tables::{Means, PayoffId, Tables};
use crate::games::blackjack::cards::TWO_CARD_HANDS;
use crate::games::blackjack::hands::{HANDS, HandId};
use crate::games::blackjack::{
    Action, CardRow, EQUAL_WITHIN, Gains, LEVEL, LiveHand, Moves, RANKS, Rank, Showdown, Stake, StrategyCard,
    two_card_hands,
};

/// One bit for each upcard.
type Upcards = u16;

/// The actions of a hand that has drawn, other than standing, in the order of preference among equals.
const LATER_ACTIONS: [Action; 3] = [Action::Hit, Action::Double, Action::Surrender];

/// The upcards against which a hand takes each of [`LATER_ACTIONS`]. Where several have it, the last holds.
type Choice = [Upcards; 3];

#[inline(always)]
fn upcards_where(holds: impl Fn(Rank) -> bool) -> Upcards {
    (0..RANKS).fold(0, |upcards, upcard| upcards | Upcards::from(holds(upcard)) << upcard)
}

/// All that a card says of undoubled hands that have drawn, for hard and then soft hands, by total.
/// Cards that agree on it share their work.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct CardChoices([[Choice; 21]; 2]);

impl CardChoices {
    pub(super) fn of(card: &StrategyCard, tables: &Tables) -> Self {
        let may_double = tables.by_stake.iter().any(|table| table.has_long_doubles && !table.is_doubled);
        let choice = |total: CardRow| {
            let asking_for = |action| upcards_where(|upcard| card.lists(total, upcard, action));
            [asking_for(Action::Hit), if may_double { asking_for(Action::Double) } else { 0 }, 0]
        };
        Self([CardRow::Hard, CardRow::Soft].map(|row| std::array::from_fn(|total| choice(row(total as u8)))))
    }
}

/// What each hand of three cards or more does under one table. A table with no choices has no entries.
pub(super) struct Choices(Vec<Choice>);

impl Choices {
    #[inline(always)]
    pub(super) fn action(&self, hand: HandId, upcard: Rank) -> Action {
        match self.0.get(hand).map_or([false; 3], |choice| choice.map(|upcards| upcards >> upcard & 1 == 1)) {
            [_, _, true] => Action::Surrender,
            [_, true, _] => Action::Double,
            [true, _, _] => Action::Hit,
            _ => Action::Stand,
        }
    }
}

/// An upcard and two cards under one stake, before the rules say which first moves are open.
#[derive(Clone, Copy)]
pub(super) struct Opening {
    /// Of these three cards.
    pub(super) chance: f64,
    /// The chances of a dealer blackjack and of none, given the three cards.
    pub(super) blackjack: f64,
    pub(super) no_blackjack: f64,
    /// What comes of standing, hitting and doubling, given the three cards, in the rounds that no peek stops.
    pub(super) by_action: [Means; 3],
    /// What comes of the rounds that a peek stops.
    pub(super) stopped: Means,
    /// The gains of those three actions after any peek.
    pub(super) gains: Gains,
    /// The better of standing and hitting, and the best of all three.
    pub(super) best: [Action; 2],
}

/// The unsplit hands of one shoe, played out.
pub(super) struct UnsplitPlay {
    /// By table.
    pub(super) decisions: Vec<Choices>,
    /// By undoubled table, upcard and two-card hand. `None` for a deal that cannot occur.
    pub(super) openings: Vec<Vec<[Option<Opening>; TWO_CARD_HANDS]>>,
}

/// The values of one table's hands, worth keeping from one shoe to the next for its memory.
#[derive(Default)]
pub(super) struct HandValues {
    /// Of the hands that do other than stand against some upcard, and each such hand's index among them.
    means: Vec<Means<PerUpcard>>,
    indices: Vec<Option<u16>>,
}

/// The passes over the hands of one shoe.
pub(super) struct DrawingPass<'a> {
    pub(super) standing: &'a StandingWeights,
    pub(super) tables: &'a Tables,
    pub(super) peek: bool,
    /// `None` for perfect play.
    pub(super) card: Option<CardChoices>,
    /// The play whose decisions hold for doubled hands, if not the best for this shoe.
    pub(super) after_double: Option<Arc<UnsplitPlay>>,
    /// By table.
    pub(super) values: &'a mut Vec<HandValues>,
}

impl DrawingPass<'_> {
    pub(super) fn play(mut self) -> UnsplitPlay {
        let decisions = self.decide();
        let openings =
            |table: usize| if self.tables.by_stake[table].is_doubled { Vec::new() } else { self.openings(table) };
        UnsplitPlay { decisions, openings: (0..self.tables.by_stake.len()).map(openings).collect() }
    }

    fn openings(&self, table: usize) -> Vec<[Option<Opening>; TWO_CARD_HANDS]> {
        let mut openings = vec![[None; TWO_CARD_HANDS]; RANKS];
        for (index, (first, second)) in two_card_hands().enumerate() {
            let hand = HANDS.of_two(first, second);
            if self.standing.order_chances[hand] == 0.0 {
                continue;
            }
            let (rules, actions) = (&self.tables.by_stake[table], [Action::Stand, Action::Hit, Action::Double]);
            let joint = actions.map(|action| self.if_open(table, hand, action).unwrap_or_default());
            for (upcard, openings) in openings.iter_mut().enumerate() {
                let Some((chance, left)) = self.standing.shoe.deal(upcard, first, second) else { continue };
                let (weight, (blackjack, no_blackjack)) =
                    (self.standing.weight(hand, upcard), left.blackjack_chances(upcard));
                let by_action = joint.each_ref().map(|means| means.map(|joint| joint[upcard] / weight));
                let (mut stopped, mut gains) = (Means::default(), Gains::default());
                if self.peek {
                    let payoff = &self.tables.payoffs[rules.standing(hand, &HANDS.all[hand], upcard) as usize];
                    stopped.add(blackjack, payoff.at(Showdown::AgainstBlackjack));
                }
                for (action, means) in actions.into_iter().zip(&by_action) {
                    let is_after_peek = self.peek && no_blackjack > 0.0;
                    gains = gains.with(action, if is_after_peek { means.gain / no_blackjack } else { means.gain });
                }
                let best = [gains.without(Action::Double).best(), gains.best()];
                openings[index] = Some(Opening { chance, blackjack, no_blackjack, by_action, stopped, gains, best });
            }
        }
        openings
    }

    /// Finds what each hand does, and the value of each that does not always stand.
    pub(super) fn decide(&mut self) -> Vec<Choices> {
        self.values.resize_with(self.values.len().max(self.tables.by_stake.len()), HandValues::default);
        let mut decisions = Vec::new();
        for (table, rules) in self.tables.by_stake.iter().enumerate() {
            let (values, hands) = (&mut self.values[table], if rules.has_choices { HANDS.all.len() } else { 0 });
            values.means.clear();
            values.means.reserve(hands);
            values.indices.clear();
            values.indices.resize(hands, None);
            let mut choices = vec![Choice::default(); hands];
            if rules.has_choices {
                dispatch!(*LEVEL, _ => self.decide_under(table, &mut choices));
            }
            decisions.push(Choices(choices));
        }
        decisions
    }

    #[inline(always)]
    fn decide_under(&mut self, table: usize, choices: &mut [Choice]) {
        for &hand in self.standing.dealt.iter().rev() {
            let moves = self.tables.by_stake[table].of(&HANDS.all[hand]).moves;
            if moves == Moves::STAND || HANDS.all[hand].size == 2 {
                continue;
            }
            let (given, mut value) = (self.given_choice(table, hand), Means::default());
            self.add_standing(&mut value, table, hand);
            for (index, action) in LATER_ACTIONS.into_iter().enumerate() {
                if !moves.allow(action) || given.is_some_and(|choice| choice[index] == 0) {
                    continue;
                }
                let other = self.by_moving(table, hand, action);
                let upcards = match given {
                    Some(choice) => choice[index],
                    None => {
                        let [won, pushed, lost, bust] = &value.hands;
                        let margin =
                            |upcard: Rank| EQUAL_WITHIN * (won[upcard] + pushed[upcard] + lost[upcard] + bust[upcard]);
                        upcards_where(|upcard| other.gain[upcard] > value.gain[upcard] + margin(upcard))
                    }
                };
                choices[hand][index] = upcards;
                if upcards != 0 {
                    value.combine(&other, |own, other| {
                        for upcard in 0..RANKS {
                            own[upcard] = if upcards >> upcard & 1 == 1 { other[upcard] } else { own[upcard] };
                        }
                    });
                }
            }
            if choices[hand] != Choice::default() {
                let values = &mut self.values[table];
                values.indices[hand] = Some(values.means.len() as u16);
                values.means.push(value);
            }
        }
    }

    /// What a hand does, if that is not chosen by its gain in this shoe.
    #[inline(always)]
    fn given_choice(&self, table: usize, hand: HandId) -> Option<Choice> {
        if self.tables.by_stake[table].is_doubled {
            return self.after_double.as_ref().map(|play| play.decisions[table].0[hand]);
        }
        let count = HANDS.all[hand].count();
        self.card.as_ref().map(|card| card.0[usize::from(count.is_soft)][usize::from(count.total)])
    }

    /// What comes of an action, if it is open. The longer hands must have been decided.
    fn if_open(&self, table: usize, hand: HandId, action: Action) -> Option<Means<PerUpcard>> {
        self.tables.by_stake[table].of(&HANDS.all[hand]).moves.allow(action).then(|| {
            if action != Action::Stand {
                return self.by_moving(table, hand, action);
            }
            let mut means = Means::default();
            self.add_standing(&mut means, table, hand);
            means
        })
    }

    /// What comes of one of [`LATER_ACTIONS`].
    #[inline(always)]
    fn by_moving(&self, table: usize, hand: HandId, action: Action) -> Means<PerUpcard> {
        let (rules, mut means) = (self.tables.by_stake[table].of(&HANDS.all[hand]), Means::default());
        if action == Action::Surrender {
            self.add_paid(&mut means, &self.showdowns(hand), rules.given_up);
            return means;
        }
        let table = if action == Action::Double { rules.doubled.into() } else { table };
        let (rules, values) = (&self.tables.by_stake[table], &self.values[table]);
        let (bust, [no_blackjack, blackjack]) =
            (&self.tables.payoffs[rules.bust as usize], self.standing.busting(hand));
        add_weighed(&mut means, &no_blackjack, bust.at(Showdown::Ahead));
        if !self.peek {
            add_weighed(&mut means, &blackjack, bust.at(Showdown::AgainstBlackjack));
        }
        // The longer hands that stand mostly have one payoff, so their weights are summed before it is applied.
        let (hands, mut alike, mut weights) = (&*HANDS, None, ByShowdown::default());
        for longer in hands.after_any(hand).filter(|&longer| self.standing.order_chances[longer] > 0.0) {
            let payoff = rules.standing(longer, &hands.all[longer], 0);
            if let Some(&Some(index)) = values.indices.get(longer) {
                means.combine(&values.means[usize::from(index)], add_each);
            } else if *alike.get_or_insert(payoff) == payoff && !self.tables.see_upcard {
                self.add_showdowns(&mut weights, longer);
            } else {
                self.add_standing(&mut means, table, longer);
            }
        }
        if let Some(payoff) = alike {
            self.add_paid(&mut means, &weights, payoff);
        }
        means
    }

    #[inline(always)]
    fn add_standing(&self, means: &mut Means<PerUpcard>, table: usize, hand: HandId) {
        let payoff = |upcard| self.tables.by_stake[table].standing(hand, &HANDS.all[hand], upcard);
        let weights = self.showdowns(hand);
        if !self.tables.see_upcard {
            return self.add_paid(means, &weights, payoff(0));
        }
        for upcard in 0..RANKS {
            for (weights, paid) in weights.iter().zip(&self.tables.payoffs[payoff(upcard) as usize].means) {
                means.combine(paid, |own, paid| own[upcard] += weights[upcard] * paid);
            }
        }
    }

    #[inline(always)]
    fn is_played(&self, showdown: Showdown) -> bool {
        match showdown {
            Showdown::Against22 => self.tables.tell_22,
            Showdown::AgainstBlackjack => !self.peek,
            Showdown::Ahead | Showdown::Tied | Showdown::Behind => true,
        }
    }

    #[inline(always)]
    fn showdowns(&self, hand: HandId) -> ByShowdown {
        let mut weights = ByShowdown::default();
        self.add_showdowns(&mut weights, hand);
        weights
    }

    #[inline(always)]
    fn add_showdowns(&self, weights: &mut ByShowdown, hand: HandId) {
        for (index, weights) in weights.iter_mut().enumerate() {
            if self.is_played(Showdown::ALL[index]) {
                add_each(weights, &self.standing.stood(hand, Showdown::ALL[index]));
            }
        }
    }

    #[inline(always)]
    fn add_paid(&self, means: &mut Means<PerUpcard>, weights: &ByShowdown, payoff: PayoffId) {
        let payoff = &self.tables.payoffs[payoff as usize];
        for (index, weights) in weights.iter().enumerate() {
            if self.is_played(Showdown::ALL[index]) {
                add_weighed(means, weights, &payoff.means[index]);
            }
        }
    }
}

/// The weights of some hands that stand.
type ByShowdown = [PerUpcard; Showdown::ALL.len()];

#[inline(always)]
fn add_each(totals: &mut PerUpcard, more: &PerUpcard) {
    for upcard in 0..RANKS {
        totals[upcard] += more[upcard];
    }
}

#[inline(always)]
fn add_weighed(means: &mut Means<PerUpcard>, weights: &PerUpcard, paid: &Means) {
    // Most of a payoff's figures are 0, since a hand has one result.
    means.combine(paid, |own, &paid| {
        if paid != 0.0 {
            for upcard in 0..RANKS {
                own[upcard] += weights[upcard] * paid;
            }
        }
    });
}

/// Every hand of three cards or more in one game, unsplit and not yet doubled.
pub struct LongHands<'a> {
    pub(super) pass: DrawingPass<'a>,
    pub(super) decisions: Vec<Choices>,
}

impl LongHands<'_> {
    /// A hand's gains after any peek, and what the policy does. It needs a hand that the shoe can deal beside the upcard,
    /// and a peek that can pass.
    pub fn hand(&self, hand @ LiveHand(id): LiveHand, upcard: Rank) -> (Gains, Action) {
        let (Self { pass, decisions }, table) = (self, self.pass.tables.place(Stake::DEALT));
        let goes_on = if pass.peek { pass.standing.shoe.less(&hand).blackjack_chances(upcard).1 } else { 1.0 };
        let mut gains = Gains::default();
        for action in [Action::Stand, Action::Hit, Action::Double] {
            if let Some(joint) = pass.if_open(table, id, action) {
                gains = gains.with(action, joint.gain[upcard] / pass.standing.weight(id, upcard) / goes_on);
            }
        }
        (gains, decisions[table].action(id, upcard))
    }
}
