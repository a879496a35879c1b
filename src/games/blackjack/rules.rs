//! The one statement of the game: what a hand may do, what is then staked on it, and what it wins.
//!
//! Every engine and the simulator take the game from [`Rules::moves`], [`Rules::after`] and [`Rules::settle`], and
//! hold no rule of their own. For example, in Free Bet a hard 10 has the moves stand, hit and double. After the double
//! its stake is one bet of the player's and one of the house's. That is settled for +2 if it beats the dealer, for 0
//! against a dealer's 22, and for −1 if it is beaten.

use std::sync::Arc;

use num_rational::BigRational;

use super::bonuses::{BonusLine, Bonuses};
use super::cards::{ACE, Count, Hand, Rank, TEN};
use crate::value::Number;

/// What the dealer does with a soft 17.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Soft17 {
    Stand,
    Hit,
}

impl Soft17 {
    #[inline(always)]
    pub fn dealer_draws(self, count: Count) -> bool {
        count.total < 17 || (count.total == 17 && count.is_soft && self == Self::Hit)
    }
}

/// The hands to which a rule on doubling applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DoubleOn {
    Any,
    /// The hard totals from the first to the second.
    Hard(u8, u8),
    None,
}

impl DoubleOn {
    #[inline(always)]
    fn includes(self, count: Count) -> bool {
        match self {
            Self::Any => true,
            Self::Hard(least, most) => !count.is_soft && (least..=most).contains(&count.total),
            Self::None => false,
        }
    }
}

/// The pairs that are split with the house's money.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FreeSplit {
    None,
    NotTens,
    Any,
}

/// What a dealer's total of 22 does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dealer22 {
    Busts,
    /// It pushes the hands that still wait for the dealer.
    Pushes,
}

/// When half the bet may be given up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Surrender {
    None,
    /// A dealer blackjack still takes the whole bet.
    Late,
    /// Before a dealer blackjack is known.
    Early,
}

/// The rules of a table, other than its shoe and soft 17. Each is the parameter of that name, and is described there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rules {
    pub peek: bool,
    pub blackjack_pays: Number,
    pub double_on: DoubleOn,
    pub double_cards: u8,
    pub double_after_split: bool,
    pub redoubles: u8,
    pub rescue: bool,
    pub free_double: DoubleOn,
    pub free_split: FreeSplit,
    pub split_hands: usize,
    pub resplit_aces: bool,
    pub hit_split_aces: bool,
    pub surrender: Surrender,
    pub surrender_to_ace: bool,
    pub charlie: Option<u8>,
    pub dealer_22: Dealer22,
    pub ties_lose_to: Option<u8>,
    pub blackjack_always_wins: bool,
    pub twenty_one_always_wins: bool,
    pub doubles_refunded: bool,
    pub bonuses: Option<Arc<Bonuses>>,
}

impl Default for Rules {
    /// The usual American game.
    fn default() -> Self {
        Self {
            peek: true,
            blackjack_pays: Number::fraction(3, 2),
            double_on: DoubleOn::Any,
            double_cards: 2,
            double_after_split: true,
            redoubles: 0,
            rescue: false,
            free_double: DoubleOn::None,
            free_split: FreeSplit::None,
            split_hands: 4,
            resplit_aces: false,
            hit_split_aces: false,
            surrender: Surrender::None,
            surrender_to_ace: true,
            charlie: None,
            dealer_22: Dealer22::Busts,
            ties_lose_to: None,
            blackjack_always_wins: false,
            twenty_one_always_wins: false,
            doubles_refunded: false,
            bonuses: None,
        }
    }
}

/// What a player can do. Of equally good actions, the earliest here is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    Stand,
    Hit,
    Double,
    Split,
    /// Give up half of the player's own stake. After a double, the trade calls this a rescue.
    Surrender,
}

impl Action {
    pub const ALL: [Self; 5] = [Self::Stand, Self::Hit, Self::Double, Self::Split, Self::Surrender];
}

