//! The reader's form of a table: words for names, one sentence for what never changes, and parts under headings.
//!
//! The page and every format for readers set a [`ReaderTable`], so they cannot disagree. What is the same in every
//! row is known only at the end, so the rows wait until then, each filed under its part.

use std::collections::HashMap;
use std::io;
use std::path::Path;

use indexmap::{IndexMap, IndexSet};
use sha2::{Digest, Sha256};
use unicode_width::UnicodeWidthStr;

use super::prose::{Piece, pieces};
use super::view::{Played, Presented, Provenance};
use super::words::{self, ReaderCell, capitalised};
use crate::batch::{Batch, Datum, Row};
use crate::declare::{Explain, Word};
use crate::error::{IoContext, Result, counted, with_commas};
use crate::schema::{Field, Figure, Role};
use crate::spill::Buckets;

/// A key explains no more codes than this.
const MOST_EXPLAINED: usize = 100;

/// Fewer neighbours than this share a word of their titles by chance.
const LEAST_SPANNED: usize = 3;

pub(super) struct ReaderTable<'a> {
    pub(super) table: Presented<'a>,
    pub(super) columns: Vec<ReaderColumn>,
    /// The fields that a pivot puts across.
    pub(super) across: Vec<ReaderColumn>,
    /// There is a part for each value of these columns, and those in `headed_by` make its heading.
    pub(super) split_by: Vec<usize>,
    pub(super) headed_by: Vec<usize>,
    /// It keeps no more than these, though it finds the rules of all.
    pub(super) most_rows: u64,
    /// How many rows came.
    pub(super) len: u64,
    rows: Buckets,
    /// By a hash of their `split_by` values, so that long labels take no room.
    part_numbers: HashMap<[u8; 32], usize>,
}

impl<'a> ReaderTable<'a> {
    pub(super) fn new(table: Presented<'a>, scratch: &Path) -> Self {
        let (view, columns) = (table.view, columns(&table));
        let across = view.pivot.iter().flat_map(|pivot| &pivot.across).map(|&field| column(&table, field)).collect();
        let place_of = |&field: &usize| columns.iter().position(|column| column.field == field);
        let split_by: Vec<usize> = view.split_by.iter().filter_map(place_of).collect();
        let (headed_by, rows, part_numbers) = (split_by.clone(), Buckets::new(scratch), HashMap::new());
        Self { table, columns, across, split_by, headed_by, most_rows: u64::MAX, len: 0, rows, part_numbers }
    }

    pub(super) fn add(&mut self, batch: &Batch) -> Result<()> {
        self.table.rules.add_all(batch);
        for row in batch.rows().take(self.most_rows.saturating_sub(self.len) as usize) {
            let (part, schema, mark) = (self.part_of(row), &self.table.schema, self.table.view.csv.decimal);
            let cell = |column: &ReaderColumn| match column.purpose {
                Purpose::Rule => words::rule_cell(schema, column.field, row, mark),
                _ => words::cell(&schema[column.field], row.get(column.field), mark),
            };
            self.rows.push(part, &self.columns.iter().map(cell).collect::<Vec<_>>()).doing("write a temporary file")?;
        }
        self.len += batch.len as u64;
        Ok(())
    }

    /// Goes by the values themselves, since two of them may print alike.
    fn part_of(&mut self, row: Row) -> usize {
        if self.split_by.is_empty() {
            return 0;
        }
        let text = |&place: &usize| row.get(self.columns[place].field).to_value_as_compared().exact_text();
        let hash = Sha256::digest(format!("{:?}", self.split_by.iter().map(text).collect::<Vec<_>>()));
        let next = self.part_numbers.len();
        *self.part_numbers.entry(hash.into()).or_insert(next)
    }

    pub(super) fn is_cut(&self) -> bool {
        self.len > self.most_rows
    }

    /// Whether a column gives way to a phrase in a list of rules where it is the same in every row. One that `show`
    /// names stays a column.
    fn may_move(&self, place: usize) -> bool {
        let is_named = self.table.view.has_show && self.columns[place].is_written && !self.split_by.contains(&place);
        self.columns[place].purpose == Purpose::Rule && !is_named && !self.headed_by.contains(&place)
    }

