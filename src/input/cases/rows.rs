//! The rows that cases are written in: a list in the scenario, or a sheet with a header, headings and notes.

use std::ops::ControlFlow;

use super::columns::{Column, FileColumns, Holds, Names};
use super::values::{CaseReader, Flaw};
use super::{Empty, Hidden, InlineCase, RuleCodes, Table, TypedCases, WrittenAt};
use crate::declare::Origin;
use crate::error::{Diagnostic, Diagnostics, Fault, Result, Span, quoted};
use crate::input::sheet::{Content, Fit, Header, SheetCell, SheetReader, SheetRow, encoding_named};
use crate::user_file::{InputFiles, UserFile, encoding_warning};
use crate::value::Value;
use crate::value::spelling::trimmed;

/// Is given a reader that has just read a case, the case's line, and the place of each position in its row.
type Take<'t, 'a> = &'t mut dyn FnMut(&mut CaseReader<'a>, usize, &dyn Fn(usize) -> Span) -> ControlFlow<()>;

pub(super) struct Rows<'a> {
    names: &'a Names<'a>,
    /// In written order, but for the row keys, which come last.
    pub(super) columns: Vec<Column<'a>>,
    source: Source<'a>,
}

enum Source<'a> {
    Inline(&'a [InlineCase]),
    File(Box<CasesFile>),
}

struct CasesFile {
    file: UserFile,
    reader: SheetReader,
    header: Header,
    results: Vec<usize>,
    index: Option<usize>,
}

impl<'a> Rows<'a> {
    pub(super) fn open(
        typed: &'a TypedCases,
        names: &'a Names<'a>,
        inputs: &mut InputFiles,
        errors: &mut Diagnostics,
    ) -> Option<Self> {
        let (mut columns, source) = match typed {
            TypedCases::Inline(cases) => (inline_columns(cases, names, errors), Source::Inline(cases)),
            TypedCases::File(path) => {
                let file = errors.attempt(inputs.open(&path.text, &path.span))?;
                let (columns, file) = CasesFile::open(file, names, errors)?;
                (columns, Source::File(Box::new(file)))
            }
        };
        columns.sort_by_key(|column| matches!(column.holds, Holds::Key(_)));
        Some(Self { names, columns, source })
    }

    pub(super) fn reader(&self, table: &'a Table<'a>) -> CaseReader<'a> {
        let (origin, point_is_decimal) = match &self.source {
            Source::Inline(_) => (Origin::Typed, true),
            Source::File(file) => (Origin::Sheet, file.reader.has_commas(file.header.reading)),
        };
        CaseReader::new(table, self.columns.clone(), origin, point_is_decimal)
    }

    /// Whether a parameter that a case leaves out has its default.
    pub(super) fn takes_defaults(&self) -> bool {
        matches!(self.source, Source::Inline(_)) || self.names.table.keys.empty == Some(Empty::Default)
    }

    pub(super) fn written_at(&self) -> WrittenAt {
        match &self.source {
            Source::Inline(cases) => WrittenAt::Inline(cases.iter().map(|(span, _)| span.clone()).collect()),
            Source::File(own) => {
                WrittenAt::File { file: own.file.clone(), encoding: own.reader.encoding(), reading: own.header.reading }
            }
        }
    }

    /// Has the reader read each case in turn.
    pub(super) fn each(&mut self, reader: &mut CaseReader<'a>, take: Take<'_, 'a>) -> Result<()> {
        match &mut self.source {
            Source::Inline(cases) => {
                let mut numbered = (1..).zip(cases.iter());
                let _ = numbered.try_for_each(|(number, case)| read_inline(case, number, self.names, reader, take));
                Ok(())
            }
            Source::File(file) => file.each(&self.columns, self.names, reader, take),
        }
    }

    pub(super) fn check_has_cases(&self, count: u64, reader: &CaseReader) -> Result<(), Diagnostic> {
        let (Source::File(own), 0) = (&self.source, count) else { return Ok(()) };
        let fix = match reader.rows_left_out {
            0 => "add a row for each case",
            _ => "give each case a parameter, or add empty = \"default\" to make cases of the rows that give none",
        };
        Err(Fault::new("the cases file has a header, but no cases", fix).at(own.file.named_at()))
    }

    /// What was left out, and what may look wrong. They quote the file, so they are not for publishing.
    pub(super) fn warnings(&self, reader: &CaseReader) -> Vec<String> {
        let Source::File(own) = &self.source else { return Vec::new() };
        let (header, mut warnings) = (&own.header.row, Vec::new());
        let found = own.reader.encoding().filter(|_| self.names.table.keys.encoding.is_none());
        if let Some(warning) = found.and_then(|found| encoding_warning(own.file.path(), found)) {
            warnings.push(format!("{warning}; name its `encoding`, or save it as UTF-8"));
        }
        if !own.results.is_empty() {
            let results: Vec<String> = own.results.iter().map(|&own| quoted(trimmed(header.cell(own).text))).collect();
            let (file, line, results) = (&header.file, header.line, results.join(", "));
            warnings.push(format!("{file}:{line}: passed over {results}, since results are worked out afresh"));
        }
        for ((cause, fix), (example, lines)) in &reader.remarks {
            let (first, example) = (lines.first().unwrap_or_default(), quoted(example));
            let others = if lines.count() > 1 { format!(" ({lines})") } else { String::new() };
            warnings.push(format!("{}:{first}: {example} {cause}{others}; {fix}", header.file));
        }
        warnings
    }
}

