//! Rows of an xlsx, xlsb, xls or ods workbook.
//!
//! `calamine` reads the values, and a sheet's [`SheetLayout`] says what it leaves out. Each cell becomes text, and a
//! [`RowBuilder`] gathers the cells into rows, carrying each merged value down its first column.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::io;
use std::ops::ControlFlow;

use calamine::{Data, Dimensions, ExcelDateTime, Ods, Reader, SheetType, SheetVisible, Sheets, Xls, Xlsb, Xlsx};

use super::layout::{self, Archive, Damage, Position, SheetLayout, find_part};
use super::number_format::LabelFormat;
use super::row::{Content, SheetCell, SheetRow, VisitMut};
use crate::error::{Error, Fault, Result};
use crate::guard::guarded;
use crate::user_file::{FileReader, MOST_BYTES, UserFile};
use crate::value::spelling::currency_in;

type Book = Sheets<FileReader>;

pub(super) struct WorkbookReader {
    file: UserFile,
    book: Book,
    /// Those that hold cells, as opposed to a chart or macros.
    sheets: Vec<calamine::Sheet>,
    /// By sheet, found when it is first read.
    layouts: HashMap<usize, SheetLayout>,
}

impl WorkbookReader {
    pub(super) fn open_zipped(file: &UserFile) -> io::Result<Self> {
        let mut archive = Archive::new(file.reader()).map_err(|cause| unsound("xlsx workbook", &cause))?;
        let sizes = (0..archive.len()).map(|entry| archive.by_index_raw(entry).map_or(0, |entry| entry.size()));
        if sizes.fold(0, u64::saturating_add) > MOST_BYTES {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        if find_part(&archive, "mimetype").is_some() {
            Self::open(file, "ods workbook", |input| Ok(Book::Ods(Ods::new(input)?)))
        } else if find_part(&archive, "xl/workbook.bin").is_some() {
            Self::open(file, "xlsb workbook", |input| Ok(Book::Xlsb(Xlsb::new(input)?)))
        } else {
            Self::open(file, "xlsx workbook", |input| Ok(Book::Xlsx(Xlsx::new(input)?)))
        }
    }

    /// An xlsx file with a password starts as an xls file does.
    pub(super) fn open_xls(file: &UserFile) -> io::Result<Self> {
        Self::open(file, "xls workbook, or it has a password", |input| Ok(Book::Xls(Xls::new(input)?)))
    }

    fn open(file: &UserFile, kind: &str, open: fn(FileReader) -> Result<Book, Damage>) -> io::Result<Self> {
        let book = attempt(|| open(file.reader())).map_err(|cause| unsound(kind, &cause))?;
        let sheets = book.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet).cloned().collect();
        Ok(Self { file: file.clone(), book, sheets, layouts: HashMap::new() })
    }

    pub(super) fn sheet_names(&self) -> Vec<&str> {
        self.sheets.iter().map(|sheet| sheet.name.as_str()).collect()
    }

    pub(super) fn conceals_hidden_rows(&self) -> bool {
        matches!(self.book, Book::Xlsb(_))
    }

    pub(super) fn visible_sheets(&self) -> Vec<usize> {
        (0..self.sheets.len()).filter(|&sheet| self.sheets[sheet].visible == SheetVisible::Visible).collect()
    }

    pub(super) fn rows(&mut self, sheet: usize, row: SheetRow, visit: VisitMut) -> Result<()> {
        let (name, file) = (&self.sheets[sheet].name, row.file.clone());
        let read = attempt(|| {
            let layout = match self.layouts.entry(sheet) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(entry) => entry.insert(layout_of(&mut self.book, &self.file, name)?),
            };
            let rows = RowBuilder::new(layout, row, visit);
            match &mut self.book {
                Book::Xlsx(book) => stream_cells(book, name, layout, rows),
                book => load_cells(book, name, layout, rows),
            }
        });
        read.map_err(|cause| {
            let cause = format!("{file}: the sheet is damaged ({cause})");
            Error::input(Fault::new(cause, "open the workbook, and save it again"))
        })
    }
}

/// `calamine` panics on some damaged files.
fn attempt<T>(work: impl FnOnce() -> Result<T, Damage>) -> Result<T, String> {
    guarded(|| work().map_err(|cause| cause.to_string())).flatten()
}

fn unsound(kind: &str, cause: &dyn std::fmt::Display) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, format!("it is not a sound {kind} ({cause})"))
}

