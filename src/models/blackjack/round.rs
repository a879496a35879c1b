//! The model `blackjack`: a whole round's house edge, and how its hands end.

use super::cost::std_dev_cost;
use super::{Player, PlayerParameters, by_shoe, without_dust};
use crate::declare::results;
use crate::error::Fault;
use crate::games::blackjack::sim::{self, Pack};
use crate::games::blackjack::{Action, GameSummary, outcomes};
use crate::games::sim::{Estimate, Tally};
use crate::models::{Cache, Cost, Job, Request, Trials, TypedModel};

results! {
    pub(crate) struct WholeRound {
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

impl TypedModel for WholeRound {
    const NAME: &'static str = "blackjack";
    const ABOUT: &'static str = "One round of blackjack off the top of the shoe, with no insurance.";
    const SHARES_WORK: bool = true;

    type Parameters = PlayerParameters;
    type Game = Player;
    type Keys = ();

    fn game(parameters: PlayerParameters) -> Result<Player, Fault> {
        Player::new(&parameters)
    }

    fn cost(player: &Player, request: &Request) -> Cost {
        let Cost { shared, own } = player.cost();
        Cost { shared, own: if request.wants(Self::std_dev) { own + std_dev_cost(player) } else { own } }
    }

    fn draws_per_trial(_: &Player, _: &[()]) -> f64 {
        6.0
    }

    fn evaluate(jobs: &mut [Job<Self>], request: &Request, cache: &mut Cache) {
        for job in by_shoe(jobs) {
            let game = job.game.game(cache);
            let GameSummary { house_edge, shares, hands_per_round } = game.summary();
            let [hands_won, hands_pushed, hands_lost, hands_bust] = shares;
            let std_dev = request
                .wants(Self::std_dev)
                .then(|| outcomes::std_dev(&game, &job.progress.of(std_dev_cost(&job.game))));
            job.rows.only().set(Self {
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

    fn simulate(job: &mut Job<Self>, trials: &Trials, cache: &mut Cache) {
        let game = job.game.game(cache);
        let mut pack = Pack::new(&job.game.shoe, &[], trials.seed.stream(&[]));
        // Rounds are counted by how many of their hands had each result: those are the index's digits in base 5.
        const PLACES: [usize; 4] = [1, 5, 25, 125];
        let (mut losses, mut rounds) = (Tally::default(), [0_u64; 625]);
        for _ in 0..trials.count {
            let round = sim::round(&game, &mut pack);
            losses.add(-round.gain);
            rounds[round.hands().iter().map(|hand| PLACES[hand.result as usize]).sum::<usize>()] += 1;
        }
        let kinds = (0..).zip(rounds).filter(|(_, rounds)| *rounds > 0).map(|(index, rounds)| {
            let [won, pushed, lost, bust] = PLACES.map(|place| (index / place % 5) as f64);
            ([won, pushed, lost + bust, bust], won + pushed + lost + bust, rounds as f64)
        });

        let most_hands = job.game.rules.split_hands as f64;
        let (least, most) = outcomes::net_range(&job.game.rules, &Action::ALL);
        let mut row = job.rows.only();
        row.set_played_mean(Self::house_edge, losses.estimate(), most - least);
        for (result, column) in
            [Self::hands_won, Self::hands_pushed, Self::hands_lost, Self::hands_bust].iter().enumerate()
        {
            let share = Estimate::of_ratio(kinds.clone().map(|(results, all, rounds)| [results[result], all, rounds]));
            row.set_played_mean(*column, share, most_hands);
        }
        let hands = Estimate::of_ratio(kinds.map(|(_, all, rounds)| [all, 1.0, rounds]));
        row.set_played_mean(Self::hands_per_round, hands, most_hands - 1.0);
        if let Some(exact) = row.result(Self::std_dev) {
            let farthest = most.max(-least) + row.result(Self::house_edge).map_or(most - least, f64::abs);
            row.set_played_mean(Self::std_dev, losses.std_dev(), Tally::span_of_std_dev(farthest, exact));
        }
    }
}
