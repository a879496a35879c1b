//! How a player's hand ends.
//!
//! Chances are carried jointly with "the dealer has no blackjack". They stay linear that way, and
//! serve with a peek and without: a blackjack costs hitting and standing the same.

use super::cards::RANKS;

/// One figure for each upcard.
pub(super) type PerUpcard = [f64; RANKS];

/// Adds `more` to `totals`, upcard by upcard.
#[inline(always)]
pub(super) fn add_each(totals: &mut PerUpcard, more: &PerUpcard) {
    for upcard in 0..RANKS {
        totals[upcard] += more[upcard];
    }
}

/// The chances that a hand ends in each way. In all but the last, the dealer has no blackjack.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Fate<Chance = f64> {
    pub(super) won: Chance,
    pub(super) pushed: Chance,
    /// It stood, and the dealer's total is higher.
    pub(super) beaten: Chance,
    pub(super) bust: Chance,
    /// It busts, and the dealer has a blackjack. Only a table with no peek plays these hands.
    pub(super) bust_under_blackjack: Chance,
}

impl<Chance> Fate<Chance> {
    #[inline(always)]
    pub(super) fn map<Other>(&self, change: impl Fn(&Chance) -> Other) -> Fate<Other> {
        Fate {
            won: change(&self.won),
            pushed: change(&self.pushed),
            beaten: change(&self.beaten),
            bust: change(&self.bust),
            bust_under_blackjack: change(&self.bust_under_blackjack),
        }
    }

    /// Changes each chance by the same one of `other`.
    #[inline(always)]
    pub(super) fn combine(&mut self, other: &Self, change: impl Fn(&mut Chance, &Chance)) {
        change(&mut self.won, &other.won);
        change(&mut self.pushed, &other.pushed);
        change(&mut self.beaten, &other.beaten);
        change(&mut self.bust, &other.bust);
        change(&mut self.bust_under_blackjack, &other.bust_under_blackjack);
    }
}

impl Fate<PerUpcard> {
    /// Per bet, from the rounds with no dealer blackjack.
    #[inline(always)]
    pub(super) fn gain(&self) -> PerUpcard {
        std::array::from_fn(|upcard| self.won[upcard] - (self.beaten[upcard] + self.bust[upcard]))
    }
}

/// What comes of a first action, over all the hands that it makes.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Play {
    /// The expected numbers of hands that end in each way.
    pub(super) hands: Fate,
    /// In first bets, from the rounds with no dealer blackjack.
    pub(super) gain: f64,
    /// The expected number of hands that meet a dealer blackjack, if there is no peek.
    pub(super) hands_under_blackjack: f64,
    /// The expected number of first bets staked on those hands.
    pub(super) bets_under_blackjack: f64,
}

impl Play {
    /// The play of one hand, where a dealer blackjack has the chance `blackjack`.
    #[inline]
    pub(super) fn of_one_hand(fate: Fate, bet: f64, blackjack: f64) -> Self {
        Self {
            hands: fate,
            gain: bet * (fate.won - (fate.beaten + fate.bust)),
            hands_under_blackjack: blackjack,
            bets_under_blackjack: bet * blackjack,
        }
    }

    /// The same play, given something of this chance that it was carried jointly with.
    pub(super) fn given(&self, chance: f64) -> Self {
        Self {
            hands: self.hands.map(|joint| joint / chance),
            gain: self.gain / chance,
            hands_under_blackjack: self.hands_under_blackjack / chance,
            bets_under_blackjack: self.bets_under_blackjack / chance,
        }
    }
}
