//! The choosers above a table: a list to pick from for each rule that varies, and a search of the labels.
//!
//! Each row, card and column of a pivot says in `data-is` which option of each chooser it has, such as `2 0 -`,
//! where `-` stands for a chooser that is not about it. The script only compares those numbers with the ones chosen.

use indexmap::IndexMap;
use maud::{Markup, html};

use crate::report::reader::{Purpose, ReaderColumn, TableLayout};
use crate::report::words::ReaderCell;

#[derive(Default)]
pub(super) struct Choosers<'a> {
    choosers: Vec<Chooser<'a>>,
    /// The headings of the columns of labels that can be searched.
    searched: Vec<&'a str>,
}

struct Chooser<'a> {
    column: &'a ReaderColumn,
    about: About,
    /// Each value's text, with its rank.
    options: IndexMap<&'a str, Option<f64>>,
}

#[derive(Clone, Copy)]
enum About {
    /// The cell at this place in each row.
    Rows(usize),
    /// This one of the fields that go across.
    Columns(usize),
}

impl<'a> Choosers<'a> {
    /// The rows come in `blocks`, which are parts or cards. No chooser is about the places in `left_whole`.
    pub(super) fn new(layout: &'a TableLayout, blocks: &[Vec<&'a [ReaderCell]>], left_whole: Option<&[usize]>) -> Self {
        let mut all = Self::default();
        for (place, column) in layout.columns.iter().enumerate() {
            let tells_blocks_apart = blocks.iter().all(|rows| rows.iter().all(|row| row[place] == rows[0][place]));
            let is_offered = match column.purpose {
                _ if layout.split_by.contains(&place) => true,
                _ if left_whole.is_some_and(|places| places.contains(&place)) => false,
                // A chooser must not give away a rule that the page does not show.
                Purpose::Rule => column.is_written || column.is_implied || tells_blocks_apart,
                Purpose::Name if tells_blocks_apart => true,
                Purpose::Name => {
                    all.searched.push(&column.full_heading);
                    false
                }
                Purpose::Figure | Purpose::Grid => false,
            };
            if is_offered {
                all.offer(column, About::Rows(place), blocks.iter().flatten().map(|row| &row[place]));
            }
        }
        for (index, column) in layout.across.iter().enumerate().filter(|_| left_whole.is_none()) {
            all.offer(column, About::Columns(index), layout.columns.iter().filter_map(|wide| wide.across.get(index)));
        }
        all
    }

    /// Numbers and words come in their order, and users' text as it first appears.
    fn offer(&mut self, column: &'a ReaderColumn, about: About, cells: impl Iterator<Item = &'a ReaderCell>) {
        let mut options: IndexMap<_, _> = cells.map(|cell| (cell.text.as_str(), cell.rank)).collect();
        options.sort_by(|_, left, _, right| left.unwrap_or(f64::INFINITY).total_cmp(&right.unwrap_or(f64::INFINITY)));
        if options.len() > 1 {
            self.choosers.push(Chooser { column, about, options });
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.choosers.is_empty() && self.searched.is_empty()
    }

    /// The options that all these rows have.
    pub(super) fn of_rows(&self, rows: &[&[ReaderCell]]) -> Option<String> {
        self.options(|about| match about {
            About::Rows(at) if rows.iter().all(|row| row[at].text == rows[0][at].text) => Some(&rows.first()?[at]),
            _ => None,
        })
    }

    pub(super) fn of_column(&self, column: &ReaderColumn) -> Option<String> {
        self.options(|about| if let About::Columns(index) = about { column.across.get(index) } else { None })
    }

    fn options<'c>(&self, cell_of: impl Fn(About) -> Option<&'c ReaderCell>) -> Option<String> {
        let option = |chooser: &Chooser| chooser.options.get_index_of(cell_of(chooser.about)?.text.as_str());
        let options: Vec<Option<usize>> = self.choosers.iter().map(option).collect();
        let texts = options.iter().map(|option| option.map_or("-".to_owned(), |index| index.to_string()));
        options.iter().any(Option::is_some).then(|| texts.collect::<Vec<_>>().join(" "))
    }

    /// They are hidden until the script shows them. A control's name and value are those in the page's address.
    pub(super) fn html(&self, title: &str) -> Markup {
        html! {
            @if !self.is_empty() {
                form.choosers hidden autocomplete="off" aria-label={ "Choose from: " (title) } {
                    @for Chooser { column, options, .. } in &self.choosers {
                        label {
                            span { (column.full_heading) }
                            select data-name=(column.name) {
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
