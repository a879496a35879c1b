//! Blackjack played with real cards: the dealer's hand, a round, and a session of rounds.

use std::cmp::Ordering;

use num_rational::BigRational;

use super::outcomes::Session;
use super::{Action, Game, Hand, RANKS, Rank, Shoe, Soft17, Surrender};
use crate::games::sim::Stream;

/// A card's face value, with an ace as 11.
pub type CardValue = u8;

/// The card of a rank.
pub fn card(rank: Rank) -> CardValue {
    rank as CardValue + 2
}

/// The rank of a card.
pub fn rank(card: CardValue) -> Rank {
    usize::from(card - 2)
}

/// A shoe that is shuffled only as far as it is dealt.
pub struct Pack {
    cards: Vec<CardValue>,
    dealt: usize,
    /// An infinite shoe: each card goes straight back.
    replaces: bool,
    stream: Stream,
}

impl Pack {
    /// The cards of a shoe, less those on the table.
    pub fn new(shoe: &Shoe, on_table: &[Rank], stream: Stream) -> Self {
        let replaces = shoe.is_infinite();
        let out = |rank: Rank| on_table.iter().filter(|&&other| other == rank && !replaces).count();
        let cards = shoe
            .counts
            .iter()
            .enumerate()
            .flat_map(|(rank, &count)| std::iter::repeat_n(card(rank), usize::from(count) - out(rank)));
        Self { cards: cards.collect(), dealt: 0, replaces, stream }
    }

    /// Takes back every card dealt.
    #[inline]
    pub fn gather(&mut self) {
        self.dealt = 0;
    }

    /// Deals any one of the cards left.
    #[inline]
    pub fn deal(&mut self) -> CardValue {
        let place = self.dealt + self.stream.below((self.cards.len() - self.dealt) as u64) as usize;
        let card = self.cards[place];
        if !self.replaces {
            self.cards.swap(self.dealt, place);
            self.dealt += 1;
        }
        card
    }
}

/// A hand's count, kept as a dealer keeps it: an ace is 11 until that would bust.
#[derive(Clone, Copy, Default)]
pub struct Count {
    /// The total.
    pub total: u8,
    /// Aces still counted as 11.
    pub high_aces: u8,
    /// Cards in the hand.
    pub cards: u8,
}

impl Count {
    /// The count of two cards.
    #[inline]
    pub fn of(first: CardValue, second: CardValue) -> Self {
        Self::default().with(first).with(second)
    }

    /// The count after one more card.
    #[inline]
    pub fn with(self, card: CardValue) -> Self {
        let (total, high_aces) = (self.total + card, self.high_aces + u8::from(card == 11));
        // Nobody draws to 21, so one ace coming down is always enough.
        let lowered = u8::from(total > 21 && high_aces > 0);
        Self { total: total - 10 * lowered, high_aces: high_aces - lowered, cards: self.cards + 1 }
    }

    /// Whether it is 21 in two cards.
    #[inline]
    pub fn is_blackjack(self) -> bool {
        self.cards == 2 && self.total == 21
    }
}

/// Deals the dealer's two cards from a gathered pack: any upcard, unless one is on the table.
/// With `no_blackjack`, a blackjack is dealt again.
#[inline(always)]
pub fn deal(pack: &mut Pack, upcard: Option<CardValue>, no_blackjack: bool) -> Count {
    loop {
        pack.gather();
        let hand = Count::of(upcard.unwrap_or_else(|| pack.deal()), pack.deal());
        if !(no_blackjack && hand.is_blackjack()) {
            return hand;
        }
    }
}

/// How often each rank is the upcard. With `no_blackjack`, a blackjack is dealt again.
pub fn count_upcards(pack: &mut Pack, no_blackjack: bool, trials: u64) -> [u64; RANKS] {
    let (mut shown, mut counted) = ([0; RANKS], 0);
    while counted < trials {
        pack.gather();
        let upcard = pack.deal();
        if !(no_blackjack && Count::of(upcard, pack.deal()).is_blackjack()) {
            shown[rank(upcard)] += 1;
            counted += 1;
        }
    }
    shown
}

/// Draws to 17.
#[inline(always)]
pub fn finish(pack: &mut Pack, mut hand: Count, soft_17: Soft17) -> Count {
    while hand.total < 17 || (hand.total == 17 && hand.high_aces > 0 && soft_17 == Soft17::Hit) {
        hand = hand.with(pack.deal());
    }
    hand
}

/// How many hands ended with each number of cards and each total.
pub struct Ends([[u64; 27]; 14]);

