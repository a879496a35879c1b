//! Numbers as they read in a chart.

use crate::error::with_commas;
use crate::value::digits;

/// How a set of figures is written, so that they all have one form.
#[derive(Clone, Copy)]
pub(super) struct NumberForm {
    /// `None` writes each number as briefly as it can be.
    pub(super) decimals: Option<usize>,
    pub(super) percent: bool,
}

impl NumberForm {
    pub(super) fn brief(percent: bool) -> Self {
        Self { decimals: None, percent }
    }

    /// The form that shows numbers up to `size` to three digits, or `None` if they are too large or small for that.
    pub(super) fn three_digits(size: f64, percent: bool, all_whole: bool) -> Option<Self> {
        let shown = if percent { 100.0 * size } else { size };
        let decimals = if (all_whole && !percent) || size == 0.0 { 0.0 } else { 2.0 - libm::log10(shown).floor() };
        (decimals < 9.0 && size < 1e12).then_some(Self { decimals: Some(decimals.max(0.0) as usize), percent })
    }

    /// The value of a one in the last digit that is written.
    fn last_place(self) -> f64 {
        let places = self.decimals.unwrap_or(0) + if self.percent { 2 } else { 0 };
        libm::exp10(-(places as f64))
    }

    pub(super) fn write(self, value: f64) -> String {
        let (mut bytes, shift) = (Vec::new(), if self.percent { 2 } else { 0 });
        match self.decimals {
            Some(decimals) => digits::write_fixed(&mut bytes, value, decimals, shift, b'.'),
            None => digits::write_significant(&mut bytes, value, shift, b'.'),
        }
        let mut text = String::from_utf8_lossy(&bytes).into_owned();
        if let Some(whole) = text.parse::<i64>().ok().filter(|whole| whole.unsigned_abs() >= 10_000) {
            text = format!("{}{}", if whole < 0 { "-" } else { "" }, with_commas(whole.unsigned_abs()));
        }
        text.replace('-', "−") + if self.percent { "%" } else { "" }
    }

    /// As [`Self::write`], but `<0.1%` for what would read as zero, since a rare outcome is not an impossible one.
    pub(super) fn write_keeping_rare(self, value: f64) -> String {
        let text = self.write(value);
        if value > 0.0 && text == self.write(0.0) { format!("<{}", self.write(self.last_place())) } else { text }
    }
}

/// A number on its own, to four significant digits.
pub(super) fn rounded(value: f64, percent: bool) -> String {
    let is_whole = value.fract() == 0.0 && value.abs() < 1e12;
    let short = if is_whole { value } else { format!("{value:.3e}").parse().unwrap_or(value) };
    NumberForm::brief(percent).write(short)
}

/// Ten to a power, written with raised digits: 10⁻⁹.
pub(super) fn power_of_ten(power: i32) -> String {
    const RAISED: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    let raise = |c: char| c.to_digit(10).map_or('⁻', |digit| RAISED[digit as usize]);
    if power == 0 { "1".to_owned() } else { format!("10{}", power.to_string().chars().map(raise).collect::<String>()) }
}
