use super::table_with;
use crate::support::Project;

#[test]
fn a_mistake_has_a_caret_under_it() {
    let project = Project::table("dealer", "filter = \"bust > 0.2 and soft_17 = 'hitt'\"");
    insta::assert_snapshot!(project.run("check").exits(2).err, @r#"
    error: unknown `soft_17` value `hitt`
     --> scenarios/r.toml:4:36
      |
    4 | filter = "bust > 0.2 and soft_17 = 'hitt'"
      |                                    ^^^^^^
      |
      = help: did you mean `hit`? (the choices are stand, hit)

    0 checked, 1 failed: r
    "#);
}

#[test]
fn types_are_checked_before_any_work() {
    let deep = format!("{}1{}", "(".repeat(101), ")".repeat(101));
    let long = format!("1{}", "+1".repeat(5000));
    for (formula, message) in [
        ("0.1 < bust < 0.3", "cannot be chained"),
        ("upcard = 2 or 10", "upcard = 2 or upcard = 10"),
        ("soft_17 + 1", "`soft_17` is text, but must be a number"),
        ("'3' * 2", "without quotes"),
        ("(bust > 0) + 1", "if(condition, 1, 0)"),
        ("bust = 'high'", "cannot be compared"),
        ("upcard = 12", "unknown `upcard` value"),
        ("decks = 2.5", "`decks` cannot be"),
        ("soft_17 = ''", "is_empty"),
        ("soft_17 = hit", "single quotes"),
        ("if(bust, 1, 2)", "must be true or false"),
        ("if(peek, 1, 'no')", "same type"),
        ("switch(upcard, 'knave', 1)", "unknown `upcard` value"),
        ("mean(bust)", "summary"),
        ("max(bust)", "max(a, b)"),
        ("sqr(bust)", "did you mean `sqrt`"),
        ("round()", "round(x, digits)"),
        ("bust * 5%", "0.05"),
        ("0,5", "decimals with a point"),
        ("Min bet", "[Min bet]"),
        ("(1 + 2", "never closed"),
        ("1 +", "a value is missing"),
        ("1e999", "too large"),
        ("", "is empty"),
        (&deep, "100 deep"),
        (&long, "10,000 characters"),
    ] {
        let project = Project::table("dealer", &format!("compute = {{ x = \"{formula}\" }}"));
        project.run("check").exits(2).says(&[message, "r.toml:4:"]);
    }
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
    for (formula, message) in [
        ("1 / (upcard - 7)", "not a finite number (at decks = 1, upcard = 7)"),
        ("0 / (upcard - 7) > 1", "not a finite number (at decks = 1, upcard = 7)"),
        ("1 / (1 / (upcard - 7))", "upcard = 7"),
        ("sqrt(5 - upcard)", "upcard = 6"),
        ("ln(blackjack)", "upcard = 2"),
        ("decks", "decks = infinite, upcard = 2"),
        ("switch(upcard, 2, 1)", "no key for `3` (at decks = 1, upcard = 3)"),
        ("round(bust, 0.5)", "whole number of digits"),
    ] {
        let rest = format!("grid.decks = [1, 'infinite']\ncompute.x = '{formula}'");
        let project = Project::table("dealer", &rest);
        project.run("build").exits(2).says(&[message, "r.toml:5:"]);
        assert!(!project.path("output/r").exists());
    }
}

#[test]
fn wrong_keys_of_shaping_are_refused() {
    for (keys, message) in [
        ("filter = 'bust'", "must be true or false"),
        ("compute.bust = '1'", "that of another column"),
        ("compute = { a = 'b', b = '1' }", "unknown column `b`"),
        ("summary = {}", "no columns"),
        ("summary.values.x = 'bust'", "put it in an aggregate"),
        ("summary.values.x = 'sum(mean(bust))'", "inside another"),
        ("summary.values.x = 'count(bust > 0.2)'", "count() for every row"),
        ("summary.values.x = 'sum(bust > 0.2)'", "must be a number"),
        ("summary.values.x = 'share(bust)'", "must be true or false"),
        ("summary.by = 'upcard'\nsort = 'bust'", "unknown column `bust`"),
        ("show = ['bust', 'bust']", "twice"),
        ("show = [{ column = 'peek', decimals = 2 }]", "not a column of numbers"),
        ("compute.x = '1'\nshow = [{ column = 'x', format = 'fraction' }]", "no exact fraction"),
        ("from = 't'", "cannot have `model`"),
        ("publish = false\nchart = { name = 'c', kind = 'bar', x = 'upcard', y = 'bust' }", "no chart"),
    ] {
        Project::table("dealer", keys).run("check").exits(2).says(&[message]);
    }
}

#[test]
fn one_bad_formula_is_one_error() {
    let keys = "compute = { a = 'bsut', b = 'a + 1' }\nsort = 'b'\n[[table]]\nname = 'u'\nfrom = 't'\nsort = 'a'";
    assert_eq!(Project::table("dealer", keys).run("check").exits(2).err.matches("error:").count(), 1);
}
