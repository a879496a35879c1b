//! The Data Package. `.ci/package.py` also holds it to the standard's own profiles.

use serde_json::{Value as Json, json};

use crate::support::Project;

fn resource(project: &Project) -> Json {
    project.run("build").exits(0);
    serde_json::from_str::<Json>(&project.read("output/r/datapackage.json")).unwrap()["resources"][0].take()
}

/// The names in a coin table's primary key, with spaces between them.
fn key(keys: &str) -> String {
    let resource = resource(&Project::table("coin", keys));
    let names = resource["schema"]["primaryKey"].as_array().into_iter().flatten();
    names.map(|name| name.as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_dialect_is_whole_and_the_encoding_has_its_registered_name() {
    let resource = resource(&Project::table("dealer", "csv = { decimal = ',', bom = true }"));
    assert_eq!(resource["encoding"], "utf-8");
    let dialect = json!({ "delimiter": ";", "doubleQuote": true, "lineTerminator": "\n", "skipInitialSpace": false });
    assert_eq!(resource["dialect"], dialect);
}

#[test]
fn a_key_is_given_where_the_texts_tell_the_rows_apart() {
    let grid = "grid = { stones = [1, 2], p = ['2/3', 0.6], q = 0.5 }";
    assert_eq!(key(grid), "stones p q");
    assert_eq!(key(&format!("{grid}\nshow = ['p', {{ column = 'stones', heading = 'N' }}, 'wish']")), "p N");
    assert_eq!(key(&format!("{grid}\npivot = {{ across = 'p', value = 'wish' }}")), "stones q");
    assert_eq!(key(&format!("{grid}\nsummary = {{ by = 'p', values = {{ n = 'count()' }} }}")), "p");
    assert_eq!(key("grid = { stones = 1, q = '1/3', p = { from = 0.00005, to = 1, step = 0.00005 } }"), "stones q p");
}

#[test]
fn no_key_has_an_empty_cell_or_a_repeated_row() {
    let labelled = |first: &str, second: &str| {
        let grid = "grid = { stones = 1, p = 0.5, q = 0.5 }";
        key(&format!("labels = ['name']\ncases = [{{ name = \"{first}\" }}, {{ name = \"{second}\" }}]\n{grid}"))
    };
    assert_eq!(labelled("North", "South"), "name stones p q");
    for (first, second) in [("North", ""), ("North", "North"), ("=1", "'=1")] {
        assert_eq!(labelled(first, second), "", "{first} and {second}");
    }

    let with_p = |p: &str, rest: &str| key(&format!("grid = {{ stones = 1, q = 0.5, p = {p} }}\n{rest}"));
    assert_eq!(with_p("['2/3', 0.666666666667]", ""), "");
    assert_eq!(with_p("['2/3', { from = 0.00002, to = 0.5, step = 0.00002 }, 0.666666666667]", ""), "");
    assert_eq!(with_p("[0.51, 0.52]", "show = [{ column = 'p', decimals = 1 }]"), "");
    assert_eq!(with_p("[0.51, 0.52]", "show = ['stones', 'wish']"), "");

    let unset = Project::table("dice", "cases = [{ faces = 6 }, { faces = 6, pick_1 = 2 }]");
    assert_eq!(resource(&unset)["schema"]["primaryKey"], Json::Null);
}

#[test]
fn a_field_has_the_type_of_its_text() {
    let show = "show = [
        'stones',
        { column = 'alice_wins', heading = 'Alice', format = 'fraction' },
        { column = 'bob_wins', format = 'one_in' },
        { column = 'p', format = 'percent' },
    ]";
    let resource = resource(&Project::table("coin", &format!("grid = {{ stones = 3, p = 0.5, q = 0.5 }}\n{show}")));
    let fields = resource["schema"]["fields"].as_array().unwrap().iter();
    assert_eq!(
        fields.map(|field| json!([field["name"], field["type"], field["bareNumber"]])).collect::<Json>(),
        json!([
            ["stones", "integer", null],
            ["Alice", "string", null],
            ["bob_wins", "string", null],
            ["p", "number", false]
        ])
    );
}

#[test]
fn a_whole_number_with_an_exponent_is_no_integer_and_a_row_of_empty_cells_is_not_missing() {
    let fields = |stones: &str, rest: &str| {
        let table = format!("grid = {{ stones = {stones}, p = 0, q = 0, informed = false }}\n{rest}");
        let resource = resource(&Project::table("coin", &table));
        let fields = resource["schema"]["fields"].as_array().unwrap().iter();
        fields.map(|field| json!([field["type"], field["missingValues"]])).collect::<Json>()
    };
    let squared = "compute = { square = 'round(stones * stones)' }\nshow = ['square']";
    assert_eq!(fields("[1, 2]", squared), json!([["integer", null]]));
    assert_eq!(fields("[1, 470_000_000_000]", squared), json!([["number", null]]));
    let divided = "compute = { a = 'if(stones = 1, empty, 1 / stones)', b = '2 * a' }\nshow = ['a', 'b']";
    assert_eq!(fields("[2, 3]", divided), json!([["number", null], ["number", null]]));
    assert_eq!(fields("[1, 2]", divided), json!([["string", []], ["number", null]]));
}

#[test]
fn a_report_with_no_published_table_still_has_a_resource() {
    assert_eq!(resource(&Project::table("dealer", "publish = false"))["path"], "index.html");
}
