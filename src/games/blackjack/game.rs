//! Applies a table's rules to an [`Analysis`].

use super::cards::two_card_place;
use super::fate::Fate;
use super::split::{COUNTS, depth_for};
use super::{ACE, Action, Analysis, Gains, Hand, RANKS, Rank, Rules, Surrender, two_card_hands};

/// Expected amounts: the gain in first bets, and numbers of hands.
#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    gain: f64,
    won: f64,
    pushed: f64,
    lost: f64,
    bust: f64,
}

impl Tally {
    #[inline]
    fn add(&mut self, weight: f64, other: Self) {
        self.gain += weight * other.gain;
        self.won += weight * other.won;
        self.pushed += weight * other.pushed;
        self.lost += weight * other.lost;
        self.bust += weight * other.bust;
    }

    fn hands(&self) -> f64 {
        self.won + self.pushed + self.lost
    }
}

/// An upcard and the player's two cards.
#[derive(Clone, Copy, Debug)]
pub struct Deal {
    /// Of these three cards, before any peek.
    pub chance: f64,
    /// As the player sees them when deciding.
    pub gains: Gains,
    /// The action that the player takes.
    pub best: Action,
    /// The whole round under `best`, dealer blackjacks included.
    round: Tally,
}

/// A whole game, off the top of the shoe.
#[derive(Clone, Copy, Debug)]
pub struct Summary {
    /// Per first bet.
    pub house_edge: f64,
    /// The shares of the hands played that are won, pushed, lost and bust. Busts are lost too.
    pub shares: [f64; 4],
    /// Each split hand counts as one.
    pub hands_per_round: f64,
}

/// One shoe under one set of rules.
pub struct Game<'a> {
    /// What it was made from.
    pub analysis: &'a Analysis,
    /// Its rules.
    pub rules: Rules,
    /// By upcard and two-card hand.
    deals: Vec<[Option<Deal>; 55]>,
}

impl<'a> Game<'a> {
    /// Needs an analysis that serves these rules.
    pub fn new(analysis: &'a Analysis, rules: Rules) -> Self {
        let mut game = Self { analysis, rules, deals: vec![[None; 55]; RANKS] };
        for upcard in 0..RANKS {
            for (place, (first, second)) in two_card_hands().enumerate() {
                game.deals[upcard][place] = game.without_splitting(upcard, first, second);
            }
            // Split hands follow the choices just made.
            for pair in (0..RANKS).filter(|_| rules.split_hands > 1) {
                let place = two_card_place(pair, pair);
                game.deals[upcard][place] =
                    game.deals[upcard][place].map(|deal| game.with_splitting(deal, upcard, pair));
            }
        }
        game
    }

    /// `None` for a deal that cannot occur.
    #[inline]
    pub fn deal(&self, upcard: Rank, first: Rank, second: Rank) -> Option<&Deal> {
        self.deals[upcard][two_card_place(first, second)].as_ref()
    }

    /// What a split hand does when it is not split again: the best for the same cards unsplit.
    #[inline]
    pub fn split_action(&self, upcard: Rank, pair: Rank, second: Rank) -> Action {
        let may_draw = pair != ACE || self.rules.hit_split_aces;
        self.deal(upcard, pair, second).filter(|_| may_draw).map_or(Action::Stand, |deal| {
            let gains = deal.gains.without(Action::Split).without(Action::Surrender);
            if self.rules.double_after_split { gains } else { gains.without(Action::Double) }.best()
        })
    }

    /// The figures over all deals.
    pub fn summary(&self) -> Summary {
        let (mut total, mut hands_per_round) = (Tally::default(), 1.0);
        for deals in &self.deals {
            let mut under_upcard = Tally::default();
            for deal in deals.iter().flatten() {
                under_upcard.add(deal.chance, deal.round);
                if deal.best == Action::Split {
                    hands_per_round += deal.chance * (deal.round.hands() - 1.0);
                }
            }
            total.add(1.0, under_upcard);
        }
        let shares = [total.won, total.pushed, total.lost, total.bust].map(|hands| hands / total.hands());
        Summary { house_edge: -total.gain, shares, hands_per_round }
    }

