//! Turns a chunk, which is laid out for a model, into a batch of columns, which is all that later steps see.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::batch::{Batch, Column, Dictionary};
use crate::chunk::{Cell, Chunk};
use crate::declare::{Choice, Domain, Kind, Parameter};
use crate::scenario::{Axis, Computation, FieldSource};
use crate::schema::{Figure, Need};
use crate::value::{Number, Value};

/// The lists of values that all the batches of one computation share.
pub(super) struct Batcher<'a> {
    computation: &'a Computation,
    point_values: Arc<Vec<Value>>,
    /// For each field: the words that a row key or a result can be.
    words: Vec<Arc<Vec<Value>>>,
}

impl<'a> Batcher<'a> {
    pub(super) fn new(computation: &'a Computation, point_values: Arc<Vec<Value>>) -> Self {
        let as_values = |words: &[Choice]| (0..).zip(words).map(|(index, word)| Value::Word(index, word.0)).collect();
        let fields = computation.columns.schema.fields.iter();
        let words = fields.map(|field| Arc::new(as_values(field.words().unwrap_or_default()))).collect();
        Self { computation, point_values, words }
    }

    /// Only the columns that something needs are filled in.
    pub(super) fn batch(&self, mut chunk: Chunk) -> Batch {
        let Computation { columns, needs, axes, model, .. } = self.computation;
        let is_row_chance = |(field, source)| matches!(source, &FieldSource::RowChance) && needs.has(field);
        let row_chances = columns.sources.iter().enumerate().any(is_row_chance).then(|| self.row_chances(&chunk));
        let texts = self.text_columns(&chunk);
        let own_values = Arc::new(chunk.points.take_own_values());
        let chunk = &chunk;
        let column = |(field, source): (usize, &FieldSource)| match *source {
            _ if needs.of(field) == Need::Nothing => Column::Absent,
            FieldSource::Point => Column::Dictionary(Dictionary {
                shared: Arc::clone(&self.point_values),
                own: Arc::clone(&own_values),
                slots: chunk.for_each_row(chunk.points.slots_of(field)),
            }),
            FieldSource::Key(key) => self.key_column(field, &model.declaration().keys[key], chunk.column(key)),
            FieldSource::Result(..) if texts.contains_key(&field) => texts[&field].clone(),
            FieldSource::Result(output, figure) => self.result_column(field, output, figure, chunk),
            FieldSource::RowChance => Column::Reals(row_chances.clone().unwrap_or_default()),
            FieldSource::Position(axis) => {
                let nesting = Axis::nesting(axes, axis);
                let entry = |&number: &u64| Cell::real(nesting.entry(number) as f64);
                Column::Wholes(chunk.for_each_row(chunk.numbers.iter().map(entry)))
            }
        };
        Batch { len: chunk.row_count(), columns: columns.sources.iter().enumerate().map(column).collect() }
    }

    /// The results that are text, by field. Their cells hold numbers, which mean something only beside their points.
    fn text_columns(&self, chunk: &Chunk) -> FxHashMap<usize, Column> {
        let Computation { columns, needs, layout, model, .. } = self.computation;
        let column = |field: usize| {
            let FieldSource::Result(output, _) = columns.sources[field] else { return None };
            let cells = chunk.for_each_row(0..chunk.numbers.len()).into_iter().zip(chunk.column(layout.exact(output)));
            let texts = cells.map(|(point, cell)| model.text(chunk.points.get(point), cell));
            Some((field, Column::of_values(texts.collect())))
        };
        columns
            .schema
            .those(|field| field.kind == Kind::Text)
            .filter(|&field| needs.has(field))
            .filter_map(column)
            .collect()
    }

    fn row_chances(&self, chunk: &Chunk) -> Vec<Cell> {
        let Computation { layout, model, .. } = self.computation;
        let weights = model.declaration().row_weights();
        let mut chances = Vec::with_capacity(chunk.row_count());
        for point in 0..chunk.numbers.len() {
            let rows = chunk.rows_of(point);
            let sharing = if weights.clone().next().is_some() { 1 } else { rows.len() };
            let share = chunk.is_valid(point).then(|| self.computation.share_of_shoes(chunk.points.get(point)));
            chances.extend(rows.map(|row| {
                let own: Option<f64> = weights.clone().map(|output| row[layout.exact(output)].get()).product();
                Cell::from(share.zip(own).map(|(share, own)| share * own / sharing as f64))
            }));
        }
        chances
    }

    fn key_column(&self, field: usize, key: &Parameter, cells: Vec<Cell>) -> Column {
        match key.domain {
            Domain::Words(_) => self.word_column(field, &cells),
            Domain::Whole { .. } => Column::Wholes(cells),
            _ => {
                let (mut values, mut slot_of) = (Vec::new(), FxHashMap::default());
                let mut slot = |cell: Cell| {
                    *slot_of.entry(cell.to_bytes()).or_insert_with(|| {
                        values.push(key.key_value(cell));
                        values.len() as u32 - 1
                    })
                };
                let slots = cells.into_iter().map(&mut slot).collect();
                Column::Dictionary(Dictionary { shared: Arc::default(), own: Arc::new(values), slots })
            }
        }
    }

    fn word_column(&self, field: usize, cells: &[Cell]) -> Column {
        let words = &self.words[field];
        let slot = |cell: &Cell| if *cell == Cell::EMPTY { words.len() } else { cell.index() } as u32;
        let slots = cells.iter().map(slot).collect();
        Column::Dictionary(Dictionary { shared: Arc::clone(words), own: Arc::new(vec![Value::Empty]), slots })
    }

    fn result_column(&self, field: usize, output: usize, figure: Figure, chunk: &Chunk) -> Column {
        let Computation { layout, fractions, model, .. } = self.computation;
        let cells = chunk.column(match figure {
            Figure::Exact => layout.exact(output),
            Figure::Change => layout.change(output),
            Figure::Simulated => layout.played(output),
            Figure::Stderr => layout.played(output) + 1,
        });
        match model.declaration().outputs[output].kind {
            Kind::Word => self.word_column(field, &cells),
            Kind::Whole => Column::Wholes(cells),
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
}
