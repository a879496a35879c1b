//! A model's name, parameters, row keys and results.

use super::output::Output;
use super::parameter::Parameter;
use crate::error::Fault;
use crate::value::spelling;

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

    /// Refuses a model that cannot give its results as exact fractions.
    pub fn check_has_fractions(&self) -> Result<(), Fault> {
        if self.outputs.iter().any(|output| output.has_fraction) {
            return Ok(());
        }
        Err(Fault::new(
            format!("the model `{}` has no exact fractions", self.name),
            "ask for decimals instead; only the coin, dice and dealer models have fractions",
        ))
    }
}
