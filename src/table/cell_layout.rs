use super::Declaration;

/// Where things stand among a row's cells: keys, results, what play gave, changes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CellLayout {
    pub(crate) keys: usize,
    outputs: usize,
    pub(crate) width: usize,
}

impl CellLayout {
    pub(crate) fn new(declaration: &Declaration, simulated: bool, with_changes: bool) -> Self {
        let (keys, outputs) = (declaration.keys.len(), declaration.outputs.len());
        Self { keys, outputs, width: keys + outputs * (1 + 3 * usize::from(simulated) + usize::from(with_changes)) }
    }

    #[inline]
    pub(crate) fn exact(self, output: usize) -> usize {
        self.keys + output
    }

    /// The first of three cells: the mean, its standard error, and the span of one play.
    pub(crate) fn played(self, output: usize) -> usize {
        self.keys + self.outputs + 3 * output
    }

    pub(crate) fn change(self, output: usize) -> usize {
        self.width - self.outputs + output
    }
}
