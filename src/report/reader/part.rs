//! One part of a reader's table, with only the columns that tell its rows apart.

use std::collections::BTreeMap;
use std::io;

use super::layout::{Purpose, ReaderColumn, TableLayout};
use super::store::RowStore;
use crate::report::words::{ReaderCell, TextForm, capitalised};

/// The rows that share their `split_by` values, or all rows of a table that is not split.
pub(crate) struct TablePart<'a> {
    pub(crate) heading: Option<String>,
    /// What is the same in all its rows, beyond the rules of the whole table.
    pub(crate) rules: Vec<String>,
    pub(crate) columns: Vec<&'a ReaderColumn>,
    /// The characters in each column's longest cell.
    pub(crate) longest: Vec<usize>,
    /// Each code in its cells, with its meaning.
    pub(crate) key: Vec<(String, String)>,
    /// Where each of its columns stands in the layout.
    places: Vec<usize>,
    number: usize,
    rows: &'a RowStore,
}

impl<'a> TablePart<'a> {
    /// With `is_cut`, rows were left out, so what the others have in common may not hold for the table.
    pub(super) fn new(layout: &'a TableLayout, rows: &'a RowStore, number: usize, is_cut: bool) -> io::Result<Self> {
        let TableLayout { columns, split_by, is_arranged, .. } = layout;
        let mut found = Findings::new(columns.len());
        rows.each_row(number, |row| {
            found.add(columns, row);
            Ok(())
        })?;
        let Findings { first_row, varies, longest, key } = found;

        let goes_in_sentence = |&place: &usize| {
            let may_move = columns[place].purpose == Purpose::Rule && !(*is_arranged && columns[place].is_written);
            may_move && !varies[place] && !first_row.is_empty() && !is_cut
        };
        let (constant, mut places): (Vec<usize>, Vec<usize>) =
            (0..columns.len()).filter(|place| !split_by.contains(place)).partition(goes_in_sentence);
        let mut rules: Vec<String> = constant.iter().map(|&place| first_row[place].phrase.clone()).collect();
        rules.retain(|phrase| !phrase.is_empty());
        places.retain(|&place| columns[place].is_written);
        if places.is_empty() {
            places = (0..columns.len()).filter(|&place| columns[place].is_written).collect();
            rules.clear();
        }
        let is_headed = !split_by.is_empty() && !first_row.is_empty();
        Ok(Self {
            heading: is_headed.then(|| heading(split_by.iter().map(|&place| (&columns[place], &first_row[place])))),
            rules,
            columns: places.iter().map(|&place| &columns[place]).collect(),
            longest: places.iter().map(|&place| longest[place]).collect(),
            key: key.into_values().collect(),
            places,
            number,
            rows,
        })
    }

    /// Visits each row, with a cell for each of the part's columns.
    pub(crate) fn each_row(&self, mut visit: impl FnMut(&[&ReaderCell]) -> io::Result<()>) -> io::Result<()> {
        self.rows.each_row(self.number, |row| visit(&self.places.iter().map(|&place| &row[place]).collect::<Vec<_>>()))
    }

    pub(crate) fn key_sentence(&self) -> Option<String> {
        let entries: Vec<String> = self.key.iter().map(|(code, meaning)| format!("{code}: {meaning}.")).collect();
        (!entries.is_empty()).then(|| entries.join(" "))
    }
}

/// Some cells of a row as a heading: `6 decks, dealer hits soft 17`.
pub(crate) fn heading<'a>(cells: impl Iterator<Item = (&'a ReaderColumn, &'a ReaderCell)>) -> String {
    let phrases = cells.enumerate().map(|(order, (column, cell))| match column.purpose {
        _ if cell.text.is_empty() => format!("{}: none", column.full_heading),
        Purpose::Name if cell.form == TextForm::Words => cell.text.clone(),
        Purpose::Rule if !cell.phrase.is_empty() && order == 0 => capitalised(&cell.phrase),
        Purpose::Rule if !cell.phrase.is_empty() => cell.phrase.clone(),
        _ => format!("{}: {}", column.full_heading, cell.text),
    });
    phrases.collect::<Vec<_>>().join(", ")
}

/// What one pass over a part's rows finds.
struct Findings {
    first_row: Vec<ReaderCell>,
    varies: Vec<bool>,
    longest: Vec<usize>,
    /// Codes and their meanings, by their place in the model's order.
    key: BTreeMap<u64, (String, String)>,
}

impl Findings {
    fn new(width: usize) -> Self {
        Self { first_row: Vec::new(), varies: vec![false; width], longest: vec![0; width], key: BTreeMap::new() }
    }

    fn add(&mut self, columns: &[ReaderColumn], row: &[ReaderCell]) {
        if self.first_row.is_empty() {
            self.first_row = row.to_vec();
        }
        for (place, (column, cell)) in columns.iter().zip(row).enumerate() {
            self.varies[place] |= *cell != self.first_row[place];
            self.longest[place] = self.longest[place].max(cell.text.chars().count());
            let is_code = !column.labels_rows() && cell.form == TextForm::Words && !cell.phrase.is_empty();
            if let Some(rank) = cell.rank.filter(|_| is_code) {
                self.key.entry(rank as u64).or_insert_with(|| (cell.text.clone(), cell.phrase.clone()));
            }
        }
    }
}
