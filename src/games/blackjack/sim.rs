//! Blackjack played with real cards: the dealer's hand, a round, and a session of rounds.

use std::cmp::Ordering;

use num_rational::BigRational;
use num_traits::Zero;

use super::bonuses::{BonusLine, HandSuit};
use super::cards::{Count, Hand, Rank, Shoe};
use super::hands::LiveHand;
use super::outcomes::Session;
use super::rules::{Action, Odds, Rules, Settled, Soft17, Stake};
use super::{DealerEnding, Game, Setup};
use crate::games::sim::Stream;

/// A shoe that is shuffled only as far as it is dealt.
pub struct Pack {
    cards: Vec<u8>,
    dealt: usize,
    /// An infinite shoe: each card goes straight back.
    replaces: bool,
    stream: Stream,
}

impl Pack {
    /// The cards of a shoe, less those on the table.
    pub fn new(shoe: &Shoe, on_table: &[Rank], stream: Stream) -> Self {
        let left = shoe.less(&Hand::of(on_table.iter().copied()));
        let cards = (0..).zip(left.counts).flat_map(|(rank, count)| std::iter::repeat_n(rank, count.into()));
        Self { cards: cards.collect(), dealt: 0, replaces: shoe.is_infinite(), stream }
    }

    /// Takes back every card dealt.
    pub fn gather(&mut self) {
        self.dealt = 0;
    }

    /// Takes back all but the first so many cards dealt.
    pub fn gather_after(&mut self, cards: usize) {
        self.dealt = cards;
    }

    /// Deals any one of the cards left. If none is, it deals any card again, as from the reshuffled discards.
    #[inline(always)]
    pub fn deal(&mut self) -> Rank {
        let left = &mut self.cards[self.dealt..];
        if left.is_empty() {
            return self.cards[self.stream.below(self.dealt as u64) as usize].into();
        }
        let place = self.stream.below(left.len() as u64) as usize;
        let card = left[place];
        if !self.replaces {
            left.swap(0, place);
            self.dealt += 1;
        }
        card.into()
    }

    /// The ranks dealt from a finite shoe since it was last gathered, in order.
    pub fn dealt(&self) -> &[u8] {
        &self.cards[..self.dealt]
    }

    /// Gathers the pack, and deals the dealer's upcard, unless one is on the table, and hole card.
    /// With `no_blackjack`, a blackjack is dealt again.
    #[inline(always)]
    pub fn deal_to_dealer(&mut self, upcard: Option<Rank>, no_blackjack: bool) -> [Rank; 2] {
        loop {
            self.gather();
            let cards = [upcard.unwrap_or_else(|| self.deal()), self.deal()];
            if !(no_blackjack && Count::of(cards).is_blackjack()) {
                return cards;
            }
        }
    }

    /// Draws the dealer's hand to 17.
    #[inline(always)]
    pub fn finish_dealer(&mut self, cards: [Rank; 2], soft_17: Soft17) -> Count {
        let mut count = Count::of(cards);
        while soft_17.dealer_draws(count) {
            count = count.with(self.deal());
        }
        count
    }

    /// Gives each card of a hand the suit of one real card of its rank in the full shoe.
    fn deal_suits(&mut self, hand: &Hand, full_shoe: &Shoe) -> HandSuit {
        let mut suits = [false; 4];
        for (cards, held) in full_shoe.counts.into_iter().zip(hand.counts) {
            let mut left = [cards / 4; 4];
            for _ in 0..held {
                let (mut place, mut suit) = (self.stream.below(left.iter().sum::<u16>().into()) as u16, 0);
                while let Some(later) = place.checked_sub(left[suit]) {
                    (place, suit) = (later, suit + 1);
                }
                left[suit] -= full_shoe.step;
                suits[suit] = true;
            }
        }
        let mut held = (0..4).filter(|&suit| suits[suit]);
        match (held.next(), held.next()) {
            (Some(only), None) => HandSuit::ALL[only],
            _ => HandSuit::Mixed,
        }
    }
}

