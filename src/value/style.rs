//! How a column's numbers are written.

use super::digits;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum NumberFormat {
    #[default]
    Number,
    Percent,
    /// 0.08 as `1 in 12.5`, and 0 as `never`.
    OneIn,
    /// In lowest terms. Only for columns whose exact values are known.
    Fraction,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct NumberStyle {
    pub(crate) format: NumberFormat,
    /// `None` gives programs 12 significant digits, and readers 6.
    pub(crate) decimals: Option<usize>,
}

impl NumberStyle {
    pub(crate) const MOST_DECIMALS: usize = 15;

    /// Whether it leaves parameters and whole numbers in their one printed form.
    pub(crate) fn is_plain(self) -> bool {
        self == Self::default()
    }

    /// Appends a number, with `mark` for its decimal point.
    #[inline]
    pub(crate) fn write(self, out: &mut Vec<u8>, real: f64, mark: u8) {
        match self.format {
            NumberFormat::Number | NumberFormat::Fraction => self.write_digits(out, real, 0, mark),
            NumberFormat::Percent => {
                self.write_digits(out, real, 2, mark);
                out.push(b'%');
            }
            NumberFormat::OneIn => self.write_one_in(out, real, mark),
        }
    }

    /// A number as readers see it. With no `decimals` it has six significant digits, or all those before its point.
    pub(crate) fn for_readers(self, real: f64) -> String {
        let (mut style, mut real, mut text) = (self, real, Vec::new());
        if self.decimals.is_none() {
            if self.format == NumberFormat::OneIn && real.is_normal() {
                return format!("1 in {}", Self::default().for_readers(1.0 / real));
            }
            let shown = real.abs() * if self.format == NumberFormat::Percent { 100.0 } else { 1.0 };
            if (1e5..1e12).contains(&shown) {
                style.decimals = Some(0);
            } else {
                real = format!("{real:.5e}").parse().expect("a double reads back");
            }
        }
        style.write(&mut text, real, b'.');
        String::from_utf8_lossy(&text).into_owned()
    }

    /// What a one is worth in the last digit that readers see of a number just under 1.
    pub(crate) fn last_place(self) -> f64 {
        let shift = if self.format == NumberFormat::Percent { 2 } else { 0 };
        1.0 / digits::POWERS[self.decimals.map_or(6, |decimals| decimals + shift)]
    }

    /// Appends the number with its decimal point moved `shift` places to the right.
    #[inline]
    fn write_digits(self, out: &mut Vec<u8>, real: f64, shift: usize, mark: u8) {
        match self.decimals {
            Some(decimals) => digits::write_fixed(out, real, decimals, shift, mark),
            None => digits::write_significant(out, real, shift, mark),
        }
    }

    fn write_one_in(self, out: &mut Vec<u8>, chance: f64, mark: u8) {
        if chance == 0.0 {
            return out.extend_from_slice(b"never");
        }
        out.extend_from_slice(b"1 in ");
        if chance.is_normal() {
            self.write_digits(out, 1.0 / chance, 0, mark);
        } else {
            // The inverse of so small a chance is past the largest double.
            digits::write_significant(out, 1.0 / (chance * 1e20), 20, mark);
        }
    }
}
