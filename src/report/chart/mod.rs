//! Charts as PNG files.

mod actions;
mod bar;
mod canvas;
mod collect;
mod colours;
mod frame;
mod heatmap;
mod legend;
mod line;
mod ruler;
mod series;
mod text;

pub(crate) use actions::action_colour;
pub use collect::Collector;

use crate::error::{Error, Fault, Result};
use crate::scenario::{Chart, ChartKind, Table};
use crate::table::{Column, Role};
use crate::value::Value;
use canvas::Canvas;
use collect::Data;

/// The licence of the font in the binary, which must travel with it.
pub const FONT_NOTICE: &str = include_str!("../../../LICENSE-FONT");

pub struct Drawn {
    pub file: String,
    pub title: String,
    pub size: (u32, u32),
}

/// What is to be drawn.
struct Subject<'a> {
    table: &'a Table,
    chart: &'a Chart,
    data: Data,
}

impl Subject<'_> {
    fn column(&self, column: usize) -> &Column {
        &self.table.layout.columns[column]
    }

    /// The rules behind the figures: what `where` and the grid hold at one value.
    fn subtitle(&self) -> String {
        let chosen = self.chart.conditions.iter().filter_map(|condition| match &condition.values[..] {
            [value] => Some((self.column(condition.column), value)),
            _ => None,
        });
        let mut fixed: Vec<(&Column, &Value)> = chosen.collect();
        let is_headline = |column: &Column| matches!(column.role, Role::Parameter(parameter) if parameter.is_headline);
        let is_stated = |(column, _, is_default): &(&Column, &Value, bool)| !is_default || is_headline(column);
        let held: Vec<_> = self
            .table
            .fixed()
            .filter(is_stated)
            .filter(|(column, ..)| fixed.iter().all(|(other, _)| other.name != column.name))
            .collect();
        fixed.splice(..0, held.into_iter().map(|(column, value, _)| (column, value)));
        fixed
            .iter()
            .map(|(column, value)| format!("{}: {}", column.title, label(value)))
            .collect::<Vec<_>>()
            .join("  ·  ")
    }

    fn title(&self) -> String {
        match &self.chart.title {
            Some(title) => title.clone(),
            None if self.table.title != self.table.name => self.table.title.clone(),
            None => format!("{}, by {}", series::value_title(self), self.column(self.chart.x).name.replace('_', " ")),
        }
    }
}

/// A value as it reads in a chart.
fn label(value: &Value) -> String {
    match value {
        Value::Flag(flag) => if *flag { "yes" } else { "no" }.to_owned(),
        Value::Word(_, word) => word.replace('_', " "),
        Value::Empty => "none".to_owned(),
        other => other.to_string(),
    }
}

impl Collector<'_> {
    pub fn draw(self, warnings: &mut Vec<String>) -> Result<(Drawn, Vec<u8>)> {
        self.check_has_rows()?;
        let (table, chart) = (self.table, self.chart);
        let subject = Subject { table, chart, data: self.finish() };
        let drawn = Drawn { file: format!("{}.png", chart.name), title: subject.title(), size: chart.size };
        let failed = |cause: String| {
            Error::failed(
                Fault::new(format!("cannot draw {}: {cause}", drawn.file), "try a smaller `size`").at(&chart.span),
            )
        };

        let mut canvas = Canvas::new(chart.size).ok_or_else(|| failed("there is not enough memory".to_owned()))?;
        let area = frame::heading(&mut canvas, &drawn.title, &subject.subtitle());
        match chart.kind {
            ChartKind::Line => line::draw(&mut canvas, area, &subject),
            ChartKind::Bar => bar::draw(&mut canvas, area, &subject),
            ChartKind::Heatmap => heatmap::draw(&mut canvas, area, &subject),
        }
        if !canvas.missing_glyphs.is_empty() {
            let missing: String = canvas.missing_glyphs.iter().take(20).collect();
            warnings
                .push(format!("{}: the font has no glyph for {missing}, so boxes stand in their place", drawn.file));
        }
        let png = canvas.png().map_err(|cause| failed(cause.to_string()))?;
        Ok((drawn, png))
    }
}