/// How a round ended for the player.
#[derive(Clone, Copy, Debug)]
pub struct Round {
    /// In first bets.
    pub gain: f64,
    settled: [Settled; 4],
    hands: u8,
}

impl Round {
    /// How each hand was settled.
    pub fn hands(&self) -> &[Settled] {
        &self.settled[..self.hands.into()]
    }
}

/// A hand that takes no more cards, with the line of the bonuses that it meets.
type FinishedHand = (Count, Stake, Option<BonusLine>);

/// A player in the middle of a round.
pub struct Seat<'a, Decide> {
    /// The table. Its policy is not asked.
    pub setup: &'a Setup,
    /// Without the cards on the table.
    pub pack: &'a mut Pack,
    /// The upcard and the hole card.
    pub dealer: [Rank; 2],
    /// Makes each move after the first, for a hand that is not split again.
    pub decide: Decide,
}

impl<Decide: FnMut(LiveHand, Stake) -> Action> Seat<'_, Decide> {
    /// Plays the round on from an unsplit hand and its first action. The dealer draws only if some hand waits for that.
    pub fn play(&mut self, hand: LiveHand, mut action: Action) -> Round {
        let rules = &self.setup.rules;
        if rules.peek && Count::of(self.dealer).is_blackjack() {
            action = rules.stopped_by_peek(action);
        }
        if action == Action::Split {
            return self.split(hand.pair().expect("only a pair is split"));
        }
        let finished = self.play_hand(hand, Stake::DEALT, action);
        self.settle(&[finished])
    }

    fn split(&mut self, pair: Rank) -> Round {
        let (most_hands, stakes) = (self.setup.rules.most_hands(pair), self.setup.rules.split_stakes(pair));
        let mut finished = [(Count::default(), Stake::DEALT, None); 4];
        let (mut hands, mut played) = (2, 0);
        while played < hands {
            let second = self.pack.deal();
            if second == pair && hands < most_hands {
                hands += 1;
            } else {
                let (hand, stake) = (LiveHand::of_two(pair, second), stakes[played.min(1)]);
                let action = (self.decide)(hand, stake);
                finished[played] = self.play_hand(hand, stake, action);
                played += 1;
            }
        }
        self.settle(&finished[..hands])
    }

    #[inline(always)]
    fn play_hand(&mut self, mut hand: LiveHand, mut stake: Stake, mut action: Action) -> FinishedHand {
        let (rules, mut count) = (&self.setup.rules, hand.count());
        loop {
            stake = rules.after(count, stake, action);
            if !matches!(action, Action::Hit | Action::Double) {
                return (count, stake, self.bonus(hand, stake));
            }
            let card = self.pack.deal();
            count = count.with(card);
            let Some(longer) = hand.with(card) else { return (count, stake, None) };
            (hand, action) = (longer, (self.decide)(longer, stake));
        }
    }

    #[inline(always)]
    fn bonus(&mut self, hand: LiveHand, stake: Stake) -> Option<BonusLine> {
        let lines = self.setup.rules.bonuses.as_ref()?.met(hand, stake, self.dealer[0]);
        let suit =
            if lines == [lines[0]; 5] { HandSuit::Mixed } else { self.pack.deal_suits(&hand, &self.setup.full_shoe) };
        lines[suit as usize]
    }

    #[inline(always)]
    fn settle(&mut self, hands: &[FinishedHand]) -> Round {
        let rules = &self.setup.rules;
        let mut dealer = Count::of(self.dealer);
        // `any` would not be inlined, which costs a tenth of a round.
        for &(count, stake, bonus) in hands {
            if rules.waits(count, stake, bonus) {
                dealer = self.pack.finish_dealer(self.dealer, self.setup.soft_17);
                break;
            }
        }
        let mut round = Round { gain: 0.0, settled: [Settled::PUSH; 4], hands: hands.len() as u8 };
        for (&(count, stake, bonus), settled) in hands.iter().zip(&mut round.settled) {
            *settled = rules.settle(count, stake, bonus, DealerEnding::of(dealer).showdown(count.total));
            round.gain += rules.net(*settled);
        }
        round
    }
}

