//! A sheet of cases: its header, and which of its rows are cases, and which are titles, headings and notes.

use encoding_rs::Encoding;

use super::columns::{Column, NOWHERE, Names};
use super::values::{CaseReader, Flaw};
use super::{Hidden, Take, WrittenAt};
use crate::declare::Origin;
use crate::error::{Diagnostics, Fault, MOST_DIAGNOSTICS, Result, quoted};
use crate::input::codes::{Empty, RuleCodes};
use crate::input::sheet::{Content, Fit, Format, Header, SheetReader, SheetRow};
use crate::user_file::{UserFile, encoding_warning};
use crate::value::Value;
use crate::value::spelling::trimmed;

pub(super) struct CasesFile<'a> {
    sheet: SheetReader,
    reading: usize,
    header: CasesHeader<'a>,
}

impl<'a> CasesFile<'a> {
    /// With a reader for its cases, and the way to find them again.
    pub(super) fn open(
        file: &UserFile,
        names: &'a Names<'a>,
        errors: &mut Diagnostics,
    ) -> Option<(Self, CaseReader<'a>, WrittenAt)> {
        let table = names.table;
        let encoding = errors.keep(table.encoding.map(|label| label.read(encoding_named)).transpose())?;
        let mut sheet = errors.attempt(SheetReader::open(file, encoding))?;
        let conceals_rows = matches!(&sheet.format, Format::Workbook(workbook) if workbook.conceals_hidden_rows());
        if conceals_rows && table.hidden != Some(Hidden::Use) {
            let cause = "an xlsb workbook does not let us see whether it has hidden rows";
            let fix = "add hidden = \"use\" to read every row, or save it as xlsx or ods";
            errors.push(Fault::new(cause, fix).at(file.named_at()));
        }
        let named = errors.keep(table.sheet.map(|name| name.read(|name| sheet.sheet_named(name))).transpose())?;

        let fit = |found: &Header| {
            let (header, faults) = CasesHeader::new(&found.row, names);
            let own = header.columns.len() - header.parameters().count();
            match faults.is_empty() && found.has_rows_below && own == table.labels.len() + table.numbers.len() {
                true if own < header.columns.len() => Fit::Fully,
                true => Fit::Barely,
                false => Fit::Not,
            }
        };
        let Header { reading, row, .. } = errors.attempt(sheet.find_header(named, &|text| names.knows(text), &fit))?;
        let (header, faults) = CasesHeader::new(&row, names);
        if !faults.is_empty() {
            faults.into_iter().for_each(|(fault, position)| errors.push(fault.at(&row.span(position))));
            return None;
        }
        // Where commas stand between the cells, none is a decimal mark.
        let has_commas = matches!(&sheet.format, Format::Text(text) if text.separators[reading] == b',');
        let reader = CaseReader::new(names, header.columns.clone(), Origin::Sheet, has_commas);
        Some((Self { sheet, reading, header }, reader, WrittenAt::File { file: file.clone(), encoding, reading }))
    }

    /// Has the reader read each case in turn.
    pub(super) fn each(&mut self, reader: &mut CaseReader, take: Take) -> Result<()> {
        let (header, table) = (&self.header, self.header.names.table);
        // The line of the last row that gives a parameter, and whether an empty row has come since the last so far.
        let (mut last_case, mut is_after_gap, mut totals) = (0, false, Totals::default());
        if table.empty.is_some() {
            self.sheet.rows(self.reading, &mut |row| {
                last_case = if header.gives_parameter(row) { row.line } else { last_case };
                true
            })?;
        }
        self.sheet.rows(self.reading, &mut |row| {
            if header.is_title(row) {
                return true;
            }
            let (first, text) = row.filled().next().unwrap_or_default();
            let is_case = row.line < header.row.line || header.gives_parameter(row);
            is_after_gap = !is_case && (is_after_gap || row.follows_empty_row);
            if !is_case && !header.is_case_all_the_same(row, is_after_gap && row.line > last_case) {
                reader.leave_out(text, row.line);
                return true;
            }
            reader.read(&|position| row.cell(position), row.line);
            if row.is_hidden && table.hidden == Some(Hidden::Skip) {
                reader.rows_left_out += 1;
                return true;
            }
            reader.flaws.extend(header.faults_of_place(row, first).map(|(fault, at)| (Flaw::Unclear(fault), at)));
            header.look_under_no_header(row, reader);
            if let Some(fault) = totals.add_case(&reader.values) {
                reader.flaws = vec![(Flaw::Invalid(fault), first)];
            }
            if !reader.flaws.is_empty() && row.filled().all(|(_, text)| header.names.column(text).is_some()) {
                let fault = Fault::new("this is another header", "give all the cases one header, at the top");
                reader.flaws = vec![(Flaw::Unclear(fault), first)];
            }
            take(reader, row.line, &|position| if position == NOWHERE { row.whole_span() } else { row.span(position) })
        })
    }

