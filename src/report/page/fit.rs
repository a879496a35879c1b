//! Fits a table to a screen: which columns label its rows, in what order they come, and how wide it will be.

use std::collections::HashMap;

use super::align::Alignment;
use crate::report::reader::{Purpose, ReaderCell, ReaderColumn, TextForm};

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
    /// The columns in the order in which they are shown.
    pub(super) order: Vec<usize>,
    /// How many of those, from the first, label the rows.
    pub(super) stub: usize,
    /// The least width at which no word or number breaks.
    pub(super) width: f64,
    pub(super) overflows_phone: bool,
    /// Even a desktop has no room for the labels side by side.
    pub(super) is_always_stacked: bool,
    pub(super) alignment: Alignment,
}

impl Fit {
    pub(super) fn new(columns: &[&ReaderColumn], rows: &[Vec<ReaderCell>], is_arranged: bool) -> Self {
        let leading = columns.iter().take_while(|column| column.labels_rows()).count();
        let names: Vec<usize> = (0..leading).filter(|&place| columns[place].purpose == Purpose::Name).collect();
        // A rule that follows from the row's name is a detail, and the figures come before it.
        let is_detail =
            |place: usize| !is_arranged && columns[place].purpose == Purpose::Rule && follows_from(rows, &names, place);
        let (details, mut order): (Vec<usize>, Vec<usize>) = (0..leading).partition(|&place| is_detail(place));
        // With no labels, the first figure stands for its row, unless it is one of several under a spanner.
        let stub = order.len().max(usize::from(columns.len() > 1 && columns[0].spanner.is_none()));
        order.extend((leading..columns.len()).chain(details));

        let alignment = Alignment::new(columns.len(), rows);
        let widths: Vec<f64> = order.iter().map(|&place| width_of(columns[place], rows, place, &alignment)).collect();
        let side_by_side: f64 = widths.iter().sum();
        let up_to_last_figure =
            order.iter().rposition(|&place| !columns[place].labels_rows()).map_or(0, |last| last + 1);
        let is_always_stacked = stub > 1 && widths[..up_to_last_figure].iter().sum::<f64>() > DESKTOP;
        let width = if is_always_stacked { 16.0 + widths[stub..].iter().sum::<f64>() } else { side_by_side };
        Self { order, stub, width, overflows_phone: side_by_side > PHONE, is_always_stacked, alignment }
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

fn width_of(column: &ReaderColumn, rows: &[Vec<ReaderCell>], place: usize, alignment: &Alignment) -> f64 {
    let needed = |cell: &ReaderCell| match (cell.fraction(), cell.text.chars().count()) {
        (Some((sign, numerator, denominator)), _) => sign.len() + numerator.len().max(denominator.len()),
        (None, length) if cell.form == TextForm::Words && length > LONGEST_UNWRAPPED => {
            longest_word(&cell.text).max(LONGEST_UNWRAPPED)
        }
        (None, length) => length + alignment.padding(place, cell) as usize,
    };
    let characters = rows.iter().map(|row| needed(&row[place])).fold(longest_word(&column.heading), usize::max);
    PADDING + CHARACTER * characters.min(LONGEST_UNBROKEN) as f64
}
