//! How a table's cost is spread along its work order, which decides its chunks and its shards.

use std::ops::Range;

/// A chunk aims at this cost, and never holds many more rows than this.
const CHUNK_NANOSECONDS: f64 = 2e6;
const CHUNK_ROWS: u64 = 2048;

/// A group is split between threads only if each gets this many times the shared work that it repeats.
const OWN_WORK_PER_SHARED: f64 = 4.0;

/// Of all the points in one stretch of work order, in rough nanoseconds.
#[derive(Clone, Copy, Default)]
pub(super) struct BlockCost {
    pub(super) shared: f64,
    pub(super) own: f64,
    /// Of any one point.
    pub(super) most_rows: u64,
}

impl BlockCost {
    pub(super) fn add(&mut self, other: Self) {
        self.shared += other.shared;
        self.own += other.own;
        self.most_rows = self.most_rows.max(other.most_rows);
    }
}

/// Within a block, every point is taken to cost the same.
pub(crate) struct Costs {
    points: u64,
    /// How many neighbouring points are best kept together.
    group: u64,
    /// A whole number of groups.
    block_len: u64,
    most_points_in_chunk: u64,
    blocks: Vec<BlockCost>,
    /// The cost before each block, and last the total.
    before: Vec<f64>,
}

impl Costs {
    /// A chunk has at most `most_points`, and is small enough for points of `rows_missed` that the blocks do not show.
    pub(super) fn new(
        points: u64,
        group: u64,
        block_len: u64,
        blocks: Vec<BlockCost>,
        most_points: u64,
        rows_missed: u64,
    ) -> Self {
        let mut before = vec![0.0];
        for (index, block) in blocks.iter().enumerate() {
            before.push(before[index] + block.shared + block.own);
        }
        // A full set of the dealer's lanes still fits, and filters may leave far fewer rows than are listed.
        let most_points_in_chunk = (16 * CHUNK_ROWS / rows_missed).clamp(1, most_points);
        Self { points, group, block_len, most_points_in_chunk, blocks, before }
    }

    /// In rough nanoseconds on one core.
    pub(crate) fn total(&self) -> f64 {
        self.before[self.blocks.len()]
    }

    pub(super) fn of(&self, work: Range<u64>) -> f64 {
        self.until(work.end) - self.until(work.start)
    }

    fn points_in(&self, block: usize) -> u64 {
        self.block_len.min(self.points - block as u64 * self.block_len)
    }

    fn until(&self, position: u64) -> f64 {
        if position >= self.points {
            return self.total();
        }
        let block = (position / self.block_len) as usize;
        let share = (position % self.block_len) as f64 / self.points_in(block) as f64;
        self.before[block] + share * (self.before[block + 1] - self.before[block])
    }

    /// The position between two groups that comes nearest to having this cost before it.
    pub(super) fn position_at(&self, cost: f64) -> u64 {
        let block = self.before[..self.blocks.len()].partition_point(|&before| before <= cost).saturating_sub(1);
        let share = (cost - self.before[block]) / (self.before[block + 1] - self.before[block]);
        let groups = self.points_in(block) / self.group;
        block as u64 * self.block_len + groups.min((share * groups as f64).round() as u64) * self.group
    }

    /// How many points make a chunk that is only to be read back.
    pub(super) fn points_per_stored_chunk(&self) -> u64 {
        self.points_that_fit(self.blocks.iter().map(|block| block.most_rows).max().unwrap_or(0))
    }

    fn points_that_fit(&self, rows_of_each: u64) -> u64 {
        (CHUNK_ROWS / rows_of_each.max(1)).clamp(1, self.most_points_in_chunk)
    }

    /// Cuts work into chunks of about equal cost, keeping groups whole where that pays.
    pub(super) fn chunks(&self, work: Range<u64>) -> impl Iterator<Item = Range<u64>> + Send {
        let mut start = work.start;
        std::iter::from_fn(move || {
            let chunk = start..self.end_of_chunk(start, work.end);
            start = chunk.end;
            Some(chunk).filter(|chunk| !chunk.is_empty())
        })
    }

    fn end_of_chunk(&self, start: u64, end_of_work: u64) -> u64 {
        // A chunk may run over many blocks, whose points each take their own share of its room.
        let (mut end, mut room) = (start, 1.0);
        while end < end_of_work {
            let block = (end / self.block_len) as usize;
            let left = (end_of_work - end).min(self.points_in(block) - end % self.block_len);
            let fit = self.points_per_chunk(block);
            let taken = left.min((room * fit) as u64);
            end += taken;
            room -= taken as f64 / fit;
            if taken < left {
                let end_of_group = end - end % self.group;
                return if end_of_group > start { end_of_group } else { end.max(start + 1) };
            }
        }
        end
    }

    fn points_per_chunk(&self, block: usize) -> f64 {
        let BlockCost { shared, own, most_rows } = self.blocks[block];
        let group = self.group as f64;
        let by_cost = CHUNK_NANOSECONDS * self.points_in(block) as f64 / (shared + own);
        let worth_sharing = group.min(OWN_WORK_PER_SHARED * group * shared / own);
        by_cost.max(worth_sharing).clamp(1.0, self.points_that_fit(most_rows) as f64)
    }
}

/// Cuts a range into pieces of this size, and a shorter one at the end if need be.
pub(super) fn pieces(range: Range<u64>, size: u64) -> impl Iterator<Item = Range<u64>> + Send {
    (0..(range.end - range.start).div_ceil(size)).map(move |piece| {
        let start = range.start + piece * size;
        start..range.end.min(start.saturating_add(size))
    })
}

/// A number from 0 to 1 for each index. Any run of them is spread evenly, and in step with no axis.
pub(super) fn golden_share(index: u64) -> f64 {
    const GOLDEN_RATIO_BITS: u64 = 0x9e37_79b9_7f4a_7c15;
    (index.wrapping_mul(GOLDEN_RATIO_BITS) >> 11) as f64 / (1_u64 << 53) as f64
}
