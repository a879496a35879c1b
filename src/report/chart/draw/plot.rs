//! One panel's rectangle of data, and the axes that plotters draws around it.

use plotters::prelude::ChartBuilder;
use plotters::style::{Color, FontTransform};

use super::axis::Fitted;
use super::colours::{FAINT_INK, GRID};
use super::theme::Theme;
use crate::report::chart::ink::{Area, Canvas, Spot, drawn, fine};

#[derive(Clone, Copy)]
pub(super) struct Plot<'a> {
    pub(super) area: Area,
    pub(super) bottom: &'a Fitted,
    pub(super) side: &'a Fitted,
    /// The diagram's x runs down the side, as for bars that lie down.
    pub(super) is_turned: bool,
    pub(super) theme: Theme,
}

impl Plot<'_> {
    /// Where a position on the diagram's x and y axes is in the picture.
    pub(super) fn point(&self, x: f64, y: f64) -> Spot {
        let (across, up) = if self.is_turned { (y, x) } else { (x, y) };
        let across = self.bottom.ruler.share(across).clamp(0.0, 1.0);
        let up = self.side.ruler.share(up).clamp(0.0, 1.0);
        (self.area.left + across * self.area.width(), self.area.bottom - up * self.area.height())
    }

    /// The ends of a line across the plot, at a position on the diagram's x or y axis.
    pub(super) fn line_at(&self, is_on_x: bool, at: f64) -> [Spot; 2] {
        let Area { left, top, right, bottom } = self.area;
        let (x, y) = self.point(at, at);
        if is_on_x == self.is_turned { [(left, y), (right, y)] } else { [(x, top), (x, bottom)] }
    }

    /// Draws the grid, the ticks and their labels. Panels in a row share the labels at the side of the first.
    pub(super) fn draw_axes(&self, canvas: &Canvas, with_side_labels: bool) {
        let Self { area, bottom, side, theme, .. } = *self;
        let to_labels = 2.0 * theme.tick();
        let side_depth = if with_side_labels { (side.depth + to_labels).ceil().min(area.left) } else { 0.0 };
        let bottom_depth = (bottom.depth + to_labels).floor();
        let part = canvas.part(Area { left: area.left - side_depth, bottom: area.bottom + bottom_depth, ..area });

        let mut builder = ChartBuilder::on(&part);
        builder.x_label_area_size(fine(bottom_depth)).y_label_area_size(fine(side_depth));
        let mut chart = drawn(builder.build_cartesian_2d(bottom.ruler.clone(), side.ruler.clone()));
        let turn = if bottom.is_upright { FontTransform::Rotate270 } else { FontTransform::None };
        let line = GRID.stroke_width(fine(theme.hairline()) as u32);
        let mut mesh = chart.configure_mesh();
        mesh.bold_line_style(line)
            .axis_style(line)
            .set_all_tick_mark_size(fine(theme.tick()))
            .x_label_style(theme.label().style().transform(turn))
            .y_label_style(theme.label().style());
        if !bottom.has_grid {
            mesh.disable_x_mesh();
        }
        if !side.has_grid {
            mesh.disable_y_mesh();
        }
        drawn(mesh.draw());
    }

    /// Marks where y is zero more firmly than the grid does.
    pub(super) fn draw_zero_line(&self, canvas: &mut Canvas) {
        canvas.line(&self.line_at(false, 0.0), self.theme.hairline(), FAINT_INK);
    }
}
