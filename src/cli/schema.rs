//! The JSON Schema for scenario files. It accepts all that `check` does, and catches what a schema can.
//!
//! The sections' types give a schema of the plain way to write each thing, and the models' declarations add what each
//! allows in `grid`, `cases` and `columns`. That is then widened to the other ways that the reader takes.

use serde_json::{Map, Value as Json, json};

use crate::declare::{Declaration, Domain, Numbers, Origin, Parameter};
use crate::input::toml::{AS_IT_IS, schema_of};
use crate::models::declarations;
use crate::report::formats::{EXTRA, SVG};
use crate::scenario::{FileSection, RangeSection};
use crate::value::spelling::{FALSE_WORDS, INFINITE_WORDS, TRUE_WORDS, plain_name};

/// As the names of files allow: of ASCII only letters, digits, `-` and `_`, with single dots between them.
const FILE_NAME: &str = r"^(?!\.)(\.?([-_0-9A-Za-z]|[^\u0000-\u007f]))+$";

pub(super) fn schema() -> Json {
    let mut schema = schema_of::<FileSection>();
    schema["title"] = "oddsmith scenario".into();
    schema["definitions"] = definitions().into();
    schema["definitions"]["range"] = schema_of::<RangeSection>();
    schema["definitions"]["range"].as_object_mut().map(|range| range.shift_remove("$schema"));
    schema["properties"]["formats"]["items"]["enum"] = format_names();
    add_what_types_do_not_say(&mut schema["properties"]["table"]["items"]);
    widen(&mut schema, "#");
    schema
}

fn add_what_types_do_not_say(table: &mut Json) {
    table["required"] = json!(["name"]);
    table["oneOf"] = json!([{ "required": ["model"] }, { "required": ["from"] }]);
    table["allOf"] = declarations().map(model_rule).collect();

    let keys = &mut table["properties"];
    keys["model"]["enum"] = declarations().map(|model| model.name).collect();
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

/// No word is spelt as a greater number.
const GREATEST_NUMBER_AS_WORD: u8 = 21;

/// One value of each parameter and row key, and what each list of parameters asks of `cases`.
fn definitions() -> Map<String, Json> {
    let mut definitions = Map::new();
    for declaration in declarations() {
        let parameters = declaration.parameters.iter().chain(declaration.keys);
        definitions.extend(parameters.map(|parameter| (definition_name(parameter), one_value(parameter))));
        definitions.insert(name_of_cases_rule(declaration), cases_rule(declaration));
    }
    definitions
}

/// Models with the same parameters and row keys share one rule.
fn name_of_cases_rule(declaration: &Declaration) -> String {
    let names = |own: &Declaration| own.parameters.iter().chain(own.keys).map(definition_name).collect::<Vec<_>>();
    let first = declarations().find(|own| names(own) == names(declaration));
    format!("cases-of-{}", first.unwrap_or(declaration).name)
}

/// Its name, and the first model that has it, since two models may mean different things by one name.
fn definition_name(parameter: &Parameter) -> String {
    let is_alike =
        |other: &Parameter| other.name == parameter.name && other.domain.in_words() == parameter.domain.in_words();
    let first = declarations().find(|own| own.parameters.iter().chain(own.keys).any(is_alike));
    format!("{}.{}", first.map_or("", |own| own.name), parameter.name)
}

fn one_value(parameter: &Parameter) -> Json {
    let text_like = |pattern: &str| json!({ "type": "string", "pattern": pattern });
    let mut forms = Vec::new();
    let spellings = spellings(parameter);
    if !spellings.is_empty() {
        forms.push(json!({ "enum": unquoted_and_plain_words(parameter) }));
        forms.push(text_like(&any_of(spellings.iter().copied())));
    }
    if let Some((least, most)) = parameter.domain.bounds() {
        let kind = if parameter.domain.is_whole() { "integer" } else { "number" };
        forms.extend([json!({ "type": kind, "minimum": least, "maximum": most }), text_like(HOLDS_A_DIGIT)]);
    }
    match parameter.domain {
        // TOML's own inf is a number above every other, and a unit may follow the word.
        Domain::Number(Numbers::WholeOrInfinite, ..) => {
            forms.extend([json!({ "type": "number", "minimum": f64::MAX }), text_like("[iI][nN][fF]|∞")]);
        }
        Domain::Words(_) if spellings.iter().any(|word| word.parse::<u8>().is_ok()) => {
            // Another way to write the number, such as 6.0 or 06.
            forms.push(text_like(&format!("^{PADDING}([+0]|[0-9]*[.,eE][-+0-9])")));
        }
        _ if matches!(parameter.name, "weights" | "bets") => {
            let weight = json!({ "type": ["number", "string"], "minimum": 0, "pattern": HOLDS_A_DIGIT });
            forms.extend([json!({ "type": "array", "items": weight }), weight]);
        }
        Domain::Open(_) | Domain::Coded(_) => forms.push(json!({ "type": ["string", "number", "boolean"] })),
        _ => {}
    }
    // Two spellings, as in `Hit (H17)`.
    forms.push(text_like(r"\(.*\)"));
    json!({ "anyOf": forms, AS_IT_IS: true })
}

/// Every word and code that it reads.
fn spellings(parameter: &Parameter) -> Vec<&'static str> {
    let mut spellings = match parameter.domain {
        Domain::Flag => [TRUE_WORDS, FALSE_WORDS].concat(),
        Domain::Number(Numbers::WholeOrInfinite, ..) => INFINITE_WORDS.to_vec(),
        _ => Vec::new(),
    };
    spellings.extend(parameter.domain.words().iter().flat_map(|word| word.spellings()));
    spellings.extend(parameter.shorthand.codes.iter().flat_map(|(_, codes)| *codes));
    spellings
}

