//! Chooses a picture's size, its text's size, its panels' arrangement and its bars' direction, so that every category
//! has its label.

use super::bars;
use super::extent::Extents;
use super::layout::{Height, Layout, PictureFormat};
use super::theme::Theme;
use crate::report::chart::diagram::{Diagram, Scale};

const DEFAULT_SIZE: (f64, f64) = (1600.0, 1000.0);

/// Twice the width of a phone's column of text.
const NARROW_WIDTH: f64 = 716.0;

/// The most pixels that a side grows to.
const LONGEST_SIDE: f64 = 10_000.0;

/// Text shrinks to this unit, which gives labels of 11 pixels, before any label is cut or left out.
const LEAST_UNIT: f64 = 0.48;

/// The layout of the chart's main picture. With no `size`, it grows as far as it must and may.
pub(crate) fn wide_layout(diagram: &Diagram, extents: &Extents, size: Option<(u32, u32)>) -> Layout {
    let Some((width, height)) = size.map(|(width, height)| (f64::from(width), f64::from(height))) else {
        let grown = grown(diagram, extents, Theme { unit: 1.0, is_narrow: false }, DEFAULT_SIZE);
        let is_too_large = grown.height > LONGEST_SIDE || grown.unlabelled() > 0;
        let format = PictureFormat { height: Height::Exactly(grown.height.min(LONGEST_SIDE)), ..grown.format };
        return if is_too_large { shrunk(diagram, extents, &[format]) } else { grown };
    };
    // Text is in proportion to the picture, but larger than that in a small one, where it could not be read.
    let in_proportion =
        (width * height / (DEFAULT_SIZE.0 * DEFAULT_SIZE.1)).sqrt().min(width / 1000.0).min(height / 650.0);
    let unit = in_proportion.max(LEAST_UNIT.min(width / 700.0).min(height / 450.0));
    let theme = Theme { unit, is_narrow: false };

    let panels = diagram.panels.len();
    let columns = ((panels as f64 * width / height / 1.4).sqrt().round() as usize).clamp(1, panels);
    let columns = panels.div_ceil(panels.div_ceil(columns));
    let standing = PictureFormat { theme, width, height: Height::Exactly(height), columns, is_turned: false };
    let best = PictureFormat { is_turned: bars_should_lie(diagram, extents, standing), ..standing };
    let other = PictureFormat { is_turned: diagram.kind.is_bars() && !best.is_turned, ..standing };
    shrunk(diagram, extents, &[best, other])
}

/// The layout of the picture for phones, unless it could not hold every label at its size.
pub(crate) fn narrow_layout(diagram: &Diagram, extents: &Extents) -> Option<Layout> {
    let layout = grown(diagram, extents, Theme { unit: 1.0, is_narrow: true }, (NARROW_WIDTH, 0.0));
    let holds_every_label = layout.unlabelled() == 0 && !layout.has_cut_label();
    (holds_every_label && layout.height <= LONGEST_SIDE).then_some(layout)
}

/// A layout with text of full size, as tall as it needs to be. It is wider than `least` only as a last resort.
fn grown(diagram: &Diagram, extents: &Extents, theme: Theme, least: (f64, f64)) -> Layout {
    let most_columns = match diagram.panels.len() {
        _ if theme.is_narrow => 1,
        4 => 2,
        panels @ ..=9 => panels.min(3),
        _ => 4,
    };
    let with_columns = |columns: usize| {
        let standing =
            PictureFormat { theme, width: least.0, height: Height::AtLeast(least.1), columns, is_turned: false };
        Layout::new(
            diagram,
            extents,
            PictureFormat { is_turned: bars_should_lie(diagram, extents, standing), ..standing },
        )
    };
    let is_roomy = |layout: &Layout| {
        let bottom_fits = !layout.bottom.is_upright && layout.bottom.wanted_length <= layout.plot_width();
        bottom_fits && !layout.is_cramped(diagram) && !layout.has_cut_label()
    };
    let mut layout = (2..=most_columns).rev().map(with_columns).find(is_roomy).unwrap_or_else(|| with_columns(1));

    // A wider picture also gives the side's labels more room, so one step may fall short.
    for _ in 0..4 {
        let lacking = layout.bottom.wanted_length - layout.plot_width();
        if lacking <= 0.0 || layout.format.width >= LONGEST_SIDE {
            break;
        }
        let width = (layout.format.width + lacking).ceil().min(LONGEST_SIDE);
        layout = Layout::new(diagram, extents, PictureFormat { width, ..layout.format });
    }
    layout
}

/// The first of some formats of one size that holds every label, with the largest text that it can. If none does, it
/// is the one that loses least.
fn shrunk(diagram: &Diagram, extents: &Extents, formats: &[PictureFormat]) -> Layout {
    let losses = |layout: &Layout| (layout.is_cramped(diagram), layout.unlabelled(), layout.has_cut_label());
    let full_unit = formats[0].theme.unit;
    let mut unit = full_unit;
    loop {
        let attempt = |format: &PictureFormat| {
            Layout::new(diagram, extents, PictureFormat { theme: Theme { unit, ..format.theme }, ..*format })
        };
        let best = formats.iter().map(attempt).min_by_key(losses).expect("there is a format");
        let (is_cramped, unlabelled, has_cut_label) = losses(&best);
        let can_do_better = (unlabelled > 0 || has_cut_label) && unit > LEAST_UNIT;
        if can_do_better {
            unit = (0.9 * unit).max(LEAST_UNIT);
        } else if is_cramped && unit > 0.1 * full_unit {
            unit *= 0.9;
        } else {
            return best;
        }
    }
}

/// Bars lie down if their names cannot stand level under them, or if they would be too thin on a phone.
fn bars_should_lie(diagram: &Diagram, extents: &Extents, standing: PictureFormat) -> bool {
    let PictureFormat { theme, width, columns, .. } = standing;
    let length = (width - 2.0 * theme.margin() - 5.0 * theme.label().size) / columns as f64 - 3.0 * theme.gap();
    let slots = diagram.x.scale.slots();
    let bar_count = slots * bars::side_by_side(diagram);
    let are_thin = theme.is_narrow && slots < bar_count && bar_count <= 100 && length < 22.0 * bar_count as f64;
    let names_do_not_fit = || {
        matches!(diagram.x.scale, Scale::Names(_))
            && standing.unfitted(diagram, extents).0.level_names(length, 2).is_none()
    };
    diagram.kind.is_bars() && (are_thin || names_do_not_fit())
}
