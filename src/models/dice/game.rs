//! The model `dice`: each player's pick and chance.

use num_traits::ToPrimitive;

use super::parameters::{DiceParameters, MOST_PLAYERS, Opened};
use super::playing::{draws, play_after};
use super::roll::nanoseconds_to_weigh;
use super::work::{check_limit, nanoseconds_to_search};
use crate::declare::{keys, results};
use crate::error::Fault;
use crate::games::dice::{DiceGame, Winner};
use crate::models::cache::Cache;
use crate::models::request::{Cost, Request, Trials};
use crate::models::typed::{JobOf, TypedModel};

keys! {
    pub(crate) struct InTurn {
        /// The player's place in the order of picking.
        player: usize = "Player".within(1, MOST_PLAYERS as i64).phrased("player {}"),
    }
}

results! {
    pub(crate) struct OfPlayer {
        /// The player's pick: fixed, or else the best.
        pick: i64 = "Pick",
        /// The player's chance of winning, with ties shared.
        win: f64 as Chance = "Chance of winning".with_fraction(),
        /// The lowest number on which the pick wins or shares, among the picks shown.
        wins_from: i64 = "Lowest winning roll",
        /// The highest number on which the pick wins or shares, among the picks shown.
        wins_to: i64 = "Highest winning roll",
        /// The player's best answer to the picks shown above.
        best_pick: Option<i64> = "Best pick",
        /// The chance of that answer when the later players play their best.
        best_win: Option<f64> as Chance = "Chance with the best pick".with_fraction(),
        /// How many picks are exactly as good as the best.
        best_count: Option<usize> = "Equally good picks",
    }
}

/// Whether a table asks what each player could have had, the fixed ones too.
fn wants_best(request: &Request<OfPlayer>) -> bool {
    request.wants(OfPlayer::best_pick) || request.wants(OfPlayer::best_win) || request.wants(OfPlayer::best_count)
}

fn game_of<'a>(job: &JobOf<Dice>, cache: &'a mut Cache) -> &'a mut DiceGame {
    cache.shared(job.shared_work(), |_| DiceGame::new(job.game.rules.clone()))
}

pub(crate) struct Dice;

impl TypedModel for Dice {
    const NAME: &'static str = "dice";
    const ABOUT: &'static str = "A number is rolled in secret, as with roll=d20, and the players guess it in turn, each \
        seeing the earlier picks and playing perfectly. The nearest pick wins, and tied players share.";
    const SHARES_WORK: bool = true;

    type Parameters = DiceParameters;
    type Game = Opened;
    type Keys = InTurn;
    type Results = OfPlayer;

    fn most_rows(parameters: &DiceParameters, request: &Request<OfPlayer>) -> Result<u64, Fault> {
        check_limit(parameters, wants_best(request), request.max_work)?;
        Ok(parameters.players as u64)
    }

    fn game(parameters: DiceParameters) -> Result<Opened, Fault> {
        parameters.opened()
    }

    fn list_rows(game: &Opened, mut add: impl FnMut(InTurn)) {
        (1..=game.rules.players).for_each(|player| add(InTurn { player }));
    }

    fn cost(Opened { rules, fixed }: &Opened, request: &Request<OfPlayer>) -> Cost {
        let search_after = |picks: usize| nanoseconds_to_search(rules, rules.players - picks);
        let mut cost = Cost { shared: nanoseconds_to_weigh(&rules.roll), own: 3000.0 };
        if fixed.is_empty() || wants_best(request) {
            cost.shared += search_after(0);
        }
        if !fixed.is_empty() {
            cost.own += search_after(fixed.len());
        }
        cost
    }

    fn draws_per_trial(Opened { rules, .. }: &Opened, _: &[InTurn]) -> f64 {
        // One game gives every player's `win`, and each `best_win` takes another.
        let games = 1 + rules.players;
        draws(rules, games, games as f64)
    }

    fn evaluate(jobs: &mut [JobOf<Self>], request: &Request<OfPlayer>, cache: &mut Cache) {
        for job in jobs {
            let game = game_of(job, cache);
            game.make_room();
            let Opened { rules, fixed } = &job.game;

            // The earliest turn that is needed holds nearly all the work, so it reports the progress.
            let first_player = job.rows.each().next().map_or(1, |row| row.keys.player);
            let given = if wants_best(request) { fixed.len().min(first_player - 1) } else { fixed.len() };
            if given < rules.players {
                game.turn(&fixed[..given], &job.progress.of(nanoseconds_to_search(rules, rules.players - given)));
            }

            let (picks, finishes) = (game.picks(fixed), game.play(fixed));
            let lowest = rules.roll.lowest();
            let outcome = |distance: u16| lowest + i64::from(distance);
            for mut row in job.rows.each() {
                let player = row.keys.player - 1;
                let (finish, earlier) = (&finishes[player], &picks[..player]);
                let best = wants_best(request).then(|| game.turn(earlier, &|_| {}));
                row.set(OfPlayer {
                    pick: outcome(finish.pick),
                    win: finish.win.to_f64().expect("a chance is a number"),
                    wins_from: outcome(finish.wins_on.0),
                    wins_to: outcome(finish.wins_on.1),
                    best_pick: best.map(|best| outcome(best.pick)),
                    best_win: best.map(|best| best.win),
                    best_count: best.map(|best| best.count),
                });
                // The cache holds one game, so fractions that were left until later would solve it again.
                if request.wants_fraction(OfPlayer::win) {
                    row.set_fraction(OfPlayer::win, finish.win.reduced());
                }
                if best.is_some() && request.wants_fraction(OfPlayer::best_win) {
                    row.set_fraction(OfPlayer::best_win, game.play(earlier)[player].win.reduced());
                }
            }
        }
    }

    fn draws_once_solved(job: &mut JobOf<Self>, trials: &Trials<OfPlayer>, cache: &mut Cache) -> Option<f64> {
        let Opened { rules, fixed } = &job.game;
        if rules.winner != Winner::NotOverOrReroll {
            return None;
        }
        let game = game_of(job, cache);
        let picks = game.picks(fixed);
        let mut openings = vec![fixed.as_slice()];
        if fixed.is_empty() || trials.wants(OfPlayer::best_win) {
            openings.extend((0..rules.players).map(|player| &picks[..player]));
        }
        let rolls = openings.iter().map(|opening| game.most_rolls(opening)).sum();
        Some(draws(rules, openings.len(), rolls))
    }

    fn simulate(job: &mut JobOf<Self>, trials: &Trials<OfPlayer>, cache: &mut Cache) {
        let game = game_of(job, cache);
        let picks = game.picks(&job.game.fixed);
        // Stream 0 is for `win`, and each player's number names the stream for that player's `best_win`.
        let mut play = |opening: &[u16], stream| play_after(game, opening, trials.count, trials.seed.stream(&[stream]));
        let wins = trials.wants(OfPlayer::win).then(|| play(&job.game.fixed, 0));
        for mut row in job.rows.each() {
            let player = row.keys.player - 1;
            if let Some(wins) = &wins {
                row.set_played_share(OfPlayer::win, wins[player].estimate());
            }
            if trials.wants(OfPlayer::best_win) {
                row.set_played_share(OfPlayer::best_win, play(&picks[..player], row.keys.player)[player].estimate());
            }
        }
    }
}
