//! The JSON Schema for scenario files, from the declared keys and models.

use schemars::generate::SchemaSettings;
use serde_json::{Map, Value as Json, json};

use crate::models::MODELS;
use crate::scenario::{FileSection, RangeSection};
use crate::table::{Declaration, Domain, Parameter};

pub fn schema() -> Json {
    let mut generator = SchemaSettings::draft07().into_generator();
    generator.subschema_for::<RangeSection>();
    let mut schema = generator.into_root_schema_for::<FileSection>().to_value();
    schema["title"] = "oddsmith scenario".into();
    let table = &mut schema["definitions"]["TableSection"];
    table["properties"]["model"]["enum"] = MODELS.iter().map(|model| model.declaration().name).collect();
    table["allOf"] = MODELS.iter().map(|model| of_model(model.declaration())).collect();
    schema
}

fn merge(into: &mut Json, more: Json) {
    if let (Json::Object(into), Json::Object(more)) = (into, more) {
        into.extend(more);
    }
}

fn described(about: &str, shape: Json) -> Json {
    let mut schema = json!({ "description": about });
    merge(&mut schema, shape);
    schema
}

fn one_or_list(one: &Json) -> Json {
    json!({ "anyOf": [one, { "type": "array", "items": one, "minItems": 1 }] })
}

/// One value. Numbers may also be text, such as "2/3" or "55%", which only the program can judge.
fn of_value(parameter: &Parameter) -> Json {
    let numeric_text = json!({ "type": "string", "pattern": "[0-9]" });
    let (least, most) = parameter.domain.bounds().unwrap_or_default();
    let number = |kind: &str| json!({ "type": kind, "minimum": least, "maximum": most });
    match parameter.domain {
        Domain::Whole { .. } => json!({ "anyOf": [number("integer"), numeric_text] }),
        // TOML's own inf is a number above every other.
        Domain::WholeOrInfinite { .. } => {
            json!({ "anyOf": [number("integer"), { "enum": ["infinite", "inf"] }, numeric_text, { "type": "number", "minimum": f64::MAX }] })
        }
        Domain::WholeOrNone { .. } => json!({ "anyOf": [number("integer"), { "enum": ["none"] }, numeric_text] }),
        Domain::Chance | Domain::Payout { .. } | Domain::Number { .. } => {
            json!({ "anyOf": [number("number"), numeric_text] })
        }
        Domain::Open(_) | Domain::Coded(_) => json!({ "type": ["string", "number"] }),
        Domain::Flag => json!({ "enum": [true, false, "true", "false", "yes", "no", "TRUE", "FALSE", 1, 0] }),
        Domain::Words(words) => {
            let spellings = words.iter().flat_map(|(word, others)| [word].into_iter().chain(*others));
            let numbers = words.iter().filter_map(|(word, _)| word.parse::<u8>().ok());
            json!({ "enum": spellings.map(|word| json!(word)).chain(numbers.map(Json::from)).collect::<Vec<_>>() })
        }
        Domain::Weights => {
            json!({ "anyOf": [{ "type": "array", "items": { "type": ["number", "string"], "minimum": 0 } }, numeric_text] })
        }
    }
}

fn of_model(declaration: &Declaration) -> Json {
    let about = |parameter: &Parameter| format!("{} Values: {}.", parameter.about, parameter.domain.in_words());
    let axis = |parameter: &Parameter| {
        one_or_list(&json!({ "anyOf": [of_value(parameter), { "$ref": "#/definitions/RangeSection" }] }))
    };
    let grid: Map<_, _> = declaration
        .parameters
        .iter()
        .chain(declaration.keys)
        .map(|parameter| (parameter.name.to_owned(), described(&about(parameter), axis(parameter))))
        .collect();
    let case: Map<_, _> = declaration
        .parameters
        .iter()
        .map(|parameter| (parameter.name.to_owned(), json!({ "description": about(parameter) })))
        .collect();
    let results: Vec<_> = declaration.outputs.iter().map(|output| output.name).collect();
    json!({
        "if": { "properties": { "model": { "const": declaration.name } }, "required": ["model"] },
        "then": { "properties": {
            "grid": { "properties": grid, "additionalProperties": false },
            "cases": { "items": { "properties": case } },
            "columns": one_or_list(&json!({ "enum": results })),
        } },
    })
}
