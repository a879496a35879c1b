//! Reads a `[[table.expect]]`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::conditions::conditions;
use super::given::Settings;
use crate::error::{Diagnostics, Fault};
use crate::input::toml::{Placed, PlacedText};
use crate::report::view::{Expectation, Expected};
use crate::schema::Schema;
use crate::value::Number;
use crate::value::spelling::{self, Notation};
use crate::value::style::NumberFormat;

/// How near a result must be to a figure that has no last digit to be unsure of.
const EXACT_WITHIN: f64 = 1e-12;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ExpectSection {
    /// The rows to check. Default all.
    pub(super) r#where: Option<Settings>,
    /// What those rows must hold.
    values: Placed<Settings>,
    /// How far a number may be off. Default one unit of its last digit.
    within: Option<PlacedText>,
    /// Where the figures come from.
    source: Option<String>,
}

pub(super) fn read(expect: &Placed<ExpectSection>, schema: &Schema, errors: &mut Diagnostics) -> Expectation {
    let section = &expect.value;
    let within = section.within.as_ref().and_then(|within| errors.keep(within.read(distance)));
    if section.values.value.0.is_empty() {
        let fault =
            Fault::new("`values` is empty, so nothing would be checked", "write, say, values = { bust = 0.2301 }");
        errors.push(fault.at(&expect.span));
    }
    let pairs = section.values.value.pairs(errors);
    let expected = |(name, typed): (PlacedText, PlacedText)| {
        let field = errors.keep(name.read(|name| schema.find(name)))?;
        let value = errors.keep(typed.read(|text| schema[field].read(text)))?;
        let is_written_as_fraction = schema[field].style.format == NumberFormat::Fraction;
        let within = value.as_number().and(within.or_else(|| usual_distance(&typed.text, is_written_as_fraction)));
        Some(Expected { field, span: typed.span, typed: typed.text, value, within })
    };
    let values = pairs.into_iter().filter_map(expected).collect();
    let conditions = conditions(section.r#where.as_ref(), schema, errors);
    Expectation { span: expect.span.clone(), conditions, values, source: section.source.clone() }
}

fn distance(text: &str) -> Result<f64, Fault> {
    match spelling::number(text)?.number {
        within if within >= Number::whole(0) => Ok(within.to_f64()),
        _ => Err(Fault::new("`within` is negative", "give the greatest distance allowed, such as 0.000001")),
    }
}

/// One unit of the last digit typed. A fraction or a whole number has no such digit, and in a
/// column of exact fractions it must match exactly.
fn usual_distance(typed: &str, is_written_as_fraction: bool) -> Option<f64> {
    match spelling::number(typed).map(|reading| reading.notation) {
        Ok(Notation::Decimal(power @ ..0) | Notation::Percent(power @ ..0)) => {
            Some(format!("1e{power}").parse().unwrap_or(EXACT_WITHIN))
        }
        _ if is_written_as_fraction => None,
        _ => Some(EXACT_WITHIN),
    }
}
