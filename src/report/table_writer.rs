//! Passes one table's chunks through all its sinks.

use super::agreement::Agreement;
use super::chart::Collector;
use super::csv::{Cells, Rows};
use super::expect::Check;
use super::folder::OpenFile;
use super::pivot::Wide;
use super::workbook::Sheet;
use super::{Report, Written, page};
use crate::error::Result;
use crate::plan::Plan;
use crate::table::{Chunk, Column, Datum};

/// The table as people see it: in the workbook and on the page.
struct Views {
    columns: Vec<Column>,
    rows: u64,
    sheet: Option<Sheet>,
    text: Option<Vec<Vec<String>>>,
}

impl Views {
    fn new(report: &mut Report, plan: &Plan, columns: Vec<Column>, rows: u64) -> Result<Self> {
        let sheet = report.workbook.sheet(plan.table, &columns, rows)?;
        Ok(Self { columns, rows, sheet, text: (rows <= page::MOST_ROWS).then(Vec::new) })
    }

    fn add(&mut self, data: &[Datum]) -> Result<()> {
        if let Some(text) = &mut self.text {
            text.push(self.columns.iter().zip(data).map(|(column, datum)| datum.text(column.style)).collect());
        }
        self.sheet.as_mut().map_or(Ok(()), |sheet| sheet.add(&self.columns, data))
    }
}

enum Shape<'a> {
    Long(Box<Views>),
    Wide(Wide<'a>),
}

pub struct TableWriter<'r, 'a> {
    report: &'r mut Report<'a>,
    plan: &'a Plan<'a>,
    file: OpenFile,
    shape: Shape<'a>,
    charts: Vec<Collector<'a>>,
    checks: Vec<Check<'a>>,
    agreement: Agreement<'a>,
}

impl<'r, 'a> TableWriter<'r, 'a> {
    pub(super) fn new(report: &'r mut Report<'a>, plan: &'a Plan) -> Result<Self> {
        let table = plan.table;
        let mut file = report.folder.create(&format!("{}.csv", table.name))?;
        let shape = match &table.pivot {
            Some(pivot) => Shape::Wide(Wide::new(plan, pivot)?),
            None => {
                file.put(&Cells::new(table.csv).header(table.layout.shown()))?;
                Shape::Long(Box::new(Views::new(
                    report,
                    plan,
                    table.layout.shown().cloned().collect(),
                    plan.survey.rows,
                )?))
            }
        };
        let charts = table.charts.iter().map(|chart| Collector::new(plan, chart)).collect::<Result<_>>()?;
        let simulated_tables = report.scenario.tables.iter().filter(|table| table.simulation.is_some()).count();
        let (checks, agreement) =
            (table.expectations.iter().map(Check::new).collect(), Agreement::new(plan, simulated_tables as u64));
        Ok(Self { report, plan, file, shape, charts, checks, agreement })
    }

    /// What the workers are to make of each chunk, for [`Self::add`].
    pub fn formatter(&self) -> impl Fn(&Chunk) -> Vec<u8> + Sync + use<'a> {
        let rows = self.plan.table.pivot.is_none().then(|| Rows::new(self.plan));
        move |chunk| rows.as_ref().map_or(Vec::new(), |rows| rows.format(chunk))
    }

    pub fn add(&mut self, chunk: &Chunk, csv: &[u8]) -> Result<()> {
        let layout = &self.plan.table.layout;
        self.file.put(csv)?;
        match &mut self.shape {
            Shape::Wide(wide) => wide.add(chunk)?,
            Shape::Long(views) if views.sheet.is_none() && views.text.is_none() => {}
            Shape::Long(views) => chunk
                .rows()
                .try_for_each(|row| views.add(&layout.shown().map(|column| column.datum(row)).collect::<Vec<_>>()))?,
        }
        self.checks.iter_mut().for_each(|check| check.add(layout, chunk, &mut self.report.failures));
        self.agreement.add(chunk, &mut self.report.failures);
        self.charts.iter_mut().try_for_each(|chart| chart.add(chunk))
    }

    pub fn finish(self) -> Result<()> {
        let Self { report, plan, mut file, shape, charts, checks, agreement } = self;
        let Views { columns, rows, sheet, text } = match shape {
            Shape::Long(views) => *views,
            Shape::Wide(wide) => {
                let (mut views, cells) =
                    (Views::new(report, plan, wide.columns(), wide.len())?, Cells::new(plan.table.csv));
                file.put(&if views.columns.is_empty() { Vec::new() } else { cells.header(views.columns.iter()) })?;
                wide.each_row(|data| file.put(&cells.line(&views.columns, data)).and_then(|()| views.add(data)))?;
                views
            }
        };
        report.folder.close(file)?;
        sheet.map_or(Ok(()), |sheet| report.workbook.add(sheet))?;
        checks.iter().for_each(|check| check.finish(&mut report.failures));

        let mut drawn = Vec::new();
        for collector in charts {
            let (chart, png) = collector.draw(&mut report.warnings)?;
            report.folder.write(&chart.file, &png)?;
            drawn.push(chart);
        }
        report.tables.push(Written {
            table: plan.table,
            columns,
            rows,
            invalid_points: plan.survey.invalid_points,
            text,
            charts: drawn,
            rows_checked: checks.iter().map(|check| check.rows).collect(),
            figures_played: agreement.figures,
        });
        Ok(())
    }
}
