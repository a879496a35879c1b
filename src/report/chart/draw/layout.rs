//! Where everything goes in a picture of a given width. Each part takes its room off what is left, so nothing overlaps.

use super::axis::{Fitted, Unfitted};
use super::extent::Extents;
use super::labels::{any_cut, tallest, wrap_apart};
use super::masthead::Masthead;
use super::theme::Theme;
use super::{bars, heatmap};
use crate::report::chart::diagram::{ChartAxis, Diagram, DiagramKind, Scale};
use crate::report::chart::ink::{Area, Wrapped};

/// The choices that a layout follows from.
#[derive(Clone, Copy)]
pub(super) struct PictureFormat {
    pub(super) theme: Theme,
    pub(super) width: f64,
    pub(super) height: Height,
    /// How many panels stand in a row.
    pub(super) columns: usize,
    /// The diagram's x runs down the side, as for bars that lie down.
    pub(super) is_turned: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Height {
    Exactly(f64),
    /// More than this if the panels need it.
    AtLeast(f64),
}

pub(crate) struct Layout {
    pub(super) format: PictureFormat,
    pub(super) height: f64,
    pub(super) masthead: Masthead,
    pub(super) bottom: Fitted,
    pub(super) side: Fitted,
    pub(super) bottom_title: Wrapped,
    /// Empty if it stands level in the masthead instead.
    pub(super) side_title: Wrapped,
    /// Each panel's title, and the rectangle of its data.
    pub(super) panels: Vec<(Wrapped, Area)>,
}

impl PictureFormat {
    /// The diagram's axes along the bottom and up the side.
    fn axes(self, diagram: &Diagram) -> (&ChartAxis, &ChartAxis) {
        if self.is_turned { (&diagram.y, &diagram.x) } else { (&diagram.x, &diagram.y) }
    }

    /// The axes along the bottom and up the side, with what their marks need of them.
    pub(super) fn unfitted<'a>(self, diagram: &'a Diagram, extents: &Extents) -> (Unfitted<'a>, Unfitted<'a>) {
        let (theme, font) = (self.theme, self.theme.label());
        let around_marks = (1.2 * theme.gap(), 1.2 * theme.gap());
        let mut x = Unfitted {
            scale: &diagram.x.scale,
            extent: extents.x,
            font,
            room: around_marks,
            slot: 0.0,
            least_slot: 0.0,
            most_depth: 0.0,
        };
        let mut y = Unfitted { scale: &diagram.y.scale, extent: extents.y, room: (0.0, 0.0), ..x };
        if diagram.kind.is_bars() {
            let for_figure = bars::widest_figure(diagram, extents, theme.figure())
                .map_or(0.0, |width| if self.is_turned { width + theme.gap() } else { 1.5 * theme.figure().size });
            let room_if = |has_bars: bool| if has_bars { for_figure } else { 0.0 };
            y.room = (room_if(extents.values.least < 0.0), room_if(extents.values.most >= 0.0));
            x.slot = if self.is_turned { bars::lying_slot(diagram, theme) } else { 0.0 };
        } else if diagram.kind.is_heatmap() {
            // On a phone, single pixels cannot be told apart anyway.
            let least_slot = if theme.is_narrow { 0.0 } else { 1.0 };
            (x.least_slot, y.least_slot) = (least_slot, least_slot);
            y.slot = 1.6 * theme.figure().size;
            x.slot = if diagram.kind == DiagramKind::Words {
                heatmap::width_for_codes(diagram, theme.figure())
            } else {
                0.0
            };
        }
        let (bottom, side) = if self.is_turned { (y, x) } else { (x, y) };
        let bottom_depth = match self.height {
            Height::Exactly(height) => 0.3 * height / self.rows(diagram),
            Height::AtLeast(_) => 400.0 * theme.unit,
        };
        let side_depth = self.width * if self.columns == 1 { 0.42 } else { 0.3 };
        (Unfitted { most_depth: bottom_depth, ..bottom }, Unfitted { most_depth: side_depth, ..side })
    }

    fn rows(self, diagram: &Diagram) -> f64 {
        diagram.panels.len().div_ceil(self.columns) as f64
    }

    /// The height of a panel's data, given what the rest of the picture takes and what the axis at its side would like.
    fn plot_height(self, diagram: &Diagram, taken: f64, wanted: f64) -> f64 {
        let share_of = |height: f64| ((height - taken) / self.rows(diagram)).floor();
        // Rows that each have a line of text say for themselves how much height they need.
        let slots = self.axes(diagram).1.scale.slots();
        let has_rows = slots > 0 && wanted > slots as f64;
        let comfortable = match (has_rows, diagram.panels.len()) {
            (true, _) => 100.0,
            (false, 1) => 460.0,
            (false, _) => 260.0,
        };
        match self.height {
            Height::Exactly(height) => share_of(height).max(1.0),
            Height::AtLeast(height) => share_of(height).max(wanted.max(comfortable * self.theme.unit).ceil()),
        }
    }
}

fn title_of(axis: &ChartAxis) -> String {
    match axis.title.as_str() {
        title if !axis.scale.is_log() => title.to_owned(),
        "" => "Log scale".to_owned(),
        title => format!("{title} (log scale)"),
    }
}

