//! One part of a table as HTML.

use maud::{Markup, html};

use super::choosers::Choosers;
use super::fit::{Fit, LONGEST_UNBROKEN, LONGEST_UNWRAPPED, Shading, longest_word, padding};
use crate::report::reader::{Purpose, ReaderColumn, TableLayout, TablePart, spans};
use crate::report::words::{ReaderCell, TextForm};

/// The script lets readers sort a table with more rows than this.
const LONGEST_SHORT: usize = 15;

/// A table with more rows than this scrolls within its frame on a desktop too.
const LONGEST_UNFRAMED: usize = 42;

/// A table with more lines than this scrolls within its frame on a phone.
const LINES_ON_PHONE: usize = 20;

/// A table wider than this many ems needs the room that a desktop gives to the list of contents.
const WIDEST_BESIDE_CONTENTS: f64 = 78.0;

/// A table wider than this many ems is printed on its side.
const WIDEST_UPRIGHT: f64 = 88.0;

pub(super) struct HtmlRows<'a> {
    pub(super) layout: &'a TableLayout,
    pub(super) part: &'a TablePart<'a>,
    pub(super) rows: &'a [Vec<ReaderCell>],
    pub(super) fit: &'a Fit,
    pub(super) shading: Shading,
    pub(super) choosers: &'a Choosers<'a>,
}

