//! A report's page: its introduction, its warnings, and a section for each table.

use std::io::{self, Write};

use maud::{Markup, html};

use super::document::{Anchors, Citing, closing, in_lines, opening, self_link};
use super::figure::figure;
use super::notes::notes;
use super::parts::Parts;
use super::prose::{opening_words, prose};
use crate::error::{counted, with_commas};
use crate::report::folder::link;
use crate::report::view::{ChartKind, Outline};
use crate::report::written::Written;

/// The page lists this many warnings, and counts the rest.
const MOST_WARNINGS: usize = 100;

/// Writes a section at a time, so that only one table's rows are in memory.
pub(crate) fn write_report(
    outline: &Outline,
    tables: &[&Written],
    warnings: &[String],
    out: &mut dyn Write,
) -> io::Result<()> {
    let summary = outline.description.as_deref().map(opening_words);
    let has_contents = tables.len() > 1;
    let top = html! {
        nav.top aria-label="Site" {
            a href="../index.html" { "All reports" }
            a href={ (link(&outline.name)) ".xlsx" } download { "Workbook" }
            a href="datapackage.json" download { "Data Package" }
        }
    };
    let introduction = html! {
        header {
            h1 { (outline.title) }
            @if let Some(description) = &outline.description { div.prose.lead { (prose(description, 1)) } }
            @if !warnings.is_empty() { (warning_list(warnings)) }
        }
        @if has_contents {
            nav.contents aria-label="Contents" {
                h2 { "On this page" }
                ol { @for written in tables { li { a href={ "#" (link(&written.view().name)) } { (written.view().title) } } } }
            }
        }
    };
    write!(out, "{}{}", opening(&outline.title, summary.as_deref()), in_lines(top))?;
    if has_contents {
        write!(out, "<main class=\"beside\" style=\"--sections:{}\">", tables.len() + 1)?;
    } else {
        write!(out, "<main>")?;
    }
    write!(out, "{}", in_lines(introduction))?;
    let mut anchors = Anchors::reserving(tables.iter().map(|written| written.view().name.as_str()));
    for written in tables {
        write!(out, "{}", in_lines(section(outline, written, &mut anchors)?))?;
    }
    write!(out, "</main>{}", closing(true))
}

fn warning_list(warnings: &[String]) -> Markup {
    html! {
        div.notice {
            h2 { "This report was built with " (counted(warnings.len() as u64, "warning")) }
            ul { @for warning in warnings.iter().take(MOST_WARNINGS) { li { (warning) } } }
            @if warnings.len() > MOST_WARNINGS { p { "These are the first " (MOST_WARNINGS) "." } }
        }
    }
}

fn section(outline: &Outline, written: &Written, anchors: &mut Anchors) -> io::Result<Markup> {
    let (view, citing) = (written.view(), Citing { report: &outline.name, title: &outline.title });
    let parts = Parts::new(&written.for_page)?;
    // A strategy card is there as a table already, which a phone can read, so its pictures are folded away.
    let is_folded = |number: usize| {
        let chart = &view.charts[number];
        parts.are_cards() && chart.kind == ChartKind::Heatmap && !view.schema[chart.values[0]].kind.is_numeric()
    };
    let (folded, open): (Vec<usize>, Vec<usize>) = (0..written.charts.len()).partition(|&number| is_folded(number));
    let mut figures = |numbers: &[usize]| {
        html! { @for &number in numbers { (figure(&written.charts[number], view, citing, anchors)) } }
    };
    let (open_figures, folded_figures) = (figures(&open), figures(&folded));
    Ok(html! {
        section id=(view.name) {
            h2 { (self_link(&view.name, &view.title)) }
            @if let Some(description) = &view.description { div.prose { (prose(description, 2)) } }
            (open_figures)
            (left_out(written))
            (parts.html(&view.name, anchors))
            @if !folded.is_empty() { details.pictures { summary { "As pictures, to save or print" } (folded_figures) } }
            (notes(outline, written, citing))
        }
    })
}

/// What the table lacks, on the page or altogether.
fn left_out(written: &Written) -> Markup {
    let file = written.view().csv_file();
    let provenance = &written.provenance;
    html! {
        @if written.for_page.is_cut {
            p.notice {
                "This table is too long for the page, which shows the first " (with_commas(written.for_page.len))
                " of its " (counted(written.rows, "row")) ". All are in " a href=(link(&file)) download { (file) } "."
            }
        }
        @if written.rows == 0 { p.notice { "This table has no rows." } }
        @if !provenance.skipped.is_empty() {
            div.notice {
                p {
                    "This table leaves out " (counted(provenance.skipped_points, "invalid point"))
                    @if (provenance.skipped.len() as u64) < provenance.skipped_points { ", of which these are the first " (provenance.skipped.len()) }
                    ":"
                }
                ul { @for point in &provenance.skipped { li { (point) } } }
            }
        }
        @if provenance.blank_points > 0 {
            p.notice { "This table has no results for " (counted(provenance.blank_points, "invalid point")) "." }
        }
    }
}