/// In order of first appearance.
fn inline_columns<'a>(cases: &[InlineCase], names: &Names<'a>, errors: &mut Diagnostics) -> Vec<Column<'a>> {
    let (mut columns, mut unknown) = (Vec::<Column>::new(), Vec::new());
    for (name, _) in cases.iter().flat_map(|(_, pairs)| pairs).filter(|(name, _)| !names.is_ignored(&name.text)) {
        match names.column(&name.text) {
            _ if errors.is_full() => break,
            Some(column) if columns.iter().any(|earlier| earlier.field == column.field) => {}
            // Each case has keys of its own, so no one header asks a question of them all.
            Some(column) => columns.push(Column { question: None, position: column.field, ..column }),
            None if unknown.contains(&&name.text) => {}
            None => {
                unknown.push(&name.text);
                errors.push(names.unknown(&name.text).at(&name.span));
            }
        }
    }
    columns
}

/// An inline case is a row in which each field is a position.
fn read_inline<'a>(
    (span, pairs): &InlineCase,
    number: usize,
    names: &Names,
    reader: &mut CaseReader<'a>,
    take: Take<'_, 'a>,
) -> ControlFlow<()> {
    let (mut given, mut twice) = (std::collections::HashMap::new(), None);
    for (name, value) in pairs.iter().filter(|(name, _)| !names.is_ignored(&name.text)) {
        let Some(column) = names.column(&name.text) else { continue };
        let text = column.question.and_then(|question| question.answer(&value.text)).unwrap_or(&value.text);
        if given.insert(column.field, (text, &value.span)).is_some() {
            twice = Some((Fault::new(format!("{} is given twice", quoted(&name.text)), "keep one"), column.field));
        }
    }
    reader.read(&|field| SheetCell::of_text(given.get(&field).map_or("", |(text, _)| text)), number);
    reader.flaws.extend(twice.map(|(fault, field)| (Flaw::Unclear(fault), field)));
    take(reader, number, &|field| given.get(&field).map_or(span, |(_, span)| span).clone())
}

