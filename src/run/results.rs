//! A table's results: solved and played a chunk at a time on every thread, and handed on in row order.
//!
//! Where the work runs in row order, each chunk goes straight on. Otherwise, or where rows need their baseline, the
//! results wait as [`Stored`] records. So do those that come from a sweep's parts.

use std::ops::Range;
use std::path::Path;
use std::sync::atomic::Ordering;

use num_bigint::BigInt;
use num_rational::BigRational;

use super::Builder;
use super::agreement::Verdict;
use super::costs::{Costs, pieces};
use super::plan::{Order, Plan};
use super::survey::{check_points, draws_within_limit};
use crate::batch::Batch;
use crate::chunk::{Cell, Chunk, Point};
use crate::declare::Declaration;
use crate::error::{Error, Fault, Result};
use crate::games::sim::Seed;
use crate::models::{Cache, Progress, Trials};
use crate::scenario::{Baseline, Computation};
use crate::spill::Records;

impl Builder<'_> {
    /// Hands every batch to `prepare` on a worker, and what that makes of it to `consume` in row order, for as long
    /// as that returns true. `stored` has the results that need not be computed.
    pub(super) fn stream<Prepared: Send>(
        &self,
        plan: &Plan,
        mut stored: Option<Stored>,
        scratch: &Path,
        prepare: impl Fn(Batch) -> Result<Prepared> + Sync,
        mut consume: impl FnMut(Prepared) -> Result<bool>,
    ) -> Result<Verdict> {
        let (baseline, costs) = (plan.computation.baseline.as_ref(), &plan.survey.costs);
        if !plan.stops_early && (baseline.is_some() || !plan.order.is_row_order()) {
            stored.get_or_insert_with(|| Stored::new(plan.order.clone(), scratch));
        }
        let gaps = stored.as_ref().map_or(Vec::new(), |stored| stored.gaps(plan));
        // Progress is that of the computing, or of the reading back if there is nothing to compute.
        let shows_progress = gaps.is_empty();
        if let Some(stored) = stored.as_mut().filter(|_| !gaps.is_empty()) {
            self.listener.advance(costs.total() - gaps.iter().map(|gap| costs.of(gap.clone())).sum::<f64>());
            for gap in gaps {
                stored.expect(gap.clone());
                let order = stored.order.clone();
                self.as_records(plan, &order, gap, |records| split(records).try_for_each(|own| stored.push(own)))?;
            }
        }
        // Where a table stops decides how many played figures it counts, so a merge must stop there too.
        let chunks: Box<dyn Iterator<Item = Range<u64>> + Send> = if stored.is_some() && !plan.stops_early {
            Box::new(pieces(plan.all_work(), costs.points_per_stored_chunk()))
        } else {
            Box::new(costs.chunks(plan.all_work()))
        };
        let make = |numbers: Range<u64>, cache: &mut Cache, progress: &Progress| {
            let mut results = |numbers| {
                let mut chunk = match &stored {
                    Some(stored) => stored.load(plan, numbers)?.ok_or_else(|| misfit(plan.computation))?,
                    None => evaluate(plan, numbers, cache, progress)?,
                };
                chunk.drop_left_out(plan.computation.wanted);
                Ok(chunk)
            };
            let mut chunk = results(numbers.collect())?;
            if let Some(baseline) = baseline {
                add_changes(plan.computation, baseline, &mut chunk, results)?;
            }
            let batch = plan.grid.batch(&mut chunk);
            Ok((Verdict::of(plan, &chunk, &batch), prepare(batch)?))
        };
        let mut verdict = Verdict::default();
        self.in_order(shows_progress.then_some(costs), chunks, make, |(on_batch, prepared)| {
            verdict.add(on_batch);
            consume(prepared)
        })?;
        Ok(verdict)
    }

    /// Evaluates the points at some positions, and hands over each chunk's records, each after its length.
    pub(super) fn as_records(
        &self,
        plan: &Plan,
        order: &Order,
        positions: Range<u64>,
        mut keep: impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        let make = |positions, cache: &mut Cache, progress: &Progress| {
            Ok(encode(plan.computation, &evaluate(plan, order.numbers(positions), cache, progress)?))
        };
        let costs = &plan.survey.costs;
        self.in_order(Some(costs), costs.chunks(positions), make, |records| keep(&records).map(|()| true))
    }

    /// Has the workers make each chunk, and keeps the progress up to date if it is given their costs.
    fn in_order<Made: Send>(
        &self,
        costs: Option<&Costs>,
        chunks: impl Iterator<Item = Range<u64>> + Send,
        make: impl Fn(Range<u64>, &mut Cache, &Progress) -> Result<Made> + Sync,
        consume: impl FnMut(Made) -> Result<bool>,
    ) -> Result<()> {
        let done = Default::default();
        let work = |positions: Range<u64>, cache: &mut Cache| {
            let progress = Progress::new(&done, costs.map_or(0.0, |costs| costs.of(positions.clone())));
            make(positions, cache, &progress).inspect(|_| progress.finish())
        };
        self.workers
            .in_order_ticking(chunks, work, consume, &|| self.listener.advance(done.swap(0, Ordering::Relaxed) as f64))
    }
}

