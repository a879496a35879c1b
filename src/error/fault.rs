use super::words::quoted;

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

    /// A name that is none of `known`, with the nearest one that is.
    pub fn unknown<'a>(what: &str, typed: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let known: Vec<&str> = known.into_iter().collect();
        let start: String = typed.to_lowercase().chars().take(64).collect();
        let likeness = |name: &str| {
            let name = name.to_lowercase();
            strsim::normalized_damerau_levenshtein(&start, &name) + strsim::jaro_winkler(&start, &name)
        };
        let nearest = known.iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
        let choices = format!("the choices are {}", known[..known.len().min(60)].join(", "));
        let fix = match nearest {
            None => "there is none to choose from here; leave it out".to_owned(),
            Some(name) if likeness(name) > 1.0 => format!("did you mean `{name}`? ({choices})"),
            Some(_) => choices,
        };
        Self::new(format!("unknown {what} {}", quoted(typed)), fix)
    }
}
