//! Matches the rows of two builds of a table, in flat memory.
//!
//! While the two files have the same rows in the same order, they are read side by side. What is left of each is
//! then sorted by identity and joined, and the differences are sorted back into the table's order.

use std::cmp::Ordering;
use std::path::Path;

use super::package::TablePair;
use super::pairing::{Identity, PairedColumn, pair_columns};
use super::record::{StoredRow, StoredRows};
use crate::error::Result;
use crate::shape::{Sorted, Sorter};

/// Each names its row, as in `decks=8 upcard=A`.
pub(in crate::publish) enum Change<'a> {
    Added(&'a str),
    Removed(&'a str),
    Changed { row: &'a str, column: &'a str, old: &'a [u8], new: &'a [u8] },
}

type Tell<'a> = &'a mut dyn FnMut(Change) -> Result<()>;

/// The first byte of a row that waits to be told.
const ADDED: u8 = 0;
const CHANGED: u8 = 1;
const REMOVED: u8 = 2;

/// Tells of the added and changed rows in the new table's order, and then of the removed ones in the old table's.
pub(in crate::publish) fn compare(tables: &TablePair, scratch: &Path, tell: Tell) -> Result<()> {
    let (mut old, mut new) = (StoredRows::open(&tables.old)?, StoredRows::open(&tables.new)?);
    let comparison = RowComparison {
        columns: pair_columns(tables, &old.headers, &new.headers),
        old: Identity::new(tables, &tables.old, &old.headers),
        new: Identity::new(tables, &tables.new, &new.headers),
    };
    let (mut old_key, mut new_key) = (Vec::new(), Vec::new());
    loop {
        match (old.advance()?, new.advance()?) {
            (false, false) => return Ok(()),
            (true, false) => tell(Change::Removed(&comparison.old.describe(&old.row)))?,
            (false, true) => tell(Change::Added(&comparison.new.describe(&new.row)))?,
            (true, true) => {
                comparison.old.write_key(&old.row, &mut old_key);
                comparison.new.write_key(&new.row, &mut new_key);
                if old_key != new_key {
                    break;
                }
                comparison.tell_cells(&old.row, &new.row, tell)?;
            }
        }
    }
    let old = ByIdentity::sort(old, &comparison.old, scratch)?;
    let new = ByIdentity::sort(new, &comparison.new, scratch)?;
    comparison.tell_all(comparison.join(old, new, scratch)?, tell)
}

struct RowComparison {
    columns: Vec<PairedColumn>,
    old: Identity,
    new: Identity,
}

impl RowComparison {
    fn differing<'a>(
        &'a self,
        old: &'a StoredRow,
        new: &'a StoredRow,
    ) -> impl Iterator<Item = (&'a str, [&'a [u8]; 2])> {
        let cells = self.columns.iter().map(|column| (column.header.as_str(), column.cells(old, new)));
        cells.filter(|(_, [old, new])| old != new)
    }

    fn tell_cells(&self, old_row: &StoredRow, new_row: &StoredRow, tell: Tell) -> Result<()> {
        let mut description = None;
        for (column, [old, new]) in self.differing(old_row, new_row) {
            let row = description.get_or_insert_with(|| self.new.describe(new_row));
            tell(Change::Changed { row, column, old, new })?;
        }
        Ok(())
    }

    /// The rows that differ, in the order in which they are to be told.
    fn join(&self, mut old: ByIdentity, mut new: ByIdentity, scratch: &Path) -> Result<Sorted> {
        let mut differences = Sorter::new(scratch);
        let mut note = |kind: u8, rows: &[&StoredRow]| {
            let order = [u64::from(kind == REMOVED), rows[0].number].map(u64::to_be_bytes);
            let mut body = vec![kind];
            rows.iter().for_each(|row| row.encode(&mut body));
            differences.add(order.as_flattened(), &body)
        };
        loop {
            let old_to_new = match (&old.key, &new.key) {
                (None, None) => return differences.finish(),
                (Some(_), None) => Ordering::Less,
                (None, Some(_)) => Ordering::Greater,
                (Some(old_key), Some(new_key)) => old_key.cmp(new_key),
            };
            match old_to_new {
                Ordering::Less => note(REMOVED, &[&old.take()?])?,
                Ordering::Greater => note(ADDED, &[&new.take()?])?,
                Ordering::Equal => {
                    let (old_row, new_row) = (old.take()?, new.take()?);
                    if self.differing(&old_row, &new_row).next().is_some() {
                        note(CHANGED, &[&new_row, &old_row])?;
                    }
                }
            }
        }
    }

    fn tell_all(&self, mut differences: Sorted, tell: Tell) -> Result<()> {
        while let Some((_, body)) = differences.next_record()? {
            let (kind, mut rows) = (body[0], &body[1..]);
            let row = StoredRow::decode(&mut rows);
            match kind {
                ADDED => tell(Change::Added(&self.new.describe(&row)))?,
                REMOVED => tell(Change::Removed(&self.old.describe(&row)))?,
                _ => self.tell_cells(&StoredRow::decode(&mut rows), &row, tell)?,
            }
        }
        Ok(())
    }
}

/// A table's rows in the order of their identities. Rows of equal identity keep the table's order.
struct ByIdentity {
    sorted: Sorted,
    /// That of the next row, if there is one.
    key: Option<Vec<u8>>,
    next: StoredRow,
}

impl ByIdentity {
    /// Sorts the row that was read last, and all after it.
    fn sort(mut rows: StoredRows, identity: &Identity, scratch: &Path) -> Result<Self> {
        let mut sorter = Sorter::new(scratch);
        let (mut key, mut body) = (Vec::new(), Vec::new());
        loop {
            identity.write_key(&rows.row, &mut key);
            body.clear();
            rows.row.encode(&mut body);
            sorter.add(&key, &body)?;
            if !rows.advance()? {
                break;
            }
        }
        let mut by_identity = Self { sorted: sorter.finish()?, key: None, next: StoredRow::default() };
        by_identity.take()?;
        Ok(by_identity)
    }

    /// Hands out the next row.
    fn take(&mut self) -> Result<StoredRow> {
        let record = self.sorted.next_record()?;
        self.key = record.map(|(key, _)| key.to_vec());
        let after = record.map(|(_, mut body)| StoredRow::decode(&mut body)).unwrap_or_default();
        Ok(std::mem::replace(&mut self.next, after))
    }
}
