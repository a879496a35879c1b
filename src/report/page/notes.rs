//! What stands around a table: what it lacks, how it was made and checked, its files, and how to cite it.

use maud::{Markup, html};

use super::{download, link};
use crate::batch::Datum;
use crate::declare::Kind;
use crate::error::{counted, with_commas};
use crate::report::formats::Format;
use crate::report::prose::{linked, pieces};
use crate::report::view::{Expectation, Outline, Provenance, View};
use crate::report::words::title;
use crate::report::writer::Written;
use crate::schema::{Role, Schema};
use crate::shape::Steps;
use crate::value::Value;

/// The line to cite. The script puts the published address in place of the one within the site.
pub(super) fn citation(outline: &Outline, title: &str, id: &str) -> Markup {
    html! {
        p {
            "Cite as: “" (title) "”, in " cite { (outline.title) } ", oddsmith " (crate::VERSION) ", "
            a.address href={ "#" (link(id)) } { (outline.name) "/index.html#" (id) }
        }
    }
}

/// What the table lacks altogether.
pub(super) fn left_out(written: &Written) -> Markup {
    let Provenance { skipped_points, ref skipped, rows_left_out, blank_points, .. } = written.provenance;
    html! {
        @if written.rows == 0 { p.notice { "This table has no rows." } }
        @if rows_left_out > 0 { p.notice { "This table leaves out " (counted(rows_left_out, "row")) " of its cases file." } }
        @if skipped_points > 0 {
            div.notice {
                @let ending = if skipped.is_empty() { "." } else if (skipped.len() as u64) < skipped_points { ", among them:" } else { ":" };
                p { "This table leaves out " (counted(skipped_points, "invalid point")) (ending) }
                @if !skipped.is_empty() { ul { @for point in skipped { li { (point) } } } }
            }
        }
        @if blank_points > 0 { p.notice { "This table has no results for " (counted(blank_points, "invalid point")) "." } }
    }
}

pub(super) fn notes(outline: &Outline, written: &Written) -> Markup {
    let (view, table, played) = (written.view(), written.table(), written.provenance.played);
    // A pivot's wide columns are told by the fields that they come from.
    let fields =
        table.written().filter(|field| field.wide.is_none()).chain(view.pivoted().map(|own| &view.schema[own]));
    let checks = view.expectations.len() as u64 + u64::from(played.is_some());
    html! {
        div.notes {
            p { (linked(&written.for_page.rows.note(&written.provenance))) }
            p.files {
                "Download " (counted(written.rows, "row")) ": " (download(&view.csv_file(), "CSV"))
                @for format in Format::of(view) { ", " (download(&format.file(view), format.title)) } "."
            }
            (citation(outline, &view.title, &view.name))
            (steps(outline, view))
            details {
                summary { "What the columns mean" }
                p { "From the model " code { (view.model.name) } ": " (view.model.about) }
                dl { @for field in fields {
                    dt { (title(field)) @if title(field) != field.name { " (" code { (field.name) } ")" } }
                    dd { @if let Role::Formula(formula) = &field.role { "Computed as " code { (formula) } "." } @else { (field.about) } }
                } }
            }
            @if checks > 0 {
                details {
                    summary { (counted(checks, "check")) " passed" }
                    ul {
                        @for (expectation, &rows) in view.expectations.iter().zip(&written.rows_checked) {
                            li { (passed(view, expectation, rows)) }
                        }
                        @if let Some(played) = played {
                            li {
                                "Simulated play agrees with theory in " (counted(played.figures, "figure")) ", with "
                                (with_commas(played.trials)) " trials each and seed " (played.seed) "."
                            }
                        }
                    }
                }
            }
        }
    }
}

