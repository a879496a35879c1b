//! No ordinary spreadsheet is misread in silence, and the trade's shorthand is understood.

mod cards;
mod mangled;
mod rows;
mod spellings;
mod text;
mod workbooks;

use rust_xlsxwriter::{Workbook, Worksheet, XlsxError};

use crate::support::Project;

/// A table of one result over `cases`, saved as `c.csv` whatever its format.
fn over_cases(model: &str, result: &str, keys: &str, cases: impl AsRef<[u8]>) -> Project {
    let project = Project::table(model, &format!("cases = 'c.csv'\ncolumns = ['{result}']\ndecimals = 6\n{keys}"));
    project.write("scenarios/c.csv", cases);
    project
}

/// The house edge of each case.
fn edges(keys: &str, cases: impl AsRef<[u8]>) -> Project {
    over_cases("blackjack", "house_edge", keys, cases)
}

/// The dealer's chance of busting in each case, which is far quicker to work out.
fn games(keys: &str, cases: impl AsRef<[u8]>) -> Project {
    over_cases("dealer-overall", "bust", keys, cases)
}

/// The same with the label `game`.
fn named_games(cases: impl AsRef<[u8]>) -> Project {
    games("labels = ['game']", cases)
}

/// Each sheet is its name and its rows, with `,` between cells. `amend` then changes the last sheet.
fn xlsx(sheets: &[(&str, &str)], amend: impl FnOnce(&mut Worksheet) -> Result<&mut Worksheet, XlsxError>) -> Vec<u8> {
    let mut workbook = Workbook::new();
    for (name, rows) in sheets {
        let sheet = workbook.add_worksheet().set_name(*name).unwrap();
        for (row, line) in (0..).zip(rows.lines()) {
            sheet.write_row(row, 0, line.split(',')).unwrap();
        }
    }
    amend(workbook.worksheet_from_index(sheets.len() - 1).unwrap()).unwrap();
    workbook.save_to_buffer().unwrap()
}

/// Some columns of each case of blackjack as they print, with `;` between the cases.
#[track_caller]
fn read_as_shown(columns: &str, keys: &str, cases: &str) -> String {
    let shown: Vec<&str> = columns.split(',').collect();
    let model = if columns.ends_with("peek") { "dealer-overall" } else { "blackjack" };
    let project = Project::table(model, &format!("cases = 'c.csv'\nshow = {shown:?}\n{keys}"));
    built_quietly(project.write("scenarios/c.csv", cases)).lines().skip(1).collect::<Vec<_>>().join(";")
}

/// What `check` says of each project, under its name. Each must be refused.
#[track_caller]
pub(crate) fn refusals<'a>(projects: impl IntoIterator<Item = (&'a str, Project)>) -> String {
    let mut said = String::new();
    for (name, project) in projects {
        let ran = project.run("check --quiet");
        assert_eq!(ran.code, Some(2), "{name}: {}", ran.err);
        said += &format!("## {name}\n{}\n", ran.err.replace('\\', "/"));
    }
    said
}

/// Builds, and gives the table and each warning.
#[track_caller]
fn built(project: &Project) -> (String, Vec<String>) {
    let ran = project.run("build").exits(0);
    let warnings = ran.err.lines().filter(|line| line.starts_with("warning")).map(str::to_owned);
    (project.read("output/r/t.csv"), warnings.collect())
}

/// The table, which must come with no warning.
#[track_caller]
fn built_quietly(project: &Project) -> String {
    built_with_warnings(project, &[])
}

/// The table, which must come with these warnings and no others. Each is given by some parts of it.
#[track_caller]
fn built_with_warnings(project: &Project, expected: &[&[&str]]) -> String {
    let (table, warnings) = built(project);
    assert_eq!(warnings.len(), expected.len(), "{warnings:#?}");
    for (warning, parts) in warnings.iter().zip(expected) {
        assert!(parts.iter().all(|part| warning.contains(part)), "{warning} lacks some of {parts:?}");
    }
    table
}
