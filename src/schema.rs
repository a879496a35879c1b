//! A table's columns: what each is called, what it means and how it is written, and which must be worked out.
//!
//! Nothing here knows of grids or of games, so the steps can add, drop and reorder columns freely.

use std::borrow::Cow;
use std::ops::Index;

use crate::batch::{Batch, Datum, Row};
use crate::declare::{Kind, Origin, Output, Parameter, Preset, Word};
use crate::error::{Fault, quoted};
use crate::value::style::NumberStyle;
use crate::value::{Value, spelling};

/// One column of a table: what it is called, what it means, and how it is written.
#[derive(Clone)]
pub(crate) struct Field {
    /// What scenarios call it.
    pub(crate) name: String,
    /// The header that `show` gives it in every file.
    pub(crate) heading: Option<String>,
    /// Its name in words.
    pub(crate) title: String,
    pub(crate) about: String,
    pub(crate) role: Role,
    pub(crate) kind: Kind,
    pub(crate) style: NumberStyle,
    /// It helps to say which row this is: a parameter that the table sets, a label, a row key, or a summary's `by`.
    pub(crate) identifies: bool,
    /// Some value is not of its `kind`: `infinite`, or the text of an invalid case.
    pub(crate) is_mixed: bool,
    /// Its values are not equally likely, as upcards and shoes are not, so a mean over them needs a weight.
    pub(crate) is_uneven: bool,
    /// It is a summary's sum of a column that has fractions, so it has them too.
    pub(crate) is_exact_sum: bool,
    /// Its figures come from simulated play, or from a formula over such figures.
    pub(crate) is_from_play: bool,
    /// Its value, if that is known to be the same in every row.
    pub(crate) fixed: Option<Fixed>,
    /// For a row key: the one value to which the grid keeps it. It still names rows, but a summary of them has it fixed.
    pub(crate) pinned: Option<Value>,
    /// The hidden field that holds its row's position on the axis that this field belongs to.
    pub(crate) position: Option<usize>,
    /// No scenario can name it.
    pub(crate) is_hidden: bool,
    /// It has the values of this other field, which `show` writes twice.
    pub(crate) copy_of: Option<usize>,
    /// For a wide column of a pivot: each field that goes across, and its value here.
    pub(crate) wide: Option<Vec<(Field, Value)>>,
}

/// Where a column's values come from.
#[derive(Clone)]
pub(crate) enum Role {
    Parameter(&'static Parameter),
    /// Tells apart the rows of one point.
    Key(&'static Parameter),
    Label,
    /// A column of `cases` that `numbers` names.
    CaseNumber,
    ShoeChance,
    /// Why a point has no results.
    Problem,
    Result(&'static Output, Figure),
    /// From `compute`, or a summary's `values`, with the formula as typed.
    Formula(String),
    /// For the steps alone: which entry of an axis a row has.
    Position,
}

/// Which of a result's figures a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Figure {
    Exact,
    /// The difference from the baseline row.
    Change,
    Simulated,
    Stderr,
}

#[derive(Clone)]
pub(crate) struct Fixed {
    pub(crate) value: Value,
    /// The scenario does not set it.
    pub(crate) is_default: bool,
}

impl Field {
    pub(crate) fn new(name: &str, title: &str, about: &str, role: Role, kind: Kind) -> Self {
        Self {
            name: name.to_owned(),
            heading: None,
            title: title.to_owned(),
            about: about.to_owned(),
            role,
            kind,
            style: NumberStyle::default(),
            identifies: false,
            is_mixed: false,
            is_uneven: false,
            is_exact_sum: false,
            is_from_play: false,
            fixed: None,
            pinned: None,
            position: None,
            is_hidden: false,
            copy_of: None,
            wide: None,
        }
    }

    /// The field of a parameter or a row key.
    pub(crate) fn declared(parameter: &'static Parameter, role: fn(&'static Parameter) -> Role) -> Self {
        Self::new(parameter.name, parameter.title, parameter.about, role(parameter), parameter.domain.kind())
    }

    /// The field of one figure of a result.
    pub(crate) fn result(output: &'static Output, figure: Figure) -> Self {
        let Output { name, title, .. } = output;
        let (suffix, title, about) = match figure {
            Figure::Exact => ("", (*title).to_owned(), output.about.to_owned()),
            Figure::Change => {
                ("_change", format!("{title}, change"), format!("This row's {name}, less that of its baseline row."))
            }
            Figure::Simulated => {
                ("_simulated", format!("{title}, simulated"), format!("What simulated play gave for {name}."))
            }
            Figure::Stderr => {
                ("_stderr", format!("{title}, standard error"), format!("The standard error of {name}_simulated."))
            }
        };
        let is_from_play = matches!(figure, Figure::Simulated | Figure::Stderr);
        Self {
            is_from_play,
            ..Self::new(&format!("{name}{suffix}"), &title, &about, Role::Result(output, figure), output.kind)
        }
    }

    /// Its header in files for programs.
    pub(crate) fn header(&self) -> &str {
        self.heading.as_deref().unwrap_or(&self.name)
    }

    /// Its header for readers.
    pub(crate) fn header_in_words(&self) -> &str {
        self.heading.as_deref().unwrap_or(&self.title)
    }

    /// The declaration of a parameter or a row key.
    pub(crate) fn parameter(&self) -> Option<&'static Parameter> {
        match self.role {
            Role::Parameter(parameter) | Role::Key(parameter) => Some(parameter),
            _ => None,
        }
    }

