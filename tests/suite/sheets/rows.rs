//! Empty cells, headings, notes, columns that are passed over, and our own tables as cases.

use super::{built, built_quietly, built_with_warnings, games, named_games, over_cases, read_as_shown, refusals};
use crate::support::Project;

const ALDER: &str = "game,decks,bust\nAlder,2,0.296767\n";

#[test]
fn a_row_that_gives_no_parameter_is_left_out_with_a_warning() {
    for (cases, place) in [
        ("game,decks\nAlder,2\n,\nSource: our survey,\n", "c.csv:4:"),
        ("game,decks\nAlder,2\n\nSource: our survey,\nAsked in May,\n", "(lines 4 and 5)"),
        ("game,decks\nAlder,2\nSource: our survey\n", "c.csv:3:"),
        ("```csv\ngame,decks\nAlder,2\n```\n", "c.csv:4:"),
        ("game,decks\nDowntown,\nAlder,2\n", "c.csv:2: `Downtown`"),
    ] {
        assert_eq!(built_with_warnings(&named_games(cases), &[&[place, "left out"]]), ALDER);
    }
    let under_a_parameter = games("", "decks,soft_17\nThe Strip\n2,S17\n\nSource: our survey,\n");
    assert_eq!(
        built_with_warnings(&under_a_parameter, &[&["lines 2 and 5"]]),
        "decks,soft_17,bust\n2,stand,0.296767\n"
    );
    let labels_alone = games("labels = ['game']\ngrid = { decks = 8 }", "game\nA\n\nB\n");
    assert_eq!(built_quietly(&labels_alone), "game,decks,bust\nA,8,0.295879\nB,8,0.295879\n");
}

#[test]
fn under_empty_default_it_is_a_case_unless_it_stands_apart_below_the_table() {
    let project = games("labels = ['game']\nempty = 'default'", "game,decks\nA\n\nB\nAlder,2\nC,\n\nSource\n");
    assert_eq!(
        built_with_warnings(&project, &[&["c.csv:8: `Source`"]]),
        "game,decks,bust\nA,8,0.295879\nB,8,0.295879\nAlder,2,0.296767\nC,8,0.295879\n"
    );
}

#[test]
fn an_empty_cell_means_what_the_key_says() {
    let read = |keys: &str, cases: &str| {
        read_as_shown("game,decks,soft_17,peek", &format!("labels = ['game']\n{keys}"), cases)
    };
    let cases = "game,decks,soft_17,peek\nA,2,hit,no\n,6\n\nB,,stand,\n";
    assert_eq!(read("empty = 'default'", cases), "A,2,hit,false;,6,stand,true;B,8,stand,true");
    assert_eq!(read("empty = 'above'", cases), "A,2,hit,false;A,6,hit,false;B,6,stand,false");
    assert_eq!(
        read("empty = 'default'\nbaseline = { game = 'A' }", cases),
        "A,2,hit,false;,6,hit,false;B,2,stand,false"
    );
    assert_eq!(read("empty = 'no'", "game,decks,H17,ENHC\nA,1,x,\nB,1,,是\n"), "A,1,hit,true;B,1,stand,false");

    let checklist = "decks,DAS,RSA,surrender,charlie\ninf,✓,,late,\ninf,,✓,,5\n";
    let shown = "double_after_split,resplit_aces,surrender,charlie";
    assert_eq!(read_as_shown(shown, "empty = 'no'", checklist), "true,false,late,none;false,true,none,5");
    let shown = "double_cards,redoubles,rescue,free_double,free_split,dealer_22,ties_lose_to";
    let checklist = format!("decks,{shown}\ninf\n");
    assert_eq!(read_as_shown(shown, "empty = 'no'", &checklist), "2,0,false,none,none,busts,none");
    let checklist = "decks,DAN,Redouble,DDR,Push 22\ninf,x,,x,x\n";
    assert_eq!(
        read_as_shown("double_cards,redoubles,rescue,dealer_22", "empty = 'no'", checklist),
        "any,0,true,pushes"
    );
}