    fn without_splitting(&self, upcard: Rank, first: Rank, second: Rank) -> Option<Deal> {
        let (chance, left) = self.analysis.shoe.deal(upcard, first, second)?;
        let chances @ (blackjack, clear) = left.blackjack_chances(upcard);
        let (rules, hand) = (&self.rules, Hand::of([first, second]));
        let mut gains = Gains::default();
        if hand.total() == 21 {
            let round = Tally { gain: rules.blackjack_pays * clear, won: clear, pushed: blackjack, ..Tally::default() };
            gains.0[Action::Stand as usize] =
                Some(if rules.decides_after_peek() { rules.blackjack_pays } else { round.gain });
            return Some(Deal { chance, gains, best: Action::Stand, round });
        }

        let played = |action| self.played(self.analysis.unsplit(upcard, first, second, action), action, blackjack);
        for action in [Action::Stand, Action::Hit, Action::Double] {
            let allowed = action != Action::Double || rules.may_double(&hand);
            gains.0[action as usize] = allowed.then(|| self.as_seen(played(action), chances));
        }
        let surrendered = if rules.surrender == Surrender::Early { -0.5 } else { -0.5 * clear - blackjack };
        gains.0[Action::Surrender as usize] =
            rules.may_surrender(upcard).then_some(if rules.peek { -0.5 } else { surrendered });
        let best = gains.best();
        let round = match best {
            Action::Surrender => Tally { gain: surrendered, lost: 1.0, ..Tally::default() },
            action => self.whole_round(played(action), blackjack),
        };
        Some(Deal { chance, gains, best, round })
    }

    fn with_splitting(&self, mut deal: Deal, upcard: Rank, pair: Rank) -> Deal {
        let shoe = self.analysis.shoe.less(&Hand::of([pair, pair]));
        let most_hands = self.rules.most_hands(pair);
        let counts = &COUNTS[most_hands];
        let actions: [Action; RANKS] = std::array::from_fn(|second| self.split_action(upcard, pair, second));

        let (mut played, mut chance_of_further) = (Tally::default(), 1.0);
        for further in 0..depth_for(most_hands) {
            let Some(left) = shoe.without(pair, further as u16) else { break };
            let Some(unseen) = left.without(upcard, 1) else { break };
            for (second, &action) in actions.iter().enumerate() {
                let Some(after) = left.without(second, 1) else { continue };
                let hands = if second == pair { counts.paired[further] } else { counts.unpaired[further] };
                let hand = self.played(
                    self.analysis.split(upcard, pair, further, second, action),
                    action,
                    after.blackjack_chances(upcard).0,
                );
                played.add(hands * chance_of_further * unseen.chance(second), hand);
            }
            chance_of_further *= unseen.chance(pair);
        }

        let chances = shoe.blackjack_chances(upcard);
        deal.gains.0[Action::Split as usize] = Some(self.as_seen(played, chances));
        if deal.gains.best() == Action::Split {
            (deal.best, deal.round) = (Action::Split, self.whole_round(played, chances.0));
        }
        deal
    }

    /// One hand's play. Under a peek there is none when the dealer has a blackjack.
    #[inline]
    fn played(&self, fate: Fate<f64>, action: Action, blackjack: f64) -> Tally {
        let bet = if action == Action::Double { 2.0 } else { 1.0 };
        let (beaten, bust) = if self.rules.peek { (0.0, fate.bust) } else { (blackjack, fate.bust_anyway) };
        Tally { gain: bet * (fate.gain() - beaten), won: fate.won, pushed: fate.pushed, lost: fate.lost + beaten, bust }
    }

    /// Adds the rounds that the peek ends, with one hand and one bet lost.
    #[inline]
    fn whole_round(&self, played: Tally, blackjack: f64) -> Tally {
        if self.rules.peek {
            Tally { gain: played.gain - blackjack, lost: played.lost + blackjack, ..played }
        } else {
            played
        }
    }

    #[inline]
    fn as_seen(&self, played: Tally, (blackjack, clear): (f64, f64)) -> f64 {
        if self.rules.decides_after_peek() && clear > 0.0 {
            played.gain / clear
        } else {
            self.whole_round(played, blackjack).gain
        }
    }
}
