//! A table on the page: its rules, its choosers, and its parts, as strategy cards if they can be, or else as rows.
//!
//! Each row, card and column of a pivot says in `data-is` which option of each chooser it has, such as `2 0 -`,
//! where `-` stands for a chooser that is not about it. The script only compares those numbers with the ones chosen.

use std::io;
use std::path::Path;

use indexmap::IndexMap;
use maud::{Markup, html};

use super::card::CardShape;
use super::rows::{Rows, Shading};
use super::{Anchors, download, self_link, small_print};
use crate::batch::Batch;
use crate::error::{Result, counted, with_commas};
use crate::report::reader::{Part, Purpose, ReaderColumn, ReaderTable};
use crate::report::view::Presented;
use crate::report::words::{ReaderCell, key_to_codes, rules_sentence};
use crate::schema::Field;

/// Cards may have more, since a reader picks one card and does not scroll through them.
const MOST_ROWS: u64 = 1000;

/// A very wide table gets fewer rows.
const MOST_CELLS: u64 = 100_000;

/// A table in one part is taken in at a glance, and gets no choosers, up to this many rows or cells of a pivot.
const MOST_AT_A_GLANCE: usize = 10;

/// As many of a table's rows as the page shows.
pub(in crate::report) struct PageRows<'a> {
    pub(in crate::report) rows: ReaderTable<'a>,
    /// If they may make strategy cards, the same rows again, with a part for each card.
    cards: Option<(CardShape, ReaderTable<'a>)>,
}

impl<'a> PageRows<'a> {
    pub(in crate::report) fn new(table: Presented<'a>, scratch: &Path) -> Self {
        let most_rows = MOST_CELLS / table.fields.len().max(1) as u64;
        let mut rows = ReaderTable::new(table, scratch);
        rows.most_rows = most_rows.min(MOST_ROWS);
        let cards = CardShape::of(&rows).map(|shape| {
            let mut cards = ReaderTable::new(rows.table.clone(), scratch);
            cards.most_rows = most_rows;
            shape.split(&mut cards);
            (shape, cards)
        });
        Self { rows, cards }
    }

    pub(in crate::report) fn add(&mut self, batch: &Batch) -> Result<()> {
        self.cards.iter_mut().try_for_each(|(_, cards)| cards.add(batch))?;
        self.rows.add(batch)
    }
}

/// A part, with a cell in each row for every column of its table.
pub(super) type WholePart<'a> = (Part<'a>, Vec<Vec<ReaderCell>>);

fn whole_parts<'a>(table: &'a ReaderTable) -> io::Result<Vec<WholePart<'a>>> {
    table.parts().map(|part| part.and_then(|part| part.rows().map(|rows| (part, rows)))).collect()
}

pub(super) struct SetTable {
    pub(super) html: Markup,
    pub(super) has_cards: bool,
    /// A reader comes to it to look one thing up.
    pub(super) is_for_looking_up: bool,
}

pub(super) fn set(PageRows { rows: table, cards }: &PageRows, anchors: &mut Anchors) -> io::Result<SetTable> {
    let (view, cards) = (table.table.view, cards.as_ref().filter(|(_, cards)| !cards.is_cut()));
    let card_parts = cards.map(|(_, cards)| whole_parts(cards)).transpose()?.unwrap_or_default();
    let drawn = card_parts.iter().map(|part| cards?.0.html(part)).collect::<Option<Vec<_>>>().unwrap_or_default();
    // Rows are shown unless the cards say all.
    let only_cards = cards.map(|(shape, _)| shape).filter(|shape| !drawn.is_empty() && !shape.leaves_figures_out);
    let row_parts = if only_cards.is_some() { Vec::new() } else { whole_parts(table)? };
    let parts = if drawn.is_empty() { &row_parts } else { &card_parts };
    let choosers = Choosers::new(parts, only_cards);

    let mut block = |part: &Part, kind: &str, options: Option<String>, content: Markup| {
        let id = part.heading.as_ref().map(|heading| anchors.claim(&format!("{} {heading}", view.name)));
        html! {
            div.part id=[id.as_ref()] data-is=[options] {
                @if let Some((id, heading)) = id.as_ref().zip(part.heading.as_ref()) {
                    h3 { (self_link(id, heading)) }
                    (small_print(rules_sentence(&part.rules).as_ref()))
                }
                (content)
                button.print hidden type="button" { "Print this " (kind) }
            }
        }
    };
    let shading = Shading::of(&row_parts);
    let shown = row_parts.iter().filter(|(part, _)| !part.places.is_empty());
    let fitted: Vec<Rows> = shown.map(|part| Rows::new(part, shading, &choosers)).collect();
    let widest = fitted.iter().map(|rows| rows.width.ceil()).fold(0.0, f64::max);
    let texts = view.description.iter().chain([&view.title]).chain(parts.iter().flat_map(labels));
    let has_cards = !drawn.is_empty();
    let html = html! {
        @if let Some(measure) = table.measure() { p.measure { (measure) } }
        (small_print(parts[0].0.table.rules(&parts[0].0).as_ref()))
        @if let Some(key) = key_to_codes(&[view.model], texts.map(String::as_str)) { p.rules.codes { (key) } }
        (choosers.html(table))
        @for ((part, rows), card) in card_parts.iter().zip(drawn) { (block(part, "card", choosers.of_rows(rows), card)) }
        @if only_cards.is_none() && table.is_cut() {
            p.notice {
                "This table is too long for the page, which shows the first " (with_commas(table.most_rows))
                " of its " (counted(table.len, "row")) ". All are in " (download(&view.csv_file(), &view.csv_file())) "."
            }
        }
        div.parts[fitted.len() > 1] style={ "--width:" (widest) } {
            @for rows in &fitted { (block(rows.part, "table", None, rows.html())) }
        }
        @if let Some(key) = shading.key() { p.rules { (key) } }
    };
    Ok(SetTable { html, has_cards, is_for_looking_up: has_cards || !choosers.is_empty() })
}

