//! The codes in which surveys of casinos list a table's rules, such as `6D H17 DAS LS 6:5`.

use crate::declare::Setting;
use crate::error::{Fault, quoted};
use crate::value::spelling::trimmed;

/// Codes that mean the same, and each parameter that they set with its value.
pub(crate) type Meaning = (&'static [&'static str], &'static [(&'static str, &'static str)]);

/// A number of decks (`6D`, `6 decks`), a payout (`6:5`) and a penetration (`75% pen`) are read apart from these.
pub(crate) const CODES: &[Meaning] = &[
    (&["SD"], &[("decks", "1")]),
    (&["DD"], &[("decks", "2")]),
    (&["S17"], &[("soft_17", "stand")]),
    (&["H17"], &[("soft_17", "hit")]),
    (&["ENHC"], &[("peek", "false")]),
    (&["DAS", "DS"], &[("double_after_split", "true")]),
    (&["NDAS"], &[("double_after_split", "false")]),
    (&["DOA", "DA2"], &[("double_on", "any")]),
    (&["D9"], &[("double_on", "9_to_11")]),
    (&["D10"], &[("double_on", "10_to_11")]),
    (&["LS"], &[("surrender", "late")]),
    (&["ES"], &[("surrender", "early")]),
    (&["NS"], &[("surrender", "none")]),
    (&["LSXA"], &[("surrender", "late"), ("surrender_to_ace", "false")]),
    (&["ES10"], &[("surrender", "early"), ("surrender_to_ace", "false")]),
    (&["RSA"], &[("resplit_aces", "true")]),
    (&["NRSA"], &[("resplit_aces", "false")]),
    (&["HSA"], &[("hit_split_aces", "true")]),
    (&["NRS", "SP2"], &[("split_hands", "2")]),
    (&["RS3", "SP3"], &[("split_hands", "3")]),
    (&["SP4"], &[("split_hands", "4")]),
    // How the cards are dealt and who may join have no bearing on a round.
    (&["pv", "nm", "nms", "nmm", "nmo", "nso", "nto", "sc", "shoe", "notch", "toke", "CSM"], &[]),
];

/// What the value of `rules` sets. Empty text sets nothing.
pub(crate) fn settings(text: &str) -> Result<Vec<Setting>, Fault> {
    let codes = split(text);
    let mut settings: Vec<Setting> = Vec::new();
    for code in &codes {
        for setting in meaning(code).ok_or_else(|| unknown(code))? {
            match settings.iter().find(|earlier| earlier.parameter == setting.parameter) {
                None => settings.push(setting),
                Some(earlier) if earlier.value == setting.value => {}
                Some(earlier) => {
                    let cause =
                        format!("the codes {} and {} contradict each other", quoted(code_of(earlier)), quoted(code));
                    return Err(Fault::new(cause, "keep one of them, or list the game twice"));
                }
            }
        }
    }
    // Surveys list doubling after a split wherever it is allowed.
    if !codes.is_empty() && settings.iter().all(|setting| setting.parameter != "double_after_split") {
        settings.push(Setting { parameter: "double_after_split", value: "false".to_owned(), code: None });
    }
    Ok(settings)
}

/// The rules that a label seems to state, as in `Alder (H17, 6:5)`.
///
/// `SD` may be San Diego and `2:1` a score, so such codes count only beside a plainer one, or under a
/// header that speaks of rules. A code after `no` is left out, since its opposite may be one of several values.
pub(crate) fn mentioned_in(label: &str, header: &str) -> Vec<Setting> {
    if !may_hold_code(label) {
        return Vec::new();
    }
    let words = split(&label.replace(['(', ')', '[', ']', '|'], " "));
    let is_denied = |index: usize| {
        index > 0 && ["no", "not", "non", "without"].iter().any(|word| words[index - 1].eq_ignore_ascii_case(word))
    };
    let stated = words.iter().enumerate().filter(|(index, _)| !is_denied(*index));
    let settings: Vec<Setting> = stated.filter_map(|(_, word)| meaning(word)).flatten().collect();
    let is_about_rules = header.to_lowercase().contains("rule");
    if is_about_rules || settings.iter().any(is_plainly_a_code) { settings } else { Vec::new() }
}

/// Spares most labels of a long file the full reading.
fn may_hold_code(label: &str) -> bool {
    label.split(|c: char| !c.is_ascii_alphanumeric() && c != ':').any(|word| {
        let rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
        let is_unit = ["d", "deck", "decks"].iter().any(|unit| unit.eq_ignore_ascii_case(rest));
        is_unit || rest.starts_with(':') || ((2..=5).contains(&word.len()) && listed(word).is_some())
    })
}

fn is_plainly_a_code(setting: &Setting) -> bool {
    match (setting.parameter, code_of(setting)) {
        ("blackjack_pays", code) => ["3:2", "6:5", "7:5"].contains(&code),
        // In a name, `Das` is German.
        (_, "Das") => false,
        (_, code) => code.len() > 2 || code.starts_with(['1', '2', '4', '6', '8']),
    }
}

fn code_of(setting: &Setting) -> &str {
    setting.code.as_deref().unwrap_or_default()
}

fn listed(code: &str) -> Option<&'static Meaning> {
    CODES.iter().find(|(codes, _)| codes.iter().any(|own| own.eq_ignore_ascii_case(code)))
}

/// `6 decks` and `75% pen` are one code each.
fn split(text: &str) -> Vec<String> {
    let mut codes: Vec<String> = Vec::new();
    for word in text.split(|c: char| c.is_whitespace() || matches!(c, ',' | ';' | '/')).map(trimmed) {
        let is_unit = ["deck", "decks", "pen"].iter().any(|unit| unit.eq_ignore_ascii_case(word));
        match codes.last_mut() {
            _ if word.is_empty() => {}
            Some(number) if is_unit && number.starts_with(|c: char| c.is_ascii_digit()) => {
                number.push(' ');
                number.push_str(word);
            }
            _ => codes.push(word.to_owned()),
        }
    }
    codes
}

fn meaning(code: &str) -> Option<Vec<Setting>> {
    let setting = |parameter, value: &str| Setting { parameter, value: value.to_owned(), code: Some(code.to_owned()) };
    if let Some((_, sets)) = listed(code) {
        return Some(sets.iter().map(|(parameter, value)| setting(parameter, value)).collect());
    }
    let (number, rest) = code.split_at(code.find(|c: char| !c.is_ascii_digit())?);
    let number: u32 = number.parse().ok()?;
    let is_payout = |stake: u32| (1..10).contains(&stake) && (stake..10).contains(&number) && code.len() == 3;
    match rest.to_lowercase().trim_start_matches([' ', '-']) {
        "d" | "deck" | "decks" if (1..=1000).contains(&number) => Some(vec![setting("decks", &number.to_string())]),
        "% pen" | "%pen" => Some(Vec::new()),
        rest if is_payout(rest.strip_prefix(':')?.parse().ok()?) => Some(vec![setting("blackjack_pays", code)]),
        _ => None,
    }
}

fn unknown(code: &str) -> Fault {
    let known: Vec<&str> = CODES.iter().flat_map(|(codes, _)| codes.iter().copied()).collect();
    Fault::new(
        format!("unknown rule code {}", quoted(code)),
        format!(
            "the codes are 6D, 3:2, 75% pen and the like, and {}; take another out only if it has no bearing on a round",
            known.join(", ")
        ),
    )
}
