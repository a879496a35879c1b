//! Reads a table's grid: an axis for each parameter, and a filter for each row key.
//!
//! A parameter has single values and exact ranges, which are never expanded.

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive, Zero};

use super::axis::{Axis, AxisEntries};
use super::{Draft, GridEntry, GridItem};
use crate::chunk::Cell;
use crate::declare::{Declaration, Domain, Origin, Parameter};
use crate::error::{Diagnostic, Diagnostics, Fault, Span, quoted, with_commas};
use crate::input::toml::PlacedText;
use crate::scenario::load::Limits;
use crate::scenario::sections::TableSection;
use crate::value::{Number, Value, spelling};

pub(crate) struct GridAxes {
    /// In written order, each with where it is named.
    pub(crate) axes: Vec<(Axis, Span)>,
    pub(crate) filters: Vec<Option<KeyFilter>>,
}

impl GridAxes {
    pub(crate) fn read(draft: &Draft, limits: Limits, errors: &mut Diagnostics) -> Self {
        let declaration = draft.model.declaration();
        let mut grid = Self { axes: Vec::new(), filters: vec![None; declaration.keys.len()] };
        let mut named = Vec::new();
        for entry in &draft.grid {
            if errors.is_full() {
                break;
            }
            let (name, span) = (spelling::plain_name(&entry.name.text), &entry.name.span);
            if named.contains(&name) {
                errors.push(Fault::new(format!("`{name}` is given twice"), "give all its values in one list").at(span));
            } else if let Some(field) = declaration.parameter(&name) {
                let values = GridValues::read(&declaration.parameters[field], &entry.items, limits, errors);
                grid.axes.push((Axis { fields: vec![field], entries: AxisEntries::Values(values) }, span.clone()));
            } else if let Some(key) = declaration.key(&name) {
                grid.filters[key] = Some(filter(&declaration.keys[key], entry, errors).unwrap_or_default());
            } else {
                errors.push(unknown(declaration, &entry.name.text).at(span));
            }
            named.push(name);
        }
        grid
    }
}

fn filter(key: &Parameter, entry: &GridEntry, errors: &mut Diagnostics) -> Option<KeyFilter> {
    let before = errors.count();
    // The values of a filter add no rows, so a low `--max-rows` has no bearing on them.
    let values = GridValues::read(key, &entry.items, Limits::default(), errors);
    if errors.count() > before {
        return None;
    }
    errors.keep(KeyFilter::new(key, &values).map_err(|fault| fault.at(&entry.name.span)))
}

fn unknown(declaration: &Declaration, typed: &str) -> Fault {
    let known = declaration.parameters.iter().chain(declaration.keys).map(|parameter| parameter.name);
    let (mut fault, name) = (Fault::unknown("parameter", typed, known), spelling::plain_name(typed));
    if TableSection::has_key(&name) {
        fault.fix = format!("`{name}` is a key of the table: move it above [table.grid]");
    }
    fault
}

/// No point has more rows than this, so a longer list of values is a slip.
const MOST_VALUES: u64 = 4_000_000;

/// The values of a row key that a table keeps, in rising order.
#[derive(Clone, Default)]
pub(crate) struct KeyFilter(Vec<Cell>);

impl KeyFilter {
    pub(crate) fn new(key: &Parameter, values: &GridValues) -> Result<Self, Fault> {
        if values.len() > MOST_VALUES {
            let cause = format!("the row key `{}` has over the limit of {} values", key.name, with_commas(MOST_VALUES));
            return Err(Fault::new(cause, "use a shorter range, or keep the rows with `filter`"));
        }
        let mut kept: Vec<Cell> = (0..values.len()).map(|entry| key.key_cell(&values.get(entry))).collect();
        kept.sort_unstable();
        Ok(Self(kept))
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub(crate) fn keeps(&self, key: Cell) -> bool {
        self.0.binary_search(&key).is_ok()
    }
}

/// Ranges that span the same stretch are compared in pairs, up to this many.
const MOST_COMPARISONS: u64 = 20_000;

enum ValueOrRange {
    One(Value),
    Range(Box<Progression>),
}

pub(crate) struct GridValues {
    /// Each with the number of values before it.
    parts: Vec<(u64, ValueOrRange)>,
    len: u64,
}

impl GridValues {
    pub(crate) fn read(parameter: &Parameter, items: &[GridItem], limits: Limits, errors: &mut Diagnostics) -> Self {
        let (mut values, mut spans) = (Self { parts: Vec::new(), len: 0 }, Vec::new());
        for item in items {
            if errors.is_full() {
                break;
            }
            let (parts, span) = match item {
                GridItem::One(typed) => (
                    typed.read(|text| parameter.read(text, Origin::Typed)).map(|value| vec![ValueOrRange::One(value)]),
                    &typed.span,
                ),
                GridItem::Range { from, to, step, span } => {
                    (range(parameter, [from, to], step.as_ref(), span, limits), span)
                }
            };
            for part in errors.keep(parts).unwrap_or_default() {
                let len = if let ValueOrRange::Range(steps) = &part { steps.len } else { 1 };
                values.parts.push((values.len, part));
                values.len = values.len.saturating_add(len);
                spans.push(span);
            }
        }
        if let Err((part, fault)) = values.check_distinct(parameter.name) {
            errors.push(fault.at(spans[part]));
        }
        values
    }

