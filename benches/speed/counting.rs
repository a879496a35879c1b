//! The counting models on six decks of Hi-Lo, beside a throwaway C++ program of the same method and fewer rules.
//!
//! | its arguments | it prints, after a header |
//! |---|---|
//! | `edge`, perhaps with `square=1` | for each state: the cards left, the running count, its chance, the mean net, its mean square |
//! | `index long=1` | each play's gain at each count |
//! | `starts hands=1` | how often a round starts in each state |

use std::path::Path;

use crate::measure::{Desk, assert_same, best_of, numbers, report, shown, time};

const EVERY_STATE: &str = "blackjack-count count_by=running_count cards_left=78..312";

pub(crate) fn race(desk: &Desk, trial: Option<&Path>) {
    let with_square = format!("{EVERY_STATE} --columns chance,house_edge,std_dev");
    for (what, table, jobs) in [
        ("the edge at every depth and count", EVERY_STATE, &["edge"][..]),
        ("with its square", &with_square, &["edge square=1"]),
        ("all indices", "blackjack-indices penetration=0.75", &["index long=1"]),
        ("the edge and the chain", "blackjack-count penetration=0.75", &["edge", "starts hands=1"]),
    ] {
        let mut ours = || desk.time(&format!("table {table} decks=6 --jobs 1"));
        let Some(trial) = trial else {
            println!("  {what}: {}; --counting was not given", shown(best_of(3, [&mut ours])[0]));
            continue;
        };
        let mut theirs = || jobs.iter().map(|job| time(desk.command(trial, job.split(' ')))).sum();
        report(&format!("{what}, ours and the trial's"), best_of(3, [&mut ours, &mut theirs]));
    }
    if let Some(trial) = trial {
        assert_same_edges(desk, trial);
    }
}

fn assert_same_edges(desk: &Desk, trial: &Path) {
    desk.time(&format!("table {EVERY_STATE} decks=6 --sort=-cards_left --show cards_left,count,chance,house_edge"));
    let ours = numbers(&desk.read("out"));
    time(desk.command(trial, ["edge"]));
    let mut theirs = numbers(&desk.read("out"));
    theirs.iter_mut().skip(3).step_by(4).for_each(|net| *net = -*net);
    assert_same(&ours, &theirs, 1e-11);
}

/// The dearest tables that there are for each named system.
pub(crate) fn memory(desk: &Desk) {
    for system in ["hi_lo", "ko", "hi_opt_1", "hi_opt_2", "omega_2", "zen", "halves"] {
        let tables = ["blackjack-ramp", "blackjack-indices", "dealer-count"].map(|model| {
            format!("{model} {}", desk.memory(&format!("table {model} decks=8 penetration=0.75 system={system}")))
        });
        println!("  {system} on eight decks: {}", tables.join(", "));
    }
}
