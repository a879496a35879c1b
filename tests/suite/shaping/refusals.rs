//! Formulas and steps that are refused, with their whole messages.

use super::table_with;
use crate::support::Project;

/// What a command says of each of these tables of the dealer. None may be published.
fn refusals(command: &str, tables: impl IntoIterator<Item = String>) -> String {
    let refusal = |keys: String| {
        let project = Project::table("dealer", &keys);
        let said = project.run(command).exits(2).err;
        assert!(!project.path("output/r").exists());
        said.rsplit_once("\n\n").expect("a count follows the errors").0.to_owned()
    };
    tables.into_iter().map(refusal).collect::<Vec<_>>().join("\n\n")
}

#[test]
fn types_are_checked_before_any_work() {
    let deep = format!("{}1{}", "(".repeat(101), ")".repeat(101));
    let long = format!("1{}", "+1".repeat(5000));
    let formulas = [
        "0.1 < bust < 0.3",
        "upcard = 2 or 10",
        "soft_17 + 1",
        "'3' * 2",
        "(bust > 0) + 1",
        "bust = 'high'",
        "upcard = 12",
        "decks = 2.5",
        "soft_17 = ''",
        "soft_17 = hit",
        "if(bust, 1, 2)",
        "if(peek, 1, 'no')",
        "switch(upcard, 'knave', 1)",
        "mean(bust)",
        "max(bust)",
        "sqr(bust)",
        "round()",
        "0,5",
        "Min bet",
        "(1 + 2",
        "1 +",
        "1e999",
        "",
        &deep,
        &long,
        "bust > 0.2 and soft_17 = 'hitt'",
        "upcard % 2",
        "7%2",
        "mod(upcard)",
        "1e9999999999%",
    ];
    insta::assert_snapshot!(refusals("check", formulas.map(|formula| format!("compute.x = \"{formula}\""))));
}

#[test]
fn a_formula_at_its_limits_is_worked_out() {
    let deep = format!("--compute=deep={}1{}", "abs(".repeat(100), ")".repeat(100));
    let long = format!("--compute=long=10{}", "+1".repeat(4999));
    let ran = table_with("dealer upcard=2 --show deep,long", &[&deep, &long]).exits(0);
    assert_eq!(ran.out, "deep,long\n1,5009\n");
}

#[test]
fn a_row_without_a_finite_result_stops_the_report_and_is_named() {
    let formulas = [
        "1 / (upcard - 7)",
        "0 / (upcard - 7) > 1",
        "1 / (1 / (upcard - 7))",
        "sqrt(5 - upcard)",
        "ln(blackjack)",
        "decks",
        "switch(upcard, 2, 1)",
        "round(bust, 0.5)",
        "mod(1, upcard - 7)",
        "power(-upcard, 0.5)",
    ];
    let computed = formulas.map(|formula| format!("grid.decks = [1, 'infinite']\ncompute.x = '{formula}'"));
    let summed = ["mean(bust, 5 - upcard)", "sum(1e308)"].map(|formula| format!("summary.values.x = '{formula}'"));
    insta::assert_snapshot!(refusals("build", computed.into_iter().chain(summed)));
}

#[test]
fn wrong_keys_of_shaping_are_refused() {
    let tables = [
        "filter = 'bust'",
        "compute.bust = '1'",
        "compute = { a = 'b', b = '1' }",
        "summary = {}",
        "summary.values.x = 'bust'",
        "summary.values.x = 'sum(mean(bust))'",
        "summary.values.x = 'count(bust > 0.2)'",
        "summary.values.x = 'sum(bust > 0.2)'",
        "summary.values.x = 'share(bust)'",
        "summary.by = 'upcard'\nsort = 'bust'",
        "show = ['bust', 'bust']",
        "show = [{ column = 'peek', decimals = 2 }]",
        "compute.x = '1'\nshow = [{ column = 'x', format = 'fraction' }]",
        "from = 't'",
        "publish = false\nchart = { name = 'c', kind = 'bar', x = 'upcard', y = 'bust' }",
    ];
    insta::assert_snapshot!(refusals("check", tables.map(String::from)));
}

#[test]
fn a_mean_over_rows_that_are_not_equally_likely_needs_a_weight() {
    let tables = [
        "summary.values.x = 'mean(bust)'",
        "summary.values.x = '1 - share(bust > 0.3)'",
        "grid.decks = 1\nshoes.removed = 1\nsummary = { by = 'upcard', values.x = 'stdev(bust)' }",
        // Groups by a column that is made from the upcard are no more even than the upcards.
        "compute.weak = 'upcard < 7'\nsummary = { by = 'weak', values.top = 'max(bust)' }\n\
         [[table]]\nname = 'u'\nfrom = 't'\nsummary.values.x = 'mean(top)'",
    ];
    insta::assert_snapshot!(refusals("check", tables.map(String::from)));
}

#[test]
fn too_many_columns_or_aggregates_are_refused() {
    let columns =
        |name: &str, count: usize| (0..count).map(|index| format!("{name}{index} = '1'\n")).collect::<String>();
    let sums = vec!["count()"; 1001].join("+");
    let tables = [
        format!("[table.compute]\n{}", columns("a", 1001)),
        format!("[table.summary.values]\n{}", columns("a", 1001)),
        format!("[table.compute]\n{}[[table]]\nname = 'u'\nfrom = 't'\ncompute.b = '1'", columns("a", 1000)),
        format!("[table.summary.values]\na = '{sums}'\nb = '{sums}'"),
    ];
    insta::assert_snapshot!(refusals("check", tables));
}

#[test]
fn one_bad_formula_is_one_error() {
    let keys = "compute = { a = 'bsut', b = 'a + 1' }\nsort = 'b'\n[[table]]\nname = 'u'\nfrom = 't'\nsort = 'a'";
    assert_eq!(Project::table("dealer", keys).run("check").exits(2).err.matches("error:").count(), 1);
}