#[test]
fn a_pick_may_always_be_empty() {
    let picks = over_cases(
        "dice",
        "pick",
        "grid = { roll = 'd3', players = 1 }\nlabels = ['game']",
        "game,pick_1,repeats\nA,,no\nB,3,no\n",
    );
    assert!(built_quietly(&picks).ends_with("A,,false,d3,1,1,1\nB,3,false,d3,1,1,3\n"));
}

#[test]
fn a_variation_keeps_the_rules_of_its_baseline() {
    let read = |baseline: &str| {
        let cases = "[{ game = 'ENHC', peek = false }, { game = 'Base', decks = 2, soft_17 = 'hit' }, { game = 'One', decks = 1 }]";
        let keys =
            format!("labels = ['game']\ncases = {cases}\nshow = ['game', 'decks', 'soft_17', 'peek']\n{baseline}");
        Project::table("dealer-overall", &keys).csv().lines().skip(1).collect::<Vec<_>>().join(";")
    };
    assert_eq!(read(""), "ENHC,8,stand,false;Base,2,hit,true;One,1,stand,true");
    for baseline in ["baseline = { game = 'Base' }", "baseline = { decks = 2 }"] {
        assert_eq!(read(baseline), "ENHC,2,hit,false;Base,2,hit,true;One,1,hit,true");
    }
}

#[test]
fn what_is_unclear_is_refused_with_the_line_to_add() {
    let named = |keys: &str, cases: &str| games(&format!("labels = ['game']\n{keys}"), cases);
    let blackjack = |keys: &str, cases: &str| over_cases("blackjack", "house_edge", keys, cases);
    insta::assert_snapshot!(refusals([
        (
            "an empty cell, even where invalid points are skipped",
            named("invalid = 'skip'", "game,decks,peek\nA,6,\nB,2\n")
        ),
        ("nothing above", named("empty = 'above'", "game,decks,peek\nA,6,no\nDowntown\nB,2,\n")),
        ("no rule that may not be offered", blackjack("empty = 'no'", "decks,double_on,DAS\n6,,\n")),
        ("empty codes", blackjack("", "decks,rules\n6,\n")),
        ("no decks in a file", games("labels = ['Dks']", "Dks,soft_17\n1,S17\n")),
        ("no decks beside an index", games("", ",soft_17\n1,hit\n2,hit\n6,hit\n")),
        ("no decks for shoes", Project::table("dealer", "shoes = { removed = 1 }")),
        ("a parameter as a label", blackjack("labels = ['Rules']\nnumbers = ['H17']", "decks,Rules,H17\n6,RSA,1\n")),
        ("an unknown column", games("", "decks,Conditions\n6,H17\n")),
        ("a result's name that may be a parameter's", blackjack("", "decks,Blackjack\n6,6:5\n")),
        ("an error in a label", named("invalid = 'blank'", "game,decks\n#N/A,6\n")),
        ("two currencies", games("numbers = ['Min']", "Min,decks\n$25,6\n¥2000,6\n")),
        ("x beside ticks", blackjack("", "decks,DAS,RSA\n6,✓,x\n")),
        ("a mistyped last case", games("", "soft_17,decks\nhit,2\n\nhitt\n")),
        ("prose that may be a case", games("empty = 'default'", "soft_17,decks\nhits often\nhit,2\n")),
        ("a case above the header", named("", "Alder,2\ngame,decks\nBirch,6\n")),
        ("a second header", games("invalid = 'skip'", "decks,removed_5\n6,2\nremoved_5,decks\n2,6\n")),
        ("no row with a parameter", named("", "game,decks\nAlder,\n")),
        ("a baseline that gives no parameter", named("baseline = { game = 'Base' }", "game,decks\nBase,\nAlder,2\n")),
        (
            "dice without faces in one case",
            Project::table("dice-roll", "cases = [{ dice = 2, faces = 6 }, { dice = 2 }]")
        ),
        ("faces alone in a file", over_cases("dice-roll", "chance", "", "faces\n6\n8\n")),
        ("dice alone in a file", over_cases("dice", "pick", "invalid = 'skip'", "dice\n2\n")),
        (
            "faces or dice alone in some rows",
            over_cases("dice-roll", "chance", "empty = 'default'", "dice,faces\n2,6\n,6\n3,\n")
        ),
        ("a row that cannot occur", over_cases("dealer", "bust", "", "decks,removed_a,upcard\n1,4,A\n1,3,A\n")),
        ("a row key in two places", over_cases("dealer", "bust", "grid = { upcard = 2 }", "decks,upcard\n1,A\n")),
        (
            "two paths with one name",
            Project::table("blackjack", "cases = [{ strategy = '/a/c.csv' }, { strategy = '/b/c.csv' }]")
        ),
    ]));
}