/// What an editor offers, and the words that TOML lets go without quotes.
fn unquoted_and_plain_words(parameter: &Parameter) -> Vec<Json> {
    let numbers = (0..=GREATEST_NUMBER_AS_WORD).map(Json::from).filter(|_| parameter.domain.bounds().is_none());
    let unquoted = [json!(true), json!(false)].into_iter().chain(numbers);
    let is_open = matches!(parameter.domain, Domain::Open(_));
    let mut words: Vec<Json> =
        unquoted.filter(|word| !is_open && parameter.read(&word.to_string(), Origin::Typed).is_ok()).collect();
    words.extend(parameter.domain.words().iter().map(|word| json!(word.name)));
    words.extend(parameter.domain.has(Numbers::WholeOrInfinite).then(|| json!("infinite")));
    words.extend(parameter.shorthand.codes.iter().map(|(_, codes)| json!(codes[0])));
    words
}

/// The conditions on a table of this model.
fn model_rule(declaration: &Declaration) -> Json {
    let axis = |parameter: &Parameter| {
        let item = json!({ "anyOf": [value_of(parameter), { "$ref": "#/definitions/range" }] });
        json!({ "description": about(parameter), "type": "array", "items": item, "minItems": 1 })
    };
    let grid = by_name(declaration.parameters.iter().chain(declaration.keys), axis);
    let results: Vec<&str> =
        declaration.outputs.iter().chain([&crate::declare::ROW_CHANCE]).map(|output| output.name).collect();
    json!({
        "if": { "properties": { "model": { "const": declaration.name } }, "required": ["model"] },
        "then": {
            "properties": {
                "grid": { "properties": grid, "additionalProperties": false },
                "columns": { "type": "array", "items": { "enum": results } },
            },
            "allOf": [{ "$ref": format!("#/definitions/{}", name_of_cases_rule(declaration)) }],
        },
    })
}

/// A schema cannot compare a case's keys with `labels`, nor know which case is meant to be invalid.
fn cases_rule(declaration: &Declaration) -> Json {
    let columns = || declaration.parameters.iter().chain(declaration.keys);
    let keys = by_name(columns(), |parameter| json!({ "description": about(parameter) }));
    let empty = json!({ "type": "string", "pattern": format!("^{PADDING}$"), AS_IT_IS: true });
    let values = by_name(columns(), |parameter| json!({ "anyOf": [value_of(parameter), empty] }));
    let known_keys = json!({ "properties": keys, "additionalProperties": false });
    json!({ "allOf": [
        each_case_unless(&["labels", "numbers", "ignore", "rename"], known_keys),
        each_case_unless(&["invalid", "rename"], json!({ "properties": values })),
    ] })
}

