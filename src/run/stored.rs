//! A point's results as a record of bytes, and reading them back in row order.

use std::ops::Range;

use crate::error::{Error, Fault, Result};
use crate::plan::Plan;
use crate::scenario::{Axis, Baseline, Computation};
use crate::table::{Cell, Chunk, Records};

/// The cells that a record holds for each row. Keys are cheap to list again.
fn kept_cells(computation: &Computation) -> Vec<usize> {
    let places = computation.places;
    let played = computation.played.iter().flat_map(|output| places.played(output)..places.played(output) + 3);
    computation.wanted.iter().map(|output| places.exact(output)).chain(played).collect()
}

/// A record for each point, each after its length in four bytes.
pub fn encode(computation: &Computation, chunk: &Chunk) -> Vec<u8> {
    let kept = kept_cells(computation);
    let mut bytes = Vec::with_capacity(4 * chunk.numbers.len() + 8 * kept.len() * chunk.row_count());
    for point in 0..chunk.numbers.len() {
        bytes.extend(((8 * kept.len() * chunk.rows_of(point).len()) as u32).to_le_bytes());
        chunk.rows_of(point).for_each(|row| bytes.extend(kept.iter().flat_map(|&cell| row[cell].to_bytes())));
    }
    bytes
}

/// The records that [`encode`] joined.
pub fn split(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let (len, rest) = bytes.split_first_chunk()?;
        let record;
        (record, bytes) = rest.split_at(u32::from_le_bytes(*len) as usize);
        Some(record)
    })
}

/// The rows of some points, with their results and their changes from the baseline.
pub fn chunk<'a>(plan: &'a Plan, records: &Records, numbers: Range<u64>) -> Result<Chunk<'a>> {
    let mut chunk = load(plan, records, numbers.collect())?;
    if let Some(baseline) = &plan.computation.baseline {
        add_changes(plan, records, baseline, &mut chunk)?;
    }
    Ok(chunk)
}

fn load<'a>(plan: &'a Plan, records: &Records, numbers: Vec<u64>) -> Result<Chunk<'a>> {
    let kept = kept_cells(plan.computation);
    let mut by_work: Vec<(u64, usize)> = numbers.iter().map(|&number| plan.order.place(number)).zip(0..).collect();
    by_work.sort_unstable();
    let mut chunk = plan.grid.chunk(numbers)?;
    for neighbours in by_work.chunk_by(|a, b| a.0 + 1 == b.0) {
        let read = records.read(neighbours[0].0..neighbours[0].0 + neighbours.len() as u64)?;
        for (&(_, point), record) in neighbours.iter().zip(read.iter()) {
            if record.len() != 8 * kept.len() * chunk.rows_of(point).len() {
                return Err(Error::failed(
                    Fault::new("stored results do not fit the table", "build the parts again with this program")
                        .at(&plan.computation.span),
                ));
            }
            for (row, cells) in chunk.rows_of_mut(point).zip(record.as_chunks().0.chunks(kept.len())) {
                kept.iter().zip(cells).for_each(|(&cell, bytes)| row[cell] = Cell::from_bytes(*bytes));
            }
        }
    }
    Ok(chunk)
}

fn add_changes(plan: &Plan, records: &Records, baseline: &Baseline, chunk: &mut Chunk) -> Result<()> {
    let (computation, places) = (plan.computation, plan.computation.places);
    let nestings: Vec<_> =
        baseline.entries.iter().map(|&(axis, entry)| (Axis::nesting(&computation.axes, axis), entry)).collect();
    let base_of = |number: u64| {
        nestings
            .iter()
            .fold(number, |number, (axis, entry)| number - axis.entry(number) * axis.stride + entry * axis.stride)
    };
    let mut base_numbers: Vec<u64> = chunk.numbers.iter().copied().map(base_of).collect();
    base_numbers.sort_unstable();
    base_numbers.dedup();
    let bases = load(plan, records, base_numbers)?;

    let mut keys = Vec::new();
    for point in 0..chunk.numbers.len() {
        let base = bases.numbers.partition_point(|&number| number < base_of(chunk.numbers[point]));
        if !chunk.is_valid(point) || !bases.is_valid(base) {
            continue;
        }
        let base_rows: Vec<&[Cell]> = bases.rows_of(base).collect();
        for row in chunk.rows_of_mut(point) {
            keys.clear();
            keys.extend(row[..places.keys].iter().map(|key| key.index()));
            baseline.keys.iter().for_each(|&(key, value)| keys[key] = value.index());
            // Every model lists its rows in rising order of their keys.
            let Ok(found) = base_rows
                .binary_search_by(|base| base[..places.keys].iter().map(|key| key.index()).cmp(keys.iter().copied()))
            else {
                continue;
            };
            for output in computation.wanted.iter() {
                let [own, base] = [row[places.exact(output)], base_rows[found][places.exact(output)]].map(Cell::get);
                row[places.change(output)] = own.zip(base).map(|(own, base)| own - base).into();
            }
        }
    }
    Ok(())
}
