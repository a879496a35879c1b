//! A chart's words: its titles, the rules behind its figures, and the key to its colours.

use rustc_hash::FxHashSet;

use super::diagram::{Colour, Key, KeyEntry, NumberForm};
use crate::batch::{Datum, Row};
use crate::declare::{Kind, Parameter, Word};
use crate::report::view::{Chart, ChartKind, ReferenceLine, View};
use crate::report::words::{self, Rules, capitalised};
use crate::schema::{Field, Figure, Role, Schema};
use crate::value::Value;
use crate::value::style::NumberFormat;

/// A word of up to so many characters is its own code.
const LONGEST_CODE: usize = 2;

/// A base game is sought among no more cases than this.
const MOST_CASES: usize = 100;

/// How the numbers of some fields are written on one scale.
pub(super) fn number_form(view: &View, fields: &[usize]) -> NumberForm {
    let is_percent = |field: &Field| field.kind.is_share() || field.style.format == NumberFormat::Percent;
    let percent = fields.iter().all(|&field| is_percent(&view.schema[field]));
    NumberForm { decimals: None, percent, mark: view.csv.decimal }
}

/// A value as it reads under its field's title: "3:2".
pub(super) fn label(view: &View, field: usize, value: &Value) -> String {
    let text = words::label(&view.schema[field], value, view.csv.decimal);
    if Datum::of(value).to_f64().is_some() { text.replace('-', "−") } else { text }
}

fn phrase(view: &View, field: usize, value: &Value) -> String {
    words::phrase(&view.schema[field], value, view.csv.decimal)
}

/// Phrases in a row. One that ends in Hebrew or a later script of Unicode, as all that run from right to left do, is
/// closed with a left-to-right mark. Otherwise it would draw to its own side a number that starts the next.
fn joined(phrases: Vec<String>) -> String {
    let ends_foreign = |phrase: &str| phrase.chars().rfind(|c| c.is_alphabetic()) >= Some('\u{590}');
    let after = |phrase: &str| if ends_foreign(phrase) { "\u{200e} · " } else { " · " };
    phrases.into_iter().reduce(|row, phrase| format!("{row}{}{phrase}", after(&row))).unwrap_or_default()
}

/// The chart's own title, and those of its x and y axes.
pub(super) fn of_chart(view: &View, chart: &Chart) -> [String; 3] {
    let (schema, values) = (&view.schema, values_title(&view.schema, chart));
    let across = schema[chart.x].heading.clone().unwrap_or_else(|| schema[chart.x].name.replace('_', " "));
    let title =
        if view.title == view.name { format!("{}, by {across}", capitalised(&values)) } else { view.title.clone() };
    let y_title = if chart.kind == ChartKind::Heatmap { words::title(&schema[chart.series[0]]) } else { values };
    [(&chart.title, title), (&chart.x_title, words::title(&schema[chart.x])), (&chart.y_title, y_title)]
        .map(|(given, default)| given.clone().unwrap_or(default))
}

/// One title for all the fields that are drawn.
fn values_title(schema: &Schema, chart: &Chart) -> String {
    let fields = || chart.values.iter().map(|&field| &schema[field]);
    let all_are = |kind: Kind| chart.values.len() > 1 && fields().all(|field| field.kind == kind);
    let measure = match (all_are(Kind::Chance), all_are(Kind::Gain)) {
        (true, _) => "chance",
        (_, true) => "gain per bet",
        _ => return fields().map(words::title).collect::<Vec<_>>().join(", "),
    };
    let are_changes = fields().all(|field| matches!(field.role, Role::Result(_, Figure::Change)));
    if are_changes { format!("Change in {measure}") } else { capitalised(measure) }
}

pub(super) fn of_panel(view: &View, field: usize, value: &Value) -> String {
    // A user's own names need no introduction, but a bare number does.
    let is_name = matches!(value, Value::Text(text) if text.chars().any(char::is_alphabetic));
    let is_own = view.schema[field].parameter().is_none();
    if is_name && is_own { label(view, field, value) } else { capitalised(&phrase(view, field, value)) }
}

/// Finds the rules behind a chart's figures, so that the picture can be passed on alone.
pub(super) struct ChartRules<'a> {
    view: &'a View,
    chart: &'a Chart,
    /// The fields that an axis, the legend or the panels show.
    pub(super) drawn: Vec<usize>,
    /// What has had one value in every row so far.
    pub(super) everywhere: Rules,
    /// A drawn label, which hides the rules of the cases that it names, and those rules.
    label: Option<usize>,
    cases: Vec<(Value, Rules)>,
}

