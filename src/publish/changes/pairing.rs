//! Which column of an old table is which of the new one. A scenario's edit may add, drop, move or retitle any.

use std::collections::{HashMap, VecDeque};

use super::package::{StoredTable, TablePair};
use super::record::{StoredRow, encode_cell};

/// A column, and its place in each table that has it.
pub(super) struct PairedColumn {
    pub(super) header: String,
    old: Option<usize>,
    new: Option<usize>,
}

impl PairedColumn {
    /// Its old cell and its new one. A column that a table lacks is empty there.
    pub(super) fn cells<'a>(&self, old: &'a StoredRow, new: &'a StoredRow) -> [&'a [u8]; 2] {
        [(old, self.old), (new, self.new)].map(|(row, column)| column.map_or(&[][..], |column| row.cell(column)))
    }
}

/// The new table's columns in their order, and then those that only the old one has.
pub(super) fn pair_columns(tables: &TablePair, old_headers: &[String], new_headers: &[String]) -> Vec<PairedColumn> {
    // `show` may write one column twice, under two headings.
    let mut old_columns: HashMap<&str, VecDeque<usize>> = HashMap::new();
    for (index, header) in old_headers.iter().enumerate() {
        old_columns.entry(tables.old.name_of(header)).or_default().push_back(index);
    }
    let mut columns = Vec::new();
    for (index, header) in new_headers.iter().enumerate() {
        let old = old_columns.get_mut(tables.new.name_of(header)).and_then(VecDeque::pop_front);
        columns.push(PairedColumn { header: header.clone(), old, new: Some(index) });
    }
    let mut dropped: Vec<usize> = old_columns.into_values().flatten().collect();
    dropped.sort_unstable();
    let only_old = |index: usize| PairedColumn { header: old_headers[index].clone(), old: Some(index), new: None };
    columns.extend(dropped.into_iter().map(only_old));
    columns
}

enum IdentityPart {
    Column {
        index: usize,
        header: String,
    },
    /// The other build writes this column, and in this one it had one value for all rows, or none.
    Unwritten(String),
}

/// What identifies a row in one of the two tables. Both have the same parts, in the same order.
pub(super) struct Identity {
    parts: Vec<IdentityPart>,
    is_partial: bool,
}

impl Identity {
    pub(super) fn new(tables: &TablePair, own: &StoredTable, headers: &[String]) -> Self {
        let (old, new) = (&tables.old.identity, &tables.new.identity);
        let names = new.iter().chain(old.iter().filter(|name| !new.contains(name)));
        let part = |name: &String| match headers.iter().position(|header| own.name_of(header) == name) {
            Some(index) => IdentityPart::Column { index, header: headers[index].clone() },
            None => IdentityPart::Unwritten(own.fixed.get(name).cloned().unwrap_or_default()),
        };
        Self { parts: names.map(part).collect(), is_partial: own.identity_is_partial }
    }

    /// Writes bytes that are the same for rows of the same identity.
    pub(super) fn write_key(&self, row: &StoredRow, key: &mut Vec<u8>) {
        key.clear();
        for part in &self.parts {
            match part {
                IdentityPart::Column { index, .. } => encode_cell(row.cell(*index), key),
                IdentityPart::Unwritten(value) => encode_cell(value.as_bytes(), key),
            }
        }
    }

    /// `decks=8 upcard=A`. Where nothing written tells the rows apart, a row goes by its number.
    pub(super) fn describe(&self, row: &StoredRow) -> String {
        let pair = |part: &IdentityPart| match part {
            IdentityPart::Column { index, header } => {
                Some(format!("{header}={}", String::from_utf8_lossy(row.cell(*index))))
            }
            IdentityPart::Unwritten(_) => None,
        };
        let pairs: Vec<String> = self.parts.iter().filter_map(pair).collect();
        if pairs.is_empty() && self.is_partial { format!("row={}", row.number) } else { pairs.join(" ") }
    }
}
