//! A model, its points and its columns. Only this part of a table is planned, computed and sharded.

use super::Limits;
use super::axis::{Axis, AxisEntries, Baseline};
use super::sections::{DEFAULT_SEED, TableSection, listed, value_of};
use crate::chunk::{Cell, CellLayout, FileContents, Nesting, Point, Wanted};
use crate::declare::{Kind, ROW_CHANCE};
use crate::error::{Diagnostic, Span};
use crate::input::cases::Cases;
use crate::input::codes::Expander;
use crate::input::toml::PlacedText;
use crate::models::{Model, ShoeList};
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
    /// The files that its parameters name, and whether there are any.
    pub(crate) files: FileContents,
    pub(crate) names_files: bool,
    /// For each row key that the grid names, the values to keep, in rising order.
    pub(crate) filters: Vec<Option<Vec<Cell>>>,
    /// Each row key by which the cases pick their rows, and the field of a point that holds the value picked.
    pub(crate) picks: Vec<(usize, usize)>,
    pub(crate) baseline: Option<Baseline>,
    pub(crate) invalid: Invalid,
    pub(crate) simulation: Option<Simulation>,
    pub(crate) layout: CellLayout,
    /// Every column that it can give. It starts with the fields of a point, in their order.
    pub(crate) schema: Schema,
    /// Where each field finds its values.
    pub(crate) sources: Vec<FieldSource>,
    /// The fields that are written unless the table says otherwise, and those that its batches have.
    pub(crate) usual: Vec<usize>,
    pub(crate) needs: Needs,
    /// The results to compute, those to estimate by play, and those to give as fractions.
    pub(crate) wanted: Wanted,
    pub(crate) played: Wanted,
    pub(crate) fractions: Wanted,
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

/// Putting it together, in this order.
impl Computation {
    /// It has the fields of a point, and no axes yet.
    pub(super) fn new(name: &PlacedText, section: &TableSection, model: &'static dyn Model) -> Self {
        let (declaration, invalid) =
            (model.declaration(), value_of(&section.invalid).map_or(Invalid::Error, |own| *own));
        let mut fields: Vec<_> =
            declaration.parameters.iter().map(|own| Field::declared(own, Role::Parameter)).collect();
        for PlacedText { text, .. } in listed(&section.labels) {
            fields.push(Field::new(text, text, "A label from the list of cases.", Role::Label, Kind::Text));
        }
        for PlacedText { text, .. } in listed(&section.numbers) {
            fields.push(Field::new(text, text, "A number from the list of cases.", Role::CaseNumber, Kind::Number));
        }
        // A case may pick its rows by a value for each row key.
        fields.extend(declaration.keys.iter().filter(|_| section.cases.is_some()).map(|_| hidden_field()));
        if value_of(&section.shoes).is_some_and(|shoes| shoes.sample.is_none()) {
            let about = "The chance that these are the cards dealt out.";
            fields.push(Field::new("shoe_chance", "Chance of the shoe", about, Role::ShoeChance, Kind::Chance));
        }
        // Every point has a problem, if only an empty one, but not every table has a column for it.
        let defaults = vec![Value::Empty; fields.len() + 1];
        if invalid == Invalid::Blank {
            fields.push(Field::new("problem", "Problem", "Why this point has no results.", Role::Problem, Kind::Text));
        }
        let (keys, outputs, play) = (declaration.keys.len(), declaration.outputs.len(), value_of(&section.simulate));
        Self {
            name: name.text.clone(),
            span: name.span.clone(),
            model,
            axes: Vec::new(),
            points: 1,
            defaults,
            expander: None,
            files: FileContents::default(),
            names_files: false,
            filters: vec![None; keys],
            picks: Vec::new(),
            baseline: None,
            invalid,
            simulation: play
                .map(|own| Simulation { trials: own.trials.0, seed: own.seed.map_or(DEFAULT_SEED, |own| own.0) }),
            layout: CellLayout::new(keys, outputs, play.is_some(), section.baseline.is_some()),
            sources: vec![FieldSource::Point; fields.len()],
            schema: Schema { fields },
            usual: Vec::new(),
            needs: Needs::default(),
            wanted: Wanted::default(),
            played: Wanted::default(),
            fractions: Wanted::default(),
        }
    }

    /// Gives a parameter its value, until an axis sets it.
    pub(super) fn set_in_every_point(&mut self, field: usize, fixed: Fixed) {
        let column = &mut self.schema.fields[field];
        column.is_mixed = column.kind.is_numeric() && is_no_number(&fixed.value);
        (self.defaults[field], column.fixed) = (fixed.value.clone(), Some(fixed));
    }

    pub(super) fn add_axis(&mut self, axis: Axis) {
        let position = self.add(hidden_field(), FieldSource::Position(self.axes.len()));
        let shown = axis.cases().map_or(axis.fields.len(), |cases| cases.shown);
        for (own, &index) in axis.fields.iter().enumerate() {
            let field = &mut self.schema.fields[index];
            if matches!(field.role, Role::Parameter(_)) {
                field.fixed =
                    axis.constant(index).map(|value| Fixed { value: value.clone(), is_default: own >= shown });
            }
            if own >= shown {
                continue;
            }
            (field.position, field.identifies) = (Some(position), !matches!(field.role, Role::ShoeChance));
            field.is_uneven = field.identifies && axis.shoes().is_some_and(|own| !own.is_sample() && own.len() > 1);
            field.is_mixed = match &axis.entries {
                AxisEntries::Values(values) => field.kind.is_numeric() && values.singles().any(is_no_number),
                AxisEntries::Cases(cases) => field.kind != Kind::Text && cases.has_text[own],
                AxisEntries::Shoes(_) => false,
            };
            self.usual.push(index);
        }
        self.axes.push(axis);
    }

