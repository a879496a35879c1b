//! Pruning, fixed picks and threads change no figure of a dice game.

use std::collections::HashMap;
use std::sync::Mutex;

use num_traits::ToPrimitive;
use oddsmith::internal::dice::{DiceGame, DiceRules, Indifferent, Roll, Winner};

use crate::dice::{INDIFFERENT, WINNERS};
use crate::oracle::dice_unpruned::Unpruned;
use crate::support::{Project, Random, assert_near, number, table, unrounded};

/// Weights with level stretches, holes and slopes. With a large `unit` they need two of the solver's
/// digits, and only the last of them settles a near tie.
fn weights_full_of_ties(random: &mut Random, outcomes: usize, unit: i128) -> Vec<i128> {
    let (shape, peak, noise) = (random.below(6), random.below(outcomes), 1 + random.below(2));
    let mut weight = |outcome: usize| {
        let size = match shape {
            0 => 1,
            1 => (outcomes - outcome.abs_diff(peak)) / 3,
            2 => (outcomes - outcome.abs_diff(peak)) % 7,
            3 => usize::from(random.below(4) == 0),
            _ => random.below(3),
        };
        unit * size as i128 + if unit > 1 { random.below(noise) as i128 } else { 0 }
    };
    let mut weights: Vec<i128> = (0..outcomes).map(&mut weight).collect();
    weights[peak] = weights[peak].max(unit);
    weights
}

fn a_random_game_agrees(random: &mut Random) {
    let (winner, indifferent) = (random.pick(&WINNERS), random.pick(&INDIFFERENT));
    let (free, most_outcomes) =
        random.pick(&[(1, 30), (2, 30), (2, 30), (2, 30), (3, 14), (3, 14), (4, 9), (5, 7), (6, 6)]);
    let players = free + random.below(7 - free);
    let (outcomes, repeats) = (players + random.below(most_outcomes - players + 1), random.below(2) == 1);
    // Means of many different long fractions would overflow the unpruned solver's.
    let is_averaged = indifferent == "random" && winner == "not_over_or_reroll";
    let unit = if is_averaged { 1 } else { random.pick(&[1, 1, 1 << 50]) };
    let weights = weights_full_of_ties(random, outcomes, unit);
    let mut picks = Vec::new();
    while picks.len() < players - free {
        picks.extend(Some(random.below(outcomes)).filter(|pick| repeats || !picks.contains(pick)));
    }

    let typed = weights.iter().map(i128::to_string).collect::<Vec<_>>().join("+");
    let mut settings =
        format!("weights={typed} players={players} winner={winner} repeats={repeats} indifferent={indifferent}");
    settings.extend((1..).zip(&picks).map(|(player, pick)| format!(" pick_{player}={}", pick + 1)));
    // The fixed players' own best picks would take the unpruned solver too long.
    let rows = unrounded("dice", &format!("{settings} player={}..{players}", picks.len() + 1));
    assert_eq!(rows.len(), free);

    let mut unpruned = Unpruned { weights, players, winner, repeats, indifferent, solved: HashMap::new() };
    let wins = unpruned.chances(&picks);
    for row in &rows {
        let (best, best_win) = unpruned.best(&picks);
        let pick = if indifferent == "highest" { best[best.len() - 1] } else { best[0] };
        assert_eq!(
            [number(row, "pick"), number(row, "best_count")],
            [pick + 1, best.len()].map(|n| n as f64),
            "{settings}"
        );
        assert_near(row, "win", wins[picks.len()].to_f64().unwrap(), 0.0);
        assert_near(row, "best_win", best_win.to_f64().unwrap(), 0.0);
        picks.push(pick);
    }
}

#[test]
fn thousands_of_games_full_of_ties_come_out_as_without_pruning() {
    let mut random = Random::new(18);
    (0..3000).for_each(|_| a_random_game_agrees(&mut random));
}

