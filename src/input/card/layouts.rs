//! Finds the hands, upcards and codes in a sheet.

use std::collections::BTreeSet;

use super::entries::{CardCells, CellInSheet};
use super::hands::{self, CardPart};
use crate::error::{Fault, Result, quoted};
use crate::games::blackjack::{CardRow, Rank, StrategyCard};
use crate::input::sheet::SheetRow;
use crate::value::spelling::{became_a_date, looks_like_date_or_time, plain_name};

/// So many different upcards make a header, even if the others are missing from it.
const LEAST_UPCARDS: usize = 6;

/// The card in these rows, or `None` if they have no header.
pub(super) fn card_in(rows: &[SheetRow]) -> Option<Result<StrategyCard>> {
    let width = rows.iter().map(SheetRow::len).max()?;
    let across = rows.iter().map(|row| (0..width).map(|position| CellInSheet { row, position }).collect());
    let down = (0..width).map(|position| rows.iter().map(|row| CellInSheet { row, position }).collect());
    long(rows).or_else(|| wide(across)).or_else(|| wide(down))
}

/// One row for each hand and upcard, as our own CSV has.
fn long(rows: &[SheetRow]) -> Option<Result<StrategyCard>> {
    let (start, columns) = rows.iter().enumerate().find_map(|(index, row)| Some((index, LongColumns::of(row)?)))?;
    let mut entries = CardCells::default();
    for row in &rows[start + 1..] {
        let at = |position| CellInSheet { row, position };
        let (hand, upcard, code) = (at(columns.hand), at(columns.upcard), at(columns.code));
        let (named, rank) = (hands::rows(hand.text(), CardPart::Hard), hands::upcard(upcard.text()));
        match (named, rank, code.code()) {
            (Some(named), Some(rank), Ok(first)) => {
                let otherwise = columns.otherwise.and_then(|position| at(position).code().ok());
                entries.add((&named, hand), rank, otherwise.map_or(first, |other| first.or_else(other)), code);
            }
            // A note, or the header again.
            (None, None, Err(_)) => {}
            (None, ..) => entries.refuse(unknown_hand(hand), hand),
            (_, None, _) => {
                let cause = format!("unknown upcard {}", quoted(upcard.text()));
                entries.refuse(Fault::new(cause, "write 2 to 10, or A"), upcard);
            }
            (.., Err(fault)) => entries.refuse(fault, code),
        }
    }
    Some(entries.finish(CellInSheet { row: &rows[start], position: columns.hand }))
}

struct LongColumns {
    hand: usize,
    upcard: usize,
    code: usize,
    otherwise: Option<usize>,
}

impl LongColumns {
    fn of(header: &SheetRow) -> Option<Self> {
        let names: Vec<(usize, String)> =
            header.filled().map(|(position, text)| (position, plain_name(text))).collect();
        let column = |wanted: &[&str]| {
            wanted
                .iter()
                .find_map(|wanted| names.iter().find(|(_, name)| name == wanted).map(|(position, _)| *position))
        };
        Some(Self {
            hand: column(&["hand", "player's_hand", "player_hand", "player"])?,
            upcard: column(&["upcard", "dealer's_upcard", "dealer_upcard", "up_card", "dealer"])?,
            code: column(&["code", "action", "play", "best", "best_action"])?,
            otherwise: column(&["otherwise", "action_otherwise"]),
        })
    }
}

/// Upcards along a line, and a line for each hand after it. The lines are the sheet's rows, or its columns.
fn wide<'a>(lines: impl Iterator<Item = Vec<CellInSheet<'a>>>) -> Option<Result<StrategyCard>> {
    let (mut entries, mut runs, mut first_header) = (CardCells::default(), Vec::<UpcardRun>::new(), None);
    // The last heading, which holds for a header that follows it.
    let mut heading = None;
    for line in lines {
        let mut new_runs = UpcardRun::all_in(&line);
        if new_runs.is_empty() {
            let mut filled = line.iter().filter(|cell| !cell.text().is_empty());
            let only_cell = filled.next().filter(|_| filled.next().is_none());
            heading = only_cell.and_then(|cell| CardPart::of_heading(cell.text())).or(heading);
            let has_hand = runs.iter_mut().fold(false, |any, run| run.read(&line, &mut entries) | any);
            heading.take_if(|_| has_hand);
        } else {
            for run in &mut new_runs {
                run.section = run.heading_in(&line).or(heading).unwrap_or_default();
            }
            first_header = first_header.or(Some(line[new_runs[0].upcards[0].0]));
            runs = new_runs;
        }
    }
    Some(entries.finish(first_header?))
}

