//! How a table was shaped, step by step, from the model's rows on.

use maud::{Markup, html};

use crate::error::counted;
use crate::view::{Outline, Source, View};

pub(super) fn steps(outline: &Outline, view: &View) -> Markup {
    let source_of = |view: &&View| match view.source {
        Source::View(source) => Some(&outline.views[source]),
        Source::Computation(_) => None,
    };
    let chain: Vec<&View> = std::iter::successors(Some(view), source_of).collect();
    let steps: Vec<Markup> = chain.into_iter().rev().flat_map(own_steps).collect();
    html! {
        @if !steps.is_empty() {
            details { summary { "How this table was made" } ol { @for step in steps { li { (step) } } } }
        }
    }
}

fn own_steps(view: &View) -> Vec<Markup> {
    let mut steps = Vec::new();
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
