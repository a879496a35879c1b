//! How a table was shaped, step by step, from the model's rows on.

use maud::{Markup, html};

use crate::error::counted;
use crate::report::view::{Outline, RowSource, View};
use crate::shape::Steps;

pub(super) fn steps(outline: &Outline, view: &View) -> Markup {
    let source_of = |view: &&View| match view.source {
        RowSource::View(source) => Some(&outline.views[source]),
        RowSource::Computation(_) => None,
    };
    let chain: Vec<&View> = std::iter::successors(Some(view), source_of).collect();
    let has_formula = chain.iter().any(|view| !view.steps.compute.is_empty() || view.steps.summary.is_some());
    let steps: Vec<Markup> = chain.into_iter().rev().flat_map(own_steps).collect();
    html! {
        @if !steps.is_empty() {
            details open[has_formula] { summary { "How this table was made" } ol { @for step in steps { li { (step) } } } }
        }
    }
}

fn own_steps(view: &View) -> Vec<Markup> {
    let Steps { compute, rows, filter, summary, .. } = &view.steps;
    let definition = |name: &str, formula: &str| html! { code { (name) " = " (formula) } };
    let computing = compute
        .iter()
        .map(|column| html! { "Compute " (definition(&rows[column.field].name, &column.formula.text)) "." });
    let mut steps: Vec<Markup> = computing.collect();
    steps.extend(filter.as_ref().map(|filter| html! { "Keep the rows where " code { (filter.text) } "." }));
    steps.extend(summary.as_ref().map(|summary| {
        html! {
            "Sum up in one row"
            @for (number, &field) in summary.by.iter().enumerate() {
                (if number == 0 { " for each " } else { " and " }) code { (rows[field].name) }
            }
            @for (number, column) in summary.values.iter().enumerate() {
                (if number == 0 { ", with " } else { "; " }) (definition(&summary.schema[column.field].name, &column.formula.text))
            }
            "."
        }
    }));
    let keys = view.steps.sort.iter().enumerate();
    steps.extend((!view.steps.sort.is_empty()).then(|| {
        html! {
            "Sort by "
            @for (number, key) in keys {
                @if number > 0 { "; then by " }
                code { (view.schema[key.field].name) } (if key.is_reversed { ", falling" } else { ", rising" })
            }
            "."
        }
    }));
    steps.extend(view.steps.limit.map(|limit| html! { "Keep the first " (counted(limit, "row")) "." }));
    steps
}
