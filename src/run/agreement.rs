//! Whether play agrees with theory.
//!
//! Both tests are bounds that hold for any number of trials, so they stay valid for rare outcomes,
//! where "so many standard errors" does not. Each figure gets an equal part of a one-in-a-million
//! chance of a false alarm.

use super::plan::Plan;
use crate::batch::{Batch, Datum};
use crate::chunk::Chunk;
use crate::error::{Error, Fault};
use crate::scenario::Computation;

const FALSE_ALARM_CHANCE: f64 = 1e-6;

/// The exact figures are only promised to this.
const ROUNDING: f64 = 1e-12;

const MOST_SHOWN: usize = 5;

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

/// How many figures were compared, and the first few that disagree.
#[derive(Default)]
pub(super) struct Verdict {
    pub(super) figures: u64,
    pub(super) disagreements: Vec<Error>,
}

impl Verdict {
    /// Compares every simulated figure of a chunk. `batch` has the same rows, to name them by.
    pub(super) fn of(plan: &Plan, chunk: &Chunk, batch: &Batch) -> Self {
        let (Computation { layout, played, model, schema, span, .. }, mut verdict) =
            (plan.computation, Self::default());
        let Some(trials) = plan.computation.simulation.map(|simulation| simulation.trials) else { return verdict };
        // As if each simulated table of the report were as large as this one.
        let figures = plan.survey.found.rows.saturating_mul(played.iter().count() as u64 * plan.simulated_tables);
        for (row, cells, output) in
            chunk.rows().enumerate().flat_map(|(row, own)| played.iter().map(move |output| (row, own, output)))
        {
            let [simulated, stderr, width] = [0, 1, 2].map(|offset| cells[layout.played(output) + offset].get());
            let (Some(exact), Some(simulated), Some(stderr)) = (cells[layout.exact(output)].get(), simulated, stderr)
            else {
                continue;
            };
            verdict.figures += 1;
            let comparison = Comparison { exact, simulated, stderr, span: width, trials };
            if verdict.disagreements.len() < MOST_SHOWN && !comparison.agrees(figures) {
                let (name, row) = (model.declaration().outputs[output].name, schema.describe(batch.row(row)));
                let [exact, simulated, stderr] = [exact, simulated, stderr].map(Datum::Real);
                let cause =
                    format!("play and theory disagree: `{name}` is {exact}, but play gave {simulated} ± {stderr}");
                let fix =
                    "chance does this at most once in a million builds; if another `seed` fails too, please report it";
                verdict.disagreements.push(Error::failed(Fault::new(format!("{cause} (at {row})"), fix).at(span)));
            }
        }
        verdict
    }

    pub(super) fn add(&mut self, later: Self) {
        self.figures += later.figures;
        self.disagreements.extend(later.disagreements);
        self.disagreements.truncate(MOST_SHOWN);
    }
}
