//! Reads one scenario file.

use std::path::Path;
use std::sync::Arc;

use toml::de::DeValue;

use super::context::Context;
use super::file_formats::{Defaults, csv_style, format_names};
use super::files::{read_text, report_name};
use super::limits::Limits;
use super::points::computation::Computation;
use super::sections::{FileSection, PlacedTable};
use super::tables::Tables;
use super::{document, syntax};
use crate::digest::Digest;
use crate::error::{Diagnostic, Diagnostics, Fault, Source, quoted, with_commas};
use crate::report::view::{CsvStyle, FontFile, Outline};

pub(super) const DEFAULT_LANGUAGE: &str = "en";

const DEFAULT_SHEET_ROWS: u64 = 100_000;

/// About as many whole tables as a file has room for. Far more empty ones fit, and would fill the memory.
const MOST_TABLES: usize = 40_000;

/// A scenario after checking: every name resolved and every value read.
pub(crate) struct Scenario {
    /// What to compute.
    pub(crate) computations: Vec<Computation>,
    /// What to write.
    pub(crate) outline: Outline,
}

/// Tables with errors are left out, so that the others can be checked further.
pub(crate) fn load(path: &Path, limits: Limits, errors: &mut Diagnostics) -> Option<Scenario> {
    let source = Source::new(path.display().to_string(), errors.attempt(read_text(path))?, 1);
    let parsed = syntax::parse(&source, errors)?;
    errors.keep(check_count_of_tables(parsed.root.get_ref(), &source))?;
    let mut file: FileSection = document::read(&parsed.root, &source, errors)?;
    mark_half_read(&mut file.table.0, &parsed.broken_lines);

    let defaults = Defaults {
        csv: csv_style(file.csv.as_ref(), CsvStyle::default(), errors),
        formats: format_names(&file.formats.unwrap_or_default(), errors),
    };
    let folder = path.parent().unwrap_or(Path::new(""));
    let mut context = Context::new(folder, limits);
    let Tables { computations, views, .. } = Tables::read(&file.table.0, &defaults, &mut context, errors);
    let name = report_name(path);
    let mut inputs = context.inputs.digests().to_vec();
    let font = file.font.and_then(|font| {
        let bytes = errors.keep(font.read(|typed| font_bytes(&folder.join(typed.replace('\\', "/")))))?;
        inputs.push((font.text, Digest::of(&bytes)));
        Some(FontFile { bytes: bytes.into(), named_at: font.span })
    });
    let language = file.language.and_then(|tag| errors.keep(tag.read(language_tag)));
    let outline = Outline {
        publish_scenario: file.publish_scenario.unwrap_or(false),
        section: file.section.map(|section| section.trim().to_owned()).filter(|section| !section.is_empty()),
        language: language.unwrap_or_else(|| DEFAULT_LANGUAGE.to_owned()),
        font,
        title: file.title.unwrap_or_else(|| name.clone()),
        description: file.description,
        sheet_rows: file.sheet_rows.map_or(DEFAULT_SHEET_ROWS, |rows| rows.0),
        text: source.text.clone(),
        name,
        views,
        inputs,
        warnings: context.warnings,
    };
    Some(Scenario { computations, outline })
}

fn font_bytes(path: &Path) -> Result<Vec<u8>, Fault> {
    let bytes = if path.is_file() { std::fs::read(path) } else { Err(std::io::Error::other("there is no such file")) };
    let fix = "give the path of a TrueType or OpenType file, from the scenario's folder";
    bytes.map_err(|cause| Fault::new(format!("{}: {cause}", path.display()), fix))
}

/// A tag in the form of BCP 47: a language's code of two or three letters, and then any subtags.
fn language_tag(typed: &str) -> Result<String, Fault> {
    let subtags: Vec<&str> = typed.trim().split(['-', '_']).collect();
    let is_code = matches!(subtags[0].len(), 2 | 3) && subtags[0].bytes().all(|byte| byte.is_ascii_alphabetic());
    let is_subtag = |tag: &&str| (1..=8).contains(&tag.len()) && tag.bytes().all(|byte| byte.is_ascii_alphanumeric());
    if is_code && subtags.iter().all(is_subtag) {
        return Ok(subtags.join("-"));
    }
    Err(Fault::new(format!("`language` cannot be {}", quoted(typed)), "write a language tag, such as de, ja or pt-BR"))
}

fn check_count_of_tables(root: &DeValue, source: &Arc<Source>) -> Result<(), Diagnostic> {
    let lists =
        root.as_table().into_iter().flat_map(|keys| keys.values()).filter_map(|value| value.get_ref().as_array());
    let Some(first_too_many) = lists.filter_map(|tables| tables.get(MOST_TABLES)).next() else { return Ok(()) };
    let cause = format!("the scenario is over the limit of {} tables", with_commas(MOST_TABLES as u64));
    Err(Fault::new(cause, "split it in several files").at(&source.span(first_too_many.span())))
}

/// A table with a syntax error in it may lack anything, so it must never reach a model.
fn mark_half_read(tables: &mut [PlacedTable], broken_lines: &[usize]) {
    for &line in broken_lines {
        if let Some(table) = tables.iter_mut().rfind(|table| table.span.start() <= line) {
            table.is_whole = false;
        }
    }
}
