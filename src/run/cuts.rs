//! Where a report's work is cut into shards.

use std::ops::Range;

use super::costs::Costs;
use super::order::Cutting;
use super::released::ReleasedCosts;
use super::shard::Shard;
use super::survey::{Survey, is_long};
use super::table_plan::Plan;
use crate::error::Result;
use crate::workers::Workers;

/// Every command of a sweep makes these for itself, so they depend on nothing but the scenario.
pub(crate) struct Cuts(Vec<(CostsToCut, u64)>);

enum CostsToCut {
    Current(Costs),
    AsReleased(ReleasedCosts),
}

impl CostsToCut {
    fn of(plan: &Plan, workers: &Workers) -> Result<Self> {
        Ok(match plan.order.cutting {
            Cutting::AsReleased => Self::AsReleased(ReleasedCosts::new(&plan.grid, &plan.order, workers)?),
            // The shards of a long table have looked only at its sample.
            Cutting::Current if plan.survey.is_complete && is_long(&plan.grid) => {
                Self::Current(Survey::of_sample(&plan.grid, &plan.order, workers)?.costs)
            }
            Cutting::Current => Self::Current(plan.survey.costs.clone()),
        })
    }

    fn total(&self) -> f64 {
        match self {
            Self::Current(costs) => costs.total(),
            Self::AsReleased(costs) => costs.total(),
        }
    }

    fn position_at(&self, cost: f64) -> u64 {
        match self {
            Self::Current(costs) => costs.position_at(cost),
            Self::AsReleased(costs) => costs.position_at(cost),
        }
    }
}

impl Cuts {
    pub(crate) fn new(plans: &[Plan], workers: &Workers) -> Result<Self> {
        let with_points = |plan: &Plan| Ok((CostsToCut::of(plan, workers)?, plan.computation.points));
        plans.iter().map(with_points).collect::<Result<_>>().map(Self)
    }

    /// A shard's positions in each table: an equal share of the cost of all of them, laid end to end.
    pub(crate) fn work(&self, shard: Shard) -> Vec<Range<u64>> {
        let total: f64 = self.0.iter().map(|(costs, _)| costs.total()).sum();
        let (mut work, mut earlier_tables) = (Vec::new(), 0.0);
        for (costs, points) in &self.0 {
            let end_of = |number: u32| {
                let cost = total * f64::from(number) / f64::from(shard.of) - earlier_tables;
                if number == shard.of { *points } else { costs.position_at(cost) }
            };
            work.push(end_of(shard.number - 1)..end_of(shard.number));
            earlier_tables += costs.total();
        }
        work
    }
}
