//! Whether play agrees with theory.
//!
//! Both tests are bounds that hold for any number of trials, so they stay valid for rare outcomes,
//! where "so many standard errors" does not. Each figure gets an equal part of a one-in-a-million
//! chance of a false alarm.

use crate::error::{Diagnostics, Error, Fault};
use crate::plan::Plan;
use crate::scenario::Table;
use crate::table::{Chunk, Datum};

const FALSE_ALARM_CHANCE: f64 = 1e-6;

/// The exact figures are only promised to this.
const ROUNDING: f64 = 1e-12;

const MOST_SHOWN: u64 = 5;

/// An exact figure beside what play gave for it.
#[derive(Clone, Copy, Debug)]
pub struct Comparison {
    /// What theory says.
    pub exact: f64,
    /// The mean over the plays.
    pub simulated: f64,
    /// The standard error of that mean.
    pub stderr: f64,
    /// How far apart two plays can lie, or `None` if each gives a share between 0 and 1.
    pub span: Option<f64>,
    /// How many plays there were, 2 or more.
    pub trials: u64,
}

impl Comparison {
    /// Whether chance can explain the gap, when this is one of `figures` comparisons.
    pub fn agrees(&self, figures: u64) -> bool {
        let Self { exact, simulated, stderr, span, trials } = *self;
        let gap = (simulated - exact).abs();
        if gap <= ROUNDING * exact.abs().max(1.0) {
            return true;
        }
        // The two bounds have 4 and 2 ways to fail.
        let surprise = libm::log(6.0 * figures as f64 / FALSE_ALARM_CHANCE);
        // The empirical Bernstein bound of Maurer and Pontil (2009), for any bounded play.
        let allowed =
            stderr * (2.0 * surprise).sqrt() + 7.0 * span.unwrap_or(1.0) * surprise / (3.0 * (trials - 1) as f64);
        // Chernoff's bound, which is far tighter for rare outcomes.
        let is_likely_share = || trials as f64 * divergence(simulated, exact) <= surprise;
        gap <= allowed && (span.is_some() || is_likely_share())
    }
}

/// The Kullback–Leibler divergence of one coin from another.
fn divergence(seen: f64, truth: f64) -> f64 {
    let term = |seen: f64, truth: f64| if seen <= 0.0 { 0.0 } else { seen * libm::log(seen / truth) };
    term(seen, truth) + term(1.0 - seen, (1.0 - truth).max(ROUNDING))
}

/// Compares every simulated figure of one table.
pub(super) struct Agreement<'a> {
    table: &'a Table,
    /// As if each simulated table of the report were as large as this one.
    figures_allowed_for: u64,
    pub figures: u64,
    disagreements: u64,
}

impl<'a> Agreement<'a> {
    pub fn new(plan: &'a Plan, simulated_tables: u64) -> Self {
        let figures = plan.survey.rows.saturating_mul(plan.table.played.iter().count() as u64);
        Self {
            table: plan.table,
            figures_allowed_for: figures.saturating_mul(simulated_tables),
            figures: 0,
            disagreements: 0,
        }
    }

    pub fn add(&mut self, chunk: &Chunk, failures: &mut Diagnostics) {
        let Table { layout, played, simulation: Some(simulation), .. } = self.table else { return };
        for (row, output) in chunk.rows().flat_map(|row| played.iter().map(move |output| (row, output))) {
            let [simulated, stderr, span] =
                [0, 1, 2].map(|offset| row.cells[layout.places.played(output) + offset].get());
            let (Some(exact), Some(simulated), Some(stderr)) =
                (row.cells[layout.places.exact(output)].get(), simulated, stderr)
            else {
                continue;
            };
            self.figures += 1;
            if (Comparison { exact, simulated, stderr, span, trials: simulation.trials })
                .agrees(self.figures_allowed_for)
            {
                continue;
            }
            self.disagreements += 1;
            if self.disagreements <= MOST_SHOWN {
                let (name, [exact, simulated, stderr]) =
                    (self.table.model.declaration().outputs[output].name, [exact, simulated, stderr].map(Datum::Real));
                let cause = format!(
                    "play and theory disagree: `{name}` is {exact}, but play gave {simulated} ± {stderr} (at {})",
                    layout.describe(row)
                );
                let fix =
                    "chance does this at most once in a million builds; if another `seed` fails too, please report it";
                failures.absorb(Error::failed(Fault::new(cause, fix).at(&self.table.span)));
            }
        }
    }
}
