//! A report's page: its introduction, and a section for each table with its charts.

use std::io::{self, Write};

use maud::{Markup, html};

use super::notes::notes;
use super::table::{HtmlTable, parts};
use super::{Anchors, Citing, card, closing, in_lines, opening, section_id, self_link};
use crate::error::{counted, with_commas};
use crate::report::chart::{Drawn, Picture};
use crate::report::folder::link;
use crate::report::prose::{first_and_rest, opening_words};
use crate::report::view::{ChartKind, Outline, View};
use crate::report::words::{codes, key_sentence};
use crate::report::writer::{SCENARIO_FILE, Written};

/// Writes a section at a time, so that only one table's rows are in memory. Warnings are only counted, since they
/// name files and rows that the report does not hold.
pub(crate) fn write_report(
    outline: &Outline,
    tables: &[&Written],
    warnings: usize,
    out: &mut dyn Write,
) -> io::Result<()> {
    let summary = outline.description.as_deref().map(opening_words);
    let has_contents = tables.len() > 1;
    let top = html! {
        nav.top aria-label="Site" {
            span {
                a href="../index.html" { "All reports" }
                @if let Some(section) = &outline.section { " › " a href={ "../index.html#" (link(&section_id(section))) } { (section) } }
            }
            a href={ (link(&outline.name)) ".xlsx" } download { "Workbook" }
            a href="datapackage.json" download { "Data Package" }
            @if outline.publish_scenario { a href=(SCENARIO_FILE) download { "Scenario" } }
        }
    };
    let description = outline.description.as_deref().unwrap_or_default();
    let (first, rest) = first_and_rest(description, 1);
    let keys = tables.iter().map(|written| codes(written.view().model, [&outline.title, description].into_iter()));
    let key = keys.max_by_key(Vec::len).and_then(|key| key_sentence(&key));
    let introduction = html! {
        header {
            h1 { (outline.title) }
            @if !first.0.is_empty() { div.prose.lead { (first) } }
            @if let Some(key) = key { p.rules { (key) } }
            @if warnings > 0 { p.notice { "This report was built with " (counted(warnings as u64, "warning")) "." } }
        }
        @if !rest.0.is_empty() { div.prose.more { (rest) } }
        @if has_contents {
            nav.contents aria-label="Contents" {
                h2 { "On this page" }
                ol { @for written in tables { li { a href={ "#" (link(&written.view().name)) } { (written.view().title) } } } }
            }
        }
    };
    write!(
        out,
        "{}{}",
        opening(&outline.title, summary.as_deref(), &outline.language, &card::colours(outline)),
        in_lines(top)
    )?;
    if has_contents {
        write!(out, "<main class=\"beside\" style=\"--sections:{}\">", tables.len() + 2)?;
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

fn section(outline: &Outline, written: &Written, anchors: &mut Anchors) -> io::Result<Markup> {
    let (view, citing) = (written.view(), Citing { report: &outline.name, title: &outline.title });
    let parts = parts(&written.for_page)?;
    let table = HtmlTable::new(&written.for_page, &parts);
    // A strategy card is there as a table already, which a phone can read, so its pictures are folded away.
    let is_folded = |number: usize| {
        let chart = &view.charts[number];
        table.has_cards() && chart.kind == ChartKind::Heatmap && !view.schema[chart.values[0]].kind.is_numeric()
    };
    let (folded, open): (Vec<usize>, Vec<usize>) = (0..written.charts.len()).partition(|&number| is_folded(number));
    let mut figures = |numbers: &[usize]| {
        html! { @for &number in numbers { (figure(&written.charts[number], view, citing, anchors)) } }
    };
    let (open_figures, folded_figures) = (figures(&open), figures(&folded));
    let description = view.description.as_deref().unwrap_or_default();
    let (first, rest) = first_and_rest(description, 2);
    let key = codes(view.model, [&view.title, description].into_iter().chain(table.labels()));
    Ok(html! {
        section.lookup[table.is_for_looking_up()] id=(view.name) {
            h2 { (self_link(&view.name, &view.title)) }
            @if !first.0.is_empty() { div.prose { (first) } }
            @if !rest.0.is_empty() { div.prose.more { (rest) } }
            (open_figures)
            (left_out(written))
            (table.html(&view.name, anchors))
            @if let Some(key) = key_sentence(&key) { p.rules.codes { (key) } }
            @if !folded.is_empty() { details.pictures { summary { "As pictures, to save or print" } (folded_figures) } }
            (notes(outline, written, citing))
        }
    })
}

/// What the table lacks, on the page or altogether.
fn left_out(written: &Written) -> Markup {
    let file = written.view().csv_file();
    let provenance = &written.provenance;
    let skipped = &provenance.skipped;
    html! {
        @if written.for_page.is_cut {
            p.notice {
                "This table is too long for the page, which shows the first " (with_commas(written.for_page.len))
                " of its " (counted(written.rows, "row")) ". All are in " a href=(link(&file)) download { (file) } "."
            }
        }
        @if written.rows == 0 { p.notice { "This table has no rows." } }
        @if provenance.rows_left_out > 0 {
            p.notice { "This table leaves out " (counted(provenance.rows_left_out, "row")) " of its cases file." }
        }
        @if provenance.skipped_points > 0 {
            div.notice {
                p {
                    "This table leaves out " (counted(provenance.skipped_points, "invalid point"))
                    @if skipped.is_empty() { "." }
                    @else if (skipped.len() as u64) < provenance.skipped_points { ", among them:" }
                    @else { ":" }
                }
                @if !skipped.is_empty() { ul { @for point in skipped { li { (point) } } } }
            }
        }
        @if provenance.blank_points > 0 {
            p.notice { "This table has no results for " (counted(provenance.blank_points, "invalid point")) "." }
        }
    }
}

/// A picture is never shrunk so far that its text is under this many pixels high.
const LEAST_TEXT: f64 = 10.0;

/// Where there is room, its smallest text is this high.
const USUAL_TEXT: f64 = 12.0;

/// A picture that needs more pixels than these scrolls sideways, and shows it by a shadow.
const PHONE_COLUMN: f64 = 358.0;
const DESKTOP_COLUMN: f64 = 944.0;

/// The same width as in the style sheet.
const NARROW_SCREEN: &str = "screen and (max-width: 47.99rem)";

fn figure(chart: &Drawn, view: &View, citing: Citing, anchors: &mut Anchors) -> Markup {
    let id = anchors.claim(&format!("chart {}", chart.name));
    let (wide, narrow) = (&chart.wide, chart.narrow.as_ref().unwrap_or(&chart.wide));
    let is_large = width_at(narrow, LEAST_TEXT) > PHONE_COLUMN || width_at(wide, LEAST_TEXT) > DESKTOP_COLUMN;
    let csv = view.csv_file();
    html! {
        figure.large[is_large] id=(id) style={ (widths("wide", wide)) (widths("narrow", narrow)) } {
            div.scroll tabindex="0" role="group" aria-label=(chart.title) {
                picture {
                    @if chart.narrow.is_some() {
                        source media=(NARROW_SCREEN) srcset=(link(&narrow.file)) width=(narrow.size.0) height=(narrow.size.1);
                    }
                    img src=(link(&wide.file)) width=(wide.size.0) height=(wide.size.1)
                        alt={ (chart.alt) " Its rows are in the table “" (view.title) "”, and in " (csv) "." };
                }
            }
            figcaption {
                details {
                    summary { "Link to, cite or download this chart" }
                    p { (citing.line(&chart.title, &id)) }
                    p {
                        "Download: " a href=(link(&wide.file)) download { "PNG" }
                        @if let Some(svg) = &chart.svg { ", " a href=(link(svg)) download { "SVG" } }
                        ", or " a href=(link(&csv)) download { "its table as CSV" } "."
                    }
                }
            }
        }
    }
}

/// The least and the usual width of a picture, for the style sheet.
fn widths(kind: &str, picture: &Picture) -> String {
    format!("--least-{kind}:{}px;--usual-{kind}:{}px;", width_at(picture, LEAST_TEXT), width_at(picture, USUAL_TEXT))
}

/// The width at which a picture's smallest text is this many pixels high.
fn width_at(picture: &Picture, text: f64) -> f64 {
    (f64::from(picture.size.0) * text / picture.smallest_text).ceil()
}
