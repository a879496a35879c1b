//! Dates and times, which spreadsheets make of `3:2` and `1/2`.

use crate::error::{Fault, quoted};

/// Tells `01.05.2025`, `1-May`, `1.5.`, `02/03` and `3:02:00` from `2/3`, `3:2` and `1.000.000`.
pub(crate) fn looks_like_date_or_time(text: &str) -> bool {
    const MONTHS: &[&str] = &[
        "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec", "mär", "mrz", "mai", "okt",
        "dez", "fév", "avr", "jui", "aoû", "déc", "ene", "abr", "ago", "dic", "gen", "mag", "giu", "lug", "set", "ott",
        "mei", "maj",
    ];
    const MONTH_ENDINGS: &[&str] = &["ary", "uar", "rch", "ril", "ust", "ber", "bre", "ier", "let", "ero", "io", "to"];
    let lower = text.to_lowercase();
    let parts: Vec<&str> = lower.split(['.', '/', ':', '-', ' ']).filter(|part| !part.is_empty()).collect();
    let is_digits = |part: &&str| part.bytes().all(|byte| byte.is_ascii_digit());
    let is_short = |part: &&str| is_digits(part) && matches!(part.len(), 1 | 2 | 4);
    // `Dec` and `December` are months, but `decks` is not.
    let is_month = |part: &str| {
        MONTHS.iter().any(|month| part.starts_with(month))
            && (part.chars().count() <= 4 || MONTH_ENDINGS.iter().any(|ending| part.ends_with(ending)))
    };
    let is_word = |part: &&str| matches!(*part, "am" | "pm") || is_month(part);
    match parts[..] {
        _ if parts.iter().any(is_word) => parts.iter().any(is_short),
        [a, b] if is_short(&a) && is_short(&b) => {
            let padded = |part: &str| part.len() == 2 && part.starts_with('0');
            padded(a) || text.ends_with('.') || (padded(b) && !text.contains('.'))
        }
        [a, b, ..] => parts.len() > 2 && is_short(&a) && is_short(&b) && text.matches(['.', '/', ':', '-']).count() > 1,
        _ => false,
    }
}

pub(crate) fn became_a_date(text: &str) -> Fault {
    Fault::new(
        format!("{} is a date or a time, which a spreadsheet may have made of what was typed", quoted(text)),
        "format the column as text in the spreadsheet, and type the value again",
    )
}
