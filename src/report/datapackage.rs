//! The report as a Data Package, which passes the standard's profiles 1.0 and 2.0.
//!
//! What the standard has no place for goes under the name `oddsmith`.

use std::collections::{BTreeMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use rustc_hash::{FxBuildHasher, FxHashSet};
use serde_json::{Value as Json, json};

use super::formats::csv::defused;
use super::view::{Outline, Presented};
use super::writer::Written;
use crate::batch::{Batch, Column, Datum};
use crate::declare::Kind;
use crate::digest::Digest;
use crate::schema::{Field, Role};
use crate::value::style::{NumberFormat, NumberStyle};
use crate::value::{Number, Value};

pub(super) fn describe(outline: &Outline, tables: &[&Written], files: &BTreeMap<String, Digest>) -> String {
    let mut names = HashSet::new();
    let mut resources: Vec<Json> =
        tables.iter().map(|written| resource(written, &files[&written.view().csv_file()], &mut names)).collect();
    // A package must have a resource, also where no table is published.
    if resources.is_empty() {
        resources.push(json!({ "name": "page", "path": "index.html", "format": "html", "mediatype": "text/html" }));
    }

    let other_files = files.iter().filter(|(name, _)| !name.ends_with(".csv"));
    let package = json!({
        "name": identifier(&outline.name),
        "title": outline.title,
        "description": outline.description,
        "resources": resources,
        "oddsmith": {
            "version": crate::VERSION,
            "scenario": hashed(&format!("{}.toml", outline.name), &Digest::of(outline.text.as_bytes())),
            "cases": outline.inputs.iter().map(|(path, digest)| hashed(path, digest)).collect::<Json>(),
            "files": other_files.map(|(name, digest)| hashed(name, digest)).collect::<Json>(),
        },
    });
    format!("{:#}\n", without_nulls(package))
}

fn hashed(path: &str, digest: &Digest) -> Json {
    json!({ "path": path, "bytes": digest.bytes, "hash": format!("sha256:{}", digest.sha256) })
}

fn without_nulls(json: Json) -> Json {
    match json {
        Json::Object(entries) => {
            entries.into_iter().map(|(key, own)| (key, without_nulls(own))).filter(|(_, own)| !own.is_null()).collect()
        }
        Json::Array(items) => items.into_iter().map(without_nulls).collect(),
        other => other,
    }
}

/// The standard allows only these characters in a name.
fn identifier(name: &str) -> String {
    name.to_ascii_lowercase().replace(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '_' | '.'), "-")
}

/// Readers trim a header before they match it.
fn field_name(header: &str) -> String {
    defused(header).trim().to_owned()
}

fn resource(written: &Written, digest: &Digest, names: &mut HashSet<String>) -> Json {
    let (table, view) = (written.table(), written.view());
    let mut name = identifier(&view.name);
    while !names.insert(name.clone()) {
        name.push('_');
    }
    let names_of =
        |fields: &[usize]| fields.iter().map(|&field| field_name(table.schema[field].header())).collect::<Json>();

    // A blank row may hold any text, even that of another row.
    let key = written.row_check.key.iter().filter(|_| written.provenance.blank_points == 0);
    let key: Vec<usize> = key.map(|column| column.field).collect();
    let mut fields: Vec<Json> = table.fields.iter().map(|&field| field_descriptor(written, field)).collect();
    // Validators refuse a row in which every value is missing. So one column, of text if there is one, has no missing
    // values: its empty cells are empty strings.
    let chosen = fields.iter().position(|field| field["type"] == "string").unwrap_or(0);
    if let Some(Json::Object(field)) = fields.get_mut(chosen).filter(|_| written.row_check.has_blank_row) {
        field.retain(|key, _| !["decimalChar", "bareNumber", "constraints"].contains(&key.as_str()));
        field.extend([("type".to_owned(), json!("string")), ("missingValues".to_owned(), json!([]))]);
    }
    let schema = json!({ "fields": fields, "primaryKey": (!key.is_empty()).then(|| names_of(&key)) });
    // A pivot of no rows may have no columns either. Its file is empty, which no reader takes for a table.
    let is_tabular = !table.fields.is_empty();
    let fixed = table.rules.bearing(&table.schema).into_iter();
    let fixed = fixed.map(|(field, value)| (table.schema[field].name.clone(), value.to_string()));
    let separator = char::from(view.csv.separator);
    json!({
        "name": name,
        "path": view.csv_file(),
        "profile": is_tabular.then_some("tabular-data-resource"),
        "title": view.title,
        "description": view.description.as_deref().unwrap_or(view.model.about),
        "format": if is_tabular { "csv" } else { "txt" },
        "mediatype": if is_tabular { "text/csv" } else { "text/plain" },
        "encoding": "utf-8",
        "bytes": digest.bytes,
        "hash": format!("sha256:{}", digest.sha256),
        "rows": written.rows,
        "dialect": { "delimiter": separator, "doubleQuote": true, "lineTerminator": "\n", "skipInitialSpace": false },
        "schema": is_tabular.then_some(schema),
        "oddsmith": {
            "model": view.model.name,
            "fixed": fixed.collect::<Json>(),
            "rules": table.all_rules(),
            "identity": names_of(&identity(table)),
            "identityIsPartial": (!is_fully_identified(table)).then_some(true),
        },
    })
}

