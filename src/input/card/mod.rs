//! Reads a strategy card from a sheet: hands down and upcards across, transposed, or one row for each cell.

mod codes;
mod entries;
mod hands;
mod layouts;
mod read;
#[cfg(test)]
mod tests;

pub(crate) use codes::CODES;
pub(crate) use read::read;