fn layout_of(book: &mut Book, file: &UserFile, sheet: &str) -> Result<SheetLayout, Damage> {
    let merges = match book {
        Book::Xlsx(_) => return layout::of_xlsx(&mut Archive::new(file.reader())?, sheet),
        Book::Ods(_) => return layout::of_ods(&mut Archive::new(file.reader())?, sheet),
        Book::Xls(book) => book.merge_cells_by_sheet_name(sheet)?,
        Book::Xlsb(book) => book.merge_cells_by_sheet_name(sheet)?,
    };
    let mut layout = SheetLayout::default();
    if let Book::Xls(book) = book {
        let place = book.sheets_metadata().iter().position(|own| own.name == sheet).unwrap_or_default();
        layout::hide_rows_of_xls(file.reader(), place, &mut layout)?;
    }
    layout.merges.extend(merges.into_iter().map(|Dimensions { start, end }| (start, end)));

    // The values are still good if a formula's text cannot be decoded.
    let (values, formulas) = (book.worksheet_range(sheet)?, book.worksheet_formula(sheet).unwrap_or_default());
    let (top, left) = formulas.start().unwrap_or_default();
    for (down, across, _) in formulas.used_cells() {
        let position = (top + down as u32, left + across as u32);
        let is_blank = matches!(values.get_value(position), Some(Data::Float(0.0) | Data::Int(0)));
        layout.add_formula(position, is_blank);
    }
    Ok(layout)
}

/// An xlsx sheet is read a cell at a time, so its length does not change the memory used.
fn stream_cells(
    book: &mut Xlsx<FileReader>,
    sheet: &str,
    layout: &SheetLayout,
    mut rows: RowBuilder,
) -> Result<(), Damage> {
    let mut cells = book.worksheet_cells_reader(sheet)?;
    let formats: Vec<Option<CellFormat>> =
        cells.styles().iter().map(|style| Some(CellFormat::new(&style.number_format.as_ref()?.format_code))).collect();
    while let Some((cell, style)) = cells.next_cell_with_style_id()? {
        let look = formats.get(style).and_then(Option::as_ref).map_or(Look::Plain, Look::Formatted);
        let position = cell.get_position();
        if let Some(cell) = OwnedCell::new(cell.get_value().clone().into(), look, position, layout)
            && rows.add(position, cell).is_break()
        {
            return Ok(());
        }
    }
    let _ = rows.end_row();
    Ok(())
}

fn load_cells(book: &mut Book, sheet: &str, layout: &SheetLayout, mut rows: RowBuilder) -> Result<(), Damage> {
    let look = if matches!(book, Book::Ods(_)) { Look::Plain } else { Look::Unknown };
    let values = book.worksheet_range(sheet)?;
    let (top, left) = values.start().unwrap_or_default();

    // A formula with no value is no used cell, and may lie outside their range.
    let used = values.used_cells().map(|(down, across, _)| (top + down as u32, left + across as u32));
    let mut positions: Vec<_> = used.chain(layout.blank_formulas.iter().copied()).collect();
    positions.sort_unstable();
    for position in positions {
        let data = values.get_value(position).cloned().unwrap_or_default();
        if let Some(cell) = OwnedCell::new(data, look, position, layout)
            && rows.add(position, cell).is_break()
        {
            return Ok(());
        }
    }
    let _ = rows.end_row();
    Ok(())
}

const MOST_COLUMNS: u32 = 16_384;

struct RowBuilder<'a> {
    layout: &'a SheetLayout,
    row: SheetRow,
    visit: VisitMut<'a>,
    /// The row whose cells are being gathered, and those cells by column.
    index: u32,
    cells: BTreeMap<u32, OwnedCell>,
    last_column: u32,
    /// By its first column, the value of each merge that has begun, and its last cell.
    merged: BTreeMap<u32, (OwnedCell, Position)>,
}

impl<'a> RowBuilder<'a> {
    fn new(layout: &'a SheetLayout, row: SheetRow, visit: VisitMut<'a>) -> Self {
        Self { layout, row, visit, index: 0, cells: BTreeMap::new(), last_column: 0, merged: BTreeMap::new() }
    }

    /// Cells must come row by row.
    fn add(&mut self, (index, column): Position, cell: OwnedCell) -> ControlFlow<()> {
        if index != self.index {
            self.end_row()?;
            self.index = index;
        }
        self.cells.insert(column.min(MOST_COLUMNS), cell);
        ControlFlow::Continue(())
    }

    /// A row with no cell of its own is not visited: merges only make the row above it taller.
    fn end_row(&mut self) -> ControlFlow<()> {
        let Some(&last_own) = self.cells.keys().next_back() else { return ControlFlow::Continue(()) };
        self.merged.retain(|_, (_, last)| last.0 >= self.index);
        for (&(_, column), &last) in self.layout.merges.range((self.index, 0)..=(self.index, MOST_COLUMNS)) {
            self.merged.extend(self.cells.remove(&column).map(|cell| (column, (cell, last))));
        }
        // A title may be merged across the whole sheet, but no column lies beyond the cells seen so far.
        self.last_column = self.last_column.max(last_own);
        let last_column = self.merged.values().fold(last_own, |end, (_, last)| end.max(last.1)).min(self.last_column);

        self.row.start(self.index as usize + 1);
        self.row.is_hidden = self.layout.is_hidden(self.index);
        for column in 0..=last_column {
            // A covered cell may keep a value from before the merge, which the sheet no longer shows.
            let cell = match self.merged.range(..=column).next_back() {
                Some((&first, (merged, _))) if first == column => merged.as_cell(),
                Some((_, (_, last))) if last.1 >= column => {
                    SheetCell { content: Content::Covered, ..SheetCell::default() }
                }
                _ => self.cells.get(&column).map(OwnedCell::as_cell).unwrap_or_default(),
            };
            push(&mut self.row, cell);
        }
        self.cells.clear();
        (self.visit)(&mut self.row)
    }
}

