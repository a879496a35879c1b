//! Writes a planned scenario: as a whole report, or as one table in one format.

use std::io::Write;
use std::path::Path;

use super::fingerprint::fingerprint;
use super::flow::Flow;
use super::listener::Listener;
use super::summary::summary;
use super::table_plan::Plan;
use crate::error::{IoContext, Result};
use crate::publish::Manifest;
use crate::report::formats::Format;
use crate::report::formats::csv::CsvSink;
use crate::report::{Presented, Report, Sink};
use crate::scenario::Scenario;
use crate::spill::Records;
use crate::workers::Workers;

/// A scenario that has passed every check, and the means to work it out.
pub(super) struct Planned<'a> {
    pub(super) scenario: &'a Scenario,
    pub(super) plans: &'a [Plan<'a>],
    pub(super) workers: &'a Workers,
    pub(super) listener: &'a dyn Listener,
}

impl Planned<'_> {
    fn begin(&self) {
        self.listener.begin(&self.scenario.outline.name, self.plans.iter().map(|plan| plan.survey.cost()).sum());
    }

    /// Writes the report into an empty folder, and gives its manifest and a line on what it holds.
    /// `merged` has each computation's results, if they come from shards.
    pub(super) fn report(
        &self,
        merged: Option<Vec<Records>>,
        folder: &Path,
        scratch: &Path,
    ) -> Result<(Manifest, String)> {
        let outline = &self.scenario.outline;
        self.begin();
        let advance = |cost| self.listener.advance(cost);
        let mut flow = Flow::new(&outline.views, self.plans, self.workers, scratch, &advance);
        merged.into_iter().for_each(|stored| flow.merging(stored));

        let mut report = Report::new(outline, folder, scratch)?;
        for (index, view) in outline.views.iter().enumerate() {
            let mut writer = report.table(view)?;
            let formatter = writer.formatter();
            let provenance = flow.run(index, formatter.as_deref(), &mut |batch, text| writer.add(batch, text))?;
            writer.finish(provenance)?;
        }
        let report = report.finish(flow.disagreements)?;
        report.warnings.iter().for_each(|warning| self.listener.warn(&format!("{}: {warning}", outline.name)));
        let manifest = Manifest {
            format: Manifest::FORMAT,
            version: crate::VERSION.to_owned(),
            fingerprint: fingerprint(outline),
            title: outline.title.clone(),
            description: outline.description.clone(),
            picture: report.tables.iter().flat_map(|table| &table.charts).next().map(|chart| chart.wide.file.clone()),
            files: report.files,
        };
        Ok((manifest, summary(&report.tables)))
    }

    /// Writes the scenario's one table, as CSV if no other format is given.
    pub(super) fn table(&self, format: Option<&Format>, out: &mut dyn Write) -> Result<()> {
        let views = &self.scenario.outline.views;
        let (table, scratch) = (Presented::long(&views[0]), std::env::temp_dir());
        self.begin();
        let advance = |cost| self.listener.advance(cost);
        let mut flow = Flow::new(views, self.plans, self.workers, &scratch, &advance);
        if let Some(format) = format {
            let mut sink = (format.open)(&table, &scratch)?;
            let provenance = flow.run(0, None, &mut |batch, _| sink.add(batch, out))?;
            sink.finish(&provenance, out)?;
        } else {
            let mut sink = CsvSink::new(&table);
            let formatter = sink.formatter();
            let provenance = flow.run(0, Some(&formatter), &mut |batch, text| {
                sink.add_formatted(batch, text, out).doing("write the table")
            })?;
            sink.finish(&provenance, out)?;
        }
        out.flush().doing("write the table")
    }
}
