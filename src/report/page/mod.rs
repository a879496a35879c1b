//! The web pages: one for each report, and a front page that lists them. They need no network, and are whole without
//! their script. This file has what every page has around its content.

mod card;
mod choosers;
mod fit;
mod front;
mod notes;
mod report;
mod rows;
mod table;

use std::collections::HashSet;

pub(crate) use front::{Listed, front_page};
use maud::{DOCTYPE, Markup, PreEscaped, html};
pub(super) use report::write_report;
pub(super) use table::rows_for_page;

use super::folder::link;

pub(super) const FILE: &str = "index.html";

/// A page up to the start of its body's content.
fn opening(title: &str, summary: Option<&str>, language: &str, more_style: &str) -> String {
    let head = html! {
        head {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            meta name="generator" content={ "oddsmith " (crate::VERSION) };
            meta name="color-scheme" content="light dark";
            @if let Some(summary) = summary { meta name="description" content=(summary); }
            title { (title) }
            link rel="icon" href="data:,";
            style { (embedded(include_str!("style.css"))) (PreEscaped(more_style)) }
        }
    };
    format!("{}\n<html lang=\"{}\">{}\n<body>", DOCTYPE.0, html! { (language) }.0, head.0)
}

/// The rest of a page after its content.
fn closing(has_tables: bool) -> String {
    let foot = html! {
        footer { p { "Computed by oddsmith " (crate::VERSION) ". Figures are exact unless they are called simulated." } }
        @if has_tables { script { (embedded(include_str!("script.js"))) } }
    };
    format!("{}</body></html>\n", foot.0)
}

/// The bytes of a page must not depend on the line ends of the checkout that built oddsmith.
fn embedded(file: &str) -> Markup {
    PreEscaped(format!("\n{}", file.replace('\r', "")))
}

/// Short lines keep the changes readable when the output is under version control.
fn in_lines(markup: Markup) -> String {
    markup.into_string().replace("</tr>", "</tr>\n").replace("</li>", "</li>\n") + "\n"
}

/// The ids on one page. Each table's name is its id, so all others give way to those.
struct Anchors(HashSet<String>);

impl Anchors {
    fn reserving<'a>(tables: impl Iterator<Item = &'a str>) -> Self {
        Self(tables.map(str::to_owned).collect())
    }

    /// A new id made of these words.
    fn claim(&mut self, words: &str) -> String {
        let wanted = slug(words);
        let mut numbered = (1..).map(|number| if number == 1 { wanted.clone() } else { format!("{wanted}-{number}") });
        numbered.find(|id| self.0.insert(id.clone())).expect("some number is free")
    }
}

/// Some words as they stand in an address.
fn slug(words: &str) -> String {
    let kept = words.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty());
    kept.collect::<Vec<_>>().join("-").to_lowercase().chars().take(100).collect()
}

/// The id of a section of the front page.
fn section_id(section: &str) -> String {
    slug(&format!("section {section}"))
}

/// A heading's text as a link to itself.
fn self_link(id: &str, text: &str) -> Markup {
    html! { a.own href={ "#" (link(id)) } { (text) } }
}

/// The report that a table or a chart is cited from.
#[derive(Clone, Copy)]
struct Citing<'a> {
    /// Its folder's name.
    report: &'a str,
    title: &'a str,
}

impl Citing<'_> {
    /// The line to cite. The script puts the published address in place of the one within the site.
    fn line(self, title: &str, id: &str) -> Markup {
        html! {
            "Cite as: “" (title) "”, in " cite { (self.title) } ", oddsmith " (crate::VERSION) ", "
            a.address href={ "#" (link(id)) } { (self.report) "/index.html#" (id) }
        }
    }
}
