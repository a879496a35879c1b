//! The models `blackjack-outcomes` and `blackjack-session`: the chance of each net win in one round, and where many
//! rounds leave a player.

use std::cmp::Ordering;
use std::sync::Arc;

use num_rational::BigRational;
use num_traits::ToPrimitive;
use rayon::prelude::*;

use super::cost::{RoundShape, outcomes_cost};
use super::{Player, PlayerParameters, by_shoe, without_dust};
use crate::declare::{keys, parameters, results};
use crate::error::{Fault, with_commas};
use crate::games::blackjack::outcomes::{FinalNet, MOST_NETS_OF_TWO_HANDS, Outcomes, Session, round_nets};
use crate::games::blackjack::sim::{self, Pack};
use crate::games::blackjack::{DoubleOn, Rules};
use crate::games::sim::Tally;
use crate::models::{Cache, Cost, Job, Request, Trials, TypedModel};
use crate::value::Number;

parameters! {
    pub(crate) struct OutcomeParameters {
        player: PlayerParameters = group.setting_size(),
    }
}

keys! {
    pub(crate) struct NetWin {
        /// What the round wins in all, in first bets. A loss is negative.
        net: f64 = "Net win".within(-32, 1_000_000).phrased("a net win of {}"),
    }
}

results! {
    pub(crate) struct RoundOutcomes {
        /// The chance of exactly this net win.
        chance: f64 as Chance = "Chance".weighing_rows(),
        /// The chance of this net win or less.
        at_most: f64 as Chance = "This or less",
        /// The chance of this net win or more.
        at_least: f64 as Chance = "This or more",
    }
}

/// Every amount that a round can win under these rules, unless there are too many to work out their chances.
fn possible_nets(rules: &Rules) -> Result<Vec<BigRational>, Fault> {
    round_nets(rules).map(Vec::from_iter).ok_or_else(|| {
        Fault::new(
            format!("two split hands can win over {MOST_NETS_OF_TWO_HANDS} different amounts, too many to follow through resplits"),
            "set split_hands = 2, or give `bonuses` fewer different payouts",
        )
    })
}

/// Every net that has a row, rising: those that can happen, and each whole one within what splitting and one double can stake.
fn nets(rules: &Rules) -> Result<Vec<f64>, Fault> {
    let doubled = if rules.double_on == DoubleOn::None { 1 } else { 2 };
    let most = doubled.max(rules.split_hands as i32 * if rules.double_after_split { doubled } else { 1 });
    let possible = possible_nets(rules)?.into_iter().map(|net| net.to_f64().expect("a net is a number"));
    let mut nets: Vec<f64> = (-most..=most).map(f64::from).chain(possible).collect();
    nets.sort_by(f64::total_cmp);
    nets.dedup();
    Ok(nets)
}

impl RoundOutcomes {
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

impl TypedModel for RoundOutcomes {
    const NAME: &'static str = "blackjack-outcomes";
    const ABOUT: &'static str = "The chance of each net win in one round of blackjack, exact with resplits.";
    const SHARES_WORK: bool = true;

    type Parameters = OutcomeParameters;
    type Game = Player;
    type Keys = NetWin;

    fn most_rows(parameters: &OutcomeParameters, _: &Request) -> Result<u64, Fault> {
        Ok(nets(&parameters.player.table_rules())?.len() as u64)
    }

    fn game(parameters: OutcomeParameters) -> Result<Player, Fault> {
        Player::new(&parameters.player)
    }

    fn list_rows(player: &Player, add: impl FnMut(NetWin)) {
        nets(&player.rules).into_iter().flatten().map(|net| NetWin { net }).for_each(add);
    }

    fn cost(player: &Player, _: &Request) -> Cost {
        let Cost { shared, own } = player.cost();
        Cost { shared, own: own + outcomes_cost(player) }
    }

    fn draws_per_trial(_: &Player, _: &[NetWin]) -> f64 {
        6.0
    }

