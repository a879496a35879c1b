//! A session of blackjack: round after round, each from the whole pack.

use std::cmp::Ordering;

use num_rational::BigRational;

use super::blackjack::round;
use super::cards::Pack;
use crate::games::blackjack::Game;
use crate::games::outcomes::Session;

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
