use rustc_hash::FxHashMap;

use super::dice_roll::{self, checked_roll, draws_per_roll, outcomes_within_limit, roll};
use super::{Cache, Cost, Model, Trials, joined, set_share};
use crate::error::{Fault, counted, with_commas};
use crate::games::dice::{Game, Indifferent, Picks, Rules, Winner};
use crate::play::dice::Cup;
use crate::play::{Stream, Tally};
use crate::table::{Cell, Declaration, Domain, Job, Output, Parameter, Point, Preset, Unit, Wanted};

const PLAYERS: usize = 4;
const WINNER: usize = 5;
const REPEATS: usize = 6;
const INDIFFERENT: usize = 7;
const PICK_1: usize = 8;

const WIN: usize = 1;
const BEST_WIN: usize = 5;

const MOST_PLAYERS: usize = 6;
const PLAYER: Domain = Domain::Whole { least: 1, most: MOST_PLAYERS as i64 };

/// Its domain is wide because a pick outside the roll makes a point invalid, which can be skipped.
const fn pick(name: &'static str, title: &'static str) -> Parameter {
    let about = "Fixes this player's pick, within the roll's outcomes. Fixed players must be the first ones.";
    Parameter::new(name, title, about, Domain::Whole { least: 0, most: 1_000_000 }).preset(Preset::Unset)
}

const PARAMETERS: [Parameter; 14] = joined(
    dice_roll::PARAMETERS,
    [
        Parameter::new("players", "Players", "How many players pick, one after another.", PLAYER).or("3").sharing_work().setting_size(),
        Parameter::new(
            "winner",
            "Winning rule",
            "The closest pick wins, or the closest that is not over the number. If all are over, nobody wins (not_over), \
             the lowest pick wins, or the number is rolled again until a pick is not over, if one can be.",
            Domain::Words(&[("closest", &["nearest"]), ("not_over", &[]), ("not_over_or_lowest", &[]), ("not_over_or_reroll", &[])]),
        )
        .or("closest")
        .sharing_work(),
        Parameter::new("repeats", "Repeats allowed", "Whether a number may be picked again.", Domain::Flag).or("false").sharing_work(),
        Parameter::new(
            "indifferent",
            "Among equal picks",
            "Which of several exactly equally good picks a player takes.",
            Domain::Words(&[("lowest", &[]), ("highest", &[]), ("random", &[])]),
        )
        .or("lowest")
        .sharing_work()
        .setting_size(),
        pick("pick_1", "First player's pick"),
        pick("pick_2", "Second player's pick"),
        pick("pick_3", "Third player's pick"),
        pick("pick_4", "Fourth player's pick"),
        pick("pick_5", "Fifth player's pick"),
        pick("pick_6", "Sixth player's pick"),
    ],
);

static DECLARATION: Declaration = Declaration {
    name: "dice",
    about: "A number is rolled in secret, and the players guess it in turn, each seeing the earlier picks and playing \
            perfectly. The nearest pick wins, and tied players share.",
    parameters: &PARAMETERS,
    keys: &[Parameter::new("player", "Player", "The player's place in the order of picking.", PLAYER)],
    outputs: &[
        Output::new("pick", "Pick", "The player's pick: fixed, or else the best.", Unit::Whole),
        Output::new("win", "Chance of winning", "The player's chance of winning, with ties shared.", Unit::Chance),
        Output::new(
            "wins_from",
            "Lowest winning roll",
            "The lowest number on which the pick wins or shares, among the picks shown.",
            Unit::Whole,
        ),
        Output::new(
            "wins_to",
            "Highest winning roll",
            "The highest number on which the pick wins or shares, among the picks shown.",
            Unit::Whole,
        ),
        Output::new("best_pick", "Best pick", "The player's best answer to the picks shown above.", Unit::Whole),
        Output::new(
            "best_win",
            "Chance with the best pick",
            "The chance of that answer when the later players play their best.",
            Unit::Chance,
        ),
        Output::new("best_count", "Equally good picks", "How many picks are exactly as good as the best.", Unit::Whole),
    ],
};

