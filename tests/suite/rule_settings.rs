//! Parameters that do more than hold a value: `rules` sets others, and `strategy` names a file.

use crate::sheets::refusals;
use crate::support::{Project, rows};

const QUICK: &str = "split_hands = 1";

fn edges(keys: &str) -> Vec<String> {
    let csv = Project::table("blackjack", &format!("columns = ['house_edge']\n{keys}")).csv();
    rows(&csv).iter().map(|row| row["house_edge"].clone()).collect()
}

#[test]
fn codes_give_the_figures_of_the_parameters_that_they_set() {
    let by_codes = edges("grid = { rules = ['1D H17 DAS LS 6:5 NRS', 'sd,nrs'] }\nempty = 'no'");
    let in_full = edges(
        "cases = [{ soft_17 = 'hit', surrender = 'late', blackjack_pays = 1.2 }, { double_after_split = false }]
        grid = { decks = 1, split_hands = 2 }",
    );
    assert_eq!(by_codes, in_full);
    assert_eq!(
        edges("grid = { rules = 'sd,nrs', double_after_split = true }"),
        edges("grid = { rules = 'SD NRS DAS' }")
    );
}

#[test]
fn what_codes_set_can_be_shown_and_can_size_the_shoes() {
    let shown = format!("show = ['rules', 'decks', 'soft_17']\ngrid = {{ rules = ['1D H17 DAS', '2D DAS'], {QUICK} }}");
    assert_eq!(Project::table("blackjack", &shown).csv(), "rules,decks,soft_17\n1D H17 DAS,1,hit\n2D DAS,2,stand\n");

    let shoes = |grid: &str| format!("shoes = {{ removed = 9, sample = 2 }}\ngrid = {{ {grid}, {QUICK} }}");
    assert_eq!(edges(&shoes("rules = 'SD DAS'")), edges(&shoes("decks = 1")));
    Project::table("blackjack", &shoes("rules = ['SD DAS', 'DD DAS']"))
        .run("check")
        .exits(2)
        .says(&["one whole number"]);
}

#[test]
fn a_column_of_numbers_that_some_codes_make_a_word_is_typed_as_text() {
    let keys = format!("show = ['double_cards']\ngrid = {{ rules = ['DAS', 'DAS DAN'], decks = 'inf', {QUICK} }}");
    let project = Project::table("blackjack", &keys);
    assert_eq!(project.csv(), "double_cards\n2\nany\n");
    let package: serde_json::Value = serde_json::from_str(&project.read("output/r/datapackage.json")).unwrap();
    assert_eq!(package["resources"][0]["schema"]["fields"][0]["type"], "string");
}

#[test]
fn a_parameter_that_codes_set_is_not_listed_as_a_default() {
    let project = Project::table("blackjack", "grid = { rules = ['1D H17 DAS', '2D H17 DAS'] }");
    let listed = project.run("check").exits(0).out;
    assert!(listed.contains("peek=true") && !listed.contains(" decks=") && !listed.contains("soft_17="), "{listed}");
}

#[test]
fn an_unknown_or_contradicting_code_makes_its_point_invalid() {
    let grid = format!("grid = {{ rules = ['1D DAS', '2D DAS', '1D XYZ'], decks = 1, {QUICK} }}");
    let refused = Project::table("blackjack", &grid);
    refused.run("check").exits(2).says(&["`2D` in `rules` contradicts `decks`, which is 1", "unknown rule code `XYZ`"]);
    assert_eq!(edges(&format!("invalid = 'skip'\n{grid}")).len(), 1);
}

fn survey(keys: &str, cases: &str) -> Project {
    let project = Project::table("blackjack", &format!("cases = 'c.csv'\n{keys}"));
    project.write("scenarios/c.csv", cases);
    project
}

#[test]
fn codes_that_are_silent_on_doubling_after_a_split_mean_what_empty_says() {
    let allowed = |keys: &str, cases: &str| {
        let csv = survey(&format!("show = ['double_after_split']\ngrid = {{ decks = 'inf' }}\n{keys}"), cases).csv();
        csv.lines().skip(1).collect::<Vec<_>>().join(" ")
    };
    for cases in ["rules\nNDAS\nH17\nDS\n", "rules,DAS\nNDAS,\nH17,\nS17,yes\n"] {
        assert_eq!(allowed("empty = 'no'", cases), "false false true");
        assert_eq!(allowed("empty = 'default'", cases), "false true true");
        assert_eq!(allowed("empty = 'default'\nbaseline = { rules = 'NDAS' }", cases), "false false true");
    }
    assert_eq!(allowed("", "rules,DAS\nNDAS,\nH17,yes\n"), "false true");
    assert_eq!(
        allowed("empty = 'above'", "rules,DAS,peek\nNDAS,,no\n,,yes\nH17,yes,\nS17,,\n"),
        "false false true true"
    );
}

