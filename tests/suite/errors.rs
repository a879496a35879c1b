use crate::support::{Project, table_text};

#[test]
fn an_error_shows_the_file_the_place_the_line_the_cause_and_the_fix() {
    let ran = Project::table("dealer", "[table.grid]\ndecks = [1, 0]").run("check").exits(2);
    ran.says(&[
        "`decks` cannot be `0`",
        "r.toml:5:13",
        "5 | decks = [1, 0]",
        "a whole number from 1 to 1,000, or infinite",
    ]);
}

#[test]
fn all_of_a_files_errors_come_in_one_run() {
    let scenario = "titel = 'x'\n[[table]]\nname = 'a'\nmodel = 'deler'\n[[table]]\nname = 'b'\nmodel = 'dealer'\ncolumns = ['bsut']\ndecimals = 6,5\n[table.grid]\ndeks = 1\n\
        [[table]]\nname = 'c'\nmodel = 'dice'\ngrid = { faces = 2 }";
    let ran = Project::new(scenario).run("build").exits(2);
    let ran = ran.says(&[
        "r.toml:1:1",
        "mean `title`",
        "r.toml:4:9",
        "mean `dealer`",
        "r.toml:8:12",
        "mean `bust`",
        "r.toml:9:",
        "with a point",
        "r.toml:11:1",
        "mean `decks`",
        "3 players",
    ]);
    assert_eq!(ran.err.matches("error: ").count(), 6);
}

#[test]
fn errors_stop_at_a_hundred_and_long_lines_are_clipped() {
    let values: Vec<String> = (2000..9000).map(|decks| decks.to_string()).collect();
    let ran = Project::table("dealer", &format!("grid = {{ decks = [{}] }}", values.join(", ")))
        .run("check")
        .exits(2)
        .says(&["stopped after 100", "…"]);
    assert_eq!(ran.err.matches("error: ").count(), 100);
    assert!(ran.err.lines().all(|line| line.chars().count() < 160));
    assert!(ran.err.contains("r.toml:4:613\n"), "the column is that of the whole line");
}

#[test]
fn each_kind_of_mistake_names_its_cause() {
    let coin = "grid = { stones = 1, q = 0.5, p = ";
    for (model, rest, cause) in [
        ("coin", &*format!("{coin}{{ from = 0.5, to = 1 }} }}"), "step of 1 from 0.5 misses"),
        ("coin", &format!("{coin}{{ from = 0, to = 1, step = 0 }} }}"), "step of `0`"),
        ("coin", &format!("{coin}{{ from = 1, to = 0, step = 0.5 }} }}"), "backward"),
        ("coin", &format!("{coin}[0.5, '1/2'] }}"), "`0.5` twice"),
        ("coin", &format!("{coin}[0.3, {{ from = 0, to = 1, step = 0.1 }}] }}"), "`0.3` twice"),
        (
            "coin",
            &format!("{coin}[{{ from = 0.01, to = 0.99, step = 0.07 }}, {{ from = 0, to = 1, step = 0.05 }}] }}"),
            "`0.15` twice",
        ),
        ("coin", &format!("{coin}0.1234567890123456789012345678901 }}"), "over 30 decimals"),
        ("coin", &format!("{coin}nan }}"), "not a number"),
        ("coin", &format!("{coin}1e999 }}"), "digits"),
        ("coin", &format!("{coin}'1/0' }}"), "divides by zero"),
        ("coin", &format!("{coin}55 }}"), "add %"),
        ("coin", &format!("{coin}[] }}"), "list is empty"),
        ("coin", "grid = { stones = 1.000, p = 0.5, q = 0.5 }", "two ways"),
        ("coin", "shoes = { removed = 1 }", "no shoe"),
        ("dealer", "grid = { upcard = 12 }", "`12`"),
        ("dealer", "grid = { upcard = ['J', 'Q'] }", "`10` twice"),
        ("dealer", "grid = { decks = 1, Decks = 2 }", "given twice"),
        ("dealer", "[table.grid]\ndecimals = 3", "above [table.grid]"),
        ("dealer", "cases = [{ decks = 1 }]\ngrid = { decks = 2 }", "more than one of"),
        ("dealer", "cases = [{ note = 'x' }]", "name it in `labels`"),
        ("dealer", "cases = [{ upcard = 5 }]", "row key"),
        ("dealer", "cases = [{ bust = 'x' }]\nlabels = ['bust']", "name of another column"),
        ("dealer", "cases = [{ decks = 1 }]\nlabels = ['note']", "no column `note`"),
        ("dealer", "cases = 'gone.csv'", "gone.csv: there is no such file"),
        ("dealer", "columns = ['bust', 'bust']", "twice"),
        ("dealer", "baseline = { decks = 3 }\ngrid = { decks = [1, 2] }", "no row has"),
        (
            "dealer",
            "baseline = { decks = 1 }\ncases = [{ decks = 1 }, { decks = 1, peek = false }]",
            "more than one case",
        ),
        ("dealer", "shoes = { removed = 1 }\ngrid = { decks = [1, 2] }", "one whole number"),
        ("dealer", "shoes = { removed = 53 }\ngrid = { decks = 1 }", "53 cards"),
        ("dealer", "shoes = { removed = 1 }\ngrid = { removed_5 = 1 }", "more than one of"),
        ("dealer", "csv = { separator = ',', decimal = ',' }", "both"),
        ("dealer", "title = “Odds”", "straight quotes"),
        ("blackjack-hands", "grid = { card_1 = 2, card_2 = 10 }", "no possible row"),
        ("dice", "grid = { player = 4 }", "no possible row"),
    ] {
        Project::table(model, rest).run("check").exits(2).says(&[cause, "r.toml:"]);
    }
}

