//! What stands under a table: how it was made and checked, its files, and how to cite it.

use maud::{Markup, html};

use super::document::Citing;
use super::method::steps;
use super::prose::linked;
use crate::batch::Datum;
use crate::error::counted;
use crate::report::folder::link;
use crate::report::formats;
use crate::report::reader::{pieces, title};
use crate::report::view::{Expectation, Outline};
use crate::report::written::Written;
use crate::schema::{Role, Schema};
use crate::value::Value;

pub(super) fn notes(outline: &Outline, written: &Written, citing: Citing) -> Markup {
    let (view, layout) = (written.view(), &written.for_page.layout);
    let formats = formats::EXTRA.iter().filter(|format| view.formats.contains(&format.name));
    html! {
        div.notes {
            p {
                (layout.method(&written.provenance))
                @for (number, source) in layout.sources.iter().enumerate() {
                    (if number == 0 { " Checked against: " } else { "; " }) (linked(&pieces(source.trim_end_matches('.'))))
                }
                @if !layout.sources.is_empty() { "." }
            }
            p {
                "Download " (counted(written.rows, "row")) ": " a href=(link(&view.csv_file())) download { "CSV" }
                @for format in formats {
                    ", " a href={ (link(&view.name)) "." (format.extension) } download { (format.title) }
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
                        li { (passed(&view.schema, expectation, rows)) }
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

fn passed(schema: &Schema, expectation: &Expectation, rows: u64) -> Markup {
    let values = expectation.values.iter().map(|expected| {
        let within = expected.within.map_or(String::new(), |within| format!(" ± {}", Datum::Real(within)));
        format!("{} = {}{within}", schema[expected.field].name, expected.typed)
    });
    let conditions = expectation.conditions.iter().map(|condition| {
        let values: Vec<String> = condition.values.iter().map(Value::to_string).collect();
        format!("{} = {}", schema[condition.field].name, values.join(" or "))
    });
    html! {
        code { (values.collect::<Vec<_>>().join(", ")) } " in " (counted(rows, "row"))
        @if !expectation.conditions.is_empty() { ", where " code { (conditions.collect::<Vec<_>>().join(", ")) } }
        "."
        @if let Some(source) = &expectation.source { " Source: " (linked(&pieces(source))) }
    }
}
