//! A scenario of one table, from the words of a command line: `dealer decks=6,8 peek=false`. It can be written as TOML.

use std::ops::Range;
use std::path::Path;
use std::slice;

use super::sections::{FileSection, Given, RangeSection, Settings, TableSection};
use super::{Limits, Scenario};
use crate::declare::{Declaration, Domain, Origin, Parameter};
use crate::error::{Diagnostic, Diagnostics, Fault, Result, Source, quoted};
use crate::input::toml::{Entries, Filled, Placed, PlacedText, TextOr, Whole, whole_within};
use crate::models;
use crate::value::style::NumberStyle;
use crate::value::{Value, spelling};

/// What `oddsmith table` is asked for. Each part means what the scenario's key of that name does.
#[derive(Clone, Default, clap::Parser)]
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

impl TableRequest {
    pub(crate) fn scenario(&self, limits: Limits) -> Result<Scenario> {
        let mut errors = Diagnostics::default();
        let (name, section) = self.section(&mut errors);
        let file = FileSection { table: Filled(vec![Placed::new(Box::new(section), name.span)]), ..Default::default() };
        let scenario = Scenario::of(file, Path::new(&name.text), String::new(), limits, &mut errors);
        errors.finish().map(|()| scenario)
    }

    /// The table, and its name.
    fn section(&self, errors: &mut Diagnostics) -> (PlacedText, TableSection) {
        let [mut model, settings, columns, sort, show, compute, mut filter, mut fractions] = placed_words([
            ("", slice::from_ref(&self.model), ""),
            ("", &self.settings, " "),
            ("--columns ", &self.columns, ","),
            ("--sort ", &self.sort, ","),
            ("--show ", &self.show, ","),
            ("--compute ", &self.compute, " --compute "),
            ("--filter ", self.filter.as_slice(), ""),
            ("", self.fractions.then(|| "--fractions".to_owned()).as_slice(), ""),
        ]);
        let model = model.remove(0);
        let declaration = models::find(&model.text).ok().map(|model| model.declaration());
        let name = PlacedText { text: declaration.map_or("table", |model| model.name).to_owned(), ..model.clone() };
        let compute = Entries(compute.iter().filter_map(|word| errors.keep(computed_column(word))).collect());
        let section = TableSection {
            name: Some(name.clone()),
            grid: Some(Placed::new(grid(&settings, declaration, errors), model.span.clone())),
            columns: filled(columns),
            decimals: self.decimals.map(|decimals| Whole(decimals as u64)),
            percent: Some(self.percent),
            fractions: fractions.pop().map(|word| Placed::new(true, word.span)),
            compute: Some(Placed::new(compute, model.span.clone())),
            filter: filter.pop(),
            sort: filled(sort),
            limit: self.limit.map(Whole),
            show: filled(show.into_iter().map(TextOr::Text).collect()),
            model: Some(model),
            is_half_read: errors.count() > 0,
            ..TableSection::default()
        };
        (name, section)
    }

    /// The keys of a sound call, as a `[[table]]` has them. `folder` is where its paths start, as seen from the file.
    pub(crate) fn as_toml(&self, model: &Declaration, folder: &Path) -> String {
        let (_, section) = self.section(&mut Diagnostics::default());
        let names = |names: &[String]| (!names.is_empty()).then(|| names.to_vec().into());
        let keys = [
            ("columns", names(&self.columns)),
            ("filter", self.filter.clone().map(toml::Value::from)),
            ("sort", names(&self.sort)),
            ("limit", self.limit.map(|limit| toml_value(&limit.to_string()))),
            ("show", names(&self.show)),
            ("decimals", self.decimals.map(|decimals| (decimals as i64).into())),
            ("percent", self.percent.then(|| true.into())),
            ("fractions", self.fractions.then(|| true.into())),
        ];
        let mut text: String = keys.into_iter().filter_map(|(key, own)| Some(format!("{key} = {}\n", own?))).collect();

        text += "\n# Every combination is computed. Give one value, a list such as [1, 2], or { from = 1, to = 8 }.\n";
        text += "[table.grid]\n";
        for (name, given) in section.grid.iter().flat_map(|grid| &grid.value.0) {
            let name = spelling::plain_name(&name.text);
            let value =
                |typed: &str| match model.parameters.iter().any(|own| own.name == name && names_a_file(own, typed)) {
                    true => folder.join(typed).to_string_lossy().into_owned().into(),
                    false => toml_value(typed),
                };
            text += &format!("{name} = {}\n", given_as_toml(&given.value, &value));
        }
        let computed = section.compute.iter().flat_map(|compute| &compute.value.0);
        let computed: toml::Table = computed.map(|(name, own)| (name.text.clone(), own.text.trim().into())).collect();
        if !computed.is_empty() {
            text += &format!("\n# New columns, each from a formula.\n[table.compute]\n{computed}");
        }
        text
    }
}

fn filled<T>(items: Vec<T>) -> Option<Filled<T>> {
    (!items.is_empty()).then_some(Filled(items))
}

fn names_a_file(parameter: &Parameter, typed: &str) -> bool {
    parameter.domain.file_reader().is_some() && matches!(parameter.read(typed, Origin::Typed), Ok(Value::Text(_)))
}

fn given_as_toml(given: &Given, value: &dyn Fn(&str) -> toml::Value) -> toml::Value {
    match given {
        Given::One(typed) => value(&typed.text),
        Given::Range(range) => {
            let keys = [("from", &range.from), ("to", &range.to)]
                .into_iter()
                .chain(range.step.iter().map(|own| ("step", own)));
            toml::Value::Table(keys.map(|(key, typed)| (key.to_owned(), value(&typed.text))).collect())
        }
        Given::List(items) if items.len() == 1 => given_as_toml(&items[0].value, value),
        Given::List(items) => toml::Value::Array(items.iter().map(|item| given_as_toml(&item.value, value)).collect()),
    }
}