impl Ends {
    /// Plays `trials` hands.
    pub fn play(pack: &mut Pack, upcard: Option<CardValue>, soft_17: Soft17, peek: bool, trials: u64) -> Self {
        let mut ends = [[0; 27]; 14];
        for _ in 0..trials {
            let dealt = deal(pack, upcard, peek);
            let hand = finish(pack, dealt, soft_17);
            ends[usize::from(hand.cards)][usize::from(hand.total)] += 1;
        }
        Self(ends)
    }

    /// Each number of cards and total that came, and how often.
    pub fn kinds(&self) -> impl Iterator<Item = (usize, usize, u64)> {
        let all = self
            .0
            .iter()
            .enumerate()
            .flat_map(|(cards, row)| row.iter().enumerate().map(move |(total, &hands)| (cards, total, hands)));
        all.filter(|&(.., hands)| hands > 0)
    }

    /// How many hands had a number of cards and a total that `counts`.
    pub fn count(&self, counts: impl Fn(usize, usize) -> bool) -> u64 {
        self.kinds().filter(|&(cards, total, _)| counts(cards, total)).map(|(.., hands)| hands).sum()
    }
}

/// How a round ended for the player.
#[derive(Clone, Copy, Debug, Default)]
pub struct Round {
    /// In first bets.
    pub gain: f64,
    /// Hands won, pushed, lost and bust. A bust hand is lost too.
    pub hands: [u8; 4],
}

impl Round {
    /// How many hands were played.
    pub fn hands_played(&self) -> u8 {
        self.hands[..3].iter().sum()
    }

    fn of_one_hand(gain: f64) -> Self {
        let mut round = Self::default();
        round.add_hand(gain, false);
        round
    }

    fn add_hand(&mut self, gain: f64, is_bust: bool) {
        // 0 for a win, 1 for a push and 2 for a loss, without a branch that would be hard to predict.
        let ending = usize::from(gain <= 0.0) + usize::from(gain < 0.0);
        self.gain += gain;
        self.hands[ending] += 1;
        self.hands[3] += u8::from(is_bust);
    }
}

/// A hand that takes no more cards.
#[derive(Clone, Copy, Default)]
struct FinishedHand {
    count: Count,
    bet: f64,
}

/// Deals and plays a round from a whole pack.
pub fn round(game: &Game, pack: &mut Pack) -> Round {
    pack.gather();
    let (first, upcard, second, hole) = (pack.deal(), pack.deal(), pack.deal(), pack.deal());
    let deal = game.deal(rank(upcard), rank(first), rank(second)).expect("these cards were dealt");
    RoundInPlay { game, pack, upcard: rank(upcard) }.play(Count::of(upcard, hole), [first, second], deal.played)
}

/// Deals the hole card to an upcard and two cards that the pack lacks, and plays the round by the policy.
pub fn round_of_deal(game: &Game, pack: &mut Pack, [upcard, first, second]: [Rank; 3]) -> Round {
    let dealer = deal(pack, Some(card(upcard)), false);
    let deal = game.deal(upcard, first, second).expect("the shoe holds these cards");
    RoundInPlay { game, pack, upcard }.play(dealer, [card(first), card(second)], deal.played)
}

/// Plays on from an upcard and two cards that the pack lacks, starting with `action`. If the player
/// decides after the peek, a dealer blackjack is dealt again.
pub fn round_from(game: &Game, pack: &mut Pack, [upcard, first, second]: [Rank; 3], action: Action) -> Round {
    let dealer = deal(pack, Some(card(upcard)), game.setup.rules.decides_after_peek());
    RoundInPlay { game, pack, upcard }.play(dealer, [card(first), card(second)], action)
}

/// The gain of playing on from an upcard and a hand of three cards or more that the pack lacks,
/// starting with a hit or a stand. Under a peek, a dealer blackjack is dealt again.
pub fn gain_from_long_hand(game: &Game, pack: &mut Pack, upcard: Rank, hand: Hand, action: Action) -> f64 {
    let dealer = deal(pack, Some(card(upcard)), game.setup.rules.peek);
    let count = Count { total: hand.total(), high_aces: hand.is_soft().into(), cards: hand.size };
    let mut seat = RoundInPlay { game, pack, upcard };
    let count = if action == Action::Hit { seat.hit(hand, count) } else { count };
    seat.settle(dealer, &[FinishedHand { count, bet: 1.0 }]).gain
}

/// A player in the middle of a round.
struct RoundInPlay<'a> {
    game: &'a Game,
    pack: &'a mut Pack,
    upcard: Rank,
}

