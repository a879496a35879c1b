//! The player's part of a round, as a polynomial in the cards that it takes.
//!
//! A term is a set of cards with, for each of the dealer's endings, the number of their orders times what they win.
//! Cards that do not bear on the result are left out of a term, since unseen cards change no chance. So a hand is
//! written as "a bust, whatever comes", with a correction for each ending that is something else. A 10-6 that hits
//! once is `−1·{10 6}`, plus `{10 6 A}` to `{10 6 5}`, each with 1 more than its own net.

use super::plays::PlayList;
use super::shoe::several;
use crate::games::blackjack::{
    Action, Cards, CardsTable, DealerEnding, Finish, Game, Hand, LiveHand, MOST_PAIR_CARDS, RANKS, Rank, SplitFactor,
    SplitProduct, Stake, Start, TEN, finishes, two_card_hands,
};

/// A figure for each of the dealer's endings, at its index.
pub(super) type ByEnding = [f64; DealerEnding::ALL.len()];

pub(super) const BLACKJACK: usize = DealerEnding::Blackjack.index();

/// A sum of terms. The upcard is not among their cards.
#[derive(Default)]
pub(super) struct Polynomial(pub(super) CardsTable<ByEnding>);

impl Polynomial {
    #[inline(always)]
    pub(super) fn add(&mut self, cards: Cards, weight: impl Fn(usize) -> f64) {
        let weights = self.0.value(cards, ByEnding::default());
        weights.iter_mut().enumerate().for_each(|(ending, sum)| *sum += weight(ending));
    }

    /// Adds what insurance wins on two cards, or its square, times their orders.
    pub(super) fn add_insurance(&mut self, cards: Cards, orders: f64, moment: Moment) {
        let times = |net: f64| if moment == Moment::Square { net } else { 1.0 };
        self.add(cards, |ending| orders * insurance_net(ending) * times(insurance_net(ending)));
    }
}

/// What insurance wins, per first bet.
pub(super) fn insurance_net(ending: usize) -> f64 {
    if ending == BLACKJACK { 1.0 } else { -0.5 }
}

/// What is summed of a round.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Moment {
    Net,
    Square,
}

/// A term of one hand, with both moments.
#[derive(Clone, Copy, PartialEq)]
struct HandTerm {
    cards: Cards,
    net: ByEnding,
    square: ByEnding,
}

/// The split hands with one stake, whose second card is a pair card or is not.
#[derive(PartialEq)]
struct SplitHands {
    /// The factors of the split's polynomial that such a hand can be.
    factors: Vec<SplitFactor>,
    terms: Vec<HandTerm>,
}

/// The terms of a round from one hand on. Two that are equal are played alike.
#[derive(PartialEq)]
pub(super) struct PlayedOut {
    hand: LiveHand,
    orders: f64,
    is_insured: bool,
    unsplit: Vec<HandTerm>,
    /// With the most hands that it may make.
    split: Option<(usize, Vec<SplitHands>)>,
}

/// A player who faces one upcard, with the plays of one count.
#[derive(Clone, Copy)]
pub(super) struct Player<'a> {
    pub(super) game: &'a Game,
    pub(super) plays: &'a PlayList,
    pub(super) upcard: Rank,
}

