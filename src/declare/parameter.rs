//! The declaration of a parameter or a row key: its domain, its default, and how readers see it.

use num_rational::{BigRational, Rational64};

use super::domain::{Domain, Numbers, Origin};
use super::words::{Form, plain_cell};
use crate::chunk::Cell;
use crate::error::Fault;
use crate::value::spelling::Shorthand;
use crate::value::{Number, Value};

/// A parameter or a row key.
#[derive(Clone, Copy)]
pub(crate) struct Parameter {
    pub(crate) name: &'static str,
    /// Its name in words, for axes and legends.
    pub(crate) title: &'static str,
    pub(crate) about: &'static str,
    pub(crate) domain: Domain,
    pub(crate) preset: Preset,
    /// Points that agree on all such parameters share most of their work.
    pub(crate) shares_work: bool,
    /// It bears on how many rows a point has, or on a limit.
    pub(crate) sets_size: bool,
    /// It says most about a game, so `--save` names a lone bar by it.
    pub(crate) is_headline: bool,
    /// Its text sets other parameters of the same point.
    pub(crate) sets_others: Option<SetOthers>,
    /// The trade's spellings of its values.
    pub(crate) shorthand: &'static Shorthand,
    /// Says in words what a text in some notation means, for its phrase and for the key under a table.
    pub(crate) explain: Option<Explain>,
    cell_form: Option<Form>,
    phrase_form: Option<Form>,
    is_listed_at_default: bool,
    is_used: Option<IsUsed>,
}

pub(crate) type Explain = fn(&str) -> Option<String>;

/// Picks a default from which other parameters are given.
type Derive = fn(&dyn Fn(&str) -> bool) -> &'static str;

/// Gives a parameter's value by its name, if that is the same in every row.
pub(crate) type FixedValues<'a> = &'a dyn Fn(&str) -> Option<Value>;

/// Whether a parameter can bear on any row, going by the other parameters.
type IsUsed = fn(FixedValues) -> bool;

