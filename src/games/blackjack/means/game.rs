//! The first move with each deal of one game, and the figures over all deals.

use std::sync::{Arc, LazyLock};

use super::drawing::{Opening, UnsplitPlay};
use super::split::{Rival, SplitPlan, Splits};
use super::tables::{Means, Payoff, Tables};
use crate::games::blackjack::cards::{TWO_CARD_HANDS, two_card_index};
use crate::games::blackjack::hands::HANDS;
use crate::games::blackjack::{
    Action, CardCode, CardRow, Gains, Hand, Moves, Origin, Policy, RANKS, Rank, Rules, Setup, Shoe, Showdown, Stake,
    completing_card, two_card_hands,
};

/// An upcard and the player's two cards.
#[derive(Clone, Copy, Debug)]
pub struct Deal {
    /// Of these three cards, before any peek.
    pub chance: f64,
    /// Of taking each action and then following the policy, as the player sees them when deciding.
    pub gains: Gains,
    /// The action that the policy takes.
    pub played: Action,
    /// The whole round under `played`, dealer blackjacks included.
    round: Means,
}

impl Deal {
    /// The mean gain of a round that starts with this deal, dealer blackjacks included.
    pub fn round_gain(&self) -> f64 {
        self.round.gain
    }

    /// The policy's choice among all the actions but splitting. `surrendered` is the payoff of giving these cards up.
    #[inline(always)]
    fn without_splitting(setup: &Setup, opening: &Opening, hand: &Hand, upcard: Rank, surrendered: &Payoff) -> Self {
        let (rules, chance) = (&setup.rules, opening.chance);
        let moves = rules.first_moves(hand, upcard);
        let mut gains = opening.gains;
        if rules.peek && !opening.is_after_peek(rules) {
            gains =
                Gains::of_each(|action| opening.by_action.get(action as usize).map(|means| opening.gain(rules, means)));
        }
        gains = gains.only(moves);
        let given_up =
            moves.allow(Action::Surrender).then(|| opening.paid_at_once(rules, surrendered, Action::Surrender));
        if let Some((gain, _)) = given_up {
            gains = gains.with(Action::Surrender, gain);
        }
        let played = setup.choose(hand, upcard, &gains);
        let round = match given_up {
            Some((_, round)) if played == Action::Surrender => round,
            _ => opening.round(&opening.by_action[played as usize]),
        };
        Self { chance, gains, played, round }
    }

    fn of_blackjack(setup: &Setup, opening: &Opening, hand: &Hand, upcard: Rank) -> Self {
        let rules = &setup.rules;
        let payoff = Payoff::new(rules, rules.settlements(hand, Stake::DEALT, upcard, &setup.full_shoe));
        let (gain, round) = opening.paid_at_once(rules, &payoff, Action::Stand);
        Self { chance: opening.chance, gains: Gains::default().with(Action::Stand, gain), played: Action::Stand, round }
    }
}

impl Opening {
    /// Where a dealer blackjack is certain, there is nothing after the peek.
    #[inline(always)]
    fn is_after_peek(&self, rules: &Rules) -> bool {
        rules.decides_after_peek() && self.no_blackjack > 0.0
    }

    /// The gain of playing these cards out, at the moment of deciding.
    #[inline(always)]
    fn gain(&self, rules: &Rules, played_out: &Means) -> f64 {
        if self.is_after_peek(rules) {
            played_out.gain / self.no_blackjack
        } else {
            played_out.gain + self.stopped.gain
        }
    }

    /// The whole round in which they are played out.
    #[inline(always)]
    fn round(&self, played_out: &Means) -> Means {
        let mut round = self.stopped;
        round.add(1.0, played_out);
        round
    }

