//! Regular expressions for words as people type them. A schema's patterns have no flag for letter case.

use crate::value::spelling::plain_name;

/// Text that holds a number. Only the program can judge one such as `2/3` or `55%`.
pub(super) const HOLDS_A_DIGIT: &str = "[0-9]";

pub(super) const PADDING: &str = r"[\s\uFEFF\u200B]*";

/// Any of the words, in any letter case, padded or not, with spaces or hyphens for underscores.
pub(super) fn any_of<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    format!("^{}", rest_of_text(words))
}

/// The other ways to type a key.
pub(super) fn other_than(key: &str) -> String {
    format!("^(?!{key}$){}", rest_of_text([key]))
}

fn rest_of_text<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let words: Vec<String> = words.into_iter().map(|word| plain_name(word).chars().map(of_char).collect()).collect();
    format!("{PADDING}({}){PADDING}$", words.join("|"))
}

fn of_char(lower: char) -> String {
    let upper: String = lower.to_uppercase().collect();
    match lower {
        '_' => r"[-_\s]+".to_owned(),
        _ if r"\^$.|?*+()[]{}".contains(lower) => format!(r"\{lower}"),
        _ if upper.chars().eq([lower]) => upper,
        _ => format!("[{lower}{upper}]"),
    }
}