    /// The rules of the whole table, less those that a column or the headings of its parts show. A lone part has
    /// no heading, so its rules stand here too.
    pub(super) fn rules(&self, first: &Part) -> Option<String> {
        let place_of = |field| self.columns.iter().position(|column| column.field == field);
        let mut rules = self.table.rules_but(|field| place_of(field).is_some_and(|place| !self.may_move(place)));
        rules.extend(first.rules.iter().filter(|_| first.heading.is_none()).cloned());
        words::rules_sentence(&rules)
    }

    /// What a pivot's cells hold: `House edge, by decks`.
    pub(super) fn measure(&self) -> Option<String> {
        let (pivot, schema) = (self.table.view.pivot.as_ref()?, &self.table.schema);
        let across: Vec<String> = pivot.across.iter().map(|&field| words::title_in_sentence(&schema[field])).collect();
        Some(format!("{}, by {}", words::title(&schema[pivot.value]), across.join(" and ")))
    }

    /// How the figures were made and what they were checked against, with links.
    pub(super) fn note(&self, provenance: &Provenance) -> Vec<Piece> {
        let mut method = format!("Calculated exactly by oddsmith {}", crate::VERSION);
        method += match (self.table.follows_a_shoe, provenance.has_sampled_shoes) {
            (true, _) => " at each depth and count. How often a round starts there is estimated, by a Markov chain.",
            (_, true) => " for each of a random sample of shoes.",
            _ => ".",
        };
        let has_simulated = self.table.written().any(|field| field.is_from_play);
        if let Some(Played { trials, seed, .. }) = provenance.played.filter(|_| has_simulated) {
            method += &format!(" Simulated figures are from {} trials each, with seed {seed}.", with_commas(trials));
        }
        if provenance.skipped_points > 0 {
            method += &format!(" It leaves out {}.", counted(provenance.skipped_points, "invalid point"));
        }
        let mut note = vec![Piece::plain(method)];
        let sources: IndexSet<_> = self.table.view.expectations.iter().filter_map(|own| own.source.as_ref()).collect();
        for (number, source) in sources.iter().enumerate() {
            note.push(Piece::plain(if number == 0 { " Checked against: " } else { "; " }));
            note.extend(pieces(source.trim_end_matches('.')));
        }
        note.extend(sources.first().map(|_| Piece::plain(".")));
        note
    }

