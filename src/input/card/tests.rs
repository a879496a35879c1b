//! One card in each layout, and the cards that are refused.

use super::read::read;
use crate::error::{Result, Source};
use crate::games::blackjack::{ACE, CardCode, CardRow, StrategyCard};
use crate::input::sheet::InputFiles;

const UPCARDS: [&str; 10] = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "A"];

/// Each hand in three spellings, and its codes against 2 to 6 and against 7 to ace.
const HANDS: [([&str; 3], &str, &str); 8] = [
    (["hard 9-11", "9 to 11", "H9-11"], "D", "H"),
    (["hard 12-16", "12-16", "H12-16"], "S", "R"),
    (["hard 17", "17", "H17"], "S", "SU"),
    (["hard 18-21", "18+", "18 or more"], "S", "S"),
    (["soft 17", "A,6", "S17"], "D", "hit"),
    (["soft 18", "A7", "A-7"], "double", "s"),
    (["pair 8", "8,8", "88"], "SP", "U"),
    (["pair A", "AA", "A-A"], "P", "Ph"),
];

fn card(text: &str) -> Result<StrategyCard> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("card.csv"), text).unwrap();
    read(&InputFiles::new(folder.path()).open("card.csv", &Source::new("r.toml", "", 1).span(0..0))?)
}

fn grid(spelling: usize) -> Vec<Vec<&'static str>> {
    let row = |(hand, low, high): ([&'static str; 3], _, _)| [&[hand[spelling]][..], &[low; 5], &[high; 5]].concat();
    [[&["Hand"][..], &UPCARDS].concat()].into_iter().chain(HANDS.map(row)).collect()
}

fn text(rows: &[Vec<&str>]) -> String {
    rows.iter().map(|row| row.join(";") + "\n").collect()
}

#[test]
fn bare_codes_fall_back_by_the_hand_and_missing_rows_by_their_place() {
    let card = card(&text(&grid(0))).unwrap();
    for (row, against_two, against_ace) in [
        (CardRow::Hard(8), CardCode::Hit, CardCode::Hit),
        (CardRow::Hard(10), CardCode::DoubleOrHit, CardCode::Hit),
        (CardRow::Hard(16), CardCode::Stand, CardCode::SurrenderOrHit),
        (CardRow::Hard(17), CardCode::Stand, CardCode::SurrenderOrStand),
        (CardRow::Soft(19), CardCode::Stand, CardCode::Stand),
        (CardRow::Soft(16), CardCode::Hit, CardCode::Hit),
        (CardRow::Soft(17), CardCode::DoubleOrHit, CardCode::Hit),
        (CardRow::Soft(18), CardCode::DoubleOrStand, CardCode::Stand),
        (CardRow::Pair(6), CardCode::Split, CardCode::SurrenderOrSplit),
        (CardRow::Pair(ACE), CardCode::Split, CardCode::SplitOrHit),
    ] {
        assert_eq!((card.code(row, 0), card.code(row, ACE)), (Some(against_two), Some(against_ace)), "{row:?}");
    }
    assert_eq!(card.code(CardRow::Pair(7), 0), None);
}

#[test]
fn every_layout_gives_the_same_card() {
    let (expected, rows) = (card(&text(&grid(0))).unwrap(), grid(0));
    let transposed: Vec<Vec<&str>> = (0..11).map(|column| rows.iter().map(|row| row[column]).collect()).collect();
    let ace_first: Vec<Vec<&str>> = rows.iter().map(|row| [&[row[0], row[10]], &row[1..10]].concat()).collect();
    let cells = rows[1..].iter().flat_map(|row| UPCARDS.iter().zip(&row[1..]).map(|(up, code)| vec![row[0], up, code]));
    let long: Vec<Vec<&str>> = [vec!["hand", "upcard", "code"]].into_iter().chain(cells).collect();
    let in_blocks = format!(
        "My card\n\n{}\nSoft totals\n{}{}\nH = hit\n",
        text(&rows[..5]),
        text(&rows[..1]),
        text(&rows[5..]).replace("soft ", "")
    );
    for layout in [text(&grid(1)), text(&grid(2)), text(&transposed), text(&ace_first), text(&long), in_blocks] {
        assert_eq!(card(&layout).unwrap_or_else(|error| panic!("{error}")), expected, "{layout}");
    }
}

#[test]
fn a_card_that_would_be_a_guess_is_refused_with_its_cell() {
    let sound = text(&grid(0));
    let mut with_king = grid(0);
    with_king.iter_mut().enumerate().for_each(|(line, row)| row.push(if line == 0 { "K" } else { "H" }));
    for (wrong, place, cause) in [
        (sound.replace("12-16", "13-16"), "card.csv:3:1", "no row for hard 12"),
        (sound.replacen(";D;", ";X;", 1), "card.csv:2:11", "unknown code `X`"),
        (sound.replacen(";D;", ";;", 1), "card.csv:2:", "empty cell"),
        (sound.replacen(";D;", ";P;", 1), "card.csv:2:11", "is no pair"),
        (sound.replace("hard 9-11", "11-Sep"), "card.csv:2:1", "a date"),
        (text(&with_king), "card.csv:3:", "has two codes"),
        (text(&grid(0)[1..]), "card.csv:1:1", "no header"),
    ] {
        let error = card(&wrong).unwrap_err().to_string();
        assert!(error.contains(place) && error.contains(cause), "{error}");
    }
}
