//! Opens a workbook of any of the four formats, and feeds a sheet's cells to a [`RowBuilder`].

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::io;

use calamine::{Data, Dimensions, Ods, Reader, SheetType, SheetVisible, Sheets, Xls, Xlsb, Xlsx};

use super::layout::SheetLayout;
use super::number_format::LabelFormat;
use super::rows::RowBuilder;
use super::value::{Look, OwnedCell};
use super::xml::{Archive, Damage, find_part};
use super::{ods, xlsx};
use crate::error::{Error, Fault, Result};
use crate::guard::guarded;
use crate::input::sheet::row::{SheetRow, VisitMut};
use crate::user_file::{FileReader, MOST_BYTES, UserFile};

type Book = Sheets<FileReader>;

pub(in crate::input::sheet) struct WorkbookReader {
    file: UserFile,
    book: Book,
    /// Those that hold cells, as opposed to a chart or macros.
    sheets: Vec<calamine::Sheet>,
    /// By sheet, found when it is first read.
    layouts: HashMap<usize, SheetLayout>,
}

impl WorkbookReader {
    pub(in crate::input::sheet) fn open_zipped(file: &UserFile) -> io::Result<Self> {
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
    pub(in crate::input::sheet) fn open_xls(file: &UserFile) -> io::Result<Self> {
        Self::open(file, "xls workbook, or it has a password", |input| Ok(Book::Xls(Xls::new(input)?)))
    }

    fn open(file: &UserFile, kind: &str, open: fn(FileReader) -> Result<Book, Damage>) -> io::Result<Self> {
        let book = attempt(|| open(file.reader())).map_err(|cause| unsound(kind, &cause))?;
        let sheets = book.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet).cloned().collect();
        Ok(Self { file: file.clone(), book, sheets, layouts: HashMap::new() })
    }

    pub(in crate::input::sheet) fn sheet_names(&self) -> Vec<&str> {
        self.sheets.iter().map(|sheet| sheet.name.as_str()).collect()
    }

    pub(in crate::input::sheet) fn visible_sheets(&self) -> Vec<usize> {
        (0..self.sheets.len()).filter(|&sheet| self.sheets[sheet].visible == SheetVisible::Visible).collect()
    }

    pub(in crate::input::sheet) fn rows(&mut self, sheet: usize, row: SheetRow, visit: VisitMut) -> Result<()> {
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
        Book::Xlsx(_) => return xlsx::layout(&mut Archive::new(file.reader())?, sheet),
        Book::Ods(_) => return ods::layout(&mut Archive::new(file.reader())?, sheet),
        Book::Xls(book) => book.merge_cells_by_sheet_name(sheet)?,
        Book::Xlsb(book) => book.merge_cells_by_sheet_name(sheet)?,
    };
    let mut layout = SheetLayout::default();
    layout.merges.extend(merges.into_iter().map(|Dimensions { start, end }| (start, end.0)));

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
    let formats: Vec<Option<LabelFormat>> =
        cells.styles().iter().map(|style| LabelFormat::parse(&style.number_format.as_ref()?.format_code)).collect();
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
