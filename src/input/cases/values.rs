//! Reads one case's cells as values.
//!
//! A column takes the first of these that says something:
//!
//! 1. its own cell;
//! 2. the codes in the case's `rules`, or in the grid's;
//! 3. the case that it inherits from: the one above under `empty = "above"`, or else the baseline;
//! 4. what `empty` says, without which an empty cell in a file is refused.
//!
//! Codes only fill cells here. Whether they agree with the rest is judged for each point, with the grid's values known.

use indexmap::{IndexMap, IndexSet};

use super::columns::{Column, Holds, NOWHERE, Names};
use crate::declare::{Origin, Parameter, Preset};
use crate::error::{Fault, quoted};
use crate::input::codes::{Coded, Empty, RuleCodes, coded, not_offered};
use crate::input::sheet::{Content, Lines, SheetCell};
use crate::value::Value;
use crate::value::spelling::{self, trimmed};

/// What spreadsheets show for a formula that failed, which a text file keeps as text.
const ERRORS: [&str; 12] = [
    "#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#ERROR!", "#NV", "#WERT!",
    "#BEZUG!",
];

/// What is wrong with a case.
#[derive(Clone)]
pub(super) enum Flaw {
    /// It is no game. The table's `invalid` says what becomes of it.
    Invalid(Fault),
    /// It may be one game or another. Skipping it would drop a case that the user meant, so it is always refused.
    Unclear(Fault),
}

/// What a cell, a code or another case says of a column, if anything.
pub(super) type Said = Option<Result<Value, Flaw>>;

/// A warning's cause, which follows the text that it is about, and its fix.
type Remark = (&'static str, &'static str);

#[derive(Clone)]
pub(super) struct CaseReader<'a> {
    pub(super) names: &'a Names<'a>,
    pub(super) origin: Origin,
    /// `1.125` cannot mean 1125.
    point_is_decimal: bool,
    /// Those that are written, with the row keys last, and then the parameters whose default depends on them.
    pub(super) columns: Vec<Column<'a>>,
    pub(super) written: usize,
    codes: Option<RuleCodes>,
    /// What each of the grid's `rules` sets, if it can be read.
    grid_codes: Vec<Vec<Coded>>,
    /// By written column: what the last case said, and what a case takes where it says nothing.
    said: Vec<Said>,
    pub(super) inherited: Vec<Said>,
    /// By written column, the first currency seen.
    currencies: Vec<Option<&'static str>>,
    /// Whether a rule has been answered with a tick, and with an `x`.
    marks: [bool; 2],
    /// The last case's values by column, and its flaws with their positions in its row.
    pub(super) values: Vec<Value>,
    pub(super) flaws: Vec<(Flaw, usize)>,
    /// Each with its first text, and its lines.
    pub(super) remarks: IndexMap<Remark, (String, Lines)>,
    pub(super) rows_left_out: u64,
    pub(super) paths: IndexSet<(usize, String)>,
}

impl<'a> CaseReader<'a> {
    pub(super) fn new(names: &'a Names, mut columns: Vec<Column<'a>>, origin: Origin, point_is_decimal: bool) -> Self {
        let (table, written) = (names.table, columns.len());
        columns.sort_by_key(|column| matches!(column.holds, Holds::Key(_)));
        for (field, parameter) in table.declaration.parameters.iter().enumerate() {
            let is_set = columns.iter().any(|own| own.field == field) || table.grid.contains(&field);
            if matches!(parameter.preset, Preset::Derived(..)) && !is_set {
                columns.push(Column::new(field, parameter.name, Holds::Parameter(parameter)));
            }
        }
        let codes = RuleCodes::of(table.declaration);
        Self {
            names,
            origin,
            point_is_decimal,
            columns,
            written,
            codes,
            grid_codes: table.grid_codes.iter().filter_map(|text| codes?.read(text).ok()).collect(),
            said: Vec::new(),
            inherited: Vec::new(),
            currencies: vec![None; written],
            marks: [false; 2],
            values: Vec::new(),
            flaws: Vec::new(),
            remarks: IndexMap::new(),
            rows_left_out: 0,
            paths: IndexSet::new(),
        }
    }

