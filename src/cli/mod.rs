//! The command line: arguments, progress and exit status.

mod arguments;
mod checked;
mod describe;
mod save;
mod schema;
mod terminal;

use std::fs;
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, SystemTime};

use clap::{CommandFactory, Parser};
use include_dir::{Dir, include_dir};

use crate::error::{Diagnostics, Error, Fault, IoContext, Result, printable_lines};
use crate::games::blackjack::{VECTORS_VARIABLE, vector_paths};
use crate::publish::ChangeList;
use crate::report::formats::{EXTRA, TEXT};
use crate::run::{Builder, Listener, Publishing};
use crate::scenario::{Limits, Scenario, TableRequest, find_files, find_index};
use crate::workers::Workers;
use crate::{judge, models, report};
use arguments::{Arguments, Command, Reports, Scenarios, Work};
use terminal::Terminal;

static SCENARIOS: Dir = include_dir!("$CARGO_MANIFEST_DIR/scenarios");

const SLURM_SCRIPT: &[u8] = include_bytes!("oddsmith-slurm.sh");

const WATCH_INTERVAL: Duration = Duration::from_millis(200);

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    // Past a cap on file size, a write should fail rather than kill the process.
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default()).ok();
    #[cfg(unix)]
    crate::publish::steps::stop_on_request();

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
    let shows_progress = !(matches!(command, Command::Table { .. }) && io::stdout().is_terminal());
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
        Command::Build { reports: Reports { scenarios, out, changes, .. }, verify: true, .. } => {
            builder()?.verify(&scenarios.paths, &out, changes.then(|| ChangeList::new(&mut stdout)))
        }
        Command::Build { reports: Reports { scenarios, out, force, .. }, shard: Some(shard), .. } => {
            builder().map(|builder| builder.build_shard(&scenarios.paths, &out, shard, force))
        }
        Command::Build { reports: Reports { scenarios, out, mut force, changes }, watch, .. } => {
            let builder = builder()?;
            let mut build = || {
                // Only the first build is forced, or each save would rebuild every report.
                let (force, changes) = (std::mem::take(&mut force), changes.then(|| ChangeList::new(&mut stdout)));
                builder
                    .build(&scenarios.paths, Publishing { out: out.clone(), force, changes, parts: None, fill: false })
            };
            if watch { self::watch(&scenarios.paths, &builder, build) } else { build() }
        }
        Command::Merge { reports: Reports { scenarios, out, force, changes }, parts, fill } => {
            let changes = changes.then(|| ChangeList::new(&mut stdout));
            builder()?.build(&scenarios.paths, Publishing { out, force, changes, parts: Some(parts), fill })
        }
        Command::Check(Scenarios { paths }) => builder().map(|builder| {
            builder.check(&paths, |scenario, plans| print(printable_lines(&checked::checked(scenario, plans)?)))
        }),
        Command::Missing { scenarios, parts, shards } => {
            let missing = builder()?.missing_shards(&scenarios.paths, &parts, shards);
            print(missing.iter().map(|number| format!("{number}\n")).collect::<String>())
        }
        Command::Table { request, format, save } => table(&builder()?, &request, format.as_deref(), save.as_deref()),
        Command::Models { markdown: true, .. } => print(describe::reference_page()),
        Command::Models { spellings: true, .. } => print(describe::spellings_page()),
        Command::Models { model: None, .. } => print(describe::all_models()),
        Command::Models { model: Some(name), .. } => {
            print(describe::model(models::find(&name).map_err(Error::input)?.declaration()))
        }
        Command::Init { folder, slurm } => init(&folder, slurm, terminal),
        Command::PayTable { name } => print(crate::input::pay_table::built_in_text(&name).map_err(Error::input)?),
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