/// The texts that name a part, its rows and its columns.
fn labels<'a>((part, rows): &'a WholePart) -> impl Iterator<Item = &'a String> {
    let cells = rows.iter().flat_map(|row| part.table.columns.iter().zip(row));
    let labels = cells.filter(|(column, _)| column.labels_rows() && column.is_written).map(|(_, cell)| &cell.text);
    labels.chain(part.columns().map(|(column, _)| &column.full_heading)).chain(&part.heading)
}

/// What stands above a table: a list to pick from for each rule that varies, and a search of the labels.
#[derive(Default)]
pub(super) struct Choosers<'a> {
    lists: Vec<List<'a>>,
    /// The headings of the columns of labels that can be searched.
    searched: Vec<&'a str>,
}

struct List<'a> {
    column: &'a ReaderColumn,
    about: About,
    /// Each value's text, with its rank.
    options: IndexMap<&'a str, f64>,
}

#[derive(Clone, Copy)]
enum About {
    /// The cell at this place in each row.
    Rows(usize),
    /// This one of the fields that go across.
    Columns(usize),
}

impl<'a> Choosers<'a> {
    /// A card is left whole.
    fn new(parts: &'a [WholePart], cards: Option<&CardShape>) -> Self {
        let (mut all, ReaderTable { table, columns, across, split_by, .. }) = (Self::default(), parts[0].0.table);
        let figures = columns.iter().filter(|column| column.purpose == Purpose::Grid).count().max(1);
        if parts.len() == 1 && figures * parts[0].1.len() <= MOST_AT_A_GLANCE {
            return all;
        }
        let is_codes = |field: &Field| field.parameter().is_some_and(|parameter| parameter.sets_others.is_some());
        let has_codes = table.written().any(is_codes);
        for (place, column) in columns.iter().enumerate() {
            let tells_parts_apart = parts.iter().all(|(_, rows)| rows.iter().all(|row| row[place] == rows[0][place]));
            // A chooser must not give away a rule that the page does not show, in a column or by the codes that set it.
            let is_shown = column.is_written || (has_codes && !table.schema[column.field].identifies);
            let is_offered = match column.purpose {
                Purpose::Rule if cards.is_none() => is_shown || tells_parts_apart,
                Purpose::Rule | Purpose::Name => tells_parts_apart,
                Purpose::Figure | Purpose::Grid => split_by.contains(&place),
            };
            if is_offered {
                all.offer(column, About::Rows(place), parts.iter().flat_map(|(_, rows)| rows).map(|row| &row[place]));
            } else if column.purpose == Purpose::Name {
                all.searched.push(&column.full_heading);
            }
        }
        for (index, column) in across.iter().enumerate().filter(|_| cards.is_none()) {
            all.offer(column, About::Columns(index), columns.iter().filter_map(|wide| wide.across.get(index)));
        }
        all
    }

    /// Numbers and words come in their order, and users' text as it first appears.
    fn offer(&mut self, column: &'a ReaderColumn, about: About, cells: impl Iterator<Item = &'a ReaderCell>) {
        let mut options: IndexMap<_, _> = cells.map(|cell| (&*cell.text, cell.rank.unwrap_or(f64::INFINITY))).collect();
        options.sort_by(|_, left, _, right| left.total_cmp(right));
        self.lists.extend((options.len() > 1).then_some(List { column, about, options }));
    }

    fn is_empty(&self) -> bool {
        self.lists.is_empty() && self.searched.is_empty()
    }

    /// The options that all these rows have.
    pub(super) fn of_rows(&self, rows: &[Vec<ReaderCell>]) -> Option<String> {
        self.options(|about| match about {
            About::Rows(at) if rows.iter().all(|row| row[at].text == rows[0][at].text) => Some(&rows.first()?[at]),
            _ => None,
        })
    }

    pub(super) fn of_column(&self, column: &ReaderColumn) -> Option<String> {
        self.options(|about| if let About::Columns(index) = about { column.across.get(index) } else { None })
    }

    fn options<'c>(&self, cell_of: impl Fn(About) -> Option<&'c ReaderCell>) -> Option<String> {
        let option = |list: &List| Some(list.options.get_index_of(cell_of(list.about)?.text.as_str())?.to_string());
        let options: Vec<String> = self.lists.iter().map(|list| option(list).unwrap_or_else(|| "-".into())).collect();
        options.iter().any(|option| option != "-").then(|| options.join(" "))
    }

    /// They are hidden until the script shows them. A control's name and value are those in the page's address.
    fn html(&self, ReaderTable { table, .. }: &ReaderTable) -> Markup {
        html! {
            @if !self.is_empty() {
                form.choosers hidden autocomplete="off" aria-label={ "Choose from: " (table.view.title) } {
                    @for List { column, options, .. } in &self.lists {
                        label {
                            span { (column.full_heading) }
                            select data-name=(table.schema[column.field].name) {
                                option value="" { "all" }
                                @for text in options.keys().map(|text| if text.is_empty() { "not set" } else { text }) {
                                    option value=(text) { (text) }
                                }
                            }
                        }
                    }
                    @if !self.searched.is_empty() {
                        label { span { "Search: " (self.searched.join(", ")) } input type="search" data-name="_search"; }
                    }
                    p { output {} button type="reset" { "Show all" } }
                }
            }
        }
    }
}
