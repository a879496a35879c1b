//! Joins a report's parts into the stored results of its tables.
//!
//! A part may come from another version, whose models had other results, rows or costs. None of its figures may land
//! in the wrong row or column, so its records of a table are used only if all of this holds:
//!
//! 1. The table reads no file and no case inherits from a baseline, which that version may have done otherwise.
//! 2. If the part says what it holds, those are the columns and the points of this version. If it does not, it is
//!    taken to hold them, in this version's order.
//! 3. Every record is of its point's size.
//! 4. Some of the points, solved again, give the figures of their records.
//!
//! Whatever no part is trusted with is computed afresh.

use std::ops::Range;
use std::path::Path;

use super::Builder;
use super::costs::{golden_share, pieces};
use super::parts::{Contents, Header, PartFolder};
use super::plan::{Order, Plan};
use super::results::{Stored, solve};
use crate::chunk::{Cell, Chunk};
use crate::error::{Diagnostics, Error, Fault, Result, counted};
use crate::models::{Cache, Progress};
use crate::workers::Workers;

/// About so many points of a table are solved again: as many as take a second, within these bounds.
const FEWEST_PROBES: f64 = 3.0;
const MOST_PROBES: f64 = 64.0;
const NANOSECONDS_OF_PROBES: f64 = 1e9;

/// Two versions are each within 1e-12 of the truth.
const ROUNDING: f64 = 2e-12;

/// The results that the parts hold of each table. Without `fill`, every shard must have its part.
pub(super) fn join(parts: PartFolder, fill: bool, scratch: &Path, builder: &Builder) -> Result<Vec<Option<Stored>>> {
    let (mut errors, mut versions) = (Diagnostics::default(), Vec::new());
    let mut tables: Vec<Joining> = parts.plans.iter().map(Joining::new).collect();
    for (shard, path) in parts.list(fill, &mut errors)? {
        let Some(part) = errors.attempt(parts.open(&path, shard)) else { continue };
        let take = |(index, table): (usize, &mut Joining)| table.take(&part.header, index, scratch);
        let taken: Vec<Range<u64>> = tables.iter_mut().enumerate().map(take).collect::<Result<_>>()?;
        versions.push(part.header.version.clone());
        errors.attempt(part.read(|table, position, record| match &mut tables[table].stored {
            Some(stored) if taken[table].contains(&position) => stored.push(record),
            _ => Ok(()),
        }));
    }
    errors.finish()?;

    // Two versions cut their shards at other places, so only the parts of one must meet.
    let must_meet = !fill && versions.iter().all(|version| *version == versions[0]);
    let finish = |mut table: Joining| {
        let (plan, name) = (table.plan, &table.plan.computation.name);
        if !table.gives_the_same_figures(&builder.workers)? {
            (table.stored, table.distrust) = (None, Some("another version gave other rows or figures"));
        }
        let gaps = table.stored.as_ref().map_or(vec![plan.all_work()], |stored| stored.gaps(plan));
        let lacking: u64 = gaps.iter().map(|gap| gap.end - gap.start).sum();
        if must_meet && table.distrust.is_none() && (lacking > 0 || table.overlaps) {
            let cause = format!("the parts in {} do not hold each point of `{name}` once", parts.folder.display());
            return Err(Error::failed(Fault::new(cause, "build them all with one program, or merge with --fill")));
        }
        if lacking > 0 {
            let (points, why) = (counted(lacking, "point"), table.distrust.unwrap_or("they are in no part"));
            builder.listener.say(&format!("{}/{name}: {points} to compute, since {why}", parts.outline.name));
        }
        Ok(table.stored)
    };
    tables.into_iter().map(finish).collect()
}

/// One table's results, as the parts bring them.
struct Joining<'a> {
    plan: &'a Plan<'a>,
    stored: Option<Stored>,
    /// Where the last positions that were taken end.
    end: u64,
    overlaps: bool,
    /// The positions whose records another version wrote.
    foreign: Vec<Range<u64>>,
    /// Why some records are not used.
    distrust: Option<&'static str>,
}

impl<'a> Joining<'a> {
    fn new(plan: &'a Plan) -> Self {
        Self { plan, stored: None, end: 0, overlaps: false, foreign: Vec::new(), distrust: None }
    }