/// The rows of some points, with their exact results.
pub(super) fn solve<'a>(
    plan: &'a Plan,
    numbers: Vec<u64>,
    cache: &mut Cache,
    progress: &Progress,
) -> Result<Chunk<'a>> {
    if !plan.survey.is_complete {
        check_points(&plan.grid, &numbers)?;
    }
    let mut chunk = plan.grid.chunk(numbers)?;
    if !plan.computation.fractions.is_empty() {
        chunk.allow_fractions();
    }
    plan.computation.model.evaluate(&mut chunk, &plan.grid.request, cache, progress);
    Ok(chunk)
}

/// As [`solve`], with what play gives too.
fn evaluate<'a>(plan: &'a Plan, numbers: Vec<u64>, cache: &mut Cache, progress: &Progress) -> Result<Chunk<'a>> {
    let (computation, model) = (plan.computation, plan.computation.model);
    let mut chunk = solve(plan, numbers, cache, progress)?;
    if let Some(simulation) = computation.simulation.filter(|_| !computation.played.is_empty()) {
        for job in chunk.jobs() {
            // A row's streams are the same in any table, and stay when its model gains a parameter.
            let (declaration, typed_seed) = (model.declaration(), Seed::new(simulation.seed));
            let settings = settings(declaration, job.point);
            let seed =
                settings.iter().fold(typed_seed.and(declaration.name), |seed, (name, set)| seed.and(name).and(set));
            let (trials, number) = (Trials { count: simulation.trials, seed, wanted: computation.played }, job.number);
            let check = |per_trial| draws_within_limit(per_trial, trials.count, plan.grid.limits);
            model.simulate(job, &trials, cache, &check).map_err(|fault| plan.grid.refusal(vec![(number, fault)]))?;
        }
    }
    if !kept_cells(computation).0.into_iter().all(|cell| chunk.is_finite(cell)) {
        let fix = "this is a fault in oddsmith: please report it, with the scenario";
        let fault = Fault::new("a result is not a finite number, so nothing was written", fix);
        return Err(Error::failed(fault.at(&computation.span)));
    }
    Ok(chunk)
}

/// The parameters that are off their defaults, by name. A shorthand counts as the parameters that it sets.
pub(super) fn settings(declaration: &Declaration, point: Point) -> Vec<(&'static str, String)> {
    let values = declaration.parameters.iter().enumerate().map(|(field, parameter)| (parameter, point.value(field)));
    let set =
        values.filter(|(own, value)| own.sets_others.is_none() && own.default(&|_| false).as_ref() != Some(value));
    let mut settings: Vec<(&str, String)> =
        set.map(|(parameter, value)| (parameter.name, value.exact_text())).collect();
    settings.sort();
    settings
}