fn table(builder: &Builder, request: &TableRequest, format: Option<&str>, save: Option<&Path>) -> Result<()> {
    if request.model.is_empty() {
        let fix = format!("name one, as in `oddsmith table dealer decks=6`\n\n{}", describe::all_models().trim_end());
        return Err(Error::input(Fault::new("`table` needs a model", fix)));
    }
    let extra = EXTRA.iter().find(|extra| Some(extra.name) == format);
    if let Some(file) = save {
        save::save(builder, request, extra.map(|extra| extra.name), file)?;
    }
    let is_text = format.map_or(io::stdout().is_terminal(), |format| format == TEXT.name);
    builder.table(request, if is_text { Some(&TEXT) } else { extra }, &mut io::stdout().lock())
}

/// Writes out the files that ship inside the program.
fn init(folder: &Path, with_slurm: bool, listener: &dyn Listener) -> Result<()> {
    let scenarios = folder.join("scenarios");
    fs::create_dir_all(&scenarios).on("create", &scenarios)?;
    let bundled = SCENARIOS.files().map(|file| (scenarios.join(file.path()), file.contents()));
    let script = with_slurm.then(|| (folder.join("oddsmith-slurm.sh"), SLURM_SCRIPT));
    for (path, bytes) in bundled.chain(script) {
        let is_new = create(&path, bytes).on("write", &path)?;
        listener.say(&format!("{} {}", if is_new { "wrote" } else { "kept the existing" }, path.display()));
    }
    listener.say("Next: oddsmith build");
    Ok(())
}

/// False if the file exists. A failed write leaves nothing that a later run would keep.
fn create(path: &Path, bytes: &[u8]) -> io::Result<bool> {
    let mut options = fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, if bytes.starts_with(b"#!") { 0o777 } else { 0o666 });
    match options.write(true).create_new(true).open(path) {
        Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        file => file?.write_all(bytes).map(|()| true).inspect_err(|_| drop(fs::remove_file(path))),
    }
}

/// A path, and what tells one version of its file from the next, if there is a file.
#[derive(PartialEq)]
struct Version(PathBuf, Option<(u64, Option<SystemTime>, u64)>);

impl Version {
    fn of(path: &Path) -> Self {
        let stamp = path.metadata().ok().map(|file| {
            // A file that is moved into place may have the size and the time of the one before.
            #[cfg(unix)]
            let identity = std::os::unix::fs::MetadataExt::ino(&file);
            #[cfg(not(unix))]
            let identity = 0;
            (file.len(), file.modified().ok(), identity)
        });
        Self(path.to_owned(), stamp)
    }
}

/// Builds again whenever an input changes. Only a signal ends it.
///
/// It looks at each input by its path a few times a second. That follows a save by rename, a file that does not exist
/// yet and a folder on a network alike, and it cannot see what the build writes.
fn watch(paths: &[PathBuf], builder: &Builder, mut build: impl FnMut() -> Result<()>) -> ! {
    let Builder { limits, listener, .. } = *builder;
    let scenarios = || find_files(paths).into_iter().flatten();
    let own_versions = || scenarios().chain(find_index(paths)).map(|file| Version::of(&file)).collect::<Vec<_>>();
    loop {
        // Each version is noted before its file is read, so a save during the build brings on another.
        let own = own_versions();
        let loaded = scenarios().filter_map(|file| Scenario::load(&file, limits, &mut Diagnostics::default()));
        let named: Vec<PathBuf> = loaded.flat_map(|scenario| scenario.input_paths).collect();
        let named_versions = || named.iter().map(|file| Version::of(file)).collect::<Vec<_>>();
        let built = (own, named_versions());
        build().unwrap_or_else(|error| listener.fail(error));
        listener.say("Watching for changes. Ctrl-C stops.");

        // A file that is still being written is left until it has come to rest.
        let mut earlier = None;
        loop {
            std::thread::sleep(WATCH_INTERVAL);
            let now = (own_versions(), named_versions());
            if now != built && earlier.as_ref() == Some(&now) {
                break;
            }
            earlier = Some(now);
        }
    }
}
