//! A scenario of one table, from the words of a command line: `dealer decks=6,8 peek=false`.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::given::{Given, RangeSection};
use super::load::{Limits, Scenario, checked};
use super::sections::{FileSection, PlacedTable, TableSection};
use crate::error::{Diagnostic, Diagnostics, Fault, Result, Source, Span, quoted};
use crate::input::toml::{Entries, Filled, Placed, PlacedText, TextOr, Whole};
use crate::models;
use crate::value::spelling;

/// What `oddsmith table` is asked for. Each part means what the scenario's key of that name does.
#[derive(Default)]
pub(crate) struct TableRequest {
    pub(crate) model: String,
    /// Each is `NAME=VALUES`.
    pub(crate) settings: Vec<String>,
    pub(crate) columns: Vec<String>,
    pub(crate) decimals: Option<usize>,
    pub(crate) fractions: bool,
    /// Each is `NAME=FORMULA`.
    pub(crate) compute: Vec<String>,
    pub(crate) filter: Option<String>,
    pub(crate) sort: Vec<String>,
    pub(crate) limit: Option<u64>,
    pub(crate) show: Vec<String>,
}

pub(crate) fn scenario_of_request(request: &TableRequest, limits: Limits) -> Result<Scenario> {
    let mut errors = Diagnostics::default();
    let section = table_section(request, &mut errors);
    let path = Path::new(&section.value.name.as_ref().expect("the table has its model's name").text).to_owned();
    let file = FileSection { table: Filled(vec![section]), ..FileSection::default() };
    let scenario = checked(file, &path, String::new(), limits, &mut errors);
    errors.finish().map(|()| scenario)
}

fn table_section(request: &TableRequest, errors: &mut Diagnostics) -> PlacedTable {
    let mut line = Line::default();
    let model = line.add("", std::slice::from_ref(&request.model), " ");
    let settings = line.add("", &request.settings, " ");
    let [columns, sort, show] =
        [("--columns ", &request.columns), ("--sort ", &request.sort), ("--show ", &request.show)]
            .map(|(flag, names)| line.add(flag, names, ","));
    let compute = line.add("--compute ", &request.compute, " --compute ");
    let filter = line.add("--filter ", request.filter.as_slice(), "");
    let fractions = line.add("", request.fractions.then(|| "--fractions".to_owned()).as_slice(), "");

    let source = Source::new("command line", line.0, 1);
    let words = |places: Vec<Range<usize>>| places.into_iter().map(|bytes| Argument { source: &source, bytes });
    let names = |places| {
        Some(Filled(words(places).map(|word| word.typed()).collect::<Vec<_>>())).filter(|names| !names.0.is_empty())
    };
    let shown = |name: PlacedText| Placed::new(TextOr::Text(name.text), name.span);

    let model = words(model).next().expect("the model is the first word").typed();
    let grid = Entries(words(settings).filter_map(|word| errors.keep(setting(&word))).collect());
    let compute = Entries(words(compute).filter_map(|word| errors.keep(computed_column(&word))).collect());
    let name = models::find(&model.text).map_or("table", |model| model.declaration().name);
    let section = TableSection {
        name: Some(PlacedText { text: name.to_owned(), span: model.span.clone() }),
        grid: Some(Placed::new(grid, model.span.clone())),
        columns: names(columns),
        decimals: request.decimals.map(|decimals| Whole(decimals as u64)),
        fractions: words(fractions).next().map(|word| Placed::new(true, word.span())),
        compute: Some(Placed::new(compute, model.span.clone())),
        filter: words(filter).next().map(|word| word.typed()),
        sort: names(sort),
        limit: request.limit.map(Whole),
        show: names(show).map(|names| Filled(names.0.into_iter().map(shown).collect())),
        model: Some(model.clone()),
        is_half_read: errors.count() > 0,
        ..TableSection::default()
    };
    Placed::new(Box::new(section), model.span)
}

/// The command line as messages show it.
#[derive(Default)]
struct Line(String);