/// Fills in each result's change from its baseline row. `results` gives the rows of other points.
fn add_changes<'a>(
    computation: &Computation,
    baseline: &Baseline,
    chunk: &mut Chunk,
    results: impl FnOnce(Vec<u64>) -> Result<Chunk<'a>>,
) -> Result<()> {
    let layout = computation.layout;
    let moves: Vec<_> = baseline.entries.iter().map(|&(axis, entry)| (computation.nesting(axis), entry)).collect();
    let base_of = |number: u64| {
        moves.iter().fold(number, |base, (axis, entry)| base - axis.entry(number) * axis.stride + entry * axis.stride)
    };
    let mut base_numbers: Vec<u64> = chunk.numbers.iter().copied().map(base_of).collect();
    base_numbers.sort_unstable();
    base_numbers.dedup();
    let bases = results(base_numbers)?;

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

/// The results of some or all of a table's points, as a record for each.
///
/// A record holds each row's wanted cells in 8 bytes each. If the table wants fractions, they follow: for each such
/// cell that is not empty, a numerator and a denominator, each after its length in 4 bytes. Parts hold the same
/// records, so this layout must stay.
pub(super) struct Stored {
    pub(super) order: Order,
    records: Records,
    /// The positions that it holds, in rising order, each stretch with the number of its first record.
    held: Vec<(Range<u64>, u64)>,
}

impl Stored {
    pub(super) fn new(order: Order, scratch: &Path) -> Self {
        Self { order, records: Records::new(scratch), held: Vec::new() }
    }

    /// Says that the next records are of these positions, none of which it holds yet.
    pub(super) fn expect(&mut self, positions: Range<u64>) {
        let place = self.held.partition_point(|(held, _)| held.start < positions.start);
        self.held.insert(place, (positions, self.records.len()));
    }

    pub(super) fn push(&mut self, record: &[u8]) -> Result<()> {
        self.records.push(record)
    }

    /// The positions that it lacks.
    pub(super) fn gaps(&self, plan: &Plan) -> Vec<Range<u64>> {
        let starts = [0].into_iter().chain(self.held.iter().map(|(held, _)| held.end));
        let ends = self.held.iter().map(|(held, _)| held.start).chain([plan.computation.points]);
        starts.zip(ends).map(|(start, end)| start..end).filter(|gap| !gap.is_empty()).collect()
    }

    fn record_of(&self, number: u64) -> u64 {
        let position = self.order.position(number);
        let (held, first) = &self.held[self.held.partition_point(|(held, _)| held.end <= position)];
        first + (position - held.start)
    }

    /// The rows of some points that it holds, with their results. `None` if a record is not of its point's size.
    pub(super) fn load<'a>(&self, plan: &'a Plan, numbers: Vec<u64>) -> Result<Option<Chunk<'a>>> {
        let (kept, exact) = kept_cells(plan.computation);
        let mut by_record: Vec<(u64, usize)> = numbers.iter().map(|&number| self.record_of(number)).zip(0..).collect();
        by_record.sort_unstable();
        let mut chunk = plan.grid.chunk(numbers)?;
        if !exact.is_empty() {
            chunk.allow_fractions();
        }
        for neighbours in by_record.chunk_by(|earlier, later| earlier.0 + 1 == later.0) {
            let first = neighbours[0].0;
            let records = self.records.read(first..first + neighbours.len() as u64)?;
            for (&(_, point), record) in neighbours.iter().zip(records.iter()) {
                if decode(record, &kept, &exact, &mut chunk, point).is_none() {
                    return Ok(None);
                }
            }
        }
        Ok(Some(chunk))
    }
}

fn misfit(computation: &Computation) -> Error {
    let fault = Fault::new("stored results do not fit the table", "build the parts again with this program");
    Error::failed(fault.at(&computation.span))
}

/// The cells that a record holds for each row, and the results whose fractions follow. Keys are cheap to list again.
fn kept_cells(computation: &Computation) -> (Vec<usize>, Vec<usize>) {
    let layout = computation.layout;
    let played = computation.played.iter().flat_map(|output| layout.played(output)..layout.played(output) + 3);
    let exact = computation.wanted.iter().map(|output| layout.exact(output));
    (exact.chain(played).collect(), computation.fractions.iter().collect())
}

/// Appends what `write` does, after its length in four bytes.
fn with_length(bytes: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) {
    let start = bytes.len() + 4;
    bytes.resize(start, 0);
    write(bytes);
    let len = u32::try_from(bytes.len() - start).expect("the limits keep a point's results under 4 GiB");
    bytes[start - 4..start].copy_from_slice(&len.to_le_bytes());
}

