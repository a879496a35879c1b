//! A run of points and their rows: the unit that is evaluated, stored and written.

use super::{Cell, CellLayout, Point, Points};
use crate::error::Fault;
use crate::value::Number;

/// A set of a model's results, by their indices in its declaration.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Wanted(u32);

impl Wanted {
    /// The first so many results.
    pub(crate) fn first(outputs: usize) -> Self {
        Self((1 << outputs) - 1)
    }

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
    /// The exact value beside each cell that has one. Empty unless the table wants fractions.
    fractions: Vec<Option<Number>>,
}

impl<'a> Chunk<'a> {
    /// A chunk whose rows are still to be added, a point at a time.
    pub(crate) fn new(points: Points<'a>, numbers: Vec<u64>, layout: CellLayout) -> Self {
        let (cells, ends) = (Vec::with_capacity(numbers.len() * layout.width), Vec::with_capacity(numbers.len()));
        Self { points, numbers, layout, cells, ends, fractions: Vec::new() }
    }

    /// Gives every point one row, as in a model without row keys or rules.
    pub(crate) fn add_one_row_each(&mut self) {
        let width = self.layout.width;
        self.cells = vec![Cell::EMPTY; self.numbers.len() * width];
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

    /// The index, within the chunk, of each row's point.
    pub(crate) fn point_of_each_row(&self) -> Vec<usize> {
        let mut points = Vec::with_capacity(self.row_count());
        for (point, &(end, _)) in self.ends.iter().enumerate() {
            while points.len() * self.layout.width < end {
                points.push(point);
            }
        }
        points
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
        let filled = all.filter(|&(start, output)| self.cells[start + self.layout.exact(output)] != Cell::EMPTY);
        filled.map(move |(start, output)| (start / width, output))
    }

    /// Whether every computed cell is a finite number.
    pub(crate) fn is_finite(&self) -> bool {
        self.cells.iter().fold(true, |finite, cell| finite & cell.get().is_none_or(f64::is_finite))
    }

    /// The valid points that have rows, for a model to fill in.
    pub(crate) fn jobs(&mut self) -> Vec<PointRows<'_>> {
        let mut jobs = Vec::with_capacity(self.ends.len());
        let (mut rest, mut start) = (&mut self.cells[..], 0);
        let mut other_fractions = &mut self.fractions[..];
        for (index, &(end, valid)) in self.ends.iter().enumerate() {
            let cells = rest.split_off_mut(..end - start).expect("the ends lie within the cells");
            let fractions = other_fractions.split_off_mut(..end - start).unwrap_or_default();
            start = end;
            if valid && !cells.is_empty() {
                let (point, number) = (self.points.get(index), self.numbers[index]);
                jobs.push(PointRows { point, number, cells, fractions, layout: &self.layout });
            }
        }
        jobs
    }
}

/// A point, and its rows with their keys in place.
pub(crate) struct PointRows<'a> {
    pub(crate) point: Point<'a>,
    /// The point's number in row order.
    pub(crate) number: u64,
    cells: &'a mut [Cell],
    fractions: &'a mut [Option<Number>],
    layout: &'a CellLayout,
}

impl PointRows<'_> {
    #[inline]
    pub(crate) fn reborrow(&mut self) -> PointRows<'_> {
        PointRows {
            point: self.point,
            number: self.number,
            cells: self.cells,
            fractions: self.fractions,
            layout: self.layout,
        }
    }

    /// The row of a model without row keys.
    #[inline]
    pub(crate) fn only_row(&mut self) -> RowMut<'_> {
        RowMut { cells: self.cells, fractions: self.fractions, layout: self.layout }
    }

    #[inline]
    pub(crate) fn rows(&mut self) -> impl Iterator<Item = RowMut<'_>> {
        let layout = self.layout;
        let mut fractions = self.fractions.chunks_mut(layout.width);
        let row = move |cells| RowMut { cells, fractions: fractions.next().unwrap_or_default(), layout };
        self.cells.chunks_mut(layout.width).map(row)
    }
}

pub(crate) struct RowMut<'a> {
    cells: &'a mut [Cell],
    fractions: &'a mut [Option<Number>],
    layout: &'a CellLayout,
}

impl RowMut<'_> {
    #[inline]
    pub(crate) fn keys(&self) -> &[Cell] {
        &self.cells[..self.layout.keys]
    }

    /// The cells from the first result on.
    #[inline]
    pub(crate) fn results(&mut self) -> &mut [Cell] {
        &mut self.cells[self.layout.exact(0)..]
    }

    pub(crate) fn set_fraction(&mut self, output: usize, fraction: Number) {
        self.fractions[self.layout.exact(output)] = Some(fraction);
    }

    #[inline]
    pub(crate) fn result(&self, output: usize) -> Option<f64> {
        self.cells[self.layout.exact(output)].get()
    }

    /// Records what play gave for a result. `span` bounds how far one play can move the mean, or
    /// is `None` where each play gives a share between 0 and 1.
    pub(crate) fn set_played(&mut self, output: usize, mean: f64, stderr: f64, span: Option<f64>) {
        self.cells[self.layout.played(output)..][..3].copy_from_slice(&[
            Cell::real(mean),
            Cell::real(stderr),
            span.into(),
        ]);
    }
}
