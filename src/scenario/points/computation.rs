//! A model, its points and its columns. Only this part of a table is planned, computed and sharded.

use super::axis::{Axis, AxisEntries, Baseline};
use super::expander::{Effect, Expander};
use super::grid::KeyFilter;
use super::{Draft, Invalid, Simulation};
use crate::chunk::{Cell, CellLayout, FileContents, Point, Wanted};
use crate::declare::{Kind, ROW_CHANCE};
use crate::error::{Fault, Span};
use crate::input::cases::Cases;
use crate::models::Model;
use crate::schema::{Field, Figure, Fixed, Need, Needs, Role, Schema};
use crate::value::{Value, spelling};

pub(crate) struct Computation {
    /// The name of its table.
    pub(crate) name: String,
    /// Where to point for a fault of the whole table.
    pub(crate) span: Span,
    pub(crate) model: &'static dyn Model,
    /// In row order, slowest first.
    pub(crate) axes: Vec<Axis>,
    pub(crate) points: u64,
    /// Each field's value where no axis sets it. The last field is the point's problem.
    pub(crate) defaults: Vec<Value>,
    pub(crate) expander: Option<Expander>,
    pub(crate) files: FileContents,
    /// For each row key, if the grid names it.
    pub(crate) filters: Vec<Option<KeyFilter>>,
    /// Each row key by which the cases pick their rows, and the field of a point that holds the value picked.
    pub(crate) picks: Vec<(usize, usize)>,
    pub(crate) baseline: Option<Baseline>,
    pub(crate) invalid: Invalid,
    pub(crate) simulation: Option<Simulation>,
    pub(crate) columns: Columns,
    pub(crate) layout: CellLayout,
    /// Which of the columns its batches have.
    pub(crate) needs: Needs,
    /// The results to compute, those to estimate by play, and those to give as fractions.
    pub(crate) wanted: Wanted,
    pub(crate) played: Wanted,
    pub(crate) fractions: Wanted,
}

impl Computation {
    pub(crate) fn problem_field(&self) -> usize {
        self.defaults.len() - 1
    }

    pub(crate) fn has_sampled_shoes(&self) -> bool {
        self.axes.iter().any(|axis| matches!(&axis.entries, AxisEntries::Shoes(shoes) if shoes.is_sample()))
    }

    /// The chance of a point's shoe, if the table lists every shoe.
    pub(crate) fn shoe_chance(&self, point: Point) -> Option<f64> {
        let field = self.columns.schema.those(|field| matches!(field.role, Role::ShoeChance)).next()?;
        let Value::Real(bits) = point.value(field) else { return None };
        Some(f64::from_bits(*bits))
    }

    /// A valid point's share of the rounds that the figures of its case and grid point are about: 1 without `shoes`.
    pub(crate) fn share_of_shoes(&self, point: Point) -> f64 {
        let Some(shoes) = self.axes.iter().find(|axis| matches!(axis.entries, AxisEntries::Shoes(_))) else {
            return 1.0;
        };
        self.shoe_chance(point).unwrap_or(1.0 / shoes.len() as f64) * self.model.shoe_weight(point)
    }

    fn cases(&self) -> Option<&Cases> {
        self.axes.first()?.cases()
    }

    /// Whether it has cases, or a parameter names a file. Another release may read those as other points.
    pub(crate) fn has_cases_or_files(&self) -> bool {
        let names_a_file = |axis: &Axis| {
            let is_path = |value: &Value| matches!(value, Value::Text(_));
            axis.values().is_some_and(|values| values.singles().any(is_path))
                && self.model.declaration().parameters[axis.fields[0]].reads_file.is_some()
        };
        self.cases().is_some() || self.axes.iter().any(names_a_file)
    }

    /// How many rows of its cases file are no cases: headings, notes and skipped hidden rows.
    pub(crate) fn rows_left_out(&self) -> u64 {
        self.cases().map_or(0, |cases| cases.rows_left_out)
    }

    /// Whether the grid or the cases pick some of a point's rows.
    pub(crate) fn picks_rows(&self) -> bool {
        !self.picks.is_empty() || self.filters.iter().any(Option::is_some)
    }

    /// Whether the table keeps the point's row with these keys.
    #[inline]
    pub(crate) fn keeps(&self, point: Point, keys: &[Cell]) -> bool {
        let is_picked = |&(key, field): &(usize, usize)| match point.value(field) {
            Value::Empty => true,
            picked => self.model.declaration().keys[key].key_cell(picked) == keys[key],
        };
        let mut filters = self.filters.iter().zip(keys);
        filters.all(|(filter, &key)| filter.as_ref().is_none_or(|filter| filter.keeps(key)))
            && self.picks.iter().all(is_picked)
    }

