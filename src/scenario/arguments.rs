//! A scenario of one table, from the words of a command line: `dealer decks=6,8 peek=false`. It can be written as TOML.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::given::{Given, RangeSection, Settings};
use super::load::{Limits, Scenario, checked};
use super::sections::{FileSection, PlacedTable, TableSection};
use crate::declare::{Declaration, Domain, Origin, Parameter};
use crate::error::{Diagnostic, Diagnostics, Fault, Result, Source, Span, quoted};
use crate::input::toml::{Entries, Filled, Placed, PlacedText, TextOr, Whole, whole_within};
use crate::models;
use crate::value::style::NumberStyle;
use crate::value::{Value, spelling};

/// What `oddsmith table` is asked for. Each part means what the scenario's key of that name does.
#[derive(Clone, Default, clap::Args)]
pub(crate) struct TableRequest {
    /// One of those that `oddsmith models` lists
    #[arg(default_value = "", hide_default_value = true)]
    pub(crate) model: String,
    /// A parameter's values: one, a list (6,8) or a range (FROM..TO:STEP)
    #[arg(value_name = "NAME=VALUES")]
    pub(crate) settings: Vec<String>,
    /// The results to print, in order [default: all but those on request]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub(crate) columns: Vec<String>,
    /// Decimals in results [default: 12 significant digits]
    #[arg(long, value_name = "N", value_parser = decimals)]
    pub(crate) decimals: Option<usize>,
    /// Print chances, gains and edges as percentages
    #[arg(long)]
    pub(crate) percent: bool,
    /// Print exact fractions, for the coin, dice and dealer models
    #[arg(long)]
    pub(crate) fractions: bool,
    /// Add a column from a formula; may be given again
    #[arg(long, value_name = "NAME=FORMULA")]
    pub(crate) compute: Vec<String>,
    /// Keep the rows where a formula is true
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true)]
    pub(crate) filter: Option<String>,
    /// The columns to sort by; a - before a name reverses it
    #[arg(long, value_name = "A,-B", value_delimiter = ',', allow_hyphen_values = true)]
    pub(crate) sort: Vec<String>,
    /// Keep the first so many rows
    #[arg(long, value_name = "N", value_parser = whole_argument::<0, { u64::MAX }>)]
    pub(crate) limit: Option<u64>,
    /// The columns to print, in order: any that the table has
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub(crate) show: Vec<String>,
}

/// Reads the number after a flag as it would be read in a scenario.
pub(crate) fn whole_argument<const LEAST: u64, const MOST: u64>(text: &str) -> Result<u64, String> {
    whole_within("", text, (LEAST, MOST)).map_err(|fault| fault.fix)
}

fn decimals(text: &str) -> Result<usize, String> {
    whole_argument::<0, { NumberStyle::MOST_DECIMALS as u64 }>(text).map(|decimals| decimals as usize)
}

pub(crate) fn scenario_of_request(request: &TableRequest, limits: Limits) -> Result<Scenario> {
    let mut errors = Diagnostics::default();
    let section = table_section(request, &mut errors);
    let path = Path::new(&section.value.name.as_ref().expect("the table has its model's name").text).to_owned();
    let file = FileSection { table: Filled(vec![section]), ..FileSection::default() };
    let scenario = checked(file, &path, String::new(), limits, &mut errors);
    errors.finish().map(|()| scenario)
}