impl CasesFile {
    fn open<'a>(file: UserFile, names: &Names<'a>, errors: &mut Diagnostics) -> Option<(Vec<Column<'a>>, Self)> {
        let keys = names.table.keys;
        let encoding = errors.keep(keys.encoding.as_ref().map(|label| label.read(encoding_named)).transpose())?;
        let mut reader = errors.attempt(SheetReader::open(&file, encoding))?;
        if reader.conceals_hidden_rows() && keys.hidden != Some(Hidden::Use) {
            let cause = "an xlsb workbook does not let us see whether it has hidden rows";
            let fix = "add hidden = \"use\" to read every row, or save it as xlsx or ods";
            errors.push(Fault::new(cause, fix).at(file.named_at()));
        }
        let sheet = keys.sheet.as_ref().map(|sheet| sheet.read(|name| reader.sheet_named(name)));
        let sheet = errors.keep(sheet.transpose())?;

        let is_name = |text: &str| names.column(text).is_some() || names.is_ignored(text);
        let fit = |header: &Header| {
            let FileColumns { read, faults, .. } = FileColumns::new(&header.row, names);
            let own = read.iter().filter(|column| column.parameter().is_none()).count();
            match faults.is_empty() && header.has_rows_below && own == keys.labels.len() + keys.numbers.len() {
                true if own < read.len() => Fit::Fully,
                true => Fit::Barely,
                false => Fit::Not,
            }
        };
        let header = errors.attempt(reader.find_header(sheet, &is_name, &fit))?;
        let FileColumns { read, results, index, faults } = FileColumns::new(&header.row, names);
        if !faults.is_empty() {
            faults.into_iter().for_each(|(fault, position)| errors.push(fault.at(&header.row.span(position))));
            return None;
        }
        Some((read, Self { file, reader, header, results, index }))
    }

    fn each<'a>(
        &mut self,
        columns: &[Column],
        names: &Names,
        reader: &mut CaseReader<'a>,
        take: Take<'_, 'a>,
    ) -> Result<()> {
        let (Header { reading, row: header, .. }, table, keys) = (&self.header, names.table, names.table.keys);
        let mut rows = RowKinds { header, columns, table, last_case: 0, is_after_gap: false };
        if keys.empty.is_some() {
            self.reader.rows(*reading, &mut |row| {
                rows.last_case = if rows.gives_parameter(row) { row.line } else { rows.last_case };
                ControlFlow::Continue(())
            })?;
        }
        let mut totals = Totals::default();
        self.reader.rows(*reading, &mut |row| {
            match rows.kind_of(row) {
                RowKind::Case => reader.read(&|position| row.cell(position), row.line),
                RowKind::Title => return ControlFlow::Continue(()),
                RowKind::Note => {
                    reader.leave_out(row);
                    return ControlFlow::Continue(());
                }
            }
            let first = row.filled().next().map_or(0, |(position, _)| position);
            match keys.hidden {
                Some(Hidden::Skip) if row.is_hidden => {
                    reader.rows_left_out += 1;
                    return ControlFlow::Continue(());
                }
                None if row.is_hidden => {
                    let fix =
                        "add hidden = \"use\" to make cases of hidden rows, or hidden = \"skip\" to leave them out";
                    reader.flaws.push((Flaw::Unclear(Fault::new("the row is hidden", fix)), first));
                }
                _ => {}
            }
            reader.flaws.extend(rows.fault_of_place(row).map(|(fault, position)| (Flaw::Unclear(fault), position)));
            for (position, text) in row.filled().filter(|(position, _)| header.cell(*position).is_empty()) {
                if self.index != Some(position) {
                    reader.flaws.push((Flaw::Invalid(under_no_header(text, position, table)), position));
                } else if trimmed(text).parse::<f64>().is_err() {
                    let remark = ("is passed over, since its column has no header", "give it one to have it read");
                    reader.remark(remark, text, row.line);
                }
            }
            if let Some(fault) = totals.add_case(&reader.values) {
                reader.flaws = vec![(Flaw::Invalid(fault), first)];
            }
            if !reader.flaws.is_empty() && row.filled().all(|(_, text)| names.column(text).is_some()) {
                let fault = Fault::new("this is another header", "give all the cases one header, at the top");
                reader.flaws = vec![(Flaw::Unclear(fault), first)];
            }
            take(reader, row.line, &|position| row.span(position))
        })
    }
}

fn under_no_header(text: &str, position: usize, table: &Table) -> Fault {
    // An error leaves the text to its quote, so that the same fault in many rows is said once.
    let what = if table.keeps_invalid { quoted(text) } else { format!("a value in column {}", position + 1) };
    Fault::new(
        format!("{what} stands under no header"),
        "give the column a header, or clear the cell; \
         a value that holds the separator, such as a decimal comma, needs quotes",
    )
}

