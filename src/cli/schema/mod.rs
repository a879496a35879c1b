//! The JSON Schema for scenario files. It accepts all that `check` does, and catches what a schema can.
//!
//! The sections' types and the models' declarations give a schema of the plain way to write each thing.
//! `lenience` then widens it to the ways that the reader also takes.

mod leaves;
mod lenience;
mod models;
mod patterns;

use schemars::generate::SchemaSettings;
use serde_json::{Value as Json, json};

use crate::models::MODELS;
use crate::report::formats::{EXTRA, SVG};
use crate::scenario::{FileSection, RangeSection};

/// As the names of files allow: no leading dot, and of ASCII only letters, digits, `-`, `_` and `.`.
const FILE_NAME: &str = r"^(?!\.)([-_.0-9A-Za-z]|[^\u0000-\u007f])+$";

pub(super) fn schema() -> Json {
    let generator = || SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true).into_generator();
    let mut schema = generator().into_root_schema_for::<FileSection>().to_value();
    schema["title"] = "oddsmith scenario".into();
    schema["definitions"] = models::definitions().into();
    schema["definitions"]["range"] = generator().subschema_for::<RangeSection>().to_value();
    schema["properties"]["formats"]["items"]["enum"] = format_names();
    add_what_types_do_not_say(&mut schema["properties"]["table"]["items"]);
    lenience::widen(&mut schema, "#");
    schema
}

fn add_what_types_do_not_say(table: &mut Json) {
    table["required"] = json!(["name"]);
    table["oneOf"] = json!([{ "required": ["model"] }, { "required": ["from"] }]);
    table["allOf"] = MODELS.iter().map(|model| models::rule(model.declaration())).collect();

    let keys = &mut table["properties"];
    keys["model"]["enum"] = MODELS.iter().map(|model| model.declaration().name).collect();
    keys["formats"]["items"]["enum"] = format_names();
    keys["name"]["pattern"] = FILE_NAME.into();
    let chart_keys = &mut keys["chart"]["items"]["properties"];
    chart_keys["name"]["pattern"] = FILE_NAME.into();
    chart_keys["size"]["minItems"] = 2.into();
    chart_keys["size"]["maxItems"] = 2.into();
}

fn format_names() -> Json {
    EXTRA.iter().map(|format| format.name).chain([SVG]).collect()
}