#[test]
fn a_variation_may_depart_from_the_codes_of_its_baseline() {
    let keys = "labels = ['game']\nbaseline = { game = 'Base' }\nshow = ['rules', 'decks', 'soft_17', 'surrender']
        cases = [{ game = 'Base', rules = '1D H17 DAS NRS' }, { surrender = 'late' }, { soft_17 = 'stand' }]";
    assert_eq!(
        Project::table("blackjack", keys).csv(),
        "rules,decks,soft_17,surrender\n1D H17 DAS NRS,1,hit,none\n1D H17 DAS NRS,1,hit,late\n,1,stand,none\n"
    );
}

#[test]
fn codes_that_leave_the_game_open_or_contradict_it_are_refused() {
    let table = |keys: &str| Project::table("blackjack", keys);
    insta::assert_snapshot!(refusals([
        ("no DAS in the grid", table("invalid = 'skip'\ngrid = { rules = ['6D DAS', '6D H17'] }")),
        ("no DAS inline", table("cases = [{ rules = '6D', double_after_split = true }, { rules = '6D H17' }]")),
        ("no DAS, and nothing above", survey("empty = 'above'", "rules\n6D DAS\n6D H17\n")),
        ("only a code above", survey("empty = 'above'", "rules,surrender\n6D DAS LS,\n6D DAS,\n")),
        ("no decks in one row", survey("empty = 'no'", "rules\n6D DAS\nH17 DAS\n")),
        ("an unknown code", survey("", "decks,rules\n6,DAS lucky\n6,DAS lucky\n")),
        ("two codes", survey("", "decks,rules\n6,H17 S17 DAS\n")),
        ("a code and a column", survey("", "decks,rules\n6,8D DAS\n")),
        ("a code and the grid", survey("grid = { soft_17 = 'stand' }", "rules\n6D DAS H17\n")),
        (
            "codes that differ on what a case leaves out",
            table("cases = [{ surrender = 'late' }, { decks = 6 }]\ngrid = { rules = ['6D DAS', '6D DAS LS'] }")
        ),
    ]));
}

#[test]
fn codes_play_as_the_parameters_that_they_set() {
    let played = |grid: &str| {
        let keys = format!("simulate = {{ trials = 500 }}\ncolumns = ['house_edge']\ngrid = {{ {grid}, {QUICK} }}");
        rows(&Project::table("blackjack", &keys).csv())[0]["house_edge_simulated"].clone()
    };
    assert_eq!(played("rules = 'SD H17 DAS'"), played("decks = 1, soft_17 = 'hit'"));
}

/// A card that hits below `stands_on`, whatever the upcard.
fn card(stands_on: u32) -> String {
    let row = |hand: String, code: &str| format!("{hand}{}\n", format!(",{code}").repeat(10));
    let totals = |kind: &str| row(format!("{kind} {}", stands_on - 1), "H") + &row(format!("{kind} {stands_on}"), "S");
    format!("hand,2,3,4,5,6,7,8,9,10,A\n{}{}", totals("hard"), totals("soft"))
}

#[test]
fn a_card_file_is_an_input_of_its_report() {
    let grid = format!("grid = {{ strategy = ['mimic_dealer', 'cards/mine.csv'], decks = 1, {QUICK} }}");
    let project = Project::table("blackjack", &format!("columns = ['house_edge']\n{grid}"));
    project.run("build").exits(2).says(&["cards/mine.csv", "r.toml:"]);
    let edges = || rows(&project.read("output/r/t.csv")).into_iter().map(|row| row["house_edge"].parse().unwrap());

    project.write("scenarios/cards/mine.csv", card(17)).run("build").exits(0);
    let [mimic, own]: [f64; 2] = edges().collect::<Vec<_>>().try_into().unwrap();
    assert!((mimic - own).abs() < 1e-12);
    project.run("build").exits(0).says(&["unchanged"]);

    project.run("build --shard 1/1 --out parts").exits(0);
    project.write("scenarios/cards/mine.csv", card(19)).run("build").exits(0).says(&["r: built"]);
    assert!(edges().next_back().unwrap() > own + 0.01);
    project.run("merge --parts parts").exits(1).says(&["is foreign"]);
}