    /// The positions that are to be taken from the next part, where this is its table number `index`.
    fn take(&mut self, header: &Header, index: usize, scratch: &Path) -> Result<Range<u64>> {
        let (work, is_foreign) = (header.work[index].clone(), header.version != crate::VERSION);
        let computation = self.plan.computation;
        if is_foreign && (computation.names_files || computation.cases().is_some_and(|cases| cases.are_inferred())) {
            self.distrust = Some("another version read the table's files or cases");
            return Ok(0..0);
        }
        if work.is_empty() {
            return Ok(0..0);
        }
        let Some(order) = self.order_if_fitting(header.tables.get(index), work.clone())? else {
            self.distrust = Some("their part holds other points or columns");
            return Ok(0..0);
        };
        self.overlaps |= work.start < self.end;
        let taken = work.start.max(self.end)..work.end;
        if !taken.is_empty() {
            self.end = taken.end;
            self.foreign.extend(is_foreign.then(|| taken.clone()));
            self.stored.get_or_insert_with(|| Stored::new(order, scratch)).expect(taken.clone());
        }
        Ok(taken)
    }

    /// The order of a part's records, if they are of this table's points and columns, and go with the earlier parts'.
    fn order_if_fitting(&self, contents: Option<&Contents>, work: Range<u64>) -> Result<Option<Order>> {
        let computation = self.plan.computation;
        let order = match contents {
            Some(contents) => Order::named(computation, &contents.order),
            None => Some(Order::sharing_work(computation)),
        };
        let goes_with_earlier =
            |order: &Order| self.stored.as_ref().is_none_or(|stored| stored.order.axes == order.axes);
        let Some(order) = order.filter(|order| work.end <= computation.points && goes_with_earlier(order)) else {
            return Ok(None);
        };
        let expected = Contents::of(self.plan, &order, work)?;
        Ok(contents.is_none_or(|contents| *contents == expected).then_some(order))
    }

    /// Goes through the records of other versions, and solves some of their points again.
    fn gives_the_same_figures(&self, workers: &Workers) -> Result<bool> {
        let (plan, costs) = (self.plan, &self.plan.survey.costs);
        let (Some(stored), Some(first)) = (&self.stored, self.foreign.first()) else { return Ok(true) };
        // A point on its own shares no work, so it may cost as much as its whole group.
        let cost_of_probe = costs.total() / plan.computation.points as f64 * plan.order.group as f64;
        let probes = (NANOSECONDS_OF_PROBES / cost_of_probe).clamp(FEWEST_PROBES, MOST_PROBES);
        let share = probes / self.foreign.iter().map(|held| held.end - held.start).sum::<u64>() as f64;

        let check = |positions: Range<u64>, cache: &mut Cache| {
            let Some(old) = stored.load(plan, stored.order.numbers(positions.clone()))? else { return Ok(false) };
            // A valid point with no figure, or an invalid one with some, may have been judged otherwise then.
            let is_odd = |point: usize| {
                old.rows_of(point).len() > 0
                    && old.is_valid(point) == figures(plan, &old, point).all(|cell| cell == Cell::EMPTY)
            };
            let is_probed = |&(point, position): &(usize, u64)| {
                position == first.start || golden_share(position) < share || is_odd(point)
            };
            let probed: Vec<usize> = (0..).zip(positions).filter(is_probed).map(|(point, _)| point).collect();
            let new =
                solve(plan, probed.iter().map(|&point| old.numbers[point]).collect(), cache, &Progress::default())?;
            let is_same = |(index, &point)| figures(plan, &new, index).zip(figures(plan, &old, point)).all(are_close);
            Ok(probed.iter().enumerate().all(is_same))
        };
        let size = costs.points_per_stored_chunk();
        let mut is_same = true;
        workers.in_order(self.foreign.iter().flat_map(|held| pieces(held.clone(), size)), check, |found| {
            is_same = found;
            Ok(found)
        })?;
        Ok(is_same)
    }
}

/// A point's exact results, row after row.
fn figures(plan: &Plan, chunk: &Chunk, point: usize) -> impl Iterator<Item = Cell> {
    let (layout, wanted) = (plan.computation.layout, plan.computation.wanted);
    chunk.rows_of(point).flat_map(move |row| wanted.iter().map(move |output| row[layout.exact(output)]))
}

fn are_close((new, old): (Cell, Cell)) -> bool {
    new == old || new.get().zip(old.get()).is_some_and(|(new, old)| (new - old).abs() <= ROUNDING * new.abs().max(1.0))
}
