//! The keys of a scenario file. Each comment is also the key's description in the JSON Schema.

use schemars::JsonSchema;
use serde::Deserialize;

use super::Invalid;
use super::chart::{ChartSection, ExpectSection};
use crate::error::{Diagnostic, Diagnostics, Fault, Span};
use crate::input::toml::{Entries, Filled, Placed, PlacedText, TextOr, Whole, described_as, empty_list, schema_of};
use crate::value::spelling::{plain_name, trimmed};
use crate::value::style::{NumberFormat, NumberStyle};

pub(super) const DEFAULT_SEED: u64 = 1;

pub(crate) type Decimals = Whole<0, { NumberStyle::MOST_DECIMALS as u64 }>;
type SeedNumber = Whole<0, { u64::MAX }>;

/// Boxed, since a section is large and a file may have very many.
pub(super) type PlacedTable = Placed<Box<TableSection>>;

/// About as many whole tables as a file has room for. Far more empty ones fit, and would fill the memory.
const MOST_TABLES: u32 = 40_000;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct FileSection {
    /// The report's title.
    pub(super) title: Option<String>,
    /// What the report is about, in Markdown.
    pub(super) description: Option<String>,
    /// The heading under which the front page lists the report.
    pub(super) section: Option<String>,
    /// The language tag of the pages, such as de or pt-BR. Default en.
    pub(super) language: Option<PlacedText>,
    /// The path of a font file, for the characters in charts that the built-in font lacks.
    pub(super) font: Option<PlacedText>,
    /// Adds this file, comments and all, to the report as scenario.toml.
    pub(super) publish_scenario: Option<bool>,
    /// The most rows of a table that gets a sheet in the workbook. Default 100,000.
    pub(super) sheet_rows: Option<Whole<0, 1_048_575>>,
    /// The locale of every table's CSV.
    pub(super) csv: Option<Placed<CsvSection>>,
    /// More formats for every table, such as markdown.
    pub(super) formats: Option<Vec<PlacedText>>,
    /// The report's tables.
    #[schemars(length(max = MOST_TABLES))]
    pub(super) table: Filled<PlacedTable>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct TableSection {
    /// The table is written as NAME.csv.
    pub(super) name: Option<PlacedText>,
    /// The game, and what to work out.
    pub(super) model: Option<PlacedText>,
    /// In place of a model: an earlier table of this file, whose rows this one starts from.
    pub(super) from: Option<PlacedText>,
    /// The table's title.
    pub(super) title: Option<String>,
    /// What the table is about, in Markdown.
    pub(super) description: Option<String>,

    /// Each parameter's values. The table has every combination.
    pub(super) grid: Option<Placed<Settings>>,
    /// Listed points, or the path of a sheet of them.
    pub(super) cases: Option<Placed<TextOr<Filled<Placed<Settings>>>>>,
    /// Columns of cases that pass through as text.
    pub(super) labels: Option<Placed<Vec<PlacedText>>>,
    /// Columns of cases that pass through as numbers.
    pub(super) numbers: Option<Placed<Vec<PlacedText>>>,
    /// A cases file's own headers, and the names that they stand for.
    pub(super) rename: Option<Placed<Entries<PlacedText>>>,
    /// The sheet of a workbook that holds the cases.
    pub(super) sheet: Option<PlacedText>,
    /// The encoding of a cases file, such as windows-1251.
    pub(super) encoding: Option<PlacedText>,
    /// What an empty cell under a parameter means: its default, the cell above, or that the rule is not offered.
    pub(super) empty: Option<Placed<crate::input::codes::Empty>>,
    /// Columns of cases that are not wanted.
    pub(super) ignore: Option<Placed<Vec<PlacedText>>>,
    /// Whether to use or to skip the hidden rows of a workbook of cases.
    pub(super) hidden: Option<Placed<crate::input::cases::Hidden>>,
    /// Every shoe with so many cards out, or a sample of them.
    pub(super) shoes: Option<Placed<ShoesSection>>,
    /// Adds each result's change from the row with these values.
    pub(super) baseline: Option<Placed<Settings>>,
    /// What to do with an invalid point. Default error.
    pub(super) invalid: Option<Placed<Invalid>>,
    /// Also plays the game, and checks that play and theory agree.
    pub(super) simulate: Option<Placed<SimulateSection>>,

    /// New columns, each from a formula. A later one may use an earlier one.
    pub(super) compute: Option<Placed<Entries<PlacedText>>>,
    /// A formula. The rows where it is true are kept.
    pub(super) filter: Option<PlacedText>,
    /// Sums up the rows, in all or in groups.
    pub(super) summary: Option<Placed<SummarySection>>,
    /// The columns to sort by. A - before a name reverses it.
    pub(super) sort: Option<Filled<PlacedText>>,
    /// Keeps the first so many rows.
    pub(super) limit: Option<Whole<0, { u64::MAX }>>,

    /// The results to write, in order. Default all but those on request.
    pub(super) columns: Option<Filled<PlacedText>>,
    /// The columns to write, in order, each with a heading and a format if need be.
    pub(super) show: Option<Filled<TextOr<ShowSection>>>,
    /// Decimals in results. Default 12 significant digits.
    pub(super) decimals: Option<Decimals>,
    /// Writes chances, gains and edges as percentages.
    pub(super) percent: Option<bool>,
    /// Writes results and numeric parameters as exact fractions.
    pub(super) fractions: Option<Placed<bool>>,
    /// Writes one column wide.
    pub(super) pivot: Option<Placed<PivotSection>>,
    /// Readers get one table for each value of these columns.
    pub(super) split_by: Option<Filled<PlacedText>>,
    /// With false, the table writes nothing, and only serves other tables and its expectations.
    pub(super) publish: Option<bool>,
    /// More formats for this table, such as markdown.
    pub(super) formats: Option<Vec<PlacedText>>,
    /// The locale of this table's CSV.
    pub(super) csv: Option<Placed<CsvSection>>,
    /// The table's charts.
    #[serde(default)]
    pub(super) chart: Vec<Placed<ChartSection>>,
    /// Figures that must hold for the report to be published.
    #[serde(default)]
    pub(super) expect: Vec<Placed<ExpectSection>>,

    /// A faulty part was left out. What seems missing may not be, and the table must never reach a model.
    #[serde(skip)]
    pub(super) is_half_read: bool,
}

impl TableSection {
    pub(super) fn has_key(name: &str) -> bool {
        schema_of::<Self>()["properties"].get(name).is_some()
    }

    pub(super) fn cases_file(&self) -> Option<&PlacedText> {
        if let TextOr::Text(path) = value_of(&self.cases)? { Some(path) } else { None }
    }

    /// The names of its labels, and then of its numbers.
    pub(super) fn own_columns(&self) -> impl Iterator<Item = &PlacedText> {
        listed(&self.labels).iter().chain(listed(&self.numbers))
    }

    /// The keys that it has of those that say what to compute, and where each stands.
    pub(super) fn keys_of_points(&self) -> impl Iterator<Item = (&'static str, &Span)> {
        macro_rules! places {
            ($($key:ident),+) => { [$((stringify!($key), self.$key.as_ref().map(|own| &own.span))),+] };
        }
        let of_cases = places!(cases, labels, numbers, rename, sheet, encoding, empty, ignore, hidden);
        let keys = places!(model, grid, shoes, baseline, invalid, simulate).into_iter().chain(of_cases);
        keys.filter_map(|(key, span)| Some((key, span?)))
    }
}

pub(super) fn value_of<T>(key: &Option<Placed<T>>) -> Option<&T> {
    key.as_ref().map(|placed| &placed.value)
}

pub(super) fn listed<T>(key: &Option<Placed<Vec<T>>>) -> &[T] {
    value_of(key).map_or(&[], Vec::as_slice)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct SummarySection {
    /// There is one row for each value of these columns. Default one row in all.
    #[serde(default)]
    pub(super) by: Vec<PlacedText>,
    /// Each new column, and its formula over aggregates such as mean(x).
    pub(super) values: Option<Entries<PlacedText>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ShoesSection {
    /// How many cards are out.
    pub(super) removed: Whole<0, 52_000>,
    /// Deals this many shoes at random instead of listing all.
    pub(super) sample: Option<Whole<1, { u64::MAX }>>,
    /// Picks the random numbers. Default 1.
    pub(super) seed: Option<Placed<SeedNumber>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct SimulateSection {
    /// The plays behind each row.
    pub(super) trials: Whole<2, { 1 << 53 }>,
    /// Picks the random numbers. Default 1.
    pub(super) seed: Option<SeedNumber>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ShowSection {
    /// The column to write.
    pub(super) column: PlacedText,
    /// Its header in every file.
    pub(super) heading: Option<PlacedText>,
    /// How its numbers are written, whatever the table says.
    pub(super) format: Option<Placed<NumberFormat>>,
    /// Its decimals.
    pub(super) decimals: Option<Placed<Decimals>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct PivotSection {
    /// The columns whose values become the headers.
    pub(super) across: Filled<PlacedText>,
    /// The column in the cells.
    pub(super) value: PlacedText,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct CsvSection {
    /// Default a comma, or a semicolon beside decimal commas.
    pub(super) separator: Option<Separator>,
    /// The decimal mark. Default a point.
    pub(super) decimal: Option<DecimalMark>,
    /// Starts the file with a byte-order mark, which tells Excel that it is UTF-8.
    pub(super) bom: Option<bool>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[repr(u8)]
pub(crate) enum Separator {
    #[serde(rename = ",")]
    Comma = b',',
    #[serde(rename = ";")]
    Semicolon = b';',
    #[serde(rename = "\t")]
    Tab = b'\t',
    #[serde(rename = "|")]
    Bar = b'|',
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[repr(u8)]
pub(crate) enum DecimalMark {
    #[serde(rename = ".")]
    Point = b'.',
    #[serde(rename = ",")]
    Comma = b',',
}

/// What a scenario gives for a parameter.
#[derive(Deserialize)]
pub(crate) enum Given {
    #[serde(rename = "string")]
    One(PlacedText),
    #[serde(rename = "table")]
    Range(Box<RangeSection>),
    #[serde(rename = "array")]
    List(Vec<Placed<Given>>),
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct RangeSection {
    /// The first value.
    pub(super) from: PlacedText,
    /// The last value, which the steps must reach.
    pub(super) to: PlacedText,
    /// Default 1.
    pub(super) step: Option<PlacedText>,
}

// With no `type`, the schema takes a value or a list too, and holds only a table to the keys of a range.
described_as!([] Given, |generator| {
    let mut range = generator.subschema_for::<RangeSection>();
    range.remove("type");
    range
});

impl Placed<Given> {
    /// One value of the parameter `name`. For weights and a ramp of bets, that may be a list of single numbers.
    pub(super) fn one_value(&self, name: &str) -> Result<PlacedText, Diagnostic> {
        let single_number = |item: &Self| match &item.value {
            Given::One(PlacedText { text, .. }) if !trimmed(text).contains([' ', ';']) => {
                (text.matches(',').count() < 2).then(|| text.clone())
            }
            _ => None,
        };
        let text = match &self.value {
            Given::One(typed) => Some(typed.text.clone()),
            Given::List(items) if matches!(&*plain_name(name), "weights" | "bets") => {
                items.iter().map(single_number).collect::<Option<Vec<_>>>().map(|numbers| numbers.join(" "))
            }
            _ => None,
        };
        let refusal = || Fault::new("expected one value, but found several", "write one value here").at(&self.span);
        text.map(|text| PlacedText { text, span: self.span.clone() }).ok_or_else(refusal)
    }

    /// The values and ranges of the parameter `name`.
    pub(super) fn items(&self, name: &str) -> Result<&[Self], Diagnostic> {
        match &self.value {
            Given::List(items) if items.is_empty() => Err(empty_list().at(&self.span)),
            Given::List(items) if self.one_value(name).is_err() => Ok(items),
            _ => Ok(std::slice::from_ref(self)),
        }
    }
}

/// A table from names to what is given for each.
pub(crate) type Settings = Entries<Placed<Given>>;

impl Settings {
    /// Each name with its one value.
    pub(super) fn pairs(&self, errors: &mut Diagnostics) -> Vec<(PlacedText, PlacedText)> {
        self.0.iter().filter_map(|(name, own)| Some((name.clone(), errors.keep(own.one_value(&name.text))?))).collect()
    }
}