/// A number or a flag goes without quotes, if TOML then writes it as it was typed.
pub(crate) fn toml_value(text: &str) -> toml::Value {
    let is_plain = |own: &toml::Value| (own.is_bool() || own.is_integer() || own.is_float()) && own.to_string() == text;
    text.parse().ok().filter(is_plain).unwrap_or_else(|| text.into())
}

/// Joins groups of words into the command line that messages show, and gives each word with its place there. A group
/// is a flag, its words, and what stands between them.
fn placed_words<const N: usize>(groups: [(&str, &[String], &str); N]) -> [Vec<PlacedText>; N] {
    let mut line = String::new();
    let places = groups.map(|(flag, words, between)| {
        let first = format!("{}{flag}", if line.is_empty() { "" } else { " " });
        let place = |(index, word): (usize, &String)| {
            line.extend([if index == 0 { &first } else { between }, word]);
            line.len() - word.len()..line.len()
        };
        words.iter().enumerate().map(place).collect::<Vec<_>>()
    });
    let line = PlacedText { span: Source::new("command line", &line, 1).span(0..line.len()), text: line };
    places.map(|places| places.into_iter().map(|bytes| part(&line, bytes)).collect())
}

fn part(word: &PlacedText, bytes: Range<usize>) -> PlacedText {
    PlacedText { text: word.text[bytes.clone()].to_owned(), span: word.span.part(bytes) }
}

/// Where a divider stands outside all brackets, as the comma of `max(d6,d10)` does not.
fn dividers(text: &str, divider: &str) -> impl Iterator<Item = usize> {
    let mut depth = 0;
    text.char_indices().filter_map(move |(at, c)| {
        depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
        (depth <= 0 && text[at..].starts_with(divider)).then_some(at)
    })
}

fn split_once(word: &PlacedText, divider: &str) -> Option<(PlacedText, PlacedText)> {
    let at = dividers(&word.text, divider).next()?;
    Some((part(word, 0..at), part(word, at + divider.len()..word.text.len())))
}

fn refusal(word: &PlacedText, cause: &str, fix: &str) -> Diagnostic {
    Fault::new(format!("{} {cause}", quoted(&word.text)), fix).at(&word.span)
}

/// Reads `NAME=FORMULA`.
fn computed_column(word: &PlacedText) -> Result<(PlacedText, PlacedText), Diagnostic> {
    // In `p>=0.5` the sign belongs to a formula that has no name.
    let parts = split_once(word, "=").filter(|(name, _)| !name.text.ends_with(['<', '>', '!']));
    let (name, formula) = parts.ok_or_else(|| refusal(word, "is not NAME=FORMULA", "write, say, \"bob=1 - alice\""))?;
    Ok((PlacedText { text: name.text.trim().to_owned(), ..name }, formula))
}

/// Reads each `NAME=VALUES`. A game's `rules` have commas of their own, so that name is repeated for several games.
fn grid(words: &[PlacedText], model: Option<&Declaration>, errors: &mut Diagnostics) -> Settings {
    let (mut grid, is_rules) = (Vec::new(), |name: &PlacedText| spelling::plain_name(&name.text) == "rules");
    for word in words {
        let Some((name, all)) = split_once(word, "=") else {
            errors.push(refusal(word, "is not NAME=VALUES", &setting_meant(&word.text, model)));
            continue;
        };
        let values = match is_rules(&name) {
            true => vec![Placed::new(Given::One(all.clone()), all.span.clone())],
            false => errors.keep(values(word, &name, &all)).unwrap_or_default(),
        };
        match grid.iter_mut().find(|(earlier, _)| is_rules(earlier) && is_rules(&name)) {
            Some((_, Placed { value: Given::List(games), .. })) => games.extend(values),
            _ if values.is_empty() => {}
            _ => grid.push((name, Placed::new(Given::List(values), all.span))),
        }
    }
    Entries(grid)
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

fn values(word: &PlacedText, name: &PlacedText, all: &PlacedText) -> Result<Vec<Placed<Given>>, Diagnostic> {
    let (ends, mut start) = (dividers(&all.text, ",").chain([all.text.len()]), 0);
    let values: Vec<PlacedText> = ends.map(|end| part(all, std::mem::replace(&mut start, end + 1)..end)).collect();

    // One flat bet among ramps is there to be compared with them.
    let name = spelling::plain_name(&name.text);
    let singles = values.iter().filter(|value| !value.text.trim().contains(' ')).count();
    if values.len() > 1 && ((name == "weights" && singles > 0) || (name == "bets" && singles == values.len())) {
        let fix = format!("put spaces between {name}, in quotes: {name}=\"1 2 4\"");
        return Err(refusal(word, &format!("has commas between single {name}"), &fix));
    }
    if values[1..].iter().any(|value| matches!(value.text.as_bytes(), [b'0', b'0'..=b'9', ..])) {
        return Err(refusal(
            word,
            "could be a list or one number",
            "a comma separates values here: write 1000 or 0.05",
        ));
    }
    Ok(values.iter().map(|value| Placed::new(value_or_range(value), value.span.clone())).collect())
}

fn value_or_range(word: &PlacedText) -> Given {
    // A path may hold two dots too.
    let range = split_once(word, "..").filter(|(_, rest)| !rest.text.starts_with(['/', '\\']));
    let Some((from, rest)) = range else { return Given::One(word.clone()) };
    let (to, step) = split_once(&rest, ":").map_or((rest, None), |(to, step)| (to, Some(step)));
    Given::Range(Box::new(RangeSection { from, to, step }))
}
