//! A chart on the page.

use maud::{Markup, html};

use super::document::{Anchors, Citing};
use crate::report::chart::{Drawn, Picture};
use crate::report::folder::link;
use crate::report::view::View;

/// A picture is never shrunk so far that its text is under this many pixels high.
const LEAST_TEXT: f64 = 10.0;

/// Where there is room, its smallest text is this high.
const USUAL_TEXT: f64 = 12.0;

/// A picture that needs more pixels than these scrolls sideways, and shows it by a shadow.
const PHONE_COLUMN: f64 = 358.0;
const DESKTOP_COLUMN: f64 = 944.0;

/// The same width as in the style sheet.
const NARROW_SCREEN: &str = "screen and (max-width: 47.99rem)";

pub(super) fn figure(chart: &Drawn, view: &View, citing: Citing, anchors: &mut Anchors) -> Markup {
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
