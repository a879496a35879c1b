//! A chart's words: its titles, the rules behind its figures, and the key to its colours.

use rustc_hash::FxHashSet;

use super::diagram::{Colour, Key, KeyEntry, NumberForm};
use crate::batch::{Datum, Row};
use crate::declare::{Kind, Parameter, Word};
use crate::report::view::{Chart, ChartKind, View};
use crate::report::words::{self, Rules, capitalised};
use crate::schema::{Field, Figure, Role};
use crate::value::Value;
use crate::value::style::{NumberFormat, NumberStyle};

/// A word of up to so many characters is its own code.
const LONGEST_CODE: usize = 2;

/// A note names no more rules that vary than this.
const MOST_NAMED: usize = 10;

/// A base game is sought among no more cases than this.
const MOST_CASES: usize = 100;

/// Words one chart. It watches the rows for the rules behind them, so that the picture can be passed on alone.
pub(super) struct Wording<'a> {
    pub(super) view: &'a View,
    pub(super) chart: &'a Chart,
    /// What has had one value in every row so far.
    everywhere: Rules,
    /// A drawn label, which hides the rules of the cases that it names, and those rules.
    label: Option<usize>,
    cases: Vec<(Value, Rules)>,
}

impl<'a> Wording<'a> {
    pub(super) fn new(view: &'a View, chart: &'a Chart) -> Self {
        let label = chart.drawn_fields().find(|&field| matches!(view.schema[field].role, Role::Label));
        let watched: Vec<usize> = view.schema.identifying().chain(chart.placing_fields()).collect();
        Self { view, chart, everywhere: Rules::new(&view.schema, &watched), label, cases: Vec::new() }
    }

    pub(super) fn add(&mut self, row: Row) {
        self.everywhere.add(row);
        if let Some(name) = self.label.filter(|_| self.cases.len() <= MOST_CASES).map(|field| row.get(field)) {
            let case = self.cases.iter().position(|(own, _)| name.is(own)).unwrap_or_else(|| {
                self.cases.push((name.to_value(), Rules::new(&self.view.schema, &[])));
                self.cases.len() - 1
            });
            self.cases[case].1.add(row);
        }
    }

    /// How the numbers of some fields are written on one scale.
    pub(super) fn number_form(&self, fields: &[usize]) -> NumberForm {
        let is_percent = |field: &Field| field.kind.is_share() || field.style.format == NumberFormat::Percent;
        let are_percent = fields.iter().all(|&field| is_percent(&self.view.schema[field]));
        let format = if are_percent { NumberFormat::Percent } else { NumberFormat::Number };
        NumberForm { style: NumberStyle { format, decimals: None }, mark: self.view.csv.decimal }
    }

    /// A value as it reads under its field's title: "3:2".
    pub(super) fn label(&self, field: usize, value: &Value) -> String {
        let text = words::label(&self.view.schema[field], value, self.view.csv.decimal);
        if Datum::of(value).to_f64().is_some() { text.replace('-', "−") } else { text }
    }

    fn phrase(&self, field: usize, value: &Value) -> String {
        words::phrase(&self.view.schema[field], value, self.view.csv.decimal)
    }

    fn values(&self) -> impl Iterator<Item = &Field> {
        self.chart.values.iter().map(|&field| &self.view.schema[field])
    }

    /// The chart's own title, and those of its x and y axes.
    pub(super) fn titles(&self) -> [String; 3] {
        let Self { view: View { schema, name, title, .. }, chart, .. } = self;
        let all_are = |kind: Kind| chart.values.len() > 1 && self.values().all(|field| field.kind == kind);
        let measure = [(Kind::Chance, "chance"), (Kind::Gain, "gain per bet")].into_iter().find(|own| all_are(own.0));
        let are_changes = self.values().all(|field| matches!(field.role, Role::Result(_, Figure::Change)));
        let values = match measure {
            Some((_, measure)) if are_changes => format!("Change in {measure}"),
            Some((_, measure)) => capitalised(measure),
            None => self.values().map(words::title).collect::<Vec<_>>().join(", "),
        };
        let across = schema[chart.x].heading.clone().unwrap_or_else(|| schema[chart.x].name.replace('_', " "));
        let title = if title == name { format!("{}, by {across}", capitalised(&values)) } else { title.clone() };
        let y_title = if chart.kind == ChartKind::Heatmap { words::title(&schema[chart.series[0]]) } else { values };
        [(&chart.title, title), (&chart.x_title, words::title(&schema[chart.x])), (&chart.y_title, y_title)]
            .map(|(given, default)| given.clone().unwrap_or(default))
    }

