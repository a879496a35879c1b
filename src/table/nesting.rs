/// How an axis runs through a table's points: point `number` has the entry `number / stride % len`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Nesting {
    pub(crate) stride: u64,
    pub(crate) len: u64,
}

impl Nesting {
    pub(crate) fn entry(self, number: u64) -> u64 {
        number / self.stride % self.len
    }
}
