//! Cases files as people and spreadsheets save them.

use rust_xlsxwriter::{ExcelDateTime, Format, Workbook, Worksheet};

use crate::sheets::refusals;
use crate::support::Project;

const CLEAN: &str =
    "place,stones,p,q,last_stone,informed\nKöln,3,0.55,0.7,wins,false\n\"a, \"\"b\"\"\",1200,0.25,1,loses,true\n";

fn project(model: &str, keys: &str, cases: impl AsRef<[u8]>) -> Project {
    let project = Project::table(model, &format!("cases = 'c.csv'\n{keys}"));
    project.write("scenarios/c.csv", cases);
    project
}

fn coin(cases: impl AsRef<[u8]>) -> Project {
    project("coin", "labels = ['place']\ncolumns = ['alice_wins']\ndecimals = 6", cases)
}

fn workbook(fill: impl FnOnce(&mut Worksheet) -> Result<(), rust_xlsxwriter::XlsxError>) -> Vec<u8> {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().write(0, 0, "Notes come first").unwrap();
    fill(workbook.add_worksheet()).unwrap();
    workbook.save_to_buffer().unwrap()
}

#[test]
fn every_ordinary_form_gives_the_same_table() {
    let expected = coin(CLEAN).csv();
    assert!(expected.starts_with("place,stones,p,q,last_stone,informed,alice_wins\nKöln,3,0.55,0.7,wins,false,0.372288\n\"a, \"\"b\"\"\",1200,"), "{expected}");
    let german = "Tische;;;;;;;\n;;;;;;;\nPLACE;Stones;P;Q;Last Stone;informed;;\nKöln;3,0;55 %;0,7;Wins;FALSCH;;\n;;;;;;;\n\"a, \"\"b\"\"\";1 200;1/4;1,000;loses;WAHR;;\n;;;;;;;\n";
    let utf_16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let forms = [
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")).into_bytes(),
        CLEAN.replace('\n', "\r").trim_end().into(),
        format!("sep=,\r\nMy cases\r\n\r\n{CLEAN}\n\n").into_bytes(),
        CLEAN.replace("1200", "\"1,200.0\"").replace("true", "1").into_bytes(),
        "place | stones | p | q | last_stone | informed\n Köln | 3 | .55 | 7e-1 | wins | no\n \"a, \"\"b\"\"\" | 1200 | 25% | 1 | loses | yes\n".into(),
        encoding_rs::WINDOWS_1252.encode(german).0.into_owned(),
        utf_16(&format!("\u{feff}{}", german.replace(';', "\t"))),
        workbook(|sheet| {
            sheet.write(0, 1, "My cases")?.write_row(2, 1, ["Place", "stones", "p", "q", "last stone", "informed"])?;
            sheet.write(3, 1, "Köln")?.write_row(3, 2, [3.0, 0.55, 0.1 * 7.0])?.write(3, 5, "wins")?.write(3, 6, false)?;
            sheet.write(5, 1, "a, \"b\"")?.write_row(5, 2, [1200.0, 0.25, 1.0])?.write(5, 5, "loses")?.write(5, 6, true).map(drop)
        }),
    ];
    for form in forms {
        assert_eq!(coin(&form).csv(), expected, "{}", String::from_utf8_lossy(&form));
    }
}

#[test]
fn headers_can_be_renamed_and_labels_keep_their_text() {
    let keys = "labels = ['ID']\nrename = { Kartendecks = 'decks' }\ncolumns = ['bust']\ndecimals = 6\ngrid = { upcard = 'A' }";
    assert_eq!(
        project("dealer", keys, "ID;Kartendecks;Peek\n007;6;FAUX\n").csv(),
        "\"ID\",decks,peek,upcard,bust\n007,6,false,A,0.115473\n"
    );
}

#[test]
fn one_column_keeps_its_header_and_its_decimal_commas() {
    assert_eq!(
        project("coin", "columns = ['wish']\ngrid = { stones = 1, q = 1 }", "\u{feff}p\n0,5\n").csv(),
        "p,stones,q,wish\n0.5,1,1,take\n"
    );
}

#[test]
fn a_long_whole_number_keeps_every_digit() {
    assert_eq!(
        project("coin", "columns = ['wish']", "stones,p,q\n999999999999999999,0.6,0.7\n").csv(),
        "stones,p,q,wish\n999999999999999999,0.6,0.7,take\n"
    );
}

