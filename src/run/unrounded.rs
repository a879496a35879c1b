use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use super::flow::Flow;
use super::prepare::{PlanPurpose, plans};
use crate::batch::{Datum, Row};
use crate::error::{Diagnostics, Error};
use crate::scenario::{Limits, TableRequest, scenario_of_request};
use crate::workers::Workers;

/// A table's rows by column name, with every bit of each result, for comparing with oracles.
/// Beside `NAME=VALUES`, a setting may be `--columns=A,B` or `--compute=NAME=FORMULA`.
pub fn unrounded(model: &str, settings: &[String]) -> Result<Vec<BTreeMap<String, String>>, Error> {
    let mut request = TableRequest { model: model.to_owned(), ..TableRequest::default() };
    for setting in settings {
        match setting.split_once('=') {
            Some(("--columns", names)) => request.columns.extend(names.split(',').map(str::to_owned)),
            Some(("--compute", column)) => request.compute.push(column.to_owned()),
            _ => request.settings.push(setting.clone()),
        }
    }
    let scenario = scenario_of_request(&request, Limits::default())?;
    let (views, workers) = (&scenario.outline.views, Workers::new(Some(NonZeroUsize::MIN))?);
    let plans = plans(&scenario, PlanPurpose::Report, Limits::default(), &workers, Diagnostics::default())?;

    let cell = |row: Row, field: usize| match row.get(field) {
        Datum::Real(real) => format!("{real:e}"),
        datum => datum.to_string(),
    };
    let named = |row: Row| {
        let fields = views[0].written.iter();
        fields.map(|&field| (views[0].schema[field].name.clone(), cell(row, field))).collect()
    };
    let mut rows = Vec::new();
    Flow::new(views, &plans, &workers, &std::env::temp_dir(), &|_| {}).run(0, None, &mut |batch, _| {
        rows.extend(batch.rows().map(named));
        Ok(())
    })?;
    Ok(rows)
}