    pub(super) fn panel_title(&self, value: &Value) -> String {
        // A user's own names need no introduction, but a bare number does.
        let is_name = matches!(value, Value::Text(text) if text.chars().any(char::is_alphabetic));
        match self.chart.facet {
            Some(field) if is_name && self.view.schema[field].parameter().is_none() => self.label(field, value),
            Some(field) => capitalised(&self.phrase(field, value)),
            None => String::new(),
        }
    }

    /// The rules that hold at every point, and then the rest of a base game's.
    pub(super) fn rules(&self) -> Vec<String> {
        let common = self.phrases(&self.everywhere);
        let base = self.base_game(&common);
        [capitalised(&joined(common))].into_iter().chain(base).filter(|note| !note.is_empty()).collect()
    }

    fn phrases(&self, rules: &Rules) -> Vec<String> {
        let is_tested = |field: usize| self.chart.conditions.iter().any(|condition| condition.field == field);
        let is_rule = |field: usize| self.view.schema[field].parameter().is_some() || is_tested(field);
        let stated = rules.stated(&self.view.schema, self.view.csv.decimal).into_iter();
        stated.filter(|&(field, _)| is_rule(field) && !self.is_drawn(field)).map(|(_, phrase)| phrase).collect()
    }

    /// The case that has just the rules that most cases have, as when each of the others changes one of them.
    fn base_game(&self, common: &[String]) -> Option<String> {
        let own = |case: &(_, Rules)| self.phrases(&case.1).into_iter().filter(|own| !common.contains(own)).collect();
        let cases: Vec<Vec<String>> = self.cases.iter().filter(|_| self.cases.len() <= MOST_CASES).map(own).collect();
        let is_usual = |phrase: &&String| 2 * cases.iter().filter(|case| case.contains(phrase)).count() > cases.len();
        let usual: FxHashSet<&String> = cases.iter().flatten().filter(is_usual).collect();
        let base = cases.iter().position(|case| !usual.is_empty() && usual == case.iter().collect())?;
        Some(format!("{}: {}", self.label(self.label?, &self.cases[base].0), joined(cases[base].clone())))
    }

    fn is_drawn(&self, field: usize) -> bool {
        self.chart.drawn_fields().any(|drawn| drawn == field)
    }

    /// Whether a parameter, a row key or a label differs between points though nothing drawn shows it.
    pub(super) fn varies_unseen(&self, field: usize) -> bool {
        !self.is_drawn(field) && self.everywhere.held().iter().all(|(held, _)| *held != field)
    }

    /// A note that names such rules.
    pub(super) fn also_varying(&self) -> Option<String> {
        let schema = &self.view.schema;
        let value_of = |name: &str| self.everywhere.value_of(schema, name);
        let bears = |parameter: &Parameter| parameter.sets_others.is_none() && parameter.has_bearing(&value_of);
        let rules = schema.those(|field| field.copy_of.is_none() && field.parameter().is_some_and(bears));
        let unseen = rules.filter(|&field| self.varies_unseen(field));
        let mut names: Vec<String> = unseen.map(|field| words::title_in_sentence(&schema[field])).collect();
        if names.len() > MOST_NAMED {
            let more = names.drain(MOST_NAMED - 1..).count();
            names.push(format!("{more} more rules"));
        }
        (!names.is_empty()).then(|| format!("Also varying: {}", joined(names)))
    }

    /// What a heatmap's reference lines mark.
    pub(super) fn line_notes(&self) -> impl Iterator<Item = String> {
        self.chart.lines.iter().filter(|line| !line.label.is_empty()).map(|line| {
            let at = self.phrase(if line.is_on_x { self.chart.x } else { self.chart.series[0] }, &line.at);
            format!("Dashed line ({at}): {}.", line.label.trim_end_matches('.'))
        })
    }

    /// A warning, if the fields on the y axis are known to measure different things. A formula may measure anything.
    pub(super) fn mixed_units(&self) -> Option<String> {
        let mut known = self.values().filter_map(|field| match field.kind {
            Kind::Chance => Some((&field.name, "a chance")),
            Kind::Gain => Some((&field.name, "a share of the bet")),
            Kind::Mean | Kind::Whole => Some((&field.name, "a plain number")),
            _ => None,
        });
        let (first, first_unit) = known.next()?;
        let (other, other_unit) = known.find(|(_, unit)| *unit != first_unit)?;
        let units = format!("`{first}` is {first_unit}, and `{other}` is {other_unit}");
        Some(format!("the y axis mixes units: {units}; draw them in separate charts"))
    }