/// An expectation may name any column, and the page names only the rules and the columns that the table writes.
fn passed(view: &View, expectation: &Expectation, rows: u64) -> Markup {
    let is_written =
        |field| view.written.iter().chain(&view.split_by).copied().chain(view.pivoted()).any(|own| own == field);
    let values = expectation.values.iter().map(|expected| {
        let within = expected.within.map_or(String::new(), |within| format!(" ± {}", Datum::Real(within)));
        let figure = if is_written(expected.field) { format!(" = {}{within}", expected.typed) } else { String::new() };
        format!("{}{figure}", view.schema[expected.field].name)
    });
    let conditions = expectation.conditions.iter().map(|condition| {
        let field = &view.schema[condition.field];
        let values: Vec<String> = condition.values.iter().map(Value::to_string).collect();
        let is_told = is_written(condition.field) || (field.parameter().is_some() && field.kind != Kind::Text);
        format!("{} = {}", field.name, if is_told { values.join(" or ") } else { "…".to_owned() })
    });
    html! {
        code { (values.collect::<Vec<_>>().join(", ")) } " in " (counted(rows, "row"))
        @if !expectation.conditions.is_empty() { ", where " code { (conditions.collect::<Vec<_>>().join(", ")) } } "."
        @if let Some(source) = &expectation.source { " Source: " (linked(&pieces(source))) }
    }
}

/// How a table was shaped, step by step, from the model's rows or from those of a table that is not published.
fn steps(outline: &Outline, view: &View) -> Markup {
    let chain: Vec<&View> = outline.lineage(view).take_while(|view| view.is_published).collect();
    let has_formula = chain.iter().any(|view| !view.steps.compute.is_empty() || view.steps.summary.is_some());
    let steps = html! {
        @if outline.lineage(view).count() > chain.len() { li { "Take the rows of a table that is not published." } }
        @for view in chain.iter().rev() { (own_steps(view)) }
    };
    html! { @if !steps.0.is_empty() { details open[has_formula] { summary { "How this table was made" } ol { (steps) } } } }
}

fn own_steps(view: &View) -> Markup {
    let Steps { compute, rows, filter, summary, sort, limit, .. } = &view.steps;
    let definition = |name: &str, formula: &str| html! { code { (name) " = " (without_labels(formula, rows)) } };
    html! {
        @for column in compute { li { "Compute " (definition(&rows[column.field].name, &column.formula.text)) "." } }
        @if let Some(filter) = filter { li { "Keep the rows where " code { (without_labels(&filter.text, rows)) } "." } }
        @if let Some(summary) = summary {
            li {
                "Sum up in one row"
                @for (number, &field) in summary.by.iter().enumerate() {
                    (if number == 0 { " for each " } else { " and " }) code { (rows[field].name) }
                }
                @for (number, column) in summary.values.iter().enumerate() {
                    (if number == 0 { ", with " } else { "; " }) (definition(&summary.schema[column.field].name, &column.formula.text))
                }
                "."
            }
        }
        @if !sort.is_empty() {
            li {
                @for (number, key) in sort.iter().enumerate() {
                    (if number == 0 { "Sort by " } else { "; then by " })
                    code { (view.schema[key.field].name) } (if key.is_reversed { ", falling" } else { ", rising" })
                }
                "."
            }
        }
        @if let Some(limit) = limit { li { "Keep the first " (counted(*limit, "row")) "." } }
    }
}

/// A formula may name the very rows that it leaves out, so where rows have labels, a text in it that is none of the
/// model's words is not shown.
fn without_labels(formula: &str, rows: &Schema) -> String {
    let has_labels = rows.fields.iter().any(|field| matches!(field.role, Role::Label));
    let is_word = |text: &str| rows.fields.iter().any(|field| field.words().is_some() && field.read(text).is_ok());
    let (mut shown, mut rest) = (String::new(), formula);
    while let Some(start) = rest.find(['\'', '"', '`']).filter(|_| has_labels) {
        let (before, quote) = (&rest[..start], &rest[start..=start]);
        let (text, after) = rest[start + 1..].split_once(quote).unwrap_or((&rest[start + 1..], ""));
        // Backticks hold a column's name.
        shown.extend([before, quote, if quote == "`" || is_word(text) { text } else { "…" }, quote]);
        rest = after;
    }
    shown + rest
}