impl HtmlRows<'_> {
    pub(super) fn html(&self) -> Markup {
        let (fit, title) = (self.fit, &self.layout.title);
        let caption = self.part.heading.as_ref().map_or(title.clone(), |heading| format!("{title}: {heading}"));
        let stacks = fit.stub > 1 && fit.overflows_phone;
        html! {
            div.rows
                .long[self.rows.len() > LONGEST_SHORT]
                .framed[self.rows.len() > LONGEST_UNFRAMED]
                .tall[self.rows.len() * if stacks { 2 } else { 1 } > LINES_ON_PHONE]
                .overflows[fit.overflows_phone]
                .stacks[stacks]
                .stacked[fit.is_always_stacked]
                .wide[fit.width > WIDEST_BESIDE_CONTENTS]
                .sideways[fit.width > WIDEST_UPRIGHT]
                style={ "--width:" (fit.width.ceil()) }
            {
                div.scroll tabindex="0" role="group" aria-label=(caption) {
                    table {
                        caption.unseen { (caption) }
                        thead { (self.headings()) }
                        tbody { @for number in 0..self.rows.len() { (self.row(number, stacks)) } }
                    }
                }
            }
        }
    }

    /// The classes that a column's heading and cells share.
    fn classes(&self, shown: usize) -> Vec<&'static str> {
        let column = &self.layout.columns[self.fit.order[shown]];
        let is_stub = shown < self.fit.stub;
        let classes = [
            ("first", is_stub && shown == 0),
            ("next", is_stub && shown > 0),
            ("text", !column.is_numeric),
            ("name", column.purpose == Purpose::Name),
        ];
        classes.into_iter().filter_map(|(class, applies)| applies.then_some(class)).collect()
    }

    fn headings(&self) -> Markup {
        let columns: Vec<&ReaderColumn> = self.fit.order.iter().map(|&place| &self.layout.columns[place]).collect();
        let (stub, rest) = columns.split_at(self.fit.stub);
        let (first, next) = stub.split_at(stub.len().min(1));
        let spanners = |columns: &[&ReaderColumn], class: Option<&str>| {
            html! {
                @for (spanner, count) in spans(columns) {
                    @if let Some(spanner) = spanner {
                        th scope="colgroup" colspan=(count) class=[class] { span { (spanner) } }
                    } @else {
                        td class=[class] {}
                    }
                }
            }
        };
        // A spanner over several labels can only stay whole if the first is not pinned apart from the others.
        let is_stub_spanned =
            next.first().is_some_and(|next| next.spanner.is_some() && next.spanner == first[0].spanner);
        html! {
            @if columns.iter().any(|column| column.spanner.is_some()) {
                tr.spanners {
                    @if is_stub_spanned {
                        (spanners(stub, Some("next"))) td.first.spare {}
                    } @else {
                        (spanners(first, Some("first"))) (spanners(next, Some("next")))
                    }
                    (spanners(rest, None))
                }
            }
            tr {
                @for (shown, column) in columns.iter().enumerate() {
                    @let is_unbroken = longest_word(&column.heading) > LONGEST_UNBROKEN;
                    th scope="col" class=[joined(self.classes(shown).into_iter().chain(is_unbroken.then_some("endless")))]
                        data-name=(column.name) data-is=[self.choosers.of_column(column)]
                    {
                        (column.heading)
                    }
                }
            }
        }
    }

    fn row(&self, number: usize, stacks: bool) -> Markup {
        let Fit { order, stub, .. } = self.fit;
        let row = &self.rows[number];
        // Where the labels are stacked, the style shows these words under the first.
        let other_labels = stacks.then(|| {
            let labels = order[1..*stub].iter().map(|&place| label_in_words(&self.layout.columns[place], &row[place]));
            labels.filter(|words| !words.is_empty()).collect::<Vec<_>>().join(", ")
        });
        html! {
            tr class=[self.starts_group(number).then_some("group")] data-is=[self.choosers.of_rows(&[row])] {
                @for (shown, &place) in order.iter().enumerate() {
                    @let (cell, class) = (&row[place], self.cell_classes(shown, &row[place]));
                    @let padding = padding(cell, self.part.extents[place]);
                    @let style = (padding > 0.0).then(|| format!("--pad:{padding}ch"));
                    @let more = other_labels.as_ref().filter(|_| shown == 0);
                    // A screen reader has no use for a header with nothing in it.
                    @if shown < *stub && !cell.text.is_empty() {
                        th scope="row" class=[class] style=[style] data-rank=[rank(cell)] data-more=[more] { (content(cell)) }
                    } @else {
                        td class=[class] style=[style] data-rank=[rank(cell)] data-more=[more] { (content(cell)) }
                    }
                }
            }
        }
    }

    /// Whether a run of rows with the same first label has just ended.
    fn starts_group(&self, number: usize) -> bool {
        let label = |number: usize| &self.rows[number][self.fit.order[0]].text;
        self.fit.stub > 1 && number >= 2 && label(number) != label(number - 1) && label(number - 1) == label(number - 2)
    }

    fn cell_classes(&self, shown: usize, cell: &ReaderCell) -> Option<String> {
        let shade = self.shading.class(&self.layout.columns[self.fit.order[shown]], cell);
        let wraps = cell.form == TextForm::Words && cell.text.chars().count() > LONGEST_UNWRAPPED;
        let unbroken = match cell.fraction() {
            Some((_, numerator, denominator)) => numerator.len().max(denominator.len()),
            None => longest_word(&cell.text),
        };
        let sign =
            (shade.is_none() && cell.form != TextForm::Words && cell.text.starts_with('-')).then_some("negative");
        let own =
            [shade.as_deref().or(sign), wraps.then_some("wraps"), (unbroken > LONGEST_UNBROKEN).then_some("endless")];
        let mut classes: Vec<&str> = self.classes(shown);
        classes.extend(own.into_iter().flatten());
        joined(classes.into_iter())
    }
}

fn joined<'a>(classes: impl Iterator<Item = &'a str>) -> Option<String> {
    Some(classes.collect::<Vec<_>>().join(" ")).filter(|classes| !classes.is_empty())
}

fn label_in_words(column: &ReaderColumn, cell: &ReaderCell) -> String {
    match (column.purpose, cell.form) {
        (Purpose::Rule, _) => cell.phrase.clone(),
        (_, TextForm::Words) => cell.text.clone(),
        _ => format!("{} {}", column.full_heading, cell.text),
    }
}

/// What the script sorts a cell by, where its text would not tell.
fn rank(cell: &ReaderCell) -> Option<String> {
    let is_told = cell.form == TextForm::Number && cell.text.trim_end_matches('%').parse::<f64>().is_ok();
    let rank = cell.rank.filter(|_| !is_told)?;
    Some(match rank {
        f64::INFINITY => "Infinity".to_owned(),
        _ => format!("{rank:?}").trim_end_matches(".0").to_owned(),
    })
}

fn content(cell: &ReaderCell) -> Markup {
    html! {
        @if let Some((sign, numerator, denominator)) = cell.fraction() {
            (sign) span.fraction { span { (numerator) } span.unseen { "/" } span { (denominator) } }
        } @else {
            (cell.text)
        }
    }
}
