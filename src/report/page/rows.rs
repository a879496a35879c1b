//! One part of a table as rows, fitted to a screen: which columns label them, in what order the others come, how wide
//! it will be, and how a pivot's cells are shaded.

use std::collections::HashMap;

use maud::{Markup, html};

use super::small_print;
use super::table::{Choosers, WholePart};
use crate::report::reader::{Extent, Part, Purpose, ReaderColumn, spans};
use crate::report::words::ReaderCell;

/// The script lets readers sort a table with more rows than this.
const LONGEST_SHORT: usize = 15;

/// A longer table scrolls within its frame: on a phone by its lines, and on a desktop by its rows.
const LINES_ON_PHONE: usize = 20;
const LONGEST_UNFRAMED: usize = 42;

/// Widths are in ems of the table's text, and allow for a wide font such as DejaVu Sans.
const CHARACTER: f64 = 0.62;
const PADDING: f64 = 1.2;

/// What a phone of 390 px holds; a desktop of 1280 px, with and without its list of contents, at the smallest text
/// that the style allows; and a sheet of paper that is not turned on its side.
const PHONE: f64 = 27.0;
const BESIDE_CONTENTS: f64 = 78.0;
const DESKTOP: f64 = 100.0;
const UPRIGHT_PAPER: f64 = 88.0;

/// A text with more characters than this may wrap.
const LONGEST_UNWRAPPED: usize = 16;

/// A number or a word with more characters than this fits no screen, and may break anywhere.
const LONGEST_UNBROKEN: usize = 40;

/// The style sheet has this many shades of each colour.
const SHADES: f64 = 9.0;

pub(super) struct Rows<'a> {
    pub(super) part: &'a Part<'a>,
    rows: &'a [Vec<ReaderCell>],
    shading: Shading,
    choosers: &'a Choosers<'a>,
    /// The places of the columns, in the order in which they are shown.
    order: Vec<usize>,
    /// How many of those, from the first, label the rows.
    stub: usize,
    /// The least width at which no word or number breaks.
    pub(super) width: f64,
    /// Even a desktop has no room for the labels side by side.
    is_always_stacked: bool,
}

impl<'a> Rows<'a> {
    pub(super) fn new((part, rows): &'a WholePart, shading: Shading, choosers: &'a Choosers) -> Self {
        let (columns, places) = (&part.table.columns, &part.places);
        let (leading, others) = places.split_at(places.iter().take_while(|&&at| columns[at].labels_rows()).count());
        let names: Vec<usize> = leading.iter().copied().filter(|&at| columns[at].purpose == Purpose::Name).collect();
        // A rule that follows from the row's name is a detail, and the figures come before it unless `show` differs.
        let is_detail = |&&at: &&usize| {
            !part.table.table.view.has_show && columns[at].purpose == Purpose::Rule && follows_from(rows, &names, at)
        };
        let (details, mut order): (Vec<usize>, Vec<usize>) = leading.iter().partition(is_detail);
        // With no labels, the first figure stands for its row, unless it is one of several under a spanner.
        let stub = order.len().max(usize::from(places.len() > 1 && columns[places[0]].spanner.is_none()));
        order.extend(others.iter().chain(&details));

        let width_of = |(shown, &at): (usize, &usize)| {
            let heading = if shown < stub { &columns[at].full_heading } else { &columns[at].heading };
            let needed = rows.iter().map(|row| unbroken(&row[at]) + padding(&row[at], part.extents[at]) as usize);
            PADDING + CHARACTER * needed.fold(longest_word(heading), usize::max).min(LONGEST_UNBROKEN) as f64
        };
        let widths: Vec<f64> = order.iter().enumerate().map(width_of).collect();
        let up_to_last_figure = order.iter().rposition(|&at| !columns[at].labels_rows()).map_or(0, |last| last + 1);
        let is_always_stacked = stub > 1 && widths[..up_to_last_figure].iter().sum::<f64>() > DESKTOP;
        let width = if is_always_stacked { 16.0 + widths[stub..].iter().sum::<f64>() } else { widths.iter().sum() };
        Self { part, rows, shading, choosers, order, stub, width, is_always_stacked }
    }

