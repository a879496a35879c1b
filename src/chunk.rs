//! What the engine and the models hand each other: a run of points, and their rows as cells.
//!
//! The engine lays a [`Chunk`] out with each row's keys in place, and a model fills in the results. The same chunk is
//! then stored in a shard's part, or turned into a batch.

use std::any::Any;
use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::sync::Arc;

use crate::error::Fault;
use crate::value::{Number, Value};

/// A row key or a result: a number, a word's index in its list, or nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cell(u64);

impl Cell {
    /// A NaN that no arithmetic yields, so that a computed NaN is still caught as a fault.
    pub(crate) const EMPTY: Self = Self(0x7ff4_0000_656d_7074);

    /// Another such NaN, in each result of a row that its model listed and then found no use for.
    pub(crate) const LEFT_OUT: Self = Self(0x7ff4_0000_006f_7574);

    #[inline]
    pub(crate) fn real(real: f64) -> Self {
        Self(real.to_bits())
    }

    #[inline]
    pub(crate) fn whole(whole: usize) -> Self {
        Self::real(whole as f64)
    }

    #[inline]
    pub(crate) fn get(self) -> Option<f64> {
        (self != Self::EMPTY).then(|| f64::from_bits(self.0))
    }

    /// The whole number or the index of a word.
    #[inline]
    pub(crate) fn index(self) -> usize {
        f64::from_bits(self.0) as usize
    }

    pub(crate) fn to_bytes(self) -> [u8; 8] {
        self.0.to_le_bytes()
    }

    pub(crate) fn from_bytes(bytes: [u8; 8]) -> Self {
        Self(u64::from_le_bytes(bytes))
    }
}

/// The order of the numbers, which for row keys is that of the rows.
impl Ord for Cell {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        f64::from_bits(self.0).total_cmp(&f64::from_bits(other.0))
    }
}

impl PartialOrd for Cell {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl From<Option<f64>> for Cell {
    fn from(real: Option<f64>) -> Self {
        real.map_or(Self::EMPTY, Self::real)
    }
}

/// Where things stand among a row's cells: keys, results, what play gave, changes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CellLayout {
    pub(crate) keys: usize,
    pub(crate) outputs: usize,
    pub(crate) width: usize,
}

impl CellLayout {
    pub(crate) fn new(keys: usize, outputs: usize, simulated: bool, with_changes: bool) -> Self {
        Self { keys, outputs, width: keys + outputs * (1 + 3 * usize::from(simulated) + usize::from(with_changes)) }
    }

    #[inline]
    pub(crate) fn exact(self, output: usize) -> usize {
        self.keys + output
    }

    /// The first of three cells: the mean, its standard error, and the span of one play.
    pub(crate) fn played(self, output: usize) -> usize {
        self.keys + self.outputs + 3 * output
    }

    pub(crate) fn change(self, output: usize) -> usize {
        self.width - self.outputs + output
    }
}

/// How an axis runs through a table's points: point `number` has the entry `number / stride % len`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Nesting {
    pub(crate) stride: u64,
    pub(crate) len: u64,
}

impl Nesting {
    pub(crate) fn entry(self, number: u64) -> u64 {
        number / self.stride % self.len
    }
}

/// The contents of the files that a table's parameters name, by their paths as typed.
#[derive(Clone, Default)]
pub(crate) struct FileContents(BTreeMap<String, Arc<dyn Any + Send + Sync>>);

impl FileContents {
    pub(crate) fn insert(&mut self, typed: &str, content: Arc<dyn Any + Send + Sync>) {
        self.0.insert(typed.to_owned(), content);
    }

    /// The content of a file that a valid point names, as the type that its reader gave.
    pub(crate) fn get<T: Any + Send + Sync>(&self, typed: &str) -> Arc<T> {
        let content = self.0.get(typed).expect("every named file is read before any point is");
        Arc::clone(content).downcast().expect("the file's reader gives this type")
    }
}

