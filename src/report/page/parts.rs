//! A table's parts as HTML: each a strategy card if it can be one, and otherwise rows.

use std::io;
use std::path::Path;

use maud::{Markup, html};

use super::card::cards;
use super::document::{Anchors, self_link};
use super::fit::Fit;
use super::rows::HtmlRows;
use super::shade::Shading;
use crate::report::reader::{Purpose, ReaderCell, ReaderTable, TablePart, TextForm, rules_sentence};
use crate::report::sink::Presented;

const MOST_ROWS: u64 = 1000;

/// A very wide table gets fewer rows.
const MOST_CELLS: u64 = 100_000;

/// Takes as many of a table's rows as the page shows.
pub(crate) fn rows_for_page(table: &Presented, scratch: &Path) -> ReaderTable {
    let most_rows = (MOST_CELLS / table.fields.len().max(1) as u64).min(MOST_ROWS);
    ReaderTable::new(table, most_rows, scratch)
}

pub(super) struct Parts<'a> {
    table: &'a ReaderTable,
    parts: Vec<(TablePart<'a>, Vec<Vec<ReaderCell>>)>,
}

impl<'a> Parts<'a> {
    pub(super) fn new(table: &'a ReaderTable) -> io::Result<Self> {
        let with_rows = |part: io::Result<TablePart<'a>>| {
            let (part, mut rows) = (part?, Vec::new());
            part.each_row(|row| {
                rows.push(row.iter().copied().cloned().collect());
                Ok(())
            })?;
            Ok((part, rows))
        };
        Ok(Self { table, parts: table.parts().map(with_rows).collect::<io::Result<_>>()? })
    }

    pub(super) fn are_cards(&self) -> bool {
        !self.table.is_cut && self.parts.iter().all(|(part, rows)| cards(&part.columns, rows).is_some())
    }

    /// A card has one action in each cell, so any other figures need their rows too.
    fn has_more_than_actions(&self) -> bool {
        let columns = self.table.layout.columns.iter();
        columns.filter(|column| column.is_written && column.purpose == Purpose::Figure).count() > 1
    }

    /// `name` starts the id of each part that has a heading.
    pub(super) fn html(&self, name: &str, anchors: &mut Anchors) -> Markup {
        let layout = &self.table.layout;
        // What all parts have in common is said once, with the rules of the whole table.
        let is_shared = |rule: &String| self.parts.iter().all(|(part, _)| part.rules.contains(rule));
        let shared = self.parts[0].0.rules.iter().filter(|rule| is_shared(rule));
        let rules: Vec<String> = shared.chain(&layout.rules).cloned().collect();
        let mut headed = |heading: Option<&str>, rules: &[String], content: Markup| {
            let id = heading.map(|heading| anchors.claim(&format!("{name} {heading}")));
            let own_rules: Vec<String> = rules.iter().filter(|rule| !is_shared(rule)).cloned().collect();
            html! {
                div.part id=[id.as_ref()] {
                    @if let Some((id, heading)) = id.as_ref().zip(heading) { h3 { (self_link(id, heading)) } }
                    @if let Some(sentence) = rules_sentence(&own_rules) { p.rules { (sentence) } }
                    (content)
                }
            }
        };
        html! {
            @if let Some(measure) = &layout.measure { p.measure { (measure) } }
            @if let Some(sentence) = rules_sentence(&rules) { p.rules { (sentence) } }
            @if self.are_cards() { (self.as_cards(&mut headed)) }
            @if !self.are_cards() || self.has_more_than_actions() { (self.as_rows(&mut headed)) }
        }
    }

    fn as_cards(&self, headed: &mut impl FnMut(Option<&str>, &[String], Markup) -> Markup) -> Markup {
        html! {
            @for (part, rows) in &self.parts {
                @for card in cards(&part.columns, rows).unwrap_or_default() {
                    @let headings: Vec<&str> = part.heading.iter().chain(&card.heading).map(String::as_str).collect();
                    @let heading = (!headings.is_empty()).then(|| headings.join(": "));
                    (headed(heading.as_deref(), &[part.rules.as_slice(), &card.rules].concat(), card.html()))
                }
            }
        }
    }

    fn as_rows(&self, headed: &mut impl FnMut(Option<&str>, &[String], Markup) -> Markup) -> Markup {
        let (layout, shading) = (&self.table.layout, self.shading());
        let parts = || self.parts.iter().filter(|(part, _)| !part.columns.is_empty());
        let fits: Vec<Fit> = parts().map(|(part, rows)| Fit::new(&part.columns, rows, layout.is_arranged)).collect();
        let widest = fits.iter().map(|fit| fit.width).fold(0.0, f64::max);
        html! {
            div.parts[fits.len() > 1] style=[(fits.len() > 1).then(|| format!("--width:{}", widest.ceil()))] {
                @for ((part, rows), fit) in parts().zip(&fits) {
                    @let caption = part.heading.as_ref().map_or(layout.title.clone(), |heading| format!("{}: {heading}", layout.title));
                    (headed(part.heading.as_deref(), &part.rules, html! {
                        (HtmlRows { caption: &caption, columns: &part.columns, rows, fit, shading }.html())
                        @if let Some(key) = part.key_sentence() { p.rules { (key) } }
                    }))
                }
            }
            @if let Some(key) = shading.key() { p.rules { (key) } }
        }
    }

    fn shading(&self) -> Shading {
        let mut shading = Shading::default();
        for (part, rows) in &self.parts {
            let cells = rows.iter().flat_map(|row| part.columns.iter().zip(row));
            let shaded = cells.filter(|(column, cell)| column.purpose == Purpose::Grid && cell.form != TextForm::Words);
            shaded.filter_map(|(_, cell)| cell.rank).for_each(|value| shading.cover(value));
        }
        shading
    }
}