    /// What was left out, and what may look wrong.
    pub(super) fn warnings(&self, reader: &CaseReader) -> Vec<String> {
        let (CasesHeader { names, row: SheetRow { file, line, .. }, results, .. }, mut warnings) =
            (&self.header, Vec::new());
        if let (Format::Text(text), None) = (&self.sheet.format, names.table.encoding) {
            let warning = encoding_warning(file, text.encoding);
            warnings.extend(warning.map(|warning| format!("{warning}; name its `encoding`, or save it as UTF-8")));
        }
        if !results.is_empty() {
            warnings.push(format!(
                "{file}:{line}: passed over {}, since results are worked out afresh",
                results.join(", ")
            ));
        }
        for ((cause, fix), (example, lines)) in &reader.remarks {
            let others = if lines.count > 1 { format!(" ({lines})") } else { String::new() };
            warnings.push(format!("{file}:{}: {} {cause}{others}; {fix}", lines.first_few[0], quoted(example)));
        }
        warnings
    }
}

/// The encoding that has this label in the WHATWG Encoding Standard.
fn encoding_named(label: &str) -> Result<&'static Encoding, Fault> {
    let fix = "name one as web pages do, such as utf-8, utf-16, windows-1252, shift_jis, gbk or macintosh";
    let found = Encoding::for_label_no_replacement(label.as_bytes());
    found.ok_or_else(|| Fault::new(format!("unknown `encoding` {}", quoted(label)), fix))
}

/// What the columns under a header stand for.
struct CasesHeader<'a> {
    names: &'a Names<'a>,
    row: SheetRow,
    columns: Vec<Column<'a>>,
    /// The names of results, in quotes, in a table that oddsmith wrote.
    results: Vec<String>,
    /// The position of a first column with no header, such as the index that pandas and R save.
    index: Option<usize>,
}

impl<'a> CasesHeader<'a> {
    /// With what is wrong with the cell at some position.
    fn new(row: &SheetRow, names: &'a Names<'a>) -> (Self, Vec<(Fault, usize)>) {
        let mut index = row.filled().next().and_then(|(first, _)| first.checked_sub(1));
        let (mut columns, mut results, mut faults) = (Vec::<Column>::new(), Vec::new(), Vec::new());
        // `H17,DAS` alone may be the first case of a file that has no header.
        let has_known_name = row.filled().any(|(_, text)| names.knows(text));
        for (position, text) in row.filled().filter(|(_, text)| !names.is_ignored(text)) {
            match names.column(text).or_else(|| names.column_by_other_name(text).filter(|_| has_known_name)) {
                _ if faults.len() > MOST_DIAGNOSTICS => break,
                Some(column) if columns.iter().any(|earlier| earlier.field == column.field) => {
                    let cause = format!("there are two columns for {}", quoted(column.name));
                    faults.push((Fault::new(cause, "keep one of them"), position));
                }
                Some(column) => columns.push(Column { position, ..column }),
                None if has_known_name && names.is_result(text) => results.push(quoted(trimmed(text))),
                // pandas gives this name to an index that it has read back.
                None if position == 0 && has_known_name && text == "Unnamed: 0" => index = Some(0),
                None => faults.push((names.unknown(text), position)),
            }
        }
        (Self { names, row: row.clone(), columns, results, index }, faults)
    }

