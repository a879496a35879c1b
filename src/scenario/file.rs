//! Finds scenario files, and reads each into a [`Scenario`].

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::assemble::{Context, assemble};
use super::document::{self, Node, Section};
use super::draft::{CasesDraft, Draft, Entry, ShoesDraft, Typed};
use super::{Invalid, Limits, Scenario, Simulation, Table, encoding, keys, watchers};
use crate::error::{Diagnostics, Error, Fault, Result, Source, Span, quoted};
use crate::models;
use crate::table::{CsvStyle, NumberStyle};

const MOST_BYTES: u64 = 1 << 20;
const DEFAULT_SHEET_ROWS: u64 = 100_000;
const DEFAULT_SEED: u64 = 1;

/// The scenario files that `paths` name, in order. A bad path does not hide the good ones.
pub fn find_files(paths: &[PathBuf]) -> Vec<Result<PathBuf>> {
    let mut found = Vec::new();
    for path in paths {
        match files_at(path) {
            Ok(files) => found.extend(files.into_iter().map(Ok)),
            Err(error) => found.push(Err(error)),
        }
    }
    let mut seen = std::collections::HashSet::new();
    found.retain(|file| {
        file.as_ref().map_or(true, |file| seen.insert(fs::canonicalize(file).unwrap_or_else(|_| file.clone())))
    });

    let mut by_name: HashMap<String, Vec<PathBuf>> = HashMap::new();
    found
        .iter()
        .flatten()
        .for_each(|file| by_name.entry(report_name(file).to_lowercase()).or_default().push(file.clone()));
    let distinct =
        |file: PathBuf| match by_name[&report_name(&file).to_lowercase()].iter().find(|other| **other != file) {
            None => Ok(file),
            Some(other) => Err(Error::input(Fault::new(
                format!("{} and {} would write the same report folder", file.display(), other.display()),
                "rename one of them: names must differ by more than letter case",
            ))),
        };
    found.into_iter().map(|file| file.and_then(distinct)).collect()
}

fn files_at(path: &Path) -> Result<Vec<PathBuf>> {
    if !fs::metadata(path).map_err(|cause| unreadable(path, &cause))?.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let entries =
        fs::read_dir(path).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>());
    let mut files = entries.map_err(|cause| unreadable(path, &cause))?;
    // Editors and file managers leave hidden copies.
    files.retain(|file| {
        file.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml"))
            && !file.is_dir()
            && !report_name(file).starts_with('.')
    });
    files.sort();
    if files.is_empty() {
        return Err(Error::input(Fault::new(
            format!("{} holds no scenario (*.toml) files", path.display()),
            "add one, or run `oddsmith init` for examples",
        )));
    }
    Ok(files)
}

fn unreadable(path: &Path, cause: &io::Error) -> Error {
    let fault = |fix| Fault::new(format!("cannot read {}: {cause}", path.display()), fix);
    match cause.kind() {
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => {
            Error::input(fault("name a scenario file or a folder of them, or run `oddsmith init` for examples"))
        }
        io::ErrorKind::InvalidData => Error::input(fault("save it again as UTF-8")),
        _ => Error::io(&format!("read {}", path.display()), cause),
    }
}

pub fn report_name(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn read_text(path: &Path) -> Result<String> {
    let name = report_name(path);
    if name.starts_with('.')
        || name.contains('\\')
        || name.contains(char::is_control)
        || name.eq_ignore_ascii_case("index.html")
    {
        return Err(Error::input(Fault::new(
            format!("{}: {} cannot be the name of a report folder", path.display(), quoted(&name)),
            "rename the file",
        )));
    }
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|cause| unreadable(path, &cause))?;
    if bytes.len() as u64 > MOST_BYTES {
        let cause = format!("{} is over the limit of 1 MiB for a scenario file", path.display());
        return Err(Error::input(Fault::new(cause, "move long lists of cases into a CSV file, or split the scenario")));
    }
    encoding::text_of(&bytes).map_err(|cause| unreadable(path, &cause))
}

/// Reads a scenario. Tables with errors are left out, so that the others can be checked further.
pub fn load(path: &Path, limits: Limits, errors: &mut Diagnostics) -> Option<Scenario> {
    let source = Source::new(path.display().to_string(), errors.attempt(read_text(path))?, 1);
    let document = document::parse(&source, errors)?;
    let syntax_is_broken = errors.count() > 0;
    let file = Node { value: &document, source: &source }.section(keys::FILE, "a scenario", errors)?;

    let name = report_name(path);
    let csv = csv_style(&file, CsvStyle::default(), errors);
    let mut context = Context::new(path.parent().unwrap_or(Path::new("")), limits);
    let mut names = FileNames::default();
    let mut tables = Vec::new();
    for node in file.node("table").and_then(|node| errors.keep(node.filled_list())).unwrap_or_default() {
        if errors.is_full() {
            break;
        }
        let before = errors.count();
        let Some(section) = node.section(keys::TABLE, "a table", errors) else { continue };
        let Some(mut draft) = draft(&section, csv, &mut names, errors) else { continue };
        draft.incomplete = syntax_is_broken || errors.count() > before;
        let table = table(draft, &section, &mut context, &mut names, errors);
        tables.extend((errors.count() == before).then_some(table));
    }
    Some(Scenario {
        title: file.text("title", errors).unwrap_or_else(|| name.clone()),
        description: file.text("description", errors),
        sheet_rows: file.whole("sheet_rows", errors).unwrap_or(DEFAULT_SHEET_ROWS),
        text: source.text.clone(),
        name,
        tables,
        cases_files: context.cases_files,
        warnings: context.warnings,
    })
}

