//! Whole rounds of blackjack in the real order of play, with the exact model's decisions.

use super::cards::{CardValue, Count, Pack, card, rank};
use super::dealer;
use crate::games::blackjack::{Action, Game, Hand, Rank, Surrender};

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
    let dealer = dealer::deal(pack, Some(card(upcard)), false);
    let deal = game.deal(upcard, first, second).expect("the shoe holds these cards");
    RoundInPlay { game, pack, upcard }.play(dealer, [card(first), card(second)], deal.played)
}

/// Plays on from an upcard and two cards that the pack lacks, starting with `action`. If the player
/// decides after the peek, a dealer blackjack is dealt again.
pub fn round_from(game: &Game, pack: &mut Pack, [upcard, first, second]: [Rank; 3], action: Action) -> Round {
    let dealer = dealer::deal(pack, Some(card(upcard)), game.setup.rules.decides_after_peek());
    RoundInPlay { game, pack, upcard }.play(dealer, [card(first), card(second)], action)
}

/// The gain of playing on from an upcard and a hand of three cards or more that the pack lacks,
/// starting with a hit or a stand. Under a peek, a dealer blackjack is dealt again.
pub fn gain_from_long_hand(game: &Game, pack: &mut Pack, upcard: Rank, hand: Hand, action: Action) -> f64 {
    let dealer = dealer::deal(pack, Some(card(upcard)), game.setup.rules.peek);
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
        let dealer = dealer::finish(self.pack, dealer, setup.soft_17);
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
