use crate::error::{Fault, with_commas};

/// The limits that a flag can raise.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub(crate) max_rows: u64,
    pub(crate) max_work: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { max_rows: 1_000_000_000, max_work: 10_000_000_000 }
    }
}

impl Limits {
    pub(crate) fn too_many_rows(self, what: &str) -> Fault {
        Fault::new(
            format!("{what} has more than the limit of {} rows", with_commas(self.max_rows)),
            "use fewer values or larger steps, or raise the limit with --max-rows",
        )
    }
}
