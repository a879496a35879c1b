use std::collections::BTreeMap;

use super::Stream;
use crate::error::{Error, Result};
use crate::plan::Plan;
use crate::scenario::{Limits, table_from_arguments};
use crate::table::Datum;
use crate::workers::Workers;

/// A table's rows by column name, with every bit of each result, for comparing with oracles.
pub fn unrounded(model: &str, settings: &[String]) -> Result<Vec<BTreeMap<String, String>>, Error> {
    let table = table_from_arguments(model, settings, &[], None, Limits::default())?;
    let workers = Workers::new(Some(std::num::NonZeroUsize::MIN))?;
    let plan = Plan::new(&table, Limits::default(), &workers)?;
    let text = |datum: Datum| if let Datum::Real(real) = datum { format!("{real:e}") } else { datum.to_string() };
    let mut rows = Vec::new();
    Stream::computing(&plan, &workers, &std::env::temp_dir(), &|_| {})?.run(
        |_| Vec::new(),
        |chunk, _| {
            rows.extend(chunk.rows().map(|row| {
                table.layout.shown().map(|column| (column.name.clone(), text(column.datum(row)))).collect()
            }));
            Ok(())
        },
    )?;
    Ok(rows)
}
