//! Draws a diagram as it was laid out: for each panel its axes, its marks, and the reference lines over them.

use rustc_hash::FxHashSet;

use super::canvas::{Anchor, Area, Canvas, Rgb, Spot};
use super::diagram::{Diagram, DiagramKind, KeyEntry, NumberForm, Panel, Reference, Series, Stacks};
use super::layout::Layout;
use super::style::{FAINT_INK, GRID, INK, MARKER_RADIUS, Pen, Theme, WHITE, cell_colour, error_bar, shade};
use super::text::Text;

/// Where along its line a label may stand, best first, as shares of the way from the left or the top.
const ALONG_LEVEL_LINE: [f64; 7] = [1.0, 0.0, 0.8, 0.2, 0.65, 0.35, 0.5];
const ALONG_UPRIGHT_LINE: [f64; 7] = [0.0, 1.0, 0.15, 0.85, 0.3, 0.7, 0.5];

/// Each point of a line gets a marker while there are no more than this.
const MOST_MARKED_POINTS: usize = 30;

/// How many markers stand along a longer line, if it needs them to be told from the others.
const SPARSE_MARKERS: f64 = 8.0;

/// The share of its slot that a group of bars fills.
const GROUP_SHARE: f64 = 0.8;

/// In pixels, at the default size.
const WIDEST_BAR: f64 = 220.0;

/// More bars than this are read as a shape, and get no figures.
const MOST_FIGURES: usize = 400;

/// Which points of a diagram's lines have markers.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Markers {
    All,
    Sparse,
    None,
}

impl Markers {
    pub(super) fn of(diagram: &Diagram) -> Self {
        match diagram.all_series().all(|series| series.points.len() <= MOST_MARKED_POINTS) {
            true => Self::All,
            false if diagram.key.entries.len() > Pen::DASHED_APART => Self::Sparse,
            false => Self::None,
        }
    }

    /// The rings of simulated figures cover the markers.
    pub(super) fn show(self, diagram: &Diagram) -> bool {
        self != Self::None && !diagram.is_simulated()
    }
}

/// The pixels that a slot needs if each of its bars lies down and has its figure.
pub(super) fn lying_slot(diagram: &Diagram, theme: Theme) -> f64 {
    let bar = theme.figure.size * if diagram.kind == DiagramKind::StackedBars { 1.7 } else { 1.2 };
    diagram.bars_in_a_slot() as f64 * bar / GROUP_SHARE
}

/// The width of the widest figure at the end of a bar, or `None` if there are to be no such figures.
pub(super) fn widest_end_figure(diagram: &Diagram, theme: Theme) -> Option<f64> {
    let are_few = diagram.x.scale.slots() * diagram.bars_in_a_slot() <= MOST_FIGURES;
    let form = diagram.figure_forms().next().filter(|_| diagram.kind == DiagramKind::Bars && are_few)?;
    Some(widest_figure(diagram, theme, form))
}

fn widest_figure(diagram: &Diagram, theme: Theme, form: NumberForm) -> f64 {
    diagram.longest_values.iter().map(|&value| theme.figure.width(&form.figure(value))).fold(0.0, f64::max)
}

/// The width of a cell that can hold this text of any of a heatmap's words.
pub(super) fn cell_width(diagram: &Diagram, theme: Theme, text: fn(&KeyEntry) -> &String) -> f64 {
    let font = theme.figure;
    diagram.key.entries.iter().map(|entry| font.width(text(entry))).fold(0.0, f64::max) + 0.3 * font.size
}