    /// Whether its values are known only once the work is done.
    pub(crate) fn is_worked_out(&self) -> bool {
        matches!(self.role, Role::Result(..) | Role::Formula(_))
    }

    /// Whether it is a number that need not be whole, and is known as a fraction.
    pub(crate) fn has_fraction(&self) -> bool {
        self.kind.is_real()
            && match self.role {
                Role::Result(output, figure) => figure == Figure::Exact && output.has_fraction,
                Role::Parameter(_) | Role::Key(_) | Role::CaseNumber => true,
                _ => self.is_exact_sum,
            }
    }

    /// Every word that it can hold, in the model's order.
    pub(crate) fn words(&self) -> Option<&'static [Word]> {
        match self.role {
            Role::Result(Output { kind: Kind::Word, words, .. }, _) => Some(words),
            _ if self.kind == Kind::Word => Some(self.parameter()?.domain.words()),
            _ => None,
        }
    }

    /// The number that each of its words stands for, if every one can be spelt as a number. An ace is 11.
    pub(crate) fn numbers_of_words(&self) -> Option<Vec<f64>> {
        let as_number = |spelling: &str| spelling.parse::<i32>().ok().map(f64::from);
        self.words()?.iter().map(|word| word.spellings().find_map(as_number)).collect()
    }

    /// Reads a value that this column is to be compared with.
    pub(crate) fn read(&self, text: &str) -> Result<Value, Fault> {
        if let Some(parameter) = self.parameter() {
            let is_unset = text.is_empty() && matches!(parameter.preset, Preset::Unset);
            return if is_unset { Ok(Value::Empty) } else { parameter.read(text, Origin::Typed) };
        }
        match self.kind {
            _ if text.is_empty() => Ok(Value::Empty),
            Kind::Text => Ok(Value::Text(spelling::label(text).into())),
            Kind::Word => self.read_word(text),
            Kind::Flag => spelling::flag(text).map(Value::Flag).ok_or_else(|| {
                Fault::new(format!("{} cannot be {}", quoted(&self.name), quoted(text)), "write true or false")
            }),
            _ => spelling::number(text).map(|reading| Value::Number(reading.number)),
        }
    }

    fn read_word(&self, text: &str) -> Result<Value, Fault> {
        let words = Word::names(self.words().unwrap_or_default());
        match words.clone().enumerate().find(|(_, word)| *word == text) {
            Some((index, word)) => Ok(Value::Word(index as u8, word)),
            None => Err(Fault::unknown(&format!("{} value", quoted(&self.name)), text, words)),
        }
    }
}

/// Every column that a table has, written or not. A field is named by its index here.
#[derive(Clone, Default)]
pub(crate) struct Schema {
    pub(crate) fields: Vec<Field>,
}

impl Index<usize> for Schema {
    type Output = Field;

    fn index(&self, field: usize) -> &Field {
        &self.fields[field]
    }
}

impl Schema {
    /// Adds a field, and gives its index.
    pub(crate) fn push(&mut self, field: Field) -> usize {
        self.fields.push(field);
        self.fields.len() - 1
    }

    /// Adds a second field with the values of this one, which can have a heading and a style of its own.
    /// Such copies come last, and only the sinks see them.
    pub(crate) fn push_copy_of(&mut self, field: usize) -> usize {
        let copy = Field { heading: None, identifies: false, fixed: None, is_hidden: true, ..self[field].clone() };
        self.push(Field { copy_of: Some(field), ..copy })
    }

    pub(crate) fn width_without_copies(&self) -> usize {
        self.those(|field| field.copy_of.is_none()).count()
    }

    pub(crate) fn without_copies(&self) -> Self {
        Self { fields: self.fields[..self.width_without_copies()].to_vec() }
    }

