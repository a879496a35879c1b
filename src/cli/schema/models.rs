//! What each model allows in `grid`, `cases` and `columns`.

use serde_json::{Map, Value as Json, json};

use super::lenience::AS_IT_IS;
use super::patterns::{self, HOLDS_A_DIGIT, PADDING};
use crate::declare::{Declaration, Domain, Origin, Parameter};
use crate::models::MODELS;
use crate::value::spelling::{FALSE_WORDS, INFINITE_WORDS, TRUE_WORDS};

/// No word is spelt as a greater number.
const GREATEST_NUMBER_AS_WORD: u8 = 21;

/// One value of each parameter and row key, and what each list of parameters asks of `cases`.
pub(super) fn definitions() -> Map<String, Json> {
    let mut definitions = Map::new();
    for declaration in MODELS.iter().map(|model| model.declaration()) {
        let parameters = declaration.parameters.iter().chain(declaration.keys);
        definitions.extend(parameters.map(|parameter| (definition_name(parameter), one_value(parameter))));
        definitions.insert(name_of_cases_rule(declaration), cases_rule(declaration));
    }
    definitions
}

/// Models with the same parameters share one rule.
fn name_of_cases_rule(declaration: &Declaration) -> String {
    let names = |own: &Declaration| own.parameters.iter().map(definition_name).collect::<Vec<_>>();
    let first = MODELS.iter().map(|model| model.declaration()).find(|own| names(own) == names(declaration));
    format!("cases-of-{}", first.unwrap_or(declaration).name)
}

/// Its name, and the first model that has it, since two models may mean different things by one name.
fn definition_name(parameter: &Parameter) -> String {
    let is_alike =
        |other: &Parameter| other.name == parameter.name && other.domain.in_words() == parameter.domain.in_words();
    let mut declarations = MODELS.iter().map(|model| model.declaration());
    let first = declarations.find(|own| own.parameters.iter().chain(own.keys).any(is_alike));
    format!("{}.{}", first.map_or("", |own| own.name), parameter.name)
}

fn one_value(parameter: &Parameter) -> Json {
    let text_like = |pattern: &str| json!({ "type": "string", "pattern": pattern });
    let mut forms = Vec::new();
    let spellings = spellings(parameter);
    if !spellings.is_empty() {
        forms.push(json!({ "enum": unquoted_and_plain_words(parameter) }));
        forms.push(text_like(&patterns::any_of(spellings.iter().copied())));
    }
    if let Some((least, most)) = parameter.domain.bounds() {
        let kind = if parameter.domain.is_whole() { "integer" } else { "number" };
        forms.extend([json!({ "type": kind, "minimum": least, "maximum": most }), text_like(HOLDS_A_DIGIT)]);
    }
    match parameter.domain {
        // TOML's own inf is a number above every other, and a unit may follow the word.
        Domain::WholeOrInfinite { .. } => {
            forms.extend([json!({ "type": "number", "minimum": f64::MAX }), text_like("[iI][nN][fF]|∞")]);
        }
        Domain::Words(_) if spellings.iter().any(|word| word.parse::<u8>().is_ok()) => {
            // Another way to write the number, such as 6.0 or 06.
            forms.push(text_like(&format!("^{PADDING}([+0]|[0-9]*[.,eE][-+0-9])")));
        }
        Domain::Open(_) | Domain::Coded(_) => forms.push(json!({ "type": ["string", "number", "boolean"] })),
        Domain::Weights => {
            let weight = json!({ "type": ["number", "string"], "minimum": 0, "pattern": HOLDS_A_DIGIT });
            forms.extend([json!({ "type": "array", "items": weight }), weight]);
        }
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
        Domain::WholeOrInfinite { .. } => INFINITE_WORDS.to_vec(),
        _ => Vec::new(),
    };
    for (word, others) in parameter.domain.words() {
        spellings.extend([word].into_iter().chain(*others));
    }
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
    words.extend(parameter.domain.words().iter().map(|(word, _)| json!(word)));
    words.extend(matches!(parameter.domain, Domain::WholeOrInfinite { .. }).then(|| json!("infinite")));
    words.extend(parameter.shorthand.codes.iter().map(|(_, codes)| json!(codes[0])));
    words
}

/// The conditions on a table of this model.
pub(super) fn rule(declaration: &Declaration) -> Json {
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
    let keys = by_name(declaration.parameters, |parameter| json!({ "description": about(parameter) }));
    let empty = json!({ "type": "string", "pattern": format!("^{PADDING}$"), AS_IT_IS: true });
    let values = by_name(declaration.parameters, |parameter| json!({ "anyOf": [value_of(parameter), empty] }));
    let known_keys = json!({ "properties": keys, "additionalProperties": false });
    json!({ "allOf": [
        each_case_unless(&["labels", "numbers", "rename"], known_keys),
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
