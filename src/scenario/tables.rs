//! Reads a scenario's tables: each becomes a view, and most also a computation.

use super::conditions::distinct_fields;
use super::context::Context;
use super::file_formats::{Defaults, csv_style, format_names};
use super::names::FileNames;
use super::placed::PlacedText;
use super::points::assemble::assemble;
use super::points::computation::Computation;
use super::sections::{PlacedTable, TableSection};
use super::{chart, expectation, pivot, points, show, steps};
use crate::declare::Declaration;
use crate::error::{Diagnostics, Fault, quoted};
use crate::models;
use crate::report::view::{RowOrder, RowSource, View};
use crate::schema::{Needs, Schema};
use crate::shape::Steps;
use crate::value::spelling;

/// The rows that a table starts from.
struct Start {
    source: RowSource,
    model: &'static Declaration,
    schema: Schema,
    written: Vec<usize>,
    rows_are_distinct: bool,
    order: RowOrder,
    has_show: bool,
}

#[derive(Default)]
pub(super) struct Tables {
    pub(super) computations: Vec<Computation>,
    pub(super) views: Vec<View>,
    /// The names of the tables that had errors. Those made from them need no error of their own.
    unsound: Vec<String>,
    files: FileNames,
}

impl Tables {
    /// Reads the tables in order. Those with errors are left out, so that the others can be checked further.
    pub(super) fn read(
        sections: &[PlacedTable],
        defaults: &Defaults,
        context: &mut Context,
        errors: &mut Diagnostics,
    ) -> Self {
        let mut tables = Self::default();
        for (index, section) in sections.iter().enumerate() {
            if errors.is_full() {
                break;
            }
            let (errors_before, computations_before) = (errors.count(), tables.computations.len());
            let view = tables.view(section, &sections[index + 1..], defaults, context, errors);
            match view.filter(|_| section.is_whole && errors.count() == errors_before) {
                Some(view) => tables.views.push(view),
                None => {
                    tables.computations.truncate(computations_before);
                    tables.unsound.extend(section.value.name.iter().map(|name| name.text.clone()));
                }
            }
        }
        tables.pass_needs_back();
        tables
    }

    fn view(
        &mut self,
        table: &PlacedTable,
        later: &[PlacedTable],
        defaults: &Defaults,
        context: &mut Context,
        errors: &mut Diagnostics,
    ) -> Option<View> {
        let section = &table.value;
        let unnamed = PlacedText { text: String::new(), span: table.span.clone() };
        match &section.name {
            Some(name) => self.files.claim(name, "csv", errors),
            None if table.is_whole => errors.push(
                Fault::new("a table needs `name`", "add `name`. The table is written as NAME.csv.").at(&table.span),
            ),
            None => {}
        }
        let name = section.name.as_ref().unwrap_or(&unnamed);
        let csv = csv_style(section.csv.as_ref(), defaults.csv, errors);
        let formats = section.formats.as_ref().map_or(defaults.formats.clone(), |names| format_names(names, errors));
        let start = match &section.from {
            Some(from) => self.start_from_view(from, section, errors),
            None => self.start_from_model(name, table, later, context, errors),
        }?;

        let mut view = View {
            name: name.text.clone(),
            title: section.title.clone().unwrap_or_else(|| name.text.clone()),
            description: section.description.clone(),
            source: start.source,
            model: start.model,
            steps: Steps::default(),
            schema: start.schema,
            written: start.written,
            pivot: None,
            split_by: Vec::new(),
            rows_are_distinct: start.rows_are_distinct,
            order: start.order,
            has_show: start.has_show,
            is_published: section.publish.unwrap_or(true),
            csv,
            formats,
            charts: Vec::new(),
            expectations: Vec::new(),
        };
        if let Some(names) = &section.columns {
            show::choose_results(&names.0, &view.schema, &mut view.written, errors);
        }
        steps::add(section, &mut view, errors)?;
        self.add_what_is_written(section, &mut view, errors);
        Some(view)
    }

