//! A folder to run the binary in, seeded random numbers, and comparisons with exact fractions.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive, Zero};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_oddsmith");

pub(crate) struct Project(tempfile::TempDir);

#[derive(Debug)]
pub(crate) struct Ran {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub(crate) fn of(command: &mut Command, input: &[u8]) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input).unwrap();
        let output = child.wait_with_output().unwrap();
        let ran = Self {
            code: output.status.code(),
            out: String::from_utf8(output.stdout).unwrap(),
            err: String::from_utf8(output.stderr).unwrap(),
        };
        assert!(!ran.err.contains("panicked"), "{}", ran.err);
        ran
    }

    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}", self.err);
        self
    }

    #[track_caller]
    pub(crate) fn says(self, parts: &[&str]) -> Self {
        for part in parts {
            assert!(self.err.contains(part), "no {part:?} in:\n{}", self.err);
        }
        self
    }
}

impl Project {
    pub(crate) fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With the scenario `r`.
    pub(crate) fn new(scenario: &str) -> Self {
        let project = Self::empty();
        project.scenario(scenario);
        project
    }

    /// With the scenario `r`, whose first table is `t`.
    pub(crate) fn table(model: &str, rest: &str) -> Self {
        Self::new(&table_text(model, rest))
    }

    pub(crate) fn scenario(&self, text: &str) -> &Self {
        self.write("scenarios/r.toml", text)
    }

    pub(crate) fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    pub(crate) fn write(&self, file: &str, bytes: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), bytes).unwrap();
        self
    }

    #[track_caller]
    pub(crate) fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(BINARY);
        command.current_dir(self.0.path()).args(arguments.split_whitespace());
        command
    }

    pub(crate) fn run(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.command(arguments), b"")
    }

    /// Runs after shell commands such as `ulimit`.
    #[cfg(unix)]
    pub(crate) fn run_after(&self, setup: &str, arguments: &str) -> Ran {
        let mut command = Command::new("sh");
        command.current_dir(self.0.path()).args(["-c", &format!("{setup}; exec \"$0\" {arguments}"), BINARY]);
        Ran::of(&mut command, b"")
    }

    /// Builds, and gives the table `t`.
    #[track_caller]
    pub(crate) fn csv(&self) -> String {
        self.run("build").exits(0);
        self.read("output/r/t.csv")
    }

    /// Every file under a folder, hidden ones too.
    pub(crate) fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        files(&self.path(folder))
    }
}

pub(crate) fn table_text(model: &str, rest: &str) -> String {
    format!("[[table]]\nname = \"t\"\nmodel = \"{model}\"\n{rest}\n")
}

pub(crate) fn files(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            found.extend(files(&entry.path()).into_iter().map(|(inner, bytes)| (format!("{name}/{inner}"), bytes)));
        } else {
            found.insert(name, fs::read(entry.path()).unwrap());
        }
    }
    found
}

#[track_caller]
pub(crate) fn assert_same_files(found: &BTreeMap<String, Vec<u8>>, expected: &BTreeMap<String, Vec<u8>>) {
    assert!(!expected.is_empty());
    assert_eq!(found.keys().collect::<Vec<_>>(), expected.keys().collect::<Vec<_>>());
    assert_eq!(found.iter().find(|(name, bytes)| expected[*name] != **bytes).map(|(name, _)| name), None);
}

/// The output of `oddsmith table`.
#[track_caller]
pub(crate) fn table(arguments: &str) -> String {
    Project::empty().run(&format!("table {arguments}")).exits(0).out
}

pub(crate) type Row = BTreeMap<String, String>;

/// A table's rows with every bit of each result. A `+` in a setting stands for a space.
#[track_caller]
pub(crate) fn unrounded(model: &str, settings: &str) -> Vec<Row> {
    let settings: Vec<String> = settings.split_whitespace().map(|setting| setting.replace('+', " ")).collect();
    oddsmith::internal::unrounded(model, &settings).unwrap_or_else(|error| panic!("{error}"))
}

pub(crate) fn rows(csv: &str) -> Vec<Row> {
    csv::Reader::from_reader(csv.as_bytes()).deserialize().map(Result::unwrap).collect()
}

#[track_caller]
pub(crate) fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

/// Within a relative 1e-12, and exactly 0 where the truth is.
#[track_caller]
pub(crate) fn assert_chance(row: &Row, column: &str, truth: &BigRational) {
    let (found, nearest) = (number(row, column), truth.to_f64().unwrap());
    let allowed = if truth.is_zero() { 0.0 } else { (1e-12 * nearest).max(1e-300) };
    assert!(!truth.is_negative() && (found - nearest).abs() <= allowed, "{column} should be {nearest:e} in {row:?}");
}

#[track_caller]
pub(crate) fn assert_near(row: &Row, column: &str, truth: f64, within: f64) {
    assert!((number(row, column) - truth).abs() <= within, "{column} should be {truth:e} in {row:?}");
}

pub(crate) struct Random(Xoshiro256PlusPlus);

impl Random {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub(crate) fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    pub(crate) fn below(&mut self, bound: usize) -> usize {
        (self.bits() % bound as u64) as usize
    }

    pub(crate) fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())].clone()
    }
}