#[test]
fn the_best_opening_on_a_roll_too_large_to_keep_its_gaps_beats_the_others() {
    // The whole game comes from the sweep over pairs, and a fixed opening from the bisection.
    let game = &unrounded("dice", "roll=2d2050 player=1")[0];
    let (best_pick, best_win) = (number(game, "pick"), number(game, "win"));
    let openings = [format!("{}..{}", best_pick - 4.0, best_pick + 4.0), "100..4100:250".to_owned()];
    let wins = openings
        .iter()
        .flat_map(|picks| unrounded("dice", &format!("roll=2d2050 player=1 pick_1={picks} --columns=win")));
    // Of equally good openings, the lowest is taken.
    let best = wins.map(|row| (number(&row, "win"), -number(&row, "pick_1"))).reduce(|a, b| if b > a { b } else { a });
    assert_eq!(best, Some((best_win, -best_pick)));
}

#[test]
fn one_game_gives_the_same_bytes_on_any_number_of_threads() {
    for game in
        ["roll=2d30 players=4 repeats=false,true", "roll=d24 players=5 winner=closest,not_over indifferent=random"]
    {
        let [alone, together] = [1, 4].map(|jobs| table(&format!("dice {game} --jobs {jobs}")));
        assert!(alone.lines().count() > 8);
        assert_eq!(together, alone);
    }
}

#[test]
fn a_large_game_reports_its_progress_in_small_steps_that_add_up() {
    let roll = Roll::RandomDie(100);
    let rules =
        DiceRules { roll, players: 4, winner: Winner::Closest, repeats: false, indifferent: Indifferent::Lowest };
    let shares = Mutex::new(Vec::new());
    DiceGame::new(rules).turn(&[], &|share| shares.lock().unwrap().push(share));
    let shares = shares.into_inner().unwrap();
    assert!(shares.iter().all(|&share| share < 0.02) && (shares.iter().sum::<f64>() - 1.0).abs() < 1e-9, "{shares:?}");
}

const LAST_BID: &str = "table dice dice=1 faces=3000 players=4 winner=not_over pick_1=1500 pick_2=1200 pick_3=1800";

#[test]
fn the_limit_counts_only_the_players_whose_picks_are_free() {
    let csv = Project::empty().run(&format!("{LAST_BID} --columns pick,win --decimals 6")).exits(0).out;
    let ends: Vec<&str> = csv.lines().skip(1).map(|line| line.split_once(",1800,").unwrap().1).collect();
    assert_eq!(ends, ["1,1500,0.100000", "2,1200,0.100000", "3,1800,0.000333", "4,1801,0.400000"]);

    for columns in ["", "--columns best_pick", "--columns win,best_win", "--columns best_count"] {
        Project::empty().run(&format!("{LAST_BID} {columns}")).exits(2).says(&["3000^3", "`columns` or `show`"]);
    }
    let two_left = "table dice roll=d200 players=6 pick_1=1 pick_2=2 pick_3=3 pick_4=4 --columns win";
    Project::empty().run(&format!("{two_left} --max-work 200")).exits(0);
    Project::empty().run(&format!("{two_left} --max-work 199")).exits(2).says(&["200^1", "--max-work"]);
}

#[test]
fn a_case_with_fewer_fixed_picks_than_the_first_is_held_to_the_limit() {
    let keys = "columns = ['win']\ngrid = { roll = 'd3000', players = 4 }\ncases = [{ pick_1 = 7, pick_2 = 9 }, {}]";
    Project::table("dice", keys).run("check").exits(2).says(&["3000^3"]);
}

#[cfg(unix)]
#[test]
fn a_simulated_reroll_solves_no_more_than_it_plays() {
    let reroll = "simulate = { trials = 100 }\ngrid = { winner = 'not_over_or_reroll', players = 6";
    // Either game would take hours to solve whole.
    Project::table("dice", &format!("{reroll}, faces = 1000 }}"))
        .run_after("ulimit -t 5", "check --max-work 1e18")
        .exits(0);
    let picks = "pick_1 = 10, pick_2 = 20, pick_3 = 30, pick_4 = 40";
    let last_two = Project::table("dice", &format!("columns = ['win']\n{reroll}, faces = 1000, {picks} }}"));
    last_two.run_after("ulimit -t 5", "build").exits(0);
    assert!(last_two.read("output/r/t.csv").contains("win_simulated"));
}
