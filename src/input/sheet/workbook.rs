//! Rows of an xlsx, xlsb, xls or ods workbook.
//!
//! `calamine` reads the values, and a sheet's [`SheetLayout`] says what it leaves out. Each cell becomes text, and a
//! [`RowBuilder`] gathers the cells into rows, carrying each merged value down its first column.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};

use calamine::{Data, Dimensions, Ods, Reader, Sheet, SheetType, SheetVisible, Sheets, Xls, Xlsb, Xlsx};

use super::layout::{self, Archive, Damage, Position, SheetLayout, find_part};
use super::refusal;
use super::row::{Content, EMPTY_CELL, SheetCell, SheetRow, Visit};
use super::shown::{CellFormat, Look, cell_of};
use crate::error::Result;
use crate::guard::guarded;
use crate::user_file::{FileReader, MOST_BYTES, UserFile};

const MOST_COLUMNS: u32 = 16_384;

type Book = Sheets<FileReader>;

pub(crate) struct WorkbookReader {
    book: Book,
    /// By sheet, found when it is first read.
    layouts: HashMap<String, SheetLayout>,
}

impl WorkbookReader {
    pub(super) fn open_zipped(file: &UserFile) -> Result<Self> {
        let mut archive = attempt(file, "xlsx workbook", || Ok(Archive::new(file.reader())?))?;
        let sizes = (0..archive.len()).map(|entry| archive.by_index_raw(entry).map_or(0, |entry| entry.size()));
        if sizes.fold(0, u64::saturating_add) > MOST_BYTES {
            let cause = "it is over the limit of 1 GiB for a sheet, unpacked";
            return Err(refusal(file, cause, "split it among several tables, or use a grid"));
        }
        let book = if find_part(&archive, "mimetype").is_some() {
            attempt(file, "ods workbook", || Ok(Book::Ods(Ods::new(file.reader())?)))
        } else if find_part(&archive, "xl/workbook.bin").is_some() {
            attempt(file, "xlsb workbook", || Ok(Book::Xlsb(Xlsb::new(file.reader())?)))
        } else {
            attempt(file, "xlsx workbook", || Ok(Book::Xlsx(Xlsx::new(file.reader())?)))
        };
        Ok(Self { book: book?, layouts: HashMap::new() })
    }

    /// An xlsx file with a password starts as an xls file does.
    pub(super) fn open_xls(file: &UserFile) -> Result<Self> {
        let book = attempt(file, "xls workbook, or it has a password", || Ok(Book::Xls(Xls::new(file.reader())?)))?;
        Ok(Self { book, layouts: HashMap::new() })
    }

    /// Those that hold cells, as opposed to a chart or macros.
    pub(super) fn sheets(&self) -> impl Iterator<Item = &Sheet> {
        self.book.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet)
    }

    pub(super) fn visible_sheets(&self) -> Vec<usize> {
        let visible = self.sheets().enumerate().filter(|(_, sheet)| sheet.visible == SheetVisible::Visible);
        visible.map(|(reading, _)| reading).collect()
    }

    /// Whether a row may be hidden although it does not say so.
    pub(crate) fn conceals_hidden_rows(&self) -> bool {
        matches!(self.book, Book::Xlsb(_))
    }

    pub(super) fn rows(&mut self, file: &UserFile, sheet: &str, row: SheetRow, visit: Visit) -> Result<()> {
        attempt(file, "workbook", || {
            let layout = match self.layouts.entry(sheet.to_owned()) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(entry) => entry.insert(layout_of(&mut self.book, file, sheet)?),
            };
            let (cells, merged) = (BTreeMap::new(), BTreeMap::new());
            let mut rows = RowBuilder { layout, row, visit, index: 0, cells, last_column: 0, merged };
            let is_at_end = match &mut self.book {
                Book::Xlsx(book) => stream_cells(book, sheet, &mut rows)?,
                book => load_cells(book, sheet, &mut rows)?,
            };
            if is_at_end {
                rows.end_row();
            }
            Ok(())
        })
    }
}

/// Refuses a file that is damaged. `calamine` panics on some.
fn attempt<T>(file: &UserFile, kind: &str, work: impl FnOnce() -> Result<T, Damage>) -> Result<T> {
    guarded(|| work().map_err(|cause| cause.to_string())).flatten().map_err(|cause| {
        let fix = "save it again, as xlsx with no password or as CSV in UTF-8";
        refusal(file, &format!("it is not a sound {kind} ({cause})"), fix)
    })
}

fn layout_of(book: &mut Book, file: &UserFile, sheet: &str) -> Result<SheetLayout, Damage> {
    let (mut layout, merges) = match book {
        Book::Xlsx(_) => return layout::of_xlsx(&mut Archive::new(file.reader())?, sheet),
        Book::Ods(_) => return layout::of_ods(&mut Archive::new(file.reader())?, sheet),
        Book::Xls(book) => {
            let place = book.sheets_metadata().iter().position(|own| own.name == sheet).unwrap_or_default();
            (layout::of_xls(file.reader(), place)?, book.merge_cells_by_sheet_name(sheet)?)
        }
        Book::Xlsb(book) => (SheetLayout::default(), book.merge_cells_by_sheet_name(sheet)?),
    };
    layout.merges.extend(merges.into_iter().map(|Dimensions { start, end }| (start, end)));

    // The values are still good if a formula's text cannot be decoded.
    let (values, formulas) = (book.worksheet_range(sheet)?, book.worksheet_formula(sheet).unwrap_or_default());
    for position in used_positions(&formulas) {
        layout.add_formula(position, matches!(values.get_value(position), Some(Data::Float(0.0) | Data::Int(0))));
    }
    Ok(layout)
}