#[test]
fn a_first_column_with_no_header_and_an_ignored_one_are_passed_over() {
    let expected = "decks,bust\n6,0.295977\n2,0.296767\n";
    for cases in [",decks\n0,6\n1,2\n", "\"\",\"decks\"\n\"7\",6\n\"2\",2\n", "Unnamed: 0,decks\n0,6\n1,2\n"] {
        assert_eq!(built_quietly(&games("", cases)), expected);
    }
    assert_eq!(built_with_warnings(&games("", ",decks\nAlder,6\nBirch,2\n"), &[&["`Alder` is passed over"]]), expected);
    assert_eq!(built_quietly(&games("ignore = ['notes']", "Notes,decks\n#REF!,6\n,2\n")), expected);
}

#[test]
fn a_label_is_text_in_one_form_and_sets_nothing() {
    let keys = "labels = ['game']\nsummary = { by = 'game', values = { n = 'count()' } }\ncases = 'c.csv'";
    let project = Project::table("dealer-overall", keys);
    project.write("scenarios/c.csv", "game,decks\nKöln (H17),1\n Ko\u{308}ln (H17)\u{a0},2\n");
    assert_eq!(built_quietly(&project), "game,n\nKöln (H17),2\n");

    let keys = "labels = ['Listed']\nrename = { Rules = 'Listed' }";
    assert_eq!(read_as_shown("Listed,soft_17", keys, "decks,Rules\ninf,H17\n"), "H17,stand");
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
fn a_row_key_among_the_columns_picks_that_cases_rows() {
    let expected = "decks,upcard,bust\n1,6,0.420823\n8,A,0.166904\n";
    for cases in ["upcard,decks\n6,1\nace,8\n", "decks,upcard,bust\n1,6,\n8,A,0.5\n"] {
        assert_eq!(over_cases("dealer", "bust", "", cases).csv(), expected);
    }
    let some = Project::table("dealer", "cases = [{ decks = 1, upcard = 6 }, { decks = 8 }]");
    assert_eq!(some.csv().lines().count(), 1 + 1 + 10);

    let wide = "decimals = 2\npivot = { across = 'upcard', value = 'bust' }";
    let cases = "cases = [{ decks = 1, upcard = 6 }, { decks = 8, upcard = 6 }, { decks = 1, upcard = 'A' }]";
    let table = Project::table("dealer", &format!("{cases}\n{wide}")).csv();
    assert_eq!(table, "decks,upcard=6,upcard=A\n1,0.42,0.17\n8,0.42,\n");
}

#[test]
fn numbers_may_be_sums_of_money() {
    let bets = |cases: &str| games("numbers = ['Min bet']\ngrid = { decks = 6 }", format!("Min bet;peek\n{cases}"));
    let table = built_quietly(&bets("$25;yes\n12,5;yes\n$1,000;yes\n;yes\n-$5;yes\n"));
    let column: Vec<&str> = table.lines().map(|line| line.split(',').next().unwrap()).collect();
    assert_eq!(column, ["Min bet", "25", "12.5", "1000", "", "-5"]);
    built_quietly(&bets("EUR 25;yes\n25 €;yes\n"));
    bets("1.000;yes\n").run("check").exits(2).says(&["`Min bet`", "two ways"]);
    bets("$5-10;yes\n").run("check").exits(2).says(&["c.csv:2:1", "not a number"]);
    games("numbers = ['bet']", "decks\n6\n").run("check").exits(2).says(&["no column `bet`", "`numbers`"]);
}
