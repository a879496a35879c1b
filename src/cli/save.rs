//! `table --save`: writes a call as a scenario, with a chart that fits its rows.
//!
//! The chart follows from the table's columns and from what varies in them, so a new model needs nothing here.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use csv::StringRecord;
use indexmap::IndexMap;

use super::create;
use crate::declare::{Kind, ROW_CHANCE};
use crate::error::{Error, Fault, IoContext, Result};
use crate::report::view::View;
use crate::run::Builder;
use crate::scenario::{Axis, Computation, Scenario, TableRequest, check_report_name, toml_value};
use crate::schema::{Field, Role};
use crate::value::{Value, spelling};

/// A longer table is saved with no chart.
const MOST_ROWS: u64 = 100_000;

/// More than these are hard to tell apart, or to label.
const MOST_SERIES: usize = 8;
const MOST_PANELS: usize = 12;
const MOST_BARS: usize = 40;
const MOST_NAMES: usize = 60;

/// A value of a long row key that is rarer than this is not drawn.
const LEAST_CHANCE: f64 = 0.001;

/// The results that people ask for first, where a model has them. Otherwise its first will do.
const HEADLINES: [&str; 8] = ["win", "house_edge", "ahead", "bust", "code", "best", "index", "chance"];

/// A name for each row's chance, which the call itself may show too.
const WEIGHT: &str = "the row's weight";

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
        Some(Chart { keys, held, .. }) => {
            text += "\n# Written as chart.png. The kinds are line, scatter, bar and heatmap.\n";
            text += &format!("[[table.chart]]\nname = \"chart\"\n{keys}");
            if !held.is_empty() {
                text += &format!("where = {}    # only these rows are drawn\n", toml::Value::Table(held));
            }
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
    /// All but its `where`, which is `held`.
    keys: toml::Table,
    held: toml::Table,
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

    fn is_row_key(&self) -> bool {
        matches!(self.field.role, Role::Key(_))
    }

    fn name(&self) -> toml::Value {
        self.field.name.as_str().into()
    }
}

struct Table<'a> {
    computation: &'a Computation,
    /// Each ends with its `row_chance`.
    rows: Vec<StringRecord>,
    /// What tells the rows apart, with the most values first.
    axes: Vec<Column<'a>>,
    /// The results and formulas that are written and not all empty, with the likeliest to be wanted first.
    results: Vec<Column<'a>>,
    /// The call names its results, so all of them are wanted.
    is_chosen: bool,
    /// Stands along a side of the chart where too little varies.
    constant: Column<'a>,
}

impl<'a> Table<'a> {
    /// Computes the rows, unless there are none or too many.
    fn of(builder: &Builder, request: &TableRequest, scenario: &'a Scenario) -> Result<Option<Self>> {
        let (View { schema, written, .. }, computation) = (&scenario.outline.views[0], &scenario.computations[0]);
        let worked_out = written.iter().copied().filter(|&field| schema[field].is_worked_out());
        let fields: Vec<&Field> = schema.identifying().chain(worked_out).map(|field| &schema[field]).collect();
        let mut call = TableRequest { decimals: None, percent: false, fractions: false, ..request.clone() };
        call.compute.push(format!("{WEIGHT}={}", ROW_CHANCE.name));
        call.show = fields.iter().map(|field| field.name.clone()).chain([WEIGHT.to_owned()]).collect();
        call.limit = Some(request.limit.unwrap_or(u64::MAX).min(MOST_ROWS + 1));
        let mut csv = Vec::new();
        builder.table(&call, None, &mut csv)?;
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
        for key in axes.clone().iter().rev().filter(|axis| axis.is_row_key()) {
            let others: Vec<usize> = axes.iter().map(|axis| axis.index).filter(|&index| index != key.index).collect();
            if count_distinct(&rows, &others) == rows.len() {
                axes.retain(|axis| axis.index != key.index);
            }
        }

        results.retain(|result| rows.iter().any(|row| !row[result.index].is_empty()));
        let is_chosen = !(request.columns.is_empty() && request.show.is_empty());
        results.sort_by_key(|Column { field, index, .. }| match field.role {
            Role::Formula(_) => (0, usize::MAX - index),
            _ if is_chosen => (1, 0),
            _ => (1, HEADLINES.iter().position(|name| *name == field.name).unwrap_or(HEADLINES.len())),
        });
        let constants = schema.fields.iter().filter(|field| field.fixed.is_some() && !field.is_hidden);
        let field = constants.min_by_key(|own| (!own.identifies, !own.parameter().is_some_and(|own| own.is_headline)));
        let constant = Column { field: field.unwrap_or(&schema[0]), index: usize::MAX, values: 1 };
        Ok(Some(Self { computation, rows, axes, results, is_chosen, constant }))
    }