impl TableRequest {
    /// The keys of a sound call, as a `[[table]]` has them. `folder` is where its paths start, as seen from the file.
    pub(crate) fn as_toml(&self, model: &Declaration, folder: &Path) -> String {
        let section = table_section(self, &mut Diagnostics::default()).value;
        let names = |names: &[String]| (!names.is_empty()).then(|| toml_list(names));
        let keys = [
            ("columns", names(&self.columns)),
            ("filter", self.filter.as_deref().map(toml_text)),
            ("sort", names(&self.sort)),
            ("limit", self.limit.map(|limit| toml_value(&limit.to_string()))),
            ("show", names(&self.show)),
            ("decimals", self.decimals.map(|decimals| decimals.to_string())),
            ("percent", self.percent.then(|| "true".to_owned())),
            ("fractions", self.fractions.then(|| "true".to_owned())),
        ];
        let mut text: String =
            keys.into_iter().filter_map(|(key, value)| Some(format!("{key} = {}\n", value?))).collect();

        text += "\n# Every combination is computed. Give one value, a list such as [1, 2], or { from = 1, to = 8 }.\n";
        text += "[table.grid]\n";
        for (name, given) in section.grid.iter().flat_map(|grid| &grid.value.0) {
            let name = spelling::plain_name(&name.text);
            let parameter = model.parameter(&name).map(|index| &model.parameters[index]);
            let value = |typed: &str| match parameter.filter(|own| names_a_file(own, typed)) {
                Some(_) => toml_text(&folder.join(typed).to_string_lossy()),
                None => toml_value(typed),
            };
            text += &format!("{name} = {}\n", given_as_toml(&given.value, &value));
        }
        let computed = section.compute.iter().flat_map(|compute| &compute.value.0);
        for (index, (name, formula)) in computed.enumerate() {
            text += if index == 0 { "\n# New columns, each from a formula.\n[table.compute]\n" } else { "" };
            let is_bare = name.text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            let name = if is_bare { name.text.clone() } else { toml_text(&name.text) };
            text += &format!("{name} = {}\n", toml_text(formula.text.trim()));
        }
        text
    }
}

fn names_a_file(parameter: &Parameter, typed: &str) -> bool {
    parameter.reads_file.is_some() && matches!(parameter.read(typed, Origin::Typed), Ok(Value::Text(_)))
}

fn given_as_toml(given: &Given, value: &dyn Fn(&str) -> String) -> String {
    match given {
        Given::One(text) => value(text),
        Given::Range(range) => {
            let step = range.step.as_ref().map_or(String::new(), |step| format!(", step = {}", value(&step.text)));
            format!("{{ from = {}, to = {}{step} }}", value(&range.from.text), value(&range.to.text))
        }
        Given::List(items) if items.len() == 1 => given_as_toml(&items[0].value, value),
        Given::List(items) => {
            let items: Vec<String> = items.iter().map(|item| given_as_toml(&item.value, value)).collect();
            format!("[{}]", items.join(", "))
        }
    }
}

/// A string of TOML on one line. JSON's escapes are TOML's too, and miss only one character.
pub(crate) fn toml_text(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\u{7f}', "\\u007f")
}

pub(crate) fn toml_list<'a>(texts: impl IntoIterator<Item = &'a String>) -> String {
    format!("[{}]", texts.into_iter().map(|text| toml_text(text)).collect::<Vec<_>>().join(", "))
}