pub(super) fn paint(canvas: &mut Canvas, layout: &Layout) {
    let Layout { format, panels, bottom, bottom_title, side_title, .. } = layout;
    let (diagram, theme) = (format.diagram, format.theme);
    layout.masthead.items.iter().for_each(|draw| draw(canvas));

    // All the panels share one title for each axis.
    let (first, last_in_row, last) = (panels[0].1, panels[format.columns - 1].1, panels[panels.len() - 1].1);
    let y = last.bottom + 2.0 * theme.tick + bottom.depth() + 0.7 * theme.gap + bottom_title.height() / 2.0;
    canvas.text(bottom_title, Anchor::Middle, (first.left.midpoint(last_in_row.right), y), false);
    let centre = (theme.margin + side_title.height() / 2.0, first.top.midpoint(last.bottom));
    canvas.text(side_title, Anchor::Middle, centre, true);

    for (index, (&(ref title, area), panel)) in panels.iter().zip(&diagram.panels).enumerate() {
        canvas.text(title, Anchor::Start, (area.left, area.top - theme.gap - title.height() / 2.0), false);
        let plot = Plot { layout, diagram, theme, panel, area, is_turned: format.is_turned };
        plot.draw_axes(canvas, index.is_multiple_of(format.columns));
        let captions = match diagram.kind {
            DiagramKind::Line | DiagramKind::Scatter => plot.draw_points(canvas),
            DiagramKind::Bars | DiagramKind::StackedBars => plot.draw_bars(canvas),
            DiagramKind::Shades | DiagramKind::Words => plot.draw_cells(canvas),
        };
        for line in &diagram.references {
            let ends = plot.line_at(line.is_on_x, line.at);
            // Dark dashes alone would be lost on dark cells.
            if diagram.kind.is_heatmap() {
                canvas.line(&ends, 2.0 * theme.unit, WHITE, &[]);
            }
            canvas.line(&ends, 2.0 * theme.unit, INK, &[7.0 * theme.unit; 2]);
        }
        captions.iter().for_each(|caption| caption.draw(canvas));
        // In a heatmap, a label would hide cells wherever it stood, so a note names the lines instead.
        if index == 0 && !diagram.kind.is_heatmap() {
            diagram.references.iter().for_each(|line| plot.label_reference(canvas, line));
        }
    }
}

/// Small text among the data. It stands on a patch of plain colour, so that no line strikes it through.
struct Caption<'a> {
    text: Text<'a>,
    patch: Area,
    background: Rgb,
}

impl Caption<'_> {
    fn draw(&self, canvas: &mut Canvas) {
        canvas.fill(self.patch, self.background);
        canvas.text(&self.text, Anchor::Middle, self.patch.centre(), false);
    }
}

/// One panel, and its rectangle of the picture.
#[derive(Clone, Copy)]
struct Plot<'a> {
    layout: &'a Layout<'a>,
    diagram: &'a Diagram,
    theme: Theme<'a>,
    panel: &'a Panel,
    area: Area,
    is_turned: bool,
}

impl<'a> Plot<'a> {
    /// Where a position on the diagram's x and y axes is in the picture.
    fn point(&self, x: f64, y: f64) -> Spot {
        let (across, up) = if self.is_turned { (y, x) } else { (x, y) };
        let across = self.layout.bottom.ruler.share(across).clamp(0.0, 1.0);
        let up = self.layout.side.ruler.share(up).clamp(0.0, 1.0);
        (self.area.left + across * self.area.width(), self.area.bottom - up * self.area.height())
    }

    /// The ends of a line across the plot, on the whole pixel nearest to a position on the diagram's x or y axis.
    fn line_at(&self, is_on_x: bool, at: f64) -> [Spot; 2] {
        let (Area { left, top, right, bottom }, (x, y)) = (self.area, self.point(at, at));
        let (x, y) = (x.round(), y.round());
        if is_on_x == self.is_turned { [(left, y), (right, y)] } else { [(x, top), (x, bottom)] }
    }

    /// Draws the grid, the ticks and their labels. Panels in a row share the labels at the side of the first.
    fn draw_axes(&self, canvas: &mut Canvas, with_side_labels: bool) {
        let (Area { left, top, right, bottom }, tick) = (self.area, self.theme.tick);
        let rule = |canvas: &mut Canvas, from, to| canvas.line(&[from, to], self.theme.hairline, GRID, &[]);
        // On a scale of numbers, each tick runs on as a line of the grid.
        let (bottom_axis, side_axis) = self.layout.format.axes();
        rule(canvas, (left, bottom), (right, bottom));
        for (at, label) in &self.layout.bottom.ticks {
            let x = self.point(*at, *at).0;
            rule(canvas, (x, bottom + tick), (x, if bottom_axis.scale.slots() == 0 { top } else { bottom }));
            if self.layout.bottom.is_upright {
                canvas.text(label, Anchor::End, (x, bottom + 2.0 * tick), true);
            } else {
                canvas.text(label, Anchor::Middle, (x, bottom + 2.0 * tick + label.height() / 2.0), false);
            }
        }
        rule(canvas, (left, top), (left, bottom));
        for (at, label) in &self.layout.side.ticks {
            let y = self.point(*at, *at).1;
            rule(canvas, (left - tick, y), (if side_axis.scale.slots() == 0 { right } else { left }, y));
            if with_side_labels {
                canvas.text(label, Anchor::End, (left - 2.0 * tick, y), false);
            }
        }
    }

