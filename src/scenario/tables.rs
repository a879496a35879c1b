//! Reads a scenario's tables: each becomes a view, and most also a computation.

use std::collections::{HashMap, HashSet};

use super::sections::{PlacedTable, TableSection};
use super::{Computation, Context, chart, csv_style, format_names, points, show, steps};
use crate::error::{Diagnostics, Fault, quoted};
use crate::input::toml::PlacedText;
use crate::models;
use crate::report::view::{RowOrder, RowSource, View};
use crate::schema::Needs;
use crate::shape::Steps;
use crate::value::spelling;

/// The rows of a table pass through every table that it is made `from`, each a call deeper on the stack.
const LONGEST_CHAIN: usize = 100;

const LONGEST_NAME: usize = 200;

#[derive(Default)]
pub(super) struct Tables {
    pub(super) computations: Vec<Computation>,
    pub(super) views: Vec<View>,
    /// Each table's view, by its name in lower case. One with errors has none, and those made from it need no error.
    by_name: HashMap<String, Option<usize>>,
    /// The files of the report so far, in lower case. Tables and charts give them their names.
    files: HashSet<String>,
}

impl Tables {
    /// Reads the tables in order. Those with errors are left out, so that the others can be checked further.
    pub(super) fn read(sections: &[PlacedTable], context: &mut Context, errors: &mut Diagnostics) -> Self {
        let mut tables = Self::default();
        for section in sections {
            if errors.is_full() {
                break;
            }
            let (errors_before, computations_before) = (errors.count(), tables.computations.len());
            let view =
                tables.start(section, context, errors).and_then(|view| tables.finish(view, &section.value, errors));
            let view = view.filter(|_| !section.value.is_half_read && errors.count() == errors_before);
            if let Some(name) = &section.value.name {
                tables.by_name.insert(name.text.to_lowercase(), view.as_ref().map(|_| tables.views.len()));
            }
            match view {
                Some(view) => tables.views.push(view),
                None => tables.computations.truncate(computations_before),
            }
        }
        tables.pass_needs_back();
        tables
    }

    /// A view of the rows that the table starts from.
    fn start(&mut self, table: &PlacedTable, context: &mut Context, errors: &mut Diagnostics) -> Option<View> {
        let (section, unnamed) = (&table.value, PlacedText { text: String::new(), span: table.span.clone() });
        match &section.name {
            Some(name) => self.claim_file(name, "csv", errors),
            None if section.is_half_read => {}
            None => errors.push(Fault::new("a table needs `name`", "add `name`, for NAME.csv").at(&table.span)),
        }
        let name = section.name.as_ref().unwrap_or(&unnamed);
        let csv = csv_style(section.csv.as_ref(), context.csv, errors);
        let formats = section.formats.as_ref().map_or(context.formats.clone(), |names| format_names(names, errors));
        let view = |source, model, schema, written| View {
            name: name.text.clone(),
            title: section.title.clone().unwrap_or_else(|| name.text.clone()),
            description: section.description.clone(),
            source,
            model,
            steps: Steps::default(),
            schema,
            written,
            pivot: None,
            split_by: Vec::new(),
            rows_are_distinct: true,
            order: RowOrder::Grid,
            has_show: false,
            is_published: section.publish.unwrap_or(true),
            csv,
            formats,
            charts: Vec::new(),
            expectations: Vec::new(),
        };

        if let Some(from) = &section.from {
            for (key, span) in section.keys_of_points() {
                let cause = format!("a table with `from` takes its rows as they are, so it cannot have `{key}`");
                errors.push(Fault::new(cause, format!("set `{key}` in the table that computes the rows")).at(span));
            }
            let index = errors.keep(from.read(|name| self.find_source(name)))??;
            let View { model, ref schema, ref written, rows_are_distinct, order, has_show, .. } = self.views[index];
            // A column that was shown twice is inherited once, since headings are not inherited.
            let written = written.iter().copied().filter(|&field| schema[field].copy_of.is_none()).collect();
            let view = view(RowSource::View(index), model, schema.without_copies(), written);
            return Some(View { rows_are_distinct, order, has_show, ..view });
        }
        if section.model.is_none() && !section.is_half_read {
            let fix = "add `model`, which `oddsmith models` lists, or take an earlier table's rows with `from`";
            errors.push(Fault::new("a table needs `model`", fix).at(&table.span));
        }
        let mut own = Computation::new(name, section, errors.keep(section.model.as_ref()?.read(models::find))?);
        points::read(&mut own, section, context, errors);
        let source = RowSource::Computation(self.computations.len());
        let mut view = view(source, own.model.declaration(), own.schema.clone(), own.usual.clone());
        view.rows_are_distinct = own.axes.iter().all(|axis| axis.is_distinct());
        self.computations.push(own);
        Some(view)
    }

    /// Adds the steps, and what is written.
    fn finish(&mut self, mut view: View, section: &TableSection, errors: &mut Diagnostics) -> Option<View> {
        if let Some(names) = &section.columns {
            show::choose_results(&names.0, &mut view, errors);
        }
        steps::read(section, &mut view, errors)?;
        show::read(section, &mut view, errors);
        for section in &section.chart {
            if !view.is_published {
                let fix = "draw it in a table that is made `from` this one, or publish this one";
                errors.push(Fault::new("a table with publish = false can have no chart", fix).at(&section.span));
            }
            self.claim_file(&section.value.name, "png", errors);
            view.charts.extend(chart::chart(&section.value, &view.schema, errors));
        }
        view.expectations = section.expect.iter().map(|own| chart::expectation(own, &view.schema, errors)).collect();
        Some(view)
    }

    /// The view that `from` names, unless that table had errors.
    fn find_source(&self, name: &str) -> Result<Option<usize>, Fault> {
        let unknown = || Fault::unknown("earlier table", name, self.views.iter().map(|view| view.name.as_str()));
        let found = *self.by_name.get(&spelling::trimmed(name).to_lowercase()).ok_or_else(unknown)?;
        let chain = std::iter::successors(found, |&view| match self.views[view].source {
            RowSource::View(source) => Some(source),
            RowSource::Computation(_) => None,
        });
        if chain.count() > LONGEST_CHAIN {
            let cause = format!("the chain of `from` is over the limit of {LONGEST_CHAIN} tables");
            return Err(Fault::new(cause, "do more steps in each table, or take the rows from an earlier one"));
        }
        Ok(found)
    }

    /// Checks that `NAME.EXTENSION` is safe as a file's name, and that no other file has it.
    fn claim_file(&mut self, PlacedText { text: name, span }: &PlacedText, extension: &str, errors: &mut Diagnostics) {
        let is_allowed = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '.');
        // A Data Package may not have two dots together in a path.
        if name.len() > LONGEST_NAME || name.split('.').any(str::is_empty) || !name.chars().all(is_allowed) {
            let fix = format!("use 1 to {LONGEST_NAME} letters, digits, - and _, with single dots between them");
            errors.push(Fault::new(format!("the name {} cannot be part of a file's name", quoted(name)), fix).at(span));
        } else if !self.files.insert(format!("{}.{extension}", name.to_uppercase().to_lowercase())) {
            let cause = format!("the report already has a file `{name}.{extension}`");
            errors.push(Fault::new(cause, "choose a name that differs by more than letter case").at(span));
        }
    }

    /// Tells each computation which of its columns are needed by the tables made from it.
    fn pass_needs_back(&mut self) {
        let mut needs = vec![Needs::default(); self.views.len()];
        for index in (0..self.views.len()).rev() {
            let view = &mut self.views[index];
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
