//! Makes points, and chunks of rows, from their numbers.

use std::sync::Arc;

use super::batch::Batcher;
use crate::error::{Fault, Result};
use crate::models::Request;
use crate::rows::Batch;
use crate::scenario::{Axis, Computation, Invalid};
use crate::table::{Cell, Chunk, FileContents, Point, Points};
use crate::value::Value;

/// An axis with up to this many values is read once for the whole table.
const MOST_SHARED_VALUES: u64 = 1 << 14;

/// Longer axes are read in windows, which grow to this many entries while the reading is in order.
const LONGEST_WINDOW: u64 = 1024;

pub struct Grid<'a> {
    pub computation: &'a Computation,
    /// The defaults, one for each field, then the values of the short axes.
    shared: Arc<Vec<Value>>,
    batcher: Batcher<'a>,
    windows: Vec<Window>,
    files: FileContents,
}

/// The entries of an axis that are pooled, and the slot of the first.
#[derive(Clone, Copy, Default)]
struct Window {
    start: u64,
    len: u64,
    slot: u32,
}

impl<'a> Grid<'a> {
    pub fn new(computation: &'a Computation) -> Result<Self> {
        let (mut shared, mut windows) = (computation.defaults.clone(), Vec::new());
        for axis in &computation.axes {
            let len =
                if axis.len().saturating_mul(axis.fields.len() as u64) <= MOST_SHARED_VALUES { axis.len() } else { 0 };
            windows.push(Window { start: 0, len, slot: shared.len() as u32 });
            axis.read(0..len, &mut shared)?;
        }
        let shared = Arc::new(shared);
        let batcher = Batcher::new(computation, Arc::clone(&shared));
        Ok(Self { computation, shared, batcher, windows, files: FileContents::default() })
    }

    pub fn points(&self, numbers: &[u64]) -> Result<Points<'_>> {
        let axes = &self.computation.axes;
        let mut slots: Vec<u32> = (0..self.computation.defaults.len() as u32).collect();
        let mut points = Points::new(&self.shared, &self.files, slots.len(), numbers.len());
        // For each axis, fastest first: its length, its current entry, and its window.
        let mut cursors: Vec<_> =
            axes.iter().zip(&self.windows).rev().map(|(axis, window)| (axis, axis.len(), 0, *window)).collect();
        let mut following = None;
        for &number in numbers {
            let (steps_on, mut rest) = (following == Some(number), number);
            for (axis, len, entry, window) in &mut cursors {
                if steps_on {
                    *entry = if *entry + 1 == *len { 0 } else { *entry + 1 };
                } else {
                    (*entry, rest) = (rest % *len, rest / *len);
                }
                if entry.wrapping_sub(window.start) >= window.len {
                    *window = next_window(axis, *window, *entry, &mut points)?;
                }
                let first = window.slot + (*entry - window.start) as u32 * axis.fields.len() as u32;
                (first..).zip(&axis.fields).for_each(|(slot, &field)| slots[field] = slot);
                if steps_on && *entry != 0 {
                    break;
                }
            }
            points.push(&slots);
            following = Some(number + 1);
        }
        Ok(points)
    }

    /// What the table asks of its model.
    pub fn request(&self, max_work: u64) -> Request {
        Request::new(self.computation.wanted, self.computation.fractions, max_work)
    }

    /// Whether every point is known to be valid and to have one row.
    pub fn is_uniform(&self) -> bool {
        self.computation.model.is_uniform()
            && !self.computation.axes.iter().filter_map(Axis::cases).any(|cases| cases.any_bad)
    }

    pub fn check(&self, point: Point) -> Result<(), Fault> {
        match point.value(self.computation.problem_field()) {
            Value::Text(problem) => Err(Fault::new(&**problem, "mend the case")),
            _ => self.computation.model.check(point),
        }
    }

    /// Hands over the keys of a valid point's rows that pass the filters.
    #[inline]
    pub fn list_rows(&self, point: Point, add: &mut dyn FnMut(&[Cell])) {
        let filters = &self.computation.filters;
        if filters.iter().all(Option::is_none) {
            return self.computation.model.list_rows(point, add);
        }
        self.computation.model.list_rows(point, &mut |keys| {
            let passes = |(key, filter): (&Cell, &Option<Vec<usize>>)| {
                filter.as_ref().is_none_or(|kept| kept.binary_search(&key.index()).is_ok())
            };
            if keys.iter().zip(filters).all(passes) {
                add(keys);
            }
        });
    }

    /// A chunk's rows as columns.
    pub fn batch(&self, chunk: Chunk) -> Batch {
        self.batcher.batch(chunk)
    }

    /// Each point as messages name it: `decks = 8, peek = true`.
    pub fn describe(&self, numbers: &[u64]) -> Result<Vec<String>> {
        let mut chunk = Chunk::new(self.points(numbers)?, numbers.to_vec(), self.computation.places);
        chunk.add_one_row_each();
        Ok(self.batch(chunk).rows().map(|row| self.computation.columns.schema.describe(row)).collect())
    }

    /// The points' rows, with their keys but no results yet.
    pub fn chunk(&self, numbers: Vec<u64>) -> Result<Chunk<'_>> {
        let mut chunk = Chunk::new(self.points(&numbers)?, numbers, self.computation.places);
        if self.is_uniform() {
            chunk.add_one_row_each();
            return Ok(chunk);
        }
        for place in 0..chunk.numbers.len() {
            match self.check(chunk.points.get(place)) {
                Ok(()) => chunk.add_rows(true, |point, add| self.list_rows(point, add)),
                Err(fault) if self.computation.invalid == Invalid::Blank => {
                    chunk.points.set(place, self.computation.problem_field(), Value::Text(fault.cause.into()));
                    chunk.add_rows(false, |_, add| add(&[]));
                }
                Err(_) => chunk.add_rows(false, |_, _| {}),
            }
        }
        Ok(chunk)
    }
}

#[cold]
fn next_window(axis: &Axis, last: Window, entry: u64, points: &mut Points) -> Result<Window> {
    let len = if entry == last.start + last.len { (2 * last.len).clamp(1, LONGEST_WINDOW) } else { 1 }
        .min(axis.len() - entry);
    let (slot, pool) = points.pool();
    axis.read(entry..entry + len, pool)?;
    Ok(Window { start: entry, len, slot })
}
