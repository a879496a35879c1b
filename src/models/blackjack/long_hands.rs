//! The model `blackjack-long-hands`: hitting and standing with three cards or more.

use super::actions::without_dust;
use super::games::{Games, by_shoe};
use super::hand_names::HandName;
use super::held::Held;
use super::parameters::PlayerParameters;
use super::player::Player;
use crate::declare::{keys, results};
use crate::error::Fault;
use crate::games::blackjack::sim::{self, Pack};
use crate::games::blackjack::{Action, CardRow, LongHand, RANKS, Rank};
use crate::games::sim::Tally;
use crate::models::cache::Cache;
use crate::models::request::{Cost, Request, Trials};
use crate::models::shoe::Card;
use crate::models::typed::{JobOf, TypedModel};

keys! {
    pub(crate) struct LongHandKeys {
        /// The dealer's face-up card.
        upcard: Card = "Dealer's upcard".phrased("upcard {}"),
        /// How many cards the player holds.
        cards: usize = "Cards in the hand".within(3, 21).phrased("{} cards"),
        /// The player's cards, highest first.
        held: Held = "Cards held".phrased("holding {}"),
    }
}

results! {
    pub(crate) struct LongHandFigures {
        /// The hand's total, hard or soft.
        hand: HandName = "Player's hand",
        /// The expected gain of standing.
        gain_stand: Option<f64> as Gain = "Gain by standing",
        /// The expected gain of hitting, and playing on by the strategy; empty on 21 and for a Charlie.
        gain_hit: Option<f64> as Gain = "Gain by hitting",
        /// The action with the greater gain.
        best: Action = "Best action",
        /// The action that the strategy takes.
        played: Action = "Action played",
    }
}

pub(crate) struct DrawnHands;

impl TypedModel for DrawnHands {
    const NAME: &'static str = "blackjack-long-hands";
    const ABOUT: &'static str = "What standing and hitting gain with each unsplit hand of three cards or more, \
        whether or not play reaches it. Gains are after any peek.";
    const SHARES_WORK: bool = true;

    type Parameters = PlayerParameters;
    type Game = Player;
    type Keys = LongHandKeys;
    type Results = LongHandFigures;

    fn most_rows(_: &PlayerParameters, _: &Request<LongHandFigures>) -> Result<u64, Fault> {
        Ok((RANKS * Held::by_size().len()) as u64)
    }

    fn game(parameters: PlayerParameters) -> Result<Player, Fault> {
        Player::new(&parameters)
    }

    fn list_rows(player: &Player, mut add: impl FnMut(LongHandKeys)) {
        let Player { shoe, rules, .. } = player;
        let is_short_enough = |held: &&Held| rules.charlie.is_none_or(|cards| held.hand().size <= cards);
        for upcard in 0..RANKS {
            for &held in Held::by_size().iter().take_while(is_short_enough) {
                let hand = held.hand();
                if shoe.holds(hand) && shoe.less(hand).can_show(upcard, rules.peek) {
                    add(LongHandKeys { upcard: Card(upcard), cards: hand.size.into(), held });
                }
            }
        }
    }

    fn cost(player: &Player, _: &Request<LongHandFigures>) -> Cost {
        player.cost_of_long_hands()
    }

    fn draws_per_trial(player: &Player, rows: &[LongHandKeys]) -> f64 {
        let dealer_draws = |row: &LongHandKeys| player.dealer_draws(row.upcard.0, row.held.hand(), player.rules.peek);
        // The dealer plays once against a stand, and once after the player's card.
        rows.iter().map(|row| 2.0 * dealer_draws(row) + 1.0).sum()
    }

    fn evaluate(jobs: &mut [JobOf<Self>], _: &Request<LongHandFigures>, cache: &mut Cache) {
        let games = Games::of(cache);
        for job in by_shoe(jobs) {
            let long_hands = games.long_hands(&job.game);
            for mut row in job.rows.each() {
                let hand = row.keys.held.hand();
                let LongHand { gains, played } = long_hands.hand(hand, row.keys.upcard.0);
                row.set(LongHandFigures {
                    hand: HandName::of(CardRow::of_total(hand)),
                    gain_stand: gains.of(Action::Stand).map(without_dust),
                    gain_hit: gains.of(Action::Hit).map(without_dust),
                    best: gains.best(),
                    played,
                });
            }
        }
    }

    fn simulate(job: &mut JobOf<Self>, trials: &Trials<LongHandFigures>, cache: &mut Cache) {
        let game = Games::of(cache).game(&job.game);
        let columns = [(Action::Stand, LongHandFigures::gain_stand), (Action::Hit, LongHandFigures::gain_hit)];
        for mut row in job.rows.each() {
            let (Card(upcard), hand) = (row.keys.upcard, *row.keys.held.hand());
            let on_table: Vec<Rank> = [upcard].into_iter().chain(hand.cards()).collect();
            for (action, column) in columns {
                if !trials.wants(column) || row.result(column).is_none() {
                    continue;
                }
                let stream = trials.seed.stream(&[&on_table[..], &[column.stream()]].concat());
                let (mut pack, mut gains) = (Pack::new(&job.game.shoe, &on_table, stream), Tally::default());
                for _ in 0..trials.count {
                    gains.add(sim::gain_from_long_hand(&game, &mut pack, upcard, hand, action));
                }
                row.set_played_mean(column, gains.estimate(), 2.0);
            }
        }
    }
}
