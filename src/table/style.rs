use crate::value::digits;

/// How a column's computed numbers are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NumberStyle {
    /// `None` gives 12 significant digits.
    pub decimals: Option<usize>,
    pub percent: bool,
}

impl NumberStyle {
    pub const MOST_DECIMALS: usize = 15;

    #[inline]
    pub fn write(self, out: &mut Vec<u8>, real: f64, mark: u8) {
        let shift = if self.percent { 2 } else { 0 };
        match self.decimals {
            Some(decimals) => digits::write_fixed(out, real, decimals, shift, mark),
            None => digits::write_significant(out, real, shift, mark),
        }
        if self.percent {
            out.push(b'%');
        }
    }
}

/// The locale of a CSV file.
#[derive(Clone, Copy, Debug)]
pub struct CsvStyle {
    pub separator: u8,
    pub decimal: u8,
    pub bom: bool,
}

impl Default for CsvStyle {
    fn default() -> Self {
        Self { separator: b',', decimal: b'.', bom: false }
    }
}
