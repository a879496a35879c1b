//! The models and their spellings in words, for `oddsmith models` and two pages of the docs. All comes from the
//! declarations.

use std::collections::HashSet;

use crate::declare::{Declaration, Domain, Output, Parameter};
use crate::input::card;
use crate::models::{declarations, rule_codes};
use crate::value::spelling::{CURRENCIES, FALSE_WORDS, INFINITE_WORDS, TRUE_WORDS, plain_name};

const WIDTH: usize = 100;

pub(super) fn all_models() -> String {
    let longest_name = declarations().map(|model| model.name.len()).max().unwrap_or(0);
    let entries: String = declarations().map(|model| entry(model.name, longest_name + 2, model.about)).collect();
    entries + "\nFor one model's parameters and columns: oddsmith models MODEL\n"
}

fn meaning(output: &Output) -> String {
    let mut meaning = output.about.to_owned();
    // A long list of words is described by the result's own text.
    if (1..=12).contains(&output.words.len()) {
        meaning += &format!(" One of {}.", Domain::Words(output.words).in_words());
    }
    if output.on_request {
        meaning += " On request: written only if `columns` or `show` names it.";
    }
    meaning
}

pub(super) fn model(declaration: &Declaration) -> String {
    let line = |name: &str, text: &str| entry(&format!("  {name}"), 22, text);
    let values = |parameter: &Parameter| {
        line(parameter.name, parameter.about) + &line("", &format!("Values: {}.", parameter.domain.in_words()))
    };
    let mut text = entry("", 0, &format!("{}: {}", declaration.name, declaration.about)) + "\nParameters\n";
    text.extend(
        declaration
            .parameters
            .iter()
            .map(|parameter| values(parameter) + &line("", &format!("Default: {}.", parameter.default_in_words()))),
    );
    if !declaration.keys.is_empty() {
        text += "\nRow keys (name one to keep only some rows)\n";
        text.extend(declaration.keys.iter().map(values));
    }
    text += "\nResults\n";
    text.extend(declaration.outputs.iter().map(|output| line(output.name, &meaning(output))));
    text
}

pub(super) fn reference_page() -> String {
    let mut page = "# Models\n\n<!-- Made from the models' declarations by `oddsmith models --markdown`. -->\n\n\
        Each model's parameters, row keys and results. `oddsmith models MODEL` prints the same. \
        [The games](games.md) and [blackjack](blackjack.md) give the exact rules.\n"
        .to_owned();
    let declarations = Vec::from_iter(declarations());
    for (index, declaration) in declarations.iter().enumerate() {
        page += &format!("\n## `{}`\n\n{}\n", declaration.name, declaration.about);
        let names = |declaration: &Declaration| {
            declaration.parameters.iter().map(|parameter| parameter.name).collect::<Vec<_>>()
        };
        let base = declarations[..index]
            .iter()
            .rev()
            .filter(|earlier| names(declaration).starts_with(&names(earlier)))
            .max_by_key(|earlier| earlier.parameters.len());
        let own = &declaration.parameters[base.map_or(0, |base| base.parameters.len())..];
        if let Some(base) = base {
            page += &format!(
                "\nIt takes the parameters of [`{0}`](#{0}){1}\n",
                base.name,
                if own.is_empty() { "." } else { ", and these:" }
            );
        }
        if !own.is_empty() {
            page += "\n| parameter | meaning | values | default |\n|---|---|---|---|\n";
            page.extend(own.iter().map(|own| {
                format!("| `{}` | {} | {} | {} |\n", own.name, own.about, own.domain.in_words(), own.default_in_words())
            }));
        }
        page += "\n| column | meaning |\n|---|---|\n";
        page.extend(declaration.keys.iter().map(|key| format!("| `{}` (row key) | {} |\n", key.name, key.about)));
        page.extend(declaration.outputs.iter().map(|output| format!("| `{}` | {} |\n", output.name, meaning(output))));
    }
    page
}

/// A name, and beside it a text wrapped at spaces.
pub(super) fn entry(name: &str, indent: usize, text: &str) -> String {
    let (mut wrapped, mut line) = (String::new(), format!("{name:indent$}"));
    for word in text.split(' ') {
        if line.chars().count() + word.chars().count() > WIDTH {
            wrapped.extend([line.trim_end(), "\n"]);
            line = " ".repeat(indent);
        }
        line.extend([word, " "]);
    }
    wrapped + line.trim_end() + "\n"
}

const INTRODUCTION: &str = "\
# Spellings

<!-- Made from the models' declarations by `oddsmith models --spellings`. -->

Scenario files, [cases files](cases.md) and the command line share one reader. Letter case and padding do not matter, and
a space or a hyphen may stand for an underscore. Two spellings that agree may stand together, as in `Hit (H17)`.
";

const NUMBERS: &str = "\
`0.55`, `0,55`, `55%`, `2/3`, `1e6`, `1 000 000`, `6.0` for 6; a payout also as `3:2` or `3 to 2`. In TOML, quote those that are not TOML numbers.";