    /// Marks where y is zero more firmly than the grid does, if that is in view.
    fn draw_zero_line(&self, canvas: &mut Canvas) {
        let axis = if self.is_turned { &self.layout.bottom } else { &self.layout.side };
        if !self.diagram.y.scale.is_log() && (0.0..=1.0).contains(&axis.ruler.share(0.0)) {
            canvas.line(&self.line_at(false, 0.0), self.theme.hairline, FAINT_INK, &[]);
        }
    }

    /// Puts a line's label on either side of it, where it covers least of the data and of the other labels.
    fn label_reference(&self, canvas: &mut Canvas, line: &Reference) {
        let (unit, text) = (self.theme.unit, self.theme.figure.wrap(&line.label, 0.48 * self.area.width(), 3));
        let (width, height, gap) = (text.width() + 6.0 * unit, text.height(), 4.0 * unit);
        let [start, end] = self.line_at(line.is_on_x, line.at);
        let corners = if start.1 == end.1 {
            let lefts = ALONG_LEVEL_LINE.map(|share| start.0 + share * (end.0 - start.0 - width));
            lefts.map(|left| [(left, start.1 - gap - height), (left, start.1 + gap)])
        } else {
            let tops = ALONG_UPRIGHT_LINE.map(|share| start.1 + share * (end.1 - start.1 - height));
            tops.map(|top| [(start.0 + gap, top), (start.0 - gap - width, top)])
        };
        let places = corners.into_iter().flatten().map(|corner| Area::new(corner, width, height));
        let best = places.min_by_key(|&place| (!self.area.inset(-0.5).contains(place), canvas.ink_in(place)));
        if let Some(patch) = best.filter(|_| !text.lines.is_empty()) {
            Caption { text, patch, background: WHITE }.draw(canvas);
        }
    }

    fn series(self) -> impl Iterator<Item = (usize, &'a Series, Pen)> {
        let pairs = self.panel.series.iter().zip(&self.diagram.key.entries).enumerate();
        pairs.map(move |(index, (series, entry))| (index, series, Pen::new(index, entry.colour, self.theme.unit)))
    }

