//! Takes right cases files and cards, and blanks, moves, merges, hides and repeats their cells, rows and blocks.
//! Each must give what it now plainly means, or be refused.

use rust_xlsxwriter::{Format, Workbook};

use super::cards::{BASIC, UPCARDS, edges_under};
use crate::support::{Project, Random};

#[derive(Clone, Debug, Default)]
struct Sheet {
    rows: Vec<Vec<String>>,
    hidden: Option<usize>,
    /// A cell that is merged with the one below.
    merged: Option<(usize, usize)>,
}

impl Sheet {
    fn put(&mut self, (row, column): (usize, usize), text: &str) {
        self.rows.resize(self.rows.len().max(row + 1), Vec::new());
        let cells = &mut self.rows[row];
        cells.resize(cells.len().max(column + 1), String::new());
        cells[column] = text.to_owned();
    }
}

/// A workbook, or text if that can hold the sheets.
fn saved(sheets: &[Sheet], random: &mut Random) -> Vec<u8> {
    if let ([Sheet { rows, hidden: None, merged: None }], 0) = (sheets, random.below(2)) {
        let separator = random.pick(&[",", ";", "\t"]);
        return rows.iter().map(|row| row.join(separator) + "\n").collect::<String>().into_bytes();
    }
    let mut workbook = Workbook::new();
    for Sheet { rows, hidden, merged } in sheets {
        let sheet = workbook.add_worksheet();
        sheet.write_row_matrix(0, 0, rows).unwrap();
        if let Some(row) = *hidden {
            sheet.set_row_hidden(row as u32).unwrap();
        }
        if let Some((row, column)) = *merged {
            let (line, place) = (row as u32, column as u16);
            sheet.merge_range(line, place, line + 1, place, &rows[row][column], &Format::new()).unwrap();
        }
    }
    workbook.save_to_buffer().unwrap()
}