impl Layout {
    pub(super) fn new(diagram: &Diagram, extents: &Extents, format: PictureFormat) -> Self {
        let PictureFormat { theme, width, columns, .. } = format;
        let (margin, gap, to_labels) = (theme.margin(), theme.gap(), 2.0 * theme.tick());
        let (bottom_axis, side_axis) = format.axes(diagram);
        let (unfitted_bottom, unfitted_side) = format.unfitted(diagram, extents);
        let (rows, row_gap, column_gap) = (format.rows(diagram), 2.0 * gap, 3.5 * gap);

        // The side's labels and the bottom's each depend on the room that the other leaves. So the side is first fitted
        // to a guess at its height, and again at the end.
        let mut masthead = Masthead::new(diagram, extents, theme, width);
        let taken = masthead.bottom + margin + (1.0 + rows) * 2.0 * theme.label().line_height();
        let wanted = unfitted_side.at_side(format.plot_height(diagram, taken, 0.0)).wanted_length;
        let guessed_height = format.plot_height(diagram, taken, wanted);
        let side_depth = unfitted_side.at_side(guessed_height).depth;

        let mut side_title = theme.axis_title().unwrapped(&title_of(side_axis));
        if theme.is_narrow || format.is_turned || side_title.width > 0.9 * rows * guessed_height {
            masthead.add_paragraph(&title_of(side_axis), theme.axis_title(), gap, 3);
            side_title = Wrapped::default();
        }
        let for_side_title = if side_title.text.is_empty() { 0.0 } else { side_title.height + gap };
        let left = (margin + for_side_title + side_depth + to_labels).ceil();
        let width_within = |right: f64| ((right - left + column_gap) / columns as f64 - column_gap).floor().max(1.0);
        let overhang = unfitted_bottom.at_bottom(width_within(width - margin)).overhang;
        let plot_width = width_within(width - margin.max(overhang + 0.5 * margin));
        let bottom = unfitted_bottom.at_bottom(plot_width);

        let titles: Vec<&str> = diagram.panels.iter().map(|panel| panel.title.as_str()).collect();
        let titles = wrap_apart(&titles, theme.panel_title(), plot_width, 4);
        let above_plot = if diagram.panels[0].title.is_empty() { 0.0 } else { tallest(&titles) + gap };
        let bottom_title = theme.axis_title().wrap(&title_of(bottom_axis), width - margin - left, 3);
        let around_plot = above_plot + to_labels + bottom.depth + row_gap;
        let top = masthead.bottom + 2.0 * gap;
        let taken = top + rows * around_plot - row_gap + 0.7 * gap + bottom_title.height + 0.8 * margin;
        let plot_height = format.plot_height(diagram, taken, wanted);

        let plot_of = |index: usize| {
            let x = left + (index % columns) as f64 * (plot_width + column_gap);
            let y = top + (index / columns) as f64 * (plot_height + around_plot) + above_plot;
            Area::new((x.round(), y.round()), plot_width, plot_height)
        };
        let panels = titles.into_iter().enumerate().map(|(index, title)| (title, plot_of(index))).collect();
        let height = match format.height {
            Height::Exactly(height) => height,
            Height::AtLeast(height) => height.max((taken + rows * plot_height).ceil()),
        };
        let mut side = unfitted_side.at_side(plot_height);
        if side_axis.reads_down || format.is_turned {
            side.ruler = side.ruler.reversed();
        }
        Self { format, height, masthead, bottom, side, bottom_title, side_title, panels }
    }

    /// In pixels.
    pub(crate) fn size(&self) -> (u32, u32) {
        (self.format.width as u32, self.height as u32)
    }

    pub(super) fn plot_width(&self) -> f64 {
        self.panels[0].1.width()
    }

    /// How many categories have no label.
    pub(crate) fn unlabelled(&self) -> usize {
        self.bottom.unlabelled + self.side.unlabelled
    }

    /// Whether a heatmap has more columns or rows than pixels, so that some of its cells do not show.
    pub(crate) fn hides_cells(&self, diagram: &Diagram) -> bool {
        let plot = self.panels[0].1;
        let (columns, rows) = (diagram.x.scale.slots() as f64, diagram.y.scale.slots() as f64);
        diagram.kind.is_heatmap() && (columns > plot.width() || rows > plot.height())
    }

    /// Whether the name of a category, a series or a panel lost its middle.
    pub(crate) fn has_cut_label(&self) -> bool {
        let titles: Vec<Wrapped> = self.panels.iter().map(|(title, _)| title.clone()).collect();
        self.bottom.has_cut_label || self.side.has_cut_label || self.masthead.has_cut_label || any_cut(&titles)
    }

    /// Whether the text leaves the data too little of the picture.
    pub(super) fn is_cramped(&self, diagram: &Diagram) -> bool {
        let (plot, line) = (self.panels[0].1, self.format.theme.label().line_height());
        let is_thin = plot.height() < 2.5 * line && matches!(self.format.axes(diagram).1.scale, Scale::Numbers { .. });
        let has_small_share = self.format.rows(diagram) * plot.height() < 0.25 * self.height;
        plot.width() < 5.0 * line || is_thin || (has_small_share && matches!(self.format.height, Height::Exactly(_)))
    }

    /// The size of the labels' font, in pixels.
    pub(crate) fn label_size(&self) -> f64 {
        self.format.theme.label().size
    }
}
