//! Whole scenarios, which between them have every key, with keys and values dropped, moved and replaced.

use std::collections::BTreeSet;
use std::path::Path;

use toml::Value;

use super::{Answers, mutated, noise, options};
use crate::support::{Project, Random, files};

/// Values that are right somewhere, or that lie on a limit.
const VALUES: &str = r#"values = [
    0, 1, 2, -1, 11, 50, 0.5, 1e-300, 1e300, inf, nan, 9223372036854775807, true, false, 1979-05-27, "", " ", "A", "-p",
    "infinite", "none", "basic", "games.csv", "piles", "coin", "dice", "dice-roll", "dealer-cards", "coin-length", "2d6+1",
    "skip", "blank", "bar", "heatmap", "scatter", "log", "fraction", "percent", "problem", "wish", "stones", "upcard",
    "count()", "1 / 0", "empty", "'text'", "false", [], [[]], [1, 1], {}, [{}], { from = 1, to = 3 }, { p = 0.5 },
]"#;

fn sample(name: &str) -> Value {
    toml::from_slice(&samples()[name]).unwrap()
}

fn samples() -> std::collections::BTreeMap<String, Vec<u8>> {
    files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/suite/fuzz/samples"))
}

/// Every value under this one, with the keys that lead to it.
fn parts(value: &Value, keys: &[String], found: &mut Vec<(Vec<String>, Value)>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| parts(item, keys, found)),
        Value::Table(table) => {
            for (key, inner) in table {
                let keys = [keys, std::slice::from_ref(key)].concat();
                found.push((keys.clone(), inner.clone()));
                parts(inner, &keys, found);
            }
        }
        _ => {}
    }
}

fn parts_of_all_samples() -> Vec<(Vec<String>, Value)> {
    let mut found = Vec::new();
    samples().keys().for_each(|name| parts(&sample(name), &[], &mut found));
    found
}

/// The table that these keys lead to, by way of any item of each list.
fn table_at<'a>(value: &'a mut Value, keys: &[String], random: &mut Random) -> Option<&'a mut toml::Table> {
    match (value, keys) {
        (Value::Array(items), _) if !items.is_empty() => {
            let item = random.below(items.len());
            table_at(&mut items[item], keys, random)
        }
        (Value::Table(table), []) => Some(table),
        (Value::Table(table), [key, later @ ..]) => table_at(table.get_mut(key)?, later, random),
        _ => None,
    }
}

fn mutate(scenario: &mut Value, all_parts: &[(Vec<String>, Value)], values: &[Value], random: &mut Random) {
    let mut own_parts = Vec::new();
    parts(scenario, &[], &mut own_parts);
    // A part of another sample brings a key that this one may lack.
    let is_graft = own_parts.is_empty() || random.below(4) == 0;
    let (keys, value) = random.pick(if is_graft { all_parts } else { &own_parts });
    let (key, parents) = keys.split_last().unwrap();
    let Some(table) = table_at(scenario, parents, random) else { return };
    let new = match random.below(8) {
        _ if is_graft => value,
        0 | 1 => return drop(table.remove(key)),
        2 => Value::Array(vec![value, random.pick(values)]),
        3 => random.pick(&own_parts).1,
        4 => Value::String(format!("{}{}", value.as_str().unwrap_or_default(), noise(random, 2))),
        _ => random.pick(values),
    };
    table.insert(key.clone(), new);
}

fn no_mutant_panics(name: &str, times: usize) {
    let project = Project::empty();
    let mut workbook = rust_xlsxwriter::Workbook::new();
    workbook.add_worksheet().set_name("Games").unwrap().write_column(0, 0, ["decks", "1", "0"]).unwrap();
    project.write("games.xlsx", workbook.save_to_buffer().unwrap()).write("games.csv", "Steine;p;q\n3;0,5;1\n");
    project.write("font.ttf", dejavu::serif::regular());
    let build = |text: &[u8]| {
        project.write("r.toml", text);
        let build = || oddsmith::build(project.path("r.toml"), project.path("output"), &options());
        let result = std::panic::catch_unwind(build);
        if !result.as_ref().is_ok_and(|result| result.as_ref().err().is_none_or(Answers::is_fair)) {
            panic!("{result:?} came of:\n{}", String::from_utf8_lossy(text));
        }
        result.unwrap()
    };
    build(&samples()[name]).unwrap();

    let (all_parts, values) = (parts_of_all_samples(), toml::from_str::<Value>(VALUES).unwrap());
    let (mut random, mut answers, sound) = (Random::new(15), Answers::default(), sample(name));
    for _ in 0..times {
        let mut scenario = sound.clone();
        for _ in 0..=random.below(2) {
            mutate(&mut scenario, &all_parts, values["values"].as_array().unwrap(), &mut random);
        }
        let text = toml::to_string(&scenario).unwrap().into_bytes();
        // A syntax error leaves a table half read.
        let breaks_syntax = !text.is_empty() && random.below(5) == 0;
        answers.add(build(&if breaks_syntax { mutated(&mut random, &text) } else { text }));
    }
    assert!(answers.has_both_kinds(), "{:?}", answers.0);
}

/// `FUZZ_FACTOR=100` makes a longer search.
fn times(usual: usize) -> usize {
    usual * std::env::var("FUZZ_FACTOR").map_or(1, |factor| factor.parse().unwrap())
}

#[test]
fn the_samples_have_every_key() {
    fn keys(schema: &serde_json::Value, above: &[String], found: &mut BTreeSet<Vec<String>>) {
        for (key, inner) in schema["properties"].as_object().into_iter().flatten() {
            let path = [above, std::slice::from_ref(key)].concat();
            keys(inner, &path, found);
            found.insert(path);
        }
        let alternatives = schema["anyOf"].as_array().into_iter().flatten();
        alternatives.chain(schema.get("items")).for_each(|inner| keys(inner, above, found));
    }
    let mut missing = BTreeSet::new();
    keys(&serde_json::from_str(&Project::empty().run("schema").out).unwrap(), &[], &mut missing);
    assert!(missing.len() > 70, "{missing:?}");
    for (keys, _) in parts_of_all_samples() {
        missing.remove(&keys);
    }
    assert_eq!(missing, BTreeSet::new(), "add these keys to a sample");
}

#[test]
fn a_few_mutants() {
    no_mutant_panics("shaping.toml", times(100));
}

#[test]
#[ignore = "slow"]
fn points() {
    no_mutant_panics("points.toml", times(500));
    no_mutant_panics("files.toml", times(300));
    no_mutant_panics("blackjack.toml", times(150));
}

#[test]
#[ignore = "slow"]
fn shaping() {
    no_mutant_panics("shaping.toml", times(800));
}

#[test]
#[ignore = "slow"]
fn charts() {
    no_mutant_panics("line-chart.toml", times(300));
    no_mutant_panics("other-charts.toml", times(300));
}
