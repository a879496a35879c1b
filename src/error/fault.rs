use super::words::quoted;

/// A message lists no more choices than this.
const MOST_CHOICES: usize = 60;

/// A cause and its fix, before it is known where the text came from.
#[derive(Clone, Debug)]
pub struct Fault {
    pub cause: String,
    pub fix: String,
}

impl Fault {
    pub fn new(cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { cause: cause.into(), fix: fix.into() }
    }

    /// A name that is none of `known`, with the one that was likely meant.
    pub fn unknown<'a>(what: &str, typed: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let known: Vec<&str> = known.into_iter().collect();
        let choices = format!("the choices are {}", known[..known.len().min(MOST_CHOICES)].join(", "));
        let fix = match likely_meant(typed, &known) {
            Some(name) => format!("did you mean `{name}`? ({choices})"),
            None if known.is_empty() => "there is none to choose from here; leave it out".to_owned(),
            None => choices,
        };
        Self::new(format!("unknown {what} {}", quoted(typed)), fix)
    }
}

/// The nearest name, if it is near: a few slips of the keyboard away, or the same but for a word or an ending.
fn likely_meant<'a>(typed: &str, known: &[&'a str]) -> Option<&'a str> {
    let plain = |name: &str| name.chars().take(64).collect::<String>().to_lowercase().replace([' ', '-'], "_");
    let typed = plain(typed);
    let slips_if_near = |name: &str| {
        let name = plain(name);
        let slips = strsim::damerau_levenshtein(&typed, &name);
        let [shorter, longer] = if typed.len() < name.len() { [&typed, &name] } else { [&name, &typed] };
        let letters = shorter.chars().count();
        let is_part = letters >= 3 && (longer.starts_with(shorter) || longer.ends_with(&format!("_{shorter}")));
        (slips <= (letters + 1) / 4 || is_part).then_some(slips)
    };
    known
        .iter()
        .filter_map(|&name| Some((slips_if_near(name)?, name)))
        .min_by_key(|(slips, _)| *slips)
        .map(|(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::likely_meant;

    #[test]
    fn only_a_near_name_is_suggested() {
        let known = ["surrender", "shoes", "decks", "house_edge", "p", "blackjack_pays", "title"];
        let near = [("surender", "surrender"), ("Deck", "decks"), ("edge", "house_edge"), ("titel", "title")];
        for (typed, meant) in near {
            assert_eq!(likely_meant(typed, &known), Some(meant));
        }
        for typed in ["insurance", "sort", "x", "", "players"] {
            assert_eq!(likely_meant(typed, &known), None, "{typed}");
        }
    }
}