    fn chart(&self) -> Option<Chart> {
        let numbers: Vec<Column> = self.results.iter().copied().filter(Column::is_scale).collect();
        let first = self.results.iter().find(|result| result.field.kind != Kind::Text)?;
        match self.axes[..] {
            [] => self.of_one_row(&numbers),
            [longest, ..] if !longest.is_scale() && longest.values > MOST_NAMES => {
                let [x, y, ..] = numbers[..] else { return None };
                let words = self.results.iter().find(|result| matches!(result.field.kind, Kind::Word | Kind::Flag));
                let title = format!("{} against {}", y.field.title, in_a_sentence(x.field));
                Some(Chart::new(title, "scatter", x, y.name(), words.map(|words| ("series", *words))))
            }
            [longest, second, ..] if !first.is_scale() || second.values > MOST_SERIES => {
                Some(self.heatmap(*first, longest, second))
            }
            [longest] if numbers.is_empty() => Some(self.heatmap(*first, longest, self.constant)),
            [longest, ..] => Some(self.lines_or_bars(&numbers, longest)),
        }
    }

    /// The results that can stand on one axis with this one. Means may be of anything, so each stands alone.
    fn alike(one: &Column, numbers: &[Column<'a>]) -> Vec<Column<'a>> {
        let is_alike = |other: &&Column| other.field.kind == one.field.kind && one.field.kind.is_share();
        numbers.iter().filter(|other| other.index == one.index || is_alike(other)).take(MOST_SERIES).copied().collect()
    }

    /// Bars of the most results that share a unit.
    fn of_one_row(&self, numbers: &[Column<'a>]) -> Option<Chart> {
        let mut drawn = numbers.iter().map(|one| Self::alike(one, numbers)).min_by_key(|group| Reverse(group.len()))?;
        drawn.sort_by_key(|column| column.index);
        Some(Chart::new(self.subject(&drawn), "bar", self.constant, names(&drawn), None))
    }

    /// Names read best down the side, and a long scale along the bottom.
    fn heatmap(&self, value: Column, longest: Column, second: Column) -> Chart {
        let (x, y) = if longest.is_scale() { (longest, second) } else { (second, longest) };
        let title = format!("{}, by {} and {}", value.field.title, in_a_sentence(y.field), in_a_sentence(x.field));
        // In many tall panels, the cells would be too small for their figures.
        let most_panels = if value.is_scale() && y.values > MOST_BARS / 2 { 2 } else { MOST_PANELS };
        self.with_other_axes(Chart::new(title, "heatmap", x, y.name(), Some(("value", value))), most_panels)
    }

    fn lines_or_bars(&self, numbers: &[Column<'a>], x: Column) -> Chart {
        let series = self.axes.get(1).copied();
        let drawn =
            if self.is_chosen && series.is_none() { Self::alike(&numbers[0], numbers) } else { vec![numbers[0]] };
        // The chances of a few outcomes each have a bar. Along any other scale, the values are points on a curve.
        let bars = x.values * series.map_or(drawn.len(), |series| series.values);
        let is_curve = x.is_scale() && x.values > 4 && !(x.is_row_key() && drawn[0].field.kind == Kind::Chance);
        let kind = if is_curve || bars > MOST_BARS { "line" } else { "bar" };
        // A result may give each row a name, where its key only numbers it.
        let names_x = |text: &&Column| {
            let goes_with_x = text.values == x.values && count_distinct(&self.rows, &[text.index, x.index]) == x.values;
            text.field.kind == Kind::Text && goes_with_x && bars <= MOST_BARS
        };
        let (kind, x) = self.results.iter().find(names_x).map_or((kind, x), |name| ("bar", *name));
        let title = match &drawn[..] {
            [only] if only.field.name == "chance" => format!("Chances by {}", in_a_sentence(x.field)),
            _ => format!("{}, by {}", self.subject(&drawn), in_a_sentence(x.field)),
        };
        self.with_other_axes(Chart::new(title, kind, x, names(&drawn), series.map(|own| ("series", own))), MOST_PANELS)
    }

    /// A third axis gets a panel for each value. Any that is left is held at its commonest.
    fn with_other_axes(&self, mut chart: Chart, most_panels: usize) -> Chart {
        chart.held.extend(self.likely_values(self.axes[0]).map(|values| (self.axes[0].field.name.clone(), values)));
        for axis in self.axes.iter().skip(2) {
            if axis.values <= most_panels && !chart.keys.contains_key("facet") {
                chart.keys.insert("facet".to_owned(), axis.name());
            } else {
                let commonest = self.sums(*axis, |_| 1.0).into_iter().rev().max_by(|a, b| a.1.total_cmp(&b.1));
                chart.held.extend(commonest.map(|(printed, _)| (axis.field.name.clone(), self.exact(*axis, printed))));
            }
        }
        chart
    }

    /// For each of a column's values, the sum of something over its rows.
    fn sums(&self, column: Column, of_row: fn(&StringRecord) -> f64) -> IndexMap<&str, f64> {
        let mut sums = IndexMap::new();
        self.rows.iter().for_each(|row| *sums.entry(&row[column.index]).or_default() += of_row(row));
        sums
    }

    /// The few values of a long row key that are at all likely. The others, such as a count of 40, would fill the chart.
    fn likely_values(&self, key: Column) -> Option<toml::Value> {
        let mut chances = self.sums(key, |row| row[row.len() - 1].parse().unwrap_or(0.0));
        let least = LEAST_CHANCE * chances.values().sum::<f64>();
        chances.retain(|_, chance| *chance >= least);
        let is_worthwhile = key.is_row_key() && key.is_scale() && chances.len() <= MOST_BARS && key.values > MOST_BARS;
        is_worthwhile.then(|| toml::Value::Array(chances.into_keys().map(toml_value).collect()))
    }

    /// The CSV rounds a number such as 2/3, so the exact one is looked up in the grid.
    fn exact(&self, column: Column, printed: &str) -> toml::Value {
        let parameter = self.computation.model.declaration().parameter(&column.field.name);
        let axis = self.computation.axes.iter().find(|axis| axis.fields.first() == parameter.as_ref());
        let values = axis.and_then(Axis::values).into_iter();
        let mut values = values.flat_map(|own| (0..own.len().min(MOST_ROWS)).map(|entry| own.get(entry)));
        match values.find(|value| value.to_string() == printed) {
            Some(Value::Number(number)) if printed.len() > 12 => toml_value(&number.to_ratio().to_string()),
            _ => toml_value(spelling::unguarded(printed)),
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

impl Chart {
    fn new(title: String, kind: &str, x: Column, y: toml::Value, other: Option<(&str, Column)>) -> Self {
        let keys = [("kind", kind.into()), ("x", x.name()), ("y", y)].into_iter();
        let keys = keys.chain(other.map(|(key, column)| (key, column.name())));
        Self { title, keys: keys.map(|(key, value)| (key.to_owned(), value)).collect(), held: toml::Table::new() }
    }
}

fn names(columns: &[Column]) -> toml::Value {
    toml::Value::Array(columns.iter().map(Column::name).collect())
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