    /// In the order of their first rows. A table with no rows has one part, for its headings.
    pub(super) fn parts(&self) -> impl Iterator<Item = io::Result<Part<'_>>> {
        let held: Vec<usize> = self.table.rules.held().into_iter().map(|(field, _)| field).collect();
        (0..self.rows.len().max(1)).map(move |number| self.part(number, &held))
    }

    /// The `held` fields are the same throughout the table, whose own rules state them.
    fn part(&self, number: usize, held: &[usize]) -> io::Result<Part<'_>> {
        let columns = &self.columns;
        let (mut first_row, mut varies) = (None, vec![false; columns.len()]);
        let (mut extents, mut key) = (vec![Extent::default(); columns.len()], IndexMap::new());
        let mut explain = |place: Option<usize>, column: &ReaderColumn, cell: &ReaderCell| {
            if let Some(meaning) = column.meaning(cell).filter(|_| key.len() < MOST_EXPLAINED) {
                key.insert(cell.text.clone(), (place, cell.rank.map(|rank| rank as u64), meaning));
            }
        };
        self.rows.each(number, |row: Vec<ReaderCell>| {
            let first_row = first_row.get_or_insert_with(|| row.clone());
            for (place, cell) in row.iter().enumerate() {
                varies[place] |= *cell != first_row[place];
                extents[place].add(cell);
                explain(Some(place), &columns[place], cell);
            }
            Ok(())
        })?;
        let headings = columns.iter().flat_map(|wide| self.across.iter().zip(&wide.across));
        headings.for_each(|(column, cell)| explain(None, column, cell));

        let (mut rules, mut places) = (Vec::new(), Vec::new());
        for (place, column) in columns.iter().enumerate().filter(|(place, _)| !self.headed_by.contains(place)) {
            // Where rows were left out, what the others have in common may not hold for the part.
            match (self.may_move(place), first_row.as_ref().filter(|_| !varies[place] && !self.is_cut())) {
                (true, _) if held.contains(&column.field) => {}
                (true, Some(row)) => rules.extend(Some(row[place].phrase.clone()).filter(|phrase| !phrase.is_empty())),
                _ => places.extend(column.is_written.then_some(place)),
            }
        }
        if places.is_empty() {
            places = (0..columns.len()).filter(|&place| columns[place].is_written).collect();
        }
        // A rule that has no column is explained in its phrase.
        key.retain(|_, (place, ..)| place.is_none_or(|place| places.contains(&place)));
        key.sort_by_key(|_, (_, rank, _)| *rank);
        let key = words::key_sentence(key.into_iter().map(|(code, (.., meaning))| (code, meaning)));
        let heading = first_row.and_then(|row| self.heading(&row));
        Ok(Part { table: self, number, heading, rules, places, extents, key })
    }

    /// `6 decks, dealer hits soft 17`.
    fn heading(&self, row: &[ReaderCell]) -> Option<String> {
        let phrases = self.headed_by.iter().enumerate().map(|(order, &place)| {
            let (column, cell) = (&self.columns[place], &row[place]);
            match column.purpose {
                _ if cell.text.is_empty() => format!("{}: none", column.full_heading),
                Purpose::Name if !cell.is_number => cell.text.clone(),
                Purpose::Rule if !cell.phrase.is_empty() && order == 0 => capitalised(&cell.phrase),
                Purpose::Rule if !cell.phrase.is_empty() => cell.phrase.clone(),
                _ => format!("{}: {}", column.full_heading, cell.text),
            }
        });
        phrases.reduce(|before, phrase| before + ", " + &phrase)
    }
}

/// The rows that share their `split_by` values, or all rows of a table that is not split.
pub(super) struct Part<'a> {
    pub(super) table: &'a ReaderTable<'a>,
    number: usize,
    pub(super) heading: Option<String>,
    /// What is the same in all its rows, beyond the rules of the whole table.
    pub(super) rules: Vec<String>,
    /// The table's columns that it shows: no rule that is the same in all its rows.
    pub(super) places: Vec<usize>,
    /// For each of the table's columns.
    pub(super) extents: Vec<Extent>,
    /// What the codes in its cells mean.
    pub(super) key: Option<String>,
}

impl<'a> Part<'a> {
    /// Each column that it shows, with the room that its cells take.
    pub(super) fn columns(&self) -> impl Iterator<Item = (&'a ReaderColumn, Extent)> + Clone {
        self.places.iter().map(|&place| (&self.table.columns[place], self.extents[place]))
    }

    /// Visits each row, with a cell for each column that it shows.
    pub(super) fn each_row(&self, mut visit: impl FnMut(&[&ReaderCell]) -> io::Result<()>) -> io::Result<()> {
        let shown = |row: Vec<ReaderCell>| visit(&self.places.iter().map(|&place| &row[place]).collect::<Vec<_>>());
        self.table.rows.each(self.number, shown)
    }

    /// All its rows, with a cell for each of the table's columns.
    pub(super) fn rows(&self) -> io::Result<Vec<Vec<ReaderCell>>> {
        let mut rows = Vec::new();
        self.table.rows.each(self.number, |row| {
            rows.push(row);
            Ok(())
        })?;
        Ok(rows)
    }
}

/// The room that a column's cells take, in characters.
#[derive(Clone, Copy, Default)]
pub(super) struct Extent {
    pub(super) longest: usize,
    /// The most that a number has from its decimal mark on, and the most that one has besides.
    pub(super) tail: usize,
    pub(super) head: usize,
}