impl Player<'_> {
    /// Each two cards that the shoe can deal beside the upcard, with what they do first.
    pub(super) fn deals(&self) -> impl Iterator<Item = Start> {
        two_card_hands().filter_map(|(first, second)| {
            let action = self.plays.first_action(self.game, [first, second], self.upcard)?;
            Some(Start {
                hand: LiveHand::of_two(first, second),
                orders: if first == second { 1.0 } else { 2.0 },
                action,
            })
        })
    }

    /// Plays on from an unsplit hand.
    pub(super) fn play_out(&self, start: Start) -> PlayedOut {
        let (rules, Start { hand, orders, action }) = (&self.game.setup.rules, start);
        let split = hand.pair().filter(|_| action == Action::Split);
        let mut unsplit = if split.is_some() { Vec::new() } else { self.hand_terms(Stake::DEALT, &[start]) };
        if rules.peek && hand.size == 2 {
            let stake = rules.after(hand.count(), Stake::DEALT, rules.stopped_by_peek(action));
            let stopped = self.settled(&hand, stake);
            unsplit.push(term(
                &hand,
                |moment, ending| if ending == BLACKJACK { orders * stopped[moment][ending] } else { 0.0 },
            ));
        }
        let split = split.map(|pair| (rules.most_hands(pair), self.split_hands(pair)));
        PlayedOut { hand, orders, is_insured: self.plays.insures(), unsplit, split }
    }

    /// Every way for these hands to end.
    pub(super) fn finishes(&self, stake: Stake, starts: &[Start]) -> Vec<Finish> {
        let (setup, decide) = (&self.game.setup, |hand, stake| self.action(hand, stake));
        let unseen = setup.shoe.less(&Hand::of([self.upcard]));
        finishes(&setup.rules, &unseen, stake, starts.iter().copied(), decide)
    }

    pub(super) fn action(&self, hand: LiveHand, stake: Stake) -> Action {
        self.plays.action(self.game, hand, stake, self.upcard)
    }

    /// The mean net of a finished hand over its suits, and its mean square, by the dealer's ending.
    fn settled(&self, hand: &Hand, stake: Stake) -> [ByEnding; 2] {
        let (setup, mut moments) = (&self.game.setup, [ByEnding::default(); 2]);
        for (chance, by_showdown) in setup.rules.settlements(hand, stake, self.upcard, &setup.full_shoe) {
            let nets = by_showdown.map(|settled| setup.rules.net(settled));
            for ending in DealerEnding::ALL {
                let net = nets[ending.showdown(hand.total()) as usize];
                moments[Moment::Net as usize][ending.index()] += chance * net;
                moments[Moment::Square as usize][ending.index()] += chance * net * net;
            }
        }
        moments
    }

    /// Under a peek no hand is played against a blackjack, so those weights are 0.
    fn hand_terms(&self, stake: Stake, starts: &[Start]) -> Vec<HandTerm> {
        let is_played = |ending| f64::from(ending != BLACKJACK || !self.game.setup.rules.peek);
        let bust = self.settled(&Hand::of([TEN; 3]), stake);
        let whatever_comes =
            |start: &Start| term(&start.hand, |moment, ending| start.orders * is_played(ending) * bust[moment][ending]);
        let correction = |Finish { hand, stake, orders }| {
            let own = self.settled(&hand, stake);
            term(&hand, |moment, ending| orders * is_played(ending) * (own[moment][ending] - bust[moment][ending]))
        };
        let others = self.finishes(stake, starts).into_iter().filter(|end| end.hand.hard <= 21 || end.stake != stake);
        starts.iter().map(whatever_comes).chain(others.map(correction)).collect()
    }

    /// Kinds of hand that share no term, so that no product of two terms is made twice.
    fn split_hands(&self, pair: Rank) -> Vec<SplitHands> {
        let [first, later] = self.game.setup.rules.split_stakes(pair);
        let places: &[(Stake, &[bool])] =
            if first == later { &[(first, &[true, false])] } else { &[(first, &[true]), (later, &[false])] };
        let unseen = self.game.setup.shoe.less(&Hand::of([self.upcard, pair]));
        let mut kinds = Vec::new();
        for (&(stake, are_first), is_pair) in places.iter().flat_map(|place| [(place, false), (place, true)]) {
            let hands =
                (0..RANKS).filter(|&second| (second == pair) == is_pair).map(|second| LiveHand::of_two(pair, second));
            let start = |hand| Start { hand, orders: 1.0, action: self.action(hand, stake) };
            let starts: Vec<Start> = hands.filter(|hand| unseen.holds(hand)).map(start).collect();
            // An `A` has any second card, and a `U` only the others.
            let factors = are_first
                .iter()
                .flat_map(|&is_first| [false, true].map(|is_unpaired| SplitFactor { is_first, is_unpaired }));
            let factors = factors.filter(|factor| !(is_pair && factor.is_unpaired)).collect();
            kinds.push(SplitHands { factors, terms: self.hand_terms(stake, &starts) });
        }
        kinds
    }
}