    /// The gain at the moment of deciding, and the whole round, for a first move that is settled before any draw.
    #[inline(always)]
    fn paid_at_once(&self, rules: &Rules, payoff: &Payoff, action: Action) -> (f64, Means) {
        assert!(!payoff.waits, "a blackjack or a surrender does not wait for the dealer's total");
        let [paid, against_blackjack] =
            [Showdown::Ahead, Showdown::AgainstBlackjack].map(|showdown| payoff.at(showdown));
        let mut round = Means::default();
        if rules.peek && rules.stopped_by_peek(action) != action {
            round = self.stopped;
        } else {
            round.add(self.blackjack, against_blackjack);
        }
        round.add(self.no_blackjack, paid);
        let is_certain = self.is_after_peek(rules) || paid.gain == against_blackjack.gain;
        (if is_certain { paid.gain } else { round.gain }, round)
    }
}

/// A whole game, off the top of the shoe.
#[derive(Clone, Copy, Debug)]
pub struct GameSummary {
    /// Per first bet.
    pub house_edge: f64,
    /// The shares of the hands played that are won, pushed, lost and bust. Busts are lost too.
    pub shares: [f64; 4],
    /// Each split hand counts as one.
    pub hands_per_round: f64,
}

/// Which splits need their gain. Valuing them is much of the work, and half are never played.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SplitGains {
    IfPlayed,
    All,
}

/// One shoe, played under one set of rules by one policy.
pub struct Game {
    /// What it was made from.
    pub setup: Setup,
    tables: Arc<Tables>,
    play: Arc<UnsplitPlay>,
    /// By upcard and two-card hand.
    deals: Vec<Option<Deal>>,
}

/// By [`two_card_index`].
static TWO_CARDS: LazyLock<Vec<Hand>> =
    LazyLock::new(|| two_card_hands().map(|(first, second)| Hand::of([first, second])).collect());

impl Game {
    pub(super) fn new(setup: &Setup, splits: &mut Splits, split_gains: SplitGains) -> Self {
        let (rules, tables, play) = (&setup.rules, Arc::clone(splits.tables), Arc::clone(splits.play));
        let openings = &play.openings[tables.place(Stake::DEALT)];
        let mut deals = vec![None; RANKS * TWO_CARD_HANDS];
        let mut surrendered = None;
        for (index, hand) in TWO_CARDS.iter().enumerate() {
            // Most hands are given up for the same, so the last payoff usually serves again.
            let given_up = rules.after(hand.count(), Stake::DEALT, Action::Surrender);
            let settled = Showdown::ALL.map(|showdown| rules.settle(hand.count(), given_up, None, showdown));
            surrendered.take_if(|(last, _)| *last != settled);
            let (_, surrendered) = surrendered.get_or_insert_with(|| (settled, Payoff::new(rules, [(1.0, settled)])));
            for (upcard, openings) in openings.iter().enumerate() {
                deals[upcard * TWO_CARD_HANDS + index] = openings[index].as_ref().map(|opening| {
                    if hand.is_blackjack() {
                        Deal::of_blackjack(setup, opening, hand, upcard)
                    } else {
                        Deal::without_splitting(setup, opening, hand, upcard, surrendered)
                    }
                });
            }
        }
        let mut game = Self { setup: setup.clone(), tables, play, deals };
        for upcard in 0..RANKS {
            (0..RANKS).for_each(|pair| game.consider_split(upcard, pair, splits, split_gains));
        }
        game
    }

    /// `None` for a deal that cannot occur.
    #[inline]
    pub fn deal(&self, upcard: Rank, first: Rank, second: Rank) -> Option<&Deal> {
        self.deals[upcard * TWO_CARD_HANDS + two_card_index(first, second)].as_ref()
    }

    /// What the policy does with any hand that can be dealt. A split hand is taken not to be split again.
    #[inline]
    pub fn action(&self, hand: &Hand, stake: Stake, upcard: Rank) -> Action {
        if hand.size > 2 {
            let decide = |id| self.play.decisions.action(self.tables.place(stake), id, upcard);
            return HANDS.id(hand).map_or(Action::Stand, decide);
        }
        let mut cards = hand.cards();
        let (first, second) = cards.next().zip(cards.next()).expect("a hand has two cards");
        if stake.origin == Origin::Dealt {
            self.deal(upcard, first, second).map_or(Action::Stand, |deal| deal.played)
        } else {
            self.split_action(stake, upcard, two_card_index(first, second))
        }
    }

