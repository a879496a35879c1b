//! The values that a grid gives one parameter: single ones, and exact ranges, which are never expanded.

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive, Zero};

use super::Limits;
use super::sections::{Given, RangeSection};
use crate::chunk::Cell;
use crate::declare::{Domain, Origin, Parameter};
use crate::error::{Diagnostic, Diagnostics, Fault, Span, quoted, with_commas};
use crate::input::toml::{Placed, PlacedText};
use crate::value::{Number, Value, spelling};

/// No point has more rows than this, so a longer list of a row key's values is a slip.
const MOST_KEY_VALUES: u64 = 4_000_000;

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
    pub(super) fn read(parameter: &Parameter, given: &Placed<Given>, limits: Limits, errors: &mut Diagnostics) -> Self {
        let (mut values, mut spans) = (Self { parts: Vec::new(), len: 0 }, Vec::new());
        let read = |typed: &PlacedText| typed.read(|text| parameter.read(text, Origin::Typed));
        for item in errors.keep(given.items(parameter.name)).unwrap_or_default() {
            let parts = match &item.value {
                _ if errors.is_full() => break,
                Given::Range(section) => range(parameter, section, &item.span, limits),
                _ => item.one_value(parameter.name).and_then(|typed| Ok(vec![ValueOrRange::One(read(&typed)?)])),
            };
            for part in errors.keep(parts).unwrap_or_default() {
                let len = if let ValueOrRange::Range(steps) = &part { steps.len } else { 1 };
                values.parts.push((values.len, part));
                values.len = values.len.saturating_add(len);
                spans.push(&item.span);
            }
        }
        errors.keep(values.check_distinct(parameter.name).map_err(|(part, fault)| fault.at(spans[part])));
        values
    }

    /// The values of a row key, which is named at `span`, in rising order.
    pub(super) fn read_cells(
        key: &Parameter,
        given: &Placed<Given>,
        span: &Span,
        errors: &mut Diagnostics,
    ) -> Vec<Cell> {
        // They add no rows, so a low `--max-rows` has no bearing on them.
        let values = Self::read(key, given, Limits::default(), errors);
        if values.len > MOST_KEY_VALUES {
            let cause =
                format!("the row key `{}` has over the limit of {} values", key.name, with_commas(MOST_KEY_VALUES));
            errors.push(Fault::new(cause, "use a shorter range, or keep the rows with `filter`").at(span));
            return Vec::new();
        }
        let mut cells: Vec<Cell> = (0..values.len).map(|entry| key.key_cell(&values.get(entry))).collect();
        cells.sort_unstable();
        cells
    }

    pub(crate) fn len(&self) -> u64 {
        self.len
    }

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
        let next = self.parts.iter().skip(1).map(|(before, _)| *before).chain([self.len]);
        let mut ends: Vec<u64> =
            self.parts.iter().zip(next).flat_map(|((before, _), next)| [*before, next - 1]).collect();
        ends.dedup();
        ends
    }

    /// The values that are not part of a range.
    pub(crate) fn singles(&self) -> impl Iterator<Item = &Value> {
        self.parts.iter().filter_map(|(_, part)| if let ValueOrRange::One(value) = part { Some(value) } else { None })
    }

    /// On a fault, also gives the part to blame.
    fn check_distinct(&self, name: &str) -> Result<(), (usize, Fault)> {
        let twice = |value: &Value| {
            Fault::new(format!("`{name}` has the value {} twice", quoted(&value.to_string())), "give each value once")
        };
        let (mut singles, mut by_start) = (std::collections::HashSet::new(), Vec::new());
        for (index, (_, part)) in self.parts.iter().enumerate() {
            match part {
                ValueOrRange::One(value) if !singles.insert(value) => return Err((index, twice(value))),
                ValueOrRange::One(value) => by_start.extend(value.as_number().map(|own| (own.clone(), true, index))),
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
                    let most = with_commas(MOST_COMPARISONS);
                    let cause = format!("`{name}` has over the limit of {most} pairs of ranges that span each other");
                    let fix = "write interleaved ranges as one, or list the values in a cases file";
                    return Err((index, Fault::new(cause, fix)));
                }
            }
            open.extend(steps.map(|steps| (steps.get(steps.len - 1), steps, index)));
        }
        Ok(())
    }
}