/// A column's name, its values as they print, and what an empty cell is by default and where it means no.
type Column = (&'static str, &'static [&'static str], Option<&'static str>, Option<&'static str>);

const COLUMNS: [Column; 4] = [
    ("game", &["Alder", "Birch", "Elm"], Some(""), Some("")),
    ("decks", &["1", "2", "6"], Some("8"), None),
    ("soft_17", &["hit", "stand"], Some("stand"), None),
    ("peek", &["true", "false"], Some("true"), Some("false")),
];

/// Mangles a file of cases, and gives the table's keys and the rows that the file then means, if it means any.
fn mangled_cases(random: &mut Random) -> (Vec<Sheet>, String, Option<Vec<Vec<String>>>) {
    let case = |_| COLUMNS.iter().map(|(_, values, ..)| random.pick(values).to_owned()).collect::<Vec<_>>();
    let mut meant: Vec<Vec<String>> = (0..5).map(case).collect();
    let header: Vec<String> = COLUMNS.iter().map(|(name, ..)| (*name).to_owned()).collect();
    let mut sheet = Sheet { rows: [vec![header.clone()], meant.clone()].concat(), ..Sheet::default() };
    let (empty, hidden) = (random.pick(&["", "default", "above", "no"]), random.pick(&["", "use", "skip"]));
    let (row, column, mut copies, mut is_plain) = (random.below(4), random.below(4), 1, true);
    match random.below(10) {
        0..3 => {
            sheet.rows[row + 1][column].clear();
            let value = match empty {
                "default" => COLUMNS[column].2.map(str::to_owned),
                "no" => COLUMNS[column].3.map(str::to_owned),
                "above" if row > 0 => Some(meant[row - 1][column].clone()),
                _ => (column == 0).then(String::new),
            };
            is_plain = value.is_some();
            meant[row][column] = value.unwrap_or_default();
        }
        3 => {
            sheet.merged = Some((row + 1, column));
            meant[row + 1][column] = meant[row][column].clone();
        }
        4 => {
            sheet.hidden = Some(row + 1);
            is_plain = !hidden.is_empty();
            if hidden == "skip" {
                meant.remove(row);
            }
        }
        5 => {
            sheet.rows.insert(row + 1, meant[row].clone());
            meant.insert(row, meant[row].clone());
        }
        6 => sheet.rows.insert(row + 2, random.pick(&[header, Vec::new()])),
        7 => {
            sheet.rows[row + 1].insert(column, String::new());
            is_plain = false;
        }
        8 => {
            sheet.rows[..row + 2].rotate_left(1);
            is_plain = false;
        }
        _ => (copies, is_plain) = (2, false),
    }
    let (down, across) = (random.below(3), random.below(3));
    sheet.rows.iter_mut().for_each(|row| drop(row.splice(0..0, vec![String::new(); across])));
    sheet.rows.splice(0..0, vec![vec!["Our survey".to_owned()]; down]);
    sheet.hidden = sheet.hidden.map(|row| row + down);
    sheet.merged = sheet.merged.map(|(row, column)| (row + down, column + across));
    let keys = [("empty", empty), ("hidden", hidden)].into_iter().filter(|(_, value)| !value.is_empty());
    (vec![sheet; copies], keys.map(|(key, value)| format!("{key} = '{value}'\n")).collect(), is_plain.then_some(meant))
}

fn check_cases(seeds: std::ops::Range<u64>) {
    for seed in seeds {
        let random = &mut Random::new(seed);
        let (sheets, keys, meant) = mangled_cases(random);
        let keys = format!("cases = 'c'\nlabels = ['game']\nshow = ['game', 'decks', 'soft_17', 'peek']\n{keys}");
        let project = Project::table("dealer-overall", &keys);
        let ran = project.write("scenarios/c", saved(&sheets, random)).run("build");
        assert_eq!(ran.code, Some(if meant.is_some() { 0 } else { 2 }), "{seed}: {keys}{sheets:?}\n{}", ran.err);
        if let Some(meant) = meant {
            let rows: String = meant.iter().map(|row| row.join(",") + "\n").collect();
            assert_eq!(
                project.read("output/r/t.csv"),
                format!("game,decks,soft_17,peek\n{rows}"),
                "{seed}: {keys}{sheets:?}"
            );
        }
    }
}

/// Lays out the three blocks with one of them mangled, and tells whether the card must be read, or must be refused.
fn mangled_card(random: &mut Random) -> (Vec<Sheet>, Option<bool>) {
    let line = |hand: &str, cells: &str| -> Vec<String> {
        [hand].into_iter().chain(cells.split([' ', ','])).map(str::to_owned).collect()
    };
    let mut blocks = BASIC
        .map(|rows| {
            let header = line(random.pick(&["", "Hand"]), UPCARDS);
            [header].into_iter().chain(rows.iter().map(|(hand, codes)| line(hand, codes))).collect::<Vec<_>>()
        })
        .to_vec();
    let (which, column) = (random.below(3), 1 + random.below(10));
    let (row, mut stray, mut hides, mut merges) = (1 + random.below(blocks[which].len() - 2), None, false, false);
    let block = &mut blocks[which];
    let is_read = match random.below(12) {
        0 => {
            block[row][random.below(11)].clear();
            Some(false)
        }
        1 => {
            block[row].insert(column, random.pick(&["", "H"]).to_owned());
            Some(false)
        }
        2 => {
            stray = Some(block.remove(row));
            Some(false)
        }
        3 => {
            block.remove(0);
            None
        }
        4 => {
            block.swap(0, row);
            None
        }
        5 => {
            let mut other = block[row].clone();
            other[column] = if other[column] == "H" { "S" } else { "H" }.to_owned();
            block.push(other);
            Some(false)
        }
        6 => {
            hides = true;
            Some(false)
        }
        7 => {
            merges = block[row][column] == block[row + 1][column];
            Some(true)
        }
        8 => {
            block.push(block[row].clone());
            Some(true)
        }
        9 => {
            blocks.push(blocks[which].clone());
            Some(true)
        }
        _ => {
            block.swap(1, row);
            Some(true)
        }
    };
    let (mut sheets, mut corner, is_transposed) = (vec![Sheet::default()], (0, 0), random.below(3) == 0);
    let place = |(line, place): (usize, usize)| if is_transposed { (place, line) } else { (line, place) };
    for (index, block) in blocks.iter().enumerate() {
        let sheet = sheets.last_mut().unwrap();
        for (down, line) in block.iter().enumerate() {
            (corner.1..).zip(line).for_each(|(across, text)| sheet.put(place((corner.0 + down, across)), text));
        }
        if index == which {
            let cell = place((corner.0 + row, corner.1 + column));
            (sheet.hidden, sheet.merged) = (hides.then_some(cell.0), (merges && !is_transposed).then_some(cell));
        }
        corner = match random.below(3) {
            0 => (corner.0 + block.len() + random.below(2), corner.1),
            1 => (random.below(6), corner.1 + 13),
            _ => {
                sheets.push(Sheet::default());
                (random.below(2), random.below(2))
            }
        };
    }
    (80..).zip(stray.iter().flatten()).for_each(|(across, text)| sheets[0].put(place((3, across)), text));
    sheets.retain(|sheet| !sheet.rows.is_empty());
    (sheets, is_read)
}

fn check_cards(seeds: std::ops::Range<u64>) {
    let rules = ["decks=1", "split_hands=2"];
    let rows: String =
        BASIC.concat().iter().map(|(hand, codes)| format!("{hand},{}\n", codes.replace(' ', ","))).collect();
    let right = edges_under(&rules, format!("Hand,{UPCARDS}\n{rows}")).unwrap();
    for seed in seeds {
        let random = &mut Random::new(seed);
        let (sheets, is_read) = mangled_card(random);
        let found = edges_under(&rules, saved(&sheets, random));
        let is_right = found.as_ref().map_or(is_read != Some(true), |edge| *edge == right && is_read != Some(false));
        assert!(is_right, "{seed}: {sheets:?}\n{found:?}");
    }
}

#[test]
fn a_mangled_cases_file_gives_what_it_means_or_is_refused() {
    check_cases(0..40);
}

#[test]
fn a_mangled_card_gives_what_it_means_or_is_refused() {
    check_cards(0..24);
}

#[test]
#[ignore = "slow"]
fn many_more_mangled_files_do_so() {
    check_cases(40..400);
    check_cards(24..400);
}
