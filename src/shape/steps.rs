//! A table's steps, in the order that they run.

use std::path::Path;

use super::sort::{SortKey, Sorting};
use crate::error::Result;
use crate::rows::{Batch, Emit, Needs};

#[derive(Default)]
pub(crate) struct Steps {
    pub(crate) sort: Vec<SortKey>,
    pub(crate) limit: Option<u64>,
}

impl Steps {
    /// Whether every row that comes in also comes out.
    pub(crate) fn keeps_all_rows(&self) -> bool {
        self.limit.is_none()
    }

    /// Whether each batch comes out just as [`Self::row_by_row`] leaves it.
    pub(crate) fn is_row_by_row(&self) -> bool {
        self.sort.is_empty() && self.limit.is_none()
    }

    /// What the steps need of their source, given what is needed of the rows that come out.
    pub(crate) fn needs_of_source(&self, mut needs: Needs) -> Needs {
        needs.add_values(self.sort.iter().map(|key| key.field));
        needs
    }

    /// The steps that look at one row at a time. Any thread may run them, on any batch.
    pub(crate) fn row_by_row(&self, batch: Batch) -> Result<Batch> {
        Ok(batch)
    }
}

/// Runs the steps that need the rows in order.
pub(crate) struct Shaping<'a> {
    sorting: Option<Sorting<'a>>,
    /// How many more rows the limit lets through.
    room: u64,
}

impl<'a> Shaping<'a> {
    pub(crate) fn new(steps: &'a Steps, scratch: &Path) -> Self {
        let sorting = (!steps.sort.is_empty()).then(|| Sorting::new(&steps.sort, scratch));
        Self { sorting, room: steps.limit.unwrap_or(u64::MAX) }
    }

    /// Takes the next batch, after [`Steps::row_by_row`].
    pub(crate) fn add(&mut self, batch: &Batch, emit: Emit) -> Result<()> {
        if let Some(sorting) = &mut self.sorting {
            return sorting.add(batch);
        }
        let kept = self.room.min(batch.len as u64);
        self.room -= kept;
        if kept == batch.len as u64 { emit(batch) } else { emit(&batch.take(&(0..kept as u32).collect::<Vec<_>>())) }
    }

    pub(crate) fn finish(self, emit: Emit) -> Result<()> {
        self.sorting.map_or(Ok(()), |sorting| sorting.finish(self.room, emit))
    }
}
