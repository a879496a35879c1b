/// How much of a column must be worked out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Need {
    #[default]
    Nothing,
    Value,
    /// The exact fraction too.
    Fraction,
}

/// What is needed of each field of a schema. Results are computed only on request, so each
/// table passes its needs back to its source.
#[derive(Clone, Default)]
pub(crate) struct Needs(Vec<Need>);

impl Needs {
    pub(crate) fn of(&self, field: usize) -> Need {
        self.0.get(field).copied().unwrap_or_default()
    }

    pub(crate) fn has(&self, field: usize) -> bool {
        self.of(field) != Need::Nothing
    }

    pub(crate) fn add(&mut self, field: usize, need: Need) {
        self.0.resize(self.0.len().max(field + 1), Need::Nothing);
        self.0[field] = self.0[field].max(need);
    }

    pub(crate) fn add_values(&mut self, fields: impl IntoIterator<Item = usize>) {
        fields.into_iter().for_each(|field| self.add(field, Need::Value));
    }

    /// Adds what other needs ask of the first `fields` fields.
    pub(crate) fn add_all(&mut self, other: &Self, fields: usize) {
        (0..fields).for_each(|field| self.add(field, other.of(field)));
    }
}
