//! Notes, headings, empty cells, an index, and our own tables as cases.

use super::{built, built_quietly, built_with_warnings, games, named_games};
use crate::support::Project;

const ALDER: &str = "game,decks,bust\nAlder,2,0.296767\n";

#[test]
fn a_note_under_the_table_is_left_out_with_a_warning() {
    for (cases, place) in [
        ("game,decks\nAlder,2\n,\nSource: our survey,\n", "c.csv:4:"),
        ("game,decks\nAlder,2\n\nSource: our survey,\nAsked in May,\n", "(lines 4 and 5)"),
        ("game,decks\nAlder,2\nSource: our survey\n", "c.csv:3:"),
        ("```csv\ngame,decks\nAlder,2\n```\n", "c.csv:4:"),
    ] {
        assert_eq!(built_with_warnings(&named_games(cases), &[&[place, "left out as a note"]]), ALDER);
    }
    let under_a_parameter = games("", "decks,soft_17\n2,S17\n\nSource: our survey,\n");
    assert_eq!(built_with_warnings(&under_a_parameter, &[&["c.csv:4:"]]), "decks,soft_17,bust\n2,stand,0.296767\n");
}

#[test]
fn a_mistyped_last_case_is_no_note() {
    for last in ["hitt", "hits often,6", "6 dekcs"] {
        games("", format!("soft_17,decks\nhit,2\n\n{last}\n")).run("check").exits(2).says(&["c.csv:4:1"]);
    }
    games("", "decks,soft_17\n2,hit\n\nThe Strip\n6,hit\n").run("check").exits(2).says(&["c.csv:4:1"]);
}

#[test]
fn any_other_row_without_a_parameter_is_a_case_of_defaults_with_a_warning() {
    for (cases, place) in [
        ("game,decks\nDowntown,\nAlder,2\n", "c.csv:2:"),
        ("game,decks\nAlder,2\n\nDowntown\nBirch,6\n", "c.csv:4:"),
        ("game,decks\nAlder,2\nDowntown,\n", "c.csv:3:"),
        ("game,decks\n\nDowntown\n", "c.csv:3:"),
    ] {
        let table = built_with_warnings(&named_games(cases), &[&[place, "`Downtown`", "every default"]]);
        assert!(table.contains("\nDowntown,8,0.295879\n"), "{table}");
    }
    assert_eq!(built_quietly(&named_games("game\nA\n\nB\n")), "game,bust\nA,0.295879\nB,0.295879\n");
}

#[test]
fn a_row_that_the_scenario_names_is_a_case_without_a_warning() {
    for naming in [
        "baseline = { game = 'Base' }",
        "baseline = { decks = 8 }",
        "[[table.expect]]\nwhere = { game = 'Base' }\nvalues = { decks = 8 }",
    ] {
        let project = games(&format!("labels = ['game']\n{naming}"), "game,decks\nAlder,2\n\nBase\n");
        assert!(built_quietly(&project).contains("\nBase,8,0.295879"));
    }
    let has_its_baseline = games("labels = ['game']\nbaseline = { decks = 8 }", "game,decks\nAlder,8\n\nSource\n");
    assert_eq!(built_with_warnings(&has_its_baseline, &[&["note"]]).lines().count(), 2);
}

#[test]
fn empty_cells_warn_once_for_each_column_also_on_the_page_but_not_under_quiet() {
    let project = named_games("game,decks,soft_17\nA,6,hit\nB,,hit\nC,2\nD,,stand\n");
    let decks = ["c.csv:3:", "2 empty cells of `decks` take the default (8)", "lines 3 and 5", "merged"];
    built_with_warnings(&project, &[&decks, &["c.csv:4:", "1 empty cell of `soft_17` takes the default (stand)"]]);
    assert!(project.read("output/r/index.html").contains("2 empty cells of"));
    assert_eq!(project.run("build --force --quiet").exits(0).err, "");
}

