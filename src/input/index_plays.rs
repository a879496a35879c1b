//! Reads a sheet of index plays, such as `blackjack-indices` writes.
//!
//! ```text
//! hand,upcard,action,when,index
//! insurance,A,insure,at_or_above,3
//! hard 12,4,hit,below,0
//! ```

use super::card;
use super::sheet::{RowFaults, SheetRow, small_table};
use crate::error::{Diagnostics, Error, Fault, Result, quoted};
use crate::games::blackjack::{Action, CardRow, Rank};
use crate::games::counting::{IndexPlay, Play, Side};
use crate::user_file::UserFile;
use crate::value::spelling::{self, Notation, plain_name};

const COLUMNS: [&str; 5] = ["hand", "upcard", "action", "when", "index"];

/// In the order in which a player weighs them, which suits a sheet, where the first row that holds wins.
pub(crate) const ACTIONS: [(&str, Option<Action>); 6] = [
    ("insure", None),
    ("surrender", Some(Action::Surrender)),
    ("split", Some(Action::Split)),
    ("double", Some(Action::Double)),
    ("stand", Some(Action::Stand)),
    ("hit", Some(Action::Hit)),
];

const GREATEST_INDEX: i64 = 1_000_000_000;

/// The plays in the order of their rows. Other columns are passed over.
pub(crate) fn read(file: &UserFile) -> Result<Vec<IndexPlay>> {
    let (rows, positions) = small_table(file, COLUMNS)?;
    if rows.is_empty() {
        let fault =
            Fault::new(format!("{} has no index plays", file.path()), "add a row, or set `index_plays` to none");
        return Err(Error::input(fault.at(file.named_at())));
    }
    let (mut plays, mut faults, mut errors) = (Vec::new(), RowFaults::default(), Diagnostics::default());
    for row in &rows {
        if let Err((fault, position)) = add_row(row, positions, &mut plays) {
            faults.add(fault, row.line, || row.span(position));
        }
    }
    faults.report(&mut errors);
    errors.finish().map(|()| plays)
}

/// Adds one play, or one for each total of a range. A fault comes with its cell's position.
fn add_row(row: &SheetRow, positions: [usize; 5], plays: &mut Vec<IndexPlay>) -> Result<(), (Fault, usize)> {
    fn cell<T>(row: &SheetRow, position: usize, read: fn(&str) -> Result<T, Fault>) -> Result<T, (Fault, usize)> {
        row.value(position).and_then(read).map_err(|fault| (fault, position))
    }
    let [hand, upcard, action, when, index] = positions;
    let (hands, upcard) = (cell(row, hand, read_hands)?, cell(row, upcard, read_upcard)?);
    let (does, side) = (cell(row, action, read_action)?, cell(row, when, read_side)?);
    let counts = side.of(cell(row, index, read_index)?);
    for held in hands {
        let fix = "split only a pair, such as `pair 10`, and write insurance as `insurance`, `A` and `insure`";
        let misfit = || (Fault::new("the hand, the upcard and the action do not go together", fix), action);
        let own = IndexPlay { play: Play::of(held, does, upcard).ok_or_else(misfit)?, upcard, counts: counts.clone() };
        // Two indices on one side of a play would make it the looser of the two.
        let key = |play: &IndexPlay| (play.play, play.upcard, play.counts.start == i64::MIN);
        match plays.iter().find(|earlier| key(earlier) == key(&own)) {
            None => plays.push(own),
            Some(earlier) if *earlier == own => {}
            Some(_) => {
                let fix = "keep one index for each play; the indices of each game need a sheet of their own";
                return Err((Fault::new("an earlier row gives this play another index", fix), index));
            }
        }
    }
    Ok(())
}

/// `None` is insurance.
fn read_hands(text: &str) -> Result<Vec<Option<CardRow>>, Fault> {
    if plain_name(text) == "insurance" {
        return Ok(vec![None]);
    }
    let rows = card::hand_rows(text).filter(|rows| rows.iter().all(|row| row.index().is_some()));
    let fix = "write hard 5 to hard 19, soft 13 to soft 20, pair 2 to pair A, or insurance";
    let rows = rows.ok_or_else(|| Fault::new(format!("`hand` cannot be {}", quoted(text)), fix))?;
    Ok(rows.into_iter().map(Some).collect())
}

fn read_upcard(text: &str) -> Result<Rank, Fault> {
    card::upcard(text).ok_or_else(|| Fault::new(format!("`upcard` cannot be {}", quoted(text)), "write 2 to 10, or A"))
}

fn read_action(text: &str) -> Result<Option<Action>, Fault> {
    let found = ACTIONS.into_iter().find(|(name, _)| *name == plain_name(text));
    found.map(|(_, action)| action).ok_or_else(|| Fault::unknown("`action` value", text, ACTIONS.map(|(name, _)| name)))
}

/// A bare `+` or `-` is not read: printed tables differ on whether `0-` takes in 0.
fn read_side(text: &str) -> Result<Side, Fault> {
    match (plain_name(text).as_str(), text) {
        ("at_or_above", _) | (_, ">=" | "≥") => Ok(Side::AtOrAbove),
        ("below", _) | (_, "<") => Ok(Side::Below),
        _ => Err(Fault::new(
            format!("`when` cannot be {}", quoted(text)),
            "write at_or_above or below; a play made at or below 0 is made below 1",
        )),
    }
}

fn read_index(text: &str) -> Result<i64, Fault> {
    let reading = spelling::number(text).ok().filter(|reading| reading.if_grouped.is_none());
    let whole = reading
        .filter(|reading| matches!(reading.notation, Notation::Decimal(_)))
        .and_then(|reading| reading.number.as_whole());
    let index = whole.filter(|index| (-GREATEST_INDEX..=GREATEST_INDEX).contains(index));
    let fix = "write a whole number, since the count is rounded down to one";
    index.ok_or_else(|| Fault::new(format!("`index` cannot be {}", quoted(text)), fix))
}
