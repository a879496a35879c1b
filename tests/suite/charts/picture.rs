//! Builds a chart, and reads its pixels from the PNG and its text from the SVG.

use std::io::Cursor;

use crate::support::{Project, Row, rows};

pub(super) type Rgb = [u8; 3];

pub(super) const WHITE: Rgb = [255; 3];

/// The colours of the first two series.
pub(super) const BLUE: Rgb = [0x00, 0x72, 0xb2];
pub(super) const ORANGE: Rgb = [0xe6, 0x9f, 0x00];

/// A table of this model, with the chart `c`.
pub(super) fn project(model: &str, table_keys: &str, chart_keys: &str) -> Project {
    Project::table(model, &format!("formats = ['svg']\n{table_keys}\n[[table.chart]]\nname = 'c'\n{chart_keys}"))
}

/// From 0 for black to 255 for white, as a printer would see it.
pub(super) fn grey([red, green, blue]: Rgb) -> f64 {
    0.299 * f64::from(red) + 0.587 * f64::from(green) + 0.114 * f64::from(blue)
}

#[derive(PartialEq)]
pub(super) struct Pixels {
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) all: Vec<Rgb>,
}

impl Pixels {
    pub(super) fn read(project: &Project, file: &str) -> Self {
        let file = std::fs::read(project.path(&format!("output/r/{file}"))).unwrap();
        let mut decoder = png::Decoder::new(Cursor::new(file));
        decoder.set_transformations(png::Transformations::EXPAND);
        let mut reader = decoder.read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut bytes).unwrap();
        Self { width: frame.width as usize, height: frame.height as usize, all: bytes.as_chunks().0.to_vec() }
    }

    pub(super) fn at(&self, x: f64, y: f64) -> Rgb {
        self.all[y as usize * self.width + x as usize]
    }

    /// The top of the highest pixel of a colour in a column, and the bottom of the lowest, from `top` down.
    #[track_caller]
    pub(super) fn reach(&self, colour: Rgb, x: f64, top: f64) -> (f64, f64) {
        let found: Vec<usize> = (top as usize..self.height).filter(|&y| self.at(x, y as f64) == colour).collect();
        assert!(!found.is_empty(), "the column at {x} has no {colour:?}");
        (found[0] as f64, found[found.len() - 1] as f64 + 1.0)
    }

    pub(super) fn has_blank_edges(&self) -> bool {
        let is_on_edge = |index: usize| {
            [0, self.width - 1].contains(&(index % self.width)) || [0, self.height - 1].contains(&(index / self.width))
        };
        self.all.iter().enumerate().all(|(index, pixel)| !is_on_edge(index) || *pixel == WHITE)
    }
}

/// One line of text.
#[derive(Debug)]
pub(super) struct Text {
    pub(super) words: String,
    /// Where it starts, is centred or ends, as `anchor` says.
    pub(super) x: f64,
    /// The middle of its capital letters.
    pub(super) y: f64,
    pub(super) anchor: String,
}

pub(super) struct Built {
    pub(super) pixels: Pixels,
    pub(super) svg: String,
    pub(super) texts: Vec<Text>,
    pub(super) rows: Vec<Row>,
    pub(super) warnings: String,
}

impl Built {
    #[track_caller]
    pub(super) fn new(model: &str, table_keys: &str, chart_keys: &str) -> Self {
        Self::of(&project(model, table_keys, chart_keys))
    }

    #[track_caller]
    pub(super) fn of(project: &Project) -> Self {
        let ran = project.run("build").exits(0);
        let warnings = ran.err.lines().filter(|line| line.contains("warning")).collect();
        let (pixels, svg) = (Pixels::read(project, "c.png"), project.read("output/r/c.svg"));
        let text = |element: &str| {
            let (tag, rest) = element.split_once('>').unwrap();
            let length = |name: &str| attribute(tag, name).parse::<f64>().unwrap();
            let words = rest.split_once("</text>").unwrap().0.to_owned();
            let y = length("y") - 0.365 * length("font-size");
            Text { words, x: length("x"), y, anchor: attribute(tag, "text-anchor").to_owned() }
        };
        let texts = svg.split("<text").skip(1).map(text).collect();
        Self { pixels, svg, texts, rows: rows(&project.read("output/r/t.csv")), warnings }
    }

    /// Every line that reads so, in the order drawn.
    pub(super) fn all(&self, words: &str) -> Vec<&Text> {
        self.texts.iter().filter(|text| text.words == words).collect()
    }

    #[track_caller]
    fn first(&self, words: &str, anchor: &str) -> &Text {
        let found = self.all(words).into_iter().find(|text| text.anchor == anchor);
        found.unwrap_or_else(|| panic!("no {words:?} in {:?}", self.words()))
    }

    /// Where a label along the bottom is.
    #[track_caller]
    pub(super) fn x_of(&self, label: &str) -> f64 {
        self.first(label, "middle").x
    }

    /// Where a label at the side is.
    #[track_caller]
    pub(super) fn y_of(&self, label: &str) -> f64 {
        self.first(label, "end").y
    }

    /// All its text, with a space between lines.
    pub(super) fn words(&self) -> String {
        self.texts.iter().map(|text| text.words.as_str()).collect::<Vec<_>>().join(" ")
    }

    pub(super) fn alt(&self) -> &str {
        self.svg.split_once("<desc>").unwrap().1.split_once("</desc>").unwrap().0
    }
}

pub(super) fn attribute<'a>(tag: &'a str, name: &str) -> &'a str {
    tag.split_once(&format!(" {name}=\"")).unwrap().1.split_once('"').unwrap().0
}

/// Where any value lies on an axis, given two values and where their labels are.
pub(super) fn ruler((one, one_at): (f64, f64), (other, other_at): (f64, f64)) -> impl Fn(f64) -> f64 {
    move |value| one_at + (value - one) / (other - one) * (other_at - one_at)
}

#[track_caller]
pub(super) fn assert_at(found: f64, expected: f64) {
    assert!((found - expected).abs() <= 2.5, "drawn at pixel {found}, but belongs at {expected}");
}
