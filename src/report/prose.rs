//! Users' prose: Markdown as HTML that can run nothing and loads nothing, or as plain text; and the links in a source.

use maud::{Markup, PreEscaped, html};
use pulldown_cmark::{Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd, TextMergeStream};

pub(super) struct Prose<'a>(Vec<Event<'a>>);

impl<'a> Prose<'a> {
    pub(super) fn new(markdown: &'a str) -> Self {
        let parser = Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH);
        Self(TextMergeStream::new(parser).collect())
    }

    /// Takes out the first block, and any headings above it.
    pub(super) fn take_first(&mut self) -> Self {
        let mut depth = 0;
        let ends_block = |event: &Event| {
            depth += i32::from(matches!(event, Event::Start(_))) - i32::from(matches!(event, Event::End(_)));
            depth == 0 && !matches!(event, Event::End(TagEnd::Heading(_)))
        };
        let end = self.0.iter().position(ends_block).map_or(self.0.len(), |end| end + 1);
        Self(self.0.drain(..end).collect())
    }

    /// Takes out the first element of a kind, if there is one.
    fn take(&mut self, is_it: fn(TagEnd) -> bool) -> Self {
        let start = self.0.iter().position(|event| matches!(event, Event::Start(tag) if is_it(tag.to_end())));
        let end = self.0.iter().position(|event| matches!(event, Event::End(tag) if is_it(*tag)));
        Self(start.zip(end).map(|(start, end)| self.0.drain(start..=end).collect()).unwrap_or_default())
    }

    /// Takes out the first heading, and gives its words.
    pub(super) fn take_title(&mut self) -> Option<String> {
        Some(self.take(|tag| matches!(tag, TagEnd::Heading(_))).text()).filter(|title| !title.is_empty())
    }

    pub(super) fn first_paragraph(mut self) -> Self {
        self.take(|tag| tag == TagEnd::Paragraph)
    }

    /// The address of each link, in order.
    pub(super) fn addresses(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|event| match event {
            Event::Start(Tag::Link { dest_url, .. }) => Some(&**dest_url),
            _ => None,
        })
    }

    /// The words with no markup, and a line for each paragraph, heading or item.
    pub(super) fn text(&self) -> String {
        use TagEnd::{Heading, Item, Paragraph, TableCell, TableHead, TableRow};
        let pieces = self.0.iter().map(|event| match event {
            Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text) => &**text,
            Event::SoftBreak | Event::HardBreak | Event::End(TableCell) => " ",
            Event::End(Paragraph | Heading(_) | Item | TableHead | TableRow) => "\n",
            _ => "",
        });
        let text: String = pieces.collect();
        text.lines().map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
    }

    /// Headings nest as typed, but below the level of the page's own, `under`, and with no level left out.
    pub(super) fn html(self, under: usize) -> Markup {
        let level_at = |depth: usize| HeadingLevel::try_from(under + depth).unwrap_or(HeadingLevel::H6);
        // The typed levels of the headings above, and for each open link whether it was let through.
        let (mut headings, mut links, mut is_in_code) = (Vec::new(), Vec::new(), false);
        let tamed = |event: Event<'a>| match event {
            Event::Html(text) | Event::InlineHtml(text) => Some(Event::Text(text)),
            Event::Start(Tag::HtmlBlock) => Some(Event::Start(Tag::Paragraph)),
            Event::End(TagEnd::HtmlBlock) => Some(Event::End(TagEnd::Paragraph)),
            // A picture becomes a link to it, since a page must be whole with no network.
            Event::Start(
                Tag::Link { link_type, dest_url, title, id } | Tag::Image { link_type, dest_url, title, id },
            ) => {
                let is_let_through = (link_type == LinkType::Email || is_safe(&dest_url)) && !links.contains(&true);
                links.push(is_let_through);
                is_let_through.then_some(Event::Start(Tag::Link { link_type, dest_url, title, id }))
            }
            Event::End(TagEnd::Link | TagEnd::Image) => links.pop()?.then_some(Event::End(TagEnd::Link)),
            Event::Start(Tag::Heading { level, id, classes, attrs }) => {
                headings.retain(|&above| above < level);
                headings.push(level);
                Some(Event::Start(Tag::Heading { level: level_at(headings.len()), id, classes, attrs }))
            }
            Event::End(TagEnd::Heading(_)) => Some(Event::End(TagEnd::Heading(level_at(headings.len())))),
            Event::Text(text) if links.is_empty() && !is_in_code => {
                Some(Event::InlineHtml(linked(&bare_links(&text)).into_string().into()))
            }
            other => {
                is_in_code ^= matches!(other, Event::Start(Tag::CodeBlock(_)) | Event::End(TagEnd::CodeBlock));
                Some(other)
            }
        };
        let mut html = String::new();
        pulldown_cmark::html::push_html(&mut html, self.0.into_iter().filter_map(tamed));
        PreEscaped(html)
    }
}

/// Plain text with some links in it.
pub(super) fn linked(pieces: &[Piece]) -> Markup {
    html! {
        @for Piece { text, address } in pieces {
            @if let Some(address) = address { a href=(address) { (text) } } @else { (text) }
        }
    }
}

/// A stretch of a source's text, and where it leads if it is a link.
#[derive(Debug, PartialEq)]
pub(super) struct Piece {
    pub(super) text: String,
    pub(super) address: Option<String>,
}

impl Piece {
    pub(super) fn plain(text: impl Into<String>) -> Self {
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
        let text = Prose(inside.collect()).text();
        if is_safe(&dest_url) && !text.is_empty() {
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
    let is_label = |label: &str| !label.is_empty() && label.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    let is_host = name.split('.').all(is_label) && ending.len() >= 2 && ending.chars().all(|c| c.is_ascii_lowercase());
    (is_host && (host != word || host.starts_with("www."))).then(|| format!("https://{word}"))
}