    /// The batch with a column for each copy too.
    pub(crate) fn with_copies<'a>(&self, batch: &'a Batch) -> Cow<'a, Batch> {
        let mut batch = Cow::Borrowed(batch);
        for original in self.fields.iter().filter_map(|field| field.copy_of) {
            let column = batch.columns[original].clone();
            batch.to_mut().columns.push(column);
        }
        batch
    }

    /// Frees a name for a user's own column, if only a result on request has it.
    pub(crate) fn free_name(&mut self, plain_name: &str) {
        for field in self.fields.iter_mut().filter(|field| field.name == plain_name) {
            field.is_hidden |= matches!(field.role, Role::Result(output, _) if output.on_request);
        }
    }

    /// The fields that pass a test, in order.
    pub(crate) fn those(&self, test: impl Fn(&Field) -> bool + Clone) -> impl Iterator<Item = usize> + Clone {
        (0..self.fields.len()).filter(move |&field| test(&self.fields[field]))
    }

    /// The field of this name: as typed if there is one, and else in any letter case and spacing.
    pub(crate) fn find(&self, typed: &str) -> Result<usize, Fault> {
        let visible = self.those(|field| !field.is_hidden);
        let plain = spelling::plain_name(typed);
        let found = visible.clone().find(|&field| self[field].name == typed);
        let found = found.or_else(|| visible.clone().find(|&field| spelling::plain_name(&self[field].name) == plain));
        found.ok_or_else(|| Fault::unknown("column", typed, visible.map(|field| self[field].name.as_str())))
    }

    /// The field that holds another figure of the same result as `exact`.
    pub(crate) fn figure_of(&self, exact: usize, figure: Figure) -> Option<usize> {
        let Role::Result(output, Figure::Exact) = self[exact].role else { return None };
        self.fields.iter().position(
            |field| matches!(field.role, Role::Result(other, own) if other.name == output.name && own == figure),
        )
    }

    /// The field of a result, and those of its other figures.
    pub(crate) fn figures_of(&self, exact: usize) -> impl Iterator<Item = usize> {
        let figures = [Figure::Exact, Figure::Change, Figure::Simulated, Figure::Stderr];
        figures.into_iter().filter_map(move |figure| self.figure_of(exact, figure))
    }

    /// The field that is not empty in the blank row of an invalid point.
    pub(crate) fn problem(&self) -> Option<usize> {
        self.those(|field| matches!(field.role, Role::Problem)).next()
    }

    pub(crate) fn identifying(&self) -> impl Iterator<Item = usize> + Clone {
        self.those(|field| field.identifies)
    }

    /// The parameters that have one and the same value in every row.
    pub(crate) fn fixed(&self) -> impl Iterator<Item = (&Field, &Fixed)> {
        let fixed = self.fields.iter().filter_map(|field| Some((field, field.fixed.as_ref()?)));
        fixed.filter(|(_, fixed)| fixed.value != Value::Empty)
    }

    /// `decks = 8, upcard = A`, for messages.
    pub(crate) fn describe(&self, row: Row) -> String {
        self.describe_by(self.identifying(), row)
    }

    pub(crate) fn describe_by(&self, fields: impl Iterator<Item = usize>, row: Row) -> String {
        let pairs: Vec<String> = fields
            .filter(|&field| row.get(field) != Datum::Empty)
            .map(|field| format!("{} = {}", self[field].name, quoted(&row.get(field).to_string()).trim_matches('`')))
            .collect();
        if pairs.is_empty() { "the defaults".to_owned() } else { pairs.join(", ") }
    }
}

/// How much of a column must be worked out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Need {
    #[default]
    Nothing,
    Value,
    /// The exact fraction too.
    Fraction,
}

/// What is needed of each field of a schema. Results are computed only on request, so each
/// table passes its needs back to its source.
#[derive(Clone, Default)]
pub(crate) struct Needs(Vec<Need>);

impl Needs {
    pub(crate) fn of(&self, field: usize) -> Need {
        self.0.get(field).copied().unwrap_or_default()
    }

    pub(crate) fn has(&self, field: usize) -> bool {
        self.of(field) != Need::Nothing
    }

    pub(crate) fn add(&mut self, field: usize, need: Need) {
        self.0.resize(self.0.len().max(field + 1), Need::Nothing);
        self.0[field] = self.0[field].max(need);
    }

    pub(crate) fn add_values(&mut self, fields: impl IntoIterator<Item = usize>) {
        fields.into_iter().for_each(|field| self.add(field, Need::Value));
    }

    /// Adds what other needs ask of the first `fields` fields.
    pub(crate) fn add_all(&mut self, other: &Self, fields: usize) {
        (0..fields).for_each(|field| self.add(field, other.of(field)));
    }
}
