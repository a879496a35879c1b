//! What a scenario gives for a parameter: a value, a range, or a list of them.

use std::fmt;

use serde::Deserialize;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};

use super::points::GridItem;
use crate::error::{Diagnostic, Diagnostics, Fault};
use crate::input::toml::{Entries, Placed, PlacedText, described_as, empty_list};
use crate::value::spelling;

pub(crate) enum Given {
    One(String),
    Range(Box<RangeSection>),
    List(Vec<Placed<Given>>),
}

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct RangeSection {
    /// The first value.
    pub(super) from: PlacedText,
    /// The last value, which the steps must reach.
    pub(super) to: PlacedText,
    /// Default 1.
    pub(super) step: Option<PlacedText>,
}

// With no `type`, the schema takes a value or a list too, and holds only a table to the keys of a range.
described_as!([] Given, |generator| {
    let mut range = generator.subschema_for::<RangeSection>();
    range.remove("type");
    range
});

impl<'de> Deserialize<'de> for Given {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(GivenVisitor)
    }
}

struct GivenVisitor;

impl<'de> Visitor<'de> for GivenVisitor {
    type Value = Given;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a value, a range or a list")
    }

    fn visit_str<E>(self, text: &str) -> Result<Given, E> {
        Ok(Given::One(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Given, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items)).map(Given::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, keys: A) -> Result<Given, A::Error> {
        Box::deserialize(MapAccessDeserializer::new(keys)).map(Given::Range)
    }
}

impl Placed<Given> {
    /// One value of the parameter `name`. For weights and a ramp of bets, that may be a list of numbers.
    fn one_value(&self, name: &PlacedText) -> Result<PlacedText, Diagnostic> {
        let text = match &self.value {
            Given::One(text) => Some(text.clone()),
            Given::List(items) if matches!(&*spelling::plain_name(&name.text), "weights" | "bets") => joined(items),
            _ => None,
        };
        let refusal = || Fault::new("expected one value, but found several", "write one value here").at(&self.span);
        text.map(|text| PlacedText { text, span: self.span.clone() }).ok_or_else(refusal)
    }

    /// The values of the parameter `name`: one, or a list, each of which may be a range.
    pub(super) fn items(&self, name: &PlacedText, errors: &mut Diagnostics) -> Vec<GridItem> {
        let items = match (self.one_value(name), &self.value) {
            (Ok(value), _) => return vec![GridItem::One(value)],
            (_, Given::List(items)) => &items[..],
            _ => std::slice::from_ref(self),
        };
        if items.is_empty() {
            errors.push(empty_list().at(&self.span));
        }
        let item = |item: &Self| match &item.value {
            Given::Range(range) => Some(GridItem::Range {
                from: range.from.clone(),
                to: range.to.clone(),
                step: range.step.clone(),
                span: item.span.clone(),
            }),
            _ => errors.keep(item.one_value(name)).map(GridItem::One),
        };
        items.iter().filter_map(item).collect()
    }
}

/// A list of single numbers as one value, with spaces between them.
fn joined(items: &[Placed<Given>]) -> Option<String> {
    let is_single_number = |text: &str| !spelling::trimmed(text).contains([' ', ';']) && text.matches(',').count() < 2;
    let numbers = items.iter().map(|item| match &item.value {
        Given::One(text) if is_single_number(text) => Some(text.as_str()),
        _ => None,
    });
    Some(numbers.collect::<Option<Vec<_>>>()?.join(" "))
}

/// A table from names to what is given for each.
pub(crate) type Settings = Entries<Placed<Given>>;

impl Settings {
    /// Each name with its one value.
    pub(super) fn pairs(&self, errors: &mut Diagnostics) -> Vec<(PlacedText, PlacedText)> {
        self.0.iter().filter_map(|(name, given)| Some((name.clone(), errors.keep(given.one_value(name))?))).collect()
    }
}