/// What a parameter is when it is left out.
#[derive(Clone, Copy)]
pub(crate) enum Preset {
    Required,
    Unset,
    Typed(&'static str),
    /// With the rule in words.
    Derived(Derive, &'static str),
}

/// Declaring: what it holds, and how the engine treats it.
impl Parameter {
    pub(crate) const fn new(name: &'static str, title: &'static str, about: &'static str, domain: Domain) -> Self {
        Self {
            name,
            title,
            about,
            domain,
            preset: Preset::Required,
            shares_work: false,
            sets_size: false,
            is_headline: false,
            sets_others: None,
            shorthand: &Shorthand::NONE,
            explain: None,
            cell_form: None,
            phrase_form: None,
            is_listed_at_default: true,
            is_used: None,
        }
    }

    /// Sets the least and the greatest number that it can be.
    pub(crate) const fn within(self, least: i64, most: i64) -> Self {
        let Domain::Number(numbers, ..) = self.domain else { panic!("only numbers have bounds") };
        Self { domain: Domain::Number(numbers, least, most), ..self }
    }

    /// Sets which numbers it has, where its type leaves that open, and their bounds.
    pub(crate) const fn of(self, numbers: Numbers, least: i64, most: i64) -> Self {
        Self { domain: Domain::Number(numbers, least, most), ..self }
    }

    /// Sets the default, as it would be typed.
    pub(crate) const fn or(self, default: &'static str) -> Self {
        self.preset(Preset::Typed(default))
    }

    /// Sets the default if it has this name, so that a model can change one default in a group.
    pub(crate) const fn or_for(self, name: &str, default: &'static str) -> Self {
        if self.name.eq_ignore_ascii_case(name) { self.or(default) } else { self }
    }

    pub(crate) const fn preset(self, preset: Preset) -> Self {
        assert!(!matches!(self.preset, Preset::Unset), "an `Option` is unset by default");
        Self { preset, ..self }
    }

    pub(crate) const fn sharing_work(self) -> Self {
        Self { shares_work: true, ..self }
    }

    pub(crate) const fn setting_size(self) -> Self {
        Self { sets_size: true, ..self }
    }

    pub(crate) const fn with_shorthand(self, shorthand: &'static Shorthand) -> Self {
        Self { shorthand, ..self }
    }

    pub(crate) const fn setting_others(self, set_others: SetOthers) -> Self {
        Self { sets_others: Some(set_others), ..self }
    }

    /// For the macros: names the parameter of a field. One of a group has its name already.
    pub(crate) const fn named(self, name: &'static str, title: &'static str, about: &'static str) -> Self {
        if self.name.is_empty() { Self { name, title, about: about.trim_ascii(), ..self } } else { self }
    }

    /// For the macros: stops the compiler at a declaration that is not whole.
    pub(crate) const fn checked(self) -> Self {
        assert!(!self.about.is_empty(), "a parameter needs a doc comment, which is its help text");
        assert!(
            !matches!(self.domain, Domain::Number(_, 1, 0)),
            "a number needs its bounds: add `.within(least, most)`"
        );
        self
    }
}

/// Declaring: how readers see it. In each text, `{}` stands for the value.
impl Parameter {
    pub(crate) const fn headline(self) -> Self {
        Self { is_headline: true, ..self }
    }

    /// Sets a flag's two cells, in place of "yes" and "no".
    pub(crate) const fn shown_as(self, yes: &'static str, no: &'static str) -> Self {
        Self { cell_form: Some(Form::Either(yes, no)), ..self }
    }

    /// Sets the phrase, such as "blackjack pays {}". A word's own phrase comes first.
    pub(crate) const fn phrased(self, template: &'static str) -> Self {
        self.either(template, template)
    }

    /// Sets the phrase for 1 or true, and that for any other value: "one deck" and "{} decks".
    pub(crate) const fn either(self, one: &'static str, other: &'static str) -> Self {
        Self { phrase_form: Some(Form::Either(one, other)), ..self }
    }

    pub(crate) const fn phrased_by(self, phrase: fn(&Value) -> String) -> Self {
        Self { phrase_form: Some(Form::Function(phrase)), ..self }
    }

    pub(crate) const fn explained_by(self, explain: Explain) -> Self {
        Self { explain: Some(explain), ..self }
    }

    /// Leaves it out of a list of rules while it has its default.
    pub(crate) const fn unlisted_at_default(self) -> Self {
        Self { is_listed_at_default: false, ..self }
    }

    /// Leaves it out of a list of rules where the other parameters give it no bearing.
    pub(crate) const fn listed_if(self, is_used: IsUsed) -> Self {
        Self { is_used: Some(is_used), ..self }
    }

    /// The same if it has this name, for one parameter of a group.
    pub(crate) const fn listed_if_for(self, name: &str, is_used: IsUsed) -> Self {
        if self.name.eq_ignore_ascii_case(name) { self.listed_if(is_used) } else { self }
    }
}

impl Parameter {
    /// The value that it takes when left out, where `is_given` tells which others were not.
    pub(crate) fn default(&self, is_given: &dyn Fn(&str) -> bool) -> Option<Value> {
        let text = match self.preset {
            Preset::Required => return None,
            Preset::Unset => return Some(Value::Empty),
            Preset::Typed(text) => text,
            Preset::Derived(derive, _) => derive(is_given),
        };
        Some(self.read(text, Origin::Typed).expect("a default lies in its domain"))
    }

    pub(crate) fn default_in_words(&self) -> &'static str {
        match self.preset {
            Preset::Required => "must be given",
            Preset::Unset => "not set",
            Preset::Typed(text) | Preset::Derived(_, text) => text,
        }
    }

    /// A value as readers see it under this parameter's title: `3:2`, "hits", "US (peek)".
    pub(crate) fn cell_words(&self, value: &Value) -> String {
        let plain = plain_cell(value, self.domain);
        self.cell_form.filter(|_| *value != Value::Empty).map_or(plain.clone(), |form| form.apply(value, &plain))
    }

    /// A value as readers see it in a sentence: "6 decks", "dealer hits soft 17".
    pub(crate) fn phrase(&self, value: &Value) -> String {
        let cell = self.cell_words(value);
        let meaning = self.explain.and_then(|explain| explain(&cell));
        let cell = meaning.map_or_else(|| cell.clone(), |meaning| format!("{cell} ({meaning})"));
        match (self.domain.word(value).and_then(|word| word.phrase), self.phrase_form) {
            _ if *value == Value::Empty => format!("{}: not set", self.title),
            (Some(phrase), _) => phrase.to_owned(),
            (None, Some(form)) => form.apply(value, &cell),
            (None, None) => format!("{}: {cell}", self.title),
        }
    }

    /// Whether a list of the rules that hold in every row should state this one.
    pub(crate) fn is_worth_listing(&self, value: &Value, fixed: FixedValues) -> bool {
        let is_untouched = !self.is_listed_at_default && self.default(&|_| false).as_ref() == Some(value);
        // The parameters that it sets are listed in its place.
        let is_shorthand = self.sets_others.is_some();
        *value != Value::Empty && !is_untouched && !is_shorthand && self.has_bearing(fixed)
    }

    /// Whether any figure can depend on it, given the other parameters.
    pub(crate) fn has_bearing(&self, fixed: FixedValues) -> bool {
        self.is_used.is_none_or(|is_used| is_used(fixed))
    }
}

/// Says which other parameters a value sets. A fault makes the point invalid.
pub(crate) type SetOthers = fn(&str) -> Result<Vec<Setting>, Fault>;

/// What one parameter's value says of another parameter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Setting {
    pub(crate) parameter: &'static str,
    /// For that parameter to read.
    pub(crate) value: String,
    /// The part of the text that says so, which a value given elsewhere must not contradict.
    /// Without one, the setting only takes the place of the default.
    pub(crate) code: Option<String>,
}