    pub(crate) fn len(&self) -> u64 {
        self.len
    }

    #[inline]
    pub(crate) fn get(&self, index: u64) -> Value {
        match &self.parts[self.parts.partition_point(|(before, _)| *before <= index) - 1] {
            (_, ValueOrRange::One(value)) => value.clone(),
            (before, ValueOrRange::Range(steps)) => Value::Number(steps.get(index - before)),
        }
    }

    pub(crate) fn find(&self, value: &Value) -> Option<u64> {
        self.parts.iter().find_map(|(before, part)| match part {
            ValueOrRange::One(own) => (own == value).then_some(*before),
            ValueOrRange::Range(steps) => Some(before + steps.find(value.as_number()?)?),
        })
    }

    /// The entries of the single values, and of both ends of each range, in rising order.
    pub(crate) fn ends(&self) -> Vec<u64> {
        let mut ends = Vec::new();
        for (before, part) in &self.parts {
            ends.push(*before);
            if let ValueOrRange::Range(steps) = part {
                ends.push(before + steps.len - 1);
            }
        }
        ends
    }

    /// The values that are not part of a range.
    pub(crate) fn singles(&self) -> impl Iterator<Item = &Value> {
        self.parts.iter().filter_map(|(_, part)| if let ValueOrRange::One(value) = part { Some(value) } else { None })
    }

    pub(crate) fn only(&self) -> Option<&Value> {
        match &self.parts[..] {
            [(_, ValueOrRange::One(value))] => Some(value),
            _ => None,
        }
    }

