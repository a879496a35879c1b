//! Warnings about cases. Each is given once, with the lines that it holds for.

use super::column::CaseColumn;
use crate::error::{counted, quoted};
use crate::input::sheet::Lines;

/// What may not be as the user meant it. A number is a place among the columns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Remark {
    Note,
    NoParameter,
    HiddenRow,
    TookDefault(usize),
    DoubtfulZero(usize),
    UnknownFormat(usize),
    Undecodable(usize),
    OtherCurrency(usize),
    UnfollowedCode(usize),
}

/// Where the cases are written.
#[derive(Clone, Copy)]
pub(super) enum Home<'a> {
    /// In the table of this name. The lines are then the cases' numbers.
    Inline(&'a str),
    Text(&'a str),
    Workbook(&'a str),
}

#[derive(Default)]
pub(super) struct Remarks(Vec<(Remark, String, Lines)>);

impl Remarks {
    /// `example` is called only for the first line.
    pub(super) fn add(&mut self, remark: Remark, line: usize, example: impl FnOnce() -> String) {
        let index = self.0.iter().position(|(known, ..)| *known == remark).unwrap_or_else(|| {
            self.0.push((remark, example(), Lines::default()));
            self.0.len() - 1
        });
        self.0[index].2.add(line);
    }

    pub(super) fn warnings(&self, columns: &[CaseColumn], home: Home) -> impl Iterator<Item = String> {
        self.0.iter().map(move |(remark, example, lines)| {
            let (first, count) = (lines.first().unwrap_or_default(), lines.count());
            let (cause, fix) = in_words(*remark, example, count, columns, home);
            match home {
                Home::Inline(table) if count > 1 => {
                    format!("table `{table}`, case {first} and {} more: {cause}; {fix}", count - 1)
                }
                Home::Inline(table) => format!("table `{table}`, case {first}: {cause}; {fix}"),
                Home::Text(file) | Home::Workbook(file) if count > 1 => {
                    format!("{file}:{first}: {cause} ({lines}); {fix}")
                }
                Home::Text(file) | Home::Workbook(file) => format!("{file}:{first}: {cause}; {fix}"),
            }
        })
    }
}

/// What happened, and what to do if that was not meant.
fn in_words(remark: Remark, example: &str, count: u64, columns: &[CaseColumn], home: Home) -> (String, &'static str) {
    let name = |column: usize| quoted(columns[column].name);
    let (is, gives, takes) = if count == 1 { ("is", "gives", "takes") } else { ("are", "give", "take") };
    let rows = match count {
        1 => format!("the row {}", quoted(example)),
        _ => format!("{} from {} on", counted(count, "row"), quoted(example)),
    };
    match remark {
        Remark::Note => (
            format!("{rows} {gives} no parameter, and {is} left out as a note under the table"),
            "to make a case of a row, write one of its parameters",
        ),
        Remark::NoParameter => (
            format!("{rows} {gives} no parameter, and {is} worked out with every default"),
            "delete a heading or a note, and in a case write one of its parameters",
        ),
        Remark::HiddenRow => (
            format!("{} {is} read like any other", counted(count, "hidden row")),
            "to leave a case out, delete its row",
        ),
        Remark::TookDefault(column) => (
            format!("{} of {} {takes} the default ({example})", counted(count, "empty cell"), name(column)),
            match home {
                Home::Text(_) => {
                    "fill in any other value, also where cells were merged, which a text file does not show"
                }
                _ => "fill in any other value",
            },
        ),
        Remark::DoubtfulZero(column) => (
            format!(
                "{} has a formula stored as 0, like every formula of the sheet, so it may never have been worked out",
                name(column)
            ),
            "recalculate the workbook (Ctrl+Shift+F9 in LibreOffice, Ctrl+Alt+F9 in Excel), or write the value",
        ),
        Remark::UnknownFormat(column) => (
            format!(
                "the label {} holds the number {example}, and this kind of workbook hides from us how it is shown",
                name(column)
            ),
            "to keep leading zeros or a percent sign, save it as xlsx or ods",
        ),
        Remark::Undecodable(column) => (
            format!(
                "the label {} holds characters that were lost in decoding, as in {}",
                name(column),
                quoted(example)
            ),
            "check `encoding`, or type them again",
        ),
        Remark::OtherCurrency(column) => (
            format!("{} mixes currencies ({example}), which are read as plain numbers", name(column)),
            "convert them before they are summed or compared",
        ),
        Remark::UnfollowedCode(column) => (
            format!("the label {} says {example}", name(column)),
            "a label sets nothing: give the rule a column of its own, or keep the codes in a column `rules` that is no label",
        ),
    }
}
