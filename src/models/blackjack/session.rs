//! The model `blackjack-session`: where many rounds leave a player.

use std::cmp::Ordering;
use std::sync::Arc;

use rayon::prelude::*;

use super::actions::without_dust;
use super::games::Games;
use super::outcomes_cost::{amounts_reached, outcomes_cost, session_cost};
use super::parameters::PlayerParameters;
use super::player::Player;
use crate::declare::{parameters, results};
use crate::error::{Fault, with_commas};
use crate::games::blackjack::outcomes::{FinalNet, Outcomes, Session};
use crate::games::blackjack::sim::{self, Pack};
use crate::games::sim::{Estimate, SpreadTally, Tally};
use crate::models::cache::Cache;
use crate::models::job::Job;
use crate::models::request::{Cost, Request, Trials};
use crate::models::typed::{JobOf, TypedModel};

parameters! {
    pub(crate) struct SessionParameters {
        player: PlayerParameters = group.sharing_work().setting_size(),
        /// How many rounds are played, of one bet each, and every one from the shoe as given.
        rounds: u32 = "Rounds".within(1, 100_000).setting_size().headline().counting("1 round", "{} rounds"),
        /// Play stops when a round ends with this many bets or more lost. Doubles and splits are always afforded.
        bankroll: Option<u32> = "Bankroll"
            .within(1, 1_000_000_000)
            .headline()
            .counting("a bankroll of 1 bet", "a bankroll of {} bets"),
    }
}

results! {
    pub(crate) struct SessionFigures {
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
    fn session(&self) -> Session {
        Session { rounds: self.rounds, bankroll: self.bankroll, payout: self.player.blackjack_pays.0.to_ratio() }
    }
}

/// A valid point.
pub(crate) struct PlayerSession {
    player: Player,
    session: Session,
}

pub(crate) struct ManyRounds;

/// The round's chances, which all the sessions of one player share.
fn outcomes(job: &JobOf<ManyRounds>, cache: &mut Cache) -> Arc<Outcomes> {
    let player = &job.game.player;
    let work_out = |cache: &mut Cache| {
        let game = Games::of(cache).game(player);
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
    type Results = SessionFigures;

    fn most_rows(parameters: &SessionParameters, request: &Request<SessionFigures>) -> Result<u64, Fault> {
        let rounds = u64::from(parameters.rounds);
        let amounts = amounts_reached(&parameters.player.table_rules(), &parameters.session()) as u64;
        if rounds * amounts <= request.max_work {
            return Ok(1);
        }
        let [rounds, amounts, work, limit] =
            [rounds, amounts, rounds * amounts, request.max_work].map(|count| with_commas(u128::from(count)));
        Err(Fault::new(
            format!("the session takes {rounds} rounds × {amounts} amounts = {work} steps, over the limit of {limit}"),
            "play fewer rounds, use a payout in simple odds such as 6:5, or raise the limit with --max-work",
        ))
    }

    fn game(parameters: SessionParameters) -> Result<PlayerSession, Fault> {
        Ok(PlayerSession { player: Player::new(&parameters.player)?, session: parameters.session() })
    }

    fn list_rows(_: &PlayerSession, mut add: impl FnMut(())) {
        add(());
    }

    fn cost(PlayerSession { player, session }: &PlayerSession, _: &Request<SessionFigures>) -> Cost {
        let game = player.cost();
        Cost { shared: game.shared + game.own + outcomes_cost(player), own: session_cost(&player.rules, session) }
    }

    fn draws_per_trial(game: &PlayerSession, _: &[()]) -> f64 {
        6.0 * f64::from(game.session.rounds)
    }

    fn evaluate(jobs: &mut [JobOf<Self>], _: &Request<SessionFigures>, cache: &mut Cache) {
        for (_, alike) in Job::by_shared_work(jobs) {
            let outcomes = outcomes(alike[0], cache);
            let sessions: Vec<_> = alike.iter().map(|job| (&job.game, job.progress)).collect();
            let final_nets = sessions.into_par_iter().with_max_len(1).map(|(game, progress)| {
                game.session.final_net(&outcomes, &progress.of(session_cost(&game.player.rules, &game.session)))
            });
            let final_nets: Vec<FinalNet> = final_nets.collect();
            for (job, FinalNet { mean, std_dev, ahead, even, behind, ruin }) in alike.into_iter().zip(final_nets) {
                let ruin = job.game.session.bankroll.map(|_| ruin);
                job.rows.only().set(SessionFigures { gain: without_dust(mean), std_dev, ahead, even, behind, ruin });
            }
        }
    }

    fn simulate(job: &mut JobOf<Self>, trials: &Trials<SessionFigures>, cache: &mut Cache) {
        let PlayerSession { player, session } = &job.game;
        let game = Games::of(cache).game(player);
        let mut pack = Pack::new(&player.shoe, &[], trials.seed.stream(&[]));
        let (mut nets, mut spread) = (Tally::default(), SpreadTally::default());
        let (mut ahead, mut even, mut behind, mut ruined) = (0, 0, 0, 0);
        for _ in 0..trials.count {
            let played = sim::session(&game, session, &mut pack);
            nets.add(played.net);
            spread.add(played.net);
            match played.side {
                Ordering::Greater => ahead += 1,
                Ordering::Equal => even += 1,
                Ordering::Less => behind += 1,
            }
            ruined += u64::from(played.is_ruined);
        }

        // Nets can in principle lie thousands of bets apart, which would let any gap pass for chance.
        let (least, most) = session.likely_nets(&outcomes(job, cache));
        let (mut row, share) = (job.rows.only(), |times| Estimate::of_count(times, trials.count));
        let [mean, std_dev] = [SessionFigures::gain, SessionFigures::std_dev].map(|column| row.result(column));
        let farthest = mean.map_or(most - least, |mean| (most - mean).max(mean - least));
        row.set_played_mean(SessionFigures::gain, nets.estimate(), most - least);
        let span = SpreadTally::span(farthest, std_dev.unwrap_or_default());
        row.set_played_mean(SessionFigures::std_dev, spread.estimate(), span);
        row.set_played_share(SessionFigures::ahead, share(ahead));
        row.set_played_share(SessionFigures::even, share(even));
        row.set_played_share(SessionFigures::behind, share(behind));
        if session.bankroll.is_some() {
            row.set_played_share(SessionFigures::ruin, share(ruined));
        }
    }
}
