//! The links in a source, and which addresses a link may have.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

/// A stretch of a source's text, and where it leads if it is a link.
#[derive(Debug, PartialEq)]
pub(crate) struct Piece {
    pub(crate) text: String,
    pub(crate) address: Option<String>,
}

/// Whether following this address only fetches a document or starts a mail.
pub(crate) fn is_safe(address: &str) -> bool {
    let before_path = address.split(['/', '?', '#']).next().unwrap_or_default();
    match before_path.split_once(':') {
        Some((scheme, _)) => ["http", "https", "mailto"].iter().any(|safe| scheme.eq_ignore_ascii_case(safe)),
        None => true,
    }
}

/// Finds `[text](address)` and bare web addresses. All else in a source is plain text.
pub(crate) fn pieces(source: &str) -> Vec<Piece> {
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
pub(crate) fn bare_links(text: &str) -> Vec<Piece> {
    let plain = |text: &str| (!text.is_empty()).then(|| Piece { text: text.to_owned(), address: None });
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
