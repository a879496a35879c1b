//! The models in words, all from their declarations.

use crate::declare::{Declaration, Domain, Output, Parameter};
use crate::models::MODELS;

const WIDTH: usize = 100;

pub(super) fn all_models() -> String {
    let longest_name = MODELS.iter().map(|model| model.declaration().name.len()).max().unwrap_or(0);
    let entries = MODELS.map(|model| entry(model.declaration().name, longest_name + 2, model.declaration().about));
    entries.concat() + "\nFor one model's parameters and columns: oddsmith models MODEL\n"
}

fn meaning(output: &Output) -> String {
    let mut meaning = output.about.to_owned();
    // A long list of words is described by the result's own text.
    if (1..=12).contains(&output.choices.len()) {
        meaning += &format!(" One of {}.", Domain::Words(output.choices).in_words());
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
    let declarations = MODELS.map(|model| model.declaration());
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
