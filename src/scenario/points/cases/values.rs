//! Reads one case's cells as values.

use super::column::{CaseColumn, GridParameter, Holds};
use super::label_codes::CaseRules;
use super::remarks::{Remark, Remarks};
use crate::declare::{Declaration, Origin, Parameter, Preset, Setting};
use crate::error::{Fault, quoted};
use crate::input::sheet::{Content, SheetCell};
use crate::value::Value;
use crate::value::spelling::{self, trimmed};

/// How far the cells' text can be trusted.
#[derive(Clone, Copy)]
pub(super) struct Trust {
    pub(super) origin: Origin,
    /// `1.125` cannot mean 1125.
    pub(super) point_is_decimal: bool,
}

/// One case as it is written.
pub(super) struct CaseCells<'a, 'c> {
    /// By column.
    pub(super) cell: &'a dyn Fn(usize) -> SheetCell<'c>,
    pub(super) line: usize,
    /// Whether to tell the user of each default that it takes.
    pub(super) reports_defaults: bool,
}

pub(super) struct ValueReader<'a> {
    declaration: &'static Declaration,
    grid: &'a [GridParameter],
    trust: Trust,
    /// Those that are written, then the parameters whose default depends on them.
    pub(super) columns: Vec<CaseColumn<'a>>,
    pub(super) written: usize,
    /// By column, the first currency seen.
    currencies: Vec<Option<&'static str>>,
    pub(super) remarks: Remarks,
    /// Some parameter has a value that release 0.1.0 did not read from the same cell.
    pub(super) differs_from_release: bool,
    /// The last case's values, and what is wrong with them, by column.
    pub(super) values: Vec<Value>,
    pub(super) faults: Vec<(usize, Fault)>,
}

impl<'a> ValueReader<'a> {
    pub(super) fn new(
        declaration: &'static Declaration,
        mut columns: Vec<CaseColumn<'a>>,
        grid: &'a [GridParameter],
        trust: Trust,
    ) -> Self {
        let written = columns.len();
        for (field, parameter) in declaration.parameters.iter().enumerate() {
            let is_set = columns.iter().any(|own| own.field == field) || grid.iter().any(|own| own.field == field);
            if matches!(parameter.preset, Preset::Derived(..)) && !is_set {
                columns.push(CaseColumn::of_parameter(field, parameter));
            }
        }
        let (currencies, remarks) = (vec![None; written], Remarks::default());
        let (values, faults) = (Vec::new(), Vec::new());
        Self {
            declaration,
            grid,
            trust,
            columns,
            written,
            currencies,
            remarks,
            differs_from_release: false,
            values,
            faults,
        }
    }

    pub(super) fn read(&mut self, case: &CaseCells) {
        self.values.clear();
        self.faults.clear();
        let settings = self.settings(case);
        for column in 0..self.columns.len() {
            let cell = if column < self.written { (case.cell)(column) } else { SheetCell::default() };
            if cell.content == Content::DoubtfulZero {
                self.remarks.add(Remark::DoubtfulZero(column), case.line, String::new);
            }
            let value = match self.columns[column].holds {
                Holds::Label => self.label(column, cell, case.line),
                Holds::Number => self.number(column, cell, case.line),
                Holds::Parameter(parameter) if cell.is_empty() => self.left_out(column, parameter, case, &settings),
                Holds::Parameter(parameter) => self.given(column, parameter, cell, &settings),
            };
            let value = value.unwrap_or_else(|fault| {
                self.faults.push((column, fault));
                text_value(trimmed(cell.text))
            });
            self.values.push(value);
        }
        if self.faults.is_empty() {
            let Self { declaration, grid, columns, values, remarks, .. } = self;
            CaseRules { declaration, grid, columns, values, settings: &settings }.check_labels(case.line, remarks);
        }
    }

    /// What the case's `rules`, or the grid's, say of the other parameters.
    fn settings(&self, case: &CaseCells) -> Vec<Setting> {
        let mut parameters = self.declaration.parameters.iter().enumerate();
        let Some((field, set_others)) = parameters.find_map(|(field, own)| Some((field, own.sets_others?))) else {
            return Vec::new();
        };
        let in_grid = self.grid.iter().find(|own| own.field == field).and_then(|own| own.only.as_ref());
        // Codes that cannot be read are reported with their own cell.
        match (self.column_of(field), in_grid) {
            (Some(column), _) => set_others((case.cell)(column).text).unwrap_or_default(),
            (None, Some(Value::Text(text))) => set_others(text).unwrap_or_default(),
            _ => Vec::new(),
        }
    }

