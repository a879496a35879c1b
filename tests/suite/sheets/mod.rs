//! No ordinary spreadsheet is misread in silence, and the trade's shorthand is understood.

mod rows;
mod rule_codes;
mod spellings;
mod text;
mod workbooks;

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
