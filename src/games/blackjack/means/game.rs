//! The first move with each deal of one game, and the figures over all deals.

use std::sync::{Arc, LazyLock};

use super::drawing::{Opening, UnsplitPlay};
use super::split::{SplitPlan, Splits};
use super::tables::{Means, Payoff, Tables};
use crate::games::blackjack::cards::{TWO_CARD_HANDS, two_card_index};
use crate::games::blackjack::{
    Action, CardCode, CardRow, Gains, Hand, LiveHand, Moves, Origin, Policy, RANKS, Rank, Rules, Setup, Shoe, Showdown,
    Stake, completing_card, two_card_hands,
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

    /// The policy's choice among `moves` and surrender, which has a payoff where it is offered.
    #[inline(always)]
    fn without_splitting(
        setup: &Setup,
        opening: &Opening,
        (hand, moves): (&Hand, Moves),
        upcard: Rank,
        surrendered: Option<&Payoff>,
    ) -> Self {
        let (rules, mut gains) = (&setup.rules, opening.gains);
        if rules.peek && !opening.is_after_peek(rules) {
            gains =
                Gains::of_each(|action| opening.by_action.get(action as usize).map(|means| opening.gain(rules, means)));
        }
        gains = gains.only(moves);
        let given_up = surrendered.map(|payoff| opening.paid_at_once(rules, payoff, Action::Surrender));
        if let Some((gain, _)) = given_up {
            gains = gains.with(Action::Surrender, gain);
        }
        let played = setup.choose(hand, upcard, &gains);
        let round = match given_up {
            Some((_, round)) if played == Action::Surrender => round,
            _ => opening.round(&opening.by_action[played as usize]),
        };
        Self { chance: opening.chance, gains, played, round }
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
    /// By two-card hand and upcard.
    deals: Vec<Option<Deal>>,
}

/// By [`two_card_index`].
static TWO_CARDS: LazyLock<Vec<Hand>> =
    LazyLock::new(|| two_card_hands().map(|(first, second)| Hand::of([first, second])).collect());

impl Game {
    pub(super) fn new(setup: &Setup, splits: &mut Splits, split_gains: SplitGains) -> Self {
        let (rules, tables, play) = (&setup.rules, Arc::clone(splits.tables), Arc::clone(splits.play));
        let openings = &play.openings[tables.place(Stake::DEALT)];
        let mut deals = Vec::with_capacity(RANKS * TWO_CARD_HANDS);
        let mut given_up = None;
        for (index, hand) in TWO_CARDS.iter().enumerate() {
            // Most hands are given up for the same, so the last payoff usually serves again.
            let (count, moves) = (hand.count(), rules.moves(hand.count(), Stake::DEALT));
            let stake = rules.after(count, Stake::DEALT, Action::Surrender);
            let settled = rules.settle_each(count, stake, None);
            given_up.take_if(|(last, _)| *last != settled);
            let (_, payoff) = given_up.get_or_insert_with(|| (settled, Payoff::new(rules, [(1.0, settled)])));
            for (upcard, openings) in openings.iter().enumerate() {
                let surrendered = rules.offers_surrender(upcard).then_some(&*payoff);
                deals.push(match &openings[index] {
                    Some(opening) if count.is_blackjack() => Some(Deal::of_blackjack(setup, opening, hand, upcard)),
                    Some(opening) => Some(Deal::without_splitting(setup, opening, (hand, moves), upcard, surrendered)),
                    None => None,
                });
            }
        }
        let mut game = Self { setup: setup.clone(), tables, play, deals };
        (0..RANKS).for_each(|pair| game.consider_splits(pair, splits, split_gains));
        game
    }

    /// `None` for a deal that cannot occur.
    pub fn deal(&self, upcard: Rank, first: Rank, second: Rank) -> Option<&Deal> {
        self.deals[two_card_index(first, second) * RANKS + upcard].as_ref()
    }

    /// What the policy does with any hand that can be dealt. A split hand is taken not to be split again.
    #[inline(always)]
    pub fn action(&self, hand: LiveHand, stake: Stake, upcard: Rank) -> Action {
        match hand.size {
            2 => self.action_with_two(&hand, stake, upcard),
            _ => self.play.decisions[self.tables.place(stake)].action(hand.0, upcard),
        }
    }

    fn action_with_two(&self, hand: &Hand, stake: Stake, upcard: Rank) -> Action {
        let mut cards = hand.cards();
        let (first, second) = cards.next().zip(cards.next()).expect("a hand has two cards");
        if stake.origin == Origin::Dealt {
            self.deal(upcard, first, second).map_or(Action::Stand, |deal| deal.played)
        } else {
            let opening = self.openings(stake, upcard)[two_card_index(first, second)].as_ref();
            self.split_action(opening, hand, self.setup.rules.moves(hand.count(), stake), upcard)
        }
    }

    /// Whether some hand is settled otherwise against a dealer's 22 than against another bust.
    pub fn tells_22(&self) -> bool {
        self.tables.tell_22
    }

    /// The figures over all deals.
    pub fn summary(&self) -> GameSummary {
        let (mut total, mut hands_per_round) = (Means::default(), 1.0);
        for deals in self.deals.chunks(RANKS) {
            let mut with_hand = Means::default();
            for deal in deals.iter().flatten() {
                with_hand.add(deal.chance, &deal.round);
                if deal.played == Action::Split {
                    hands_per_round += deal.chance * (deal.round.hands.iter().sum::<f64>() - 1.0);
                }
            }
            total.add(1.0, &with_hand);
        }
        let [won, pushed, lost, bust] = total.hands;
        let shares = [won, pushed, lost + bust, bust].map(|hands| hands / (won + pushed + (lost + bust)));
        GameSummary { house_edge: -total.gain, shares, hands_per_round }
    }

    #[inline(always)]
    fn openings(&self, stake: Stake, upcard: Rank) -> &[Option<Opening>; TWO_CARD_HANDS] {
        &self.play.openings[self.tables.place(stake)][upcard]
    }

    /// A split hand chooses under its own stake, with only its own cards and the upcard out of the shoe.
    #[inline(always)]
    fn split_action(&self, opening: Option<&Opening>, hand: &Hand, moves: Moves, upcard: Rank) -> Action {
        match (opening, &self.setup.policy) {
            (None, _) => Action::Stand,
            (Some(opening), Policy::Perfect) if moves.allow(Action::Hit) => {
                opening.best[usize::from(moves.allow(Action::Double))]
            }
            (Some(opening), _) => self.setup.choose(hand, upcard, &opening.gains.only(moves)),
        }
    }

    fn consider_splits(&mut self, pair: Rank, splits: &mut Splits, wanted: SplitGains) {
        let (rules, hands) = (&self.setup.rules, &TWO_CARDS[..]);
        let stakes = rules.split_stakes(pair);
        let with = |second: Rank| hands[two_card_index(pair, second)].count();
        let moves = stakes.map(|stake| std::array::from_fn(|second| rules.moves(with(second), stake)));
        for upcard in 0..RANKS {
            if let Some(deal) = self.with_split(upcard, pair, &moves, splits, wanted) {
                self.deals[two_card_index(pair, pair) * RANKS + upcard] = Some(deal);
            }
        }
    }

    /// The deal of a pair once its split is valued, and taken if the policy says so, or `None` if that gain is not
    /// needed. `moves` are those of the first hand and the others, by second card.
    #[inline(always)]
    fn with_split(
        &self,
        upcard: Rank,
        pair: Rank,
        moves: &[[Moves; RANKS]; 2],
        splits: &mut Splits,
        wanted: SplitGains,
    ) -> Option<Deal> {
        let (setup, rules, hands, index) = (&self.setup, &self.setup.rules, &TWO_CARDS[..], two_card_index(pair, pair));
        let (mut deal, opening) =
            (*self.deal(upcard, pair, pair)?, self.openings(Stake::DEALT, upcard)[index].as_ref()?);
        let (hand, follows_card) = (&hands[index], matches!(setup.policy, Policy::Card(_)));
        // A card asks only whether an action is allowed, so any gain will do for it here.
        let card_declines = || setup.choose(hand, upcard, &deal.gains.with(Action::Split, 0.0)) != Action::Split;
        if rules.most_hands(pair) < 2 || (wanted == SplitGains::IfPlayed && follows_card && card_declines()) {
            return None;
        }

        let (stakes, mut actions) = (rules.split_stakes(pair), [[Action::Stand; RANKS]; 2]);
        for kind in 0..if stakes[0] == stakes[1] { 1 } else { 2 } {
            let openings = self.openings(stakes[kind], upcard);
            for (second, action) in actions[kind].iter_mut().enumerate() {
                let index = two_card_index(pair, second);
                *action = self.split_action(openings[index].as_ref(), &hands[index], moves[kind][second], upcard);
            }
            actions[1] = actions[kind];
        }
        let meets_blackjacks = !rules.peek && completing_card(upcard).is_some();
        let plan = SplitPlan { actions, stakes, upcard, pair, most_hands: rules.most_hands(pair), meets_blackjacks };
        let split = if wanted == SplitGains::All || follows_card {
            splits.value(&plan)
        } else {
            let rival = deal.gains.of(deal.played).expect("the action taken is allowed");
            let lead = |split: &Means| rival - opening.gain(rules, split);
            splits.value_unless_beaten(&plan, lead, || rival - self.rough_split_gain(&plan))?
        };
        deal.gains = deal.gains.with(Action::Split, opening.gain(rules, &split));
        if setup.choose(hand, upcard, &deal.gains) == Action::Split {
            (deal.played, deal.round) = (Action::Split, opening.round(&split));
        }
        Some(deal)
    }

    /// The mean gain of two such hands, as if neither took cards from the other.
    fn rough_split_gain(&self, plan: &SplitPlan) -> f64 {
        let gain = |(hand, second): (usize, Rank)| {
            let opening = self.openings(plan.stakes[hand], plan.upcard)[two_card_index(plan.pair, second)].as_ref()?;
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
        let gains = Gains::of_each(|action| Some(totals.of(action)? / chance));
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
