//! Draws plotters' elements at positions in real pixels, and remembers where there is ink.

use std::ops::RangeInclusive;

use plotters::coord::Shift;
use plotters::prelude::{Circle, DrawingArea, IntoDrawingArea, PathElement, Polygon, Rectangle};
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{Color, FontTransform, RGBColor};

use super::area::{Area, Spot};
use super::backend::{Backend, TextSeen, drawn, fine, fine_point};
use super::font::Font;
use super::surface::Surface;

/// Ink is remembered in squares with sides of this many pixels.
const SQUARE: f64 = 6.0;

pub(crate) struct Canvas<'a> {
    root: DrawingArea<Backend<'a>, Shift>,
    /// Whether each square has ink in it, row by row. Grid lines do not count.
    inked: Vec<Vec<bool>>,
}

impl<'a> Canvas<'a> {
    pub(crate) fn new(surface: &'a mut dyn Surface, size: (u32, u32), seen: &'a mut TextSeen) -> Self {
        let squares = |pixels: u32| (f64::from(pixels) / SQUARE) as usize + 1;
        let inked = vec![vec![false; squares(size.0)]; squares(size.1)];
        Self { root: Backend { size, surface, seen }.into_drawing_area(), inked }
    }

    /// A part of the picture, for plotters to build a chart on.
    pub(crate) fn part(&self, area: Area) -> DrawingArea<Backend<'a>, Shift> {
        self.root.clone().shrink(fine_point((area.left, area.top)), fine_point((area.width(), area.height())))
    }

    pub(crate) fn fill(&mut self, area: Area, colour: RGBColor) {
        let corners = [(area.left, area.top), (area.right, area.bottom)].map(fine_point);
        drawn(self.root.draw(&Rectangle::new(corners, colour.filled())));
        self.note_ink(area);
    }

    pub(crate) fn polygon(&mut self, corners: &[Spot], colour: impl Color) {
        let fine_corners: Vec<_> = corners.iter().copied().map(fine_point).collect();
        drawn(self.root.draw(&Polygon::new(fine_corners, colour.filled())));
        corners.iter().for_each(|&corner| self.note_ink(Area::between(corner, corner)));
    }

    pub(crate) fn disc(&mut self, centre: Spot, radius: f64, colour: impl Color) {
        drawn(self.root.draw(&Circle::new(fine_point(centre), fine(radius), colour.filled())));
        self.note_ink(Area::around(centre, 2.0 * radius, 2.0 * radius));
    }

    pub(crate) fn line(&mut self, points: &[Spot], width: f64, colour: RGBColor) {
        let fine_points: Vec<_> = points.iter().copied().map(fine_point).collect();
        drawn(self.root.draw(&PathElement::new(fine_points, colour.stroke_width(fine(width).max(1) as u32))));
        for pair in points.windows(2) {
            let steps = (distance(pair[0], pair[1]) / SQUARE).ceil().max(1.0);
            for step in 0..=steps as usize {
                let point = along(pair[0], pair[1], step as f64 / steps);
                self.note_ink(Area::between(point, point));
            }
        }
    }

    /// `pattern` gives the lengths of dashes and gaps in turn; an empty one is solid. plotters' own dashes are measured
    /// with the platform's `hypot`, so they could differ between machines.
    pub(crate) fn dashed_line(&mut self, points: &[Spot], width: f64, colour: RGBColor, pattern: &[f64]) {
        let (Some(&start), Some(&first_dash)) = (points.first(), pattern.first()) else {
            return self.line(points, width, colour);
        };
        // The piece under way: its index in the pattern, the length that it still lacks, and its points so far.
        let (mut index, mut lacking, mut piece) = (0, first_dash, vec![start]);
        for pair in points.windows(2) {
            let (length, mut used) = (distance(pair[0], pair[1]), 0.0);
            while used + lacking < length {
                used += lacking;
                let end = along(pair[0], pair[1], used / length);
                piece.push(end);
                if index % 2 == 0 {
                    self.line(&piece, width, colour);
                }
                index = (index + 1) % pattern.len();
                (lacking, piece) = (pattern[index], vec![end]);
            }
            lacking -= length - used;
            piece.push(pair[1]);
        }
        if index % 2 == 0 {
            self.line(&piece, width, colour);
        }
    }

    /// Draws a text whose lines start at, are centred on, or end at `x`, and whose middle is at `y`.
    pub(crate) fn text(&mut self, text: &str, font: Font, align: HPos, at: Spot) {
        drawn(self.root.draw_text(text, &font.style().pos(Pos::new(align, VPos::Center)), fine_point(at)));
        let width = text.lines().map(|line| font.width(line)).fold(0.0, f64::max);
        let centre = match align {
            HPos::Left => at.0 + width / 2.0,
            HPos::Center => at.0,
            HPos::Right => at.0 - width / 2.0,
        };
        self.note_ink(Area::around((centre, at.1), width, text.lines().count() as f64 * font.line_height()));
    }

    /// Draws a text that reads from bottom to top.
    pub(crate) fn upright_text(&mut self, text: &str, font: Font, centre: Spot) {
        let style = font.style().transform(FontTransform::Rotate270).pos(Pos::new(HPos::Center, VPos::Center));
        drawn(self.root.draw_text(text, &style, fine_point(centre)));
    }

    /// How much of what is drawn so far a label here would cover.
    pub(crate) fn ink_in(&self, area: Area) -> usize {
        let (rows, columns) = self.squares_of(area);
        self.inked[rows].iter().flat_map(|row| &row[columns.clone()]).filter(|&&has_ink| has_ink).count()
    }

    fn note_ink(&mut self, area: Area) {
        let (rows, columns) = self.squares_of(area);
        self.inked[rows].iter_mut().for_each(|row| row[columns.clone()].fill(true));
    }

    /// The rows and the columns of the squares that an area touches.
    fn squares_of(&self, area: Area) -> (RangeInclusive<usize>, RangeInclusive<usize>) {
        let span = |from: f64, to: f64, count: usize| {
            let [from, to] = [from, to.max(from)].map(|pixels| ((pixels / SQUARE) as usize).min(count - 1));
            from..=to
        };
        (span(area.top, area.bottom, self.inked.len()), span(area.left, area.right, self.inked[0].len()))
    }
}

fn distance(from: Spot, to: Spot) -> f64 {
    let (across, down) = (to.0 - from.0, to.1 - from.1);
    (across * across + down * down).sqrt()
}

fn along(from: Spot, to: Spot, share: f64) -> Spot {
    (from.0 + share * (to.0 - from.0), from.1 + share * (to.1 - from.1))
}