    /// Points have no figures, so it gives no captions.
    fn draw_points(self, canvas: &mut Canvas) -> Vec<Caption<'a>> {
        self.draw_zero_line(canvas);
        if self.diagram.kind == DiagramKind::Line {
            self.draw_lines(canvas)
        } else {
            self.draw_scatter(canvas)
        }
        let bars = self.panel.series.iter().flat_map(|series| &series.simulated);
        let mut is_new = first_in_its_square(1.0);
        for points in bars.map(|bar| bar.heights().map(|y| self.point(bar.x, y))).filter(|points| is_new(&points[1])) {
            error_bar(canvas, points, false, self.theme.unit);
        }
        Vec::new()
    }

    fn draw_lines(self, canvas: &mut Canvas) {
        let (markers, place) = (Markers::of(self.diagram), |(x, y)| self.point(x, y));
        for (index, series, pen) in self.series() {
            let mut marked = Vec::new();
            for run in series.points.split(|(_, y)| y.is_nan()) {
                // A point between two gaps has no line to show it.
                marked.extend(run.first().filter(|_| run.len() == 1).copied().map(place));
                pen.stroke(canvas, &outline(run.iter().copied().map(place)), markers.show(self.diagram));
            }
            if markers != Markers::None {
                // Each series starts further along, so that the markers of lines that run together all show.
                let spacing = if markers == Markers::All { 0.0 } else { self.area.width() / SPARSE_MARKERS };
                let mut next = self.area.left + spacing * index as f64 / self.panel.series.len() as f64;
                for point in series.present().map(place) {
                    if point.0 >= next {
                        marked.push(point);
                        next += spacing;
                    }
                }
            }
            marked.into_iter().filter(first_in_its_square(1.0)).for_each(|at| pen.mark(canvas, at, MARKER_RADIUS, 1.0));
        }
    }

    fn draw_scatter(self, canvas: &mut Canvas) {
        let in_panels = self.diagram.panels.iter().map(|panel| panel.series.iter().map(|own| own.points.len()).sum());
        let (radius, opacity) = match in_panels.max().unwrap_or(0_usize) {
            0..=300 => (MARKER_RADIUS, 1.0),
            301..=1000 => (5.0, 0.75),
            _ => (3.5, 0.55),
        };
        for (_, series, pen) in self.series() {
            let points = series.present().map(|(x, y)| self.point(x, y));
            points
                .filter(first_in_its_square(2.0 * self.theme.unit))
                .for_each(|at| pen.mark(canvas, at, radius, opacity));
        }
    }

    /// Draws bars side by side or stacked, standing or lying.
    fn draw_bars(self, canvas: &mut Canvas) -> Vec<Caption<'a>> {
        let Self { diagram, theme, area, is_turned, .. } = self;
        let (is_stacked, font) = (diagram.kind == DiagramKind::StackedBars, theme.figure);
        let slot_pixels = if is_turned { area.height() } else { area.width() } / diagram.x.scale.slots() as f64;
        // The gaps between very thin bars would show as false stripes, so they have none.
        let (bars, has_gaps) = (diagram.bars_in_a_slot() as f64, slot_pixels >= 6.0);
        // As shares of a slot: all its bars together, the step from one to the next, and half of one.
        let group = if has_gaps { GROUP_SHARE.min(WIDEST_BAR * theme.unit * bars / slot_pixels) } else { 1.0 };
        let pitch = group / bars;
        let half_bar = pitch * if has_gaps && bars > 1.0 { 0.47 } else { 0.5 };

        let room = slot_pixels * if bars == 1.0 { 0.95 } else { pitch };
        let needs = |form| if is_turned { font.size } else { widest_figure(diagram, theme, form) + 2.0 * theme.unit };
        let end_form =
            widest_end_figure(diagram, theme).and_then(|_| diagram.figure_forms().find(|&form| needs(form) <= room));
        let inner_form = diagram.figure_forms().next().filter(|_| is_stacked && has_gaps);

        let (mut stacks, mut simulated, mut captions) = (Stacks::default(), Vec::new(), Vec::new());
        for (index, series, pen) in self.series() {
            let offset = if is_stacked { 0.0 } else { (index as f64 + 0.5) * pitch - group / 2.0 };
            let mut last_drawn = None;
            for (slot, value) in series.present() {
                let (middle, start) = (slot + offset, if is_stacked { stacks.add(slot, value) } else { 0.0 });
                let sides = [middle - half_bar, middle + half_bar];
                let bar = Area::between(self.point(sides[0], start), self.point(sides[1], start + value));
                // Many thin bars can fall on the same pixels.
                let pixels = [bar.left, bar.top, bar.right, bar.bottom].map(f64::round);
                if last_drawn.replace(pixels) == Some(pixels) {
                    continue;
                }
                if value != 0.0 {
                    pen.fill(canvas, bar);
                }
                if start != 0.0 && value != 0.0 && has_gaps {
                    canvas.line(&sides.map(|side| self.point(side, start)), theme.unit, WHITE, &[]);
                }
                let error = series.simulated.binary_search_by(|bar| bar.x.total_cmp(&slot));
                let error = error.ok().map(|at| series.simulated[at].heights());
                simulated.extend(error.map(|heights| heights.map(|y| self.point(middle, start + y))));

                if let Some(form) = inner_form.filter(|_| error.is_none()) {
                    let text = theme.figure_on(pen.colour).line(&form.figure(value));
                    let patch = Area::around(bar.centre(), text.width() + 0.6 * font.size, 1.3 * font.size);
                    captions.extend(bar.contains(patch).then_some(Caption { text, patch, background: pen.colour }));
                } else if let Some(form) = end_form {
                    let outwards = if value < 0.0 { -1.0 } else { 1.0 };
                    let further = if value < 0.0 { f64::min } else { f64::max };
                    let (x, y) = self.point(middle, error.into_iter().flatten().fold(value, further));
                    let text = font.line(&form.figure(value));
                    let beside = (x + outwards * (0.4 * font.size + text.width() / 2.0), y);
                    let centre = if is_turned { beside } else { (x, y - outwards * 0.85 * font.size) };
                    let patch = Area::around(centre, text.width(), font.size);
                    captions.push(Caption { text, patch, background: WHITE });
                }
            }
        }
        self.draw_zero_line(canvas);
        simulated.into_iter().for_each(|points| error_bar(canvas, points, is_turned, theme.unit));
        captions
    }

    fn draw_cells(self, canvas: &mut Canvas) -> Vec<Caption<'a>> {
        let (Self { diagram, theme, panel, area, .. }, mut captions) = (self, Vec::new());
        let (columns, rows, size) = (diagram.x.scale.slots(), diagram.y.scale.slots(), theme.figure.size);
        let (width, height) = (area.width() / columns as f64, area.height() / rows as f64);
        let text_of = self.cell_texts(width).filter(|_| height >= 1.1 * size);
        let seam = if text_of.is_some() || width.min(height) >= size { theme.hairline / 2.0 } else { 0.0 };
        let colour_of = |cell: f64| match diagram.kind {
            _ if cell.is_nan() => None,
            DiagramKind::Words => Some(cell_colour(diagram.key.entries[cell as usize].colour)),
            _ => Some(shade(cell, diagram.values)),
        };
        for (row, [bottom, top]) in visible_slots(rows, area.height()) {
            let cells = &panel.cells[row * columns..];
            let coloured = |(column, edges): (usize, _)| (cells[column], colour_of(cells[column]), edges);
            let cells: Vec<_> = visible_slots(columns, area.width()).map(coloured).collect();
            // Neighbours of one colour with no seam between them are one rectangle, which keeps an SVG small.
            for run in cells.chunk_by(|one, next| seam == 0.0 && one.1 == next.1) {
                let (cell, Some(background), [left, _]) = run[0] else { continue };
                let area = Area::between(self.point(left, bottom), self.point(run[run.len() - 1].2[1], top));
                canvas.fill(area.inset(seam), background);
                if let Some(text_of) = &text_of {
                    let text = theme.figure_on(background).line(&text_of(cell));
                    let patch = Area::around(area.centre(), text.width(), 0.9 * size);
                    captions.push(Caption { text, patch, background });
                }
            }
        }
        captions
    }

    /// What to write in a cell of this width: the fullest form that fits in all of them, if any does.
    fn cell_texts(self, width: f64) -> Option<Box<dyn Fn(f64) -> String + 'a>> {
        let Self { diagram, theme, .. } = self;
        if diagram.kind == DiagramKind::Words {
            let texts: [fn(&KeyEntry) -> &String; 2] = [|entry| &entry.name, |entry| &entry.code];
            let text = texts.into_iter().find(|&text| cell_width(diagram, theme, text) <= width + 0.01)?;
            return Some(Box::new(move |cell| text(&diagram.key.entries[cell as usize]).clone()));
        }
        let spare = |form: NumberForm| width - 0.2 * theme.figure.size - widest_figure(diagram, theme, form);
        if let Some(form) = diagram.figure_forms().find(|&form| spare(form) >= 0.0) {
            return Some(Box::new(move |cell| form.figure(cell)));
        }
        // The percent sign is left to the key. With decimals, a bare percentage could be taken for a plain chance.
        let form = diagram.figure_forms().find(|form| form.is_percent() && form.style.decimals == Some(0))?;
        (spare(form) + theme.figure.width("%") >= 0.0)
            .then(|| Box::new(move |cell| form.figure(cell).replace('%', "")) as _)
    }
}

