//! One row of a sheet: its cells' text, where to point in a message, and the faults that rows share.

use std::fmt;
use std::ops::{ControlFlow, Range};

use crate::error::{Diagnostics, Fault, MOST_DIAGNOSTICS, Source, Span, quoted, with_commas};
use crate::value::spelling::{became_a_date, trimmed};

/// Is given each row in turn, and may stop the reading.
pub(crate) type Visit<'a> = &'a mut dyn FnMut(&SheetRow) -> ControlFlow<()>;

/// The same between a format's reader and [`super::SheetReader`], which adds to the row.
pub(super) type VisitMut<'a> = &'a mut dyn FnMut(&mut SheetRow) -> ControlFlow<()>;

/// What kind of thing a cell holds. In delimited text it is always `Text`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Content {
    #[default]
    Text,
    /// With the currency that its format shows.
    Number(Option<&'static str>),
    /// A number in an xls or xlsb file, where we cannot see that 7 is shown as `007`.
    NumberOfUnknownFormat,
    /// A number so long that the spreadsheet may have dropped its last digits.
    LongNumber,
    Date,
    /// Empty, since a cell to its left is merged across it.
    Covered,
    Error,
    /// A formula with no value, or with a 0 that is a placeholder: the file asks for its formulas to be worked out on
    /// opening, or no formula of the sheet has another value.
    UnworkedFormula,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct SheetCell<'a> {
    /// The value, with all its digits.
    pub(crate) text: &'a str,
    /// The same as a label: `007` or `50%` where the sheet shows that.
    pub(crate) label: &'a str,
    pub(crate) content: Content,
}

impl<'a> SheetCell<'a> {
    pub(crate) fn of_text(text: &'a str) -> Self {
        Self { text, label: text, ..Self::default() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        trimmed(self.text).is_empty()
    }

    /// Why the cell cannot be trusted as a value.
    pub(crate) fn fault(&self) -> Option<Fault> {
        Some(match self.content {
            Content::Text | Content::Covered | Content::Number(_) | Content::NumberOfUnknownFormat => return None,
            Content::LongNumber => Fault::new(
                format!(
                    "a spreadsheet keeps only 15 digits of a number, so {:e} may have lost its last ones",
                    self.text.parse().unwrap_or(f64::NAN)
                ),
                "format the cell as text, and type every digit",
            ),
            Content::Date => became_a_date(self.text),
            Content::Error => Fault::new(format!("the cell holds the error {}", quoted(self.text)), "mend its formula"),
            Content::UnworkedFormula => Fault::new(
                "the cell holds a formula that was never worked out, or every formula of the sheet is 0",
                "write the value instead; or open the workbook in a spreadsheet, recalculate every formula \
                 (Ctrl+Shift+F9 in LibreOffice, Ctrl+Alt+F9 in Excel) and save it",
            ),
        })
    }
}

/// A reader fills one `SheetRow` over and over, so that a long file costs no allocation for each row.
#[derive(Clone, Default)]
pub(crate) struct SheetRow {
    /// As messages name it: `games.csv` or `games.xlsx[Sheet1]`.
    pub(crate) file: String,
    /// Counted from 1. In text, a row may go on over several lines.
    pub(crate) line: usize,
    pub(super) last_line: usize,
    pub(crate) follows_empty_row: bool,
    pub(crate) is_hidden: bool,
    /// The row as a message quotes it.
    pub(super) quote: String,
    /// The cells' texts and labels, end to end.
    texts: String,
    cells: Vec<StoredCell>,
}

#[derive(Clone)]
struct StoredCell {
    text: Range<usize>,
    label: Range<usize>,
    in_quote: Range<usize>,
    content: Content,
}

impl SheetRow {
    pub(super) fn new(file: String) -> Self {
        Self { file, ..Self::default() }
    }

    pub(super) fn start(&mut self, line: usize) {
        (self.line, self.last_line) = (line, line);
        self.quote.clear();
        self.texts.clear();
        self.cells.clear();
    }

    /// Adds a cell, which stands at `in_quote` in [`Self::quote`].
    pub(super) fn push(&mut self, cell: SheetCell, in_quote: Range<usize>) {
        let mut store = |text: &str| {
            self.texts.push_str(text);
            self.texts.len() - text.len()..self.texts.len()
        };
        let text = store(cell.text);
        let label = if cell.label == cell.text { text.clone() } else { store(cell.label) };
        self.cells.push(StoredCell { text, label, in_quote, content: cell.content });
    }