/// A plain number or flag goes without quotes.
pub(crate) fn toml_value(text: &str) -> String {
    let is_plain = matches!(text, "true" | "false") || text.bytes().all(|byte| b"0123456789.-".contains(&byte));
    if is_plain && text.parse::<toml::Value>().is_ok() { text.to_owned() } else { toml_text(text) }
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
    let declaration = models::find(&model.text).ok().map(|model| model.declaration());
    let grid = grid(words(settings), declaration, errors);
    let compute = Entries(words(compute).filter_map(|word| errors.keep(computed_column(&word))).collect());
    let name = declaration.map_or("table", |model| model.name);
    let section = TableSection {
        name: Some(PlacedText { text: name.to_owned(), span: model.span.clone() }),
        grid: Some(Placed::new(grid, model.span.clone())),
        columns: names(columns),
        decimals: request.decimals.map(|decimals| Whole(decimals as u64)),
        percent: Some(request.percent),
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

    /// Splits at the first divider that is not inside brackets, as the comma of `max(d6,d10)` is.
    fn split_once(&self, divider: &str) -> Option<(Self, Self)> {
        let mut depth = 0;
        let (offset, _) = self.text().char_indices().find(|&(offset, c)| {
            depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
            depth <= 0 && self.text()[offset..].starts_with(divider)
        })?;
        let at = self.bytes.start + offset;
        let part = |bytes| Self { bytes, ..*self };
        Some((part(self.bytes.start..at), part(at + divider.len()..self.bytes.end)))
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

/// Reads each `NAME=VALUES`. A game's `rules` have commas of their own, so that name is repeated for several games.
fn grid<'a>(
    words: impl Iterator<Item = Argument<'a>>,
    model: Option<&Declaration>,
    errors: &mut Diagnostics,
) -> Settings {
    let mut grid = Settings::default();
    for word in words {
        let Some((name, all)) = word.split_once("=") else {
            errors.push(word.refuse("is not NAME=VALUES", &setting_meant(word.text(), model)));
            continue;
        };
        let is_rules = |name: &str| spelling::plain_name(name) == "rules";
        let values = if is_rules(name.text()) {
            vec![Placed::new(Given::One(all.text().to_owned()), all.span())]
        } else {
            errors.keep(values(&word, &name, &all)).unwrap_or_default()
        };
        match grid.0.iter_mut().find(|(earlier, _)| is_rules(&earlier.text) && is_rules(name.text())) {
            Some((_, Placed { value: Given::List(games), .. })) => games.extend(values),
            _ if values.is_empty() => {}
            _ => grid.0.push((name.typed(), Placed::new(Given::List(values), all.span()))),
        }
    }
    grid
}

/// The fix for a word with no `=`, which may be a parameter's name, or a value that only one kind of text can be.
fn setting_meant(word: &str, model: Option<&Declaration>) -> String {
    let parameters = model.map_or(&[][..], |model| model.parameters);
    if let Some(named) = parameters.iter().find(|parameter| parameter.name == spelling::plain_name(word)) {
        return format!("write {}=VALUE, with {}", named.name, named.domain.in_words());
    }
    // Codes come first, since `h17` is also a value of `soft_17`. Any text could be a path, and any number a roll.
    let (open, closed): (Vec<&Parameter>, _) = parameters.iter().partition(|own| matches!(own.domain, Domain::Open(_)));
    let reads = |own: &&Parameter| own.read(word, Origin::Typed).is_ok() && !names_a_file(own, word);
    match open.into_iter().chain(closed).find(reads).filter(|_| spelling::number(word).is_err()) {
        Some(own) if word.contains([' ', '(', '{', '<', '>', '!', '*']) => format!("write '{}={word}'", own.name),
        Some(own) => format!("write {}={word}", own.name),
        None => "write, say, decks=6,8 or stones=1..20".to_owned(),
    }
}

fn values(word: &Argument, name: &Argument, all: &Argument) -> Result<Vec<Placed<Given>>, Diagnostic> {
    let (mut values, mut rest) = (Vec::new(), all.clone());
    while let Some((value, after)) = rest.split_once(",") {
        values.push(value);
        rest = after;
    }
    values.push(rest);

    // One flat bet among ramps is there to be compared with them.
    let name = spelling::plain_name(name.text());
    let singles = values.iter().filter(|value| !value.text().trim().contains(' ')).count();
    if values.len() > 1 && ((name == "weights" && singles > 0) || (name == "bets" && singles == values.len())) {
        let fix = format!("put spaces between {name}, in quotes: {name}=\"1 2 4\"");
        return Err(word.refuse(&format!("has commas between single {name}"), &fix));
    }
    if values[1..].iter().any(|value| matches!(value.text().as_bytes(), [b'0', b'0'..=b'9', ..])) {
        return Err(word.refuse("could be a list or one number", "a comma separates values here: write 1000 or 0.05"));
    }
    Ok(values.iter().map(|value| Placed::new(value_or_range(value), value.span())).collect())
}

fn value_or_range(word: &Argument) -> Given {
    // A path may hold two dots too.
    let range = word.split_once("..").filter(|(_, rest)| !rest.text().starts_with(['/', '\\']));
    let Some((from, rest)) = range else { return Given::One(word.text().to_owned()) };
    let (to, step) = rest.split_once(":").map_or((rest, None), |(to, step)| (to, Some(step.typed())));
    Given::Range(Box::new(RangeSection { from: from.typed(), to: to.typed(), step }))
}
