//! Checks rows against the figures that a scenario expects.

use crate::error::{Diagnostics, Error, Fault};
use crate::scenario::{Expectation, Expected};
use crate::table::{Chunk, Condition, Datum, Layout};

/// Misses beyond this many, for one expectation, are only counted.
const MOST_SHOWN: u64 = 5;

pub struct Check<'a> {
    expectation: &'a Expectation,
    pub rows: u64,
    misses: u64,
}

fn holds(expected: &Expected, found: Datum) -> bool {
    match (found.to_f64(), expected.value.as_number()) {
        (Some(_), Some(_)) if found.is(&expected.value) => true,
        (Some(found), Some(number)) => (found - number.to_f64()).abs() <= expected.within,
        _ => found.is(&expected.value),
    }
}

impl<'a> Check<'a> {
    pub fn new(expectation: &'a Expectation) -> Self {
        Self { expectation, rows: 0, misses: 0 }
    }

    pub fn add(&mut self, layout: &Layout, chunk: &Chunk, failures: &mut Diagnostics) {
        for row in chunk.rows().filter(|&row| Condition::all_hold(&self.expectation.conditions, layout, row)) {
            self.rows += 1;
            for expected in &self.expectation.values {
                let column = &layout.columns[expected.column];
                let found = column.datum(row);
                if holds(expected, found) {
                    continue;
                }
                self.misses += 1;
                if self.misses <= MOST_SHOWN {
                    let within = expected
                        .value
                        .as_number()
                        .map_or(String::new(), |_| format!(" within {}", Datum::Real(expected.within)));
                    let found = if found == Datum::Empty { "nothing".to_owned() } else { found.to_string() };
                    let cause = format!(
                        "`{}` was expected to be {}{within}, but is {found} (at {})",
                        column.name,
                        expected.typed,
                        layout.describe(row)
                    );
                    let source =
                        self.expectation.source.as_ref().map_or(String::new(), |source| format!(" ({source})"));
                    let fix = format!(
                        "check that the table has the rules of the figure's source{source}; the report is not published"
                    );
                    failures.absorb(Error::failed(Fault::new(cause, fix).at(&expected.span)));
                }
            }
        }
    }

    pub fn finish(&self, failures: &mut Diagnostics) {
        if self.rows == 0 {
            failures.absorb(matches_no_row(self.expectation));
        } else if self.misses > MOST_SHOWN {
            let fault = Fault::new(
                format!("the expectation is missed {} more times", self.misses - MOST_SHOWN),
                "narrow its `where`, if it is meant for fewer rows",
            );
            failures.absorb(Error::failed(fault.at(&self.expectation.span)));
        }
    }
}

pub fn matches_no_row(expectation: &Expectation) -> Error {
    Error::input(
        Fault::new("this expectation matches no row", "make its `where` name values that the table has")
            .at(&expectation.span),
    )
}
