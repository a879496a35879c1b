//! Reads the keys that say which points a table computes.

pub(crate) mod assemble;
pub(crate) mod axis;
pub(crate) mod baseline;
pub(crate) mod cases;
pub(crate) mod columns;
pub(crate) mod computation;
pub(crate) mod draft;
pub(crate) mod expander;
pub(crate) mod grid;
pub(crate) mod grid_section;
pub(crate) mod key_filter;
pub(crate) mod named_files;
pub(crate) mod progression;

use super::given::Settings;
use super::placed::{Filled, Placed, PlacedText, TextOr};
use super::sections::{PlacedTable, ShoesSection, TableSection};
use crate::error::{Diagnostics, Fault, Span};
use crate::models::Model;
use crate::value::spelling;
use draft::{CasesDraft, Draft, GridEntry, GridItem, Invalid, ShoesDraft, Simulation};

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

/// `later` are the tables after this one, some of which may be made from it.
pub(crate) fn draft(
    name: &PlacedText,
    section: &TableSection,
    later: &[PlacedTable],
    model: &'static dyn Model,
    errors: &mut Diagnostics,
) -> Draft {
    let names = |key: &Option<Placed<Vec<PlacedText>>>| key.as_ref().map_or(Vec::new(), |names| names.value.clone());
    let grid = section.grid.iter().flat_map(|grid| &grid.value.0);
    let draft = Draft {
        grid: grid.map(|(name, given)| GridEntry { items: given.items(name, errors), name: name.clone() }).collect(),
        cases: section.cases.as_ref().map(|cases| (cases_draft(cases, errors), cases.span.clone())),
        labels: names(&section.labels),
        numbers: names(&section.numbers),
        rename: section.rename.as_ref().map_or(Vec::new(), |rename| rename.value.0.clone()),
        sheet: section.sheet.clone(),
        encoding: section.encoding.clone(),
        named_values: named_values(name, section, later),
        shoes: section.shoes.as_ref().map(|shoes| shoes_draft(shoes, errors)),
        baseline: section.baseline.as_ref().map(|baseline| baseline_pairs(baseline, errors)),
        invalid: section.invalid.as_ref().map_or(Invalid::Error, |invalid| invalid.value),
        simulation: section.simulate.as_ref().map(|simulate| Simulation {
            trials: simulate.value.trials.0,
            seed: simulate.value.seed.map_or(DEFAULT_SEED, |seed| seed.0),
        }),
        ..Draft::new(name.text.clone(), name.span.clone(), model)
    };
    if !matches!(draft.cases, Some((CasesDraft::File(_), _))) {
        for (key, span) in keys_given(section).filter(|(key, _)| matches!(*key, "sheet" | "encoding")) {
            let cause = format!("`{key}` says how to read a cases file, but this table has none");
            errors.push(Fault::new(cause, "set `cases` to a file's path, or leave this out").at(span));
        }
    }
    draft
}

fn cases_draft(cases: &Placed<TextOr<Filled<Placed<Settings>>>>, errors: &mut Diagnostics) -> CasesDraft {
    match &cases.value {
        TextOr::Text(path) => CasesDraft::File(PlacedText { text: path.clone(), span: cases.span.clone() }),
        TextOr::Other(Filled(cases)) => {
            CasesDraft::Inline(cases.iter().map(|case| (case.span.clone(), case.value.pairs(errors))).collect())
        }
    }
}

fn shoes_draft(shoes: &Placed<ShoesSection>, errors: &mut Diagnostics) -> ShoesDraft {
    let ShoesSection { removed, sample, seed } = &shoes.value;
    if let Some(seed) = seed.as_ref().filter(|_| sample.is_none() && shoes.is_whole) {
        let fix = "add sample = N, or leave out the seed to list every shoe";
        errors.push(Fault::new("`seed` does nothing without `sample`", fix).at(&seed.span));
    }
    let seed = seed.as_ref().map_or(DEFAULT_SEED, |seed| seed.value.0);
    ShoesDraft { removed: removed.0, sample: sample.map(|count| (count.0, seed)), span: shoes.span.clone() }
}

fn baseline_pairs(baseline: &Placed<Settings>, errors: &mut Diagnostics) -> Vec<(PlacedText, PlacedText)> {
    if baseline.value.0.is_empty() && baseline.is_whole {
        errors
            .push(Fault::new("`baseline` names no column", "write, say, baseline = { decks = 1 }").at(&baseline.span));
    }
    baseline.value.pairs(errors)
}

/// Each column and value that a `baseline` or a `where` names, here or in a table made from this one.
fn named_values(name: &PlacedText, section: &TableSection, later: &[PlacedTable]) -> Vec<(String, String)> {
    let (mut names, mut family) = (vec![spelling::plain_name(&name.text)], vec![section]);
    for table in later.iter().map(|table| &*table.value) {
        if table.from.as_ref().is_some_and(|from| names.contains(&spelling::plain_name(&from.text))) {
            names.extend(table.name.iter().map(|name| spelling::plain_name(&name.text)));
            family.push(table);
        }
    }
    let settings = family.into_iter().flat_map(|table| {
        let charts = table.chart.iter().filter_map(|chart| chart.value.r#where.as_ref());
        let expectations = table.expect.iter().filter_map(|expect| expect.value.r#where.as_ref());
        table.baseline.iter().map(|baseline| &baseline.value).chain(charts).chain(expectations)
    });
    let mut named = Vec::new();
    for (column, given) in settings.flat_map(|settings| &settings.0) {
        // What is wrong with these is reported where they are read.
        for item in given.items(column, &mut Diagnostics::default()) {
            if let GridItem::One(value) = item {
                named.push((column.text.clone(), value.text));
            }
        }
    }
    named
}
