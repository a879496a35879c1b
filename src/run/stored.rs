//! A point's results as a record of bytes, and back.
//!
//! A record holds each row's wanted cells in 8 bytes each. If the table wants fractions, they follow:
//! for each such cell that is not empty, a numerator and a denominator, each after its length in 4 bytes.

use num_bigint::BigInt;
use num_rational::BigRational;

use super::table_plan::Plan;
use crate::chunk::{Cell, Chunk};
use crate::error::{Error, Fault, Result};
use crate::scenario::Computation;
use crate::spill::Records;

/// The cells that a record holds for each row. Keys are cheap to list again.
fn kept_cells(computation: &Computation) -> Vec<usize> {
    let layout = computation.layout;
    let played = computation.played.iter().flat_map(|output| layout.played(output)..layout.played(output) + 3);
    computation.wanted.iter().map(|output| layout.exact(output)).chain(played).collect()
}

/// Appends what `write` does, after its length in four bytes.
#[inline]
fn with_length(bytes: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) {
    let start = bytes.len() + 4;
    bytes.resize(start, 0);
    write(bytes);
    let len = u32::try_from(bytes.len() - start).expect("the limits keep a point's results under 4 GiB");
    bytes[start - 4..start].copy_from_slice(&len.to_le_bytes());
}

/// A record for each point, each after its length.
pub(super) fn encode(computation: &Computation, chunk: &Chunk) -> Vec<u8> {
    let (kept, exact): (_, Vec<usize>) = (kept_cells(computation), computation.fractions.iter().collect());
    let mut bytes = Vec::with_capacity(4 * chunk.numbers.len() + 8 * kept.len() * chunk.row_count());
    for point in 0..chunk.numbers.len() {
        with_length(&mut bytes, |record| {
            chunk.rows_of(point).for_each(|row| record.extend(kept.iter().flat_map(|&cell| row[cell].to_bytes())));
            for (row, output) in chunk.filled_results(point, &exact) {
                let fraction = chunk.fraction(row, output).expect("a model gives each fraction asked of it").to_ratio();
                for whole in [fraction.numer(), fraction.denom()] {
                    with_length(record, |digits| digits.extend(whole.to_signed_bytes_le()));
                }
            }
        });
    }
    bytes
}

/// The pieces of some bytes, each of which follows its length.
pub(super) fn split(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let (len, rest) = bytes.split_first_chunk()?;
        let piece;
        (piece, bytes) = rest.split_at_checked(u32::from_le_bytes(*len) as usize)?;
        Some(piece)
    })
}

/// The rows of some points, with their results.
pub(super) fn load<'a>(plan: &'a Plan, records: &Records, numbers: Vec<u64>) -> Result<Chunk<'a>> {
    let computation = plan.computation;
    let (kept, exact): (_, Vec<usize>) = (kept_cells(computation), computation.fractions.iter().collect());
    let mut by_position: Vec<(u64, usize)> =
        numbers.iter().map(|&number| plan.order.position(number)).zip(0..).collect();
    by_position.sort_unstable();
    let mut chunk = plan.grid.chunk(numbers)?;
    if !exact.is_empty() {
        chunk.allow_fractions();
    }
    for neighbours in by_position.chunk_by(|earlier, later| earlier.0 + 1 == later.0) {
        let first = neighbours[0].0;
        let read = records.read(first..first + neighbours.len() as u64)?;
        for (&(_, point), record) in neighbours.iter().zip(read.iter()) {
            decode(record, &kept, &exact, &mut chunk, point).ok_or_else(|| {
                let fault =
                    Fault::new("stored results do not fit the table", "build the parts again with this program");
                Error::failed(fault.at(&computation.span))
            })?;
        }
    }
    Ok(chunk)
}

/// Gives `None` if the record is not of this point's size.
#[inline]
fn decode(record: &[u8], kept: &[usize], exact: &[usize], chunk: &mut Chunk, point: usize) -> Option<()> {
    let (cells, fractions) = record.split_at_checked(8 * kept.len() * chunk.rows_of(point).len())?;
    for (row, cells) in chunk.rows_of_mut(point).zip(cells.as_chunks().0.chunks(kept.len())) {
        kept.iter().zip(cells).for_each(|(&cell, bytes)| row[cell] = Cell::from_bytes(*bytes));
    }
    if exact.is_empty() {
        return fractions.is_empty().then_some(());
    }
    let mut wholes = split(fractions).map(BigInt::from_signed_bytes_le);
    for (row, output) in chunk.filled_results(point, exact).collect::<Vec<_>>() {
        chunk.set_fraction(row, output, BigRational::new_raw(wholes.next()?, wholes.next()?).into());
    }
    wholes.next().is_none().then_some(())
}
