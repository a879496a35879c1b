//! A computation as it was typed, in a file or on the command line.

pub(super) use super::typed::Typed;
use crate::error::Span;
use crate::models::Model;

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

pub enum GridItem {
    One(Typed),
    Range { from: Typed, to: Typed, step: Option<Typed>, span: Span },
}

/// A name, and the values given for it.
pub struct GridEntry {
    pub name: Typed,
    pub items: Vec<GridItem>,
}

pub struct ShoesDraft {
    pub removed: u64,
    /// How many, and the seed.
    pub sample: Option<(u64, u64)>,
    pub span: Span,
}

pub enum CasesDraft {
    /// Each case's place, and its names and values.
    Inline(Vec<(Span, Vec<(Typed, Typed)>)>),
    File(Typed),
}

pub struct Draft {
    pub name: String,
    pub span: Span,
    pub model: &'static dyn Model,
    pub grid: Vec<GridEntry>,
    pub cases: Option<(CasesDraft, Span)>,
    pub labels: Vec<Typed>,
    pub numbers: Vec<Typed>,
    pub sheet: Option<Typed>,
    pub encoding: Option<Typed>,
    /// Each column and value that a `baseline` or a `where` names.
    pub named_values: Vec<(String, String)>,
    pub rename: Vec<(Typed, Typed)>,
    pub shoes: Option<ShoesDraft>,
    pub baseline: Option<Vec<(Typed, Typed)>>,
    pub invalid: Invalid,
    pub simulation: Option<Simulation>,
    /// Part of it could not be read, so what seems missing may not be.
    pub incomplete: bool,
}

impl Draft {
    pub fn new(name: String, span: Span, model: &'static dyn Model) -> Self {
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
