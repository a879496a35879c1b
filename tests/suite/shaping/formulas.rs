use super::{column, table_with};
use crate::support::Project;

/// Checks what each formula gives in the rows of a table.
#[track_caller]
fn assert_gives(table: &str, cases: &[(&str, &str)]) {
    let flags: Vec<String> =
        cases.iter().enumerate().map(|(index, (formula, _))| format!("--compute=c{index}={formula}")).collect();
    let csv = table_with(table, &flags.iter().map(String::as_str).collect::<Vec<_>>()).exits(0).out;
    for (index, (formula, expected)) in cases.iter().enumerate() {
        assert_eq!(column(&csv, &format!("c{index}")), *expected, "{formula}");
    }
}

const ONE_ROW: &str = "coin stones=1 p=0.5 q=0.5";

#[test]
fn operators_bind_as_in_mathematics() {
    let cases = [
        ("-2^2", "-4"),
        ("2^3^2", "512"),
        ("2^-1", "0.5"),
        ("(-2)^2", "4"),
        ("1/6", "0.166666666667"),
        ("8 / 4 / 2", "1"),
        ("1 - 2 - 3", "-4"),
        ("1 + 2 * 3", "7"),
        ("2 - -1e-3", "2.001"),
        ("not 1 = 2 and false or TRUE", "true"),
        ("true or true and false", "true"),
        ("1 != 2 and 1 <> 2 and 1 == 1", "true"),
        ("'it''s'", "it's"),
        ("[Alice wins] + BOB_WINS", "1"),
    ];
    assert_gives(ONE_ROW, &cases);
}

#[test]
fn comparing_and_rounding_go_by_fifteen_digits() {
    let cases = [
        ("floor(0.29 * 100)", "29"),
        ("ceil(0.07 * 100)", "7"),
        ("trunc(-0.29 * 100)", "-29"),
        ("0.1 + 0.2 = 0.3", "true"),
        ("0.1 + 0.2 > 0.3", "false"),
        ("1 + 1e-14 > 1", "true"),
        ("round(2.5)", "3"),
        ("round(-2.5)", "-3"),
        ("round(1.005, 2)", "1.01"),
        ("round(-2.675, 2)", "-2.68"),
        ("round(1250, -2)", "1300"),
        ("round(1.26e-30, 31)", "1.3e-30"),
        ("round(0.1, 400)", "0.1"),
        ("round(-0.2)", "0"),
        ("0 * -1", "0"),
        ("round(1234567890123456)", "1234567890123456"),
        ("floor(-1234567890123456)", "-1234567890123456"),
        ("round(1234567890123456, 2) - 1234567890123450", "6"),
        ("round(1234567890123445, -1) - 1234567890123400", "50"),
        ("round(123456789012344.5)", "123456789012345"),
    ];
    assert_gives(ONE_ROW, &cases);
}

#[test]
fn percentages_remainders_and_powers_are_as_in_a_spreadsheet() {
    let cases = [
        ("0.5%", "0.005"),
        ("-1e2% * 3", "-3"),
        ("p = 50% and 0.07% = 0.0007", "true"),
        ("mod(7, 3)", "1"),
        ("mod(-7, 3)", "2"),
        ("mod(7, -3)", "-2"),
        ("mod(-6, 3)", "0"),
        ("mod(5.5, 2)", "1.5"),
        ("mod(0.3, 0.1)", "0"),
        ("mod(0.29 * 100, 2) = 1", "true"),
        ("mod(1234567890123457, 2)", "1"),
        ("power(2, 10)", "1024"),
        ("power(4, -0.5)", "0.5"),
    ];
    assert_gives(ONE_ROW, &cases);
}

#[test]
fn sums_keep_their_units() {
    let cases = [
        ("-bob_wins", "-33.3%"),
        ("alice_wins - bob_wins", "33.3%"),
        ("1 - alice_wins", "33.3%"),
        ("if(p > 0, abs(-bob_wins), 0)", "33.3%"),
        ("alice_wins + stones", "1.7"),
        ("alice_wins * bob_wins", "0.2"),
        ("3 * stones - 1", "2"),
        ("mod(stones + 4, 3)", "2"),
        ("stones / 1", "1.0"),
        ("stones * 1.5", "1.5"),
    ];
    for (formula, expected) in cases {
        let keys =
            format!("grid = {{ stones = 1, p = 0.5, q = 0.5 }}\npercent = true\ndecimals = 1\ncompute.x = '{formula}'");
        assert_eq!(column(&Project::table("coin", &keys).csv(), "x"), expected, "{formula}");
    }
}

