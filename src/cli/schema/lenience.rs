//! Widens a schema by the liberties that `scenario::document` takes with every section.

use serde_json::{Map, Value as Json, json};

use super::patterns;
use crate::value::spelling::{FALSE_WORDS, TRUE_WORDS};

/// Marks a part of the schema that already says all that is accepted there.
pub(super) const AS_IT_IS: &str = "as it is";

/// `pointer` is where this part stands in the whole schema.
pub(super) fn widen(schema: &mut Json, pointer: &str) {
    let Json::Object(schema) = schema else { return };
    if schema.shift_remove(AS_IT_IS).is_some() {
        return;
    }
    drop_null(schema);
    for (keyword, inner) in schema.iter_mut() {
        let pointer = format!("{pointer}/{keyword}");
        match (keyword.as_str(), inner) {
            ("properties" | "definitions", Json::Object(named)) => {
                named.iter_mut().for_each(|(name, inner)| widen(inner, &format!("{pointer}/{name}")));
            }
            ("allOf" | "anyOf" | "oneOf", Json::Array(list)) => {
                list.iter_mut().enumerate().for_each(|(index, inner)| widen(inner, &format!("{pointer}/{index}")));
            }
            ("items" | "additionalProperties" | "if" | "then" | "else", inner) => widen(inner, &pointer),
            _ => {}
        }
    }
    take_keys_in_any_case(schema, pointer);
    take_words_in_any_case(schema);
    widen_type(schema, pointer);
}

/// TOML has no null, which stands for an `Option`.
fn drop_null(schema: &mut Map<String, Json>) {
    schema.shift_remove("format");
    if let Some(Json::Array(words)) = schema.get_mut("enum") {
        words.retain(|word| !word.is_null());
    }
    if let Some(Json::Array(types)) = schema.get_mut("type") {
        types.retain(|kind| kind != "null");
        if let [only] = &types[..] {
            schema["type"] = only.clone();
        }
    }
    if let Some(Json::Array(choices)) = schema.get_mut("anyOf") {
        choices.retain(|choice| choice["type"] != "null");
    }
}

fn take_keys_in_any_case(schema: &mut Map<String, Json>, pointer: &str) {
    if let Some(Json::Object(keys)) = schema.get("properties") {
        let alike =
            |key: &String| (patterns::other_than(key), json!({ "$ref": format!("{pointer}/properties/{key}") }));
        schema.insert("patternProperties".to_owned(), keys.keys().map(alike).collect());
    }
    if let Some(Json::Array(keys)) = schema.shift_remove("required") {
        for key in keys.iter().filter_map(Json::as_str) {
            let has_other_spelling =
                json!({ "not": { "propertyNames": { "not": { "pattern": patterns::other_than(key) } } } });
            require(schema, json!({ "if": has_other_spelling, "else": { "required": [key] } }));
        }
    }
}

fn take_words_in_any_case(schema: &mut Map<String, Json>) {
    let only_word = schema.shift_remove("const").map(|word| json!([word]));
    if let Some(Json::Array(words)) = schema.shift_remove("enum").or(only_word) {
        // A tab is a word of `separator`, and would vanish as padding.
        let pattern = patterns::any_of(words.iter().filter_map(Json::as_str).filter(|word| !word.trim().is_empty()));
        require(schema, json!({ "anyOf": [{ "enum": words }, { "type": "string", "pattern": pattern }] }));
    }
}

fn widen_type(schema: &mut Map<String, Json>, pointer: &str) {
    match schema.get("type").and_then(Json::as_str) {
        Some("string") => schema["type"] = json!(["string", "number", "boolean"]),
        Some("integer") => {
            schema["type"] = json!(["integer", "string"]);
            schema.insert("pattern".to_owned(), patterns::HOLDS_A_DIGIT.into());
        }
        Some("boolean") => {
            schema.shift_remove("type");
            let words = patterns::any_of(TRUE_WORDS.iter().chain(FALSE_WORDS).copied());
            require(
                schema,
                json!({ "anyOf": [{ "enum": [true, false, 1, 0] }, { "type": "string", "pattern": words }] }),
            );
        }
        // One item stands for a list of one.
        Some("array") if schema.get("minItems").and_then(Json::as_u64) < Some(2) => {
            schema.shift_remove("type");
            require(schema, json!({ "if": { "type": "array" }, "else": { "$ref": format!("{pointer}/items") } }));
        }
        _ => {}
    }
}

/// Adds a condition last, so that no pointer into the schema moves.
fn require(schema: &mut Map<String, Json>, condition: Json) {
    if let Json::Array(conditions) = schema.entry("allOf").or_insert_with(|| json!([])) {
        conditions.push(condition);
    }
}
