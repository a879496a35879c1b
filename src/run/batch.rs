//! Turns a chunk, which is laid out for a model, into a batch of columns, which is all that later steps see.

use std::sync::Arc;

use indexmap::IndexSet;

use super::grid::Grid;
use crate::batch::{Batch, Column, Dictionary};
use crate::chunk::{Cell, Chunk};
use crate::declare::{Domain, Kind, Parameter, Word};
use crate::scenario::{Computation, FieldSource};
use crate::schema::Figure;
use crate::value::{Number, Value};

impl Grid<'_> {
    /// Only the columns that something needs are filled in. They take over the values of the chunk's points.
    pub(super) fn batch(&self, chunk: &mut Chunk) -> Batch {
        let Computation { sources, needs, model, .. } = self.computation;
        let column = |(field, source): (usize, &FieldSource)| match *source {
            _ if !needs.has(field) => Column::Absent,
            FieldSource::Point => Column::Absent,
            FieldSource::Key(key) => key_column(&model.declaration().keys[key], chunk.column(key)),
            FieldSource::Result(output, figure) => result_column(self.computation, output, figure, chunk),
            FieldSource::RowChance => Column::Reals(row_chances(self.computation, chunk)),
            FieldSource::Position(axis) => {
                let nesting = self.computation.nesting(axis);
                let entry = |&number: &u64| Cell::real(nesting.entry(number) as f64);
                Column::Wholes(chunk.for_each_row(chunk.numbers.iter().map(entry)))
            }
        };
        let mut columns: Vec<Column> = sources.iter().enumerate().map(column).collect();
        let own = Arc::new(chunk.points.take_own_values());
        for field in
            (0..sources.len()).filter(|&field| matches!(sources[field], FieldSource::Point) && needs.has(field))
        {
            let slots = chunk.for_each_row(chunk.points.slots_of(field));
            columns[field] = Column::Dictionary(Dictionary { shared: self.shared.clone(), own: own.clone(), slots });
        }
        Batch { len: chunk.row_count(), columns }
    }
}

/// Each row's chance among the rows of its case and grid point.
fn row_chances(computation: &Computation, chunk: &Chunk) -> Vec<Cell> {
    let Computation { layout, model, .. } = computation;
    let (weights, mut chances) = (model.declaration().row_weights(), Vec::with_capacity(chunk.row_count()));
    for index in 0..chunk.numbers.len() {
        let (point, rows) = (chunk.points.get(index), chunk.rows_of(index));
        let sharing = if weights.clone().next().is_some() { 1 } else { rows.len() };
        let of_shoe =
            |shoes: u64| computation.shoe_chance(point).unwrap_or(1.0 / shoes as f64) * model.shoe_weight(point);
        let share = chunk.is_valid(index).then(|| computation.shoes().map_or(1.0, |shoes| of_shoe(shoes.len())));
        chances.extend(rows.map(|row| {
            let own: Option<f64> = weights.clone().map(|output| row[layout.exact(output)].get()).product();
            Cell::from(share.zip(own).map(|(share, own)| share * own / sharing as f64))
        }));
    }
    chances
}

fn key_column(key: &Parameter, cells: Vec<Cell>) -> Column {
    match key.domain {
        Domain::Words(words) => word_column(words, &cells),
        domain if domain.is_whole() => Column::Wholes(cells),
        _ => {
            let mut distinct = IndexSet::with_hasher(rustc_hash::FxBuildHasher);
            let slots = cells.iter().map(|cell| distinct.insert_full(cell.to_bytes()).0 as u32).collect();
            let own = Arc::new(distinct.into_iter().map(|bytes| key.key_value(Cell::from_bytes(bytes))).collect());
            Column::Dictionary(Dictionary { shared: Arc::default(), own, slots })
        }
    }
}

fn word_column(words: &[Word], cells: &[Cell]) -> Column {
    let slots = cells.iter().map(|cell| if *cell == Cell::EMPTY { words.len() } else { cell.index() } as u32).collect();
    let values = (0..).zip(words).map(|(index, word)| Value::Word(index, word.name)).chain([Value::Empty]);
    Column::Dictionary(Dictionary { shared: Arc::new(values.collect()), own: Arc::default(), slots })
}

fn result_column(computation: &Computation, output: usize, figure: Figure, chunk: &Chunk) -> Column {
    let Computation { layout, fractions, model, .. } = computation;
    let cells = chunk.column(match figure {
        Figure::Exact => layout.exact(output),
        Figure::Change => layout.change(output),
        Figure::Simulated => layout.played(output),
        Figure::Stderr => layout.played(output) + 1,
    });
    let declared = &model.declaration().outputs[output];
    match declared.kind {
        Kind::Word => word_column(declared.words, &cells),
        Kind::Whole => Column::Wholes(cells),
        // Its cells hold numbers, which mean something only beside their points.
        Kind::Text => {
            let cells = chunk.for_each_row(0..chunk.numbers.len()).into_iter().zip(cells);
            Column::of_values(cells.map(|(point, cell)| model.text(chunk.points.get(point), cell)).collect())
        }
        _ if figure == Figure::Exact && fractions.has(output) => {
            let with_fraction = |(row, cell): (usize, Cell)| match (cell.get(), chunk.fraction(row, output)) {
                (None, _) => (cell, Number::whole(0)),
                (Some(_), fraction) => (cell, fraction.expect("a model gives each fraction asked of it").clone()),
            };
            Column::Exact(cells.into_iter().enumerate().map(with_fraction).collect())
        }
        _ => Column::Reals(cells),
    }
}