impl Parameter {
    /// The cell of a value that this row key has read.
    pub(crate) fn key_cell(&self, value: &Value) -> Cell {
        match (value, self.domain) {
            (Value::Word(index, _), _) => Cell::whole(usize::from(*index)),
            (Value::Number(number), _) => Cell::real(number.to_f64()),
            (Value::Text(text), Domain::Coded(code)) => (code.read)(text).ok().map(f64::from).into(),
            _ => Cell::EMPTY,
        }
    }

    /// The value that a cell of this row key stands for.
    pub(crate) fn key_value(&self, cell: Cell) -> Value {
        let Some(real) = cell.get() else { return Value::Empty };
        match self.domain {
            Domain::Words(words) => Value::Word(cell.index() as u8, words[cell.index()].name),
            Domain::Coded(code) => Value::Text((code.text)(real as u32).into()),
            _ if real.fract() == 0.0 => Value::whole(real as i64),
            _ => Value::Number(simplest_fraction(real)),
        }
    }
}

/// A short fraction whose nearest double this is, so that a key made from a parameter prints as that does.
fn simplest_fraction(real: f64) -> Number {
    let short = Rational64::approximate_float(real).map(|ratio| Number::fraction(*ratio.numer(), *ratio.denom()));
    short
        .filter(|short| short.to_f64() == real)
        .unwrap_or_else(|| BigRational::from_float(real).expect("a row key is finite").into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fractional_key_comes_back_as_it_was_typed() {
        let net = Parameter::new("net", "Net win", "", Domain::Number(Numbers::Any, -8, 10));
        for (top, bottom) in [(-1, 2), (-8, 1), (0, 1), (6, 5), (4, 3), (1_234_567, 1_000_000)] {
            let value = Value::Number(Number::fraction(top, bottom));
            assert_eq!(net.key_value(net.key_cell(&value)), value);
        }
    }
}