    /// On a fault, also gives the part to blame.
    fn check_distinct(&self, name: &str) -> Result<(), (usize, Fault)> {
        let twice = |value: &Value| {
            Fault::new(format!("`{name}` has the value {} twice", quoted(&value.to_string())), "give each value once")
        };
        let mut singles = std::collections::HashSet::new();
        let mut by_start = Vec::new();
        for (index, (_, part)) in self.parts.iter().enumerate() {
            match part {
                ValueOrRange::One(value) if !singles.insert(value) => return Err((index, twice(value))),
                ValueOrRange::One(value) => {
                    by_start.extend(value.as_number().map(|number| (number.clone(), true, index)))
                }
                ValueOrRange::Range(steps) => by_start.push((steps.get(0), false, index)),
            }
        }
        by_start.sort();

        let (mut open, mut comparisons): (Vec<(Number, &Progression, usize)>, _) = (Vec::new(), 0);
        for (start, _, index) in by_start {
            open.retain(|(end, ..)| *end >= start);
            let steps = if let ValueOrRange::Range(steps) = &self.parts[index].1 { Some(&**steps) } else { None };
            for (_, earlier, earlier_index) in &open {
                let shared = steps
                    .map_or_else(|| earlier.find(&start).map(|_| start.clone()), |steps| earlier.shared_with(steps));
                if let Some(shared) = shared {
                    return Err((index.max(*earlier_index), twice(&Value::Number(shared))));
                }
                comparisons += 1;
                if comparisons > MOST_COMPARISONS {
                    let cause = format!(
                        "`{name}` has over the limit of {} pairs of ranges that span each other",
                        with_commas(MOST_COMPARISONS)
                    );
                    return Err((
                        index,
                        Fault::new(cause, "write interleaved ranges as one, or list the values in a cases file"),
                    ));
                }
            }
            open.extend(steps.map(|steps| (steps.get(steps.len - 1), steps, index)));
        }
        Ok(())
    }
}

fn range(
    parameter: &Parameter,
    ends: [&PlacedText; 2],
    step: Option<&PlacedText>,
    span: &Span,
    limits: Limits,
) -> Result<Vec<ValueOrRange>, Diagnostic> {
    let name = parameter.name;
    let refuse = |cause: String, fix: &str| Fault::new(cause, fix).at(span);
    let [from, to] = ends.map(|end| end.read(|text| parameter.read(text, Origin::Typed)));
    let (from, to) = (from?, to?);
    let position = |end: &Value| match end {
        Value::Number(number) => Ok(number.to_ratio()),
        // Ranks and hands have an order; other words do not.
        Value::Word(index, _) if matches!(parameter.domain, Domain::Words(words) if words.len() >= 10) => {
            Ok(BigInt::from(*index).into())
        }
        _ => Err(refuse(
            format!("a range of `{name}` cannot end at {}", quoted(&end.to_string())),
            "list the values instead",
        )),
    };
    let (first, last) = (position(&from)?, position(&to)?);
    let whole_steps = parameter.domain.is_whole() || from.as_number().is_none();
    let step = step.map_or(Ok(Number::whole(1)), |step| step.read(|text| read_step(text, whole_steps)))?;
    if last < first {
        return Err(refuse(
            format!("the range of `{name}` runs backward, from {from} to {to}, so no step reaches its end"),
            "swap its ends, or list the values",
        ));
    }
    let steps = (&last - &first) / step.to_ratio();
    let Some(len) =
        steps.to_integer().to_u64().and_then(|steps| steps.checked_add(1)).filter(|&len| len <= limits.max_rows)
    else {
        return Err(limits
            .too_many_rows(&format!("with a step of {}, the range of `{name}`", Value::Number(step)))
            .at(span));
    };
    if !steps.is_integer() {
        let cause =
            format!("a step of {} from {from} misses the end of the range of `{name}`, {to}", Value::Number(step));
        return Err(refuse(cause, "give a `step` that divides the distance between the ends"));
    }
    let steps = Progression::new(&first, &step.to_ratio(), len);
    Ok(match parameter.domain {
        Domain::Words(words) => {
            let indices = (0..len).filter_map(|index| steps.get(index).as_whole());
            indices.map(|index| ValueOrRange::One(Value::Word(index as u8, words[index as usize].0))).collect()
        }
        _ if len == 1 => vec![ValueOrRange::One(from)],
        _ => vec![ValueOrRange::Range(Box::new(steps))],
    })
}

fn read_step(text: &str, whole: bool) -> Result<Number, Fault> {
    let reading = spelling::number(text)?;
    if !reading.number.to_ratio().is_positive() {
        return Err(Fault::new(
            format!("a range cannot have a step of {}", quoted(text)),
            "give a `step` above zero, and write the lower end first",
        ));
    }
    if whole && (reading.if_grouped.is_some() || !reading.number.is_whole()) {
        return Err(Fault::new(
            format!("the step {} is not plainly a whole number", quoted(text)),
            "write a whole `step`, with no mark for thousands",
        ));
    }
    Ok(reading.number)
}

/// The values `(first + i × step) / denominator`.
pub(crate) struct Progression {
    first: BigInt,
    step: BigInt,
    denominator: BigInt,
    pub(crate) len: u64,
    /// The same three, if every numerator fits.
    small: Option<[i64; 3]>,
}

impl Progression {
    pub(crate) fn new(from: &BigRational, step: &BigRational, len: u64) -> Self {
        let denominator = from.denom().lcm(step.denom());
        let [first, step] = [from, step].map(|ratio| ratio.numer() * (&denominator / ratio.denom()));
        let small =
            || (&first + &step * len).to_i64().and(Some([first.to_i64()?, step.to_i64()?, denominator.to_i64()?]));
        Self { small: small(), first, step, denominator, len }
    }

    #[inline]
    pub(crate) fn get(&self, index: u64) -> Number {
        match self.small {
            Some([first, step, denominator]) => Number::fraction(first + index as i64 * step, denominator),
            None => BigRational::new(&self.first + &self.step * index, self.denominator.clone()).into(),
        }
    }

    pub(crate) fn find(&self, number: &Number) -> Option<u64> {
        let index = (number.to_ratio() * &self.denominator - &self.first) / &self.step;
        index.is_integer().then(|| index.to_integer().to_u64()).flatten().filter(|&index| index < self.len)
    }

    /// The least value that both hold, by the Chinese remainder theorem.
    pub(crate) fn shared_with(&self, other: &Self) -> Option<Number> {
        let (first, step) = (&self.first * &other.denominator, &self.step * &other.denominator);
        let (other_first, other_step) = (&other.first * &self.denominator, &other.step * &self.denominator);
        let common = step.extended_gcd(&other_step);
        let (times, remainder) = (&other_first - &first).div_rem(&common.gcd);
        let period = &step / &common.gcd * &other_step;
        let start = first.clone().max(other_first);
        let least = &start + (first + step * common.x * times - &start).mod_floor(&period);
        let least = Number::from(BigRational::new(least, &self.denominator * &other.denominator));
        (remainder.is_zero() && self.find(&least).is_some() && other.find(&least).is_some()).then_some(least)
    }
}
