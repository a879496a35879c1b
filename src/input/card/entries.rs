//! Gathers a card's cells, whatever its layout, and checks that they make one whole card.

use std::collections::BTreeMap;

use super::codes::WrittenCode;
use super::hands::{rank_name, row_name};
use crate::error::{Diagnostics, Fault, Result, Span};
use crate::games::blackjack::{CardCode, CardRow, RANKS, Rank, StrategyCard};
use crate::input::sheet::{RowFaults, SheetCell, SheetRow};
use crate::value::spelling::trimmed;

/// A cell of the sheet.
#[derive(Clone, Copy)]
pub(super) struct CellInSheet<'a> {
    pub(super) row: &'a SheetRow,
    pub(super) position: usize,
}

impl<'a> CellInSheet<'a> {
    pub(super) fn cell(self) -> SheetCell<'a> {
        self.row.cell(self.position)
    }

    pub(super) fn text(self) -> &'a str {
        trimmed(self.cell().text)
    }

    pub(super) fn code(self) -> Result<WrittenCode, Fault> {
        if self.text().is_empty() {
            let fix = "write a code in every cell of a hand's row; a cell that is merged across counts only once";
            return Err(Fault::new("the card has an empty cell", fix));
        }
        self.cell().fault().map_or_else(|| WrittenCode::read(self.text()), Err)
    }

    fn span(self) -> Span {
        self.row.span(self.position)
    }
}

struct HandRow<'a> {
    /// Where the hand is first named.
    named_at: CellInSheet<'a>,
    codes: [Option<(CardCode, CellInSheet<'a>)>; RANKS],
}

#[derive(Default)]
pub(super) struct CardCells<'a> {
    rows: BTreeMap<CardRow, HandRow<'a>>,
    faults: RowFaults,
    has_fault: bool,
}

impl<'a> CardCells<'a> {
    pub(super) fn refuse(&mut self, fault: Fault, cell: CellInSheet) {
        self.has_fault = true;
        if !self.faults.is_full() {
            self.faults.add(fault, cell.row.line, || cell.span());
        }
    }

    /// `hand` names the `rows`, and `code` stands at `cell`.
    pub(super) fn add(
        &mut self,
        (rows, hand): (&[CardRow], CellInSheet<'a>),
        upcard: Rank,
        code: WrittenCode,
        cell: CellInSheet<'a>,
    ) {
        for &row in rows {
            let code = code.in_row(row);
            let own = self.rows.entry(row).or_insert(HandRow { named_at: hand, codes: [None; RANKS] });
            let (first_code, first_cell) = *own.codes[upcard].get_or_insert((code, cell));
            let fault = if code.splits() && !matches!(row, CardRow::Pair(_)) {
                let fix = "name the row as a pair, such as 8,8 or pair 8, or give it another code";
                Fault::new(format!("{} is no pair, and cannot be split", row_name(row)), fix)
            } else if first_code != code {
                let (hand, upcard) = (row_name(row), rank_name(upcard));
                let (first, line) = (first_cell.text(), first_cell.row.line);
                Fault::new(
                    format!("{hand} against {upcard} has two codes: this one, and `{first}` on line {line}"),
                    "keep one card in the file, and name soft hands as A,7 or soft 18; \
                     jack, queen and king must agree with ten",
                )
            } else {
                continue;
            };
            return self.refuse(fault, cell);
        }
    }

    /// `header` is where to point when a whole kind of hand is missing.
    pub(super) fn finish(mut self, header: CellInSheet) -> Result<StrategyCard> {
        // A cell that could not be read would be reported again as a gap.
        if !self.has_fault {
            self.refuse_missing_upcards();
            self.refuse_missing_totals(CardRow::Hard, "hard", header);
            self.refuse_missing_totals(CardRow::Soft, "soft", header);
        }
        let card = StrategyCard::from_fn(|row, upcard| self.code(row, upcard));
        let mut errors = Diagnostics::default();
        self.faults.report(&mut errors);
        errors.finish().map(|()| card)
    }

    fn refuse_missing_upcards(&mut self) {
        for upcard in 0..RANKS {
            let mut lacking = self.rows.iter().filter(|(_, own)| own.codes[upcard].is_none());
            if let Some((row, own)) = lacking.next() {
                let cause = format!("the card has no code for {} against {}", row_name(*row), rank_name(upcard));
                self.refuse(Fault::new(cause, "give every hand a code for each of the ten upcards"), own.named_at);
            }
        }
    }

    fn refuse_missing_totals(&mut self, kind: fn(u8) -> CardRow, word: &str, header: CellInSheet) {
        let given: Vec<u8> = (4..=21).filter(|&total| self.rows.contains_key(&kind(total))).collect();
        if given.is_empty() {
            let fix = format!("add them, with names such as {word} 17");
            self.refuse(Fault::new(format!("the card has no {word} hands"), fix), header);
        }
        for neighbours in given.windows(2).filter(|neighbours| neighbours[1] > neighbours[0] + 1) {
            let missing: Vec<String> = (neighbours[0] + 1..neighbours[1]).map(|total| row_name(kind(total))).collect();
            let fault = Fault::new(
                format!("the card has no row for {}", missing.join(", ")),
                "add it: only the totals under the lowest row and over the highest may be left out",
            );
            self.refuse(fault, self.rows[&kind(neighbours[1])].named_at);
        }
    }

    /// Totals under the lowest row hit, those over the highest stand, and a missing pair plays as its total.
    fn code(&self, row: CardRow, upcard: Rank) -> Option<CardCode> {
        if let Some(own) = self.rows.get(&row) {
            return own.codes[upcard].map(|(code, _)| code);
        }
        let lower = match row {
            CardRow::Hard(_) => CardRow::Hard(0)..row,
            CardRow::Soft(_) => CardRow::Soft(0)..row,
            CardRow::Pair(_) => return None,
        };
        Some(if self.rows.range(lower).next().is_some() { CardCode::Stand } else { CardCode::Hit })
    }
}