fn used_positions<T: calamine::CellType>(cells: &calamine::Range<T>) -> impl Iterator<Item = Position> {
    let (top, left) = cells.start().unwrap_or_default();
    cells.used_cells().map(move |(down, across, _)| (top + down as u32, left + across as u32))
}

/// An xlsx sheet is read a cell at a time, so its length does not change the memory used. False if it was stopped.
fn stream_cells(book: &mut Xlsx<FileReader>, sheet: &str, rows: &mut RowBuilder) -> Result<bool, Damage> {
    let mut cells = book.worksheet_cells_reader(sheet)?;
    let formats: Vec<Option<CellFormat>> =
        cells.styles().iter().map(|style| Some(CellFormat::new(&style.number_format.as_ref()?.format_code))).collect();
    while let Some((cell, style)) = cells.next_cell_with_style_id()? {
        let look = formats.get(style).and_then(Option::as_ref).map_or(Look::Stored(None), Look::Formatted);
        if !rows.add(cell.get_position(), cell.get_value().clone().into(), look) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The same for a sheet that can only be loaded whole.
fn load_cells(book: &mut Book, sheet: &str, rows: &mut RowBuilder) -> Result<bool, Damage> {
    let (values, layout) = (book.worksheet_range(sheet)?, rows.layout);
    // A formula with no value is no used cell, and may lie outside their range.
    let mut positions: Vec<_> = used_positions(&values).chain(layout.blank_formulas.iter().copied()).collect();
    positions.sort_unstable();
    Ok(positions.into_iter().all(|position| {
        let shown = layout.shown.get(&position).map(String::as_str);
        let look = if matches!(book, Book::Ods(_)) { Look::Stored(shown) } else { Look::Unknown };
        rows.add(position, values.get_value(position).cloned().unwrap_or_default(), look)
    }))
}

/// Each method says whether to go on.
struct RowBuilder<'a> {
    layout: &'a SheetLayout,
    row: SheetRow,
    visit: Visit<'a>,
    /// The row whose cells are being gathered, and those cells by column.
    index: u32,
    cells: BTreeMap<u32, SheetCell>,
    last_column: u32,
    /// By its first column, the value of each merge that has begun, and its last cell.
    merged: BTreeMap<u32, (SheetCell, Position)>,
}

impl RowBuilder<'_> {
    /// Cells must come row by row.
    fn add(&mut self, (index, column): Position, data: Data, look: Look) -> bool {
        let is_placeholder = self.layout.awaits_recalculation || !self.layout.has_worked_formula;
        let is_unworked = self.layout.blank_formulas.contains(&(index, column))
            && (data == Data::Empty || (is_placeholder && !matches!(data, Data::String(_))));
        let unworked = is_unworked.then(|| SheetCell::new("=".to_owned(), Content::UnworkedFormula));
        let Some(cell) = unworked.or_else(|| cell_of(data, look)) else { return true };
        let goes_on = index == self.index || self.end_row();
        self.index = index;
        self.cells.insert(column.min(MOST_COLUMNS), cell);
        goes_on
    }

    /// A row with no cell of its own is not visited: merges only make the row above it taller.
    fn end_row(&mut self) -> bool {
        let Some(&last_own) = self.cells.keys().next_back() else { return true };
        self.merged.retain(|_, (_, last)| last.0 >= self.index);
        for (&(_, column), &last) in self.layout.merges.range((self.index, 0)..=(self.index, MOST_COLUMNS)) {
            self.merged.extend(self.cells.remove(&column).map(|cell| (column, (cell, last))));
        }
        // A title may be merged across the whole sheet, but no column lies beyond the cells seen so far.
        self.last_column = self.last_column.max(last_own);
        let last_column = self.merged.values().fold(last_own, |end, (_, last)| end.max(last.1)).min(self.last_column);

        let row = &mut self.row;
        row.start(self.index as usize + 1);
        row.is_hidden = self.layout.is_hidden(self.index);
        for column in 0..=last_column {
            // A covered cell may keep a value from before the merge, which the sheet no longer shows.
            let cell = match self.merged.range(..=column).next_back() {
                Some((&first, (merged, _))) if first == column => merged.clone(),
                Some((_, (_, last))) if last.1 >= column => SheetCell::new(String::new(), Content::Covered),
                _ => self.cells.remove(&column).unwrap_or_else(|| EMPTY_CELL.clone()),
            };
            row.quote += if column > 0 { " | " } else { "" };
            let start = row.quote.len();
            row.quote.extend(cell.text.chars().map(|c| if c == '\r' || c == '\n' { ' ' } else { c }));
            *row.push(start..row.quote.len()) = cell;
        }
        self.cells.clear();
        (self.visit)(row)
    }
}