    fn column_of(&self, field: usize) -> Option<usize> {
        self.columns[..self.written].iter().position(|column| column.field == field)
    }

    fn given(
        &mut self,
        column: usize,
        parameter: &Parameter,
        cell: SheetCell,
        settings: &[Setting],
    ) -> Result<Value, Fault> {
        if let Some(fault) = cell.fault() {
            self.differs_from_release |= cell.content == Content::UnworkedFormula;
            return Err(in_column(parameter.name, fault));
        }
        let origin = self.trust.origin;
        let answer = self.columns[column].question.and_then(|question| question.answer(cell.text));
        let value = match (answer, parameter.read_without_shorthand(cell.text, origin)) {
            (None, Ok(value)) => value,
            (answer, released) => {
                let value = parameter.read(answer.unwrap_or(cell.text), origin)?;
                self.differs_from_release |= released.ok().as_ref() != Some(&value);
                value
            }
        };
        // No parameter of 0.1.0 took free text, such as dice notation.
        self.differs_from_release |= cell.is_merged || matches!(value, Value::Text(_));
        if let Some(set_others) = parameter.sets_others {
            set_others(cell.text)?;
        }
        match settings.iter().find(|setting| setting.parameter == parameter.name) {
            Some(Setting { value: stated, code: Some(code), .. })
                if parameter.read(stated, Origin::Typed)? != value =>
            {
                let cause = format!("the code {} contradicts `{}`, which is {value}", quoted(code), parameter.name);
                Err(Fault::new(cause, "correct one of them, or leave the cell empty"))
            }
            _ => Ok(value),
        }
    }

    fn left_out(
        &mut self,
        column: usize,
        parameter: &Parameter,
        case: &CaseCells,
        settings: &[Setting],
    ) -> Result<Value, Fault> {
        if let Some(setting) = settings.iter().find(|setting| setting.parameter == parameter.name) {
            return parameter.read(&setting.value, Origin::Typed);
        }
        let is_given = |name: &str| {
            let Some(field) = self.declaration.parameter(name) else { return false };
            let is_in_case = self.column_of(field).is_some_and(|column| !(case.cell)(column).is_empty());
            is_in_case || self.grid.iter().any(|own| own.field == field)
        };
        let Some(value) = parameter.default(&is_given) else {
            let cause = format!("`{}` is empty, and has no default", parameter.name);
            return Err(Fault::new(cause, format!("give it {}", parameter.domain.in_words())));
        };
        if case.reports_defaults && column < self.written {
            self.remarks.add(Remark::TookDefault(column), case.line, || parameter.default_in_words().to_owned());
        }
        Ok(value)
    }

    fn label(&mut self, column: usize, cell: SheetCell, line: usize) -> Result<Value, Fault> {
        if let Some(fault) = cell.fault().filter(|_| cell.content == Content::UnworkedFormula) {
            self.differs_from_release = true;
            return Err(in_column(self.columns[column].name, fault));
        }
        if cell.content == Content::NumberOfUnknownFormat {
            self.remarks.add(Remark::UnknownFormat(column), line, || cell.label.to_owned());
        }
        if cell.label.contains(char::REPLACEMENT_CHARACTER) {
            self.remarks.add(Remark::Undecodable(column), line, || cell.label.to_owned());
        }
        Ok(text_value(if self.trust.origin == Origin::Sheet { spelling::unguarded(cell.label) } else { cell.label }))
    }

    fn number(&mut self, column: usize, cell: SheetCell, line: usize) -> Result<Value, Fault> {
        if cell.is_empty() {
            return Ok(Value::Empty);
        }
        let point_is_decimal = self.trust.point_is_decimal || cell.content != Content::Text;
        let amount = cell.fault().map_or_else(|| spelling::amount(cell.text, point_is_decimal), Err);
        let amount = amount.map_err(|fault| in_column(self.columns[column].name, fault))?;
        if let Some(currency) = amount.currency {
            let first = *self.currencies[column].get_or_insert(currency);
            if first != currency {
                self.remarks.add(Remark::OtherCurrency(column), line, || format!("{first} and {currency}"));
            }
        }
        Ok(Value::Number(amount.number))
    }
}

fn in_column(name: &str, fault: Fault) -> Fault {
    Fault::new(format!("{}: {}", quoted(name), fault.cause), fault.fix)
}

pub(super) fn text_value(text: &str) -> Value {
    if text.is_empty() { Value::Empty } else { Value::Text(text.into()) }
}
