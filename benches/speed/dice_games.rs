//! Large dice games beside release 0.1.0, and on two cores beside one.

use std::path::Path;

use crate::measure::{Desk, best_of, report, seconds, shown};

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

/// Release 0.1.0 takes over a minute for these, so it runs each once.
pub(crate) fn beside_released(desk: &Desk, released: Option<&Path>) {
    for (what, game) in LARGE_GAMES {
        let command = on_cores(game, 1);
        let [ours] = best_of(3, [&mut || desk.time(&command)]);
        let (memory, table) = (desk.megabytes(&command), desk.read("out"));
        println!("  {what}: {} and {memory:.0} MB", shown(ours));
        let Some(released) = released else { continue };
        let mut memory = 0.0;
        let theirs = seconds(|| memory = desk.megabytes_of(released, &command));
        assert_eq!(desk.read("out"), table);
        println!("    0.1.0: {} and {memory:.0} MB; {:.1} times as fast", shown(theirs), theirs / ours);
    }
    for (what, game) in THREE_PLAYERS {
        desk.beside_released(released, &format!("three players, {what}"), &on_cores(game, 1));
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