/// Slots to draw, each with its first and last edge. Where several share a pixel, the first stands for them all.
fn visible_slots(count: usize, length: f64) -> impl Iterator<Item = (usize, [f64; 2])> {
    let stride = ((count as f64 / length) as usize).max(1);
    (0..count).step_by(stride).map(move |slot| (slot, [slot as f64 - 0.5, (slot + stride) as f64 - 0.5]))
}

/// Passes over the points whose marks would only cover an earlier one, so that a million cost no more than they show.
fn first_in_its_square(side: f64) -> impl FnMut(&Spot) -> bool {
    let mut taken = FxHashSet::default();
    move |&(x, y)| taken.insert(((x / side) as u32, (y / side) as u32))
}

/// The points that give a line its look: in each column of pixels, the first, the highest, the lowest and the last.
/// No spike is lost, however many points there are.
fn outline(points: impl Iterator<Item = Spot>) -> Vec<Spot> {
    let mut kept = Vec::new();
    let mut points = points.peekable();
    while let Some(first) = points.next() {
        let (mut highest, mut lowest, mut last) = (first, first, first);
        while let Some(point) = points.next_if(|point| point.0 as u32 == first.0 as u32) {
            highest = if point.1 < highest.1 { point } else { highest };
            lowest = if point.1 > lowest.1 { point } else { lowest };
            last = point;
        }
        let [sooner, later] = if highest.0 <= lowest.0 { [highest, lowest] } else { [lowest, highest] };
        kept.extend([first, sooner, later, last]);
    }
    kept.dedup();
    kept
}
