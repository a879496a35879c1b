//! Models and checked scenarios in words, all from the declarations.

use crate::error::counted;
use crate::models::MODELS;
use crate::plan::Plan;
use crate::scenario::Scenario;
use crate::table::{Declaration, Output, Parameter, Unit};
use crate::view::{Outline, Source, View};

const WIDTH: usize = 100;

pub fn checked(scenario: &Scenario, plans: &[Plan]) -> String {
    let Outline { name, views, .. } = &scenario.outline;
    let describe = |view: &View| match view.source {
        Source::Computation(index) => format!("{name}/{}: {}", view.name, computed(view, &plans[index])),
        Source::View(source) => format!("{name}/{}: from the rows of {}\n", view.name, views[source].name),
    };
    views.iter().map(describe).collect()
}

fn computed(view: &View, Plan { computation, survey, .. }: &Plan) -> String {
    let mut text = format!("{} of {}", counted(survey.rows, "row"), view.model.name);
    if !view.steps.keeps_all_rows() {
        text += ", before they are shaped";
    } else if view.pivot.is_some() {
        text += ", before the pivot";
    }
    if survey.invalid_points > 0 {
        text += &format!(", with {}", counted(survey.invalid_points, "invalid point"));
    }
    text.push('\n');
    let defaults = computation.columns.schema.fixed().filter(|(_, fixed)| fixed.is_default);
    let defaults: Vec<String> = defaults.map(|(field, fixed)| format!("{}={}", field.name, fixed.value)).collect();
    if !defaults.is_empty() {
        text += &entry("  defaults:", 12, &defaults.join(" "));
    }
    text
}

/// A name, and beside it a text wrapped at spaces.
fn entry(name: &str, indent: usize, text: &str) -> String {
    let mut lines = vec![format!("{name:indent$}")];
    for word in text.split(' ') {
        if lines[lines.len() - 1].chars().count() + word.chars().count() > WIDTH {
            lines.push(" ".repeat(indent));
        }
        lines.last_mut().into_iter().for_each(|line| line.extend([word, " "]));
    }
    lines.iter().map(|line| format!("{}\n", line.trim_end())).collect()
}

pub fn all_models() -> String {
    let entries = MODELS.map(|model| entry(model.declaration().name, 20, model.declaration().about));
    entries.concat() + "\nFor one model's parameters and columns: oddsmith models MODEL\n"
}

fn meaning(output: &Output) -> String {
    match output.unit {
        Unit::Word(words) => format!("{} One of {}.", output.about, crate::table::Domain::Words(words).in_words()),
        _ => output.about.to_owned(),
    }
}

pub fn model(declaration: &Declaration) -> String {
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

pub fn reference_page() -> String {
    let mut page = "# Models\n\n<!-- Made from the models' declarations by `oddsmith models --markdown`. -->\n\n\
        Each model's parameters, row keys and results. `oddsmith models MODEL` prints the same. \
        [The games](games.md) and [blackjack](blackjack.md) give the exact rules.\n"
        .to_owned();
    let declarations = MODELS.map(|model| model.declaration());
    for (place, declaration) in declarations.iter().enumerate() {
        page += &format!("\n## `{}`\n\n{}\n", declaration.name, declaration.about);
        let names = |declaration: &Declaration| {
            declaration.parameters.iter().map(|parameter| parameter.name).collect::<Vec<_>>()
        };
        let base = declarations[..place]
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
