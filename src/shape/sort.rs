//! The `sort` step: each row's sort keys become bytes that compare as the values do.

use std::path::Path;

use num_rational::BigRational;
use num_traits::ToPrimitive;

use super::rows::{BATCH_BYTES, RowCodec};
use crate::batch::{Batch, Datum, Emit};
use crate::error::Result;
use crate::spill::Sorter;
use crate::value::digits::round_to_15_digits;
use crate::value::{Number, Value};

#[derive(Clone, Copy)]
pub(crate) struct SortKey {
    pub(crate) field: usize,
    pub(crate) is_reversed: bool,
}

/// The first byte of a key. Where one column mixes kinds of values, they come in this order.
#[derive(Clone, Copy)]
enum Class {
    Number = 1,
    Infinite,
    Word,
    Flag,
    Text,
}

/// Above every class, reversed or not, so that empty cells come last.
const EMPTY: u8 = u8::MAX;

/// Appends bytes whose order is that of the values. No value's bytes are the start of another's.
pub(super) fn write_key(datum: Datum, is_reversed: bool, out: &mut Vec<u8>) {
    let start = out.len();
    match datum {
        Datum::Empty => return out.push(EMPTY),
        // Computed numbers that are equal for `=` are a tie.
        Datum::Whole(whole) => write_doubles([round_to_15_digits(whole as f64), 0.0], out),
        Datum::Real(real) | Datum::Exact(real, _) => write_doubles([round_to_15_digits(real), 0.0], out),
        Datum::Given(Value::Number(number)) => write_doubles([number.to_f64(), rounding_error(number)], out),
        Datum::Given(Value::Infinite) => out.push(Class::Infinite as u8),
        Datum::Given(Value::Word(index, _)) => out.extend([Class::Word as u8, *index]),
        Datum::Given(Value::Flag(flag)) => out.extend([Class::Flag as u8, u8::from(*flag)]),
        Datum::Given(Value::Text(text)) => write_text(text, out),
        Datum::Given(other) => write_text(&other.exact_text(), out),
    }
    if is_reversed {
        out[start..].iter_mut().for_each(|byte| *byte = !*byte);
    }
}

fn write_doubles(doubles: [f64; 2], out: &mut Vec<u8>) {
    out.push(Class::Number as u8);
    for double in doubles {
        // Adding zero turns −0 into 0.
        let bits = (double + 0.0).to_bits();
        let is_negative = bits >> 63 == 1;
        out.extend(if is_negative { !bits } else { bits | 1 << 63 }.to_be_bytes());
    }
}

/// How far a number lies above its nearest double. This orders numbers that share one, such as 10^18 and 10^18 − 1.
fn rounding_error(number: &Number) -> f64 {
    const EXACT_IN_DOUBLE: u64 = 1 << 53;
    let nearest = number.to_f64();
    match *number {
        Number::Small(whole, 1) => (i128::from(whole) - nearest as i128) as f64,
        Number::Small(top, bottom) if top.unsigned_abs().max(bottom as u64) <= EXACT_IN_DOUBLE => {
            libm::fma(-nearest, bottom as f64, top as f64) / bottom as f64
        }
        _ => BigRational::from_float(nearest).and_then(|nearest| (number.to_ratio() - nearest).to_f64()).unwrap_or(0.0),
    }
}

/// UTF-8 sorts by code point. It never has the byte 255, so each byte can move up to leave 0 for the end.
fn write_text(text: &str, out: &mut Vec<u8>) {
    out.push(Class::Text as u8);
    out.extend(text.bytes().map(|byte| byte + 1));
    out.push(0);
}

pub(super) struct Sorting<'a> {
    keys: &'a [SortKey],
    sorter: Sorter,
    codec: Option<RowCodec>,
}

impl<'a> Sorting<'a> {
    pub(super) fn new(keys: &'a [SortKey], scratch: &Path) -> Self {
        Self { keys, sorter: Sorter::new(scratch), codec: None }
    }

    pub(super) fn add(&mut self, batch: &Batch) -> Result<()> {
        let codec = self.codec.get_or_insert_with(|| RowCodec::of_all_fields(batch));
        let (mut key, mut body) = (Vec::new(), Vec::new());
        for row in 0..batch.len {
            key.clear();
            body.clear();
            for &SortKey { field, is_reversed } in self.keys {
                write_key(batch.row(row).get(field), is_reversed, &mut key);
            }
            codec.encode(batch, row, &mut body);
            self.sorter.add(&key, &body)?;
        }
        Ok(())
    }

    /// Hands over the first `most` rows in order.
    pub(super) fn finish(self, most: u64, emit: Emit) -> Result<()> {
        let Some(codec) = self.codec else { return Ok(()) };
        let mut sorted = self.sorter.finish()?;
        let (mut batch, mut bytes) = (codec.batch(), 0);
        for _ in 0..most {
            let Some((_, mut body)) = sorted.next_record()? else { break };
            bytes += body.len();
            codec.decode(&mut body, &mut batch);
            if batch.len == Batch::USUAL_LEN || bytes >= BATCH_BYTES {
                emit(&std::mem::replace(&mut batch, codec.batch()))?;
                bytes = 0;
            }
        }
        emit(&batch)
    }
}
