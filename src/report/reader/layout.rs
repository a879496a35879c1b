//! All that a reader's table has besides its rows: which columns it gets, their headings, and its notes.

use crate::batch::Datum;
use crate::declare::{Explain, Word};
use crate::error::{counted, with_commas};
use crate::report::prose::{Piece, pieces};
use crate::report::sink::{Played, Presented, Provenance};
use crate::report::words::{self, ReaderCell, capitalised};
use crate::schema::{Field, Figure, Role};
use crate::value::Value;

/// What a column is to a reader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// The user's own name for the row.
    Name,
    /// A parameter or a row key.
    Rule,
    Figure,
    /// One of the columns that a pivot spreads a figure over.
    Grid,
}

pub(crate) struct ReaderColumn {
    /// Its index in the schema.
    pub(crate) field: usize,
    /// What scenarios call it.
    pub(crate) name: String,
    /// A heading above this one, which neighbours with the same spanner share: `House edge`.
    pub(crate) spanner: Option<String>,
    /// What stands under the spanner: `Simulated`.
    pub(crate) heading: String,
    /// The heading where there is no room for a spanner: `House edge, simulated`.
    pub(crate) full_heading: String,
    pub(crate) purpose: Purpose,
    /// Its cells are set flush right.
    pub(crate) is_numeric: bool,
    /// Otherwise it is only there for the rules or the heading of a part.
    pub(crate) is_written: bool,
    /// It has no column, but follows from one that has: the trade's codes set it.
    pub(crate) is_implied: bool,
    /// It tells apart the rows of one point.
    pub(crate) is_key: bool,
    /// The words that it can hold.
    pub(crate) words: &'static [Word],
    explain: Option<Explain>,
    /// For a pivot's column, its value of each field that goes across.
    pub(crate) across: Vec<ReaderCell>,
}

impl ReaderColumn {
    pub(crate) fn labels_rows(&self) -> bool {
        matches!(self.purpose, Purpose::Name | Purpose::Rule)
    }

    /// The entry in a key for a cell in some notation, such as a roll of dice.
    pub(super) fn explained(&self, cell: &ReaderCell) -> Option<(String, String)> {
        Some((cell.text.clone(), self.explain?(&cell.text)?))
    }

    /// The declaration of the word in one of its cells.
    pub(crate) fn word(&self, cell: &ReaderCell) -> Option<&'static Word> {
        self.words.get(cell.rank? as usize)
    }
}

/// A run of neighbouring columns under one spanner, or under none.
pub(crate) fn spans<'a>(columns: &[&'a ReaderColumn]) -> Vec<(Option<&'a str>, usize)> {
    let runs = columns.chunk_by(|left, right| left.spanner.is_some() && left.spanner == right.spanner);
    runs.map(|run| (run[0].spanner.as_deref(), run.len())).collect()
}

pub(crate) struct TableLayout {
    pub(crate) title: String,
    /// What a pivot's cells hold: `House edge, by decks`.
    pub(crate) measure: Option<String>,
    pub(crate) columns: Vec<ReaderColumn>,
    /// The fields that a pivot puts across.
    pub(crate) across: Vec<ReaderColumn>,
    /// The scenario chose these columns and their order, so none is moved or left out.
    pub(crate) is_arranged: bool,
    /// The columns for each value of which there is a part.
    pub(crate) split_by: Vec<usize>,
    /// Some column holds figures from simulated play.
    pub(crate) has_simulated: bool,
    /// The published figures that they were checked against, as the scenario names them.
    pub(crate) sources: Vec<String>,
}

impl TableLayout {
    pub(super) fn new(table: &Presented) -> Self {
        let (view, columns) = (table.view, columns(table));
        let place_of = |&field: &usize| columns.iter().position(|column| column.field == field);
        let sources = view.expectations.iter().filter_map(|expectation| expectation.source.clone());
        Self {
            title: view.title.clone(),
            measure: measure(table),
            across: view.pivot.iter().flat_map(|pivot| &pivot.across).map(|&field| column(table, field)).collect(),
            is_arranged: view.has_show,
            split_by: view.split_by.iter().filter_map(place_of).collect(),
            has_simulated: columns.iter().any(|column| table.schema[column.field].is_from_play),
            sources: sources.collect::<indexmap::IndexSet<_>>().into_iter().collect(),
            columns,
        }
    }

