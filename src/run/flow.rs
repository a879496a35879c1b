//! Carries each table's rows from their source, through its steps, to whatever writes them.

use std::path::Path;

use super::table_plan::Plan;
use super::{Advance, Agreement, RowStream};
use crate::batch::Batch;
use crate::error::{Diagnostics, Result};
use crate::report::formats::csv::{CsvRows, Formatted};
use crate::report::view::{RowSource, View};
use crate::report::{Played, Provenance};
use crate::scenario::Invalid;
use crate::shape::{Shaping, Spool};
use crate::spill::Records;
use crate::workers::Workers;

/// Takes a table's finished rows, with as much of their CSV as a worker has made already.
pub(super) type Consume<'a> = &'a mut dyn FnMut(&Batch, &Formatted) -> Result<()>;

pub(super) struct Flow<'a> {
    views: &'a [View],
    plans: &'a [Plan<'a>],
    workers: &'a Workers,
    scratch: &'a Path,
    advance: Advance<'a>,
    /// Each computation's results, where they come from shards.
    merged: Vec<Option<Records>>,
    /// The rows of each table that a later one is made from.
    kept: Vec<Option<(Spool, Provenance)>>,
    /// Where play and theory disagree.
    pub(super) disagreements: Diagnostics,
}

impl<'a> Flow<'a> {
    pub(super) fn new(
        views: &'a [View],
        plans: &'a [Plan],
        workers: &'a Workers,
        scratch: &'a Path,
        advance: Advance<'a>,
    ) -> Self {
        let (merged, kept) = (plans.iter().map(|_| None).collect(), views.iter().map(|_| None).collect());
        Self { views, plans, workers, scratch, advance, merged, kept, disagreements: Diagnostics::default() }
    }

    /// Takes these results, one store for each computation, instead of computing any.
    pub(super) fn merging(&mut self, stored: Vec<Records>) {
        self.merged = stored.into_iter().map(Some).collect();
    }

    /// Hands over the rows of one view. The views must be taken in order.
    pub(super) fn run(&mut self, index: usize, csv: Option<&CsvRows>, consume: Consume) -> Result<Provenance> {
        let view = &self.views[index];
        let is_source_of_later = self.views.iter().any(|later| later.source == RowSource::View(index));
        let mut spool = is_source_of_later.then(|| Spool::new(self.scratch));
        let mut deliver = |batch: &Batch, text: &Formatted| {
            spool.as_mut().map_or(Ok(()), |spool| spool.add(batch))?;
            consume(&view.schema.with_copies(batch), text)
        };

        // Workers do all that can be done to a batch by itself, which for most tables includes its CSV.
        let csv = csv.filter(|_| view.steps.is_row_by_row());
        let prepare = |batch: Batch| {
            let batch = view.steps.row_by_row(batch)?;
            let text = csv.map_or_else(Formatted::default, |csv| csv.format(&view.schema.with_copies(&batch), 0));
            Ok((batch, text))
        };
        let mut shaping = Shaping::new(&view.steps, self.scratch);
        let shape = |(batch, text): (Batch, Formatted)| shaping.add(&batch, &mut |batch| deliver(batch, &text));
        let provenance = match view.source {
            RowSource::Computation(computation) => self.compute(computation, prepare, shape)?,
            RowSource::View(source) => {
                let (rows, provenance) = self.kept[source].as_mut().expect("a table comes after its source");
                let mut shape = shape;
                let prepare = |batch: Result<Batch>, (): &mut ()| prepare(batch?);
                self.workers.in_order(rows.batches(), prepare, |prepared| shape(prepared).map(|()| true))?;
                provenance.clone()
            }
        };
        shaping.finish(&mut |batch| deliver(batch, &Formatted::default()))?;
        self.kept[index] = spool.map(|spool| (spool, provenance.clone()));
        Ok(provenance)
    }

    fn compute<Prepared: Send>(
        &mut self,
        index: usize,
        prepare: impl Fn(Batch) -> Result<Prepared> + Sync,
        consume: impl FnMut(Prepared) -> Result<()>,
    ) -> Result<Provenance> {
        let plan = &self.plans[index];
        let stream = match self.merged[index].take() {
            Some(records) => RowStream::merging(plan, self.workers, records, self.advance),
            None => RowStream::computing(plan, self.workers, self.scratch, self.advance)?,
        };
        let simulated_tables = self.plans.iter().filter(|plan| plan.computation.simulation.is_some()).count();
        let verdict = stream.run(&Agreement::new(plan, simulated_tables as u64), prepare, consume)?;
        verdict.disagreements.into_iter().for_each(|error| self.disagreements.absorb(error));

        let points_if = |policy| if plan.computation.invalid == policy { plan.survey.invalid.count } else { 0 };
        let simulation = plan.computation.simulation.filter(|_| verdict.figures > 0);
        Ok(Provenance {
            skipped_points: points_if(Invalid::Skip),
            skipped: if plan.computation.invalid == Invalid::Skip { plan.first_invalid_points()? } else { Vec::new() },
            invalid_chance: plan.survey.invalid.chance,
            has_sampled_shoes: plan.computation.has_sampled_shoes(),
            blank_points: points_if(Invalid::Blank),
            played: simulation.map(|play| Played { figures: verdict.figures, trials: play.trials, seed: play.seed }),
        })
    }
}
