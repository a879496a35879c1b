//! One value as a reader sees it.

use std::borrow::Cow;

/// Readers get this many characters of a text. The CSV has all of it.
pub(crate) const LONGEST_TEXT: usize = 1000;

/// How a cell's text is to be set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum TextForm {
    #[default]
    Words,
    /// Digits as the CSV has them, such as `-0.403%`, `1.5e-9` or `1 in 12.5`.
    Number,
    /// Such as `14/27`.
    Fraction,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ReaderCell {
    /// What stands under the column's heading: `hits`.
    pub(crate) text: String,
    pub(crate) form: TextForm,
    /// What the value says with no heading above it: `dealer hits soft 17`. It is empty if there is nothing to
    /// say, as when no card was removed. For a result that is a code, it is the code's meaning.
    pub(crate) phrase: String,
    /// Its number, or its word's place in the model's order. Users' text has none.
    pub(crate) rank: Option<f64>,
}

impl ReaderCell {
    /// A fraction's sign (`-` or nothing), numerator and denominator.
    pub(crate) fn fraction(&self) -> Option<(&str, &str, &str)> {
        let (numerator, denominator) = self.text.split_once('/').filter(|_| self.form == TextForm::Fraction)?;
        let (sign, numerator) = numerator.split_at(usize::from(numerator.starts_with('-')));
        Some((sign, numerator, denominator))
    }

    /// The cell as a heading of its own.
    pub(crate) fn in_words(&self) -> &str {
        if self.phrase.is_empty() { &self.text } else { &self.phrase }
    }
}

/// The text, or its first [`LONGEST_TEXT`] characters and an ellipsis.
pub(crate) fn shortened(text: &str) -> Cow<'_, str> {
    match text.char_indices().nth(LONGEST_TEXT) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

pub(crate) fn capitalised(text: &str) -> String {
    // A first word of one letter is a symbol, such as the coin's `p`, and keeps its case.
    let is_symbol = text.split(' ').next().is_some_and(|word| word != "a" && word.chars().count() == 1);
    let mut letters = text.chars();
    match letters.next() {
        Some(first) if !is_symbol => first.to_uppercase().chain(letters).collect(),
        _ => text.to_owned(),
    }
}
