//! Pivots, locales, the workbook, the pages and the Data Package.

use calamine::{Data, Reader, Xlsx};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::support::{Project, rows};

fn workbook(project: &Project) -> Xlsx<std::io::BufReader<std::fs::File>> {
    project.run("build").exits(0);
    calamine::open_workbook(project.path("output/r/r.xlsx")).unwrap()
}

#[test]
fn a_pivot_is_wide_in_the_models_order_and_empty_where_there_is_no_row() {
    let grid =
        "decimals = 2\ngrid = { decks = 1, removed_2 = [4, 0], upcard = [2, 3] }\npivot = { value = 'bust', across = ";
    assert_eq!(
        Project::table("dealer", &format!("{grid}'upcard' }}")).csv(),
        "decks,removed_2,upcard=2,upcard=3\n1,4,,0.37\n1,0,0.35,0.38\n"
    );
    assert_eq!(
        Project::table("dealer", &format!("{grid}'removed_2' }}")).csv(),
        "decks,upcard,removed_2=4,removed_2=0\n1,2,,0.35\n1,3,0.37,0.38\n"
    );
}

#[test]
fn a_pivot_across_cases_joins_those_that_are_otherwise_alike() {
    let keys = "pivot = { across = 'stones', value = 'wish' }\ngrid = { q = 0.5 }\ncases = [{ p = 0.5, stones = 2 }, { p = 1, stones = 1 }, { p = 0.5, stones = 1 }";
    assert_eq!(
        Project::table("coin", &format!("{keys}]")).csv(),
        "p,q,stones=2,stones=1\n0.5,0.5,leave,take\n1,0.5,,take\n"
    );
    Project::table("coin", &format!("{keys}, {{ p = 1, stones = 1 }}]"))
        .run("check")
        .exits(2)
        .says(&["two rows for one cell"]);
}

#[test]
fn a_locale_at_the_top_serves_every_table() {
    let table = "[[table]]\nname = 't'\nmodel = 'coin'\nlabels = ['note']\ncases = [{ note = 'a;b 1.5' }]\ncolumns = ['alice_wins']\ndecimals = 3\ngrid = { stones = 1, p = 0.5, q = 0.5 }\n";
    let german = format!("csv = {{ separator = ';', decimal = ',', bom = true }}\n{table}");
    assert_eq!(Project::new(&german).csv(), "\u{feff}note;stones;p;q;alice_wins\n\"a;b 1.5\";1;0,5;0,5;0,667\n");
    assert_eq!(
        Project::new(&format!("{german}csv = {{ separator = \"\\t\", bom = false }}")).csv(),
        "note\tstones\tp\tq\talice_wins\na;b 1.5\t1\t0,5\t0,5\t0,667\n"
    );
}

#[test]
fn users_text_stays_text_everywhere() {
    let labels = ["=1+1", "+A1", "-2+3", "@SUM(1)", "\tx", "\rx", "-2", "+1.5e3", "<script>alert(1)</script>", "007"];
    let cases: Vec<String> = labels.iter().map(|label| format!("{{ '=l' = {label:?} }}")).collect();
    let project = Project::new(&format!(
        "title = '<script>x</script>'\n[[table]]\nname = 't'\nmodel = 'dealer-overall'\ndescription = '=<b>'\nlabels = ['=l']\ncases = [{}]",
        cases.join(", ")
    ));
    let written: Vec<String> = rows(&project.csv()).iter().map(|row| row["'=l"].clone()).collect();
    assert_eq!(written, ["'=1+1", "'+A1", "'-2+3", "'@SUM(1)", "x", "x", "-2", "+1.5e3", labels[8], "007"]);

    let mut workbook = workbook(&project);
    let cells: Vec<Data> = workbook.worksheet_range("t").unwrap().rows().skip(1).map(|row| row[0].clone()).collect();
    assert_eq!(cells, labels.map(|label| Data::String(label.trim().to_owned())));
    assert!(["About", "t"].iter().all(|sheet| workbook.worksheet_formula(sheet).unwrap().is_empty()));
    for page in ["output/index.html", "output/r/index.html"].map(|page| project.read(page)) {
        assert!(
            page.contains("&lt;script&gt;x&lt;/script&gt;") && !page.contains("<script>x") && !page.contains("<b>")
        );
    }
}