impl Line {
    /// Appends a flag and its words, and says where each word stands.
    fn add(&mut self, flag: &str, words: &[String], between: &str) -> Vec<Range<usize>> {
        let mut places = Vec::new();
        for word in words {
            match (places.is_empty(), self.0.is_empty()) {
                (true, true) => self.0.push_str(flag),
                (true, false) => self.0.extend([" ", flag]),
                (false, _) => self.0.push_str(between),
            }
            places.push(self.0.len()..self.0.len() + word.len());
            self.0.push_str(word);
        }
        places
    }
}

#[derive(Clone)]
struct Argument<'a> {
    source: &'a Arc<Source>,
    bytes: Range<usize>,
}

impl Argument<'_> {
    fn text(&self) -> &str {
        &self.source.text[self.bytes.clone()]
    }

    fn span(&self) -> Span {
        self.source.span(self.bytes.clone())
    }

    fn typed(&self) -> PlacedText {
        PlacedText { text: self.text().to_owned(), span: self.span() }
    }

    fn split_once(&self, divider: &str) -> Option<(Self, Self)> {
        let at = self.bytes.start + self.text().find(divider)?;
        Some((
            Self { bytes: self.bytes.start..at, ..*self },
            Self { bytes: at + divider.len()..self.bytes.end, ..*self },
        ))
    }

    fn refuse(&self, cause: &str, fix: &str) -> Diagnostic {
        Fault::new(format!("{} {cause}", quoted(self.text())), fix).at(&self.span())
    }
}

/// Reads `NAME=FORMULA`.
fn computed_column(word: &Argument) -> Result<(PlacedText, PlacedText), Diagnostic> {
    // In `p>=0.5` the sign belongs to a formula that has no name.
    let is_name = |name: &Argument| !name.text().ends_with(['<', '>', '!']);
    let parts = word.split_once("=").filter(|(name, _)| is_name(name));
    let (name, formula) = parts.ok_or_else(|| word.refuse("is not NAME=FORMULA", "write, say, \"bob=1 - alice\""))?;
    Ok((PlacedText { text: name.text().trim().to_owned(), span: name.span() }, formula.typed()))
}

/// Reads `NAME=VALUES`.
fn setting(word: &Argument) -> Result<(PlacedText, Placed<Given>), Diagnostic> {
    let (name, all_values) = word
        .split_once("=")
        .ok_or_else(|| word.refuse("is not NAME=VALUES", "write, say, decks=6,8 or stones=1..20"))?;
    let (mut values, mut rest) = (Vec::new(), all_values.clone());
    while let Some((value, after)) = rest.split_once(",") {
        values.push(value);
        rest = after;
    }
    values.push(rest);

    let has_single_weight = values.iter().any(|value| !value.text().trim().contains(' '));
    if spelling::plain_name(name.text()) == "weights" && values.len() > 1 && has_single_weight {
        let fix = "put spaces between weights, in quotes: weights=\"1 2 1\"";
        return Err(word.refuse("has commas between single weights", fix));
    }
    if values[1..].iter().any(|value| matches!(value.text().as_bytes(), [b'0', b'0'..=b'9', ..])) {
        return Err(word.refuse("could be a list or one number", "a comma separates values here: write 1000 or 0.05"));
    }
    let values = values.iter().map(|value| Placed::new(value_or_range(value), value.span()));
    Ok((name.typed(), Placed::new(Given::List(values.collect()), all_values.span())))
}

fn value_or_range(word: &Argument) -> Given {
    // A path may hold two dots too.
    let range = word.split_once("..").filter(|(_, rest)| !rest.text().starts_with(['/', '\\']));
    let Some((from, rest)) = range else { return Given::One(word.text().to_owned()) };
    let (to, step) = rest.split_once(":").map_or((rest, None), |(to, step)| (to, Some(step.typed())));
    Given::Range(Box::new(RangeSection { from: from.typed(), to: to.typed(), step }))
}
