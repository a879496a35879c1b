//! The entries of a legend.

use plotters::style::RGBColor;
use plotters::style::text_anchor::HPos;

use super::pen::{Pen, error_bar};
use super::theme::Theme;
use super::{colours, lines};
use crate::report::chart::diagram::{Diagram, DiagramKind, ErrorBar};
use crate::report::chart::ink::{Area, Canvas, Font};

/// The sample of a series that stands before its name.
#[derive(Clone)]
pub(super) enum Swatch {
    Line {
        pen: Pen,
        with_marker: bool,
        markers_show: bool,
    },
    Marker(Pen),
    Bar(Pen),
    /// With the code of its word.
    Cell(RGBColor, String),
    Simulated,
}

/// Each entry's sample and its words.
pub(super) fn legend_entries(diagram: &Diagram, theme: Theme) -> Vec<(Swatch, String)> {
    let is_simulated = diagram.is_simulated();
    let mut entries = Vec::new();
    for (entry, pen) in diagram.key.entries.iter().zip(Pen::for_each_series(&diagram.key, theme.unit)) {
        let swatch = match diagram.kind {
            DiagramKind::Line => Swatch::Line {
                pen,
                with_marker: lines::has_markers(diagram),
                markers_show: lines::markers_show(diagram),
            },
            DiagramKind::Scatter => Swatch::Marker(pen),
            DiagramKind::Bars | DiagramKind::StackedBars => Swatch::Bar(pen),
            DiagramKind::Words | DiagramKind::Shades { .. } => {
                let is_said_beside = entry.code == entry.name && entry.meaning.is_empty();
                let code = if is_said_beside { String::new() } else { entry.code.clone() };
                Swatch::Cell(colours::cell(entry.colour), code)
            }
        };
        if !entry.meaning.is_empty() && entry.name == entry.code {
            entries.push((swatch, entry.meaning.clone()));
        } else if !entry.meaning.is_empty() {
            entries.push((swatch, format!("{}: {}", entry.name, entry.meaning)));
        } else if !entry.name.is_empty() {
            entries.push((swatch, entry.name.clone()));
        } else if is_simulated {
            entries.push((swatch, "Exact".to_owned()));
        }
    }
    if is_simulated {
        entries.push((Swatch::Simulated, format!("Simulated, ± {} standard errors", ErrorBar::REACH)));
    }
    entries
}

impl Swatch {
    pub(super) fn draw(&self, canvas: &mut Canvas, area: Area, theme: Theme) {
        let ((x, y), unit) = (area.centre(), theme.unit);
        let patch = Area::around((x, y), 26.0 * unit, 24.0 * unit);
        match *self {
            Self::Line { pen, with_marker, markers_show } => {
                pen.stroke(canvas, &[(area.left + 2.0 * unit, y), (area.right, y)], markers_show);
                if with_marker {
                    pen.mark(canvas, (x, y), lines::MARKER_RADIUS, 1.0);
                }
            }
            Self::Marker(pen) => pen.mark(canvas, (x, y), lines::MARKER_RADIUS, 1.0),
            Self::Bar(pen) => pen.fill(canvas, patch),
            Self::Cell(colour, ref code) => {
                let font = Font { colour: colours::readable_on(colour), ..theme.figure() };
                canvas.fill(area, colour);
                canvas.text(&font.unwrapped(code).text, font, HPos::Center, (x, y));
            }
            Self::Simulated => error_bar(canvas, [(x, patch.bottom), (x, y), (x, patch.top)], false, unit),
        }
    }
}
