//! What a round's outcomes and a session cost, in nanoseconds fitted to timings. Nothing is solved.

use std::collections::BTreeSet;

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::ToPrimitive;

use super::{NamedStrategy, Player, Strategy};
use crate::games::blackjack::outcomes::Session;
use crate::games::blackjack::{ACE, CardRow, FreeSplit, RANKS, Rank, Rules, Shoe, points};

/// The cost of twos that are split to four hands in a large shoe, by upcard. Hands draw further
/// against a seven or more, and the dealer draws further from a small card or an ace.
const FOUR_HANDS_OF_TWOS: [f64; RANKS] = [2.5e9, 1.3e9, 0.55e9, 0.4e9, 0.3e9, 3.2e9, 2.6e9, 2.1e9, 1.7e9, 10e9];

/// Each further point in the pair card leaves this share of the cost.
const SHARE_FOR_EACH_POINT: f64 = 0.6;

/// The cost of the unsplit hands in a large shoe.
const UNSPLIT_HANDS: f64 = 1e7;

pub(super) fn outcomes_cost(player: &Player) -> f64 {
    round_cost(player, |hands, share_of_hands| match hands {
        2 => 0.005 * share_of_hands,
        3 => 0.08 * share_of_hands * share_of_hands,
        _ => share_of_hands * share_of_hands * share_of_hands * share_of_hands,
    })
}

pub(super) fn std_dev_cost(player: &Player) -> f64 {
    round_cost(player, |hands, share_of_hands| 0.005 * (hands - 1) as f64 * share_of_hands)
}

/// `of_four_hands` gives a split's cost as a share of that of four hands in a large shoe. It is told
/// the most hands of the split, and what share of all hands the shoe can deal.
fn round_cost(player: &Player, of_four_hands: impl Fn(usize, f64) -> f64) -> f64 {
    let Player { shoe, rules, .. } = player;
    if shoe.is_infinite() {
        // No term has to remember its cards.
        return 2.0 * UNSPLIT_HANDS;
    }
    let share_of_hands = f64::from(shoe.live_hands()) / f64::from(Shoe::decks(8).live_hands());
    let mut splits = 0.0;
    for pair in (0..RANKS).filter(|&pair| pair != ACE || rules.hit_split_aces) {
        let hands = rules.most_hands(pair).min(shoe.counts[pair].into());
        if hands > 1 {
            let upcards = (0..RANKS).filter(|&upcard| shoe.counts[upcard] > 0 && is_likely_split(player, pair, upcard));
            let for_twos: f64 = upcards.map(|upcard| FOUR_HANDS_OF_TWOS[upcard]).sum();
            let of_twos: f64 = (2..points(pair)).map(|_| SHARE_FOR_EACH_POINT).product();
            splits += for_twos * of_twos * of_four_hands(hands, share_of_hands);
        }
    }
    // Each of these gives a hand more ways to end, or more amounts to win.
    let dearer =
        [(rules.bonuses.is_some(), 4.0), (rules.redoubles > 0, 2.0), (rules.free_split != FreeSplit::None, 1.5)];
    let times: f64 = dearer.into_iter().filter_map(|(is_so, times)| is_so.then_some(times)).product();
    UNSPLIT_HANDS * share_of_hands + times * splits
}

/// Good play is not known until the game is solved, so the usual splits stand in for it.
fn is_likely_split(player: &Player, pair: Rank, upcard: Rank) -> bool {
    match &player.strategy {
        Strategy::Named(NamedStrategy::MimicDealer) => false,
        Strategy::FromFile(card) => card.code(CardRow::Pair(pair), upcard).is_some_and(|code| code.splits()),
        Strategy::Named(_) if player.rules.free_split != FreeSplit::None => !matches!(points(pair), 5 | 10),
        Strategy::Named(NamedStrategy::Perfect | NamedStrategy::Basic) => {
            let weakest = if player.rules.double_after_split { 2 } else { 4 };
            match points(pair) {
                1 | 8 => true,
                2 | 3 => (weakest..=7).contains(&points(upcard)),
                6 | 7 | 9 => (2..=7).contains(&points(upcard)),
                _ => false,
            }
        }
    }
}

/// A net's chance is negligible beyond about so many standard deviations, either way.
const DEVIATIONS_KEPT: f64 = 9.3;

/// What the work of a session depends on, of the amounts that a round can win.
pub(super) struct RoundShape {
    /// From the least to the most.
    span: f64,
    std_dev: f64,
    /// Every amount is a whole number of these parts of a bet.
    parts_per_bet: f64,
    /// How many different odds the rules pay that are no whole number of half bets.
    awkward_odds: i32,
    /// 2 if some amount is an odd number of half bets, and else 1.
    halves: f64,
}

impl RoundShape {
    /// `nets` are those that can happen, rising.
    pub(super) fn new(rules: &Rules, nets: &[BigRational]) -> Self {
        let (blackjack_pays, two) = (rules.blackjack_pays.to_f64(), BigInt::from(2));
        let bonuses = rules.bonuses.iter().flat_map(|bonuses| bonuses.lines().iter().map(|bonus| &bonus.pays));
        let odds = BTreeSet::from_iter(bonuses.chain([&rules.blackjack_pays]).map(|pays| pays.to_ratio().fract()));
        let parts_per_bet = nets.iter().fold(BigInt::from(1), |parts, net| parts.lcm(net.denom()));
        Self {
            span: nets.first().zip(nets.last()).and_then(|(least, most)| (most - least).to_f64()).unwrap_or(0.0),
            // One round in 21 is a blackjack.
            std_dev: (1.22 + blackjack_pays * blackjack_pays / 21.0).sqrt(),
            parts_per_bet: parts_per_bet.to_f64().unwrap_or(f64::MAX),
            awkward_odds: odds.iter().filter(|fraction| *fraction.denom() > two).count() as i32,
            halves: if nets.iter().any(|net| *net.denom() == two) { 2.0 } else { 1.0 },
        }
    }

    /// About how many amounts the net can reach with a chance that is not negligible.
    pub(super) fn amounts_reached(&self, rounds: u32) -> f64 {
        let rounds = f64::from(rounds);
        let likely_bets = (2.5 * self.span).max(40.0) + 2.0 * DEVIATIONS_KEPT * self.std_dev * rounds.sqrt();
        // The fractions of a bet that are left over: one for each number of wins at each awkward odds, until they repeat.
        let numbers_of_wins = (1.0 + rounds).min(10.0 + 4.0 * rounds.sqrt());
        let fractions = (0..self.awkward_odds).fold(self.halves, |fractions, _| fractions * numbers_of_wins);
        (1.0 + rounds * self.span).min(likely_bets) * self.parts_per_bet.min(fractions)
    }

    /// The cost of a session once its round's outcomes are known.
    pub(super) fn session_cost(&self, session: &Session) -> f64 {
        let (rounds, amounts) = (f64::from(session.rounds), self.amounts_reached(session.rounds));
        let before_ruin_is_near = session.bankroll.as_ref().map_or(rounds, |bets| {
            let root = bets.to_f64() / (DEVIATIONS_KEPT * self.std_dev);
            rounds.min(root * root)
        });
        let near_ruin = 1.0 - before_ruin_is_near / rounds;
        let in_leaps = amounts * amounts * (0.3 + 0.6 * near_ruin);
        let round_by_round = 5.0 * rounds * amounts * (1.0 + near_ruin);
        20_000.0 + in_leaps.min(round_by_round) + 1500.0 * rounds * near_ruin
    }
}