    /// Whether some hand is settled otherwise against a dealer's 22 than against another bust.
    pub fn tells_22(&self) -> bool {
        self.tables.tell_22
    }

    /// The figures over all deals.
    pub fn summary(&self) -> GameSummary {
        let (mut total, mut hands_per_round) = (Means::default(), 1.0);
        for deals in self.deals.chunks(TWO_CARD_HANDS) {
            let mut under_upcard = Means::default();
            for deal in deals.iter().flatten() {
                under_upcard.add(deal.chance, &deal.round);
                if deal.played == Action::Split {
                    hands_per_round += deal.chance * (deal.round.hands.iter().sum::<f64>() - 1.0);
                }
            }
            total.add(1.0, &under_upcard);
        }
        let [won, pushed, lost, bust] = total.hands;
        let shares = [won, pushed, lost + bust, bust].map(|hands| hands / (won + pushed + (lost + bust)));
        GameSummary { house_edge: -total.gain, shares, hands_per_round }
    }

    #[inline(always)]
    fn opening(&self, stake: Stake, upcard: Rank, hand: usize) -> Option<&Opening> {
        self.play.openings[self.tables.place(stake)][upcard][hand].as_ref()
    }

    /// A split hand chooses under its own stake, with only its own cards and the upcard out of the shoe.
    #[inline(always)]
    fn split_action(&self, stake: Stake, upcard: Rank, index: usize) -> Action {
        let hand = &TWO_CARDS[index];
        let moves = self.setup.rules.moves(hand.count(), stake);
        match self.opening(stake, upcard, index) {
            Some(opening) if moves != Moves::STAND => self.setup.choose(hand, upcard, &opening.gains.only(moves)),
            _ => Action::Stand,
        }
    }

    /// Values a split if its gain is needed, and takes it if the policy says so.
    fn consider_split(&mut self, upcard: Rank, pair: Rank, splits: &mut Splits, wanted: SplitGains) {
        let (setup, rules, index) = (&self.setup, &self.setup.rules, two_card_index(pair, pair));
        let (Some(&(mut deal)), Some(opening)) =
            (self.deal(upcard, pair, pair), self.opening(Stake::DEALT, upcard, index))
        else {
            return;
        };
        let hand = &TWO_CARDS[index];
        // A card asks only whether an action is allowed, so any gain will do for it here.
        let card_declines = || setup.choose(hand, upcard, &deal.gains.with(Action::Split, 0.0)) != Action::Split;
        let follows_card = matches!(setup.policy, Policy::Card(_));
        if !rules.first_moves(hand, upcard).allow(Action::Split)
            || (wanted == SplitGains::IfPlayed && follows_card && card_declines())
        {
            return;
        }

        let stakes = rules.split_stakes(pair);
        let actions =
            |stake| std::array::from_fn(|second| self.split_action(stake, upcard, two_card_index(pair, second)));
        let of_first = actions(stakes[0]);
        let plan = SplitPlan {
            upcard,
            pair,
            most_hands: rules.most_hands(pair),
            meets_blackjacks: !rules.peek && completing_card(upcard).is_some(),
            stakes,
            actions: [of_first, if stakes[1] == stakes[0] { of_first } else { actions(stakes[1]) }],
        };
        let split = if wanted == SplitGains::All || follows_card {
            Some(splits.value(&plan))
        } else {
            let rival = Rival {
                gain: deal.gains.of(deal.played).expect("the action taken is allowed"),
                gain_of: |split: &Means| opening.gain(rules, split),
                guess: || self.rough_split_gain(&plan),
            };
            splits.value_unless_beaten(&plan, rival)
        };
        let Some(split) = split else { return };
        deal.gains = deal.gains.with(Action::Split, opening.gain(rules, &split));
        if setup.choose(hand, upcard, &deal.gains) == Action::Split {
            (deal.played, deal.round) = (Action::Split, opening.round(&split));
        }
        self.deals[upcard * TWO_CARD_HANDS + index] = Some(deal);
    }