#[test]
fn the_workbook_holds_the_csvs_numbers_as_numbers() {
    let project = Project::table(
        "coin",
        "columns = ['alice_wins', 'wish']\npercent = true\ndecimals = 2\ngrid = { stones = [3, 999999999999999999], p = 0.6, q = 0.7, informed = true }",
    );
    let sheet = workbook(&project).worksheet_range("t").unwrap();
    let text = |text: &str| Data::String(text.to_owned());
    assert_eq!(
        sheet.rows().nth(1).unwrap(),
        [Data::Float(3.0), Data::Float(0.6), Data::Float(0.7), Data::Bool(true), Data::Float(0.42), text("take")]
    );
    assert_eq!(sheet.get((2, 0)), Some(&text("999999999999999999")));
}

#[test]
fn sheet_names_fit_and_stay_distinct() {
    let long = "a-name-that-is-longer-than-a-sheet-allows";
    let tables = ["History", "about", &format!("{long}-1"), &format!("{long}-2")]
        .map(|name| format!("[[table]]\nname = '{name}'\nmodel = 'dealer-overall'\n"));
    assert_eq!(
        workbook(&Project::new(&tables.concat())).sheet_names(),
        ["About", "History~2", "about~2", &long[..31], &format!("{}~2", &long[..29])]
    );
}

#[test]
fn a_table_too_long_for_a_sheet_or_the_page_is_linked() {
    let table = |name: &str, rows: u32| {
        format!(
            "[[table]]\nname = '{name}'\nmodel = 'coin'\ngrid = {{ p = 0.5, q = 0.5, stones = {{ from = 1, to = {rows} }} }}\n"
        )
    };
    let project = Project::new(&format!("sheet_rows = 1000\n{}{}", table("fits", 1000), table("long", 1001)));
    let mut workbook = workbook(&project);
    assert_eq!(workbook.sheet_names(), ["About", "fits"]);
    assert_eq!(workbook.worksheet_range("fits").unwrap().height(), 1001);
    assert!(
        workbook
            .worksheet_range("About")
            .unwrap()
            .cells()
            .any(|(.., cell)| cell.to_string().contains("All of it is in long.csv"))
    );
    let page = project.read("output/r/index.html");
    assert!(page.contains("href=\"long.csv\"") && page.matches("too long for the page").count() == 1);
}

#[test]
fn the_data_package_types_keys_and_hashes_each_table() {
    let project =
        Project::table("dealer", "columns = ['bust']\ngrid = { decks = [1, 'inf'], removed_2 = 1, peek = true }");
    let csv = project.csv();
    let package: Value = serde_json::from_str(&project.read("output/r/datapackage.json")).unwrap();
    let resource = &package["resources"][0];
    let hash: String = Sha256::digest(&csv).iter().map(|byte| format!("{byte:02x}")).collect();
    assert_eq!(
        [&resource["rows"], &resource["bytes"], &resource["hash"]],
        [&json!(20), &json!(csv.len()), &json!(format!("sha256:{hash}"))]
    );
    let types: Vec<&Value> =
        resource["schema"]["fields"].as_array().unwrap().iter().map(|field| &field["type"]).collect();
    assert_eq!(types, ["string", "integer", "boolean", "string", "number"]);
    assert_eq!(resource["schema"]["primaryKey"], json!(["decks", "removed_2", "peek", "upcard"]));
    assert_eq!(package["oddsmith"]["version"], json!(env!("CARGO_PKG_VERSION")));
}
