//! The workbook, as a spreadsheet finds it.

use std::io::Read;

use calamine::{Data, Reader, Xlsx};

use crate::support::{Project, table_text};

fn sheets(project: &Project) -> Vec<(String, Vec<Vec<Data>>)> {
    let mut workbook: Xlsx<_> = calamine::open_workbook(project.path("output/r/r.xlsx")).unwrap();
    let sheets = workbook.worksheets().into_iter();
    sheets.map(|(name, cells)| (name, cells.rows().map(<[Data]>::to_vec).collect())).collect()
}

fn entry(project: &Project, name: &str) -> String {
    let mut archive = zip::ZipArchive::new(std::fs::File::open(project.path("output/r/r.xlsx")).unwrap()).unwrap();
    let mut text = String::new();
    archive.by_name(name).unwrap().read_to_string(&mut text).unwrap();
    text
}

/// What follows `start`, up to the next quotation mark.
fn after<'a>(xml: &'a str, start: &str) -> Option<&'a str> {
    xml.split_once(start)?.1.split('"').next()
}

/// A cell's alignment, and its format's code if that is not the general one.
fn look(project: &Project, sheet: usize, cell: &str) -> (String, Option<String>) {
    let cells = entry(project, &format!("xl/worksheets/sheet{sheet}.xml"));
    let index: usize = after(&cells, &format!("<c r=\"{cell}\" s=\"")).unwrap().parse().unwrap();
    let styles = entry(project, "xl/styles.xml");
    let format = styles.split_once("<cellXfs").unwrap().1.split("<xf ").nth(1 + index).unwrap();
    let code = after(&styles, &format!("<numFmt numFmtId=\"{}\" formatCode=\"", after(format, "numFmtId=\"").unwrap()));
    (after(format, "horizontal=\"").unwrap().to_owned(), code.map(str::to_owned))
}

fn text(text: &str) -> Data {
    Data::String(text.to_owned())
}

#[test]
fn headers_line_up_with_their_cells_on_every_sheet() {
    let keys = "cases = [{ name = 'North', decks = 6, soft_17 = 'hit' }]\nlabels = ['name']\ncolumns = ['bust']";
    let first = table_text("dealer", &format!("{keys}\ndecimals = 3"));
    let second = table_text("dealer", &format!("{keys}\ndecimals = 1\npercent = true")).replace("\"t\"", "\"u\"");
    let project = Project::new(&(first + &second));
    project.run("build").exits(0);
    for (sheet, code) in [(2, "0.000"), (3, "0.0%")] {
        for (column, side) in [("A", "left"), ("B", "right"), ("C", "left"), ("D", "left"), ("E", "right")] {
            for row in [1, 2, 11] {
                assert_eq!(look(&project, sheet, &format!("{column}{row}")).0, side, "{column}{row}");
            }
        }
        assert_eq!(look(&project, sheet, "E2").1.as_deref(), Some(code));
        assert!(!entry(&project, &format!("xl/worksheets/sheet{sheet}.xml")).contains("tabSelected"));
    }
}

#[test]
fn a_sheet_has_the_headings_and_formats_of_show_and_holds_fractions_as_numbers() {
    let project = Project::table(
        "coin",
        "grid = { stones = [3, 60], p = 0.5, q = 0.5 }
        show = [
            { column = 'stones', heading = '=Stones' },
            { column = 'alice_wins', heading = 'Exactly', format = 'fraction' },
            { column = 'alice_wins', heading = 'Share', format = 'percent', decimals = 2 },
            { column = 'bob_wins', format = 'one_in', decimals = 1 },
        ]",
    );
    project.run("build").exits(0);
    let rows = sheets(&project).remove(1).1;
    assert_eq!(rows[0], ["=Stones", "Exactly", "Share", "bob_wins"].map(text));
    assert_eq!(rows[1], [Data::Float(3.0), Data::Float(14.0 / 27.0), Data::Float(0.5185), text("1 in 2.1")]);
    assert_eq!(look(&project, 2, "B2").1.as_deref(), Some("?/??"));
    // With 60 stones the fraction has 29 digits below its line, and is one half to the last bit.
    assert_eq!((&rows[2][1], look(&project, 2, "B3").1), (&Data::Float(0.5), None));
    assert_eq!(look(&project, 2, "C2").1.as_deref(), Some("0.00%"));
}

