//! Cells as bytes, for rows that wait in a temporary file.
//!
//! The bytes mean something only to the codec that wrote them, which remembers each column's type
//! and its shared values.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::batch::{Batch, Column, Dictionary};
use crate::chunk::Cell;
use crate::value::{Number, Value, Weights};

/// The first byte of a value, which says what follows.
mod tag {
    /// A slot among the column's shared values.
    pub(super) const SHARED: u8 = 0;
    pub(super) const NUMBER: u8 = 1;
    pub(super) const REAL: u8 = 2;
    pub(super) const TEXT: u8 = 3;
    pub(super) const WEIGHTS: u8 = 4;
    /// An index among the words and flags that the codec has met, which are few.
    pub(super) const MET: u8 = 5;
}

/// Writes and reads the cells of one column.
pub(super) struct ColumnCodec {
    /// The column with no rows, which gives its type and its shared values.
    empty: Column,
    met: Vec<Value>,
    indices: FxHashMap<Value, u32>,
}

impl ColumnCodec {
    pub(super) fn new(like: &Column) -> Self {
        let mut empty = like.take(&[]);
        if let Column::Dictionary(dictionary) = &mut empty {
            dictionary.own = Arc::default();
        }
        Self { empty, met: Vec::new(), indices: FxHashMap::default() }
    }

    /// A column with no rows, to decode into.
    pub(super) fn column(&self) -> Column {
        self.empty.clone()
    }

    #[inline]
    pub(super) fn encode(&mut self, column: &Column, row: usize, out: &mut Vec<u8>) {
        match column {
            Column::Absent => {}
            Column::Reals(cells) | Column::Wholes(cells) => out.extend(cells[row].to_bytes()),
            Column::Exact(cells) => {
                out.extend(cells[row].0.to_bytes());
                encode_number(&cells[row].1, out);
            }
            Column::Dictionary(dictionary) => self.encode_slot(dictionary, row, out),
        }
    }

    #[inline]
    fn encode_slot(&mut self, dictionary: &Dictionary, row: usize, out: &mut Vec<u8>) {
        let slot = dictionary.slots[row];
        let knows_shared =
            matches!(&self.empty, Column::Dictionary(known) if Arc::ptr_eq(&known.shared, &dictionary.shared));
        if knows_shared && (slot as usize) < dictionary.shared.len() {
            out.push(tag::SHARED);
            return out.extend(slot.to_le_bytes());
        }
        match dictionary.value(row) {
            Value::Number(number) => {
                out.push(tag::NUMBER);
                encode_number(number, out);
            }
            Value::Real(bits) => {
                out.push(tag::REAL);
                out.extend(bits.to_le_bytes());
            }
            Value::Text(text) => {
                out.push(tag::TEXT);
                encode_bytes(text.as_bytes(), out);
            }
            Value::Weights(weights) => {
                out.push(tag::WEIGHTS);
                encode_bytes(weights.exact_text().as_bytes(), out);
            }
            word => {
                let index = *self.indices.entry(word.clone()).or_insert_with(|| {
                    self.met.push(word.clone());
                    self.met.len() as u32 - 1
                });
                out.push(tag::MET);
                out.extend(index.to_le_bytes());
            }
        }
    }

    /// Takes one cell off the front of `bytes`, and adds it to a column that [`Self::column`] began.
    #[inline]
    pub(super) fn decode(&self, bytes: &mut &[u8], column: &mut Column) {
        match column {
            Column::Absent => {}
            Column::Reals(cells) | Column::Wholes(cells) => cells.push(Cell::from_bytes(take(bytes))),
            Column::Exact(cells) => cells.push((Cell::from_bytes(take(bytes)), decode_number(bytes))),
            Column::Dictionary(dictionary) => match take(bytes) {
                [tag::SHARED] => dictionary.slots.push(u32::from_le_bytes(take(bytes))),
                [tag::NUMBER] => dictionary.push(Value::Number(decode_number(bytes))),
                [tag::REAL] => dictionary.push(Value::Real(u64::from_le_bytes(take(bytes)))),
                [tag::TEXT] => dictionary.push(Value::Text(decode_text(bytes).into())),
                [tag::WEIGHTS] => dictionary.push(decode_weights(bytes)),
                _ => dictionary.push(self.met[u32::from_le_bytes(take(bytes)) as usize].clone()),
            },
        }
    }
}

