//! The first sheet, which says what each table and each column is.

use rust_xlsxwriter::{Format, FormatAlign, Url, Worksheet, XlsxError};

use super::cells::{as_heading, fitting};
use crate::error::{counted, with_commas};
use crate::report::view::Outline;
use crate::report::written::Written;

/// In characters.
const NAME_WIDTH: usize = 28;
const TEXT_WIDTH: usize = 105;

/// In points. A row can be at most 409 points high.
const LINE_HEIGHT: f64 = 15.0;
const MOST_LINES: usize = 27;

/// Each table comes with the name of its sheet, if it has one.
pub(super) fn about_sheet<'a>(
    outline: &Outline,
    tables: impl Iterator<Item = (&'a Written<'a>, Option<&'a str>)>,
) -> Result<Worksheet, XlsxError> {
    let mut sheet = Worksheet::new();
    sheet.set_name("About")?.set_column_width(0, NAME_WIDTH as f64)?.set_column_width(1, TEXT_WIDTH as f64)?;
    sheet.set_screen_gridlines(false).set_landscape().set_print_fit_to_pages(1, 0);
    sheet.write_string_with_format(0, 0, fitting(&outline.title), &Format::new().set_bold().set_font_size(16))?;

    let mut about = About { sheet, row: 1 };
    if let Some(description) = &outline.description {
        about.fact("About", description)?;
    }
    about.fact("Built by", &format!("oddsmith {}", crate::VERSION))?;
    for (written, sheet_name) in tables {
        about.table(written, sheet_name, outline.sheet_rows)?;
    }
    Ok(about.sheet)
}

struct About {
    sheet: Worksheet,
    /// The next to write.
    row: u32,
}

impl About {
    fn table(&mut self, written: &Written, sheet_name: Option<&str>, most_rows: u64) -> Result<(), XlsxError> {
        let view = written.view();
        self.heading(&view.title)?;
        if let Some(description) = &view.description {
            self.fact("About", description)?;
        }

        let rows = counted(written.rows, "row");
        if let Some(name) = sheet_name {
            self.link("Sheet", &format!("internal:'{name}'!A1"), &format!("{name} ({rows})"))?;
        } else {
            let (columns, file) = (counted(written.table.fields.len() as u64, "column"), view.csv_file());
            let note = format!(
                "With {rows} and {columns}, this table is too long or wide for a sheet (sheet_rows is {}). \
                 All of it is in {file}.",
                with_commas(most_rows)
            );
            self.fact("No sheet", &note)?;
            // The library escapes the name.
            self.link("CSV file", &format!("file:///{file}"), &file)?;
        }

        self.fact("Model", &format!("{}: {}", view.model.name, view.model.about))?;
        let fixed = view.schema.fixed().map(|(field, fixed)| format!("{} = {}", field.name, fixed.value));
        self.fact("Held fixed", &fixed.collect::<Vec<_>>().join(", "))?;
        self.fact("Columns", "")?;
        for field in written.table.written() {
            self.line(field.header(), Format::new().set_indent(1), &field.about)?;
        }
        Ok(())
    }

    /// A band across both columns, after an empty row.
    fn heading(&mut self, title: &str) -> Result<(), XlsxError> {
        let (row, band) = (self.row + 1, as_heading(Format::new()));
        self.sheet.write_string_with_format(row, 0, fitting(title), &band)?.write_blank(row, 1, &band)?;
        self.row += 2;
        Ok(())
    }

    fn fact(&mut self, name: &str, text: &str) -> Result<(), XlsxError> {
        self.line(name, Format::new().set_bold(), text)
    }

    fn line(&mut self, name: &str, name_format: Format, text: &str) -> Result<(), XlsxError> {
        let wrapped = |format: Format| format.set_text_wrap().set_align(FormatAlign::Top);
        self.sheet.write_string_with_format(self.row, 0, fitting(name), &wrapped(name_format))?;
        self.sheet.write_string_with_format(self.row, 1, fitting(text), &wrapped(Format::new()))?;
        let lines = lines_of(name, NAME_WIDTH).max(lines_of(text, TEXT_WIDTH));
        self.sheet.set_row_height(self.row, LINE_HEIGHT * lines.clamp(1, MOST_LINES) as f64)?;
        self.row += 1;
        Ok(())
    }

    fn link(&mut self, name: &str, target: &str, text: &str) -> Result<(), XlsxError> {
        self.sheet.write_string_with_format(self.row, 0, name, &Format::new().set_bold())?;
        self.sheet.write_url_with_text(self.row, 1, Url::new(target), text)?;
        self.row += 1;
        Ok(())
    }
}

/// About how many lines a text takes once it is wrapped.
fn lines_of(text: &str, width: usize) -> usize {
    text.lines().map(|line| line.chars().count().div_ceil(width).max(1)).sum()
}