    fn evaluate(jobs: &mut [Job<Self>], _: &Request, cache: &mut Cache) {
        for job in by_shoe(jobs) {
            let game = job.game.game(cache);
            let outcomes = Outcomes::new(&game, &job.progress.of(outcomes_cost(&job.game)));
            let chances = Vec::from_iter(outcomes.chances());
            for mut row in job.rows.each() {
                row.set(Self::of(row.keys.net, &chances));
            }
        }
    }

    fn simulate(job: &mut Job<Self>, trials: &Trials, cache: &mut Cache) {
        let game = job.game.game(cache);
        let mut pack = Pack::new(&job.game.shoe, &[], trials.seed.stream(&[]));
        let nets = nets(&job.game.rules).expect("the rows have been counted");
        let mut times = vec![0; nets.len()];
        for _ in 0..trials.count {
            let gain = sim::round(&game, &mut pack).gain;
            // The hands' nets are added in doubles, so their sum may be a little off its row's.
            let above = nets.partition_point(|&net| net < gain).clamp(1, nets.len() - 1);
            times[above - usize::from(gain - nets[above - 1] < nets[above] - gain)] += 1;
        }

        let share = |times: &[u64]| trials.share(times.iter().sum());
        for mut row in job.rows.each() {
            let place = nets.partition_point(|&net| net < row.keys.net);
            row.set_played_share(Self::chance, share(&times[place..=place]));
            row.set_played_share(Self::at_most, share(&times[..=place]));
            row.set_played_share(Self::at_least, share(&times[place..]));
        }
    }
}

parameters! {
    pub(crate) struct SessionParameters {
        player: PlayerParameters = group.sharing_work().setting_size(),
        /// How many rounds are played, of one bet each, and every one from the shoe as given.
        rounds: u32 = "Rounds".within(1, 100_000).setting_size().headline().either("1 round", "{} rounds"),
        /// Play stops when a round ends with this many bets or more lost. Doubles and splits are always afforded.
        bankroll: Option<Number> = "Bankroll"
            .within(0, 1_000_000_000)
            .headline()
            .either("a bankroll of 1 bet", "a bankroll of {} bets"),
    }
}

results! {
    pub(crate) struct ManyRounds {
        /// The mean net win when play stops, in bets.
        gain: f64 as Mean = "Mean net win",
        /// The standard deviation of that net win.
        std_dev: f64 as Mean = "Standard deviation",
        /// The chance of ending with more than at the start.
        ahead: f64 as Chance = "Ends ahead",
        /// The chance of ending with just as much.
        even: f64 as Chance = "Ends even",
        /// The chance of ending with less, ruin included.
        behind: f64 as Chance = "Ends behind",
        /// The chance that a round, the last one too, ends with the bankroll lost. Empty without a bankroll.
        ruin: Option<f64> as Chance = "Risk of ruin",
    }
}

impl SessionParameters {
    fn round_shape(&self) -> Result<RoundShape, Fault> {
        let rules = self.player.table_rules();
        Ok(RoundShape::new(&rules, &possible_nets(&rules)?))
    }

    fn session(&self) -> Session {
        Session { rounds: self.rounds, bankroll: self.bankroll.clone() }
    }
}

/// A valid point.
pub(crate) struct PlayerSession {
    player: Player,
    session: Session,
    /// Of the session, once its round's outcomes are known.
    cost: f64,
}

/// The round's chances, which all the sessions of one player share.
fn outcomes(job: &Job<ManyRounds>, cache: &mut Cache) -> Arc<Outcomes> {
    let player = &job.game.player;
    let work_out = |cache: &mut Cache| {
        let game = player.game(cache);
        Arc::new(Outcomes::new(&game, &job.progress.of(outcomes_cost(player))))
    };
    Arc::clone(cache.shared(job.shared_work(), work_out))
}

impl TypedModel for ManyRounds {
    const NAME: &'static str = "blackjack-session";
    const ABOUT: &'static str =
        "The net win after many rounds of blackjack, and the risk of losing a bankroll in them.";
    const SHARES_WORK: bool = true;

