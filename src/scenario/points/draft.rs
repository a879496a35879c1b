//! A computation as it was typed, in a file or on the command line.

use crate::error::Span;
use crate::models::Model;
use crate::scenario::placed::PlacedText;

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

pub(crate) enum CasesDraft {
    /// Each case's place, and its names and values.
    Inline(Vec<(Span, Vec<(PlacedText, PlacedText)>)>),
    File(PlacedText),
}

pub(crate) struct Draft {
    pub(crate) name: String,
    pub(crate) span: Span,
    pub(crate) model: &'static dyn Model,
    pub(crate) grid: Vec<GridEntry>,
    pub(crate) cases: Option<(CasesDraft, Span)>,
    pub(crate) labels: Vec<PlacedText>,
    pub(crate) numbers: Vec<PlacedText>,
    pub(crate) sheet: Option<PlacedText>,
    pub(crate) encoding: Option<PlacedText>,
    /// Each column and value that a `baseline` or a `where` names.
    pub(crate) named_values: Vec<(String, String)>,
    pub(crate) rename: Vec<(PlacedText, PlacedText)>,
    pub(crate) shoes: Option<ShoesDraft>,
    pub(crate) baseline: Option<Vec<(PlacedText, PlacedText)>>,
    pub(crate) invalid: Invalid,
    pub(crate) simulation: Option<Simulation>,
    /// Part of it could not be read, so what seems missing may not be.
    pub(crate) incomplete: bool,
}

impl Draft {
    pub(crate) fn new(name: String, span: Span, model: &'static dyn Model) -> Self {
        Self {
            name,
            span,
            model,
            grid: Vec::new(),
            cases: None,
            labels: Vec::new(),
            numbers: Vec::new(),
            sheet: None,
            encoding: None,
            named_values: Vec::new(),
            rename: Vec::new(),
            shoes: None,
            baseline: None,
            invalid: Invalid::Error,
            simulation: None,
            incomplete: false,
        }
    }
}