    fn column(&self, shown: usize) -> &'a ReaderColumn {
        &self.part.table.columns[self.order[shown]]
    }

    pub(super) fn html(&self) -> Markup {
        let (title, len, width) = (&self.part.table.table.view.title, self.rows.len(), self.width);
        let caption = self.part.heading.as_ref().map_or(title.clone(), |heading| format!("{title}: {heading}"));
        let stacks = self.is_always_stacked || (self.stub > 1 && width > PHONE);
        html! {
            div.rows.long[len > LONGEST_SHORT].framed[len > LONGEST_UNFRAMED].tall[len * (1 + usize::from(stacks)) > LINES_ON_PHONE]
                .overflows[width > PHONE].wide[width > BESIDE_CONTENTS].sideways[width > UPRIGHT_PAPER]
                .stacks[stacks].stacked[self.is_always_stacked] style={ "--width:" (width.ceil()) }
            {
                div.scroll tabindex="0" role="group" aria-label=(caption) {
                    table {
                        caption.unseen { (caption) }
                        thead { (self.headings()) }
                        tbody { @for number in 0..len { (self.row(number, stacks)) } }
                    }
                }
            }
            (small_print(self.part.key.as_ref()))
        }
    }

    /// The classes of a heading or a cell, whose longest stretch without a break has so many characters.
    fn classes(&self, shown: usize, unbroken: usize, own: &[(&str, bool)]) -> Option<String> {
        let shared = [
            (if shown == 0 { "first" } else { "next" }, shown < self.stub),
            ("text", !self.column(shown).is_numeric),
            ("name", self.column(shown).purpose == Purpose::Name),
            ("endless", unbroken > LONGEST_UNBROKEN),
        ];
        let classes = shared.iter().chain(own).filter(|(_, applies)| *applies).map(|(class, _)| (*class).to_owned());
        classes.reduce(|before, class| before + " " + &class)
    }

    /// Labels are pinned or stacked one by one, so no spanner stands over them.
    fn headings(&self) -> Markup {
        let columns: Vec<&ReaderColumn> = (0..self.order.len()).map(|shown| self.column(shown)).collect();
        let spans = spans(&columns[self.stub..]);
        html! {
            @if !spans.is_empty() {
                tr.spanners {
                    @for shown in 0..self.stub { td class=[self.classes(shown, 0, &[])] {} }
                    @for (spanner, count) in spans {
                        @if let Some(spanner) = spanner { th scope="colgroup" colspan=(count) { span { (spanner) } } } @else { td {} }
                    }
                }
            }
            tr { @for (shown, column) in columns.iter().enumerate() {
                @let heading = if shown < self.stub { &column.full_heading } else { &column.heading };
                th scope="col" class=[self.classes(shown, longest_word(heading), &[])]
                    data-name=(self.part.table.table.schema[column.field].name) data-is=[self.choosers.of_column(column)] { (heading) }
            } }
        }
    }

    fn row(&self, number: usize, stacks: bool) -> Markup {
        let (Self { order, stub, .. }, row) = (self, &self.rows[number]);
        // Where the labels are stacked, the style shows these words under the first.
        let other_labels = stacks.then(|| {
            let labels = (1..*stub).map(|shown| label_in_words(self.column(shown), &row[order[shown]]));
            labels.filter(|words| !words.is_empty()).collect::<Vec<_>>().join(", ")
        });
        // A line ends each run of rows with the same first label.
        let label = |back: usize| &self.rows[number - back][order[0]].text;
        let starts_group = *stub > 1 && number >= 2 && label(0) != label(1) && label(1) == label(2);
        html! {
            tr class=[starts_group.then_some("group")] data-is=[self.choosers.of_rows(std::slice::from_ref(row))] {
                @for (shown, cell) in order.iter().map(|&place| &row[place]).enumerate() {
                    @let shade = self.shading.class(self.column(shown), cell);
                    @let is_negative = shade.is_empty() && cell.is_number && cell.text.starts_with('-');
                    @let class = self.classes(shown, unbroken(cell), &[(&shade, !shade.is_empty()), ("negative", is_negative), ("wraps", wraps(cell))]);
                    @let padding = padding(cell, self.part.extents[order[shown]]);
                    @let (style, more) = ((padding > 0.0).then(|| format!("--pad:{padding}ch")), other_labels.as_ref().filter(|_| shown == 0));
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
}

/// Whether rows with the same names always have the same value in a column.
fn follows_from(rows: &[Vec<ReaderCell>], names: &[usize], place: usize) -> bool {
    let mut values = HashMap::new();
    let name_of = |row: usize| names.iter().map(|&name| &rows[row][name].text).collect::<Vec<_>>();
    let value_of = |row: usize| &rows[row][place].text;
    !names.is_empty()
        && (0..rows.len()).all(|row| *values.entry(name_of(row)).or_insert(value_of(row)) == value_of(row))
}

fn longest_word(text: &str) -> usize {
    text.split_whitespace().map(|word| word.chars().count()).max().unwrap_or(0)
}

fn wraps(cell: &ReaderCell) -> bool {
    !cell.is_number && cell.text.chars().count() > LONGEST_UNWRAPPED
}

/// The characters that a cell needs on one line.
fn unbroken(cell: &ReaderCell) -> usize {
    match cell.fraction() {
        Some((sign, numerator, denominator)) => sign.len() + numerator.len().max(denominator.len()),
        None if wraps(cell) => longest_word(&cell.text).max(LONGEST_UNWRAPPED),
        None => cell.text.chars().count(),
    }
}

/// The room, in digits, that a number needs after it to line up on its decimal mark, which is half as wide as a digit.
fn padding(cell: &ReaderCell, column: Extent) -> f64 {
    let width = |tail: usize| (tail as f64 - 0.5).max(0.0);
    cell.tail().map_or(0.0, |tail| width(column.tail) - width(tail))
}

fn label_in_words(column: &ReaderColumn, cell: &ReaderCell) -> String {
    match column.purpose {
        Purpose::Rule => cell.phrase.clone(),
        // A bare number says nothing without its heading.
        _ if cell.text.parse::<f64>().is_ok() => format!("{} {}", column.full_heading, cell.text),
        _ => cell.text.clone(),
    }
}

/// What the script sorts a cell by, where its text would not tell.
fn rank(cell: &ReaderCell) -> Option<String> {
    let is_told = cell.is_number && cell.text.trim_end_matches('%').parse::<f64>().is_ok();
    cell.rank.filter(|_| !is_told).map(|rank| format!("{rank:?}").trim_end_matches(".0").replace("inf", "Infinity"))
}

fn content(cell: &ReaderCell) -> Markup {
    let Some((sign, numerator, denominator)) = cell.fraction() else { return html! { (cell.text) } };
    html! { (sign) span.fraction { span { (numerator) } span.unseen { "/" } span { (denominator) } } }
}

/// The range of a pivot's values, if they have one. All its parts share it, so that their shades compare.
#[derive(Clone, Copy)]
pub(super) struct Shading(Option<(f64, f64)>);

impl Shading {
    pub(super) fn of(parts: &[WholePart]) -> Self {
        let cells =
            parts.iter().flat_map(|(part, rows)| rows.iter().flat_map(|row| part.table.columns.iter().zip(row)));
        let values = cells.filter_map(|(column, cell)| Self::value(column, cell));
        let range = values.fold((f64::MAX, f64::MIN), |(least, most), value| (least.min(value), most.max(value)));
        Self((range.0 < range.1).then_some(range))
    }

    fn value(column: &ReaderColumn, cell: &ReaderCell) -> Option<f64> {
        cell.rank.filter(|_| column.purpose == Purpose::Grid && cell.is_number)
    }

    /// The style's classes for a cell. Each sign has its colour, which deepens away from zero.
    fn class(self, column: &ReaderColumn, cell: &ReaderCell) -> String {
        let Some(((least, most), value)) = self.0.zip(Self::value(column, cell)) else { return String::new() };
        let (nearest, furthest) = (0_f64.clamp(least, most).abs(), least.abs().max(most.abs()));
        let shade = ((value.abs() - nearest) / (furthest - nearest) * (SHADES - 1.0)).round();
        format!("{} s{shade}", if value < 0.0 { "minus" } else { "plus" })
    }

    /// How to read the shades.
    pub(super) fn key(self) -> Option<&'static str> {
        Some(match self.0? {
            (..0.0, _) => "Orange is below zero and blue above it; a stronger shade is further from zero.",
            _ => "A stronger shade is a greater value.",
        })
    }
}
