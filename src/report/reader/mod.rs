//! The reader's form of a table: words for names, one sentence for what never changes, and parts under headings.
//!
//! The page and every format for readers set a [`ReaderTable`], so they cannot disagree. What is the same in every
//! row is known only at the end, so the rows wait until then, each filed under its part.

mod layout;

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::Path;

use indexmap::IndexSet;
pub(crate) use layout::{Purpose, ReaderColumn, TableLayout, spans};
use sha2::{Digest, Sha256};
use unicode_width::UnicodeWidthStr;

use super::sink::Presented;
use super::words::{self, ReaderCell, Rules, TextForm, capitalised};
use crate::batch::{Batch, Row};
use crate::error::{IoContext, Result};
use crate::schema::Schema;
use crate::spill::Buckets;

/// A key explains no more than so many texts in a notation.
const MOST_EXPLAINED: usize = 100;

pub(crate) struct ReaderTable {
    pub(crate) layout: TableLayout,
    /// It keeps no more than these, though it finds the rules of all.
    pub(crate) most_rows: u64,
    /// How many rows it holds.
    pub(crate) len: u64,
    /// More rows came than it had room for.
    pub(crate) is_cut: bool,
    pub(crate) rules: Rules,
    schema: Schema,
    mark: u8,
    rows: Buckets,
    /// By a hash of their `split_by` values, so that long labels take no room.
    part_numbers: HashMap<[u8; 32], usize>,
}

impl ReaderTable {
    pub(crate) fn new(table: &Presented, scratch: &Path) -> Self {
        Self {
            layout: TableLayout::new(table),
            most_rows: u64::MAX,
            len: 0,
            is_cut: false,
            rules: table.rules.clone(),
            schema: table.schema.clone(),
            mark: table.view.csv.decimal,
            rows: Buckets::new(scratch),
            part_numbers: HashMap::new(),
        }
    }

    pub(crate) fn add(&mut self, batch: &Batch) -> Result<()> {
        self.rules.add_all(batch);
        for row in batch.rows() {
            if self.len == self.most_rows {
                self.is_cut = true;
                break;
            }
            let cells: Vec<ReaderCell> = self.layout.columns.iter().map(|column| self.cell(column, row)).collect();
            let part = self.part_of(row);
            self.rows.push(part, &cells).doing("write a temporary file")?;
            self.len += 1;
        }
        Ok(())
    }

    fn cell(&self, column: &ReaderColumn, row: Row) -> ReaderCell {
        match column.purpose {
            Purpose::Rule => words::rule_cell(&self.schema, column.field, row, self.mark),
            _ => words::cell(&self.schema[column.field], row.get(column.field), self.mark),
        }
    }

    /// Goes by the values themselves, since two of them may print alike.
    fn part_of(&mut self, row: Row) -> usize {
        if self.layout.split_by.is_empty() {
            return 0;
        }
        let mut hash = Sha256::new();
        for &place in &self.layout.split_by {
            let text = row.get(self.layout.columns[place].field).to_value_as_compared().exact_text();
            hash.update((text.len() as u64).to_le_bytes());
            hash.update(text);
        }
        let next = self.part_numbers.len();
        *self.part_numbers.entry(hash.finalize().into()).or_insert(next)
    }

    /// The rules of the whole table, less those that a column or the headings of its parts show.
    pub(crate) fn rules_in_words(&self) -> Vec<String> {
        let TableLayout { columns, .. } = &self.layout;
        let is_shown = |field| (0..columns.len()).any(|at| columns[at].field == field && !self.layout.may_move(at));
        let stated = self.rules.stated(&self.schema, self.mark).into_iter();
        stated.filter(|(field, _)| !is_shown(*field)).map(|(_, phrase)| phrase).collect()
    }

    /// In the order of their first rows. A table with no rows has one part, for its headings.
    pub(crate) fn parts(&self) -> impl Iterator<Item = io::Result<TablePart<'_>>> {
        let held: Vec<usize> = self.rules.held().into_iter().map(|(field, _)| field).collect();
        (0..self.rows.len().max(1)).map(move |number| TablePart::new(self, &held, number))
    }
}

/// The rows that share their `split_by` values, or all rows of a table that is not split.
pub(crate) struct TablePart<'a> {
    pub(crate) heading: Option<String>,
    /// What is the same in all its rows, beyond the rules of the whole table.
    pub(crate) rules: Vec<String>,
    /// The columns that it shows, by their places in the layout: no rule that is the same in all its rows.
    pub(crate) places: Vec<usize>,
    /// For each column of the layout.
    pub(crate) extents: Vec<Extent>,
    /// Each code in its cells, with its meaning.
    key: Vec<(String, String)>,
    table: &'a ReaderTable,
    number: usize,
}

/// The room that a column's cells take, in characters.
#[derive(Clone, Copy, Default)]
pub(crate) struct Extent {
    pub(crate) longest: usize,
    /// The most that a number has from its decimal mark on, and the most that one has besides.
    pub(crate) tail: usize,
    pub(crate) head: usize,
}

