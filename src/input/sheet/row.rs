//! One row of a sheet: its cells' text, where to point in a message, and the faults that rows share.

use std::fmt;
use std::ops::Range;

use crate::error::{Diagnostics, Fault, MOST_DIAGNOSTICS, Source, Span, quoted, with_commas};
use crate::value::spelling::{became_a_date, trimmed};

/// Is given each row in turn, and says whether to go on.
pub(crate) type Visit<'a> = &'a mut dyn FnMut(&mut SheetRow) -> bool;

/// What kind of thing a cell holds. In delimited text it is always `Text`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Content {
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

#[derive(Clone)]
pub(crate) struct SheetCell {
    /// The value, with all its digits.
    pub(crate) text: String,
    /// `007` or `50%`, where the sheet shows the value so.
    pub(crate) shown: Option<String>,
    pub(crate) content: Content,
}

pub(crate) static EMPTY_CELL: SheetCell = SheetCell::new(String::new(), Content::Text);

impl SheetCell {
    pub(crate) const fn new(text: String, content: Content) -> Self {
        Self { text, shown: None, content }
    }

    pub(crate) fn is_empty(&self) -> bool {
        !self.text.as_bytes().first().is_some_and(u8::is_ascii_graphic) && trimmed(&self.text).is_empty()
    }

    /// Its text without the padding, if that can be trusted as a value.
    pub(crate) fn value(&self) -> Result<&str, Fault> {
        Err(match self.content {
            Content::LongNumber => {
                let number = self.text.parse().unwrap_or(f64::NAN);
                Fault::new(
                    format!(
                        "a spreadsheet keeps only 15 digits of a number, so {number:e} may have lost its last ones"
                    ),
                    "format the cell as text, and type every digit",
                )
            }
            Content::Date => became_a_date(&self.text),
            Content::Error => {
                Fault::new(format!("the cell holds the error {}", quoted(&self.text)), "mend its formula")
            }
            Content::UnworkedFormula => Fault::new(
                "the cell holds a formula that was never worked out, or every formula of the sheet is 0",
                "write the value instead; or open the workbook in a spreadsheet, recalculate every formula \
                 (Ctrl+Shift+F9 in LibreOffice, Ctrl+Alt+F9 in Excel) and save it",
            ),
            _ => return Ok(trimmed(&self.text)),
        })
    }
}

/// A reader fills one `SheetRow` over and over, so that a long file of text costs no allocation for each row.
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
    /// Where each cell stands in the quote, empty ones included.
    places: Vec<Range<usize>>,
    /// Any beyond the places are left over from a longer row.
    cells: Vec<SheetCell>,
}

impl SheetRow {
    pub(super) fn start(&mut self, line: usize) {
        (self.line, self.last_line) = (line, line);
        self.quote.clear();
        self.places.clear();
    }

    /// Adds a cell to be filled in, which stands at this place in the quote.
    pub(super) fn push(&mut self, place: Range<usize>) -> &mut SheetCell {
        let position = self.len();
        self.places.push(place);
        self.cells.resize_with(self.cells.len().max(position + 1), || EMPTY_CELL.clone());
        self.cells[position].text.clear();
        &mut self.cells[position]
    }

    /// How many cells it has, empty ones included.
    pub(crate) fn len(&self) -> usize {
        self.places.len()
    }

    /// A cell past the end of the row is empty.
    pub(crate) fn cell(&self, position: usize) -> &SheetCell {
        self.cells[..self.len()].get(position).unwrap_or(&EMPTY_CELL)
    }

    pub(crate) fn value(&self, position: usize) -> Result<&str, Fault> {
        self.cell(position).value()
    }

    /// The position and text of each cell that is not empty.
    pub(crate) fn filled(&self) -> impl Iterator<Item = (usize, &str)> {
        let filled = self.cells[..self.len()].iter().enumerate().filter(|(_, cell)| !cell.is_empty());
        filled.map(|(position, cell)| (position, cell.text.as_str()))
    }

    pub(crate) fn span(&self, position: usize) -> Span {
        self.span_of(self.places.get(position).cloned().unwrap_or(self.quote.len()..self.quote.len()))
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
    pub(crate) first_few: Vec<usize>,
    pub(crate) count: u64,
}

impl Lines {
    pub(crate) fn add(&mut self, line: usize) {
        self.count += 1;
        self.first_few.extend((self.first_few.len() < MOST_LISTED).then_some(line));
    }
}

/// `lines 3, 5 and 9`, or `lines 3, 5, … and 40 more`.
impl fmt::Display for Lines {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut items: Vec<String> = self.first_few.iter().map(usize::to_string).collect();
        let last = match self.count - items.len() as u64 {
            0 => items.pop().unwrap_or_default(),
            unlisted => format!("{} more", with_commas(unlisted)),
        };
        write!(out, "lines {} and {last}", items.join(", "))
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

    pub(crate) fn report(self, errors: &mut Diagnostics) {
        self.report_with(errors, |lines| format!("on {lines}"));
    }

    /// `places` says where a fault that is repeated stands.
    pub(crate) fn report_with(self, errors: &mut Diagnostics, places: fn(&Lines) -> String) {
        for (Fault { cause, fix }, span, lines) in self.0 {
            let cause = if lines.count > 1 { format!("{cause} ({})", places(&lines)) } else { cause };
            errors.push(Fault::new(cause, fix).at(&span));
        }
    }
}
