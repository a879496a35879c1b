//! What a wrong scenario or call is told. The snapshots hold each message whole.

use insta::assert_snapshot;

use crate::support::{Project, Ran, table, table_text};

/// What `check` says of each scenario, under its text. They are checked in one run, each in a file of its own.
fn refusals(scenarios: impl IntoIterator<Item = String>) -> String {
    let (project, mut count) = (Project::empty(), 0);
    for scenario in scenarios {
        count += 1;
        project.write(&format!("{count:02}.toml"), scenario);
    }
    project.run("check .").exits(2).says(&[&format!("0 checked, {count} failed")]).err
}

fn refusals_of_tables(model: &str, rests: &[&str]) -> String {
    refusals(rests.iter().map(|rest| table_text(model, rest)))
}

#[test]
fn all_of_a_files_errors_come_in_one_run() {
    let scenario = "titel = 'x'\n\
        [[table]]\nname = 'a'\nmodel = 'deler'\n\
        [[table]]\nname = 'b'\nmodel = 'dealer'\ncolumns = ['bsut']\ndecimals = 6,5\npercent = 'maybe'\nlimt = 3\n\
        [table.grid]\ndeks = 1\n\
        [[table]]\nname = 'c'\nmodel = 'dice'\ngrid = { faces = 2 }\n\
        [[table]]\nname = 'd'\nfrom = 'b'";
    assert_snapshot!(Project::new(scenario).run("build").exits(2).err);
}

#[test]
fn errors_stop_at_a_hundred_and_long_lines_are_clipped() {
    let values: Vec<String> = (2000..9000).map(|decks| decks.to_string()).collect();
    let ran = Project::table("dealer", &format!("grid = {{ decks = [{}] }}", values.join(", "))).run("check").exits(2);
    assert_eq!(ran.err.matches("error: ").count(), 100);
    assert_snapshot!(ran.err[ran.err.rfind("error: ").unwrap()..]);
}

#[test]
fn wrong_toml() {
    let files = ["", "table = []", "table = 1", "[[table]]\nmodel = 'dealer'", "[[table]]\nname = 't'", "[[table]\n"];
    let tops = ["language = 'German'", "font = 'gone.ttf'", "sheet_rows = '1,000'", "formats = 'word'"];
    let rests = [
        "title = “Odds”",
        "title = ['a', 'b']",
        "Model = 'coin'",
        "cases = \"C:\\games.csv\"",
        "grid.decks = 1..8",
        "grid = 6",
        "grid = { decks = { from = 1, upto = 2 } }",
        "decimals = 16",
        "invalid = 'ignore'",
        "sort = []",
        "simulate = { seed = 1 }",
        "csv = { separator = ':' }",
        "csv = { separator = ',', decimal = ',' }",
        "show = ['upcard', { colum = 'bust' }]",
        "chart = { name = 'c', kind = 'pie', x = 'upcard', y = 'bust' }",
    ];
    let tops = tops.map(|top| format!("{top}\n{}", table_text("dealer", "")));
    let rests = rests.map(|rest| table_text("dealer", rest));
    assert_snapshot!(refusals(files.map(str::to_owned).into_iter().chain(tops).chain(rests)));
}

#[test]
fn wrong_numbers() {
    let values = [
        "{ from = 0.5, to = 1 }",
        "{ from = 0, to = 1, step = 0 }",
        "{ from = 1, to = 0, step = 0.5 }",
        "[0.5, '1/2']",
        "[0.3, { from = 0, to = 1, step = 0.1 }]",
        "[{ from = 0.01, to = 0.99, step = 0.07 }, { from = 0, to = 1, step = 0.05 }]",
        "0.1234567890123456789012345678901",
        "nan",
        "1e999",
        "'1/0'",
        "55",
        "[]",
    ];
    let grids = values.map(|p| format!("[table.grid]\nstones = 1\nq = 0.5\np = {p}"));
    let grids = grids.into_iter().chain(["grid = { stones = 1.000, p = 0.5, q = 0.5 }".to_owned()]);
    assert_snapshot!(refusals(grids.map(|grid| table_text("coin", &grid))));
}

#[test]
fn wrong_points() {
    let rests = [
        "[table.grid]\ndecks = [1, 0]",
        "grid = { upcard = 12 }",
        "grid = { upcard = ['J', 'Q'] }",
        "grid = { decks = 1, Decks = 2 }",
        "[table.grid]\ndecimals = 3",
        "cases = [{ decks = 1 }]\ngrid = { decks = 2 }",
        "cases = [{ note = 'x' }]",
        "cases = [{ bust = 'x' }]\nlabels = ['bust']",
        "cases = [{ decks = 1 }]\nlabels = ['note']",
        "cases = 'gone.csv'",
        "columns = ['bust', 'bust']",
        "baseline = { decks = 3 }\ngrid = { decks = [1, 2] }",
        "baseline = { decks = 1 }\ncases = [{ decks = 1 }, { decks = 1, peek = false }]",
        "shoes = { removed = 1 }\ngrid = { decks = [1, 2] }",
        "shoes = { removed = 53 }\ngrid = { decks = 1 }",
        "shoes = { removed = 1 }\ngrid = { decks = 1, removed_5 = 1 }",
    ];
    let others = [
        table_text("coin", "shoes = { removed = 1 }\ngrid = { stones = 1, p = 0.5, q = 0.5 }"),
        table_text("blackjack-hands", "grid = { card_1 = 2, card_2 = 10 }"),
        table_text("dice", "grid = { player = 4 }"),
    ];
    assert_snapshot!(refusals_of_tables("dealer", &rests) + "\n" + &refusals(others));
}