    pub(super) fn add_keys_and_results(&mut self, section: &TableSection) {
        let declaration = self.model.declaration();
        let rows_are_chances = declaration.row_weights().next().is_some();
        for (index, key) in declaration.keys.iter().enumerate() {
            let is_uneven = rows_are_chances && self.filters[index].as_ref().is_none_or(|kept| kept.len() > 1);
            // Where each case picks its rows, the key is one more of their columns, and a pivot may go across it.
            let is_picked = self.picks.iter().any(|(key, _)| *key == index) && self.axes[0].is_distinct();
            let position = self.sources.iter().position(|own| is_picked && matches!(own, FieldSource::Position(0)));
            let pinned = self.filters[index].as_ref().filter(|kept| kept.len() == 1).map(|kept| key.key_value(kept[0]));
            let field = Field { identifies: true, is_uneven, position, pinned, ..Field::declared(key, Role::Key) };
            let field = self.add(field, FieldSource::Key(index));
            self.usual.push(field);
        }
        for (index, output) in declaration.outputs.iter().enumerate() {
            let change = (section.baseline.is_some() && output.kind.is_numeric()).then_some(Figure::Change);
            let played = (self.simulation.is_some() && output.playable).then_some([Figure::Simulated, Figure::Stderr]);
            for figure in [Figure::Exact].into_iter().chain(change).chain(played.into_iter().flatten()) {
                let field = self.add(Field::result(output, figure), FieldSource::Result(index, figure));
                self.usual.extend((!output.on_request).then_some(field));
            }
        }
        self.add(Field::result(&ROW_CHANCE, Figure::Exact), FieldSource::RowChance);
        self.usual.extend(self.schema.problem());
        section.own_columns().for_each(|own| self.schema.free_name(&spelling::plain_name(&own.text)));
    }

    fn add(&mut self, field: Field, source: FieldSource) -> usize {
        self.sources.push(source);
        self.schema.push(field)
    }

    /// Makes sure that these columns are worked out. With `plays_all`, `simulate` checks every result
    /// that is computed, and not only those whose simulated figures are needed.
    pub(super) fn work_out(&mut self, needs: &Needs, plays_all: bool) {
        self.needs.add_all(needs, self.sources.len());
        // Messages name a row by these.
        self.needs.add_values(self.schema.identifying());
        for (field, source) in self.sources.iter().enumerate().filter(|(field, _)| needs.has(*field)) {
            if matches!(source, FieldSource::RowChance) {
                self.model.declaration().row_weights().for_each(|output| self.wanted.insert(output));
            }
            let FieldSource::Result(output, figure) = *source else { continue };
            let declared = &self.model.declaration().outputs[output];
            self.wanted.insert(output);
            let can_be_played = self.simulation.is_some() && declared.playable;
            if matches!(figure, Figure::Simulated | Figure::Stderr) || (plays_all && can_be_played) {
                self.played.insert(output);
            }
            if needs.of(field) == Need::Fraction && declared.has_fraction {
                self.fractions.insert(output);
            }
        }
        // A table that only counts its rows needs no result, but a stored record must hold something.
        if self.wanted.is_empty() {
            self.wanted.insert(0);
        }
    }
}

impl Computation {
    pub(crate) fn problem_field(&self) -> usize {
        self.defaults.len() - 1
    }

    /// Cases are the slowest axis.
    pub(crate) fn cases(&self) -> Option<&Cases> {
        self.axes.first()?.cases()
    }

    pub(crate) fn shoes(&self) -> Option<&ShoeList> {
        self.axes.iter().find_map(Axis::shoes)
    }

    /// How one of the axes runs through the points.
    pub(crate) fn nesting(&self, axis: usize) -> Nesting {
        Nesting { stride: self.axes[axis + 1..].iter().map(Axis::len).product(), len: self.axes[axis].len() }
    }

    /// The chance of a point's shoe, if the table lists every shoe.
    pub(crate) fn shoe_chance(&self, point: Point) -> Option<f64> {
        let field = self.schema.those(|field| matches!(field.role, Role::ShoeChance)).next()?;
        let Value::Real(bits) = point.value(field) else { return None };
        Some(f64::from_bits(*bits))
    }

    pub(crate) fn too_many_rows(&self, limits: Limits) -> Diagnostic {
        limits.too_many_rows(&format!("the table `{}`", self.name)).at(&self.span)
    }
}

fn hidden_field() -> Field {
    Field { is_hidden: true, ..Field::new("", "", "", Role::Position, Kind::Whole) }
}

/// Such as `infinite` or `none`.
pub(super) fn is_no_number(value: &Value) -> bool {
    !matches!(value, Value::Number(_) | Value::Empty)
}