fn value_of(parameter: &Parameter) -> Json {
    json!({ "$ref": format!("#/definitions/{}", definition_name(parameter)) })
}

fn about(parameter: &Parameter) -> String {
    format!("{} Values: {}.", parameter.about, parameter.domain.in_words())
}

fn by_name<'a>(parameters: impl IntoIterator<Item = &'a Parameter>, schema: impl Fn(&Parameter) -> Json) -> Json {
    parameters.into_iter().map(|parameter| (parameter.name, schema(parameter))).collect()
}

fn each_case_unless(keys: &[&str], case: Json) -> Json {
    let has_key: Vec<Json> = keys.iter().map(|key| json!({ "required": [key] })).collect();
    json!({ "if": { "anyOf": has_key }, "else": { "properties": { "cases": { "type": "array", "items": case } } } })
}

/// Widens a schema by the liberties that `input::toml` allows. `pointer` is where this part stands in the whole schema.
fn widen(schema: &mut Json, pointer: &str) {
    let Json::Object(schema) = schema else { return };
    if schema.shift_remove(AS_IT_IS).is_some() {
        return;
    }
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

fn take_keys_in_any_case(schema: &mut Map<String, Json>, pointer: &str) {
    if let Some(Json::Object(keys)) = schema.get("properties") {
        let alike = |key: &String| (other_than(key), json!({ "$ref": format!("{pointer}/properties/{key}") }));
        schema.insert("patternProperties".to_owned(), keys.keys().map(alike).collect());
    }
    if let Some(Json::Array(keys)) = schema.shift_remove("required") {
        for key in keys.iter().filter_map(Json::as_str) {
            let has_other_spelling = json!({ "not": { "propertyNames": { "not": { "pattern": other_than(key) } } } });
            require(schema, json!({ "if": has_other_spelling, "else": { "required": [key] } }));
        }
    }
}

fn take_words_in_any_case(schema: &mut Map<String, Json>) {
    let only_word = schema.shift_remove("const").map(|word| json!([word]));
    if let Some(Json::Array(words)) = schema.shift_remove("enum").or(only_word) {
        // A tab is a word of `separator`, and would vanish as padding.
        let pattern = any_of(words.iter().filter_map(Json::as_str).filter(|word| !word.trim().is_empty()));
        require(schema, json!({ "anyOf": [{ "enum": words }, { "type": "string", "pattern": pattern }] }));
    }
}

fn widen_type(schema: &mut Map<String, Json>, pointer: &str) {
    match schema.get("type").and_then(Json::as_str) {
        Some("string") => schema["type"] = json!(["string", "number", "boolean"]),
        Some("integer") => {
            schema["type"] = json!(["integer", "string"]);
            schema.insert("pattern".to_owned(), HOLDS_A_DIGIT.into());
        }
        Some("boolean") => {
            schema.shift_remove("type");
            let words = any_of(TRUE_WORDS.iter().chain(FALSE_WORDS).copied());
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

/// Text that holds a number. Only the program can judge one such as `2/3` or `55%`.
const HOLDS_A_DIGIT: &str = "[0-9]";

const PADDING: &str = r"[\s\uFEFF\u200B]*";

/// A pattern has no flag for letter case. This one takes any of the words, in any case, padded or not,
/// with spaces or hyphens for underscores.
fn any_of<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    format!("^{}", rest_of_text(words))
}

/// The other ways to type a key.
fn other_than(key: &str) -> String {
    format!("^(?!{key}$){}", rest_of_text([key]))
}

fn rest_of_text<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let words: Vec<String> = words.into_iter().map(|word| plain_name(word).chars().map(of_char).collect()).collect();
    format!("{PADDING}({}){PADDING}$", words.join("|"))
}

fn of_char(lower: char) -> String {
    let upper: String = lower.to_uppercase().collect();
    match lower {
        '_' => r"[-_\s]+".to_owned(),
        _ if r"\^$.|?*+()[]{}".contains(lower) => format!(r"\{lower}"),
        _ if upper.chars().eq([lower]) => upper,
        _ => format!("[{lower}{upper}]"),
    }
}