fn term(hand: &Hand, weight: impl Fn(usize, usize) -> f64) -> HandTerm {
    let [net, square] = [0, 1].map(|moment| std::array::from_fn(|ending| weight(moment, ending)));
    HandTerm { cards: Cards::of(hand), net, square }
}

impl PlayedOut {
    /// Adds the round's net, or its square, so many times.
    pub(super) fn add_to(&self, sum: &mut Polynomial, moment: Moment, times: f64) {
        let weight = |term: &HandTerm, ending: usize| match moment {
            Moment::Net => times * term.net[ending],
            // (x + i)² is x² + 2·i·x + i², where i is what insurance wins.
            Moment::Square if self.is_insured => {
                times * (term.square[ending] + 2.0 * insurance_net(ending) * term.net[ending])
            }
            Moment::Square => times * term.square[ending],
        };
        if self.is_insured {
            sum.add_insurance(Cards::of(&self.hand), times * self.orders, moment);
        }
        self.unsplit.iter().for_each(|term| sum.add(term.cards, |ending| weight(term, ending)));

        let (Some((most_hands, kinds)), Some(pair)) = (&self.split, self.hand.pair()) else { return };
        let products = SplitProduct::all(*most_hands);
        for (index, kind) in kinds.iter().enumerate() {
            let alone: Vec<_> = kind.factors.iter().map(|&factor| vec![factor]).collect();
            for (pair_cards, multiple) in multiples(products, &alone) {
                // A hand's cards hold one of the pair, so the other is added here.
                let beside = several(pair, 1 + pair_cards);
                kind.terms
                    .iter()
                    .for_each(|term| sum.add(term.cards.and(beside), |ending| multiple * weight(term, ending)));
            }
            // The square of a sum of hands also has the product of each two, in both orders.
            for other in kinds[..=index].iter().filter(|_| moment == Moment::Square) {
                let picks = kind.factors.iter().flat_map(|&one| other.factors.iter().map(move |&two| vec![one, two]));
                let both = product_in_both_orders(&kind.terms, &other.terms);
                for (pair_cards, multiple) in multiples(products, &picks.collect::<Vec<_>>()) {
                    for (cards, weights) in &both.0.entries {
                        sum.add(cards.and(several(pair, pair_cards)), |ending| times * multiple * weights[ending]);
                    }
                }
            }
        }
    }
}

/// Each number of further pair cards beside which some picks of hands count at all, and how often they do.
fn multiples(products: &[SplitProduct], picks: &[Vec<SplitFactor>]) -> Vec<(usize, f64)> {
    let multiple = |pair_cards| picks.iter().map(|picked| SplitProduct::beside(products, picked, pair_cards)).sum();
    (0..=MOST_PAIR_CARDS)
        .map(|pair_cards| (pair_cards, multiple(pair_cards)))
        .filter(|&(_, times)| times != 0.0)
        .collect()
}

/// The product of two hands' nets: twice over for two kinds, and once for a kind with itself.
fn product_in_both_orders(first: &[HandTerm], second: &[HandTerm]) -> Polynomial {
    let (mut product, is_square) = (Polynomial::default(), std::ptr::eq(first, second));
    for (index, one) in first.iter().enumerate() {
        for (place, two) in second.iter().enumerate().take(if is_square { index + 1 } else { second.len() }) {
            let orders = if is_square && place == index { 1.0 } else { 2.0 };
            product.add(one.cards.and(two.cards), |ending| orders * one.net[ending] * two.net[ending]);
        }
    }
    product
}
