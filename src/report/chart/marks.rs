//! The marks that show a panel's values: lines, points, bars or cells, with their figures.

use rustc_hash::FxHashSet;

use super::canvas::{Area, Canvas, Spot};
use super::diagram::{Diagram, DiagramKind, KeyEntry, NumberForm, Series, Stacks};
use super::plot::{Caption, Plot};
use super::style::{MARKER_RADIUS, Pen, Theme, WHITE, cell_colour, error_bar, shade};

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
    let bar = theme.figure().size * if diagram.kind == DiagramKind::StackedBars { 1.7 } else { 1.2 };
    diagram.bars_in_a_slot() as f64 * bar / GROUP_SHARE
}

/// The width of the widest figure at the end of a bar, or `None` if there are to be no such figures.
pub(super) fn widest_end_figure(diagram: &Diagram, theme: Theme) -> Option<f64> {
    let are_few = diagram.x.scale.slots() * diagram.bars_in_a_slot() <= MOST_FIGURES;
    let form = diagram.figure_forms().next().filter(|_| diagram.kind == DiagramKind::Bars && are_few)?;
    Some(widest_figure(diagram, theme, form))
}

fn widest_figure(diagram: &Diagram, theme: Theme, form: NumberForm) -> f64 {
    diagram.longest_values.iter().map(|&value| theme.figure().width(&form.figure(value))).fold(0.0, f64::max)
}

/// The width of a cell that can hold this text of any of a heatmap's words.
pub(super) fn cell_width(diagram: &Diagram, theme: Theme, text: fn(&KeyEntry) -> &String) -> f64 {
    let font = theme.figure();
    diagram.key.entries.iter().map(|entry| font.width(text(entry))).fold(0.0, f64::max) + 0.3 * font.size
}

impl<'a> Plot<'a> {
    fn series(self) -> impl Iterator<Item = (usize, &'a Series, Pen)> {
        let pairs = self.panel.series.iter().zip(&self.diagram.key.entries).enumerate();
        pairs.map(move |(index, (series, entry))| (index, series, Pen::new(index, entry.colour, self.theme.unit)))
    }

    pub(super) fn draw_lines(self, canvas: &mut Canvas) {
        self.draw_zero_line(canvas);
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
            for point in marked.into_iter().filter(first_in_its_square(1.0)) {
                pen.mark(canvas, point, MARKER_RADIUS, 1.0);
            }
        }
        self.draw_error_bars(canvas);
    }

    pub(super) fn draw_scatter(self, canvas: &mut Canvas) {
        self.draw_zero_line(canvas);
        let in_panels = self.diagram.panels.iter().map(|panel| panel.series.iter().map(|own| own.points.len()).sum());
        let (radius, opacity) = match in_panels.max().unwrap_or(0_usize) {
            0..=300 => (MARKER_RADIUS, 1.0),
            301..=1000 => (5.0, 0.75),
            _ => (3.5, 0.55),
        };
        for (_, series, pen) in self.series() {
            let points = series.present().map(|(x, y)| self.point(x, y));
            for point in points.filter(first_in_its_square(2.0 * self.theme.unit)) {
                pen.mark(canvas, point, radius, opacity);
            }
        }
        self.draw_error_bars(canvas);
    }

    fn draw_error_bars(self, canvas: &mut Canvas) {
        let mut is_new = first_in_its_square(1.0);
        for bar in self.panel.series.iter().flat_map(|series| &series.simulated) {
            let points = bar.heights().map(|y| self.point(bar.x, y));
            if is_new(&points[1]) {
                error_bar(canvas, points, false, self.theme.unit);
            }
        }
    }

    /// Draws bars side by side or stacked, standing or lying.
    pub(super) fn draw_bars(self, canvas: &mut Canvas, captions: &mut Vec<Caption<'a>>) {
        let Self { diagram, theme, area, is_turned, .. } = self;
        let (is_stacked, font) = (diagram.kind == DiagramKind::StackedBars, theme.figure());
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

        let (mut stacks, mut simulated) = (Stacks::default(), Vec::new());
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
                let error = series.simulated_at(slot).map(|error| error.heights());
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
                    captions.push(Caption {
                        patch: Area::around(centre, text.width(), font.size),
                        text,
                        background: WHITE,
                    });
                }
            }
        }
        self.draw_zero_line(canvas);
        simulated.into_iter().for_each(|points| error_bar(canvas, points, is_turned, theme.unit));
    }

    pub(super) fn draw_cells(self, canvas: &mut Canvas, captions: &mut Vec<Caption<'a>>) {
        let Self { diagram, theme, panel, area, .. } = self;
        let (columns, rows, size) = (diagram.x.scale.slots(), diagram.y.scale.slots(), theme.figure().size);
        let (width, height) = (area.width() / columns as f64, area.height() / rows as f64);
        let text_of = self.cell_texts(width).filter(|_| height >= 1.1 * size);
        let seam = if text_of.is_some() || width.min(height) >= size { theme.hairline() / 2.0 } else { 0.0 };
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
                    captions.push(Caption {
                        patch: Area::around(area.centre(), text.width(), 0.9 * size),
                        text,
                        background,
                    });
                }
            }
        }
    }

    /// What to write in a cell of this width: the fullest form that fits in all of them, if any does.
    fn cell_texts(self, width: f64) -> Option<Box<dyn Fn(f64) -> String + 'a>> {
        let Self { diagram, theme, .. } = self;
        if diagram.kind == DiagramKind::Words {
            let texts: [fn(&KeyEntry) -> &String; 2] = [|entry| &entry.name, |entry| &entry.code];
            let text = texts.into_iter().find(|&text| cell_width(diagram, theme, text) <= width + 0.01)?;
            return Some(Box::new(move |cell| text(&diagram.key.entries[cell as usize]).clone()));
        }
        let spare = |form: NumberForm| width - 0.2 * theme.figure().size - widest_figure(diagram, theme, form);
        if let Some(form) = diagram.figure_forms().find(|&form| spare(form) >= 0.0) {
            return Some(Box::new(move |cell| form.figure(cell)));
        }
        // The percent sign is left to the key. With decimals, a bare percentage could be taken for a plain chance.
        let form = diagram.figure_forms().find(|form| form.percent && form.decimals == Some(0))?;
        (spare(form) + theme.figure().width("%") >= 0.0)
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
