//! `table --save`: writes a call as a scenario, with a chart that fits its rows.
//!
//! The chart follows from the table's columns and from what varies in them, so a new model needs nothing here.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use csv::StringRecord;

use super::create;
use crate::declare::Kind;
use crate::error::{Error, Fault, IoContext, Result};
use crate::run::Builder;
use crate::scenario::{Computation, Scenario, TableRequest, check_report_name, toml_value};
use crate::schema::{Field, Role};
use crate::value::{Value, spelling};

/// A longer table is saved with no chart.
const MOST_ROWS: u64 = 100_000;

/// More than these are hard to tell apart, or to label.
const MOST_SERIES: usize = 8;
const MOST_PANELS: usize = 12;
const MOST_BARS: usize = 40;
const MOST_NAMES: usize = 60;

/// The results that people ask for first, where a model has them. Otherwise its first will do.
const HEADLINES: [&str; 8] = ["win", "house_edge", "ahead", "bust", "code", "best", "index", "chance"];

/// `format` is one to write beside the CSV.
pub(super) fn save(builder: &Builder, request: &TableRequest, format: Option<&str>, file: &Path) -> Result<()> {
    let exists =
        || Error::input(Fault::new(format!("{} exists", file.display()), "name a new file, or delete that one"));
    if file.symlink_metadata().is_ok() {
        return Err(exists());
    }
    check_report_name(file)?;
    let scenario = request.scenario(builder.limits)?;
    let view = &scenario.outline.views[0];
    let chart = Table::of(builder, request, &scenario)?.and_then(|table| table.chart());

    let folder = file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    fs::create_dir_all(folder).on("create", folder)?;
    let way_back = way_to_working_folder(folder).on("find", folder)?;
    let title = toml::Value::from(chart.as_ref().map_or(&*view.name, |chart| &chart.title));
    let (model, about) = (view.model.name, toml::Value::from(view.model.about));
    let mut text = format!(
        "# `oddsmith build` makes a report of this file: a page, the table as CSV and in a workbook, and the chart.\n\
         # `oddsmith models {model}` lists every parameter and result.\n\
         title = {title}\ndescription = {about}\n\n\
         [[table]]\nname = \"{model}\"    # written as {model}.csv\ntitle = {title}\nmodel = \"{model}\"\n"
    );
    text.extend(format.map(|format| format!("formats = [\"{format}\"]\n")));
    text += &request.as_toml(view.model, &way_back);
    match chart {
        Some(chart) => {
            text += "\n# Written as chart.png. The kinds are line, scatter, bar and heatmap.\n";
            text += &format!("[[table.chart]]\nname = \"chart\"\n{}", chart.keys);
        }
        None => text += "\n# No chart fits these rows. To add one, start a [[table.chart]] with name, kind, x and y.\n",
    }
    if !create(file, text.as_bytes()).on("write", file)? {
        return Err(exists());
    }
    builder.listener.say(&format!("wrote {0}. Next: oddsmith build {0}", file.display()));
    Ok(())
}

/// A scenario's paths start from its own folder, and those of a call from the working one.
fn way_to_working_folder(from: &Path) -> std::io::Result<PathBuf> {
    let (from, to) = (from.canonicalize()?, Path::new(".").canonicalize()?);
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    Ok(from.components().skip(shared).map(|_| Component::ParentDir).chain(to.components().skip(shared)).collect())
}

struct Chart {
    title: String,
    /// Its lines of TOML.
    keys: String,
}

/// A column, its place in the rows, and how many different values it has there.
#[derive(Clone, Copy)]
struct Column<'a> {
    field: &'a Field,
    index: usize,
    values: usize,
}

impl Column<'_> {
    fn is_scale(&self) -> bool {
        self.field.kind.is_numeric() && !self.field.is_mixed
    }

    fn name(&self) -> toml::Value {
        self.field.name.as_str().into()
    }
}

fn names(columns: &[Column]) -> toml::Value {
    toml::Value::Array(columns.iter().map(Column::name).collect())
}

struct Table<'a> {
    computation: &'a Computation,
    rows: Vec<StringRecord>,
    /// What tells the rows apart, with the most values first.
    axes: Vec<Column<'a>>,
    /// The results and formulas that are written and not all empty, with the likeliest to be wanted first.
    results: Vec<Column<'a>>,
    /// The call names its results, so all of them are wanted.
    is_chosen: bool,
    /// Stands along a side of the chart where too little varies.
    constant: &'a Field,
}