impl<'a> ChartRules<'a> {
    pub(super) fn new(view: &'a View, chart: &'a Chart) -> Self {
        let drawn: Vec<usize> = [chart.x].into_iter().chain(chart.series.iter().copied()).chain(chart.facet).collect();
        let label = drawn.iter().copied().find(|&field| matches!(view.schema[field].role, Role::Label));
        let watched: Vec<usize> = view.schema.identifying().chain(chart.placing_fields()).collect();
        Self { view, chart, drawn, everywhere: Rules::new(&view.schema, &watched), label, cases: Vec::new() }
    }

    pub(super) fn add(&mut self, row: Row) {
        self.everywhere.add(row);
        let Some(name) = self.label.filter(|_| self.cases.len() <= MOST_CASES).map(|field| row.get(field)) else {
            return;
        };
        let case = self.cases.iter().position(|(own, _)| name.is(own)).unwrap_or_else(|| {
            self.cases.push((name.to_value(), Rules::new(&self.view.schema, &[])));
            self.cases.len() - 1
        });
        self.cases[case].1.add(row);
    }

    /// Up to three paragraphs: the rules that hold at every point, the rest of a base game's, and the names of those
    /// that differ between points though nothing drawn shows them.
    pub(super) fn notes(&self, has_rows: bool) -> Vec<String> {
        let common = self.phrases(&self.everywhere);
        let base = self.base_game(&common).map(|(name, phrases)| format!("{name}: {}", joined(phrases)));
        let varying = Some(self.varying()).filter(|names| has_rows && !names.is_empty());
        let varying = varying.map(|names| format!("Also varying: {}", joined(names)));
        [capitalised(&joined(common))].into_iter().chain(base).chain(varying).filter(|note| !note.is_empty()).collect()
    }

    fn phrases(&self, rules: &Rules) -> Vec<String> {
        let is_tested = |field: usize| self.chart.conditions.iter().any(|condition| condition.field == field);
        let is_rule = |field: usize| self.view.schema[field].parameter().is_some() || is_tested(field);
        let stated = rules.stated(&self.view.schema, self.view.csv.decimal).into_iter();
        stated.filter(|&(field, _)| is_rule(field) && !self.drawn.contains(&field)).map(|(_, phrase)| phrase).collect()
    }

    /// The case that has just the rules that most cases have, as when each of the others changes one of them.
    fn base_game(&self, common: &[String]) -> Option<(String, Vec<String>)> {
        let own =
            |(_, rules): &(_, Rules)| self.phrases(rules).into_iter().filter(|own| !common.contains(own)).collect();
        let cases: Vec<Vec<String>> = self.cases.iter().filter(|_| self.cases.len() <= MOST_CASES).map(own).collect();
        let is_usual = |phrase: &&String| 2 * cases.iter().filter(|case| case.contains(phrase)).count() > cases.len();
        let usual: FxHashSet<&String> = cases.iter().flatten().filter(is_usual).collect();
        let base = cases.iter().position(|case| !usual.is_empty() && usual == case.iter().collect())?;
        Some((label(self.view, self.label?, &self.cases[base].0), cases[base].clone()))
    }

    fn varying(&self) -> Vec<String> {
        let (schema, held) = (&self.view.schema, self.everywhere.held());
        let value_of = |name: &str| held.iter().find(|(field, _)| schema[*field].name == name).map(|own| own.1.clone());
        let bears = |parameter: &Parameter| parameter.sets_others.is_none() && parameter.has_bearing(&value_of);
        let is_unseen = |field: &usize| !self.drawn.contains(field) && held.iter().all(|own| own.0 != *field);
        let fields = (0..schema.width_without_copies()).filter(is_unseen).map(|field| &schema[field]);
        let titles = fields.filter(|field| field.parameter().is_some_and(bears)).map(words::title_in_sentence);
        // Neighbours say their last word once: "twos, threes removed".
        let mut names: Vec<String> = Vec::new();
        for title in titles {
            let last_word = title.rfind(' ').map(|at| &title[at..]);
            match names.last_mut().zip(last_word).filter(|(name, word)| name.ends_with(word)) {
                Some((name, word)) => name.replace_range(name.len() - word.len().., &format!(", {title}")),
                None => names.push(title),
            }
        }
        names
    }
}

/// A warning, if the fields on the y axis are known to measure different things. A formula may measure anything.
pub(super) fn mixed_units(schema: &Schema, chart: &Chart) -> Option<String> {
    let with_unit = |&field: &usize| {
        let unit = match schema[field].kind {
            Kind::Chance => "a chance",
            Kind::Gain => "a share of the bet",
            Kind::Mean | Kind::Whole => "a plain number",
            _ => return None,
        };
        Some((&schema[field].name, unit))
    };
    let mut known = chart.values.iter().filter_map(with_unit);
    let (first, first_unit) = known.next()?;
    let (other, other_unit) = known.find(|(_, unit)| *unit != first_unit)?;
    Some(format!(
        "the y axis mixes units: `{first}` is {first_unit}, and `{other}` is {other_unit}; draw them in separate charts"
    ))
}