#[test]
fn interleaved_ranges_are_no_repeat() {
    Project::table("coin", "grid = { p = 0.5, q = 0.5, stones = [{ from = 1, to = 99, step = 2 }, { from = 2, to = 100, step = 2 }, 101] }").run("check").exits(0);
}

#[test]
fn names_cannot_leave_the_folder_or_collide() {
    for name in ["../t", "a/b", "a\\b", ".t", "", "a b", "c:t"] {
        Project::new(&format!("[[table]]\nname = '{name}'\nmodel = 'dealer'"))
            .run("build")
            .exits(2)
            .says(&["file's name"]);
    }
    Project::table("dealer", "[[table]]\nname = 'T'\nmodel = 'dice'").run("build").exits(2).says(&["letter case"]);
    let project = Project::table("dealer", "");
    project
        .write("more/R.toml", table_text("dice", ""))
        .run("build scenarios more")
        .exits(2)
        .says(&["same report folder"]);
    project
        .write("more/index.html.toml", table_text("dice", ""))
        .run("build more/index.html.toml")
        .exits(2)
        .says(&["report folder"]);
}

#[test]
fn a_scenario_may_be_saved_in_any_usual_way() {
    let clean = "[[table]]\nname = \"t\"\nmodel = \"dealer\"\nlabels = [\"Ort\"]\ncases = [{ Ort = \"Köln\", soft_17 = \"hit\" }]\n";
    let expected = Project::new(clean).csv();
    let utf_16 =
        |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{clean}").encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    let saved = [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")).into_bytes(),
        clean.replace('\n', "\r").into_bytes(),
        clean
            .replace("table", "Table")
            .replace("dealer", "Dealer")
            .replace("soft_17 = \"hit\"", "\"Soft 17\" = \"H17\"")
            .into_bytes(),
        encoding_rs::WINDOWS_1252.encode(clean).0.into_owned(),
        utf_16(u16::to_le_bytes),
        utf_16(u16::to_be_bytes),
    ];
    for bytes in saved {
        assert_eq!(Project::empty().write("scenarios/r.toml", bytes).csv(), expected);
    }
}