    /// The columns of parameters and row keys.
    fn parameters(&self) -> impl Iterator<Item = &Column<'a>> {
        self.columns.iter().filter(|column| column.parameter().is_some())
    }

    /// The header, a copy of it, or a row above it. But sorting a sheet may put its header among the cases.
    fn is_title(&self, row: &SheetRow) -> bool {
        if row.line >= self.row.line {
            return row.filled().eq(self.row.filled());
        }
        let is_full = self.parameters().next().is_some() && row.filled().count() >= self.columns.len();
        !(is_full && self.parameters().all(|column| self.is_value(column, &row.cell(column.position).text)))
    }

    /// A note starts in the first column, and that may be a parameter's. Prose alone in its row gives none.
    fn gives_parameter(&self, row: &SheetRow) -> bool {
        let Some(column) = self.parameters().find(|own| !row.cell(own.position).is_empty()) else { return false };
        let is_prose = |text: &str| {
            let has_words = text.contains(char::is_whitespace) && !text.starts_with(|c: char| c.is_ascii_digit());
            (has_words || text.starts_with(['`', '#', '*'])) && !self.is_value(column, text)
        };
        let is_alone = self.row.filled().nth(1).is_some() && row.filled().nth(1).is_none();
        !(is_alone && is_prose(trimmed(&row.cell(column.position).text)))
    }

    fn is_value(&self, column: &Column, text: &str) -> bool {
        let value =
            column.parameter().and_then(|own| own.read(column.answer(text).unwrap_or(text), Origin::Sheet).ok());
        let codes = RuleCodes::of(self.names.table.declaration).filter(|codes| codes.field == column.field);
        value.is_some_and(|value| codes.is_none_or(|codes| codes.read(&value).is_ok()))
    }

    /// Whether a row that gives no parameter is a case, and not a heading or a note.
    fn is_case_all_the_same(&self, row: &SheetRow, is_below_table: bool) -> bool {
        let is_filled = |column: &Column| !row.cell(column.position).is_empty();
        match self.names.table.empty {
            _ if !self.columns.iter().any(is_filled) => false,
            _ if self.parameters().next().is_none() => true,
            Some(Empty::Default) => !is_below_table,
            // Where a case may have one cell only, prose under a parameter may be a mistyped value.
            Some(_) => !is_below_table && self.parameters().any(is_filled),
            None => false,
        }
    }

    /// Why a case may not be meant as it stands, and the position to blame. `first` is that of its first cell.
    fn faults_of_place(&self, row: &SheetRow, first: usize) -> impl Iterator<Item = (Fault, usize)> {
        let hidden = (row.is_hidden && self.names.table.hidden.is_none()).then(|| {
            let fix = "add hidden = \"use\" to make cases of hidden rows, or hidden = \"skip\" to leave them out";
            (Fault::new("the row is hidden", fix), first)
        });
        let above = (row.line < self.row.line).then(|| {
            (Fault::new("this case stands above the header", "move the header to the top of the table"), first)
        });
        // A heading that is merged across its row gives no parameter.
        let covered = self.parameters().find(|own| row.cell(own.position).content == Content::Covered);
        let covered = covered.filter(|_| self.gives_parameter(row)).map(|covered| {
            let cause = format!("the cell under `{}` is merged with one to its left", covered.name);
            (Fault::new(cause, "give each parameter a cell of its own"), covered.position)
        });
        hidden.into_iter().chain(above).chain(covered)
    }

    fn look_under_no_header(&self, row: &SheetRow, reader: &mut CaseReader) {
        for (position, text) in row.filled().filter(|(position, _)| self.row.cell(*position).is_empty()) {
            if self.index != Some(position) {
                // An error leaves the text to its quote, so that the same fault in many rows is said once.
                let is_kept = self.names.table.keeps_invalid;
                let what = if is_kept { quoted(text) } else { format!("a value in column {}", position + 1) };
                let fix = "give the column a header, or clear the cell; \
                           a value that holds the separator, such as a decimal comma, needs quotes";
                reader.flaws.push((Flaw::Invalid(Fault::new(format!("{what} stands under no header"), fix)), position));
            } else if trimmed(text).parse::<f64>().is_err() {
                let remark = ("is passed over, since its column has no header", "give it one to have it read");
                reader.remark(remark, text, row.line);
            }
        }
    }
}

/// Spots a spreadsheet's row of totals, which would often pass for one more case.
#[derive(Default)]
struct Totals {
    /// Of each column, over the cases seen.
    sums: Vec<f64>,
    cases: u64,
}

impl Totals {
    const WORDS: [&str; 11] =
        ["total", "totals", "grand total", "sum", "summe", "gesamt", "somme", "suma", "totale", "totaal", "razem"];

    /// A name alone is no proof, so a column must add up too.
    fn add_case(&mut self, values: &[Value]) -> Option<Fault> {
        self.sums.resize(values.len(), 0.0);
        let (mut is_labelled, mut adds_up) = (false, false);
        for (value, sum) in values.iter().zip(&mut self.sums) {
            match value {
                Value::Text(text) => {
                    let text = text.trim_end_matches(':');
                    is_labelled |= Self::WORDS.iter().any(|word| word.eq_ignore_ascii_case(text));
                }
                Value::Number(number) => {
                    let number = number.to_f64();
                    adds_up |= (number - *sum).abs() < 1e-9 * number.abs();
                    *sum += number;
                }
                _ => {}
            }
        }
        self.cases += 1;
        (is_labelled && adds_up && self.cases > 2).then(|| {
            Fault::new("this row totals the rows above it", "delete it; if it is a case, give it another label")
        })
    }
}
