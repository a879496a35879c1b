//! Where everything goes in a picture.
//!
//! A [`Layout`] follows from a few choices: the picture's size, its text's size, its panels' arrangement and its bars'
//! direction. Each part takes its room off what is left, so nothing overlaps. [`wide`] and [`narrow`] try such choices
//! until every category has its label.

use super::axis::{Fitted, Unfitted};
use super::canvas::Area;
use super::diagram::{ChartAxis, Diagram, DiagramKind, Scale};
use super::masthead::Masthead;
use super::plot;
use super::style::Theme;
use super::text::{Font, Text, Typesetter};

const DEFAULT_SIZE: (f64, f64) = (1600.0, 1000.0);

/// Twice the width of a phone's column of text.
const NARROW_WIDTH: f64 = 716.0;

/// The most pixels that a side grows to.
const LONGEST_SIDE: f64 = 10_000.0;

/// Text shrinks to this unit, which gives labels of 11 pixels, before any label is cut or left out.
const LEAST_UNIT: f64 = 0.48;

/// The layout of the chart's main picture. With no `size`, it grows as far as it must and may.
pub(super) fn wide<'a>(diagram: &'a Diagram, typesetter: &'a Typesetter, size: Option<(u32, u32)>) -> Layout<'a> {
    let Some((width, height)) = size.map(|(width, height)| (f64::from(width), f64::from(height))) else {
        let grown = grown(diagram, Theme::new(typesetter, 1.0, false), DEFAULT_SIZE);
        let is_too_large = grown.height > LONGEST_SIDE || grown.unlabelled() > 0;
        let format = Format { height: grown.height.min(LONGEST_SIDE), may_grow: false, ..grown.format };
        return if is_too_large { shrunk(&[format]) } else { grown };
    };
    // Text is in proportion to the picture, but larger than that in a small one, where it could not be read.
    let by_area = (width * height / (DEFAULT_SIZE.0 * DEFAULT_SIZE.1)).sqrt();
    let unit = by_area.min(width / 1000.0).min(height / 650.0).max(LEAST_UNIT.min(width / 700.0).min(height / 450.0));
    let (theme, panels) = (Theme::new(typesetter, unit, false), diagram.panels.len());
    let columns = ((panels as f64 * width / height / 1.4).sqrt().round() as usize).clamp(1, panels);
    let columns = panels.div_ceil(panels.div_ceil(columns));
    let best = Format { diagram, theme, width, height, may_grow: false, columns, is_turned: false }.turned_if_need_be();
    shrunk(&[best, Format { is_turned: diagram.kind.is_bars() && !best.is_turned, ..best }])
}

/// The layout of the picture for phones, unless it could not hold every label at its size.
pub(super) fn narrow<'a>(diagram: &'a Diagram, typesetter: &'a Typesetter) -> Option<Layout<'a>> {
    let layout = grown(diagram, Theme::new(typesetter, 1.0, true), (NARROW_WIDTH, 0.0));
    (layout.unlabelled() == 0 && !layout.has_cut_label() && layout.height <= LONGEST_SIDE).then_some(layout)
}

/// A layout with text of full size, as tall as it needs to be. It is wider than `width` only as a last resort.
fn grown<'a>(diagram: &'a Diagram, theme: Theme<'a>, (width, height): (f64, f64)) -> Layout<'a> {
    let most_columns = match diagram.panels.len() {
        _ if theme.is_narrow => 1,
        4 => 2,
        panels @ ..=9 => panels.min(3),
        _ => 4,
    };
    let format = Format { diagram, theme, width, height, may_grow: true, columns: 1, is_turned: false };
    let with_columns = |columns: usize| Layout::new(Format { columns, ..format }.turned_if_need_be());
    let lacking = |layout: &Layout| layout.bottom.wanted_length - layout.plot().width();
    let is_roomy = |layout: &Layout| {
        !layout.bottom.is_upright && lacking(layout) <= 0.0 && !layout.is_cramped() && !layout.has_cut_label()
    };
    let mut layout = (2..=most_columns).rev().map(with_columns).find(is_roomy).unwrap_or_else(|| with_columns(1));

    // A wider picture also gives the side's labels more room, so one step may fall short.
    for _ in 0..4 {
        let width = (layout.format.width + lacking(&layout)).ceil().min(LONGEST_SIDE);
        if width > layout.format.width {
            layout = Layout::new(Format { width, ..layout.format });
        }
    }
    layout
}

/// The first of some formats of one size that holds every label, with the largest text that it can. If none does, it
/// is the one that loses least.
fn shrunk<'a>(formats: &[Format<'a>]) -> Layout<'a> {
    let losses = |layout: &Layout| (layout.is_cramped(), layout.unlabelled(), layout.has_cut_label());
    let full_unit = formats[0].theme.unit;
    let mut unit = full_unit;
    loop {
        let theme = Theme::new(formats[0].theme.label.typesetter, unit, false);
        let attempt = |format: &Format<'a>| Layout::new(Format { theme, ..*format });
        let best = formats.iter().map(attempt).min_by_key(losses).expect("there is a format");
        let (is_cramped, unlabelled, has_cut_label) = losses(&best);
        if (unlabelled > 0 || has_cut_label) && unit > LEAST_UNIT {
            unit = (0.9 * unit).max(LEAST_UNIT);
        } else if is_cramped && unit > 0.1 * full_unit {
            unit *= 0.9;
        } else {
            return best;
        }
    }
}

