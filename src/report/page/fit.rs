//! Fits a table to a screen: which columns label its rows, in what order they come, how wide it will be, and how a
//! pivot's cells are shaded.

use std::collections::HashMap;

use crate::report::reader::{Extent, Purpose, ReaderColumn, TableLayout, TablePart};
use crate::report::words::{ReaderCell, TextForm};

/// Widths are in ems of the table's text, and allow for a wide font such as DejaVu Sans.
const CHARACTER: f64 = 0.62;
const PADDING: f64 = 1.2;

/// A text with more characters than this may wrap.
pub(super) const LONGEST_UNWRAPPED: usize = 16;

/// A number or a word with more characters than this fits no screen, and may break anywhere.
pub(super) const LONGEST_UNBROKEN: usize = 40;

/// What a phone of 390 px holds, and what a desktop of 1280 px does at the smallest text that the style allows.
const PHONE: f64 = 27.0;
const DESKTOP: f64 = 100.0;

pub(super) struct Fit {
    /// The columns in the order in which they are shown, by their places in the layout.
    pub(super) order: Vec<usize>,
    /// How many of those, from the first, label the rows.
    pub(super) stub: usize,
    /// The least width at which no word or number breaks.
    pub(super) width: f64,
    pub(super) overflows_phone: bool,
    /// Even a desktop has no room for the labels side by side.
    pub(super) is_always_stacked: bool,
}

impl Fit {
    pub(super) fn new(layout: &TableLayout, part: &TablePart, rows: &[Vec<ReaderCell>]) -> Self {
        let (columns, places) = (&layout.columns, &part.places);
        let (leading, others) =
            places.split_at(places.iter().take_while(|&&place| columns[place].labels_rows()).count());
        let names: Vec<usize> =
            leading.iter().copied().filter(|&place| columns[place].purpose == Purpose::Name).collect();
        // A rule that follows from the row's name is a detail, and the figures come before it.
        let is_detail = |place: usize| {
            !layout.is_arranged && columns[place].purpose == Purpose::Rule && follows_from(rows, &names, place)
        };
        let (details, mut order): (Vec<usize>, Vec<usize>) = leading.iter().partition(|&&place| is_detail(place));
        // With no labels, the first figure stands for its row, unless it is one of several under a spanner.
        let stub = order.len().max(usize::from(places.len() > 1 && columns[places[0]].spanner.is_none()));
        order.extend(others.iter().chain(&details));

        let widths: Vec<f64> =
            order.iter().map(|&place| width_of(&columns[place], rows, place, part.extents[place])).collect();
        let side_by_side: f64 = widths.iter().sum();
        let up_to_last_figure =
            order.iter().rposition(|&place| !columns[place].labels_rows()).map_or(0, |last| last + 1);
        let is_always_stacked = stub > 1 && widths[..up_to_last_figure].iter().sum::<f64>() > DESKTOP;
        let width = if is_always_stacked { 16.0 + widths[stub..].iter().sum::<f64>() } else { side_by_side };
        Self { order, stub, width, overflows_phone: side_by_side > PHONE, is_always_stacked }
    }
}

/// Whether rows with the same names always have the same value in a column.
fn follows_from(rows: &[Vec<ReaderCell>], names: &[usize], place: usize) -> bool {
    let mut values = HashMap::new();
    !names.is_empty()
        && rows.iter().all(|row| {
            let name: Vec<&str> = names.iter().map(|&name| row[name].text.as_str()).collect();
            *values.entry(name).or_insert(&row[place].text) == &row[place].text
        })
}

pub(super) fn longest_word(text: &str) -> usize {
    text.split_whitespace().map(|word| word.chars().count()).max().unwrap_or(0)
}

fn width_of(column: &ReaderColumn, rows: &[Vec<ReaderCell>], place: usize, extent: Extent) -> f64 {
    let needed = |cell: &ReaderCell| match (cell.fraction(), cell.text.chars().count()) {
        (Some((sign, numerator, denominator)), _) => sign.len() + numerator.len().max(denominator.len()),
        (None, length) if cell.form == TextForm::Words && length > LONGEST_UNWRAPPED => {
            longest_word(&cell.text).max(LONGEST_UNWRAPPED)
        }
        (None, length) => length + padding(cell, extent) as usize,
    };
    let characters = rows.iter().map(|row| needed(&row[place])).fold(longest_word(&column.heading), usize::max);
    PADDING + CHARACTER * characters.min(LONGEST_UNBROKEN) as f64
}

/// The room, in digits, that a number needs after it to line up on its decimal mark, which is half as wide as a digit.
pub(super) fn padding(cell: &ReaderCell, column: Extent) -> f64 {
    let width = |tail: usize| (tail as f64 - 0.5).max(0.0);
    cell.tail().map_or(0.0, |tail| width(column.tail) - width(tail))
}

/// The style sheet has this many shades of each colour.
const SHADES: f64 = 9.0;

/// The range of a table's values. All its parts share it, so that their shades compare.
#[derive(Clone, Copy)]
pub(super) struct Shading(Option<(f64, f64)>);

impl Shading {
    pub(super) fn of<'a>(columns: &[ReaderColumn], rows: impl Iterator<Item = &'a Vec<ReaderCell>>) -> Self {
        let values =
            rows.flat_map(|row| columns.iter().zip(row)).filter_map(|(column, cell)| Self::value(column, cell));
        Self(values.map(|value| (value, value)).reduce(|(least, most), (value, _)| (least.min(value), most.max(value))))
    }

    fn value(column: &ReaderColumn, cell: &ReaderCell) -> Option<f64> {
        cell.rank.filter(|_| column.purpose == Purpose::Grid && cell.form != TextForm::Words)
    }

    /// The style's class for a cell. Each sign has its colour, which deepens away from zero.
    pub(super) fn class(self, column: &ReaderColumn, cell: &ReaderCell) -> Option<String> {
        let value = Self::value(column, cell)?;
        let (least, most) = self.0.filter(|(least, most)| least < most)?;
        let furthest = least.abs().max(most.abs());
        let nearest = if least < 0.0 && most > 0.0 { 0.0 } else { least.abs().min(most.abs()) };
        let shade = ((value.abs() - nearest) / (furthest - nearest) * (SHADES - 1.0)).round();
        Some(format!("{} s{shade}", if value < 0.0 { "minus" } else { "plus" }))
    }

    /// How to read the shades.
    pub(super) fn key(self) -> Option<&'static str> {
        let (least, _) = self.0.filter(|(least, most)| least < most)?;
        Some(if least < 0.0 {
            "Orange is below zero and blue above it; a stronger shade is further from zero."
        } else {
            "A stronger shade is a greater value."
        })
    }
}
