//! Whole rounds of blackjack in the real order of play, with the exact model's decisions.

use super::cards::{Card, Count, Pack, card, rank};
use super::dealer;
use crate::games::blackjack::{Action, Game, Rank, Soft17, Surrender};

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

    fn and(mut self, gain: f64, bust: bool) -> Self {
        self.gain += gain;
        self.hands[usize::from(gain <= 0.0) + usize::from(gain < 0.0)] += 1;
        self.hands[3] += u8::from(bust);
        self
    }
}

/// A player and a dealer.
pub struct Table<'a> {
    /// The rules, and the decisions to follow.
    pub game: &'a Game<'a>,
    /// The dealer's rule.
    pub soft_17: Soft17,
}

impl Table<'_> {
    /// Deals and plays a round from a whole pack.
    pub fn round(&self, pack: &mut Pack) -> Round {
        pack.gather();
        let (first, upcard, second, hole) = (pack.deal(), pack.deal(), pack.deal(), pack.deal());
        let action = self.game.deal(rank(upcard), rank(first), rank(second)).expect("these cards were dealt").best;
        self.play(pack, upcard, Count::of(upcard, hole), [first, second], action)
    }

    /// Plays on from three cards that the pack lacks, starting with `action`. If the player
    /// decides after the peek, a dealer blackjack is dealt again.
    pub fn round_from(&self, pack: &mut Pack, [upcard, first, second]: [Rank; 3], action: Action) -> Round {
        let dealer = dealer::deal(pack, Some(card(upcard)), self.game.rules.decides_after_peek());
        self.play(pack, card(upcard), dealer, [card(first), card(second)], action)
    }

    fn play(&self, pack: &mut Pack, upcard: Card, dealer: Count, cards: [Card; 2], action: Action) -> Round {
        let (rules, round) = (&self.game.rules, Round::default());
        if Count::of(cards[0], cards[1]).is_blackjack() {
            return round.and(if dealer.is_blackjack() { 0.0 } else { rules.blackjack_pays }, false);
        }
        if action == Action::Surrender {
            return round
                .and(if dealer.is_blackjack() && rules.surrender == Surrender::Late { -1.0 } else { -0.5 }, false);
        }
        if rules.peek && dealer.is_blackjack() {
            return round.and(-1.0, false);
        }

        let (mut hands, mut count) = ([(0, 0.0); 4], 1);
        if action == Action::Split {
            let pair = cards[0];
            let mut played = 0;
            count = 2;
            while played < count {
                let second = pack.deal();
                if second == pair && count < rules.most_hands(rank(pair)) {
                    count += 1;
                } else {
                    let action = self.game.split_action(rank(upcard), rank(pair), rank(second));
                    hands[played] = self.play_hand(pack, upcard, [pair, second], action);
                    played += 1;
                }
            }
        } else {
            hands[0] = self.play_hand(pack, upcard, cards, action);
        }

        let dealer = dealer::finish(pack, dealer, self.soft_17);
        hands[..count].iter().fold(round, |round, &(total, bet)| {
            let loses = total > 21 || dealer.is_blackjack() || (total < dealer.total && dealer.total <= 21);
            let gain = if loses {
                -bet
            } else if total == dealer.total {
                0.0
            } else {
                bet
            };
            round.and(gain, total > 21)
        })
    }

    /// The hand's final total, and its bet.
    fn play_hand(&self, pack: &mut Pack, upcard: Card, [first, second]: [Card; 2], action: Action) -> (u8, f64) {
        let mut count = Count::of(first, second);
        if action == Action::Double {
            return (count.with(pack.deal()).total, 2.0);
        }
        let mut held = [first; 22];
        held[1] = second;
        let mut draws = action == Action::Hit;
        while draws {
            let next = pack.deal();
            held[usize::from(count.cards)] = next;
            count = count.with(next);
            draws = count.total < 21
                && self.game.analysis.hits(held[..usize::from(count.cards)].iter().copied().map(rank), rank(upcard));
        }
        (count.total, 1.0)
    }
}
