//! A table as Parquet: typed, unrounded, and long even under a pivot.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use parquet::basic::{Compression, LogicalType, Repetition, Type as PhysicalType};
use parquet::data_type::{BoolType, ByteArray, ByteArrayType, DoubleType, Int64Type};
use parquet::errors::ParquetError;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter};
use parquet::schema::types::{ColumnPath, Type};

use super::Sink;
use crate::batch::{Batch, Datum};
use crate::declare::Kind;
use crate::error::{Error, Fault, IoContext, Result, quoted};
use crate::report::view::{Presented, Provenance};
use crate::report::words::rules_sentence;
use crate::schema::Field;
use crate::value::Value;

/// A row group is written once its values take this many bytes. Nothing else is held.
const GROUP_BYTES: usize = 16 << 20;

/// One column's values in the row group that is being filled.
enum Values {
    Wholes(Vec<i64>),
    Reals(Vec<f64>),
    Flags(Vec<bool>),
    Texts(Vec<ByteArray>),
}

struct ParquetColumn {
    values: Values,
    /// For each row, 1 if it has a value and 0 if it is empty.
    is_set: Vec<i16>,
}

impl ParquetColumn {
    fn new(field: &Field) -> Self {
        let values = match field.kind {
            // A column has one type, so beside `infinite` the numbers are text too.
            _ if field.is_mixed => Values::Texts(Vec::new()),
            Kind::Whole => Values::Wholes(Vec::new()),
            Kind::Chance | Kind::Gain | Kind::Mean | Kind::Number => Values::Reals(Vec::new()),
            Kind::Flag => Values::Flags(Vec::new()),
            Kind::Word | Kind::Text => Values::Texts(Vec::new()),
        };
        Self { values, is_set: Vec::new() }
    }

    fn declaration(&self, field: &Field) -> Result<Arc<Type>, ParquetError> {
        let (physical, logical) = match self.values {
            Values::Wholes(_) => (PhysicalType::INT64, None),
            Values::Reals(_) => (PhysicalType::DOUBLE, None),
            Values::Flags(_) => (PhysicalType::BOOLEAN, None),
            Values::Texts(_) => (PhysicalType::BYTE_ARRAY, Some(LogicalType::String)),
        };
        let builder = Type::primitive_type_builder(field.header(), physical);
        builder.with_logical_type(logical).with_repetition(Repetition::OPTIONAL).build().map(Arc::new)
    }

    /// Gives the bytes that the value takes, or `None` if the column's type cannot hold it.
    fn push(&mut self, datum: Datum) -> Option<usize> {
        self.is_set.push(i16::from(datum != Datum::Empty));
        match (&mut self.values, datum) {
            (_, Datum::Empty) => {}
            (Values::Wholes(wholes), Datum::Whole(whole)) => wholes.push(whole),
            (Values::Wholes(wholes), Datum::Given(value)) => wholes.push(value.as_whole()?),
            (Values::Reals(reals), _) => reals.push(datum.to_f64()?),
            (Values::Flags(flags), Datum::Given(Value::Flag(flag))) => flags.push(*flag),
            (Values::Texts(texts), _) => {
                let text = datum.to_string();
                let bytes = size_of::<ByteArray>() + text.len();
                texts.push(text.into_bytes().into());
                return Some(bytes);
            }
            (Values::Wholes(_) | Values::Flags(_), _) => return None,
        }
        Some(size_of::<f64>() + size_of::<i16>())
    }

    fn drain_into(&mut self, writer: &mut SerializedColumnWriter) -> Result<(), ParquetError> {
        let is_set = Some(&self.is_set[..]);
        match &mut self.values {
            Values::Wholes(all) => writer.typed::<Int64Type>().write_batch(all, is_set, None).map(|_| all.clear()),
            Values::Reals(all) => writer.typed::<DoubleType>().write_batch(all, is_set, None).map(|_| all.clear()),
            Values::Flags(all) => writer.typed::<BoolType>().write_batch(all, is_set, None).map(|_| all.clear()),
            Values::Texts(all) => writer.typed::<ByteArrayType>().write_batch(all, is_set, None).map(|_| all.clear()),
        }
        .map(|()| self.is_set.clear())
    }
}