    /// The mean gain of two such hands, as if neither took cards from the other.
    fn rough_split_gain(&self, plan: &SplitPlan) -> f64 {
        let gain = |(hand, second): (usize, Rank)| {
            let opening = self.opening(plan.stakes[hand], plan.upcard, two_card_index(plan.pair, second))?;
            Some(self.setup.shoe.chance(second) * opening.gains.of(plan.actions[hand][second])?)
        };
        (0..2).flat_map(|hand| (0..RANKS).map(move |second| (hand, second))).filter_map(gain).sum()
    }
}

/// A row's two-card hands that can come to a decision against this upcard, higher rank first.
pub fn hands_in_row(shoe: Shoe, peek: bool, row: CardRow, upcard: Rank) -> impl Iterator<Item = (Rank, Rank)> {
    static BY_ROW: LazyLock<Vec<Vec<(Rank, Rank)>>> = LazyLock::new(|| {
        let in_row =
            |row| two_card_hands().filter(move |&(first, second)| CardRow::of(&Hand::of([first, second])) == row);
        CardRow::all().map(|row| in_row(row).collect()).collect()
    });
    let hands = row.index().into_iter().flat_map(|index| &BY_ROW[index]);
    hands.copied().filter(move |&(first, second)| shoe.can_decide(peek, upcard, first, second))
}

/// What to do first with the two-card hands of one row, against one upcard.
#[derive(Clone, Copy, Debug)]
pub struct Advice {
    /// The action with the greatest gain, averaged over those hands.
    pub best: Action,
    /// That gain.
    pub gain: f64,
    /// Where the best is to double or surrender, the best of standing, hitting and splitting.
    pub otherwise: Option<Action>,
}

impl Advice {
    /// Needs a game with every gain. `None` if no hand of the row can be dealt.
    pub fn of(game: &Game, row: CardRow, upcard: Rank) -> Option<Self> {
        let (mut totals, mut chance) = (Gains::default(), 0.0);
        for (first, second) in hands_in_row(game.setup.shoe, game.setup.rules.peek, row, upcard) {
            let deal = game.deal(upcard, first, second)?;
            chance += deal.chance;
            // The hands of one row all have the same actions.
            for action in Action::ALL {
                if let Some(gain) = deal.gains.of(action) {
                    totals = totals.with(action, totals.of(action).unwrap_or(0.0) + deal.chance * gain);
                }
            }
        }
        let gains = totals.divided_by(chance);
        let best = gains.best();
        let has_fallback = matches!(best, Action::Double | Action::Surrender);
        let otherwise = has_fallback.then(|| gains.without(Action::Double).without(Action::Surrender).best());
        Some(Self { best, gain: gains.of(best)?, otherwise })
    }

    /// The advice as a card writes it.
    pub fn code(&self) -> CardCode {
        match (self.best, self.otherwise) {
            (Action::Stand, _) => CardCode::Stand,
            (Action::Hit, _) => CardCode::Hit,
            (Action::Split, _) => CardCode::Split,
            (Action::Double, Some(Action::Stand)) => CardCode::DoubleOrStand,
            (Action::Double, Some(Action::Split)) => CardCode::DoubleOrSplit,
            (Action::Double, _) => CardCode::DoubleOrHit,
            (Action::Surrender, Some(Action::Stand)) => CardCode::SurrenderOrStand,
            (Action::Surrender, Some(Action::Split)) => CardCode::SurrenderOrSplit,
            (Action::Surrender, _) => CardCode::SurrenderOrHit,
        }
    }
}