/// Writes and reads some fields of whole rows.
pub(super) struct RowCodec {
    columns: Vec<(usize, ColumnCodec)>,
    width: usize,
}

impl RowCodec {
    /// For these fields of batches like this one. The other fields come back absent.
    pub(super) fn new(like: &Batch, fields: impl Iterator<Item = usize>) -> Self {
        let present = fields.filter(|&field| !matches!(like.columns[field], Column::Absent));
        let columns = present.map(|field| (field, ColumnCodec::new(&like.columns[field]))).collect();
        Self { columns, width: like.columns.len() }
    }

    pub(super) fn of_all_fields(like: &Batch) -> Self {
        Self::new(like, 0..like.columns.len())
    }

    /// A batch with no rows, to decode into.
    pub(super) fn batch(&self) -> Batch {
        let mut columns = vec![Column::Absent; self.width];
        for (field, codec) in &self.columns {
            columns[*field] = codec.column();
        }
        Batch { len: 0, columns }
    }

    #[inline]
    pub(super) fn encode(&mut self, batch: &Batch, row: usize, out: &mut Vec<u8>) {
        for (field, codec) in &mut self.columns {
            codec.encode(&batch.columns[*field], row, out);
        }
    }

    /// Takes one row off the front of `bytes`, and adds it to a batch that [`Self::batch`] began.
    #[inline]
    pub(super) fn decode(&self, bytes: &mut &[u8], batch: &mut Batch) {
        for (field, codec) in &self.columns {
            codec.decode(bytes, &mut batch.columns[*field]);
        }
        batch.len += 1;
    }
}

/// Takes so many bytes off the front.
#[inline]
pub(super) fn take<const N: usize>(bytes: &mut &[u8]) -> [u8; N] {
    let (taken, rest) = bytes.split_first_chunk().expect("the cell was written whole");
    *bytes = rest;
    *taken
}

pub(super) fn encode_bytes(bytes: &[u8], out: &mut Vec<u8>) {
    out.extend((bytes.len() as u32).to_le_bytes());
    out.extend_from_slice(bytes);
}

pub(super) fn decode_bytes<'a>(bytes: &mut &'a [u8]) -> &'a [u8] {
    let len = u32::from_le_bytes(take(bytes)) as usize;
    bytes.split_off(..len).expect("the cell was written whole")
}

fn decode_text<'a>(bytes: &mut &'a [u8]) -> &'a str {
    str::from_utf8(decode_bytes(bytes)).expect("text was written")
}

/// The denominator comes first. No fraction has one of 0, so that marks a long number, which follows as text.
#[inline]
fn encode_number(number: &Number, out: &mut Vec<u8>) {
    match number {
        Number::Small(numerator, denominator) => {
            out.extend(denominator.to_le_bytes());
            out.extend(numerator.to_le_bytes());
        }
        Number::Big(_) => {
            out.extend(0_i64.to_le_bytes());
            encode_bytes(number.exact_text().as_bytes(), out);
        }
    }
}

#[inline]
fn decode_number(bytes: &mut &[u8]) -> Number {
    match i64::from_le_bytes(take(bytes)) {
        0 => parse_fraction(decode_text(bytes)),
        denominator => Number::Small(i64::from_le_bytes(take(bytes)), denominator),
    }
}

fn parse_fraction(text: &str) -> Number {
    text.parse::<num_rational::BigRational>().expect("a fraction was written").into()
}

fn decode_weights(bytes: &mut &[u8]) -> Value {
    let weights = Weights::new(decode_text(bytes).split(' ').map(parse_fraction).collect());
    Value::Weights(Arc::new(weights.expect("the weights were valid when they were written")))
}
