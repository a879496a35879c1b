//! A model's name, parameters, row keys and results.

use super::output::Output;
use super::parameter::Parameter;
use crate::error::Fault;

pub(crate) struct Declaration {
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    pub(crate) parameters: &'static [Parameter],
    /// What tells the rows of one point apart.
    pub(crate) keys: &'static [Parameter],
    pub(crate) outputs: &'static [Output],
}

impl Declaration {
    pub(crate) fn parameter(&self, name: &str) -> Option<usize> {
        self.parameters.iter().position(|parameter| parameter.name == name)
    }

    pub(crate) fn key(&self, name: &str) -> Option<usize> {
        self.keys.iter().position(|key| key.name == name)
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