/// The actions that are open to a hand. Standing always is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moves(u8);

impl Moves {
    /// Those of a hand that has no choice.
    pub const STAND: Self = Self(1 << Action::Stand as u8);

    #[inline(always)]
    pub fn allow(self, action: Action) -> bool {
        self.0 >> action as u8 & 1 == 1
    }

    /// These moves, with an action opened or closed.
    #[inline(always)]
    pub fn with(self, action: Action, is_open: bool) -> Self {
        Self(self.0 & !(1 << action as u8) | u8::from(is_open) << action as u8)
    }
}

/// How a hand came about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Origin {
    Dealt,
    /// From a split pair other than aces.
    Split,
    SplitAce,
}

/// The money on one hand, and how it got there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Stake {
    pub origin: Origin,
    /// Whether its first bet is the house's, from a free split.
    pub split_free: bool,
    pub doubles: u8,
    /// Whether its first double was the house's.
    pub doubled_free: bool,
    /// Whether it was surrendered or rescued.
    pub is_given_up: bool,
}

impl Stake {
    /// The player's first bet.
    pub const DEALT: Self =
        Self { origin: Origin::Dealt, split_free: false, doubles: 0, doubled_free: false, is_given_up: false };

    /// Every [`Self::index`] is below this.
    pub(super) const COUNT: usize = 48;

    /// The bets that a win is paid on.
    #[inline(always)]
    pub fn whole(self) -> u8 {
        1 << self.doubles
    }

    /// Those of them that are the player's, and so can be lost.
    #[inline(always)]
    pub fn own(self) -> u8 {
        self.whole() - u8::from(self.split_free) - u8::from(self.doubled_free)
    }

    /// Numbers the stakes that are still in play.
    #[inline(always)]
    pub(super) fn index(self) -> usize {
        let free = 2 * usize::from(self.split_free) + usize::from(self.doubled_free);
        16 * self.origin as usize + 4 * free + usize::from(self.doubles)
    }
}

/// How a finished hand stands against the dealer's: all that settling sees of the dealer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Showdown {
    /// The dealer has a lower total, or 23 or more.
    Ahead,
    Tied,
    /// The dealer has a higher total, up to 21.
    Behind,
    Against22,
    AgainstBlackjack,
}

impl Showdown {
    pub const ALL: [Self; 5] = [Self::Ahead, Self::Tied, Self::Behind, Self::Against22, Self::AgainstBlackjack];

    /// Whether a hand that is settled like this waits for the dealer to draw.
    #[inline(always)]
    pub fn matters<T: PartialEq>(settle: impl Fn(Self) -> T) -> bool {
        let ahead = settle(Self::Ahead);
        settle(Self::Behind) != ahead || settle(Self::Tied) != ahead || settle(Self::Against22) != ahead
    }
}

/// How a hand counts among the hands played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum HandResult {
    Won,
    Pushed,
    /// It is beaten or given up, even if only the house's money was on it.
    Lost,
    Bust,
}

/// The odds at which a hand is settled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Odds {
    Even,
    Blackjack,
    Bonus(BonusLine),
}

/// What a hand wins: so many half bets, at some odds. [`Rules::net`] makes a number of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Settled {
    pub result: HandResult,
    /// Negative for a loss.
    pub half_bets: i8,
    /// What each of them is multiplied by.
    pub odds: Odds,
}

impl Settled {
    pub const PUSH: Self = Self { result: HandResult::Pushed, half_bets: 0, odds: Odds::Even };
}