#[test]
fn what_could_be_misread_is_refused_with_its_place() {
    let files = [
        ("thousands or decimals", "coin", "stones;p;q\n1.000;0,6;0,7\n"),
        ("the same, after bare returns", "coin", "stones,p,q\r\r\"1,500\",0.6,0.7\r"),
        ("a rounded number", "coin", "stones,p,q\n1.23457E+17,0.6,0.7\n"),
        ("decimal commas with no quotes", "coin", "stones,p,q\r\n5,0,6,0,7\r\n"),
        ("no value and no default", "coin", "stones,p,q\n5,,0.7\n"),
        ("an open quote", "coin", "stones,p,q\n5,0.5,\"0.7\n6,0.5,0.5\n"),
        ("a column twice", "coin", "stones,p,P,q\n5,0.5,0.5,0.7\n"),
        ("no cases", "coin", "stones,p,q\n"),
        ("nothing", "coin", ""),
        ("mistyped names", "dealer", "Title\ndeks,peak\n1,true\n"),
        ("an invalid point", "dealer", "decks,removed_5\n2,5\n\n1,5\n"),
        ("a date's number", "blackjack", "decks;blackjack_pays\n6;45778\n"),
    ];
    insta::assert_snapshot!(refusals(files.map(|(name, model, cases)| (name, project(model, "", cases)))));
    for mangled in
        ["01.05.2025", "1-May", "01. Mai", "2025-05-01", "3:02", "03:02:00", "3:02 AM", "5/1/25", "01.05", "1.5."]
    {
        project("blackjack", "", format!("decks;blackjack_pays\n6;{mangled}\n"))
            .run("check")
            .exits(2)
            .says(&["c.csv:2:3", "a date or a time"]);
    }
}

#[test]
fn workbook_cells_that_lost_what_was_typed_are_refused() {
    let cases = workbook(|sheet| {
        sheet.write_row(0, 0, ["stones", "p", "q"])?.write_row(1, 0, [1e18, 0.5, 0.5])?.write_row(2, 0, [1.0, 0.5])?;
        sheet
            .write_with_format(2, 2, &ExcelDateTime::from_ymd(2025, 2, 3)?, &Format::new().set_num_format("d-mmm"))
            .map(drop)
    });
    project("coin", "", &cases).run("check").exits(2).says(&[
        "[Sheet2]:2:1",
        "only 15 digits",
        "[Sheet2]:3:",
        "`2025-02-03` is a date",
    ]);
    project("coin", "", &cases[..cases.len() / 2]).run("check").exits(2).says(&["not a sound xlsx"]);
}

#[test]
fn a_bad_case_can_be_skipped_or_kept_with_its_text() {
    let built = |invalid: &str| {
        project("coin", &format!("invalid = '{invalid}'\ncolumns = ['wish']"), "stones,p,q\n=many,0.5,0.5\n2,0.5,0.5\n")
            .csv()
    };
    assert_eq!(built("skip"), "stones,p,q,wish\n2,0.5,0.5,leave\n");
    assert_eq!(
        built("blank"),
        "stones,p,q,wish,problem\n'=many,0.5,0.5,,`stones`: `=many` is not a number\n2,0.5,0.5,leave,\n"
    );
}

#[test]
fn many_cases_come_back_in_order_when_their_work_is_reordered() {
    let cases: String = (0..9000).map(|case| format!("{case},{}\n", 1 + case % 3)).collect();
    let keys = "labels = ['id']\ncolumns = ['pick']\ngrid = { players = 1, faces = [3, 4] }";
    let csv = project("dice", keys, format!("id,pick_1\n{cases}")).csv();
    let expected = (0..9000).flat_map(|case| [3, 4].map(|faces| format!("{case},{0},1,{faces},1,{0}", 1 + case % 3)));
    assert!(csv.lines().skip(1).eq(expected));
}

#[test]
fn a_row_of_totals_is_no_case() {
    let games = |last: &str| project("dealer-overall", "labels = ['game']", format!("game,decks\na,6\nb,2\n{last}\n"));
    games("Total,8").run("check").exits(2).says(&["c.csv:4", "totals the rows above"]);
    for case in ["Total,4", "c,8"] {
        assert_eq!(games(case).csv().lines().count(), 4);
    }
}
