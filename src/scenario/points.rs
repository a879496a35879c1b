//! Reads the keys that say which points a table computes, and checks them against its model.
//!
//! They become the axes of a [`Computation`]: one for the cases, one for the shoes, and one for each parameter of the
//! grid.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::Context;
use super::axis::{Axis, AxisEntries, Baseline};
use super::computation::{Computation, Invalid, is_no_number};
use super::grid::GridValues;
use super::sections::{DEFAULT_SEED, ShoesSection, TableSection, listed, value_of};
use crate::declare::{Declaration, Origin, Parameter};
use crate::error::{Diagnostics, Fault, Span, quoted};
use crate::input::cases::{Cases, Table};
use crate::input::codes::{Expander, RuleCodes, coded};
use crate::input::toml::{Placed, PlacedText, TextOr};
use crate::models::{self, ShoeFields, ShoeList};
use crate::schema::{Fixed, Role};
use crate::value::Value;
use crate::value::spelling::{Silence, plain_name, trimmed};

/// Gives a table its points. It may be unfit to run if errors were added, but its columns can still be looked up.
pub(super) fn read(table: &mut Computation, section: &TableSection, context: &mut Context, errors: &mut Diagnostics) {
    let (declaration, errors_before) = (table.model.declaration(), errors.count());
    let mut reader = Reader { table, declaration, section, context, errors, errors_before };
    let baseline = reader.baseline_pairs();
    let grid = reader.grid();
    let cases = reader.cases(&grid, &baseline);
    let given: Vec<&Axis> = cases.iter().chain(&grid).map(|(axis, _)| axis).collect();
    reader.expand_codes(&given);
    let shoes = section.shoes.as_ref().and_then(|shoes| reader.shoes(shoes, &given));
    cases.into_iter().chain(shoes).chain(grid).for_each(|(axis, span)| reader.add_axis(axis, &span));
    reader.check_required();
    reader.count_points();

    let axes_are_sound = reader.errors.count() == errors_before;
    reader.table.add_keys_and_results(section);
    reader.check_labels();
    reader.read_named_files();
    if axes_are_sound && !baseline.is_empty() {
        table.baseline = Baseline::find(&baseline, table, errors);
    }
}

struct Reader<'a> {
    table: &'a mut Computation,
    declaration: &'static Declaration,
    section: &'a TableSection,
    context: &'a mut Context,
    errors: &'a mut Diagnostics,
    errors_before: usize,
}

