//! A round's outcomes with six decks, beside Eric Farmer's analyzer, which stops at two split hands.
//!
//! The analyzer is GPL, so the program around it is no part of this project. That program reads a
//! number of decks, and plays our default rules with two hands under CDZ-. It prints the seconds
//! that the strategy and `compute_pdf` took, and then each net that can occur, rising, with its chance.

use std::path::Path;

use crate::measure::{Desk, assert_same, best_of, numbers, report, shown, time};

const TWO_HANDS: &str = "table blackjack-outcomes decks=6 split_hands=2 --columns chance --decimals 15 --jobs 1";
const STD_DEV: &str = "table blackjack decks=6 --columns std_dev --jobs 1";
const FOUR_HANDS: &str = "table blackjack-outcomes decks=6";

/// The analyzer's seconds, and its figures.
fn ask(desk: &Desk, program: &Path) -> (f64, Vec<f64>) {
    desk.write("in", "6\n");
    time(desk.command(program, [""; 0]));
    let mut figures = numbers(&desk.read("out"));
    (figures.remove(0), figures)
}

pub(crate) fn round(desk: &Desk, farmer: Option<&Path>) {
    if let Some(program) = farmer {
        desk.time(TWO_HANDS);
        let csv = desk.read("out");
        let net_and_chance = |line: &str| numbers(line).last_chunk::<2>().copied();
        let ours: Vec<f64> = csv.lines().filter_map(net_and_chance).flatten().collect();
        assert_same(&ours, &ask(desk, program).1, 1e-12);
    }
    let mut peer = || farmer.map_or(f64::NAN, |program| ask(desk, program).0);
    let [theirs, two_hands, std_dev] =
        best_of(3, [&mut peer, &mut || desk.time(TWO_HANDS), &mut || desk.time(STD_DEV)]);
    let [one_core, two_cores] = [1, 2].map(|jobs| desk.time(&format!("{FOUR_HANDS} --jobs {jobs}")));

    for (what, ours) in [("two hands", two_hands), ("std_dev with four", std_dev), ("four hands", one_core)] {
        match farmer {
            Some(_) => report(&format!("Farmer's two hands and our {what}"), [theirs, ours]),
            None => println!("  {what}: {}", shown(ours)),
        }
    }
    report("four hands on one core and on two", [one_core, two_cores]);
    println!("  four hands on two cores: {}", desk.memory(&format!("{FOUR_HANDS} --jobs 2")));
}

pub(crate) fn session(desk: &Desk) {
    let time = |settings: &str| {
        let arguments = format!("table blackjack-session decks=6 split_hands=3 {settings} --jobs 1");
        move || desk.time(&arguments)
    };
    let times = best_of(2, [&mut time("rounds=100..1000:100 bankroll=10..100:10"), &mut time("rounds=100")]);
    report("100 sessions under the same rules, and one", times);
    for settings in ["", "bankroll=100", "bankroll=100 blackjack_pays=6:5 surrender=late"] {
        let seconds = desk.time(&format!("table blackjack-session decks=infinite rounds=100000 {settings} --jobs 1"));
        println!("  rounds=100000 {settings}: {}", shown(seconds));
    }
}
