//! The JSON Schema of the plain parts of a scenario's sections.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use super::lenience::AS_IT_IS;
use crate::scenario::{Filled, Given, OpenTable, Placed, PlacedText, TextOr, Whole};

/// Implements `JsonSchema` for a type that is always written out in place.
macro_rules! described_as {
    ([$($generics:tt)*] $type:ty, |$generator:pat_param| $schema:expr) => {
        impl<$($generics)*> JsonSchema for $type {
            fn schema_name() -> Cow<'static, str> {
                std::any::type_name::<Self>().into()
            }

            fn inline_schema() -> bool {
                true
            }

            fn json_schema($generator: &mut SchemaGenerator) -> Schema {
                $schema
            }
        }
    };
}

described_as!([] PlacedText, |_| json_schema!({ "type": "string" }));
described_as!([] Given, |_| json_schema!({}));
described_as!([T: JsonSchema] Placed<T>, |generator| generator.subschema_for::<T>());
described_as!([T: JsonSchema] OpenTable<T>, |generator| {
    json_schema!({ "type": "object", "additionalProperties": generator.subschema_for::<T>() })
});
described_as!([T: JsonSchema] TextOr<T>, |generator| {
    json_schema!({ "anyOf": [{ "type": "string", AS_IT_IS: true }, generator.subschema_for::<T>()] })
});
described_as!([T: JsonSchema] Filled<T>, |generator| {
    json_schema!({ "type": "array", "items": generator.subschema_for::<T>(), "minItems": 1 })
});
described_as!([const LEAST: u64, const MOST: u64] Whole<LEAST, MOST>, |_| {
    json_schema!({ "type": "integer", "minimum": LEAST, "maximum": MOST })
});