#[test]
fn no_chance_is_shown_as_impossible_or_certain_unless_it_is() {
    for style in ["decimals = 4", "percent = true", "percent = true\ndecimals = 2"] {
        let table = format!(
            "grid = {{ stones = 1, p = [1e-24, 0, 0.999999999999], q = 1, informed = false }}\n{style}\nshow = ['alice_wins']"
        );
        let project = Project::table("coin", &table);
        project.run("build").exits(0);
        let cells = sheets(&project).remove(1).1.concat();
        assert_eq!(cells[1..], [1e-24, 0.0, 0.999_999_999_999].map(Data::Float), "{style}");
        assert_eq!(look(&project, 2, "A2").1.as_deref(), Some("0.00E+00"));
        assert!(look(&project, 2, "A4").1.unwrap().starts_with("0.0#########"));
    }
}

#[test]
fn a_description_has_no_markup() {
    let project = Project::new(&format!(
        "description = \"It is **2*3** [here](a.html).\\n\\n- `x`\"\n{}",
        table_text("dealer", "")
    ));
    project.run("build").exits(0);
    assert_eq!(sheets(&project)[0].1[1], [text("About"), text("It is 2*3 here.\nx")]);
}

#[test]
fn the_link_to_a_long_tables_file_is_not_escaped_twice() {
    let project = Project::new("sheet_rows = 9\n[[table]]\nname = 'Zürich'\nmodel = 'dealer'");
    project.run("build").exits(0);
    assert_eq!(sheets(&project).len(), 1);
    assert_eq!(after(&entry(&project, "xl/worksheets/_rels/sheet1.xml.rels"), "Target=\""), Some("Zürich.csv"));
}

#[cfg(unix)]
#[test]
fn three_hundred_tables_need_few_open_files() {
    let table = |decks: u32| format!("[[table]]\nname = 't{decks}'\nmodel = 'dealer-overall'\ngrid.decks = {decks}\n");
    let project = Project::new(&(1..=300).map(table).collect::<String>());
    project.run_after("ulimit -n 32", "build").exits(0);
    let sheets = sheets(&project);
    assert_eq!(sheets.len(), 301);
    for (decks, (name, rows)) in (1..).zip(&sheets[1..]) {
        assert_eq!((name, &rows[1][0]), (&format!("t{decks}"), &Data::Float(f64::from(decks))));
    }
}

#[cfg(unix)]
#[test]
fn the_limit_on_open_files_is_named_when_it_is_met() {
    Project::table("dealer", "").run_after("ulimit -n 6", "build").exits(1).says(&["ulimit -n"]);
}

/// As the cap rises, the write that fails moves through a sheet's cells, its archive and the whole workbook.
#[cfg(unix)]
#[test]
fn a_failed_write_is_told_in_plain_words_wherever_it_comes() {
    let table = |name: u32| format!("[[table]]\nname = 't{name}'\nmodel = 'dealer'\ngrid.decks = [1, 2, 3]\n");
    let project = Project::new(&(1..=8).map(table).collect::<String>());
    let mut failures_in_the_workbook = 0;
    for blocks in (4..80).step_by(6) {
        let ran = project.run_after(&format!("ulimit -f {blocks}"), "build --quiet --force");
        if ran.code != Some(0) {
            let lines: Vec<&str> = ran.err.lines().filter(|line| line.contains(char::is_alphabetic)).collect();
            assert!(lines.len() == 2 && lines[0].starts_with("error: cannot write"), "{}", ran.err);
            assert!(
                lines[0].ends_with(": File too large (os error 27)") && lines[1].contains("raise the limit"),
                "{}",
                ran.err
            );
            failures_in_the_workbook += usize::from(lines[0].contains("workbook"));
        }
    }
    assert!(failures_in_the_workbook > 3);
}
