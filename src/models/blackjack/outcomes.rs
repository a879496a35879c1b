//! The model `blackjack-outcomes`: the chance of each net win in one round.

use super::games::{Games, by_shoe};
use super::outcomes_cost::outcomes_cost;
use super::parameters::PlayerParameters;
use super::player::Player;
use crate::declare::{keys, results};
use crate::error::Fault;
use crate::games::blackjack::outcomes::{Outcomes, most_staked};
use crate::games::blackjack::sim::{self, Pack};
use crate::games::blackjack::{Rules, Surrender};
use crate::games::sim::Estimate;
use crate::models::cache::Cache;
use crate::models::request::{Cost, Request, Trials};
use crate::models::typed::{JobOf, TypedModel};

/// The whole nets from −8 to 8, a blackjack and a surrender.
const MOST_NETS: u64 = 19;

keys! {
    pub(crate) struct NetWin {
        /// What the round wins in all, in first bets. A loss is negative.
        net: f64 = "Net win".within(-8, 10).phrased("a net win of {}"),
    }
}

results! {
    pub(crate) struct NetChances {
        /// The chance of exactly this net win.
        chance: f64 as Chance = "Chance".weighing_rows(),
        /// The chance of this net win or less.
        at_most: f64 as Chance = "This or less",
        /// The chance of this net win or more.
        at_least: f64 as Chance = "This or more",
    }
}

/// Every net that has a row, rising.
fn nets(rules: &Rules) -> Vec<f64> {
    let most = most_staked(rules);
    let surrendered = (rules.surrender != Surrender::None).then_some(-0.5);
    let mut nets: Vec<f64> = (-most..=most).map(f64::from).chain([rules.blackjack_pays]).chain(surrendered).collect();
    nets.sort_by(f64::total_cmp);
    nets.dedup();
    nets
}

impl NetChances {
    fn of(net: f64, chances: &[(f64, f64)]) -> Self {
        let chance_where = |counts: &dyn Fn(f64) -> bool| {
            chances.iter().filter(|(other, _)| counts(*other)).fold(0.0, |sum, (_, chance)| sum + chance)
        };
        // Rounding leaves the total a little off 1, which "at most the greatest net" should be exactly.
        let total = chance_where(&|_| true);
        Self {
            chance: chance_where(&|other| other == net).min(1.0),
            at_most: chance_where(&|other| other <= net) / total,
            at_least: chance_where(&|other| other >= net) / total,
        }
    }
}

pub(crate) struct RoundOutcomes;

impl TypedModel for RoundOutcomes {
    const NAME: &'static str = "blackjack-outcomes";
    const ABOUT: &'static str = "The chance of each net win in one round of blackjack, exact with resplits.";
    const SHARES_WORK: bool = true;

    type Parameters = PlayerParameters;
    type Game = Player;
    type Keys = NetWin;
    type Results = NetChances;

    fn most_rows(_: &PlayerParameters, _: &Request<NetChances>) -> Result<u64, Fault> {
        Ok(MOST_NETS)
    }

    fn game(parameters: PlayerParameters) -> Result<Player, Fault> {
        Player::new(&parameters)
    }

    fn list_rows(player: &Player, add: impl FnMut(NetWin)) {
        nets(&player.rules).into_iter().map(|net| NetWin { net }).for_each(add);
    }

    fn cost(player: &Player, _: &Request<NetChances>) -> Cost {
        let Cost { shared, own } = player.cost();
        Cost { shared, own: own + outcomes_cost(player) }
    }

    fn draws_per_trial(_: &Player, _: &[NetWin]) -> f64 {
        6.0
    }

    fn evaluate(jobs: &mut [JobOf<Self>], _: &Request<NetChances>, cache: &mut Cache) {
        for job in by_shoe(jobs) {
            let game = Games::of(cache).game(&job.game);
            let outcomes = Outcomes::new(&game, &job.progress.of(outcomes_cost(&job.game)));
            let chances = outcomes.chances(job.game.rules.blackjack_pays, |net| net);
            for mut row in job.rows.each() {
                row.set(NetChances::of(row.keys.net, &chances));
            }
        }
    }

    fn simulate(job: &mut JobOf<Self>, trials: &Trials<NetChances>, cache: &mut Cache) {
        let game = Games::of(cache).game(&job.game);
        let mut pack = Pack::new(&job.game.shoe, &[], trials.seed.stream(&[]));
        let nets = nets(&job.game.rules);
        let mut times = vec![0; nets.len()];
        for _ in 0..trials.count {
            let gain = sim::round(&game, &mut pack).gain;
            times[nets.partition_point(|&net| net < gain)] += 1;
        }

        let share = |times: &[u64]| Estimate::of_count(times.iter().sum(), trials.count);
        for mut row in job.rows.each() {
            let place = nets.partition_point(|&net| net < row.keys.net);
            row.set_played_share(NetChances::chance, share(&times[place..=place]));
            row.set_played_share(NetChances::at_most, share(&times[..=place]));
            row.set_played_share(NetChances::at_least, share(&times[place..]));
        }
    }
}