/// The pieces of some bytes, each of which follows its length.
fn split(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let (len, rest) = bytes.split_first_chunk()?;
        let piece;
        (piece, bytes) = rest.split_at_checked(u32::from_le_bytes(*len) as usize)?;
        Some(piece)
    })
}

/// A record for each point, each after its length.
fn encode(computation: &Computation, chunk: &Chunk) -> Vec<u8> {
    let (kept, exact) = kept_cells(computation);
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

/// Gives `None` if the record is not of this point's size.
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::declare::{Domain, Numbers, Parameter, ResultColumn};
    use crate::error::Diagnostics;
    use crate::models::{self, Model};
    use crate::run::plan::Purpose;
    use crate::scenario::{Limits, TableRequest};
    use crate::workers::Workers;

    /// Settings under which no result is always empty, and solving is quick, for any model that takes them.
    const SETTINGS: [(&str, &str); 8] = [
        ("decks", "infinite"),
        ("split_hands", "2"),
        ("surrender", "late"),
        ("double_cards", "any"),
        ("bankroll", "2"),
        ("faces", "6"),
        ("dice", "1"),
        ("bet", "insurance"),
    ];

    fn setting(parameter: &Parameter) -> Option<String> {
        let value = match (SETTINGS.iter().find(|(name, _)| *name == parameter.name), parameter.domain) {
            (Some((_, value)), _) => (*value).to_owned(),
            _ if parameter.default(&|_| false).is_some() => return None,
            (None, Domain::Number(Numbers::Whole, least, _)) => (least + 2).to_string(),
            (None, _) => "0.6".to_owned(),
        };
        Some(format!("{}={value}", parameter.name))
    }

    fn check_rows(model: &dyn Model) {
        let Declaration { name, parameters, keys, outputs, .. } = model.declaration();
        let request = TableRequest {
            model: (*name).to_owned(),
            settings: parameters.iter().filter_map(setting).collect(),
            columns: outputs.iter().map(|output| output.name.to_owned()).collect(),
            ..TableRequest::default()
        };
        let (limits, errors) = (Limits::default(), std::cell::RefCell::<Diagnostics>::default());
        let builder = Builder { workers: Workers::new(None).unwrap(), limits, listener: &errors };
        let scenario = request.scenario(limits).unwrap();
        let plan = &builder.plans(&scenario, Purpose::Report, Diagnostics::default()).unwrap()[0];
        let chunk = evaluate(plan, vec![0], &mut Cache::default(), &Progress::default()).unwrap();

        let most_rows = plan.grid.most_rows_listed;
        assert!((1..=most_rows).contains(&(chunk.row_count() as u64)), "{name} passes its most rows");
        let rows: Vec<(&[Cell], &[Cell])> = chunk.rows().map(|row| row.split_at(keys.len())).collect();
        assert!(rows.is_sorted_by(|earlier, later| earlier.0 < later.0), "{name} has keys that do not rise");
        let is_filled = |cell: &Cell| *cell != Cell::EMPTY;
        for (row, (key_cells, results)) in rows.iter().enumerate() {
            assert!(key_cells.iter().all(is_filled) && results.iter().any(is_filled), "{name} leaves out row {row}");
        }
        for (index, output) in outputs.iter().enumerate() {
            assert!(rows.iter().any(|(_, results)| is_filled(&results[index])), "{name} lacks {}", output.name);
        }
    }

    #[test]
    fn every_model_fills_every_result_with_rising_keys() {
        // Counting needs a finite shoe, which is slow to solve. Its own tests look at every result.
        models::all().filter(|model| model.declaration().parameter("system").is_none()).for_each(check_rows);
    }

    #[test]
    fn no_two_results_of_a_model_share_a_stream() {
        for model in models::declarations() {
            let columns = model.outputs.iter().map(|output| ResultColumn { index: 0, name: output.name });
            let streams = std::collections::BTreeSet::from_iter(columns.map(ResultColumn::stream));
            assert_eq!(streams.len(), model.outputs.len(), "two results of {} share a stream", model.name);
        }
    }
}