/// Points of a grid. A point's fields are the model's parameters in declared order, then its labels and the like.
/// Fields refer to pooled values, so a point costs no allocation.
pub(crate) struct Points<'a> {
    /// The values that every chunk of a table uses.
    shared: &'a [Value],
    /// The values that only these points use, numbered after the shared ones.
    local: Vec<Value>,
    slots: Vec<u32>,
    width: usize,
    files: &'a FileContents,
    /// Why some of the points are invalid, by their indices in rising order.
    faults: Vec<(usize, Fault)>,
}

impl<'a> Points<'a> {
    pub(crate) fn new(shared: &'a [Value], files: &'a FileContents, width: usize, capacity: usize) -> Self {
        Self {
            shared,
            local: Vec::new(),
            slots: Vec::with_capacity(width * capacity),
            width,
            files,
            faults: Vec::new(),
        }
    }

    /// The slot of the next value to be pooled, and the pool to append it to.
    pub(crate) fn pool(&mut self) -> (u32, &mut Vec<Value>) {
        ((self.shared.len() + self.local.len()) as u32, &mut self.local)
    }

    /// The values that come after the shared ones. Only the points' slots can be read afterwards.
    pub(crate) fn take_own_values(&mut self) -> Vec<Value> {
        std::mem::take(&mut self.local)
    }

    #[inline]
    pub(crate) fn push(&mut self, slots: &[u32]) {
        self.slots.extend_from_slice(slots);
    }

    pub(crate) fn len(&self) -> usize {
        self.slots.len() / self.width
    }

    /// Points must be marked in rising order.
    pub(crate) fn mark_invalid(&mut self, point: usize, fault: Fault) {
        self.faults.push((point, fault));
    }

    #[inline]
    pub(crate) fn fault(&self, point: usize) -> Option<&Fault> {
        let found = self.faults.binary_search_by_key(&point, |(index, _)| *index).ok()?;
        Some(&self.faults[found].1)
    }

    pub(crate) fn set(&mut self, point: usize, field: usize, value: Value) {
        let (slot, pool) = self.pool();
        pool.push(value);
        self.slots[point * self.width + field] = slot;
    }

    /// One field's slot in every point.
    #[inline]
    pub(crate) fn slots_of(&self, field: usize) -> impl Iterator<Item = u32> {
        self.slots.chunks_exact(self.width).map(move |slots| slots[field])
    }

    #[inline]
    pub(crate) fn get(&self, point: usize) -> Point<'_> {
        Point { points: self, slots: &self.slots[point * self.width..][..self.width] }
    }
}

/// One value for each parameter.
#[derive(Clone, Copy)]
pub(crate) struct Point<'a> {
    points: &'a Points<'a>,
    slots: &'a [u32],
}

impl<'a> Point<'a> {
    /// The files that the table's parameters name.
    #[inline]
    pub(crate) fn files(self) -> &'a FileContents {
        self.points.files
    }

    /// Equal slots within a chunk hold equal values.
    #[inline]
    pub(crate) fn slot(self, field: usize) -> usize {
        self.slots[field] as usize
    }

    #[inline]
    pub(crate) fn value(self, field: usize) -> &'a Value {
        let Points { shared, local, .. } = self.points;
        shared.get(self.slot(field)).unwrap_or_else(|| &local[self.slot(field) - shared.len()])
    }
}

/// A set of a model's results, by their indices in its declaration.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Wanted(u32);

impl Wanted {
    pub(crate) fn insert(&mut self, output: usize) {
        self.0 |= 1 << output;
    }

    #[inline]
    pub(crate) fn has(self, output: usize) -> bool {
        self.0 >> output & 1 == 1
    }

    #[inline]
    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = usize> + Clone {
        (0..32).filter(move |&output| self.has(output))
    }
}

pub(crate) struct Chunk<'a> {
    pub(crate) points: Points<'a>,
    /// Each point's number in row order.
    pub(crate) numbers: Vec<u64>,
    layout: CellLayout,
    cells: Vec<Cell>,
    /// Where each point's cells end, and whether they are to be computed.
    ends: Vec<(usize, bool)>,
    has_one_row_each: bool,
    /// The exact value beside each cell that has one. Empty unless the table wants fractions.
    fractions: Vec<Option<Number>>,
}