enum RowKind {
    Case,
    /// The header, a copy of it, or a row above it.
    Title,
    /// A heading or a note.
    Note,
}

/// Tells the kinds of a sheet's rows, which it is shown in order.
struct RowKinds<'r> {
    header: &'r SheetRow,
    columns: &'r [Column<'r>],
    table: &'r Table<'r>,
    /// The line of the last row that gives a parameter. It is known only under the key `empty`.
    last_case: usize,
    /// An empty row has come since the last row that gave a parameter.
    is_after_gap: bool,
}

impl RowKinds<'_> {
    fn kind_of(&mut self, row: &SheetRow) -> RowKind {
        let mut parameters = self.columns.iter().filter(|column| column.parameter().is_some()).peekable();
        let has_parameters = parameters.peek().is_some();
        if row.line < self.header.line {
            // Sorting a sheet may put its header among the cases.
            let is_full = has_parameters && row.filled().count() >= self.columns.len();
            let is_case = is_full && parameters.all(|column| self.is_value(column, row.cell(column.position).text));
            return if is_case { RowKind::Case } else { RowKind::Title };
        }
        if row.filled().eq(self.header.filled()) {
            return RowKind::Title;
        }
        let has_own_cell = || self.columns.iter().any(|column| !row.cell(column.position).is_empty());
        if self.gives_parameter(row) || (!has_parameters && has_own_cell()) {
            self.is_after_gap = false;
            return RowKind::Case;
        }
        self.is_after_gap |= row.follows_empty_row;
        let is_below_table = self.is_after_gap && row.line > self.last_case;
        match self.table.keys.empty {
            _ if is_below_table || !has_own_cell() => RowKind::Note,
            Some(Empty::Default) => RowKind::Case,
            // Where a case may have one cell only, prose under a parameter may be a mistyped value.
            Some(_) if self.parameter_cell(row).is_some() => RowKind::Case,
            _ => RowKind::Note,
        }
    }

    /// Why a case's cells may not belong under the headers above them, and the position to blame.
    fn fault_of_place(&self, row: &SheetRow) -> Option<(Fault, usize)> {
        if row.line < self.header.line {
            let fix = "move the header to the top of the table";
            return Some((Fault::new("this case stands above the header", fix), row.filled().next()?.0));
        }
        let is_covered =
            |own: &&Column| own.parameter().is_some() && row.cell(own.position).content == Content::Covered;
        // A heading that is merged across its row gives no parameter.
        let covered = self.columns.iter().find(is_covered).filter(|_| self.gives_parameter(row))?;
        let cause = format!("the cell under `{}` is merged with one to its left", covered.name);
        Some((Fault::new(cause, "give each parameter a cell of its own"), covered.position))
    }

    fn parameter_cell<'c>(&self, row: &'c SheetRow) -> Option<(&Column<'_>, &'c str)> {
        let columns = self.columns.iter().filter(|column| column.parameter().is_some());
        columns.map(|column| (column, trimmed(row.cell(column.position).text))).find(|(_, text)| !text.is_empty())
    }

    /// A note starts in the first column, and that may be a parameter's. Prose alone in its row gives none.
    fn gives_parameter(&self, row: &SheetRow) -> bool {
        let Some((column, text)) = self.parameter_cell(row) else { return false };
        let is_prose = || {
            let has_words = text.contains(char::is_whitespace) && !text.starts_with(|c: char| c.is_ascii_digit());
            (has_words || text.starts_with(['`', '#', '*'])) && !self.is_value(column, text)
        };
        self.header.filled().nth(1).is_none() || row.filled().nth(1).is_some() || !is_prose()
    }

    fn is_value(&self, column: &Column, text: &str) -> bool {
        let text = column.question.and_then(|question| question.answer(text)).unwrap_or(text);
        let Some(Ok(value)) = column.parameter().map(|own| own.read(text, Origin::Sheet)) else { return false };
        let codes = RuleCodes::of(self.table.declaration).filter(|codes| codes.field == column.field);
        codes.is_none_or(|codes| codes.read(&value).is_ok())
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
                    is_labelled |= Self::WORDS.iter().any(|word| word.eq_ignore_ascii_case(text.trim_end_matches(':')));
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