/// The choices that a layout follows from.
#[derive(Clone, Copy)]
pub(super) struct Format<'a> {
    pub(super) diagram: &'a Diagram,
    pub(super) theme: Theme<'a>,
    width: f64,
    height: f64,
    /// The picture is taller than `height` if the panels need it.
    may_grow: bool,
    /// How many panels stand in a row.
    pub(super) columns: usize,
    /// The diagram's x runs down the side, as for bars that lie down.
    pub(super) is_turned: bool,
}

impl<'a> Format<'a> {
    /// Bars lie down if their names cannot stand level under them, or if they would be too thin on a phone.
    fn turned_if_need_be(self) -> Self {
        let Self { diagram, theme, width, columns, .. } = self;
        let length = (width - 2.0 * theme.margin - 5.0 * theme.label.size) / columns as f64 - 3.0 * theme.gap;
        let (slots, bars) = (diagram.x.scale.slots(), diagram.x.scale.slots() * diagram.bars_in_a_slot());
        let are_thin = theme.is_narrow && slots < bars && bars <= 100 && length < 22.0 * bars as f64;
        let names_do_not_fit = || match &diagram.x.scale {
            Scale::Names(names) => self.unfitted().0.level_names(names, length, 2).is_none(),
            _ => false,
        };
        Self { is_turned: diagram.kind.is_bars() && (are_thin || names_do_not_fit()), ..self }
    }

    /// The diagram's axes along the bottom and up the side.
    pub(super) fn axes(self) -> (&'a ChartAxis, &'a ChartAxis) {
        let Diagram { x, y, .. } = self.diagram;
        if self.is_turned { (y, x) } else { (x, y) }
    }

    /// Those axes, with what their marks need of them.
    fn unfitted(self) -> (Unfitted<'a, 'a>, Unfitted<'a, 'a>) {
        let Self { diagram, theme, is_turned, .. } = self;
        let [mut x, mut y] = [&diagram.x, &diagram.y].map(|own| Unfitted::new(&own.scale, own.extent, theme.label));
        x.room = (1.2 * theme.gap, 1.2 * theme.gap);
        if diagram.kind.is_bars() {
            let for_figure = plot::widest_end_figure(diagram, theme)
                .map_or(0.0, |width| if is_turned { width + theme.gap } else { 1.5 * theme.figure.size });
            let room_if = |has_bars: bool| if has_bars { for_figure } else { 0.0 };
            y.room = (room_if(diagram.values.least < 0.0), room_if(diagram.values.most >= 0.0));
            x.slot = if is_turned { plot::lying_slot(diagram, theme) } else { 0.0 };
        } else if diagram.kind.is_heatmap() {
            // On a phone, single pixels cannot be told apart anyway.
            let least_slot = if theme.is_narrow { 0.0 } else { 1.0 };
            (x.least_slot, y.least_slot, y.slot) = (least_slot, least_slot, 1.6 * theme.figure.size);
            if diagram.kind == DiagramKind::Words {
                x.slot = plot::cell_width(diagram, theme, |entry| &entry.code);
            }
        }
        let (mut bottom, mut side) = if is_turned { (y, x) } else { (x, y) };
        bottom.most_depth = if self.may_grow { 400.0 * theme.unit } else { 0.3 * self.height / self.rows() };
        side.most_depth = self.width * if self.columns == 1 { 0.42 } else { 0.3 };
        (bottom, side)
    }

    fn rows(self) -> f64 {
        self.diagram.panels.len().div_ceil(self.columns) as f64
    }

    /// The height of a panel's data, given what the rest of the picture takes and what the axis at its side would like.
    fn plot_height(self, taken: f64, wanted: f64) -> f64 {
        // Rows that each have a line of text say for themselves how much height they need.
        let slots = self.axes().1.scale.slots();
        let comfortable = match self.diagram.panels.len() {
            _ if slots > 0 && wanted > slots as f64 => 100.0,
            1 => 460.0,
            _ => 260.0,
        };
        let least = if self.may_grow { wanted.max(comfortable * self.theme.unit).ceil() } else { 1.0 };
        // Anything taller is too tall anyway, and would have every one of its labels shaped for nothing.
        ((self.height - taken) / self.rows()).floor().max(least.min(LONGEST_SIDE))
    }
}