    fn start_from_model(
        &mut self,
        name: &PlacedText,
        table: &PlacedTable,
        later: &[PlacedTable],
        context: &mut Context,
        errors: &mut Diagnostics,
    ) -> Option<Start> {
        if table.value.model.is_none() && table.is_whole {
            let fix = "add `model`, which `oddsmith models` lists, or take an earlier table's rows with `from`";
            errors.push(Fault::new("a table needs `model`", fix).at(&table.span));
        }
        let model = errors.keep(table.value.model.as_ref()?.read(models::find))?;
        let errors_before = errors.count();
        let mut draft = points::draft(name, &table.value, later, model, errors);
        draft.incomplete = !table.is_whole || errors.count() > errors_before;
        let computation = assemble(draft, context, errors);
        let start = Start {
            source: RowSource::Computation(self.computations.len()),
            model: model.declaration(),
            schema: computation.columns.schema.clone(),
            written: computation.columns.usual.clone(),
            rows_are_distinct: computation.has_distinct_points(),
            order: RowOrder::Grid,
            has_show: false,
        };
        self.computations.push(computation);
        Some(start)
    }

    fn start_from_view(&self, from: &PlacedText, section: &TableSection, errors: &mut Diagnostics) -> Option<Start> {
        for (key, span) in points::keys_given(section) {
            let cause = format!("a table with `from` takes its rows as they are, so it cannot have `{key}`");
            errors.push(Fault::new(cause, format!("set `{key}` in the table that computes the rows")).at(span));
        }
        let is_named = |name: &str| name.to_lowercase() == spelling::trimmed(&from.text).to_lowercase();
        let Some(index) = self.views.iter().position(|view| is_named(&view.name)) else {
            if !self.unsound.iter().any(|name| is_named(name)) {
                let earlier = self.views.iter().map(|view| view.name.as_str());
                errors.push(Fault::unknown("earlier table", &from.text, earlier).at(&from.span));
            }
            return None;
        };
        let View { model, schema, written, rows_are_distinct, order, has_show, .. } = &self.views[index];
        // A column that was shown twice is inherited once, since headings are not inherited.
        let written = written.iter().copied().filter(|&field| schema[field].copy_of.is_none()).collect();
        Some(Start {
            source: RowSource::View(index),
            model,
            schema: schema.without_copies(),
            written,
            rows_are_distinct: *rows_are_distinct,
            order: *order,
            has_show: *has_show,
        })
    }

    fn add_what_is_written(&mut self, section: &TableSection, view: &mut View, errors: &mut Diagnostics) {
        show::apply_table_style(section, view.model, &mut view.schema, errors);
        if let Some(entries) = &section.show {
            view.written = show::shown_fields(&entries.0, view.model, &mut view.schema, errors);
            view.has_show = true;
        }
        view.pivot = section.pivot.as_ref().and_then(|pivot| pivot::read(pivot, view, errors));
        if let Some(names) = &section.split_by {
            view.split_by = distinct_fields("split_by", &names.0, |name| split_field(view, name), errors);
        }
        for section in &section.chart {
            if !view.is_published {
                let fix = "draw it in a table that is made `from` this one, or publish this one";
                errors.push(Fault::new("a table with publish = false can have no chart", fix).at(&section.span));
            }
            view.charts.extend(chart::read(section, &view.schema, &mut self.files, errors));
        }
        view.expectations =
            section.expect.iter().map(|expect| expectation::read(expect, &view.schema, errors)).collect();
    }

    /// Tells each computation which of its columns are needed by the tables made from it.
    fn pass_needs_back(&mut self) {
        let mut needs = vec![Needs::default(); self.views.len()];
        for (index, view) in self.views.iter().enumerate().rev() {
            let mut own = std::mem::take(&mut needs[index]);
            view.add_needs(&mut own);
            let of_source = view.steps.needs_of_source(own);
            match view.source {
                RowSource::View(source) => {
                    needs[source].add_all(&of_source, self.views[source].schema.width_without_copies())
                }
                RowSource::Computation(source) => {
                    // Such a table may use a result without writing its simulated figures.
                    let plays_all = view.has_show || !view.is_published || view.steps.summary.is_some();
                    self.computations[source].work_out(&of_source, plays_all);
                }
            }
        }
    }
}

fn split_field(view: &View, name: &str) -> Result<usize, Fault> {
    let field = view.schema.find(name)?;
    if view.pivot.as_ref().is_some_and(|pivot| !pivot.leading.contains(&field)) {
        let cause = format!("{} does not head the pivot's rows, so it cannot split them", quoted(name));
        return Err(Fault::new(cause, "name a column that is written, and is neither `across` nor `value`"));
    }
    Ok(field)
}
