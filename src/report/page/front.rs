//! The page that introduces the site and lists its reports, in sections.

use indexmap::IndexMap;
use maud::{Markup, html};
use percent_encoding::percent_decode_str;

use super::{FILE, closing, in_lines, opening, section_id, self_link};
use crate::report::folder::link;
use crate::report::prose;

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
    let text = introduction.unwrap_or_default();
    let (title, rest) = prose::title_and_rest(text);
    let title = title.as_deref().unwrap_or("Reports");

    let folder_of = |address: &str| {
        let folder = address.trim_start_matches("./").split(['/', '#', '?']).next().unwrap_or_default();
        percent_decode_str(folder).decode_utf8_lossy().into_owned()
    };
    let linked: Vec<String> = prose::addresses(text).map(|address| folder_of(&address)).collect();
    let mut reports: Vec<&Listed> = reports.iter().collect();
    let place = |report: &Listed| linked.iter().position(|name| name == report.name).unwrap_or(usize::MAX);
    reports.sort_by_key(|report| (report.section.is_none(), place(report)));
    let mut sections: IndexMap<Option<String>, Vec<&Listed>> = IndexMap::new();
    reports.iter().for_each(|report| sections.entry(report.section.map(section_id)).or_default().push(report));

    let has_sections = reports.iter().any(|report| report.section.is_some());
    let language = reports.first().and_then(|report| report.language).unwrap_or("en");
    let body = html! {
        main {
            h1 { (title) }
            div.prose.lead { (rest) }
            @for (id, reports) in &sections {
                @if has_sections {
                    @let id = id.as_deref().unwrap_or("other");
                    h2.section id=(id) { (self_link(id, reports[0].section.unwrap_or("Other reports"))) }
                }
                ul.reports { @for report in reports { (entry(report, has_sections)) } }
            }
        }
    };
    opening(title, introduction.map(prose::opening_words).as_deref(), language, "") + &in_lines(body) + &closing(false)
}

fn entry(report: &Listed, is_in_section: bool) -> Markup {
    let title = html! { a href={ (link(report.name)) "/" (FILE) } { (report.title) } };
    html! {
        li lang=[report.language] {
            @if is_in_section { h3 { (title) } } @else { h2 { (title) } }
            @if let Some(picture) = report.picture {
                img src={ (link(report.name)) "/" (link(picture)) } alt={ "The first chart of “" (report.title) "”" } loading="lazy";
            }
            @if let Some(description) = report.description { p { (prose::opening(description)) } }
        }
    }
}
