//! Users' Markdown as HTML that can run nothing and loads nothing.

use maud::{Markup, PreEscaped, html};
use pulldown_cmark::{CowStr, Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd, TextMergeStream};

use crate::report::reader::{Piece, bare_links, is_safe};

fn events(markdown: &str) -> impl Iterator<Item = Event<'_>> {
    TextMergeStream::new(Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH))
}

/// Markdown that stands under a heading of level `under`.
pub(super) fn prose(markdown: &str, under: usize) -> Markup {
    rendered(events(markdown), under)
}

/// The first paragraph alone.
pub(super) fn opening(markdown: &str) -> Markup {
    let paragraph = events(markdown).skip_while(|event| *event != Event::Start(Tag::Paragraph));
    let inside = paragraph.skip(1).take_while(|event| *event != Event::End(TagEnd::Paragraph));
    rendered(inside, 1)
}

/// The words of the first paragraph, with no markup.
pub(super) fn opening_words(markdown: &str) -> String {
    words(events(markdown).take_while(|event| *event != Event::End(TagEnd::Paragraph)))
}

/// The words of the first heading, if there is one, and all the rest.
pub(super) fn title_and_rest(markdown: &str) -> (Option<String>, Markup) {
    let mut all: Vec<Event> = events(markdown).collect();
    let start = all.iter().position(|event| matches!(event, Event::Start(Tag::Heading { .. })));
    let end = all.iter().position(|event| matches!(event, Event::End(TagEnd::Heading(_))));
    let title = start.zip(end).map(|(start, end)| words(all.drain(start..=end)));
    (title.filter(|title| !title.trim().is_empty()), rendered(all.into_iter(), 1))
}

fn words<'a>(events: impl Iterator<Item = Event<'a>>) -> String {
    let texts = events.filter_map(|event| match event {
        Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text) => Some(text),
        Event::SoftBreak | Event::HardBreak | Event::End(TagEnd::Heading(_) | TagEnd::Item) => Some(" ".into()),
        _ => None,
    });
    texts.map(CowStr::into_string).collect::<String>().trim().to_owned()
}

/// Plain text with some links in it.
pub(super) fn linked(pieces: &[Piece]) -> Markup {
    html! {
        @for Piece { text, address } in pieces {
            @if let Some(address) = address { a href=(address) { (text) } } @else { (text) }
        }
    }
}

fn rendered<'a>(events: impl Iterator<Item = Event<'a>>, under: usize) -> Markup {
    let mut guard = Guard { under, headings: Vec::new(), links: Vec::new(), is_in_code: false };
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events.filter_map(|event| guard.tamed(event)));
    PreEscaped(html)
}

/// What is open around the next event.
struct Guard {
    under: usize,
    /// The typed levels of the headings that the text is under.
    headings: Vec<HeadingLevel>,
    /// For each open link or picture, whether it was let through as a link.
    links: Vec<bool>,
    is_in_code: bool,
}

impl Guard {
    /// Headings nest as typed, but below the page's own and with no level left out.
    fn heading_level(&self) -> HeadingLevel {
        HeadingLevel::try_from(self.under + self.headings.len()).unwrap_or(HeadingLevel::H6)
    }

    fn tamed<'a>(&mut self, event: Event<'a>) -> Option<Event<'a>> {
        Some(match event {
            Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
            Event::Start(Tag::HtmlBlock) => Event::Start(Tag::Paragraph),
            Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::Paragraph),
            // A picture becomes a link to it, since a page must be whole with no network.
            Event::Start(
                Tag::Link { link_type, dest_url, title, id } | Tag::Image { link_type, dest_url, title, id },
            ) => {
                let is_let_through =
                    (link_type == LinkType::Email || is_safe(&dest_url)) && !self.links.contains(&true);
                self.links.push(is_let_through);
                is_let_through.then_some(Event::Start(Tag::Link { link_type, dest_url, title, id }))?
            }
            Event::End(TagEnd::Link | TagEnd::Image) => self.links.pop()?.then_some(Event::End(TagEnd::Link))?,
            Event::Start(Tag::Heading { level, id, classes, attrs }) => {
                self.headings.retain(|&above| above < level);
                self.headings.push(level);
                Event::Start(Tag::Heading { level: self.heading_level(), id, classes, attrs })
            }
            Event::End(TagEnd::Heading(_)) => Event::End(TagEnd::Heading(self.heading_level())),
            Event::Start(Tag::CodeBlock(_)) | Event::End(TagEnd::CodeBlock) => {
                self.is_in_code = !self.is_in_code;
                event
            }
            Event::Text(text) if self.links.is_empty() && !self.is_in_code => {
                Event::InlineHtml(linked(&bare_links(&text)).into_string().into())
            }
            other => other,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn html(markdown: &str) -> String {
        prose(markdown, 2).into_string().replace('\n', "")
    }

    #[test]
    fn nothing_typed_can_run_or_load() {
        assert_eq!(html("<script>go()</script>"), "<p>&lt;script&gt;go()&lt;/script&gt;</p>");
        assert_eq!(html("a <b onclick=go()>**b**"), "<p>a &lt;b onclick=go()&gt;<strong>b</strong></p>");
        assert_eq!(html("[a](javascript:go()) [b](&#9;data:x) <vbscript:x>"), "<p>a b vbscript:x</p>");
        assert_eq!(html("![a](https://example.org/a.png)"), "<p><a href=\"https://example.org/a.png\">a</a></p>");
        assert_eq!(html("[![a](a.png)](b.html)"), "<p><a href=\"b.html\">a</a></p>");
    }

    #[test]
    fn headings_go_below_the_pages_own_and_skip_no_level() {
        assert_eq!(html("## a\n##### b\n# c"), "<h3>a</h3><h4>b</h4><h3>c</h3>");
    }

    #[test]
    fn the_first_heading_is_the_title_wherever_it_stands() {
        let (title, rest) = title_and_rest("Hello\n\n# The *odds*\n\n# More");
        assert_eq!((title.unwrap().as_str(), rest.0.as_str()), ("The odds", "<p>Hello</p>\n<h2>More</h2>\n"));
    }
}
