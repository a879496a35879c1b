//! Reads a strategy card from every sheet of a file.
//!
//! A card is made of *blocks*: a header of upcards, and under it a line for each hand. Blocks may stand above and
//! beside each other, and the lines are the sheets' rows or else their columns. A sheet may instead have one row for
//! each hand and upcard, as our own CSV does.
//!
//! Each cell that is read is ticked off. What is left must not look like a hand or a run of codes, since a card that
//! is played without it gives a wrong figure.

mod entries;
mod spelling;

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use entries::{Cell, Entries};
use rustc_hash::FxHashSet;
pub(crate) use spelling::{CODES, Card, hand_rows, hand_text, upcard};
use spelling::{Section, WrittenCode, rows_under};

use super::sheet::{Fit, SheetReader, SheetRow};
use crate::error::{Error, Fault, Result, quoted};
use crate::games::blackjack::{CardRow, Rank, StrategyCard};
use crate::user_file::UserFile;
use crate::value::spelling::{became_a_date, looks_like_date_or_time, plain_name};

/// So many different upcards make a header, even if the others are missing from it.
const LEAST_UPCARDS: usize = 6;

/// The names of the hand, the upcard, the code and its fallback, where each has a column. The earlier name wins.
const COLUMNS: [&[&str]; 4] = [
    &["hand", "player's_hand", "player_hand", "player"],
    &["upcard", "dealer's_upcard", "dealer_upcard", "up_card", "dealer"],
    &["code", "action", "play", "best", "best_action"],
    &["otherwise", "action_otherwise"],
];

/// A sheet's rows, or its columns.
type Lines<'a> = Vec<Vec<Cell<'a>>>;

pub(crate) fn read(file: &UserFile) -> Result<StrategyCard> {
    let mut reader = SheetReader::open(file, None)?;
    let headings: Vec<Option<Section>> = reader.sheets.iter().map(|name| Section::of_heading(name)).collect();
    let sheets = if headings.is_empty() {
        let is_name = |text: &str| {
            upcard(text).is_some() || WrittenCode::read(text).is_some() || COLUMNS[0].contains(&&*plain_name(text))
        };
        let separator = reader.find_header(None, &is_name, &|_| Fit::Not)?.reading;
        reader.whole([separator])?
    } else {
        reader.whole(0..headings.len())?
    };

    // Pairs named 2 to A look like upcards too, so the way with more headers is the card's.
    let (rows, columns): (Vec<Lines>, Vec<Lines>) = sheets.iter().map(|rows| rows_and_columns(rows)).unzip();
    let headers = |sheets: &[Lines]| sheets.iter().flatten().map(|line| upcard_runs(line).len()).sum::<usize>();
    let lines = if headers(&columns) > headers(&rows) { &columns } else { &rows };

    let mut card = CardReader::default();
    for (sheet, lines) in lines.iter().enumerate() {
        if card.read_columns(&sheets[sheet]).is_none() {
            card.read_blocks(lines, headings.get(sheet).copied().flatten());
        }
    }
    let Some(header) = card.first_header else {
        let fault = Fault::new(
            "the strategy card has no header that names the upcards",
            "put the upcards 2 to 10 and A above the codes, with the hands down the side, or the other way round; \
             or give the card the columns hand, upcard and code",
        );
        let first_row = sheets.iter().flatten().next().map(SheetRow::whole_span);
        return Err(Error::input(fault.at(first_row.as_ref().unwrap_or(file.named_at()))));
    };
    // In our own tables, `hit` and `stand` under this header are the dealer's rule and no codes.
    for column in columns.iter().flatten() {
        let rules = column.iter().skip_while(|cell| cell.text() != "soft_17");
        rules.filter(|cell| ["hit", "stand"].contains(&cell.text())).for_each(|cell| card.tick(*cell));
    }
    lines.iter().flatten().for_each(|line| card.refuse_unread_hands(line));
    rows.iter().chain(&columns).flatten().for_each(|line| card.refuse_unread_codes(line));
    card.entries.finish(header)
}

fn rows_and_columns(rows: &[SheetRow]) -> (Lines<'_>, Lines<'_>) {
    let positions = 0..rows.iter().map(SheetRow::len).max().unwrap_or(0);
    let across = rows.iter().map(|row| positions.clone().map(|position| Cell { row, position }).collect()).collect();
    (across, positions.map(|position| rows.iter().map(|row| Cell { row, position }).collect()).collect())
}