impl<'a> Chunk<'a> {
    /// A chunk whose rows are still to be added, a point at a time.
    pub(crate) fn new(points: Points<'a>, numbers: Vec<u64>, layout: CellLayout) -> Self {
        let (cells, ends) = (Vec::with_capacity(numbers.len() * layout.width), Vec::with_capacity(numbers.len()));
        Self { points, numbers, layout, cells, ends, has_one_row_each: false, fractions: Vec::new() }
    }

    /// Gives every point one row, as in a model without row keys or rules.
    pub(crate) fn add_one_row_each(&mut self) {
        let width = self.layout.width;
        self.has_one_row_each = true;
        self.cells.resize(self.numbers.len() * width, Cell::EMPTY);
        self.ends.extend((1..=self.numbers.len()).map(|count| (count * width, true)));
    }

    /// Adds the next point's rows, whose keys `list` hands over. If it fails, the point is invalid and has none.
    #[inline]
    pub(crate) fn add_point(
        &mut self,
        list: impl FnOnce(&Points, &mut dyn FnMut(&[Cell])) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let Self { points, layout, cells, ends, .. } = self;
        let start = cells.len();
        let listed = list(points, &mut |keys| {
            let end = cells.len();
            debug_assert!(end == start || cells[end - layout.width..][..keys.len()] < *keys, "row keys must rise");
            cells.extend_from_slice(keys);
            cells.resize(end + layout.width, Cell::EMPTY);
        });
        ends.push((cells.len(), listed.is_ok()));
        listed
    }

    /// Gives the last point, which is invalid, a row of empty cells.
    pub(crate) fn add_blank_row(&mut self) {
        self.cells.resize(self.cells.len() + self.layout.width, Cell::EMPTY);
        self.ends.last_mut().expect("a point has been added").0 = self.cells.len();
    }

    #[inline]
    fn range(&self, point: usize) -> std::ops::Range<usize> {
        point.checked_sub(1).map_or(0, |before| self.ends[before].0)..self.ends[point].0
    }

