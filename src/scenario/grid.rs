//! One parameter's values in a grid: single values and exact ranges, which are never expanded.

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive, Zero};

use super::draft::Item;
use super::limits::Limits;
use super::typed::Typed;
use crate::error::{Diagnostic, Diagnostics, Fault, Span, quoted, with_commas};
use crate::table::{Domain, Origin, Parameter};
use crate::value::{Number, Value, spelling};

/// Ranges that span the same stretch are compared in pairs, up to this many.
const MOST_COMPARISONS: u64 = 20_000;

/// The values `(first + i × step) / denominator`.
struct Steps {
    first: BigInt,
    step: BigInt,
    denominator: BigInt,
    len: u64,
    /// The same three, if every numerator fits.
    small: Option<[i64; 3]>,
}

impl Steps {
    fn new(from: &BigRational, step: &BigRational, len: u64) -> Self {
        let denominator = from.denom().lcm(step.denom());
        let [first, step] = [from, step].map(|ratio| ratio.numer() * (&denominator / ratio.denom()));
        let small =
            || (&first + &step * len).to_i64().and(Some([first.to_i64()?, step.to_i64()?, denominator.to_i64()?]));
        Self { small: small(), first, step, denominator, len }
    }

    #[inline]
    fn get(&self, place: u64) -> Number {
        match self.small {
            Some([first, step, denominator]) => Number::fraction(first + place as i64 * step, denominator),
            None => BigRational::new(&self.first + &self.step * place, self.denominator.clone()).into(),
        }
    }

    fn find(&self, number: &Number) -> Option<u64> {
        let place = (number.to_ratio() * &self.denominator - &self.first) / &self.step;
        place.is_integer().then(|| place.to_integer().to_u64()).flatten().filter(|&place| place < self.len)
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

enum Part {
    One(Value),
    Steps(Box<Steps>),
}

pub struct Values {
    /// Each with the number of values before it.
    parts: Vec<(u64, Part)>,
    len: u64,
}

impl Values {
    pub fn read(parameter: &Parameter, items: &[Item], limits: Limits, errors: &mut Diagnostics) -> Self {
        let (mut values, mut spans) = (Self { parts: Vec::new(), len: 0 }, Vec::new());
        for item in items {
            if errors.is_full() {
                break;
            }
            let (parts, span) = match item {
                Item::One(typed) => (
                    typed.read(|text| parameter.read(text, Origin::Typed)).map(|value| vec![Part::One(value)]),
                    &typed.span,
                ),
                Item::Range { from, to, step, span } => {
                    (range(parameter, [from, to], step.as_ref(), span, limits), span)
                }
            };
            for part in errors.keep(parts).unwrap_or_default() {
                let len = if let Part::Steps(steps) = &part { steps.len } else { 1 };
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

    pub fn len(&self) -> u64 {
        self.len
    }

    #[inline]
    pub fn get(&self, place: u64) -> Value {
        match &self.parts[self.parts.partition_point(|(before, _)| *before <= place) - 1] {
            (_, Part::One(value)) => value.clone(),
            (before, Part::Steps(steps)) => Value::Number(steps.get(place - before)),
        }
    }

    pub fn find(&self, value: &Value) -> Option<u64> {
        self.parts.iter().find_map(|(before, part)| match part {
            Part::One(own) => (own == value).then_some(*before),
            Part::Steps(steps) => Some(before + steps.find(value.as_number()?)?),
        })
    }

    /// The values that are not part of a range.
    pub fn singles(&self) -> impl Iterator<Item = &Value> {
        self.parts.iter().filter_map(|(_, part)| if let Part::One(value) = part { Some(value) } else { None })
    }

    pub fn only(&self) -> Option<&Value> {
        match &self.parts[..] {
            [(_, Part::One(value))] => Some(value),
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
        for (place, (_, part)) in self.parts.iter().enumerate() {
            match part {
                Part::One(value) if !singles.insert(value) => return Err((place, twice(value))),
                Part::One(value) => by_start.extend(value.as_number().map(|number| (number.clone(), true, place))),
                Part::Steps(steps) => by_start.push((steps.get(0), false, place)),
            }
        }
        by_start.sort();

        let (mut open, mut comparisons): (Vec<(Number, &Steps, usize)>, _) = (Vec::new(), 0);
        for (start, _, place) in by_start {
            open.retain(|(end, ..)| *end >= start);
            let steps = if let Part::Steps(steps) = &self.parts[place].1 { Some(&**steps) } else { None };
            for (_, earlier, earlier_place) in &open {
                let shared = steps
                    .map_or_else(|| earlier.find(&start).map(|_| start.clone()), |steps| earlier.shared_with(steps));
                if let Some(shared) = shared {
                    return Err((place.max(*earlier_place), twice(&Value::Number(shared))));
                }
                comparisons += 1;
                if comparisons > MOST_COMPARISONS {
                    let cause = format!(
                        "`{name}` has over the limit of {} pairs of ranges that span each other",
                        with_commas(MOST_COMPARISONS)
                    );
                    return Err((
                        place,
                        Fault::new(cause, "write interleaved ranges as one, or list the values in a cases file"),
                    ));
                }
            }
            open.extend(steps.map(|steps| (steps.get(steps.len - 1), steps, place)));
        }
        Ok(())
    }
}

fn range(
    parameter: &Parameter,
    ends: [&Typed; 2],
    step: Option<&Typed>,
    span: &Span,
    limits: Limits,
) -> Result<Vec<Part>, Diagnostic> {
    let name = parameter.name;
    let refuse = |cause: String, fix: &str| Fault::new(cause, fix).at(span);
    let [from, to] = ends.map(|end| end.read(|text| parameter.read(text, Origin::Typed)));
    let (from, to) = (from?, to?);
    let position = |end: &Value| match end {
        Value::Number(number) => Ok(number.to_ratio()),
        // Ranks and hands have an order; other words do not.
        Value::Word(place, _) if matches!(parameter.domain, Domain::Words(words) if words.len() >= 10) => {
            Ok(BigInt::from(*place).into())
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
    let steps = Steps::new(&first, &step.to_ratio(), len);
    Ok(match parameter.domain {
        Domain::Words(words) => {
            let places = (0..len).filter_map(|place| steps.get(place).as_whole());
            places.map(|place| Part::One(Value::Word(place as u8, words[place as usize].0))).collect()
        }
        _ if len == 1 => vec![Part::One(from)],
        _ => vec![Part::Steps(Box::new(steps))],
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
