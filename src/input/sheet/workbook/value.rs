//! A workbook's cell as text.

use calamine::{Data, ExcelDateTime};

use super::layout::{Position, SheetLayout};
use super::number_format::LabelFormat;
use crate::input::sheet::row::{Content, SheetCell};

/// A spreadsheet keeps 15 digits, so a whole number from here on may have lost its last ones.
const LEAST_LONG_NUMBER: f64 = 1e15;

/// What is known of how a number is shown.
#[derive(Clone, Copy)]
pub(super) enum Look<'a> {
    /// Plainly, unless the layout holds its text.
    Plain,
    Formatted(&'a LabelFormat),
    Unknown,
}

#[derive(Clone)]
pub(super) struct OwnedCell {
    text: String,
    label: Option<String>,
    content: Content,
}

impl OwnedCell {
    /// `None` if the cell is empty.
    pub(super) fn new(data: Data, look: Look, position: Position, layout: &SheetLayout) -> Option<Self> {
        let is_blank_formula = layout.blank_formulas.contains(&position);
        let number = match data {
            Data::Float(number) => Some(number),
            Data::Int(whole) => Some(whole as f64),
            _ => None,
        };
        let (text, content) = match data {
            Data::Empty if is_blank_formula => ("=".to_owned(), Content::UnworkedFormula),
            Data::Empty => return None,
            _ if is_blank_formula && layout.awaits_recalculation && !matches!(data, Data::String(_)) => {
                ("=".to_owned(), Content::UnworkedFormula)
            }
            _ if is_blank_formula && number.is_some() && !layout.has_worked_formula => {
                ("0".to_owned(), Content::DoubtfulZero)
            }
            Data::String(text) => (text, Content::Text),
            Data::Bool(flag) => (if flag { "TRUE" } else { "FALSE" }.to_owned(), Content::Text),
            Data::Int(whole) => number_as_text(whole as f64, look),
            Data::Float(number) => number_as_text(number, look),
            Data::DateTime(moment) => (date_as_text(&moment), Content::Date),
            Data::DateTimeIso(text) | Data::DurationIso(text) => (text, Content::Date),
            Data::Error(error) => (error.to_string(), Content::Error),
        };
        let label =
            number.filter(|_| matches!(content, Content::Number | Content::DoubtfulZero)).and_then(
                |number| match look {
                    Look::Formatted(format) => Some(format.show(number)),
                    Look::Plain | Look::Unknown => layout.shown.get(&position).cloned(),
                },
            );
        (!text.is_empty()).then_some(Self { text, label, content })
    }

    pub(super) fn as_cell(&self) -> SheetCell<'_> {
        SheetCell {
            label: self.label.as_ref().unwrap_or(&self.text),
            content: self.content,
            ..SheetCell::of_text(&self.text)
        }
    }
}

fn number_as_text(number: f64, look: Look) -> (String, Content) {
    if number.abs() >= LEAST_LONG_NUMBER || number.is_nan() {
        return (number.to_string(), Content::LongNumber);
    }
    // Filling a series leaves 0.30000000000000004, which is shown, and meant, as 0.3.
    let text = format!("{number:.14e}").parse().unwrap_or(number).to_string();
    (text, if matches!(look, Look::Unknown) { Content::NumberOfUnknownFormat } else { Content::Number })
}

fn date_as_text(moment: &ExcelDateTime) -> String {
    let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
    match moment.as_f64() {
        days if days < 1.0 => format!("{hour:02}:{minute:02}:{second:02}"),
        days if days.fract() == 0.0 => format!("{year}-{month:02}-{day:02}"),
        _ => format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}"),
    }
}
