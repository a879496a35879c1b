//! The arguments of `oddsmith table`.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, value_parser};

use crate::input::toml::whole_within;
use crate::report::formats::{EXTRA, Format};
use crate::scenario::TableRequest;
use crate::value::style::NumberStyle;

#[derive(Args)]
pub(super) struct TableArguments {
    /// One of those that `oddsmith models` lists
    model: String,
    /// A parameter's values: one, a list (6,8) or a range (FROM..TO:STEP)
    #[arg(value_name = "NAME=VALUES")]
    settings: Vec<String>,
    /// The results to print, in order [default: all but those on request]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    columns: Vec<String>,
    /// Decimals in results [default: 12 significant digits]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(..=NumberStyle::MOST_DECIMALS as i64))]
    decimals: Option<u8>,
    /// Print exact fractions, for the coin, dice and dealer models
    #[arg(long)]
    fractions: bool,
    /// Add a column from a formula; may be given again
    #[arg(long, value_name = "NAME=FORMULA")]
    compute: Vec<String>,
    /// Keep the rows where a formula is true
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true)]
    filter: Option<String>,
    /// The columns to sort by; a - before a name reverses it
    #[arg(long, value_name = "A,-B", value_delimiter = ',', allow_hyphen_values = true)]
    sort: Vec<String>,
    /// Keep the first so many rows
    #[arg(long, value_name = "N", value_parser = row_count)]
    limit: Option<u64>,
    /// The columns to print, in order: any that the table has
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    show: Vec<String>,
    /// What to print the table as
    #[arg(long, value_name = "FORMAT", default_value = CSV, value_parser = formats())]
    pub(super) format: ChosenFormat,
}

const CSV: &str = "csv";

#[derive(Clone, Copy)]
pub(super) struct ChosenFormat {
    /// `None` for CSV.
    pub(super) extra: Option<&'static Format>,
}

fn formats() -> impl TypedValueParser<Value = ChosenFormat> {
    let names = [CSV].into_iter().chain(EXTRA.iter().map(|format| format.name));
    PossibleValuesParser::new(names).map(|name| ChosenFormat { extra: EXTRA.iter().find(|format| format.name == name) })
}

fn row_count(text: &str) -> Result<u64, String> {
    whole_within("--limit", text, (0, u64::MAX)).map_err(|fault| fault.fix)
}

impl TableArguments {
    pub(super) fn into_request(self) -> TableRequest {
        let Self { model, settings, columns, decimals, fractions, compute, filter, sort, limit, show, format: _ } =
            self;
        let decimals = decimals.map(usize::from);
        TableRequest { model, settings, columns, decimals, fractions, compute, filter, sort, limit, show }
    }
}