impl Extent {
    fn add(&mut self, cell: &ReaderCell) {
        let width = cell.text.width();
        self.longest = self.longest.max(width);
        if let Some(tail) = cell.tail() {
            (self.head, self.tail) = (self.head.max(width - tail), self.tail.max(tail));
        }
    }
}

/// What a column is to a reader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    /// The user's own name for the row.
    Name,
    /// A parameter or a row key.
    Rule,
    Figure,
    /// One of the columns that a pivot spreads a figure over.
    Grid,
}

pub(super) struct ReaderColumn {
    /// Its index in the schema.
    pub(super) field: usize,
    /// A heading above this one, which neighbours with the same spanner share: `House edge`.
    pub(super) spanner: Option<String>,
    /// What stands under the spanner: `Simulated`.
    pub(super) heading: String,
    /// The heading where there is no room for a spanner: `House edge, simulated`.
    pub(super) full_heading: String,
    pub(super) purpose: Purpose,
    /// Its cells are set flush right.
    pub(super) is_numeric: bool,
    /// Otherwise it is only there for the rules or the heading of a part.
    pub(super) is_written: bool,
    /// The words that it can hold.
    pub(super) words: &'static [Word],
    explain: Option<Explain>,
    /// For a pivot's column, its value of each field that goes across.
    pub(super) across: Vec<ReaderCell>,
}

impl ReaderColumn {
    pub(super) fn labels_rows(&self) -> bool {
        matches!(self.purpose, Purpose::Name | Purpose::Rule)
    }

    /// What a key says of a cell that holds a code, or a text in some notation, such as a roll of dice.
    fn meaning(&self, cell: &ReaderCell) -> Option<String> {
        let is_code = !self.labels_rows() && !cell.phrase.is_empty();
        if is_code { Some(cell.phrase.clone()) } else { self.explain?(&cell.text) }
    }

    /// The declaration of the word in one of its cells.
    pub(super) fn word(&self, cell: &ReaderCell) -> Option<&'static Word> {
        self.words.get(cell.rank? as usize)
    }
}

/// Each run of neighbouring columns under one spanner, and each column under none. Empty if none has a spanner.
pub(super) fn spans<'a>(columns: &[&'a ReaderColumn]) -> Vec<(Option<&'a str>, usize)> {
    let has_spanner = columns.iter().any(|column| column.spanner.is_some());
    let runs = columns.chunk_by(|left, right| left.spanner.is_some() && left.spanner == right.spanner);
    runs.filter(|_| has_spanner).map(|run| (run[0].spanner.as_deref(), run.len())).collect()
}

/// The written columns, less the rules that never change. After them come the rules that are not written, since
/// one of those may prove to be the same in every row.
fn columns(table: &Presented) -> Vec<ReaderColumn> {
    let (view, schema) = (table.view, &table.schema);
    let has_column = |field: &usize| view.has_show || schema[*field].fixed.is_none() || view.split_by.contains(field);
    let mut shown: Vec<usize> = table.fields.iter().copied().filter(has_column).collect();
    if shown.is_empty() {
        shown.clone_from(&table.fields);
    }
    let mut columns: Vec<ReaderColumn> = shown.iter().map(|&field| column(table, field)).collect();
    let fields: Vec<&Field> = shown.iter().map(|&field| &schema[field]).collect();
    span_figures_of_one_result(&mut columns, &fields);
    span_shared_words(&mut columns, &fields);

    let may_be_a_rule = |field: usize| schema[field].parameter().is_some() && schema[field].fixed.is_none();
    let unwritten = (0..view.schema.width_without_copies()).filter(|field| !shown.contains(field));
    let unwritten = unwritten.filter(|&field| may_be_a_rule(field) || view.split_by.contains(&field));
    columns.extend(unwritten.map(|field| ReaderColumn { is_written: false, ..column(table, field) }));
    columns
}

