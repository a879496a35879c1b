//! Sweeps over many shoes beside Farmer's analyzer, through the whole command and on one core.

use std::collections::BTreeMap;
use std::path::Path;

use oddsmith::internal::blackjack::{RANKS, Shoe};

use crate::farmer;
use crate::measure::{Desk, assert_same};
use crate::races::race;

/// The peer's figures for each upcard: the five totals, a blackjack and a bust.
const ENDINGS: usize = 7;

const REMOVED: [&str; RANKS] = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "a"];

/// Each row's shoe, and its figure in one column.
fn shoes_with(csv: &str, decks: u16, column: &str) -> (Vec<Shoe>, Vec<f64>) {
    let read_row = |row: csv::Result<BTreeMap<String, String>>| {
        let (row, mut shoe) = (row.unwrap(), Shoe::decks(decks));
        for (count, card) in shoe.counts.iter_mut().zip(REMOVED) {
            *count -= row.get(&format!("removed_{card}")).map_or(0, |removed| removed.parse().unwrap());
        }
        (shoe, row[column].parse::<f64>().unwrap())
    };
    csv::Reader::from_reader(csv.as_bytes()).deserialize().map(read_row).unzip()
}

fn as_cases(shoes: &[Shoe]) -> impl Iterator<Item = String> {
    shoes.iter().map(|shoe| shoe.counts.map(|count| count.to_string()).join(" "))
}

/// The house edge of half-dealt shoes. The peer is given one in `peer_step` of them, to keep its turn short.
fn half_dealt(desk: &Desk, peer: Option<&Path>, decks: u16, sample: usize, peer_step: usize) {
    let shoes = format!("shoes = {{ removed = {}, sample = {sample} }}", 26 * decks);
    let keys = format!("{shoes}\ngrid = {{ decks = {decks} }}\ninvalid = 'skip'\ndecimals = 15");
    desk.scenario("sweep", "blackjack", &keys);
    let command = "build sweep.toml --force --jobs 1 --out sweep";
    desk.time(command);
    let (shoes, edges) = shoes_with(&desk.read("sweep/sweep/t.csv"), decks, "house_edge");

    let (some_shoes, some_edges): (Vec<Shoe>, Vec<f64>) = shoes.iter().zip(edges).step_by(peer_step).unzip();
    let peer = peer.map(|program| {
        || {
            let (seconds, theirs) = farmer::ask(desk, program, "shoe", as_cases(&some_shoes));
            assert_same(&some_edges, &theirs, 1e-12);
            seconds / some_shoes.len() as f64
        }
    });
    race(3, &format!("a half-dealt {decks}-deck shoe"), &mut || desk.time(command) / shoes.len() as f64, peer);
}

pub(crate) fn blackjack(desk: &Desk, peer: Option<&Path>) {
    half_dealt(desk, peer, 6, 300, 30);
    half_dealt(desk, peer, 1, 1000, 5);
}

pub(crate) fn dealer(desk: &Desk, peer: Option<&Path>) {
    let command = "table dealer-overall decks=6 peek=false removed_2=0..9 removed_3=0..9 removed_5=0..9 \
        removed_10=0..19 removed_a=0..9 --columns total_17,total_18,total_19,total_20,total_21,blackjack,bust --jobs 1";
    desk.time(command);
    let (shoes, busts) = shoes_with(&desk.read("out"), 6, "bust");
    let overall_bust = |(shoe, by_upcard): (&Shoe, &[f64])| -> f64 {
        (0..RANKS).map(|upcard| shoe.chance(upcard) * by_upcard[(upcard + 1) * ENDINGS - 1]).sum()
    };
    // The peer's figures take far longer to print than to work out, so it is given only some shoes.
    let (some_shoes, some_busts): (Vec<Shoe>, Vec<f64>) = shoes.iter().zip(busts).step_by(11).unzip();
    let peer = peer.map(|program| {
        || {
            let (seconds, theirs) = farmer::ask(desk, program, "dealer", as_cases(&some_shoes));
            let theirs: Vec<f64> = some_shoes.iter().zip(theirs.chunks(RANKS * ENDINGS)).map(overall_bust).collect();
            assert_same(&some_busts, &theirs, 1e-12);
            seconds / some_shoes.len() as f64
        }
    });
    race(5, "a shoe", &mut || desk.time(command) / shoes.len() as f64, peer);
}