/// The files of a report so far, in lower case.
#[derive(Default)]
pub struct FileNames(std::collections::HashSet<String>);

impl FileNames {
    /// The section's `name`, and where it stands.
    pub fn claim(&mut self, section: &Section, extension: &str, errors: &mut Diagnostics) -> (String, Span) {
        let span = section.node("name").map_or_else(|| section.span.clone(), Node::span);
        let Some(name) = section.file_name(errors) else { return (String::new(), span) };
        if !self.0.insert(format!("{}.{extension}", name.to_uppercase().to_lowercase())) {
            errors.push(
                Fault::new(
                    format!("the report already has a file `{name}.{extension}`"),
                    "choose a name that differs by more than letter case",
                )
                .at(&span),
            );
        }
        (name, span)
    }
}

fn table(
    draft: Draft,
    section: &Section,
    context: &mut Context,
    names: &mut FileNames,
    errors: &mut Diagnostics,
) -> Table {
    let mut table = assemble(draft, context, errors);
    table.title = section.text("title", errors).unwrap_or(table.title);
    table.description = section.text("description", errors);
    watchers::add(&mut table, section, names, errors);
    table
}

fn draft(section: &Section, file_csv: CsvStyle, names: &mut FileNames, errors: &mut Diagnostics) -> Option<Draft> {
    let (name, span) = names.claim(section, "csv", errors);
    let style = NumberStyle {
        decimals: section.whole("decimals", errors).map(|decimals| decimals as usize),
        percent: section.flag("percent", errors).unwrap_or(false),
    };
    let invalid =
        section.choice("invalid", &[Invalid::Error, Invalid::Skip, Invalid::Blank], errors).unwrap_or(Invalid::Error);
    let simulation = section.section("simulate", errors).map(|simulate| Simulation {
        seed: simulate.whole("seed", errors).unwrap_or(DEFAULT_SEED),
        trials: simulate.whole("trials", errors).unwrap_or(2),
    });
    let csv = csv_style(section, file_csv, errors);
    let grid = section.entries("grid", errors).unwrap_or_default();
    let grid = grid.into_iter().map(|(name, node)| Entry { items: node.items(&name, errors), name }).collect();
    let model = section.read("model", errors, models::find)?;
    Some(Draft {
        grid,
        cases: section.node("cases").and_then(|node| Some((cases(node, errors)?, node.span()))),
        labels: section
            .node("labels")
            .map_or(Vec::new(), Node::list)
            .into_iter()
            .filter_map(|node| errors.keep(node.typed()))
            .collect(),
        rename: section.pairs("rename", errors).unwrap_or_default(),
        shoes: section.section("shoes", errors).and_then(|section| shoes(&section, errors)),
        columns: section.names("columns", errors),
        baseline: baseline(section, errors),
        style,
        invalid,
        simulation,
        csv,
        ..Draft::new(name, span, model)
    })
}

fn baseline(section: &Section, errors: &mut Diagnostics) -> Option<Vec<(Typed, Typed)>> {
    let pairs = section.pairs("baseline", errors)?;
    if pairs.is_empty() {
        errors.push(
            Fault::new("`baseline` names no column", "write, say, baseline = { decks = 1 }")
                .at(&section.node("baseline")?.span()),
        );
    }
    Some(pairs)
}

fn cases(node: Node, errors: &mut Diagnostics) -> Option<CasesDraft> {
    if node.is_text() {
        return errors.keep(node.typed()).map(CasesDraft::File);
    }
    let cases = errors.keep(node.filled_list())?;
    Some(CasesDraft::Inline(
        cases.into_iter().filter_map(|case| Some((case.span(), document::pairs(case, errors)?))).collect(),
    ))
}

fn shoes(section: &Section, errors: &mut Diagnostics) -> Option<ShoesDraft> {
    let (sample, seed) = (section.whole("sample", errors), section.whole("seed", errors));
    if let (Some(seed), None) = (section.node("seed"), section.node("sample")) {
        errors.push(
            Fault::new(
                "`seed` does nothing without `sample`",
                "add sample = N, or leave out the seed to list every shoe",
            )
            .at(&seed.span()),
        );
    }
    let sample = sample.map(|count| (count, seed.unwrap_or(DEFAULT_SEED)));
    Some(ShoesDraft { removed: section.whole("removed", errors)?, sample, span: section.span.clone() })
}

fn csv_style(parent: &Section, inherited: CsvStyle, errors: &mut Diagnostics) -> CsvStyle {
    let Some(section) = parent.section("csv", errors) else { return inherited };
    let decimal = section.choice("decimal", b".,", errors).unwrap_or(inherited.decimal);
    let usual_separator = if decimal == inherited.separator { b';' } else { inherited.separator };
    let separator = section.choice("separator", b",;\t|", errors).unwrap_or(usual_separator);
    if separator == decimal {
        errors.push(
            Fault::new(
                "a comma cannot be both the `separator` and the `decimal` mark",
                "set separator = \";\" or decimal = \".\"",
            )
            .at(&section.span),
        );
    }
    CsvStyle { separator, decimal, bom: section.flag("bom", errors).unwrap_or(inherited.bom) }
}