    /// The cells of each of a point's rows.
    #[inline]
    pub(crate) fn rows_of(&self, point: usize) -> std::slice::ChunksExact<'_, Cell> {
        self.cells[self.range(point)].chunks_exact(self.layout.width)
    }

    pub(crate) fn rows_of_mut(&mut self, point: usize) -> std::slice::ChunksExactMut<'_, Cell> {
        let range = self.range(point);
        self.cells[range].chunks_exact_mut(self.layout.width)
    }

    pub(crate) fn is_valid(&self, point: usize) -> bool {
        self.ends[point].1
    }

    /// The cells of every row.
    pub(crate) fn rows(&self) -> std::slice::ChunksExact<'_, Cell> {
        self.cells.chunks_exact(self.layout.width)
    }

    /// One cell of every row.
    pub(crate) fn column(&self, cell: usize) -> Vec<Cell> {
        self.rows().map(|row| row[cell]).collect()
    }

    /// Something of each point, once for each of its rows.
    #[inline]
    pub(crate) fn for_each_row<T: Copy>(&self, of_points: impl Iterator<Item = T>) -> Vec<T> {
        if self.has_one_row_each {
            return of_points.collect();
        }
        let mut of_rows = Vec::with_capacity(self.row_count());
        for (of_point, &(end, _)) in of_points.zip(&self.ends) {
            while of_rows.len() * self.layout.width < end {
                of_rows.push(of_point);
            }
        }
        of_rows
    }

    pub(crate) fn row_count(&self) -> usize {
        self.cells.len() / self.layout.width
    }

    /// Makes room for fractions, once every row has been added.
    pub(crate) fn allow_fractions(&mut self) {
        self.fractions.resize(self.cells.len(), None);
    }

    /// A result's exact value in the chunk's row number `row`, if it was wanted and the cell is not empty.
    pub(crate) fn fraction(&self, row: usize, output: usize) -> Option<&Number> {
        self.fractions.get(row * self.layout.width + self.layout.exact(output))?.as_ref()
    }

    pub(crate) fn set_fraction(&mut self, row: usize, output: usize, fraction: Number) {
        self.fractions[row * self.layout.width + self.layout.exact(output)] = Some(fraction);
    }

    /// Each of a point's rows, by its number in the chunk, with each of these results that is not empty in it.
    #[inline]
    pub(crate) fn filled_results(&self, point: usize, outputs: &[usize]) -> impl Iterator<Item = (usize, usize)> {
        let (cells, width) = (if outputs.is_empty() { 0..0 } else { self.range(point) }, self.layout.width);
        let all = cells.step_by(width).flat_map(move |start| outputs.iter().map(move |&output| (start, output)));
        let is_filled = |cell: Cell| cell != Cell::EMPTY && cell != Cell::LEFT_OUT;
        let filled = all.filter(move |&(start, output)| is_filled(self.cells[start + self.layout.exact(output)]));
        filled.map(move |(start, output)| (start / width, output))
    }

    /// Whether every row has a finite number in this cell, or nothing.
    pub(crate) fn is_finite(&self, cell: usize) -> bool {
        let is_sound = |cell: Cell| f64::from_bits(cell.0).is_finite() || cell == Cell::EMPTY || cell == Cell::LEFT_OUT;
        self.rows().all(|row| is_sound(row[cell]))
    }

    /// Drops the rows that the model has left out, as any result that was `wanted` shows.
    pub(crate) fn drop_left_out(&mut self, wanted: Wanted) {
        let (width, mark) = (self.layout.width, self.layout.exact(wanted.0.trailing_zeros() as usize));
        if self.layout.keys == 0 || self.rows().all(|row| row[mark] != Cell::LEFT_OUT) {
            return;
        }
        let is_kept: Vec<bool> = self.rows().map(|row| row[mark] != Cell::LEFT_OUT).collect();
        let (mut first_row, mut kept_cells) = (0, 0);
        for (end, _) in &mut self.ends {
            kept_cells += width * is_kept[first_row..*end / width].iter().filter(|&&is_kept| is_kept).count();
            (first_row, *end) = (*end / width, kept_cells);
        }
        let mut of_cells = (0..).map(|cell| is_kept[cell / width]);
        let mut of_fractions = of_cells.clone();
        self.cells.retain(|_| of_cells.next() == Some(true));
        self.fractions.retain(|_| of_fractions.next() == Some(true));
    }

    /// The valid points that have rows, for a model to fill in.
    #[inline]
    pub(crate) fn jobs(&mut self) -> impl Iterator<Item = PointRows<'_>> {
        let Self { points, numbers, layout, cells, ends, fractions, .. } = self;
        let (points, layout) = (&*points, &*layout);
        let (mut later_cells, mut later_fractions, mut start) = (&mut cells[..], &mut fractions[..], 0);
        ends.iter().zip(numbers).enumerate().filter_map(move |(index, (&(end, is_valid), &mut number))| {
            let cells = later_cells.split_off_mut(..end - start).expect("the ends lie within the cells");
            let fractions = later_fractions.split_off_mut(..end - start).unwrap_or_default();
            start = end;
            (is_valid && !cells.is_empty()).then(|| PointRows {
                point: points.get(index),
                number,
                cells,
                fractions,
                layout,
            })
        })
    }
}

/// A point, and its rows with their keys in place.
pub(crate) struct PointRows<'a> {
    pub(crate) point: Point<'a>,
    /// The point's number in row order.
    pub(crate) number: u64,
    pub(crate) cells: &'a mut [Cell],
    /// One beside each cell, or none if the table wants no fractions.
    pub(crate) fractions: &'a mut [Option<Number>],
    pub(crate) layout: &'a CellLayout,
}