    /// Whether a column gives way to a phrase in a list of rules where it is the same in every row.
    pub(super) fn may_move(&self, place: usize) -> bool {
        let column = &self.columns[place];
        column.purpose == Purpose::Rule && !(self.is_arranged && column.is_written) && !self.split_by.contains(&place)
    }

    /// How the figures were made and what they were checked against, with links.
    pub(crate) fn note(&self, provenance: &Provenance) -> Vec<Piece> {
        let mut note = vec![Piece::plain(self.method(provenance))];
        for (number, source) in self.sources.iter().enumerate() {
            note.push(Piece::plain(if number == 0 { " Checked against: " } else { "; " }));
            note.extend(pieces(source.trim_end_matches('.')));
        }
        note.extend(self.sources.first().map(|_| Piece::plain(".")));
        note
    }

    fn method(&self, provenance: &Provenance) -> String {
        let mut method = format!("Calculated exactly by oddsmith {}", crate::VERSION);
        method += if provenance.has_sampled_shoes { " for each of a random sample of shoes." } else { "." };
        if let Some(Played { trials, seed, .. }) = provenance.played.filter(|_| self.has_simulated) {
            method += &format!(" Simulated figures are from {} trials each, with seed {seed}.", with_commas(trials));
        }
        if provenance.skipped_points > 0 {
            method += &format!(" It leaves out {}.", counted(provenance.skipped_points, "invalid point"));
        }
        method
    }
}

/// What a pivot's cells hold.
fn measure(table: &Presented) -> Option<String> {
    let pivot = table.view.pivot.as_ref()?;
    let across: Vec<String> =
        pivot.across.iter().map(|&field| words::title_in_sentence(&table.schema[field])).collect();
    Some(format!("{}, by {}", words::title(&table.schema[pivot.value]), across.join(" and ")))
}

/// Fewer neighbours than this share a word of their titles by chance.
const LEAST_SPANNED: usize = 3;

/// The written columns, less the rules that never change. After them come the rules that are not written, since
/// one of those may prove to be the same in every row.
fn columns(table: &Presented) -> Vec<ReaderColumn> {
    let (view, schema) = (table.view, &table.schema);
    let goes_in_sentence =
        |field: usize| !view.has_show && schema[field].fixed.is_some() && !view.split_by.contains(&field);
    let mut shown: Vec<usize> = table.fields.iter().copied().filter(|&field| !goes_in_sentence(field)).collect();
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
    let has_codes = fields.iter().any(|field| field.parameter().is_some_and(|own| own.sets_others.is_some()));
    columns.extend(unwritten.map(|field| ReaderColumn {
        is_written: false,
        is_implied: has_codes && !schema[field].identifies,
        ..column(table, field)
    }));
    columns
}

fn column(table: &Presented, index: usize) -> ReaderColumn {
    let field = &table.schema[index];
    let heads_wide_rows = table.view.pivot.as_ref().is_some_and(|pivot| pivot.leading.contains(&index));
    let purpose = match field.role {
        _ if field.wide.is_some() => Purpose::Grid,
        Role::Label => Purpose::Name,
        Role::Parameter(_) | Role::Key(_) | Role::CaseNumber => Purpose::Rule,
        Role::ShoeChance | Role::Problem => Purpose::Figure,
        _ if field.identifies || heads_wide_rows => Purpose::Rule,
        _ => Purpose::Figure,
    };
    let title = words::title(field);
    let plain = ReaderColumn {
        field: index,
        name: field.name.clone(),
        spanner: None,
        heading: title.clone(),
        full_heading: title,
        purpose,
        // Cards are words, but read as numbers.
        is_numeric: field.kind.is_numeric() || field.numbers_of_words().is_some(),
        is_written: true,
        is_implied: false,
        is_key: matches!(field.role, Role::Key(_)),
        words: words::declared(field),
        explain: field.parameter().and_then(|parameter| parameter.wording.explain),
        across: Vec::new(),
    };
    match &field.wide {
        Some(across) => headed_by_values(plain, across, table.view.csv.decimal),
        None => plain,
    }
}