impl Rules {
    /// What a hand may do, apart from the first move's split and surrender.
    #[inline(always)]
    pub fn moves(&self, count: Count, stake: Stake) -> Moves {
        let gets_one_card = stake.origin == Origin::SplitAce && !self.hit_split_aces;
        if count.total >= 21 || self.is_charlie(count) || gets_one_card {
            return Moves::STAND;
        }
        if stake.doubles > 0 {
            let may_redouble = stake.doubles <= self.redoubles;
            return Moves::STAND.with(Action::Double, may_redouble).with(Action::Surrender, self.rescue);
        }
        let may_pay_to_double = count.cards <= self.double_cards && self.double_on.includes(count);
        let may_double = (may_pay_to_double || self.doubles_free(count, stake))
            && (stake.origin == Origin::Dealt || self.double_after_split);
        Moves::STAND.with(Action::Hit, true).with(Action::Double, may_double)
    }

    /// What the two cards of the deal may do.
    #[inline(always)]
    pub fn first_moves(&self, hand: &Hand, upcard: Rank) -> Moves {
        self.moves(hand.count(), Stake::DEALT)
            .with(Action::Split, self.split_hands > 1 && hand.pair().is_some())
            .with(Action::Surrender, self.offers_surrender(upcard) && !hand.is_blackjack())
    }

    /// Whether two cards other than a blackjack may be surrendered against this upcard.
    #[inline(always)]
    pub fn offers_surrender(&self, upcard: Rank) -> bool {
        self.surrender != Surrender::None && (upcard != ACE || self.surrender_to_ace)
    }

    /// The stake once a hand has made a move other than a split.
    #[inline(always)]
    pub fn after(&self, count: Count, stake: Stake, action: Action) -> Stake {
        match action {
            Action::Double => Stake {
                doubles: stake.doubles + 1,
                doubled_free: stake.doubled_free || self.doubles_free(count, stake),
                ..stake
            },
            Action::Surrender => Stake { is_given_up: true, ..stake },
            Action::Stand | Action::Hit | Action::Split => stake,
        }
    }

    /// The stake on the first hand of a split pair, and on each of the others.
    pub fn split_stakes(&self, pair: Rank) -> [Stake; 2] {
        let first = Stake { origin: if pair == ACE { Origin::SplitAce } else { Origin::Split }, ..Stake::DEALT };
        let split_free = self.free_split == FreeSplit::Any || (self.free_split == FreeSplit::NotTens && pair != TEN);
        [first, Stake { split_free, ..first }]
    }

    /// The most hands that a pair of this rank may become. It is split again whenever there is room.
    pub fn most_hands(&self, pair: Rank) -> usize {
        if pair == ACE && !self.resplit_aces { self.split_hands.min(2) } else { self.split_hands }
    }

    /// What a finished hand wins, given the line of the bonuses that it meets, if any.
    #[inline(always)]
    pub fn settle(&self, count: Count, stake: Stake, bonus: Option<BonusLine>, showdown: Showdown) -> Settled {
        let is_blackjack = count.is_blackjack() && stake.origin == Origin::Dealt;
        let dealer_blackjack = showdown == Showdown::AgainstBlackjack;
        let loss_of =
            |half_bets: u8| Settled { result: HandResult::Lost, half_bets: -(half_bets as i8), ..Settled::PUSH };
        let loss = loss_of(2 * stake.own());
        let win_at = |odds| Settled { result: HandResult::Won, half_bets: 2 * stake.whole() as i8, odds };
        let (win, bonus_always_wins) = match bonus.zip(self.bonuses.as_ref()) {
            Some((line, bonuses)) => {
                let bonus = bonuses.line(line);
                (if bonus.pays == Number::whole(0) { Settled::PUSH } else { win_at(Odds::Bonus(line)) }, bonus.always)
            }
            None => (win_at(if is_blackjack { Odds::Blackjack } else { Odds::Even }), false),
        };

        if count.total > 21 {
            Settled { result: HandResult::Bust, ..loss }
        } else if stake.is_given_up {
            let is_too_late = dealer_blackjack && stake.doubles == 0 && self.surrender == Surrender::Late;
            if is_too_late { loss } else { loss_of(stake.own()) }
        } else if bonus_always_wins {
            win
        } else if is_blackjack {
            if dealer_blackjack && !self.blackjack_always_wins { Settled::PUSH } else { win }
        } else if count.total == 21 && self.twenty_one_always_wins {
            win
        } else {
            match showdown {
                Showdown::AgainstBlackjack if self.doubles_refunded => loss_of(2 * u8::from(!stake.split_free)),
                Showdown::AgainstBlackjack => loss,
                _ if self.is_charlie(count) => win,
                Showdown::Against22 if self.dealer_22 == Dealer22::Pushes => Settled::PUSH,
                Showdown::Against22 | Showdown::Ahead => win,
                Showdown::Tied if self.ties_lose_to.is_none_or(|most| count.total > most) => Settled::PUSH,
                Showdown::Tied | Showdown::Behind => loss,
            }
        }
    }

