//! Finds the scenario files and the `index.md` of a command, and reads their text.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::error::{Error, Fault, Result, quoted};
use crate::user_file::{encoding_warning, text_of};
use crate::value::spelling;

const MOST_BYTES: u64 = 1 << 20;

/// The scenario files that `paths` name, in order. A bad path does not hide the good ones.
pub(crate) fn find_files(paths: &[PathBuf]) -> Vec<Result<PathBuf>> {
    let (mut found, mut seen, mut by_name) = (Vec::new(), HashSet::new(), HashMap::<String, Vec<PathBuf>>::new());
    for path in paths {
        let files = files_at(path).map_err(|error| found.push(Err(error))).unwrap_or_default();
        for file in files.into_iter().filter(|file| seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone()))) {
            by_name.entry(report_name(&file).to_lowercase()).or_default().push(file.clone());
            found.push(Ok(file));
        }
    }
    let distinct = |file: PathBuf| {
        let mut namesakes = by_name[&report_name(&file).to_lowercase()].iter();
        let Some(other) = namesakes.find(|other| **other != file) else { return Ok(file) };
        let cause = format!("{} and {} would write the same report folder", file.display(), other.display());
        Err(Error::input(Fault::new(cause, "rename one of them: names must differ by more than letter case")))
    };
    found.into_iter().map(|file| file.and_then(distinct)).collect()
}

fn files_at(path: &Path) -> Result<Vec<PathBuf>> {
    if !fs::metadata(path).map_err(|cause| unreadable(path, &cause))?.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let files = fs::read_dir(path).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> = files.map_err(|cause| unreadable(path, &cause))?;
    // Editors and file managers leave hidden copies.
    files.retain(|file| {
        file.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml"))
            && !file.is_dir()
            && !report_name(file).starts_with('.')
            && !is_pay_table(file)
    });
    files.sort();
    if files.is_empty() {
        let cause = format!("{} holds no scenario (*.toml) files", path.display());
        return Err(Error::input(Fault::new(cause, "add one, or run `oddsmith init` for examples")));
    }
    Ok(files)
}

/// A pay table is TOML too, and its natural place is beside the scenario that names it.
fn is_pay_table(file: &Path) -> bool {
    let Some((text, _)) = file.is_file().then(|| read_text(file).ok()).flatten() else { return false };
    let (document, _) = toml::de::DeTable::parse_recoverable(&text);
    let has = |name: &str| document.get_ref().keys().any(|key| spelling::plain_name(key.get_ref()) == name);
    has("line") && !has("table")
}

fn unreadable(path: &Path, cause: &io::Error) -> Error {
    if !matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) {
        return Error::io(&format!("read {}", path.display()), cause);
    }
    let fix = "name a scenario file or a folder of them, or run `oddsmith init` for examples";
    Error::input(Fault::new(format!("cannot read {}: {cause}", path.display()), fix))
}

pub(crate) fn report_name(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub(crate) fn check_report_name(path: &Path) -> Result<()> {
    let name = report_name(path);
    let is_unfit = |c: char| c == '\\' || c.is_control();
    if name.starts_with('.') || name.contains(is_unfit) || name.eq_ignore_ascii_case("index.html") {
        let cause = format!("{}: {} cannot be the name of a report folder", path.display(), quoted(&name));
        return Err(Error::input(Fault::new(cause, "rename the file")));
    }
    Ok(())
}

/// The text, and a warning if it is not Unicode.
pub(crate) fn read_text(path: &Path) -> Result<(String, Option<String>)> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|cause| unreadable(path, &cause))?;
    if bytes.len() as u64 > MOST_BYTES {
        let cause = format!("{} is over the limit of 1 MiB for a scenario file", path.display());
        return Err(Error::input(Fault::new(cause, "move long lists of cases into a CSV file, or split the scenario")));
    }
    let (text, encoding) = text_of(&bytes);
    Ok((text, encoding_warning(&path.file_name().unwrap_or_default().to_string_lossy(), encoding)))
}

/// The text that introduces the site: the first `index.md` in one of these folders, or beside one of these files.
pub(crate) fn find_index(paths: &[PathBuf]) -> Option<PathBuf> {
    let beside = |path: &PathBuf| if path.is_dir() { path.join("index.md") } else { path.with_file_name("index.md") };
    paths.iter().map(beside).find(|file| file.is_file())
}
