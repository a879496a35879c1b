//! The trade's shorthand for single parameters.

use std::path::Path;

use super::{built_quietly, edges, games};
use crate::support::{Project, table};

/// The value as it prints, after it was read from a cases file.
fn read_as(parameter: &str, header: &str, keys: &str, spellings: &[&str]) -> Vec<String> {
    let rows: String = spellings.iter().map(|spelling| format!("{spelling};0\n")).collect();
    let cases = format!("{header};removed_2\n{rows}");
    let keys = &format!("{keys}\n{}", if parameter == "decks" { "" } else { "grid = { decks = 'inf' }" });
    let is_the_dealers = ["decks", "soft_17", "peek"].contains(&parameter);
    let table = built_quietly(&if is_the_dealers { games(keys, cases) } else { edges(keys, cases) });
    table.lines().skip(1).map(|line| line.split(',').next().unwrap().to_owned()).collect()
}

#[test]
fn shorthand_reads_as_the_plain_value() {
    for (parameter, spellings, values) in [
        ("decks", &["6D", "6 decks", "1-deck", "SD", "dd", "2 (DD)"][..], &["6", "6", "1", "1", "2", "2"][..]),
        ("blackjack_pays", &["1.5:1", "3-2", "even", "6-5", "1,2:1"], &["1.5", "1.5", "1", "1.2", "1.2"]),
        ("soft_17", &["Hit (H17)", "S17 (stands)", "hits soft 17"], &["hit", "stand", "hit"]),
        ("peek", &["ENHC", "US (peek)", "European (no peek)"], &["false", "true", "false"]),
        ("double_on", &["DOA", "any two cards"], &["any", "any"]),
        ("double_after_split", &["DAS", "NDAS", "是", "否", "x"], &["true", "false", "true", "false", "true"]),
        ("resplit_aces", &["RSA", "NRSA"], &["true", "false"]),
    ] {
        assert_eq!(read_as(parameter, parameter, "", spellings), values);
    }
    let ace = table("dealer upcard=A");
    assert_eq!([table("dealer upcard=11"), table("dealer upcard=1")], [ace.clone(), ace]);
}

#[test]
fn shorthand_that_could_mean_two_things_is_refused() {
    for (parameter, text) in [
        ("soft_17", "yes"),
        ("surrender", "yes"),
        ("soft_17", "Hit (S17)"),
        ("resplit_aces", "DAS"),
        ("decks", "6 Dec"),
    ] {
        edges("labels = ['game']", format!("game,{parameter}\nAlder,{text}\n"))
            .run("check")
            .exits(2)
            .says(&["c.csv:2:7", parameter]);
    }
}

#[test]
fn yes_and_no_mean_what_the_header_says() {
    for (header, parameter, values) in [
        ("H17", "soft_17", ["hit", "stand"]),
        ("S17?", "soft_17", ["stand", "hit"]),
        ("Late surrender", "surrender", ["late", "none"]),
        ("Early Surrender", "surrender", ["early", "none"]),
        ("ENHC", "peek", ["false", "true"]),
        ("No DAS", "double_after_split", ["false", "true"]),
    ] {
        assert_eq!(
            read_as(parameter, header, &format!("rename = {{ '{header}' = '{parameter}' }}"), &["Yes", "FALSCH"]),
            values
        );
        assert_eq!(read_as(parameter, header, "", &["Yes", "FALSCH"]), values);
    }
}

#[test]
fn a_first_case_is_not_taken_for_a_header_of_rules() {
    edges("", "H17,DAS\nS17,NDAS\n").run("check").exits(2).says(&["c.csv:1:1", "unknown parameter or label `H17`"]);
}

#[test]
fn the_list_of_spellings_is_that_of_the_declarations() {
    let page = std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/spellings.md")).unwrap();
    let generated = Project::empty().run("models --spellings").exits(0).out;
    assert_eq!(page, generated, "run `oddsmith models --spellings > docs/spellings.md`");
}
