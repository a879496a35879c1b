use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// One of the equal shares into which a report's work is cut.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Shard {
    /// From 1.
    pub(crate) number: u32,
    pub(crate) of: u32,
}

impl Shard {
    pub(crate) const MOST: u32 = 1_000_000;

    pub(crate) fn all(of: u32) -> impl Iterator<Item = Self> {
        (1..=of).map(move |number| Self { number, of })
    }

    pub(crate) fn is_valid(self) -> bool {
        (1..=self.of).contains(&self.number) && self.of <= Self::MOST
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parse = |(number, of): (&str, &str)| {
            Some(Self { number: number.trim().parse().ok()?, of: of.trim().parse().ok()? })
        };
        let valid = text.split_once('/').and_then(parse).filter(|shard| shard.is_valid());
        valid.ok_or_else(|| format!("write I/N, with I from 1 to N and N up to {}", Self::MOST))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}/{}", self.number, self.of)
    }
}