fn push(row: &mut SheetRow, cell: SheetCell) {
    if row.len() > 0 {
        row.quote.push_str(" | ");
    }
    let start = row.quote.len();
    row.quote.extend(cell.text.chars().map(|c| if c == '\r' || c == '\n' { ' ' } else { c }));
    let end = row.quote.len();
    row.push(cell, start..end);
}

/// A spreadsheet keeps 15 digits, so a whole number from here on may have lost its last ones.
const LEAST_LONG_NUMBER: f64 = 1e15;

/// What is known of how a number is shown.
#[derive(Clone, Copy)]
enum Look<'a> {
    /// Plainly, unless the layout holds its text.
    Plain,
    Formatted(&'a CellFormat),
    Unknown,
}

/// What matters of a format code in an xlsx file.
struct CellFormat {
    label: Option<LabelFormat>,
    currency: Option<&'static str>,
    has_seconds: bool,
}

impl CellFormat {
    fn new(code: &str) -> Self {
        // In `[$€-407]`, the dollar sign only opens the name of a currency.
        let currency = currency_in(&code.replace("[$", "["));
        Self { label: LabelFormat::parse(code), currency, has_seconds: code.contains(['s', 'S']) }
    }
}

struct OwnedCell {
    text: String,
    label: Option<String>,
    content: Content,
}

impl OwnedCell {
    /// `None` if the cell is empty.
    fn new(data: Data, look: Look, position: Position, layout: &SheetLayout) -> Option<Self> {
        let is_placeholder = || layout.awaits_recalculation || !layout.has_worked_formula;
        let is_unworked = layout.blank_formulas.contains(&position)
            && (data == Data::Empty || (is_placeholder() && !matches!(data, Data::String(_))));
        let shown = layout.shown.get(&position);
        let (text, content) = match data {
            _ if is_unworked => ("=".to_owned(), Content::UnworkedFormula),
            Data::Empty => return None,
            Data::Int(whole) => return Some(Self::of_number(whole as f64, look, shown)),
            Data::Float(number) => return Some(Self::of_number(number, look, shown)),
            Data::String(text) => (text, Content::Text),
            Data::Bool(flag) => (if flag { "TRUE" } else { "FALSE" }.to_owned(), Content::Text),
            Data::DateTime(moment) => (date_as_text(&moment, look), Content::Date),
            Data::DateTimeIso(text) | Data::DurationIso(text) => (shown.cloned().unwrap_or(text), Content::Date),
            Data::Error(error) => (error.to_string(), Content::Error),
        };
        (!text.is_empty()).then_some(Self { text, label: None, content })
    }

    fn of_number(number: f64, look: Look, shown: Option<&String>) -> Self {
        if number.abs() >= LEAST_LONG_NUMBER || number.is_nan() {
            return Self { text: number.to_string(), label: None, content: Content::LongNumber };
        }
        let (label, content) = match look {
            Look::Formatted(own) => (own.label.as_ref().map(|label| label.show(number)), Content::Number(own.currency)),
            Look::Plain => match shown.and_then(|shown| currency_in(shown)) {
                Some(currency) => (None, Content::Number(Some(currency))),
                None => (shown.cloned(), Content::Number(None)),
            },
            Look::Unknown => (None, Content::NumberOfUnknownFormat),
        };
        // Filling a series leaves 0.30000000000000004, which is shown, and meant, as 0.3.
        Self { text: format!("{number:.14e}").parse().unwrap_or(number).to_string(), label, content }
    }

    fn as_cell(&self) -> SheetCell<'_> {
        SheetCell { text: &self.text, label: self.label.as_ref().unwrap_or(&self.text), content: self.content }
    }
}

fn date_as_text(moment: &ExcelDateTime, look: Look) -> String {
    let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
    match moment.as_f64() {
        // Its hours go on past 24, as in `30:05:00`.
        days if moment.is_duration() => {
            let (sign, seconds) = (if days < 0.0 { "-" } else { "" }, (days.abs() * 86_400.0).round() as u64);
            let start = format!("{sign}{}:{:02}", seconds / 3600, seconds / 60 % 60);
            let has_seconds = !matches!(look, Look::Formatted(format) if !format.has_seconds);
            if has_seconds { format!("{start}:{:02}", seconds % 60) } else { start }
        }
        days if days < 1.0 => format!("{hour:02}:{minute:02}:{second:02}"),
        days if days.fract() == 0.0 => format!("{year}-{month:02}-{day:02}"),
        _ => format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}"),
    }
}