pub(super) struct Layout<'a> {
    pub(super) format: Format<'a>,
    height: f64,
    pub(super) masthead: Masthead<'a>,
    pub(super) bottom: Fitted<'a>,
    pub(super) side: Fitted<'a>,
    pub(super) bottom_title: Text<'a>,
    /// Empty if it stands level in the masthead instead.
    pub(super) side_title: Text<'a>,
    /// Each panel's title, and the rectangle of its data.
    pub(super) panels: Vec<(Text<'a>, Area)>,
}

impl<'a> Layout<'a> {
    fn new(format: Format<'a>) -> Self {
        let Format { diagram, theme, width, columns, .. } = format;
        let (margin, gap, to_labels) = (theme.margin, theme.gap, 2.0 * theme.tick);
        let ((bottom_axis, side_axis), (unfitted_bottom, unfitted_side)) = (format.axes(), format.unfitted());
        let (rows, row_gap, column_gap) = (format.rows(), 2.0 * gap, 3.5 * gap);

        // The side's labels and the bottom's each depend on the room that the other leaves. So the side is first fitted
        // to a guess at its height, and again at the end.
        let mut masthead = Masthead::new(diagram, theme, width);
        let taken = masthead.bottom + margin + (1.0 + rows) * 2.0 * theme.label.line_height();
        let wanted = unfitted_side.at_side(format.plot_height(taken, 0.0)).wanted_length;
        let guessed_height = format.plot_height(taken, wanted);
        let side_depth = unfitted_side.at_side(guessed_height).widest();

        let mut side_title = theme.axis_title.line(&side_axis.full_title());
        if theme.is_narrow || format.is_turned || side_title.width() > 0.9 * rows * guessed_height {
            masthead.add_paragraph(&side_axis.full_title(), theme.axis_title, gap, 3);
            side_title.lines.clear();
        }
        let for_side_title = if side_title.lines.is_empty() { 0.0 } else { side_title.height() + gap };
        let left = (margin + for_side_title + side_depth + to_labels).ceil();
        let width_within = |right: f64| ((right - left + column_gap) / columns as f64 - column_gap).floor().max(1.0);
        let full_width = width_within(width - margin);
        let overhang = unfitted_bottom.at_bottom(full_width).overhang(full_width);
        let plot_width = width_within(width - margin.max(overhang + 0.5 * margin));
        let bottom = unfitted_bottom.at_bottom(plot_width);

        let titles: Vec<&String> = diagram.panels.iter().map(|panel| &panel.title).collect();
        let titles = Font { bold: true, ..theme.label }.wrap_apart(&titles, plot_width, 4);
        let tallest = titles.iter().map(Text::height).fold(0.0, f64::max);
        let above_plot = if tallest > 0.0 { tallest + gap } else { 0.0 };
        let bottom_title = theme.axis_title.wrap(&bottom_axis.full_title(), width - margin - left, 3);
        let around_plot = above_plot + to_labels + bottom.depth() + row_gap;
        let top = masthead.bottom + 2.5 * gap;
        let taken = top + rows * around_plot - row_gap + 0.7 * gap + bottom_title.height() + 0.8 * margin;
        let plot_height = format.plot_height(taken, wanted);

        let plot_of = |index: usize| {
            let x = left + (index % columns) as f64 * (plot_width + column_gap);
            let y = top + (index / columns) as f64 * (plot_height + around_plot) + above_plot;
            Area::new((x.round(), y.round()), plot_width, plot_height)
        };
        let panels = titles.into_iter().zip((0..).map(plot_of)).collect();
        let height = format.height.max(if format.may_grow { (taken + rows * plot_height).ceil() } else { 0.0 });
        let mut side = unfitted_side.at_side(plot_height);
        if side_axis.reads_down || format.is_turned {
            side.ruler.ends = (side.ruler.ends.1, side.ruler.ends.0);
        }
        Self { format, height, masthead, bottom, side, bottom_title, side_title, panels }
    }

    /// In pixels.
    pub(super) fn size(&self) -> (u32, u32) {
        (self.format.width as u32, self.height as u32)
    }

    /// The first panel's rectangle of data. All are of its size.
    pub(super) fn plot(&self) -> Area {
        self.panels[0].1
    }

    /// How many categories have no label.
    pub(super) fn unlabelled(&self) -> usize {
        self.bottom.unlabelled + self.side.unlabelled
    }

    /// Whether the name of a category, a series or a panel lost its middle.
    pub(super) fn has_cut_label(&self) -> bool {
        let labels = self.bottom.ticks.iter().chain(&self.side.ticks).map(|(_, label)| label);
        self.masthead.has_cut_label || labels.chain(self.panels.iter().map(|(title, _)| title)).any(|text| text.is_cut)
    }

    /// Whether the text leaves the data too little of the picture.
    fn is_cramped(&self) -> bool {
        let (plot, line) = (self.plot(), self.format.theme.label.line_height());
        let is_thin = plot.height() < 2.5 * line && self.format.axes().1.scale.slots() == 0;
        let has_small_share = self.format.rows() * plot.height() < 0.25 * self.height;
        plot.width() < 5.0 * line || is_thin || (has_small_share && !self.format.may_grow)
    }
}
