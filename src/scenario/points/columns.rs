//! Lays out a computation's columns from its model's declaration.

use super::axis::{Axis, AxisEntries};
use super::draft::{Draft, Invalid};
use super::expander::Effect;
use super::key_filter::KeyFilter;
use crate::declare::Kind;
use crate::declare::ROW_CHANCE;
use crate::schema::{Field, Figure, Fixed, Role, Schema};
use crate::value::{Value, spelling};

/// Every column that a computation can give.
pub(crate) struct Columns {
    /// It starts with the fields of a point, in their order.
    pub(crate) schema: Schema,
    /// Where each field finds its values.
    pub(crate) sources: Vec<FieldSource>,
    /// The fields that are written unless the table says otherwise.
    pub(crate) usual: Vec<usize>,
}

#[derive(Clone, Copy)]
pub(crate) enum FieldSource {
    /// The point's field of the same index.
    Point,
    /// With its index in the model's declaration.
    Key(usize),
    Result(usize, Figure),
    RowChance,
    /// The entry of this axis.
    Position(usize),
}

/// The fields of a point, in their order.
pub(crate) fn point_fields(draft: &Draft) -> Vec<Field> {
    let parameters = draft.model.declaration().parameters.iter();
    let mut fields: Vec<Field> = parameters.map(|parameter| Field::declared(parameter, Role::Parameter)).collect();
    for label in &draft.labels {
        fields.push(Field::new(&label.text, &label.text, "A label from the list of cases.", Role::Label, Kind::Text));
    }
    for number in &draft.numbers {
        let about = "A number from the list of cases.";
        fields.push(Field::new(&number.text, &number.text, about, Role::CaseNumber, Kind::Number));
    }
    if draft.shoes.as_ref().is_some_and(|shoes| shoes.sample.is_none()) {
        let about = "The chance that these are the cards dealt out.";
        fields.push(Field::new("shoe_chance", "Chance of the shoe", about, Role::ShoeChance, Kind::Chance));
    }
    if draft.invalid == Invalid::Blank {
        fields.push(Field::new("problem", "Problem", "Why this point has no results.", Role::Problem, Kind::Text));
    }
    fields
}

impl Columns {
    pub(crate) fn new(
        draft: &Draft,
        filters: &[Option<KeyFilter>],
        point_fields: Vec<Field>,
        axes: &[Axis],
        defaults: &[Value],
        effects: &[(usize, Effect)],
    ) -> Self {
        let sources = vec![FieldSource::Point; point_fields.len()];
        let mut columns = Self { schema: Schema { fields: point_fields }, sources, usual: Vec::new() };
        columns.note_fixed_parameters(axes, defaults);
        for (field, effect) in effects {
            columns.schema.fields[*field].fixed = match effect {
                Effect::Always(value) => Some(Fixed { value: value.clone(), is_default: false }),
                Effect::Varies => None,
            };
        }
        axes.iter().enumerate().for_each(|(index, axis)| columns.add_axis(index, axis));
        let rows_are_chances = draft.model.declaration().row_weights().next().is_some();
        for (index, key) in draft.model.declaration().keys.iter().enumerate() {
            let is_uneven = rows_are_chances && filters[index].as_ref().is_none_or(|kept| kept.len() > 1);
            let field = Field { identifies: true, is_uneven, ..Field::declared(key, Role::Key) };
            let field = columns.add(field, FieldSource::Key(index));
            columns.usual.push(field);
        }
        columns.add_results(draft);
        columns.add(Field::result(&ROW_CHANCE, Figure::Exact), FieldSource::RowChance);
        columns.usual.extend(columns.schema.problem());

        for own in draft.labels.iter().chain(&draft.numbers) {
            columns.schema.free_name(&spelling::plain_name(&own.text));
        }
        columns
    }

    fn add(&mut self, field: Field, source: FieldSource) -> usize {
        self.sources.push(source);
        self.schema.push(field)
    }

    fn note_fixed_parameters(&mut self, axes: &[Axis], defaults: &[Value]) {
        let fields = self.schema.fields.iter_mut().enumerate();
        for (index, field) in fields.filter(|(_, field)| matches!(field.role, Role::Parameter(_))) {
            let value = match axes.iter().find(|axis| axis.fields.contains(&index)) {
                Some(axis) => axis.constant(index),
                None => Some(&defaults[index]),
            };
            field.is_mixed = field.kind.is_numeric() && value.is_some_and(is_no_number);
            field.fixed = value.map(|value| Fixed { value: value.clone(), is_default: true });
        }
    }

    fn add_axis(&mut self, index: usize, axis: &Axis) {
        let position = Field { is_hidden: true, ..Field::new("", "", "", Role::Position, Kind::Whole) };
        let position = self.add(position, FieldSource::Position(index));
        let columns_of_axis = axis.cases().map_or(axis.fields.len(), |cases| cases.shown);
        for (own, &index) in axis.fields[..columns_of_axis].iter().enumerate() {
            let field = &mut self.schema.fields[index];
            field.position = Some(position);
            field.identifies = !matches!(field.role, Role::ShoeChance);
            field.fixed.iter_mut().for_each(|fixed| fixed.is_default = false);
            field.is_uneven = field.identifies
                && matches!(&axis.entries, AxisEntries::Shoes(shoes) if !shoes.is_sample() && shoes.len() > 1);
            field.is_mixed = match &axis.entries {
                AxisEntries::Values(values) => field.kind.is_numeric() && values.singles().any(is_no_number),
                AxisEntries::Cases(cases) => field.kind != Kind::Text && cases.has_text[own],
                AxisEntries::Shoes(_) => false,
            };
            self.usual.push(index);
        }
    }

    fn add_results(&mut self, draft: &Draft) {
        for (index, output) in draft.model.declaration().outputs.iter().enumerate() {
            let has_change = draft.baseline.is_some() && output.kind.is_numeric();
            let is_played = draft.simulation.is_some() && output.playable;
            let figures = [
                (Figure::Exact, true),
                (Figure::Change, has_change),
                (Figure::Simulated, is_played),
                (Figure::Stderr, is_played),
            ];
            for (figure, _) in figures.into_iter().filter(|(_, exists)| *exists) {
                let field = self.add(Field::result(output, figure), FieldSource::Result(index, figure));
                self.usual.extend((!output.on_request).then_some(field));
            }
        }
    }
}

/// Such as `infinite` or `none`.
fn is_no_number(value: &Value) -> bool {
    !matches!(value, Value::Number(_) | Value::Empty)
}
