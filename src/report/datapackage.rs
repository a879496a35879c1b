//! The report as a Frictionless Data Package.

use std::collections::{BTreeMap, HashSet};

use serde_json::{Value as Json, json};

use super::Written;
use super::csv::defused;
use crate::digest::Digest;
use crate::scenario::{Axis, Scenario};
use crate::table::{Column, Domain, Role, Unit};
use crate::value::Value;

pub fn describe(scenario: &Scenario, tables: &[Written], files: &BTreeMap<String, Digest>) -> String {
    let mut names = HashSet::new();
    let resources: Vec<Json> =
        tables.iter().map(|written| resource(written, &files[&written.file()], &mut names)).collect();
    let hashed = |path: &str, digest: &Digest| json!({ "path": path, "bytes": digest.bytes, "hash": format!("sha256:{}", digest.sha256) });
    let package = json!({
        "name": identifier(&scenario.name),
        "title": scenario.title,
        "description": scenario.description,
        "resources": resources,
        "oddsmith": {
            "version": crate::VERSION,
            "scenario": scenario.text,
            "cases": scenario.cases_files.iter().map(|(path, digest)| hashed(path, digest)).collect::<Vec<_>>(),
            "files": files.iter().filter(|(name, _)| !name.ends_with(".csv")).map(|(name, digest)| hashed(name, digest)).collect::<Vec<_>>(),
        },
    });
    format!("{:#}\n", without_nulls(package))
}

fn without_nulls(json: Json) -> Json {
    match json {
        Json::Object(entries) => entries
            .into_iter()
            .filter(|(_, value)| !value.is_null())
            .map(|(key, value)| (key, without_nulls(value)))
            .collect(),
        Json::Array(items) => items.into_iter().map(without_nulls).collect(),
        other => other,
    }
}

/// The standard allows only these characters in a name.
fn identifier(name: &str) -> String {
    name.chars()
        .map(|c| if c.is_ascii_alphanumeric() || matches!(c, '_' | '.') { c.to_ascii_lowercase() } else { '-' })
        .collect()
}

/// Readers trim a header before they match it.
fn field_name(column: &Column) -> String {
    defused(&column.name).trim().to_owned()
}

fn resource(written: &Written, digest: &Digest, names: &mut HashSet<String>) -> Json {
    let table = written.table;
    let mut name = identifier(&table.name);
    while !names.insert(name.clone()) {
        name.push('_');
    }
    let key: Vec<&Column> = written
        .columns
        .iter()
        .filter(|column| !matches!(column.role, Role::Result(..) | Role::Problem | Role::ShoeChance))
        .collect();
    let has_key = !key.is_empty()
        && table.axes.iter().all(Axis::is_distinct)
        && !(written.invalid_points > 0 && table.invalid == crate::scenario::Invalid::Blank);
    let fixed = table
        .fixed()
        .filter(|(_, value, _)| **value != Value::Empty)
        .map(|(column, value, _)| (column.name.clone(), value.to_string()));
    json!({
        "name": name,
        "path": written.file(),
        "profile": "tabular-data-resource",
        "title": table.title,
        "description": table.description.as_deref().unwrap_or(table.model.declaration().about),
        "format": "csv",
        "mediatype": "text/csv",
        "encoding": if table.csv.bom { "utf-8-sig" } else { "utf-8" },
        "bytes": digest.bytes,
        "hash": format!("sha256:{}", digest.sha256),
        "rows": written.rows,
        "dialect": { "delimiter": char::from(table.csv.separator), "lineTerminator": "\n", "skipInitialSpace": false },
        "schema": {
            "fields": written.columns.iter().map(|column| field(column, table.csv.decimal)).collect::<Vec<_>>(),
            "primaryKey": has_key.then(|| key.into_iter().map(field_name).collect::<Vec<_>>()),
        },
        "oddsmith": { "model": table.model.declaration().name, "fixed": fixed.collect::<Json>() },
    })
}

fn field(column: &Column, decimal: u8) -> Json {
    let kind = match column.role {
        _ if column.irregular => "string",
        Role::Parameter(parameter) | Role::Key(parameter) => match parameter.domain {
            Domain::Whole { .. } | Domain::WholeOrInfinite { .. } => "integer",
            Domain::Chance | Domain::Payout { .. } | Domain::Number { .. } => "number",
            Domain::Flag => "boolean",
            Domain::Words(_) | Domain::Weights | Domain::WholeOrNone { .. } | Domain::Open(_) | Domain::Coded(_) => {
                "string"
            }
        },
        Role::Result(output, ..) => match output.unit {
            Unit::Chance | Unit::Gain | Unit::Mean => "number",
            Unit::Whole => "integer",
            Unit::Word(_) => "string",
        },
        Role::ShoeChance => "number",
        Role::Label | Role::Problem => "string",
    };
    let words = column.words().filter(|_| !column.irregular);
    json!({
        "name": field_name(column),
        "type": kind,
        "title": column.title,
        "description": column.about,
        "decimalChar": (kind == "number" && decimal != b'.').then_some(char::from(decimal)),
        "bareNumber": column.style.percent.then_some(false),
        "unit": column.style.percent.then_some("percent"),
        "constraints": words.map(|words| json!({ "enum": words.iter().map(|(word, _)| word).collect::<Vec<_>>() })),
    })
}