/// The legend of a line, scatter or bar chart: for each set of values of `series`, an entry for each drawn field.
pub(super) fn series_key(view: &View, chart: &Chart, groups: &[&[Value]]) -> Key {
    // The values of a lone field stand under its title. Those of several must each say what they are.
    let lone = if let [only] = chart.series[..] { Some(&view.schema[only]) } else { None };
    let in_words = if lone.is_some() { label } else { phrase };
    let (mut names, mut colours) = (Vec::new(), Vec::new());
    for values in groups {
        for drawn in chart.values.iter().map(|&field| &view.schema[field]) {
            let mut pairs = chart.series.iter().zip(*values);
            let parts = pairs.clone().map(|(&field, value)| in_words(view, field, value));
            let name = joined(parts.chain((chart.values.len() > 1).then(|| words::title(drawn))).collect());
            names.push(if lone.is_some() { name } else { capitalised(&name) });

            let gained_by = drawn.name.strip_prefix("gain_").and_then(|name| words::coloured(view.model, name));
            let word = pairs.find_map(|(&field, value)| coloured(view, field, value)).or(gained_by);
            colours.push(word.and_then(|word| word.colour));
        }
    }
    // Series that are all of one action, such as the gain of hitting for each shoe, need colours of their own.
    let is_by_action = colours.len() == 1 || colours.iter().any(|colour| *colour != colours[0]);
    let entry = |(index, name): (usize, String)| {
        let colour = colours[index].filter(|_| is_by_action).map_or(Colour::Nth(index), Colour::Reserved);
        KeyEntry { name, colour, code: String::new(), meaning: String::new() }
    };
    Key {
        title: lone.map(words::title).unwrap_or_default(),
        entries: names.into_iter().enumerate().map(entry).collect(),
    }
}

/// The key of a heatmap, with the words that it shows if it shows any.
pub(super) fn heatmap_key(view: &View, field: usize, values: &[Value]) -> Key {
    let entry = |(index, value): (usize, &Value)| {
        // A declared word keeps its colour from chart to chart.
        let index = if let Value::Word(declared, _) = value { usize::from(*declared) } else { index };
        let (name, word) = (label(view, field, value), coloured(view, field, value));
        let code = match word.and_then(Word::letter) {
            _ if name.chars().count() <= LONGEST_CODE => name.clone(),
            Some(letter) => letter.to_owned(),
            None => name.trim().chars().next().unwrap_or('?').to_uppercase().collect(),
        };
        let colour = word.and_then(|word| word.colour).map_or(Colour::Nth(index), Colour::Reserved);
        KeyEntry { name, code, colour, meaning: words::cell(&view.schema[field], Datum::of(value), b'.').phrase }
    };
    let mut entries: Vec<KeyEntry> = values.iter().enumerate().map(entry).collect();
    if entries.iter().map(|entry| &entry.code).collect::<FxHashSet<_>>().len() < entries.len() {
        entries.iter_mut().zip('a'..).for_each(|(entry, letter)| entry.code = letter.to_string());
    }
    Key { title: words::title(&view.schema[field]), entries }
}

/// What a heatmap's bare codes mean, and what its reference lines mark.
pub(super) fn heatmap_notes(view: &View, chart: &Chart, key: &Key) -> Vec<String> {
    let field = &view.schema[chart.values[0]];
    let has_bare_codes = key.entries.iter().any(|entry| entry.meaning.is_empty() && entry.name == entry.code);
    let on_codes = (has_bare_codes && matches!(field.role, Role::Result(..))).then(|| field.about.clone());
    let on_line = |line: &ReferenceLine| {
        let at = phrase(view, if line.is_on_x { chart.x } else { chart.series[0] }, &line.at);
        format!("Dashed line ({at}): {}.", line.label.trim_end_matches('.'))
    };
    on_codes.into_iter().chain(chart.lines.iter().filter(|line| !line.label.is_empty()).map(on_line)).collect()
}

/// The word with a colour of its own, such as a player's action, that a value is or that a user's text spells.
fn coloured(view: &View, field: usize, value: &Value) -> Option<&'static Word> {
    let field = &view.schema[field];
    match value {
        Value::Word(index, _) => words::declared(field).get(usize::from(*index)).filter(|word| word.colour.is_some()),
        // A single letter from a formula could mean anything.
        Value::Text(text) if field.parameter().is_none() && text.len() > LONGEST_CODE => {
            words::coloured(view.model, &text.to_lowercase())
        }
        _ => None,
    }
}