fn column(table: &Presented, index: usize) -> ReaderColumn {
    let (field, mark) = (&table.schema[index], table.view.csv.decimal);
    let heads_wide_rows = table.view.pivot.as_ref().is_some_and(|pivot| pivot.leading.contains(&index));
    let purpose = match field.role {
        _ if field.wide.is_some() => Purpose::Grid,
        Role::Label => Purpose::Name,
        Role::Parameter(_) | Role::Key(_) | Role::CaseNumber => Purpose::Rule,
        Role::ShoeChance | Role::Problem => Purpose::Figure,
        _ if field.identifies || heads_wide_rows => Purpose::Rule,
        _ => Purpose::Figure,
    };
    // A pivot's column is headed by its values of the fields that go across.
    let across = field.wide.as_deref().unwrap_or_default();
    let phrases: Vec<String> = across.iter().map(|(field, value)| words::phrase(field, value, mark)).collect();
    let (spanner, heading) = match (across, phrases.split_last()) {
        ([(field, value)], _) => (Some(words::title(field)), words::label(field, value, mark)),
        (_, Some((last, others))) => (Some(capitalised(&others.join(", "))), last.clone()),
        (_, None) => (None, words::title(field)),
    };
    ReaderColumn {
        field: index,
        full_heading: if across.is_empty() { heading.clone() } else { capitalised(&phrases.join(", ")) },
        spanner,
        heading,
        purpose,
        // Cards are words, but read as numbers.
        is_numeric: field.kind.is_numeric() || field.numbers_of_words().is_some(),
        is_written: true,
        words: words::declared(field),
        explain: field.parameter().and_then(|parameter| parameter.explain),
        across: across.iter().map(|(field, value)| words::cell(field, Datum::of(value), mark)).collect(),
    }
}

/// The result and the figure that a column holds, unless the scenario or a pivot has headed it.
fn figure_of(field: &Field) -> Option<(&'static str, Figure)> {
    let Role::Result(output, figure) = field.role else { return None };
    (field.heading.is_none() && field.wide.is_none()).then_some((output.title, figure))
}

/// Puts "House edge" over "Calculated", "Simulated" and "Standard error".
fn span_figures_of_one_result(columns: &mut [ReaderColumn], fields: &[&Field]) {
    let figures: Vec<_> = fields.iter().map(|field| figure_of(field)).collect();
    let mut columns = columns.iter_mut();
    for run in figures.chunk_by(|left, right| left.unzip().0 == right.unzip().0) {
        let is_played = run.iter().flatten().any(|(_, figure)| *figure == Figure::Simulated);
        for (figure, column) in run.iter().zip(columns.by_ref()) {
            let Some((title, figure)) = figure.filter(|_| run.len() > 1) else { continue };
            let heading = match figure {
                Figure::Exact if is_played => "Calculated",
                Figure::Exact => title,
                Figure::Change => "Change",
                Figure::Simulated => "Simulated",
                Figure::Stderr => "Standard error",
            };
            (column.spanner, column.heading) = (is_played.then(|| title.to_owned()), heading.to_owned());
        }
    }
}

/// Puts "Stands on" over "17", "18" and "19", and "Removed" over "Twos", "Threes" and "Fours".
fn span_shared_words(columns: &mut [ReaderColumn], fields: &[&Field]) {
    for is_own_word_last in [true, false] {
        let shared_and_own = columns.iter().zip(fields).map(|(column, field)| {
            let is_models_own = field.parameter().is_some() || matches!(figure_of(field), Some((_, Figure::Exact)));
            let title = Some(&field.title).filter(|_| is_models_own && field.heading.is_none())?;
            let words =
                if is_own_word_last { title.rsplit_once(' ') } else { title.split_once(' ').map(|(a, b)| (b, a)) };
            words.filter(|_| column.spanner.is_none())
        });
        let words: Vec<Option<(&str, &str)>> = shared_and_own.collect();
        let mut columns = columns.iter_mut();
        for run in words.chunk_by(|left, right| left.unzip().0 == right.unzip().0) {
            for (words, column) in run.iter().zip(columns.by_ref()) {
                if let Some((shared, own)) = words.filter(|_| run.len() >= LEAST_SPANNED) {
                    (column.spanner, column.heading) = (Some(capitalised(shared)), own.to_owned());
                }
            }
        }
    }
}
