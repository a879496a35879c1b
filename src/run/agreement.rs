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

/// Compares every simulated figure of one computation.
pub(super) struct Agreement<'a> {
    computation: &'a Computation,
    /// As if each simulated table of the report were as large as this one.
    figures_allowed_for: u64,
}

/// A comparison, with the row of its chunk and the result that it is about.
pub(super) struct Compared {
    row: usize,
    output: usize,
    comparison: Comparison,
}

/// How many figures were compared, and the first few that disagree.
#[derive(Default)]
pub(super) struct Verdict {
    pub(super) figures: u64,
    pub(super) disagreements: Vec<Error>,
}

impl Verdict {
    pub(super) fn add(&mut self, later: Self) {
        self.figures += later.figures;
        self.disagreements.extend(later.disagreements);
        self.disagreements.truncate(MOST_SHOWN);
    }
}

impl<'a> Agreement<'a> {
    pub(super) fn new(plan: &'a Plan, simulated_tables: u64) -> Self {
        let figures = plan.survey.rows.saturating_mul(plan.computation.played.iter().count() as u64);
        Self { computation: plan.computation, figures_allowed_for: figures.saturating_mul(simulated_tables) }
    }

    pub(super) fn compare(&self, chunk: &Chunk) -> Vec<Compared> {
        let Computation { layout, played, simulation: Some(simulation), .. } = self.computation else {
            return Vec::new();
        };
        let mut compared = Vec::new();
        for (row, cells) in chunk.rows().enumerate() {
            for output in played.iter() {
                let [simulated, stderr, span] = [0, 1, 2].map(|offset| cells[layout.played(output) + offset].get());
                let exact = cells[layout.exact(output)].get();
                if let (Some(exact), Some(simulated), Some(stderr)) = (exact, simulated, stderr) {
                    let comparison = Comparison { exact, simulated, stderr, span, trials: simulation.trials };
                    compared.push(Compared { row, output, comparison });
                }
            }
        }
        compared
    }

    /// Judges a chunk's comparisons. `batch` has the same rows, to name them by.
    pub(super) fn verdict(&self, compared: Vec<Compared>, batch: &Batch) -> Verdict {
        let disagreeing = compared.iter().filter(|figure| !figure.comparison.agrees(self.figures_allowed_for));
        let disagreements = disagreeing.take(MOST_SHOWN).map(|figure| self.disagreement(figure, batch)).collect();
        Verdict { figures: compared.len() as u64, disagreements }
    }

    fn disagreement(&self, Compared { row, output, comparison }: &Compared, batch: &Batch) -> Error {
        let name = self.computation.model.declaration().outputs[*output].name;
        let [exact, simulated, stderr] = [comparison.exact, comparison.simulated, comparison.stderr].map(Datum::Real);
        let row = self.computation.columns.schema.describe(batch.row(*row));
        let cause =
            format!("play and theory disagree: `{name}` is {exact}, but play gave {simulated} ± {stderr} (at {row})");
        let fix = "chance does this at most once in a million builds; if another `seed` fails too, please report it";
        Error::failed(Fault::new(cause, fix).at(&self.computation.span))
    }
}
