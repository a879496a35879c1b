//! From TOML, cases files and arguments to checked computations and views.
//!
//! `sections` has the keys as they are written. This file reads those at the top, and `tables` has the rest read: by
//! `points` for what to compute, and by `steps`, `show` and `chart` for what to write.

mod arguments;
mod axis;
mod chart;
mod computation;
mod files;
mod grid;
mod points;
mod sections;
mod show;
mod steps;
mod tables;

use std::path::{Path, PathBuf};

pub(crate) use arguments::{TableRequest, toml_value, whole_argument};
pub(crate) use axis::{Axis, Baseline};
pub(crate) use computation::{Computation, FieldSource, Invalid};
pub(crate) use files::{check_report_name, find_files, find_index, read_text, report_name};
use indexmap::IndexSet;
use sections::CsvSection;
pub(crate) use sections::{FileSection, RangeSection};
use tables::Tables;

use crate::error::{Diagnostics, Fault, Source, quoted, with_commas};
use crate::input::toml::{self, Placed, PlacedText};
use crate::report::formats;
use crate::report::view::{CsvStyle, FontFile, Outline};
use crate::user_file::InputFiles;

const DEFAULT_SHEET_ROWS: u64 = 100_000;

/// Room for a collection that has all of Chinese, Japanese and Korean.
const MOST_FONT_BYTES: u64 = 128 << 20;

/// A scenario after checking: every name resolved and every value read.
pub(crate) struct Scenario {
    /// What to compute.
    pub(crate) computations: Vec<Computation>,
    /// What to write.
    pub(crate) outline: Outline,
    /// The scenario's own file, and each that it names, whether or not that could be read.
    pub(crate) input_paths: Vec<PathBuf>,
}

/// The limits that a flag can raise.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub(crate) max_rows: u64,
    pub(crate) max_work: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { max_rows: 1_000_000_000, max_work: 10_000_000_000 }
    }
}

impl Limits {
    fn too_many_rows(self, what: &str) -> Fault {
        let fix = "use fewer values or larger steps, or raise the limit with --max-rows";
        Fault::new(format!("{what} has more than the limit of {} rows", with_commas(self.max_rows)), fix)
    }
}

/// What the tables of one scenario share.
struct Context {
    limits: Limits,
    inputs: InputFiles,
    /// Each once, though several tables may read one file.
    warnings: IndexSet<String>,
    /// What the top of the file sets for all of them.
    csv: CsvStyle,
    formats: Vec<&'static str>,
}

impl Scenario {
    /// Tables with errors are left out, so that the others can be checked further.
    pub(crate) fn load(path: &Path, limits: Limits, errors: &mut Diagnostics) -> Option<Self> {
        let (text, encoding_warning) = errors.attempt(check_report_name(path).and_then(|()| read_text(path)))?;
        let mut file: FileSection = toml::read(&Source::new(path.display().to_string(), &text, 1), errors)?;
        for fault in errors.spans() {
            if let Some(table) = file.table.0.iter_mut().rfind(|table| table.span.start() <= fault.start()) {
                table.value.is_half_read = true;
            }
        }
        let mut scenario = Self::of(file, path, text, limits, errors);
        scenario.outline.warnings.extend(encoding_warning);
        Some(scenario)
    }

    /// The scenario that a file at `path`, with this text, has in its sections.
    fn of(file: FileSection, path: &Path, text: String, limits: Limits, errors: &mut Diagnostics) -> Self {
        let mut context = Context {
            limits,
            inputs: InputFiles::beside(path),
            warnings: IndexSet::new(),
            csv: csv_style(file.csv.as_ref(), CsvStyle::default(), errors),
            formats: format_names(&file.formats.unwrap_or_default(), errors),
        };
        let Tables { computations, views, .. } = Tables::read(&file.table.0, &mut context, errors);
        let font = file.font.and_then(|font| {
            let bytes = context.inputs.open(&font.text, &font.span).and_then(|file| file.bytes(MOST_FONT_BYTES));
            Some(FontFile { bytes: errors.attempt(bytes)?.into(), named_at: font.span })
        });
        let outline = Outline {
            name: report_name(path),
            text,
            publish_scenario: file.publish_scenario.unwrap_or(false),
            title: file.title.filter(|title| !title.trim().is_empty()).unwrap_or_else(|| report_name(path)),
            description: file.description,
            section: file.section.map(|section| section.trim().to_owned()).filter(|section| !section.is_empty()),
            language: file.language.and_then(|tag| errors.keep(tag.read(language_tag))).unwrap_or("en".to_owned()),
            font,
            sheet_rows: file.sheet_rows.map_or(DEFAULT_SHEET_ROWS, |rows| rows.0),
            views,
            inputs: context.inputs.digests,
            warnings: context.warnings.into_iter().collect(),
        };
        Self { computations, outline, input_paths: context.inputs.paths }
    }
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

fn format_names(names: &[PlacedText], errors: &mut Diagnostics) -> Vec<&'static str> {
    let mut found: Vec<_> = names.iter().filter_map(|name| errors.keep(name.read(formats::find_extra))).collect();
    found.sort_unstable();
    found.dedup();
    found
}

fn csv_style(csv: Option<&Placed<CsvSection>>, inherited: CsvStyle, errors: &mut Diagnostics) -> CsvStyle {
    let Some(Placed { value: section, span, .. }) = csv else { return inherited };
    let decimal = section.decimal.map_or(inherited.decimal, |mark| mark as u8);
    let usual_separator = if decimal == inherited.separator { b';' } else { inherited.separator };
    let separator = section.separator.map_or(usual_separator, |separator| separator as u8);
    if separator == decimal {
        let cause = "a comma cannot be both the `separator` and the `decimal` mark";
        errors.push(Fault::new(cause, "set separator = \";\" or decimal = \".\"").at(span));
    }
    CsvStyle { separator, decimal, bom: section.bom.unwrap_or(inherited.bom) }
}
