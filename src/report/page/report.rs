//! A report's page: its introduction, and a section for each table with its charts.

use std::io::{self, Write};

use maud::{Markup, html};

use super::notes::{citation, left_out, notes};
use super::{Anchors, card, closing, download, in_lines, link, opening, section_id, self_link, small_print, table};
use crate::error::counted;
use crate::report::chart::{Drawn, Picture};
use crate::report::prose::Prose;
use crate::report::view::{Chart, ChartKind, Outline, View};
use crate::report::words::key_to_codes;
use crate::report::writer::{SCENARIO_FILE, Written};

/// A picture is never shrunk so far that its text is under this many pixels high.
const LEAST_TEXT: f64 = 10.0;

/// Where there is room, its smallest text is this high.
const USUAL_TEXT: f64 = 12.0;

/// A picture that needs more pixels than these scrolls sideways, and shows it by a shadow.
const PHONE_COLUMN: f64 = 358.0;
const DESKTOP_COLUMN: f64 = 944.0;

/// The same width as in the style sheet.
const NARROW_SCREEN: &str = "screen and (max-width: 47.99rem)";

/// Writes a section at a time, so that only one table's rows are in memory. Warnings are only counted, since they
/// name files and rows that the report does not hold.
pub(crate) fn write_report(
    outline: &Outline,
    tables: &[&Written],
    warnings: usize,
    out: &mut dyn Write,
) -> io::Result<()> {
    let Outline { name, title, description, language, .. } = outline;
    let views: Vec<&View> = tables.iter().map(|written| written.view()).collect();
    let top = html! {
        nav.top aria-label="Site" {
            span {
                a href="../index.html" { "All reports" }
                @if let Some(section) = &outline.section { " › " a href={ "../index.html#" (link(&section_id(section))) } { (section) } }
            }
            (download(&format!("{name}.xlsx"), "Workbook"))
            (download("datapackage.json", "Data Package"))
            @if outline.publish_scenario { (download(SCENARIO_FILE, "Scenario")) }
        }
    };
    let (first, rest) = first_and_rest(description, 1);
    let models: Vec<_> = views.iter().map(|view| view.model).collect();
    let introduction = html! {
        header {
            h1 { (title) }
            div.lead { (first) }
            (small_print(key_to_codes(&models, description.iter().chain([title]).map(String::as_str)).as_ref()))
            @if warnings > 0 { p.notice { "This report was built with " (counted(warnings as u64, "warning")) "." } }
        }
        (rest)
        @if views.len() > 1 {
            nav.contents aria-label="Contents" {
                h2 { "On this page" }
                ol { @for view in &views { li { a href={ "#" (link(&view.name)) } { (view.title) } } } }
            }
        }
    };
    write!(out, "{}{}", opening(title, description.as_deref(), language, &card::colours(&models)), in_lines(top))?;
    write!(out, "<main style=\"--sections:{}\">{}", views.len() + 2, in_lines(introduction))?;
    let mut anchors = Anchors(views.iter().map(|view| view.name.clone()).collect());
    for written in tables {
        write!(out, "{}", in_lines(section(outline, written, &mut anchors)?))?;
    }
    write!(out, "</main>{}", closing(true))
}

/// A description's first block, and the rest, which a phone shows below the tables.
fn first_and_rest(description: &Option<String>, under: usize) -> (Markup, Markup) {
    let mut rest = Prose::new(description.as_deref().unwrap_or_default());
    let (first, rest) = (rest.take_first().html(under), rest.html(under));
    (
        html! { @if !first.0.is_empty() { div.prose { (first) } } },
        html! { @if !rest.0.is_empty() { div.prose.more { (rest) } } },
    )
}

fn section(outline: &Outline, written: &Written, anchors: &mut Anchors) -> io::Result<Markup> {
    let (view, table) = (written.view(), table::set(&written.for_page, anchors)?);
    // A strategy card is there as a table already, which a phone can read, so its pictures are folded away.
    let is_folded = |chart: &Chart| {
        table.has_cards && chart.kind == ChartKind::Heatmap && !view.schema[chart.values[0]].kind.is_numeric()
    };
    let [open, folded] = [false, true].map(|folded| {
        let charts = view.charts.iter().zip(&written.charts).filter(|(chart, _)| is_folded(chart) == folded);
        html! { @for (chart, drawn) in charts { (figure(outline, view, chart.kind, drawn, &anchors.claim(&format!("chart {}", chart.name)))) } }
    });
    let (first, rest) = first_and_rest(&view.description, 2);
    Ok(html! {
        section.lookup[table.is_for_looking_up] id=(view.name) {
            h2 { (self_link(&view.name, &view.title)) }
            (first) (rest) (open) (left_out(written)) (table.html)
            @if !folded.0.is_empty() { details.pictures { summary { "As pictures, to save or print" } (folded) } }
            (notes(outline, written))
        }
    })
}

fn figure(outline: &Outline, view: &View, kind: ChartKind, chart: &Drawn, id: &str) -> Markup {
    let (wide, narrow, csv) = (&chart.wide, chart.narrow.as_ref().unwrap_or(&chart.wide), view.csv_file());
    // The width at which a picture's smallest text is so many pixels high.
    let width_at = |picture: &Picture, text: f64| (f64::from(picture.size.0) * text / picture.smallest_text).ceil();
    let is_large = width_at(narrow, LEAST_TEXT) > PHONE_COLUMN || width_at(wide, LEAST_TEXT) > DESKTOP_COLUMN;
    let widths = [("wide", wide), ("narrow", narrow)].map(|(screen, picture)| {
        let [least, usual] = [LEAST_TEXT, USUAL_TEXT].map(|text| width_at(picture, text));
        format!("--least-{screen}:{least}px;--usual-{screen}:{usual}px;")
    });
    html! {
        figure.large[is_large] id=(id) style=(widths.concat()) {
            div.scroll tabindex="0" role="group" aria-label=(chart.title) {
                picture {
                    source media=(NARROW_SCREEN) srcset=(link(&narrow.file)) width=(narrow.size.0) height=(narrow.size.1);
                    img.heatmap[kind == ChartKind::Heatmap] src=(link(&wide.file)) width=(wide.size.0) height=(wide.size.1)
                        alt={ (chart.alt) " Its rows are in the table “" (view.title) "”, and in " (csv) "." };
                }
            }
            figcaption {
                details {
                    summary { "Link to, cite or download this chart" }
                    (citation(outline, &chart.title, id))
                    p {
                        "Download: " (download(&wide.file, "PNG"))
                        @if let Some(svg) = &chart.svg { ", " (download(svg, "SVG")) }
                        ", or " (download(&csv, "its table as CSV")) "."
                    }
                }
            }
        }
    }
}
