//! A table as it was typed, in a file or on the command line.

use crate::error::{Diagnostic, Fault, Span};
use crate::models::Model;
use crate::table::{CsvStyle, NumberStyle};

use super::{Invalid, Simulation};

/// A name or a value, and where it stands.
#[derive(Clone)]
pub struct Typed {
    pub text: String,
    pub span: Span,
}

impl Typed {
    /// Reads the text, and places any fault here.
    pub fn read<T>(&self, read: impl FnOnce(&str) -> Result<T, Fault>) -> Result<T, Diagnostic> {
        read(&self.text).map_err(|fault| fault.at(&self.span))
    }
}

pub enum Item {
    One(Typed),
    Range { from: Typed, to: Typed, step: Option<Typed>, span: Span },
}

/// A name, and the values given for it.
pub struct Entry {
    pub name: Typed,
    pub items: Vec<Item>,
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
    pub grid: Vec<Entry>,
    pub cases: Option<(CasesDraft, Span)>,
    pub labels: Vec<Typed>,
    pub rename: Vec<(Typed, Typed)>,
    pub shoes: Option<ShoesDraft>,
    pub columns: Option<Vec<Typed>>,
    pub style: NumberStyle,
    pub baseline: Option<Vec<(Typed, Typed)>>,
    pub invalid: Invalid,
    pub simulation: Option<Simulation>,
    pub csv: CsvStyle,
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
            rename: Vec::new(),
            shoes: None,
            columns: None,
            style: NumberStyle::default(),
            baseline: None,
            invalid: Invalid::Error,
            simulation: None,
            csv: CsvStyle::default(),
            incomplete: false,
        }
    }
}
