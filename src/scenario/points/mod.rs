//! Reads the keys that say which points a table computes.
//!
//! They become a [`Draft`], which `assemble` checks against its model and turns into a `Computation`: an axis for the
//! cases, one for the shoes, and one for each parameter of the grid.

pub(crate) mod assemble;
pub(crate) mod axis;
pub(crate) mod computation;
pub(crate) mod expander;
pub(crate) mod grid;

use super::given::Settings;
use super::sections::{ShoesSection, TableSection};
use crate::error::{Diagnostics, Fault, Span};
use crate::input::cases::{CaseKeys, TypedCases};
use crate::input::toml::{Filled, Placed, PlacedText, TextOr};
use crate::models::Model;

const DEFAULT_SEED: u64 = 1;

/// The keys of this kind that a table has, and where each stands.
pub(crate) fn keys_given(section: &TableSection) -> impl Iterator<Item = (&'static str, &Span)> {
    fn span<T>(key: &Option<Placed<T>>) -> Option<&Span> {
        key.as_ref().map(|placed| &placed.span)
    }
    let keys = [
        ("model", section.model.as_ref().map(|model| &model.span)),
        ("grid", span(&section.grid)),
        ("cases", span(&section.cases)),
        ("labels", span(&section.labels)),
        ("numbers", span(&section.numbers)),
        ("rename", span(&section.rename)),
        ("sheet", section.sheet.as_ref().map(|sheet| &sheet.span)),
        ("encoding", section.encoding.as_ref().map(|encoding| &encoding.span)),
        ("empty", span(&section.empty)),
        ("ignore", span(&section.ignore)),
        ("hidden", span(&section.hidden)),
        ("shoes", span(&section.shoes)),
        ("baseline", span(&section.baseline)),
        ("invalid", span(&section.invalid)),
        ("simulate", span(&section.simulate)),
    ];
    keys.into_iter().filter_map(|(key, span)| Some((key, span?)))
}

pub(crate) fn draft(
    name: &PlacedText,
    section: &TableSection,
    model: &'static dyn Model,
    errors: &mut Diagnostics,
) -> Draft {
    let names = |key: &Option<Placed<Vec<PlacedText>>>| key.as_ref().map_or(Vec::new(), |names| names.value.clone());
    let grid = section.grid.iter().flat_map(|grid| &grid.value.0);
    let draft = Draft {
        grid: grid.map(|(name, given)| GridEntry { items: given.items(name, errors), name: name.clone() }).collect(),
        cases: section.cases.as_ref().map(|cases| (cases_draft(cases, errors), cases.span.clone())),
        case_keys: CaseKeys {
            labels: names(&section.labels),
            numbers: names(&section.numbers),
            ignore: names(&section.ignore),
            rename: section.rename.as_ref().map_or(Vec::new(), |rename| rename.value.0.clone()),
            sheet: section.sheet.clone(),
            encoding: section.encoding.clone(),
            empty: section.empty.as_ref().map(|empty| empty.value),
            hidden: section.hidden.as_ref().map(|hidden| hidden.value),
        },
        shoes: section.shoes.as_ref().map(|shoes| shoes_draft(shoes, errors)),
        baseline: section.baseline.as_ref().map(|baseline| baseline_pairs(baseline, errors)),
        invalid: section.invalid.as_ref().map_or(Invalid::Error, |invalid| invalid.value),
        simulation: section.simulate.as_ref().map(|simulate| Simulation {
            trials: simulate.value.trials.0,
            seed: simulate.value.seed.map_or(DEFAULT_SEED, |seed| seed.0),
        }),
        name: name.text.clone(),
        span: name.span.clone(),
        model,
        incomplete: false,
    };
    if !matches!(draft.cases, Some((TypedCases::File(_), _))) {
        for (key, span) in keys_given(section).filter(|(key, _)| matches!(*key, "sheet" | "encoding" | "hidden")) {
            let cause = format!("`{key}` says how to read a cases file, but this table has none");
            errors.push(Fault::new(cause, "set `cases` to a file's path, or leave this out").at(span));
        }
    }
    draft
}

fn cases_draft(cases: &Placed<TextOr<Filled<Placed<Settings>>>>, errors: &mut Diagnostics) -> TypedCases {
    match &cases.value {
        TextOr::Text(path) => TypedCases::File(PlacedText { text: path.clone(), span: cases.span.clone() }),
        TextOr::Other(Filled(cases)) => {
            TypedCases::Inline(cases.iter().map(|case| (case.span.clone(), case.value.pairs(errors))).collect())
        }
    }
}

fn shoes_draft(shoes: &Placed<ShoesSection>, errors: &mut Diagnostics) -> ShoesDraft {
    let ShoesSection { removed, sample, seed } = &shoes.value;
    if let Some(seed) = seed.as_ref().filter(|_| sample.is_none()) {
        let fix = "add sample = N, or leave out the seed to list every shoe";
        errors.push(Fault::new("`seed` does nothing without `sample`", fix).at(&seed.span));
    }
    let seed = seed.as_ref().map_or(DEFAULT_SEED, |seed| seed.value.0);
    ShoesDraft { removed: removed.0, sample: sample.map(|count| (count.0, seed)), span: shoes.span.clone() }
}

fn baseline_pairs(baseline: &Placed<Settings>, errors: &mut Diagnostics) -> Vec<(PlacedText, PlacedText)> {
    if baseline.value.0.is_empty() {
        errors
            .push(Fault::new("`baseline` names no column", "write, say, baseline = { decks = 1 }").at(&baseline.span));
    }
    baseline.value.pairs(errors)
}

/// What to do with an invalid point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Invalid {
    Error,
    Skip,
    Blank,
}

#[derive(Clone, Copy)]
pub(crate) struct Simulation {
    pub(crate) trials: u64,
    pub(crate) seed: u64,
}

pub(crate) enum GridItem {
    One(PlacedText),
    Range { from: PlacedText, to: PlacedText, step: Option<PlacedText>, span: Span },
}

/// A name, and the values given for it.
pub(crate) struct GridEntry {
    pub(crate) name: PlacedText,
    pub(crate) items: Vec<GridItem>,
}

pub(crate) struct ShoesDraft {
    pub(crate) removed: u64,
    /// How many, and the seed.
    pub(crate) sample: Option<(u64, u64)>,
    pub(crate) span: Span,
}

pub(crate) struct Draft {
    pub(crate) name: String,
    pub(crate) span: Span,
    pub(crate) model: &'static dyn Model,
    pub(crate) grid: Vec<GridEntry>,
    pub(crate) cases: Option<(TypedCases, Span)>,
    pub(crate) case_keys: CaseKeys,
    pub(crate) shoes: Option<ShoesDraft>,
    pub(crate) baseline: Option<Vec<(PlacedText, PlacedText)>>,
    pub(crate) invalid: Invalid,
    pub(crate) simulation: Option<Simulation>,
    /// Part of it could not be read, so what seems missing may not be.
    pub(crate) incomplete: bool,
}

impl Draft {
    /// The field of a point in which a case holds its value of a row key.
    fn field_of_pick(&self, key: usize) -> usize {
        self.model.declaration().parameters.len() + self.case_keys.labels.len() + self.case_keys.numbers.len() + key
    }
}
