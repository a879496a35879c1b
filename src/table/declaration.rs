//! What a model says of itself, once. Validation, help, headers, labels and schemas all read it.

use super::{Choice, Domain};
use crate::error::Fault;
use crate::value::{Value, spelling};

pub struct Declaration {
    pub name: &'static str,
    pub about: &'static str,
    pub parameters: &'static [Parameter],
    /// What tells the rows of one point apart.
    pub keys: &'static [Parameter],
    pub outputs: &'static [Output],
}

impl Declaration {
    pub fn parameter(&self, name: &str) -> Option<usize> {
        self.parameters.iter().position(|parameter| parameter.name == name)
    }

    pub fn key(&self, name: &str) -> Option<usize> {
        self.keys.iter().position(|key| key.name == name)
    }

    pub fn output(&self, typed: &str) -> Result<usize, Fault> {
        let name = spelling::plain_name(typed);
        let names = self.outputs.iter().map(|output| output.name);
        names.clone().position(|known| known == name).ok_or_else(|| Fault::unknown("result column", typed, names))
    }
}

/// A parameter or a row key.
#[derive(Clone, Copy)]
pub struct Parameter {
    pub name: &'static str,
    /// Its name in words, for axes and legends.
    pub title: &'static str,
    pub about: &'static str,
    pub domain: Domain,
    pub preset: Preset,
    /// Points that agree on all such parameters share most of their work.
    pub shares_work: bool,
    /// It bears on how many rows a point has, or on a limit.
    pub sets_size: bool,
    /// A chart states it even when it is left at its default.
    pub is_headline: bool,
}

impl Parameter {
    pub const fn new(name: &'static str, title: &'static str, about: &'static str, domain: Domain) -> Self {
        Self {
            name,
            title,
            about,
            domain,
            preset: Preset::Required,
            shares_work: false,
            sets_size: false,
            is_headline: false,
        }
    }

    pub const fn or(self, default: &'static str) -> Self {
        Self { preset: Preset::Typed(default), ..self }
    }

    pub const fn preset(self, preset: Preset) -> Self {
        Self { preset, ..self }
    }

    pub const fn sharing_work(self) -> Self {
        Self { shares_work: true, ..self }
    }

    pub const fn headline(self) -> Self {
        Self { is_headline: true, ..self }
    }

    pub const fn setting_size(self) -> Self {
        Self { sets_size: true, ..self }
    }

    /// The value that it takes when left out, where `is_given` tells which others were not.
    pub fn default(&self, is_given: &dyn Fn(&str) -> bool) -> Option<Value> {
        let text = match self.preset {
            Preset::Required => return None,
            Preset::Unset => return Some(Value::Empty),
            Preset::Typed(text) => text,
            Preset::Derived(derive, _) => derive(is_given),
        };
        Some(self.read(text, super::Origin::Typed).expect("a default lies in its domain"))
    }

    pub fn default_in_words(&self) -> &'static str {
        match self.preset {
            Preset::Required => "must be given",
            Preset::Unset => "not set",
            Preset::Typed(text) | Preset::Derived(_, text) => text,
        }
    }
}

/// Picks a default from which other parameters are given.
type Derive = fn(&dyn Fn(&str) -> bool) -> &'static str;

/// What a parameter is when it is left out.
#[derive(Clone, Copy)]
pub enum Preset {
    Required,
    Unset,
    Typed(&'static str),
    /// With the rule in words.
    Derived(Derive, &'static str),
}

/// A result column.
pub struct Output {
    pub name: &'static str,
    pub title: &'static str,
    pub about: &'static str,
    pub unit: Unit,
    /// Playing the game can estimate it.
    pub playable: bool,
}

impl Output {
    pub const fn new(name: &'static str, title: &'static str, about: &'static str, unit: Unit) -> Self {
        Self { name, title, about, unit, playable: unit.is_real() }
    }

    pub const fn beyond_play(self) -> Self {
        Self { playable: false, ..self }
    }
}

#[derive(Clone, Copy)]
pub enum Unit {
    Chance,
    /// A share of the first bet.
    Gain,
    /// An expected count.
    Mean,
    Whole,
    Word(&'static [Choice]),
}

impl Unit {
    pub const fn is_real(self) -> bool {
        matches!(self, Self::Chance | Self::Gain | Self::Mean)
    }

    pub const fn is_numeric(self) -> bool {
        !matches!(self, Self::Word(_))
    }

    /// Whether it reads well as a percentage.
    pub const fn is_share(self) -> bool {
        matches!(self, Self::Chance | Self::Gain)
    }
}