impl Reader<'_> {
    fn refuse(&mut self, span: &Span, cause: impl Into<String>, fix: impl Into<String>) {
        self.errors.push(Fault::new(cause, fix).at(span));
    }

    /// If not, a parameter may seem not to be given only because its name was mistyped.
    fn is_sound(&self) -> bool {
        self.errors.count() == self.errors_before && !self.section.is_half_read
    }

    /// Whether the table is about games that exist, or about a particular shoe, so that no number of decks is a fair guess.
    fn is_about_real_games(&self) -> bool {
        self.section.shoes.is_some() || self.section.cases_file().is_some()
    }

    fn baseline_pairs(&mut self) -> Vec<(PlacedText, PlacedText)> {
        let Some(baseline) = &self.section.baseline else { return Vec::new() };
        if baseline.value.0.is_empty() {
            self.refuse(&baseline.span, "`baseline` names no column", "write, say, baseline = { decks = 1 }");
        }
        baseline.value.pairs(self.errors)
    }

    /// An axis for each parameter, in written order and with where it is named. A row key becomes a filter.
    fn grid(&mut self) -> Vec<(Axis, Span)> {
        let (declaration, mut axes, mut named) = (self.declaration, Vec::new(), Vec::new());
        for (typed, given) in self.section.grid.iter().flat_map(|grid| &grid.value.0) {
            let (name, span) = (plain_name(&typed.text), &typed.span);
            if self.errors.is_full() {
                break;
            } else if named.contains(&name) {
                self.refuse(span, format!("`{name}` is given twice"), "give all its values in one list");
            } else if let Some(field) = declaration.parameter(&name) {
                let values = GridValues::read(&declaration.parameters[field], given, self.context.limits, self.errors);
                axes.push((Axis { fields: vec![field], entries: AxisEntries::Values(values) }, span.clone()));
            } else if let Some(key) = declaration.key(&name) {
                self.table.filters[key] =
                    Some(GridValues::read_cells(&declaration.keys[key], given, span, self.errors));
            } else {
                let known = declaration.parameters.iter().chain(declaration.keys).map(|parameter| parameter.name);
                let mut fault = Fault::unknown("parameter", &typed.text, known);
                let as_rule = |own: &'static Parameter| Some((own, own.shorthand.question(&name)?));
                if TableSection::has_key(&name) {
                    fault.fix = format!("`{name}` is a key of the table: move it above [table.grid]");
                } else if let Some((own, rule)) = declaration.parameters.iter().find_map(as_rule) {
                    fault.fix = format!("that rule is {0}={1}, and its absence {0}={2}", own.name, rule.yes, rule.no);
                }
                self.errors.push(fault.at(span));
            }
            named.push(name);
        }
        for (field, parameter) in declaration.parameters.iter().enumerate() {
            let default = parameter.default(&|name| named.iter().any(|own| own == name));
            self.table.set_in_every_point(field, Fixed { value: default.unwrap_or(Value::Empty), is_default: true });
        }
        axes
    }

    /// The single values that the grid gives a parameter, as they were typed.
    fn typed_in_grid(&self, field: usize) -> Vec<PlacedText> {
        let (name, mut grid) =
            (self.declaration.parameters[field].name, self.section.grid.iter().flat_map(|grid| &grid.value.0));
        let items =
            grid.find(|(typed, _)| plain_name(&typed.text) == name).and_then(|(_, given)| given.items(name).ok());
        items.into_iter().flatten().filter_map(|item| item.one_value(name).ok()).collect()
    }

    fn cases(&mut self, grid: &[(Axis, Span)], baseline: &[(PlacedText, PlacedText)]) -> Option<(Axis, Span)> {
        let (section, axes) = (self.section, grid.iter().map(|(axis, _)| axis));
        let codes =
            RuleCodes::of(self.declaration).and_then(|own| axes.clone().find(|axis| axis.fields == [own.field]));
        let table = Table {
            declaration: self.declaration,
            labels: listed(&section.labels),
            numbers: listed(&section.numbers),
            ignore: listed(&section.ignore),
            rename: value_of(&section.rename).map_or(&[], |rename| &rename.0),
            sheet: section.sheet.as_ref(),
            encoding: section.encoding.as_ref(),
            empty: value_of(&section.empty).copied(),
            hidden: value_of(&section.hidden).copied(),
            baseline,
            grid: axes.map(|axis| axis.fields[0]).collect(),
            grid_codes: codes.and_then(Axis::values).into_iter().flat_map(|values| values.singles().cloned()).collect(),
            keeps_invalid: self.table.invalid != Invalid::Error,
            is_result,
        };
        for (key, span) in section.keys_of_points().filter(|(key, _)| matches!(*key, "sheet" | "encoding" | "hidden")) {
            if section.cases_file().is_none() {
                let cause = format!("`{key}` says how to read a cases file, but this table has none");
                self.refuse(span, cause, "set `cases` to a file's path, or leave this out");
            }
        }
        let Some(Placed { value: typed, span }) = &section.cases else {
            let headers = section.own_columns().chain(table.ignore).chain(table.rename.iter().map(|(own, _)| own));
            for unused in headers.filter(|_| !section.is_half_read) {
                let cause = format!("{} is a column of `cases`, but there are none", quoted(&unused.text));
                self.refuse(&unused.span, cause, "add `cases`, or leave this out");
            }
            return None;
        };
        let cases = match typed {
            TextOr::Text(path) => {
                let file = self.errors.attempt(self.context.inputs.open(&path.text, span))?;
                Cases::in_file(&file, &table, &mut self.context.warnings, self.errors)?
            }
            TextOr::Other(cases) => {
                let cases: Vec<_> =
                    cases.0.iter().map(|case| (case.span.clone(), case.value.pairs(self.errors))).collect();
                Cases::inline(&cases, &table, self.errors)?
            }
        };
        // A point has a field for each row key, after its labels and numbers.
        let first_key = self.declaration.parameters.len() + section.own_columns().count();
        for (key, declared) in self.declaration.keys.iter().enumerate() {
            if cases.fields.contains(&(first_key + key)) {
                self.table.picks.push((key, first_key + key));
                if self.table.filters[key].is_some() {
                    self.refuse(span, format!("`{}` is set in both `cases` and the grid", declared.name), IN_ONE_PLACE);
                }
            }
        }
        let fields = cases.fields.iter().copied().chain([self.table.problem_field()]).collect();
        Some((Axis { fields, entries: AxisEntries::Cases(Box::new(cases)) }, span.clone()))
    }

    /// For a table that gives `rules`: goes through them, to find what they make of the parameters that no axis sets.
    fn expand_codes(&mut self, given: &[&Axis]) -> Option<()> {
        let (codes, parameters) = (RuleCodes::of(self.declaration)?, self.declaration.parameters);
        let axis_of = |field: usize| given.iter().find(|axis| axis.fields.contains(&field));
        let axis = axis_of(codes.field)?;
        let index = axis.fields.iter().position(|&field| field == codes.field)?;
        let mut of_baseline = Vec::new();
        if let Some(case) = axis.cases().and_then(|cases| cases.baseline) {
            self.errors.attempt(axis.read(case..case + 1, &mut of_baseline))?;
        }
        let is_given = (0..parameters.len()).map(|field| axis_of(field).is_some()).collect();
        let of_baseline = of_baseline.get(index).unwrap_or(&Value::Empty);
        let expander = Expander::new(codes, is_given, of_baseline, value_of(&self.section.empty).copied());

        // For each other parameter: the values that codes give it, and the first entry that leaves it out.
        let others = (0..parameters.len()).filter(|&field| axis_of(field).is_none());
        let mut others: Vec<_> = others.map(|field| (field, FxHashSet::default(), None)).collect();
        let (mut seen, is_real_game) = (FxHashSet::default(), self.is_about_real_games());
        self.errors.attempt(axis.scan(|entry, values| {
            let is_bad_case = axis.cases().is_some() && values.last() != Some(&Value::Empty);
            let is_new = !is_bad_case && seen.insert(values[index].clone());
            let Some(Ok(settings)) = is_new.then(|| expander.settings(&values[index])) else { return true };
            for (field, found, lacking) in &mut others {
                let is_always_needed =
                    is_real_game && matches!(parameters[*field].shorthand.silence, Silence::Unclear(_));
                let (value, is_needed) = (coded(&settings, *field), values[index] != Value::Empty || is_always_needed);
                *lacking = lacking.or((value.is_none() && is_needed).then_some(entry));
                found.insert(value.cloned());
            }
            true
        }))?;

        let is_sound = self.is_sound();
        for (field, found, lacking) in others {
            if found.iter().any(Option::is_some) {
                self.note_coded(field, found);
            }
            if let Some((entry, fault)) = lacking.zip(codes.fault_of_silence(&parameters[field])).filter(|_| is_sound) {
                let span = match axis.cases() {
                    Some(cases) => cases.locate(&[entry]).remove(0),
                    None => self.typed_in_grid(codes.field).remove(entry as usize).span,
                };
                self.errors.push(fault.at(&span));
            }
        }
        self.table.expander = Some(expander);
        Some(())
    }

    /// Takes in all the values that codes give a parameter. `None` is its default.
    fn note_coded(&mut self, field: usize, found: FxHashSet<Option<Value>>) {
        let values: Vec<Value> =
            found.into_iter().map(|own| own.unwrap_or(self.table.defaults[field].clone())).collect();
        if values.iter().all(|value| *value == values[0]) {
            return self.table.set_in_every_point(field, Fixed { value: values[0].clone(), is_default: false });
        }
        let column = &mut self.table.schema.fields[field];
        (column.fixed, column.is_mixed) = (None, column.kind.is_numeric() && values.iter().any(is_no_number));
    }

    fn shoes(&mut self, shoes: &Placed<ShoesSection>, given: &[&Axis]) -> Option<(Axis, Span)> {
        let Placed { value: ShoesSection { removed, sample, seed }, span } = shoes;
        if let Some(seed) = seed.as_ref().filter(|_| sample.is_none()) {
            let fix = "add sample = N, or leave out the seed to list every shoe";
            self.refuse(&seed.span, "`seed` does nothing without `sample`", fix);
        }
        let sample = sample.map(|count| (count.0, value_of(seed).map_or(DEFAULT_SEED, |seed| seed.0)));
        let constant = |field: usize| match given.iter().find(|axis| axis.fields.contains(&field)) {
            Some(axis) => axis.constant(field),
            None => self.table.schema[field].fixed.as_ref().map(|fixed| &fixed.value),
        };
        let axis = ShoeFields::of(self.declaration).and_then(|own| {
            let list = ShoeList::new(own.full_shoe.map(constant), removed.0, sample)?;
            let chance = self.table.schema.those(|field| matches!(field.role, Role::ShoeChance));
            Ok(Axis { fields: own.removed.chain(chance).collect(), entries: AxisEntries::Shoes(Box::new(list)) })
        });
        Some((self.errors.keep(axis.map_err(|fault| fault.at(span)))?, span.clone()))
    }

    fn is_set(&self, field: usize) -> bool {
        self.table.axes.iter().any(|axis| axis.fields.contains(&field))
    }

    fn add_axis(&mut self, axis: Axis, span: &Span) {
        if let Some(&field) = axis.fields.iter().find(|&&field| self.is_set(field)) {
            let name = &self.table.schema[field].name;
            self.refuse(
                span,
                format!("`{name}` is set in more than one of `cases`, `shoes` and the grid"),
                IN_ONE_PLACE,
            );
        }
        self.table.add_axis(axis);
    }

    fn check_required(&mut self) {
        if !self.is_sound() {
            return;
        }
        let declaration = self.declaration;
        // Cases have been checked one by one, and so has what the codes in `rules` may not leave out.
        let is_given = |name: &str| declaration.parameter(name).is_some_and(|field| self.is_set(field));
        let mut faults =
            Vec::from_iter((declaration.check_given)(&is_given).err().filter(|_| self.section.cases.is_none()));
        for parameter in declaration.parameters.iter().filter(|parameter| !is_given(parameter.name)) {
            faults.push(match parameter.shorthand.silence {
                Silence::Unclear(fix) if self.is_about_real_games() && self.table.expander.is_none() => {
                    Fault::new(format!("a table with a cases file or `shoes` must give `{}`", parameter.name), fix)
                }
                _ if parameter.default(&|_| false).is_some() => continue,
                _ => Fault::new(
                    format!("the model `{}` needs `{}`", declaration.name, parameter.name),
                    format!("give it a value in the grid: {}", parameter.domain.in_words()),
                ),
            });
        }
        faults.into_iter().for_each(|fault| self.errors.push(fault.at(&self.table.span)));
    }

    fn count_points(&mut self) {
        let (table, limits) = (&mut *self.table, self.context.limits);
        table.points = table.axes.iter().map(Axis::len).fold(1, u64::saturating_mul);
        if table.points > limits.max_rows || table.points == u64::MAX {
            self.errors.push(table.too_many_rows(limits));
        }
    }

    fn check_labels(&mut self) {
        let mut uses = BTreeMap::new();
        for field in self.table.schema.fields.iter().filter(|field| !field.is_hidden) {
            *uses.entry(plain_name(&field.name)).or_insert(0) += 1;
        }
        for label in self.section.own_columns() {
            let name = plain_name(&label.text);
            // The name of a parameter has been refused already.
            if name.is_empty() || (uses.remove(&name) > Some(1) && self.declaration.parameter(&name).is_none()) {
                let cause = format!("the label {} is empty, or has the name of another column", quoted(&label.text));
                self.refuse(
                    &label.span,
                    cause,
                    "give the label a name of its own; `rename` can change a file's header",
                );
            }
        }
    }

    /// Reads the files that parameters name, such as strategy cards. Each becomes an input of the report.
    fn read_named_files(&mut self) {
        let mut paths = Vec::new();
        for (axis, &field) in self.table.axes.iter().flat_map(|axis| axis.fields.iter().map(move |field| (axis, field)))
        {
            match axis.cases().zip(self.section.cases.as_ref()) {
                Some((cases, Placed { span, .. })) => {
                    let own = cases.paths.iter().filter(|(own, _)| *own == field);
                    paths.extend(own.map(|(_, path)| (field, PlacedText { text: path.clone(), span: span.clone() })));
                }
                None if self
                    .declaration
                    .parameters
                    .get(field)
                    .is_some_and(|own| own.domain.file_reader().is_some()) =>
                {
                    paths.extend(self.typed_in_grid(field).into_iter().map(|path| (field, path)));
                }
                None => {}
            }
        }
        let mut paths_by_name = BTreeMap::new();
        for (field, PlacedText { text, span }) in &paths {
            let (parameter, path) = (&self.declaration.parameters[*field], trimmed(text));
            let (Some(read), Ok(Value::Text(name))) =
                (parameter.domain.file_reader(), parameter.read(path, Origin::Typed))
            else {
                continue;
            };
            if self.errors.is_full() {
                break;
            }
            if let Some(other) = paths_by_name.insert(name.clone(), path).filter(|other| *other != path) {
                let cause = format!("{} and {} would both print as {}", quoted(other), quoted(path), quoted(&name));
                self.refuse(span, cause, "give their paths from the scenario's folder");
            }
            let Some(file) = self.errors.attempt(self.context.inputs.open(path, span)) else { continue };
            self.context.warnings.extend(file.encoding_warning());
            if let Some(content) = self.errors.attempt(read(&file)) {
                self.table.files.insert(&name, content);
                self.table.names_files = true;
            }
        }
    }
}

const IN_ONE_PLACE: &str = "set it in one place";

fn is_result(name: &str) -> bool {
    let stem = ["_change", "_simulated", "_stderr"].iter().find_map(|ending| name.strip_suffix(ending));
    let mut outputs = models::declarations().flat_map(|model| model.outputs);
    ["problem", "shoe_chance", "row_chance"].contains(&name)
        || outputs.any(|output| output.name == name || Some(output.name) == stem)
}
