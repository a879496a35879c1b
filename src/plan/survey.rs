//! Looks at every point before any work starts: is it valid, how many rows has it, what does it cost?

use std::ops::Range;

use super::{Grid, Order};
use crate::error::{Diagnostics, Error, Fault, MOST_DIAGNOSTICS, Result, with_commas};
use crate::models::Cache;
use crate::scenario::{Invalid, Limits};
use crate::workers::Workers;

/// Costs are kept for this many stretches of work order, which is how finely shards can be cut.
const MOST_BLOCKS: u64 = 1 << 16;

const POINTS_AT_ONCE: u64 = 1024;

/// A chunk aims at this cost, and never holds many more rows than this.
const CHUNK_NANOSECONDS: f64 = 2e6;
const CHUNK_ROWS: u64 = 2048;

const NANOSECONDS_PER_DRAW: f64 = 5.0;

/// A point may take this many random draws for each unit of `--max-work`.
const DRAWS_PER_WORK: f64 = 10.0;

pub fn pieces(range: Range<u64>, size: u64) -> impl Iterator<Item = Range<u64>> + Send {
    (0..(range.end - range.start).div_ceil(size)).map(move |piece| {
        let start = range.start + piece * size;
        start..range.end.min(start.saturating_add(size))
    })
}

#[derive(Clone, Copy, Default)]
struct Block {
    shared_cost: f64,
    own_cost: f64,
    most_rows: u64,
}

#[derive(Default)]
pub struct Survey {
    pub rows: u64,
    pub invalid_points: u64,
    /// Of any one point.
    most_rows: u64,
    points: u64,
    group: u64,
    /// A whole number of groups.
    block_len: u64,
    blocks: Vec<Block>,
    /// The cost before each block, and last the total.
    cost_before: Vec<f64>,
}

/// What some blocks add to a survey.
#[derive(Default)]
struct Findings {
    blocks: Vec<Block>,
    rows: u64,
    invalid_points: u64,
    faults: Vec<(u64, Fault)>,
}

impl Survey {
    pub fn new(grid: &Grid, order: &Order, limits: Limits, workers: &Workers) -> Result<Self> {
        let computation = grid.computation;
        // Playing a point dwarfs any work that it shares.
        let group = if computation.simulation.is_some() { 1 } else { order.group };
        let block_len = (computation.points / group).div_ceil(MOST_BLOCKS) * group;
        let surveyor = Surveyor { grid, order, limits, block_len };
        let mut all = Findings::default();
        if grid.is_uniform() && computation.simulation.is_none() {
            let cost = computation.model.estimate(grid.points(&[0])?.get(0), &grid.request(limits.max_work)).own;
            let block = |work: Range<u64>| Block {
                shared_cost: 0.0,
                own_cost: cost * (work.end - work.start) as f64,
                most_rows: 1,
            };
            (all.blocks, all.rows) =
                (pieces(0..computation.points, block_len).map(block).collect(), computation.points);
        } else {
            let tasks = pieces(0..computation.points, POINTS_AT_ONCE.div_ceil(block_len) * block_len);
            workers.in_order(
                tasks,
                |work, cache| surveyor.look_at(work, cache),
                |found| {
                    all.blocks.extend(found.blocks);
                    all.rows += found.rows;
                    all.invalid_points += found.invalid_points;
                    all.faults.extend(found.faults);
                    Ok(all.faults.len() < MOST_DIAGNOSTICS)
                },
            )?;
        }
        let Findings { blocks, rows, invalid_points, faults } = all;
        if !faults.is_empty() {
            return Err(located(grid, faults));
        }
        let blank_rows = if computation.invalid == Invalid::Blank { invalid_points } else { 0 };
        if rows == blank_rows && invalid_points < computation.points {
            let fix = "keep values that can occur; of two cards, `card_1` is the higher, and an ace is the highest";
            return Err(Error::input(
                Fault::new("the row keys named in the grid leave no possible row", fix).at(&computation.span),
            ));
        }
        let mut cost_before = vec![0.0];
        blocks.iter().for_each(|block| {
            cost_before.push(cost_before[cost_before.len() - 1] + block.shared_cost + block.own_cost)
        });
        let most_rows = blocks.iter().map(|block| block.most_rows).max().unwrap_or(0);
        Ok(Self { rows, invalid_points, most_rows, points: computation.points, group, block_len, blocks, cost_before })
    }

    /// In rough nanoseconds.
    pub fn cost(&self) -> f64 {
        self.cost_before[self.blocks.len()]
    }

    /// The cost of the work before a place in work order.
    pub fn cost_until(&self, place: u64) -> f64 {
        let (block, into) =
            ((place / self.block_len) as usize, (place % self.block_len) as f64 / self.block_len as f64);
        self.cost_before
            .get(block + 1)
            .map_or(self.cost(), |after| self.cost_before[block] + into * (after - self.cost_before[block]))
    }

    /// The place between two groups that comes nearest to having this cost before it.
    pub fn place_at_cost(&self, cost: f64) -> u64 {
        let blocks = self.cost_before.partition_point(|&before| before <= cost).saturating_sub(1);
        let is_nearer_next =
            self.cost_before.get(blocks + 1).is_some_and(|after| after - cost < cost - self.cost_before[blocks]);
        self.points.min((blocks as u64 + u64::from(is_nearer_next)).saturating_mul(self.block_len))
    }

    /// How many points make a chunk that is only to be laid out or read.
    pub fn points_per_light_chunk(&self) -> u64 {
        (CHUNK_ROWS / self.most_rows.max(1)).max(1)
    }

