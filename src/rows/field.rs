use super::style::NumberStyle;
use crate::error::{Fault, quoted};
use crate::table::{Choice, Domain, Origin, Output, Parameter, Preset, Unit};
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
    pub(crate) measure: Option<Measure>,
    pub(crate) style: NumberStyle,
    /// It helps to say which row this is: a parameter that the table sets, a label, a row key, or a summary's `by`.
    pub(crate) identifies: bool,
    /// Some value is not of its `kind`: `infinite`, or the text of an invalid case.
    pub(crate) is_mixed: bool,
    /// Its figures come from simulated play, or from a formula over such figures.
    pub(crate) is_from_play: bool,
    /// Its value, if that is known to be the same in every row.
    pub(crate) fixed: Option<Fixed>,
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

/// The type of a column's values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Whole,
    Number,
    Flag,
    /// One of a model's words, which have an order of their own.
    Word,
    Text,
}

impl Kind {
    pub(crate) fn is_numeric(self) -> bool {
        matches!(self, Self::Whole | Self::Number)
    }
}

/// What a computed number measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Measure {
    Chance,
    /// A share of the first bet.
    Gain,
    /// An expected count, or another mean that is no share of anything.
    Mean,
}

impl Measure {
    /// Whether it reads well as a percentage.
    pub(crate) fn is_share(self) -> bool {
        matches!(self, Self::Chance | Self::Gain)
    }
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
            measure: None,
            style: NumberStyle::default(),
            identifies: false,
            is_mixed: false,
            is_from_play: false,
            fixed: None,
            position: None,
            is_hidden: false,
            copy_of: None,
            wide: None,
        }
    }

    /// The field of a parameter or a row key.
    pub(crate) fn declared(parameter: &'static Parameter, role: fn(&'static Parameter) -> Role) -> Self {
        let kind = match parameter.domain {
            domain if domain.is_whole() => Kind::Whole,
            domain if domain.bounds().is_some() => Kind::Number,
            Domain::Flag => Kind::Flag,
            Domain::Words(_) => Kind::Word,
            _ => Kind::Text,
        };
        Self::new(parameter.name, parameter.title, parameter.about, role(parameter), kind)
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
        let (kind, measure) = match output.unit {
            Unit::Chance => (Kind::Number, Some(Measure::Chance)),
            Unit::Gain => (Kind::Number, Some(Measure::Gain)),
            Unit::Mean => (Kind::Number, Some(Measure::Mean)),
            Unit::Whole => (Kind::Whole, None),
            Unit::Word(_) => (Kind::Word, None),
        };
        let is_from_play = matches!(figure, Figure::Simulated | Figure::Stderr);
        Self {
            measure,
            is_from_play,
            ..Self::new(&format!("{name}{suffix}"), &title, &about, Role::Result(output, figure), kind)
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

    /// Whether the model gained it after 0.1.0, so that a user's own column may have its name.
    pub(crate) fn is_later_addition(&self) -> bool {
        match self.role {
            Role::Parameter(parameter) => parameter.is_added,
            Role::Result(output, _) => output.on_request,
            _ => false,
        }
    }

    /// Every word that it can hold, in the model's order.
    pub(crate) fn words(&self) -> Option<&'static [Choice]> {
        match (self.parameter(), &self.role) {
            (Some(Parameter { domain: Domain::Words(words), .. }), _)
            | (_, Role::Result(Output { unit: Unit::Word(words), .. }, _)) => Some(words),
            _ => None,
        }
    }

    /// The number that each of its words stands for, if every one can be spelt as a number. An ace is 11.
    pub(crate) fn numbers_of_words(&self) -> Option<Vec<f64>> {
        let as_number = |spelling: &&str| spelling.parse::<i32>().ok().map(f64::from);
        self.words()?.iter().map(|(word, others)| [word].into_iter().chain(*others).find_map(as_number)).collect()
    }

    /// Reads a value that this column is to be compared with.
    pub(crate) fn read(&self, text: &str) -> Result<Value, Fault> {
        if let Some(parameter) = self.parameter() {
            let is_unset = text.is_empty() && matches!(parameter.preset, Preset::Unset);
            return if is_unset { Ok(Value::Empty) } else { parameter.read(text, Origin::Typed) };
        }
        match self.kind {
            _ if text.is_empty() => Ok(Value::Empty),
            Kind::Text => Ok(Value::Text(text.into())),
            Kind::Word => self.read_word(text),
            Kind::Whole | Kind::Number => spelling::number(text).map(|reading| Value::Number(reading.number)),
            Kind::Flag => spelling::flag(text).map(Value::Flag).ok_or_else(|| {
                Fault::new(format!("{} cannot be {}", quoted(&self.name), quoted(text)), "write true or false")
            }),
        }
    }

    fn read_word(&self, text: &str) -> Result<Value, Fault> {
        let words = self.words().unwrap_or_default().iter().map(|(word, _)| *word);
        match words.clone().enumerate().find(|(_, word)| *word == text) {
            Some((index, word)) => Ok(Value::Word(index as u8, word)),
            None => Err(Fault::unknown(&format!("{} value", quoted(&self.name)), text, words)),
        }
    }
}
