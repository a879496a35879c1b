//! The model `blackjack`: a whole round's house edge, and how its hands end.

use super::cost::std_dev_cost;
use super::{Games, Player, PlayerParameters, by_shoe, without_dust};
use crate::declare::results;
use crate::error::Fault;
use crate::games::blackjack::sim::{self, Pack};
use crate::games::blackjack::{Action, GameSummary, outcomes};
use crate::games::sim::{RatioTally, SpreadTally, Tally};
use crate::models::{Cache, Cost, JobOf, Request, Trials, TypedModel};

results! {
    pub(crate) struct RoundFigures {
        /// The player's mean loss per first bet.
        house_edge: f64 as Gain = "House edge",
        /// The share of hands won. Each split hand counts as one.
        hands_won: f64 as Chance = "Hands won",
        /// The share of hands that tie.
        hands_pushed: f64 as Chance = "Hands pushed",
        /// The share of hands lost, bust or given up.
        hands_lost: f64 as Chance = "Hands lost",
        /// The share of hands in which the player goes over 21.
        hands_bust: f64 as Chance = "Hands bust",
        /// The mean number of hands played in a round.
        hands_per_round: f64 as Mean = "Hands per round",
        /// The standard deviation of a round's net win, per first bet.
        std_dev: Option<f64> as Mean = "Standard deviation".on_request(),
    }
}

pub(crate) struct WholeRound;

impl TypedModel for WholeRound {
    const NAME: &'static str = "blackjack";
    const ABOUT: &'static str = "One round of blackjack off the top of the shoe, with no insurance.";
    const SHARES_WORK: bool = true;

    type Parameters = PlayerParameters;
    type Game = Player;
    type Keys = ();
    type Results = RoundFigures;

    fn game(parameters: PlayerParameters) -> Result<Player, Fault> {
        Player::new(&parameters)
    }

    fn list_rows(_: &Player, mut add: impl FnMut(())) {
        add(());
    }

    fn cost(player: &Player, request: &Request<RoundFigures>) -> Cost {
        let Cost { shared, own } = player.cost();
        Cost { shared, own: if request.wants(RoundFigures::std_dev) { own + std_dev_cost(player) } else { own } }
    }

    fn draws_per_trial(_: &Player, _: &[()]) -> f64 {
        6.0
    }

    fn evaluate(jobs: &mut [JobOf<Self>], request: &Request<RoundFigures>, cache: &mut Cache) {
        let games = Games::of(cache);
        for job in by_shoe(jobs) {
            let game = games.game(&job.game);
            let GameSummary { house_edge, shares, hands_per_round } = game.summary();
            let [hands_won, hands_pushed, hands_lost, hands_bust] = shares;
            let std_dev = request
                .wants(RoundFigures::std_dev)
                .then(|| outcomes::std_dev(&game, &job.progress.of(std_dev_cost(&job.game))));
            job.rows.only().set(RoundFigures {
                house_edge: without_dust(house_edge),
                hands_won,
                hands_pushed,
                hands_lost,
                hands_bust,
                hands_per_round,
                std_dev,
            });
        }
    }

    fn simulate(job: &mut JobOf<Self>, trials: &Trials<RoundFigures>, cache: &mut Cache) {
        let game = Games::of(cache).game(&job.game);
        let mut pack = Pack::new(&job.game.shoe, &[], trials.seed.stream(&[]));
        let (mut losses, mut hands, mut shares) = (Tally::default(), Tally::default(), [RatioTally::default(); 4]);
        let mut spread = trials.wants(RoundFigures::std_dev).then(SpreadTally::default);
        for _ in 0..trials.count {
            let round = sim::round(&game, &mut pack);
            losses.add(-round.gain);
            if let Some(spread) = &mut spread {
                spread.add(round.gain);
            }
            hands.add(round.hands().len() as f64);
            for (share, counted) in shares.iter_mut().zip(round.results()) {
                share.add(counted, round.hands().len() as u8);
            }
        }

        let most_hands = job.game.rules.split_hands as f64;
        let (least, most) = outcomes::net_range(&job.game.rules, &Action::ALL);
        let mut row = job.rows.only();
        row.set_played_mean(RoundFigures::house_edge, losses.estimate(), most - least);
        let share_columns =
            [RoundFigures::hands_won, RoundFigures::hands_pushed, RoundFigures::hands_lost, RoundFigures::hands_bust];
        for (column, share) in share_columns.into_iter().zip(&shares) {
            row.set_played_mean(column, share.estimate(), most_hands);
        }
        row.set_played_mean(RoundFigures::hands_per_round, hands.estimate(), most_hands - 1.0);
        if let (Some(spread), Some(exact)) = (spread, row.result(RoundFigures::std_dev)) {
            let farthest = most.max(-least) + row.result(RoundFigures::house_edge).map_or(most - least, f64::abs);
            row.set_played_mean(RoundFigures::std_dev, spread.estimate(), SpreadTally::span(farthest, exact));
        }
    }
}
