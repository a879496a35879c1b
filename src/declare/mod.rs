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
pub(crate) use domain::{Code, Domain, OpenDomain, Origin};
pub(crate) use keys::{KeyValue, Keys, keys};
pub(crate) use parameter::{Explain, FixedValues, Parameter, Preset, SetOthers, Setting};
pub(crate) use results::{Kind, Output, ROW_CHANCE, ResultColumn, ResultValue, Results, TextNumber, kind_of, results};
pub(crate) use typed_parameters::{
    ParameterList, ParameterValue, Parameters, Payout, Probability, WholeOrInfinite, WholeOrNone, checked,
    declaration_of_field, joined, parameters, total_len,
};
pub(crate) use words::{Word, Words, words};

/// A model's name, parameters, row keys and results.
pub(crate) struct Declaration {
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    pub(crate) parameters: &'static [Parameter],
    /// What tells the rows of one point apart.
    pub(crate) keys: &'static [Parameter],
    pub(crate) outputs: &'static [Output],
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