impl<'a> Table<'a> {
    /// Computes the rows, unless there are none or too many.
    fn of(builder: &Builder, request: &TableRequest, scenario: &'a Scenario) -> Result<Option<Self>> {
        let (view, computation) = (&scenario.outline.views[0], &scenario.computations[0]);
        let fields = view.schema.fields.iter().enumerate();
        let is_wanted = |(index, field): &(usize, &Field)| {
            !field.is_hidden && (field.identifies || (field.is_worked_out() && view.written.contains(index)))
        };
        let fields: Vec<&Field> = fields.filter(is_wanted).map(|(_, field)| field).collect();
        let show = fields.iter().map(|field| field.name.clone()).collect();
        let limit = Some(request.limit.unwrap_or(u64::MAX).min(MOST_ROWS + 1));
        let mut csv = Vec::new();
        builder.table(&TableRequest { show, limit, fractions: false, ..request.clone() }, None, &mut csv)?;
        let rows: Vec<StringRecord> = csv::Reader::from_reader(&csv[..]).into_records().flatten().collect();
        if !(1..=MOST_ROWS).contains(&(rows.len() as u64)) {
            return Ok(None);
        }

        let column = |(index, field)| Column { field, index, values: count_distinct(&rows, &[index]) };
        let (mut results, mut axes): (Vec<Column>, Vec<Column>) =
            fields.into_iter().enumerate().map(column).partition(|column| column.field.is_worked_out());
        axes.retain(|axis| axis.values > 1);
        axes.sort_by_key(|axis| Reverse((axis.values, axis.is_scale(), axis.index)));
        // A row key may follow from the other axes, as the number of cards does from the cards held.
        for key in axes.clone().iter().rev().filter(|axis| matches!(axis.field.role, Role::Key(_))) {
            let others: Vec<usize> = axes.iter().map(|axis| axis.index).filter(|&index| index != key.index).collect();
            if count_distinct(&rows, &others) == rows.len() {
                axes.retain(|axis| axis.index != key.index);
            }
        }

        results.retain(|result| rows.iter().any(|row| !row[result.index].is_empty()));
        let is_chosen = !(request.columns.is_empty() && request.show.is_empty());
        results.sort_by_key(|Column { field, index, .. }| match field.role {
            Role::Formula(_) => (0, usize::MAX - index),
            _ if is_chosen => {
                (1, view.written.iter().position(|&own| view.schema[own].name == field.name).unwrap_or(0))
            }
            _ => (1, HEADLINES.iter().position(|name| *name == field.name).unwrap_or(HEADLINES.len())),
        });
        let constants = view.schema.fields.iter().filter(|field| field.fixed.is_some() && !field.is_hidden);
        let constant =
            constants.min_by_key(|field| (!field.identifies, !field.parameter().is_some_and(|own| own.is_headline)));
        Ok(Some(Self { computation, rows, axes, results, is_chosen, constant: constant.unwrap_or(&view.schema[0]) }))
    }

    fn chart(&self) -> Option<Chart> {
        let numbers: Vec<Column> = self.results.iter().copied().filter(Column::is_scale).collect();
        let words = self.results.iter().find(|result| matches!(result.field.kind, Kind::Word | Kind::Flag));
        let first = self.results.iter().find(|result| result.field.kind != Kind::Text)?;
        let Some(longest) = self.axes.first() else { return self.of_one_row(&numbers) };
        if !longest.is_scale() && longest.values > MOST_NAMES {
            let [x, y, ..] = numbers[..] else { return None };
            let series = words.map_or(String::new(), |words| format!("series = {}\n", words.name()));
            let title = format!("{} against {}", y.field.title, in_a_sentence(x.field));
            return Some(Chart {
                title,
                keys: format!("kind = \"scatter\"\nx = {}\ny = {}\n{series}", x.name(), y.name()),
            });
        }
        Some(match self.axes.get(1) {
            Some(second) if !first.is_scale() || second.values > MOST_SERIES => self.heatmap(first, *longest, *second),
            None if numbers.is_empty() => {
                self.heatmap(first, *longest, Column { field: self.constant, index: usize::MAX, values: 1 })
            }
            _ => self.lines_or_bars(&numbers, longest),
        })
    }

    /// Bars of the most results that share a unit.
    fn of_one_row(&self, numbers: &[Column]) -> Option<Chart> {
        let alike = |one: &Column| numbers.iter().filter(|other| other.field.kind == one.field.kind).copied().collect();
        let mut drawn: Vec<Column> = numbers.iter().map(alike).min_by_key(|group: &Vec<_>| Reverse(group.len()))?;
        drawn.truncate(MOST_SERIES);
        drawn.sort_by_key(|column| column.index);
        let (x, y) = (toml::Value::from(&*self.constant.name), names(&drawn));
        Some(Chart { title: self.subject(&drawn), keys: format!("kind = \"bar\"\nx = {x}\ny = {y}\n") })
    }

