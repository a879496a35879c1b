//! Carries each table's rows from their source, through its steps, to a report's files or to one printed table.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::Path;

use clap::Parser;

use super::plan::{Plan, Purpose};
use super::results::Stored;
use super::{Builder, fingerprint};
use crate::batch::{Batch, Datum, Row};
use crate::error::{Diagnostics, Error, IoContext, Result, counted};
use crate::publish::Manifest;
use crate::report::formats::Format;
use crate::report::formats::csv::{CsvRows, CsvSink, Formatted};
use crate::report::view::{Outline, RowSource, View};
use crate::report::{Played, Presented, Provenance, Report, Sink, Written};
use crate::scenario::{Invalid, Limits, TableRequest};
use crate::schema::Role;
use crate::shape::{Shaping, Spool};
use crate::workers::Workers;

/// Takes a table's finished rows, with as much of their CSV as a worker has made already.
type Consume<'a> = &'a mut dyn FnMut(&Batch, &Formatted) -> Result<()>;

/// A scenario that has passed every check, on its way to be written.
pub(super) struct Flow<'a> {
    outline: &'a Outline,
    plans: &'a [Plan<'a>],
    builder: &'a Builder<'a>,
    scratch: &'a Path,
    /// Each computation's results, as far as they come from a sweep's parts.
    pub(super) merged: Vec<Option<Stored>>,
    /// The rows of each table that a later one is made from.
    kept: Vec<Option<(Spool, Provenance)>>,
    /// Where play and theory disagree.
    disagreements: Diagnostics,
}

impl<'a> Flow<'a> {
    pub(super) fn begin(builder: &'a Builder, outline: &'a Outline, plans: &'a [Plan], scratch: &'a Path) -> Self {
        builder.listener.begin(&outline.name, plans.iter().map(|plan| plan.survey.costs.total()).sum());
        let kept = outline.views.iter().map(|_| None).collect();
        Self { outline, plans, builder, scratch, merged: Vec::new(), kept, disagreements: Diagnostics::default() }
    }

    /// Writes the report into an empty folder, and gives its manifest and a line on what it holds.
    pub(super) fn report(mut self, folder: &Path) -> Result<(Manifest, String)> {
        let outline = self.outline;
        let mut report = Report::new(outline, folder, self.scratch)?;
        for (index, view) in outline.views.iter().enumerate() {
            let mut writer = report.table(view)?;
            let formatter = writer.formatter();
            let provenance = self.run(index, formatter.as_deref(), &mut |batch, text| writer.add(batch, text))?;
            writer.finish(provenance)?;
        }
        let report = report.finish(self.disagreements)?;
        report.warnings.iter().for_each(|warning| self.builder.listener.warn(&format!("{}: {warning}", outline.name)));
        let manifest = Manifest {
            format: Manifest::FORMAT,
            version: crate::VERSION.to_owned(),
            fingerprint: fingerprint(crate::VERSION, outline),
            title: outline.title.clone(),
            description: outline.description.clone(),
            section: outline.section.clone(),
            language: Some(outline.language.clone()),
            picture: report.tables.iter().flat_map(|table| &table.charts).next().map(|chart| chart.wide.file.clone()),
            files: report.files,
        };
        Ok((manifest, summary(&report.tables)))
    }

    /// Writes the scenario's one table, as CSV if no other format is given.
    pub(super) fn table(mut self, format: Option<&Format>, out: &mut dyn Write) -> Result<()> {
        let table = Presented::long(&self.outline.views[0]);
        if let Some(format) = format {
            let mut sink = (format.open)(&table, self.scratch)?;
            let provenance = self.run(0, None, &mut |batch, _| sink.add(batch, out))?;
            sink.finish(&provenance, out)?;
        } else {
            let mut sink = CsvSink::new(&table);
            let formatter = sink.formatter();
            let provenance = self.run(0, Some(&formatter), &mut |batch, text| {
                sink.add_formatted(batch, text, out).doing("write the table")
            })?;
            sink.finish(&provenance, out)?;
        }
        out.flush().doing("write the table")
    }

    /// Hands over the rows of one view. The views must be taken in order.
    fn run(&mut self, index: usize, csv: Option<&CsvRows>, consume: Consume) -> Result<Provenance> {
        let view = &self.outline.views[index];
        let is_source_of_later = self.outline.views.iter().any(|later| later.source == RowSource::View(index));
        let mut spool = is_source_of_later.then(|| Spool::new(self.scratch));
        let mut deliver = |batch: &Batch, text: &Formatted| {
            spool.as_mut().map_or(Ok(()), |spool| spool.add(batch))?;
            consume(&view.schema.with_copies(batch), text)
        };

        // Workers do all that can be done to a batch by itself, which for most tables includes its CSV.
        let csv = csv.filter(|_| view.steps.is_row_by_row());
        let prepare = |batch: Batch| {
            let batch = view.steps.row_by_row(batch)?;
            let text = csv.map_or_else(Formatted::default, |csv| csv.format(&view.schema.with_copies(&batch), 0));
            Ok((batch, text))
        };
        let mut shaping = Shaping::new(&view.steps, self.scratch);
        let mut shape = |(batch, text): (Batch, Formatted)| {
            shaping.add(&batch, &mut |batch| deliver(batch, &text))?;
            Ok(!shaping.is_full())
        };
        let provenance = match view.source {
            RowSource::Computation(index) => {
                let (plan, stored) = (&self.plans[index], self.merged.get_mut(index).and_then(Option::take));
                let verdict = self.builder.stream(plan, stored, self.scratch, prepare, &mut shape)?;
                verdict.disagreements.into_iter().for_each(|error| self.disagreements.absorb(error));
                provenance(plan, view, verdict.figures)?
            }
            RowSource::View(source) => {
                let (rows, provenance) = self.kept[source].as_mut().expect("a table comes after its source");
                self.builder.workers.in_order(rows.batches(), |batch, (): &mut ()| prepare(batch?), &mut shape)?;
                // The source names its own skipped points, unless it is not to be published.
                Provenance { skipped: Vec::new(), ..provenance.clone() }
            }
        };
        shaping.finish(&mut |batch| deliver(batch, &Formatted::default()))?;
        self.kept[index] = spool.map(|spool| (spool, provenance.clone()));
        Ok(provenance)
    }
}

