use super::grid::GridValues;
use crate::chunk::Cell;
use crate::declare::Parameter;
use crate::error::{Fault, with_commas};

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
