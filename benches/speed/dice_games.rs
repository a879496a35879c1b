//! Large rolls beside icepool, and large dice games beside an earlier release and on two cores.

use std::io;
use std::num::NonZeroUsize;
use std::path::Path;

use crate::measure::{Desk, assert_same, best_of, numbers, report, seconds, shown, time};

const LARGE_GAMES: [(&str, &str); 3] = [
    ("four players, 1,000 faces", "players=4 faces=1000"),
    ("four players, one fair die of 1,000 faces, not_over", "players=4 dice=1 faces=1000 winner=not_over"),
    ("six players, 100 faces", "players=6 faces=100"),
];

const THREE_PLAYERS: [(&str, &str); 4] = [
    ("1,000 faces", "faces=1000"),
    ("1,000 faces, a reroll", "faces=1000 winner=not_over_or_reroll"),
    ("two dice of 1,000 faces", "dice=2 faces=1000"),
    ("two dice of 2,500 faces", "dice=2 faces=2500"),
];

fn on_cores(game: &str, cores: u32) -> String {
    format!("table dice {game} --jobs {cores}")
}

pub(crate) fn beside_released(desk: &Desk, released: Option<&Path>) {
    for (what, game) in LARGE_GAMES {
        desk.beside_released(released, what, &on_cores(game, 1));
    }
    for (what, game) in THREE_PLAYERS {
        desk.beside_released(released, &format!("three players, {what}"), &on_cores(game, 1));
    }
}

/// icepool's time leaves out starting Python, so it is set beside our library's call, and then the whole command.
pub(crate) fn rolls(desk: &Desk, python: Option<&Path>) {
    for roll in ["100d10kh50", "50d6!", "{10d4+10d8+10d12}kh15"] {
        let command = format!("table dice-roll roll={roll} --show outcome,chance --jobs 1");
        let [ours] = best_of(5, [&mut || desk.time(&command)]);
        let table = numbers(&desk.read("out"));
        let possible: Vec<f64> = table.chunks(2).filter(|row| row[1] > 0.0).flatten().copied().collect();
        let Some(python) = python else {
            println!("  {roll}: {}; --python was not given", shown(ours));
            continue;
        };
        let mut peer = || {
            time(desk.command(python, [concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers/rolls.py"), roll]));
            let printed = numbers(&desk.read("out"));
            assert_same(&possible, &printed[1..], 1e-12);
            printed[0]
        };
        let mut options = oddsmith::Options::default();
        (options.jobs, options.columns) = (Some(NonZeroUsize::MIN), vec!["chance".to_owned()]);
        let call = || oddsmith::table("dice-roll", &[&format!("roll={roll}")], &options, io::sink()).unwrap();
        let [peer, call, whole] = best_of(3, [&mut peer, &mut || seconds(call), &mut || desk.time(&command)]);
        report(&format!("{roll}, in icepool and as a call"), [peer, call]);
        report(&format!("{roll}, in icepool and as a command"), [peer, whole]);
    }
}

pub(crate) fn cores(desk: &Desk) {
    for (what, game) in LARGE_GAMES {
        let [one, two] = [1, 2].map(|cores| on_cores(game, cores));
        report(
            &format!("{what}, on one core and on two"),
            best_of(3, [&mut || desk.time(&one), &mut || desk.time(&two)]),
        );
    }
}
