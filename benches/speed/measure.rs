//! Clocks, and a folder to run commands in.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

const OURS: &str = env!("CARGO_BIN_EXE_oddsmith");

/// One run of one side of a comparison, giving its seconds.
pub(crate) type Side<'a> = &'a mut dyn FnMut() -> f64;

pub(crate) fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

/// Each side's best time. They take turns, so that a busy machine slows all alike.
pub(crate) fn best_of<const N: usize>(rounds: usize, mut sides: [Side; N]) -> [f64; N] {
    let mut best = [f64::INFINITY; N];
    for _ in 0..rounds {
        best.iter_mut().zip(&mut sides).for_each(|(best, side)| *best = best.min(side()));
    }
    best
}

pub(crate) fn shown(seconds: f64) -> String {
    let (scale, unit) = [(1.0, "s"), (1e3, "ms"), (1e6, "µs")]
        .into_iter()
        .find(|(scale, _)| seconds * scale >= 1.0)
        .unwrap_or((1e9, "ns"));
    let size = seconds * scale;
    format!("{size:.*} {unit}", usize::from(size < 100.0) + usize::from(size < 10.0))
}

/// Prints two times, and the first as a multiple of the second.
pub(crate) fn report(what: &str, [first, second]: [f64; 2]) {
    println!("  {what}: {} and {}, a ratio of {:.2}", shown(first), shown(second), first / second);
}

pub(crate) fn assert_same(ours: &[f64], theirs: &[f64], within: f64) {
    assert!(!ours.is_empty() && ours.len() == theirs.len(), "{} numbers beside {}", ours.len(), theirs.len());
    for (place, (ours, theirs)) in ours.iter().zip(theirs).enumerate() {
        assert!((ours - theirs).abs() <= within, "number {place} is {ours}, but the peer has {theirs}");
    }
}

pub(crate) fn numbers(text: &str) -> Vec<f64> {
    text.split([',', ' ', '\n']).filter_map(|word| word.parse().ok()).collect()
}

/// A temporary folder. Commands run in it, read its file `in`, and write its file `out`.
pub(crate) struct Desk(tempfile::TempDir);

impl Desk {
    pub(crate) fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        desk.write("in", "");
        desk
    }

    pub(crate) fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    pub(crate) fn write(&self, file: &str, text: impl AsRef<[u8]>) {
        fs::write(self.path(file), text).unwrap();
    }

    pub(crate) fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    /// Writes `NAME.toml`, whose one table is `t` and is left out of the workbook.
    pub(crate) fn scenario(&self, name: &str, model: &str, keys: &str) {
        self.write(
            &format!("{name}.toml"),
            format!("sheet_rows = 0\n[[table]]\nname = 't'\nmodel = '{model}'\n{keys}"),
        );
    }

    pub(crate) fn command(&self, program: &Path, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
        // Emptying a file costs time, and some file systems then flush it on closing.
        fs::remove_file(self.path("out")).ok();
        let mut command = Command::new(program);
        command.args(arguments).current_dir(self.0.path());
        command.stdin(File::open(self.path("in")).unwrap()).stdout(File::create(self.path("out")).unwrap());
        command
    }

    fn quietly(&self, program: &Path, arguments: &str) -> Command {
        self.command(program, arguments.split_whitespace().chain(["--quiet"]))
    }

    /// The seconds that oddsmith takes, from start to exit.
    pub(crate) fn time(&self, arguments: &str) -> f64 {
        self.time_of(OURS.as_ref(), arguments)
    }

    /// The same for any build of oddsmith.
    pub(crate) fn time_of(&self, program: &Path, arguments: &str) -> f64 {
        time(self.quietly(program, arguments))
    }

    /// Prints the time of one command beside that of an earlier release, if its program was given.
    pub(crate) fn beside_released(&self, released: Option<&Path>, what: &str, arguments: &str) {
        const ROUNDS: usize = 5;
        let mut ours = || self.time(arguments);
        match released {
            Some(program) => {
                let times = best_of(ROUNDS, [&mut ours, &mut || self.time_of(program, arguments)]);
                report(&format!("{what}, now and before"), times);
            }
            None => println!("  {what}: {}; --released was not given", shown(best_of(ROUNDS, [&mut ours])[0])),
        }
    }

    /// The peak resident memory of oddsmith, with its unit.
    pub(crate) fn memory(&self, arguments: &str) -> String {
        format!("{:.1} MB", self.megabytes(arguments))
    }

    pub(crate) fn megabytes(&self, arguments: &str) -> f64 {
        self.megabytes_of(OURS.as_ref(), arguments)
    }

    /// The peak resident memory of any build of oddsmith, as Linux last showed it before the exit. NaN elsewhere.
    pub(crate) fn megabytes_of(&self, program: &Path, arguments: &str) -> f64 {
        let mut child = self.quietly(program, arguments).spawn().unwrap();
        let mut peak = f64::NAN;
        while child.try_wait().unwrap().is_none() {
            peak = peak_kibibytes(child.id()).unwrap_or(peak);
            std::thread::sleep(Duration::from_millis(1));
        }
        assert!(child.wait().unwrap().success());
        peak * 1024.0 / 1e6
    }
}

fn peak_kibibytes(process: u32) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let line = status.lines().find(|line| line.starts_with("VmHWM"))?;
    line.split_whitespace().nth(1)?.parse().ok()
}

pub(crate) fn time(mut command: Command) -> f64 {
    seconds(|| assert!(command.status().unwrap().success(), "{command:?} failed"))
}
