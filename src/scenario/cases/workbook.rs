//! Cases in an xlsx workbook, streamed a cell at a time.

use std::fs::File;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};

use super::sheet::{MOST_BYTES, SheetRow, Visit};
use crate::error::{Error, Fault, Result, quoted};
use crate::guard::guarded;
use crate::value::spelling::became_a_date;

/// A spreadsheet keeps 15 digits, so a whole number from here on may have lost its last ones.
const LEAST_UNSAFE_NUMBER: f64 = 1e15;
const MOST_COLUMNS: u32 = 16_384;

pub struct Workbook {
    pub path: PathBuf,
    /// The visible ones.
    pub sheets: Vec<String>,
    reader: Xlsx<BufReader<File>>,
}

impl Workbook {
    pub fn open(path: &Path) -> io::Result<Self> {
        let damaged = |cause: String| {
            io::Error::new(io::ErrorKind::InvalidData, format!("it is not a sound xlsx workbook ({cause})"))
        };
        let mut archive =
            zip::ZipArchive::new(BufReader::new(File::open(path)?)).map_err(|cause| damaged(cause.to_string()))?;
        let unpacked: u128 = (0..archive.len())
            .map(|entry| archive.by_index_raw(entry).map_or(0, |entry| u128::from(entry.size())))
            .sum();
        if unpacked > u128::from(MOST_BYTES) {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let file = BufReader::new(File::open(path)?);
        let reader = guarded(|| Xlsx::new(file).map_err(|cause| cause.to_string())).flatten().map_err(damaged)?;
        let visible = reader
            .sheets_metadata()
            .iter()
            .filter(|sheet| sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible);
        Ok(Self { path: path.to_owned(), sheets: visible.map(|sheet| sheet.name.clone()).collect(), reader })
    }

    pub fn rows(&mut self, sheet: usize, mut row: SheetRow, visit: Visit) -> Result<()> {
        let name = row.file.clone();
        let read = guarded(|| -> Result<(), calamine::XlsxError> {
            let mut cells = self.reader.worksheet_cells_reader(&self.sheets[sheet])?;
            while let Some(cell) = cells.next_cell_with_formula_metadata()? {
                let line = cell.pos.0 as usize + 1;
                if line != row.line {
                    if visit(&row).is_break() {
                        return Ok(());
                    }
                    row.start(line);
                }
                let (text, fault) = text_of(&cell.value, cell.formula.is_some());
                if !text.is_empty() {
                    (row.len()..cell.pos.1.min(MOST_COLUMNS) as usize).for_each(|_| push(&mut row, "", None));
                    push(&mut row, &text, fault);
                }
            }
            let _ = visit(&row);
            Ok(())
        });
        read.and_then(|read| read.map_err(|cause| cause.to_string())).map_err(|cause| {
            Error::input(Fault::new(
                format!("{name}: the sheet is damaged ({cause})"),
                "open the workbook, and save it again",
            ))
        })
    }
}

fn push(row: &mut SheetRow, text: &str, fault: Option<Fault>) {
    row.shown.push_str(if row.len() == 0 { "" } else { " | " });
    let start = row.shown.len();
    row.shown.push_str(&text.replace(['\r', '\n'], " "));
    row.push(text, start..row.shown.len(), fault);
}

/// A cell as a spreadsheet shows it, and why it cannot be trusted as a value.
fn text_of(value: &DataRef, is_formula: bool) -> (String, Option<Fault>) {
    let date = |text: String| (text.clone(), Some(became_a_date(&text)));
    match value {
        DataRef::String(text) => (text.clone(), None),
        DataRef::SharedString(text) => ((*text).to_owned(), None),
        DataRef::Bool(flag) => (if *flag { "TRUE" } else { "FALSE" }.to_owned(), None),
        DataRef::Int(whole) => (whole.to_string(), None),
        DataRef::Float(number) if number.abs() >= LEAST_UNSAFE_NUMBER => {
            let cause =
                format!("a spreadsheet keeps only 15 digits of a number, so {number:e} may have lost its last ones");
            (number.to_string(), Some(Fault::new(cause, "format the cell as text, and type every digit")))
        }
        DataRef::Float(number) => {
            // Filling a series leaves 0.30000000000000004, which is shown, and meant, as 0.3.
            let text = format!("{number:.14e}").parse().unwrap_or(*number).to_string();
            (text, None)
        }
        DataRef::DateTime(moment) => {
            let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
            date(match moment.as_f64() {
                days if days < 1.0 => format!("{hour:02}:{minute:02}:{second:02}"),
                days if days.fract() == 0.0 => format!("{year}-{month:02}-{day:02}"),
                _ => format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}"),
            })
        }
        DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => date(text.clone()),
        DataRef::Error(error) => (
            error.to_string(),
            Some(Fault::new(format!("the cell holds the error {}", quoted(&error.to_string())), "mend its formula")),
        ),
        DataRef::Empty if is_formula => (
            "=".to_owned(),
            Some(Fault::new(
                "the cell holds a formula that was never worked out",
                "open the workbook in a spreadsheet, and save it again",
            )),
        ),
        DataRef::Empty => (String::new(), None),
    }
}
