//! A table on the page: its rules, its choosers, and its parts, each as strategy cards if it can be, or else as rows.

use std::io;
use std::path::Path;

use maud::{Markup, html};

use super::card::{Card, CardShape};
use super::choosers::Choosers;
use super::fit::{Fit, Shading};
use super::rows::HtmlRows;
use super::{Anchors, self_link};
use crate::report::reader::{Purpose, ReaderTable, TablePart};
use crate::report::sink::Presented;
use crate::report::words::{ReaderCell, rules_sentence};

/// A table of cards may have more, since a reader picks one card and does not scroll through them.
const MOST_ROWS: u64 = 1000;

/// A very wide table gets fewer rows.
const MOST_CELLS: u64 = 100_000;

/// A table in one part is taken in at a glance, and gets no choosers, up to this many rows or cells of a pivot.
const MOST_AT_A_GLANCE: usize = 10;

/// Takes as many of a table's rows as the page shows.
pub(crate) fn rows_for_page(table: &Presented, scratch: &Path) -> ReaderTable {
    let mut rows = ReaderTable::new(table, scratch);
    let is_cards = CardShape::of(&rows.layout).is_some_and(|shape| !shape.leaves_figures_out);
    rows.most_rows = (MOST_CELLS / table.fields.len().max(1) as u64).min(if is_cards { u64::MAX } else { MOST_ROWS });
    rows
}

/// A part, with a cell in each row for every column of the layout.
pub(super) type Part<'a> = (TablePart<'a>, Vec<Vec<ReaderCell>>);

pub(super) fn parts(table: &ReaderTable) -> io::Result<Vec<Part<'_>>> {
    table.parts().map(|part| part.and_then(|part| part.rows().map(|rows| (part, rows)))).collect()
}

pub(super) struct HtmlTable<'a> {
    table: &'a ReaderTable,
    parts: &'a [Part<'a>],
    /// The cards of each part, or none at all.
    cards: Vec<Vec<Card<'a>>>,
    has_rows: bool,
    choosers: Choosers<'a>,
}

impl<'a> HtmlTable<'a> {
    pub(super) fn new(table: &'a ReaderTable, parts: &'a [Part<'a>]) -> Self {
        let layout = &table.layout;
        let shape = CardShape::of(layout).filter(|_| !table.is_cut);
        let cards_of = |(part, rows): &'a Part| shape.as_ref()?.cards(layout, &part.places, rows);
        let cards = parts.iter().map(cards_of).collect::<Option<Vec<_>>>().unwrap_or_default();
        let shape = shape.filter(|shape| !cards.is_empty() && !shape.leaves_figures_out);

        let figures = layout.columns.iter().filter(|column| column.purpose == Purpose::Grid).count().max(1);
        let choosers = if let Some(shape) = &shape {
            let blocks: Vec<_> = cards.iter().flatten().map(|card| card.rows.clone()).collect();
            Choosers::new(layout, &blocks, Some(&[shape.down, shape.across.unwrap_or(shape.down)]))
        } else if parts.len() > 1 || figures * table.len as usize > MOST_AT_A_GLANCE {
            let blocks: Vec<_> = parts.iter().map(|(_, rows)| rows.iter().map(Vec::as_slice).collect()).collect();
            Choosers::new(layout, &blocks, None)
        } else {
            Choosers::default()
        };
        Self { table, parts, cards, has_rows: shape.is_none(), choosers }
    }

    pub(super) fn has_cards(&self) -> bool {
        !self.cards.is_empty()
    }

    /// Whether a reader comes to it to look one thing up.
    pub(super) fn is_for_looking_up(&self) -> bool {
        self.has_cards() || !self.choosers.is_empty()
    }

    /// The texts that name its rows, parts and columns.
    pub(super) fn labels(&self) -> impl Iterator<Item = &str> {
        let columns = &self.table.layout.columns;
        let cells = self.parts.iter().flat_map(|(_, rows)| rows).flat_map(move |row| columns.iter().zip(row));
        let labels = cells.filter(|(column, _)| column.labels_rows() && column.is_written);
        let headings = columns.iter().filter(|column| column.is_written).map(|column| &column.full_heading);
        let of_parts = self.parts.iter().filter_map(|(part, _)| part.heading.as_ref());
        labels.map(|(_, cell)| &cell.text).chain(headings).chain(of_parts).map(String::as_str)
    }

    /// `name` starts the id of each part that has a heading.
    pub(super) fn html(&self, name: &str, anchors: &mut Anchors) -> Markup {
        let layout = &self.table.layout;
        let mut rules = self.table.rules_in_words();
        let is_split = self.parts[0].0.heading.is_some();
        if !is_split {
            rules.extend(self.parts[0].0.rules.iter().cloned());
        }
        let mut block = |part: &TablePart, card: Option<&Card>, content: Markup| {
            let headings = part.heading.iter().chain(card.and_then(|card| card.heading.as_ref()));
            let heading = headings.cloned().reduce(|above, own| format!("{above}: {own}"));
            let id = heading.as_ref().map(|heading| anchors.claim(&format!("{name} {heading}")));
            let own_rules = part.rules.iter().filter(|_| is_split).chain(card.into_iter().flat_map(|card| &card.rules));
            html! {
                div.part id=[id.as_ref()] data-is=[card.and_then(|card| self.choosers.of_rows(&card.rows))] {
                    @if let Some((id, heading)) = id.as_ref().zip(heading) { h3 { (self_link(id, &heading)) } }
                    @if let Some(sentence) = rules_sentence(&own_rules.cloned().collect::<Vec<_>>()) { p.rules { (sentence) } }
                    (content)
                    button.print hidden type="button" { "Print this " (if card.is_some() { "card" } else { "table" }) }
                }
            }
        };
        html! {
            @if let Some(measure) = &layout.measure { p.measure { (measure) } }
            @if let Some(sentence) = rules_sentence(&rules) { p.rules { (sentence) } }
            (self.choosers.html(&layout.title))
            @for ((part, _), cards) in self.parts.iter().zip(&self.cards) {
                @for card in cards { (block(part, Some(card), card.html())) }
            }
            @if self.has_rows { (self.as_rows(|part, content| block(part, None, content))) }
        }
    }

    fn as_rows(&self, mut block: impl FnMut(&TablePart, Markup) -> Markup) -> Markup {
        let layout = &self.table.layout;
        let shading = Shading::of(&layout.columns, self.parts.iter().flat_map(|(_, rows)| rows));
        let parts = || self.parts.iter().filter(|(part, _)| !part.places.is_empty());
        let fits: Vec<Fit> = parts().map(|(part, rows)| Fit::new(layout, part, rows)).collect();
        let widest = fits.iter().map(|fit| fit.width).fold(0.0, f64::max);
        html! {
            div.parts[fits.len() > 1] style=[(fits.len() > 1).then(|| format!("--width:{}", widest.ceil()))] {
                @for ((part, rows), fit) in parts().zip(&fits) {
                    (block(part, html! {
                        (HtmlRows { layout, part, rows, fit, shading, choosers: &self.choosers }.html())
                        @if let Some(key) = part.key_sentence() { p.rules { (key) } }
                    }))
                }
            }
            @if let Some(key) = shading.key() { p.rules { (key) } }
        }
    }
}