    /// Names read best down the side, and a long scale along the bottom.
    fn heatmap(&self, value: &Column, longest: Column, second: Column) -> Chart {
        let (x, y) = if longest.is_scale() { (longest, second) } else { (second, longest) };
        let keys = format!("kind = \"heatmap\"\nx = {}\ny = {}\nvalue = {}\n", x.name(), y.name(), value.name());
        let title = format!("{}, by {} and {}", value.field.title, in_a_sentence(y.field), in_a_sentence(x.field));
        Chart { title, keys: keys + &self.panels() }
    }

    fn lines_or_bars(&self, numbers: &[Column], x: &Column) -> Chart {
        let series = self.axes.get(1);
        let alike = numbers.iter().filter(|other| other.field.kind == numbers[0].field.kind);
        let drawn: Vec<Column> =
            alike.take(if self.is_chosen && series.is_none() { MOST_SERIES } else { 1 }).copied().collect();
        // A few row keys are outcomes, each with its bar. A parameter's values are points on a curve.
        let bars = x.values * series.map_or(drawn.len(), |series| series.values);
        let is_curve = x.is_scale() && x.values > 4 && !matches!(x.field.role, Role::Key(_));
        let kind = if is_curve || bars > MOST_BARS { "line" } else { "bar" };
        // A result may give each row a name, where its key only numbers it.
        let names_x = |text: &&Column| text.field.kind == Kind::Text && text.values == x.values;
        let name = self
            .results
            .iter()
            .filter(names_x)
            .find(|text| count_distinct(&self.rows, &[text.index, x.index]) == x.values);
        let x = name.filter(|_| kind == "bar").unwrap_or(x);
        let y = names(&drawn);
        let mut keys = format!("kind = \"{kind}\"\nx = {}\ny = {y}\n", x.name());
        keys.extend(series.map(|series| format!("series = {}\n", series.name())));
        let title = match &drawn[..] {
            [only] if only.field.name == "chance" => format!("Chances by {}", in_a_sentence(x.field)),
            _ => format!("{}, by {}", self.subject(&drawn), in_a_sentence(x.field)),
        };
        Chart { title, keys: keys + &self.panels() }
    }

    /// A third axis gets a panel for each value. Any that is left is held at its first.
    fn panels(&self) -> String {
        let mut rest = self.axes.get(2..).unwrap_or_default().to_vec();
        let facet = rest.iter().position(|axis| axis.values <= MOST_PANELS).map(|axis| rest.remove(axis));
        let mut keys = facet.map_or(String::new(), |facet| format!("facet = {}\n", facet.name()));
        if !rest.is_empty() {
            let held: Vec<String> =
                rest.iter().map(|axis| format!("{} = {}", axis.field.name, self.first_value(axis))).collect();
            keys += &format!("where = {{ {} }}    # only these rows are drawn\n", held.join(", "));
        }
        keys
    }

    /// As TOML. The CSV rounds a number such as 2/3, so the exact one is looked up in the grid.
    fn first_value(&self, column: &Column) -> toml::Value {
        let (printed, mut values) = (spelling::unguarded(&self.rows[0][column.index]), Vec::new());
        let parameter = self.computation.model.declaration().parameter(&column.field.name);
        if let Some(axis) = self.computation.axes.iter().find(|axis| axis.fields.first() == parameter.as_ref()) {
            axis.read(0..axis.len().min(MOST_ROWS), &mut values).ok();
        }
        match values.iter().find(|value| value.to_string() == printed) {
            Some(Value::Number(number)) if printed.len() > 12 => toml_value(&number.to_ratio().to_string()),
            _ => toml_value(printed),
        }
    }

    /// What a chart of these results shows.
    fn subject(&self, drawn: &[Column]) -> String {
        let (initial, rest) = self.computation.model.declaration().name.split_at(1);
        let model = initial.to_uppercase() + &rest.replace('-', " ");
        match (drawn, drawn[0].field.kind) {
            ([only], _) => only.field.title.clone(),
            (_, Kind::Chance) => format!("{model}: the chances"),
            _ => format!("{model}: the results"),
        }
    }
}

fn count_distinct(rows: &[StringRecord], columns: &[usize]) -> usize {
    let values = rows.iter().map(|row| columns.iter().map(|&column| &row[column]).collect::<Vec<_>>());
    values.collect::<HashSet<_>>().len()
}

/// A column's title with no capital, unless it starts with a player's name.
fn in_a_sentence(field: &Field) -> String {
    let mut letters = field.title.chars();
    match letters.next() {
        Some(first) if !["Alice", "Bob"].iter().any(|name| field.title.starts_with(name)) => {
            first.to_lowercase().chain(letters).collect()
        }
        _ => field.title.clone(),
    }
}