impl<'a> TablePart<'a> {
    /// The `held` fields are the same throughout the table, whose own rules state them.
    fn new(table: &'a ReaderTable, held: &[usize], number: usize) -> io::Result<Self> {
        let layout @ TableLayout { columns, split_by, .. } = &table.layout;
        let mut found = Findings::new(columns.len());
        table.rows.each(number, |row| {
            found.add(columns, row);
            Ok(())
        })?;
        let Findings { first_row, varies, extents, key, explained } = found;

        let (mut rules, mut places) = (Vec::new(), Vec::new());
        for (place, column) in columns.iter().enumerate().filter(|(place, _)| !split_by.contains(place)) {
            // Where rows were left out, what the others have in common may not hold for the part.
            let is_constant = !varies[place] && !first_row.is_empty() && !table.is_cut;
            match layout.may_move(place) {
                true if held.contains(&column.field) => {}
                true if is_constant => rules.push(first_row[place].phrase.clone()),
                _ => places.extend(column.is_written.then_some(place)),
            }
        }
        rules.retain(|phrase| !phrase.is_empty());
        if places.is_empty() {
            places = (0..columns.len()).filter(|&place| columns[place].is_written).collect();
        }
        let is_headed = !split_by.is_empty() && !first_row.is_empty();
        let heading = is_headed.then(|| layout.heading(split_by, &first_row));
        // A rule that has no column is explained in its phrase.
        let explained = explained.into_iter().filter(|(place, _)| places.contains(place)).map(|(_, entry)| entry);
        let headings = columns.iter().flat_map(|wide| layout.across.iter().zip(&wide.across));
        let of_headings = headings.filter_map(|(column, cell)| column.explained(cell)).take(MOST_EXPLAINED);
        let key = key.into_values().chain(explained).chain(of_headings).collect::<IndexSet<_>>().into_iter().collect();
        Ok(Self { heading, rules, places, extents, key, table, number })
    }

    /// Each column that it shows, with the room that its cells take.
    pub(crate) fn columns(&self) -> impl Iterator<Item = (&'a ReaderColumn, Extent)> + Clone {
        self.places.iter().map(|&place| (&self.table.layout.columns[place], self.extents[place]))
    }

    /// Visits each row, with a cell for each column that it shows.
    pub(crate) fn each_row(&self, mut visit: impl FnMut(&[&ReaderCell]) -> io::Result<()>) -> io::Result<()> {
        let shown = |row: Vec<ReaderCell>| visit(&self.places.iter().map(|&place| &row[place]).collect::<Vec<_>>());
        self.table.rows.each(self.number, shown)
    }

    /// All its rows, with a cell for each column of the layout.
    pub(crate) fn rows(&self) -> io::Result<Vec<Vec<ReaderCell>>> {
        let mut rows = Vec::new();
        self.table.rows.each(self.number, |row| {
            rows.push(row);
            Ok(())
        })?;
        Ok(rows)
    }

    pub(crate) fn key_sentence(&self) -> Option<String> {
        words::key_sentence(&self.key)
    }
}

impl TableLayout {
    /// Some cells of a row as a heading: `6 decks, dealer hits soft 17`.
    pub(crate) fn heading(&self, places: &[usize], row: &[ReaderCell]) -> String {
        let phrases = places.iter().enumerate().map(|(order, &place)| {
            let (column, cell) = (&self.columns[place], &row[place]);
            match column.purpose {
                _ if cell.text.is_empty() => format!("{}: none", column.full_heading),
                Purpose::Name if cell.form == TextForm::Words => cell.text.clone(),
                Purpose::Rule if !cell.phrase.is_empty() && order == 0 => capitalised(&cell.phrase),
                Purpose::Rule if !cell.phrase.is_empty() => cell.phrase.clone(),
                _ => format!("{}: {}", column.full_heading, cell.text),
            }
        });
        phrases.collect::<Vec<_>>().join(", ")
    }
}

/// What one pass over a part's rows finds.
struct Findings {
    first_row: Vec<ReaderCell>,
    varies: Vec<bool>,
    extents: Vec<Extent>,
    /// Codes and their meanings, by their place in the model's order.
    key: BTreeMap<u64, (String, String)>,
    /// Texts in a notation and their meanings, each with the place of its column.
    explained: IndexSet<(usize, (String, String))>,
}

impl Findings {
    fn new(width: usize) -> Self {
        let extents = vec![Extent::default(); width];
        Self {
            first_row: Vec::new(),
            varies: vec![false; width],
            extents,
            key: BTreeMap::new(),
            explained: IndexSet::new(),
        }
    }

    fn add(&mut self, columns: &[ReaderColumn], row: Vec<ReaderCell>) {
        if self.first_row.is_empty() {
            self.first_row.clone_from(&row);
        }
        for (place, (column, cell)) in columns.iter().zip(row).enumerate() {
            self.varies[place] |= cell != self.first_row[place];
            let (extent, width) = (&mut self.extents[place], cell.text.width());
            extent.longest = extent.longest.max(width);
            if let Some(tail) = cell.tail() {
                (extent.head, extent.tail) = (extent.head.max(width - tail), extent.tail.max(tail));
            }
            if self.explained.len() < MOST_EXPLAINED {
                self.explained.extend(column.explained(&cell).map(|entry| (place, entry)));
            }
            let is_code = !column.labels_rows() && cell.form == TextForm::Words && !cell.phrase.is_empty();
            if let Some(rank) = cell.rank.filter(|_| is_code) {
                self.key.entry(rank as u64).or_insert((cell.text, cell.phrase));
            }
        }
    }
}