    /// Cuts work into chunks of about equal cost, keeping groups whole where that pays.
    pub fn chunks(&self, work: Range<u64>) -> impl Iterator<Item = Range<u64>> + Send {
        let mut start = work.start;
        std::iter::from_fn(move || {
            let (mut end, mut room) = (start, 1.0);
            while end < work.end {
                let block = end / self.block_len;
                let (fits, left) =
                    (self.points_per_chunk(block), work.end.min((block + 1).saturating_mul(self.block_len)) - end);
                let taken = left.min((room * fits) as u64);
                end += taken;
                room -= taken as f64 / fits;
                if taken < left {
                    end = Some(end - end % self.group).filter(|&whole| whole > start).unwrap_or(end.max(start + 1));
                    break;
                }
            }
            (start < end).then(|| std::mem::replace(&mut start, end)..end)
        })
    }

    fn points_per_chunk(&self, block: u64) -> f64 {
        let Block { shared_cost, own_cost, most_rows } = self.blocks[block as usize];
        let (points, group) = (self.block_len.min(self.points - block * self.block_len) as f64, self.group as f64);
        let by_cost = CHUNK_NANOSECONDS * points / (shared_cost + own_cost);
        // Another thread would do the shared work again, so it must get several times that of its own.
        let worth_sharing = group.min(4.0 * group * shared_cost / own_cost);
        by_cost.max(worth_sharing).min((CHUNK_ROWS / most_rows.max(1)) as f64).max(1.0)
    }
}

struct Surveyor<'a> {
    grid: &'a Grid<'a>,
    order: &'a Order,
    limits: Limits,
    block_len: u64,
}

impl Surveyor<'_> {
    fn look_at(&self, work: Range<u64>, cache: &mut Cache) -> Result<Findings> {
        let (grid, computation) = (self.grid, self.grid.computation);
        let mut found = Findings {
            blocks: vec![Block::default(); (work.end - work.start).div_ceil(self.block_len) as usize],
            ..Findings::default()
        };
        for piece in pieces(work.clone(), POINTS_AT_ONCE) {
            let numbers = self.order.numbers(piece.clone());
            let points = grid.points(&numbers)?;
            for (place, (work_place, &number)) in piece.zip(&numbers).enumerate() {
                let (point, block) =
                    (points.get(place), &mut found.blocks[((work_place - work.start) / self.block_len) as usize]);
                let mut rows = 0;
                match grid.check(point) {
                    Ok(()) => {
                        grid.list_rows(point, &mut |_| rows += 1);
                        let cost = computation.model.estimate(point, &grid.request(self.limits.max_work));
                        block.shared_cost += cost.shared / self.order.group as f64;
                        block.own_cost += cost.own;
                        match self.draws(number, cache)? {
                            Ok(draws) => block.own_cost += NANOSECONDS_PER_DRAW * draws,
                            Err(fault) => found.faults.push((number, fault)),
                        }
                    }
                    Err(fault) if computation.invalid == Invalid::Error => {
                        found.faults.push((
                            number,
                            Fault { fix: format!("{}; or, in a scenario, set invalid = \"skip\"", fault.fix), ..fault },
                        ));
                    }
                    Err(_) => {
                        found.invalid_points += 1;
                        rows = u64::from(computation.invalid == Invalid::Blank);
                    }
                }
                block.own_cost += 20.0 * (1 + rows) as f64;
                block.most_rows = block.most_rows.max(rows);
                found.rows += rows;
                if found.faults.len() >= MOST_DIAGNOSTICS {
                    return Ok(found);
                }
            }
        }
        Ok(found)
    }

    /// The random draws that playing a valid point takes, if it can be played.
    fn draws(&self, number: u64, cache: &mut Cache) -> Result<Result<f64, Fault>> {
        let computation = self.grid.computation;
        let Some(simulation) = computation.simulation else { return Ok(Ok(0.0)) };
        let per_trial: f64 = self
            .grid
            .chunk(vec![number])?
            .jobs()
            .iter_mut()
            .map(|job| computation.model.draws_per_trial(job, cache))
            .sum();
        let (draws, limit) = (per_trial * simulation.trials as f64, DRAWS_PER_WORK * self.limits.max_work as f64);
        Ok(if per_trial.is_infinite() {
            Err(Fault::new(
                "the game never ends, so `simulate` cannot play it",
                "leave this point out, or leave out `simulate`",
            ))
        } else if draws > limit {
            let cause = format!(
                "`simulate` would take too long: about {draws:.1e} random draws, over the limit of {}",
                with_commas(limit as u128)
            );
            Err(Fault::new(cause, "use fewer trials or a shorter game, or raise the limit with --max-work"))
        } else {
            Ok(draws)
        })
    }
}

/// Says which point each fault is about, and points at its case or else at its table.
pub fn located(grid: &Grid, mut faults: Vec<(u64, Fault)>) -> Error {
    let computation = grid.computation;
    faults.sort_by_key(|(number, _)| *number);
    faults.truncate(MOST_DIAGNOSTICS);
    let numbers: Vec<u64> = faults.iter().map(|(number, _)| *number).collect();
    let described = match grid.describe(&numbers) {
        Ok(described) => described,
        Err(error) => return error,
    };
    // Cases are the slowest axis.
    let spans = computation.axes.first().and_then(|axis| axis.cases()).map(|cases| {
        let points_per_case = computation.points / cases.len();
        cases.locate(&numbers.iter().map(|number| number / points_per_case).collect::<Vec<_>>())
    });
    let mut errors = Diagnostics::default();
    for (place, ((_, Fault { cause, fix }), described)) in faults.into_iter().zip(described).enumerate() {
        errors.push(
            Fault::new(format!("{cause} (at {described})"), fix)
                .at(spans.as_ref().map_or(&computation.span, |spans| &spans[place])),
        );
    }
    errors.finish().expect_err("there is a fault")
}
