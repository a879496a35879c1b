//! The two number formats that change what a label says: zero padding (`007`) and percentages (`50%`).

/// A format code such as `000`, `"T-"00`, `00000\-0000` or `0.0%`.
pub(super) struct LabelFormat {
    /// Up to the decimal point.
    whole: Vec<FormatPiece>,
    least_decimals: usize,
    most_decimals: usize,
    /// The text after the decimals.
    suffix: String,
    is_percentage: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum FormatPiece {
    /// `0`, which pads.
    Digit,
    /// `#`, which does not.
    OptionalDigit,
    Literal(char),
}

impl LabelFormat {
    /// `None` for every other format, under which a label is the plain number.
    pub(super) fn parse(code: &str) -> Option<Self> {
        let mut format = Self {
            whole: Vec::new(),
            least_decimals: 0,
            most_decimals: 0,
            suffix: String::new(),
            is_percentage: false,
        };
        let (mut chars, mut is_past_point) = (code.chars(), false);
        while let Some(symbol) = chars.next() {
            let literal: String = match symbol {
                // The later sections are for negative numbers, zero and text.
                ';' => break,
                '0' | '#' if is_past_point => {
                    format.most_decimals += 1;
                    format.least_decimals += usize::from(symbol == '0');
                    continue;
                }
                '0' | '#' => {
                    format.whole.push(if symbol == '0' { FormatPiece::Digit } else { FormatPiece::OptionalDigit });
                    continue;
                }
                '.' if !is_past_point => {
                    is_past_point = true;
                    continue;
                }
                // A colour or a locale, then blank space as wide as the next character.
                '[' => chars.by_ref().find(|&c| c == ']').map(|_| String::new())?,
                '_' => chars.next().map(|_| String::new())?,
                '"' => chars.by_ref().take_while(|&c| c != '"').collect(),
                '\\' => chars.next()?.into(),
                '%' | '-' | '+' | ' ' | '\u{a0}' | '(' | ')' => symbol.into(),
                _ => return None,
            };
            format.is_percentage |= symbol == '%';
            if is_past_point {
                format.suffix.push_str(&literal);
            } else {
                format.whole.extend(literal.chars().map(FormatPiece::Literal));
            }
        }
        let width = format.whole.iter().filter(|piece| **piece == FormatPiece::Digit).count();
        let has_digit = width > 0 || format.whole.contains(&FormatPiece::OptionalDigit);
        (width > 1 || (format.is_percentage && has_digit)).then_some(format)
    }

    pub(super) fn show(&self, number: f64) -> String {
        let (whole, decimals) = self.digits(number.abs());
        let mut digits = whole.trim_start_matches('0').chars().rev();
        let first_digit = self.whole.iter().position(|piece| !matches!(piece, FormatPiece::Literal(_)));

        // Digits fill the code from the right, and its first digit takes all that are left.
        let mut reversed = Vec::new();
        for (index, piece) in self.whole.iter().enumerate().rev() {
            match piece {
                FormatPiece::Digit => reversed.push(digits.next().unwrap_or('0')),
                FormatPiece::OptionalDigit => reversed.extend(digits.next()),
                FormatPiece::Literal(literal) => reversed.push(*literal),
            }
            if Some(index) == first_digit {
                reversed.extend(digits.by_ref());
            }
        }
        reversed.extend((number < 0.0).then_some('-'));
        let whole: String = reversed.into_iter().rev().collect();
        let point = if decimals.is_empty() { "" } else { "." };
        format!("{whole}{point}{decimals}{}", self.suffix)
    }

    /// The digits before and after the point, rounded as spreadsheets do: first to 15 significant
    /// digits, then with halves away from zero.
    fn digits(&self, size: f64) -> (String, String) {
        let places = self.most_decimals.min(15);
        let scale = 10_u64.pow(places as u32 + if self.is_percentage { 2 } else { 0 });
        let scaled = size * scale as f64;
        let rounded = format!("{scaled:.14e}").parse().unwrap_or(scaled).round();
        let mut whole = format!("{rounded:0width$.0}", width = places + 1);
        let decimals = whole.split_off(whole.len() - places);
        (whole, format!("{:0<least$}", decimals.trim_end_matches('0'), least = self.least_decimals.min(places)))
    }
}

#[cfg(test)]
mod tests {
    use super::LabelFormat;

    #[test]
    fn padding_and_percentages_are_shown() {
        for (code, number, shown) in [
            ("000", 7.0, "007"),
            ("000", 1234.0, "1234"),
            ("000", -7.0, "-007"),
            ("\"T-\"00", 3.0, "T-03"),
            ("00000\\-0000", 12_345_678.0, "01234-5678"),
            ("0%", 0.5, "50%"),
            ("0%", 0.125, "13%"),
            ("0%", 0.285, "29%"),
            ("0.00%", 0.004, "0.40%"),
            ("0.0#\\ %;[Red]-0%", 0.5, "50.0 %"),
        ] {
            assert_eq!(LabelFormat::parse(code).map(|format| format.show(number)).as_deref(), Some(shown), "{code}");
        }
    }

    #[test]
    fn other_formats_leave_the_number_plain() {
        for code in ["General", "0", "0.00", "#,##0", "\"$\"0", "0.00E+00", "# ?/?", "0\"%\"", "@", "%"] {
            assert!(LabelFormat::parse(code).is_none(), "{code}");
        }
    }
}
