//! A summary hides the points that had no results, so the build says how much is missing from it.

use super::provenance::Provenance;
use super::view::View;
use crate::batch::Datum;
use crate::error::counted;

pub(super) fn warning(view: &View, provenance: &Provenance) -> Option<String> {
    view.steps.summary.as_ref()?;
    let points = match (provenance.skipped_points, provenance.blank_points) {
        (0, 0) => return None,
        (skipped, 0) => format!("leaves out {}", counted(skipped, "skipped point")),
        (_, blank) => format!("has no results for {}", counted(blank, "blank point")),
    };
    let chance =
        provenance.invalid_chance.map(|chance| format!(", whose `shoe_chance` adds up to {}", Datum::Real(chance)));
    Some(format!("the summary in `{}` {points}{}", view.name, chance.unwrap_or_default()))
}
