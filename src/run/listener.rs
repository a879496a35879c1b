use crate::error::Error;

/// Told what happens. The command line prints it, and the library keeps only the errors.
pub(crate) trait Listener {
    /// A piece of work begins, of this total cost.
    fn begin(&self, _name: &str, _cost: f64) {}
    fn advance(&self, _cost: f64) {}
    /// The work has ended, well or not.
    fn end(&self) {}
    fn say(&self, _line: &str) {}
    fn warn(&self, _line: &str) {}
    fn fail(&self, error: Error);
}