#[test]
fn the_computed_cells_of_a_blank_point_are_empty() {
    let keys = "invalid = 'blank'\ngrid = { decks = 1, removed_5 = [0, 5, 4] }\nshow = ['removed_5', 'x', 'y']\n\
        compute = { x = '1 / (5 - removed_5)', y = \"if(bust > 1, 'never', 'fine')\" }";
    assert_eq!(Project::table("dealer-overall", keys).csv(), "removed_5,x,y\n0,0.2,fine\n5,,\n4,1,fine\n");
}

#[test]
fn a_bare_parameter_compares_exactly() {
    let cases = [
        ("stones = 999999999999999999", "true false"),
        ("stones < 1e18", "true false"),
        ("stones + 0 = 1e18", "true true"),
        ("p = '1/3'", "true true"),
        ("p = 0.333333333333333333", "false false"),
        ("p = 1 / 3", "true true"),
        ("p > q", "true true"),
        ("switch(stones, 1e18, 'long', 'short')", "short long"),
    ];
    assert_gives("coin stones=999999999999999999,1e18 p=1/3 q=0.333333333333333333", &cases);
}

#[test]
fn a_value_is_read_as_its_column_reads_it() {
    let cases = [
        ("upcard", "9 10 11"),
        ("upcard >= 10", "false true true"),
        ("upcard = 'ace'", "false false true"),
        ("upcard = 1", "false false true"),
        ("'K' = upcard", "false true false"),
        ("upcard < 'ace'", "true true false"),
        ("soft_17 = 'H17'", "true true true"),
        ("soft_17", "hit hit hit"),
        ("peek = 'yes' and peek", "true true true"),
        ("decks > 1e200", "true true true"),
        ("decks = 'inf' and decks = infinite", "true true true"),
        ("min(decks, 8) + removed_2", "8 8 8"),
        ("switch(upcard, 'A', 1, 'T', 2, upcard)", "9 2 1"),
    ];
    assert_gives("dealer decks=infinite soft_17=hit upcard=9,10,A", &cases);
    assert_gives("coin stones=1,2 p=0.6 q=0.7", &[("wish = 'take'", "true false")]);
}

#[test]
fn an_empty_operand_gives_an_empty_result_unless_another_settles_it() {
    // The first game never ends, so it has no expected flips.
    let cases = [
        ("expected_flips * 0", " 0"),
        ("1 ^ expected_flips", " 1"),
        ("max(expected_flips, 9)", "9 9"),
        ("min(empty, expected_flips)", " 1"),
        ("expected_flips > 0", " true"),
        ("not expected_flips > 0", " false"),
        ("expected_flips > 0 or true", "true true"),
        ("expected_flips > 0 or false", " true"),
        ("expected_flips > 0 and false", "false false"),
        ("expected_flips > 0 and true", " true"),
        ("true or expected_flips > 0", "true true"),
        ("if(expected_flips > 0, 1, 2)", "2 1"),
        ("is_empty(expected_flips)", "true false"),
        ("switch(expected_flips, 1, 'one', 'other')", " one"),
        ("if(p = 0, empty, 1 / p)", " 1"),
        ("p = 0 or 1 / p > 0", "true true"),
        ("switch(p, 0, 5, 1 / p)", "5 1"),
    ];
    assert_gives("coin stones=1 p=0,1 q=0", &cases);
    let kept = table_with("coin stones=1 p=0,1 q=0", &["--filter", "not expected_flips > 5"]).exits(0).out;
    assert_eq!(column(&kept, "p"), "1");
}

#[test]
fn computed_columns_come_last_and_take_the_table_s_decimals() {
    let project = Project::table(
        "coin",
        "grid = { stones = 1, p = 0.5, q = 0.5 }\ncolumns = ['bob_wins']\npercent = true\ndecimals = 1\n\
         [table.compute]\nodds = 'alice_wins / bob_wins'\nwhole = 'round(odds * 1e12)'\ntext = \"'=1+1'\"",
    );
    assert_eq!(project.csv(), "stones,p,q,bob_wins,odds,whole,text\n1,0.5,0.5,33.3%,2.0,2000000000000,'=1+1\n");
}

#[test]
fn a_filter_that_keeps_nothing_gives_an_empty_table() {
    let project = Project::table("dealer", "columns = ['bust']\nfilter = 'bust > 1'\nsort = 'bust'");
    assert_eq!(project.csv(), "upcard,bust\n");
    assert_eq!(table_with("dealer --columns bust", &["--filter", "-bust > 0"]).exits(0).out, "upcard,bust\n");
}