    /// How many cells it has, empty ones included.
    pub(crate) fn len(&self) -> usize {
        self.cells.len()
    }

    /// A cell past the end of the row is empty.
    pub(crate) fn cell(&self, position: usize) -> SheetCell<'_> {
        self.cells.get(position).map_or_else(SheetCell::default, |stored| SheetCell {
            text: &self.texts[stored.text.clone()],
            label: &self.texts[stored.label.clone()],
            content: stored.content,
        })
    }

    /// A cell's text without its padding, if it can be trusted as a value.
    pub(crate) fn value(&self, position: usize) -> Result<&str, Fault> {
        let cell = self.cell(position);
        cell.fault().map_or(Ok(trimmed(cell.text)), Err)
    }

    /// The position and text of each cell that is not empty.
    pub(crate) fn filled(&self) -> impl Iterator<Item = (usize, &str)> {
        let texts = self.cells.iter().map(|stored| &self.texts[stored.text.clone()]);
        texts.enumerate().filter(|(_, text)| !trimmed(text).is_empty())
    }

    pub(crate) fn span(&self, position: usize) -> Span {
        let end = self.quote.len();
        self.span_of(self.cells.get(position).map_or(end..end, |stored| stored.in_quote.clone()))
    }

    pub(crate) fn whole_span(&self) -> Span {
        self.span_of(0..self.quote.len())
    }

    pub(super) fn span_of(&self, bytes: Range<usize>) -> Span {
        Source::new(&self.file, &self.quote, self.line).span(bytes)
    }
}

/// How many lines a message lists.
const MOST_LISTED: usize = 20;

/// Some lines of a sheet. Only the first few are kept, so that memory stays flat.
#[derive(Clone, Default)]
pub(crate) struct Lines {
    first_few: Vec<usize>,
    count: u64,
}

impl Lines {
    pub(crate) fn add(&mut self, line: usize) {
        self.count += 1;
        if self.first_few.len() < MOST_LISTED {
            self.first_few.push(line);
        }
    }

    pub(crate) fn first(&self) -> Option<usize> {
        self.first_few.first().copied()
    }

    pub(crate) fn count(&self) -> u64 {
        self.count
    }
}

/// `line 3`, `lines 3, 5 and 9`, or `lines 3, 5, … and 40 more`.
impl fmt::Display for Lines {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut items: Vec<String> = self.first_few.iter().map(usize::to_string).collect();
        let unlisted = self.count - items.len() as u64;
        if unlisted > 0 {
            items.push(format!("{} more", with_commas(unlisted)));
        }
        match &items[..] {
            [] => Ok(()),
            [only] => write!(out, "line {only}"),
            [others @ .., last] => write!(out, "lines {} and {last}", others.join(", ")),
        }
    }
}

/// The faults of a sheet's rows. Each cause is shown at its first place.
#[derive(Default)]
pub(crate) struct RowFaults(Vec<(Fault, Span, Lines)>);

impl RowFaults {
    /// `span` is called only for the first fault with this cause. Past as many as one run shows, causes are dropped.
    pub(crate) fn add(&mut self, fault: Fault, line: usize, span: impl FnOnce() -> Span) {
        let is_full = self.is_full();
        match self.0.iter_mut().find(|(known, ..)| known.cause == fault.cause) {
            Some((.., lines)) if lines.first_few.last() == Some(&line) => {}
            Some((.., lines)) => lines.add(line),
            None if is_full => {}
            None => self.0.push((fault, span(), Lines { first_few: vec![line], count: 1 })),
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether there are as many as one run shows.
    pub(crate) fn is_full(&self) -> bool {
        self.0.len() >= MOST_DIAGNOSTICS
    }

    /// For faults whose lines only number the rows.
    pub(crate) fn report_without_lines(self, errors: &mut Diagnostics) {
        self.report_with(errors, |lines| format!("in {} cases", with_commas(lines.count)));
    }

    pub(crate) fn report(self, errors: &mut Diagnostics) {
        self.report_with(errors, |lines| format!("on {lines}"));
    }

    fn report_with(self, errors: &mut Diagnostics, places: fn(&Lines) -> String) {
        for (Fault { cause, fix }, span, lines) in self.0 {
            let cause = if lines.count > 1 { format!("{cause} ({})", places(&lines)) } else { cause };
            errors.push(Fault::new(cause, fix).at(&span));
        }
    }
}
