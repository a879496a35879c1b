//! The page that introduces the site and lists its reports.

use maud::html;

use super::document::{closing, in_lines, opening};
use super::prose;
use crate::report::folder::link;

/// A report, for the page that lists them.
pub(crate) struct Listed<'a> {
    pub(crate) name: &'a str,
    pub(crate) title: &'a str,
    pub(crate) description: Option<&'a str>,
    /// The file of its first chart.
    pub(crate) picture: Option<&'a str>,
}

/// `introduction` is the text of `index.md`.
pub(crate) fn front_page(introduction: Option<&str>, reports: &[Listed]) -> String {
    let (title, rest) = prose::title_and_rest(introduction.unwrap_or_default());
    let title = title.as_deref().unwrap_or("Reports");
    let body = html! {
        main {
            h1 { (title) }
            div.prose.lead { (rest) }
            ul.reports {
                @for report in reports {
                    li {
                        h2 { a href={ (link(report.name)) "/index.html" } { (report.title) } }
                        @if let Some(picture) = report.picture {
                            img src={ (link(report.name)) "/" (link(picture)) } alt={ "The first chart of “" (report.title) "”" } loading="lazy";
                        }
                        @if let Some(description) = report.description { p { (prose::opening(description)) } }
                    }
                }
            }
        }
    };
    opening(title, introduction.map(prose::opening_words).as_deref()) + &in_lines(body) + &closing(false)
}
