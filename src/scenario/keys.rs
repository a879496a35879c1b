//! The keys of a scenario file, declared once for the reader and for the JSON Schema.

use crate::table::NumberStyle;

pub struct Key {
    pub name: &'static str,
    pub about: &'static str,
    pub shape: Shape,
    pub required: bool,
}

#[derive(Clone, Copy)]
pub enum Shape {
    Text,
    /// Becomes part of a file's name.
    FileName,
    Flag,
    Number,
    Whole(u64, u64),
    Word(&'static [&'static str]),
    Model,
    Results,
    /// One column's name, or a list.
    Columns,
    Grid,
    Cases,
    /// From names to values or lists of them.
    Map,
    Size,
    Section(&'static [Key]),
    Sections(&'static [Key]),
}

const fn optional(name: &'static str, shape: Shape, about: &'static str) -> Key {
    Key { name, about, shape, required: false }
}

const fn required(name: &'static str, shape: Shape, about: &'static str) -> Key {
    Key { required: true, ..optional(name, shape, about) }
}

pub const CHART_SIDE: (u64, u64) = (50, 10_000);
const SEED: Key = optional("seed", Shape::Whole(0, u64::MAX), "Picks the random numbers. Default 1.");

pub const FILE: &[Key] = &[
    optional("title", Shape::Text, "The report's title."),
    optional("description", Shape::Text, "What the report is about."),
    optional(
        "sheet_rows",
        Shape::Whole(0, 1_048_575),
        "The most rows of a table that gets a sheet in the workbook. Default 100,000.",
    ),
    optional("csv", Shape::Section(CSV), "The locale of every table's CSV."),
    required("table", Shape::Sections(TABLE), "The report's tables."),
];

pub const TABLE: &[Key] = &[
    required("name", Shape::FileName, "The table is written as NAME.csv."),
    required("model", Shape::Model, "The game and what to work out."),
    optional("title", Shape::Text, "The table's title."),
    optional("description", Shape::Text, "What the table is about."),
    optional("grid", Shape::Grid, "Each parameter's values. The table has every combination."),
    optional("cases", Shape::Cases, "Listed points, or the path of a CSV or xlsx file of them."),
    optional("labels", Shape::Columns, "Columns of cases that pass through as text."),
    optional("rename", Shape::Map, "A cases file's own headers, and the names that they stand for."),
    optional("shoes", Shape::Section(SHOES), "Every shoe with so many cards out, or a sample of them."),
    optional("columns", Shape::Results, "The results to write, in order. Default all."),
    optional(
        "decimals",
        Shape::Whole(0, NumberStyle::MOST_DECIMALS as u64),
        "Decimals in results. Default 12 significant digits.",
    ),
    optional("percent", Shape::Flag, "Writes chances, gains and edges as percentages."),
    optional("baseline", Shape::Map, "Adds each result's change from the row with these values."),
    optional("invalid", Shape::Word(&["error", "skip", "blank"]), "What to do with an invalid point. Default error."),
    optional("pivot", Shape::Section(PIVOT), "Writes one result wide."),
    optional("simulate", Shape::Section(SIMULATE), "Also plays the game, and checks that play and theory agree."),
    optional("csv", Shape::Section(CSV), "The locale of this table's CSV."),
    optional("chart", Shape::Sections(CHART), "The table's charts."),
    optional("expect", Shape::Sections(EXPECT), "Figures that must hold for the report to be published."),
];

pub const RANGE: &[Key] = &[
    required("from", Shape::Number, "The first value."),
    required("to", Shape::Number, "The last value, which the steps must reach."),
    optional("step", Shape::Number, "Default 1."),
];

pub const SHOES: &[Key] = &[
    required("removed", Shape::Whole(0, 52_000), "How many cards are out."),
    optional("sample", Shape::Whole(1, u64::MAX), "Deals this many shoes at random instead of listing all."),
    SEED,
];

pub const PIVOT: &[Key] = &[
    required("across", Shape::Text, "The column whose values become the headers."),
    required("value", Shape::Text, "The result in the cells."),
];

pub const SIMULATE: &[Key] = &[required("trials", Shape::Whole(2, 1 << 53), "The plays behind each row."), SEED];

pub const CSV: &[Key] = &[
    optional(
        "separator",
        Shape::Word(&[",", ";", "\t", "|"]),
        "Default a comma, or a semicolon beside decimal commas.",
    ),
    optional("decimal", Shape::Word(&[".", ","]), "The decimal mark. Default a point."),
    optional("bom", Shape::Flag, "Starts the file with a byte-order mark, which tells Excel that it is UTF-8."),
];

pub const CHART: &[Key] = &[
    required("name", Shape::FileName, "The chart is written as NAME.png."),
    required("kind", Shape::Word(&["line", "bar", "heatmap"]), "The kind of chart."),
    required("x", Shape::Text, "The column along the bottom."),
    required("y", Shape::Columns, "The columns to draw; for a heatmap, the column down the side."),
    optional("value", Shape::Text, "The column that colours a heatmap."),
    optional("series", Shape::Columns, "A colour for each value of these columns."),
    optional("where", Shape::Map, "Draws only the rows with these values."),
    optional("title", Shape::Text, "The chart's title."),
    optional("size", Shape::Size, "Width and height in pixels. Default [1600, 1000]."),
    optional("x_scale", Shape::Word(&["linear", "log"]), "The scale of a line chart's x axis."),
];

pub const EXPECT: &[Key] = &[
    optional("where", Shape::Map, "The rows to check. Default all."),
    required("values", Shape::Map, "What those rows must hold."),
    optional("within", Shape::Number, "How far a number may be off. Default one unit of its last digit."),
    optional("source", Shape::Text, "Where the figures come from."),
];
