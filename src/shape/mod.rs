//! The steps that turn a model's rows into the table that was asked for, in the order that they run. None knows a grid
//! or a game.
//!
//! | step | holds at most |
//! |---|---|
//! | compute, filter, limit | one batch |
//! | summary | 1,000,000 groups, and 20,000,000 figures for them |
//! | sort | 16 MB of rows; the rest wait in a temporary file |
//! | pivot | the same, and 8 MB of cells that are being joined |

mod formula;
mod pivot;
mod rows;
mod sort;
mod summary;

use std::path::Path;

pub(crate) use formula::{Formula, Groups, Logic, read_formula, read_logic};
pub(crate) use pivot::{MOST_COLUMNS, Pivot, Pivoting, check_pivot_size};
pub(crate) use rows::Spool;
pub(crate) use sort::SortKey;
use sort::Sorting;
use summary::Summarising;
pub(crate) use summary::Summary;

use crate::batch::{Batch, Column, Datum, Emit};
use crate::error::Result;
use crate::schema::{Needs, Schema};

#[derive(Default)]
pub(crate) struct Steps {
    pub(crate) compute: Vec<Computed>,
    /// The rows with their computed columns, before any summary.
    pub(crate) rows: Schema,
    pub(crate) filter: Option<Formula>,
    pub(crate) summary: Option<Summary>,
    pub(crate) sort: Vec<SortKey>,
    pub(crate) limit: Option<u64>,
}

impl Steps {
    /// Whether every row that comes in also comes out.
    pub(crate) fn keeps_all_rows(&self) -> bool {
        self.filter.is_none() && self.summary.is_none() && self.limit.is_none()
    }

    /// Whether each batch comes out just as [`Self::row_by_row`] leaves it.
    pub(crate) fn is_row_by_row(&self) -> bool {
        self.summary.is_none() && self.sort.is_empty() && self.limit.is_none()
    }

    /// What the steps need of their source, given what is needed of the rows that come out.
    /// A summary learns here which of its sums must be exact.
    pub(crate) fn needs_of_source(&mut self, mut needs: Needs) -> Needs {
        needs.add_values(self.sort.iter().map(|key| key.field));
        if let Some(summary) = &mut self.summary {
            needs = summary.needs_of_rows(&needs);
        }
        let formulas = self.compute.iter().map(|computed| &computed.formula).chain(&self.filter);
        needs.add_values(formulas.flat_map(|formula| formula.fields.iter().copied()));
        needs.add_values(self.blanking_field());
        needs
    }

    /// The field that marks the rows of invalid points, whose computed cells are empty. A summary's groups are no points.
    fn blanking_field(&self) -> Option<usize> {
        self.rows.problem().filter(|&field| !self.compute.is_empty() && !self.rows[field].identifies)
    }

    fn compute(&self, batch: &mut Batch) -> Result<()> {
        let Some(problem) = self.blanking_field() else { return add_computed(&self.compute, batch, &self.rows) };
        let valid: Vec<u32> =
            (0..batch.len as u32).filter(|&row| batch.row(row as usize).get(problem) == Datum::Empty).collect();
        let mut computed = batch.take(&valid);
        add_computed(&self.compute, &mut computed, &self.rows)?;
        // Each blank row takes the empty cell that is put after the computed ones.
        let mut places = vec![valid.len() as u32; batch.len];
        (0..).zip(&valid).for_each(|(place, &row)| places[row as usize] = place);
        batch.columns.resize(computed.columns.len(), Column::Absent);
        for &Computed { field, .. } in &self.compute {
            computed.columns[field].pad_to(valid.len() + 1);
            batch.columns[field] = computed.columns[field].take(&places);
        }
        Ok(())
    }

    /// The steps that look at one row at a time. Any thread may run them, on any batch.
    pub(crate) fn row_by_row(&self, mut batch: Batch) -> Result<Batch> {
        self.compute(&mut batch)?;
        if let Some(filter) = &self.filter {
            let rows = (0..).zip(filter.flags(&batch, &self.rows)?);
            let kept: Vec<u32> = rows.filter_map(|(row, flag)| flag?.then_some(row)).collect();
            if kept.len() < batch.len {
                batch = batch.take(&kept);
            }
        }
        if let Some(summary) = &self.summary {
            summary.add_arguments(&mut batch, &self.rows)?;
        }
        Ok(batch)
    }
}

/// Runs the steps that need the rows in order.
pub(crate) struct Shaping<'a> {
    summarising: Option<Summarising<'a>>,
    ending: Ending<'a>,
}

impl<'a> Shaping<'a> {
    pub(crate) fn new(steps: &'a Steps, scratch: &Path) -> Self {
        let sorting = (!steps.sort.is_empty()).then(|| Sorting::new(&steps.sort, scratch));
        let ending = Ending { sorting, room: steps.limit.unwrap_or(u64::MAX) };
        Self { summarising: steps.summary.as_ref().map(Summarising::new), ending }
    }

    /// Takes the next batch, after [`Steps::row_by_row`].
    pub(crate) fn add(&mut self, batch: &Batch, emit: Emit) -> Result<()> {
        match &mut self.summarising {
            Some(summarising) => summarising.add(batch),
            None => self.ending.add(batch, emit),
        }
    }

    /// Whether `limit` has all its rows, so that no later batch can change the table.
    pub(crate) fn is_full(&self) -> bool {
        self.ending.room == 0
    }

    pub(crate) fn finish(self, emit: Emit) -> Result<()> {
        let Self { summarising, mut ending } = self;
        if let Some(summarising) = summarising {
            summarising.finish(&mut |groups| ending.add(groups, emit))?;
        }
        ending.sorting.map_or(Ok(()), |sorting| sorting.finish(ending.room, emit))
    }
}

/// The last two steps: `sort` and `limit`.
struct Ending<'a> {
    sorting: Option<Sorting<'a>>,
    /// How many more rows the limit lets through.
    room: u64,
}

impl Ending<'_> {
    fn add(&mut self, batch: &Batch, emit: Emit) -> Result<()> {
        if let Some(sorting) = &mut self.sorting {
            return sorting.add(batch);
        }
        let kept = self.room.min(batch.len as u64);
        self.room -= kept;
        if kept == batch.len as u64 { emit(batch) } else { emit(&batch.take(&(0..kept as u32).collect::<Vec<_>>())) }
    }
}

pub(crate) struct Computed {
    pub(crate) field: usize,
    pub(crate) formula: Formula,
}

/// Fills in the columns in order, since a later one may read an earlier one.
fn add_computed(computed: &[Computed], batch: &mut Batch, schema: &Schema) -> Result<()> {
    batch.columns.resize(schema.fields.len(), Column::Absent);
    for Computed { field, formula } in computed {
        batch.columns[*field] = match formula.bare_field().map(|bare| &batch.columns[bare]) {
            Some(exact @ Column::Exact(_)) if schema[*field].is_exact_sum => exact.clone(),
            _ => formula.column(batch, schema)?,
        };
    }
    Ok(())
}
