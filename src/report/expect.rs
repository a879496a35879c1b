//! Checks rows against the figures that a scenario expects.

use std::collections::{BTreeMap, HashSet};

use rustc_hash::FxHashMap;

use super::view::{Expectation, Expected};
use crate::batch::{Batch, Condition, Datum, Row};
use crate::declare::Kind;
use crate::error::{Diagnostics, Error, Fault};
use crate::schema::Schema;
use crate::value::Value;

/// Misses beyond this many, for one expectation, are only counted.
const MOST_SHOWN: u64 = 5;

/// Finds the expectations that are about a row without trying each, since there may be thousands.
pub(crate) struct Matcher<'a> {
    expectations: &'a [Expectation],
    /// By one field of an expectation's `where`, and each value that it allows there.
    indexed: BTreeMap<usize, FxHashMap<&'a Value, Vec<usize>>>,
    others: Vec<usize>,
}

impl<'a> Matcher<'a> {
    pub(crate) fn new(expectations: &'a [Expectation], schema: &Schema) -> Self {
        let mut values_named: BTreeMap<usize, HashSet<&Value>> = BTreeMap::new();
        for condition in expectations.iter().flat_map(|expectation| &expectation.conditions) {
            values_named.entry(condition.field).or_default().extend(&condition.values);
        }
        // A computed number is compared as a double, so it cannot be looked up by what was typed.
        let is_exact = |condition: &&Condition| {
            let field = &schema[condition.field];
            !field.kind.is_real() || (field.kind == Kind::Number && field.identifies && !field.is_worked_out())
        };
        let mut matcher = Self { expectations, indexed: BTreeMap::new(), others: Vec::new() };
        for (index, expectation) in expectations.iter().enumerate() {
            // The field in which the expectations differ most tells them apart best.
            let conditions = expectation.conditions.iter().filter(is_exact);
            let Some(best) = conditions.max_by_key(|condition| values_named[&condition.field].len()) else {
                matcher.others.push(index);
                continue;
            };
            for value in best.values.iter().collect::<HashSet<_>>() {
                matcher.indexed.entry(best.field).or_default().entry(value).or_default().push(index);
            }
        }
        matcher
    }

    /// Hands over the index of each expectation whose `where` the row meets.
    pub(crate) fn each_match(&self, row: Row, mut found: impl FnMut(usize)) {
        let indexed = self.indexed.iter().filter_map(|(&field, by_value)| by_value.get(&row.get(field).to_value()));
        for &index in indexed.flatten().chain(&self.others) {
            if Condition::all_hold(&self.expectations[index].conditions, row) {
                found(index);
            }
        }
    }
}

/// Checks all of one table's expectations.
pub(super) struct Checks<'a> {
    schema: &'a Schema,
    matcher: Matcher<'a>,
    /// For each expectation, the rows that it is about and the figures that it missed in them.
    scores: Vec<(u64, u64)>,
}

impl<'a> Checks<'a> {
    pub(super) fn new(expectations: &'a [Expectation], schema: &'a Schema) -> Self {
        Self { schema, matcher: Matcher::new(expectations, schema), scores: vec![(0, 0); expectations.len()] }
    }

    pub(super) fn add(&mut self, batch: &Batch, failures: &mut Diagnostics) {
        if self.scores.is_empty() {
            return;
        }
        for row in batch.rows() {
            self.matcher.each_match(row, |index| {
                let (expectation, (rows, misses)) = (&self.matcher.expectations[index], &mut self.scores[index]);
                *rows += 1;
                for expected in expectation.values.iter().filter(|expected| !holds(expected, row.get(expected.field))) {
                    *misses += 1;
                    if *misses <= MOST_SHOWN {
                        failures.absorb(missed(expectation, expected, self.schema, row));
                    }
                }
            });
        }
    }

    /// How many rows each expectation was checked on.
    pub(super) fn finish(self, failures: &mut Diagnostics) -> Vec<u64> {
        for (expectation, &(rows, misses)) in self.matcher.expectations.iter().zip(&self.scores) {
            if rows == 0 {
                failures.absorb(matches_no_row(expectation));
            } else if misses > MOST_SHOWN {
                let cause = format!("the expectation is missed {} more times", misses - MOST_SHOWN);
                let fault = Fault::new(cause, "narrow its `where`, if it is meant for fewer rows");
                failures.absorb(Error::failed(fault.at(&expectation.span)));
            }
        }
        self.scores.iter().map(|(rows, _)| *rows).collect()
    }
}

fn holds(expected: &Expected, found: Datum) -> bool {
    match (found, expected.value.as_number(), expected.within) {
        (Datum::Exact(_, fraction), Some(number), None) => fraction == number,
        _ if found.is(&expected.value) => true,
        (_, Some(number), Some(within)) => found.to_f64().is_some_and(|own| (own - number.to_f64()).abs() <= within),
        _ => false,
    }
}

fn missed(expectation: &Expectation, expected: &Expected, schema: &Schema, row: Row) -> Error {
    let within = expected.within.map_or(String::new(), |within| format!(" within {}", Datum::Real(within)));
    let found = match row.get(expected.field) {
        Datum::Empty => "nothing".to_owned(),
        Datum::Exact(_, fraction) if expected.within.is_none() => fraction.exact_text(),
        found => found.to_string(),
    };
    let (name, place) = (&schema[expected.field].name, schema.describe(row));
    let cause = format!("`{name}` was expected to be {}{within}, but is {found} (at {place})", expected.typed);
    let source = expectation.source.as_ref().map_or(String::new(), |source| format!(" ({source})"));
    let fix = format!("check that the table has the rules of the figure's source{source}; the report is not published");
    Error::failed(Fault::new(cause, fix).at(&expected.span))
}

pub(crate) fn matches_no_row(expectation: &Expectation) -> Error {
    let fault = Fault::new("this expectation matches no row", "make its `where` name values that the table has");
    Error::input(fault.at(&expectation.span))
}
