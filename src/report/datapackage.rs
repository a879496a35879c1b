//! The report as a Frictionless Data Package.

use std::collections::{BTreeMap, HashSet};

use serde_json::{Value as Json, json};

use super::formats::csv::defused;
use super::written::Written;
use crate::digest::Digest;
use crate::rows::{Field, Kind, NumberFormat};
use crate::view::Outline;

pub fn describe(scenario: &Outline, tables: &[&Written], files: &BTreeMap<String, Digest>) -> String {
    let mut names = HashSet::new();
    let resources: Vec<Json> =
        tables.iter().map(|written| resource(written, &files[&written.view().csv_file()], &mut names)).collect();
    let hashed = |path: &str, digest: &Digest| json!({ "path": path, "bytes": digest.bytes, "hash": format!("sha256:{}", digest.sha256) });
    let package = json!({
        "name": identifier(&scenario.name),
        "title": scenario.title,
        "description": scenario.description,
        "resources": resources,
        "oddsmith": {
            "version": crate::VERSION,
            "scenario": scenario.text,
            "cases": scenario.inputs.iter().map(|(path, digest)| hashed(path, digest)).collect::<Vec<_>>(),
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
fn field_name(column: &Field) -> String {
    defused(column.header()).trim().to_owned()
}

fn resource(written: &Written, digest: &Digest, names: &mut HashSet<String>) -> Json {
    let table = written.view();
    let mut name = identifier(&table.name);
    while !names.insert(name.clone()) {
        name.push('_');
    }
    let key: Vec<&Field> = written.table.written().filter(|field| field.identifies).collect();
    let is_placed = |field: usize| {
        written.table.fields.contains(&field) || table.pivot.as_ref().is_some_and(|pivot| pivot.across.contains(&field))
    };
    let has_key = !key.is_empty()
        && table.rows_are_distinct
        && table.schema.identifying().all(is_placed)
        && written.provenance.blank_points == 0;
    let fixed = table.schema.fixed().map(|(field, fixed)| (field.name.clone(), fixed.value.to_string()));
    json!({
        "name": name,
        "path": written.view().csv_file(),
        "profile": "tabular-data-resource",
        "title": table.title,
        "description": table.description.as_deref().unwrap_or(table.model.about),
        "format": "csv",
        "mediatype": "text/csv",
        "encoding": if table.csv.bom { "utf-8-sig" } else { "utf-8" },
        "bytes": digest.bytes,
        "hash": format!("sha256:{}", digest.sha256),
        "rows": written.rows,
        "dialect": { "delimiter": char::from(table.csv.separator), "lineTerminator": "\n", "skipInitialSpace": false },
        "schema": {
            "fields": written.table.written().map(|column| field(column, table.csv.decimal)).collect::<Vec<_>>(),
            "primaryKey": has_key.then(|| key.into_iter().map(field_name).collect::<Vec<_>>()),
        },
        "oddsmith": { "model": table.model.name, "fixed": fixed.collect::<Json>() },
    })
}

fn field(column: &Field, decimal: u8) -> Json {
    let is_percent = column.style.format == NumberFormat::Percent;
    let kind = match column.kind {
        _ if column.is_mixed || matches!(column.style.format, NumberFormat::OneIn | NumberFormat::Fraction) => "string",
        Kind::Whole if column.style.is_plain() => "integer",
        Kind::Whole | Kind::Number => "number",
        Kind::Flag => "boolean",
        Kind::Word | Kind::Text => "string",
    };
    let words = column.words().filter(|_| !column.is_mixed);
    json!({
        "name": field_name(column),
        "type": kind,
        "title": column.title,
        "description": column.about,
        "decimalChar": (kind == "number" && decimal != b'.').then_some(char::from(decimal)),
        "bareNumber": is_percent.then_some(false),
        "unit": is_percent.then_some("percent"),
        "constraints": words.map(|words| json!({ "enum": words.iter().map(|(word, _)| word).collect::<Vec<_>>() })),
    })
}
