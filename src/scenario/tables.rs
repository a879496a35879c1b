//! Reads a scenario's tables: each becomes a view, and most also a computation.

use std::collections::{HashMap, HashSet};

use super::conditions::distinct_fields;
use super::load::{Context, Defaults, csv_style, format_names};
use super::points::assemble::assemble;
use super::points::computation::Computation;
use super::sections::{PlacedTable, TableSection};
use super::{chart, expectation, formulas, points, show};
use crate::declare::Declaration;
use crate::error::{Diagnostics, Fault, quoted};
use crate::input::toml::PlacedText;
use crate::models;
use crate::report::view::{RowOrder, RowSource, View};
use crate::schema::{Needs, Schema};
use crate::shape::{SortKey, Steps};
use crate::value::spelling;

/// The rows of a table pass through every table that it is made `from`, each a call deeper on the stack.
const LONGEST_CHAIN: usize = 100;

const LONGEST_NAME: usize = 200;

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
    /// Each table's view, by its name in lower case. One with errors has none, and those made from it need no error.
    by_name: HashMap<String, Option<usize>>,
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
        for section in sections {
            if errors.is_full() {
                break;
            }
            let (errors_before, computations_before) = (errors.count(), tables.computations.len());
            let view = tables.view(section, defaults, context, errors);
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

    fn view(
        &mut self,
        table: &PlacedTable,
        defaults: &Defaults,
        context: &mut Context,
        errors: &mut Diagnostics,
    ) -> Option<View> {
        let section = &table.value;
        let unnamed = PlacedText { text: String::new(), span: table.span.clone() };
        match &section.name {
            Some(name) => self.files.claim(name, "csv", errors),
            None if section.is_half_read => {}
            None => errors.push(Fault::new("a table needs `name`", "add `name`, for NAME.csv").at(&table.span)),
        }
        let name = section.name.as_ref().unwrap_or(&unnamed);
        let csv = csv_style(section.csv.as_ref(), defaults.csv, errors);
        let formats = section.formats.as_ref().map_or(defaults.formats.clone(), |names| format_names(names, errors));
        let start = match &section.from {
            Some(from) => self.start_from_view(from, section, errors),
            None => self.start_from_model(name, table, context, errors),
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
        add_steps(section, &mut view, errors)?;
        self.add_what_is_written(section, &mut view, errors);
        Some(view)
    }

    fn start_from_model(
        &mut self,
        name: &PlacedText,
        table: &PlacedTable,
        context: &mut Context,
        errors: &mut Diagnostics,
    ) -> Option<Start> {
        if table.value.model.is_none() && !table.value.is_half_read {
            let fix = "add `model`, which `oddsmith models` lists, or take an earlier table's rows with `from`";
            errors.push(Fault::new("a table needs `model`", fix).at(&table.span));
        }
        let model = errors.keep(table.value.model.as_ref()?.read(models::find))?;
        let errors_before = errors.count();
        let mut draft = points::draft(name, &table.value, model, errors);
        draft.incomplete = table.value.is_half_read || errors.count() > errors_before;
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
        let index = errors.keep(from.read(|name| self.find_source(name)))??;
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

    fn add_what_is_written(&mut self, section: &TableSection, view: &mut View, errors: &mut Diagnostics) {
        show::apply_table_style(section, view.model, &mut view.schema, errors);
        if let Some(entries) = &section.show {
            view.written = show::shown_fields(&entries.0, view.model, &mut view.schema, errors);
            view.has_show = true;
        }
        view.pivot = section.pivot.as_ref().and_then(|pivot| show::pivot(pivot, view, errors));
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

fn split_field(view: &View, name: &str) -> Result<usize, Fault> {
    let field = view.schema.find(name)?;
    if view.pivot.as_ref().is_some_and(|pivot| !pivot.leading.contains(&field)) {
        let cause = format!("{} does not head the pivot's rows, so it cannot split them", quoted(name));
        return Err(Fault::new(cause, "name a column that is written, and is neither `across` nor `value`"));
    }
    Ok(field)
}

/// Reads the keys that shape a table's rows. Each step maps the schema as it will map the rows.
/// `None` if an error leaves it unknown which columns the table has.
fn add_steps(section: &TableSection, view: &mut View, errors: &mut Diagnostics) -> Option<()> {
    if let Some(compute) = &section.compute {
        formulas::add_computed(&compute.value, view, errors).then_some(())?;
    }
    view.steps.rows = view.schema.clone();
    view.steps.filter = section.filter.as_ref().and_then(|filter| formulas::filter(filter, &view.schema, errors));
    if let Some(summary) = &section.summary {
        let summary = formulas::summary(summary, &view.schema, errors)?;
        view.schema = summary.schema.clone();
        view.written = view.schema.those(|field| !field.is_hidden).collect();
        view.steps.summary = Some(summary);
        // The groups are new rows, which owe nothing to the order or the columns of the old ones.
        (view.order, view.has_show) = (RowOrder::Groups, false);
        view.rows_are_distinct = true;
    }
    if let Some(names) = &section.sort {
        view.steps.sort = sort_keys(&names.0, &view.schema, errors);
        view.order = RowOrder::Sorted;
    }
    view.steps.limit = section.limit.map(|limit| limit.0);
    Some(())
}

fn sort_keys(names: &[PlacedText], schema: &Schema, errors: &mut Diagnostics) -> Vec<SortKey> {
    // A label's own name may start with a dash.
    let reversed = |typed: &'_ str| {
        let is_whole_name = schema.fields.iter().any(|field| field.name == typed);
        typed.trim_start().strip_prefix('-').filter(|_| !is_whole_name).map(str::to_owned)
    };
    let find = |typed: &str| schema.find(reversed(typed).as_deref().unwrap_or(typed));
    let fields = distinct_fields("sort", names, find, errors);
    let key = |(field, name): (usize, &PlacedText)| SortKey { field, is_reversed: reversed(&name.text).is_some() };
    fields.into_iter().zip(names).map(key).collect()
}

/// The files of a report so far, in lower case. Tables and charts give them their names.
#[derive(Default)]
pub(super) struct FileNames(HashSet<String>);

impl FileNames {
    /// Checks that `NAME.EXTENSION` is safe as a file's name, and that no other file has it.
    pub(super) fn claim(&mut self, name: &PlacedText, extension: &str, errors: &mut Diagnostics) {
        let PlacedText { text: name, span } = name;
        let is_allowed = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '.');
        // A Data Package may not have two dots together in a path.
        if name.len() > LONGEST_NAME || name.split('.').any(str::is_empty) || !name.chars().all(is_allowed) {
            let fix = format!("use 1 to {LONGEST_NAME} letters, digits, - and _, with single dots between them");
            errors.push(Fault::new(format!("the name {} cannot be part of a file's name", quoted(name)), fix).at(span));
        } else if !self.0.insert(format!("{}.{extension}", name.to_uppercase().to_lowercase())) {
            let cause = format!("the report already has a file `{name}.{extension}`");
            errors.push(Fault::new(cause, "choose a name that differs by more than letter case").at(span));
        }
    }
}