fn indifferent(point: Point) -> Indifferent {
    point.choice(INDIFFERENT, &[Indifferent::Lowest, Indifferent::Highest, Indifferent::Random])
}

fn rules(point: Point) -> Rules {
    Rules {
        roll: roll(point),
        players: point.whole(PLAYERS) as usize,
        winner: point
            .choice(WINNER, &[Winner::Closest, Winner::NotOver, Winner::NotOverOrLowest, Winner::NotOverOrReroll]),
        repeats: point.flag(REPEATS),
        indifferent: indifferent(point),
    }
}

fn typed_picks(point: Point) -> [Option<u64>; MOST_PLAYERS] {
    std::array::from_fn(|player| point.value(PICK_1 + player).as_whole().map(|pick| pick as u64))
}

/// The point's game, and its fixed picks counted from the roll's lowest outcome.
fn game<'a>(point: Point, cache: &'a mut Cache) -> (&'a mut Game, Vec<u16>) {
    let rules = rules(point);
    let fixed = typed_picks(point).into_iter().flatten().map(|pick| (pick - rules.roll.lowest()) as u16).collect();
    cache.dice_game.take_if(|game| game.rules() != &rules);
    (cache.dice_game.get_or_insert_with(|| Game::new(rules)), fixed)
}

/// The power of the number of outcomes that solving takes.
fn work_exponent(point: Point) -> u32 {
    point.whole(PLAYERS) as u32 - u32::from(indifferent(point) != Indifferent::Random)
}

/// The picks that are fixed for the plays behind `win`, then behind each player's `best_win`.
fn openings(game: &mut Game, fixed: Vec<u16>) -> Vec<Vec<u16>> {
    let shown: Vec<u16> = game.play(&fixed).iter().map(|player| player.pick).collect();
    [fixed].into_iter().chain((0..shown.len()).map(|player| shown[..player].to_vec())).collect()
}

fn as_picks(picks: &[u16]) -> Picks {
    picks.iter().fold(Picks::default(), |picks, &pick| picks.with(pick))
}

/// Each player's winnings when the later ones choose for themselves.
fn play_after(game: &mut Game, opening: &[u16], trials: u64, mut stream: Stream) -> Vec<Tally> {
    let rules = game.rules().clone();
    let cup = Cup::new(&rules.roll);
    let mut choices: FxHashMap<Picks, Vec<u16>> = FxHashMap::default();
    let (mut picks, mut tallies) = (opening.to_vec(), vec![Tally::default(); rules.players]);
    for _ in 0..trials {
        picks.truncate(opening.len());
        // Many ties make many subgames; forgetting them bounds the memory.
        if choices.len() > 10_000 {
            choices.clear();
        }
        while picks.len() < rules.players {
            let options = choices.entry(as_picks(&picks)).or_insert_with_key(|&picks| game.choices(picks));
            picks.push(options[stream.below(options.len() as u64) as usize]);
        }
        tallies
            .iter_mut()
            .zip(cup.settle(rules.winner, &picks, &mut stream))
            .for_each(|(tally, share)| tally.add(share));
    }
    tallies
}

pub struct Dice;

