//! Declares a model's words, parameters, row keys and results once, as Rust types.
//!
//! Each macro defines a type for the model's code, and from the same lines the declaration that
//! checks input, heads columns and writes the help. A field's doc comment is its help text.

mod domain;
mod keys;
mod parameter;
mod results;
mod typed_parameters;
mod words;

use crate::error::Fault;
pub(crate) use domain::{Code, Domain, Numbers, OpenDomain, OpenText, Origin};
pub(crate) use keys::{CellValue, Keys, keys};
pub(crate) use parameter::{Explain, FixedValues, Parameter, Preset, SetOthers, Setting};
pub(crate) use results::{Kind, Output, ROW_CHANCE, ResultColumn, Results, results};
pub(crate) use typed_parameters::{IN_DOMAIN, ParameterValue, Parameters, WholeOrWord, parameter_value, parameters};
pub(crate) use words::{Word, Words, joined, words};

/// A model's name, parameters, row keys and results.
pub(crate) struct Declaration {
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    pub(crate) parameters: &'static [Parameter],
    /// What tells the rows of one point apart.
    pub(crate) keys: &'static [Parameter],
    pub(crate) outputs: &'static [Output],
    /// Every point is valid, has one row and costs the same, so that none needs looking at.
    pub(crate) is_uniform: bool,
    /// Points that agree on the parameters declared `sharing_work` are evaluated together.
    pub(crate) shares_work: bool,
    /// Refuses a point whose given parameters leave its game to a default that the user is unlikely to mean.
    pub(crate) check_given: fn(IsGiven) -> Result<(), Fault>,
}

/// Tells by its name whether the user gave a parameter.
pub(crate) type IsGiven<'a> = &'a dyn Fn(&str) -> bool;

impl Declaration {
    pub(crate) fn parameter(&self, name: &str) -> Option<usize> {
        self.parameters.iter().position(|parameter| parameter.name == name)
    }

    pub(crate) fn key(&self, name: &str) -> Option<usize> {
        self.keys.iter().position(|key| key.name == name)
    }

    /// The results whose product is a row's chance among the rows of its point.
    pub(crate) fn row_weights(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.outputs.len()).filter(|&output| self.outputs[output].weighs_rows)
    }

    /// Refuses a model that cannot give its results as exact fractions.
    pub(crate) fn check_has_fractions(&self) -> Result<(), Fault> {
        if self.outputs.iter().any(|output| output.has_fraction) {
            return Ok(());
        }
        Err(Fault::new(
            format!("the model `{}` has no exact fractions", self.name),
            "ask for decimals instead; only the coin, dice and dealer models have fractions",
        ))
    }
}
