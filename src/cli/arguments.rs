//! The commands and their flags. Each comment is also a line of the help.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use clap::{Args, Parser, Subcommand, value_parser};

use crate::report::formats::EXTRA;
use crate::run::Shard;
use crate::scenario::{Limits, TableRequest, whole_argument};

const MOST_JOBS: u64 = 4096;

/// Exact probability tables and charts for games of chance, from TOML scenario files.
#[derive(Parser)]
#[command(
    name = "oddsmith",
    version,
    after_help = "Start with: oddsmith init && oddsmith build\n\nExit status: 0 done, 1 the work failed, 2 the input or the call is wrong."
)]
pub(super) struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub work: Work,
}

#[derive(Args)]
#[command(next_help_heading = "General options")]
pub(super) struct Work {
    /// Print only errors and warnings
    #[arg(long, short, global = true)]
    pub quiet: bool,
    /// Threads to use [default: one for each core]
    #[arg(long, short, global = true, value_name = "N", value_parser = jobs)]
    pub jobs: Option<NonZeroUsize>,
    /// The most rows that a table may have
    #[arg(long, global = true, value_name = "N", value_parser = limit, default_value_t = Limits::default().max_rows)]
    pub max_rows: u64,
    /// The most steps that solving a point may take; playing it may take ten times as many
    #[arg(long, global = true, value_name = "N", value_parser = limit, default_value_t = Limits::default().max_work)]
    pub max_work: u64,
}

fn jobs(text: &str) -> Result<NonZeroUsize, String> {
    whole_argument::<1, MOST_JOBS>(text).map(|jobs| NonZeroUsize::MIN.saturating_add(jobs as usize - 1))
}

fn limit(text: &str) -> Result<u64, String> {
    whole_argument::<1, { u64::MAX }>(text)
}

fn formats() -> PossibleValuesParser {
    PossibleValuesParser::new(["text", "csv"].into_iter().chain(EXTRA.iter().map(|format| format.name)))
}

#[derive(Args)]
pub(super) struct Scenarios {
    /// Scenario files, or folders of them
    #[arg(value_name = "PATH", default_value = "scenarios")]
    pub paths: Vec<PathBuf>,
}

#[derive(Args)]
pub(super) struct Reports {
    #[command(flatten)]
    pub scenarios: Scenarios,
    /// Where the reports go
    #[arg(long, value_name = "DIR", default_value = "output")]
    pub out: PathBuf,
    /// Also rebuild what is current
    #[arg(long)]
    pub force: bool,
    /// Print, as CSV, each row and cell that differs from the earlier report
    #[arg(long)]
    pub changes: bool,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Build scenario files into reports
    Build {
        #[command(flatten)]
        reports: Reports,
        /// Recompute, change nothing, and fail if the output would change
        #[arg(long)]
        verify: bool,
        /// Compute only part I of N, counting from 1, for `merge`
        #[arg(long, value_name = "I/N", conflicts_with_all = ["changes", "verify"])]
        shard: Option<Shard>,
        /// Build again whenever a scenario, or a file that it names, changes
        #[arg(long, conflicts_with_all = ["shard", "verify"])]
        watch: bool,
    },
    /// Validate scenario files, and show each table's size, time and defaults
    Check(Scenarios),
    /// Print one table
    #[command(
        after_help = "Examples:\n  oddsmith table dealer decks=6,8 peek=false\n  oddsmith table coin stones=1..20 p=0.5..0.9:0.1 q=0.5"
    )]
    Table {
        #[command(flatten)]
        request: TableRequest,
        /// What to print the table as [default: text on a terminal, and else csv]
        #[arg(long, value_name = "FORMAT", value_parser = formats())]
        format: Option<String>,
        /// Also write this call as a new scenario file, with a chart
        #[arg(long, value_name = "FILE")]
        save: Option<PathBuf>,
    },
    /// List the models, or show one's parameters and columns
    Models {
        /// The model to show
        model: Option<String>,
        /// Print the reference page, docs/models.md
        #[arg(long, hide = true)]
        markdown: bool,
        /// Print the list of spellings, docs/spellings.md
        #[arg(long, hide = true)]
        spellings: bool,
    },
    /// Print a built-in pay table, to start one of your own from
    PayTable {
        /// A side bet such as perfect_pairs, or spanish_21
        name: String,
    },
    /// Write the bundled scenarios into DIR/scenarios, overwriting nothing
    Init {
        /// Where to start
        #[arg(value_name = "DIR", default_value = ".")]
        folder: PathBuf,
        /// Also write the script that runs a sweep on Slurm
        #[arg(long)]
        slurm: bool,
    },
    /// Join the parts that `build --shard` wrote into finished reports
    Merge {
        #[command(flatten)]
        reports: Reports,
        /// Where the parts are
        #[arg(long, value_name = "DIR", allow_hyphen_values = true)]
        parts: PathBuf,
        /// Compute whatever no part holds
        #[arg(long)]
        fill: bool,
    },
    /// Print the number of each shard that has no sound part yet
    Missing {
        #[command(flatten)]
        scenarios: Scenarios,
        /// Where the parts are
        #[arg(long, value_name = "DIR", allow_hyphen_values = true)]
        parts: PathBuf,
        /// How many shards there are
        #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(Shard::MOST)))]
        shards: u32,
    },
    /// Answer the coin game in its contest format: t, then t triples n p q, on standard input
    Judge,
    /// Print the JSON Schema for scenario files
    Schema,
    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the licences of oddsmith, of its font and of the crates in it
    Licenses,
}
