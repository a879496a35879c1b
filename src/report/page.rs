//! The web pages: one for each report, and one that lists them. They need no script and no network.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::folder::link;
use super::written::Written;
use crate::error::{counted, with_commas};
use crate::rows::{Datum, Field, Role};
use crate::value::Value;
use crate::view::{Expectation, Outline, View};

pub const MOST_ROWS: u64 = 1000;

/// A table with more columns than this is set smaller in print.
const WIDE: usize = 9;

fn document(title: &str, body: &Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta name="generator" content={ "oddsmith " (crate::VERSION) };
                title { (title) }
                link rel="icon" href="data:,";
                style { (PreEscaped(include_str!("page.css").replace('\r', ""))) }
            }
            body {
                (body)
                footer { "Computed exactly by oddsmith " (crate::VERSION) "." }
            }
        }
    };
    // Short lines keep the changes readable when output is under version control.
    page.into_string().replace("</tr>", "</tr>\n").replace("</li>", "</li>\n") + "\n"
}

/// A report, for the page that lists them.
pub struct Listed<'a> {
    pub name: &'a str,
    pub title: &'a str,
    pub description: Option<&'a str>,
}

pub fn listing(reports: &[Listed]) -> String {
    let body = html! {
        h1 { "Reports" }
        ul.reports {
            @for report in reports {
                li {
                    h2 { a href={ (link(report.name)) "/index.html" } { (report.title) } }
                    @if let Some(description) = report.description { p.text { (description) } }
                }
            }
        }
    };
    document("Reports", &body)
}

pub fn report(scenario: &Outline, tables: &[&Written], workbook: &str) -> String {
    let body = html! {
        nav { a href="../index.html" { "All reports" } }
        h1 { (scenario.title) }
        @if let Some(description) = &scenario.description { p.text { (description) } }
        nav {
            p { "Download: " a href=(link(workbook)) download { "the workbook (xlsx)" } " · " a href="datapackage.json" download { "the Data Package (JSON)" } }
            @if tables.len() > 1 {
                ul { @for written in tables { li { a href={ "#" (link(&written.view().name)) } { (written.view().title) } } } }
            }
        }
        @for written in tables { (section(written)) }
    };
    document(&scenario.title, &body)
}

fn section(written: &Written) -> Markup {
    let (table, declaration) = (written.view(), written.view().model);
    html! {
        section id=(table.name) {
            h2 { (table.title) }
            @if let Some(description) = &table.description { p.text { (description) } }
            p.quiet { "Model " code { (declaration.name) } ": " (declaration.about) }
            @for chart in &written.charts {
                figure { a href=(link(&chart.wide.file)) { img src=(link(&chart.wide.file)) alt=(chart.title) width=(chart.wide.size.0) height=(chart.wide.size.1); } }
            }
            p {
                a href=(link(&table.csv_file())) download { (table.csv_file()) } " has " (counted(written.rows, "row")) "."
                @if written.text.is_none() { " That is too long for this page, which shows tables of up to " (with_commas(MOST_ROWS)) " rows." }
                @if written.provenance.skipped_points > 0 { " It leaves out " (counted(written.provenance.skipped_points, "invalid point")) "." }
                @if written.provenance.blank_points > 0 { " It has no results for " (counted(written.provenance.blank_points, "invalid point")) "." }
            }
            @if let Some(rows) = &written.text { (cells(&table.title, &written.table.written().collect::<Vec<_>>(), rows)) }
            div.notes {
                div {
                    h3 { "Columns" }
                    ul { @for column in written.table.written() { li { code { (column.header()) } ": " (column.about) } } }
                }
                div { (fixed(table)) (checks(written)) }
            }
        }
    }
}

fn cells(title: &str, columns: &[&Field], rows: &[Vec<String>]) -> Markup {
    let is_text = |column: &Field| matches!(column.role, Role::Label | Role::Problem).then_some("label");
    html! {
        div.scroll.wide[columns.len() > WIDE] tabindex="0" role="region" aria-label=(title) {
            table {
                thead { tr { @for column in columns { th scope="col" class=[is_text(column)] title=(column.title) { (column.header()) } } } }
                tbody { @for row in rows { tr { @for (column, text) in columns.iter().zip(row) { td class=[is_text(column)] { (text) } } } } }
            }
        }
    }
}

fn fixed(table: &View) -> Markup {
    let mut rules = table.schema.fixed().map(|(field, fixed)| (field, &fixed.value, fixed.is_default)).peekable();
    html! {
        @if rules.peek().is_some() {
            h3 { "Rules held fixed" }
            ul { @for (column, value, is_default) in rules {
                li title=(column.about) { (column.title) ": " code { (column.name) " = " (value) } @if is_default { span.quiet { " (default)" } } }
            } }
        }
    }
}

fn checks(written: &Written) -> Markup {
    let table = written.view();
    let played = written.provenance.played;
    html! {
        @if played.is_some() || !table.expectations.is_empty() {
            h3 { "Checks passed" }
            ul {
                @for (expectation, &rows) in table.expectations.iter().zip(&written.rows_checked) { li { (passed(table, expectation, rows)) } }
                @if let Some(simulation) = played {
                    li { "Play agrees with theory in " (counted(simulation.figures, "figure")) ", with " (counted(simulation.trials, "trial")) " each and seed " (simulation.seed) "." }
                }
            }
        }
    }
}

fn passed(table: &View, expectation: &Expectation, rows: u64) -> Markup {
    let name = |column: usize| &table.schema[column].name;
    let values = expectation.values.iter().map(|expected| {
        let within = expected.within.map_or(String::new(), |within| format!(" ± {}", Datum::Real(within)));
        format!("{} = {}{within}", name(expected.field), expected.typed)
    });
    let conditions = expectation.conditions.iter().map(|condition| {
        format!(
            "{} = {}",
            name(condition.field),
            condition.values.iter().map(Value::to_string).collect::<Vec<_>>().join(" or ")
        )
    });
    html! {
        code { (values.collect::<Vec<_>>().join(", ")) } " in " (counted(rows, "row"))
        @if !expectation.conditions.is_empty() { ", where " code { (conditions.collect::<Vec<_>>().join(", ")) } }
        "."
        @if let Some(source) = &expectation.source { " Source: " (source) }
    }
}