struct ParquetSink<'a> {
    table: Presented<'a>,
    columns: Vec<ParquetColumn>,
    /// It writes into memory, from where each row group is passed on. The first group settles the columns' types.
    writer: Option<SerializedFileWriter<Vec<u8>>>,
    bytes_held: usize,
}

pub(super) fn open<'a>(table: &Presented<'a>, _: &Path) -> Result<Box<dyn Sink + 'a>> {
    let columns = table.written().map(ParquetColumn::new).collect();
    Ok(Box::new(ParquetSink { table: table.clone(), columns, writer: None, bytes_held: 0 }))
}

fn failed(cause: ParquetError) -> Error {
    Error::io("write the table as Parquet", &io::Error::other(cause))
}

impl ParquetSink<'_> {
    fn start(&self) -> Result<SerializedFileWriter<Vec<u8>>, ParquetError> {
        let mut properties = WriterProperties::builder()
            .set_compression(Compression::SNAPPY)
            .set_created_by(format!("oddsmith version {}", crate::VERSION));
        // Results hardly ever repeat, so a dictionary of them would only cost time.
        let columns = self.columns.iter().zip(self.table.written());
        for (column, field) in columns.clone().filter(|(_, field)| field.is_worked_out()) {
            let path = ColumnPath::from(field.header());
            properties = properties.set_column_dictionary_enabled(path, !matches!(column.values, Values::Reals(_)));
        }
        let fields = columns.map(|(column, field)| column.declaration(field)).collect::<Result<_, _>>()?;
        let schema = Type::group_type_builder("schema").with_fields(fields).build()?;
        SerializedFileWriter::new(Vec::new(), schema.into(), properties.build().into())
    }

    /// Writes the rows that are held, if there are any, and gives the writer.
    fn write_group(&mut self) -> Result<&mut SerializedFileWriter<Vec<u8>>, ParquetError> {
        let writer = self.writer.take().map_or_else(|| self.start(), Ok)?;
        let writer = self.writer.insert(writer);
        if std::mem::take(&mut self.bytes_held) > 0 {
            let mut group = writer.next_row_group()?;
            for column in &mut self.columns {
                let mut writer = group.next_column()?.expect("the schema has each column");
                column.drain_into(&mut writer)?;
                writer.close()?;
            }
            group.close()?;
        }
        Ok(writer)
    }
}

fn pass_on(writer: &mut SerializedFileWriter<Vec<u8>>, out: &mut dyn Write) -> Result<()> {
    out.write_all(&std::mem::take(writer.inner_mut())).doing("write the table")
}

impl Sink for ParquetSink<'_> {
    fn add(&mut self, batch: &Batch, out: &mut dyn Write) -> Result<()> {
        self.table.rules.add_all(batch);
        // Row by row, so that where a group ends does not depend on how the rows were cut into batches.
        for row in batch.rows() {
            for (column, &field) in self.columns.iter_mut().zip(&self.table.fields) {
                let datum = row.get(field);
                // A formula's whole number may be past the range of an integer.
                if let (Values::Wholes(wholes), Datum::Real(_), None) = (&column.values, datum, &self.writer) {
                    column.values = Values::Reals(wholes.iter().map(|&whole| whole as f64).collect());
                }
                self.bytes_held += column.push(datum).ok_or_else(|| {
                    let cause =
                        format!("Parquet's column {} cannot hold {datum}", quoted(self.table.schema[field].header()));
                    Error::input(Fault::new(cause, "divide its formula by 1, so that it is no column of whole numbers"))
                })?;
            }
            if self.bytes_held >= GROUP_BYTES {
                pass_on(self.write_group().map_err(failed)?, out)?;
            }
        }
        Ok(())
    }

    fn finish(&mut self, _: &Provenance, out: &mut dyn Write) -> Result<()> {
        // The file may be passed on without its report.
        let rules = rules_sentence(&self.table.all_rules());
        let writer = self.write_group().map_err(failed)?;
        writer.append_key_value_metadata(KeyValue::new("oddsmith.rules".to_owned(), rules.unwrap_or_default()));
        writer.finish().map_err(failed)?;
        pass_on(writer, out)
    }
}