fn field_descriptor(written: &Written, index: usize) -> Json {
    let field = &written.table().schema[index];
    let (format, decimal) = (field.style.format, written.view().csv.decimal);
    let has_exponent = matches!(field.role, Role::Formula(_)) && !written.row_check.integers.contains(&index);
    let kind = match field.kind {
        _ if field.is_mixed || format == NumberFormat::OneIn => "string",
        Kind::Whole if has_exponent => "number",
        Kind::Whole if field.style.is_plain() || format == NumberFormat::Fraction => "integer",
        Kind::Flag => "boolean",
        Kind::Word | Kind::Text => "string",
        _ if format == NumberFormat::Fraction => "string",
        _ => "number",
    };
    let is_percent = format == NumberFormat::Percent;
    let words = field.words().filter(|_| !field.is_mixed);
    json!({
        "name": field_name(field.header()),
        "type": kind,
        "title": field.title,
        "description": field.about,
        "decimalChar": (kind == "number" && decimal != b'.').then_some(char::from(decimal)),
        "bareNumber": is_percent.then_some(false),
        "unit": is_percent.then_some("percent"),
        "constraints": words.map(|words| json!({ "enum": words.iter().map(|word| word.name).collect::<Json>() })),
        "oddsmith": field.heading.as_ref().map(|_| json!({ "column": field.name })),
    })
}

/// A column with more distinct values than this stays in a key only if all of them print in full.
const MOST_COMPARED: usize = 1 << 14;

/// Watches a table's rows for what the package may claim of them: their key, and the types of their cells.
///
/// Readers judge a primary key by the CSV's text: it may have no empty cell, and rows that differ must print
/// differently, which those of `2/3` and `0.666666666667` do not.
pub(super) struct RowCheck {
    /// The columns whose texts tell all the rows apart. Empty once it is known that there are none.
    key: Vec<KeyColumn>,
    fields: Vec<usize>,
    /// The formulas' columns of whole numbers in which none has been so large that it prints with an exponent.
    integers: Vec<usize>,
    has_blank_row: bool,
}

impl RowCheck {
    pub(super) fn new(table: &Presented) -> Self {
        let (view, schema) = (table.view, &table.schema);
        let those = |test: fn(&Field) -> bool| table.fields.iter().copied().filter(|&own| test(&schema[own])).collect();
        let key = match &view.pivot {
            Some(pivot) if view.has_show => pivot.leading.clone(),
            _ if view.rows_are_distinct && is_fully_identified(table) => those(|field| field.identifies),
            _ => Vec::new(),
        };
        let key = key.into_iter().map(|field| KeyColumn { field, style: schema[field].style, ..KeyColumn::default() });
        let integers = those(|field| field.kind == Kind::Whole && matches!(field.role, Role::Formula(_)));
        Self { key: key.collect(), fields: table.fields.clone(), integers, has_blank_row: false }
    }

    pub(super) fn add(&mut self, batch: &Batch) {
        if !self.key.iter_mut().all(|column| column.admits_all(batch)) {
            self.key.clear();
        }
        self.integers.retain(|&field| batch.rows().all(|row| !matches!(row.get(field), Datum::Real(_))));
        // A key has no empty cell.
        if self.key.is_empty() && !self.has_blank_row {
            self.has_blank_row = batch.rows().any(|row| self.fields.iter().all(|&field| is_blank(row.get(field))));
        }
    }
}