const OPEN_RULE_CODES: &str = "\
| `6D`, `6 decks`, and so on | `decks` |
| `3:2`, `6-5`, `7 to 5`, and so on | `blackjack_pays` |
| `75% pen`, and so on | nothing |
| `no DAS`, `late surrender`, and the other phrases of a rule's own column | that rule |
";

pub(super) fn spellings_page() -> String {
    let parameters = distinct_parameters();
    let kinds = format!(
        "| numbers | {NUMBERS} |\n| true | {} |\n| false | {} |\n| infinite | {} |\n| before or after a value of `numbers` | {} |\n",
        listed(TRUE_WORDS),
        listed(FALSE_WORDS),
        listed(INFINITE_WORDS),
        listed(CURRENCIES),
    );
    let values: String = parameters.iter().map(|parameter| value_rows(parameter)).collect();
    let titles: String = parameters.iter().filter_map(|parameter| title_row(parameter)).collect();
    let questions: String = parameters.iter().map(|parameter| question_rows(parameter)).collect();
    let card_codes: String =
        card::CODES.iter().map(|(_, codes, meaning)| format!("| {} | {meaning} |\n", listed(codes))).collect();
    let sections = [
        ("Any parameter", "| kind | spellings |", kinds),
        ("Single parameters and row keys", "| name | value | other spellings |", values),
        ("Headers that ask yes or no", "| headers | parameter | yes | no |", questions),
        ("Other headers", "| header | parameter |", titles),
        ("The codes of `rules`", "| codes | set |", format!("{OPEN_RULE_CODES}{}", rule_code_rows())),
        ("The codes of a strategy card", "| codes | meaning |", card_codes),
    ];
    let mut page = INTRODUCTION.to_owned();
    for (title, header, rows) in sections {
        let rule = "|---".repeat(header.matches('|').count() - 1);
        page += &format!("\n## {title}\n\n{header}\n{rule}|\n{rows}");
    }
    page
}

/// The parameters and row keys of all models, each name once.
fn distinct_parameters() -> Vec<&'static Parameter> {
    let (all, mut names) = (declarations().flat_map(|model| model.parameters.iter().chain(model.keys)), HashSet::new());
    all.filter(|parameter| names.insert(parameter.name)).collect()
}

fn value_rows(parameter: &Parameter) -> String {
    let mut values: Vec<(&str, Vec<&str>)> = Vec::new();
    let words = parameter.domain.words().iter().map(|word| (word.name, word.other_spellings));
    for (value, spellings) in words.chain(parameter.shorthand.codes.iter().copied()) {
        match values.iter_mut().find(|(known, _)| *known == value) {
            Some((_, known)) => known.extend(spellings),
            None => values.push((value, spellings.to_vec())),
        }
    }
    values.retain(|(_, spellings)| !spellings.is_empty());
    let name = parameter.name;
    let row = |(value, spellings): &(&str, Vec<&str>)| format!("| `{name}` | `{value}` | {} |\n", listed(spellings));
    let mut rows: String = values.iter().map(row).collect();
    if !parameter.shorthand.units.is_empty() {
        rows += &format!("| `{name}` | any number | followed by {} |\n", listed(parameter.shorthand.units));
    }
    if matches!(parameter.domain, Domain::Weights) {
        rows += &format!("| `{name}` | `1 2 1` | `1;2;1`, `1,2,1`, `[1, 2, 1]` |\n");
    }
    rows
}

/// A row key goes only by its name.
fn title_row(parameter: &Parameter) -> Option<String> {
    let is_parameter = declarations().any(|model| model.parameter(parameter.name).is_some());
    let is_other_name = is_parameter && plain_name(parameter.title) != parameter.name;
    is_other_name.then(|| format!("| `{}` | `{}` |\n", parameter.title, parameter.name))
}

fn question_rows(parameter: &Parameter) -> String {
    let questions = parameter.shorthand.questions.iter();
    questions
        .map(|own| format!("| {} | `{}` | `{}` | `{}` |\n", listed(own.headers), parameter.name, own.yes, own.no))
        .collect()
}

fn rule_code_rows() -> String {
    let row = |(codes, settings): &rule_codes::Meaning, start: &str| {
        let settings: Vec<String> = settings.iter().map(|(name, value)| format!("`{name} = {value}`")).collect();
        let set = if settings.is_empty() { "nothing".to_owned() } else { settings.join(", ") };
        format!("| {} | {start}{set} |\n", listed(codes))
    };
    let games = rule_codes::GAMES.iter().map(|game| row(game, "where nothing else says otherwise: "));
    rule_codes::CODES.iter().map(|code| row(code, "")).chain(games).collect()
}

fn listed(words: &[&str]) -> String {
    words.iter().map(|word| format!("`{word}`")).collect::<Vec<_>>().join(", ")
}
