//! Lays out a table's columns from its model's declaration.

use super::draft::Draft;
use super::{Axis, Entries, Invalid};
use crate::error::{Diagnostics, Fault};
use crate::table::{CellPlaces, Column, Figure, Layout, NumberStyle, Output, Role};
use crate::value::Value;

/// The columns of a point's fields, in the order of the fields.
pub fn fields(draft: &Draft) -> Vec<Column> {
    let parameters = draft.model.declaration().parameters.iter();
    let described =
        parameters.map(|parameter| (parameter.name, parameter.title, parameter.about, Role::Parameter(parameter)));
    let labels = draft
        .labels
        .iter()
        .map(|label| (label.text.as_str(), label.text.as_str(), "A label from the list of cases.", Role::Label));
    let lists_every_shoe = draft.shoes.as_ref().is_some_and(|shoes| shoes.sample.is_none());
    let shoe_chance = lists_every_shoe.then_some((
        "shoe_chance",
        "Chance of the shoe",
        "The chance that these are the cards dealt out.",
        Role::ShoeChance,
    ));
    let problem = (draft.invalid == Invalid::Blank).then_some((
        "problem",
        "Problem",
        "Why this point has no results.",
        Role::Problem,
    ));
    let all = described.chain(labels).chain(shoe_chance).chain(problem).enumerate();
    all.map(|(field, (name, title, about, role))| Column::new(name, title, about, role, field)).collect()
}

fn result(output: &'static Output, number: usize, figure: Figure, places: CellPlaces, style: NumberStyle) -> Column {
    let Output { name, title, .. } = output;
    let (suffix, title, about, place) = match figure {
        Figure::Exact => ("", (*title).to_owned(), output.about.to_owned(), places.exact(number)),
        Figure::Change => (
            "_change",
            format!("{title}, change"),
            format!("This row's {name}, less that of its baseline row."),
            places.change(number),
        ),
        Figure::Simulated => (
            "_simulated",
            format!("{title}, simulated"),
            format!("What playing the game gave for {name}."),
            places.played(number),
        ),
        Figure::Stderr => (
            "_stderr",
            format!("{title}, standard error"),
            format!("The standard error of {name}_simulated."),
            places.played(number) + 1,
        ),
    };
    let column = Column::new(&format!("{name}{suffix}"), &title, &about, Role::Result(output, number, figure), place);
    Column { style: NumberStyle { percent: style.percent && output.unit.is_share(), ..style }, ..column }
}

pub fn layout(draft: &Draft, mut columns: Vec<Column>, axes: &[Axis], errors: &mut Diagnostics) -> Layout {
    let declaration = draft.model.declaration();
    let places = CellPlaces::new(declaration, draft.simulation.is_some(), draft.baseline.is_some());
    let problem = columns.iter().position(|column| matches!(column.role, Role::Problem));

    let mut shown = Vec::new();
    for (place, axis) in axes.iter().enumerate() {
        let nesting = Axis::nesting(axes, place);
        for (own, &field) in axis.fields.iter().enumerate().take(axis.cases().map_or(usize::MAX, |cases| cases.shown)) {
            columns[field].nesting = Some(nesting);
            columns[field].irregular = match &axis.entries {
                Entries::Values(values) => values.find(&Value::Infinite).is_some(),
                Entries::Cases(cases) => cases.irregular[own],
                Entries::Shoes(_) => false,
            };
            shown.push(field);
        }
    }
    for (place, key) in declaration.keys.iter().enumerate() {
        shown.push(columns.len());
        columns.push(Column::new(key.name, key.title, key.about, Role::Key(key), place));
    }

    let mut figures_by_output = Vec::new();
    for (number, output) in declaration.outputs.iter().enumerate() {
        let (changes, played) =
            (draft.baseline.is_some() && output.unit.is_numeric(), draft.simulation.is_some() && output.playable);
        let figures =
            [(Figure::Exact, true), (Figure::Change, changes), (Figure::Simulated, played), (Figure::Stderr, played)];
        let first = columns.len();
        columns.extend(
            figures
                .into_iter()
                .filter(|(_, exists)| *exists)
                .map(|(figure, _)| result(output, number, figure, places, draft.style)),
        );
        figures_by_output.push(first..columns.len());
    }
    match &draft.columns {
        None => {
            let usual = figures_by_output.into_iter().zip(declaration.outputs).filter(|(_, output)| !output.on_request);
            shown.extend(usual.flat_map(|(figures, _)| figures));
        }
        Some(names) => {
            for name in names {
                let Some(output) = errors.keep(name.read(|name| declaration.output(name))) else { continue };
                if shown.contains(&figures_by_output[output].start) {
                    errors.push(
                        Fault::new(
                            format!("`columns` names `{}` twice", declaration.outputs[output].name),
                            "name each column once",
                        )
                        .at(&name.span),
                    );
                } else {
                    shown.extend(figures_by_output[output].clone());
                }
            }
        }
    }
    shown.extend(problem);
    Layout { columns, shown, places }
}
