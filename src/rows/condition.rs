use super::batch::Row;
use crate::value::Value;

/// One entry of a `where`: the field holds one of these values.
#[derive(Clone)]
pub(crate) struct Condition {
    pub(crate) field: usize,
    pub(crate) values: Vec<Value>,
}

impl Condition {
    pub(crate) fn all_hold(conditions: &[Self], row: Row) -> bool {
        conditions.iter().all(|condition| {
            let datum = row.get(condition.field);
            condition.values.iter().any(|value| datum.is(value))
        })
    }
}