/// Deals a round from a whole pack, and plays it by the game's policy.
pub fn round(game: &Game, pack: &mut Pack) -> Round {
    pack.gather();
    let (first, upcard, second, hole) = (pack.deal(), pack.deal(), pack.deal(), pack.deal());
    let deal = game.deal(upcard, first, second).expect("these cards were dealt");
    play_on(game, pack, [upcard, hole], LiveHand::of_two(first, second), deal.played)
}

/// Plays a round from an upcard and a hand that the pack lacks: first `action`, and then by the game's policy.
/// With `no_blackjack`, a dealer blackjack is dealt again.
pub fn round_from(
    game: &Game,
    pack: &mut Pack,
    upcard: Rank,
    hand: LiveHand,
    action: Action,
    no_blackjack: bool,
) -> Round {
    let dealer = pack.deal_to_dealer(Some(upcard), no_blackjack);
    play_on(game, pack, dealer, hand, action)
}

#[inline(always)]
fn play_on(game: &Game, pack: &mut Pack, dealer: [Rank; 2], hand: LiveHand, action: Action) -> Round {
    let decide = |hand, stake| game.action(hand, stake, dealer[0]);
    Seat { setup: &game.setup, pack, dealer, decide }.play(hand, action)
}

/// A net that is this far from an amount is on that side of it, whatever was rounded.
const CLEARLY_APART: f64 = 1e-6;

/// How a session ended for the player.
pub(crate) struct PlayedSession {
    pub(crate) net: f64,
    /// How the net compares with 0.
    pub(crate) side: Ordering,
    pub(crate) is_ruined: bool,
}

/// What a player has won. Payouts of 6:5 added up in doubles would miss an even score, so the half bets won at each
/// odds are counted.
#[derive(Default)]
struct Winnings(Vec<(Odds, i64)>);

impl Winnings {
    fn add(&mut self, settled: Settled) {
        match self.0.iter_mut().find(|(odds, _)| *odds == settled.odds) {
            Some((_, half_bets)) => *half_bets += i64::from(settled.half_bets),
            None => self.0.push((settled.odds, settled.half_bets.into())),
        }
    }

    fn each(&self) -> impl Iterator<Item = (Settled, i64)> {
        self.0.iter().map(|&(odds, half_bets)| (Settled { half_bets: 1, odds, ..Settled::PUSH }, half_bets))
    }

    fn roughly(&self, rules: &Rules) -> f64 {
        self.each().map(|(half_bet, times)| rules.net(half_bet) * times as f64).sum()
    }

    /// How the net compares with a loss, which is given exactly and as a double.
    fn compared_with_loss(&self, rules: &Rules, (loss, rough_loss): &(BigRational, f64)) -> Ordering {
        let gap = self.roughly(rules) + rough_loss;
        if gap.abs() > CLEARLY_APART {
            return gap.total_cmp(&0.0);
        }
        let nets =
            self.each().map(|(half_bet, times)| rules.exact_net(half_bet) * BigRational::from_integer(times.into()));
        nets.sum::<BigRational>().cmp(&-loss)
    }
}

/// Plays until the rounds are over or the bankroll is lost.
pub(crate) fn session(game: &Game, session: &Session, pack: &mut Pack) -> PlayedSession {
    let rules = &game.setup.rules;
    let bankroll = session.bankroll.as_ref().map(|bets| (bets.to_ratio(), bets.to_f64()));
    let (mut won, mut is_ruined) = (Winnings::default(), false);
    for _ in 0..session.rounds {
        round(game, pack).hands().iter().for_each(|&hand| won.add(hand));
        is_ruined = bankroll.as_ref().is_some_and(|bets| won.compared_with_loss(rules, bets).is_le());
        if is_ruined {
            break;
        }
    }
    let side = won.compared_with_loss(rules, &(BigRational::zero(), 0.0));
    PlayedSession { net: won.roughly(rules), side, is_ruined }
}