fn is_blank(datum: Datum) -> bool {
    datum == Datum::Empty || matches!(datum, Datum::Given(Value::Text(text)) if text.is_empty())
}

#[derive(Default)]
struct KeyColumn {
    field: usize,
    style: NumberStyle,
    /// Which of the values that all batches share have been looked at.
    is_shared_seen: Vec<bool>,
    /// Hashes stand for the values and their texts, which may be long.
    values: FxHashSet<u64>,
    texts: FxHashSet<u64>,
    has_rounded_value: bool,
}

impl KeyColumn {
    fn admits_all(&mut self, batch: &Batch) -> bool {
        let Column::Dictionary(dictionary) = &batch.columns[self.field] else {
            return batch.rows().all(|row| self.admits(&row.get(self.field).to_value()));
        };
        self.is_shared_seen.resize(dictionary.shared.len(), false);
        dictionary.slots.iter().enumerate().all(|(row, &slot)| {
            let is_seen = match self.is_shared_seen.get_mut(slot as usize) {
                Some(is_seen) => std::mem::replace(is_seen, true),
                None => row > 0 && dictionary.slots[row - 1] == slot,
            };
            is_seen || self.admits(dictionary.value(row))
        })
    }

    /// False if the value is empty, or may print as another does.
    fn admits(&mut self, value: &Value) -> bool {
        if is_blank(Datum::of(value)) {
            return false;
        }
        self.has_rounded_value = self.has_rounded_value || !self.prints_in_full(value);
        if self.values.len() >= MOST_COMPARED {
            return !self.has_rounded_value;
        }
        let printed = || match value {
            Value::Text(text) => defused(text),
            _ => Datum::of(value).text(self.style).into(),
        };
        let is_new = self.values.insert(FxBuildHasher.hash_one(value));
        !is_new || self.texts.insert(BuildHasherDefault::<DefaultHasher>::new().hash_one(printed()))
    }

    fn prints_in_full(&self, value: &Value) -> bool {
        const POWER_OF_TEN: i64 = 10_i64.pow(18);
        match value {
            Value::Number(_) if !self.style.is_plain() => self.style.format == NumberFormat::Fraction,
            // This settles nearly every number, and far sooner than the general test.
            Value::Number(Number::Small(_, bottom)) if *bottom == 1 || POWER_OF_TEN % bottom == 0 => true,
            Value::Number(number) => number.has_ending_decimals(),
            // The CSV gives some other texts an apostrophe.
            Value::Text(text) => !text.starts_with('\''),
            Value::Real(_) | Value::Weights(_) => false,
            Value::Empty | Value::Infinite | Value::Flag(_) | Value::Word(..) => true,
        }
    }
}

/// Whether every column that tells the rows apart is written, or goes across.
fn is_fully_identified(table: &Presented) -> bool {
    let view = table.view;
    let goes_across = |field: usize| view.pivot.as_ref().is_some_and(|pivot| pivot.across.contains(&field));
    let is_known = |field: usize| table.fields.contains(&field) || goes_across(field);
    view.schema.identifying().all(|field| is_known(field) || view.schema[field].fixed.is_some())
}

/// The written columns by which a row is found again in the next build: the parameters and keys, or a summary's `by`.
/// A case is known by its labels if it has any, so that it is still the same case after a rule is edited.
fn identity(table: &Presented) -> Vec<usize> {
    let is_label = |field: &Field| matches!(field.role, Role::Label);
    // The columns of the cases share an axis. A summary's columns have none.
    let labelled_axis = table.written().filter(|field| is_label(field)).find_map(|field| field.position);
    let only_describes_its_case = |field: &Field| match field.role {
        Role::CaseNumber => field.position.is_some(),
        Role::Parameter(_) => labelled_axis.is_some() && field.position == labelled_axis,
        _ => false,
    };
    let identifies = |field: &Field| field.identifies && !only_describes_its_case(field);
    match &table.view.pivot {
        // What `show` puts at the head of the wide rows is then all that tells them apart.
        Some(pivot) if labelled_axis.is_none() && !is_fully_identified(table) => pivot.leading.clone(),
        _ => table.fields.iter().copied().filter(|&field| identifies(&table.schema[field])).collect(),
    }
}
