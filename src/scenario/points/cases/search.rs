//! Finds the header of a cases file: under which separator or on which sheet, and in which row.

use std::ops::ControlFlow;

use super::header::CasesHeader;
use super::names::Names;
use crate::error::{Error, Fault, Result, Span, quoted};
use crate::input::sheet::{SheetReader, SheetRow};
use crate::scenario::placed::PlacedText;

/// The header must be among this many filled rows at the top.
const ROWS_SEARCHED: usize = 50;

pub(super) struct FoundHeader<'a> {
    pub(super) header: CasesHeader<'a>,
    /// An earlier sheet names some column too. Release 0.1.0 read that one.
    pub(super) passes_over_a_sheet: bool,
    pub(super) warning: Option<String>,
}

/// How much a row looks like the header. With no name known, the widest row is the best guess.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Likeness {
    /// Without the parameters added after 0.1.0, so that a title such as `Rules` does not take a header's place.
    older_names: usize,
    names: usize,
    cells: usize,
}

impl Likeness {
    fn of(row: &SheetRow, names: &Names) -> Self {
        let columns: Vec<_> = row.filled().filter_map(|(_, text)| names.column(text)).collect();
        Self {
            older_names: columns
                .iter()
                .filter(|column| !column.parameter().is_some_and(|own| own.sets_others.is_some()))
                .count(),
            names: columns.len(),
            cells: if columns.is_empty() { row.filled().count() } else { row.len() },
        }
    }

    /// Of two rows with equally many names, the upper one is the header.
    fn beats(self, above: Self) -> bool {
        if above.names == 0 { self > above } else { (self.older_names, self.names) > (above.older_names, above.names) }
    }
}

/// The likeliest header of one reading.
struct HeaderCandidate<'a> {
    header: CasesHeader<'a>,
    likeness: Likeness,
    /// It has every label and no unknown name, and the rows below it are no list of more names.
    holds_table: bool,
}

impl<'a> HeaderCandidate<'a> {
    fn among(rows: &[SheetRow], reading: usize, names: &Names<'a>) -> Option<Self> {
        let scored = rows.iter().map(|row| Likeness::of(row, names)).enumerate();
        let (index, likeness) = scored.reduce(|best, next| if next.1.beats(best.1) { next } else { best })?;
        let (header, below) = (CasesHeader::new(rows[index].clone(), reading, names), &rows[index + 1..]);

        let own_columns = header.columns.iter().filter(|column| column.parameter().is_none()).count();
        let has_name_as_value = |row| header.parameter_cells(row).any(|(_, text)| names.column(text).is_some());
        let lists_names = likeness.names == 1 && below.iter().any(has_name_as_value);
        let holds_table =
            header.faults.is_empty() && own_columns == names.own_column_count() && !below.is_empty() && !lists_names;
        Some(Self { header, likeness, holds_table })
    }
}

pub(super) fn find<'a>(reader: &mut SheetReader, names: &Names<'a>, named_at: &Span) -> Result<FoundHeader<'a>> {
    let readings = match &names.draft.sheet {
        Some(sheet) => vec![sheet.read(|_| sheet_named(reader, sheet)).map_err(Error::input)?],
        None => reader.readings(),
    };
    let (mut candidates, mut unreadable) = (Vec::new(), None);
    for reading in readings {
        let mut rows = Vec::new();
        let result = reader.rows(reading, &mut |row| {
            rows.push(row.clone());
            if rows.len() < ROWS_SEARCHED { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        unreadable = unreadable.or(result.err());
        candidates.extend(HeaderCandidate::among(&rows, reading, names));
    }
    let tables = if reader.is_workbook() { sheets_with_a_table(&candidates) } else { Vec::new() };
    let likeliest = (0..candidates.len()).rev().max_by_key(|&index| candidates[index].likeness);
    let Some(chosen) = tables.first().copied().or(likeliest) else {
        let fix = "give it a header row of parameter names, and a row for each case";
        return Err(unreadable.unwrap_or_else(|| Error::input(Fault::new("the cases file is empty", fix).at(named_at))));
    };
    let passes_over_a_sheet =
        reader.is_workbook() && candidates[..chosen].iter().any(|own| own.likeness.older_names > 0);
    let header = candidates.swap_remove(chosen).header;
    let warning = (tables.len() > 1).then(|| {
        format!(
            "{}: several sheets hold cases, and only the first is read; name one with `sheet`",
            reader.name(header.reading)
        )
    });
    Ok(FoundHeader { header, passes_over_a_sheet, warning })
}

/// A sheet of labels alone counts only if no sheet has more of the table's columns.
fn sheets_with_a_table(candidates: &[HeaderCandidate]) -> Vec<usize> {
    let most_names = candidates.iter().map(|candidate| candidate.likeness.names).max();
    let is_table = |own: &HeaderCandidate| {
        own.holds_table && (own.header.has_parameter() || Some(own.likeness.names) == most_names)
    };
    (0..candidates.len()).filter(|&index| is_table(&candidates[index])).collect()
}

fn sheet_named(reader: &SheetReader, sheet: &PlacedText) -> Result<usize, Fault> {
    if !reader.is_workbook() {
        let cause = format!("the cases file is text, so it has no sheet {}", quoted(&sheet.text));
        return Err(Fault::new(cause, "leave out `sheet`, or name a workbook"));
    }
    let sheets = reader.sheet_names();
    let plain = |name: &str| name.trim().to_lowercase();
    let exact = sheets.iter().position(|name| *name == sheet.text);
    exact
        .or_else(|| sheets.iter().position(|name| plain(name) == plain(&sheet.text)))
        .ok_or_else(|| Fault::unknown("sheet", &sheet.text, sheets))
}
