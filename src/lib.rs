//! Exact probability tables and charts for games of chance, from TOML scenario files.
//!
//! Before rounding, chances and expected counts are within a relative 1e-12 of the truth, and gains
//! within an absolute 1e-12. The same input gives the same bytes on any number of threads.
//!
//! The library does what the commands `oddsmith build` and `oddsmith table` do:
//!
//! ```
//! let mut options = oddsmith::Options::default();
//! options.columns = vec!["bust".into()];
//! options.decimals = Some(6);
//!
//! let mut csv = Vec::new();
//! oddsmith::table("dealer", &["decks=8", "upcard=A"], &options, &mut csv)?;
//! assert_eq!(csv, b"decks,upcard,bust\n8,A,0.166904\n");
//! # Ok::<(), oddsmith::Error>(())
//! ```

mod batch;
mod chunk;
mod cli;
mod declare;
mod digest;
mod error;
mod games;
mod guard;
mod input;
mod judge;
mod models;
mod publish;
mod report;
mod run;
mod scenario;
mod schema;
mod shape;
mod spill;
mod user_file;
mod value;
mod workers;

use std::cell::RefCell;
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::Path;

use error::{Diagnostics, Fault};
pub use error::{Error, ErrorKind};
use run::{Builder, Publishing};
use scenario::{Limits, TableRequest};
use value::style::NumberStyle;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// For this crate's own binary, tests and benchmarks. Nothing here is a promise.
#[doc(hidden)]
pub mod internal {
    pub use crate::cli::main;
    pub use crate::games::{blackjack, coin, counting, dice, sim};
    pub use crate::judge::judge;
    pub use crate::publish::steps::BEFORE_STEP;
    #[cfg(unix)]
    pub use crate::publish::steps::stop_on_request;
    pub use crate::run::{Comparison, unrounded};
    pub use crate::value::digits;
}

/// How to run. Start from [`Options::default`], and set what differs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// How many threads to use. `None` uses every core.
    pub jobs: Option<NonZeroUsize>,
    /// The most rows that a table may have.
    pub max_rows: u64,
    /// The most steps that solving a point may take. Playing it may take ten times as many.
    pub max_work: u64,
    /// For [`build`]: also rebuild the reports that are current.
    pub force: bool,
    /// For [`table`]: the results to write, in order. Empty means all.
    pub columns: Vec<String>,
    /// For [`table`]: the decimals in results, up to 15. `None` gives 12 significant digits.
    pub decimals: Option<usize>,
}

impl Default for Options {
    fn default() -> Self {
        let Limits { max_rows, max_work } = Limits::default();
        Self { jobs: None, max_rows, max_work, force: false, columns: Vec::new(), decimals: None }
    }
}

fn silently(options: &Options, work: impl FnOnce(&Builder) -> Result<(), Error>) -> Result<(), Error> {
    let errors = RefCell::new(Diagnostics::default());
    let limits = Limits { max_rows: options.max_rows, max_work: options.max_work };
    let result = work(&Builder { workers: workers::Workers::new(options.jobs)?, limits, listener: &errors });
    errors.borrow_mut().attempt(result);
    errors.into_inner().finish()
}

/// Builds a scenario file, or every `*.toml` in a folder, into the folder `out`. Prints nothing.
///
/// # Errors
///
/// Gives the errors of every scenario that failed. The others are still built, and the earlier
/// report of one that failed stays as it was.
pub fn build(scenarios: impl AsRef<Path>, out: impl AsRef<Path>, options: &Options) -> Result<(), Error> {
    let publishing = Publishing { out: out.as_ref().to_owned(), force: options.force, ..Publishing::default() };
    silently(options, |builder| builder.build(&[scenarios.as_ref().to_owned()], publishing))
}

/// Writes one table as CSV. Each setting is `NAME=VALUES`, as on the command line.
///
/// # Errors
///
/// Wrong input is refused before anything is written.
pub fn table(model: &str, settings: &[&str], options: &Options, mut out: impl Write) -> Result<(), Error> {
    if options.decimals > Some(NumberStyle::MOST_DECIMALS) {
        return Err(Error::input(Fault::new("`decimals` is over 15", "ask for 0 to 15 decimals")));
    }
    let request = TableRequest {
        model: model.to_owned(),
        settings: settings.iter().map(|&setting| setting.to_owned()).collect(),
        columns: options.columns.clone(),
        decimals: options.decimals,
        ..TableRequest::default()
    };
    silently(options, |builder| builder.table(&request, None, &mut out))
}