    /// The parameters that the last case gave, for others to inherit. Its labels and numbers stay its own.
    pub(super) fn as_baseline(&self) -> Vec<Said> {
        self.said.iter().zip(&self.columns).map(|(said, column)| column.parameter().and(said.clone())).collect()
    }

    fn inherits_from_above(&self) -> bool {
        self.origin == Origin::Sheet && self.names.table.empty == Some(Empty::Above)
    }

    /// `cell` gives the cell at a position in the case's row.
    pub(super) fn read<'c>(&mut self, cell: &dyn Fn(usize) -> &'c SheetCell, line: usize) {
        if self.inherits_from_above() {
            std::mem::swap(&mut self.inherited, &mut self.said);
        }
        self.said.clear();
        for column in 0..self.written {
            let cell = cell(self.columns[column].position);
            let said = (!cell.is_empty()).then(|| self.read_cell(column, cell, line));
            self.said.push(said);
        }
        let has_codes = self.said.iter().any(Option::is_none) && self.fill_empty_cells();

        self.values.clear();
        self.flaws.clear();
        for (index, column) in self.columns.iter().enumerate() {
            let said = self.said.get(index).cloned().flatten();
            let value = said.unwrap_or_else(|| self.left_out(index, has_codes)).unwrap_or_else(|flaw| {
                self.flaws.push((flaw, column.position));
                text_value(trimmed(&cell(column.position).text))
            });
            self.values.push(value);
        }
        let unclear = (self.names.table.declaration.check_given)(&|name| self.is_given(name)).err();
        self.flaws.extend(unclear.map(|fault| (Flaw::Unclear(fault), NOWHERE)));
    }

    /// Hands over the last case's flaws that stop the table, and gives the problem that it is kept with, if any.
    pub(super) fn report(&mut self, refuse: &mut dyn FnMut(Fault, usize)) -> Option<String> {
        let problem = self.flaws.iter().find_map(|(flaw, _)| match flaw {
            Flaw::Invalid(fault) if self.names.table.keeps_invalid => Some(fault.cause.clone()),
            _ => None,
        });
        // A case that is no game on any reading need not be clear.
        if problem.is_none() {
            self.flaws.drain(..).for_each(|(Flaw::Invalid(fault) | Flaw::Unclear(fault), at)| refuse(fault, at));
        }
        problem
    }

    /// Counts a heading or a note. No cell is merged down across one.
    pub(super) fn leave_out(&mut self, text: &str, line: usize) {
        let fix = "to make a case of it, give it a parameter, or add empty = \"default\"";
        self.remark(("gives no parameter, so its row is left out as a heading or a note", fix), text, line);
        self.rows_left_out += 1;
        self.said.clear();
    }

    pub(super) fn remark(&mut self, remark: Remark, text: &str, line: usize) {
        self.remarks.entry(remark).or_insert_with(|| (trimmed(text).to_owned(), Lines::default())).1.add(line);
    }

    fn read_cell(&mut self, index: usize, cell: &SheetCell, line: usize) -> Result<Value, Flaw> {
        let column = self.columns[index];
        let in_column = |fault: Fault| Fault::new(format!("{}: {}", quoted(column.name), fault.cause), fault.fix);
        match (cell.value(), column.holds) {
            (Err(fault), _) if cell.content == Content::UnworkedFormula => Err(Flaw::Unclear(in_column(fault))),
            (_, Holds::Label) => self.label(cell, line).map_err(|fault| Flaw::Unclear(in_column(fault))),
            (Err(fault), _) => Err(Flaw::Invalid(in_column(fault))),
            (Ok(text), Holds::Parameter(parameter) | Holds::Key(parameter)) => self.parameter(column, parameter, text),
            (Ok(text), Holds::Number) => {
                let amount = spelling::amount(text, self.point_is_decimal || cell.content != Content::Text);
                let amount = amount.map_err(|fault| Flaw::Invalid(in_column(fault)))?;
                let in_format = if let Content::Number(currency) = cell.content { currency } else { None };
                let currency = amount.currency.or(in_format);
                self.check_currency(index, currency).map_err(|fault| Flaw::Unclear(in_column(fault)))?;
                Ok(Value::Number(amount.number))
            }
        }
    }

    fn label(&mut self, cell: &SheetCell, line: usize) -> Result<Value, Fault> {
        let (text, is_in_file) = (trimmed(cell.shown.as_ref().unwrap_or(&cell.text)), self.origin == Origin::Sheet);
        if cell.content == Content::Error || (is_in_file && text.starts_with('#') && ERRORS.contains(&text)) {
            SheetCell::new(text.to_owned(), Content::Error).value()?;
        }
        if cell.content == Content::NumberOfUnknownFormat {
            let cause = "is a label held as a number, and this kind of workbook hides from us how it is shown";
            self.remark((cause, "to keep leading zeros or a percent sign, save it as xlsx or ods"), text, line);
        }
        if text.contains(char::REPLACEMENT_CHARACTER) {
            let cause = "holds characters that were lost in decoding";
            self.remark((cause, "check `encoding`, or type them again"), text, line);
        }
        Ok(text_value(&spelling::label(if is_in_file { spelling::unguarded(text) } else { text })))
    }

    fn check_currency(&mut self, column: usize, currency: Option<&'static str>) -> Result<(), Fault> {
        let Some(currency) = currency else { return Ok(()) };
        let first = *self.currencies[column].get_or_insert(currency);
        if spelling::is_same_currency(first, currency) {
            return Ok(());
        }
        let fix = "convert the amounts to one currency, or name the column in `labels` and not in `numbers`";
        Err(Fault::new(format!("it has two currencies, {first} and {currency}"), fix))
    }

    fn parameter(&mut self, column: Column, parameter: &Parameter, text: &str) -> Result<Value, Flaw> {
        let answer = column.answer(text);
        let value = parameter.read(answer.unwrap_or(text), self.origin).map_err(Flaw::Invalid)?;
        if answer.is_some() || matches!(value, Value::Flag(_)) {
            let marks = [["✓", "✔"], ["x", "X"]].map(|marks| marks.contains(&text));
            self.marks = [self.marks[0] | marks[0], self.marks[1] | marks[1]];
            if self.marks == [true; 2] && marks != [false; 2] {
                let cause = "`x` means yes, but beside ticks it may as well mean no";
                return Err(Flaw::Unclear(Fault::new(cause, "write yes and no")));
            }
        }
        if let Some(set_others) = parameter.sets_others {
            set_others(text).map_err(Flaw::Invalid)?;
        }
        if parameter.domain.file_reader().is_some() && matches!(value, Value::Text(_)) {
            self.paths.insert((column.field, text.to_owned()));
        }
        Ok(value)
    }

    /// Fills what the codes and the inherited case give, and tells whether the case has codes.
    fn fill_empty_cells(&mut self) -> bool {
        let of_codes = self.codes.and_then(|codes| Some((codes, self.column_of(codes.field)?)));
        let codes_in =
            |said: &[Said]| of_codes.and_then(|(codes, at)| codes.read(said.get(at)?.as_ref()?.as_ref().ok()?).ok());
        let own_codes = codes_in(&self.said);
        // What the row above has from its codes stands in no cell, and is not meant for a row with other codes.
        let has_other_codes = own_codes.is_some() && self.inherits_from_above();
        let coded_above = has_other_codes.then(|| codes_in(&self.inherited)).flatten().unwrap_or_default();
        // The codes of an inherited `rules` have filled the inherited case already.
        let lists = if own_codes.is_some() { own_codes.as_slice() } else { &self.grid_codes };
        for (index, said) in self.said.iter_mut().enumerate().filter(|(_, said)| said.is_none()) {
            let Column { field, name, .. } = self.columns[index];
            let mut values = lists.iter().map(|list| coded(list, field));
            let first = values.next().flatten();
            *said = if values.all(|value| value == first) {
                let inherited = self.inherited.get(index).filter(|_| coded(&coded_above, field).is_none());
                first.cloned().map(Ok).or_else(|| inherited?.clone())
            } else {
                let cause = format!("the case leaves out `{name}`, on which the grid's codes differ");
                Some(Err(Flaw::Unclear(Fault::new(cause, "give it in every case, or in none"))))
            };
        }
        let has_codes =
            !lists.is_empty() || of_codes.is_some_and(|(_, column)| matches!(self.said[column], Some(Ok(_))));
        // A variation may depart from its baseline's codes. They then no longer describe it, and only give its defaults.
        if let Some((codes, column)) = of_codes.filter(|_| own_codes.is_none() && !self.inherits_from_above())
            && let Some(Ok(inherited)) = &self.said[column]
            && codes.read(inherited).is_ok_and(|coded| coded.iter().any(|own| self.departs_from(own)))
        {
            self.said[column] = Some(Ok(Value::Empty));
        }
        has_codes
    }

    fn departs_from(&self, coded: &Coded) -> bool {
        let said = self.column_of(coded.field).map(|column| &self.said[column]);
        coded.code.is_some() && matches!(said, Some(Some(Ok(value))) if *value != coded.value)
    }

    /// Whether the last case or the grid says what a parameter is.
    fn is_given(&self, name: &str) -> bool {
        let Some(field) = self.names.table.declaration.parameter(name) else { return false };
        self.column_of(field).is_some_and(|own| self.said[own].is_some()) || self.names.table.grid.contains(&field)
    }

    pub(super) fn column_of(&self, field: usize) -> Option<usize> {
        self.columns[..self.written].iter().position(|column| column.field == field)
    }

    /// The value of a column of which nothing is said.
    fn left_out(&self, index: usize, has_codes: bool) -> Result<Value, Flaw> {
        let (column, empty) = (self.columns[index], self.names.table.empty);
        let Some(parameter) = column.parameter() else { return Ok(Value::Empty) };
        let is_given = |name: &str| self.is_given(name);
        // With no row key, a case keeps all its rows.
        let default = if let Holds::Key(_) = column.holds { Some(Value::Empty) } else { parameter.default(&is_given) };
        let Some(default) = default else {
            let cause = format!("`{}` is empty, and has no default", parameter.name);
            return Err(Flaw::Invalid(Fault::new(cause, format!("give it {}", parameter.domain.in_words()))));
        };
        let silence = self.codes.filter(|_| has_codes).and_then(|codes| codes.fault_of_silence(parameter));
        let may_be_empty = matches!(parameter.preset, Preset::Unset) && parameter.sets_others.is_none();
        let is_inline = self.origin == Origin::Typed && silence.is_none();
        if index >= self.written || may_be_empty || is_inline || empty == Some(Empty::Default) {
            return Ok(default);
        }
        let no = match column.question {
            Some(question) => parameter.read(question.no, Origin::Typed).ok(),
            None => not_offered(parameter),
        };
        let fix = match (empty, no) {
            (Some(Empty::No), Some(no)) => return Ok(no),
            (Some(Empty::No), None) => {
                "fill it in: under empty = \"no\", only a rule that may not be offered is left empty"
            }
            (Some(_), _) => "fill it in: the cell just above it has no value either",
            (None, no) => &format!(
                "fill it in, or say what an empty cell means: add empty = \"default\"{}; \
                 for cells that were merged, add empty = \"above\"",
                if no.is_some() { ", or empty = \"no\" for a rule that is not offered" } else { "" }
            ),
        };
        let fault = Fault::new(format!("the cell under `{}` is empty", parameter.name), fix);
        Err(Flaw::Unclear(silence.filter(|_| self.origin == Origin::Typed).unwrap_or(fault)))
    }
}

fn text_value(text: &str) -> Value {
    if text.is_empty() { Value::Empty } else { Value::Text(text.into()) }
}