fn range(
    parameter: &Parameter,
    range: &RangeSection,
    at: &Span,
    limits: Limits,
) -> Result<Vec<ValueOrRange>, Diagnostic> {
    let (name, refuse) = (parameter.name, |cause: String, fix: &str| Fault::new(cause, fix).at(at));
    let [from, to] = [&range.from, &range.to].map(|end| end.read(|text| parameter.read(text, Origin::Typed)));
    let (from, to) = (from?, to?);
    let position = |end: &Value| match end {
        Value::Number(number) => Ok(number.to_ratio()),
        // Ranks and hands have an order; other words do not.
        Value::Word(index, _) if matches!(parameter.domain, Domain::Words(words) if words.len() >= 10) => {
            Ok(BigInt::from(*index).into())
        }
        _ => {
            let cause = format!("a range of `{name}` cannot end at {}", quoted(&end.to_string()));
            Err(refuse(cause, "list the values instead"))
        }
    };
    let (first, last) = (position(&from)?, position(&to)?);
    let whole_steps = parameter.domain.is_whole() || from.as_number().is_none();
    let step =
        range.step.as_ref().map_or(Ok(Number::whole(1)), |step| step.read(|text| read_step(text, whole_steps)))?;
    if last < first {
        let cause = format!("the range of `{name}` runs backward, from {from} to {to}, so no step reaches its end");
        return Err(refuse(cause, "swap its ends, or list the values"));
    }
    let (steps, shown) = ((&last - &first) / step.to_ratio(), Value::Number(step.clone()));
    let too_many = || limits.too_many_rows(&format!("with a step of {shown}, the range of `{name}`")).at(at);
    let len = 1 + steps.to_integer().to_u64().filter(|&steps| steps < limits.max_rows).ok_or_else(too_many)?;
    if !steps.is_integer() {
        let cause = format!("a step of {shown} from {from} misses the end of the range of `{name}`, {to}");
        return Err(refuse(cause, "give a `step` that divides the distance between the ends"));
    }
    let steps = Progression::new(&first, &step.to_ratio(), len);
    Ok(match parameter.domain {
        Domain::Words(words) => {
            let indices = (0..len).filter_map(|index| steps.get(index).as_whole());
            indices.map(|index| ValueOrRange::One(Value::Word(index as u8, words[index as usize].name))).collect()
        }
        _ if len == 1 => vec![ValueOrRange::One(from)],
        _ => vec![ValueOrRange::Range(Box::new(steps))],
    })
}

fn read_step(text: &str, whole: bool) -> Result<Number, Fault> {
    let reading = spelling::number(text)?;
    if !reading.number.to_ratio().is_positive() {
        let fix = "give a `step` above zero, and write the lower end first";
        return Err(Fault::new(format!("a range cannot have a step of {}", quoted(text)), fix));
    }
    if whole && (reading.if_grouped.is_some() || !reading.number.is_whole()) {
        let fix = "write a whole `step`, with no mark for thousands";
        return Err(Fault::new(format!("the step {} is not plainly a whole number", quoted(text)), fix));
    }
    Ok(reading.number)
}

/// The values `(first + i × step) / denominator`.
struct Progression {
    first: BigInt,
    step: BigInt,
    denominator: BigInt,
    len: u64,
    /// The same three, if every numerator fits.
    small: Option<[i64; 3]>,
}

impl Progression {
    fn new(from: &BigRational, step: &BigRational, len: u64) -> Self {
        let denominator = from.denom().lcm(step.denom());
        let [first, step] = [from, step].map(|ratio| ratio.numer() * (&denominator / ratio.denom()));
        let small =
            || (&first + &step * len).to_i64().and(Some([first.to_i64()?, step.to_i64()?, denominator.to_i64()?]));
        Self { small: small(), first, step, denominator, len }
    }

    fn get(&self, index: u64) -> Number {
        match self.small {
            Some([first, step, denominator]) => Number::fraction(first + index as i64 * step, denominator),
            None => BigRational::new(&self.first + &self.step * index, self.denominator.clone()).into(),
        }
    }

    fn find(&self, number: &Number) -> Option<u64> {
        let index = (number.to_ratio() * &self.denominator - &self.first) / &self.step;
        index.is_integer().then(|| index.to_integer().to_u64()).flatten().filter(|&index| index < self.len)
    }

    /// The least value that both hold, by the Chinese remainder theorem.
    fn shared_with(&self, other: &Self) -> Option<Number> {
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