/// The headers in a line: each is some upcards, with their places in the line.
fn upcard_runs(line: &[Cell]) -> Vec<Vec<(usize, Rank)>> {
    let mut runs: Vec<Vec<(usize, Rank)>> = vec![Vec::new()];
    for (place, cell) in line.iter().enumerate().filter(|(_, cell)| !cell.text().is_empty()) {
        let (rank, run) = (upcard(cell.text()), &runs[runs.len() - 1]);
        // Empty rows are not among the cells of a column.
        let is_after_gap =
            run.last().is_some_and(|&(last, _)| place > last + 1 || cell.row.line > line[last].row.line + 1);
        if !run.is_empty() && rank.is_none_or(|rank| is_after_gap && run.iter().any(|(_, own)| *own == rank)) {
            runs.push(Vec::new());
        }
        runs.last_mut().expect("there is a run").extend(rank.map(|rank| (place, rank)));
    }
    runs.retain(|run| {
        let ranks: BTreeSet<Rank> = run.iter().map(|(_, rank)| *rank).collect();
        // The hands 5 to 11 look like upcards too, but 12 comes next to them.
        let is_twelve = |cell: &Cell| cell.text().starts_with("12");
        ranks.len() >= LEAST_UPCARDS
            && run[0].0 > 0
            && !is_twelve(&line[run[0].0 - 1])
            && !line.get(run[run.len() - 1].0 + 1).is_some_and(is_twelve)
    });
    runs
}

struct Block {
    /// The index of its header among the lines.
    header: usize,
    upcards: Vec<(usize, Rank)>,
    section: Section,
}

impl Block {
    /// The places of its upcards, and of the hands just before them.
    fn places(&self) -> RangeInclusive<usize> {
        self.upcards[0].0 - 1..=self.upcards[self.upcards.len() - 1].0
    }
}

#[derive(Default)]
struct CardReader<'a> {
    entries: Entries<'a>,
    first_header: Option<Cell<'a>>,
    /// The cells that have been read, each by its row's address and its position.
    ticked: FxHashSet<(*const SheetRow, usize)>,
}

impl<'a> CardReader<'a> {
    fn tick(&mut self, cell: Cell) {
        self.ticked.insert((cell.row, cell.position));
    }

    fn is_read(&self, cell: Cell) -> bool {
        self.ticked.contains(&(cell.row, cell.position))
    }

    /// Reads a sheet that has a row for each hand and upcard. `None` if it has no header of such columns.
    fn read_columns(&mut self, rows: &'a [SheetRow]) -> Option<()> {
        let (start, [hand, up, code], otherwise) = rows.iter().enumerate().find_map(|(index, row)| {
            let names: Vec<(usize, String)> = row.filled().map(|(place, text)| (place, plain_name(text))).collect();
            let place = |name: &&str| names.iter().find(|(_, own)| own == name).map(|(place, _)| *place);
            let [hand, up, code, otherwise] = COLUMNS.map(|names| names.iter().find_map(place));
            Some((index, [hand?, up?, code?], otherwise))
        })?;
        let header = &rows[start];
        self.first_header.get_or_insert(Cell { row: header, position: hand });
        // Other columns of the table say more of the same hands, unless a second table stands beside it.
        let names: Vec<&str> = header.filled().map(|(_, text)| text).collect();
        let own: Vec<usize> = if has_repeat(&names) {
            vec![hand, up, code]
        } else {
            header.filled().map(|(position, _)| position).collect()
        };
        for row in &rows[start + 1..] {
            own.iter().for_each(|&position| self.tick(Cell { row, position }));
            let [hand, up, code] = [hand, up, code].map(|position| Cell { row, position });
            let otherwise = otherwise.map(|position| Cell { row, position }).filter(|cell| !cell.text().is_empty());
            match (rows_named(hand, Section::Hard), upcard(up.text()), code.code()) {
                (Some(rows), Some(rank), Ok(first)) => match otherwise.map(|cell| (cell, cell.code())) {
                    None => self.entries.add((&rows, hand), rank, first, code),
                    Some((_, Ok(second))) => self.entries.add((&rows, hand), rank, first.or_else(second), code),
                    Some((cell, Err(fault))) => self.entries.refuse(fault, cell),
                },
                // A note, or the header again.
                (None, None, Err(_)) => {}
                (None, ..) => self.entries.refuse(unknown_hand(hand), hand),
                (_, None, _) => {
                    let cause = format!("unknown upcard {}", quoted(up.text()));
                    self.entries.refuse(Fault::new(cause, "write 2 to 10, or A"), up);
                }
                (.., Err(fault)) => self.entries.refuse(fault, code),
            }
        }
        Some(())
    }

    /// A block goes on until another's header takes some of its places. `heading` is what the sheet's name says.
    fn read_blocks(&mut self, lines: &Lines<'a>, heading: Option<Section>) {
        let mut blocks: Vec<Block> = Vec::new();
        for (index, line) in lines.iter().enumerate() {
            for upcards in upcard_runs(line) {
                let mut block = Block { header: index, upcards, section: Section::Hard };
                let (first, last) = block.places().into_inner();
                blocks.retain(|other| *other.places().end() < first || *other.places().start() > last);
                let margin = blocks.iter().map(|other| other.places().end() + 1).filter(|&end| end <= first).max();
                let own = |line: &'_ Vec<Cell<'a>>| line[margin.unwrap_or(0)..=last].to_vec();
                let above = lines[..=index].iter().rev().map(own);
                let unread = above.take_while(|cells| !cells.iter().any(|cell| self.is_read(*cell)));
                let found =
                    unread.flatten().find_map(|cell| Section::of_heading(cell.text()).filter(|_| !cell.is_code()));
                block.section = found.or(heading).unwrap_or_default();
                block.upcards.iter().for_each(|(place, _)| self.tick(line[*place]));
                self.first_header.get_or_insert(line[first + 1]);
                blocks.push(block);
            }
            blocks.sort_by_key(|block| block.upcards[0].0);
            blocks.iter_mut().filter(|block| block.header < index).for_each(|block| self.read_line(block, line));
        }
    }