/// `figures` is how many were played.
fn provenance(plan: &Plan, view: &View, figures: u64) -> Result<Provenance> {
    let (computation, found) = (plan.computation, &plan.survey.found);
    let points_if = |policy| if computation.invalid == policy { found.invalid } else { 0 };
    let simulation = computation.simulation.filter(|_| figures > 0);
    Ok(Provenance {
        skipped_points: points_if(Invalid::Skip),
        skipped: skipped_points(plan, view)?,
        rows_left_out: computation.cases().map_or(0, |cases| cases.rows_left_out),
        invalid_chance: found.invalid_chance,
        has_sampled_shoes: computation.shoes().is_some_and(|shoes| shoes.is_sample()),
        blank_points: points_if(Invalid::Blank),
        played: simulation.map(|play| Played { figures, trials: play.trials, seed: play.seed }),
    })
}

/// The first few points that a table skips, each as `decks = 1, removed_5 = 5: why`.
///
/// This tells no more than the table would have. So it names only the columns that are written, and no point that
/// a step might have left out. A cause may quote any cell of its point, so it is given only if all are written.
fn skipped_points(plan: &Plan, view: &View) -> Result<Vec<String>> {
    let schema = &plan.computation.schema;
    let is_written = |field: usize| view.written.contains(&field);
    let mut of_point = schema.identifying().filter(|&field| !matches!(schema[field].role, Role::Key(_)));
    let has_cause = of_point.clone().all(is_written);
    let is_listed = plan.computation.invalid == Invalid::Skip && view.is_published && view.steps.keeps_all_rows();
    if !is_listed || !of_point.any(is_written) {
        return Ok(Vec::new());
    }
    let (numbers, causes): (Vec<u64>, Vec<String>) = plan.survey.found.first_invalid.iter().cloned().unzip();
    let points = plan.grid.describe(&numbers, is_written)?.into_iter().zip(causes);
    Ok(points.map(|(point, cause)| if has_cause { format!("{point}: {cause}") } else { point }).collect())
}

/// One line on a finished report: `2 tables, 30 rows, 1 chart; 3 expectations met`.
fn summary(tables: &[Written]) -> String {
    let published = || tables.iter().filter(|written| written.view().is_published);
    let sizes = [
        counted(published().count() as u64, "table"),
        counted(published().map(|written| written.rows).sum(), "row"),
        counted(published().map(|written| written.charts.len() as u64).sum(), "chart"),
    ];

    // A table made from another has the same points, which must not be counted twice.
    let computed = tables.iter().filter(|written| matches!(written.view().source, RowSource::Computation(_)));
    let total = |count: fn(&Provenance) -> u64| computed.clone().map(|written| count(&written.provenance)).sum::<u64>();
    let expectations = tables.iter().map(|written| written.rows_checked.len() as u64).sum();
    let notes = [
        ("", total(|rows| rows.skipped_points), "invalid point", " skipped"),
        ("", total(|rows| rows.blank_points), "invalid point", " left blank"),
        ("", expectations, "expectation", " met"),
        ("play and theory agree in ", total(|rows| rows.played.map_or(0, |played| played.figures)), "figure", ""),
    ];
    let mut line = sizes.join(", ");
    for (before, count, noun, after) in notes.into_iter().filter(|(_, count, ..)| *count > 0) {
        line += &format!("; {before}{}{after}", counted(count, noun));
    }
    line
}

/// A table's rows by column name, with every bit of each result, for comparing with oracles. The arguments are those of
/// `oddsmith table`.
pub fn unrounded(model: &str, arguments: &[String]) -> Result<Vec<BTreeMap<String, String>>, Error> {
    let request = TableRequest::parse_from(["table", model].into_iter().chain(arguments.iter().map(String::as_str)));
    let (errors, scratch) = (RefCell::<Diagnostics>::default(), std::env::temp_dir());
    let builder =
        Builder { workers: Workers::new(Some(NonZeroUsize::MIN))?, limits: Limits::default(), listener: &errors };
    let scenario = request.scenario(builder.limits)?;
    let plans = builder.plans(&scenario, Purpose::Report, Diagnostics::default())?;
    let (View { written, schema, .. }, mut rows) = (&scenario.outline.views[0], Vec::new());
    let cell = |row: Row, field: usize| match row.get(field) {
        Datum::Real(real) => (schema[field].name.clone(), format!("{real:e}")),
        datum => (schema[field].name.clone(), datum.to_string()),
    };
    Flow::begin(&builder, &scenario.outline, &plans, &scratch).run(0, None, &mut |batch, _| {
        rows.extend(batch.rows().map(|row| written.iter().map(|&field| cell(row, field)).collect()));
        Ok(())
    })?;
    Ok(rows)
}