    type Parameters = SessionParameters;
    type Game = PlayerSession;
    type Keys = ();

    fn most_rows(parameters: &SessionParameters, request: &Request) -> Result<u64, Fault> {
        let rounds = u128::from(parameters.rounds);
        let amounts = u128::from(parameters.round_shape()?.amounts_reached(parameters.rounds) as u64);
        let what =
            format_args!("the session takes {} rounds × {} amounts =", with_commas(rounds), with_commas(amounts));
        request
            .check_work(what, rounds * amounts, "play fewer rounds, use a payout in simple odds such as 6:5,")
            .map(|()| 1)
    }

    fn game(parameters: SessionParameters) -> Result<PlayerSession, Fault> {
        let session = parameters.session();
        if session.bankroll == Some(Number::whole(0)) {
            return Err(Fault::new("`bankroll` is 0", "give a bankroll above 0, or none to play every round"));
        }
        let cost = parameters.round_shape()?.session_cost(&session);
        Ok(PlayerSession { player: Player::new(&parameters.player)?, session, cost })
    }

    fn cost(PlayerSession { player, cost, .. }: &PlayerSession, _: &Request) -> Cost {
        let game = player.cost();
        Cost { shared: game.shared + game.own + outcomes_cost(player), own: *cost }
    }

    fn draws_per_trial(game: &PlayerSession, _: &[()]) -> f64 {
        6.0 * f64::from(game.session.rounds)
    }

    fn evaluate(jobs: &mut [Job<Self>], _: &Request, cache: &mut Cache) {
        for (_, alike) in Job::by_shared_work(jobs) {
            let outcomes = outcomes(alike[0], cache);
            let sessions: Vec<_> = alike.iter().map(|job| (&job.game, job.progress)).collect();
            let final_nets = sessions
                .into_par_iter()
                .with_max_len(1)
                .map(|(game, progress)| game.session.final_net(&outcomes, &progress.of(game.cost)));
            let final_nets: Vec<FinalNet> = final_nets.collect();
            for (job, FinalNet { mean, std_dev, ahead, even, behind, ruin }) in alike.into_iter().zip(final_nets) {
                let ruin = job.game.session.bankroll.as_ref().map(|_| ruin);
                job.rows.only().set(Self { gain: without_dust(mean), std_dev, ahead, even, behind, ruin });
            }
        }
    }

    fn simulate(job: &mut Job<Self>, trials: &Trials, cache: &mut Cache) {
        let PlayerSession { player, session, .. } = &job.game;
        let game = player.game(cache);
        let mut pack = Pack::new(&player.shoe, &[], trials.seed.stream(&[]));
        let mut nets = Tally::default();
        let (mut ahead, mut even, mut behind, mut ruined) = (0, 0, 0, 0);
        for _ in 0..trials.count {
            let played = sim::session(&game, session, &mut pack);
            nets.add(played.net);
            match played.side {
                Ordering::Greater => ahead += 1,
                Ordering::Equal => even += 1,
                Ordering::Less => behind += 1,
            }
            ruined += u64::from(played.is_ruined);
        }

        // Nets can in principle lie thousands of bets apart, which would let any gap pass for chance.
        let (least, most) = session.likely_nets(&outcomes(job, cache));
        let mut row = job.rows.only();
        let [mean, std_dev] = [Self::gain, Self::std_dev].map(|column| row.result(column));
        let farthest = mean.map_or(most - least, |mean| (most - mean).max(mean - least));
        row.set_played_mean(Self::gain, nets.estimate(), most - least);
        let span = Tally::span_of_std_dev(farthest, std_dev.unwrap_or_default());
        row.set_played_mean(Self::std_dev, nets.std_dev(), span);
        row.set_played_share(Self::ahead, trials.share(ahead));
        row.set_played_share(Self::even, trials.share(even));
        row.set_played_share(Self::behind, trials.share(behind));
        if session.bankroll.is_some() {
            row.set_played_share(Self::ruin, trials.share(ruined));
        }
    }
}