    /// For a point of which no row is kept: a case that picks a row must have it.
    pub(crate) fn check_may_have_no_rows(&self, point: Point) -> Result<(), Fault> {
        let picked = self.picks.iter().filter(|(_, field)| *point.value(*field) != Value::Empty);
        let keys = self.model.declaration().keys;
        let picked: Vec<_> =
            picked.map(|&(key, field)| format!("{} = {}", keys[key].name, point.value(field))).collect();
        if picked.is_empty() {
            return Ok(());
        }
        Err(Fault::new(format!("the case has no row with {}", picked.join(", ")), "pick a row that can occur"))
    }

    pub(crate) fn has_bad_cases(&self) -> bool {
        self.cases().is_some_and(|cases| cases.any_bad)
    }

    /// In bytes.
    pub(crate) fn longest_case(&self) -> u64 {
        self.cases().map_or(0, |cases| cases.longest_record as u64)
    }

    pub(crate) fn has_distinct_points(&self) -> bool {
        self.axes.iter().all(Axis::is_distinct)
    }

    /// Makes sure that these columns are worked out. With `plays_all`, `simulate` checks every result
    /// that is computed, and not only those whose simulated figures are needed.
    pub(crate) fn work_out(&mut self, needs: &Needs, plays_all: bool) {
        self.needs.add_all(needs, self.columns.sources.len());
        // Messages name a row by these.
        self.needs.add_values(self.columns.schema.identifying());
        for (field, source) in self.columns.sources.iter().enumerate() {
            if matches!(source, FieldSource::RowChance) && needs.has(field) {
                self.model.declaration().row_weights().for_each(|output| self.wanted.insert(output));
            }
            let (FieldSource::Result(output, figure), need @ (Need::Value | Need::Fraction)) =
                (*source, needs.of(field))
            else {
                continue;
            };
            let declared = &self.model.declaration().outputs[output];
            self.wanted.insert(output);
            let can_be_played = self.simulation.is_some() && declared.playable;
            if matches!(figure, Figure::Simulated | Figure::Stderr) || (plays_all && can_be_played) {
                self.played.insert(output);
            }
            if need == Need::Fraction && declared.has_fraction {
                self.fractions.insert(output);
            }
        }
        // A table that only counts its rows needs no result, but a stored record must hold something.
        if self.wanted.is_empty() {
            self.wanted.insert(0);
        }
    }
}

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
    for label in &draft.case_keys.labels {
        fields.push(Field::new(&label.text, &label.text, "A label from the list of cases.", Role::Label, Kind::Text));
    }
    for number in &draft.case_keys.numbers {
        let about = "A number from the list of cases.";
        fields.push(Field::new(&number.text, &number.text, about, Role::CaseNumber, Kind::Number));
    }
    // A case may pick its rows by a value for each row key.
    let picks = draft.model.declaration().keys.iter().filter(|_| draft.cases.is_some());
    fields.extend(picks.map(|_| hidden_field()));
    if draft.shoes.as_ref().is_some_and(|shoes| shoes.sample.is_none()) {
        let about = "The chance that these are the cards dealt out.";
        fields.push(Field::new("shoe_chance", "Chance of the shoe", about, Role::ShoeChance, Kind::Chance));
    }
    if draft.invalid == Invalid::Blank {
        fields.push(Field::new("problem", "Problem", "Why this point has no results.", Role::Problem, Kind::Text));
    }
    fields
}

fn hidden_field() -> Field {
    Field { is_hidden: true, ..Field::new("", "", "", Role::Position, Kind::Whole) }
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
        let first_position = axes.first().map(|_| columns.sources.len());
        axes.iter().enumerate().for_each(|(index, axis)| columns.add_axis(index, axis));
        let rows_are_chances = draft.model.declaration().row_weights().next().is_some();
        for (index, key) in draft.model.declaration().keys.iter().enumerate() {
            let is_uneven = rows_are_chances && filters[index].as_ref().is_none_or(|kept| kept.len() > 1);
            // Where each case picks its rows, the key is one more of their columns, and a pivot may go across it.
            let is_picked = |cases: &Cases| cases.are_distinct && cases.fields.contains(&draft.field_of_pick(index));
            let position = first_position.filter(|_| axes[0].cases().is_some_and(is_picked));
            let field = Field { identifies: true, is_uneven, position, ..Field::declared(key, Role::Key) };
            let field = columns.add(field, FieldSource::Key(index));
            columns.usual.push(field);
        }
        columns.add_results(draft);
        columns.add(Field::result(&ROW_CHANCE, Figure::Exact), FieldSource::RowChance);
        columns.usual.extend(columns.schema.problem());

        for own in draft.case_keys.labels.iter().chain(&draft.case_keys.numbers) {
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
        let position = self.add(hidden_field(), FieldSource::Position(index));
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