impl Model for Dice {
    fn declaration(&self) -> &'static Declaration {
        &DECLARATION
    }

    fn shares_work(&self) -> bool {
        true
    }

    fn most_rows(&self, point: Point, max_work: u64) -> Result<u64, Fault> {
        let (outcomes, exponent) = (outcomes_within_limit(point)?, work_exponent(point));
        let work = u128::from(outcomes).pow(exponent);
        if work > u128::from(max_work) {
            return Err(Fault::new(
                format!(
                    "the game takes {outcomes}^{exponent} = {} steps, over the limit of {}",
                    with_commas(work),
                    with_commas(max_work)
                ),
                "use fewer players or outcomes, or raise the limit with --max-work",
            ));
        }
        Ok(point.whole(PLAYERS))
    }

    fn check(&self, point: Point) -> Result<(), Fault> {
        let (roll, players, repeats) = (checked_roll(point)?, point.whole(PLAYERS), point.flag(REPEATS));
        if !repeats && players > roll.outcomes() {
            let cause = format!(
                "{players} players cannot each have a pick of their own among {}",
                counted(roll.outcomes(), "number")
            );
            return Err(Fault::new(cause, "use fewer players or more outcomes, or set `repeats`"));
        }
        let (lowest, highest) = (roll.lowest(), roll.lowest() + roll.outcomes() - 1);
        let picks = typed_picks(point);
        for (earlier, pick) in picks.iter().enumerate().filter_map(|(earlier, pick)| Some((earlier, (*pick)?))) {
            let (cause, fix) = if earlier as u64 >= players {
                (
                    format!("is for a player who is not there, with {}", counted(players, "player")),
                    "leave it out, or raise `players`",
                )
            } else if picks[..earlier].contains(&None) {
                (
                    "is fixed, but an earlier player's pick is not".to_owned(),
                    "fix the picks of all the earlier players too",
                )
            } else if !(lowest..=highest).contains(&pick) {
                (format!("is {pick}, outside the roll's {lowest} to {highest}"), "pick a number within the roll")
            } else if !repeats && picks[..earlier].contains(&Some(pick)) {
                (format!("is {pick}, which is already taken"), "pick another number, or set `repeats`")
            } else {
                continue;
            };
            return Err(Fault::new(format!("`pick_{}` {cause}", earlier + 1), fix));
        }
        Ok(())
    }

    fn list_rows(&self, point: Point, add: &mut dyn FnMut(&[Cell])) {
        (1..=point.whole(PLAYERS) as usize).for_each(|player| add(&[Cell::whole(player)]));
    }

    fn cost(&self, point: Point) -> Cost {
        let outcomes = roll(point).outcomes() as f64;
        // Subgames depend on the set of picks, not on their order.
        let subgames: f64 = (1..=work_exponent(point)).map(|picks| outcomes / f64::from(picks)).product();
        Cost { shared: 30.0 * subgames + 300.0 * outcomes, own: 3000.0 + 30.0 * outcomes }
    }

    fn draws_per_trial(&self, job: &mut Job, cache: &mut Cache) -> f64 {
        let rules = rules(job.point);
        let (per_roll, players) = (draws_per_roll(&rules.roll), rules.players as f64);
        let mut rolls = 1.0 + players;
        if rules.winner == Winner::NotOverOrReroll {
            let (game, fixed) = game(job.point, cache);
            let lowest_picks: Vec<u16> =
                openings(game, fixed).iter().map(|opening| game.highest_low_pick(as_picks(opening))).collect();
            rolls = lowest_picks.into_iter().map(|lowest| game.rolls_to_reach(lowest)).sum();
        }
        rolls * per_roll + (1.0 + players) * players
    }

    fn evaluate(&self, jobs: &mut [Job], _: Wanted, cache: &mut Cache) {
        for job in jobs {
            let (game, fixed) = game(job.point, cache);
            let players = game.play(&fixed);
            let outcome = |outcome: u16| Cell::whole(game.rules().roll.lowest() as usize + usize::from(outcome));
            for mut row in job.rows() {
                let player = players[row.key(0) - 1];
                let [pick, from, to, best] =
                    [player.pick, player.wins_on.0, player.wins_on.1, player.best.pick].map(outcome);
                row.set([
                    pick,
                    Cell::real(player.win),
                    from,
                    to,
                    best,
                    Cell::real(player.best.win),
                    Cell::whole(player.best.count),
                ]);
            }
        }
    }

    fn simulate(&self, job: &mut Job, trials: &Trials, cache: &mut Cache) {
        let (game, fixed) = game(job.point, cache);
        let openings = openings(game, fixed);
        let mut play =
            |opening: usize| play_after(game, &openings[opening], trials.count, trials.seed.stream(&[opening]));
        let wins = trials.wanted.has(WIN).then(|| play(0));
        for mut row in job.rows() {
            let player = row.key(0);
            if let Some(wins) = &wins {
                set_share(&mut row, WIN, wins[player - 1].estimate());
            }
            if trials.wanted.has(BEST_WIN) {
                set_share(&mut row, BEST_WIN, play(player)[player - 1].estimate());
            }
        }
    }
}