/// A run of upcards in a header. A sheet may have several side by side, each with its own hands before it.
struct UpcardRun {
    /// Where its margin starts. The margin ends at the first upcard.
    margin: usize,
    upcards: Vec<(usize, Rank)>,
    section: CardPart,
}

impl UpcardRun {
    fn all_in(line: &[CellInSheet]) -> Vec<Self> {
        let mut runs = vec![Self { margin: 0, upcards: Vec::new(), section: CardPart::Hard }];
        let mut other_hands = 0;
        for (index, cell) in line.iter().enumerate().filter(|(_, cell)| !cell.text().is_empty()) {
            let rank = hands::upcard(cell.text());
            other_hands += usize::from(rank.is_none() && hands::rows(cell.text(), CardPart::Hard).is_some());
            let open = &runs[runs.len() - 1].upcards;
            if let Some(&(last, _)) = open.last() {
                let starts_again = index > last + 1 && open.iter().any(|(_, own)| Some(*own) == rank);
                if rank.is_none() || starts_again {
                    runs.push(Self { margin: last + 1, upcards: Vec::new(), section: CardPart::Hard });
                }
            }
            if let (Some(rank), Some(run)) = (rank, runs.last_mut()) {
                run.upcards.push((index, rank));
            }
        }
        // The hands 5 to 11 look like upcards too, but they come with many other hands.
        runs.retain(|run| {
            let ranks: BTreeSet<Rank> = run.upcards.iter().map(|(_, rank)| *rank).collect();
            ranks.len() >= LEAST_UPCARDS && run.upcards[0].0 > 0 && other_hands <= 2
        });
        runs
    }

    fn margin_of<'l, 'a>(&self, line: &'l [CellInSheet<'a>]) -> &'l [CellInSheet<'a>] {
        &line[self.margin..self.upcards[0].0]
    }

    fn heading_in(&self, line: &[CellInSheet]) -> Option<CardPart> {
        self.margin_of(line).iter().find_map(|cell| CardPart::of_heading(cell.text()))
    }

    /// Adds the line's codes, and tells whether it is a hand's line, not a heading, a key or a note.
    fn read<'a>(&mut self, line: &[CellInSheet<'a>], entries: &mut CardCells<'a>) -> bool {
        self.section = self.heading_in(line).unwrap_or(self.section);
        let hand = self.margin_of(line).iter().rfind(|cell| !cell.text().is_empty());
        let Some((hand, rows)) = hand.and_then(|hand| Some((*hand, self.rows_named(*hand)?))) else {
            let codes = self.upcards.iter().filter(|(index, _)| line[*index].code().is_ok()).count();
            let is_key =
                hand.is_some_and(|hand| ["key", "legend"].contains(&plain_name(hand.text()).trim_matches(':')));
            if 2 * codes > self.upcards.len() && !is_key {
                let hand = *hand.unwrap_or(&line[self.upcards[0].0 - 1]);
                entries.refuse(unknown_hand(hand), hand);
            }
            return false;
        };
        for &(index, upcard) in &self.upcards {
            match line[index].code() {
                Ok(code) => entries.add((&rows, hand), upcard, code, line[index]),
                Err(fault) => entries.refuse(fault, line[index]),
            }
        }
        true
    }

    fn rows_named(&self, hand: CellInSheet) -> Option<Vec<CardRow>> {
        hands::rows(hand.text(), self.section).filter(|_| hand.cell().fault().is_none())
    }
}

fn unknown_hand(hand: CellInSheet) -> Fault {
    let text = hand.text();
    match hand.cell().fault() {
        Some(fault) => fault,
        None if looks_like_date_or_time(text) => became_a_date(text),
        None if text.is_empty() => Fault::new("these codes have no hand", "name it, as in hard 16, A,7 or 8,8"),
        None => Fault::new(
            format!("unknown hand {}", quoted(text)),
            "name a total (16, hard 16, 5-8, 17+), a soft hand (A7, soft 18) or a pair (8-8, 88, pair 8)",
        ),
    }
}
