//! The web pages: one for each report, and a front page that lists them. They need no network, and are whole without
//! their script. This file has the front page, and what every page has around its content.

mod card;
mod notes;
mod report;
mod rows;
mod table;

use std::collections::HashSet;

use indexmap::IndexMap;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
pub(super) use report::write_report;
pub(super) use table::PageRows;

use super::prose::Prose;

pub(super) const FILE: &str = "index.html";

/// A report, for the page that lists them.
pub(crate) struct Listed<'a> {
    pub(crate) name: &'a str,
    pub(crate) title: &'a str,
    pub(crate) description: Option<&'a str>,
    pub(crate) section: Option<&'a str>,
    pub(crate) language: Option<&'a str>,
    /// The file of its first chart.
    pub(crate) picture: Option<&'a str>,
}

/// `introduction` is the text of `index.md`. The reports that it links to come first, in the order of its links, and
/// each section comes where its first report does.
pub(crate) fn front_page(introduction: Option<&str>, reports: &[Listed]) -> String {
    let mut prose = Prose::new(introduction.unwrap_or_default());
    let title = prose.take_title().unwrap_or_else(|| "Reports".to_owned());
    let folders =
        prose.addresses().filter_map(|address| address.trim_start_matches("./").split(['/', '#', '?']).next());
    let linked: Vec<_> = folders.map(|folder| percent_decode_str(folder).decode_utf8_lossy()).collect();
    let place = |report: &Listed| linked.iter().position(|name| name == report.name).unwrap_or(usize::MAX);
    let mut reports: Vec<&Listed> = reports.iter().collect();
    reports.sort_by_key(|report| (report.section.is_none(), place(report)));
    let mut sections: IndexMap<String, Vec<&Listed>> = IndexMap::new();
    for report in &reports {
        sections.entry(report.section.map_or("other".to_owned(), section_id)).or_default().push(report);
    }

    let has_sections = reports.iter().any(|report| report.section.is_some());
    let entry = |&Listed { name, title, description, language, picture, .. }: &Listed| {
        let heading = html! { a href={ (link(name)) "/" (FILE) } { (title) } };
        html! {
            li lang=[language] {
                @if has_sections { h3 { (heading) } } @else { h2 { (heading) } }
                @if let Some(picture) = picture {
                    img src={ (link(name)) "/" (link(picture)) } alt={ "The first chart of “" (title) "”" } loading="lazy";
                }
                (Prose::new(description.unwrap_or_default()).first_paragraph().html(1))
            }
        }
    };
    let body = html! {
        main {
            h1 { (title) }
            div.prose.lead { (prose.html(1)) }
            @for (id, reports) in &sections {
                @if has_sections { h2.section id=(id) { (self_link(id, reports[0].section.unwrap_or("Other reports"))) } }
                ul.reports { @for report in reports { (entry(report)) } }
            }
        }
    };
    let language = reports.first().and_then(|report| report.language).unwrap_or("en");
    opening(&title, introduction, language, "") + &in_lines(body) + &closing(false)
}

/// A page up to the start of its body's content.
fn opening(title: &str, description: Option<&str>, language: &str, more_style: &str) -> String {
    let head = html! {
        meta charset="utf-8";
        meta name="viewport" content="width=device-width, initial-scale=1";
        meta name="generator" content={ "oddsmith " (crate::VERSION) };
        meta name="color-scheme" content="light dark";
        @if let Some(text) = description { meta name="description" content=(Prose::new(text).first_paragraph().text()); }
        title { (title) }
        link rel="icon" href="data:,";
        style { (embedded(include_str!("style.css"))) (PreEscaped(more_style)) }
    };
    format!("{}\n<html lang=\"{}\"><head>{}</head>\n<body>", DOCTYPE.0, html! { (language) }.0, head.0)
}

/// The rest of a page after its content.
fn closing(has_tables: bool) -> String {
    let foot = html! {
        footer { p { "Computed by oddsmith " (crate::VERSION) ". Figures are exact unless their table says otherwise." } }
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

/// A file's name or an id, as it stands in a link.
fn link(name: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
    utf8_percent_encode(name, ESCAPED).to_string()
}

fn download(file: &str, text: &str) -> Markup {
    html! { a href=(link(file)) download { (text) } }
}

/// A heading's text as a link to itself.
fn self_link(id: &str, text: &str) -> Markup {
    html! { a.own href={ "#" (link(id)) } { (text) } }
}

/// A sentence in small print, if there is one.
fn small_print(sentence: Option<&String>) -> Markup {
    html! { @if let Some(sentence) = sentence { p.rules { (sentence) } } }
}

/// The ids on one page. Each table's name is its id, so all others give way to those.
struct Anchors(HashSet<String>);

impl Anchors {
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
