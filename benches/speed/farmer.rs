//! Talks to a program around Eric Farmer's analyzer. That is GPL, so it is no part of this project.
//!
//! The program takes a job's name as its argument, and reads a case a line from standard input. It
//! prints the seconds that the analyzer took for all the cases, then each case's figures.
//!
//! | job | a case | its figures |
//! |---|---|---|
//! | `dealer` | the cards left of each rank, 2 to 10 and then aces | for each upcard in that order: 17 to 21, blackjack, bust; standing on soft 17, with no peek |
//! | `shoe` | the same | the house edge under CDZ-, with our default rules |
//! | `game` | `decks,soft_17,double_on,double_after_split,split_hands,resplit_aces,surrender`, as a row of our CSV | the house edge under CDZ- |

use std::path::Path;

use crate::measure::{Desk, numbers, time};

pub(crate) fn ask(desk: &Desk, program: &Path, job: &str, cases: impl Iterator<Item = String>) -> (f64, Vec<f64>) {
    desk.write("in", cases.map(|case| case + "\n").collect::<String>());
    time(desk.command(program, [job]));
    let mut figures = numbers(&desk.read("out"));
    (figures.remove(0), figures)
}