#[test]
fn names_cannot_leave_the_folder_or_collide() {
    let names = ["../t", "a/b", "a\\b", ".t", "", "a b", "c:t", "a..b"];
    let tables = names.map(|name| format!("[[table]]\nname = '{name}'\nmodel = 'dealer'"));
    let twice = table_text("dealer", "[[table]]\nname = 'T'\nmodel = 'dealer'");
    let project = Project::table("dealer", "");
    project.write("more/R.toml", table_text("dealer", "")).write("more/index.html.toml", table_text("dealer", ""));
    let of_reports = project.run("build scenarios more").exits(2).err;
    assert_snapshot!(refusals(tables.into_iter().chain([twice])) + "\n" + &of_reports);
}

#[test]
fn a_chain_of_from_is_at_most_a_hundred() {
    let chain = |links: usize| {
        let link = |number| format!("[[table]]\nname = 't{number}'\nfrom = 't{}'\npublish = false\n", number - 1);
        Project::new(
            &("[[table]]\nname = 't0'\nmodel = 'dealer'\n".to_owned() + &(1..=links).map(link).collect::<String>()),
        )
    };
    chain(100).run("build").exits(0);
    assert_snapshot!(chain(300).run("check").exits(2).err);
}

#[test]
fn wrong_calls() {
    let calls = [
        "deler",
        "poker",
        "dealer deks=6",
        "blackjack h17",
        "blackjack das=no",
        "dealer decks",
        "dealer 6",
        "dealer decks=1 decks=2",
        "dice-roll 2d6",
        "dice weights=1,2,1",
        "coin stones=1,000 p=0.5 q=0.5",
        "dealer --compute bust>=0.5",
        "dealer --show upcard,bsut",
    ];
    let said = calls.map(|call| Project::empty().run(&format!("table {call}")).exits(2).err);
    // The list of models grows, and another test holds it.
    assert_snapshot!(said.concat().lines().filter(|line| !line.contains("are coin")).collect::<Vec<_>>().join("\n"));
}

#[test]
fn a_control_character_never_reaches_the_terminal() {
    let text = "x\u{1b}[2J\u{9b}\u{7}\r\u{202e}y";
    let escaped = r"x\u001b[2J\u009b\u0007\r\u202ey";
    let project = Project::empty();
    let call = |arguments: &[&str]| Ran::of(project.command("").args(arguments), b"");
    let mut runs =
        vec![call(&[text]), call(&["table", text]), call(&["table", "dealer", text]), call(&["check", text])];
    runs.push(call(&["table", "dealer", "--format", text]));
    let rests = [
        format!("\"{escaped}\" = 1"),
        format!("# {text}"),
        format!("cases = \"{escaped}.csv\""),
        format!("compute = {{ \"{escaped}\" = 'bust' }}\nsort = 'other'"),
        format!("cases = [{{ game = \"{escaped}\", decks = 1 }}]\nlabels = 'game'\nexpect.values.bust = 1"),
    ];
    runs.extend(rests.map(|rest| project.scenario(&table_text("dealer", &rest)).run("build")));
    for ran in runs {
        assert!(ran.code > Some(0) && ran.err.contains('x'), "{ran:?}");
        assert!(!ran.err.contains(|c: char| (c.is_control() && c != '\n') || c == '\u{202e}'), "{ran:?}");
    }
}

#[test]
fn a_line_break_in_a_name_forges_no_line() {
    let rests = [r#"cases = "c\nforged""#, r#"compute = { "c\nforged" = 'bust' }"#];
    for rest in rests {
        let said = Project::table("dealer", &format!("{rest}\nsort = 'other'")).run("check").exits(2).err;
        assert!(said.contains("c forged") && !said.lines().any(|line| line.trim().starts_with("forged")), "{said}");
    }
}

#[test]
fn keys_words_and_lists_may_be_written_loosely() {
    let loose = "[Table]\nNAME = 't'\nModel = 'Dice Roll'\nColumns = 'Chance'\nDecimals = '2'\nPercent = 'yes'\n\
        Invalid = 'SKIP'\nGrid = { Roll = '2d6', outcome = { FROM = 2, To = 0x4 } }";
    assert_eq!(
        Project::new(loose).csv(),
        table("dice-roll roll=2d6 outcome=2..4 --columns chance --decimals 2 --percent")
    );
}

#[test]
fn interleaved_ranges_are_no_repeat() {
    Project::table("coin", "grid = { p = 0.5, q = 0.5, stones = [{ from = 1, to = 99, step = 2 }, { from = 2, to = 100, step = 2 }, 101] }").run("check").exits(0);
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
