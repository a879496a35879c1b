//! Which cases release 0.1.0 read otherwise, so that its parts must not be merged.

use rust_xlsxwriter::{Format, Formula, Workbook, Worksheet, XlsxError};

use crate::error::Diagnostics;
use crate::scenario::limits::Limits;
use crate::scenario::load::load;

fn was_misread(cases: impl AsRef<[u8]>) -> bool {
    let folder = tempfile::tempdir().unwrap();
    let scenario = "[[table]]\nname = 't'\nmodel = 'dealer'\ncases = 'c'\nlabels = ['game']\ninvalid = 'skip'";
    std::fs::write(folder.path().join("r.toml"), scenario).unwrap();
    std::fs::write(folder.path().join("c"), cases).unwrap();
    let mut errors = Diagnostics::default();
    let scenario = load(&folder.path().join("r.toml"), Limits::default(), &mut errors);
    errors.finish().unwrap();
    scenario.unwrap().computations[0].was_misread()
}

/// A first sheet with one cell, then two games, of which the second has no decks.
fn workbook(first_sheet: &str, amend: fn(&mut Worksheet) -> Result<&mut Worksheet, XlsxError>) -> Vec<u8> {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().write(0, 0, first_sheet).unwrap();
    let games = workbook.add_worksheet();
    games.write_row_matrix(0, 0, [["game", "decks", "peek"], ["a", "6", "no"], ["b", "", "yes"]]).unwrap();
    amend(games).unwrap();
    workbook.save_to_buffer().unwrap()
}

#[test]
fn other_points_are_a_misreading() {
    for cases in
        ["game,decks\na,6\n\nSource\n", "game,decks\na,6D\n", ",game,decks\n0,a,6\n", "decks,game\n6, \"a, b\"\n"]
    {
        assert!(was_misread(cases), "{cases}");
    }
    assert!(was_misread(workbook("Notes", |games| games.merge_range(1, 1, 2, 1, "6", &Format::new()))));
    assert!(was_misread(workbook("Notes", |games| games.write(2, 1, Formula::new("=B2")))));
    assert!(was_misread(workbook("game", |games| Ok(games))));
}

#[test]
fn the_same_points_are_none_even_with_a_warning() {
    for cases in [&b"game,decks\nHeading,\na,6\n"[..], b"game,decks,peek\nK\xf6ln,,no\n", b"game,decks\na,many\nb,6\n"]
    {
        assert!(!was_misread(cases), "{}", String::from_utf8_lossy(cases));
    }
    assert!(!was_misread(workbook("Notes", |games| games.set_row_hidden(1))));
}
