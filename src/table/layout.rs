//! A table's columns: which there are, which are shown, and where each finds its value.

use super::{Cell, Choice, Datum, Declaration, Domain, NumberStyle, Origin, Output, Parameter, Row, Unit};
use crate::error::{Fault, quoted};
use crate::value::{Value, spelling};

/// Where things stand among a row's cells: keys, results, what play gave, changes.
#[derive(Clone, Copy, Debug)]
pub struct CellPlaces {
    pub keys: usize,
    outputs: usize,
    pub width: usize,
}

impl CellPlaces {
    pub fn new(declaration: &Declaration, simulated: bool, with_changes: bool) -> Self {
        let (keys, outputs) = (declaration.keys.len(), declaration.outputs.len());
        Self { keys, outputs, width: keys + outputs * (1 + 3 * usize::from(simulated) + usize::from(with_changes)) }
    }

    #[inline]
    pub fn exact(self, output: usize) -> usize {
        self.keys + output
    }

    /// The first of three cells: the mean, its standard error, and the span of one play.
    pub fn played(self, output: usize) -> usize {
        self.keys + self.outputs + 3 * output
    }

    pub fn change(self, output: usize) -> usize {
        self.width - self.outputs + output
    }
}

/// Which of a result's figures a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Figure {
    Exact,
    Change,
    Simulated,
    Stderr,
}

#[derive(Clone, Copy)]
pub enum Role {
    Parameter(&'static Parameter),
    Label,
    ShoeChance,
    Problem,
    Key(&'static Parameter),
    /// With its place in the declaration.
    Result(&'static Output, usize, Figure),
}

/// How a column's axis runs through the points: entry `number / stride % len`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Nesting {
    pub stride: u64,
    pub len: u64,
    /// The axis lists whole cases or shoes, and may have several columns.
    pub listed: bool,
}

impl Nesting {
    pub fn entry(self, number: u64) -> u64 {
        number / self.stride % self.len
    }
}

#[derive(Clone)]
pub struct Column {
    pub name: String,
    pub title: String,
    pub about: String,
    pub role: Role,
    /// The field of the point, or for keys and results the cell of the row.
    pub place: usize,
    pub style: NumberStyle,
    pub nesting: Option<Nesting>,
    /// Some value of it is a word where numbers are usual, or text that was no value at all.
    pub irregular: bool,
}

impl Column {
    pub fn new(name: &str, title: &str, about: &str, role: Role, place: usize) -> Self {
        let (name, title, about) = (name.to_owned(), title.to_owned(), about.to_owned());
        Self { name, title, about, role, place, style: NumberStyle::default(), nesting: None, irregular: false }
    }

    /// Whether it describes the point, and so is the same in all of the point's rows.
    pub fn is_field(&self) -> bool {
        !matches!(self.role, Role::Key(_) | Role::Result(..))
    }

    pub fn is_result(&self) -> bool {
        matches!(self.role, Role::Result(..))
    }

    pub fn unit(&self) -> Option<Unit> {
        match self.role {
            Role::Result(output, ..) => Some(output.unit),
            _ => None,
        }
    }

    pub fn words(&self) -> Option<&'static [Choice]> {
        match self.role {
            Role::Parameter(Parameter { domain: Domain::Words(words), .. })
            | Role::Key(Parameter { domain: Domain::Words(words), .. })
            | Role::Result(Output { unit: Unit::Word(words), .. }, ..) => Some(words),
            _ => None,
        }
    }

    #[inline]
    pub fn datum<'a>(&self, row: Row<'a>) -> Datum<'a> {
        if self.is_field() { Datum::of(row.point.value(self.place)) } else { self.datum_of(row.cells[self.place]) }
    }

    #[inline]
    pub fn datum_of(&self, cell: Cell) -> Datum<'static> {
        let Some(number) = cell.get() else { return Datum::Empty };
        if self.unit().is_some_and(Unit::is_real) {
            return Datum::Real(number);
        }
        match self.words() {
            Some(words) => Datum::Word(cell.index() as u8, words[cell.index()].0),
            None => Datum::Whole(number as i64),
        }
    }

    /// Reads a value that this column is to be compared with.
    pub fn read(&self, text: &str) -> Result<Value, Fault> {
        match (self.role, self.words()) {
            (Role::Label | Role::Problem | Role::Result(..), _) if text.is_empty() => Ok(Value::Empty),
            (Role::Parameter(Parameter { preset: super::Preset::Unset, .. }), _) if text.is_empty() => Ok(Value::Empty),
            (Role::Parameter(parameter) | Role::Key(parameter), _) => parameter.read(text, Origin::Typed),
            (Role::Label | Role::Problem, _) => Ok(Value::Text(text.into())),
            (_, Some(words)) => match words.iter().position(|(word, _)| *word == text) {
                Some(place) => Ok(Value::Word(place as u8, words[place].0)),
                None => Err(Fault::unknown(
                    &format!("{} value", quoted(&self.name)),
                    text,
                    words.iter().map(|(word, _)| *word),
                )),
            },
            _ => spelling::number(text).map(|reading| Value::Number(reading.number)),
        }
    }
}

/// Every column that a table could show, and which it does.
pub struct Layout {
    pub columns: Vec<Column>,
    pub shown: Vec<usize>,
    pub places: CellPlaces,
}

impl Layout {
    pub fn shown(&self) -> impl Iterator<Item = &Column> + Clone {
        self.shown.iter().map(|&column| &self.columns[column])
    }

    pub fn find(&self, typed: &str) -> Result<usize, Fault> {
        let names = self.columns.iter().map(|column| column.name.as_str());
        let plain = spelling::plain_name(typed);
        let found = names.clone().position(|name| name == typed);
        let found = found.or_else(|| names.clone().position(|name| spelling::plain_name(name) == plain));
        found.ok_or_else(|| Fault::unknown("column", typed, names))
    }

    /// The column that holds another figure of the same result.
    pub fn figure_of(&self, column: usize, figure: Figure) -> Option<usize> {
        let Role::Result(_, output, Figure::Exact) = self.columns[column].role else { return None };
        self.columns.iter().position(|other| matches!(other.role, Role::Result(_, o, f) if o == output && f == figure))
    }

    /// The shown columns that say which row this is.
    pub fn identifying(&self) -> impl Iterator<Item = usize> {
        let identifies =
            |column: &usize| !matches!(self.columns[*column].role, Role::Result(..) | Role::Problem | Role::ShoeChance);
        self.shown.iter().copied().filter(identifies)
    }

    /// `decks = 8, upcard = A`, for messages.
    pub fn describe(&self, row: Row) -> String {
        let pairs =
            self.identifying().map(|column| &self.columns[column]).filter_map(|column| match column.datum(row) {
                Datum::Empty => None,
                datum => Some(format!("{} = {}", column.name, quoted(&datum.to_string()).trim_matches('`'))),
            });
        let described = pairs.collect::<Vec<_>>().join(", ");
        if described.is_empty() { "the defaults".to_owned() } else { described }
    }
}

/// One entry of a `where`: the column holds one of these values.
#[derive(Clone)]
pub struct Condition {
    pub column: usize,
    pub values: Vec<Value>,
}

impl Condition {
    pub fn all_hold(conditions: &[Self], layout: &Layout, row: Row) -> bool {
        conditions.iter().all(|condition| {
            let datum = layout.columns[condition.column].datum(row);
            condition.values.iter().any(|value| datum.is(value))
        })
    }
}