/// Heads a pivot's column with its values of the fields that go across.
fn headed_by_values(column: ReaderColumn, across: &[(Field, Value)], mark: u8) -> ReaderColumn {
    let phrases: Vec<String> = across.iter().map(|(field, value)| words::phrase(field, value, mark)).collect();
    let (spanner, heading) = match (across, phrases.split_last()) {
        ([(field, value)], _) => (words::title(field), words::label(field, value, mark)),
        (_, Some((last, others))) => (capitalised(&others.join(", ")), last.clone()),
        (_, None) => return column,
    };
    let across = across.iter().map(|(field, value)| words::cell(field, Datum::of(value), mark)).collect();
    ReaderColumn { spanner: Some(spanner), heading, across, full_heading: capitalised(&phrases.join(", ")), ..column }
}

/// The result and the figure that a column holds, unless the scenario or a pivot has headed it.
fn figure_of(field: &Field) -> Option<(&'static str, Figure)> {
    match field.role {
        Role::Result(output, figure) if field.heading.is_none() && field.wide.is_none() => Some((output.title, figure)),
        _ => None,
    }
}

/// Puts "House edge" over "Exact", "Simulated" and "Standard error".
fn span_figures_of_one_result(columns: &mut [ReaderColumn], fields: &[&Field]) {
    let result = |field: &Field| figure_of(field).map(|(title, _)| title);
    let mut columns = columns.iter_mut();
    for run in fields.chunk_by(|left, right| result(left).is_some() && result(left) == result(right)) {
        let is_played = run.iter().filter_map(|field| figure_of(field)).any(|(_, figure)| figure == Figure::Simulated);
        for (field, column) in run.iter().zip(columns.by_ref()) {
            let Some((title, figure)) = figure_of(field).filter(|_| run.len() > 1) else { continue };
            column.spanner = is_played.then(|| title.to_owned());
            let heading = match figure {
                Figure::Exact if is_played => "Exact",
                Figure::Exact => title,
                Figure::Change => "Change",
                Figure::Simulated => "Simulated",
                Figure::Stderr => "Standard error",
            };
            heading.clone_into(&mut column.heading);
        }
    }
}

/// Puts "Stands on" over "17", "18" and "19", and "Removed" over "Twos", "Threes" and "Fours".
fn span_shared_words(columns: &mut [ReaderColumn], fields: &[&Field]) {
    type Split = fn(&str) -> Option<(&str, &str)>;
    let own_word_last: Split = |title| title.rsplit_once(' ');
    let own_word_first: Split = |title| title.split_once(' ').map(|(own, shared)| (shared, own));
    for split in [own_word_last, own_word_first] {
        let parts = columns.iter().zip(fields).map(|(column, field)| {
            let is_models_own = field.parameter().is_some() || matches!(figure_of(field), Some((_, Figure::Exact)));
            let is_free = is_models_own && field.heading.is_none() && column.spanner.is_none();
            split(&field.title).filter(|_| is_free)
        });
        let parts: Vec<Option<(&str, &str)>> = parts.collect();
        let shared = |part: &Option<(&str, &str)>| part.map(|(shared, _)| shared.to_owned());
        let mut columns = columns.iter_mut();
        for run in parts.chunk_by(|left, right| shared(left) == shared(right)) {
            for (part, column) in run.iter().zip(columns.by_ref()) {
                if let Some((shared, own)) = part.filter(|_| run.len() >= LEAST_SPANNED) {
                    (column.spanner, column.heading) = (Some(capitalised(shared)), own.to_owned());
                }
            }
        }
    }
}
