//! A shard is a range of work numbers in each of a report's tables.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Plan;
use crate::digest::Digest;
use crate::view::Outline;

/// Changes whenever the scenario, a cases file or the program's version does.
pub fn fingerprint(outline: &Outline) -> String {
    let cases = outline.inputs.iter().map(|(_, digest)| digest.sha256.as_str());
    let parts: Vec<&str> = [crate::VERSION, &outline.name, &outline.text].into_iter().chain(cases).collect();
    Digest::of(parts.join("\0").as_bytes()).sha256
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1.
    pub number: u32,
    pub of: u32,
}

impl Shard {
    pub const MOST: u32 = 1_000_000;

    pub fn all(of: u32) -> impl Iterator<Item = Self> {
        (1..=of).map(move |number| Self { number, of })
    }

    /// Its work in each table: an equal share of the cost of all of them, laid end to end.
    pub fn work(self, plans: &[Plan]) -> Vec<Range<u64>> {
        let total: f64 = plans.iter().map(|plan| plan.survey.cost()).sum();
        let mut cost_before = 0.0;
        let range = |plan: &Plan| {
            let cut = |shards: u32| match shards == self.of {
                true => plan.computation.points,
                false => plan.survey.place_at_cost(total * f64::from(shards) / f64::from(self.of) - cost_before),
            };
            let range = cut(self.number - 1)..cut(self.number);
            cost_before += plan.survey.cost();
            range
        };
        plans.iter().map(range).collect()
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parsed = text
            .split_once('/')
            .and_then(|(number, of)| Some(Self { number: number.trim().parse().ok()?, of: of.trim().parse().ok()? }));
        let valid = parsed.filter(|shard| (1..=shard.of).contains(&shard.number) && shard.of <= Self::MOST);
        valid.ok_or_else(|| format!("write I/N, with I from 1 to N and N up to {}", Self::MOST))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}/{}", self.number, self.of)
    }
}