    /// Adds the codes of a hand's line. Any other line may be a heading, a key or a note.
    fn read_line(&mut self, block: &mut Block, line: &[Cell<'a>]) {
        let (first, last) = block.places().into_inner();
        let margin = line[..=first].iter().rev().copied().take_while(|cell| !self.is_read(*cell));
        let margin: Vec<Cell> = margin.filter(|cell| !cell.text().is_empty()).take(3).collect();
        let centred = line[first + 1..=last].iter().filter(|cell| !cell.is_code());
        let heading = margin.iter().chain(centred).find_map(|cell| Section::of_heading(cell.text()));
        block.section = heading.unwrap_or(block.section);

        let cells: Vec<Cell> = block.upcards.iter().map(|(place, _)| line[*place]).collect();
        let hand = margin.first().copied().unwrap_or(line[first]);
        let Some(rows) = rows_named(hand, block.section) else {
            let filled: Vec<&str> = cells.iter().map(|cell| cell.text()).filter(|text| !text.is_empty()).collect();
            if 2 * filled.len() > cells.len() && has_repeat(&filled) {
                self.entries.refuse(unknown_hand(hand), hand);
                cells.iter().chain([&hand]).for_each(|cell| self.tick(*cell));
            }
            return;
        };
        self.tick(hand);
        for (cell, (_, upcard)) in cells.into_iter().zip(&block.upcards) {
            self.tick(cell);
            match cell.code() {
                _ if rows.is_empty() => {}
                Ok(code) => self.entries.add((&rows, hand), *upcard, code, cell),
                Err(fault) => self.entries.refuse(fault, cell),
            }
        }
    }

    fn refuse_unread_hands(&mut self, line: &[Cell]) {
        let hands = line.iter().enumerate().filter_map(|(place, cell)| Some((place, *cell, hand_rows(cell.text())?)));
        let (read, unread): (Vec<_>, Vec<_>) = hands.partition(|(_, cell, _)| self.is_read(*cell));
        let read: BTreeSet<Vec<CardRow>> = read.into_iter().map(|(.., rows)| rows).collect();
        for (place, cell, rows) in unread {
            let text = plain_name(cell.text());
            // A title may well hold a number, `4-8` decks or `S17`.
            let may_be_title = text.bytes().all(|byte| byte.is_ascii_digit())
                || (matches!(rows[0], CardRow::Hard(_)) && !text.contains("hard"))
                || ["s17", "soft_17", "bj", "blackjack"].contains(&text.as_str());
            let has_code = line.get(place + 1).is_some_and(|next| next.is_code() && !self.is_read(*next));
            // Some cards name each hand on both sides.
            if has_code || !(may_be_title || read.contains(&rows)) {
                let cause = format!("the hand {} stands under no header of upcards", quoted(cell.text()));
                self.entries.refuse(Fault::new(cause, "move it into the card, with a code for each upcard"), cell);
                line[place..].iter().skip(1).take_while(|next| next.is_code()).for_each(|next| self.tick(*next));
            }
        }
    }

    /// A key lists each code once, and stands apart. Other codes that are left over belong to some hand.
    fn refuse_unread_codes(&mut self, line: &[Cell]) {
        let are_joined = |a: &Cell, b: &Cell| a.is_code() && b.is_code() && b.row.line <= a.row.line + 1;
        for run in line.chunk_by(are_joined) {
            let unread: Vec<Cell> = run.iter().copied().filter(|cell| !self.is_read(*cell)).collect();
            let texts: Vec<&str> = unread.iter().map(|cell| cell.text()).collect();
            if !unread.is_empty() && (unread.len() < run.len() || has_repeat(&texts)) {
                let fault = Fault::new(
                    format!("the code {} has no hand and upcard of its own", quoted(texts[0])),
                    "give each hand one code under each upcard; set a key apart by an empty row or column",
                );
                self.entries.refuse(fault, unread[0]);
                unread.into_iter().for_each(|cell| self.tick(cell));
            }
        }
    }
}

fn has_repeat(texts: &[&str]) -> bool {
    texts.iter().collect::<FxHashSet<_>>().len() < texts.len()
}

fn rows_named(hand: Cell, section: Section) -> Option<Vec<CardRow>> {
    rows_under(section, hand.row.value(hand.position).ok()?)
}

fn unknown_hand(hand: Cell) -> Fault {
    match hand.row.value(hand.position) {
        Err(fault) => fault,
        Ok("") => Fault::new("these codes have no hand", "name it, as in hard 16, A,7 or 8,8"),
        Ok(text) if looks_like_date_or_time(text) => became_a_date(text),
        Ok(text) => Fault::new(
            format!("unknown hand {}", quoted(text)),
            "name a total (16, hard 16, 5-8, 17+), a soft hand (A7, soft 18) or a pair (8-8, 88, pair 8)",
        ),
    }
}
