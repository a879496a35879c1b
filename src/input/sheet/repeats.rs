//! Says a fault that many rows share once, with their lines.

use std::fmt;

use crate::error::{Diagnostics, Fault, MOST_DIAGNOSTICS, Span, with_commas};

/// How many lines a message lists.
const MOST_LISTED: usize = 20;

/// Some lines of a sheet. Only the first few are kept, so that memory stays flat.
#[derive(Clone, Default)]
pub(crate) struct Lines {
    first_few: Vec<usize>,
    count: u64,
}

impl Lines {
    pub(crate) fn add(&mut self, line: usize) {
        self.count += 1;
        if self.first_few.len() < MOST_LISTED {
            self.first_few.push(line);
        }
    }

    pub(crate) fn first(&self) -> Option<usize> {
        self.first_few.first().copied()
    }

    pub(crate) fn count(&self) -> u64 {
        self.count
    }
}

/// `line 3`, `lines 3, 5 and 9`, or `lines 3, 5, … and 40 more`.
impl fmt::Display for Lines {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut items: Vec<String> = self.first_few.iter().map(usize::to_string).collect();
        let unlisted = self.count - items.len() as u64;
        if unlisted > 0 {
            items.push(format!("{} more", with_commas(unlisted)));
        }
        match &items[..] {
            [] => Ok(()),
            [only] => write!(out, "line {only}"),
            [others @ .., last] => write!(out, "lines {} and {last}", others.join(", ")),
        }
    }
}

/// The faults of a sheet's rows. Each cause is shown at its first place.
#[derive(Default)]
pub(crate) struct RowFaults(Vec<(Fault, Span, Lines)>);

impl RowFaults {
    /// `span` is called only for the first fault with this cause.
    pub(crate) fn add(&mut self, fault: Fault, line: usize, span: impl FnOnce() -> Span) {
        match self.0.iter_mut().find(|(known, ..)| known.cause == fault.cause) {
            Some((.., lines)) if lines.first_few.last() == Some(&line) => {}
            Some((.., lines)) => lines.add(line),
            None => self.0.push((fault, span(), Lines { first_few: vec![line], count: 1 })),
        }
    }

    /// Whether there are as many as one run shows.
    pub(crate) fn is_full(&self) -> bool {
        self.0.len() >= MOST_DIAGNOSTICS
    }

    /// For faults whose lines only number the rows.
    pub(crate) fn report_without_lines(self, errors: &mut Diagnostics) {
        self.report_with(errors, |lines| format!("in {} cases", with_commas(lines.count)));
    }

    pub(crate) fn report(self, errors: &mut Diagnostics) {
        self.report_with(errors, |lines| format!("on {lines}"));
    }

    fn report_with(self, errors: &mut Diagnostics, places: fn(&Lines) -> String) {
        for (Fault { cause, fix }, span, lines) in self.0 {
            let cause = if lines.count > 1 { format!("{cause} ({})", places(&lines)) } else { cause };
            errors.push(Fault::new(cause, fix).at(&span));
        }
    }
}