    /// The same at each [`Showdown`].
    #[inline(always)]
    pub fn settle_each(&self, count: Count, stake: Stake, bonus: Option<BonusLine>) -> [Settled; 5] {
        Showdown::ALL.map(|showdown| self.settle(count, stake, bonus, showdown))
    }

    /// Whether a finished hand waits for the dealer to draw.
    #[inline(always)]
    pub fn waits(&self, count: Count, stake: Stake, bonus: Option<BonusLine>) -> bool {
        Showdown::matters(
            #[inline(always)]
            |showdown| self.settle(count, stake, bonus, showdown),
        )
    }

    /// What a settled hand wins, in first bets.
    #[inline(always)]
    pub fn net(&self, settled: Settled) -> f64 {
        0.5 * f64::from(settled.half_bets) * self.pays(settled.odds).map_or(1.0, Number::to_f64)
    }

    /// The same as a fraction.
    pub fn exact_net(&self, settled: Settled) -> BigRational {
        let bets = BigRational::new(settled.half_bets.into(), 2.into());
        self.pays(settled.odds).map_or(bets.clone(), |pays| bets * pays.to_ratio())
    }

    /// What comes of the player's first action when the peek finds a blackjack. Only an early surrender is made before
    /// the peek, so any other hand is settled as it stands.
    #[inline(always)]
    pub fn stopped_by_peek(&self, action: Action) -> Action {
        if action == Action::Surrender && self.surrender == Surrender::Early { action } else { Action::Stand }
    }

    /// Whether the player decides knowing that the dealer has no blackjack.
    #[inline(always)]
    pub fn decides_after_peek(&self) -> bool {
        self.peek && self.surrender != Surrender::Early
    }

    /// These rules, but with one fixed choice for each that bears only on two-card hands or on when the dealer looks.
    /// Games that agree on the rest share the work on longer hands, so a new rule is right without a line here.
    pub(super) fn for_longer_hands(&self) -> Self {
        let Self { peek, blackjack_pays, split_hands, resplit_aces, surrender, surrender_to_ace, .. } = Self::default();
        let mut rules =
            Self { peek, blackjack_pays, split_hands, resplit_aces, surrender, surrender_to_ace, ..self.clone() };
        rules.hit_split_aces = true;
        if rules.double_cards == 2 {
            (rules.double_on, rules.double_after_split) = (DoubleOn::Any, true);
        }
        rules
    }

    #[inline(always)]
    fn is_charlie(&self, count: Count) -> bool {
        self.charlie.is_some_and(|cards| count.cards >= cards)
    }

    #[inline(always)]
    fn doubles_free(&self, count: Count, stake: Stake) -> bool {
        stake.doubles == 0 && count.cards == 2 && self.free_double.includes(count)
    }

    fn pays(&self, odds: Odds) -> Option<&Number> {
        match odds {
            Odds::Even => None,
            Odds::Blackjack => Some(&self.blackjack_pays),
            Odds::Bonus(line) => self.bonuses.as_ref().map(|bonuses| &bonuses.line(line).pays),
        }
    }
}
