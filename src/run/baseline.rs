//! Each result's change from its baseline row.

use super::stored;
use super::table_plan::Plan;
use crate::chunk::{Cell, Chunk};
use crate::error::Result;
use crate::scenario::{Axis, Baseline};
use crate::spill::Records;

pub(super) fn add_changes(plan: &Plan, records: &Records, baseline: &Baseline, chunk: &mut Chunk) -> Result<()> {
    let (computation, layout) = (plan.computation, plan.computation.layout);
    let moves: Vec<_> =
        baseline.entries.iter().map(|&(axis, entry)| (Axis::nesting(&computation.axes, axis), entry)).collect();
    let base_of = |mut number: u64| {
        for (axis, entry) in &moves {
            number = number - axis.entry(number) * axis.stride + entry * axis.stride;
        }
        number
    };
    let mut base_numbers: Vec<u64> = chunk.numbers.iter().copied().map(base_of).collect();
    base_numbers.sort_unstable();
    base_numbers.dedup();
    let bases = stored::load(plan, records, base_numbers)?;

    let mut keys = Vec::new();
    for point in 0..chunk.numbers.len() {
        let base_number = base_of(chunk.numbers[point]);
        let base = bases.numbers.partition_point(|&number| number < base_number);
        if !chunk.is_valid(point) || !bases.is_valid(base) {
            continue;
        }
        let base_rows: Vec<&[Cell]> = bases.rows_of(base).collect();
        for row in chunk.rows_of_mut(point) {
            keys.clear();
            keys.extend_from_slice(&row[..layout.keys]);
            baseline.keys.iter().for_each(|&(key, value)| keys[key] = value);
            // Every model lists its rows in rising order of their keys.
            let Ok(found) = base_rows.binary_search_by(|base| base[..layout.keys].cmp(&keys)) else { continue };
            for output in computation.wanted.iter() {
                let [own, base] = [&*row, base_rows[found]].map(|cells| cells[layout.exact(output)].get());
                row[layout.change(output)] = own.zip(base).map(|(own, base)| own - base).into();
            }
        }
    }
    Ok(())
}
