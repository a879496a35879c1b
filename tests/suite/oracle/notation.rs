//! Dice notation, by listing every roll.

use std::collections::BTreeMap;

/// One term of a roll. A whole number is one die with one face.
pub(crate) struct Listed {
    pub sign: i64,
    pub dice: usize,
    pub faces: Vec<i64>,
    /// `kh`, `kl`, `dh`, `dl` or nothing, with its count.
    pub selection: (&'static str, usize),
}

impl Listed {
    fn total(&self, mut shown: Vec<i64>) -> i64 {
        shown.sort_unstable();
        let counted = match self.selection {
            ("kh", count) => &shown[self.dice - count..],
            ("kl", count) => &shown[..count],
            ("dh", count) => &shown[..self.dice - count],
            ("dl", count) => &shown[count..],
            _ => &shown[..],
        };
        self.sign * counted.iter().sum::<i64>()
    }
}

pub(crate) fn count_rolls(terms: &[Listed]) -> usize {
    terms.iter().map(|term| term.faces.len().pow(term.dice as u32)).product()
}

/// How many of the rolls give each total.
pub(crate) fn ways(terms: &[Listed]) -> BTreeMap<i64, i64> {
    let mut ways = BTreeMap::new();
    for mut roll in 0..count_rolls(terms) {
        // The digits of the roll's number say what each die shows.
        let mut next_die = |faces: &[i64]| {
            let face = faces[roll % faces.len()];
            roll /= faces.len();
            face
        };
        let totals = terms.iter().map(|term| term.total((0..term.dice).map(|_| next_die(&term.faces)).collect()));
        *ways.entry(totals.sum()).or_insert(0) += 1;
    }
    ways
}