#[test]
fn a_first_column_that_only_counts_rows_is_passed_over() {
    let expected = "decks,bust\n6,0.295977\n2,0.296767\n8,0.295879\n";
    for cases in [
        ",decks\n0,6\n1,2\n2,8\n",
        "\"\",\"decks\"\n\"1\",6\n\"2\",2\n\"3\",8\n",
        ",decks\n1,6\n0,2\n2,8\n",
        "Unnamed: 0,decks\n0,6\n1,2\n2,8\n",
    ] {
        assert_eq!(built_quietly(&games("", cases)), expected);
    }
    // These may well be decks.
    let ran = games("", ",soft_17\n1,hit\n2,hit\n6,hit\n").run("check").exits(2);
    ran.says(&["column 1 stands under no header (on lines 2, 3 and 4)"]);
}

#[test]
fn a_repeated_error_is_said_once_with_its_lines() {
    let cases: String = (0..30).map(|row| format!("g{row},{},maybe\n", if row == 7 { "0" } else { "6" })).collect();
    let ran = named_games(format!("game,decks,peek\n{cases}")).run("check").exits(2);
    assert_eq!(ran.err.matches("error: ").count(), 2, "{}", ran.err);
    ran.says(&["`peek` cannot be `maybe` (on lines 2, 3, 4,", "21 and 10 more)", "c.csv:9:4"]);
}

#[test]
fn an_invalid_point_is_shown_at_its_own_row_among_rows_that_are_no_cases() {
    let cases = "| decks | removed_5 |\n|---|--:|\n| 2 | 5 |\n| 1 | 5 |\n";
    games("", cases).run("check").exits(2).says(&["c.csv:4:1", "holds only 4"]);
}

#[test]
fn our_own_csv_and_workbook_are_cases_again() {
    let inline = "cases = [{ '=l' = '=1+1', decks = 1, peek = false }, { '=l' = \"'tis\", decks = 'inf' }, { '=l' = '007', decks = 1 }]";
    for (model, keys) in
        [("dealer-overall", "baseline = { '=l' = '=1+1' }\npercent = true"), ("dealer", "decimals = 4")]
    {
        let project = Project::table(model, &format!("labels = ['=l']\n{keys}\n{inline}"));
        let table = project.csv();
        for file in ["t.csv", "r.xlsx"] {
            let again = Project::table(model, &format!("labels = ['=l']\n{keys}\ncases = '{file}'"));
            again
                .write(&format!("scenarios/{file}"), std::fs::read(project.path(&format!("output/r/{file}"))).unwrap());
            let (again, warnings) = built(&again);
            assert_eq!(again, table);
            assert!(warnings[0].contains("passed over") && warnings[0].contains("`bust`"), "{warnings:?}");
        }
    }
}

#[test]
fn a_row_key_in_a_list_of_ones_own_is_refused() {
    let project = Project::table("dealer", "cases = 'c.csv'");
    project.write("scenarios/c.csv", "decks,upcard\n6,A\n").run("check").exits(2).says(&["`upcard` is a row key"]);
}

#[test]
fn numbers_may_be_sums_of_money() {
    let bets = |cases: &str| games("numbers = ['Min bet']\ngrid = { decks = 6 }", format!("Min bet;peek\n{cases}"));
    let table = built_quietly(&bets("$25;yes\n12,5;yes\n$1,000;yes\n;yes\n-$5;yes\n"));
    let column: Vec<&str> = table.lines().map(|line| line.split(',').next().unwrap()).collect();
    assert_eq!(column, ["Min bet", "25", "12.5", "1000", "", "-5"]);
    built_with_warnings(&bets("$25;yes\n25 €;yes\n"), &[&["c.csv:3:", "mixes currencies ($ and €)"]]);
    bets("1.000;yes\n").run("check").exits(2).says(&["`Min bet`", "two ways"]);
    bets("$5-10;yes\n").run("check").exits(2).says(&["c.csv:2:1", "not a number"]);
    games("numbers = ['bet']", "decks\n6\n").run("check").exits(2).says(&["no column `bet`", "`numbers`"]);
}
