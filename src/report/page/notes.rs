//! What stands under a table: how it was made and checked, its files, and how to cite it.

use maud::{Markup, html};

use super::Citing;
use crate::batch::Datum;
use crate::declare::Kind;
use crate::error::counted;
use crate::report::folder::link;
use crate::report::formats;
use crate::report::prose::{linked, pieces};
use crate::report::view::{Expectation, Outline, View};
use crate::report::words::title;
use crate::report::writer::Written;
use crate::schema::{Role, Schema};
use crate::shape::Steps;
use crate::value::Value;

pub(super) fn notes(outline: &Outline, written: &Written, citing: Citing) -> Markup {
    let (view, layout) = (written.view(), &written.for_page.layout);
    let formats = formats::EXTRA.iter().filter(|format| view.formats.contains(&format.name));
    html! {
        div.notes {
            p { (linked(&layout.note(&written.provenance))) }
            p.files {
                "Download " (counted(written.rows, "row")) ": " a href=(link(&view.csv_file())) download { "CSV" }
                @for format in formats {
                    ", " a href=(link(&format.file(view))) download { (format.title) }
                }
                "."
            }
            p { (citing.line(&view.title, &view.name)) }
            (steps(outline, view))
            details {
                summary { "What the columns mean" }
                p { "From the model " code { (view.model.name) } ": " (view.model.about) }
                (meanings(written))
            }
            (checks(written))
        }
    }
}

/// Each column's meaning, and its name in the CSV. A pivot's wide columns are told by the fields that they come from.
fn meanings(written: &Written) -> Markup {
    let long = written.table.fields.iter().filter(|&&field| written.table.schema[field].wide.is_none());
    let pivoted = written.view().pivot.iter().flat_map(|pivot| pivot.across.iter().chain([&pivot.value]));
    html! {
        dl {
            @for field in long.chain(pivoted).map(|&field| &written.table.schema[field]) {
                dt { (title(field)) @if title(field) != field.name { " (" code { (field.name) } ")" } }
                dd {
                    @if let Role::Formula(formula) = &field.role { "Computed as " code { (formula) } "." } @else { (field.about) }
                }
            }
        }
    }
}

fn checks(written: &Written) -> Markup {
    let (view, played) = (written.view(), written.provenance.played);
    let count = view.expectations.len() as u64 + u64::from(played.is_some());
    html! {
        @if count > 0 {
            details {
                summary { (counted(count, "check")) " passed" }
                ul {
                    @for (expectation, &rows) in view.expectations.iter().zip(&written.rows_checked) {
                        li { (passed(written, expectation, rows)) }
                    }
                    @if let Some(played) = played {
                        li {
                            "Simulated play agrees with theory in " (counted(played.figures, "figure")) ", with "
                            (counted(played.trials, "trial")) " each and seed " (played.seed) "."
                        }
                    }
                }
            }
        }
    }
}

/// An expectation may name any column, and the page names only the rules and the columns that the table writes.
fn passed(written: &Written, expectation: &Expectation, rows: u64) -> Markup {
    let (view, schema) = (written.view(), &written.view().schema);
    let is_written = |field: usize| {
        let pivoted = view.pivot.iter().flat_map(|pivot| pivot.across.iter().chain([&pivot.value]));
        view.written.iter().chain(&view.split_by).chain(pivoted).any(|&own| own == field)
    };
    let values = expectation.values.iter().map(|expected| {
        let within = expected.within.map_or(String::new(), |within| format!(" ± {}", Datum::Real(within)));
        let figure = if is_written(expected.field) { format!(" = {}{within}", expected.typed) } else { String::new() };
        format!("{}{figure}", schema[expected.field].name)
    });
    let conditions = expectation.conditions.iter().map(|condition| {
        let field = &schema[condition.field];
        let values: Vec<String> = condition.values.iter().map(Value::to_string).collect();
        let is_told = is_written(condition.field) || (field.parameter().is_some() && field.kind != Kind::Text);
        format!("{} = {}", field.name, if is_told { values.join(" or ") } else { "…".to_owned() })
    });
    html! {
        code { (values.collect::<Vec<_>>().join(", ")) } " in " (counted(rows, "row"))
        @if !expectation.conditions.is_empty() { ", where " code { (conditions.collect::<Vec<_>>().join(", ")) } }
        "."
        @if let Some(source) = &expectation.source { " Source: " (linked(&pieces(source))) }
    }
}

/// How a table was shaped, step by step, from the model's rows or from those of a table that is not published.
fn steps(outline: &Outline, view: &View) -> Markup {
    let chain: Vec<&View> = outline.lineage(view).take_while(|view| view.is_published).collect();
    let has_formula = chain.iter().any(|view| !view.steps.compute.is_empty() || view.steps.summary.is_some());
    let unpublished =
        outline.lineage(view).nth(chain.len()).map(|_| html! { "Take the rows of a table that is not published." });
    let steps: Vec<Markup> = unpublished.into_iter().chain(chain.into_iter().rev().flat_map(own_steps)).collect();
    html! {
        @if !steps.is_empty() {
            details open[has_formula] { summary { "How this table was made" } ol { @for step in steps { li { (step) } } } }
        }
    }
}

/// A formula may name the very rows that it leaves out, so where rows have labels, a text in it that is none of the
/// model's words is not shown.
fn without_labels(formula: &str, rows: &Schema) -> String {
    if !rows.fields.iter().any(|field| matches!(field.role, Role::Label)) {
        return formula.to_owned();
    }
    let is_word = |text: &str| rows.fields.iter().any(|field| field.words().is_some() && field.read(text).is_ok());
    let (mut shown, mut rest) = (String::new(), formula);
    while let Some(start) = rest.find(['\'', '"', '`']) {
        let (before, quote) = (&rest[..start], &rest[start..=start]);
        let (text, after) = rest[start + 1..].split_once(quote).unwrap_or((&rest[start + 1..], ""));
        // Backticks hold a column's name.
        shown.extend([before, quote, if quote == "`" || is_word(text) { text } else { "…" }, quote]);
        rest = after;
    }
    shown + rest
}

fn own_steps(view: &View) -> Vec<Markup> {
    let Steps { compute, rows, filter, summary, .. } = &view.steps;
    let definition = |name: &str, formula: &str| html! { code { (name) " = " (without_labels(formula, rows)) } };
    let computing = compute
        .iter()
        .map(|column| html! { "Compute " (definition(&rows[column.field].name, &column.formula.text)) "." });
    let mut steps: Vec<Markup> = computing.collect();
    steps.extend(
        filter
            .as_ref()
            .map(|filter| html! { "Keep the rows where " code { (without_labels(&filter.text, rows)) } "." }),
    );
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
