//! A workbook's cell as text: its value with all its digits, and what its format shows of a label.

use calamine::{Data, ExcelDateTime};

use super::row::{Content, SheetCell};
use crate::value::spelling::currency_in;

/// A spreadsheet keeps 15 digits, so a whole number from here on may have lost its last ones.
const LEAST_LONG_NUMBER: f64 = 1e15;

/// What is known of how a number is shown.
#[derive(Clone, Copy)]
pub(super) enum Look<'a> {
    /// The file holds that text, unless it is the plain number.
    Stored(Option<&'a str>),
    Formatted(&'a CellFormat),
    Unknown,
}

/// `None` if the cell is empty.
pub(super) fn cell_of(data: Data, look: Look) -> Option<SheetCell> {
    let stored = if let Look::Stored(shown) = look { shown } else { None };
    let (text, content) = match data {
        Data::Empty => return None,
        Data::Int(whole) => return Some(of_number(whole as f64, look)),
        Data::Float(number) => return Some(of_number(number, look)),
        Data::String(text) => (text, Content::Text),
        Data::Bool(flag) => (if flag { "TRUE" } else { "FALSE" }.to_owned(), Content::Text),
        Data::DateTime(moment) => (date_as_text(&moment, look), Content::Date),
        Data::DateTimeIso(text) | Data::DurationIso(text) => (stored.map_or(text, str::to_owned), Content::Date),
        Data::Error(error) => (error.to_string(), Content::Error),
    };
    (!text.is_empty()).then_some(SheetCell::new(text, content))
}

fn of_number(number: f64, look: Look) -> SheetCell {
    if number.abs() >= LEAST_LONG_NUMBER || number.is_nan() {
        return SheetCell::new(number.to_string(), Content::LongNumber);
    }
    let (shown, content) = match look {
        Look::Formatted(own) => (own.label.as_ref().map(|label| label.show(number)), Content::Number(own.currency)),
        Look::Stored(shown) => {
            let currency = shown.and_then(currency_in);
            (shown.filter(|_| currency.is_none()).map(str::to_owned), Content::Number(currency))
        }
        Look::Unknown => (None, Content::NumberOfUnknownFormat),
    };
    SheetCell { text: to_15_digits(number).to_string(), shown, content }
}

/// Filling a series leaves 0.30000000000000004, which is shown, and meant, as 0.3.
fn to_15_digits(number: f64) -> f64 {
    format!("{number:.14e}").parse().unwrap_or(number)
}

fn date_as_text(moment: &ExcelDateTime, look: Look) -> String {
    let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
    match moment.as_f64() {
        // Its hours go on past 24, as in `30:05:00`.
        days if moment.is_duration() => {
            let (sign, seconds) = (if days < 0.0 { "-" } else { "" }, (days.abs() * 86_400.0).round() as u64);
            let start = format!("{sign}{}:{:02}", seconds / 3600, seconds / 60 % 60);
            let has_seconds = !matches!(look, Look::Formatted(format) if !format.has_seconds);
            if has_seconds { format!("{start}:{:02}", seconds % 60) } else { start }
        }
        days if days < 1.0 => format!("{hour:02}:{minute:02}:{second:02}"),
        days if days.fract() == 0.0 => format!("{year}-{month:02}-{day:02}"),
        _ => format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}"),
    }
}

/// What matters of a format code in an xlsx file.
pub(super) struct CellFormat {
    label: Option<LabelFormat>,
    currency: Option<&'static str>,
    has_seconds: bool,
}

impl CellFormat {
    pub(super) fn new(code: &str) -> Self {
        // In `[$€-407]`, the dollar sign only opens the name of a currency.
        let currency = currency_in(&code.replace("[$", "["));
        Self { label: LabelFormat::parse(code), currency, has_seconds: code.contains(['s', 'S']) }
    }
}

/// A format that changes what a label says, by padding or as a percentage: `000`, `"T-"00`, `00000\-0000` or `0.0%`.
struct LabelFormat {
    /// Before the decimal point, and after it.
    pieces: [Vec<Piece>; 2],
    is_percentage: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Piece {
    /// `0` pads, and `#` does not.
    Digit {
        pads: bool,
    },
    Literal(char),
}

fn count_digits(pieces: &[Piece], must_pad: bool) -> usize {
    pieces.iter().filter(|piece| matches!(piece, Piece::Digit { pads } if *pads || !must_pad)).count()
}

impl LabelFormat {
    /// `None` for every other format, under which a label is the plain number.
    fn parse(code: &str) -> Option<Self> {
        let (mut pieces, mut side, mut is_percentage) = ([Vec::new(), Vec::new()], 0, false);
        let mut chars = code.chars();
        while let Some(symbol) = chars.next() {
            is_percentage |= symbol == '%';
            match symbol {
                // The later sections are for negative numbers, zero and text.
                ';' => break,
                '0' | '#' => pieces[side].push(Piece::Digit { pads: symbol == '0' }),
                '.' if side == 0 => side = 1,
                // A colour or a locale, then blank space as wide as the next character.
                '[' => _ = chars.find(|&c| c == ']')?,
                '_' => _ = chars.next()?,
                '"' => pieces[side].extend(chars.by_ref().take_while(|&c| c != '"').map(Piece::Literal)),
                '\\' => pieces[side].push(Piece::Literal(chars.next()?)),
                '%' | '-' | '+' | ' ' | '\u{a0}' | '(' | ')' => pieces[side].push(Piece::Literal(symbol)),
                _ => return None,
            }
        }
        let changes_label =
            count_digits(&pieces[0], true) > 1 || (is_percentage && count_digits(&pieces[0], false) > 0);
        changes_label.then_some(Self { pieces, is_percentage })
    }

    fn show(&self, number: f64) -> String {
        let [before, after] = &self.pieces;
        let [least, most] = [true, false].map(|must_pad| count_digits(after, must_pad).min(15));
        // Spreadsheets round first to 15 significant digits, and then with halves away from zero.
        let scale = 10_u64.pow(most as u32 + if self.is_percentage { 2 } else { 0 });
        let digits = format!("{:0width$.0}", to_15_digits(number.abs() * scale as f64).round(), width = most + 1);
        let (whole, decimals) = digits.split_at(digits.len() - most);

        // Digits fill the code from the right, and its first digit takes all that are left.
        let (mut digits, mut reversed) = (whole.trim_start_matches('0').chars().rev(), Vec::new());
        let first_digit = before.iter().position(|piece| matches!(piece, Piece::Digit { .. }));
        for (index, piece) in before.iter().enumerate().rev() {
            match *piece {
                Piece::Digit { pads } => reversed.extend(digits.next().or(pads.then_some('0'))),
                Piece::Literal(literal) => reversed.push(literal),
            }
            if Some(index) == first_digit {
                reversed.extend(digits.by_ref());
            }
        }
        let mut shown: String = (number < 0.0).then_some('-').into_iter().chain(reversed.into_iter().rev()).collect();
        let decimals = format!("{:0<least$}", decimals.trim_end_matches('0'));
        shown.extend([if decimals.is_empty() { "" } else { "." }, &decimals]);
        shown.extend(after.iter().filter_map(|piece| if let Piece::Literal(own) = piece { Some(own) } else { None }));
        shown
    }
}
