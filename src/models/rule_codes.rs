//! The codes in which surveys of casinos list a table's rules, such as `6D H17 DAS LS 6:5`.

use super::blackjack::PlayerParameters;
use crate::declare::{Parameter, Parameters, Setting};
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
    (&["ENHC", "European"], &[("peek", "false")]),
    // A blackjack that takes the original bets only has the figures of a peek.
    (&["peek", "OBO", "ENHC OBO"], &[("peek", "true")]),
    (&["OBBO"], &[("peek", "false"), ("doubles_refunded", "true")]),
    (&["DAS", "DS"], &[("double_after_split", "true")]),
    (&["NDAS", "noDAS"], &[("double_after_split", "false")]),
    (&["DOA", "DA2"], &[("double_on", "any")]),
    (&["D9", "D9-11"], &[("double_on", "9_to_11")]),
    (&["D10", "D10-11"], &[("double_on", "10_to_11")]),
    (&["D8", "D8-11"], &[("double_on", "8_to_11")]),
    (&["D11"], &[("double_on", "11")]),
    (&["DAN"], &[("double_cards", "any")]),
    (&["redouble"], &[("redoubles", "2")]),
    (&["DDR", "rescue"], &[("rescue", "true")]),
    (&["LS", "LSR"], &[("surrender", "late")]),
    (&["ES", "ESR"], &[("surrender", "early")]),
    (&["NS", "NLS"], &[("surrender", "none")]),
    (&["LSXA"], &[("surrender", "late"), ("surrender_to_ace", "false")]),
    (&["ES10", "ESXA"], &[("surrender", "early"), ("surrender_to_ace", "false")]),
    (&["RSA"], &[("resplit_aces", "true")]),
    (&["NRSA"], &[("resplit_aces", "false")]),
    (&["HSA"], &[("hit_split_aces", "true")]),
    (&["NHSA"], &[("hit_split_aces", "false")]),
    // `SPL` counts the splits, and `SP` the hands.
    (&["NRS", "SP2", "SPL1"], &[("split_hands", "2")]),
    (&["RS3", "SP3", "SPL2"], &[("split_hands", "3")]),
    (&["SP4", "SPL3"], &[("split_hands", "4")]),
    // How the cards are dealt, who may join, and insurance, which is never taken, have no bearing on a round.
    (&["pv", "nm", "nms", "nmm", "nmo", "nso", "nto", "sc", "shoe", "notch", "toke", "CSM"], &[]),
    (&["ni", "min", "hide", "1spot", "all"], &[]),
];

/// The names of whole games. Another code, a column or the grid may change any of their rules.
pub(crate) const GAMES: &[Meaning] = &[
    (
        &["Spanish 21", "SP21"],
        &[
            ("spanish_decks", "true"),
            ("bonuses", "spanish_21"),
            ("blackjack_always_wins", "true"),
            ("twenty_one_always_wins", "true"),
            ("double_cards", "any"),
            ("rescue", "true"),
            ("double_after_split", "true"),
            ("surrender", "late"),
            ("resplit_aces", "true"),
            ("hit_split_aces", "true"),
        ],
    ),
    (
        &["Free Bet"],
        &[
            ("free_double", "9_to_11"),
            ("free_split", "not_tens"),
            ("dealer_22", "pushes"),
            ("double_after_split", "true"),
            ("resplit_aces", "true"),
        ],
    ),
];

/// As in `dealer stands on soft 17`.
const MOST_WORDS: usize = 5;

/// What the value of `rules` sets. Empty text sets nothing.
pub(crate) fn settings(text: &str) -> Result<Vec<Setting>, Fault> {
    let mut settings: Vec<Setting> = Vec::new();
    for part in text.split([',', ';', '/']) {
        let words: Vec<&str> = part.split_whitespace().map(trimmed).filter(|word| !word.is_empty()).collect();
        let mut rest = &words[..];
        while let Some(first) = rest.first() {
            // The longest phrase wins, so that `no DAS` is not read as an unknown word and `DAS`.
            let phrase = |length: usize| Some((length, meaning(&rest[..length].join(" "))?));
            let (length, found) =
                (1..=rest.len().min(MOST_WORDS)).rev().find_map(phrase).ok_or_else(|| unknown(first))?;
            found.into_iter().try_for_each(|setting| add(setting, &mut settings))?;
            rest = &rest[length..];
        }
    }
    Ok(settings)
}

/// A setting with no code is part of a game's name, and gives way to any other.
fn add(setting: Setting, settings: &mut Vec<Setting>) -> Result<(), Fault> {
    let Some(earlier) = settings.iter_mut().find(|earlier| earlier.parameter == setting.parameter) else {
        settings.push(setting);
        return Ok(());
    };
    match (&earlier.code, &setting.code) {
        (None, _) => *earlier = setting,
        (Some(first), Some(second)) if earlier.value != setting.value => {
            let cause = format!("the codes {} and {} contradict each other", quoted(first), quoted(second));
            return Err(Fault::new(cause, "keep one of them, or list the game twice"));
        }
        _ => {}
    }
    Ok(())
}

fn meaning(code: &str) -> Option<Vec<Setting>> {
    let setting = |parameter, value: &str| Setting { parameter, value: value.to_owned(), code: Some(code.to_owned()) };
    let is_among = |codes: &[&str]| codes.iter().any(|own| own.eq_ignore_ascii_case(code));
    if let Some((_, sets)) = CODES.iter().find(|(codes, _)| is_among(codes)) {
        return Some(sets.iter().map(|(parameter, value)| setting(parameter, value)).collect());
    }
    if let Some((_, sets)) = GAMES.iter().find(|(names, _)| is_among(names)) {
        return Some(
            sets.iter().map(|(parameter, value)| Setting { code: None, ..setting(parameter, value) }).collect(),
        );
    }
    // A rule's own phrases, such as `no DAS`, are codes too. A lone word such as `S` is plain only under its header,
    // and so is `even money`, which is also the name of a kind of insurance.
    let is_phrase = code.contains(' ') && !code.eq_ignore_ascii_case("even money");
    for Parameter { name: parameter, shorthand, .. } in PlayerParameters::DECLARED.iter().filter(|_| is_phrase) {
        let as_value = shorthand.codes.iter().find(|(_, codes)| is_among(codes)).map(|(value, _)| *value);
        let as_header = || shorthand.questions.iter().find(|own| is_among(own.headers)).map(|own| own.yes);
        if let Some(value) = as_value.or_else(as_header) {
            return Some(vec![setting(parameter, value)]);
        }
    }
    let (number, rest) = code.split_at(code.find(|c: char| !c.is_ascii_digit())?);
    let (number, rest): (u32, _) = (number.parse().ok()?, rest.to_lowercase());
    match rest.trim_start_matches([' ', '-']) {
        "d" | "deck" | "decks" if (1..=1000).contains(&number) => Some(vec![setting("decks", &number.to_string())]),
        "% pen" | "%pen" => Some(Vec::new()),
        _ => {
            let stake: u32 = [":", "-", " to "].iter().find_map(|mark| rest.strip_prefix(mark))?.parse().ok()?;
            let is_payout = stake > 0 && (stake..10).contains(&number);
            is_payout.then(|| vec![setting("blackjack_pays", &format!("{number}:{stake}"))])
        }
    }
}

fn unknown(code: &str) -> Fault {
    Fault::new(
        format!("unknown rule code {}", quoted(code)),
        "write codes such as 6D H17 DAS LS 6:5, which `oddsmith models --spellings` lists; \
         take another out only if it has no bearing on a round",
    )
}
