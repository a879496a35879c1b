//! Every format states the same rules, and only those that apply.

use parquet::file::reader::{FileReader, SerializedFileReader};
use serde_json::Value as Json;

use super::{between, unzipped};
use crate::support::Project;

/// The rules of the table `t`, once every format is seen to state the same ones.
fn stated(model: &str, rest: &str) -> Vec<String> {
    let project = Project::table(model, &format!("formats = ['markdown', 'latex', 'html', 'parquet']\n{rest}"));
    project.run("build").exits(0);
    let package: Json = serde_json::from_str(&project.read("output/r/datapackage.json")).unwrap();
    let rules: Vec<String> = serde_json::from_value(package["resources"][0]["oddsmith"]["rules"].clone()).unwrap();

    let files = project.files("output/r");
    let parquet = SerializedFileReader::new(std::fs::File::open(project.path("output/r/t.parquet")).unwrap()).unwrap();
    let metadata = parquet.metadata().file_metadata().key_value_metadata().unwrap();
    let first =
        |text: &str, open, close| between(text, open, close).first().map_or(String::new(), |&own| own.to_owned());
    let text_of = |file: &str| project.read(&format!("output/r/{file}"));
    for (format, sentence) in [
        ("the page", first(&text_of("index.html"), "Rules: ", "</p>")),
        ("HTML", first(&text_of("t.html"), "Rules: ", "</p>")),
        ("Markdown", first(&text_of("t.md"), "Rules: ", "\n")),
        ("LaTeX", first(&text_of("t.tex"), "Rules: ", r"\par")),
        ("the workbook", first(&unzipped(&files["r.xlsx"]), "<t>Rules</t></si><si><t>", "</t>")),
        ("Parquet", metadata[0].value.clone().unwrap().replace("Rules: ", "")),
    ] {
        // Each format escapes its own marks.
        let plain = |text: &str| text.replace(|letter: char| !letter.is_alphanumeric(), "");
        assert_eq!(plain(&sentence), plain(&rules.concat()), "{model}, in {format}");
    }
    rules
}

/// Small settings for whichever of these parameters a model has.
fn small_grid(model: &str) -> String {
    let help = Project::empty().run(&format!("models {model}")).exits(0).out;
    let parameters = help.split_once("Parameters\n").unwrap().1.split("\n\n").next().unwrap();
    let has = |name: &str| parameters.lines().any(|line| line.starts_with(&format!("  {name} ")));
    let decks = if has("cards_left") || has("bet") { "1" } else { "'infinite'" };
    let settings = [
        ("stones", "3"),
        ("p", "0.6"),
        ("q", "'2/3'"),
        ("roll", "'2d6'"),
        ("decks", decks),
        ("split_hands", "1"),
        ("rounds", "2"),
        ("cards_left", "50"),
        ("bet", "'perfect_pairs'"),
    ];
    let given = settings.iter().filter(|(name, _)| has(name)).map(|(name, value)| format!("{name} = {value}"));
    format!("grid = {{ {} }}", given.collect::<Vec<_>>().join(", "))
}

#[test]
#[ignore = "slow"]
fn every_format_states_the_same_rules_for_every_model() {
    let list = Project::empty().run("models").exits(0).out;
    let models =
        list.lines().filter(|line| line.starts_with(char::is_lowercase)).filter_map(|line| line.split(' ').next());
    let models: Vec<&str> = models.collect();
    assert!(models.len() >= 13, "{list}");
    for model in models {
        let rules = stated(model, &small_grid(model)).join(", ");
        assert!(!rules.is_empty(), "{model}");
        // The roll is in dice notation, nothing is split, and no card is removed.
        for needless in ["100 faces", "1 die", "after a split", "split ace", "resplit", "removed"] {
            assert!(!rules.contains(needless), "{model}: {rules}");
        }
    }
}

#[test]
fn a_roll_in_dice_notation_has_no_faces_in_any_format() {
    assert_eq!(stated("dice-roll", "grid = { roll = '2d6' }"), ["rolling 2d6 (2 dice of 6 faces)"]);
    assert_eq!(stated("dice-roll", "grid = { roll = ['d4', '2d6'] }"), [""; 0]);
    assert_eq!(stated("dice-roll", "grid = { roll = ['random_die', 'sum'], faces = 6 }"), ["6 faces"]);
    let project = Project::table("dice-roll", "grid = { roll = '2d6' }");
    project.run("build").exits(0);
    assert!(!project.read("output/r/datapackage.json").contains("\"faces\""));
}

#[test]
fn a_rule_that_varies_unseen_is_not_stated_and_one_that_a_filter_fixes_is() {
    let table = "filter = 'decks = 2'\ngrid = { decks = [1, 2], peek = [true, false] }";
    let rules = ["2 decks", "dealer stands on soft 17"];
    assert_eq!(stated("dealer-overall", &format!("{table}\nshow = ['bust']")), rules);
    assert_eq!(
        stated("dealer", &format!("{table}\nshow = ['upcard']\npivot = {{ across = 'peek', value = 'bust' }}")),
        rules
    );
}

#[test]
fn a_chart_states_the_rules_of_its_table() {
    let chart =
        "grid = { decks = 2, removed_5 = 1 }\n[[table.chart]]\nname = 'c'\nkind = 'bar'\nx = 'upcard'\ny = 'bust'";
    let project = Project::table("dealer", &format!("formats = ['svg']\n{chart}"));
    project.run("build").exits(0);
    let picture = project.read("output/r/c.svg");
    let rules = stated("dealer", chart);
    assert_eq!(rules.len(), 4);
    assert!(rules.iter().all(|rule| picture.contains(rule)), "{rules:?} in {picture}");
}

#[test]
fn a_rule_is_found_in_all_the_rows_and_not_in_those_that_fit_the_page() {
    let rules =
        stated("coin", "filter = 'q = 0.5'\ngrid = { p = [0.5, 0.6], q = [0.5, 1], stones = { from = 1, to = 1001 } }");
    assert_eq!(rules, ["q = 0.5", "Alice flips first", "the last stone wins"]);
}

#[test]
fn a_summary_states_the_row_key_that_the_grid_pins() {
    let rest = "grid = { decks = 2, upcard = 6 }\nsummary = { values = { busts = 'sum(bust)' } }";
    assert!(stated("dealer-cards", rest).iter().any(|rule| rule.contains('6')));
}

#[test]
fn a_side_bet_states_soft_17_only_if_it_looks_at_the_dealers_draw() {
    for (bet, is_stated) in [("insurance", false), ("buster", true)] {
        let rules = stated("side-bet", &format!("grid = {{ decks = 6, bet = '{bet}' }}"));
        assert_eq!(rules.iter().any(|rule| rule.contains("soft 17")), is_stated, "{rules:?}");
    }
}
