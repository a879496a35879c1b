//! Gathers a card's cells, whatever its layout, and checks that they make one whole card.

use std::collections::BTreeMap;

use super::spelling::{WrittenCode, rank_name, row_name};
use crate::error::{Diagnostics, Fault, Result, quoted};
use crate::games::blackjack::{CardCode, CardRow, Hand, RANKS, Rank, StrategyCard};
use crate::input::sheet::{RowFaults, SheetRow};
use crate::value::spelling::trimmed;

/// A cell of a sheet.
#[derive(Clone, Copy)]
pub(super) struct Cell<'a> {
    pub(super) row: &'a SheetRow,
    pub(super) position: usize,
}

impl<'a> Cell<'a> {
    pub(super) fn text(self) -> &'a str {
        trimmed(&self.row.cell(self.position).text)
    }

    pub(super) fn is_code(self) -> bool {
        WrittenCode::read(self.text()).is_some()
    }

    pub(super) fn code(self) -> Result<WrittenCode, Fault> {
        let text = self.row.value(self.position)?;
        if text.is_empty() {
            let fix = "write a code in every cell of a hand's row; a cell that is merged across counts only once";
            return Err(Fault::new("the card has an empty cell", fix));
        }
        WrittenCode::read(text).ok_or_else(|| WrittenCode::unknown(text))
    }
}

struct HandRow<'a> {
    /// Where the hand is first named.
    named_at: Cell<'a>,
    codes: [Option<(WrittenCode, Cell<'a>)>; RANKS],
}

#[derive(Default)]
pub(super) struct Entries<'a> {
    rows: BTreeMap<CardRow, HandRow<'a>>,
    faults: RowFaults,
}

impl<'a> Entries<'a> {
    pub(super) fn refuse(&mut self, fault: Fault, cell: Cell) {
        self.faults.add(fault, cell.row.line, || cell.row.span(cell.position));
    }

    /// `hand` names the `rows`, and `code` stands at `cell`.
    pub(super) fn add(
        &mut self,
        (rows, hand): (&[CardRow], Cell<'a>),
        upcard: Rank,
        code: WrittenCode,
        cell: Cell<'a>,
    ) {
        for &row in rows {
            let code = code.in_row(row);
            let own = self.rows.entry(row).or_insert(HandRow { named_at: hand, codes: [None; RANKS] });
            let (first_code, first_cell) = *own.codes[upcard].get_or_insert((code, cell));
            let fault = if code.is_for_pairs() && !matches!(row, CardRow::Pair(_)) {
                let fix = "name the row as a pair, such as 8,8 or pair 8, or give it another code";
                Fault::new(format!("{} is no pair, so {} cannot be its code", row_name(row), quoted(cell.text())), fix)
            } else if first_code != code {
                let (first, SheetRow { file, line, .. }) = (quoted(first_cell.text()), first_cell.row);
                let (hand, upcard) = (row_name(row), rank_name(upcard));
                Fault::new(
                    format!("{hand} against {upcard} has two codes: this one, and {first} at {file}:{line}"),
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
    pub(super) fn finish(mut self, header: Cell) -> Result<StrategyCard> {
        // A cell that could not be read would be reported again as a gap.
        if self.faults.is_empty() {
            self.refuse_missing_upcards();
            self.refuse_missing_totals(CardRow::Hard, "hard", header);
            self.refuse_missing_totals(CardRow::Soft, "soft", header);
        }
        // Some programs give every split with its second-best action, and so never write a plain `P`.
        let codes = self.rows.values().flat_map(|own| own.codes.iter().flatten());
        let has_plain_split = codes.into_iter().any(|(code, _)| *code == WrittenCode::Full(CardCode::Split));
        let totals = StrategyCard::from_fn(|row, upcard| self.code_of_total(row, upcard));
        let card = StrategyCard::from_fn(|row, upcard| match row {
            CardRow::Pair(rank) => self.code_of_pair(rank, upcard, &totals, has_plain_split),
            _ => totals.code(row, upcard),
        });
        self.refuse_what_is_not_played(&card);
        let mut errors = Diagnostics::default();
        self.faults.report(&mut errors);
        errors.finish().map(|()| card)
    }

    fn refuse_missing_upcards(&mut self) {
        for upcard in 0..RANKS {
            if let Some((row, own)) = self.rows.iter().find(|(_, own)| own.codes[upcard].is_none()) {
                let cause = format!("the card has no code for {} against {}", row_name(*row), rank_name(upcard));
                self.refuse(Fault::new(cause, "give every hand a code for each of the ten upcards"), own.named_at);
            }
        }
    }

    fn refuse_missing_totals(&mut self, kind: fn(u8) -> CardRow, word: &str, header: Cell) {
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

    /// A [`StrategyCard`] has no place for some totals, such as hard 20, and would play them its own way in silence.
    fn refuse_what_is_not_played(&mut self, card: &StrategyCard) {
        let totals: Vec<CardRow> = self.rows.keys().copied().filter(|row| !matches!(row, CardRow::Pair(_))).collect();
        for (row, upcard) in totals.into_iter().flat_map(|row| (0..RANKS).map(move |upcard| (row, upcard))) {
            let Some((WrittenCode::Full(written), cell)) = self.rows[&row].codes[upcard] else { continue };
            if let Some(played) = card.code(row, upcard).filter(|played| *played != written) {
                let (verb, code) = if played == CardCode::Hit { ("hits", "H") } else { ("stands on", "S") };
                let cause = format!("every card {verb} {}, so it cannot have another code", row_name(row));
                self.refuse(Fault::new(cause, format!("give that total the code {code}, or leave it out")), cell);
            }
        }
    }

    /// Totals under the lowest row hit, and those over the highest stand.
    fn code_of_total(&self, row: CardRow, upcard: Rank) -> Option<CardCode> {
        let lower = match row {
            CardRow::Hard(_) => CardRow::Hard(0)..row,
            CardRow::Soft(_) => CardRow::Soft(0)..row,
            CardRow::Pair(_) => return None,
        };
        Some(match self.rows.get(&row).and_then(|own| own.codes[upcard]) {
            Some((WrittenCode::Full(code), _)) => code,
            _ if self.rows.range(lower).next().is_some() => CardCode::Stand,
            _ => CardCode::Hit,
        })
    }

    /// `None` only for a pair with no row.
    fn code_of_pair(&mut self, rank: Rank, upcard: Rank, totals: &StrategyCard, has_plain: bool) -> Option<CardCode> {
        use CardCode::{DoubleOrHit, DoubleOrStand, Hit, Split, SplitOrDouble, SplitOrHit, SplitOrStand, Stand};
        let (written, cell) = self.rows.get(&CardRow::Pair(rank))?.codes[upcard]?;
        let of_total = totals.code(CardRow::of_total(&Hand::of([rank, rank])), upcard)?;
        Some(match (written, of_total) {
            (WrittenCode::Full(SplitOrStand | SplitOrHit | SplitOrDouble), _) if !has_plain => Split,
            (WrittenCode::Full(code), _) => code,
            (WrittenCode::SplitOrTotal, Stand) => SplitOrStand,
            (WrittenCode::SplitOrTotal, Hit) => SplitOrHit,
            (WrittenCode::SplitOrTotal, DoubleOrHit | DoubleOrStand) => SplitOrDouble,
            (WrittenCode::SplitOrTotal, _) => {
                let cause = "this pair's total is surrendered, so it is unclear whether to split or to surrender";
                self.refuse(Fault::new(cause, "write the code for your rules, such as P, Rp or Rh"), cell);
                of_total
            }
            _ => of_total,
        })
    }
}
