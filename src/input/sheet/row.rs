//! One row of a sheet: its cells' text, and where to point in a message.

use std::ops::{ControlFlow, Range};

use crate::error::{Fault, Source, Span, quoted};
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
    Number,
    /// A number in an xls or xlsb file, where we cannot see that 7 is shown as `007`.
    NumberOfUnknownFormat,
    /// A number so long that the spreadsheet may have dropped its last digits.
    LongNumber,
    Date,
    Error,
    /// A formula's 0, in a sheet where no formula has another value. It may be a placeholder.
    DoubtfulZero,
    /// A formula with no value, or with a 0 that the file says is to be worked out on opening.
    UnworkedFormula,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct SheetCell<'a> {
    /// The value, with all its digits.
    pub(crate) text: &'a str,
    /// The same as a label: `007` or `50%` where the sheet shows that.
    pub(crate) label: &'a str,
    pub(crate) content: Content,
    /// The value is that of a cell above, which is merged down over this one.
    pub(crate) is_merged: bool,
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
            Content::Text | Content::Number | Content::NumberOfUnknownFormat | Content::DoubtfulZero => return None,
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
                "the cell holds a formula that was never worked out",
                "write the value instead; or open the workbook in a spreadsheet, recalculate every formula \
                 (Ctrl+Shift+F9 in LibreOffice, Ctrl+Alt+F9 in Excel) and save it",
            ),
        })
    }
}

/// A reader fills one `SheetRow` over and over, so that a long file costs no allocation for each row.
#[derive(Clone, Default)]
pub(crate) struct SheetRow {
    pub(super) file: String,
    /// Counted from 1. In text, the line on which the row starts.
    pub(crate) line: usize,
    pub(crate) follows_empty_row: bool,
    pub(crate) is_hidden: bool,
    /// As in `a, "b, c"`, which release 0.1.0 cut into three cells.
    pub(crate) has_separator_in_padded_quote: bool,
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
    is_merged: bool,
}

impl SheetRow {
    pub(super) fn new(file: String) -> Self {
        Self { file, ..Self::default() }
    }

    pub(super) fn start(&mut self, line: usize) {
        self.line = line;
        self.follows_empty_row = false;
        self.is_hidden = false;
        self.has_separator_in_padded_quote = false;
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
        self.cells.push(StoredCell { text, label, in_quote, content: cell.content, is_merged: cell.is_merged });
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
            is_merged: stored.is_merged,
        })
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

    fn span_of(&self, bytes: Range<usize>) -> Span {
        Source::new(&self.file, self.quote.replace('\r', "\n"), self.line).span(bytes)
    }
}
