//! The command line: arguments, progress and exit status.

mod arguments;
mod checked;
mod describe;
mod init;
mod schema;
mod spellings;
mod table;
mod terminal;
mod wrap;

use std::io::{self, IsTerminal, Read, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::error::{Error, Fault, IoContext, Result, printable_lines};
use crate::games::blackjack::{VECTORS_VARIABLE, vector_paths};
use crate::publish::ChangeList;
use crate::run::{Builder, Listener, Publishing, ResultSource};
use crate::scenario::Limits;
use crate::workers::Workers;
use crate::{judge, models, report};
use arguments::{Arguments, Command, Work};
use terminal::Terminal;

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    // Past a cap on file size, a write should fail rather than kill the process.
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default()).ok();

    // Once glibc has seen a large block freed, it stops handing each chunk's memory back to the
    // system and faulting it in again, which is a third of a cheap table's time.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(1 << 20)));

    let Arguments { command, work } = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        // A refusal quotes what was typed.
        Err(refusal) if refusal.use_stderr() => {
            write!(io::stderr(), "{}", printable_lines(&refusal.to_string())).ok();
            return ExitCode::from(2);
        }
        Err(help) => help.exit(),
    };
    // A bar would be torn by a table on the same terminal.
    let shows_progress = !(matches!(command, Command::Table(_)) && io::stdout().is_terminal());
    let terminal = Terminal::new(work.quiet, shows_progress);
    if let Err(error) = check_environment().and_then(|()| run(command, &work, &terminal)) {
        terminal.fail(error);
    }
    terminal.exit_code()
}

fn check_environment() -> Result<()> {
    match std::env::var(VECTORS_VARIABLE) {
        Ok(named) if !named.is_empty() && !vector_paths().contains(&named.as_str()) => {
            Err(Error::input(Fault::unknown(VECTORS_VARIABLE, &named, vector_paths())))
        }
        _ => Ok(()),
    }
}

fn print(text: impl AsRef<[u8]>) -> Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(text.as_ref()).and_then(|()| out.flush()).doing("write to standard output")
}

fn run(command: Command, work: &Work, terminal: &Terminal) -> Result<()> {
    let limits = Limits { max_rows: work.max_rows, max_work: work.max_work };
    let builder = || Ok::<_, Error>(Builder { workers: Workers::new(work.jobs)?, limits, listener: terminal });
    let mut stdout = io::stdout();
    match command {
        Command::Build { scenarios, out, changes, verify: true, .. } => {
            builder()?.verify(&scenarios.paths, &out, changes.then(|| ChangeList::new(&mut stdout)))
        }
        Command::Build { scenarios, out, force, shard: Some(shard), .. } => {
            builder().map(|builder| builder.build_shard(&scenarios.paths, &out, shard, force))
        }
        Command::Build { scenarios, out, force, changes, .. } => {
            let publishing = Publishing { out: &out, force, changes: changes.then(|| ChangeList::new(&mut stdout)) };
            builder()?.build(&scenarios.paths, ResultSource::Computed, publishing)
        }
        Command::Merge { scenarios, parts, fill, out, force, changes } => {
            let publishing = Publishing { out: &out, force, changes: changes.then(|| ChangeList::new(&mut stdout)) };
            builder()?.build(&scenarios.paths, ResultSource::Merged { parts: &parts, fill }, publishing)
        }
        Command::Check { scenarios } => builder().map(|builder| {
            builder
                .check(&scenarios.paths, |scenario, plans| print(printable_lines(&checked::checked(scenario, plans)?)))
        }),
        Command::Missing { scenarios, parts, shards } => {
            let missing = builder()?.missing_shards(&scenarios.paths, &parts, shards);
            print(missing.iter().map(|number| format!("{number}\n")).collect::<String>())
        }
        Command::Table(table) => {
            let format = table.format;
            builder()?.table(&table.into_request(), format.extra, &mut io::stdout().lock())
        }
        Command::Models { markdown: true, .. } => print(describe::reference_page()),
        Command::Models { spellings: true, .. } => print(spellings::page()),
        Command::Models { model: None, .. } => print(describe::all_models()),
        Command::Models { model: Some(name), .. } => {
            print(describe::model(models::find(&name).map_err(Error::input)?.declaration()))
        }
        Command::Init { folder, slurm } => init::init(&folder, slurm, terminal),
        Command::Schema => print(format!("{:#}\n", schema::schema())),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "oddsmith", &mut script);
            print(script)
        }
        Command::Judge => {
            let mut input = Vec::new();
            io::stdin().read_to_end(&mut input).doing("read standard input")?;
            print(judge::judge(&input)?)
        }
        Command::Licenses => print(format!(
            "{}\n\nThe charts use the DejaVu fonts:\n\n{}\n\n{}",
            include_str!("../../LICENSE"),
            report::FONT_NOTICE,
            include_str!("../../LICENSE-CRATES")
        )),
    }
}