    /// The legend of a line, scatter or bar chart: for each set of values of `series`, an entry for each drawn field.
    pub(super) fn series_key(&self, groups: &[&[Value]]) -> Key {
        let Self { view, chart, .. } = self;
        // The values of a lone field stand under its title. Those of several must each say what they are.
        let lone = if let [only] = chart.series[..] { Some(&view.schema[only]) } else { None };
        let in_words = if lone.is_some() { Self::label } else { Self::phrase };
        let explain = lone.and_then(|field| field.parameter()?.explain).filter(|_| chart.values.len() == 1);
        let (mut names, mut colours) = (Vec::new(), Vec::new());
        for (values, drawn) in groups.iter().flat_map(|values| self.values().map(move |drawn| (values, drawn))) {
            let mut pairs = chart.series.iter().zip(*values);
            let parts = pairs.clone().map(|(&field, value)| in_words(self, field, value));
            let name = joined(parts.chain((chart.values.len() > 1).then(|| words::title(drawn))).collect());
            names.push(if lone.is_some() { name } else { capitalised(&name) });
            let gained_by = drawn.name.strip_prefix("gain_").and_then(|name| self.coloured_by_name(name));
            let word = pairs.find_map(|(&field, value)| self.coloured(field, value)).or(gained_by);
            colours.push(word.and_then(|word| word.colour));
        }
        // Series that are all of one action, such as the gain of hitting for each shoe, need colours of their own.
        let is_by_action = colours.len() == 1 || colours.iter().any(|colour| *colour != colours[0]);
        let entries = names.into_iter().enumerate().map(|(index, name)| {
            let colour = colours[index].filter(|_| is_by_action).map_or(Colour::Nth(index), Colour::Reserved);
            let meaning = explain.and_then(|explain| explain(&name)).unwrap_or_default();
            KeyEntry { name, colour, code: String::new(), meaning }
        });
        Key { title: lone.map(words::title).unwrap_or_default(), entries: entries.collect() }
    }

    /// The key of a heatmap, with the words that it shows if it shows any.
    pub(super) fn heatmap_key(&self, values: &[Value]) -> Key {
        let (field, schema) = (self.chart.values[0], &self.view.schema);
        let entry = |(index, value): (usize, &Value)| {
            // A declared word keeps its colour from chart to chart.
            let index = if let Value::Word(declared, _) = value { usize::from(*declared) } else { index };
            let (name, word) = (self.label(field, value), self.coloured(field, value));
            let code = match word.and_then(Word::letter) {
                _ if name.chars().count() <= LONGEST_CODE => name.clone(),
                Some(letter) => letter.to_owned(),
                None => name.trim().chars().next().unwrap_or('?').to_uppercase().collect(),
            };
            let colour = word.and_then(|word| word.colour).map_or(Colour::Nth(index), Colour::Reserved);
            KeyEntry { name, code, colour, meaning: words::cell(&schema[field], Datum::of(value), b'.').phrase }
        };
        let mut entries: Vec<KeyEntry> = values.iter().enumerate().map(entry).collect();
        if entries.iter().map(|entry| &entry.code).collect::<FxHashSet<_>>().len() < entries.len() {
            entries.iter_mut().zip('a'..).for_each(|(entry, letter)| entry.code = letter.to_string());
        }
        Key { title: words::title(&schema[field]), entries }
    }

    /// The word with a colour of its own, such as a player's action, that a value is or that a user's text spells.
    fn coloured(&self, field: usize, value: &Value) -> Option<&'static Word> {
        let field = &self.view.schema[field];
        match value {
            Value::Word(at, _) => words::declared(field).get(usize::from(*at)).filter(|word| word.colour.is_some()),
            // A single letter from a formula could mean anything.
            Value::Text(text) if field.parameter().is_none() && text.len() > LONGEST_CODE => {
                self.coloured_by_name(text)
            }
            _ => None,
        }
    }

    fn coloured_by_name(&self, name: &str) -> Option<&'static Word> {
        let mut words = self.view.model.outputs.iter().flat_map(|output| output.words);
        words.find(|word| word.colour.is_some() && word.name.eq_ignore_ascii_case(name))
    }
}

/// Phrases in a row. One that ends in Hebrew or a later script of Unicode, as all that run from right to left do, is
/// closed with a left-to-right mark. Otherwise it would draw to its own side a number that starts the next.
fn joined(phrases: Vec<String>) -> String {
    let ends_foreign = |phrase: &str| phrase.chars().rfind(|c| c.is_alphabetic()) >= Some('\u{590}');
    let after = |phrase: &str| if ends_foreign(phrase) { "\u{200e} · " } else { " · " };
    phrases.into_iter().reduce(|row, phrase| format!("{row}{}{phrase}", after(&row))).unwrap_or_default()
}
