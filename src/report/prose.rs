//! Users' prose: Markdown as HTML that can run nothing and loads nothing, or as plain text; and the links in a source.

use maud::{Markup, PreEscaped, html};
use pulldown_cmark::{CowStr, Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd, TextMergeStream};

fn events(markdown: &str) -> impl Iterator<Item = Event<'_>> {
    TextMergeStream::new(Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH))
}

/// Markdown that stands under a heading of level `under`: as far as the end of its first block, and the rest.
pub(super) fn first_and_rest(markdown: &str, under: usize) -> (Markup, Markup) {
    let (mut all, mut depth): (Vec<Event>, i32) = (events(markdown).collect(), 0);
    let ends_block = |event: &Event| {
        depth += i32::from(matches!(event, Event::Start(_))) - i32::from(matches!(event, Event::End(_)));
        // A heading stays with what it heads.
        depth == 0 && !matches!(event, Event::End(TagEnd::Heading(_)))
    };
    let rest = all.split_off(all.iter().position(ends_block).map_or(all.len(), |end| end + 1));
    (rendered(all.into_iter(), under), rendered(rest.into_iter(), under))
}

/// The words with no markup, and a line for each paragraph, heading or item.
pub(super) fn plain_text(markdown: &str) -> String {
    let all: Vec<Event> = events(markdown).collect();
    let ends_line = |event: &Event| {
        matches!(
            event,
            Event::End(TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::Item | TagEnd::TableHead | TagEnd::TableRow)
        )
    };
    let lines = all.split(ends_line).map(|line| words(line.iter().cloned())).filter(|line| !line.is_empty());
    lines.collect::<Vec<_>>().join("\n")
}

/// The address of each link, in order.
pub(super) fn addresses(markdown: &str) -> impl Iterator<Item = CowStr<'_>> {
    events(markdown)
        .filter_map(|event| if let Event::Start(Tag::Link { dest_url, .. }) = event { Some(dest_url) } else { None })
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
        Event::SoftBreak | Event::HardBreak | Event::End(TagEnd::Heading(_) | TagEnd::Item | TagEnd::TableCell) => {
            Some(" ".into())
        }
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

/// A stretch of a source's text, and where it leads if it is a link.
#[derive(Debug, PartialEq)]
pub(crate) struct Piece {
    pub(crate) text: String,
    pub(crate) address: Option<String>,
}

impl Piece {
    pub(crate) fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), address: None }
    }

    /// Its text, and its address too unless the text shows it, for where a link cannot be followed.
    pub(super) fn with_address(&self) -> String {
        match &self.address {
            Some(address) if !address.ends_with(&self.text) => format!("{} ({address})", self.text),
            _ => self.text.clone(),
        }
    }
}

/// Whether following this address only fetches a document or starts a mail.
fn is_safe(address: &str) -> bool {
    let before_path = address.split(['/', '?', '#']).next().unwrap_or_default();
    match before_path.split_once(':') {
        Some((scheme, _)) => ["http", "https", "mailto"].iter().any(|safe| scheme.eq_ignore_ascii_case(safe)),
        None => true,
    }
}

/// Finds `[text](address)` and bare web addresses. All else in a source is plain text.
pub(super) fn pieces(source: &str) -> Vec<Piece> {
    let (mut found, mut done) = (Vec::new(), 0);
    let mut events = Parser::new(source).into_offset_iter();
    while let Some((event, bytes)) = events.next() {
        let Event::Start(Tag::Link { dest_url, .. }) = event else { continue };
        let inside = events.by_ref().map(|(event, _)| event).take_while(|event| *event != Event::End(TagEnd::Link));
        let words = inside.filter_map(|event| match event {
            Event::Text(text) | Event::Code(text) | Event::InlineHtml(text) => Some(text.into_string()),
            Event::SoftBreak => Some(" ".to_owned()),
            _ => None,
        });
        let text: String = words.collect();
        if is_safe(&dest_url) && !text.trim().is_empty() {
            found.extend(bare_links(&source[done..bytes.start]));
            found.push(Piece { text, address: Some(dest_url.into_string()) });
            done = bytes.end;
        }
    }
    found.extend(bare_links(&source[done..]));
    found
}

/// Finds web addresses in plain text.
pub(super) fn bare_links(text: &str) -> Vec<Piece> {
    let plain = |text: &str| (!text.is_empty()).then(|| Piece::plain(text));
    let (mut found, mut done, mut word_start) = (Vec::new(), 0, 0);
    for word in text.split_inclusive(char::is_whitespace) {
        let opened = word.trim_start_matches(['(', '"', '\'']);
        let mut bare = opened.trim_end().trim_end_matches(['.', ',', ';', ':', '!', '?', '"', '\'']);
        // A closing bracket belongs to the address only if the address opened it.
        if !bare.contains('(') {
            bare = bare.trim_end_matches([')', '.', ',']);
        }
        if let Some(address) = web_address(bare) {
            let start = word_start + word.len() - opened.len();
            found.extend(plain(&text[done..start]));
            found.push(Piece { text: bare.to_owned(), address: Some(address) });
            done = start + bare.len();
        }
        word_start += word.len();
    }
    found.extend(plain(&text[done..]));
    found
}

/// With no scheme, a word needs a host and a path, or `www.`, so that `games.csv` stays a file's name.
fn web_address(word: &str) -> Option<String> {
    if ["https://", "http://"].iter().any(|scheme| word.strip_prefix(scheme).is_some_and(|rest| !rest.is_empty())) {
        return Some(word.to_owned());
    }
    let host = word.split('/').next()?;
    let (name, ending) = host.rsplit_once('.')?;
    let is_host = name
        .split('.')
        .all(|label| !label.is_empty() && label.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '-'))
        && ending.len() >= 2
        && ending.chars().all(|letter| letter.is_ascii_lowercase());
    (is_host && (host != word || host.starts_with("www."))).then(|| format!("https://{word}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn html(markdown: &str) -> String {
        rendered(events(markdown), 2).into_string().replace('\n', "")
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

    fn marked(source: &str) -> String {
        let mark = |Piece { text, address }| address.map_or(text.clone(), |address| format!("{{{text}|{address}}}"));
        pieces(source).into_iter().map(mark).collect()
    }

    #[test]
    fn addresses_become_links_and_the_rest_stays_as_typed() {
        assert_eq!(marked("A *b*, example.org/c (d)"), "A *b*, {example.org/c|https://example.org/c} (d)");
        assert_eq!(marked("(http://example.org/a)."), "({http://example.org/a|http://example.org/a}).");
        assert_eq!(marked("See [the table](https://example.org), p. 3"), "See {the table|https://example.org}, p. 3");
        for plain in ["games.csv", "1.5/2", "[x](javascript:alert(1))", "[x](JaVa&#x53;cript:1)", "<b>é</b>"] {
            assert_eq!(marked(plain), plain);
        }
    }
}