impl RoundInPlay<'_> {
    fn play(&mut self, dealer: Count, cards: [CardValue; 2], action: Action) -> Round {
        let rules = &self.game.setup.rules;
        if Count::of(cards[0], cards[1]).is_blackjack() {
            return Round::of_one_hand(if dealer.is_blackjack() { 0.0 } else { rules.blackjack_pays });
        }
        if action == Action::Surrender {
            let is_too_late = dealer.is_blackjack() && rules.surrender == Surrender::Late;
            return Round::of_one_hand(if is_too_late { -1.0 } else { -0.5 });
        }
        if rules.peek && dealer.is_blackjack() {
            return Round::of_one_hand(-1.0);
        }
        if action == Action::Split {
            return self.split(dealer, cards[0]);
        }
        let hand = self.play_hand(cards, action);
        self.settle(dealer, &[hand])
    }

    fn split(&mut self, dealer: Count, pair: CardValue) -> Round {
        let most_hands = self.game.setup.rules.most_hands(rank(pair));
        let mut finished = [FinishedHand::default(); 4];
        let (mut hands, mut played) = (2, 0);
        while played < hands {
            let second = self.pack.deal();
            if second == pair && hands < most_hands {
                hands += 1;
            } else {
                let action = self.game.split_action(self.upcard, rank(pair), rank(second));
                finished[played] = self.play_hand([pair, second], action);
                played += 1;
            }
        }
        self.settle(dealer, &finished[..hands])
    }

    #[inline(always)]
    fn play_hand(&mut self, [first, second]: [CardValue; 2], action: Action) -> FinishedHand {
        let count = Count::of(first, second);
        match action {
            Action::Double => FinishedHand { count: count.with(self.pack.deal()), bet: 2.0 },
            Action::Hit => FinishedHand { count: self.hit(Hand::of([rank(first), rank(second)]), count), bet: 1.0 },
            _ => FinishedHand { count, bet: 1.0 },
        }
    }

    /// Takes a card, and then as many more as the policy asks for.
    fn hit(&mut self, mut hand: Hand, mut count: Count) -> Count {
        loop {
            let next = self.pack.deal();
            (hand, count) = (hand.with(rank(next)), count.with(next));
            if count.total >= 21 || !self.game.hits(&hand, self.upcard) {
                return count;
            }
        }
    }

    /// Plays the dealer's hand, and pays or takes each bet.
    #[inline(always)]
    fn settle(&mut self, dealer: Count, hands: &[FinishedHand]) -> Round {
        let setup = &self.game.setup;
        let dealer = finish(self.pack, dealer, setup.soft_17);
        let mut round = Round::default();
        for &FinishedHand { count, bet } in hands {
            let is_bust = count.total > 21;
            let is_charlie = setup.rules.charlie.is_some_and(|cards| count.cards >= cards);
            let gain = if is_bust || dealer.is_blackjack() {
                -bet
            } else if is_charlie || dealer.total > 21 || count.total > dealer.total {
                bet
            } else if count.total == dealer.total {
                0.0
            } else {
                -bet
            };
            round.add_hand(gain, is_bust);
        }
        round
    }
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

/// What a player has won. Payouts of 6:5 added up in doubles would miss an even score, so they are counted.
#[derive(Clone, Copy, Default)]
struct Winnings {
    half_bets: i64,
    payouts: i64,
}

impl Winnings {
    fn add(&mut self, gain: f64) {
        let half_bets = (2.0 * gain) as i64;
        if half_bets as f64 == 2.0 * gain {
            self.half_bets += half_bets;
        } else {
            self.payouts += 1;
        }
    }

    fn roughly(self, game: &Game) -> f64 {
        self.half_bets as f64 / 2.0 + self.payouts as f64 * game.setup.rules.blackjack_pays
    }

    fn compared_with(self, bets: i64, game: &Game, session: &Session) -> Ordering {
        let gap = self.roughly(game) - bets as f64;
        if gap.abs() > CLEARLY_APART {
            return gap.total_cmp(&0.0);
        }
        let to_make_up = BigRational::new((2 * bets - self.half_bets).into(), 2.into());
        (&session.payout * BigRational::from_integer(self.payouts.into())).cmp(&to_make_up)
    }
}

/// Plays until the rounds are over or the bankroll is lost.
pub(crate) fn session(game: &Game, session: &Session, pack: &mut Pack) -> PlayedSession {
    let (mut won, mut is_ruined) = (Winnings::default(), false);
    for _ in 0..session.rounds {
        won.add(round(game, pack).gain);
        is_ruined = session.bankroll.is_some_and(|bets| won.compared_with(-i64::from(bets), game, session).is_le());
        if is_ruined {
            break;
        }
    }
    PlayedSession { net: won.roughly(game), side: won.compared_with(0, game, session), is_ruined }
}
