//! The report as a Data Package, which passes the standard's profiles 1.0 and 2.0.
//!
//! What the standard has no place for goes under the name `oddsmith`.

mod rows;

use std::collections::{BTreeMap, HashSet};

pub(super) use rows::RowCheck;
use rows::{identity, is_fully_identified};
use serde_json::{Value as Json, json};

use super::formats::csv::defused;
use super::view::Outline;
use super::writer::Written;
use crate::declare::Kind;
use crate::digest::Digest;
use crate::schema::Role;
use crate::value::style::NumberFormat;

pub(in crate::report) fn describe(outline: &Outline, tables: &[&Written], files: &BTreeMap<String, Digest>) -> String {
    let mut names = HashSet::new();
    let mut resources: Vec<Json> =
        tables.iter().map(|written| resource(written, &files[&written.view().csv_file()], &mut names)).collect();
    // A package must have a resource, also where no table is published.
    if resources.is_empty() {
        resources.push(json!({ "name": "page", "path": "index.html", "format": "html", "mediatype": "text/html" }));
    }

    let inputs = outline.inputs.iter().map(|(path, digest)| hashed(path, digest));
    let other_files = files.iter().filter(|(name, _)| !name.ends_with(".csv"));
    let package = json!({
        "name": identifier(&outline.name),
        "title": outline.title,
        "description": outline.description,
        "resources": resources,
        "oddsmith": {
            "version": crate::VERSION,
            "scenario": hashed(&format!("{}.toml", outline.name), &Digest::of(outline.text.as_bytes())),
            "cases": inputs.collect::<Json>(),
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
fn field_name(header: &str) -> String {
    defused(header).trim().to_owned()
}

fn resource(written: &Written, digest: &Digest, names: &mut HashSet<String>) -> Json {
    let (table, view) = (&written.table, written.view());
    let mut name = identifier(&view.name);
    while !names.insert(name.clone()) {
        name.push('_');
    }
    let names_of =
        |fields: &[usize]| fields.iter().map(|&field| field_name(table.schema[field].header())).collect::<Json>();

    // A blank row may hold any text, even that of another row.
    let key = Some(written.row_check.key()).filter(|key| !key.is_empty() && written.provenance.blank_points == 0);
    let mut fields: Vec<Json> = table.fields.iter().map(|&field| field_descriptor(written, field)).collect();
    if written.row_check.has_blank_row {
        keep_blank_rows(&mut fields);
    }
    let schema = json!({
        "fields": fields,
        "primaryKey": key.map(|key| names_of(&key)),
    });
    // A pivot of no rows may have no columns either. Its file is empty, which no reader takes for a table.
    let is_tabular = !table.fields.is_empty();
    let fixed = written.for_page.rules.bearing(&table.schema).into_iter();
    let fixed = fixed.map(|(field, value)| (table.schema[field].name.clone(), value.to_string()));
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
        "dialect": {
            "delimiter": char::from(view.csv.separator),
            "doubleQuote": true,
            "lineTerminator": "\n",
            "skipInitialSpace": false,
        },
        "schema": is_tabular.then_some(schema),
        "oddsmith": {
            "model": view.model.name,
            "fixed": fixed.collect::<Json>(),
            "rules": written.rules(),
            "identity": names_of(&identity(table)),
            "identityIsPartial": (!is_fully_identified(table)).then_some(true),
        },
    })
}

/// Validators refuse a row in which every value is missing. So one column, of text if there is one, has no missing
/// values: its empty cells are empty strings.
fn keep_blank_rows(fields: &mut [Json]) {
    let chosen = fields.iter().position(|field| field["type"] == "string").unwrap_or(0);
    let Some(Json::Object(field)) = fields.get_mut(chosen) else { return };
    field.retain(|key, _| !["decimalChar", "bareNumber", "constraints"].contains(&key.as_str()));
    field.extend([("type".to_owned(), json!("string")), ("missingValues".to_owned(), json!([]))]);
}

fn field_descriptor(written: &Written, index: usize) -> Json {
    let field = &written.table.schema[index];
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
        "constraints": words.map(|words| json!({ "enum": words.iter().map(|(word, _)| *word).collect::<Json>() })),
        "oddsmith": field.heading.as_ref().map(|_| json!({ "column": field.name })),
    })
}
