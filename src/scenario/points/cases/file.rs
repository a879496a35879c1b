//! Cases that are the rows of a sheet.

use std::ops::ControlFlow;

use encoding_rs::Encoding;

use super::builder::CasesBuilder;
use super::column::GridParameter;
use super::header::CasesHeader;
use super::list::{Cases, WrittenAt};
use super::names::Names;
use super::notes::{NoteFinder, RowKind, is_rule};
use super::remarks::{Home, Remark};
use super::values::{CaseCells, Trust};
use super::{index, search};
use crate::declare::Origin;
use crate::error::{Diagnostics, Fault, Result, quoted};
use crate::input::sheet::{SheetReader, SheetRow, encoding_named};
use crate::scenario::points::draft::Invalid;
use crate::user_file::UserFile;
use crate::value::Value;
use crate::value::spelling::trimmed;

pub(super) fn read(
    file: &UserFile,
    names: &Names,
    grid: &[GridParameter],
    warnings: &mut Vec<String>,
    errors: &mut Diagnostics,
) -> Option<Cases> {
    let encoding = errors.keep(names.draft.encoding.as_ref().map(|label| label.read(encoding_named)).transpose())?;
    let mut reader = errors.attempt(SheetReader::open(file, encoding))?;
    let search::FoundHeader { mut header, passes_over_a_sheet, warning } =
        errors.attempt(search::find(&mut reader, names, file.named_at()))?;
    if !header.faults.is_empty() {
        header.faults.into_iter().for_each(|(fault, position)| errors.push(fault.at(&header.row.span(position))));
        return None;
    }
    if let Some(position) = header.index
        && !errors.attempt(index::counts_rows(position, &header, &mut reader))?
    {
        header.index = None;
    }
    let name = reader.name(header.reading);
    warnings.extend(warning.into_iter().chain(header_warnings(&header, &reader, &name)));

    let is_text = !reader.is_workbook();
    let trust = Trust { origin: Origin::Sheet, point_is_decimal: reader.separator(header.reading) == Some(b',') };
    let mut rows = CaseRows {
        builder: CasesBuilder::new(names.draft, header.columns.clone(), grid, trust),
        notes: NoteFinder::new(&header, is_text),
        baseline: baseline_values(&header, names),
        first_of_point: None,
        is_laid_out_anew: passes_over_a_sheet || header.index.is_some(),
        header: &header,
        names,
        file,
        encoding,
    };
    let mut added = Ok(());
    let read = header.rows(&mut reader, |row| {
        added = rows.add(row);
        if added.is_err() || rows.builder.is_full() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    errors.attempt(read.and(added))?;
    if rows.builder.count == 0 {
        errors.push(
            Fault::new("the cases file has a header, but no cases", "add a row for each case").at(file.named_at()),
        );
    }
    let written_at = WrittenAt::File { file: file.clone(), encoding, reading: header.reading };
    let home = if is_text { Home::Text(&name) } else { Home::Workbook(&name) };
    let cases = rows.builder.finish(written_at, home, warnings, errors)?;
    Some(Cases { was_misread: cases.was_misread || rows.is_laid_out_anew, ..cases })
}

fn header_warnings(header: &CasesHeader, reader: &SheetReader, name: &str) -> Vec<String> {
    let mut warnings = Vec::new();
    if reader.is_encoding_guessed() {
        warnings.push(format!(
            "{name}: the file is not Unicode, and is read as Windows-1252; \
             name its `encoding`, as in encoding = \"windows-1251\", or save it as UTF-8"
        ));
    }
    let passed_over = [
        (&header.results, "results are worked out afresh"),
        (&header.row_keys, "a case has a row for each value of a row key, unless the grid keeps fewer"),
    ];
    for (positions, reason) in passed_over.into_iter().filter(|(positions, _)| !positions.is_empty()) {
        let headers: Vec<String> = positions.iter().map(|&own| quoted(trimmed(header.row.cell(own).text))).collect();
        warnings.push(format!("{name}:{}: passed over {}, since {reason}", header.row.line, headers.join(", ")));
    }
    warnings
}

/// Each column of parameters that `baseline` names, and its value there.
fn baseline_values(header: &CasesHeader, names: &Names) -> Vec<(usize, Value)> {
    let values = names.draft.baseline.iter().flatten().filter_map(|(name, value)| {
        let named = names.column(&name.text)?;
        let column = header.columns.iter().position(|column| column.field == named.field)?;
        Some((column, named.parameter()?.read(&value.text, Origin::Typed).ok()?))
    });
    values.collect()
}

/// Makes cases of the rows below the header.
struct CaseRows<'a> {
    builder: CasesBuilder<'a>,
    notes: NoteFinder<'a>,
    /// What `baseline` asks of a case's parameters, until some case has it.
    baseline: Vec<(usize, Value)>,
    /// In a table of ours with row keys, the row with which the current point began.
    first_of_point: Option<SheetRow>,
    /// Release 0.1.0 took other rows or cells for the cases.
    is_laid_out_anew: bool,
    header: &'a CasesHeader<'a>,
    names: &'a Names<'a>,
    file: &'a UserFile,
    encoding: Option<&'static Encoding>,
}

impl CaseRows<'_> {
    fn add(&mut self, row: &SheetRow) -> Result<()> {
        if (row.line == self.header.row.line + 1 && is_rule(row)) || self.continues_point(row) {
            self.is_laid_out_anew = true;
            return Ok(());
        }
        self.is_laid_out_anew |= row.has_separator_in_padded_quote;
        let kind = self.notes.kind_of(row, || SheetReader::open(self.file, self.encoding))?;
        let start_of_row = || row.filled().next().map_or(String::new(), |(_, text)| trimmed(text).to_owned());
        match kind {
            RowKind::Case => {}
            _ if self.is_named(row) => {}
            RowKind::Defaults => self.builder.reader.remarks.add(Remark::NoParameter, row.line, start_of_row),
            RowKind::Note => {
                self.builder.reader.remarks.add(Remark::Note, row.line, start_of_row);
                self.is_laid_out_anew = true;
                return Ok(());
            }
        }
        if row.is_hidden {
            self.builder.reader.remarks.add(Remark::HiddenRow, row.line, String::new);
        }
        if let Some(position) = self.header.stray_cell(row) {
            self.builder.refuse(self.stray(row, position), row.line, || row.span(position));
        }
        let header = self.header;
        let case = CaseCells {
            cell: &|column| header.cell(row, column),
            line: row.line,
            reports_defaults: kind == RowKind::Case,
        };
        self.builder.add(&case, |column| row.span(header.position(column)))?;
        if self.baseline.iter().all(|(column, value)| self.builder.reader.values[*column] == *value) {
            self.baseline.clear();
        }
        Ok(())
    }

    /// Whether the row differs from the one that began its point in nothing but row keys and results.
    fn continues_point(&mut self, row: &SheetRow) -> bool {
        if self.header.row_keys.is_empty() {
            return false;
        }
        let continues = self.first_of_point.as_ref().is_some_and(|first| {
            let is_same = |position: usize| first.cell(position).text == row.cell(position).text;
            let is_same_case = (0..self.header.columns.len()).all(|column| is_same(self.header.position(column)));
            is_same_case && !self.header.row_keys.iter().all(|&position| is_same(position))
        });
        if !continues {
            self.first_of_point = Some(row.clone());
        }
        continues
    }

    /// Whether `baseline` or a `where` names a row that gives no parameter.
    fn is_named(&self, row: &SheetRow) -> bool {
        let columns = &self.header.columns;
        let is_named_by_label = self.names.draft.named_values.iter().any(|(name, value)| {
            let named = self.names.column(name).filter(|named| named.parameter().is_none());
            let column = named.and_then(|named| columns.iter().position(|column| column.field == named.field));
            column.is_some_and(|column| self.header.cell(row, column).label == value)
        });
        let is_default = |(column, value): &(usize, Value)| {
            columns[*column].parameter().and_then(|parameter| parameter.default(&|_| false)).as_ref() == Some(value)
        };
        is_named_by_label || (!self.baseline.is_empty() && self.baseline.iter().all(is_default))
    }

    fn stray(&self, row: &SheetRow, position: usize) -> Fault {
        // An error leaves the text to its quote, so that the same fault in many rows is said once.
        let what = match self.names.draft.invalid {
            Invalid::Error => format!("a value in column {}", position + 1),
            Invalid::Skip | Invalid::Blank => quoted(row.cell(position).text),
        };
        let fix = if position < self.header.position(0) {
            "give the column a header, or delete it; an index is passed over only if it numbers the rows with no gap"
        } else {
            "give the column a header, or clear the cell; a value that holds the separator, such as a decimal comma, needs quotes"
        };
        Fault::new(format!("{what} stands under no header"), fix)
    }
}
