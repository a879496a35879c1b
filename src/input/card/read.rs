//! Chooses the separator or the sheet under which a file holds a card.

use std::ops::ControlFlow;

use super::layouts::card_in;
use crate::error::{Error, Fault, Result, with_commas};
use crate::games::blackjack::StrategyCard;
use crate::input::sheet::{SheetReader, SheetRow};
use crate::user_file::UserFile;

/// A card is read whole. Even with a row for each cell, it has under a thousand.
const MOST_ROWS: usize = 2000;

pub(crate) fn read(file: &UserFile) -> Result<StrategyCard> {
    let mut reader = SheetReader::open(file, None)?;
    let (mut first_row, mut unreadable) = (None, None);
    for reading in reader.readings() {
        let mut rows: Vec<SheetRow> = Vec::new();
        let result = reader.rows(reading, &mut |row| {
            rows.push(row.clone());
            if rows.len() > MOST_ROWS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        first_row = first_row.or_else(|| rows.first().map(SheetRow::whole_span));
        match (card_in(&rows), result) {
            (Some(_), Ok(())) if rows.len() > MOST_ROWS => {
                let cause = format!("a strategy card may have at most {} rows", with_commas(MOST_ROWS as u64));
                let fault = Fault::new(cause, "keep one card in the file");
                return Err(Error::input(fault.at(&rows[MOST_ROWS].whole_span())));
            }
            (Some(card), result) => return result.and(card),
            (None, result) => unreadable = unreadable.or(result.err()),
        }
    }
    Err(unreadable.unwrap_or_else(|| {
        let fault = Fault::new(
            "the strategy card has no header that names the upcards",
            "put the upcards 2 to 10 and A above the codes, with the hands down the side, or the other way round; \
             or give the card the columns hand, upcard and code",
        );
        Error::input(fault.at(first_row.as_ref().unwrap_or(file.named_at())))
    }))
}
